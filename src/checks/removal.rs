//! Takes a thing away in a fix, without breaking what mentions it.

use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Kind, Link, Thing, ThingKey, words};

/// The actions that remove a thing, and what the fix's title must add about them.
///
/// The wires to it go too. If it has a name or a note, or something still links to it, a note keeps
/// those.
pub(super) fn remove(plan: &Plan, key: ThingKey) -> (String, Vec<Action>) {
    let thing = plan.thing(key);
    let id = plan.own_id(key).map(|id| id.link());
    let mut actions = Vec::new();
    let mut is_linked = false;
    for other in plan.links_to(key).filter(|other| *other != key) {
        let is_gone = |link: &Link| Some(link) == id.as_ref();
        let unwired = plan.thing(other).unwired(is_gone);
        let left = unwired.as_ref().unwrap_or(plan.thing(other));
        is_linked |= left.mentions().any(|mention| is_gone(&Link::new(mention)));
        if let Some(unwired) = unwired {
            actions.push(Action::Thing(other, Box::new(unwired)));
        }
    }
    is_linked |=
        plan.sheet().expects.values().any(|it| it.ends.iter().any(|end| Some(end) == id.as_ref()));
    let mut title = if actions.is_empty() {
        String::new()
    } else {
        format!(" and {} to it", words::count(actions.len(), "wire"))
    };
    if is_linked || thing.name.is_some() || thing.note.is_some() || !thing.props.is_empty() {
        let Thing { id, name, note, props, .. } = thing.clone();
        let note = note.or_else(|| {
            Some(format!("There was {} here.", words::one(thing.kind_name())))
                .filter(|_| name.is_none())
        });
        actions.push(Action::Remove(key));
        actions.push(Action::Add(Box::new(Thing {
            id,
            name,
            note,
            props,
            ..Thing::new(Kind::Note, thing.place())
        })));
        title += if is_linked {
            ", leaving a note for what links to it"
        } else {
            ", leaving its words in a note"
        };
    } else {
        actions.push(Action::Remove(key));
    }
    (title, actions)
}
