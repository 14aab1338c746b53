//! A pack's refuge and what stops each of its monsters, in place of the list of faults.

use super::canvas::{Canvas, width};
use super::foot::draw_title;
use super::{Area, cut_top};
use crate::editor::{Command, Editor, RefugeReport};
use crate::look::{Glyph, Role};

/// Who, where, and why.
type PursuerLine = [String; 3];

pub(crate) fn draw(
    canvas: &mut Canvas,
    editor: &Editor,
    report: Option<&RefugeReport>,
    whole: Area,
) {
    canvas.fill(whole, Role::Text);
    let mut area = whole;
    let looking = format!("looking{}", canvas.glyph(Glyph::Ellipsis));
    let summary = report.map_or(&looking, |report| &report.summary);
    let keys = [(editor.key_for(&Command::Refuge(None)), "hide")];
    draw_title(canvas, cut_top(&mut area, 1), "refuge", summary, &keys);
    let Some(report) = report else { return };
    let lines = lines_within(report, area.height.into());
    let widest = |column: usize| lines.iter().map(|line| width(&line[column])).max().unwrap_or(0);
    let name_width = (widest(0) + 3).min(area.width * 3 / 5);
    for (mut row, [who, fate, reason]) in area.rows().zip(&lines) {
        canvas.write_column(&mut row, name_width, &format!(" {who}"), Role::Ahead);
        canvas.write_column(&mut row, widest(1) + 2, fate, Role::Text);
        canvas.write(&mut row, reason, Role::Muted);
    }
    if report.revision != editor.open.checked.play_revision() {
        canvas.dim(whole);
    }
}

/// A line for each monster. With too few rows for that, those that are stopped alike share one.
fn lines_within(report: &RefugeReport, rows: usize) -> Vec<PursuerLine> {
    let mut lines: Vec<PursuerLine> = Vec::new();
    let is_cramped = report.pursuers.len() > rows;
    for pursuer in &report.pursuers {
        let reason = match pursuer.stop {
            Some(stop) if is_cramped => stop.reason.code(),
            _ => &pursuer.reason,
        };
        let is_alike =
            |line: &&mut PursuerLine| is_cramped && line[1] == pursuer.fate && line[2] == reason;
        match lines.iter_mut().find(is_alike) {
            Some([who, ..]) => *who += &format!(", {}", pursuer.name),
            None => lines.push([pursuer.name.to_string(), pursuer.fate.clone(), reason.to_owned()]),
        }
    }
    if lines.len() > rows {
        lines.truncate(rows.saturating_sub(1));
        lines.push([
            "and more".to_owned(),
            String::new(),
            "a taller terminal shows them".to_owned(),
        ]);
    }
    lines
}
