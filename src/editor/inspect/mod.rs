//! What there is to say about the square under the cursor, and about the monster or the chase.

mod thing;

pub(super) use thing::describe_rule;

use self::thing::{describe_fight, describe_thing};
use super::{Editor, Mode, SimulatedMonster, roster};
use crate::look::Role;
use crate::plan::{Edge, Plan};
use crate::sheet::{Class, Direction, Kind, Length, Place, Terrain, words};
use crate::travel::chase::Chase;
use crate::travel::play::{Machine, Party};
use crate::travel::readout::{Readout, readouts};
use crate::travel::{Body, Gates, Mover, PitRule, good_landing, landing_of_air};

/// A label in its role, and the text that goes with it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fact {
    pub role: Role,
    pub label: String,
    pub text: String,
}

/// Each list is one paragraph of the inspector.
#[derive(Debug, Default)]
pub(crate) struct Inspection {
    pub square: Vec<Fact>,
    pub edges: Vec<Fact>,
    pub fits: Vec<Fact>,
    pub things: Vec<Fact>,
    /// The whole of the puzzle that the thing is part of, in a sentence.
    pub puzzle: Option<String>,
    /// The monster, the replay or the chase.
    pub mode: Vec<Fact>,
}

fn fact(label: impl Into<String>, text: impl Into<String>) -> Fact {
    Fact { role: Role::Muted, label: label.into(), text: text.into() }
}

fn heading(label: impl Into<String>, text: impl Into<String>) -> Fact {
    Fact { role: Role::Accent, ..fact(label, text) }
}

