//! What a line or a corridor would be, while it is being pointed out.

use super::{Editor, Gesture, Mode, Outcome};
use crate::edit::dig::Corridor;
use crate::edit::paint::walkable_line;

use crate::sheet::{Ground, Square, words};

/// What pointing would make.
#[derive(Debug, Default)]
pub struct Preview {
    pub squares: Vec<(Square, Ground)>,
    pub door: Option<Square>,
    pub summary: String,
}

/// What confirming would draw, while a line or a corridor is being pointed out.
pub fn preview(editor: &Editor) -> Option<Outcome<Preview>> {
    let to = editor.open.cursor.square;
    match editor.input.mode {
        Mode::Point(Gesture::Line(from)) if from.floor == editor.open.cursor.floor => {
            Some(walkable_line(from.square, to).map(|line| {
                let ground = Ground {
                    terrain: editor.open.brush.terrain,
                    ..editor.floor().ground(from.square)
                };
                let summary = format!("a line of {}", words::count(line.len(), "square"));
                Preview {
                    squares: line.into_iter().map(|square| (square, ground)).collect(),
                    door: None,
                    summary,
                }
            }))
        }
        Mode::Point(Gesture::Dig(from)) if from == editor.open.cursor => {
            Some(Ok(Preview { summary: "move to the other end".to_owned(), ..Preview::default() }))
        }
        Mode::Point(Gesture::Dig(from)) if from.floor == editor.open.cursor.floor => {
            Some(Corridor::between(editor.floor(), from.square, to).map(|corridor| Preview {
                summary: corridor.summary(),
                door: corridor.door,
                squares: corridor.squares,
            }))
        }
        _ => None,
    }
}
