//! Raising a sheet to format 2.

use std::sync::Arc;

use super::change::Change;
use super::{Draft, Refusal};
use crate::sheet::{OwnKind, RuleSource, Rules, SheetFormat, Thing, value};

impl Draft<'_> {
    /// Raises the format, so that the keys of format 2 which the sheet already has take their
    /// meaning. One whose value is not valid goes into `props`.
    pub fn adopt_format_2(&mut self) -> Result<(), Refusal> {
        self.raise_format(|thing| {
            for field in thing.keys_of_format_2().collect::<Vec<_>>() {
                let value = thing.unknown[field.name()].clone();
                if field.set(thing, Some(&value)).is_ok() {
                    thing.unknown.remove(field.name());
                }
            }
        })
    }

    /// Raises the format without changing what the sheet means.
    pub fn raise_to_format_2(&mut self) -> Result<(), Refusal> {
        self.raise_format(|_| {})
    }

    /// `prepare` sees each thing with an unknown key that would gain a meaning, before such keys go
    /// into `props`.
    fn raise_format(&mut self, prepare: impl Fn(&mut Thing)) -> Result<(), Refusal> {
        if self.sheet().format < SheetFormat::Two {
            self.apply(Change::Format(SheetFormat::Two));
            if self.sheet().unknown.get(OwnKind::TABLE).is_some_and(OwnKind::are_defined_by) {
                // Its `[kind]` tables now take effect.
                let mut sheet = self.sheet().clone();
                sheet.set_table(sheet.to_table())?;
                let kinds = value::table_of([(
                    OwnKind::TABLE,
                    sheet.overrides.get(OwnKind::TABLE).cloned(),
                )]);
                Rules::built_in()
                    .overridden(&kinds, RuleSource::Sheet)
                    .map_err(|error| format!("this needs format 2, where {error}"))?;
                self.apply(Change::Sheet(Box::new(sheet)));
            }
            for (key, thing) in Arc::clone(&self.sheet().things).iter() {
                if thing.keys_of_format_2().next().is_some() {
                    self.change_thing(*key, &prepare)?;
                }
            }
        }
        Ok(())
    }
}

/// Keeps a thing's unknown keys from gaining a meaning in format 2. A prop that has the name
/// already keeps it.
pub fn move_keys_to_props(thing: &mut Thing) {
    for field in thing.keys_of_format_2().collect::<Vec<_>>() {
        let mut name = field.name().to_owned();
        while thing.props.contains_key(&name) {
            name.push('_');
        }
        thing.props.extend(thing.unknown.remove(field.name()).map(|value| (name, value)));
    }
}
