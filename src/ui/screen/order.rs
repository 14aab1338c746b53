//! The order in which the dungeon unlocks, in place of the list of faults.

use super::canvas::{Canvas, width};
use super::{Area, cut_left};
use crate::editor::{Editor, OrderReport};
use crate::look::{Role, Style};
use crate::travel::play::Necessity;

/// Where the stages do not all fit, those round the cursor's show.
pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, report: &OrderReport, area: Area) {
    canvas.fill(area, Role::Text);
    let here = report.order.as_ref().and_then(|order| order.stage(editor.open.cursor));
    let rows = usize::from(area.height);
    let first =
        here.unwrap_or(0).saturating_sub(rows / 2).min(report.lines.len().saturating_sub(rows));
    let fights = editor.open.fights_by_stage();
    let counted = |(sort, count): &(Necessity, usize)| format!(" {count} {} ", sort.name());
    let width_of = |stage: &Vec<_>| stage.iter().map(|it| width(&counted(it))).sum::<u16>();
    let fights_width = fights.iter().skip(first).take(rows).map(width_of).max().unwrap_or(0);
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
        let mut column = cut_left(&mut line, fights_width);
        for count in &fights[stage] {
            canvas.write(&mut column, &counted(count), super::pace::role_of(count.0));
        }
        canvas.write(&mut line, &format!(" {text}"), role);
    }
    let are_fights_stale = editor.pack_verdicts().is_some_and(|it| it.is_stale);
    if report.revision != editor.open.checked.play_revision() || are_fights_stale {
        canvas.dim(area);
    }
}
