//! Finishing a gesture.

use super::{blocks, draw, links, precedence, things, trigger_groups, wire_menu};
use crate::editor::{Editor, Gesture, Mode, Outcome};
use crate::sheet::Rect;

pub(crate) fn confirm(editor: &mut Editor) -> Outcome {
    let Mode::Point(gesture) = editor.input.mode else {
        return Err("nothing is being pointed at".to_owned());
    };
    let here = editor.open.cursor;
    editor.input.mode = Mode::Draw;
    let outcome = match gesture {
        Gesture::Move(key) => {
            things::move_things(editor, &[key], editor.plan().thing(key).at, here)
        }
        Gesture::Carry(area, held, floors) => blocks::carry_block(editor, area, held, floors, here),
        Gesture::Stamp => super::stamps::place_pointed(editor),
        Gesture::Group => trigger_groups::confirm(editor),
        Gesture::Connect(key) => {
            wire_menu::offer(editor, key).unwrap_or_else(|| links::connect_to(editor, key, here))
        }
        Gesture::Precede(first) => precedence::expect_before(editor, first, None),
        Gesture::Room(from) | Gesture::Line(from) | Gesture::Dig(from)
            if from.floor != here.floor =>
        {
            Err("both ends must be on one floor".to_owned())
        }
        Gesture::Room(from) => draw::make_room(editor, Rect::between(from.square, here.square)),
        Gesture::Line(from) => draw::paint_line(editor, from.square, here.square),
        Gesture::Dig(from) => draw::dig_between(editor, from.square, here.square),
    };
    // After a refusal the user is still pointing, and can try another square.
    outcome.inspect_err(|_| editor.input.mode = Mode::Point(gesture))
}
