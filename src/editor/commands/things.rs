//! Placing, changing, moving and deleting things.

use super::draw::point;
use super::{Args, Command, Editor, Outcome, doors};
use crate::editor::Aim;
use crate::editor::form::FormRow;
use crate::editor::menu::Item;
use crate::editor::typed::{hint, set_key, text_of};
use crate::sheet::{Field, Kind, Place, Size, Square, Thing, ThingKey, limits, words};

pub const COMMANDS: &[Command] = &[
    Command::edit("door", "Place a door; anywhere on its span, cycle its rule.", doors::place_or_cycle),
    Command::edit("turn", "Build the door across the other axis.", doors::turn),
    Command::edit(
        "place [KIND] [key=value]...",
        "Place a thing. Lists are comma-separated, and text may be quoted.",
        place,
    ),
    Command::new("edit", "Edit the thing in a form.", edit),
    Command::edit(
        "set key=value...",
        "Change the thing's keys. An empty value drops one; props.NAME=VALUE sets a prop.",
        set,
    ),
    Command::edit("delete", "Delete the thing, or the things in the selection.", delete),
    Command::new("grab", "Pick up the thing, or the selected squares, and point at where they go.", grab),
    Command::edit("move PLACE", "Move the thing, or the things in the selection.", move_to),
    Command::new("cycle", "Mean the next of the things on this square.", cycle),
];

fn place(editor: &mut Editor, args: &Args) -> Outcome {
    let Some(kind) = args.optional::<Kind>(0)? else {
        let item = |kind: Kind| Item::running(kind.name(), kind.entry().meaning, format!("place {} ?", kind.name()));
        return editor.offer("Place a thing", Kind::ALL.map(item).into());
    };
    // The menu ends its line with `?`, to be asked next for what the thing lacks.
    let is_guided = args.get(1) == Some("?");
    let (area, floor) = (editor.drawable_area()?, editor.floor());
    let mut thing = Thing::new(kind, editor.cursor);
    if kind == Kind::Room {
        (thing.at, thing.size) = (area.first, Some(area.size()));
    }
    for (key, value) in &args.pairs(1 + usize::from(is_guided))? {
        set_key(&mut thing, key, value)?;
    }
    let fills = kind.is_obstacle() && area.size() != Size::new(1, 1) && thing.id.is_none();
    let squares: Vec<_> =
        if fills { area.squares().filter(|square| floor.is_open(*square)).collect() } else { vec![thing.at] };
    let mut things = Vec::new();
    for at in squares.into_iter().take(limits::THINGS + 1) {
        let id = thing.id.clone().or_else(|| (!fills).then(|| editor.rng.id_for(editor.checked.plan(), kind)));
        things.push(Thing { at, id, ..thing.clone() });
    }
    let keys =
        editor.edit(|draft, _| things.into_iter().map(|thing| draft.add_thing(thing)).collect::<Outcome<Vec<_>>>())?;
    let key = *keys.last().ok_or("the selection is all rock")?;
    if !fills {
        editor.jump(editor.plan().thing(key).place());
    }
    editor.chosen = Some(key);
    match kind.entry().asks_for {
        Some(_) if is_guided => edit(editor, args),
        None if is_guided && kind.leads_elsewhere() => point(editor, Aim::Connect(key)),
        _ => Ok(()),
    }
}

