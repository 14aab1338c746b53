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
    /// Whether a click on the map is for an edge, as it is in wall mode.
    pub picks_edges: bool,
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
        if clicked.is_some() || !self.map.contains(cell) {
            return clicked;
        }
        let square = self.square(column, row, view);
        match view.zoom.side_at(self.cells(column, row)) {
            Some(side) if self.picks_edges && button == Button::Paint => {
                Some(Mouse::PressEdge(square.side(side)))
            }
            _ => Some(Mouse::Press(square, button)),
        }
    }

    fn cells(&self, column: u16, row: u16) -> Offset {
        Offset {
            x: i32::from(column) - i32::from(self.map.x),
            y: i32::from(row) - i32::from(self.map.y),
        }
    }

    /// The square under a cell, or the nearest on the screen when a drag has left the map.
    pub fn square(&self, column: u16, row: u16, view: &View) -> Square {
        view.visible().clamp(view.corner + view.zoom.squares(self.cells(column, row)))
    }
}
