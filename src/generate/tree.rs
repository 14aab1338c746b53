//! Lays out a floor as a tree: a chain of rooms from the entrance to the goal, then branches until
//! it is full.

use std::ops::RangeInclusive;

use super::constraints::Constraints;
use super::layout::{FloorLayout, Room, RoomNumber, Tunnel, TunnelKind, ramp_sites};
use super::occupancy::{Occupancy, encloses, surroundings};
use crate::edit::dig::Polyline;
use crate::edit::{Refusal, SeededRng};
use crate::sheet::room_kind::RoomRole;
use crate::sheet::{Direction, Length, Offset, Rect, Size, Square};

/// The rock between two rooms: enough for a tunnel to pass with its walls.
const WALL: i32 = 3;
/// How far past the floor's edge a required room may lie. Each distance is tried in turn.
const OVERHANGS: [i32; 4] = [0, 4, 12, FARTHEST];
const FARTHEST: i32 = 96;
/// How many tunnels are tried for a room from one parent.
const TRIES: usize = 10;
const FEWEST_ROOMS: usize = 6;
const SQUARES_A_ROOM: usize = 150;
/// Rooms lie at whole metres within these, each of which is a digit in the `heights` layer.
const METRES: RangeInclusive<i32> = 0..=6;

/// An entrance, a lair, a goal, and enough common rooms to put gates between.
const FEWEST_PUZZLE_ROOMS: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FloorStyle {
    /// The lair is the goal.
    Plain,
    /// The goal is a small room behind the lair. There are two treasure rooms besides, or with an
    /// annex three.
    Puzzles { has_annex: bool },
}

/// A floor with no locks or loops yet. Its entrance lies under the `stairs` of the floor above, if
/// there is one.
pub(crate) fn lay_out<'a>(
    constraints: &Constraints<'a>,
    size: Size,
    stairs: Option<Square>,
    style: FloorStyle,
    rng: &mut SeededRng,
) -> Result<FloorLayout<'a>, Refusal> {
    let inside = Rect::sized(Square::default(), size).widened(-1);
    let entrance = entrance(constraints, inside, stairs, rng);
    let inside = inside.union(entrance.bounds());
    let mut occupancy = Occupancy::new(inside.widened(FARTHEST + WALL));
    occupancy.occupy(entrance.bounds());
    let layout = FloorLayout {
        rooms: vec![entrance],
        tunnels: Vec::new(),
        goal: RoomNumber::ENTRANCE,
        lair: RoomNumber::ENTRANCE,
        occupancy,
    };
    let mut builder = TreeBuilder { constraints, rng, inside, layout };

    for _ in 0..((size.width + size.height) / 22).max(2) {
        builder.extend_chain(RoomRole::Common)?;
    }
    (builder.layout.lair, builder.layout.goal) = builder.end_chain(style)?;
    let (fewest_rooms, fewest_treasures) = match style {
        FloorStyle::Plain => (FEWEST_ROOMS, 0),
        FloorStyle::Puzzles { has_annex } => (FEWEST_PUZZLE_ROOMS, 2 + usize::from(has_annex)),
    };
    builder.branch();
    // A chain of large rooms can leave no space for branches. Then the floor grows, so that it
    // still has enough rooms.
    while builder.layout.rooms.len()
        < (size.area() / SQUARES_A_ROOM).clamp(fewest_rooms, 2 * FEWEST_ROOMS)
    {
        builder.add_anywhere(RoomRole::Common)?;
    }
    for _ in 0..builder.layout.rooms.len().div_ceil(8).max(fewest_treasures) {
        builder.add_anywhere(RoomRole::Treasure)?;
    }
    Ok(builder.layout)
}

fn entrance<'a>(
    constraints: &Constraints<'a>,
    inside: Rect,
    stairs: Option<Square>,
    rng: &mut SeededRng,
) -> Room<'a> {
    let room = Room::random(constraints, RoomRole::Entrance, rng);
    let corner = match stairs {
        Some(stairs) => Square::default() + (stairs - room.outline.centre()),
        None => {
            // The way in is from outside, so it lies against one edge.
            let spare = |whole: i32, taken: i32| (whole - taken).max(0);
            let x = spare(inside.size().width, room.outline.size.width);
            let y = spare(inside.size().height, room.outline.size.height);
            let along = Offset { x: rng.within(0..=x), y: rng.within(0..=y) };
            let edges = [
                Offset { x: 0, ..along },
                Offset { x, ..along },
                Offset { y: 0, ..along },
                Offset { y, ..along },
            ];
            inside.first + rng.one_of(edges)
        }
    };
    Room { corner, height: Length::metres(rng.within(1..=3)), ..room }
}

struct TreeBuilder<'a, 'b> {
    constraints: &'b Constraints<'a>,
    rng: &'b mut SeededRng,
    /// Where rooms lie unless they overhang.
    inside: Rect,
    layout: FloorLayout<'a>,
}

