//! The user's `config.toml`.

use super::Keymap;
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

impl Config {
    pub fn read(settings: &Settings) -> Result<Self, ReadError> {
        let mut config = Self { keymap: Keymap::default().rebound(settings)?, ..Self::default() };
        for (key, value) in &settings.table {
            let outcome = words::choose("key", key, &["theme", "mouse", "keys"], |key| key).and_then(|key| match key {
                "theme" => value::text(value).map(|name| config.theme = name.to_owned()),
                "mouse" => value::truth(value).map(|wanted| config.mouse = wanted),
                _ => Ok(()),
            });
            outcome.map_err(|cause| settings.error_at(std::slice::from_ref(key), cause))?;
        }
        Ok(config)
    }
}
