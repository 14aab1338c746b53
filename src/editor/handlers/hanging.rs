//! Puts a new thing in an edge, or hangs it on a wall, where that is what is pointed at.

use crate::editor::{Command, Editor, MenuItem, Outcome};
use crate::plan::FloorPlan;

use crate::sheet::{Direction, Field, Side, Thing, words};

/// The edge that the user means: the pen's in wall mode, or in first person the one ahead, if
/// something stands in it.
pub(crate) fn edge_meant(editor: &Editor) -> Option<Side> {
    if let Some(vantage) = editor.open.vantage {
        let stands = editor.floor().edge(vantage.at.square, vantage.facing).is_built();
        return if stands { Some(vantage.at.square.side(vantage.facing)) } else { None };
    }
    Some(editor.open.cursor.square.side(editor.pen()?.side))
}

/// Moves a thing into the edge or onto the wall that is meant. If the wall is rock with several
/// open faces, it stays as it is, and the ways that it could face come back.
pub(crate) fn attach(editor: &Editor, thing: &mut Thing) -> Outcome<Vec<Direction>> {
    let floor = editor.plan().floor(thing.floor);
    let edge = edge_meant(editor);
    if let Some(side) = edge
        && thing.side.is_none()
        && thing.field(Field::Side.name()).is_some()
    {
        if !floor.is_open_on_both_sides(side) {
            return Err(format!(
                "there is rock at {side}; a thing in an edge parts two open squares"
            ));
        }
        thing.at = side.square;
        thing.side = Some(side.direction);
    }
    if !thing.hangs_on_walls() {
        return Ok(Vec::new());
    }
    if floor.is_open(thing.at) {
        if let Some(side) = edge.filter(|_| thing.facing.is_none()) {
            if !floor.edge(side.square, side.direction).is_solid() {
                return Err(format!("there is no wall to hang it on at {side}"));
            }
            thing.at = side.square;
            thing.facing = Some(side.direction);
        }
        return Ok(Vec::new());
    }
    let wanted = thing.facing.or(editor.open.vantage.map(|vantage| vantage.facing));
    let mut ways = hang_on_rock(floor, thing, wanted);
    // The cursor has probably come from the side that is meant.
    ways.sort_by_key(|way| *way != editor.open.facing);
    Ok(ways)
}

/// Hangs a thing that has been moved onto rock, if that has one open face, or one that it faces.
pub(crate) fn hang_again(editor: &Editor, thing: &mut Thing) {
    let floor = editor.plan().floor(thing.floor);
    if thing.hangs_on_walls() && !floor.is_open(thing.at) {
        let ways = hang_on_rock(floor, thing, None);
        if thing.facing.is_some_and(|facing| ways.contains(&facing)) {
            hang_on_rock(floor, thing, thing.facing);
        }
    }
}

/// Hangs a thing on the rock that it lies in, or returns the ways that it could face if there are
/// several.
fn hang_on_rock(floor: FloorPlan, thing: &mut Thing, wanted: Option<Direction>) -> Vec<Direction> {
    let mut ways = Vec::from(Direction::ALL);
    ways.retain(|way| floor.is_open(thing.at.toward(way.opposite())));
    ways.retain(|way| wanted.is_none_or(|wanted| wanted == *way));
    if let [way] = ways[..] {
        thing.at = thing.at.toward(way.opposite());
        thing.facing = Some(way);
        ways.clear();
    }
    ways
}

/// `place` makes the command that places the thing with one more key.
pub(crate) fn ask_which_face(
    editor: &mut Editor,
    ways: &[Direction],
    place: impl Fn((String, String)) -> Command,
) -> Outcome {
    if editor.input.is_unattended {
        let keys = ways.iter().map(|way| format!("facing={}", way.name()));
        return Err(format!("this wall has several faces; add one of {}", words::list(keys)));
    }
    let wall = editor.open.cursor.square;
    let item = |way: &Direction| {
        let command = place((Field::Facing.name().to_owned(), way.name().to_owned()));
        let face = way.opposite();
        MenuItem::running(
            format!("{} face", face.name()),
            format!("reached from {}", wall.toward(face)),
            command,
        )
    };
    editor.show_menu("Which face of the wall", ways.iter().map(item).collect())
}
