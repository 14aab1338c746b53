//! Says how a thing's wires and the settings of its logic have changed.

use std::collections::BTreeMap;

use crate::sheet::{Field, Name, Presser, Thing, WireAction, WireKind, words};

/// What a counter, a sequence, a timer or a socket cannot do without: `runs for 6 moves`.
pub(super) fn summary(thing: &Thing) -> Option<String> {
    let fields = [Field::Takes, Field::Needs, Field::Moves, Field::Wire(WireKind::Order)];
    let (verb, value) = fields.into_iter().find_map(|field| setting(field, thing))?;
    Some(format!("{verb} {value}"))
}

/// The phrases for a field that differs between two versions of a thing. There are none if the
/// field is not one of logic, or if its values say it better, as when a list was only reordered.
pub(super) fn phrases(field: Field, old: &Thing, new: &Thing) -> Vec<String> {
    match (setting(field, old), setting(field, new)) {
        (Some((_, before)), Some((verb, after))) if before == after => {
            return vec![format!("still {verb} {after}, though `{}` changed", field.name())];
        }
        (Some((_, before)), Some((verb, after))) => {
            return vec![format!("now {verb} {after} instead of {before}")];
        }
        (None, Some((verb, after))) => return vec![format!("now {verb} {after}")],
        (Some((verb, before)), None) => return vec![format!("no longer {verb} {before}")],
        (None, None) => {}
    }
    match field {
        Field::Wire(kind) => wire_phrases(kind, old, new),
        Field::Release => {
            let kinds = WireAction::ALL.map(WireKind::Releases);
            kinds.into_iter().flat_map(|kind| wire_phrases(kind, old, new)).collect()
        }
        Field::Gives => {
            let types = [old, new].map(|thing| thing.gives.iter().map(Name::as_str).collect());
            list_phrases("gives", "", types)
        }
        Field::On if new.on => vec!["now starts on".to_owned()],
        Field::On => vec!["no longer starts on".to_owned()],
        _ => Vec::new(),
    }
}

/// A field that is said as a verb and one value.
fn setting(field: Field, thing: &Thing) -> Option<(&'static str, String)> {
    Some(match field {
        Field::Takes => ("takes", words::quoted(thing.takes.as_ref()?.as_str())),
        Field::Needs => ("needs a count of", thing.needs?.to_string()),
        Field::Most => ("counts up to", thing.greatest_count().to_string()),
        Field::Count => ("counts from", thing.count.unwrap_or(0).to_string()),
        Field::Moves => ("runs for", words::count(thing.moves?.into(), "move")),
        Field::PressedBy => {
            let presser = match thing.pressed_by {
                Some(Presser::Party) => "the party alone",
                Some(Presser::Weight) => "a weight alone",
                None => "the party or a weight",
            };
            ("goes down under", presser.to_owned())
        }
        Field::Wire(WireKind::Order) if thing.wires.has(WireKind::Order) => {
            let turns = thing.wires.of(WireKind::Order).map(|link| words::quoted(link.as_str()));
            ("wants the order", turns.collect::<Vec<_>>().join(", "))
        }
        _ => return None,
    })
}

fn wire_phrases(kind: WireKind, old: &Thing, new: &Thing) -> Vec<String> {
    let lists = [old, new].map(|thing| thing.wires.of(kind).map(|link| link.as_str()).collect());
    let when = if matches!(kind, WireKind::Releases(_)) { " when it goes off" } else { "" };
    list_phrases(kind.entry().verb, when, lists)
}

/// What came into a list, what went out of it, and what it names more or less often.
fn list_phrases(verb: &str, when: &str, [old, new]: [Vec<&str>; 2]) -> Vec<String> {
    let mut counts = BTreeMap::<&str, [usize; 2]>::new();
    for (version, list) in [old, new].into_iter().enumerate() {
        for name in list {
            counts.entry(name).or_default()[version] += 1;
        }
    }
    let mut added = Vec::new();
    let mut removed = Vec::new();
    for (name, [before, after]) in counts {
        let name = words::quoted(name);
        match (before, after) {
            _ if before == after => {}
            (_, 0) => removed.push(name),
            (0, 1) => added.push(name),
            (0, _) => added.push(format!("{name} {}", times(after))),
            _ => added.push(format!("{name} {} instead of {}", times(after), times(before))),
        }
    }

    let mut phrases = Vec::new();
    for (adverb, names) in [("now", added), ("no longer", removed)] {
        if names.is_empty() {
            continue;
        }
        let names = words::list_in_full(&names);
        phrases.push(match verb.strip_prefix("is ") {
            Some(participle) => format!("is {adverb} {participle} {names}{when}"),
            None => format!("{adverb} {verb} {names}{when}"),
        });
    }
    phrases
}

fn times(count: usize) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}
