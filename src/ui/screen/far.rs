//! The zoomed-out map. Each cell holds two blocks of squares, one above the other.

use super::Area;
use super::canvas::Canvas;
use super::map::cells_of;
use super::marks::{Ink, Mark};
use super::placement::Cover;
use crate::editor::Editor;
use crate::look::{Colour, Glyph, Role, Style, Theme};
use crate::plan::FloorPlan;
use crate::sheet::{Kind, Offset, Rect, Size, Square};

pub fn draw(canvas: &mut Canvas, editor: &Editor, grid: Area, each: i32, marks: &[Mark], cover: &mut Cover) {
    let (theme, floor, view) = (canvas.theme, editor.floor(), &editor.view);
    let reach = editor.reach();
    for cell in grid.positions() {
        let corner =
            view.corner + view.zoom.squares(Offset { x: (cell.x - grid.x).into(), y: (cell.y - grid.y).into() });
        let [upper, lower] = [0, each].map(|y| {
            let square = typical(floor, Rect::sized(corner + Offset { x: 0, y }, Size::new(each, each)))?;
            let is_reached = reach.is_some_and(|reach| reach.contains(square.on(floor.handle)));
            Some(if is_reached { theme.style(Role::Reach).fg } else { colour(theme, floor, square) })
        });
        let is_selected = editor.selection.is_some_and(|selection| selection.rect().contains(corner));
        let behind = theme.style(if is_selected {
            Role::Selection
        } else if floor.contains(corner) {
            Role::Rock
        } else {
            Role::Void
        });
        let (glyph, fg, bg) = match (upper, lower) {
            (Some(upper), Some(lower)) if upper == lower && !is_selected => (Glyph::Wall, upper, upper),
            (Some(upper), Some(lower)) if !is_selected => (Glyph::HalfUpper, upper, lower),
            (Some(upper), _) => (Glyph::HalfUpper, upper, behind.bg),
            (None, Some(lower)) => (Glyph::HalfLower, lower, behind.bg),
            (None, None) => (Glyph::Void, behind.fg, behind.bg),
        };
        canvas.put(cell.x, cell.y, theme.glyph(glyph), Style { fg, bg, ..behind });
        cover.raise(Area::new(cell.x, cell.y, 1, 1), u32::from(glyph != Glyph::Void) * Cover::OPEN);
    }

    let mut put = |square, glyph, style| {
        cells_of(view, grid, square)
            .into_iter()
            .for_each(|cell| canvas.put(cell.x, cell.y, glyph, theme.style(Role::Text).under(style)))
    };
    let is_landmark = |kind: Kind| {
        matches!(kind, Kind::Start | Kind::Exit | Kind::Stairs) || (each == 1 && !kind.is_label() && kind != Kind::Door)
    };
    for (_, thing) in floor.things_in(view.visible()).filter(|(_, thing)| is_landmark(thing.kind)) {
        put(thing.at, theme.thing_glyph(thing.kind), theme.thing_style(thing.kind));
    }
    for mark in marks {
        match mark.ink {
            Ink::Dot(glyph) | Ink::Sign(glyph) | Ink::Figure([glyph, _]) => put(mark.square, glyph, mark.style),
            Ink::Tint => put(mark.square, ' ', mark.style),
            Ink::Cursor => put(mark.square, theme.glyph(Glyph::Several), mark.style),
        }
    }
}

/// An open square that stands for a block, if enough of it is open that a corridor through it still shows.
fn typical(floor: FloorPlan, block: Rect) -> Option<Square> {
    // A corridor crosses the block's diagonal whichever way it runs, so the diagonal is all that need be read.
    let side = block.size().width;
    let mut open =
        (0..side).map(|step| block.first + Offset { x: step, y: step }).filter(|square| floor.is_open(*square));
    open.nth(side as usize / 3)
}

fn colour(theme: &Theme, floor: FloorPlan, square: Square) -> Option<Colour> {
    if let Some((_, door)) = floor.doors_over(square).next() {
        return if door.is_locked() { theme.style(Role::Locked) } else { theme.thing_style(Kind::Door) }.bg;
    }
    let Style { fg, bg, .. } = theme.ground_style(floor.terrain(square), floor.height(square));
    fg.map(|fg| fg.mixed(bg.unwrap_or(fg), 2, 5))
}
