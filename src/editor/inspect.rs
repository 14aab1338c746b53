//! What there is to say about the square under the cursor, and about the monster or the chase.

use super::{Editor, Mode, SimulatedMonster};
use crate::look::Role;
use crate::plan::{Edge, Plan};
use crate::sheet::{
    Class, Direction, DoorRule, FieldType, Id, Kind, Length, Link, Name, Place, Presser, Terrain,
    Thing, ThingKey, WireAction, WireKind, words,
};
use crate::travel::chase::Chase;
use crate::travel::play::{Machine, Party};
use crate::travel::readout::{Readout, readouts};
use crate::travel::{Body, Gates, Mover, PitRule, Reason, good_landing, landing_of_air};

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
        .flat_map(|(key, thing)| describe_thing(plan, key, thing))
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

/// `upper, by storey: 1.48 by 2.6 m, up to medium`, unless no rule holds for it.
pub(super) fn describe_rule(plan: &Plan, thing: &Thing) -> Option<String> {
    let name = plan.rule_of(thing)?;
    let figures = plan.rules().door_rules.get(name).map_or("unknown".to_owned(), DoorRule::figures);
    Some(format!("{name}{}: {figures}", if thing.rule.is_none() { ", by storey" } else { "" }))
}

fn describe_thing(plan: &Plan, key: ThingKey, thing: &Thing) -> Vec<Fact> {
    let is_made_up = |id: &&Id| Id::is_made_up(id.as_str());
    let made_up_id = thing.id.as_ref().filter(is_made_up);
    let chosen_id = thing.id.as_ref().filter(|id| !is_made_up(id));
    let called = thing
        .name
        .iter()
        .map(|name| format!("\"{name}\""))
        .chain(chosen_id.map(ToString::to_string));
    let mut facts = vec![heading(thing.kind_name(), called.collect::<Vec<_>>().join(" "))];
    let located = |id: &str| {
        plan.find(id).map_or_else(
            || id.to_owned(),
            |(_, other)| {
                let unnamed = if Id::is_made_up(id) { other.kind_name() } else { id };
                format!(
                    "{} ({})",
                    other.name.as_deref().unwrap_or(unnamed),
                    plan.sheet().describe(other.place(), thing.floor)
                )
            },
        )
    };
    facts.extend(thing.own_fields().iter().filter_map(|field| {
        let value = thing.own_value(field)?;
        let text = match field.holds {
            FieldType::Link => {
                words::list(field.items(value).iter().filter_map(|item| item.as_str()).map(located))
            }
            _ => field.text(value),
        };
        Some(fact(
            &field.name,
            if thing.unknown.contains_key(&field.name) {
                text
            } else {
                format!("{text} (default)")
            },
        ))
    }));
    facts.extend(describe_rule(plan, thing).map(|rule| fact("rule", rule)));
    facts.extend(rule_back(plan, thing).map(|text| fact("back", text)));
    if let Some(door) = plan.floor(thing.floor).door(key) {
        facts.push(fact(
            "span",
            format!("{} across {}", words::count(door.width(), "square"), door.across.name()),
        ));
    }
    let wired = |effect| words::list(thing.wires.of(effect).map(|link| located(link.as_str())));
    let linked_from: Vec<_> = plan
        .links_to(key)
        .take(32)
        .map(|other| (how_it_names(plan, other, key), plan.thing(other)))
        .collect();
    let from = |wanted: &str| {
        let things = linked_from.iter().filter(|(how, _)| *how == wanted).map(|(_, other)| other);
        let name =
            |other: &Thing| other.name.clone().unwrap_or_else(|| other.kind_name().to_owned());
        words::list(things.map(|other| {
            format!("{} ({})", name(other), plan.sheet().describe(other.place(), thing.floor))
        }))
    };
    let with_key_count = |item| format!("{item} ({})", words::count(plan.key_count(item), "key"));
    let lock = thing.lock.as_ref().map(with_key_count);
    let fits = thing.key_type().map(|fits| format!("{fits} ({})", takers_of(plan, &fits)));
    let below = plan
        .landing(thing)
        .filter(|_| thing.to.is_none())
        .map(|it| plan.sheet().describe(it, thing.floor));
    let mut lists = vec![
        ("is", words::list(qualities(plan, key, thing))),
        ("in", words::list(thing.edge())),
        (
            "hangs on",
            words::list(
                plan.floor(thing.floor)
                    .wall_under(thing)
                    .map(|it| format!("the {} wall", it.direction.name())),
            ),
        ),
        ("lock", lock.unwrap_or_default()),
        ("fits", fits.unwrap_or_default()),
        ("takes", words::list(thing.takes.as_ref().map(with_key_count))),
        ("gives", words::list(&thing.gives)),
        ("needs", words::list(thing.needs)),
        ("most", words::list(thing.most)),
        ("count", words::list(thing.count)),
        ("moves", words::list(thing.moves)),
        ("order", wired(WireKind::Order)),
    ];
    let mut release = Vec::new();
    for action in WireAction::ALL {
        lists.push((action.verb(), wired(WireKind::Acts(action))));
        if thing.wires.has(WireKind::Releases(action)) {
            release.push(format!("{} {}", action.verb(), wired(WireKind::Releases(action))));
        }
    }
    lists.extend([
        ("release", release.join("; ")),
        ("held by", wired(WireKind::HeldBy)),
        ("waits on", wired(WireKind::OpenedBy)),
        (
            "to",
            below.unwrap_or_else(|| words::list(thing.to.iter().map(|to| located(to.as_str())))),
        ),
        ("opened by", from("opened by")),
        ("shut by", from("shut by")),
        ("toggled by", from("toggled by")),
        ("set by", from("set by")),
        ("turn in", from("turn in")),
        ("unlocks", from("unlocks")),
        ("holds", from("holds")),
        ("members", words::list(&thing.members)),
        ("formation", thing.formation.clone().unwrap_or_default()),
        ("size", words::list(thing.size)),
        ("named by", from("named by")),
        ("allows", words::list(&thing.allow)),
        ("props", words::list(thing.props.keys())),
        ("note", plan.note_text(thing).unwrap_or_default()),
        ("id", words::list(made_up_id)),
    ]);
    facts.extend(
        lists
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| fact(label, text)),
    );
    facts
}

