//! Selections, the clipboard, and the history.

use super::{Args, Command, Editor, Outcome};
use crate::edit::{Clip, HISTORY_MIB, Transform, Travel};
use crate::editor::Selection;
use crate::sheet::{Axis, Direction, Place, Rect, words};

pub const COMMANDS: &[Command] = &[
    Command::new(
        "select [X,Y|same|all] [X,Y]",
        "Select a rectangle, by moving or by its corners; `same` takes in the room under the cursor. What follows acts on it.",
        select,
    ),
    Command::new("copy", "Copy the squares with their heights and things.", copy),
    Command::edit("cut", "Copy them and leave rock.", cut),
    Command::edit(
        "paste",
        "Paste with the top left at the cursor. Copies get new ids, and links among them follow.",
        paste,
    ),
    Command::edit("flip x|y", "Mirror the selection, or else the clipboard: x swaps east and west.", flip),
    Command::edit(
        "rotate",
        "Turn the selection, or else the clipboard, clockwise. Ramps and doors turn with it.",
        |editor, _| turn(editor, Transform::Clockwise),
    ),
    Command::new("repeat", "Do the last edit again, here.", repeat),
    Command::new("undo", "Take back the last change, whatever made it. A stroke is one change.", |editor, _| {
        travel(editor, Travel::Undo)
    }),
    Command::new("redo", "Do it again.", |editor, _| travel(editor, Travel::Redo)),
];

fn select(editor: &mut Editor, args: &Args) -> Outcome {
    let (floor, here) = (editor.floor(), editor.cursor.square);
    let area = match args.get(0) {
        None => {
            let was_growing = editor.selection.is_some_and(|selection| selection.is_growing);
            editor.selection = (!was_growing).then_some(Selection { anchor: here, head: here, is_growing: true });
            return Ok(());
        }
        Some("all") => floor.bounds(),
        Some("same") => floor.rooms_over(here).last().map_or_else(|| room_around(editor), |(_, room)| room.rect()),
        Some(_) => {
            let area = Rect::between(args.value(0)?, args.optional(1)?.unwrap_or(here));
            editor.jump(area.first.on(editor.cursor.floor));
            area
        }
    };
    editor.selection = Some(Selection::fixed(area));
    Ok(())
}

/// The rectangle round the cursor, pushed out on each side until that side would be mostly rock.
fn room_around(editor: &Editor) -> Rect {
    let floor = editor.floor();
    let mut area = Rect::of(editor.cursor.square);
    let mut sides = Direction::ALL.to_vec();
    while !sides.is_empty() {
        sides.retain(|side| {
            let edge = area.side(*side).shifted(side.offset());
            let grows = 2 * edge.squares().filter(|square| floor.is_open(*square)).count() > edge.size().area();
            area = if grows { area.union(edge) } else { area };
            grows
        });
    }
    area
}

fn lift(editor: &Editor) -> Outcome<(Clip, Place)> {
    Ok((Clip::copy(editor.floor(), editor.area())?, editor.area().first.on(editor.cursor.floor)))
}

fn keep(editor: &mut Editor, verb: &str, clip: Clip) {
    editor.say(format!("{verb} {} squares and {}", clip.size(), words::count(clip.thing_count(), "thing")));
    editor.clip = Some(clip);
    if let Some(selection) = &mut editor.selection {
        selection.is_growing = false;
    }
}

fn copy(editor: &mut Editor, _: &Args) -> Outcome {
    lift(editor).map(|(clip, _)| keep(editor, "copied", clip))
}

fn cut(editor: &mut Editor, _: &Args) -> Outcome {
    let (mut clip, corner) = lift(editor)?;
    editor.edit(|draft, _| draft.clear(&clip, corner))?;
    clip.was_cut = true;
    keep(editor, "cut", clip);
    Ok(())
}

fn paste(editor: &mut Editor, _: &Args) -> Outcome {
    let clip = editor.clip.clone().ok_or("nothing has been copied")?;
    let corner = editor.area().first.on(editor.cursor.floor);
    let shift = editor.edit(|draft, rng| draft.paste(&clip, corner, rng))?;
    // What was pasted is selected, ready to be turned or carried.
    editor.selection = Some(Selection::fixed(Rect::sized(corner.square + shift, clip.size())));
    Ok(())
}

fn flip(editor: &mut Editor, args: &Args) -> Outcome {
    turn(editor, Transform::Flip(words::choose("axis", args.word(0)?, &Axis::ALL, Axis::name)?))
}

fn turn(editor: &mut Editor, turn: Transform) -> Outcome {
    if editor.selection.is_none() {
        let clip = editor.clip.as_ref().ok_or("select or copy something first")?.turned(turn);
        keep(editor, "the clipboard now holds", clip);
        return Ok(());
    }
    let (clip, corner) = lift(editor)?;
    put_down(editor, &clip, corner, &clip.turned(turn), corner)
}

/// Moves a block as far as the cursor has gone since it was picked up at `held`.
pub fn carry_block(editor: &mut Editor, area: Rect, held: Place, to: Place) -> Outcome {
    let clip = Clip::copy(editor.plan().floor(held.floor), area)?;
    put_down(editor, &clip, area.first.on(held.floor), &clip, (area.first + (to.square - held.square)).on(to.floor))
}

fn put_down(editor: &mut Editor, lifted: &Clip, from: Place, laid: &Clip, to: Place) -> Outcome {
    let shift = editor.edit(|draft, _| draft.move_block(lifted, from, laid, to))?;
    editor.selection = Some(Selection::fixed(Rect::sized(to.square + shift, laid.size())));
    Ok(())
}

fn repeat(editor: &mut Editor, _: &Args) -> Outcome {
    let (line, times) = editor.last_edit.clone().ok_or("there is no edit to repeat")?;
    editor.run_within(&line, times)
}

fn travel(editor: &mut Editor, way: Travel) -> Outcome {
    let cursor = editor.checked.travel(way).ok_or_else(|| match (way, editor.checked.document().dropped_steps()) {
        (Travel::Redo, _) => "there is nothing to redo".to_owned(),
        (Travel::Undo, 0) => "there is nothing to undo".to_owned(),
        (Travel::Undo, dropped) => {
            let steps = words::count(dropped, "older step");
            format!("there is nothing more to undo: {steps} went to keep the history under {HISTORY_MIB} MiB")
        }
    })?;
    editor.catch_up();
    if let Some(place) = cursor.filter(|place| editor.checked.sheet().floor(place.floor).is_some()) {
        editor.jump(place);
    }
    Ok(())
}
