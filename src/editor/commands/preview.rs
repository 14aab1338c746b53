//! What a line or a corridor would be, while it is being pointed out.

use super::draw::walkable_line;
use super::{Editor, Outcome};
use crate::edit::dig::Corridor;
use crate::editor::{Aim, Mode};
use crate::sheet::{Ground, Square, words};

/// What pointing would make.
#[derive(Debug, Default)]
pub struct Preview {
    pub squares: Vec<(Square, Ground)>,
    pub door: Option<Square>,
    pub summary: String,
}

impl Editor {
    /// What confirming would draw, while a line or a corridor is being pointed out.
    pub fn preview(&self) -> Option<Outcome<Preview>> {
        let to = self.cursor.square;
        match self.mode {
            Mode::Point(Aim::Line(from)) if from.floor == self.cursor.floor => {
                Some(walkable_line(from.square, to).map(|line| {
                    let ground = Ground { terrain: self.brush.terrain, ..self.floor().ground(from.square) };
                    let summary = format!("a line of {}", words::count(line.len(), "square"));
                    Preview { squares: line.into_iter().map(|square| (square, ground)).collect(), door: None, summary }
                }))
            }
            Mode::Point(Aim::Dig(from)) if from == self.cursor => {
                Some(Ok(Preview { summary: "move to the other end".to_owned(), ..Preview::default() }))
            }
            Mode::Point(Aim::Dig(from)) if from.floor == self.cursor.floor => {
                Some(Corridor::between(self.floor(), from.square, to).map(|corridor| Preview {
                    summary: corridor.summary(),
                    door: corridor.door,
                    squares: corridor.squares,
                }))
            }
            _ => None,
        }
    }
}
