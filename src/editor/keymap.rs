//! Which command each key runs, in each mode.

use std::sync::LazyLock;

use super::command::ParseError;
use super::{Command, Key, Outcome};
use crate::sheet::{value, words};
use crate::text::{ReadError, Settings};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Keymap {
    pub bindings: Vec<Binding>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Binding {
    pub context: Context,
    pub keys: Vec<Key>,
    /// As the config file spells it.
    pub line: String,
    /// A command with a bad argument does not stop the config from loading. Pressing the key says what is wrong.
    pub command: Outcome<Command>,
}

/// A table of keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Any,
    Draw,
    Monster,
    Chase,
    Replay,
    /// While the user points at where something should go.
    Point,
    FirstPerson,
}

pub enum KeyMatch<'a> {
    Whole(&'a Binding),
    /// The keys so far begin a longer binding.
    Prefix,
    Unbound,
}

impl Context {
    const ALL: [Self; 7] =
        [Self::Any, Self::Draw, Self::Monster, Self::Chase, Self::Replay, Self::Point, Self::FirstPerson];

    pub fn name(self) -> &'static str {
        ["any", "draw", "monster", "chase", "replay", "point", "first-person"][self as usize]
    }

    /// The tables to look in, in order. The map can be drawn on in monster mode too.
    fn layers(self) -> impl Iterator<Item = Self> {
        [Some(self), (self == Self::Monster).then_some(Self::Draw), Some(Self::Any)].into_iter().flatten()
    }
}

static BUILT_IN: LazyLock<Keymap> = LazyLock::new(|| {
    let settings = Settings::read(include_bytes!("default-keys.toml").to_vec());
    let keymap = settings.and_then(|settings| Keymap { bindings: Vec::new() }.rebound(&settings));
    keymap.expect("the built-in keys are valid")
});

impl Default for Keymap {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Keymap {
    /// This keymap with a file's `[keys.MODE]` tables laid over it. An empty command unbinds a key.
    pub fn rebound(mut self, settings: &Settings) -> Result<Self, ReadError> {
        let refuse = |path: &[&String], cause| {
            let path: Vec<_> = std::iter::once("keys".to_owned()).chain(path.iter().copied().cloned()).collect();
            settings.error_at(&path, cause)
        };
        let modes = settings.table.get("keys").map(value::table).transpose().map_err(|cause| refuse(&[], cause))?;
        for (mode, table) in modes.into_iter().flatten() {
            let context =
                words::choose("mode", mode, &Context::ALL, Context::name).map_err(|cause| refuse(&[mode], cause))?;
            for (keys, line) in value::table(table).map_err(|cause| refuse(&[mode], cause))? {
                if ["theme", "mouse"].contains(&keys.as_str()) {
                    return Err(refuse(&[mode, keys], format!("`{keys}` belongs above the first table")));
                }
                value::text(line)
                    .and_then(|line| self.bind(context, keys, line))
                    .map_err(|cause| refuse(&[mode, keys], cause))?;
            }
        }
        Ok(self)
    }

    fn bind(&mut self, context: Context, keys: &str, line: &str) -> Result<(), String> {
        let keys = Some(Key::sequence(keys)?).filter(|keys| !keys.is_empty()).ok_or("a binding needs a key")?;
        self.bindings
            .retain(|old| old.context != context || !(old.keys.starts_with(&keys) || keys.starts_with(&old.keys)));
        if !line.is_empty() {
            let command = match line.parse() {
                Err(ParseError::Line(cause)) => return Err(cause),
                command => command.map_err(String::from),
            };
            self.bindings.push(Binding { context, keys, line: line.to_owned(), command });
        }
        Ok(())
    }

    pub fn look_up(&self, context: Context, keys: &[Key]) -> KeyMatch<'_> {
        let mut in_force =
            context.layers().flat_map(|layer| self.bindings.iter().filter(move |binding| binding.context == layer));
        match in_force.find(|binding| binding.keys.starts_with(keys)) {
            Some(binding) if binding.keys == keys => KeyMatch::Whole(binding),
            Some(_) => KeyMatch::Prefix,
            None => KeyMatch::Unbound,
        }
    }

    /// The first key that runs a command in a mode, or else the command as it would be typed.
    pub fn key_for(&self, context: Context, command: &Command) -> String {
        let is_in_force = |binding: &&Binding| {
            binding.runs(command)
                && matches!(self.look_up(context, &binding.keys), KeyMatch::Whole(found) if found.runs(command))
        };
        self.bindings.iter().find(is_in_force).map(Binding::spelled).unwrap_or_else(|| {
            let built_in = BUILT_IN.bindings.iter().find(|binding| binding.runs(command));
            format!(":{}", built_in.map_or(command.name(), |binding| &binding.line))
        })
    }
}

impl Binding {
    fn runs(&self, command: &Command) -> bool {
        self.command.as_ref() == Ok(command)
    }

    pub fn spelled(&self) -> String {
        self.keys.iter().map(Key::to_string).collect::<Vec<_>>().join(" ")
    }
}
