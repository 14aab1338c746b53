//! The coordinates along the top and the left of the map.

use super::canvas::Canvas;
use super::map::cells_of;
use super::{Area, cut_left, cut_top};
use crate::editor::{Editor, Zoom};
use crate::look::Role;
use crate::sheet::{Offset, Square};

/// The part of `body` that is left for squares once the rulers have theirs.
pub(crate) fn grid_area(editor: &Editor, mut body: Area) -> Area {
    if body.width >= 20 && body.height >= 6 {
        cut_top(&mut body, 1);
        cut_left(&mut body, if editor.floor().size().height > 1000 { 5 } else { 4 });
    }
    body
}

pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, body: Area, grid: Area) {
    let view = &editor.open.view;
    let bounds = editor.floor().bounds();
    let cursor = editor.open.cursor.square;
    let visible = view.visible();
    let role =
        |at: i32, last: i32| if (0..=last).contains(&at) { Role::Muted } else { Role::Faint };
    let label = |canvas: &mut Canvas, x: u16, y: u16, text: &str, role| {
        canvas.write(&mut Area::new(x, y, body.right() - x, 1), text, role)
    };

    let digits = [visible.first.x, visible.last.x]
        .map(|x| x.to_string().len() as i32)
        .into_iter()
        .max()
        .unwrap_or(1);
    let room = |squares: &i32| {
        view.zoom.cells(Offset { x: *squares, y: 0 }).x
            > digits + i32::from(view.zoom != Zoom::Usual)
    };
    let every = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000]
        .into_iter()
        .find(room)
        .unwrap_or(100_000);
    let marked = cells_of(view, grid, cursor).map(|cells| (cells, cursor.x.to_string()));
    for x in (visible.first.x + (-visible.first.x).rem_euclid(every)..=visible.last.x)
        .step_by(every as usize)
    {
        let Some(cells) = cells_of(view, grid, Square::new(x, visible.first.y)) else { continue };
        let text = x.to_string();
        let is_crowded = marked.as_ref().is_some_and(|(own, own_text)| {
            cells.x <= own.x + own_text.len() as u16 && own.x <= cells.x + text.len() as u16
        });
        if !is_crowded && cells.x + text.len() as u16 <= body.right() {
            label(canvas, cells.x, body.y, &text, role(x, bounds.last.x));
        }
    }
    let gutter = usize::from(grid.x - body.x - 1);
    for row in 0..grid.height {
        let y = (view.corner + view.zoom.squares(Offset { x: 0, y: row.into() })).y;
        let starts_here = view.zoom != Zoom::Close || row % 3 == 0;
        let (y, role) = if marked.as_ref().is_some_and(|(cells, _)| cells.y == grid.y + row) {
            (cursor.y, Role::Accent)
        } else {
            (y, role(y, bounds.last.y))
        };
        if starts_here && y.to_string().len() <= gutter {
            label(canvas, body.x, grid.y + row, &format!("{y:>gutter$}"), role);
        }
    }
    if let Some((cells, text)) = marked {
        _ = label(canvas, cells.x, body.y, &text, Role::Accent);
    }
}
