//! Gives keys to a thing as its sheet's file would be read, so that a key which the sheet's format
//! lacks stays an unknown key.

use std::sync::Arc;

use toml::Value;

use super::{
    Field, Kind, KindTag, Name, OwnKind, Rules, Sheet, SheetFormat, Thing, ThingKey, ValueError,
};

impl Sheet {
    /// The built-in field that a key means on a thing in this sheet, if any.
    pub fn field(&self, thing: &Thing, key: &str) -> Option<Field> {
        self.format.field_of(thing, key)
    }

    /// Sets a key of a thing that is meant for this sheet, or with `None` leaves it out.
    pub(crate) fn set_key(
        &self,
        thing: &mut Thing,
        key: &str,
        new: Option<&Value>,
    ) -> Result<(), ValueError> {
        set_key(self.format, thing, key, new)
    }

    /// Like [`Sheet::set_key`], but a value that the thing's built-in kind cannot take is kept
    /// among the unknown keys, for a check to report.
    pub(crate) fn keep_key(&self, thing: &mut Thing, key: &str, value: Value) {
        keep_key(self.format, thing, key, value);
    }

    /// The keys of `thing` on `blank`, which is of another kind. Those of its `props` that are
    /// fields of that kind become those fields.
    pub(crate) fn recast(&self, thing: &Thing, blank: Thing) -> Thing {
        // Putting the result into the sheet will raise the format that far.
        let format = self.format.with_kind(blank.kind);
        let mut recast = Thing { floor: thing.floor, ..blank };
        copy_keys(format, thing, &mut recast);
        let Some(kind) = recast.own_kind().cloned() else { return recast };
        for field in &kind.fields {
            if !thing.unknown.contains_key(&field.name)
                && let Some(value) = recast.props.remove(&field.name)
            {
                recast.unknown.insert(field.name.clone(), value);
            }
        }
        recast
    }

    /// A thing whose kind the rules may define, with its keys read as those of `definition`, or
    /// without one as those of the built-in kind of that name. Whatever does not fit stays an unknown
    /// key.
    pub(crate) fn bound(&self, thing: &Thing, definition: Option<&Arc<OwnKind>>) -> Thing {
        if !depends_on_rules(thing) {
            return thing.clone();
        }
        let mut bound = self.blank_for(thing, definition);
        copy_keys(self.format, thing, &mut bound);
        bound
    }

    /// Binds every thing whose kind the rules may define to its definition in `rules`.
    pub(crate) fn bind_kinds(&mut self, rules: &Rules) {
        let things = self.things.iter().filter(|(_, thing)| depends_on_rules(thing));
        let keys: Vec<_> = things.map(|(key, _)| *key).collect();
        for key in keys {
            self.bind_kind(key, rules);
        }
    }

    pub(crate) fn bind_kind(&mut self, key: ThingKey, rules: &Rules) {
        let Some(thing) = self.thing(key).filter(|thing| depends_on_rules(thing)) else { return };
        let definition = rules.kinds.get(&Name::new(thing.kind_name()));
        let is_same = thing.own_kind().map(Arc::as_ptr) == definition.map(Arc::as_ptr);
        // The behaviour changes under the same definition when the format does.
        if !is_same || self.blank_for(thing, definition).kind != thing.kind {
            let bound = Arc::new(self.bound(thing, definition));
            Arc::make_mut(&mut self.things).insert(key, bound);
        }
    }

    /// A thing with no keys, of the kind that this one's `kind` means under a definition.
    fn blank_for(&self, thing: &Thing, definition: Option<&Arc<OwnKind>>) -> Thing {
        let name = thing.kind_name();
        if definition.is_none()
            && let Some(kind) = Kind::named(name)
            && self.format.has_kind(kind)
        {
            return Thing::new(kind, thing.place());
        }
        let tag = KindTag { name: Name::new(name), definition: definition.cloned() };
        Thing {
            own: Some(Box::new(tag)),
            ..Thing::new(self.behaviour_of(definition), thing.place())
        }
    }

    /// The kind that the things of a definition behave as. One that is like a kind which this
    /// sheet's format lacks does nothing.
    fn behaviour_of(&self, definition: Option<&Arc<OwnKind>>) -> Kind {
        match definition {
            Some(definition) if self.format.has_kind(definition.built_in()) => {
                definition.built_in()
            }
            _ => Kind::Own,
        }
    }
}

/// Whether it is of one of the game's own kinds, or of a built-in one that they may hide.
fn depends_on_rules(thing: &Thing) -> bool {
    thing.own.is_some() || SheetFormat::lets_own_kind_hide(thing.kind)
}

fn set_key(
    format: SheetFormat,
    thing: &mut Thing,
    key: &str,
    new: Option<&Value>,
) -> Result<(), ValueError> {
    match format.field_of(thing, key) {
        Some(field) => field.set(thing, new)?,
        None => thing.set_other_key(key, new),
    }
    Ok(())
}

fn keep_key(format: SheetFormat, thing: &mut Thing, key: &str, value: Value) {
    let outcome = set_key(format, thing, key, Some(&value));
    if outcome.is_err() {
        thing.unknown.insert(key.to_owned(), value);
    }
}

/// Copies every key but `kind`.
fn copy_keys(format: SheetFormat, from: &Thing, to: &mut Thing) {
    for (key, value) in from.to_table() {
        if key != "kind" {
            keep_key(format, to, &key, value);
        }
    }
}
