//! Painting squares.

use crate::edit::dig::Corridor;
use crate::edit::paint::{Brush, flood, walkable_line};
use crate::editor::command::StrokeTo;
use crate::editor::{Command, Editor, Gesture, MenuItem, Outcome, Selection};
use crate::sheet::{Axis, Ground, Kind, Rect, Size, Square, Terrain, limits, words};

pub(crate) fn paint(editor: &mut Editor, terrain: Terrain) -> Outcome {
    editor.open.brush = terrain.into();
    rect(editor)
}

pub(crate) fn rect(editor: &mut Editor) -> Outcome {
    let area = editor.open.drawable_area()?;
    paint_squares(editor, area.squares(), None)
}

fn paint_squares(
    editor: &mut Editor,
    squares: impl Iterator<Item = Square> + Clone,
    from: Option<Square>,
) -> Outcome {
    let floor = editor.open.cursor.floor;
    let brush = editor.open.brush;
    editor.edit(|draft, _| draft.paint(floor, squares, brush, from)).map(drop)
}

pub(crate) fn stroke(editor: &mut Editor, to: StrokeTo) -> Outcome {
    let from = editor.open.cursor;
    // A drag paints the square that it starts on too; a key paints only where it goes.
    let (to, skipped) = match to {
        StrokeTo::Square(square) => (square, 0),
        StrokeTo::Side(side) => (from.square.toward(side), 1),
    };
    let squares = walkable_line(from.square, to)?.split_off(skipped);
    editor.open.jump(to.on(from.floor));
    paint_squares(editor, squares.into_iter(), Some(from.square))
        .inspect_err(|_| editor.open.jump(from))
}

pub(crate) fn line(editor: &mut Editor, to: Option<Square>) -> Outcome {
    match (to, editor.open.selection) {
        (Some(to), _) => paint_line(editor, editor.open.cursor.square, to),
        (None, Some(Selection { anchor, head, .. })) => paint_line(editor, anchor, head),
        (None, None) => editor.start_gesture(Gesture::Line(editor.open.cursor)),
    }
}

pub(crate) fn paint_line(editor: &mut Editor, from: Square, to: Square) -> Outcome {
    paint_squares(editor, walkable_line(from, to)?.into_iter(), Some(from))
}

pub(crate) fn room(editor: &mut Editor) -> Outcome {
    if editor.open.area().size() == Size::new(1, 1) {
        editor.start_gesture(Gesture::Room(editor.open.cursor))
    } else {
        make_room(editor, editor.open.area())
    }
}

pub(crate) fn make_room(editor: &mut Editor, area: Rect) -> Outcome {
    limits::check_floor(area.size(), 0)?;
    let floor = editor.floor();
    let is_doorway = |square| {
        Axis::ALL
            .iter()
            .any(|axis| axis.either_side(square).iter().all(|side| !floor.is_open(*side)))
    };
    let ring = area
        .widened(1)
        .squares()
        .filter(|square| !area.contains(*square) && floor.is_open(*square));
    let walls: Vec<_> = ring
        .filter(|square| !is_doorway(*square) && floor.things_at(*square).next().is_none())
        .collect();
    let key = floor.handle;
    let brush = Brush { terrain: Terrain::Floor, ..editor.open.brush };
    let shift = editor.edit(|draft, _| {
        let shift = draft.paint(key, area.squares(), brush, None)?;
        draft.paint(key, walls.iter().map(|square| *square + shift), Terrain::Rock.into(), None)?;
        Ok(shift)
    })?;
    // It stays selected, so that the next key can raise it or name it.
    editor.open.selection = Some(Selection::fixed(area.shifted(shift)));
    Ok(())
}

pub(crate) fn fill(editor: &mut Editor, terrain: Option<Terrain>) -> Outcome {
    editor.open.brush = terrain.map_or(editor.open.brush, Brush::from);
    let squares = flood(editor.floor(), editor.open.cursor.square);
    if squares.is_empty() {
        return Err("there is nothing to fill past the edge".to_owned());
    }
    paint_squares(editor, squares.iter().copied(), None)?;
    editor.say(format!(
        "filled {} with {}",
        words::count(squares.len(), "square"),
        editor.open.brush.terrain.name()
    ));
    Ok(())
}

pub(crate) fn dig(editor: &mut Editor, to: Option<Square>) -> Outcome {
    match to {
        Some(to) if editor.input.is_unattended => {
            dig_between(editor, editor.open.cursor.square, to)
        }
        Some(to) => {
            let from = editor.open.cursor;
            editor.open.jump(Square::on(to, from.floor));
            editor.start_gesture(Gesture::Dig(from))
        }
        None => editor.start_gesture(Gesture::Dig(editor.open.cursor)),
    }
}

pub(crate) fn dig_between(editor: &mut Editor, from: Square, to: Square) -> Outcome {
    let corridor = Corridor::between(editor.floor(), from, to)?;
    let door_id = editor.user.rng.id_for(editor.open.checked.plan(), Kind::Door);
    let shift = editor.edit(|draft, _| draft.dig(&corridor, door_id))?.shift;
    editor.open.jump((to + shift).on(corridor.floor));
    editor.say(format!(
        "dug {}",
        Corridor { door: corridor.door.map(|site| site + shift), ..corridor }.summary()
    ));
    Ok(())
}

pub(crate) fn brush(editor: &mut Editor, terrain: Option<Terrain>) -> Outcome {
    let Some(terrain) = terrain else {
        let item = |terrain: Terrain| {
            MenuItem::running(terrain.name(), terrain.to_char(), Command::Brush(Some(terrain)))
        };
        return editor.show_menu("Brush", Terrain::ALL.map(item).into());
    };
    editor.open.brush = terrain.into();
    Ok(())
}

pub(crate) fn pick(editor: &mut Editor) -> Outcome {
    let Ground { terrain, height, ceiling } = editor.floor().ground(editor.open.cursor.square);
    editor.open.brush = Brush { terrain, levels: terrain.is_open().then_some((height, ceiling)) };
    Ok(())
}
