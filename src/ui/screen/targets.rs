//! What a frame drew where, for the mouse.

use ratatui::layout::Position;

use super::Area;
use crate::editor::{Button, Mouse, View};
use crate::sheet::{Offset, Square};

#[derive(Debug, Default)]
pub struct Targets {
    /// Where the squares are.
    pub map: Area,
    /// Where the terminal's own cursor goes, while a line is being typed.
    pub caret: Option<Position>,
    /// Whether the inspector's view from the cursor is one from an earlier frame.
    pub has_old_preview: bool,
    /// The last that holds a cell is the one on top.
    pub(super) clickable: Vec<(Area, Mouse)>,
}

impl Targets {
    pub fn press(&self, column: u16, row: u16, button: Button, view: &View) -> Option<Mouse> {
        let cell = Position::new(column, row);
        let clicked = self
            .clickable
            .iter()
            .rfind(|(area, _)| area.contains(cell))
            .map(|(_, mouse)| mouse.clone());
        clicked.or_else(|| {
            self.map.contains(cell).then(|| Mouse::Press(self.square(column, row, view), button))
        })
    }

    /// The square under a cell, or the nearest on the screen when a drag has left the map.
    pub fn square(&self, column: u16, row: u16, view: &View) -> Square {
        let cells = Offset {
            x: i32::from(column) - i32::from(self.map.x),
            y: i32::from(row) - i32::from(self.map.y),
        };
        view.visible().clamp(view.corner + view.zoom.squares(cells))
    }
}
