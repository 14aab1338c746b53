//! What the keys for doors do.

use super::hanging::edge_meant;
use crate::editor::command::{Guided, KindName, ThingKeys};
use crate::editor::inspect::describe_rule;
use crate::editor::{Editor, Outcome};
use crate::plan::{Door, edge_height};
use crate::sheet::{Direction, Field, Ground, Kind, Name, Rules, Terrain, Thing, ThingKey};

pub(crate) fn place_or_cycle(editor: &mut Editor) -> Outcome {
    match door_meant(editor) {
        Some(key) => cycle_rule(editor, key),
        None => place(editor, Vec::new()),
    }
}

pub(crate) fn in_edge(editor: &mut Editor, direction: Direction) -> Outcome {
    let side = editor.open.cursor.square.side(direction);
    let door = editor.floor().doors_in_edge(side).next();
    match door {
        Some((key, _)) => cycle_rule(editor, key),
        None => place(editor, vec![(Field::Side, direction.name())]),
    }
}

pub(crate) fn secret(editor: &mut Editor) -> Outcome {
    let Some(key) = door_meant(editor) else { return place(editor, vec![(Field::Secret, "true")]) };
    editor.edit(|draft, _| draft.change_thing(key, |door| door.secret = !door.secret))?;
    let is_secret = editor.plan().thing(key).secret;
    editor.say(if is_secret { "the door is secret" } else { "the door is no longer secret" });
    Ok(())
}

/// The door in the edge that is pointed at, or if none is pointed at, the door under the cursor.
fn door_meant(editor: &Editor) -> Option<ThingKey> {
    let door = match edge_meant(editor) {
        Some(side) => editor.floor().doors_in_edge(side).next(),
        None => editor.open.things_here().into_iter().find(|(_, thing)| thing.kind == Kind::Door),
    };
    door.map(|(key, _)| key)
}

fn place(editor: &mut Editor, fields: Vec<(Field, &str)>) -> Outcome {
    if edge_meant(editor).is_none() && fields.iter().all(|(field, _)| *field != Field::Side) {
        cut_doorway(editor)?;
    }
    let keys = fields.iter().map(|(field, value)| (field.name().to_owned(), (*value).to_owned()));
    let kind = KindName(Kind::Door.name().to_owned());
    super::things::place(editor, Some(kind), Guided(false), Some(ThingKeys(keys.collect())))
}

fn cycle_rule(editor: &mut Editor, key: ThingKey) -> Outcome {
    let door = editor.plan().thing(key);
    let has_storey = editor.floor().heading.storey.is_some_and(|storey| storey >= 0);
    let names = editor.plan().rules().door_rule_names().chain(has_storey.then_some(Rules::NO_RULE));
    let ring: Vec<_> =
        std::iter::once(None).chain(names.map(|name| Some(Name::new(name)))).collect();
    let next = ring.iter().skip_while(|rule| **rule != door.rule).nth(1).cloned().flatten();
    editor.edit(|draft, _| draft.change_thing(key, |door| door.rule = next))?;
    let rule = describe_rule(editor.plan(), editor.plan().thing(key));
    editor.say(rule.map_or("the door has no rule".to_owned(), |rule| format!("rule {rule}")));
    Ok(())
}

/// If the cursor is on a wall, opens it, level with the lowest floor beside it.
fn cut_doorway(editor: &mut Editor) -> Outcome {
    let floor = editor.floor();
    let place = editor.open.cursor;
    let beside =
        Direction::ALL.into_iter().filter(|side| floor.is_open(place.square.toward(*side)));
    let heights =
        beside.map(|side| edge_height(&floor, place.square.toward(side), side.opposite()));
    let Some(height) =
        heights.min().filter(|_| floor.contains(place.square) && !floor.is_open(place.square))
    else {
        return Ok(());
    };
    let doorway = Ground { height, ..floor.plain(Terrain::Floor) };
    editor.edit(|draft, _| draft.set_ground(place, doorway))
}

pub(crate) fn turn(editor: &mut Editor) -> Outcome {
    let (key, door) = editor
        .open
        .things_here()
        .into_iter()
        .find(|(_, thing)| thing.kind == Kind::Door)
        .ok_or("there is no door here")?;
    if let Some(side) = door.side {
        return editor
            .edit(|draft, _| draft.change_thing(key, |door| door.side = Some(side.clockwise())));
    }
    let lay = |across| Door::lay(&editor.floor(), &Thing { across, ..door.clone() }).across;
    let across = Some(lay(door.across).other()).filter(|turned| *turned != lay(None));
    editor.edit(|draft, _| draft.change_thing(key, |door| door.across = across))
}
