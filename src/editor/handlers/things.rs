//! Placing, changing, moving and deleting things.

use std::collections::BTreeSet;

use super::hanging;
use crate::editor::command::{Guided, KindName, PlaceArg, ThingKeys};
use crate::editor::kinds::{kinds, new_thing};
use crate::editor::thing_text::{fields_of, form_rows, outer_key, set_key};
use crate::editor::{Command, Editor, Form, Gesture, MenuItem, Outcome, complete};
use crate::sheet::{Field, Id, Kind, Place, Size, Square, Thing, ThingKey, limits, words};

pub(crate) fn place(
    editor: &mut Editor,
    kind: Option<KindName>,
    Guided(is_guided): Guided,
    keys: Option<ThingKeys>,
) -> Outcome {
    let Some(KindName(kind)) = kind else {
        let items = kinds(editor.plan().rules()).map(|(name, meaning, also_called)| {
            let command = Command::Place(Some(KindName(name.clone())), Guided(true), None);
            MenuItem { also_called, ..MenuItem::running(name, meaning, command) }
        });
        return editor.show_menu("Place a thing", items.collect());
    };
    let area = editor.open.drawable_area()?;
    let floor = editor.floor();
    let mut thing = new_thing(editor, &kind)?;
    let kind_name = KindName(kind);
    let kind = thing.kind;
    if kind == Kind::Room {
        (thing.at, thing.size) = (area.first, Some(area.size()));
    }
    let keys = keys.unwrap_or_default();
    for (key, value) in &keys.0 {
        set_key(&mut thing, key, value)?;
    }
    let ways = hanging::attach(editor, &mut thing)?;
    if !ways.is_empty() {
        return hanging::ask_which_face(editor, &ways, |facing| {
            let keys = ThingKeys([&keys.0[..], &[facing]].concat());
            Command::Place(Some(kind_name.clone()), Guided(is_guided), Some(keys))
        });
    }

    let fills = kind.is_obstacle() && area.size() != Size::new(1, 1) && thing.id.is_none();
    let squares: Vec<_> = if fills {
        area.squares().filter(|square| floor.is_open(*square)).collect()
    } else {
        vec![thing.at]
    };
    let mut things = Vec::new();
    for at in squares.into_iter().take(limits::THINGS + 1) {
        let is_taken = |id: &Id| editor.open.checked.plan().find(id.as_str()).is_some();
        let id = thing
            .id
            .clone()
            .or_else(|| (!fills).then(|| editor.user.rng.id_like(&thing, is_taken)));
        things.push(Thing { at, id, ..thing.clone() });
    }
    let keys = editor.edit(|draft, _| {
        things.into_iter().map(|thing| draft.add_thing(thing)).collect::<Outcome<Vec<_>>>()
    })?;
    let key = *keys.last().ok_or("the selection is all rock")?;
    if !fills && editor.open.vantage.is_none() {
        editor.open.jump(editor.plan().thing(key).place());
    }
    editor.open.chosen = Some(key);
    match kind.entry().asks_for {
        _ if is_guided && thing.own_fields().iter().any(|field| field.is_required) => edit(editor),
        Some(_) if is_guided => edit(editor),
        None if is_guided && (kind.leads_elsewhere() || kind == Kind::Teleporter) => {
            editor.start_gesture(Gesture::Connect(key))
        }
        _ => Ok(()),
    }
}

pub(crate) fn set(editor: &mut Editor, ThingKeys(pairs): ThingKeys) -> Outcome {
    let has_keys = |thing: &Thing| {
        pairs
            .iter()
            .all(|(key, _)| fields_of(thing).any(|(name, _)| outer_key(key) == outer_key(name)))
    };
    let mut keys = editor.open.target_things()?;
    if editor.open.area().size() == Size::new(1, 1) {
        keys = editor
            .open
            .things_here()
            .into_iter()
            .find(|(_, thing)| has_keys(thing))
            .map_or(keys, |(key, _)| vec![key]);
    } else if keys.iter().any(|key| has_keys(editor.plan().thing(*key))) {
        keys.retain(|key| has_keys(editor.plan().thing(*key)));
    }
    let mut changed = Vec::new();
    for key in &keys {
        let mut thing = editor.plan().thing(*key).clone();
        for (key, value) in &pairs {
            match key.as_str() {
                "kind" => {
                    let blank = new_thing(editor, value)?;
                    thing = editor.sheet().recast(&thing, blank);
                }
                _ => set_key(&mut thing, key, value)?,
            }
        }
        let renamed =
            thing.id.as_ref().filter(|id| Some(*id) != editor.plan().thing(*key).id.as_ref());
        if renamed.is_some() && keys.len() > 1 {
            return Err("an id is for one thing, and the selection holds several".to_owned());
        }
        changed.push((
            *key,
            renamed
                .map(|id| super::links::renaming(editor.plan(), *key, id))
                .transpose()?
                .flatten(),
            thing,
        ));
    }
    let renamed = changed.first().and_then(|(_, relink, _)| relink.clone());
    editor.edit(|draft, _| {
        for (key, relink, thing) in changed {
            draft.put_thing(key, thing)?;
            draft.act_all(relink.as_slice())?;
        }
        Ok(())
    })?;
    super::links::finish_renaming(editor, renamed)
}

