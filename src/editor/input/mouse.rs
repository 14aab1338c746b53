//! The mouse, once the screen has worked out what it is over.

use crate::checks::Fault;
use crate::editor::command::{PlaceArg, StrokeTo};
use crate::editor::handlers::walls;
use crate::editor::state::{Drag, PenTip};
use crate::editor::{Button, Command, Editor, Mode, Outcome, Selection};
use crate::sheet::{Axis, Direction, Offset, Side, Square};

#[derive(Debug, Clone)]
pub enum Mouse {
    Press(Square, Button),
    /// A press in wall mode.
    PressEdge(Side),
    Drag(Square),
    Release,
    /// In squares at the usual zoom.
    Scroll(Offset),
    /// A click on a line of the list.
    Fault(Fault),
    /// A click on something that stands for a command, such as a floor's tab.
    Command(Command),
    /// A click on a row of the menu or the form.
    Row(usize),
}

pub(crate) fn on_map(editor: &mut Editor, mouse: Mouse) -> Outcome {
    match mouse {
        Mouse::Press(square, button) => {
            (editor.input.status, editor.input.drag) = (None, None);
            editor.run(&Command::Goto(PlaceArg::Square(square)))?;
            match editor.input.mode {
                Mode::Point(_) => editor.run(&Command::Confirm)?,
                Mode::Draw | Mode::Monster => {
                    editor.input.drag = Some(Drag { button, has_moved: false })
                }
                Mode::Chase(_) | Mode::Replay(..) | Mode::Solving(_) => {}
            }
            // The map must not scroll under a button that is held down.
            editor.open.view.follows_cursor = false;
        }
        Mouse::PressEdge(side) => {
            editor.input.status = None;
            editor.input.drag = Some(Drag { button: Button::Paint, has_moved: false });
            walls::press(editor, side)?;
            editor.open.view.follows_cursor = false;
        }
        Mouse::Drag(square) => drag_to(editor, square)?,
        Mouse::Release => {
            if let Some(pen) = &mut editor.input.pen
                && editor.input.drag.is_some()
            {
                pen.tip = PenTip::Up;
            }
            (editor.input.drag, editor.input.is_stroking) = (None, false);
            editor.open.stop_growing_selection();
        }
        Mouse::Scroll(by) => editor.open.view.scroll(by),
        Mouse::Fault(fault) => {
            editor.show_fault(fault);
            editor.settle_view(false, true)?;
        }
        Mouse::Command(command) => editor.run(&command)?,
        Mouse::Row(_) => {}
    }
    Ok(())
}

fn drag_to(editor: &mut Editor, square: Square) -> Outcome {
    let from = editor.open.cursor;
    let Some(drag) = editor.input.drag.filter(|_| from.square != square) else { return Ok(()) };
    if drag.button == Button::Paint && editor.pen().is_some() {
        drag_pen(editor, drag, square)?;
        editor.open.view.follows_cursor = false;
        return Ok(());
    }
    editor.input.drag = Some(Drag { has_moved: true, ..drag });
    match drag.button {
        Button::Paint => editor.run(&Command::Stroke(StrokeTo::Square(square)))?,
        Button::Select => {
            let begun = editor.open.selection.filter(|_| drag.has_moved);
            let anchor = begun.map_or(from.square, |selection| selection.anchor);
            editor.open.selection = Some(Selection::growing(anchor, square));
            editor.open.move_cursor(square.on(from.floor));
        }
    }
    editor.open.view.follows_cursor = false;
    Ok(())
}

/// The wall goes straight on from where it was begun, however the hand wanders.
fn drag_pen(editor: &mut Editor, drag: Drag, to: Square) -> Outcome {
    let Offset { x, y } = to - editor.open.cursor.square;
    // A square is only two cells, so a press often misses the edge that the drag then runs along.
    if !drag.has_moved && (x == 0 || y == 0) && (x + y).abs() >= 2 {
        walls::turn_stroke(editor, if y == 0 { Axis::X } else { Axis::Y })?;
    }
    let Some(pen) = editor.pen() else { return Ok(()) };
    for way in Direction::ALL.into_iter().filter(|way| pen.runs_along(way.axis())) {
        while editor.open.cursor.square.toward(way).distance(to)
            < editor.open.cursor.square.distance(to)
        {
            editor.run(&Command::Trace(way))?;
            editor.input.drag = Some(Drag { has_moved: true, ..drag });
        }
    }
    Ok(())
}
