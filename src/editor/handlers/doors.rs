//! What the keys for doors do.

use crate::editor::command::{Guided, KindName};
use crate::editor::inspect::describe_rule;
use crate::editor::{Editor, Outcome};
use crate::plan::{Door, edge_height};
use crate::sheet::{Direction, Ground, Kind, Name, Rules, Terrain, Thing};

pub(crate) fn place_or_cycle(editor: &mut Editor) -> Outcome {
    let Some((key, door)) =
        editor.open.things_here().into_iter().find(|(_, thing)| thing.kind == Kind::Door)
    else {
        cut_doorway(editor)?;
        return super::things::place(
            editor,
            Some(KindName(Kind::Door.name().to_owned())),
            Guided(false),
            None,
        );
    };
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
    let lay = |across| Door::lay(&editor.floor(), &Thing { across, ..door.clone() }).across;
    let across = Some(lay(door.across).other()).filter(|turned| *turned != lay(None));
    editor.edit(|draft, _| draft.change_thing(key, |door| door.across = across))
}
