//! Draws one frame: the map is the screen, and everything else gives way to it.

mod callouts;
mod canvas;
mod far;
mod inspector;
mod legend;
mod list;
mod map;
mod marks;
mod pages;
mod placement;
mod popups;
mod rulers;
mod section;
mod status;
mod targets;
mod top;

pub use ratatui::buffer::Buffer;
pub use ratatui::layout::Rect as Area;
pub use targets::Targets;

use crate::editor::inspect::inspect;
use crate::editor::{Editor, Panel};
use crate::look::{Role, Theme};
use crate::sheet::Size;
use canvas::Canvas;

/// From this width on, the inspector goes at the side unless the user has said otherwise.
const WIDE: u16 = 110;

/// Draws the editor, and answers where the things that can be clicked have ended up.
///
/// The editor is changed only in what depends on the screen's size: its viewport and how far a page has scrolled.
pub fn draw(editor: &mut Editor, theme: &Theme, buffer: &mut Buffer) -> Targets {
    let screen = buffer.area;
    let mut canvas = Canvas { buffer, theme, targets: Targets::default() };
    let mut body = screen;
    let tall = screen.height;
    let top = cut_top(&mut body, u16::from(tall >= 6));
    let status = cut_bottom(&mut body, u16::from(tall >= 2));
    status::draw_notices(&mut canvas, editor, &mut body);
    // Fixed heights, so that the map does not jump as faults come and go.
    let list = cut_bottom(&mut body, if tall < 14 { 0 } else { (tall / 9).clamp(1, 6) });
    editor.view.inspector_placed = match editor.view.inspector {
        Panel::Auto if screen.width >= WIDE => Panel::Side,
        Panel::Auto => Panel::Below,
        chosen => chosen,
    };
    let placed = editor.view.inspector_placed;
    let side = cut_right(
        &mut body,
        if placed == Panel::Side && screen.width >= 56 { (screen.width / 4).clamp(28, 42) } else { 0 },
    );
    let strip = cut_bottom(&mut body, if placed == Panel::Below && tall >= 18 { 2 } else { 0 });

    let grid = rulers::grid_area(editor, body);
    let room = Size::new(grid.width.into(), grid.height.into());
    editor.view.room = room;
    editor.view.follow(editor.cursor.square, editor.floor().bounds());
    canvas.targets.map = grid;

    let (preview, here) = (editor.preview(), editor.faults_here());
    let marks =
        marks::of(editor, theme, here.first().copied(), preview.as_ref().and_then(|preview| preview.as_ref().ok()));
    let mut cover = map::draw(&mut canvas, editor, body, grid, &marks);
    callouts::draw(&mut canvas, editor, &here, grid, &mut cover);
    let inspection = inspect(editor);
    inspector::draw_side(&mut canvas, editor, &inspection, side);
    inspector::draw_strip(&mut canvas, &inspection, strip);
    list::draw(&mut canvas, editor, here.first().map(|case| case.fault), list);
    top::draw(&mut canvas, editor, top);
    status::draw(&mut canvas, editor, preview, status);
    popups::draw(&mut canvas, editor, screen);
    canvas.targets
}

fn cut_top(area: &mut Area, rows: u16) -> Area {
    let cut = Area { height: rows.min(area.height), ..*area };
    (area.y, area.height) = (cut.bottom(), area.height - cut.height);
    cut
}

fn cut_bottom(area: &mut Area, rows: u16) -> Area {
    let height = rows.min(area.height);
    area.height -= height;
    Area { y: area.bottom(), height, ..*area }
}

fn cut_left(area: &mut Area, columns: u16) -> Area {
    let cut = Area { width: columns.min(area.width), ..*area };
    (area.x, area.width) = (cut.right(), area.width - cut.width);
    cut
}

fn cut_right(area: &mut Area, columns: u16) -> Area {
    let width = columns.min(area.width);
    area.width -= width;
    Area { x: area.right(), width, ..*area }
}

/// A piece of a line of text, in the role that it is drawn in.
type Span = (Role, String);