pub(crate) fn edit(editor: &mut Editor) -> Outcome {
    let in_room = editor.floor().rooms_over(editor.open.cursor.square).last();
    let help = |cause| {
        format!(
            "{cause}; {} places one",
            editor.key_for(&Command::Place(None, Guided(false), None))
        )
    };
    let (key, thing) =
        editor.open.thing_here().or_else(|cause| in_room.ok_or_else(|| help(cause)))?;
    let title = format!("The {}", thing.kind_and_square());
    let place = thing.place();
    let (rows, usual) = form_rows(editor.sheet(), thing);
    let first = thing.kind.entry().asks_for.map_or("", Field::name);
    let own = thing
        .own_fields()
        .iter()
        .min_by_key(|field| !field.is_required || thing.unknown.contains_key(&field.name));
    let first = own.map_or(first, |field| field.name.as_str());
    let first = rows.iter().position(|row| row.name == first).unwrap_or(0);
    editor.open.jump(place);
    editor.open.chosen = Some(key);
    let mut form = Form::new(title, rows, first, |rows| Ok(Command::Set(ThingKeys(rows))));
    form.fold_after(usual);
    editor.show(complete::form(editor, form))
}

pub(crate) fn delete(editor: &mut Editor) -> Outcome {
    let keys = editor.open.target_things()?;
    let what = if let [key] = keys[..] {
        format!("the {}", editor.plan().thing(key).title())
    } else {
        words::count(keys.len(), "thing")
    };
    let ids: Vec<_> = keys.iter().filter_map(|key| editor.plan().own_id(*key)).cloned().collect();
    let linked: BTreeSet<_> = keys.iter().flat_map(|key| editor.plan().linked_with(*key)).collect();
    let gates = linked.into_iter().filter(|key| editor.plan().thing(*key).kind.is_gate());
    let gates: Vec<_> = gates.map(|key| (key, editor.plan().starts_open(key))).collect();
    let wires = editor.edit(|draft, _| {
        for key in &keys {
            draft.remove_thing(*key);
        }
        draft.unwire(&ids)
    })?;
    let wires = if wires == 0 {
        String::new()
    } else {
        format!(", and {} to it", words::count(wires, "wire"))
    };
    editor.say(format!("deleted {what}{wires}"));
    let opened = gates.into_iter().filter_map(|(key, was_open)| {
        let gate =
            editor.sheet().thing(key).filter(|_| !was_open && editor.plan().starts_open(key))?;
        Some(format!("the {}", gate.kind_and_square()))
    });
    let opened = words::list(opened);
    if !opened.is_empty() {
        editor.say_also(format!("that leaves {opened} open from the start"));
    }
    Ok(())
}

pub(crate) fn grab(editor: &mut Editor) -> Outcome {
    let aim = if editor.open.selection.is_some() {
        Gesture::Carry(
            editor.open.drawable_area()?,
            editor.open.cursor,
            editor.open.selection.map(|it| it.floors).unwrap_or_default(),
        )
    } else {
        Gesture::Move(editor.open.thing_here()?.0)
    };
    editor.start_gesture(aim)
}

pub(crate) fn move_to(editor: &mut Editor, place: PlaceArg) -> Outcome {
    let to = editor.open.resolve(&place)?.0;
    let keys = editor.open.target_things()?;
    let from = editor
        .open
        .selection
        .map_or(editor.plan().thing(keys[0]).at, |selection| selection.rect().first);
    move_things(editor, &keys, from, to)
}

/// Moves things as far as it is from `from` to `to`. The cursor goes with them.
pub(crate) fn move_things(
    editor: &mut Editor,
    keys: &[ThingKey],
    from: Square,
    to: Place,
) -> Outcome {
    let mut moved = Vec::new();
    for key in keys {
        let old = editor.plan().thing(*key);
        let mut thing = Thing { floor: to.floor, at: old.at + (to.square - from), ..old.clone() };
        if keys.len() == 1 {
            hanging::hang_again(editor, &mut thing);
        }
        moved.push((*key, thing));
    }
    let end = if let [(_, thing)] = &moved[..]
        && thing.hangs_on_walls()
    {
        thing.place()
    } else {
        to
    };
    editor.edit(|draft, _| moved.into_iter().try_for_each(|(key, it)| draft.put_thing(key, it)))?;
    editor.open.jump(end);
    editor.open.chosen = keys.first().copied();
    Ok(())
}

pub(crate) fn cycle(editor: &mut Editor) -> Outcome {
    let meant = editor.open.thing_here()?.0;
    let keys: BTreeSet<_> = editor.open.things_here().into_iter().map(|(key, _)| key).collect();
    editor.open.chosen = keys.iter().find(|key| **key > meant).or(keys.first()).copied();
    editor.say(format!("the {}", editor.open.thing_here()?.1.title()));
    Ok(())
}
