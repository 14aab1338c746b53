//! A few labelled lines of input. Saving runs one command with the rows that changed, as `key=value`.

use tui_input::Input;

use super::args::quote;
use super::complete::{self, Picker};
use super::{Code, Editor, Key, Outcome, Overlay};
use crate::sheet::Field;

pub struct Form {
    pub title: String,
    pub rows: Vec<FormRow>,
    pub selected: usize,
    pub picker: Picker,
    /// Why it could not be saved. It stays open, so that nothing typed is lost.
    pub error: Option<String>,
    /// Whether the row's text is as it was come to, so that typing a number replaces it.
    pub is_untouched: bool,
    command: &'static str,
}

pub struct FormRow {
    pub name: &'static str,
    pub input: Input,
    /// What an empty row means.
    pub hint: String,
    field: Option<Field>,
    /// What it held at first; `None` if it is sent whether or not it has changed.
    was: Option<String>,
}

impl FormRow {
    pub(super) fn new(name: &'static str, value: String, hint: impl Into<String>, field: Option<Field>) -> Self {
        Self { name, input: Input::new(value.clone()), hint: hint.into(), field, was: Some(value) }
    }

    pub(super) fn always(name: &'static str, value: String) -> Self {
        Self { was: None, ..Self::new(name, value, "", None) }
    }

    /// Short values are replaced by typing, and text and lists are added to.
    fn is_replaced_by_typing(&self) -> bool {
        !(self.field.is_some_and(Field::is_list) || matches!(self.name, "note" | "name" | "props"))
    }
}

impl Form {
    pub(super) fn select(&mut self, row: usize) {
        self.selected = row % self.rows.len();
        self.is_untouched = self.rows[self.selected].is_replaced_by_typing();
        self.picker = Picker::default();
    }

    pub(super) fn key(mut self, editor: &mut Editor, key: Key) -> Outcome {
        let (row, count) = (self.selected, self.rows.len());
        let is_untouched = std::mem::take(&mut self.is_untouched);
        match key.code {
            Code::Enter => return self.save(editor),
            Code::Char('s') if key.ctrl => return self.save(editor),
            Code::Tab if !self.picker.offers.is_empty() => {
                self.picker.cycle(&mut self.rows[row].input, key.shift);
                return editor.open(Overlay::Form(self));
            }
            Code::Tab if key.shift => self.select(row + count - 1),
            Code::Up => self.select(row + count - 1),
            Code::Down | Code::Tab => self.select(row + 1),
            _ => {
                if is_untouched && key.typed().is_some() {
                    self.rows[row].input.reset();
                }
                key.edit(&mut self.rows[row].input);
            }
        }
        self.reopen(editor)
    }

    fn reopen(mut self, editor: &mut Editor) -> Outcome {
        let row = &self.rows[self.selected];
        self.picker = row.field.map(|field| complete::for_field(editor, field, row.input.value())).unwrap_or_default();
        editor.open(Overlay::Form(self))
    }

    fn save(mut self, editor: &mut Editor) -> Outcome {
        // Over a selection the squares may differ, so a row that was retyped unchanged still counts.
        let is_meant = |(index, row): &(usize, &FormRow)| {
            Some(row.input.value()) != row.was.as_deref() || (row.field.is_none() && *index == self.selected)
        };
        let pairs: String = self
            .rows
            .iter()
            .enumerate()
            .filter(is_meant)
            .map(|(_, row)| format!(" {}={}", row.name, quote(row.input.value())))
            .collect();
        if pairs.is_empty() {
            return Ok(());
        }
        self.error = editor.run(&format!("{}{pairs}", self.command)).err();
        if self.error.is_some() { self.reopen(editor) } else { Ok(()) }
    }
}

impl Editor {
    /// `first` is the row that the cursor starts in.
    pub(super) fn open_form(
        &mut self,
        title: String,
        command: &'static str,
        rows: Vec<FormRow>,
        first: usize,
    ) -> Outcome {
        let mut form =
            Form { title, rows, selected: 0, picker: Picker::default(), error: None, is_untouched: false, command };
        form.select(first);
        form.reopen(self)
    }
}