pub(crate) fn inspect(editor: &Editor) -> Inspection {
    let plan = editor.plan();
    let floor = editor.floor();
    let square = editor.open.cursor.square;
    let ground = floor.ground(square);
    let kind = if floor.contains(square) {
        ground.terrain.name().replace("ramp-", "ramp up ")
    } else {
        "past the edge".to_owned()
    };
    let kind = if editor.open.vantage.is_some() { format!("{kind} ahead") } else { kind };
    let mut found =
        Inspection { square: vec![heading(square.to_string(), kind)], ..Inspection::default() };
    if floor.is_air(square) {
        let landing = landing_of_air(plan, editor.open.cursor);
        let text = landing.map_or("nothing: it is a chasm".to_owned(), |it| {
            plan.sheet().describe(it, floor.handle)
        });
        found.square.push(fact("drops to", text));
    }
    if ground.terrain.is_open() {
        let top = ground
            .terrain
            .uphill()
            .map(|uphill| format!(" to {}", crate::plan::edge_height(&floor, square, uphill)));
        let ceiling = Some(floor.ceiling(square)).filter(|ceiling| *ceiling < Length::SKY);
        found.square.push(fact("height", format!("{}{}", ground.height, top.unwrap_or_default())));
        found.square.push(fact(
            "ceiling",
            ceiling.map_or("open sky".to_owned(), |ceiling| ceiling.to_string()),
        ));
        let walled =
            Direction::ALL.into_iter().filter(|side| floor.edge(square, *side) == Edge::Wall);
        let walled: Vec<_> = walled.map(Direction::name).collect();
        if !walled.is_empty() {
            found.edges.push(fact("walls", walled.join(", ")));
        }
        for side in Direction::ALL {
            // A level edge under an unbroken ceiling is not worth listing.
            let is_listed = |edge: &crate::plan::Crossing| {
                edge.step != Length::ZERO
                    || edge.gap != floor.ceiling(square)
                    || edge.from == Terrain::Crawl
            };
            let things = floor.things_in_edge(square.side(side)).map(|(_, it)| it.kind_name());
            let things = words::list(things);
            if !things.is_empty() {
                found.edges.push(fact(side.name(), things));
            }
            let edge = floor.crossing(square, side).filter(is_listed);
            found.edges.extend(edge.map(|edge| {
                fact(side.name(), format!("{}, {}", edge.step_words(), edge.gap_words()))
            }));
        }
        let stairs = floor
            .things_at(square)
            .find(|(_, thing)| thing.kind.leads_elsewhere() && plan.far_end(thing).is_some());
        found.fits = match stairs {
            Some((_, stairs)) => who_passes(plan, "taken by", |mover| {
                let mut flights = mover.stairs_moves(floor, square);
                mover.stand_at(stairs.place()).is_ok()
                    && flights.next().is_some_and(|flight| flight.outcome.is_ok())
            }),
            None if let Some(side) =
                editor.open.thing_here().ok().and_then(|(_, it)| it.edge()) =>
            {
                who_passes(plan, "lets by", |mover| {
                    [side, side.reversed()]
                        .into_iter()
                        .any(|it| mover.pass_things_in_edge(floor, it).is_ok())
                })
            }
            None if let Some(facts) = who_falls(plan, editor.open.cursor) => facts,
            None => who_passes(plan, "fits", |mover| mover.stand_at(editor.open.cursor).is_ok()),
        };
    }
    if let Some((_, clash)) = editor.open.clash_here() {
        found.square.truncate(1);
        found.square.extend([
            fact("ours", clash.ours.to_string()),
            fact("theirs", clash.theirs.to_string()),
        ]);
    }
    let room = floor
        .rooms_over(square)
        .last()
        .and_then(|(_, room)| room.name.as_ref().or(room.type_name.as_ref()));
    found.square.extend(room.map(|name| fact("in", name)));
    found.things = editor
        .open
        .things_here()
        .into_iter()
        .take(4)
        .flat_map(|(key, thing)| {
            let mut facts = describe_thing(plan, key, thing);
            facts.splice(1..1, describe_fight(editor, key, thing));
            facts
        })
        .collect();
    if let Ok((key, _)) = editor.open.thing_here()
        && matches!(editor.input.mode, Mode::Draw)
    {
        let puzzle = plan.puzzle(key).filter(|puzzle| !puzzle.is_plain());
        found.puzzle = puzzle.map(|puzzle| puzzle.sentence(floor.handle));
    }
    found.mode = match (&editor.input.mode, &editor.open.monster) {
        (Mode::Monster, Some(monster)) => describe_probe(plan, monster),
        (Mode::Chase(chase), _) if !chase.is_hunted => {
            let standing = plan.floor(chase.party.at.floor).things_at(chase.party.at.square);
            let standing = words::list(
                standing
                    .filter(|(_, it)| it.kind != Kind::Room && !it.kind.is_logic())
                    .map(|(_, it)| it.called()),
            );
            let place = heading("party", format!("{}, move {}", chase.party.at.square, chase.turn));
            [place]
                .into_iter()
                .chain((!standing.is_empty()).then(|| fact("on", standing)))
                .collect()
        }
        (Mode::Chase(chase), _) => describe_chase(plan, chase),
        (Mode::Replay(replay, moves), _) => {
            vec![heading(
                replay.body.name.as_str(),
                format!("move {moves} of {}", replay.path.len() - 1),
            )]
        }
        _ => Vec::new(),
    };
    if let Some((machine, party)) = editor.input.mode.party() {
        found.mode.splice(1..1, describe_state(plan, machine, &party));
    }
    found
}

/// The timers that are running, what the party holds, and how the nearest other things stand.
fn describe_state(plan: &Plan, machine: &Machine, party: &Party) -> Vec<Fact> {
    const MOST_READOUTS: usize = 8;
    let is_timer = |readout: &Readout| plan.thing(readout.thing).kind == Kind::Timer;
    let mut readouts = readouts(plan, machine, party);
    readouts.sort_by_key(|readout| {
        let thing = plan.thing(readout.thing);
        (thing.floor != party.at.floor, !is_timer(readout), thing.at.distance(party.at.square))
    });
    readouts.truncate(MOST_READOUTS);
    let timers = readouts.iter().take_while(|readout| is_timer(readout)).count();
    let mut facts = Vec::new();
    for Readout { thing, text } in readouts {
        let thing = plan.thing(thing);
        let place = plan.sheet().describe(thing.place(), party.at.floor);
        facts.push(fact(thing.kind_name(), format!("{text} ({place})")));
    }
    if machine.has_items() {
        facts.insert(timers, fact("carries", party.inventory(machine, plan)));
    }
    facts
}

/// For a square through which the party falls: who goes in, by falling or by flying.
fn who_falls(plan: &Plan, place: Place) -> Option<Vec<Fact>> {
    let mut things = plan.floor(place.floor).things_at(place.square);
    let has_open_pit = things.any(|(key, pit)| {
        pit.kind == Kind::Pit && plan.starts_open(key) && good_landing(plan, pit).is_some()
    });
    if !has_open_pit && landing_of_air(plan, place).is_none() {
        return None;
    }
    let falling = &Gates::open_with(PitRule::ThoseWithLandingsAreFloor);
    Some(who_passes(plan, "lets in", |mover| {
        let gates = if mover.body.class.is_none() { falling } else { mover.gates };
        Mover { gates, ..mover }.stand_at(place).is_ok()
    }))
}

