//! Small random sheets, and their faults on play by a search over every square and every set of
//! triggers.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::plan::Plan;
use crawlspace::unstable::sheet::{Axis, Direction, Kind, Length, Place, Thing, ThingKey};
use crawlspace::unstable::travel::{Body, Gates, Mover};
use pathfinding::prelude::bfs_reach;

/// Each `@` becomes a square. Switches that have the square written in share it, if they are on one
/// floor.
const TRIGGERS: [&str; 5] =
    ["key @", "plate @", "pack @ members = \"bat\";", "switch @", "switch 2,0"];

/// One or two small floors with drops, ducts, pits, stairs, and up to five triggers and five locks.
pub fn random_sketch(seed: u64) -> String {
    let mut rng = SeededRng::new(seed);
    let pick = |rng: &mut SeededRng, from: &[u8]| char::from(from[rng.below(from.len())]);
    let (floors, triggers, mut sketch) = (1 + rng.below(2), rng.below(6), String::new());
    let (width, height) = (4 + rng.below(5), 1 + rng.below(4));
    let heights: &[u8] = [&b"....1"[..], b"..12", b".......a1"][rng.below(3)];
    let mut wanted: Vec<_> = (0..triggers)
        .map(|number| format!("{} id = \"t{number}\"", TRIGGERS[rng.below(TRIGGERS.len())]))
        .collect();
    for _ in 0..rng.below(6) {
        let names: Vec<_> =
            (0..=rng.below(2)).map(|_| format!("t{}", rng.below(triggers + 1))).collect();
        wanted.push(format!(
            "{} opened_by = {names:?}",
            ["door @", "door @ span = 1;", "cover @"][rng.below(3)]
        ));
    }
    wanted.extend(
        (0..rng.below(4))
            .map(|number| format!("stairs @ id = \"s{number}\"; to = \"s{}\"", rng.below(3))),
    );
    wanted.extend(
        ["start @", "exit @", "exit @", "pit @", "rest @"]
            .into_iter()
            .filter(|kind| *kind == "start @" || rng.below(2) == 0)
            .map(str::to_owned),
    );
    let homes: Vec<_> = wanted.iter().map(|_| rng.below(floors)).collect();
    for floor in 0..floors {
        sketch += "floor key = { a = 0.5 }\n";
        for _ in 0..height {
            let map: String = (0..width).map(|_| pick(&mut rng, b"............##=~>")).collect();
            writeln!(
                sketch,
                "#{map} .{}",
                (0..width).map(|_| pick(&mut rng, heights)).collect::<String>()
            )
            .unwrap();
        }
        for (thing, _) in wanted.iter().zip(&homes).filter(|(_, home)| **home == floor) {
            writeln!(
                sketch,
                "{}",
                thing.replace('@', &format!("{},{}", 1 + rng.below(width), rng.below(height)))
            )
            .unwrap();
        }
    }
    sketch
}

type State = (Place, BTreeSet<ThingKey>);