impl<'a> TreeBuilder<'a, '_> {
    /// Adds a room as near to the end of the chain as there is rock for it.
    fn extend_chain(&mut self, role: RoomRole) -> Result<RoomNumber, Refusal> {
        let room = Room::random(self.constraints, role, self.rng);
        let latest: Vec<_> = self.layout.numbers().rev().collect();
        let at_the_end =
            OVERHANGS[..2].iter().find_map(|overhang| self.attach(&room, latest[0], *overhang));
        at_the_end.map_or_else(|| self.attach_to_any(&room, &latest), Ok)
    }

    /// Adds the lair and the goal, and returns them in that order.
    fn end_chain(&mut self, style: FloorStyle) -> Result<(RoomNumber, RoomNumber), Refusal> {
        loop {
            let lair = self.extend_chain(RoomRole::Goal)?;
            if style == FloorStyle::Plain {
                return Ok((lair, lair));
            }
            let goal = Room::random(self.constraints, RoomRole::Treasure, self.rng);
            match self.attach_to_any(&goal, &[lair]) {
                Ok(goal) => return Ok((lair, goal)),
                // It is hemmed in, so it serves as one more room of the chain.
                Err(_) => self.layout[lair].role = RoomRole::Common,
            }
        }
    }

    fn add_anywhere(&mut self, role: RoomRole) -> Result<RoomNumber, Refusal> {
        let room = Room::random(self.constraints, role, self.rng);
        let mut parents = self.possible_parents();
        self.rng.shuffle(&mut parents);
        self.attach_to_any(&room, &parents)
    }

    /// Adds rooms until none has space beside it.
    fn branch(&mut self) {
        /// How many rooms must find no space beside a parent before it is given up.
        const MAX_FAILURES: usize = 3;
        let mut turns = self.possible_parents().repeat(MAX_FAILURES);
        while !turns.is_empty() {
            let turn = self.rng.below(turns.len());
            let room = Room::random(self.constraints, RoomRole::Common, self.rng);
            match self.attach(&room, turns[turn], 0) {
                Some(added) => turns.extend([added; MAX_FAILURES]),
                None => _ = turns.swap_remove(turn),
            }
        }
    }

    fn possible_parents(&self) -> Vec<RoomNumber> {
        self.layout.numbers().filter(|room| self.layout[*room].allows_more_tunnels()).collect()
    }

    /// Attaches a room to the first of `parents` that takes it, going no farther past the edge than
    /// it must.
    fn attach_to_any(
        &mut self,
        room: &Room<'a>,
        parents: &[RoomNumber],
    ) -> Result<RoomNumber, Refusal> {
        // There is always open rock beyond the outermost room, so the largest overhang is tried
        // many times.
        let overhangs = OVERHANGS.into_iter().chain([FARTHEST; 20]);
        let mut places =
            overhangs.flat_map(|overhang| parents.iter().map(move |parent| (*parent, overhang)));
        let added = places.find_map(|(parent, overhang)| self.attach(room, parent, overhang));
        added.ok_or_else(|| {
            format!(
                "there is no rock left for a room of {}; ask for a larger size",
                room.outline.size
            )
        })
    }

    fn attach(&mut self, room: &Room<'a>, parent: RoomNumber, overhang: i32) -> Option<RoomNumber> {
        let (line, corner) = (0..TRIES).find_map(|_| self.try_tunnel(room, parent, overhang))?;
        let height = self.height_beyond(parent, &line);
        let room = Room { corner, height, parent: Some(parent), ..room.clone() };
        let to = RoomNumber(self.layout.rooms.len());
        let kind = TunnelKind::random(self.constraints, [&self.layout[parent], &room], self.rng);
        let is_behind_duct = room.role == RoomRole::Treasure
            && room.height == self.layout[parent].height
            && self.constraints.has_ducts;
        self.layout.occupancy.occupy(room.bounds());
        self.layout.rooms.push(room);
        self.layout.add_tunnel(Tunnel {
            from: parent,
            to,
            line,
            kind: if is_behind_duct { TunnelKind::Duct } else { kind },
        });
        Some(to)
    }

    /// Tries one random tunnel out of `parent`. If it and the room at its end fit, returns it with
    /// the room's corner.
    fn try_tunnel(
        &mut self,
        room: &Room,
        parent: RoomNumber,
        overhang: i32,
    ) -> Option<(Polyline, Square)> {
        let rng = &mut *self.rng;
        let occupancy = &self.layout.occupancy;
        let out = rng.one_of(Direction::ALL);
        let aside = rng.one_of([out.clockwise(), out.clockwise().opposite()]);
        let start = Polyline::at(self.layout[parent].doorway(out, rng));
        let (line, heading) = match rng.below(5) {
            0 => (start.then(out, rng.within(2..=5)).then(aside, rng.within(3..=7)), aside),
            1 => (
                start.then(out, 2).then(aside, rng.within(2..=4)).then(out, rng.within(2..=4)),
                out,
            ),
            _ => (start.then(out, rng.within(WALL + 1..=WALL + 3)), out),
        };
        let corner =
            Square::default() + (line.end() - room.outline.doorway(heading.opposite(), rng));
        let bounds = Rect::sized(corner, room.outline.size);
        let fits = encloses(self.inside.widened(overhang), bounds)
            && occupancy.is_free(bounds.widened(WALL))
            && occupancy.fits_tunnel(&line)
            && surroundings(&line).all(|around| !around.overlaps(bounds));
        fits.then_some((line, corner))
    }

    /// A height that the ramps along `line` can reach from its parent's.
    fn height_beyond(&mut self, parent: RoomNumber, line: &Polyline) -> Length {
        let here = self.layout[parent].height;
        let rise = Length::metres(self.rng.one_of([0, 0, 0, 0, 0, 1, 1, 2, -1, -1, -2, 3, -3]));
        let is_in_range = METRES.contains(&((here + rise).in_millimetres() / 1000));
        if is_in_range && rise.abs() <= self.constraints.climb(ramp_sites(line)) {
            here + rise
        } else {
            here
        }
    }
}
