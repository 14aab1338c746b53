//! Lays out a floor as a tree: a chain of rooms from the entrance to the goal, then branches until it is full.

use std::ops::RangeInclusive;

use super::claims::{Claims, encloses, surroundings};
use super::kit::Kit;
use super::layout::{Layout, Room, RoomNumber, Tunnel, Way, ramp_sites};
use crate::edit::dig::Polyline;
use crate::edit::{Refusal, SeededRng};
use crate::sheet::room_kind::RoomRole;
use crate::sheet::{Direction, Length, Offset, Rect, Size, Square};

/// The rock between two rooms: enough for a tunnel to pass with its walls.
const WALL: i32 = 3;
/// How far past the edge a room that the floor cannot do without is tried, in turn.
const OVERHANGS: [i32; 4] = [0, 4, 12, FARTHEST];
const FARTHEST: i32 = 96;
/// How many tunnels are tried for a room from one parent.
const TRIES: usize = 10;
const FEWEST_ROOMS: usize = 6;
const SQUARES_A_ROOM: usize = 150;
/// Rooms lie at whole metres within these, each of which is a digit in the `heights` layer.
const METRES: RangeInclusive<i32> = 0..=6;

/// A floor with no locks or loops yet. Its entrance lies under the `stairs` of the floor above, if there is one.
pub fn lay_out<'a>(
    kit: &Kit<'a>,
    size: Size,
    stairs: Option<Square>,
    rng: &mut SeededRng,
) -> Result<Layout<'a>, Refusal> {
    let inside = Rect::sized(Square::default(), size).widened(-1);
    let entrance = entrance(kit, inside, stairs, rng);
    let inside = inside.union(entrance.bounds());
    let mut claims = Claims::new(inside.widened(FARTHEST + WALL));
    claims.claim(entrance.bounds());
    let layout = Layout { rooms: vec![entrance], tunnels: Vec::new(), goal: RoomNumber::ENTRANCE, claims };
    let mut sprawl = Sprawl { kit, rng, inside, layout };

    for _ in 0..((size.width + size.height) / 22).max(2) {
        sprawl.extend_chain(RoomRole::Common)?;
    }
    sprawl.layout.goal = sprawl.extend_chain(RoomRole::Goal)?;
    sprawl.branch();
    // A chain of large rooms can wall itself in, and then the floor grows rather than stay thin.
    while sprawl.layout.rooms.len() < (size.area() / SQUARES_A_ROOM).clamp(FEWEST_ROOMS, 2 * FEWEST_ROOMS) {
        sprawl.add_anywhere(RoomRole::Common)?;
    }
    for _ in 0..sprawl.layout.rooms.len().div_ceil(8) {
        sprawl.add_anywhere(RoomRole::Treasure)?;
    }
    Ok(sprawl.layout)
}

fn entrance<'a>(kit: &Kit<'a>, inside: Rect, stairs: Option<Square>, rng: &mut SeededRng) -> Room<'a> {
    let room = Room::draw(kit, RoomRole::Entrance, rng);
    let corner = match stairs {
        Some(stairs) => Square::default() + (stairs - room.outline.heart()),
        None => {
            // The way in is from outside, so it lies against one edge.
            let spare = |whole: i32, taken: i32| (whole - taken).max(0);
            let x = spare(inside.size().width, room.outline.size.width);
            let y = spare(inside.size().height, room.outline.size.height);
            let along = Offset { x: rng.within(0..=x), y: rng.within(0..=y) };
            let edges =
                [Offset { x: 0, ..along }, Offset { x, ..along }, Offset { y: 0, ..along }, Offset { y, ..along }];
            inside.first + rng.one_of(edges)
        }
    };
    Room { corner, height: Length::metres(rng.within(1..=3)), ..room }
}

struct Sprawl<'a, 'b> {
    kit: &'b Kit<'a>,
    rng: &'b mut SeededRng,
    /// Where rooms lie unless they overhang.
    inside: Rect,
    layout: Layout<'a>,
}

