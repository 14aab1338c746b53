//! Painting squares.

use super::{Args, Command, Editor, Outcome, Undo};
use crate::edit::dig::Corridor;
use crate::edit::paint::{Brush, flood};
use crate::editor::menu::Item;
use crate::editor::{Aim, Mode, Selection};
use crate::sheet::{Axis, Direction, Ground, Kind, Rect, Size, Square, Terrain, limits, words};

pub const COMMANDS: &[Command] = &[
    Command::edit(
        "paint TERRAIN",
        "Paint floor, rock, water, crawl, narrow or a ramp pointing uphill, and take it as the brush. Past the edge, the floor grows.",
        paint,
    ),
    Command { undo: Undo::Stroke, ..Command::edit("stroke DIRECTION|X,Y", "Move and paint with the brush.", stroke) },
    Command::edit("rect", "Paint the selection, or the cursor's square, with the brush.", rect),
    Command::edit(
        "room",
        "Make a room of the selection, or point at its far corner. It gets walls, but keeps its doorways.",
        room,
    ),
    Command::edit("line [X,Y]", "Paint a line with the brush, that a walker can follow.", line),
    Command::edit("fill [TERRAIN]", "Flood the joined squares that are like this one with the brush.", fill),
    Command::edit(
        "dig [X,Y]",
        "Dig a corridor, with ramps where its ends differ and a door on its first door site. It is shown first, and follows the cursor until Enter.",
        dig,
    ),
    Command::new("brush [TERRAIN]", "Choose the brush without painting.", brush),
    Command::new("pick", "Take the brush, with its height and ceiling, from the map.", pick),
];

fn paint(editor: &mut Editor, args: &Args) -> Outcome {
    editor.brush = args.value::<Terrain>(0)?.into();
    rect(editor, args)
}

fn rect(editor: &mut Editor, _: &Args) -> Outcome {
    let area = editor.drawable_area()?;
    paint_squares(editor, area.squares(), None)
}

fn paint_squares(editor: &mut Editor, squares: impl Iterator<Item = Square> + Clone, from: Option<Square>) -> Outcome {
    let (floor, brush) = (editor.cursor.floor, editor.brush);
    editor.edit(|draft, _| draft.paint(floor, squares, brush, from)).map(drop)
}

fn stroke(editor: &mut Editor, args: &Args) -> Outcome {
    let (from, is_square) = (editor.cursor, args.word(0)?.contains(','));
    let to = if is_square { args.value(0)? } else { from.square.toward(args.value::<Direction>(0)?) };
    // A drag paints the square that it starts on too; a key paints only where it goes.
    let squares = walkable_line(from.square, to)?.split_off(usize::from(!is_square));
    editor.jump(to.on(from.floor));
    paint_squares(editor, squares.into_iter(), Some(from.square)).inspect_err(|_| editor.jump(from))
}

/// The line between two squares, both included, with a corner filled in at each diagonal.
pub fn walkable_line(from: Square, to: Square) -> Outcome<Vec<Square>> {
    limits::admit_floor(Rect::between(from, to).size(), 0)?;
    let mut squares = vec![from];
    for next in from.line_to(to) {
        let corner = squares.last().filter(|last| last.distance(next) == 2).map(|last| Square::new(next.x, last.y));
        squares.extend(corner.into_iter().chain([next]));
    }
    Ok(squares)
}

fn line(editor: &mut Editor, args: &Args) -> Outcome {
    match (args.optional(0)?, editor.selection) {
        (Some(to), _) => paint_line(editor, editor.cursor.square, to),
        (None, Some(Selection { anchor, head, .. })) => paint_line(editor, anchor, head),
        (None, None) => point(editor, Aim::Line(editor.cursor)),
    }
}

pub fn paint_line(editor: &mut Editor, from: Square, to: Square) -> Outcome {
    paint_squares(editor, walkable_line(from, to)?.into_iter(), Some(from))
}

pub fn point(editor: &mut Editor, aim: Aim) -> Outcome {
    (editor.mode, editor.selection, editor.is_playing) = (Mode::Point(aim), None, false);
    Ok(())
}

fn room(editor: &mut Editor, _: &Args) -> Outcome {
    if editor.area().size() == Size::new(1, 1) {
        point(editor, Aim::Room(editor.cursor))
    } else {
        make_room(editor, editor.area())
    }
}

pub fn make_room(editor: &mut Editor, area: Rect) -> Outcome {
    limits::admit_floor(area.size(), 0)?;
    let floor = editor.floor();
    let is_doorway =
        |square| Axis::ALL.iter().any(|axis| axis.either_side(square).iter().all(|side| !floor.is_open(*side)));
    let ring = area.widened(1).squares().filter(|square| !area.contains(*square) && floor.is_open(*square));
    let walls: Vec<_> =
        ring.filter(|square| !is_doorway(*square) && floor.things_at(*square).next().is_none()).collect();
    let (key, brush) = (floor.handle, Brush { terrain: Terrain::Floor, ..editor.brush });
    let shift = editor.edit(|draft, _| {
        let shift = draft.paint(key, area.squares(), brush, None)?;
        draft.paint(key, walls.iter().map(|square| *square + shift), Terrain::Rock.into(), None)?;
        Ok(shift)
    })?;
    // It stays selected, so that the next key can raise it or name it.
    editor.selection = Some(Selection::fixed(area.shifted(shift)));
    Ok(())
}

fn fill(editor: &mut Editor, args: &Args) -> Outcome {
    editor.brush = args.optional::<Terrain>(0)?.map_or(editor.brush, Brush::from);
    let squares = flood(&editor.floor(), editor.cursor.square);
    if squares.is_empty() {
        return Err("there is nothing to fill past the edge".to_owned());
    }
    paint_squares(editor, squares.iter().copied(), None)?;
    editor.say(format!("filled {} with {}", words::count(squares.len(), "square"), editor.brush.terrain.name()));
    Ok(())
}

fn dig(editor: &mut Editor, args: &Args) -> Outcome {
    match args.optional(0)? {
        Some(to) if editor.is_unattended => dig_between(editor, editor.cursor.square, to),
        Some(to) => {
            let from = editor.cursor;
            editor.jump(Square::on(to, from.floor));
            point(editor, Aim::Dig(from))
        }
        None => point(editor, Aim::Dig(editor.cursor)),
    }
}

pub fn dig_between(editor: &mut Editor, from: Square, to: Square) -> Outcome {
    let corridor = Corridor::between(editor.floor(), from, to)?;
    let door_id = editor.rng.id_for(editor.checked.plan(), Kind::Door);
    let shift = editor.edit(|draft, _| draft.dig(&corridor, door_id))?.shift;
    editor.jump((to + shift).on(corridor.floor));
    editor.say(format!("dug {}", Corridor { door: corridor.door.map(|site| site + shift), ..corridor }.summary()));
    Ok(())
}

fn brush(editor: &mut Editor, args: &Args) -> Outcome {
    let Some(terrain) = args.optional::<Terrain>(0)? else {
        let item =
            |terrain: Terrain| Item::running(terrain.name(), terrain.to_char(), format!("brush {}", terrain.name()));
        return editor.offer("Brush", Terrain::ALL.map(item).into());
    };
    editor.brush = terrain.into();
    Ok(())
}

fn pick(editor: &mut Editor, _: &Args) -> Outcome {
    let Ground { terrain, height, ceiling } = editor.floor().ground(editor.cursor.square);
    editor.brush = Brush { terrain, levels: terrain.is_open().then_some((height, ceiling)) };
    Ok(())
}
