//! The mouse, once the screen has worked out what it is over.

use super::{Editor, Mode, Outcome, Selection};
use crate::checks::Fault;
use crate::sheet::{Offset, Square};

#[derive(Debug, Clone)]
pub enum Mouse {
    Press(Square, Button),
    Drag(Square),
    Release,
    /// In squares at the usual zoom.
    Scroll(Offset),
    /// A click on a line of the list.
    Fault(Fault),
    /// A click on something that stands for a command, such as a floor's tab.
    Command(String),
    /// A click on a row of the menu or the form.
    Row(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    /// Dragging paints with the brush.
    Paint,
    /// Dragging selects.
    Select,
}

#[derive(Debug, Clone, Copy)]
pub struct Drag {
    button: Button,
    pub last: Square,
    has_moved: bool,
}

impl Editor {
    pub fn mouse(&mut self, mouse: Mouse) {
        let outcome = match self.overlays.pop() {
            Some(overlay) => overlay.mouse(self, &mouse),
            None => self.map_mouse(mouse),
        };
        self.report(outcome);
    }

    fn map_mouse(&mut self, mouse: Mouse) -> Outcome {
        match mouse {
            Mouse::Press(square, button) => {
                (self.status, self.drag) = (None, None);
                self.run(&format!("goto {square}"))?;
                match self.mode {
                    Mode::Point(_) => self.run("confirm")?,
                    Mode::Draw | Mode::Monster => self.drag = Some(Drag { button, last: square, has_moved: false }),
                    Mode::Chase(_) | Mode::Replay(..) => {}
                }
                // The map must not slide under a button that is held down.
                self.view.follows_cursor = false;
            }
            Mouse::Drag(square) => self.drag_to(square)?,
            Mouse::Release => {
                self.drag = None;
                self.is_stroking = false;
                if let Some(selection) = &mut self.selection {
                    selection.is_growing = false;
                }
            }
            Mouse::Scroll(by) => self.view.scroll(by),
            Mouse::Fault(fault) => self.show_fault(fault),
            Mouse::Command(line) => self.run(&line)?,
            Mouse::Row(_) => {}
        }
        Ok(())
    }

    fn drag_to(&mut self, square: Square) -> Outcome {
        let Some(drag) = self.drag.filter(|drag| drag.last != square) else { return Ok(()) };
        self.drag = Some(Drag { last: square, has_moved: true, ..drag });
        match drag.button {
            Button::Paint => self.run(&format!("stroke {square}"))?,
            Button::Select => {
                let anchor = self.selection.filter(|_| drag.has_moved).map_or(drag.last, |selection| selection.anchor);
                self.selection = Some(Selection { anchor, head: square, is_growing: true });
                self.slide(square.on(self.cursor.floor));
            }
        }
        self.view.follows_cursor = false;
        Ok(())
    }
}
