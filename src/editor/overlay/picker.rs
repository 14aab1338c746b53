//! The suggestions for the word that is being typed.

use tui_input::Input;

/// A word, and a short description of it.
pub(crate) type Suggestion = (String, String);

#[derive(Debug, Default)]
pub struct Picker {
    /// The text before that word.
    stem: String,
    /// What closes the word, such as a link's brace.
    closing: &'static str,
    pub suggestions: Vec<Suggestion>,
    pub picked: Option<usize>,
}

impl Picker {
    /// Keeps the suggestions that hold the part of `text` from `start` on. With `keeps_all`, a word
    /// that is already whole keeps every suggestion, so that Tab can change it.
    pub fn new(
        text: &str,
        start: usize,
        mut suggestions: Vec<Suggestion>,
        keeps_all: bool,
    ) -> Self {
        let stem = text[..start].to_owned();
        let typed = text[start..].to_lowercase();
        let picked = suggestions
            .iter()
            .position(|(word, _)| word.to_lowercase() == typed)
            .filter(|_| keeps_all);
        if picked.is_none() {
            suggestions.retain(|(word, _)| word.to_lowercase().contains(&typed));
            suggestions.sort_by_key(|(word, _)| !word.to_lowercase().starts_with(&typed));
        }
        Self { stem, closing: "", suggestions, picked }
    }

    pub(crate) fn closed_by(self, closing: &'static str) -> Self {
        Self { closing, ..self }
    }

    /// Puts the next suggestion into the input.
    pub fn cycle(&mut self, input: &mut Input, backward: bool) {
        let count = self.suggestions.len();
        if count > 0 {
            let next = self.picked.map_or(if backward { count - 1 } else { 0 }, |picked| {
                (picked + if backward { count - 1 } else { 1 }) % count
            });
            self.picked = Some(next);
            *input =
                Input::new(format!("{}{}{}", self.stem, self.suggestions[next].0, self.closing));
        }
    }
}
