//! The bar at the top: the sheet, its floors and its faults.

use super::canvas::{Canvas, width};
use super::{Area, Span, cut_right};
use crate::checks::Verdict;
use crate::editor::command::{Count, FloorStep};
use crate::editor::{Command, Editor, Mouse};
use crate::look::{Glyph, Role};
use crate::sheet::{Severity, words};

pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, mut line: Area) {
    canvas.fill(line, Role::Bar);
    let tally = tally(canvas, editor);
    let mut right = cut_right(&mut line, tally.iter().map(|(_, text)| width(text)).sum());
    canvas.targets.clickable.push((right, Mouse::Command(Command::Faults)));
    let whole = right;
    for (role, text) in &tally {
        canvas.write(&mut right, text, *role);
    }
    if editor.open.checked.verdict() == Verdict::Stale {
        canvas.dim(whole);
    }

    let title_width = (width(&editor.open.title) + 1).min(line.width * 3 / 5);
    canvas.write_column(&mut line, title_width, &format!(" {}", editor.open.title), Role::Bar);
    canvas.write(
        &mut line,
        if editor.open.has_unsaved_work() { " [+] " } else { "     " },
        Role::Accent,
    );
    let sheet = editor.sheet();
    let here = sheet.floor_number(editor.open.cursor.floor);
    let tab = |number: usize, is_named: bool| match sheet.floors[number - 1]
        .heading
        .name
        .as_ref()
        .filter(|_| is_named)
    {
        Some(name) => format!(" {number} {name} "),
        None => format!(" {number} "),
    };
    // The other floors give up their names, and then their tabs, before this one does.
    let all_named = sheet.floors.len() < 12
        && (1..=sheet.floors.len()).map(|number| width(&tab(number, true))).sum::<u16>()
            <= line.width;
    let first = if all_named {
        1
    } else {
        here.saturating_sub(usize::from(line.width.saturating_sub(width(&tab(here, true))) / 8))
            .max(1)
    };
    for number in first..=sheet.floors.len() {
        let used = canvas.write(
            &mut line,
            &tab(number, all_named || number == here),
            if number == here { Role::Chosen } else { Role::Muted },
        );
        canvas
            .targets
            .clickable
            .push((used, Mouse::Command(Command::Floor(FloorStep::Number(Count(number))))));
    }
}

fn tally(canvas: &Canvas, editor: &Editor) -> Vec<Span> {
    let diagnostics = editor.open.checked.diagnostics();
    let is_unfolded = editor.open.view.is_unfolded;
    let counts = Severity::ALL
        .into_iter()
        .map(|it| {
            (it, diagnostics.count(it) + if is_unfolded { diagnostics.count_folded(it) } else { 0 })
        })
        .filter(|(_, count)| *count > 0);
    let more = if diagnostics.overflowed().is_empty() { "" } else { "+" };
    let is_slow = editor.is_waiting() && !editor.input.is_wait_brief;
    let mut spans: Vec<Span> = is_slow
        .then(|| (Role::Muted, format!(" checking play{} ", canvas.glyph(Glyph::Ellipsis))))
        .into_iter()
        .collect();
    let separator = canvas.glyph(Glyph::Separator);
    spans.extend(
        editor
            .open
            .view
            .filter
            .as_ref()
            .map(|filter| (Role::Muted, format!(" only {filter} {separator}"))),
    );
    spans.extend(counts.map(|(severity, count)| {
        (Role::of(severity), format!(" {} {count}{more} ", canvas.glyph(Glyph::of(severity))))
    }));
    let folded: usize =
        Severity::ALL.into_iter().map(|severity| diagnostics.count_folded(severity)).sum();
    if folded > 0 && !is_unfolded {
        spans.push((Role::Muted, format!("+{folded} folded ")));
    }
    if diagnostics.is_empty() {
        match editor.open.checked.open_question() {
            None => spans.push((
                Role::Good,
                format!(" {} {} ", canvas.glyph(Glyph::Good), all_clear(editor)),
            )),
            Some(question) if !question.is_pending() => {
                spans.push((Role::Muted, " not proven ".to_owned()))
            }
            Some(_) if is_slow => {}
            Some(_) => {
                spans.push((Role::Muted, format!(" checking{} ", canvas.glyph(Glyph::Ellipsis))))
            }
        }
    }
    spans
}

fn all_clear(editor: &Editor) -> String {
    let expects = &editor.sheet().expects;
    if !expects.is_empty() && expects.keys().all(|key| editor.open.checked.expectation_holds(*key))
    {
        words::count(expects.len(), "expectation")
    } else {
        "no faults".to_owned()
    }
}
