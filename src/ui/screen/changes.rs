//! What differs from the last commit, in place of the list of faults.

use super::Area;
use super::canvas::Canvas;
use crate::editor::{ChangeReport, Editor};
use crate::look::{Glyph, Role};

/// Where they do not all fit, those round the cursor's show.
pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, report: &ChangeReport, area: Area) {
    canvas.fill(area, Role::Text);
    let here = report.at(editor.open.cursor);
    let rows = usize::from(area.height);
    let count = report.differences.len();
    if count == 0 {
        canvas.write(
            &mut area.rows().next().unwrap_or_default(),
            " nothing differs from the last commit",
            Role::Muted,
        );
    }
    let first = here.unwrap_or(0).saturating_sub(rows / 2).min(count.saturating_sub(rows));
    for (mut line, (index, (_, text))) in
        area.rows().zip(report.differences.iter().enumerate().skip(first))
    {
        let role = if Some(index) == here { Role::Chosen } else { Role::Text };
        canvas.fill(line, role);
        canvas.write(
            &mut line,
            &format!(" {} {}/{count} ", canvas.glyph(Glyph::Changed), index + 1),
            Role::Accent,
        );
        canvas.write(&mut line, &format!(" {text}"), role);
    }
    if report.revision != editor.open.checked.revision() {
        canvas.dim(area);
    }
}
