//! The game's own kinds, as an import meets them.

use std::sync::Arc;

use toml::Value;

use crate::sheet::{Field, Kind, KindTag, Name, OwnField, Rules, SheetFormat, Thing};

/// The kinds that the rules define, and any others that one of our own maps names.
#[derive(Clone, Default)]
pub(crate) struct KnownKinds {
    own: Vec<KindTag>,
    /// The built-in kinds that a game's own could hide, and that the map is known to mean.
    admitted: Vec<Kind>,
}

/// One of the [`KnownKinds`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct KindRef {
    index: usize,
    /// What it behaves as.
    pub like: Kind,
}

impl KnownKinds {
    /// Adds the kinds of `rules`, in the place of any that have the same names.
    pub(crate) fn define(&mut self, rules: &Rules) {
        for kind in rules.kinds.values() {
            let index = self.add(kind.name.as_str()).index;
            self.own[index].definition = Some(Arc::clone(kind));
        }
    }

    /// Says that the map means the built-in kind by this kind's name.
    pub(crate) fn admit(&mut self, kind: Kind) {
        self.admitted.push(kind);
    }

    /// The built-in kind of just this name, unless the name may be the game's own.
    pub(crate) fn built_in(&self, name: &str) -> Option<Kind> {
        let kind = name.parse().ok()?;
        let is_meant = !SheetFormat::lets_own_kind_hide(kind)
            || (self.admitted.contains(&kind) && self.named(name).is_none());
        if is_meant { Some(kind) } else { None }
    }

    /// A kind by its name, which is added without a definition if it is new.
    pub(crate) fn add(&mut self, name: &str) -> KindRef {
        self.named(name).unwrap_or_else(|| {
            self.own.push(KindTag { name: Name::new(name), definition: None });
            KindRef { index: self.own.len() - 1, like: Kind::Own }
        })
    }

    /// `WallTorch` and `wall_torch` are both `wall-torch`.
    pub(crate) fn named(&self, label: &str) -> Option<KindRef> {
        let index = self.own.iter().position(|tag| is_spelt_like(tag.name.as_str(), label))?;
        Some(KindRef {
            index,
            like: self.own[index].definition.as_ref().map_or(Kind::Own, |kind| kind.built_in()),
        })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.own.iter().map(|tag| tag.name.as_str())
    }

    pub(crate) fn has_field(&self, kind: KindRef, name: &str) -> bool {
        let mut fields = self.own[kind.index].definition.iter().flat_map(|kind| &kind.fields);
        fields.any(|field| is_spelt_like(name, &field.name))
    }

    /// Whether a thing of a kind can stand in an edge. A field of the game's own may hide its `side`.
    pub(crate) fn has_side(&self, kind: Kind, own: Option<KindRef>) -> bool {
        let side = Field::Side.name();
        kind.field(side).is_some() && !own.is_some_and(|own| self.has_field(own, side))
    }

    /// Makes a thing, which already behaves so, one of a kind. Those of its props that are fields
    /// of the kind become those.
    pub(crate) fn give(&self, kind: KindRef, thing: &mut Thing) {
        let tag = &self.own[kind.index];
        thing.name.take_if(|name| is_spelt_like(name, tag.name.as_str()));
        for field in tag.definition.iter().flat_map(|kind| &kind.fields) {
            let key = thing.props.keys().find(|key| is_spelt_like(key, &field.name)).cloned();
            if let Some(value) = key.and_then(|key| thing.props.remove(&key)) {
                thing.unknown.insert(field.name.clone(), as_field(field, value));
            }
        }
        thing.own = Some(Box::new(tag.clone()));
    }
}

/// Other tools have a number as text, or a reference as a list of one. A value that fits no way is
/// left for `bad-field`.
pub(crate) fn as_field(field: &OwnField, value: Value) -> Value {
    let other_spelling = match &value {
        _ if field.check(&value).is_ok() => None,
        Value::String(text) => field.parse(text).ok(),
        Value::Array(items) if items.len() == 1 => field.check(&items[0]).ok(),
        _ => None,
    };
    other_spelling.unwrap_or(value)
}

fn is_spelt_like(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| {
        name.chars().filter(|it| !matches!(it, '-' | '_' | ' ')).flat_map(char::to_lowercase)
    });
    one.eq(other)
}
