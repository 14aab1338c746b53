//! The pen of wall mode.

use crate::sheet::{Axis, Direction};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WallPen {
    /// The side of the cursor's square that it is on.
    pub side: Direction,
    pub tip: PenTip,
}

/// What moving the cursor does in wall mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PenTip {
    Up,
    /// It draws the wall on the pen's side.
    Draw,
    /// It rubs that wall out.
    Rub,
    /// It rubs out each wall that the cursor goes through.
    Tunnel,
}

impl WallPen {
    /// How wall mode begins.
    pub(crate) const FIRST: Self = Self { side: Direction::South, tip: PenTip::Up };

    /// Whether a move along an axis follows the pen's wall, and does not go to it or from it.
    pub(crate) fn runs_along(self, axis: Axis) -> bool {
        self.side.axis() != axis
    }

    /// For the status line.
    pub(crate) fn state(self) -> String {
        let side = self.side.name();
        match self.tip {
            PenTip::Up => format!("{side} side"),
            PenTip::Draw => format!("drawing {side}"),
            PenTip::Rub => format!("rubbing {side}"),
            PenTip::Tunnel => "tunnelling".to_owned(),
        }
    }
}
