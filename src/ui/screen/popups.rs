//! The overlay that has the keys: the command line, a menu, a form or a question.

use ratatui::layout::Position;
use tui_input::Input;

use super::canvas::{Canvas, width, wrap};
use super::map::cells_of;
use super::{Area, cut_bottom, cut_left, cut_top, pages, stamp};
use crate::editor::{Choice, Editor, Form, Menu, Mouse, Overlay, Picker, Prompt, Question};
use crate::look::{Glyph, Role};

/// How many offers a picker shows at once.
const OFFERS: u16 = 6;

pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, screen: Area) {
    let cursor = cells_of(&editor.open.view, canvas.targets.map, editor.open.cursor.square)
        .unwrap_or_default();
    let Some(overlay) = editor.input.overlays.last() else { return };
    canvas.targets.clickable.clear();
    match overlay {
        Overlay::Prompt(prompt) => draw_prompt(canvas, prompt, screen),
        Overlay::Menu(menu) => draw_menu(canvas, menu, screen),
        Overlay::Form(form) => draw_form(canvas, form, screen, cursor),
        Overlay::Question(question) => draw_question(canvas, question, screen),
        Overlay::Page(page) => pages::draw(canvas, page, screen),
    }
}

pub(crate) fn centred(screen: Area, width: u16, height: u16) -> Area {
    let width = width.min(screen.width);
    let height = height.min(screen.height);
    Area::new(
        screen.x + (screen.width - width) / 2,
        screen.y + (screen.height - height) / 2,
        width,
        height,
    )
}

/// The first of `count` rows to show in `rows` lines, so that `selected` does.
fn first_shown(selected: usize, count: usize, rows: u16) -> usize {
    selected.saturating_sub(usize::from(rows / 2)).min(count.saturating_sub(rows.into()))
}

/// A line being typed, scrolled so that the caret shows.
fn draw_input(canvas: &mut Canvas, input: &Input, mut line: Area, role: Role) {
    if line.is_empty() {
        return;
    }
    let caret =
        input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
    let starts = input.value()[..caret].char_indices().rev().map(|(at, _)| at);
    let start = starts
        .take_while(|at| width(&input.value()[*at..caret]) < line.width)
        .last()
        .unwrap_or(caret);
    canvas.targets.caret =
        Some(Position::new(line.x + width(&input.value()[start..caret]), line.y));
    canvas.write(&mut line, &input.value()[start..], role);
}

fn draw_offers(canvas: &mut Canvas, picker: &Picker, area: Area, role: Role) {
    let first = first_shown(picker.picked.unwrap_or(0), picker.suggestions.len(), area.height);
    let shown = || picker.suggestions.iter().enumerate().skip(first).take(area.height.into());
    let column = shown().map(|(_, (word, _))| width(word) + 3).max().unwrap_or(0);
    for (mut line, (index, (word, about))) in area.rows().zip(shown()) {
        let (role, faint) = if picker.picked == Some(index) {
            (Role::Chosen, Role::Chosen)
        } else {
            (role, Role::Muted)
        };
        canvas.fill(line, role);
        canvas.write_column(&mut line, column, &format!(" {word}"), role);
        canvas.write(&mut line, about, faint);
    }
}

fn draw_prompt(canvas: &mut Canvas, prompt: &Prompt, mut screen: Area) {
    let mut line = cut_bottom(&mut screen, 1);
    canvas.fill(line, Role::Bar);
    canvas.write(&mut line, ":", Role::Accent);
    draw_input(canvas, &prompt.input, line, Role::Bar);
    if let Some(command) = prompt.command() {
        let mut line = cut_bottom(&mut screen, 1);
        canvas.fill(line, Role::Panel);
        canvas.write(&mut line, &format!(" {}  ", command.usage()), Role::Accent);
        canvas.write(&mut line, command.doc(), Role::Muted);
    }
    let rows = prompt.picker.suggestions.len().min(OFFERS.into()) as u16;
    draw_offers(canvas, &prompt.picker, cut_bottom(&mut screen, rows), Role::Panel);
}

fn draw_menu(canvas: &mut Canvas, menu: &Menu, screen: Area) {
    let count = menu.shown().len();
    let rows = (menu.items().len().min(30) as u16).max(1).min(screen.height.saturating_sub(5));
    let picture_rows = stamp::rows_for(menu).min(screen.height.saturating_sub(rows.min(5) + 3));
    let mut inside = canvas.frame(
        centred(screen, (screen.width * 3 / 5).max(70), rows + 3 + picture_rows),
        &menu.title,
        "type to narrow, Enter chooses, Esc leaves",
    );
    let picture = cut_bottom(&mut inside, picture_rows);
    if let Some(Choice::Stamp(chosen)) = menu.shown().nth(menu.selected).map(|item| &item.choice) {
        stamp::draw(canvas, chosen, picture);
    }
    let mut line = cut_top(&mut inside, 1);
    canvas.write(&mut line, "> ", Role::Accent);
    draw_input(canvas, &menu.filter, line, Role::Panel);
    if count == 0 {
        canvas.write(
            &mut cut_top(&mut inside, 1),
            if menu.items().is_empty() { "  there are none" } else { "  nothing matches" },
            Role::Muted,
        );
    }
    let first = first_shown(menu.selected, count, inside.height);
    let shown = || menu.shown().enumerate().skip(first).take(inside.height.into());
    let column = shown()
        .map(|(_, item)| if item.detail.is_empty() { 0 } else { width(&item.label) + 4 })
        .max()
        .unwrap_or(0)
        .min(inside.width / 2);
    for (mut line, (index, item)) in inside.rows().zip(shown()) {
        let (role, faint) = if index == menu.selected {
            (Role::Chosen, Role::Chosen)
        } else {
            (Role::Panel, Role::Muted)
        };
        canvas.fill(line, role);
        canvas.targets.clickable.push((line, Mouse::Row(index)));
        canvas.write_column(
            &mut line,
            if item.detail.is_empty() { u16::MAX } else { column },
            &format!("  {}", item.label),
            role,
        );
        canvas.write(&mut line, &item.detail, faint);
    }
}

