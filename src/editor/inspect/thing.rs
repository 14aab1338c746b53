//! What the inspector says of one thing: its keys, its wires, and the things that name it.

use super::{Fact, fact, heading};
use crate::editor::Editor;
use crate::plan::Plan;
use crate::sheet::{
    DoorRule, ExpectSort, FieldType, Id, Kind, Link, Name, Presser, Thing, ThingKey, WireAction,
    WireKind, words,
};
use crate::travel::pace;
use crate::travel::play::Necessity;

/// `upper, by storey: 1.48 by 2.6 m, up to medium`, unless no rule holds for it.
pub(in crate::editor) fn describe_rule(plan: &Plan, thing: &Thing) -> Option<String> {
    let name = plan.rule_of(thing)?;
    let figures = plan.rules().door_rules.get(name).map_or("unknown".to_owned(), DoorRule::figures);
    Some(format!("{name}{}: {figures}", if thing.rule.is_none() { ", by storey" } else { "" }))
}

/// For a pack with members: whether the party must fight it, and its threat.
pub(super) fn describe_fight(editor: &Editor, key: ThingKey, pack: &Thing) -> Option<Fact> {
    if pack.members.is_empty() {
        return None;
    }
    let threat = format!("threat {}", pace::threat(editor.plan(), pack));
    let verdict =
        editor.pack_verdicts().and_then(|it| Some((it.fights.necessity(key)?, it.is_stale)));
    Some(match verdict {
        None | Some((Necessity::NoWayOut, _)) => fact("fight", threat),
        Some((necessity, true)) => fact("fight", format!("was {}, {threat}", necessity.name())),
        Some((necessity, false)) => fact("fight", format!("{}, {threat}", necessity.name())),
    })
}

pub(super) fn describe_thing(plan: &Plan, key: ThingKey, thing: &Thing) -> Vec<Fact> {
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
        ("before", expected_order(plan, key, 0)),
        ("after", expected_order(plan, key, 1)),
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

/// The other ends of the expectations of order that have a thing at one `end`.
fn expected_order(plan: &Plan, key: ThingKey, end: usize) -> String {
    let thing = plan.thing(key);
    let Some(id) = &thing.id else { return String::new() };
    let mut others = Vec::new();
    for expect in plan.sheet().expects.values() {
        if expect.sort == ExpectSort::Order && expect.ends[end].as_str() == id.as_str() {
            others.push(plan.link_name(&expect.ends[1 - end], thing.floor));
        }
    }
    if others.is_empty() { String::new() } else { format!("{} (expected)", words::list(others)) }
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
