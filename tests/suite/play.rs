//! The checks on play against a search over every square and every set of triggers, and routes against Dijkstra.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crawlspace::unstable::checks::Workbench;
use crawlspace::unstable::edit::Dice;
use crawlspace::unstable::plan::Plan;
use crawlspace::unstable::sheet::{Axis, Direction, Kind, Place, Rect, ThingKey};
use crawlspace::unstable::travel::play::{self, Plays};
use crawlspace::unstable::travel::{Body, Cancel, Gates, Mover};
use pathfinding::prelude::{bfs_reach, dijkstra};

use crate::models;
use crate::support::{faults, read, sketched};

/// One or two small floors with drops, ducts, pits, stairs, and up to five triggers and five locks.
fn random_sketch(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let pick = |dice: &mut Dice, from: &[u8]| char::from(from[dice.below(from.len())]);
    let (floors, triggers, mut sketch) = (1 + dice.below(2), dice.below(6), String::new());
    let (width, height) = (4 + dice.below(5), 1 + dice.below(4));
    let heights: &[u8] = [&b"....1"[..], b"..12", b".......a1"][dice.below(3)];
    let mut wanted: Vec<_> = (0..triggers)
        .map(|number| {
            format!("{} id = \"t{number}\"", ["key @", "plate @", "pack @ members = \"bat\";"][dice.below(3)])
        })
        .collect();
    for _ in 0..dice.below(6) {
        let names: Vec<_> = (0..=dice.below(2)).map(|_| format!("t{}", dice.below(triggers + 1))).collect();
        wanted.push(format!("{} opened_by = {names:?}", ["door @", "door @ span = 1;", "cover @"][dice.below(3)]));
    }
    wanted.extend((0..dice.below(4)).map(|number| format!("stairs @ id = \"s{number}\"; to = \"s{}\"", dice.below(3))));
    wanted.extend(
        ["start @", "exit @", "exit @", "pit @", "rest @"]
            .into_iter()
            .filter(|kind| *kind == "start @" || dice.below(2) == 0)
            .map(str::to_owned),
    );
    let homes: Vec<_> = wanted.iter().map(|_| dice.below(floors)).collect();
    for floor in 0..floors {
        sketch += "floor key = { a = 0.5 }\n";
        for _ in 0..height {
            let map: String = (0..width).map(|_| pick(&mut dice, b"............##=~>")).collect();
            writeln!(sketch, "#{map} .{}", (0..width).map(|_| pick(&mut dice, heights)).collect::<String>()).unwrap();
        }
        for (thing, _) in wanted.iter().zip(&homes).filter(|(_, home)| **home == floor) {
            writeln!(sketch, "{}", thing.replace('@', &format!("{},{}", 1 + dice.below(width), dice.below(height))))
                .unwrap();
        }
    }
    sketch
}

type State = (Place, BTreeSet<ThingKey>);

/// Every state of every play, with the states that follow it.
fn every_play(plan: &Plan, start: Place, kept_shut: Option<ThingKey>) -> BTreeMap<State, Vec<State>> {
    let body = Body::party(plan.rules());
    let arrive = |place: Place, mut fired: BTreeSet<ThingKey>| {
        let fires = |thing: &crawlspace::unstable::sheet::Thing| {
            thing.is_trigger()
                && thing.floor == place.floor
                && thing.at.distance(place.square) <= i32::from(thing.kind == Kind::Pack)
        };
        fired.extend(plan.sheet().things.iter().filter(|(_, thing)| fires(thing)).map(|(key, _)| *key));
        (place, fired)
    };
    let (mut graph, mut waiting) = (BTreeMap::new(), vec![arrive(start, BTreeSet::new())]);
    while let Some(state) = waiting.pop() {
        if graph.contains_key(&state) {
            continue;
        }
        let (here, floor) = (state.0, plan.floor(state.0.floor));
        let mut gates = Gates::after(plan, &state.1, &body);
        gates.held.extend(kept_shut.map(|door| (door, false)));
        let mover = Mover { plan, body: &body, gates: &gates };
        let sides = Direction::ALL
            .into_iter()
            .filter(|side| mover.step(floor, here.square, *side).is_ok())
            .map(|side| here.toward(side));
        let stairs = mover.stairs(floor, here.square).into_iter().filter(|(_, way)| way.is_ok()).map(|(far, _)| far);
        let next: Vec<_> = sides
            .chain(stairs)
            .map(|place| arrive(place, state.1.clone()))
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
            Direction::ALL.map(|side| place.toward(side)).into_iter().filter(|side| squares.contains(side))
        })
        .collect();
        squares.retain(|square| !patch.contains(square));
        found.push(patch);
    }
    found
}

