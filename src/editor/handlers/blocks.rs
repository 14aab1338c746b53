//! Selections, the clipboard, and the history.

use crate::edit::{Clip, HISTORY_MIB, HistoryStep, Transform};
use crate::editor::command::SelectFrom;
use crate::editor::{Editor, Outcome, Selection};
use crate::sheet::{Axis, Direction, Place, Rect, Square, words};

pub fn select(editor: &mut Editor, first: Option<SelectFrom>, second: Option<Square>) -> Outcome {
    let (floor, here) = (editor.floor(), editor.open.cursor.square);
    let area = match first {
        None => {
            let was_growing = editor.open.selection.is_some_and(|selection| selection.is_growing);
            editor.open.selection = (!was_growing).then_some(Selection { anchor: here, head: here, is_growing: true });
            return Ok(());
        }
        Some(SelectFrom::All) => floor.bounds(),
        Some(SelectFrom::Same) => {
            floor.rooms_over(here).last().map_or_else(|| room_around(editor), |(_, room)| room.rect())
        }
        Some(SelectFrom::Corner(corner)) => {
            let area = Rect::between(corner, second.unwrap_or(here));
            editor.open.jump(area.first.on(editor.open.cursor.floor));
            area
        }
    };
    editor.open.selection = Some(Selection::fixed(area));
    Ok(())
}

/// The rectangle round the cursor, pushed out on each side until that side would be mostly rock.
fn room_around(editor: &Editor) -> Rect {
    let floor = editor.floor();
    let mut area = Rect::of(editor.open.cursor.square);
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
    Ok((Clip::copy(editor.floor(), editor.open.area())?, editor.open.area().first.on(editor.open.cursor.floor)))
}

fn keep(editor: &mut Editor, verb: &str, clip: Clip) {
    editor.say(format!("{verb} {} squares and {}", clip.size(), words::count(clip.thing_count(), "thing")));
    editor.user.clipboard = Some(clip);
    editor.open.stop_growing_selection();
}

pub fn copy(editor: &mut Editor) -> Outcome {
    lift(editor).map(|(clip, _)| keep(editor, "copied", clip))
}

pub fn cut(editor: &mut Editor) -> Outcome {
    let (mut clip, corner) = lift(editor)?;
    editor.edit(|draft, _| draft.clear(&clip, corner))?;
    clip.was_cut = true;
    keep(editor, "cut", clip);
    Ok(())
}

pub fn paste(editor: &mut Editor) -> Outcome {
    let clip = editor.user.clipboard.clone().ok_or("nothing has been copied")?;
    let corner = editor.open.area().first.on(editor.open.cursor.floor);
    let shift = editor.edit(|draft, rng| draft.paste(&clip, corner, rng))?;
    // What was pasted is selected, ready to be turned or carried.
    editor.open.selection = Some(Selection::fixed(Rect::sized(corner.square + shift, clip.size())));
    Ok(())
}

pub fn flip(editor: &mut Editor, axis: Axis) -> Outcome {
    turn(editor, Transform::Flip(axis))
}

pub fn rotate(editor: &mut Editor) -> Outcome {
    turn(editor, Transform::Clockwise)
}

fn turn(editor: &mut Editor, turn: Transform) -> Outcome {
    if editor.open.selection.is_none() {
        let clip = editor.user.clipboard.as_ref().ok_or("select or copy something first")?.turned(turn);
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
    editor.open.selection = Some(Selection::fixed(Rect::sized(to.square + shift, laid.size())));
    Ok(())
}

pub fn undo(editor: &mut Editor) -> Outcome {
    step_history(editor, HistoryStep::Undo)
}

pub fn redo(editor: &mut Editor) -> Outcome {
    step_history(editor, HistoryStep::Redo)
}

fn step_history(editor: &mut Editor, way: HistoryStep) -> Outcome {
    let cursor = editor.open.checked.step_history(way).ok_or_else(|| {
        match (way, editor.open.checked.document().dropped_steps()) {
            (HistoryStep::Redo, _) => "there is nothing to redo".to_owned(),
            (HistoryStep::Undo, 0) => "there is nothing to undo".to_owned(),
            (HistoryStep::Undo, dropped) => {
                let steps = words::count(dropped, "older step");
                format!("there is nothing more to undo: {steps} went to keep the history under {HISTORY_MIB} MiB")
            }
        }
    })?;
    editor.follow_changes();
    if let Some(place) = cursor.filter(|place| editor.sheet().floor(place.floor).is_some()) {
        editor.open.jump(place);
    }
    Ok(())
}
