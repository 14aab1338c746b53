//! Chooses which tunnels are locked, and which rooms open them.
//!
//! The layout is still a tree here, so each lock cuts it in two. The locks on the way to the goal part it into zones,
//! and each is opened from the zone just before it. So they all open, in order, and none can be walked round.

use super::layout::{Layout, RoomNumber, Way};
use crate::edit::SeededRng;
use crate::sheet::room_kind::RoomRole;

/// The fewest rooms that make a zone worth searching.
const SMALLEST_ZONE: usize = 4;
/// The most zones before the goal's, and the most locked treasure rooms. More would be a chore.
const MOST_ZONES: usize = 4;
const MOST_VAULTS: usize = 4;

pub fn lock(layout: &mut Layout, rng: &mut SeededRng) {
    let mut path: Vec<_> = layout.way_back(layout.goal).collect();
    path.reverse();
    let gated = gated_rooms(layout, &path);
    // How far each room lies off the path, which is what makes it a good place for a key.
    let mut detours = vec![0; layout.rooms.len()];
    for room in layout.numbers() {
        let Some(parent) = layout[room].parent else { continue };
        layout[room].zone = layout[parent].zone + usize::from(gated.contains(&room));
        detours[room.0] = if path.contains(&room) { 0 } else { detours[parent.0] + 1 };
    }

    let is_vault = |room: &RoomNumber| layout[*room].role == RoomRole::Treasure && *way_in(layout, *room) != Way::Duct;
    let vaults: Vec<_> = layout.numbers().filter(is_vault).take(MOST_VAULTS).collect();
    let mut used = Vec::new();
    for room in gated.iter().chain(&vaults).copied() {
        let parent = layout[room].parent.unwrap_or(RoomNumber::ENTRANCE);
        let is_before = |other: &RoomNumber| layout[*other].zone == layout[parent].zone && !vaults.contains(other);
        let mut hiding: Vec<_> = layout.numbers().filter(is_before).collect();
        rng.shuffle(&mut hiding);
        let is_dull = |other: &RoomNumber| [parent, RoomNumber::ENTRANCE].contains(other);
        hiding.sort_by_key(|other| (is_dull(other), used.contains(other), -detours[other.0]));
        let wants_two = room == layout.goal && hiding.len() >= SMALLEST_ZONE && rng.chance(1, 2);
        hiding.truncate(1 + usize::from(wants_two));
        used.extend_from_slice(&hiding);
        layout.tunnels[tunnel_into(room)].way = Way::Locked(hiding);
    }
}

/// The rooms of the path that a lock stands before: the goal, and others wherever both sides get a fair share of rooms.
fn gated_rooms(layout: &Layout, path: &[RoomNumber]) -> Vec<RoomNumber> {
    // Each room counts itself and all that lie beyond it.
    let mut beyond = vec![1; layout.rooms.len()];
    for room in layout.numbers().rev() {
        if let Some(parent) = layout[room].parent {
            beyond[parent.0] += beyond[room.0];
        }
    }
    let fair =
        (layout.rooms.len() * 2 / 5).min(2 * SMALLEST_ZONE).max(layout.rooms.len() / MOST_ZONES).max(SMALLEST_ZONE);
    let (mut gated, mut left) = (Vec::new(), layout.rooms.len());
    for room in path {
        let is_fair = left - beyond[room.0] >= fair && beyond[room.0] > SMALLEST_ZONE && gated.len() + 1 < MOST_ZONES;
        if is_fair || *room == layout.goal {
            gated.push(*room);
            left = beyond[room.0];
        }
    }
    gated
}

/// Each room but the entrance came with one tunnel.
fn tunnel_into(room: RoomNumber) -> usize {
    room.0 - 1
}

fn way_in<'a>(layout: &'a Layout, room: RoomNumber) -> &'a Way {
    &layout.tunnels[tunnel_into(room)].way
}
