//! Inserting and deleting rows and columns.

use crate::edit::{Lines, tied_floors};
use crate::editor::command::Count;
use crate::editor::{Editor, Outcome};
use crate::sheet::{Axis, Place, Size, words};

pub(crate) fn insert_rows(editor: &mut Editor, count: Option<Count>) -> Outcome {
    change(editor, at_cursor(editor, Axis::Y, count))
}

pub(crate) fn insert_columns(editor: &mut Editor, count: Option<Count>) -> Outcome {
    change(editor, at_cursor(editor, Axis::X, count))
}

pub(crate) fn delete_rows(editor: &mut Editor, count: Option<Count>) -> Outcome {
    let lines = at_cursor(editor, Axis::Y, count);
    change(editor, Lines { count: -lines.count, ..lines })
}

pub(crate) fn delete_columns(editor: &mut Editor, count: Option<Count>) -> Outcome {
    let lines = at_cursor(editor, Axis::X, count);
    change(editor, Lines { count: -lines.count, ..lines })
}

/// The lines of the selection or the cursor, or so many from the first of those.
fn at_cursor(editor: &Editor, axis: Axis, count: Option<Count>) -> Lines {
    let area = editor.open.area();
    let Size { width, height } = area.size();
    let selected = match axis {
        Axis::X => Lines { axis, first: area.first.x, count: width },
        Axis::Y => Lines { axis, first: area.first.y, count: height },
    };
    Lines { count: count.map_or(selected.count, |count| count.0 as i32), ..selected }
}

fn change(editor: &mut Editor, lines: Lines) -> Outcome {
    let floor = editor.open.cursor.floor;
    let tied = tied_floors(editor.sheet(), floor);
    editor.edit(|draft, _| draft.change_lines(floor, lines))?;
    if let Some(clipboard) = &mut editor.user.clipboard {
        let carry = |place: Place| {
            if tied.contains(&place.floor) {
                lines.carry_or_nearest(place.square)
            } else {
                place.square
            }
        };
        clipboard.follow_squares(carry, editor.open.checked.document());
    }
    editor.open.selection = None;
    let Lines { first, .. } = lines;
    let noun = lines.noun();
    let mut report = if lines.count > 0 {
        format!("inserted {} before {noun} {first}", lines.counted())
    } else {
        format!("deleted {} from {noun} {first}", lines.counted())
    };
    if tied.len() > 1 {
        let mut numbers: Vec<_> = tied.iter().map(|it| editor.sheet().floor_number(*it)).collect();
        numbers.sort_unstable();
        report += &format!(", on floors {}", words::list(numbers));
    }
    editor.say(report);
    Ok(())
}
