//! The list of faults under the map.

use super::canvas::Canvas;
use super::{Area, cut_top};
use crate::checks::{Fault, FaultRef, Verdict};
use crate::editor::{Editor, Mouse};
use crate::look::{Glyph, Role};
use crate::sheet::{Place, Severity, Sheet};
use crate::store::Project;

/// With a filter that few faults pass, the list looks no further than this on each frame.
const MOST_READ: usize = 5_000;

/// `here` is the fault under the cursor.
pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, here: Option<&Fault>, area: Area) {
    canvas.fill(area, Role::Text);
    let all = editor.open.checked.diagnostics();
    let rows = usize::from(area.height);
    let listed = |fault: &&Fault| editor.open.view.lists(fault);

    // Only the rows that show are read: those round the fault under the cursor, or else the first.
    let mut shown: Vec<&Fault> = match here.or(editor.open.focus.as_ref()) {
        None => all.iter().take(MOST_READ).filter(listed).take(rows).collect(),
        Some(middle) => {
            let onward: Vec<_> = all
                .current(middle)
                .into_iter()
                .chain(all.after(middle).take(MOST_READ).filter(listed))
                .take(rows)
                .collect();
            let wanted = (rows - onward.len()).max(rows.saturating_sub(1) / 2);
            let mut earlier: Vec<_> =
                all.before(middle).take(MOST_READ).filter(listed).take(wanted).collect();
            earlier.reverse();
            [earlier, onward].concat()
        }
    };
    // Infos share the list with the expectations that hold. Worse faults leave them only the rows
    // that are spare.
    let is_sound = all.count(Severity::Error) + all.count(Severity::Warning) == 0;
    let held = held_expectations(editor, rows);
    let at = here.and_then(|here| shown.iter().position(|fault| *fault == here)).unwrap_or(0);
    let room = rows - if is_sound { held.len().min(rows / 2) } else { 0 };
    shown.drain(..(at + 1).saturating_sub(room).min(shown.len()));
    shown.truncate(room);
    let mut rest = area;
    cut_top(&mut rest, shown.len() as u16);
    draw_all_clear(canvas, editor, shown.is_empty(), &held, rest);
    let sheet = editor.sheet();
    let place = |fault: &Fault| {
        let file = || {
            editor
                .open
                .checked
                .look_up(fault)
                .is_some_and(FaultRef::is_in_project)
                .then(|| Project::FILE_NAME.to_owned())
        };
        fault.at.map(|at| short_place(sheet, at)).or_else(file).unwrap_or_default()
    };
    let widest = |text: &dyn Fn(&Fault) -> usize| {
        shown.iter().map(|fault| text(fault)).max().unwrap_or(0) as u16 + 1
    };
    let place_width = widest(&|fault| place(fault).len());
    let code_width = widest(&|fault| fault.check.code.len()) + 1;
    for (mut line, found) in
        area.rows().zip(shown.iter().filter_map(|fault| editor.open.checked.look_up(fault)))
    {
        let fault = found.fault;
        let whole = line;
        canvas.targets.clickable.push((line, Mouse::Fault(fault.clone())));
        let role = if Some(fault) == here { Role::Chosen } else { Role::Text };
        canvas.fill(line, role);
        canvas.write(
            &mut line,
            &format!(" {} ", canvas.glyph(Glyph::of(fault.severity))),
            Role::of(fault.severity),
        );
        canvas.write_column(&mut line, place_width, &place(fault), role);
        canvas.write_column(
            &mut line,
            code_width,
            fault.check.code,
            if role == Role::Chosen { role } else { Role::Muted },
        );
        let text_role = if fault.is_folded() && role == Role::Text { Role::Muted } else { role };
        canvas.write(&mut line, &found.message().text, text_role);
        if let count @ 1.. = all.followers(fault) {
            canvas.write(&mut line, &format!("  causes {count} more"), Role::Muted);
        }
        if found.is_stale {
            canvas.dim(whole);
        }
    }
}

/// `4,2`, or `3:4,2` for floor 3 of several.
pub(super) fn short_place(sheet: &Sheet, at: Place) -> String {
    match sheet.floors.len() {
        1 => at.square.to_string(),
        _ => format!("{}:{}", sheet.floor_number(at.floor), at.square),
    }
}

/// The first few expectations that hold, in words.
fn held_expectations(editor: &Editor, most: usize) -> Vec<String> {
    let plan = editor.plan();
    let checked = &editor.open.checked;
    let held = plan
        .sheet()
        .expects
        .iter()
        .take(MOST_READ)
        .filter(|(key, _)| checked.expectation_holds(**key));
    held.take(most).map(|(_, expect)| plan.claim(expect)).collect()
}

fn draw_all_clear(
    canvas: &mut Canvas,
    editor: &Editor,
    is_list_empty: bool,
    held: &[String],
    area: Area,
) {
    let checked = &editor.open.checked;
    let mut lines = area.rows();
    let filter = editor
        .open
        .view
        .filter
        .as_ref()
        .filter(|_| is_list_empty && !checked.diagnostics().is_empty());
    if let Some((filter, mut line)) = filter.and_then(|filter| Some((filter, lines.next()?))) {
        canvas.write(
            &mut line,
            &format!(" no fault matches `{filter}`; :filter shows all"),
            Role::Muted,
        );
    }
    let question = checked.open_question();
    // A tick is only for a sheet with no question open.
    let (glyph, role) = match &question {
        None => (Glyph::Good, Role::Good),
        Some(question) if question.is_pending() => (Glyph::Ellipsis, Role::Muted),
        Some(_) => (Glyph::Separator, Role::Muted),
    };
    let mut texts = Vec::new();
    if checked.diagnostics().is_empty() {
        texts.push(match &question {
            None => ("no faults".to_owned(), Role::Text),
            Some(question) if question.is_pending() => ("checking".to_owned(), Role::Muted),
            Some(question) => (format!("not proven: {question}"), Role::Text),
        });
    }
    let label = if glyph == Glyph::Separator { "holds: " } else { "" };
    texts.extend(held.iter().map(|claim| (format!("{label}{claim}"), Role::Muted)));
    for (mut line, (text, text_role)) in lines.zip(texts) {
        canvas.write(&mut line, &format!(" {} ", canvas.glyph(glyph)), role);
        canvas.write(&mut line, &text, text_role);
    }
    if checked.verdict() == Verdict::Stale {
        canvas.dim(area);
    }
}
