//! One floor as a graph of rooms and tunnels, before any rock is cut.

use std::ops::{Index, IndexMut};

use super::constraints::{Constraints, NamedKind};
use super::occupancy::Occupancy;
use super::outline::Outline;
use crate::edit::SeededRng;
use crate::edit::dig::Polyline;
use crate::sheet::room_kind::{RoomRole, Shape};
use crate::sheet::{Direction, Length, Offset, Rect, Size, Square};

pub(crate) struct FloorLayout<'a> {
    /// The entrance comes first, and each other room after its parent.
    pub rooms: Vec<Room<'a>>,
    pub tunnels: Vec<Tunnel>,
    /// The room with the exit or the stairs down.
    pub goal: RoomNumber,
    /// The room of the boss. With puzzles it comes just before the goal, and otherwise it is the
    /// goal.
    pub lair: RoomNumber,
    pub occupancy: Occupancy,
}

/// Where a room stands in [`FloorLayout::rooms`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RoomNumber(pub usize);

#[derive(Debug, Clone)]
pub(crate) struct Room<'a> {
    pub kind: NamedKind<'a>,
    pub role: RoomRole,
    pub outline: Outline,
    pub corner: Square,
    /// The height of the floor along its walls, and the ceiling over that.
    pub height: Length,
    pub ceiling: Length,
    /// The room that it was dug from.
    pub parent: Option<RoomNumber>,
    /// How many locks or gates the party must open before it gets here.
    pub zone: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Tunnel {
    pub from: RoomNumber,
    pub to: RoomNumber,
    /// From the doorway of one room to that of the other.
    pub line: Polyline,
    pub kind: TunnelKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum TunnelKind {
    Plain,
    Flooded,
    Narrow,
    /// Level with the room that it leaves. If the other is lower, it ends in a drop and leads one
    /// way.
    Duct,
    /// Plain, with a door that waits for a trigger in each of these rooms.
    Locked(Vec<RoomNumber>),
    /// Left as rock, because teleporters join its rooms.
    Undug,
}

impl RoomNumber {
    pub(crate) const ENTRANCE: Self = Self(0);

    /// Where the tunnel into it stands in [`FloorLayout::tunnels`]. Each room but the entrance came
    /// with one.
    pub(crate) fn tunnel(self) -> usize {
        self.0 - 1
    }
}

impl FloorLayout<'_> {
    pub(crate) fn numbers(&self) -> impl DoubleEndedIterator<Item = RoomNumber> + use<> {
        (0..self.rooms.len()).map(RoomNumber)
    }

    /// A room, its parent, and so on back to the entrance.
    pub(crate) fn path_to_entrance(&self, room: RoomNumber) -> impl Iterator<Item = RoomNumber> {
        std::iter::successors(Some(room), |room| self[*room].parent)
    }

    /// The entrance counts as its own parent.
    pub(crate) fn parent_of(&self, room: RoomNumber) -> RoomNumber {
        self[room].parent.unwrap_or(RoomNumber::ENTRANCE)
    }

    /// Whether the way from the entrance to `room` takes the tunnel into `gated`.
    pub(crate) fn lies_behind(&self, room: RoomNumber, gated: RoomNumber) -> bool {
        self.path_to_entrance(room).any(|on_the_way| on_the_way == gated)
    }

    /// Whether the way from the entrance to `room` enters the zone of `other`.
    pub(crate) fn passes_zone_of(&self, room: RoomNumber, other: RoomNumber) -> bool {
        self.path_to_entrance(room).any(|on_the_way| self[on_the_way].zone == self[other].zone)
    }

    pub(crate) fn add_tunnel(&mut self, tunnel: Tunnel) {
        for square in tunnel.line.iter() {
            self.occupancy.occupy(Rect::of(*square));
        }
        self.tunnels.push(tunnel);
    }

    /// The rectangle round all its rooms and tunnels.
    pub(crate) fn extent(&self) -> Rect {
        let dug = self.tunnels.iter().flat_map(|tunnel| tunnel.line.iter().copied().map(Rect::of));
        self.rooms.iter().map(Room::bounds).chain(dug).fold(self[self.goal].bounds(), Rect::union)
    }

    /// Moves everything by the amount that its floor grew to the west and north. Nothing more may
    /// be laid out after this.
    pub(crate) fn shift(&mut self, by: Offset) {
        for room in &mut self.rooms {
            room.corner = room.corner + by;
        }
        for tunnel in &mut self.tunnels {
            tunnel.line = tunnel.line.shifted(by);
        }
    }
}

impl<'a> Index<RoomNumber> for FloorLayout<'a> {
    type Output = Room<'a>;

    fn index(&self, room: RoomNumber) -> &Room<'a> {
        &self.rooms[room.0]
    }
}

impl IndexMut<RoomNumber> for FloorLayout<'_> {
    fn index_mut(&mut self, room: RoomNumber) -> &mut Self::Output {
        &mut self.rooms[room.0]
    }
}

impl<'a> Room<'a> {
    /// A random room of a kind that suits `role`, with no position yet.
    pub(crate) fn random(
        constraints: &Constraints<'a>,
        role: RoomRole,
        rng: &mut SeededRng,
    ) -> Self {
        let named @ (_, kind) = constraints.random_kind(role, rng);
        let shape = rng.pick(&kind.shapes).copied().unwrap_or(Shape::Box);
        let mut side = || {
            // An odd side has a middle square, for a doorway or a row of pillars to be centred on.
            let side = rng.within(kind.sides.clone());
            if side % 2 == 0 && side > *kind.sides.start() { side - 1 } else { side }
        };
        let size = Size::new(side(), side());
        Self {
            kind: named,
            role,
            outline: Outline::new(shape, size, rng),
            corner: Square::default(),
            height: Length::ZERO,
            ceiling: kind.ceiling.max(constraints.headroom),
            parent: None,
            zone: 0,
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::sized(self.corner, self.outline.size)
    }

    /// Add this to a square of its outline to get the square on the floor.
    pub(crate) fn offset(&self) -> Offset {
        self.corner - Square::default()
    }

    pub(crate) fn centre(&self) -> Square {
        self.outline.centre() + self.offset()
    }

    pub(crate) fn doorway(&self, side: Direction, rng: &mut SeededRng) -> Square {
        self.outline.doorway(side, rng) + self.offset()
    }

    /// Whether more tunnels may open into it. The goal and the treasure rooms have one way in.
    pub(crate) fn allows_more_tunnels(&self) -> bool {
        matches!(self.role, RoomRole::Entrance | RoomRole::Common)
    }
}

impl TunnelKind {
    /// Picks a kind of tunnel that can be walked both ways. Between rooms of different heights it
    /// is always plain, because ramps are wide and dry.
    pub(crate) fn random(constraints: &Constraints, ends: [&Room; 2], rng: &mut SeededRng) -> Self {
        let is_natural = ends.iter().any(|room| room.outline.shape == Shape::Cave);
        match rng.below(if is_natural { 2 } else { 4 }) {
            _ if ends[0].height != ends[1].height => Self::Plain,
            0 => Self::Flooded,
            1 if constraints.has_narrows => Self::Narrow,
            _ => Self::Plain,
        }
    }
}

/// How many ramps a tunnel has room for, with its first square kept flat for a door.
pub(crate) fn ramp_sites(line: &Polyline) -> usize {
    (2..line.len()).filter(|index| line.heading(*index).is_some()).count()
}
