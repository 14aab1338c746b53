//! Edits as plain data, for whoever must describe an edit before it is made.

use super::{Draft, Refusal};
use crate::sheet::{
    Expect, ExpectKey, FloorKey, Ground, Id, Place, SheetFormat, Side, Thing, ThingKey,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Ground(Place, Ground),
    RemoveWall(FloorKey, Side),
    Thing(ThingKey, Box<Thing>),
    Add(Box<Thing>),
    Remove(ThingKey),
    Expect(ExpectKey, Expect),
    /// Points the links to one id at another.
    Relink(Id, Id),
    /// Raises the format, so that the unknown keys which it knows take effect.
    AdoptFormat(SheetFormat),
}

impl Action {
    /// Replaces a thing with a changed copy.
    pub(crate) fn changing(key: ThingKey, thing: &Thing, change: impl FnOnce(&mut Thing)) -> Self {
        let mut thing = Box::new(thing.clone());
        change(&mut thing);
        Self::Thing(key, thing)
    }
}

impl Draft<'_> {
    pub(crate) fn act_all(&mut self, actions: &[Action]) -> Result<(), Refusal> {
        for action in actions {
            self.act(action)?;
        }
        Ok(())
    }

    pub(crate) fn act(&mut self, action: &Action) -> Result<(), Refusal> {
        match action {
            Action::Ground(place, ground) => return self.set_ground(*place, *ground),
            Action::RemoveWall(floor, side) => return self.set_wall(*floor, *side, false),
            Action::Thing(key, thing) => return self.put_thing(*key, Thing::clone(thing)),
            Action::Add(thing) => return self.add_thing(Thing::clone(thing)).map(drop),
            Action::Relink(old, new) => return self.relink(old.as_str(), new),
            Action::AdoptFormat(format) => return self.adopt_format(*format),
            Action::Remove(key) => self.remove_thing(*key),
            Action::Expect(key, expect) => self.put_expect(*key, Some(expect.clone())),
        }
        Ok(())
    }
}
