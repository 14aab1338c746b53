//! Carves one room, and finds squares in it for things to stand on.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use super::{Furnisher, thing_with_id};
use crate::edit::Refusal;
use crate::generate::interior::Interior;
use crate::generate::layout::Room;
use crate::generate::pack::Pack;
use crate::sheet::{FloorKey, Id, Kind, Place, Square, Thing, ThingKey};

/// A room that has been carved into its floor.
pub(crate) struct CarvedRoom {
    pub id: Id,
    pub name: String,
    pub pack: Option<PlacedPack>,
    centre: Place,
    /// The squares that nothing stands on yet.
    free: Vec<Square>,
    /// Its doorways and the squares that have been taken, which a thing in a corner keeps away
    /// from.
    busy: Vec<Square>,
    /// The squares that the party can walk between without climbing, less those taken for pits and
    /// teleporters.
    level: BTreeSet<Square>,
    ramps: Vec<Square>,
}

/// A pack that stands in a room.
pub(crate) struct PlacedPack {
    pub key: ThingKey,
    pub id: Id,
    pub pack: Pack,
}

/// Where in a room a thing belongs.
#[derive(Debug, Clone, Copy)]
pub(crate) enum RoomPart {
    Middle,
    Corner,
}

impl CarvedRoom {
    pub(crate) fn keep_clear(&mut self, square: Square) {
        self.free.retain(|free| *free != square);
        self.busy.push(square);
    }

    pub(crate) fn take_centre(&mut self) -> Place {
        self.keep_clear(self.centre.square);
        self.centre
    }

    /// Takes a free square. If the room is full it returns the centre, since things may share a
    /// square.
    pub(crate) fn take(&mut self, part: RoomPart) -> Place {
        let from_centre = |square: &Square| square.distance(self.centre.square);
        let seclusion = |square: &Square| self.busy.iter().map(|busy| busy.distance(*square)).min();
        let free = self.free.iter().copied();
        let best = match part {
            RoomPart::Middle => free.min_by_key(from_centre),
            RoomPart::Corner => {
                free.max_by_key(|square| seclusion(square).unwrap_or(0) + from_centre(square))
            }
        };
        let square = best.unwrap_or(self.centre.square);
        self.keep_clear(square);
        square.on(self.centre.floor)
    }

    pub(crate) fn is_free(&self, square: Square) -> bool {
        self.free.contains(&square)
    }

    /// Takes a square for a pit or a teleporter: one that the party need never cross, if there is
    /// one.
    pub(crate) fn take_aside(&mut self) -> Place {
        self.take_aside_where(|_| true).unwrap_or_else(|| self.take(RoomPart::Corner))
    }

    /// Takes the most secluded free square that `suits`, and that the party need never cross.
    pub(crate) fn take_aside_where(&mut self, suits: impl Fn(Square) -> bool) -> Option<Place> {
        let is_off_ramps =
            |square: &Square| !square.sides().iter().any(|side| self.ramps.contains(side));
        let mut squares = self.free.clone();
        squares
            .retain(|square| self.level.contains(square) && is_off_ramps(square) && suits(*square));
        squares.sort_by_cached_key(|square| {
            Reverse(self.busy.iter().map(|busy| busy.distance(*square)).min())
        });
        let square = squares.into_iter().find(|square| self.has_way_round(*square))?;
        self.level.remove(&square);
        self.keep_clear(square);
        Some(square.on(self.centre.floor))
    }

    /// Takes the free square that is most steps from a doorway, up to `most`, and if it can one that
    /// `suits`. Nothing more is placed on the way between them. Returns the square and the steps.
    pub(crate) fn take_run(
        &mut self,
        doorway: Square,
        most: usize,
        suits: impl Fn(Square) -> bool,
    ) -> (Place, usize) {
        let merit = |way: &[Square]| {
            let end = way[way.len() - 1];
            (self.is_free(end), suits(end), way.len())
        };
        let mut best = vec![doorway];
        let mut seen = BTreeSet::from([doorway]);
        let mut waiting = VecDeque::from([best.clone()]);
        while let Some(way) = waiting.pop_front() {
            for next in way[way.len() - 1].sides() {
                if way.len() <= most && self.level.contains(&next) && seen.insert(next) {
                    waiting.push_back([&way[..], &[next]].concat());
                }
            }
            if merit(&way) > merit(&best) {
                best = way;
            }
        }
        for square in &best {
            self.keep_clear(*square);
        }
        let steps = best.len() - 1;
        (best[steps].on(self.centre.floor), steps)
    }

