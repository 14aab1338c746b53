//! The numbered rooms of a floor: those that the sheet draws, and then the open spaces that it
//! leaves unnamed.

use std::cmp::Reverse;
use std::fmt;

use fixedbitset::FixedBitSet;

use crate::plan::FloorPlan;
use crate::sheet::{
    Direction, FloorKey, Kind, Length, Rect, Side, Size, Square, Terrain, Thing, ThingKey,
};

/// A floor's rooms after this many get no number.
pub(crate) const MOST_ROOMS: usize = 999;
/// A space of fewer squares is a room only if something stands in it.
const SMALLEST_BARE: usize = 9;
/// A space of this many squares is called a hall.
const SMALLEST_HALL: usize = 30;

/// A room's number on its floor, from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KeyNumber(u16);

pub(crate) struct MapRoom {
    pub floor: FloorKey,
    pub number: KeyNumber,
    pub name: String,
    /// `None` for a space that the sheet does not call a room.
    pub thing: Option<ThingKey>,
    pub bounds: Rect,
}

pub(crate) struct FloorRooms {
    /// In the order of their numbers.
    pub rooms: Vec<MapRoom>,
    /// Whether there were more than [`MOST_ROOMS`].
    pub is_cut_short: bool,
    size: Size,
    /// For each square in reading order. Where rooms overlap, the smallest has the square.
    owners: Vec<Option<KeyNumber>>,
}

impl FloorRooms {
    pub(crate) fn of(floor: FloorPlan) -> Self {
        let size = floor.size();
        let owners = vec![None; size.area()];
        let mut found = Self { rooms: Vec::new(), is_cut_short: false, size, owners };
        found.add_drawn(floor);
        found.add_spaces(floor);
        found
    }

    pub(crate) fn at(&self, square: Square) -> Option<&MapRoom> {
        let KeyNumber(number) = self.owners[self.size.index(square)?]?;
        Some(&self.rooms[usize::from(number) - 1])
    }

    /// A room's open squares in reading order, less those of any smaller room inside it.
    pub(crate) fn squares(&self, floor: FloorPlan, room: &MapRoom) -> Vec<Square> {
        let is_its_own = |square: &Square| {
            floor.is_open(*square) && self.at(*square).is_some_and(|it| it.number == room.number)
        };
        room.bounds.squares().filter(is_its_own).collect()
    }

    fn next_number(&mut self) -> Option<KeyNumber> {
        if self.rooms.len() == MOST_ROOMS {
            self.is_cut_short = true;
            return None;
        }
        Some(KeyNumber(self.rooms.len() as u16 + 1))
    }

    fn add_drawn(&mut self, floor: FloorPlan) {
        let mut drawn: Vec<_> = floor.things().filter(|(_, it)| it.kind == Kind::Room).collect();
        drawn.sort_by_key(|(key, _)| *key);
        for (key, thing) in drawn {
            let Some(bounds) = thing.rect().intersection(floor.bounds()) else { continue };
            let Some(number) = self.next_number() else { break };
            let name = super::names::of_room(thing);
            self.rooms.push(MapRoom {
                floor: floor.handle,
                number,
                name,
                thing: Some(key),
                bounds,
            });
        }

        let mut largest_first: Vec<_> = self.rooms.iter().collect();
        largest_first.sort_by_key(|room| Reverse(room.bounds.size().area()));
        for MapRoom { bounds, number, .. } in largest_first {
            for y in bounds.first.y..=bounds.last.y {
                let Some(first) = self.size.index(bounds.row(y).first) else { continue };
                self.owners[first..first + bounds.size().width as usize].fill(Some(*number));
            }
        }
    }

    /// A space is made of blocks of two squares by two that overlap. So it ends at a door, at a
    /// wall, and where the way narrows to one square.
    fn add_spaces(&mut self, floor: FloorPlan) {
        let size = self.size;
        let mut corners = FixedBitSet::with_capacity(size.area());
        for (index, square) in floor.bounds().squares().enumerate() {
            corners.set(index, self.is_corner_of_a_block(floor, square));
        }
        let is_corner = |square| size.index(square).is_some_and(|index| corners[index]);
        let is_inside_a_block = |side: Side| {
            let first = side.square.min(side.beyond());
            let aside = side.direction.axis().other().forward().opposite();
            is_corner(first) || is_corner(first.toward(aside))
        };

        let mut seen = FixedBitSet::with_capacity(size.area());
        for first in corners.ones().map(|index| size.square(index)) {
            let squares = size.flood_across(first, &mut seen, |_| true, is_inside_a_block);
            let Some(bounds) = Rect::around(squares.iter().copied()) else { continue };
            let mut things = squares.iter().flat_map(|square| floor.things_at(*square));
            if squares.len() < SMALLEST_BARE && !things.any(|(_, thing)| furnishes(thing)) {
                continue;
            }
            let Some(number) = self.next_number() else { return };
            for index in squares.iter().filter_map(|square| size.index(*square)) {
                self.owners[index] = Some(number);
            }
            let name = name_of_space(floor, &squares).to_owned();
            self.rooms.push(MapRoom { floor: floor.handle, number, name, thing: None, bounds });
        }
    }

    /// Whether a square is the north-west one of four that nothing parts, and that no room has.
    fn is_corner_of_a_block(&self, floor: FloorPlan, corner: Square) -> bool {
        let east = corner.toward(Direction::East);
        let south = corner.toward(Direction::South);
        let far = east.toward(Direction::South);
        let is_free = |square: Square| {
            floor.is_open(square)
                && floor.terrain(square).is_wide()
                && self.at(square).is_none()
                && (floor.is_bare(square) || floor.doors_over(square).next().is_none())
        };
        let inner_edges = [
            (corner, Direction::East),
            (corner, Direction::South),
            (far, Direction::West),
            (far, Direction::North),
        ];
        [corner, east, south, far].into_iter().all(is_free)
            && inner_edges.into_iter().all(|(square, side)| floor.edge(square, side).is_open())
    }
}

fn furnishes(thing: &Thing) -> bool {
    thing.side.is_none() && !thing.kind.is_logic()
}

fn name_of_space(floor: FloorPlan, squares: &[Square]) -> &'static str {
    let is_mostly = |test: &dyn Fn(Square) -> bool| {
        2 * squares.iter().filter(|square| test(**square)).count() > squares.len()
    };
    if is_mostly(&|square| floor.is_air(square)) {
        "Void"
    } else if is_mostly(&|square| floor.terrain(square) == Terrain::Water) {
        "Pool"
    } else if is_mostly(&|square| floor.ceiling(square) == Length::SKY) {
        "Yard"
    } else if squares.len() >= SMALLEST_HALL {
        "Hall"
    } else {
        "Chamber"
    }
}

impl fmt::Display for KeyNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
