//! What takes the keys in front of the map.

use super::{Code, Editor, Form, Key, Menu, Mode, Mouse, Outcome, Prompt};

pub enum Overlay {
    Prompt(Prompt),
    Menu(Menu),
    Form(Form),
    Page(Page),
    Question(Question),
}

/// Text to read.
pub struct Page {
    pub title: String,
    pub rows: Vec<Row>,
    /// In lines of the screen, which keeps it within the text as it draws.
    pub scroll: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Row {
    Heading(String),
    Text(String),
    /// A short term, and what there is to say about it.
    Entry(String, String),
    /// Every glyph with its meaning, which only the theme can spell.
    Legend,
}

/// A choice made with one key. Esc chooses nothing.
pub struct Question {
    pub text: String,
    /// Each with its key, what it is called, and the command that it runs, if any.
    pub answers: Vec<(char, &'static str, Option<String>)>,
}

impl Overlay {
    /// Takes a key. The overlay has been lifted off the editor, and puts itself back unless it is done.
    pub(super) fn key(self, editor: &mut Editor, key: Key) -> Outcome {
        match self {
            // Alt edits by words. With any other key it means nothing here, and must not pass for that key alone.
            _ if key.alt && !(self.takes_text() && key.edits_a_word()) => editor.open(self),
            _ if key.is_cancel() => Ok(()),
            Self::Prompt(prompt) => prompt.key(editor, key),
            Self::Menu(menu) => menu.key(editor, key),
            Self::Form(form) => form.key(editor, key),
            Self::Page(mut page) => {
                let lines = match (key.code, key.typed()) {
                    (Code::Enter, _) | (_, Some('q' | '?')) => return Ok(()),
                    (Code::Down, _) | (_, Some('j')) => 1,
                    (Code::Up, _) | (_, Some('k')) => -1,
                    (Code::PageDown, _) | (_, Some(' ')) => editor.view.room.height as isize,
                    (Code::PageUp | Code::Backspace, _) => -(editor.view.room.height as isize),
                    (Code::Home, _) => isize::MIN,
                    (Code::End, _) => isize::MAX,
                    _ => 0,
                };
                page.scroll = page.scroll.saturating_add_signed(lines);
                editor.open(Self::Page(page))
            }
            Self::Question(question) => {
                let typed = key.typed().map(|character| character.to_ascii_lowercase());
                match question.answers.iter().find(|(answer, ..)| Some(*answer) == typed) {
                    Some((.., line)) => line.as_ref().map_or(Ok(()), |line| editor.run(line)),
                    None => editor.open(Self::Question(question)),
                }
            }
        }
    }

    pub(super) fn mouse(mut self, editor: &mut Editor, mouse: &Mouse) -> Outcome {
        match (&mut self, mouse) {
            (Self::Menu(menu), Mouse::Row(row)) => {
                menu.selected = *row;
                self.key(editor, Key::plain(Code::Enter))
            }
            (Self::Form(form), Mouse::Row(row)) => {
                form.select(*row);
                editor.open(self)
            }
            (Self::Menu(_) | Self::Page(_), Mouse::Scroll(by)) if by.y != 0 => {
                self.key(editor, Key::plain(if by.y > 0 { Code::Down } else { Code::Up }))
            }
            _ => editor.open(self),
        }
    }

    pub(super) fn takes_text(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::Menu(_) | Self::Form(_))
    }
}

impl Row {
    /// For a caller with no screen.
    pub fn plain(&self) -> String {
        match self {
            Self::Heading(text) | Self::Text(text) => text.clone(),
            Self::Entry(term, text) => format!("{term:<16} {text}"),
            Self::Legend => String::new(),
        }
    }
}

impl Editor {
    /// Puts an overlay in front. It cannot fail; the outcome is there so that a command can end with it.
    pub(super) fn open(&mut self, overlay: Overlay) -> Outcome {
        self.overlays.push(overlay);
        Ok(())
    }

    pub(super) fn show_page(&mut self, title: impl Into<String>, rows: Vec<Row>) -> Outcome {
        self.open(Overlay::Page(Page { title: title.into(), rows, scroll: 0 }))
    }

    pub(super) fn ask(&mut self, text: String, answers: Vec<(char, &'static str, Option<String>)>) -> Outcome {
        self.open(Overlay::Question(Question { text, answers }))
    }

    /// For a question that the user could not have seen coming. Keys that are typed already were not meant for it, so
    /// it waits for [`Editor::show_waiting_question`].
    pub(super) fn ask_when_idle(&mut self, text: String, answers: Vec<(char, &'static str, Option<String>)>) {
        self.waiting_question = Some(Question { text, answers });
    }

    /// Call it when no keys are waiting. The question opens unless the user is in the middle of something.
    pub fn show_waiting_question(&mut self) {
        if self.overlays.is_empty() && self.pending_keys().is_empty() && self.drag.is_none() {
            self.overlays.extend(self.waiting_question.take().map(Overlay::Question));
        }
    }

    /// Whether the next keys would mean something else if the sheet were replaced now.
    pub(super) fn is_busy(&self) -> bool {
        self.overlays.iter().any(|overlay| matches!(overlay, Overlay::Form(_)))
            || !matches!(self.mode, Mode::Draw | Mode::Monster)
            || self.drag.is_some()
    }
}
