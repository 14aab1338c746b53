//! A few labelled lines of input, which make one command.

use tui_input::Input;

use super::Picker;
use crate::editor::{Command, Outcome};
use crate::sheet::{Field, FieldType, Id, OwnField};

/// Makes a command of the rows that changed, each as its name and its text.
type Submit = dyn Fn(Vec<(String, String)>) -> Outcome<Command>;

pub struct Form {
    pub title: String,
    pub rows: Vec<FormRow>,
    /// How many of the rows show. Going past them shows the rest.
    pub shown: usize,
    pub selected: usize,
    pub picker: Picker,
    /// Why it could not be saved. It stays open, so that nothing typed is lost.
    pub error: Option<String>,
    /// Whether typing now would replace the row's text, because the cursor has only just come to
    /// it.
    pub is_untouched: bool,
    /// Whether the row is a list whose last word is finished, so that typing now starts another.
    pub ends_in_whole_word: bool,
    submit: Box<Submit>,
}

pub struct FormRow {
    pub name: String,
    pub input: Input,
    /// What an empty row means.
    pub hint: String,
    /// Stands after the text of a row that is not empty.
    pub remark: String,
    pub field: Option<ThingField>,
    /// What it held at first; `None` if it is sent whether or not it has changed.
    was: Option<String>,
}

/// The key of a thing that a row is for.
#[derive(Debug, Clone)]
pub enum ThingField {
    BuiltIn(Field),
    Own(OwnField),
}

impl ThingField {
    /// Whether it is typed as words with commas between.
    pub(crate) fn is_list(&self) -> bool {
        match self {
            Self::BuiltIn(field) => field.is_list(),
            Self::Own(field) => {
                field.is_list && matches!(field.holds, FieldType::Link | FieldType::Choice)
            }
        }
    }
}

impl FormRow {
    pub fn new(
        name: &str,
        value: String,
        hint: impl Into<String>,
        field: Option<ThingField>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            input: Input::new(value.clone()),
            hint: hint.into(),
            remark: String::new(),
            field,
            was: Some(value),
        }
    }

    pub(crate) fn always(name: &'static str, value: String) -> Self {
        Self { was: None, ..Self::new(name, value, "", None) }
    }

    /// Short values are replaced by typing, and text and lists are added to.
    fn is_replaced_by_typing(&self) -> bool {
        match &self.field {
            Some(ThingField::Own(field)) => !field.is_list && field.holds != FieldType::Text,
            field => {
                !(field.as_ref().is_some_and(ThingField::is_list)
                    || matches!(self.name.as_str(), "note" | "name" | "props"))
            }
        }
    }
}

impl Form {
    /// `first` is the row that the cursor starts in.
    pub fn new(
        title: String,
        rows: Vec<FormRow>,
        first: usize,
        submit: impl Fn(Vec<(String, String)>) -> Outcome<Command> + 'static,
    ) -> Self {
        let mut form = Self {
            title,
            shown: rows.len(),
            rows,
            selected: 0,
            picker: Picker::default(),
            error: None,
            is_untouched: false,
            ends_in_whole_word: false,
            submit: Box::new(submit),
        };
        form.select(first);
        form
    }

    pub(crate) fn fold_after(&mut self, rows: usize) {
        self.shown = rows.max(self.selected + 1);
    }

    pub fn select(&mut self, row: usize) {
        self.selected = row % self.rows.len();
        if self.selected >= self.shown {
            self.shown = self.rows.len();
        }
        self.is_untouched = self.rows[self.selected].is_replaced_by_typing();
        self.picker = Picker::default();
        self.finish_word();
    }

    /// Goes to the row that the error names, if that is another.
    pub(crate) fn select_refused_row(&mut self) {
        let is_named = |row: &FormRow| {
            self.error.as_ref().is_some_and(|it| it.starts_with(&format!("`{}`", row.name)))
        };
        if let Some(row) = self.rows.iter().position(is_named).filter(|row| *row != self.selected) {
            self.select(row);
        }
    }

    /// Takes the last word of the selected row as finished.
    pub(crate) fn finish_word(&mut self) {
        let row = &self.rows[self.selected];
        self.ends_in_whole_word = row.field.as_ref().is_some_and(ThingField::is_list)
            && row.input.value().ends_with(Id::admits);
    }

    /// A command for each row that has changed and can be read, so that a half-typed row spoils no
    /// other.
    pub(crate) fn commands_by_row(&self) -> Vec<Command> {
        let mut changed: Vec<_> =
            self.rows.iter().filter(|row| Some(row.input.value()) != row.was.as_deref()).collect();
        // The thing moves last, since the commands find it under the cursor.
        changed.sort_by_key(|row| row.name == Field::At.name());
        changed
            .iter()
            .filter_map(|row| {
                (self.submit)(vec![(row.name.clone(), row.input.value().to_owned())]).ok()
            })
            .collect()
    }

    /// `None` if nothing has changed.
    pub fn command(&self) -> Outcome<Option<Command>> {
        let mut changed = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            // Over a selection the squares may differ, so a row that was retyped unchanged still
            // counts.
            if Some(row.input.value()) != row.was.as_deref()
                || (row.field.is_none() && index == self.selected)
            {
                changed.push((row.name.to_owned(), row.input.value().to_owned()));
            }
        }
        (!changed.is_empty()).then(|| (self.submit)(changed)).transpose()
    }
}
