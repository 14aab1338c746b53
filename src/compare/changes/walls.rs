//! The thin walls that were added and removed. Those that are near each other are reported
//! together.

use rustc_hash::FxHashSet;

use super::{Difference, Topic};
use crate::compare::walls::WallPatch;
use crate::compare::{FloorPair, Pairing, RowRun};
use crate::sheet::{Floor, Rect, Side, words};

/// An edge that is now beside rock, or has a thing in it, is left out. A wall has no effect there.
pub(crate) fn differences(pairing: &Pairing, new: &Floor, pair: FloorPair) -> Vec<Difference> {
    let things = pairing.new.things_on(pair.new);
    let filled: FxHashSet<Side> =
        things.filter_map(|(_, thing)| Some(thing.edge()?.as_stored())).collect();
    let changed = pairing.redrawn_walls(pair.old).map(|side| side.shifted(pair.shift));
    let (added, removed): (Vec<Side>, Vec<Side>) = changed
        .filter(|side| new.is_open_on_both_sides(*side) && !filled.contains(side))
        .partition(|side| new.has_wall(*side));

    let mut found = Vec::new();
    for (edges, verb) in [(added, "added"), (removed, "removed")] {
        for WallPatch { edges, squares } in WallPatch::all(&edges) {
            let areas: Vec<Rect> = squares.iter().map(RowRun::rect).collect();
            let Rect { first, last } = areas.iter().copied().fold(areas[0], Rect::union);
            let text = if edges.len() == 1 {
                format!("a thin wall {verb} between {first} and {last}")
            } else {
                let walls = words::large_count(edges.len(), "thin wall");
                format!("{walls} {verb} within {first} to {last}")
            };
            let difference = Difference::on_floor(Topic::Walls, pair.new, areas, text);
            found.push(Difference { edges, ..difference });
        }
    }
    found
}
