//! Cuts one room, and finds squares in it for things to stand on.

use super::{Furnisher, identified};
use crate::edit::Refusal;
use crate::generate::interior::Interior;
use crate::generate::layout::Room;
use crate::generate::pack::Pack;
use crate::sheet::{FloorKey, Id, Kind, Place, Square, Thing, ThingKey};

/// A room that has been cut into its floor.
pub struct Cut {
    pub id: Id,
    pub name: String,
    pub pack: Option<Housed>,
    heart: Place,
    /// The squares that nothing stands on yet.
    free: Vec<Square>,
    /// Its doorways and the squares that have been taken, which a thing in a corner keeps away from.
    busy: Vec<Square>,
}

/// A pack that stands in a room.
pub struct Housed {
    pub key: ThingKey,
    pub id: Id,
    pub pack: Pack,
}

/// Where in a room a thing belongs.
#[derive(Debug, Clone, Copy)]
pub enum Spot {
    Middle,
    Corner,
}

impl Cut {
    pub fn keep_clear(&mut self, square: Square) {
        self.free.retain(|free| *free != square);
        self.busy.push(square);
    }

    pub fn take_heart(&mut self) -> Place {
        self.keep_clear(self.heart.square);
        self.heart
    }

    /// A free square. Things may share a square, so a room that is full offers its heart again.
    pub fn take(&mut self, spot: Spot) -> Place {
        let from_heart = |square: &Square| square.distance(self.heart.square);
        let seclusion = |square: &Square| self.busy.iter().map(|busy| busy.distance(*square)).min();
        let free = self.free.iter().copied();
        let best = match spot {
            Spot::Middle => free.min_by_key(from_heart),
            Spot::Corner => free.max_by_key(|square| seclusion(square).unwrap_or(0) + from_heart(square)),
        };
        let square = best.unwrap_or(self.heart.square);
        self.keep_clear(square);
        square.on(self.heart.floor)
    }
}

impl Furnisher<'_, '_> {
    pub(super) fn cut(&mut self, floor: FloorKey, room: &Room) -> Result<Cut, Refusal> {
        let interior = Interior::new(room, self.kit, self.rng);
        for (square, ground) in &interior.grounds {
            self.draft.set_ground(square.on(floor), *ground)?;
        }
        let (id, kind) = (self.id(Kind::Room), room.kind.0);
        let name = format!("{} {kind}", self.moods.deal(self.rng));
        self.draft.add_thing(Thing {
            size: Some(room.outline.size),
            room_type: Some(kind.to_string()),
            name: Some(name.clone()),
            ..identified(Kind::Room, room.corner.on(floor), &id)
        })?;
        for pit in &interior.pits {
            self.draft.add_thing(Thing::new(Kind::Pit, pit.on(floor)))?;
        }
        let free = interior.standing_room().collect();
        Ok(Cut { id, name, pack: None, heart: room.heart().on(floor), free, busy: Vec::new() })
    }

    /// Stands in a room what its kind holds and, as often as its share says, a pack.
    pub(super) fn stock(&mut self, cut: &mut Cut, room: &Room) -> Result<(), Refusal> {
        let (_, kind) = room.kind;
        if self.rng.chance(kind.monster_share.thousandths, 1000) {
            let place = cut.take(Spot::Middle);
            let ceiling = self.draft.floor(place.floor).ground(place.square).ceiling;
            if let Some(pack) = Pack::draw(self.kit.rules, kind, ceiling, self.locks_above + room.zone, self.rng) {
                let (id, members) = (self.id(Kind::Pack), pack.members.clone());
                let formation = pack.formation.map(str::to_owned);
                let key = self.draft.add_thing(Thing { members, formation, ..identified(Kind::Pack, place, &id) })?;
                cut.pack = Some(Housed { key, id, pack });
            }
        }
        // A terrace must be worth the climb.
        let rise = self.draft.floor(cut.heart.floor).height(cut.heart.square) - room.height;
        if rise > self.kit.rules.measures.step && cut.free.contains(&cut.heart.square) {
            let id = self.id(Kind::Chest);
            self.draft.add_thing(identified(Kind::Chest, cut.take_heart(), &id))?;
        }
        for held in kind.holds.iter().copied() {
            let (id, spot) = (self.id(held), if held == Kind::Rest { Spot::Middle } else { Spot::Corner });
            self.draft.add_thing(identified(held, cut.take(spot), &id))?;
        }
        Ok(())
    }
}
