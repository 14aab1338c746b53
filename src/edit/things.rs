//! Edits to things and expectations.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::change::Change;
use super::{Draft, Refusal};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Expect, ExpectKey, Id, Thing, ThingKey};

impl Draft<'_> {
    pub fn add_thing(&mut self, thing: Thing) -> Result<ThingKey, Refusal> {
        let key = ThingKey::fresh();
        self.add_thing_as(key, thing)?;
        Ok(key)
    }

    /// `key` is one that no thing of the sheet has.
    pub(super) fn add_thing_as(&mut self, key: ThingKey, thing: Thing) -> Result<(), Refusal> {
        if self.sheet().things.len() >= limits::THINGS {
            return Err(Limit::Things.into());
        }
        self.put_thing(key, thing)
    }

    /// Replaces a thing, which keeps its place in the file. It raises the sheet's format if the
    /// thing needs that.
    pub(crate) fn put_thing(&mut self, key: ThingKey, mut thing: Thing) -> Result<(), Refusal> {
        limits::check_square(thing.at)?;
        self.make_room_for_holders(key, &thing)?;
        self.make_room_for_thing(&mut thing)?;
        if self.sheet().thing(key) != Some(&thing) {
            self.apply(Change::Thing(key, Some(Arc::new(thing))));
        }
        Ok(())
    }

    pub fn change_thing(
        &mut self,
        key: ThingKey,
        change: impl FnOnce(&mut Thing),
    ) -> Result<(), Refusal> {
        let mut thing = self.sheet().thing(key).ok_or("that thing is gone")?.clone();
        change(&mut thing);
        self.put_thing(key, thing)
    }

    pub(crate) fn remove_thing(&mut self, key: ThingKey) {
        self.apply(Change::Thing(key, None));
    }

    /// Takes out the wires to things that have been deleted. Returns how many wires that was.
    pub(crate) fn unwire(&mut self, gone: &[Id]) -> Result<usize, Refusal> {
        if gone.is_empty() {
            return Ok(0);
        }
        let gone: BTreeSet<_> = gone.iter().map(Id::as_str).collect();
        let mut count = 0;
        for (key, thing) in Arc::clone(&self.sheet().things).iter() {
            if let Some(unwired) = thing.unwired(|link| gone.contains(link.as_str())) {
                count += thing.wires.len() - unwired.wires.len();
                self.put_thing(*key, unwired)?;
            }
        }
        Ok(count)
    }

    /// Adds, replaces or with `None` removes an expectation.
    /// Adds an expectation, in place of any that asks the same, and raises the format if it needs
    /// that.
    pub(crate) fn add_expect(&mut self, mut expect: Expect) -> Result<ExpectKey, Refusal> {
        self.raise_format(self.sheet().format.with_expect(&expect))?;
        let mut key = ExpectKey::fresh();
        let mut all = self.sheet().expects.iter();
        if let Some((old_key, old)) = all.find(|(_, old)| old.asks_the_same_as(&expect)) {
            key = *old_key;
            expect.unknown = old.unknown.clone();
        }
        self.put_expect(key, Some(expect));
        Ok(key)
    }

    pub(crate) fn put_expect(&mut self, key: ExpectKey, expect: Option<Expect>) {
        if self.sheet().expects.get(&key) != expect.as_ref() {
            self.apply(Change::Expect(key, expect.map(Box::new)));
        }
    }

    /// Points every link to `old` at `new`: in wires, stairs, notes and expectations.
    pub(crate) fn relink(&mut self, old: &str, new: &Id) -> Result<(), Refusal> {
        let things =
            self.sheet().things.iter().filter(|(_, thing)| thing.mentions().any(|id| id == old));
        for key in things.map(|(key, _)| *key).collect::<Vec<_>>() {
            self.change_thing(key, |thing| thing.relink(&|id| (id == old).then(|| new.clone())))?;
        }
        for (key, expect) in Arc::clone(&self.sheet().expects).iter() {
            self.put_expect(*key, Some(expect.relinked(&|id| (id == old).then(|| new.clone()))));
        }
        Ok(())
    }
}