    /// Whether the party can get between all sides of a square without stepping on it.
    fn has_way_round(&self, square: Square) -> bool {
        let sides: Vec<_> =
            square.sides().into_iter().filter(|side| self.level.contains(side)).collect();
        let Some(first) = sides.first().copied() else { return false };
        let mut seen = BTreeSet::from([square, first]);
        let mut waiting = vec![first];
        while let Some(here) = waiting.pop() {
            for next in here.sides() {
                if self.level.contains(&next) && seen.insert(next) {
                    waiting.push(next);
                }
            }
        }
        sides.iter().all(|side| seen.contains(side))
    }
}

impl Furnisher<'_, '_> {
    pub(super) fn carve_room(
        &mut self,
        floor: FloorKey,
        room: &Room,
    ) -> Result<CarvedRoom, Refusal> {
        let interior = Interior::new(room, self.constraints, self.rng);
        for (square, ground) in &interior.grounds {
            self.draft.set_ground(square.on(floor), *ground)?;
        }
        let id = self.id(Kind::Room);
        let kind = room.kind.0;
        let name = format!("{} {kind}", self.moods.pick(self.rng));
        self.draft.add_thing(Thing {
            size: Some(room.outline.size),
            type_name: Some(kind.to_string()),
            name: Some(name.clone()),
            ..thing_with_id(Kind::Room, room.corner.on(floor), &id)
        })?;
        for pit in &interior.pits {
            self.draft.add_thing(Thing::new(Kind::Pit, pit.on(floor)))?;
        }
        let free = interior.standing_room().collect();
        let mut level = BTreeSet::new();
        let mut ramps = Vec::new();
        for (square, ground) in
            interior.grounds.iter().filter(|(square, _)| !interior.pits.contains(square))
        {
            if ground.terrain.uphill().is_some() {
                ramps.push(*square);
            } else if (ground.height - room.height).abs() <= self.constraints.rules.measures.step {
                level.insert(*square);
            }
        }
        Ok(CarvedRoom {
            id,
            name,
            pack: None,
            centre: room.centre().on(floor),
            free,
            busy: Vec::new(),
            level,
            ramps,
        })
    }

    /// Places the things that the room's kind holds. It also places a pack, with the kind's
    /// `monster_share` as the chance.
    pub(super) fn populate(&mut self, carved: &mut CarvedRoom, room: &Room) -> Result<(), Refusal> {
        let (_, kind) = room.kind;
        if self.rng.chance(kind.monster_share.thousandths, 1000) {
            let place = carved.take(RoomPart::Middle);
            let ceiling = self.draft.floor(place.floor).ground(place.square).ceiling;
            if let Some(pack) = Pack::random(
                self.constraints.rules,
                kind,
                ceiling,
                self.locks_above + room.zone,
                self.rng,
            ) {
                let id = self.id(Kind::Pack);
                let members = pack.members.clone();
                let formation = pack.formation.map(str::to_owned);
                let key = self.draft.add_thing(Thing {
                    members,
                    formation,
                    ..thing_with_id(Kind::Pack, place, &id)
                })?;
                carved.pack = Some(PlacedPack { key, id, pack });
            }
        }
        // A terrace gets a chest, as a reward for the climb.
        let rise = self.draft.floor(carved.centre.floor).height(carved.centre.square) - room.height;
        if rise > self.constraints.rules.measures.step
            && carved.free.contains(&carved.centre.square)
        {
            let id = self.id(Kind::Chest);
            self.draft.add_thing(thing_with_id(Kind::Chest, carved.take_centre(), &id))?;
        }
        for held in kind.holds.iter().copied() {
            let id = self.id(held);
            let part = if held == Kind::Rest { RoomPart::Middle } else { RoomPart::Corner };
            self.draft.add_thing(thing_with_id(held, carved.take(part), &id))?;
        }
        Ok(())
    }
}