/// `2 locks and 1 socket`.
fn takers_of(plan: &Plan, item: &Name) -> String {
    let takers = plan.locks_of(item);
    let sockets = takers.iter().filter(|taker| plan.thing(**taker).kind == Kind::Socket).count();
    match (takers.len() - sockets, sockets) {
        (locks, 0) => words::count(locks, "lock"),
        (0, sockets) => words::count(sockets, "socket"),
        (locks, sockets) => {
            format!("{} and {}", words::count(locks, "lock"), words::count(sockets, "socket"))
        }
    }
}

/// What a thing that mentions another has to do with it, as a label for that other.
fn how_it_names(plan: &Plan, namer: ThingKey, named: ThingKey) -> &'static str {
    let is_named = |link: &Link| plan.find(link.as_str()).is_some_and(|(key, _)| key == named);
    let Some((wire, _)) = plan.thing(namer).wires.iter().find(|(_, link)| is_named(link)) else {
        return "named by";
    };
    match wire {
        WireKind::OpenedBy => "unlocks",
        WireKind::HeldBy => "holds",
        WireKind::Order => "turn in",
        WireKind::Acts(action) | WireKind::Releases(action) => match action {
            WireAction::Opens => "opened by",
            WireAction::Shuts => "shut by",
            WireAction::Toggles => "toggled by",
            _ => "set by",
        },
    }
}

/// A rule on stairs holds only on the way from them, which matters where the stairs back have
/// another.
fn rule_back(plan: &Plan, stairs: &Thing) -> Option<String> {
    let far = plan.far_end(stairs).filter(|_| stairs.kind.leads_elsewhere())?;
    let mut there = plan.floor(far.floor).things_at(far.square).map(|(_, thing)| thing);
    let back = there.find(|other| {
        other.kind.leads_elsewhere() && plan.far_end(other) == Some(stairs.place())
    })?;
    match (plan.rule_of(stairs), plan.rule_of(back)) {
        (here, there) if here == there => None,
        (_, None) => Some("no rule: the rule holds only this way".to_owned()),
        (None, Some(rule)) => Some(format!("rule {rule}, which holds only that way")),
        (Some(_), Some(rule)) => Some(format!("rule {rule}: each rule holds only one way")),
    }
}

/// What sets a thing apart that is not a link.
fn qualities(plan: &Plan, key: ThingKey, thing: &Thing) -> impl Iterator<Item = String> {
    let gate = plan.circuit().gate(key);
    let is_worked = thing.open.is_some() || gate.actions().next().is_some() || gate.can_be_held();
    let starts = if plan.starts_open(key) { "open at first" } else { "shut at first" };
    let flags = [
        (thing.kind.is_gate() && is_worked, starts),
        (plan.has_two_positions(key), "two-position"),
        (thing.on, "on at first"),
        (thing.pressed_by == Some(Presser::Party), "pressed only by the party"),
        (thing.pressed_by == Some(Presser::Weight), "pressed only by a weight"),
        (thing.secret, "secret"),
        (thing.once, "used once"),
        (thing.keep, "never spent"),
    ];
    let is_hung = plan.floor(thing.floor).wall_under(thing).is_some();
    let ways = [("one-way", thing.one_way), ("facing", thing.facing.filter(|_| !is_hung))];
    let ways = ways.into_iter().filter_map(|(word, way)| Some(format!("{word} {}", way?.name())));
    flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, text)| text.to_owned()).chain(ways)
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
    let mut members: Vec<_> = chase.members.iter().collect();
    members.sort_by_key(|member| {
        (
            !chase.uses_routes && member.stop.is_none_or(|stop| stop.reason == Reason::Rock),
            member.at.floor != chase.party.at.floor,
            member.at.square.distance(chase.party.at.square),
        )
    });
    members.dedup_by_key(|member| (&member.body.name, member.at));
    facts.extend(members.into_iter().take(6).map(|member| {
        let at = plan.sheet().describe(member.at, chase.party.at.floor);
        fact(
            member.body.name.as_str(),
            member
                .stop
                .map_or(at.clone(), |stop| format!("stopped ({}) at {at}", stop.reason.code())),
        )
    }));
    if !fired.is_empty() {
        facts.push(fact("fired", fired));
    }
    facts
}
