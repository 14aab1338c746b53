//! Placing, changing, moving and deleting things.

use toml::Value;

use super::draw::point;
use super::{Args, Command, Editor, Outcome};
use crate::editor::Aim;
use crate::editor::form::FormRow;
use crate::editor::menu::Item;
use crate::plan::Door;
use crate::sheet::{Field, Kind, Name, Place, Rules, Size, Square, Thing, ThingKey, words};
use crate::text::emit;

pub const COMMANDS: &[Command] = &[
    Command::edit("door", "Place a door; anywhere on its span, cycle its rule.", door),
    Command::edit("turn", "Build the door across the other axis.", turn),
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

fn door(editor: &mut Editor, _: &Args) -> Outcome {
    let Some((key, door)) = editor.things_here().into_iter().find(|(_, thing)| thing.kind == Kind::Door) else {
        return editor.run_within("place door", 1);
    };
    let has_storey = editor.floor().heading.storey.is_some_and(|storey| storey >= 0);
    let names = editor.plan().rules().door_rule_names().chain(has_storey.then_some(Rules::NO_RULE));
    let ring: Vec<_> = std::iter::once(None).chain(names.map(|name| Some(Name::new(name)))).collect();
    let next = ring.iter().skip_while(|rule| **rule != door.rule).nth(1).cloned().flatten();
    editor.edit(|draft, _| draft.change_thing(key, |door| door.rule = next))?;
    let plan = editor.plan();
    let said = plan.rule_of(plan.thing(key)).map_or("the door has no rule".to_owned(), |name| {
        let figures = plan.rules().door_rules.get(name).map(crate::editor::inspect::rule_figures).unwrap_or_default();
        format!("rule {name}{}: {figures}", if plan.thing(key).rule.is_none() { ", by storey" } else { "" })
    });
    editor.say(said);
    Ok(())
}

fn turn(editor: &mut Editor, _: &Args) -> Outcome {
    let (key, door) =
        editor.things_here().into_iter().find(|(_, thing)| thing.kind == Kind::Door).ok_or("there is no door here")?;
    let lay = |across| Door::lay(&editor.floor(), &Thing { across, ..door.clone() }).across;
    let across = Some(lay(door.across).other()).filter(|turned| *turned != lay(None));
    editor.edit(|draft, _| draft.change_thing(key, |door| door.across = across))
}

fn place(editor: &mut Editor, args: &Args) -> Outcome {
    let Some(kind) = args.optional::<Kind>(0)? else {
        let item = |kind: Kind| Item::running(kind.name(), kind.meaning(), format!("place {} ?", kind.name()));
        return editor.offer("Place a thing", Kind::ALL.map(item).into());
    };
    // The menu ends its line with `?`, to be asked next for what the thing lacks.
    let is_guided = args.get(1) == Some("?");
    let (area, floor) = (editor.drawable_area()?, editor.floor());
    let mut thing = Thing::new(kind, editor.cursor);
    if kind == Kind::Room {
        (thing.at, thing.size) = (area.first, Some(area.size()));
    }
    args.pairs(1 + usize::from(is_guided))?.iter().try_for_each(|(key, value)| set_key(&mut thing, key, value))?;
    let fills = (kind.is_fixture() || kind == Kind::Pit) && area.size() != Size::new(1, 1) && thing.id.is_none();
    let squares: Vec<_> =
        if fills { area.squares().filter(|square| floor.is_open(*square)).collect() } else { vec![thing.at] };
    let mut things = Vec::new();
    for at in squares.into_iter().take(crate::sheet::limits::THINGS + 1) {
        let plan = editor.bench.plan();
        let id =
            thing.id.clone().or_else(|| (!fills).then(|| editor.dice.id(kind, |id| plan.find(id.as_str()).is_some())));
        things.push(Thing { at, id, ..thing.clone() });
    }
    let keys =
        editor.edit(|draft, _| things.into_iter().map(|thing| draft.add_thing(thing)).collect::<Outcome<Vec<_>>>())?;
    let key = *keys.last().ok_or("the selection is all rock")?;
    if !fills {
        editor.jump(editor.plan().thing(key).place());
    }
    editor.chosen = Some(key);
    match kind {
        Kind::Pack | Kind::Note | Kind::Room if is_guided => edit(editor, args),
        Kind::Stairs if is_guided => point(editor, Aim::Connect(key)),
        _ => Ok(()),
    }
}

/// Sets one key from the text that a user typed.
fn set_key(thing: &mut Thing, key: &str, text: &str) -> Outcome {
    let is_dropped = text.trim().is_empty();
    if let Some(prop) = key.strip_prefix("props.") {
        _ = if is_dropped {
            thing.props.remove(prop)
        } else {
            thing.props.insert(prop.to_owned(), text.parse().unwrap_or_else(|_| text.into()))
        };
        return Ok(());
    }
    if is_dropped && thing.unknown.remove(key).is_some() {
        return Ok(());
    }
    let field = thing.kind.field(key).ok_or_else(|| {
        let names: Vec<_> = thing.kind.fields().map(Field::name).collect();
        let help = Some(words::suggestion(key, names.iter().copied())).filter(|help| !help.is_empty());
        format!(
            "a {} has no key {}{}",
            thing.kind.name(),
            words::quoted(key),
            help.unwrap_or_else(|| format!("; it has {}", names.join(", ")))
        )
    })?;
    let value = match field {
        _ if field.is_list() => text.split([',', ' ']).filter(|item| !item.is_empty()).collect::<Vec<_>>().into(),
        Field::Span | Field::Open => text.trim().parse().unwrap_or_else(|_| Value::from(text)),
        Field::Props if text.trim_start().starts_with('{') => text.trim().parse().unwrap_or_else(|_| Value::from(text)),
        Field::Props => {
            format!("{{{text}}}").parse().map_err(|_| "`props`: write them as in hp = 30, tag = \"boss\"")?
        }
        _ => text.into(),
    };
    field.set(thing, (!is_dropped).then_some(&value)).map_err(|cause| format!("`{key}`: {cause}"))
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
        pairs.iter().try_for_each(|(key, value)| set_key(&mut thing, key, value))?;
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
    let help = |cause| format!("{cause}; {} places one", editor.keymap.key_for(editor.mode.context(), "place"));
    let (key, thing) = editor.thing_here().or_else(|cause| in_room.ok_or_else(|| help(cause)))?;
    let (title, place) = (format!("The {}", thing.kind_and_square()), thing.place());
    let rows: Vec<_> = thing
        .kind
        .fields()
        .map(|field| FormRow::new(field.name(), typed_form(field, thing), hint(field), Some(field)))
        .collect();
    let first = match thing.kind {
        Kind::Door | Kind::Stairs | Kind::Pack | Kind::Cover => rows[2].name,
        Kind::Note => Field::Note.name(),
        _ => Field::Name.name(),
    };
    let first = rows.iter().position(|row| row.name == first).unwrap_or(0);
    editor.jump(place);
    editor.chosen = Some(key);
    editor.open_form(title, "set", rows, first)
}

/// A key's value as [`set_key`] reads it back.
fn typed_form(field: Field, thing: &Thing) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| emit::value(value), str::to_owned);
    match Field::get(field, thing) {
        None => String::new(),
        Some(Value::Array(items)) => {
            items.iter().map(plain).collect::<Vec<_>>().join(if field.is_list() { ", " } else { "," })
        }
        Some(props @ Value::Table(_)) => emit::value(&props)
            .strip_prefix("{ ")
            .and_then(|inside| inside.strip_suffix(" }"))
            .unwrap_or_default()
            .to_owned(),
        Some(value) => plain(&value),
    }
}

fn hint(field: Field) -> &'static str {
    match field {
        Field::Id => "for links to it",
        Field::Rule => "the storey's, if it has one",
        Field::OpenedBy => "not locked",
        Field::Across => "the shorter way",
        Field::Span => "wall to wall",
        Field::Open => "false",
        Field::To => "the id of where they lead",
        Field::Members => "monsters, with commas between",
        Field::Note => "{id} is a link to a thing",
        Field::Allow => "checks to silence here",
        Field::Props => "the game's own, as in hp = 30",
        Field::At | Field::Formation | Field::Size | Field::Type | Field::Name => "",
    }
}

fn delete(editor: &mut Editor, _: &Args) -> Outcome {
    let keys = editor.things_meant()?;
    let what = if let [key] = keys[..] {
        format!("the {}", editor.plan().thing(key).title())
    } else {
        words::count(keys.len(), "thing")
    };
    editor.edit(|draft, _| {
        keys.iter().for_each(|key| draft.remove_thing(*key));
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