/// Every state of every play, with the states that follow it.
pub fn every_play(
    plan: &Plan,
    start: Place,
    kept_shut: Option<ThingKey>,
) -> BTreeMap<State, Vec<State>> {
    let body = Body::party(plan.rules());
    let arrive = |place: Place, mut fired: BTreeSet<ThingKey>| {
        let fires = |thing: &Thing| {
            let has_gap = |side| {
                plan.floor(place.floor)
                    .crossing(place.square, side)
                    .is_some_and(|edge| edge.gap > Length::ZERO)
            };
            let is_beside = || {
                thing.kind == Kind::Pack && place.square.direction_to(thing.at).is_some_and(has_gap)
            };
            thing.is_trigger()
                && thing.kind != Kind::Switch
                && thing.floor == place.floor
                && (thing.at == place.square || is_beside())
        };
        fired.extend(
            plan.sheet().things.iter().filter(|(_, thing)| fires(thing)).map(|(key, _)| *key),
        );
        (place, fired)
    };
    let (mut graph, mut waiting) = (BTreeMap::new(), vec![arrive(start, BTreeSet::new())]);
    while let Some(state) = waiting.pop() {
        if graph.contains_key(&state) {
            continue;
        }
        let (here, floor) = (state.0, plan.floor(state.0.floor));
        let has_fired = |link| plan.trigger(link).is_none_or(|trigger| state.1.contains(&trigger));
        let opened =
            plan.sheet().things.iter().filter(|(_, gate)| {
                waits_for_triggers(gate) && gate.wires.awaited().all(has_fired)
            });
        let mut gates =
            Gates { forced: opened.map(|(key, _)| (*key, true)).collect(), ..Gates::default() };
        gates.forced.extend(kept_shut.map(|door| (door, false)));
        let mover = Mover { plan, body: &body, gates: &gates };
        let sides = Direction::ALL
            .into_iter()
            .filter(|side| mover.step(floor, here.square, *side).is_ok())
            .map(|side| here.toward(side));
        let stairs =
            mover.jumps(floor, here.square).filter(|jump| jump.outcome.is_ok()).map(|jump| jump.to);
        let switches = floor.things_at(here.square).filter(|(_, thing)| thing.kind == Kind::Switch);
        let pulls = switches.map(|(switch, _)| (here, &state.1 | &BTreeSet::from([switch])));
        let next: Vec<_> = sides
            .chain(stairs)
            .map(|place| arrive(place, state.1.clone()))
            .chain(pulls)
            .filter(|_| mover.stand_at(here).is_ok())
            .collect();
        waiting.extend(next.clone());
        graph.insert(state, next);
    }
    graph
}

fn patches(mut squares: BTreeSet<Place>) -> Vec<BTreeSet<Place>> {
    let mut found = Vec::new();
    while let Some(first) = squares.first().copied() {
        let patch: BTreeSet<_> = bfs_reach(first, |place| {
            Direction::ALL
                .map(|side| place.toward(side))
                .into_iter()
                .filter(|side| squares.contains(side))
        })
        .collect();
        squares.retain(|square| !patch.contains(square));
        found.push(patch);
    }
    found
}

pub fn exit_places(plan: &Plan) -> Vec<Place> {
    let exits = plan.sheet().things.values().filter(|thing| thing.kind == Kind::Exit);
    exits.map(|exit| exit.place()).collect()
}

/// The moves before which the goal can be reached and after which it cannot.
pub fn trapping_moves(
    plan: &Plan,
    start: Place,
    graph: &BTreeMap<State, Vec<State>>,
) -> BTreeSet<(Place, Place)> {
    let exits = exit_places(plan);
    let mut wins: BTreeSet<_> = graph
        .keys()
        .filter(|(place, _)| exits.contains(place) || (exits.is_empty() && *place == start))
        .collect();
    while let more @ [_, ..] = graph
        .iter()
        .filter(|(state, next)| {
            !wins.contains(state) && next.iter().any(|next| wins.contains(next))
        })
        .collect::<Vec<_>>()
        .as_slice()
    {
        wins.extend(more.iter().map(|(state, _)| *state));
    }
    wins.iter()
        .flat_map(|state| {
            graph[*state].iter().filter(|next| !wins.contains(next)).map(|next| (state.0, next.0))
        })
        .collect()
}