/// A form keeps to the half of a wide screen that the cursor is not in.
fn draw_form(canvas: &mut Canvas, form: &Form, screen: Area, cursor: Area) {
    const WIDTH: u16 = 64;
    let error = form.error.as_ref().map(|error| wrap(error, WIDTH - 6)).unwrap_or_default();
    let folded: Vec<_> = form.rows[form.shown..].iter().map(|row| row.name.as_str()).collect();
    let shown = form.shown + usize::from(!folded.is_empty());
    let room_for_offers = if form.rows.len() > 3 { OFFERS + 1 } else { 0 };
    let mut area = centred(screen, WIDTH, shown as u16 + error.len() as u16 + room_for_offers + 2);
    if screen.width >= 2 * WIDTH + 8 && area.intersects(cursor) {
        area.x =
            if cursor.x < screen.width / 2 { cursor.right() + 3 } else { cursor.x - WIDTH - 3 };
    }
    let footer = if form.picker.suggestions.is_empty() {
        "Up, Down: rows   Enter accepts   Esc discards"
    } else {
        "Tab picks   Up, Down: rows   Enter accepts   Esc discards"
    };
    let mut inside = canvas.frame(area, &form.title, footer);
    for (mut line, text) in cut_bottom(&mut inside, error.len() as u16).rows().zip(&error) {
        canvas.write(&mut line, text, Role::Error);
    }
    let label_width =
        form.rows.iter().map(|row| width(&row.name) + 2).max().unwrap_or(0).clamp(11, 24);
    for (index, row) in form.rows[..form.shown].iter().enumerate().skip(first_shown(
        form.selected,
        shown,
        inside.height,
    )) {
        let mut line = cut_top(&mut inside, 1);
        let is_selected = index == form.selected;
        canvas.targets.clickable.push((line, Mouse::Row(index)));
        canvas.write_column(
            &mut line,
            label_width,
            &row.name,
            if is_selected { Role::Accent } else { Role::Muted },
        );
        canvas.fill(line, if is_selected { Role::Bar } else { Role::Panel });
        if row.input.value().is_empty() {
            canvas.write(&mut { line }, &row.hint, Role::Faint);
        } else {
            let mut rest = line;
            cut_left(&mut rest, width(row.input.value()).max(3) + 2);
            canvas.write(&mut rest, &row.remark, Role::Muted);
        }
        if is_selected {
            draw_input(
                canvas,
                &row.input,
                line,
                if form.is_untouched { Role::Chosen } else { Role::Bar },
            );
        } else {
            canvas.write(&mut line, row.input.value(), Role::Panel);
        }
    }
    if !folded.is_empty() {
        let mut line = cut_top(&mut inside, 1);
        canvas.targets.clickable.push((line, Mouse::Row(form.shown)));
        canvas.write_column(&mut line, label_width, "more", Role::Faint);
        canvas.write(&mut line, &folded.join(", "), Role::Faint);
    }
    let mut rule = cut_top(&mut inside, 1);
    let dashes = canvas.glyph(Glyph::LineAcross).repeat(rule.width.into());
    canvas.write(&mut rule, &dashes, Role::Faint);
    cut_left(&mut inside, label_width - 1);
    draw_offers(canvas, &form.picker, inside, Role::Panel);
}

fn draw_question(canvas: &mut Canvas, question: &Question, screen: Area) {
    let columns = screen.width.min(62);
    let text: Vec<_> =
        question.text.lines().flat_map(|line| wrap(line, columns.saturating_sub(4))).collect();
    let answers = question
        .answers
        .iter()
        .map(|(key, label, _)| (key.to_string(), *label))
        .chain([("Esc".to_owned(), "not now")]);
    let mut inside = canvas.frame(
        centred(screen, columns, (text.len() + question.answers.len() + 4) as u16),
        "",
        "",
    );
    for line in &text {
        canvas.write(&mut cut_top(&mut inside, 1), line, Role::Panel);
    }
    cut_top(&mut inside, 1);
    for (mut line, (key, label)) in inside.rows().zip(answers) {
        canvas.write_column(&mut line, 5, &key, Role::Accent);
        canvas.write(&mut line, label, Role::Panel);
    }
}
