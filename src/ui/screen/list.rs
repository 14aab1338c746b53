//! The list of faults under the map.

use super::Area;
use super::canvas::Canvas;
use crate::checks::{Fault, FaultRef, Verdict};
use crate::editor::{Editor, Mouse};
use crate::look::{Glyph, Role};
use crate::store::Project;

/// With a filter that few faults pass, the list looks no further than this on each frame.
const MOST_READ: usize = 5_000;

/// `here` is the fault under the cursor.
pub fn draw(canvas: &mut Canvas, editor: &Editor, here: Option<&Fault>, area: Area) {
    canvas.fill(area, Role::Text);
    let (all, rows) = (editor.open.checked.diagnostics(), usize::from(area.height));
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
            let mut earlier: Vec<_> = all.before(middle).take(MOST_READ).filter(listed).take(wanted).collect();
            earlier.reverse();
            [earlier, onward].concat()
        }
    };
    shown.truncate(rows);
    if shown.is_empty() {
        return draw_all_clear(canvas, editor, area);
    }
    let sheet = editor.sheet();
    let place = |fault: &Fault| {
        let floor = |at: crate::sheet::Place| {
            if sheet.floors.len() > 1 { format!("{}:", sheet.floor_number(at.floor)) } else { String::new() }
        };
        let file = || {
            editor
                .open
                .checked
                .look_up(fault)
                .is_some_and(FaultRef::is_in_project)
                .then(|| Project::FILE_NAME.to_owned())
        };
        fault.at.map(|at| format!("{}{}", floor(at), at.square)).or_else(file).unwrap_or_default()
    };
    let widest = |text: &dyn Fn(&Fault) -> usize| shown.iter().map(|fault| text(fault)).max().unwrap_or(0) as u16 + 1;
    let (place_width, code_width) = (widest(&|fault| place(fault).len()), widest(&|fault| fault.check.code.len()) + 1);
    for (mut line, found) in area.rows().zip(shown.iter().filter_map(|fault| editor.open.checked.look_up(fault))) {
        let (fault, whole) = (found.fault, line);
        canvas.targets.clickable.push((line, Mouse::Fault(fault.clone())));
        let role = if Some(fault) == here { Role::Chosen } else { Role::Text };
        canvas.fill(line, role);
        canvas.write(&mut line, &format!(" {} ", canvas.glyph(Glyph::of(fault.severity))), Role::of(fault.severity));
        canvas.write_column(&mut line, place_width, &place(fault), role);
        canvas.write_column(
            &mut line,
            code_width,
            fault.check.code,
            if role == Role::Chosen { role } else { Role::Muted },
        );
        canvas.write(&mut line, &found.message().text, role);
        if found.is_stale {
            canvas.dim(whole);
        }
    }
}

fn draw_all_clear(canvas: &mut Canvas, editor: &Editor, area: Area) {
    let mut lines = area.rows();
    let Some(mut first) = lines.next() else { return };
    if let Some(filter) = editor.open.view.filter.as_ref().filter(|_| !editor.open.checked.diagnostics().is_empty()) {
        canvas.write(&mut first, &format!(" no fault matches `{filter}`; :filter shows all"), Role::Muted);
    } else if editor.open.checked.verdict() != Verdict::None {
        let tick = format!(" {} ", canvas.glyph(Glyph::Good));
        let is_checked = editor.plan().rules().checks.get("expectation").is_none_or(|(level, _)| level.is_some());
        let claims = editor.sheet().expects.values().filter(|_| is_checked).map(|expect| (expect.claim(), Role::Muted));
        for (mut line, (text, role)) in
            area.rows().zip(std::iter::once(("no faults".to_owned(), Role::Text)).chain(claims))
        {
            canvas.write(&mut line, &tick, Role::Good);
            canvas.write(&mut line, &text, role);
        }
        if editor.open.checked.verdict() == Verdict::Stale {
            canvas.dim(area);
        }
    }
}
