//! Chooses which tunnels get a gate, and the order in which they open.

use std::cmp::Reverse;

use crate::edit::SeededRng;
use crate::generate::layout::{FloorLayout, RoomNumber};
use crate::sheet::Length;
use crate::sheet::room_kind::RoomRole;

/// How many divisions are drawn, of which the best is kept.
const TRIES: usize = 24;

/// Gates `count` common rooms, then the lair and the goal. Sets each room's zone, and returns the
/// gated rooms in order: the first begins zone 1.
pub(crate) fn divide(
    layout: &mut FloorLayout,
    count: usize,
    rng: &mut SeededRng,
) -> Vec<RoomNumber> {
    let drawn = (0..TRIES).map(|_| draw(layout, count, rng));
    let gated = drawn.max_by_key(|gated| merit(layout, gated)).unwrap_or_default();
    for (room, zone) in layout.numbers().zip(zones_of(layout, &gated)) {
        layout[room].zone = zone;
    }
    gated
}

/// Random rooms, in a random order in which none comes before one that it lies behind.
fn draw(layout: &FloorLayout, count: usize, rng: &mut SeededRng) -> Vec<RoomNumber> {
    let mut left: Vec<_> =
        layout.numbers().filter(|room| layout[*room].role == RoomRole::Common).collect();
    rng.shuffle(&mut left);
    left.truncate(count);
    let mut gated = Vec::new();
    let is_next = |room: &RoomNumber, left: &[_]| {
        !layout.path_to_entrance(*room).skip(1).any(|on| left.contains(&on))
    };
    while let Some(next) = left.iter().position(|room| is_next(room, &left)) {
        gated.push(left.remove(next));
    }
    gated.extend([layout.lair, layout.goal]);
    gated
}

fn zones_of(layout: &FloorLayout, gated: &[RoomNumber]) -> Vec<usize> {
    let mut zones = vec![0; layout.rooms.len()];
    for room in layout.numbers() {
        let own = gated.iter().position(|gate| *gate == room).map(|stage| stage + 1);
        zones[room.0] = own.unwrap_or(zones[layout.parent_of(room).0]);
    }
    zones
}

/// A good division has zones of like size, gates that are not opened from the room before them, and
/// a gate that leads down, for a chute.
fn merit(layout: &FloorLayout, gated: &[RoomNumber]) -> usize {
    let zones = zones_of(layout, gated);
    let before_the_lair = &gated[..gated.len() - 2];
    let of_stage = |(zone, gate): (usize, &RoomNumber)| {
        let rooms = || {
            layout
                .numbers()
                .filter(|room| zones[room.0] == zone && layout[*room].allows_more_tunnels())
        };
        let has_detour =
            rooms().any(|room| room != layout.parent_of(*gate) && room != RoomNumber::ENTRANCE);
        (100 * rooms().count()).isqrt() + 10 * usize::from(has_detour)
    };
    let leads_down = before_the_lair.iter().any(|gate| descent(layout, *gate) > Length::ZERO);
    gated.iter().enumerate().map(of_stage).sum::<usize>() + 15 * usize::from(leads_down)
}

/// How far a room lies below the one that it is entered from.
pub(crate) fn descent(layout: &FloorLayout, room: RoomNumber) -> Length {
    layout[layout.parent_of(room)].height - layout[room].height
}

/// The two deepest rooms of a zone, other than the one `before` the gate if there is a choice.
pub(crate) fn sources(
    layout: &FloorLayout,
    zone: usize,
    before: RoomNumber,
    rng: &mut SeededRng,
) -> [RoomNumber; 2] {
    let is_in_zone =
        |room: &RoomNumber| layout[*room].zone == zone && layout[*room].role != RoomRole::Treasure;
    let mut rooms: Vec<_> = layout.numbers().filter(is_in_zone).collect();
    rng.shuffle(&mut rooms);
    rooms.sort_by_key(|room| (*room == before, Reverse(layout.path_to_entrance(*room).count())));
    [rooms[0], *rooms.get(1).unwrap_or(&rooms[0])]
}
