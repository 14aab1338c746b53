//! The pace panel, in place of the list of faults: a table, and a chart beside it.

use super::canvas::{Canvas, width};
use super::foot::draw_title;
use super::list::short_place;
use super::{Area, cut_bottom, cut_right, cut_top, pace_chart};
use crate::editor::command::{Count, RowStep};
use crate::editor::{Command, Editor, Mouse, PaceReport};
use crate::look::{Glyph, Role};
use crate::sheet::words;
use crate::travel::pace::{Aside, Beat, PaceRow};
use crate::travel::play::Necessity;

/// The height of the panel on a screen that has room for all of it.
pub(crate) const MOST_ROWS: usize = 13;
/// In a narrower panel the table has all the room.
const LEAST_FOR_CHART: u16 = 70;
/// A table this wide has room for each row's stage and square.
const WIDE_TABLE: u16 = 80;
/// A panel this tall has room for the longest stretch in full.
const TALL: u16 = 10;

/// A column of the table, before the title that takes the rest of each line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PaceField {
    Step,
    Aside,
    Stage,
    Loot,
    What,
    At,
}

pub(crate) fn role_of(necessity: Necessity) -> Role {
    match necessity {
        Necessity::Forced => Role::Error,
        Necessity::Optional | Necessity::NoWayOut => Role::Muted,
        Necessity::NotProven => Role::Warning,
    }
}

/// What a click on a row does.
pub(super) fn click_on(index: usize) -> Mouse {
    Mouse::Command(Command::PaceRow(RowStep::Number(Count(index + 1))))
}

pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, whole: Area) {
    canvas.fill(whole, Role::Text);
    let mut area = whole;
    let pacing = &editor.open.pacing;
    let waiting = format!("looking for a winning play{}", canvas.glyph(Glyph::Ellipsis));
    let summary = pacing.report.as_ref().map_or(&waiting, |report| &report.summary);
    let keys = [
        (editor.key_for(&Command::PaceRow(RowStep::Next)), "next"),
        (editor.key_for(&Command::PaceRow(RowStep::Previous)), "previous"),
        (editor.key_for(&Command::Pace), "shut"),
    ];
    draw_title(canvas, cut_top(&mut area, 1), "pace", summary, &keys);
    let Some(report) = &pacing.report else { return };
    if !report.pace.rows.is_empty() {
        let here = pacing.row_at(editor.open.cursor);
        if whole.height >= TALL {
            draw_findings(canvas, report, cut_bottom(&mut area, 1));
        }
        if area.width >= LEAST_FOR_CHART {
            let columns = area.width * 7 / 20;
            pace_chart::draw(canvas, &report.pace, here, cut_right(&mut area, columns));
        }
        draw_table(canvas, editor, report, here, area);
    }
    if report.revision != editor.open.checked.revision() {
        canvas.dim(whole);
    }
}

fn draw_findings(canvas: &mut Canvas, report: &PaceReport, mut line: Area) {
    canvas.fill(line, Role::Panel);
    if report.cornered > 0 {
        let text = format!(" no refuge from {} ", words::count(report.cornered, "forced fight"));
        canvas.write(&mut cut_right(&mut line, width(&text)), &text, Role::Warning);
    }
    if let Some(stretch) = &report.stretch {
        canvas.write(&mut line, " no rest for ", Role::Muted);
        canvas.write(&mut line, stretch, Role::Panel);
    }
}

