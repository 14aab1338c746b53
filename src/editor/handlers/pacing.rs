//! The pace panel, and refuges.

use super::ids::thing_meant;
use crate::editor::command::{Count, PlaceArg, RowStep};
use crate::editor::{Command, Editor, Mode, Outcome, PaceReport, PageRow};
use crate::sheet::words;
use crate::travel::pace::Beat;

pub(crate) fn pace(editor: &mut Editor) -> Outcome {
    if editor.open.pacing.shows_panel && !editor.input.is_unattended {
        editor.open.pacing.shut_panel();
        return Ok(());
    }
    open_panel(editor);
    let Some(report) = editor.open.pacing.report.as_ref().filter(|_| editor.input.is_unattended)
    else {
        return Ok(());
    };
    let mut lines = vec![report.summary.clone()];
    lines.extend((0..report.texts.len()).map(|index| row_in_words(report, index)));
    lines.extend(report.stretch.iter().map(|stretch| format!("no rest for {stretch}")));
    editor.show_page("Pace", lines.into_iter().map(PageRow::Text).collect())
}

fn open_panel(editor: &mut Editor) {
    if !editor.open.pacing.shows_panel {
        editor.open.shut_lists();
        editor.open.pacing.shows_panel = true;
    }
    if editor.input.is_unattended {
        editor.run_pace_job_now();
    }
}

/// `2. step 7: the pack: an ogre; forced; no refuge`.
fn row_in_words(report: &PaceReport, index: usize) -> String {
    let row = &report.pace.rows[index];
    let text = &report.texts[index];
    let mut parts = vec![text.title.clone(), row.remark()];
    if matches!(row.beat, Beat::Fight { .. }) {
        parts.extend(text.note.clone());
    }
    parts.retain(|part| !part.is_empty());
    format!("{}. step {}: {}", index + 1, row.steps, parts.join("; "))
}

/// A key that finds the panel shut only opens it, since its rows are yet to be found.
pub(crate) fn go_to_row(editor: &mut Editor, step: RowStep) -> Outcome {
    open_panel(editor);
    let pacing = &editor.open.pacing;
    let Some(report) = &pacing.report else { return Ok(()) };
    let rows = &report.pace.rows;
    let last = rows.len().checked_sub(1).ok_or_else(|| report.summary.clone())?;
    let from = pacing.row_at(editor.open.cursor).or(pacing.chosen_row).map(|it| it.min(last));
    let index = match (step, from) {
        (RowStep::Number(Count(number)), _) if number > rows.len() => {
            return Err(format!("the pace has only {}", words::count(rows.len(), "row")));
        }
        (RowStep::Number(Count(number)), _) => number - 1,
        (RowStep::Next, Some(from)) if from < last => from + 1,
        (RowStep::Next, _) => 0,
        (RowStep::Previous, Some(from @ 1..)) => from - 1,
        (RowStep::Previous, _) => last,
    };
    let thing = rows[index].thing;
    if editor.input.is_unattended {
        editor.say(row_in_words(report, index));
    }
    editor.open.pacing.chosen_row = Some(index);
    editor.open.pacing.hide_refuge();
    editor.open.jump_to_thing(thing)
}

/// Off a pack, or on the one whose refuge is shown, it hides the refuge.
pub(crate) fn refuge(editor: &mut Editor, place: Option<PlaceArg>) -> Outcome {
    let pack = match place {
        Some(_) => Some(thing_meant(editor, place)?),
        None => editor.open.pack_here(),
    };
    let shown = editor.open.pacing.fled_pack;
    if shown.is_some() && (pack.is_none() || pack == shown) {
        editor.open.pacing.hide_refuge();
        return Ok(());
    }
    let pack =
        pack.filter(|key| !editor.plan().thing(*key).members.is_empty()).ok_or_else(|| {
            let find = editor.key_for(&Command::Find);
            format!("a refuge is from a pack that has members; {find} finds one")
        })?;
    if editor.monster().is_some() {
        editor.input.mode = Mode::Draw;
    }
    editor.open.pacing.hide_refuge();
    editor.open.pacing.fled_pack = Some(pack);
    if !editor.input.is_unattended {
        return Ok(());
    }
    editor.run_pace_job_now();
    let mut lines = Vec::new();
    if let Some(report) = &editor.open.pacing.refuge {
        lines.push(format!("refuge {}", report.summary));
        for pursuer in &report.pursuers {
            lines.push(format!("{} {}: {}", pursuer.name, pursuer.fate, pursuer.reason));
        }
    }
    editor.open.pacing.hide_refuge();
    editor.show_page("Refuge", lines.into_iter().map(PageRow::Text).collect())
}