/// Whole classes are named as classes, to keep it short.
fn who_passes(plan: &Plan, label: &str, passes: impl Fn(Mover) -> bool) -> Vec<Fact> {
    let stands = |body: &Body| passes(Mover { plan, body, gates: Gates::OPEN });
    let monsters = Body::monsters(plan.rules());
    let party = Body::party(plan.rules());
    let mut sides = [Vec::new(), Vec::new()];
    sides[usize::from(stands(&party))].push(party.name.as_str());
    for class in Class::ALL {
        let verdicts: Vec<_> = monsters
            .iter()
            .filter(|body| body.class == Some(class))
            .map(|body| (stands(body), body.name.as_str()))
            .collect();
        match verdicts.first() {
            Some((first, _)) if verdicts.iter().all(|(fits, _)| fits == first) => {
                sides[usize::from(*first)].push(class.name())
            }
            _ => {
                for (fits, name) in verdicts {
                    sides[usize::from(fits)].push(name);
                }
            }
        }
    }
    match sides {
        [out, _] if out.is_empty() => vec![fact(label, "everyone")],
        [_, fit] if fit.is_empty() => vec![fact(label, "nobody")],
        [out, fit] => vec![fact(label, fit.join(", ")), fact("stops", out.join(", "))],
    }
}

fn describe_probe(plan: &Plan, monster: &SimulatedMonster) -> Vec<Fact> {
    let describe = |place| plan.sheet().describe(place, monster.from.floor);
    let mut facts = vec![heading(monster.body.name.as_str(), monster.body.measurements())];
    let moves =
        format!("{} of {}", monster.progress(), monster.track().path.len().saturating_sub(1));
    facts.extend(monster.goal.map(|_| fact("move", moves)));
    facts.push(match (monster.goal, monster.stop()) {
        (_, Some(stop)) => fact("stop", format!("{} ({})", describe(stop.at), stop.reason.code())),
        (Some(goal), None) if monster.track().path.last() == Some(&goal) => {
            fact("goal", format!("{}, in reach", describe(goal)))
        }
        (Some(goal), None) => fact("goal", describe(goal)),
        (None, None) => fact("goal", "none yet"),
    });
    facts.extend(
        monster.route.as_ref().filter(|_| monster.shows_route || monster.follows_route()).map(
            |route| match (route.length, route.walk.stop) {
                (Some(length), _) => fact("route", format!("{length:.1} squares")),
                (None, Some(stop)) => {
                    fact("route", format!("none; {} at {}", stop.reason.code(), describe(stop.at)))
                }
                (None, None) => fact("route", "none; only rock lies between"),
            },
        ),
    );
    facts.extend(
        monster.reach.as_ref().map(|reach| fact("reach", words::count(reach.count(), "square"))),
    );
    facts
}

fn describe_chase(plan: &Plan, chase: &Chase) -> Vec<Fact> {
    let fired = plan.sheet().things.iter().filter(|(key, thing)| {
        !thing.kind.is_logic()
            && thing.kind != Kind::Socket
            && chase.party.has_fired(&chase.machine, **key)
    });
    let ids = fired.filter_map(|(_, trigger)| trigger.id.as_ref());
    let fired = words::list(ids.map(|id| plan.link_name(&id.link(), chase.party.at.floor)));
    let how = if chase.uses_routes { "by routes" } else { "in straight lines" };
    let mut facts = vec![heading("chase", format!("turn {}, {how}", chase.turn))];
    if let Some(catchers) = roster::catchers(chase) {
        facts.push(Fact { role: Role::Error, ..fact("caught by", catchers) });
    }
    let chasers = chase.chasers().count();
    match chase.members.len() - chasers {
        0 if chasers == 0 => {}
        0 => facts.push(fact("monsters", chasers.to_string())),
        fought => facts.push(fact("monsters", format!("{chasers}, and {fought} fought"))),
    }
    if !fired.is_empty() {
        facts.push(fact("fired", fired));
    }
    facts
}
