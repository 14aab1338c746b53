//! Raising a sheet to a later format.
//!
//! The sheet may have unknown keys to which that format gives a meaning. Either they take it, or
//! they move into `props`, so that the file is read back as it was saved.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::change::Change;
use super::{Clip, Draft, Refusal};
use crate::sheet::{Floor, Link, RuleSource, Rules, SheetFormat, Thing, ThingKey, Walls, WireKind};

/// What becomes of an unknown key that a raised format knows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum NewKeys {
    TakeEffect,
    MoveToProps,
}

impl Draft<'_> {
    /// Raises the format, so that its keys which the sheet already has take their meaning. One
    /// whose value is not valid goes into `props`.
    pub(crate) fn adopt_format(&mut self, format: SheetFormat) -> Result<(), Refusal> {
        self.change_format(format, NewKeys::TakeEffect)
    }

    /// Raises the format, if it is lower, without changing what any thing means.
    pub(crate) fn raise_format(&mut self, format: SheetFormat) -> Result<(), Refusal> {
        self.change_format(format, NewKeys::MoveToProps)
    }

    /// Raises the format if a table of the rules needs that.
    pub(super) fn make_room_for_rules(&mut self, table: &str) -> Result<(), Refusal> {
        self.raise_format(self.sheet().format.with_rules_table(table))
    }

    /// Raises the format if a thing needs that, and keeps the thing's unknown keys from gaining a
    /// meaning. A prop that has the name already keeps it.
    pub(super) fn make_room_for_thing(&mut self, thing: &mut Thing) -> Result<(), Refusal> {
        self.raise_format(self.sheet().format.with_thing(thing))?;
        for field in self.sheet().format.fields_among_unknown_keys(thing) {
            if let Some(value) = thing.unknown.remove(field.name()) {
                thing.props.insert(free_name(field.name(), "", &thing.props), value);
            }
        }
        Ok(())
    }

    /// Raises the format if a gate is newly held by something that an earlier one does not allow.
    pub(super) fn make_room_for_holders(
        &mut self,
        key: ThingKey,
        gate: &Thing,
    ) -> Result<(), Refusal> {
        for link in gate.wires.of(WireKind::HeldBy) {
            let sheet = self.sheet();
            let is_old =
                sheet.thing(key).is_some_and(|old| old.wires.contains(WireKind::HeldBy, link));
            if is_old || sheet.format == SheetFormat::NEWEST {
                continue;
            }
            let is_named = |thing: &&Arc<Thing>| {
                thing.id.as_ref().is_some_and(|id| id.as_str() == link.as_str())
            };
            if let Some(holder) =
                sheet.things.values().find(is_named).filter(|it| it.kind.can_be_on())
            {
                self.raise_format(sheet.format.with_holder(holder))?;
            }
        }
        Ok(())
    }

    /// The same for the gates of a clip, which may be pasted before what holds them.
    pub(super) fn make_room_for_holders_in(&mut self, clip: &Clip) -> Result<(), Refusal> {
        let links = clip.things().flat_map(|gate| gate.wires.of(WireKind::HeldBy));
        let holders: BTreeSet<_> = links.map(Link::as_str).collect();
        for thing in clip.things().filter(|thing| thing.kind.can_be_on()) {
            if thing.id.as_ref().is_some_and(|id| holders.contains(id.as_str())) {
                self.raise_format(self.sheet().format.with_holder(thing))?;
            }
        }
        Ok(())
    }

    fn change_format(&mut self, format: SheetFormat, new_keys: NewKeys) -> Result<(), Refusal> {
        if self.sheet().format >= format {
            return Ok(());
        }
        self.apply(Change::Format(format));
        self.adopt_rules_tables()?;
        self.adopt_walls_key(new_keys);
        for (key, thing) in Arc::clone(&self.sheet().things).iter() {
            if format.fields_among_unknown_keys(thing).is_empty() {
                continue;
            }
            let mut thing = Thing::clone(thing);
            if new_keys == NewKeys::TakeEffect {
                adopt_keys(format, &mut thing);
            }
            // This moves the keys that are still unknown.
            self.put_thing(*key, thing)?;
        }
        Ok(())
    }

    /// Deals with each floor that has `walls` as an unknown key, if the format now knows it. A floor
    /// has no `props`, so a key that does not take effect is renamed.
    fn adopt_walls_key(&mut self, new_keys: NewKeys) {
        let has_key = |floor: &Floor| floor.unknown.contains_key(Walls::KEY);
        let sheet = self.sheet();
        if !sheet.format.has_floor_key(Walls::KEY) || !sheet.floors.iter().any(|it| has_key(it)) {
            return;
        }
        let mut sheet = sheet.clone();
        for floor in sheet.floors.iter_mut().filter(|it| has_key(it)).map(Arc::make_mut) {
            let Some(value) = floor.unknown.remove(Walls::KEY) else { continue };
            match floor.with_walls(&value) {
                Some(walled) if new_keys == NewKeys::TakeEffect => *floor = walled,
                _ => _ = floor.unknown.insert(free_name(Walls::KEY, "_", &floor.unknown), value),
            }
        }
        self.apply(Change::Sheet(Box::new(sheet)));
    }

    /// Makes rules of the unknown top-level tables that the sheet's format now takes for rules.
    fn adopt_rules_tables(&mut self) -> Result<(), Refusal> {
        let mut sheet = self.sheet().clone();
        let mut gained = toml::Table::clone(&sheet.unknown);
        gained.retain(|key, value| sheet.holds_rules(key, value));
        if gained.is_empty() {
            return Ok(());
        }
        if let Err(error) = Rules::built_in().overridden(&gained, RuleSource::Sheet) {
            return Err(format!("this needs format {}, where {error}", sheet.format));
        }
        sheet.set_table(sheet.to_table())?;
        self.apply(Change::Sheet(Box::new(sheet)));
        Ok(())
    }
}

/// A name and its ending, with `_` added until the table has no such key.
fn free_name(name: &str, ending: &str, table: &toml::Table) -> String {
    let mut name = format!("{name}{ending}");
    while table.contains_key(&name) {
        name.push('_');
    }
    name
}

/// Sets each field that a thing has among its unknown keys with a valid value.
fn adopt_keys(format: SheetFormat, thing: &mut Thing) {
    for field in format.fields_among_unknown_keys(thing) {
        let value = thing.unknown[field.name()].clone();
        let outcome = field.set(thing, Some(&value));
        if outcome.is_ok() {
            thing.unknown.remove(field.name());
        }
    }
}
