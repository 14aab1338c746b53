//! Keys and clicks in an overlay. It has been taken off the editor, and is shown again unless it is
//! finished.

use super::Mouse;
use crate::editor::{
    Choice, Code, Command, Editor, Form, Key, Menu, Outcome, Overlay, Page, Prompt, Question,
    complete,
};

/// How many items Page Up and Page Down move in a menu.
const MENU_PAGE: usize = 10;

pub(crate) fn key(editor: &mut Editor, overlay: Overlay, key: Key) -> Outcome {
    match overlay {
        // Alt edits by words. With any other key it means nothing here, and must not pass for that
        // key alone.
        _ if key.alt && !(overlay.takes_text() && key.edits_a_word()) => editor.show(overlay),
        _ if key.is_cancel() => Ok(()),
        Overlay::Prompt(prompt) => prompt_key(editor, prompt, key),
        Overlay::Menu(menu) => menu_key(editor, menu, key),
        Overlay::Form(form) => form_key(editor, form, key),
        Overlay::Page(page) => page_key(editor, page, key),
        Overlay::Question(question) => question_key(editor, question, key),
    }
}

pub(crate) fn mouse(editor: &mut Editor, mut overlay: Overlay, mouse: &Mouse) -> Outcome {
    match (&mut overlay, mouse) {
        (Overlay::Menu(menu), Mouse::Row(row)) => {
            menu.selected = *row;
            key(editor, overlay, Key::plain(Code::Enter))
        }
        (Overlay::Form(form), Mouse::Row(row)) => {
            form.select(*row);
            editor.show(overlay)
        }
        (Overlay::Menu(_) | Overlay::Page(_), Mouse::Scroll(by)) if by.y != 0 => {
            key(editor, overlay, Key::plain(if by.y > 0 { Code::Down } else { Code::Up }))
        }
        _ => editor.show(overlay),
    }
}

fn choose(editor: &mut Editor, choice: Choice) -> Outcome {
    match choice {
        Choice::Nothing => {}
        Choice::Run(command) => editor.run(&command)?,
        Choice::Confirm(effect) => editor.request(effect)?,
        Choice::Thing(key) => {
            editor.open.jump_to_thing(key).and_then(|()| editor.settle_view(false, true))?
        }
        Choice::Stamp(stamp) => crate::editor::handlers::stamps::point_with(editor, stamp)?,
        Choice::Fault(fault) => {
            editor.show_fault(fault);
            editor.settle_view(false, true)?;
        }
    }
    Ok(())
}

fn prompt_key(editor: &mut Editor, mut prompt: Prompt, key: Key) -> Outcome {
    let history = &mut editor.user.line_history;
    match key.code {
        Code::Enter => {
            let line = prompt.input.value().trim();
            if line.is_empty() {
                return Ok(());
            }
            history.retain(|earlier| earlier != line);
            history.push(line.to_owned());
            return editor.run(&line.parse()?);
        }
        Code::Backspace if prompt.input.value().is_empty() => return Ok(()),
        Code::Tab => {
            prompt.picker.cycle(&mut prompt.input, key.shift);
            // With only one suggestion, the next Tab goes further: into a folder, or to a key's
            // values.
            if prompt.picker.suggestions.len() == 1 && prompt.input.value().ends_with(['/', '=']) {
                prompt.picker = complete::for_line(editor, prompt.input.value());
            }
        }
        Code::Up | Code::Down => {
            let back = if key.code == Code::Up {
                (prompt.back + 1).min(history.len())
            } else {
                prompt.back.saturating_sub(1)
            };
            let line = history.get(history.len() - back).cloned().unwrap_or_default();
            prompt = Prompt { back, ..complete::prompt(editor, line) };
        }
        _ if key.edit(&mut prompt.input) => {
            prompt.picker = complete::for_line(editor, prompt.input.value())
        }
        _ => {}
    }
    editor.show(Overlay::Prompt(prompt))
}

fn menu_key(editor: &mut Editor, mut menu: Menu, key: Key) -> Outcome {
    let count = menu.shown().len().max(1);
    match key.code {
        Code::Enter if let Some(item) = menu.shown().nth(menu.selected) => {
            return choose(editor, item.choice.clone());
        }
        Code::Tab if key.shift => menu.selected = (menu.selected + count - 1) % count,
        Code::Up => menu.selected = (menu.selected + count - 1) % count,
        Code::Down | Code::Tab => menu.selected = (menu.selected + 1) % count,
        Code::PageUp => menu.selected = menu.selected.saturating_sub(MENU_PAGE),
        Code::PageDown => menu.selected = (menu.selected + MENU_PAGE).min(count - 1),
        _ if key.edit(&mut menu.filter) => menu.narrow(),
        _ => {}
    }
    editor.show(Overlay::Menu(menu))
}

fn form_key(editor: &mut Editor, mut form: Form, key: Key) -> Outcome {
    let row = form.selected;
    let count = form.rows.len();
    let is_untouched = std::mem::take(&mut form.is_untouched);
    let ends_in_whole_word = std::mem::take(&mut form.ends_in_whole_word);
    let is_save = key.ctrl && key.code == Code::Char('s');
    match key.code {
        _ if is_save || key.code == Code::Enter => {
            form.error = form
                .command()
                .and_then(|command| command.map_or(Ok(()), |command| editor.run(&command)))
                .err();
            if form.error.is_none() {
                let is_done = editor.effects.is_empty() && editor.input.overlays.is_empty();
                return if is_save && is_done { editor.run(&Command::Write(None)) } else { Ok(()) };
            }
            form.select_refused_row();
        }
        Code::Tab if !form.picker.suggestions.is_empty() => {
            form.picker.cycle(&mut form.rows[row].input, key.shift);
            form.finish_word();
            return editor.show(Overlay::Form(form));
        }
        Code::Tab if key.shift => form.select(row + count - 1),
        Code::Up => form.select(row + count - 1),
        Code::Down | Code::Tab => form.select(row + 1),
        _ => {
            if is_untouched && key.typed().is_some() {
                form.rows[row].input.reset();
            }
            if ends_in_whole_word && key.typed().is_some_and(char::is_alphanumeric) {
                form.rows[row].input = format!("{}, ", form.rows[row].input.value()).into();
            }
            key.edit(&mut form.rows[row].input);
        }
    }
    editor.show(complete::form(editor, form))
}

fn page_key(editor: &mut Editor, mut page: Page, key: Key) -> Outcome {
    let screenful = editor.open.view.room.height as isize;
    let lines = match (key.code, key.typed()) {
        (Code::Enter, _) | (_, Some('q' | '?')) => return Ok(()),
        (Code::Down, _) | (_, Some('j')) => 1,
        (Code::Up, _) | (_, Some('k')) => -1,
        (Code::PageDown, _) | (_, Some(' ')) => screenful,
        (Code::PageUp | Code::Backspace, _) => -screenful,
        (Code::Home, _) => isize::MIN,
        (Code::End, _) => isize::MAX,
        _ => 0,
    };
    page.scroll = page.scroll.saturating_add_signed(lines);
    editor.show(Overlay::Page(page))
}

fn question_key(editor: &mut Editor, question: Question, key: Key) -> Outcome {
    let typed = key.typed().map(|character| character.to_ascii_lowercase());
    match question.answers.iter().find(|(answer, ..)| Some(*answer) == typed) {
        Some((.., choice)) => choose(editor, choice.clone()),
        None => editor.show(Overlay::Question(question)),
    }
}
