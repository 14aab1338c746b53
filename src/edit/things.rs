//! Edits to things and expectations.

use std::sync::Arc;

use super::change::Change;
use super::{Draft, Refusal};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Expect, ExpectKey, Id, Thing, ThingKey};

impl Draft<'_> {
    pub fn add_thing(&mut self, thing: Thing) -> Result<ThingKey, Refusal> {
        if self.sheet().things.len() >= limits::THINGS {
            return Err(Limit::Things.into());
        }
        let key = ThingKey::fresh();
        self.put_thing(key, thing)?;
        Ok(key)
    }

    /// Replaces a thing, which keeps its place in the file.
    pub fn put_thing(&mut self, key: ThingKey, thing: Thing) -> Result<(), Refusal> {
        limits::check_square(thing.at)?;
        if self.sheet().thing(key) != Some(&thing) {
            self.apply(Change::Thing(key, Some(Arc::new(thing))));
        }
        Ok(())
    }

    pub fn change_thing(&mut self, key: ThingKey, change: impl FnOnce(&mut Thing)) -> Result<(), Refusal> {
        let mut thing = self.sheet().thing(key).ok_or("that thing is gone")?.clone();
        change(&mut thing);
        self.put_thing(key, thing)
    }

    pub fn remove_thing(&mut self, key: ThingKey) {
        self.apply(Change::Thing(key, None));
    }

    /// Adds, replaces or with `None` removes an expectation.
    pub fn put_expect(&mut self, key: ExpectKey, expect: Option<Expect>) {
        if self.sheet().expects.get(&key) != expect.as_ref() {
            self.apply(Change::Expect(key, expect.map(Box::new)));
        }
    }

    /// Points every link to `old` at `new`: in locks, stairs, notes and expectations.
    pub fn relink(&mut self, old: &str, new: &Id) -> Result<(), Refusal> {
        let things = self.sheet().things.iter().filter(|(_, thing)| thing.mentions().any(|id| id == old));
        for key in things.map(|(key, _)| *key).collect::<Vec<_>>() {
            self.change_thing(key, |thing| thing.relink(&|id| (id == old).then(|| new.clone())))?;
        }
        for (key, expect) in Arc::clone(&self.sheet().expects).iter() {
            let mut expect = expect.clone();
            for link in [&mut expect.from, &mut expect.to].into_iter().filter(|link| link.as_str() == old) {
                *link = new.link();
            }
            self.put_expect(*key, Some(expect));
        }
        Ok(())
    }
}
