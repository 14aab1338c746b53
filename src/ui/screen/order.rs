//! The order in which the dungeon unlocks, in place of the list of faults.

use super::Area;
use super::canvas::Canvas;
use crate::editor::{Editor, OrderReport};
use crate::look::{Role, Style};

/// Where the stages do not all fit, those round the cursor's show.
pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, report: &OrderReport, area: Area) {
    canvas.fill(area, Role::Text);
    let here = report.order.as_ref().and_then(|order| order.stage(editor.open.cursor));
    let rows = usize::from(area.height);
    let first =
        here.unwrap_or(0).saturating_sub(rows / 2).min(report.lines.len().saturating_sub(rows));
    for (mut line, (stage, text)) in area.rows().zip(report.lines.iter().enumerate().skip(first)) {
        let role = if Some(stage) == here { Role::Chosen } else { Role::Text };
        canvas.fill(line, role);
        if report.order.is_some() {
            let hue = Style { bold: true, ..canvas.theme.style(Role::hue(stage)) };
            canvas.write_styled(
                &mut line,
                &format!(" {:>2}/{} ", stage + 1, report.lines.len()),
                hue,
            );
        }
        canvas.write(&mut line, &format!(" {text}"), role);
    }
    if report.revision != editor.open.checked.play_revision() {
        canvas.dim(area);
    }
}
