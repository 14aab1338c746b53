//! The small edits that puzzles are made of: named things, notes, wires and keys.

use super::room::{CarvedRoom, RoomPart};
use super::{Furnisher, thing_with_id};
use crate::edit::Refusal;
use crate::sheet::{Direction, Id, Kind, Name, Place, ThingKey, WireAction};

/// A thing that is in the sheet.
#[derive(Clone)]
pub(crate) struct FittedThing {
    pub key: ThingKey,
    pub id: Id,
}

impl Furnisher<'_, '_> {
    pub(super) fn place(
        &mut self,
        kind: Kind,
        place: Place,
        name: &str,
    ) -> Result<FittedThing, Refusal> {
        let id = self.id(kind);
        let mut thing = thing_with_id(kind, place, &id);
        thing.name = Some(name.to_owned());
        Ok(FittedThing { key: self.draft.add_thing(thing)?, id })
    }

    /// A thing that hangs on a wall of its square, if there is one.
    pub(super) fn hang(
        &mut self,
        kind: Kind,
        place: Place,
        name: &str,
    ) -> Result<FittedThing, Refusal> {
        let thing = self.place(kind, place, name)?;
        let wall = self.rock_beside(place).next();
        self.draft.change_thing(thing.key, |thing| thing.facing = wall)?;
        Ok(thing)
    }

    /// The sides of a square on which there is rock.
    pub(super) fn rock_beside(&self, place: Place) -> impl Iterator<Item = Direction> {
        let floor = self.draft.floor(place.floor);
        Direction::ALL.into_iter().filter(move |side| !floor.is_open(place.square.toward(*side)))
    }

    /// Unless it `repeats`, it can be pulled only once.
    pub(super) fn lever(
        &mut self,
        room: &mut CarvedRoom,
        material: &str,
        repeats: bool,
    ) -> Result<FittedThing, Refusal> {
        let lever =
            self.hang(Kind::Switch, room.take(RoomPart::Corner), &format!("{material} lever"))?;
        self.draft.change_thing(lever.key, |lever| lever.once = !repeats)?;
        Ok(lever)
    }

    /// The room's pack, or if it has none a new lever.
    pub(super) fn boss_or_lever(
        &mut self,
        room: &mut CarvedRoom,
        material: &str,
    ) -> Result<FittedThing, Refusal> {
        let Some(pack) = &room.pack else { return self.lever(room, material, false) };
        let boss = FittedThing { key: pack.key, id: pack.id.clone() };
        self.name(&boss, &format!("Keeper of the {}", room.name.to_lowercase()))?;
        Ok(boss)
    }

    /// Locks a door, and puts a key for it in a room.
    pub(super) fn lock_and_key(
        &mut self,
        door: &FittedThing,
        room: &mut CarvedRoom,
        material: &str,
    ) -> Result<(), Refusal> {
        let key_type = Name::new(material);
        let key = self.place(Kind::Key, room.take(RoomPart::Corner), &format!("{material} key"))?;
        self.draft.change_thing(key.key, |key| key.type_name = Some(key_type.to_string()))?;
        self.add_note(door, &format!("Takes one {key_type} key, such as that at {{{}}}.", key.id))?;
        self.draft.change_thing(door.key, |door| door.lock = Some(key_type))
    }

    /// Two teleporters that lead to each other. The first is shut until the trigger opens it.
    pub(super) fn teleporters(
        &mut self,
        places: [Place; 2],
        name: &str,
        trigger: &FittedThing,
    ) -> Result<(), Refusal> {
        let there = self.place(Kind::Teleporter, places[0], name)?;
        let back = self.place(Kind::Teleporter, places[1], name)?;
        self.draft.change_thing(there.key, |there| there.to = Some(back.id.link()))?;
        self.draft.change_thing(back.key, |back| back.to = Some(there.id.link()))?;
        self.wire(trigger, WireAction::Opens, &there)
    }

    /// Has a trigger act on a target, and says so in the trigger's note.
    pub(super) fn wire(
        &mut self,
        trigger: &FittedThing,
        action: WireAction,
        target: &FittedThing,
    ) -> Result<(), Refusal> {
        let name = self.draft.sheet().thing(target.key).and_then(|target| target.name.as_deref());
        let called = name.unwrap_or("gate").to_lowercase();
        let mut sentence = format!("{} the {called} at {{{}}}.", action.verb(), target.id);
        sentence[..1].make_ascii_uppercase();
        self.add_note(trigger, &sentence)?;
        self.draft.change_thing(trigger.key, |trigger| {
            trigger.wires.push(action.wire(), target.id.link())
        })
    }

    pub(super) fn name(&mut self, thing: &FittedThing, name: &str) -> Result<(), Refusal> {
        self.draft.change_thing(thing.key, |thing| thing.name = Some(name.to_owned()))
    }

    pub(super) fn add_note(&mut self, thing: &FittedThing, sentence: &str) -> Result<(), Refusal> {
        self.draft.change_thing(thing.key, |thing| {
            thing.note = Some(
                thing
                    .note
                    .take()
                    .map_or(sentence.to_owned(), |earlier| format!("{earlier} {sentence}")),
            );
        })
    }
}