impl<'a> Sprawl<'a, '_> {
    /// Adds a room as near to the end of the chain as there is rock for it.
    fn extend_chain(&mut self, role: RoomRole) -> Result<RoomNumber, Refusal> {
        let room = Room::draw(self.kit, role, self.rng);
        let latest: Vec<_> = self.layout.numbers().rev().collect();
        let at_the_end = OVERHANGS[..2].iter().find_map(|overhang| self.attach(&room, latest[0], *overhang));
        at_the_end.map_or_else(|| self.insist(&room, &latest), Ok)
    }

    fn add_anywhere(&mut self, role: RoomRole) -> Result<RoomNumber, Refusal> {
        let (room, mut parents) = (Room::draw(self.kit, role, self.rng), self.thoroughfares());
        self.rng.shuffle(&mut parents);
        self.insist(&room, &parents)
    }

    /// Adds rooms until none has space beside it.
    fn branch(&mut self) {
        /// How many rooms must find no space beside a parent before it is given up.
        const PATIENCE: usize = 3;
        let mut turns = self.thoroughfares().repeat(PATIENCE);
        while !turns.is_empty() {
            let turn = self.rng.below(turns.len());
            let room = Room::draw(self.kit, RoomRole::Common, self.rng);
            match self.attach(&room, turns[turn], 0) {
                Some(added) => turns.extend([added; PATIENCE]),
                None => _ = turns.swap_remove(turn),
            }
        }
    }

    fn thoroughfares(&self) -> Vec<RoomNumber> {
        self.layout.numbers().filter(|room| self.layout[*room].is_thoroughfare()).collect()
    }

    /// Attaches a room to the first of `parents` that takes it, going no farther past the edge than it must.
    fn insist(&mut self, room: &Room<'a>, parents: &[RoomNumber]) -> Result<RoomNumber, Refusal> {
        // Some room is outermost and has open rock beyond it, so the last overhang is worth many rounds.
        let overhangs = OVERHANGS.into_iter().chain([FARTHEST; 20]);
        let mut places = overhangs.flat_map(|overhang| parents.iter().map(move |parent| (*parent, overhang)));
        let added = places.find_map(|(parent, overhang)| self.attach(room, parent, overhang));
        added.ok_or_else(|| format!("there is no rock left for a room of {}; ask for a larger size", room.outline.size))
    }

    fn attach(&mut self, room: &Room<'a>, parent: RoomNumber, overhang: i32) -> Option<RoomNumber> {
        let (line, corner) = (0..TRIES).find_map(|_| self.try_tunnel(room, parent, overhang))?;
        let height = self.height_beyond(parent, &line);
        let room = Room { corner, height, parent: Some(parent), ..room.clone() };
        let (to, way) =
            (RoomNumber(self.layout.rooms.len()), Way::draw(self.kit, [&self.layout[parent], &room], self.rng));
        let is_cache =
            room.role == RoomRole::Treasure && room.height == self.layout[parent].height && self.kit.has_ducts;
        self.layout.claims.claim(room.bounds());
        self.layout.rooms.push(room);
        self.layout.add_tunnel(Tunnel { from: parent, to, line, way: if is_cache { Way::Duct } else { way } });
        Some(to)
    }

    /// Rolls a tunnel out of `parent`. If it and the room at its end fit, answers it with the room's corner.
    fn try_tunnel(&mut self, room: &Room, parent: RoomNumber, overhang: i32) -> Option<(Polyline, Square)> {
        let (rng, claims) = (&mut *self.rng, &self.layout.claims);
        let out = rng.one_of(Direction::ALL);
        let aside = rng.one_of([out.clockwise(), out.clockwise().opposite()]);
        let start = Polyline::at(self.layout[parent].doorway(out, rng));
        let (line, heading) = match rng.below(5) {
            0 => (start.then(out, rng.within(2..=5)).then(aside, rng.within(3..=7)), aside),
            1 => (start.then(out, 2).then(aside, rng.within(2..=4)).then(out, rng.within(2..=4)), out),
            _ => (start.then(out, rng.within(WALL + 1..=WALL + 3)), out),
        };
        let corner = Square::default() + (line.end() - room.outline.doorway(heading.opposite(), rng));
        let bounds = Rect::sized(corner, room.outline.size);
        let fits = encloses(self.inside.widened(overhang), bounds)
            && claims.is_free(bounds.widened(WALL))
            && claims.admits(&line)
            && surroundings(&line).all(|around| around.intersection(bounds).is_none());
        fits.then_some((line, corner))
    }

    /// A height that the ramps along `line` can reach from its parent's.
    fn height_beyond(&mut self, parent: RoomNumber, line: &Polyline) -> Length {
        let here = self.layout[parent].height;
        let rise = Length::metres(self.rng.one_of([0, 0, 0, 0, 0, 1, 1, 2, -1, -1, -2, 3, -3]));
        let is_in_range = METRES.contains(&((here + rise).in_millimetres() / 1000));
        if is_in_range && rise.abs() <= self.kit.climb(ramp_sites(line)) { here + rise } else { here }
    }
}
