//! Finds where a block of a floor seems to have been moved or turned as one, such as a house with its furniture.
//!
//! A file does not say that it was, so this only marks the place as one where another branch's work is in doubt.

use rustc_hash::FxHashMap;

use super::{FloorPair, Pairing, Picture, RowRun, overlay, patches_of_runs};
use crate::sheet::{Offset, Rect, Square};

impl Pairing<'_> {
    /// The rectangles of the old floor that such blocks came from.
    pub fn moved_blocks(&self, pair: FloorPair) -> Vec<Rect> {
        let moves = self.old.things_on(pair.old).filter_map(|(key, old)| {
            let new = self
                .new
                .thing(self.twin(key)?.key)
                .filter(|new| new.floor == pair.new && new.at != old.at + pair.shift)?;
            Some((old.at, new.at + -pair.shift))
        });
        let moves: Vec<_> = moves.collect();
        let Some((old, new)) = self.old.floor(pair.old).zip(self.new.floor(pair.new)).filter(|_| !moves.is_empty())
        else {
            return Vec::new();
        };
        let (before, after) = (Picture::of(old), Picture::of(new));
        let walls =
            overlay([(&before, Offset::default()), (&after, -pair.shift)]).filter(|run| run.value.contains(&None));
        let walls = patches_of_runs(walls.collect(), |_, _| true).into_iter();
        let walls: Vec<_> = walls.filter_map(|patch| patch.iter().map(RowRun::rect).reduce(Rect::union)).collect();
        // Things that were mirrored together, with the walls that changed among them.
        let mirrored = mirrored(&moves).map(|area| {
            walls.iter().copied().filter(|wall| wall.intersection(area.widened(1)).is_some()).fold(area, Rect::union)
        });
        // Walls that changed round a thing that has gone elsewhere.
        let round_a_move = walls.iter().copied().filter(|wall| moves.iter().any(|(from, _)| wall.contains(*from)));
        mirrored.chain(round_a_move).collect()
    }
}

/// The rectangle round each group of things that have been mirrored in one line.
fn mirrored(moves: &[(Square, Square)]) -> impl Iterator<Item = Rect> {
    let mut groups: FxHashMap<_, (usize, Rect)> = FxHashMap::default();
    for &(from, to) in moves.iter().filter(|(from, to)| from.x == to.x || from.y == to.y) {
        let line = if from.y == to.y { (true, from.x + to.x) } else { (false, from.y + to.y) };
        let (count, area) = groups.entry(line).or_insert((0, Rect::of(from)));
        (*count, *area) = (*count + 1, area.union(Rect::between(from, to)));
    }
    groups.into_values().filter(|(count, _)| *count > 1).map(|(_, area)| area)
}
