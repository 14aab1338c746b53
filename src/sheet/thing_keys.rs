//! Gives keys to a thing as its sheet's file would be read, so that a key which the sheet's format
//! lacks stays an unknown key.

use std::sync::Arc;

use toml::Value;

use super::{
    Field, Kind, KindTag, OwnKind, Rules, Sheet, SheetFormat, Thing, ThingKey, ValueError,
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

    /// A thing of one of the game's own kinds, with its keys read as those of `definition`.
    /// Whatever does not fit stays an unknown key.
    pub(crate) fn bound(&self, thing: &Thing, definition: Option<&Arc<OwnKind>>) -> Thing {
        let Some(tag) = &thing.own else { return thing.clone() };
        let tag = KindTag { name: tag.name.clone(), definition: definition.cloned() };
        let blank = Thing::new(self.behaviour_of(definition), thing.place());
        let mut bound = Thing { own: Some(Box::new(tag)), ..blank };
        copy_keys(self.format, thing, &mut bound);
        bound
    }

    /// Binds every thing of the game's own kinds to its definition in `rules`.
    pub(crate) fn bind_kinds(&mut self, rules: &Rules) {
        let own_things = self.things.iter().filter(|(_, thing)| thing.own.is_some());
        let keys: Vec<_> = own_things.map(|(key, _)| *key).collect();
        for key in keys {
            self.bind_kind(key, rules);
        }
    }

    pub(crate) fn bind_kind(&mut self, key: ThingKey, rules: &Rules) {
        let Some(thing) = self.thing(key) else { return };
        let Some(tag) = &thing.own else { return };
        let definition = rules.kinds.get(&tag.name);
        let is_same = tag.definition.as_ref().map(Arc::as_ptr) == definition.map(Arc::as_ptr);
        // The behaviour changes under the same definition when the format does.
        let changes_behaviour = definition.is_some() && self.behaviour_of(definition) != thing.kind;
        if !is_same || changes_behaviour {
            let bound = Arc::new(self.bound(thing, definition));
            Arc::make_mut(&mut self.things).insert(key, bound);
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