fn set(editor: &mut Editor, args: &Args) -> Outcome {
    let pairs = args.word(0).and_then(|_| args.pairs(0))?;
    let has_keys =
        |thing: &Thing| pairs.iter().all(|(key, _)| thing.kind.field(key.split('.').next().unwrap_or(key)).is_some());
    let mut keys = editor.things_meant()?;
    if editor.area().size() == Size::new(1, 1) {
        keys = editor.things_here().into_iter().find(|(_, thing)| has_keys(thing)).map_or(keys, |(key, _)| vec![key]);
    } else if keys.iter().any(|key| has_keys(editor.plan().thing(*key))) {
        keys.retain(|key| has_keys(editor.plan().thing(*key)));
    }
    let mut changed = Vec::new();
    for key in &keys {
        let mut thing = editor.plan().thing(*key).clone();
        for (key, value) in &pairs {
            set_key(&mut thing, key, value)?;
        }
        let renamed = thing.id.as_ref().filter(|id| Some(*id) != editor.plan().thing(*key).id.as_ref());
        if renamed.is_some() && keys.len() > 1 {
            return Err("an id is for one thing, and the selection holds several".to_owned());
        }
        changed.push((
            *key,
            renamed.map(|id| super::links::renaming(editor.plan(), *key, id)).transpose()?.flatten(),
            thing,
        ));
    }
    editor.edit(|draft, _| {
        changed.into_iter().try_for_each(|(key, relink, thing)| {
            draft.put_thing(key, thing).and_then(|()| relink.map_or(Ok(()), |relink| draft.act(&relink)))
        })
    })
}

fn edit(editor: &mut Editor, _: &Args) -> Outcome {
    let in_room = editor.floor().rooms_over(editor.cursor.square).last();
    let help = |cause| format!("{cause}; {} places one", editor.key_for("place"));
    let (key, thing) = editor.thing_here().or_else(|cause| in_room.ok_or_else(|| help(cause)))?;
    let (title, place) = (format!("The {}", thing.kind_and_square()), thing.place());
    let rows: Vec<_> = thing
        .kind
        .fields()
        .map(|field| FormRow::new(field.name(), text_of(field, thing), hint(field), Some(field)))
        .collect();
    let entry = thing.kind.entry();
    let first = entry.asks_for.or(entry.fields.first().copied()).unwrap_or(Field::Name);
    let first = rows.iter().position(|row| row.name == first.name()).unwrap_or(0);
    editor.jump(place);
    editor.chosen = Some(key);
    editor.open_form(title, "set", rows, first)
}

fn delete(editor: &mut Editor, _: &Args) -> Outcome {
    let keys = editor.things_meant()?;
    let what = if let [key] = keys[..] {
        format!("the {}", editor.plan().thing(key).title())
    } else {
        words::count(keys.len(), "thing")
    };
    editor.edit(|draft, _| {
        for key in &keys {
            draft.remove_thing(*key);
        }
        Ok(())
    })?;
    editor.say(format!("deleted {what}"));
    Ok(())
}

fn grab(editor: &mut Editor, _: &Args) -> Outcome {
    let aim = if editor.selection.is_some() {
        Aim::Carry(editor.drawable_area()?, editor.cursor)
    } else {
        Aim::Move(editor.thing_here()?.0)
    };
    point(editor, aim)
}

fn move_to(editor: &mut Editor, args: &Args) -> Outcome {
    let (to, keys) = (editor.plan().place(args.word(0)?, editor.cursor.floor)?, editor.things_meant()?);
    let from = editor.selection.map_or(editor.plan().thing(keys[0]).at, |selection| selection.rect().first);
    move_things(editor, &keys, from, to)
}

/// Moves things as far as it is from `from` to `to`. The cursor goes with them.
pub fn move_things(editor: &mut Editor, keys: &[ThingKey], from: Square, to: Place) -> Outcome {
    let carry = |thing: &mut Thing| (thing.floor, thing.at) = (to.floor, thing.at + (to.square - from));
    editor.edit(|draft, _| keys.iter().try_for_each(|key| draft.change_thing(*key, carry)))?;
    editor.jump(to);
    editor.chosen = keys.first().copied();
    Ok(())
}

fn cycle(editor: &mut Editor, _: &Args) -> Outcome {
    let meant = editor.thing_here()?.0;
    let keys: std::collections::BTreeSet<_> = editor.things_here().into_iter().map(|(key, _)| key).collect();
    editor.chosen = keys.iter().find(|key| **key > meant).or(keys.first()).copied();
    editor.say(format!("the {}", editor.thing_here()?.1.title()));
    Ok(())
}