/// The moves before which the goal can be reached and after which it cannot.
fn trapping_moves(plan: &Plan, start: Place, graph: &BTreeMap<State, Vec<State>>) -> BTreeSet<(Place, Place)> {
    let exits: Vec<_> =
        plan.sheet().things.values().filter(|thing| thing.kind == Kind::Exit).map(|exit| exit.place()).collect();
    let mut wins: BTreeSet<_> =
        graph.keys().filter(|(place, _)| exits.contains(place) || (exits.is_empty() && *place == start)).collect();
    while let more @ [_, ..] = graph
        .iter()
        .filter(|(state, next)| !wins.contains(state) && next.iter().any(|next| wins.contains(next)))
        .collect::<Vec<_>>()
        .as_slice()
    {
        wins.extend(more.iter().map(|(state, _)| *state));
    }
    wins.iter()
        .flat_map(|state| graph[*state].iter().filter(|next| !wins.contains(next)).map(|next| (state.0, next.0)))
        .collect()
}

/// The faults on play, worked out the slow way, straight from their definitions.
fn by_brute_force(plan: &Plan, start: Place) -> Vec<(&'static str, Vec<Place>)> {
    let graph = every_play(plan, start, None);
    let stood: BTreeSet<_> = graph.keys().map(|(place, _)| *place).collect();
    let things = plan.sheet().things_in_order();
    let exits: Vec<_> =
        things.iter().filter(|(_, thing)| thing.kind == Kind::Exit).map(|(_, exit)| exit.place()).collect();
    let has_way_out = exits.is_empty() || exits.iter().any(|exit| stood.contains(exit));
    let mut found: Vec<_> = (!has_way_out).then(|| ("no-way-out", vec![exits[0]])).into_iter().collect();
    for (key, thing) in things {
        let floor = plan.floor(thing.floor);
        let is_missed = match thing.kind {
            _ if thing.is_trigger() => !graph.keys().any(|(_, fired)| fired.contains(&key)),
            Kind::Stairs | Kind::Rest => !stood.contains(&thing.place()),
            kind => kind == Kind::Exit && has_way_out && !stood.contains(&thing.place()),
        };
        let needs: BTreeSet<_> = thing.opened_by.iter().filter_map(|link| plan.trigger(link)).collect();
        let is_bypassed =
            floor.door(key).filter(|_| thing.is_locked() && floor.is_open(thing.at)).is_some_and(|door| {
                let without: BTreeSet<_> =
                    every_play(plan, start, Some(key)).into_keys().map(|(place, _)| place).collect();
                let mut pairs = door.span.squares().flat_map(|square| Axis::ALL.map(|axis| axis.either_side(square)));
                pairs.any(|pair| pair.iter().all(|side| without.contains(&side.on(thing.floor))))
            });
        let never_opens = !graph.keys().any(|(_, fired)| fired.is_superset(&needs));
        let faults = [
            ("unreachable", is_missed && floor.is_open(thing.at)),
            ("never-opens", never_opens),
            ("door-bypass", is_bypassed),
        ];
        found.extend(faults.into_iter().filter(|(_, is_found)| *is_found).map(|(code, _)| (code, vec![thing.place()])));
    }
    let lost = plan.floors().flat_map(|floor| {
        let is_furnished = move |square| {
            floor.doors_over(square).count()
                + floor.things_at(square).filter(|(_, thing)| matches!(thing.kind, Kind::Pit | Kind::Cover)).count()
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
    let moves = trapping_moves(plan, start, &graph);
    for patch in patches(moves.iter().map(|(_, to)| *to).collect()) {
        let leaves: BTreeSet<_> = moves.iter().filter(|(_, to)| patch.contains(to)).map(|(from, _)| *from).collect();
        found.push(("soft-lock", leaves.into_iter().collect()));
    }
    found.sort();
    found
}

fn by_the_checks(bench: &Workbench) -> Vec<(&'static str, Vec<Place>)> {
    let on_play =
        ["no-way-out", "unreachable", "unreachable-area", "never-opens", "door-bypass", "soft-lock", "not-proven"];
    let cases = bench.cases().filter(|case| on_play.contains(&case.fault.check.code));
    let related = |case: crawlspace::unstable::checks::Case| {
        if case.fault.check.code == "soft-lock" { case.account().related } else { Vec::new() }
    };
    let mut found: Vec<_> =
        cases.map(|case| (case.fault.check.code, case.fault.at.into_iter().chain(related(case)).collect())).collect();
    found.sort();
    found
}

#[test]
fn the_checks_on_play_equal_a_brute_force_search() {
    let (mut played, mut codes) = (0, BTreeMap::new());
    for seed in 0..4_000 {
        let bench = sketched(&random_sketch(seed));
        let Ok(start) = play::start(bench.plan()) else { continue };
        let wanted = by_brute_force(bench.plan(), start);
        assert_eq!(by_the_checks(&bench), wanted, "seed {seed}\n{}", random_sketch(seed));
        wanted.iter().for_each(|(code, _)| *codes.entry(*code).or_insert(0) += 1);
        played += 1;
    }
    assert!(played > 2_000 && codes.len() == 6 && codes.values().all(|count| *count > 100), "{played} {codes:?}");
}

/// Large sheets skip the search through every order of triggers, so here it is turned off for small ones.
#[test]
fn thorough_plays_find_only_real_traps_and_each_can_be_replayed() {
    let (mut real, mut found) = (0, 0);
    for seed in 4_000..8_000 {
        let bench = sketched(&random_sketch(seed));
        let plan = bench.plan();
        let Some(plays) = Plays::search_within(plan, 0, &Cancel::default()).unwrap() else { continue };
        let start = play::start(plan).unwrap();
        let graph = every_play(plan, start, None);
        let moves = trapping_moves(plan, start, &graph);
        let (wanted, got): (BTreeSet<_>, BTreeSet<_>) = (
            moves.iter().map(|(from, _)| *from).collect(),
            plays.traps.iter().flat_map(|trap| trap.leaves.clone()).collect(),
        );
        let locks_on: BTreeSet<_> = plan
            .sheet()
            .things
            .values()
            .flat_map(|thing| &thing.opened_by)
            .filter_map(|link| plan.trigger(link))
            .collect();
        assert!(got.is_subset(&wanted) && (got == wanted || locks_on.len() > 1), "seed {seed}");
        (real, found) = (real + wanted.len(), found + got.len());
        for trap in &plays.traps {
            let path = trap.witness.path(plan).unwrap_or_else(|| panic!("seed {seed}"));
            let first = graph.keys().filter(|(place, _)| *place == start).min_by_key(|(_, fired)| fired.len()).unwrap();
            let end = path[1..].iter().fold(first, |state, next| {
                graph[state].iter().find(|(place, _)| place == next).unwrap_or_else(|| panic!("seed {seed}"))
            });
            let goals: Vec<_> = plan
                .sheet()
                .things
                .values()
                .filter(|thing| thing.kind == Kind::Exit)
                .map(|exit| exit.place())
                .collect();
            assert!(
                !bfs_reach(end, |state| &graph[*state])
                    .any(|(place, _)| goals.contains(place) || (goals.is_empty() && *place == start)),
                "seed {seed}"
            );
        }
    }
    assert!(real > 500 && found * 100 >= real * 99, "{found} of {real}");
}

#[test]
fn routes_equal_dijkstra() {
    const STRAIGHT: u64 = 1_000_000_000;
    let mut lengths = 0;
    for seed in 0..1_500 {
        let bench = sketched(&random_sketch(seed));
        let (plan, mut dice) = (bench.plan(), Dice::new(seed));
        let places: Vec<_> = plan
            .floors()
            .flat_map(|floor| floor.bounds().squares().map(move |square| square.on(floor.handle)))
            .collect();
        for name in ["party", "bat", "ogre"] {
            let (body, gates) =
                (Body::named(plan.rules(), name).unwrap(), Gates { all_open: seed % 2 == 0, ..Gates::default() });
            let (mover, from, to) = (
                Mover { plan, body: &body, gates: &gates },
                places[dice.below(places.len())],
                places[dice.below(places.len())],
            );
            let moves = |here: &Place| {
                let floor = plan.floor(here.floor);
                let round = Rect::of(here.square)
                    .widened(1)
                    .squares()
                    .filter(|next| mover.go(floor, here.square, *next).is_ok());
                let round = round.map(|next| {
                    (next.on(here.floor), if next.distance(here.square) == 2 { 1_414_213_562 } else { STRAIGHT })
                });
                round
                    .chain(
                        mover
                            .stairs(floor, here.square)
                            .into_iter()
                            .filter(|(_, way)| way.is_ok())
                            .map(|(far, _)| (far, STRAIGHT)),
                    )
                    .collect::<Vec<_>>()
            };
            let wanted = dijkstra(&from, moves, |place| *place == to)
                .filter(|_| mover.stand_at(from).is_ok())
                .map(|(_, cost)| cost as f64 / STRAIGHT as f64);
            let route = mover.route(from, to.into(), &Cancel::default()).unwrap();
            assert_eq!(
                route.as_ref().map(|route| (route.length * 1e4).round()),
                wanted.map(|length| (length * 1e4).round()),
                "seed {seed}, {name}"
            );
            assert_eq!(
                mover.reach(from, &Cancel::default()).unwrap().contains(to),
                route.is_some(),
                "seed {seed}, {name}"
            );
            assert!(
                route
                    .iter()
                    .flat_map(|route| route.path.windows(2))
                    .all(|pair| moves(&pair[0]).iter().any(|(next, _)| *next == pair[1]))
            );
            lengths += usize::from(route.is_some());
        }
    }
    assert!(lengths > 500, "{lengths}");
}

#[test]
fn two_levers_down_two_drops_cannot_both_be_pulled() {
    let bench = sketched(
        "#######\n#.....# ..111\n###.### ...1\n###.### ...1\n#######\nstart 3,1\nswitch 1,1 id = \"a\"\nswitch 5,1 id = \"b\"
         exit 1,1\nexit 5,1\ndoor 3,2 opened_by = [\"a\", \"b\"]",
    );
    assert_eq!(faults(&bench), ["never-opens 3,2", "unreachable-area 3,3"]);
}

#[test]
fn ten_large_dungeons_get_a_full_answer() {
    for (seed, has_traps) in (1..=10).flat_map(|seed| [(seed, false), (seed, true)]) {
        let bench = read(&models::warren(seed, has_traps, true));
        let things = || bench.sheet().things.values();
        assert_eq!(
            (things().filter(|thing| thing.is_trigger()).count(), things().filter(|thing| thing.is_locked()).count()),
            (60, 40)
        );
        let faults = faults(&bench);
        assert!(!faults.iter().any(|fault| fault == "not-proven"), "seed {seed}");
        assert!(
            faults.iter().all(|fault| fault.starts_with("door-bypass") || fault.starts_with("soft-lock")),
            "seed {seed}: {faults:?}"
        );
        assert!(
            bench.cases().filter(|case| case.can_replay()).take(1).all(|case| case.replay().is_some()),
            "seed {seed}"
        );
    }
}

#[test]
fn a_sheet_built_to_explode_the_search_says_what_is_not_proven() {
    assert!(faults(&read(&models::explosion(6))).iter().any(|fault| fault.starts_with("never-opens")));
    let bench = read(&models::explosion(40));
    assert!(!faults(&bench).iter().any(|fault| fault.starts_with("never-opens")), "what is not proven is not claimed");
    let open = bench.cases().find(|case| case.fault.check.code == "not-proven").unwrap().account().message;
    assert!(open.contains("its budget of 2") && open.contains("every other lock can open"), "{open}");
}

#[test]
fn a_cancelled_search_gives_no_answer() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert!(Plays::search(sketched("#...#\nstart 1,0").plan(), &cancel).is_err());
}

#[test]
fn a_lattice_of_locks_loops_and_drops_gets_a_full_answer() {
    let faults = faults(&read(&models::lattice(324, 324, Some(1_000), false)));
    let codes: BTreeSet<_> = faults.iter().filter_map(|fault| fault.split(' ').next()).collect();
    assert_eq!(codes, ["door-bypass", "soft-lock"].into());
}

#[test]
fn thorough_plays_find_a_trap_that_needs_two_keys_left_behind() {
    let bench = sketched(
        "#########\n#.......# .111\n##.##.#.# ..1\n#####...#\n#########\nstart 2,1\nkey 1,1 id = \"a\"\nkey 2,2 id = \"b\"
         door 6,1 opened_by = \"a\"\ndoor 5,2 opened_by = \"b\"\nexit 7,3",
    );
    let plays = Plays::search_within(bench.plan(), 0, &Cancel::default()).unwrap().unwrap();
    assert_eq!(plays.traps.iter().map(|trap| trap.lacking.len()).collect::<Vec<_>>(), [2]);
}
