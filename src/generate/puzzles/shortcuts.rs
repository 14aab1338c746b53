//! Adds the tunnels that lead back from a later zone, and that cannot be used until it has been
//! reached.

use std::cmp::Reverse;

use super::FloorPuzzles;
use crate::edit::SeededRng;
use crate::generate::constraints::Constraints;
use crate::generate::layout::{FloorLayout, RoomNumber, Tunnel, TunnelKind, ramp_sites};
use crate::generate::loops;

const ROOMS_A_SHORTCUT: usize = 6;
const MOST: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Shortcut {
    pub kind: ShortcutKind,
    /// Where it stands in [`FloorLayout::tunnels`].
    pub tunnel: usize,
    /// The room at its end in the later zone, and the one at its other end.
    pub far: RoomNumber,
    pub near: RoomNumber,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShortcutKind {
    OneWay,
    /// A lever in the far room opens its door for good.
    Barred,
}

pub(crate) fn add(
    layout: &mut FloorLayout,
    puzzles: &FloorPuzzles,
    constraints: &Constraints,
    rng: &mut SeededRng,
) -> Vec<Shortcut> {
    let mut pairs = loops::near_pairs(layout, rng);
    pairs.sort_by_cached_key(|(a, b)| Reverse(tunnels_between(layout, *a, *b)));
    let wanted = (layout.rooms.len() / ROOMS_A_SHORTCUT).min(MOST);
    let mut shortcuts = Vec::<Shortcut>::new();
    let mut wants_one_way = rng.chance(1, 2);
    for (high, low) in pairs {
        let (far, near) =
            if layout[high].zone > layout[low].zone { (high, low) } else { (low, high) };
        let leads_back = layout[far].zone != layout[near].zone && layout.passes_zone_of(far, near);
        let is_new =
            layout.parent_of(far) != near && shortcuts.iter().all(|other| other.far != far);
        if shortcuts.len() == wanted || !leads_back || !is_new {
            continue;
        }
        let Some(line) = loops::best_line(layout, high, low, rng) else { continue };
        if layout[high].height - layout[low].height <= constraints.climb(ramp_sites(&line)) {
            let is_one_way = wants_one_way && puzzles.stays_open(layout, near, far);
            let kind = if is_one_way { ShortcutKind::OneWay } else { ShortcutKind::Barred };
            wants_one_way = !is_one_way;
            shortcuts.push(Shortcut { kind, tunnel: layout.tunnels.len(), far, near });
            layout.add_tunnel(Tunnel { from: high, to: low, line, kind: TunnelKind::Plain });
        }
    }
    shortcuts
}

/// How many tunnels of the tree lie between two rooms.
fn tunnels_between(layout: &FloorLayout, a: RoomNumber, b: RoomNumber) -> usize {
    let [a, b] = [a, b].map(|room| layout.path_to_entrance(room).collect::<Vec<_>>());
    let shared = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    a.len() + b.len() - 2 * shared
}
