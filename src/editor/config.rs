//! The user's `config.toml`.

use super::{Keymap, Outcome};
use crate::sheet::{value, words};
use crate::text::{ReadError, Settings};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Config {
    pub theme: String,
    /// Off, the terminal keeps the mouse for selecting text.
    pub mouse: bool,
    pub keymap: Keymap,
}

impl Default for Config {
    fn default() -> Self {
        Self { theme: "dark".to_owned(), mouse: true, keymap: Keymap::default() }
    }
}

/// What is wrong in a config file, each with the path of its key.
#[derive(Debug, Default)]
pub(super) struct Mistakes(Vec<(Vec<String>, String)>);

impl Config {
    /// All that can be used of a file, and its mistakes in the order of their lines.
    pub fn read(settings: &Settings) -> (Self, Vec<ReadError>) {
        let (mut config, mut mistakes) = (Self::default(), Mistakes::default());
        for (key, value) in &settings.table {
            let outcome = words::choose("key", key, &["theme", "mouse", "keys"], |key| key).and_then(|key| {
                match key {
                    "theme" => config.theme = value::text(value)?.to_owned(),
                    "mouse" => config.mouse = value::truth(value)?,
                    _ => config.keymap.rebind(value, &mut mistakes),
                }
                Ok(())
            });
            mistakes.note(&[key], outcome);
        }
        (config, mistakes.locate(settings))
    }
}

impl Mistakes {
    /// Keeps the error, or returns the value.
    pub fn note<T>(&mut self, path: &[&str], outcome: Outcome<T>) -> Option<T> {
        outcome.map_err(|cause| self.0.push((path.iter().map(|key| (*key).to_owned()).collect(), cause))).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn locate(self, settings: &Settings) -> Vec<ReadError> {
        let positions = settings.positions(self.0.iter().map(|(path, _)| path.as_slice()));
        let mut errors: Vec<_> =
            positions.into_iter().zip(self.0).map(|(position, (_, cause))| ReadError { position, cause }).collect();
        errors.sort_by_key(|error| error.position);
        errors
    }
}
