//! Draws one frame. The map gets all the room that the bars and panels leave.

mod callouts;
mod canvas;
mod changes;
mod far;
mod first_person;
mod foot;
mod inspector;
mod layout;
mod legend;
mod list;
mod map;
mod marks;
mod order;
mod pace;
mod pace_chart;
mod pages;
mod placement;
mod popups;
mod refuge;
mod roster;
mod rulers;
mod section;
mod stamp;
mod status;
mod targets;
mod top;
mod wires;

pub use ratatui::buffer::Buffer;
pub use ratatui::layout::Rect as Area;
pub use targets::Targets;

use crate::editor::inspect::inspect;
use crate::editor::{Editor, Overlay, Viewport, preview};
use crate::look::{Role, Theme};
use crate::sheet::Size;
use canvas::Canvas;
use foot::Foot;
use layout::ScreenLayout;
use placement::Cover;

/// What the editor must know of a screen of this size before it is drawn there.
pub fn viewport(editor: &Editor, theme: &Theme, screen: Area) -> Viewport {
    let ScreenLayout { grid, inspector, .. } = ScreenLayout::new(editor, screen);
    let page_end = match editor.input.overlays.last() {
        Some(Overlay::Page(page)) => pages::last_scroll(theme, page, screen),
        _ => 0,
    };
    Viewport { map: Size::new(grid.width.into(), grid.height.into()), inspector, page_end }
}

/// Draws the editor, and returns where the things that can be clicked are.
pub fn draw(editor: &Editor, theme: &Theme, buffer: &mut Buffer) -> Targets {
    draw_keeping(editor, theme, buffer, &mut None)
}

/// The same, but the inspector shows `kept`, the last view from the cursor, if that fits. A new
/// view is most of a frame's bytes, so a key need not wait for one. Otherwise the view is drawn
/// afresh, and kept.
pub(crate) fn draw_keeping(
    editor: &Editor,
    theme: &Theme,
    buffer: &mut Buffer,
    kept: &mut Option<Buffer>,
) -> Targets {
    let screen = buffer.area;
    let ScreenLayout { top, status, notices, list, side, strip, body, grid, view, .. } =
        ScreenLayout::new(editor, screen);
    let mut canvas = Canvas::new(
        buffer,
        theme,
        Targets { map: grid, picks_edges: editor.pen().is_some(), ..Targets::default() },
    );
    for (area, lines, severity) in notices {
        status::draw_message(&mut canvas, area, &lines, Some(severity));
    }

    let preview = preview(editor);
    let here = editor.open.faults_here();
    let marks = marks::of(
        editor,
        theme,
        here.first().copied(),
        preview.as_ref().and_then(|preview| preview.as_ref().ok()),
    );
    let inspection = inspect(editor);
    inspector::draw_side(&mut canvas, editor, &inspection, side, grid, kept);
    if let Some(vantage) = &editor.open.vantage {
        first_person::draw(&mut canvas, editor, vantage, &here, view, grid);
        map::draw(&mut canvas, editor, body, grid, &marks);
    } else {
        let mut cover = map::draw(&mut canvas, editor, body, grid, &marks);
        if let Some(sentence) = &inspection.puzzle
            && !strip.is_empty()
            && editor.input.overlays.is_empty()
        {
            let cursor = map::cells_of(&editor.open.view, grid, editor.open.cursor.square);
            let band =
                inspector::draw_band(&mut canvas, sentence, body, cursor.unwrap_or_default());
            cover.raise(band, Cover::FORBIDDEN);
        }
        callouts::draw(&mut canvas, editor, &here, grid, &mut cover);
    }
    inspector::draw_strip(&mut canvas, &inspection, strip);
    Foot::of(editor).draw(&mut canvas, editor, here.first().map(|found| found.fault), list);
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
