//! Making, following and renaming the links between things.

use std::collections::BTreeSet;

use super::ids::linkable_id;
use super::wires::{self, WireEnds};
use super::{files, trigger_groups};
use crate::edit::{Action, Draft, SeededRng};
use crate::editor::command::{OldId, PlaceArg, WireChoice};
use crate::editor::{Command, Editor, Effect, Gesture, MenuItem, Outcome};
use crate::plan::Plan;
use crate::sheet::{FieldType, Id, Kind, Link, Place, Terrain, Thing, ThingKey, WireKind, words};

pub(crate) fn connect(editor: &mut Editor, place: Option<PlaceArg>) -> Outcome {
    if editor.open.selection.is_some() && place.is_none() {
        let members = trigger_groups::selected(editor);
        if members.len() > 1 {
            return trigger_groups::offer(editor, &members);
        }
    }
    let key = editor.open.thing_here()?.0;
    let Some(place) = place else { return editor.start_gesture(Gesture::Connect(key)) };
    let back = editor.open.cursor;
    let (target, named) = editor.open.resolve(&place)?;
    editor.open.chosen = named;
    editor.open.jump(target);
    connect_to(editor, key, target).inspect_err(|_| editor.open.jump(back))
}

/// Links a thing to what suits it best at `target`, where the cursor is.
pub(crate) fn connect_to(editor: &mut Editor, key: ThingKey, target: Place) -> Outcome {
    let source = editor.plan().thing(key);
    let is_barrier = |thing: &Thing| thing.kind.is_barrier();
    let there: Vec<_> =
        editor.open.things_here().into_iter().filter(|(other, _)| *other != key).collect();
    let find = |wanted: &dyn Fn(&Thing) -> bool| {
        there.iter().find(|(_, thing)| wanted(thing)).map(|(other, _)| *other)
    };
    let waits = WireChoice::Wire(WireKind::OpenedBy);
    let said = if let Some(trigger) = find(&Thing::is_trigger).filter(|_| is_barrier(source)) {
        return wires::toggle(editor, waits, WireEnds { trigger, target: key });
    } else if let Some(gate) = find(&is_barrier).filter(|_| source.is_trigger()) {
        return wires::toggle(editor, waits, WireEnds { trigger: key, target: gate });
    } else if source.kind.is_hazard() && source.place() != target {
        let is_below = editor.sheet().floor_below(source.floor).map(|floor| source.at.on(floor))
            == Some(target);
        let drops = is_below && source.kind == Kind::Pit;
        let far = find(&|thing| thing.place() == target && thing.kind != Kind::Room);
        editor.edit(|draft, rng| set_landing(draft, rng, key, far, (!drops).then_some(target)))?
    } else if source.kind == Kind::Teleporter {
        editor.edit(|draft, rng| set_landing(draft, rng, key, Some(key), Some(target)))?;
        "the teleporter now leads to itself; its `facing` says which way it spins the party"
            .to_owned()
    } else if source.kind == Kind::Stairs && source.place() != target {
        let far = find(&|thing| thing.kind == Kind::Stairs)
            .or_else(|| find(&|thing| !thing.kind.is_label()));
        editor.edit(|draft, rng| lead_stairs(draft, rng, key, far, target))?
    } else if source
        .own_fields()
        .iter()
        .any(|field| matches!(field.holds, FieldType::Link | FieldType::Square))
    {
        return super::fields::point_at(
            editor,
            key,
            find(&|thing| thing.kind != Kind::Room),
            target,
        );
    } else if is_barrier(source) {
        return Err("point at a trigger, such as a switch, a key or a pack with members".to_owned());
    } else {
        let other = find(&|_| true).ok_or("point at another thing")?;
        editor.edit(|draft, rng| {
            let id = linkable_id(draft, rng, other)?;
            draft.change_thing(key, |thing| {
                thing.note =
                    Some(format!("{} {{{id}}}", thing.note.as_deref().unwrap_or("See").trim_end()))
            })?;
            Ok(format!("the note now links to `{id}`"))
        })?
    };
    editor.say(said);
    Ok(())
}

/// With no `target`, a pit drops straight down. A landing is a thing, so a bare square is given a
/// note.
fn set_landing(
    draft: &mut Draft,
    rng: &mut SeededRng,
    gate: ThingKey,
    far: Option<ThingKey>,
    target: Option<Place>,
) -> Outcome<String> {
    let mut to = None;
    if let Some(target) = target {
        let marker =
            || Thing { name: Some("Landing".to_owned()), ..Thing::new(Kind::Note, target) };
        let far = far.map_or_else(|| draft.add_thing(marker()), Ok)?;
        to = Some(linkable_id(draft, rng, far)?.link());
    }
    let mut said = String::new();
    draft.change_thing(gate, |gate| {
        said = match &to {
            Some(to) => format!("the {} now lands on `{to}`", gate.kind_and_square()),
            None => format!("the {} now drops to the floor below", gate.kind_and_square()),
        };
        (gate.drops, gate.to) = (to.is_none(), to);
    })?;
    Ok(said)
}