/// The faults on play but soft-locks, worked out the slow way, straight from their definitions.
pub fn by_brute_force(plan: &Plan, start: Place) -> Vec<(&'static str, Vec<Place>)> {
    let graph = every_play(plan, start, None);
    let stood: BTreeSet<_> = graph.keys().map(|(place, _)| *place).collect();
    let things = plan.sheet().things_in_order();
    let exits: Vec<_> = things
        .iter()
        .filter(|(_, thing)| thing.kind == Kind::Exit)
        .map(|(_, exit)| exit.place())
        .collect();
    let has_way_out = exits.is_empty() || exits.iter().any(|exit| stood.contains(exit));
    let mut found: Vec<_> =
        (!has_way_out).then(|| ("no-way-out", vec![exits[0]])).into_iter().collect();
    for (key, thing) in things {
        let floor = plan.floor(thing.floor);
        let is_missed = match thing.kind {
            _ if thing.is_trigger() => !graph.keys().any(|(_, fired)| fired.contains(&key)),
            Kind::Stairs | Kind::Rest => !stood.contains(&thing.place()),
            kind => kind == Kind::Exit && has_way_out && !stood.contains(&thing.place()),
        };
        let needs: BTreeSet<_> =
            thing.wires.awaited().filter_map(|link| plan.trigger(link)).collect();
        let is_bypassed = floor
            .door(key)
            .filter(|_| waits_for_triggers(thing) && floor.is_open(thing.at))
            .is_some_and(|door| {
                let without: BTreeSet<_> = every_play(plan, start, Some(key))
                    .into_keys()
                    .map(|(place, _)| place)
                    .collect();
                let mut pairs = door
                    .span
                    .squares()
                    .flat_map(|square| Axis::ALL.map(|axis| axis.either_side(square)));
                pairs.any(|pair| pair.iter().all(|side| without.contains(&side.on(thing.floor))))
            });
        let never_opens = !graph.keys().any(|(_, fired)| fired.is_superset(&needs));
        let faults = [
            ("unreachable", is_missed && floor.is_open(thing.at)),
            ("never-opens", never_opens),
            ("door-bypass", is_bypassed),
        ];
        found.extend(
            faults
                .into_iter()
                .filter(|(_, is_found)| *is_found)
                .map(|(code, _)| (code, vec![thing.place()])),
        );
    }
    let lost = plan.floors().flat_map(|floor| {
        let is_furnished = move |square| {
            floor.doors_over(square).count()
                + floor
                    .things_at(square)
                    .filter(|(_, thing)| matches!(thing.kind, Kind::Pit | Kind::Cover))
                    .count()
                > 0
        };
        floor
            .bounds()
            .squares()
            .filter(move |square| floor.is_open(*square) && !is_furnished(*square))
            .map(move |square| square.on(floor.handle))
    });
    found.extend(
        patches(lost.filter(|place| !stood.contains(place)).collect())
            .iter()
            .map(|patch| ("unreachable-area", patch.first().copied().into_iter().collect())),
    );
    found.sort();
    found
}

/// For each patch of squares that trapping moves land on, the squares that they leave. With them
/// come the squares where a party can end up for good after the first of those moves, if no lock is
/// in its way.
pub fn trapping_patches(plan: &Plan, start: Place) -> Vec<(BTreeSet<Place>, BTreeSet<Place>)> {
    let graph = every_play(plan, start, None);
    let moves = trapping_moves(plan, start, &graph);
    let mut next = BTreeMap::<Place, BTreeSet<Place>>::new();
    for ((place, _), states) in &graph {
        next.entry(*place).or_default().extend(states.iter().map(|(place, _)| *place));
    }
    let beyond =
        |place: Place| bfs_reach(place, |here| next[here].clone()).collect::<BTreeSet<_>>();
    let mut found = Vec::new();
    for patch in patches(moves.iter().map(|(_, to)| *to).collect()) {
        let own: Vec<_> = moves.iter().filter(|(_, to)| patch.contains(to)).collect();
        let mut ends = beyond(own[0].1);
        ends.retain(|end| beyond(*end).into_iter().all(|further| beyond(further).contains(end)));
        found.push((own.iter().map(|(from, _)| *from).collect(), ends));
    }
    found
}

/// Read from the thing's own keys, so that the oracle owes nothing to the plan's circuit.
pub fn waits_for_triggers(thing: &Thing) -> bool {
    thing.wires.awaited().next().is_some() && thing.open != Some(true)
}
