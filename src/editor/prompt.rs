//! The `:` line, with completion and history.

use tui_input::Input;

use super::commands::{self, Command};
use super::complete::{self, Picker};
use super::{Code, Editor, Key, Outcome, Overlay};

pub struct Prompt {
    pub input: Input,
    pub picker: Picker,
    /// How many lines back in the history it shows.
    back: usize,
}

impl Prompt {
    pub(super) fn new(editor: &Editor, text: String) -> Self {
        Self { picker: complete::for_line(editor, &text), input: Input::new(text), back: 0 }
    }

    /// The command whose arguments are being typed.
    pub fn command(&self) -> Option<&'static Command> {
        commands::named(self.input.value().trim_start().split_once(' ')?.0).ok()
    }

    pub(super) fn key(mut self, editor: &mut Editor, key: Key) -> Outcome {
        match key.code {
            Code::Enter => {
                let line = self.input.value().trim().to_owned();
                if line.is_empty() {
                    return Ok(());
                }
                editor.typed_lines.retain(|earlier| *earlier != line);
                editor.typed_lines.push(line.clone());
                return editor.run(&line);
            }
            Code::Backspace if self.input.value().is_empty() => return Ok(()),
            Code::Tab => {
                self.picker.cycle(&mut self.input, key.shift);
                // With only one way to go on, the next Tab goes further: into a folder, or to a key's values.
                if self.picker.offers.len() == 1 && self.input.value().ends_with(['/', '=']) {
                    self.picker = complete::for_line(editor, self.input.value());
                }
            }
            Code::Up | Code::Down => {
                let back = if key.code == Code::Up {
                    (self.back + 1).min(editor.typed_lines.len())
                } else {
                    self.back.saturating_sub(1)
                };
                let line = editor.typed_lines.get(editor.typed_lines.len() - back).cloned();
                self = Self { back, ..Self::new(editor, line.unwrap_or_default()) };
            }
            _ if key.edit(&mut self.input) => self.picker = complete::for_line(editor, self.input.value()),
            _ => {}
        }
        editor.open(Overlay::Prompt(self))
    }
}
