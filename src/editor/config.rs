//! The user's `config.toml`.

use super::command::{KindName, MonsterName, ThemeName};
use super::kinds::kinds;
use super::{Command, Keymap, Outcome};
use crate::sheet::{Kind, Rules, value, words};
use crate::text::{Position, ReadError, Settings};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Config {
    pub theme: String,
    /// Where the file names the theme.
    pub theme_position: Option<Position>,
    /// Off, the terminal keeps the mouse for selecting text.
    pub mouse: bool,
    pub keymap: Keymap,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            theme: "dark".to_owned(),
            theme_position: None,
            mouse: true,
            keymap: Keymap::default(),
        }
    }
}

/// The names that a binding's command can be checked against before its key is pressed.
#[derive(Debug, Clone, Copy)]
pub struct KnownNames<'a> {
    /// Those of the open sheet.
    pub rules: &'a Rules,
    pub themes: &'a [String],
}

/// What is wrong in a config file, each with the path of its key.
#[derive(Debug, Default)]
pub(super) struct Mistakes(Vec<(Vec<String>, String)>);

impl Config {
    /// All that can be used of a file, and its mistakes in the order of their lines.
    pub fn read(bytes: Vec<u8>, known: KnownNames) -> Result<(Self, Vec<ReadError>), ReadError> {
        let (settings, mut errors) = Settings::read_sound_lines(bytes)?;
        let mut config = Self::default();
        let mut mistakes = Mistakes::default();
        for (key, value) in &settings.table {
            let outcome = words::choose("key", key, &["theme", "mouse", "keys"], |key| key)
                .and_then(|key| {
                    match key {
                        "theme" => {
                            config.theme = value::text(value)?.to_owned();
                            config.theme_position =
                                settings.positions([&[key.to_owned()][..]]).pop();
                        }
                        "mouse" => config.mouse = value::truth(value)?,
                        _ => config.keymap.rebind(value, known, &mut mistakes),
                    }
                    Ok(())
                });
            mistakes.note(&[key], outcome);
        }
        errors.extend(mistakes.locate(&settings));
        errors.sort_by_key(|error| error.position);
        Ok((config, errors))
    }
}

impl KnownNames<'_> {
    /// Refuses a name that is not known but is near one that is. Any other may be known in another
    /// project.
    pub(super) fn check(self, command: &Command) -> Outcome {
        let (what, name, known): (_, _, Vec<String>) = match command {
            Command::Place(Some(KindName(name)), ..) if Kind::also_called(name).is_none() => {
                ("kind", name, kinds(self.rules).map(|(name, ..)| name).collect())
            }
            Command::Monster(Some(MonsterName(name))) => (
                "monster",
                name,
                self.rules.monster_names().chain([Rules::PARTY]).map(str::to_owned).collect(),
            ),
            Command::Theme(Some(ThemeName(name))) if !name.ends_with(".toml") => {
                ("theme", name, self.themes.to_vec())
            }
            _ => return Ok(()),
        };
        match words::probably(name, known.iter().map(String::as_str)) {
            Some(meant) if !meant.eq_ignore_ascii_case(name) => Err(format!(
                "unknown {what} {}; did you mean {}?",
                words::quoted(name),
                words::quoted(meant)
            )),
            _ => Ok(()),
        }
    }
}

impl Mistakes {
    /// Keeps the error, or returns the value.
    pub(crate) fn note<T>(
        &mut self,
        path: &[&str],
        outcome: Result<T, impl Into<String>>,
    ) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(cause) => {
                let path = path.iter().map(|key| (*key).to_owned()).collect();
                self.0.push((path, cause.into()));
                None
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn locate(self, settings: &Settings) -> Vec<ReadError> {
        let positions = settings.positions(self.0.iter().map(|(path, _)| path.as_slice()));
        positions
            .into_iter()
            .zip(self.0)
            .map(|(position, (_, cause))| ReadError { position, cause })
            .collect()
    }
}
