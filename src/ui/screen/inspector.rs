//! The inspector: a panel at the side of a wide screen, or two lines under the map of a narrow one.

use super::canvas::{Canvas, width, wrap};
use super::{Area, Buffer, cut_bottom, cut_left, cut_top, first_person, section};
use crate::editor::inspect::{Fact, Inspection};
use crate::editor::{Command, Editor, Mode};
use crate::look::{Glyph, Role};

/// The column that labels take in the panel.
const LABEL: u16 = 9;
/// Of one fact.
const MOST_LINES: usize = 7;
/// The fewest rows in which the view from the cursor is worth drawing, with its title.
const LEAST_VIEW: u16 = 7;

/// In first person, the small map at `map` may have the foot of the panel.
pub(crate) fn draw_side(
    canvas: &mut Canvas,
    editor: &Editor,
    inspection: &Inspection,
    mut area: Area,
    map: Area,
    kept: &mut Option<Buffer>,
) {
    if area.is_empty() {
        return;
    }
    canvas.fill(area, Role::Panel);
    let rule = cut_left(&mut area, 2);
    for row in rule.rows() {
        canvas.stamp(row.x, row.y, canvas.theme.glyph(Glyph::LineDown), Role::Faint);
    }
    area.width -= 1;
    let rows = if area.height >= 16 { (area.height / 3).clamp(7, 12) } else { 0 };
    if map.intersects(area) {
        cut_bottom(&mut area, map.height);
    } else {
        section::draw(canvas, editor, cut_bottom(&mut area, rows));
    }
    let Inspection { square, edges, fits, things, puzzle, mode } = inspection;
    let gap = u16::from(rows > 7);
    for paragraph in [mode, square] {
        draw_paragraph(canvas, paragraph, &mut area, gap);
    }
    if let Some(sentence) = puzzle {
        canvas.write(&mut cut_top(&mut area, 1), "puzzle", Role::Accent);
        for text in sentence_lines(canvas, sentence, area.width, (area.height * 2 / 3).into()) {
            canvas.write(&mut cut_top(&mut area, 1), &text, Role::Panel);
        }
        cut_top(&mut area, gap);
    }
    for paragraph in [edges, things, fits] {
        draw_paragraph(canvas, paragraph, &mut area, gap);
    }
    // The facts come first, and the view has what they leave.
    let is_drawing = editor.open.vantage.is_none() && matches!(editor.input.mode, Mode::Draw);
    if is_drawing && area.height >= LEAST_VIEW && editor.floor().is_open(editor.open.cursor.square)
    {
        let rows = (area.width / 3 + 2).min(area.height);
        let mut view = cut_bottom(&mut area, rows);
        let mut title = cut_top(&mut view, 1);
        cut_bottom(&mut view, 1);
        canvas.write_column(&mut title, LABEL, "view", Role::Accent);
        let text = format!(
            "facing {}; {} walks",
            editor.open.facing.name(),
            editor.key_for(&Command::FirstPerson)
        );
        canvas.write(&mut title, &text, Role::Muted);
        first_person::draw_preview(canvas, editor, view, kept);
    }
}

fn draw_paragraph(canvas: &mut Canvas, facts: &[Fact], area: &mut Area, gap: u16) {
    for fact in facts {
        draw_fact(canvas, fact, area);
    }
    if !facts.is_empty() {
        cut_top(area, gap);
    }
}

/// The lines of a puzzle's sentence. If there are more than `most`, the last says where the rest is.
fn sentence_lines(canvas: &Canvas, sentence: &str, columns: u16, most: usize) -> Vec<String> {
    let mut lines = wrap(sentence, columns);
    if lines.len() > most {
        lines.truncate(most);
        if let Some(last) = lines.last_mut() {
            *last = format!("{} :puzzle has the rest", canvas.glyph(Glyph::Ellipsis));
        }
    }
    lines
}

/// The strip has no room for a puzzle's sentence, so that lies over the foot of the map, or over its
/// top if the cursor is there. Returns the room that it took.
pub(crate) fn draw_band(canvas: &mut Canvas, sentence: &str, mut map: Area, cursor: Area) -> Area {
    let columns = map.width.saturating_sub(LABEL + 1);
    let lines = sentence_lines(canvas, sentence, columns, (map.height / 3).into());
    let rows = lines.len() as u16;
    let is_cursor_low = cursor.bottom() > map.bottom() - rows;
    let band = if is_cursor_low { cut_top(&mut map, rows) } else { cut_bottom(&mut map, rows) };
    canvas.fill(band, Role::Panel);
    let mut label = Some(" puzzle");
    for (mut line, text) in band.rows().zip(lines) {
        canvas.write_column(&mut line, LABEL - 1, label.take().unwrap_or_default(), Role::Accent);
        canvas.write(&mut line, &text, Role::Panel);
    }
    band
}

fn draw_fact(canvas: &mut Canvas, fact: &Fact, area: &mut Area) {
    let indent = (width(&fact.label) + 1).max(LABEL).min(area.width / 2);
    let mut label = Some(fact.label.as_str());
    let mut lines = wrap(&fact.text, area.width - indent);
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines[MOST_LINES - 1].push(canvas.theme.glyph(Glyph::Ellipsis));
    }
    for text in lines {
        let mut line = cut_top(area, 1);
        canvas.write_column(&mut line, indent, label.take().unwrap_or_default(), fact.role);
        canvas.write(&mut line, &text, Role::Panel);
    }
}

pub(crate) fn draw_strip(canvas: &mut Canvas, inspection: &Inspection, area: Area) {
    canvas.fill(area, Role::Panel);
    let Inspection { square, edges, fits, things, mode, .. } = inspection;
    // The first line is the square. The second is whatever matters most on it; a note has its own
    // callout.
    let things: Vec<_> = things.iter().filter(|fact| fact.label != "note").collect();
    let (first_edges, second_edges) =
        edges.split_at(if things.is_empty() { 0 } else { edges.len() });
    let mut lines: [Vec<_>; 2] = [
        square.iter().chain(first_edges).collect(),
        things.into_iter().chain(second_edges).chain(fits).collect(),
    ];
    // A monster or a chase has more to say than the square does, and runs on over both lines.
    if !mode.is_empty() {
        let mut used = 0;
        let (first, second) = mode.iter().partition(|fact| {
            used = (width(&fact.label) + width(&fact.text) + 3).saturating_add(used);
            used <= area.width
        });
        lines = [first, second];
        lines[1].extend(square);
    }
    for (mut line, facts) in area.rows().zip(lines) {
        for fact in facts {
            canvas.write(&mut line, &format!(" {} ", fact.label), fact.role);
            canvas.write(&mut line, &format!("{} ", fact.text), Role::Panel);
        }
    }
}
