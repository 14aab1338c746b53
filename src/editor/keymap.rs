//! Which command each key runs, in each mode.

use std::sync::LazyLock;

use super::{Key, commands};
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
    pub line: String,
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
}

pub enum Lookup<'a> {
    Run(&'a str),
    /// The keys so far begin a longer binding.
    More,
    Unbound,
}

impl Context {
    const ALL: [Self; 6] = [Self::Any, Self::Draw, Self::Monster, Self::Chase, Self::Replay, Self::Point];

    pub fn name(self) -> &'static str {
        ["any", "draw", "monster", "chase", "replay", "point"][self as usize]
    }

    /// The tables to look in, in order. The map can be drawn on in monster mode too.
    fn layers(self) -> impl Iterator<Item = Self> {
        [Some(self), (self == Self::Monster).then_some(Self::Draw), Some(Self::Any)].into_iter().flatten()
    }
}

impl Default for Keymap {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Keymap> = LazyLock::new(|| {
            let settings = Settings::read(include_bytes!("default-keys.toml").to_vec());
            settings
                .and_then(|settings| Keymap { bindings: Vec::new() }.rebound(&settings))
                .expect("the built-in keys are valid")
        });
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
            commands::parse(line)?;
            self.bindings.push(Binding { context, keys, line: line.to_owned() });
        }
        Ok(())
    }

    pub fn look_up(&self, context: Context, keys: &[Key]) -> Lookup<'_> {
        let mut in_force =
            context.layers().flat_map(|layer| self.bindings.iter().filter(move |binding| binding.context == layer));
        match in_force.find(|binding| binding.keys.starts_with(keys)) {
            Some(binding) if binding.keys == keys => Lookup::Run(&binding.line),
            Some(_) => Lookup::More,
            None => Lookup::Unbound,
        }
    }

    /// The first key that runs a command line in a mode, or else the line as it would be typed.
    pub fn key_for(&self, context: Context, line: &str) -> String {
        let runs = |binding: &&Binding| {
            binding.line == line && matches!(self.look_up(context, &binding.keys), Lookup::Run(found) if found == line)
        };
        self.bindings.iter().find(runs).map_or_else(|| format!(":{line}"), Binding::spelled)
    }
}

impl Binding {
    pub fn spelled(&self) -> String {
        self.keys.iter().map(Key::to_string).collect::<Vec<_>>().join(" ")
    }
}
