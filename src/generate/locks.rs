//! Chooses which tunnels are locked, and which rooms open them.
//!
//! The layout is still a tree here, so each lock cuts it in two. The locks on the way to the goal
//! split it into zones, and each lock is opened from the zone just before it. So they all open, in
//! order, and none can be walked round.

use super::layout::{FloorLayout, RoomNumber, TunnelKind};
use crate::edit::SeededRng;
use crate::sheet::room_kind::RoomRole;

/// The fewest rooms that make a zone worth searching.
const SMALLEST_ZONE: usize = 4;
/// The most zones before the goal's, and the most locked treasure rooms. More would be a chore.
const MOST_ZONES: usize = 4;
const MOST_VAULTS: usize = 4;

pub(crate) fn lock(layout: &mut FloorLayout, rng: &mut SeededRng) {
    let mut path: Vec<_> = layout.path_to_entrance(layout.goal).collect();
    path.reverse();
    let locked = locked_rooms(layout, &path);
    // How far each room lies off the path, which is what makes it a good place for a key.
    let mut detours = vec![0; layout.rooms.len()];
    for room in layout.numbers() {
        let Some(parent) = layout[room].parent else { continue };
        layout[room].zone = layout[parent].zone + usize::from(locked.contains(&room));
        detours[room.0] = if path.contains(&room) { 0 } else { detours[parent.0] + 1 };
    }

    let is_vault = |room: &RoomNumber| {
        layout[*room].role == RoomRole::Treasure
            && *kind_of_tunnel_into(layout, *room) != TunnelKind::Duct
    };
    let vaults: Vec<_> = layout.numbers().filter(is_vault).take(MOST_VAULTS).collect();
    let mut used = Vec::new();
    for room in locked.iter().chain(&vaults).copied() {
        let parent = layout.parent_of(room);
        let is_before = |other: &RoomNumber| {
            layout[*other].zone == layout[parent].zone && !vaults.contains(other)
        };
        let mut trigger_rooms: Vec<_> = layout.numbers().filter(is_before).collect();
        rng.shuffle(&mut trigger_rooms);
        let is_too_obvious = |other: &RoomNumber| [parent, RoomNumber::ENTRANCE].contains(other);
        trigger_rooms
            .sort_by_key(|other| (is_too_obvious(other), used.contains(other), -detours[other.0]));
        let wants_two =
            room == layout.goal && trigger_rooms.len() >= SMALLEST_ZONE && rng.chance(1, 2);
        trigger_rooms.truncate(1 + usize::from(wants_two));
        used.extend_from_slice(&trigger_rooms);
        layout.tunnels[room.tunnel()].kind = TunnelKind::Locked(trigger_rooms);
    }
}

/// The rooms on the path that get a locked door: the goal, and others wherever enough rooms lie on
/// both sides.
fn locked_rooms(layout: &FloorLayout, path: &[RoomNumber]) -> Vec<RoomNumber> {
    // Each room counts itself and all that lie beyond it.
    let mut beyond = vec![1; layout.rooms.len()];
    for room in layout.numbers().rev() {
        if let Some(parent) = layout[room].parent {
            beyond[parent.0] += beyond[room.0];
        }
    }
    let fair = (layout.rooms.len() * 2 / 5)
        .min(2 * SMALLEST_ZONE)
        .max(layout.rooms.len() / MOST_ZONES)
        .max(SMALLEST_ZONE);
    let mut locked = Vec::new();
    let mut left = layout.rooms.len();
    for room in path {
        let is_fair = left - beyond[room.0] >= fair
            && beyond[room.0] > SMALLEST_ZONE
            && locked.len() + 1 < MOST_ZONES;
        if is_fair || *room == layout.goal {
            locked.push(*room);
            left = beyond[room.0];
        }
    }
    locked
}

fn kind_of_tunnel_into<'a>(layout: &'a FloorLayout, room: RoomNumber) -> &'a TunnelKind {
    &layout.tunnels[room.tunnel()].kind
}
