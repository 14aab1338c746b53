//! The status line, and the messages that take its place or stand above the map.

use super::canvas::{Canvas, width, wrap};
use super::{Area, cut_left, cut_right};
use crate::editor::Preview;
use crate::editor::{Editor, Gesture, Mode, Outcome, Sought, TriggerGroup, hints};
use crate::look::{Glyph, Role};
use crate::sheet::{Place, Rect, Severity};
use crate::sight::Eye;

pub(crate) fn draw_message(
    canvas: &mut Canvas,
    area: Area,
    lines: &[String],
    severity: Option<Severity>,
) {
    let role = severity.map_or(Role::Bar, Role::callout);
    canvas.fill(area, role);
    if let Some(severity) = severity.filter(|_| !area.is_empty()) {
        canvas.stamp(
            area.x + 1,
            area.y,
            canvas.theme.glyph(Glyph::of(severity)),
            Role::of(severity),
        );
    }
    for (mut line, text) in area.rows().zip(lines) {
        cut_left(&mut line, 3);
        canvas.write(&mut line, text, role);
    }
}

pub(crate) fn draw(
    canvas: &mut Canvas,
    editor: &Editor,
    preview: Option<Outcome<Preview>>,
    whole: Area,
) {
    let mut line = whole;
    canvas.fill(line, Role::Bar);
    let mode = match editor.input.mode {
        _ if editor.open.vantage.is_some() => "first person",
        _ if editor.pen().is_some() => "walls",
        ref mode => mode.name(),
    };
    canvas.write(&mut line, &format!(" {} ", mode.to_uppercase()), Role::Badge);
    let (state, role) = match preview {
        Some(Ok(preview)) => (preview.summary, Role::Bar),
        Some(Err(refusal)) => (refusal, Role::Error),
        None => (state(editor), Role::Bar),
    };
    if let Some(status) = &editor.input.status {
        let severity = status.is_error.then_some(Severity::Error);
        if width(&status.text) + 4 <= line.width {
            return draw_message(canvas, line, std::slice::from_ref(&status.text), severity);
        }
        // A long message takes the rows above it, until the next key.
        let lines = wrap(&status.text, whole.width.saturating_sub(4));
        let rows = (lines.len() as u16).min(4).min(whole.bottom()) * whole.height;
        return draw_message(
            canvas,
            Area { y: whole.bottom() - rows, height: rows, ..whole },
            &lines,
            severity,
        );
    }
    canvas.write(&mut line, &format!(" {state} "), role);
    canvas.write(&mut line, &editor.input.pending.spelled(), Role::Accent);

    let mut hints = hints(editor);
    while hints.len() > 1 && hints_width(&hints) > line.width {
        hints.remove(hints.len() - 2);
    }
    draw_hints(canvas, &mut line, &hints);
}

pub(super) fn hints_width(hints: &[(String, &str)]) -> u16 {
    hints.iter().map(|(key, label)| width(key) + width(label) + 3).sum()
}

/// Each key with its label, at the right of a line.
pub(super) fn draw_hints(canvas: &mut Canvas, line: &mut Area, hints: &[(String, &str)]) {
    let mut right = cut_right(line, hints_width(hints));
    for (key, label) in hints {
        canvas.write(&mut right, &format!(" {key} "), Role::Accent);
        canvas.write(&mut right, &format!("{label} "), Role::Muted);
    }
}

/// What the mode is about just now.
fn state(editor: &Editor) -> String {
    if let Some((vantage, (body, at, _))) = editor.open.vantage.zip(editor.viewer()) {
        let crouched = if Eye::crouches(editor.plan(), &body, at) { ", crouched" } else { "" };
        let who = if body.class.is_some() { format!("{} at ", body.name) } else { String::new() };
        return format!("{who}{} facing {}{crouched}", at.square, vantage.facing.name());
    }
    let size_to = |from: Place| Rect::between(from.square, editor.open.cursor.square).size();
    match (&editor.input.mode, editor.open.selection) {
        (Mode::Point(Gesture::Room(from)), _) => {
            format!("{}; move to the far corner", size_to(*from))
        }
        (Mode::Point(Gesture::Connect(key)), _) => {
            format!("point at what to link the {} to", editor.plan().thing(*key).kind.name())
        }
        (Mode::Point(Gesture::Precede(key)), _) => {
            format!("point at what the {} comes before", editor.plan().thing(*key).kind_name())
        }
        (Mode::Point(Gesture::Group), _) => {
            editor.input.group.iter().map(TriggerGroup::prompt).collect()
        }
        (Mode::Point(Gesture::Stamp), _) => {
            editor.input.stamp.iter().map(|stamp| stamp.name.as_str()).collect()
        }
        (Mode::Point(_), _) => "point at where it goes".to_owned(),
        (Mode::Solving(Sought::WayOut), _) => "looking for a way out".to_owned(),
        (Mode::Solving(Sought::WayRound(_)), _) => "looking for a way round".to_owned(),
        (Mode::Chase(_), _) => "arrows move the party".to_owned(),
        (Mode::Replay(replay, _), _) => replay.body.name.to_string(),
        (Mode::Monster, _) => editor
            .open
            .monster
            .as_ref()
            .map(|monster| monster.body.name.to_string())
            .unwrap_or_default(),
        (Mode::Draw, Some(selection)) => match editor.open.selected_floors().len() {
            1 => format!("{} selected", selection.rect().size()),
            floors => format!("{} on {floors} floors selected", selection.rect().size()),
        },
        (Mode::Draw, None) if let Some(pen) = editor.pen() => pen.state(),
        (Mode::Draw, None) => {
            let height = editor
                .open
                .brush
                .levels
                .map(|(height, _)| format!(" at {height}"))
                .unwrap_or_default();
            format!("brush {}{height}", editor.open.brush.terrain.to_char())
        }
    }
}