/// With nothing at the far end, this digs a square and puts stairs on it.
fn lead_stairs(
    draft: &mut Draft,
    rng: &mut SeededRng,
    near: ThingKey,
    far: Option<ThingKey>,
    target: Place,
) -> Outcome<String> {
    let far = match far {
        Some(far) => far,
        None => {
            let rock =
                Some(target.square).filter(|square| !draft.floor(target.floor).is_open(*square));
            let shift = draft.paint(target.floor, rock.into_iter(), Terrain::Floor.into(), None)?;
            let own = draft.sheet().thing(near).and_then(|near| near.own.clone());
            draft.add_thing(Thing {
                own,
                ..Thing::new(Kind::Stairs, (target.square + shift).on(target.floor))
            })?
        }
    };
    let far_id = linkable_id(draft, rng, far)?;
    draft.change_thing(near, |stairs| stairs.to = Some(far_id.link()))?;
    if draft.sheet().thing(far).is_none_or(|thing| thing.kind != Kind::Stairs || thing.to.is_some())
    {
        return Ok(format!("the stairs now lead to `{far_id}`"));
    }
    let near_id = linkable_id(draft, rng, near)?;
    draft.change_thing(far, |stairs| stairs.to = Some(near_id.link()))?;
    Ok("the stairs now lead both ways".to_owned())
}

pub(crate) fn follow(editor: &mut Editor) -> Outcome {
    let plan = editor.plan();
    let (key, thing) = editor.open.thing_here()?;
    let mut seen = BTreeSet::from([key]);
    let mut linked = Vec::new();
    for other in plan.linked_with(key) {
        if seen.insert(other) {
            linked.push(other);
        }
    }
    match (thing.exit_to(), &linked[..]) {
        (None, []) => Err(format!("nothing links to or from the {}", thing.title())),
        (None, [only]) => editor.open.jump_to_thing(*only),
        (Some(_), []) => follow_exit(editor),
        (to, _) => {
            let mut items = Vec::new();
            if let Some(to) = to {
                let detail = "where the exit leads";
                items.push(MenuItem::running(to.as_str(), detail, Command::FollowExit));
            }
            items.extend(linked.iter().map(|other| MenuItem::thing(plan, *other, thing.floor)));
            editor.show_menu("Follow a link", items)
        }
    }
}

pub(crate) fn follow_exit(editor: &mut Editor) -> Outcome {
    let (_, exit) = editor.open.thing_here()?;
    let Some(to) = exit.exit_to() else {
        return Err(format!("the {} is not an exit with a `to`", exit.kind_and_square()));
    };
    let Some((sheet, id)) = exit.exit_target() else {
        return Err(format!("{} is not of the form `sheet/id`", words::quoted(to.as_str())));
    };
    if editor.open.sheet_name() == Some(sheet) {
        let (key, _) = editor.plan().named(id)?;
        return editor.open.jump_to_thing(key);
    }
    let effect = Effect::OpenSibling { sheet: sheet.to_owned(), id: id.to_owned() };
    files::leave(editor, Command::FollowExit, effect)
}

/// What must happen to the links when a thing takes a new id. Taking another thing's is refused.
pub(crate) fn renaming(plan: &Plan, key: ThingKey, new: &Id) -> Outcome<Option<Action>> {
    if let Some((_, holder)) = plan.find(new.as_str()).filter(|(holder, _)| *holder != key) {
        return Err(format!(
            "{} is already the id of the {}",
            words::quoted(new.as_str()),
            holder.kind_and_square()
        ));
    }
    Ok(plan.own_id(key).map(|old| Action::Relink(old.clone(), new.clone())))
}

pub(crate) fn rename(editor: &mut Editor, OldId(old): OldId, new: Id) -> Outcome {
    let key = editor.plan().named(&old)?.0;
    let relink = renaming(editor.plan(), key, &new)?;
    editor.edit(|draft, _| {
        draft.change_thing(key, |thing| thing.id = Some(new))?;
        draft.act_all(relink.as_slice())
    })?;
    finish_renaming(editor, relink)
}

/// Deals with the `sheet/id` links to a thing that has just been renamed. The exits of this sheet
/// follow it at once, and the user is asked about other sheets.
pub(crate) fn finish_renaming(editor: &mut Editor, relink: Option<Action>) -> Outcome {
    let Some(Action::Relink(old, new)) = relink else { return Ok(()) };
    if old == new {
        return Ok(());
    }
    relink_own_exits(editor, &old, &new)?;
    editor.request(Effect::OfferRelink(old, new))
}

fn relink_own_exits(editor: &mut Editor, old: &Id, new: &Id) -> Outcome {
    let Some(name) = editor.open.sheet_name() else { return Ok(()) };
    let to = Link::in_sheet(name, new.as_str());
    let mut exits = Vec::new();
    for (key, thing) in editor.sheet().things.iter() {
        if thing.exit_target() == Some((name, old.as_str())) {
            exits.push(*key);
        }
    }
    for key in exits {
        editor.edit(|draft, _| draft.change_thing(key, |exit| exit.to = Some(to.clone())))?;
    }
    Ok(())
}

pub(crate) fn relink(editor: &mut Editor, OldId(old): OldId, new: Id) -> Outcome {
    editor.plan().named(new.as_str())?;
    editor.request(Effect::Relink(old.parse()?, new))
}