/// Where the rows do not all fit, those round the cursor's show, or round the one last gone to.
fn draw_table(
    canvas: &mut Canvas,
    editor: &Editor,
    report: &PaceReport,
    here: Option<usize>,
    mut area: Area,
) {
    let rows = &report.pace.rows;
    let mut heading = cut_top(&mut area, 1);
    let room = usize::from(area.height);
    let middle = here.or(editor.open.pacing.chosen_row).unwrap_or(0);
    let first = middle.saturating_sub(room / 2).min(rows.len().saturating_sub(room));
    let shown = first..rows.len().min(first + room);

    let mut fields = Vec::new();
    for field in [
        PaceField::Step,
        PaceField::Aside,
        PaceField::Stage,
        PaceField::Loot,
        PaceField::What,
        PaceField::At,
    ] {
        if area.width >= WIDE_TABLE || !matches!(field, PaceField::Stage | PaceField::At) {
            // The last row has the largest numbers, so the columns seldom shift as it scrolls.
            let measured = rows[shown.clone()].iter().chain(rows.last());
            let cells = measured.map(|row| width(&field.text(editor, row)));
            fields.push((field, cells.max().unwrap_or(0).max(width(field.heading()))));
        }
    }
    for (field, columns) in &fields {
        canvas.write(&mut heading, &field.padded(field.heading(), *columns), Role::Muted);
    }
    if rows.len() > room {
        let range = format!("{}-{} of {} ", first + 1, shown.end, rows.len());
        canvas.write(&mut cut_right(&mut heading, width(&range)), &range, Role::Faint);
    }
    for (mut line, index) in area.rows().zip(shown) {
        let row = &rows[index];
        canvas.targets.clickable.push((line, click_on(index)));
        let plain = match row.aside {
            _ if here == Some(index) => Role::Chosen,
            Some(_) => Role::Muted,
            None => Role::Text,
        };
        if plain == Role::Chosen {
            canvas.fill(line, plain);
        }
        for (field, columns) in &fields {
            let role = match (field, row.beat) {
                (PaceField::What, Beat::Fight { necessity: Necessity::Optional, .. }) => plain,
                (PaceField::What, Beat::Fight { necessity, .. }) => role_of(necessity),
                (PaceField::What, Beat::Rest) => Role::Good,
                (PaceField::What, Beat::TimedGate { spare: 0 }) => Role::Warning,
                _ => plain,
            };
            canvas.write(&mut line, &field.padded(&field.text(editor, row), *columns), role);
        }
        let text = &report.texts[index];
        let title = text.title.strip_prefix("the ").unwrap_or(&text.title);
        canvas.write(&mut line, &format!("  {title}"), plain);
        if let Some(note) = text.note.as_ref().filter(|it| width(it) + 2 <= line.width) {
            let is_cornered = matches!(row.beat, Beat::Fight { necessity: Necessity::Forced, .. })
                && report.pace.refuge(row.thing).is_none();
            let role = if is_cornered { Role::Warning } else { Role::Muted };
            canvas.write(&mut line, &format!("  {note}"), role);
        }
    }
}

impl PaceField {
    fn heading(self) -> &'static str {
        ["step", "aside", "stage", "loot", "what  threat", "at"][self as usize]
    }

    fn text(self, editor: &Editor, row: &PaceRow) -> String {
        match (self, row.beat) {
            (Self::Step, _) => row.steps.to_string(),
            (Self::Aside, _) => match row.aside.map(Aside::steps) {
                None => String::new(),
                Some(Some(steps)) => format!("+{steps}"),
                Some(None) => "+?".to_owned(),
            },
            (Self::Stage, _) => row.stage.map(|it| (it + 1).to_string()).unwrap_or_default(),
            (Self::Loot, _) => format!("{}/{}", row.loot.taken, row.loot.offered),
            (Self::What, Beat::Fight { threat, necessity }) => {
                format!("{:<8} {:>3}", necessity.name(), threat.to_string())
            }
            (Self::What, Beat::TimedGate { spare }) => format!("{spare} to spare"),
            (Self::What, beat) => beat.name().to_owned(),
            // A stale row may be on a floor that is gone.
            (Self::At, _) if editor.sheet().floor(row.place.floor).is_none() => String::new(),
            (Self::At, _) => short_place(editor.sheet(), row.place),
        }
    }

    /// Numbers stand to the right, and words to the left.
    fn padded(self, text: &str, columns: u16) -> String {
        let columns = usize::from(columns);
        match self {
            Self::What | Self::At => format!("  {text:<columns$}"),
            _ => format!(" {text:>columns$}"),
        }
    }
}
