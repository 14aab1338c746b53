//! Which command each key runs, in each mode.

use std::sync::LazyLock;

use toml::Value;

use super::config::{KnownNames, Mistakes};
use super::{Command, Key, Outcome};
use crate::sheet::{Rules, value, words};
use crate::text::Settings;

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
    /// A mistyped command keeps its key, so that pressing it says what is wrong and does not run
    /// the built-in command.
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
    Walls,
}

pub enum KeyMatch<'a> {
    Whole(&'a Binding),
    /// The keys so far begin a longer binding.
    Prefix,
    Unbound,
}

impl Context {
    const ALL: [Self; 8] = [
        Self::Any,
        Self::Draw,
        Self::Monster,
        Self::Chase,
        Self::Replay,
        Self::Point,
        Self::FirstPerson,
        Self::Walls,
    ];

    pub fn name(self) -> &'static str {
        ["any", "draw", "monster", "chase", "replay", "point", "first-person", "walls"]
            [self as usize]
    }

    /// The tables to look in, in order. The map can be drawn on in monster mode and wall mode too.
    fn layers(self) -> impl Iterator<Item = Self> {
        [
            Some(self),
            matches!(self, Self::Monster | Self::Walls).then_some(Self::Draw),
            Some(Self::Any),
        ]
        .into_iter()
        .flatten()
    }
}

static BUILT_IN: LazyLock<Keymap> = LazyLock::new(|| {
    let settings = Settings::read(include_bytes!("default-keys.toml").to_vec())
        .expect("the built-in keys are TOML");
    let mut keymap = Keymap { bindings: Vec::new() };
    let mut mistakes = Mistakes::default();
    keymap.rebind(
        &settings.table["keys"],
        KnownNames { rules: &Rules::built_in(), themes: &[] },
        &mut mistakes,
    );
    assert!(mistakes.is_empty(), "the built-in keys are valid: {mistakes:?}");
    keymap
});

impl Default for Keymap {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Keymap {
    /// Lays a file's `[keys.MODE]` tables over this keymap. An empty command unbinds a key.
    pub(super) fn rebind(&mut self, modes: &Value, known: KnownNames, mistakes: &mut Mistakes) {
        for (mode, table) in mistakes.note(&["keys"], value::table(modes)).into_iter().flatten() {
            let context = words::choose("mode", mode, &Context::ALL, Context::name);
            let found = context.and_then(|context| Ok((context, value::table(table)?)));
            let Some((context, table)) = mistakes.note(&["keys", mode], found) else { continue };
            let mut own = Vec::new();
            for (keys, line) in table {
                let outcome = Binding::read(context, keys, line)
                    .and_then(|binding| self.bind(binding, known, &mut own));
                mistakes.note(&["keys", mode, keys], outcome);
            }
        }
    }

    /// Puts a binding in the place of those that it clashes with, and then says what is wrong with
    /// it, if anything. `own` holds the bindings that its table has made so far.
    fn bind(&mut self, binding: Binding, known: KnownNames, own: &mut Vec<Binding>) -> Outcome {
        self.bindings.retain(|old| !old.clashes_with(&binding));
        if binding.line.is_empty() {
            return Ok(());
        }
        self.bindings.push(binding.clone());
        let replaced: Vec<_> = own.extract_if(.., |old| old.clashes_with(&binding)).collect();
        own.push(binding.clone());
        binding.check(known)?;
        replaced.first().map_or(Ok(()), |old| {
            Err(format!("this replaces your binding of {}", words::quoted(&old.spelled())))
        })
    }

    pub fn look_up(&self, context: Context, keys: &[Key]) -> KeyMatch<'_> {
        let mut in_force = context
            .layers()
            .flat_map(|layer| self.bindings.iter().filter(move |binding| binding.context == layer));
        match in_force.find(|binding| binding.keys.starts_with(keys)) {
            Some(binding) if binding.keys == keys => KeyMatch::Whole(binding),
            Some(_) => KeyMatch::Prefix,
            None => KeyMatch::Unbound,
        }
    }

    /// The first key that runs a command in a mode, or else the command as it would be typed.
    pub(crate) fn key_for(&self, context: Context, command: &Command) -> String {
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
    fn read(context: Context, keys: &str, line: &Value) -> Outcome<Self> {
        if ["theme", "mouse"].contains(&keys) {
            return Err(format!("`{keys}` belongs above the first table"));
        }
        let keys = Some(Key::sequence(keys)?)
            .filter(|keys| !keys.is_empty())
            .ok_or("a binding needs a key")?;
        let line = value::text(line)?;
        Ok(Self {
            context,
            keys,
            line: line.to_owned(),
            command: line.parse().map_err(String::from),
        })
    }

    /// Says why pressing its keys may not run its command.
    fn check(&self, known: KnownNames) -> Outcome {
        known.check(self.command.as_ref()?)?;
        if let Some(key) = self.keys.iter().skip(1).find(|key| key.is_cancel()) {
            return Err(format!("`{key}` cancels the keys before it, so it can only come first"));
        }
        match self.keys.iter().find(|key| key.as_reported() != **key) {
            Some(key) => {
                let [pressed, reported] =
                    [*key, key.as_reported()].map(|key| words::quoted(&key.to_string()));
                Err(format!(
                    "in most terminals {pressed} arrives as {reported}, so choose another key"
                ))
            }
            None => Ok(()),
        }
    }

    /// Whether the two are in one table, and the keys of one begin with those of the other.
    fn clashes_with(&self, other: &Self) -> bool {
        self.context == other.context
            && (self.keys.starts_with(&other.keys) || other.keys.starts_with(&self.keys))
    }

    fn runs(&self, command: &Command) -> bool {
        self.command.as_ref() == Ok(command)
    }

    pub fn spelled(&self) -> String {
        self.keys.iter().map(Key::to_string).collect::<Vec<_>>().join(" ")
    }
}
