//! The parameters that are typed as `key=value` words, or as the rows of a form.

use super::param::{Param, Slot, Suggest, Word};
use super::values::Ceiling;
use super::words::Words;
use crate::editor::Outcome;
use crate::exchange::ImportOptions;
use crate::sheet::{Length, Size, limits, words};

/// A struct whose fields are set by name.
pub trait Keyed: Default {
    /// Each key with the placeholder for its value.
    const KEYS: &[(&str, &str)];
    /// Whether the shell has these options too, so that `--key value` is accepted.
    const ARE_FLAGS: bool = false;

    /// `key` is one of `KEYS`.
    fn set(&mut self, key: &str, value: &str) -> Outcome;

    /// All the words that are left, as keys with their values.
    fn take(words: &mut Words) -> Outcome<Vec<(String, String)>> {
        if Self::ARE_FLAGS { words.take_flags() } else { words.take_pairs() }
    }
}

/// `None` if no key was given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pairs<T>(pub Option<T>);

impl<T: Keyed> Pairs<T> {
    pub fn of(pairs: Vec<(String, String)>) -> Outcome<Self> {
        let mut values = None;
        for (key, value) in pairs {
            let (key, _) = words::choose(
                if T::ARE_FLAGS { "option" } else { "key" },
                &key,
                T::KEYS,
                |(key, _)| key,
            )?;
            values.get_or_insert_with(T::default).set(key, &value)?;
        }
        Ok(Self(values))
    }
}

impl<T: Keyed> Param for Pairs<T> {
    fn slots() -> Vec<Slot> {
        let slot = |(index, (key, value)): (usize, &(&str, &str))| Slot {
            is_optional: true,
            repeats: index + 1 == T::KEYS.len(),
            ..Slot::keywords([format!("{key}={value}").as_str()])
        };
        T::KEYS.iter().enumerate().map(slot).collect()
    }

    fn read(words: &mut Words) -> Outcome<Self> {
        Self::of(T::take(words)?)
    }
}

/// Keys of a thing with their values as typed. How a value reads depends on the kind of the thing
/// that gets it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ThingKeys(pub Vec<(String, String)>);

impl Param for ThingKeys {
    fn slots() -> Vec<Slot> {
        vec![Slot { repeats: true, ..Slot::value("key=value", Suggest::ThingKeys) }]
    }

    fn read(words: &mut Words) -> Outcome<Self> {
        if words.peek().is_none() {
            words.take()?;
        }
        if let Some(pair) = words.take_spaced_pair() {
            return Ok(Self(vec![pair]));
        }
        words.take_pairs().map(Self)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LevelChange {
    pub height: Option<Length>,
    pub ceiling: Option<Length>,
}

impl Keyed for LevelChange {
    const KEYS: &[(&str, &str)] = &[("height", "M"), ("ceiling", "M")];

    fn set(&mut self, key: &str, value: &str) -> Outcome {
        match key {
            "height" => self.height = Some(value.parse()?),
            _ => self.ceiling = Some(Ceiling::parse(value)?.0),
        }
        Ok(())
    }
}

/// `None` leaves a key as it is, and `Some(None)` drops it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FloorChange {
    pub name: Option<Option<String>>,
    pub storey: Option<Option<i32>>,
    pub ceiling: Option<Option<Length>>,
}

impl Keyed for FloorChange {
    const KEYS: &[(&str, &str)] = &[("name", "TEXT"), ("storey", "N"), ("ceiling", "M")];

    fn set(&mut self, key: &str, value: &str) -> Outcome {
        let storey = |text: &str| -> Outcome<i32> {
            let number = text
                .parse()
                .map_err(|_| format!("{} is not a whole number", words::quoted(text)))?;
            Ok(limits::check_coordinate(number)?)
        };
        let value = Some(value.trim()).filter(|value| !value.is_empty());
        match key {
            "name" => self.name = Some(value.map(str::to_owned)),
            "storey" => self.storey = Some(value.map(storey).transpose()?),
            _ => self.ceiling = Some(value.map(str::parse).transpose()?),
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct GenerateOptions {
    pub seed: Option<u64>,
    pub floors: Option<usize>,
    pub size: Option<Size>,
    pub puzzles: bool,
    pub shared_keys: bool,
}

fn yes_or_no(key: &str, value: &str) -> Outcome<bool> {
    match value.trim().to_lowercase().as_str() {
        "yes" | "true" => Ok(true),
        "no" | "false" => Ok(false),
        _ => Err(format!("`{key}`: {} is neither yes nor no", words::quoted(value))),
    }
}

impl Keyed for GenerateOptions {
    const KEYS: &[(&str, &str)] = &[
        ("seed", "N"),
        ("floors", "N"),
        ("size", "WxH"),
        ("puzzles", "yes"),
        ("shared-keys", "yes"),
    ];
    const ARE_FLAGS: bool = true;

    fn set(&mut self, key: &str, value: &str) -> Outcome {
        let not_whole =
            |_| format!("`{key}`: {} is not a whole number from 0", words::quoted(value));
        match key {
            "seed" => self.seed = Some(value.parse().map_err(not_whole)?),
            "floors" => self.floors = Some(value.parse().map_err(not_whole)?),
            "size" => self.size = Some(value.parse()?),
            "puzzles" => self.puzzles = yes_or_no(key, value)?,
            _ => self.shared_keys = yes_or_no(key, value)?,
        }
        Ok(())
    }

    /// The shell's `--puzzles` and `--shared-keys` have no value, so they are given one first.
    fn take(words: &mut Words) -> Outcome<Vec<(String, String)>> {
        let spelled = |word: &str| match word.trim_start_matches('-') {
            flag @ ("puzzles" | "shared-keys") => format!("{flag}=yes"),
            _ => word.to_owned(),
        };
        let spelled: Vec<_> = std::iter::from_fn(|| words.take().ok()).map(spelled).collect();
        let keys: Vec<_> =
            Self::KEYS.iter().map(|(key, value)| format!("[{key}={value}]")).collect();
        Words::new(&spelled, &format!("generate {}", keys.join(" "))).take_flags()
    }
}

impl Keyed for ImportOptions {
    const KEYS: &[(&str, &str)] =
        &[("from", "FORMAT"), ("walls", "NAME"), ("legend", "CHAR=KIND"), ("preset", "NAME")];
    const ARE_FLAGS: bool = true;

    fn set(&mut self, key: &str, value: &str) -> Outcome {
        match key {
            "from" => self.from = Some(value.parse()?),
            "walls" => self.walls.push(value.to_owned()),
            "legend" => self.legend.push(value.parse()?),
            _ => self.preset = Some(value.parse()?),
        }
        Ok(())
    }
}
