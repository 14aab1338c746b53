//! Puts things in a row so that few of the ties between them reach across any one place.
//!
//! It halves the row where fewest ties cross, after trading things between the halves for as long as
//! that cuts fewer (Fiduccia and Mattheyses, 1982), and then does the same to each half.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

/// A stretch this short is left as it is.
const SHORTEST: usize = 4;
/// Neither half may be less than one part in this many.
const LEAST_SHARE: usize = 4;
const MOST_PASSES: usize = 8;
/// Each round begins from the row that the last one made.
const ROUNDS: usize = 2;

/// Things, known by their indices, and the sets of them that should stand close together.
pub(super) struct Ties {
    members: Vec<Vec<usize>>,
    /// For each thing, the ties that it is in.
    of_thing: Vec<Vec<usize>>,
}

/// A cut through the row, which passes from its bottom to its top as the row is arranged.
struct Halving<'a> {
    ties: &'a Ties,
    /// By thing, whether it is above the cut.
    is_upper: Vec<bool>,
    /// By tie, how many of its members are below the cut, and how many above.
    counts: Vec<[usize; 2]>,
}

impl Ties {
    pub(super) fn new(things: usize, ties: BTreeSet<BTreeSet<usize>>) -> Self {
        let members: Vec<_> =
            ties.into_iter().filter(|tie| tie.len() > 1).map(Vec::from_iter).collect();
        let mut of_thing = vec![Vec::new(); things];
        for (tie, things) in members.iter().enumerate() {
            for &thing in things {
                of_thing[thing].push(tie);
            }
        }
        Self { members, of_thing }
    }

    /// The things in a row that has no more crossings than their own order has, and most likely
    /// far fewer.
    pub(super) fn untangled(&self) -> Vec<usize> {
        let mut best: Vec<_> = (0..self.of_thing.len()).collect();
        for _ in 0..ROUNDS {
            let mut row = best.clone();
            let is_upper = vec![true; row.len()];
            let counts = self.members.iter().map(|things| [0, things.len()]).collect();
            Halving { ties: self, is_upper, counts }.arrange(&mut row);
            if self.crossings(&row) >= self.crossings(&best) {
                break;
            }
            best = row;
        }
        best
    }

    /// How many ties reach across each place in a row, added up.
    fn crossings(&self, row: &[usize]) -> usize {
        let mut places = vec![0; row.len()];
        for (place, thing) in row.iter().enumerate() {
            places[*thing] = place;
        }
        let mut crossings = 0;
        for things in &self.members {
            let places = things.iter().map(|thing| places[*thing]);
            crossings += places.clone().max().unwrap_or(0) - places.min().unwrap_or(0);
        }
        crossings
    }
}

impl Halving<'_> {
    /// The stretch is above the cut before, and below it afterwards.
    fn arrange(&mut self, stretch: &mut [usize]) {
        if stretch.len() <= SHORTEST {
            for done in 0..stretch.len() {
                let best = (done..stretch.len()).rev().max_by_key(|it| self.gain(stretch[*it]));
                stretch[done..=best.unwrap_or(done)].rotate_right(1);
                self.cross(stretch[done]);
            }
            return;
        }
        let least = stretch.len().div_ceil(LEAST_SHARE);
        let mut lower = self.cut_where_fewest_cross(stretch, least);
        for _ in 0..MOST_PASSES {
            if !self.trade(stretch, &mut lower, least) {
                break;
            }
        }
        stretch.sort_by_key(|thing| self.is_upper[*thing]);
        let (below, above) = stretch.split_at_mut(lower);
        for &thing in below.iter() {
            self.cross(thing);
        }
        self.arrange(below);
        self.arrange(above);
    }

    /// Returns how many things are then in the lower half.
    fn cut_where_fewest_cross(&mut self, stretch: &[usize], least: usize) -> usize {
        let mut gained = 0;
        let mut best = (i64::MIN, 0);
        let most = stretch.len() - least;
        for (count, &thing) in (1..).zip(&stretch[..most]) {
            gained += self.gain(thing);
            self.cross(thing);
            if count >= least {
                best = best.max((gained, count));
            }
        }
        for &thing in &stretch[best.1..most] {
            self.cross(thing);
        }
        best.1
    }

    /// Moves each thing to the other half, the most promising first, and keeps the moves up to where
    /// fewest ties crossed. Returns whether that is fewer than before.
    fn trade(&mut self, stretch: &[usize], lower: &mut usize, least: usize) -> bool {
        let mut waiting = [BTreeSet::new(), BTreeSet::new()];
        let mut ranks = FxHashMap::default();
        for &thing in stretch {
            let rank = (self.gain(thing), 0, thing);
            ranks.insert(thing, rank);
            waiting[usize::from(self.is_upper[thing])].insert(rank);
        }
        let mut moved = Vec::new();
        let mut gained = 0;
        let mut best = (0, 0, *lower);
        loop {
            let sizes = [*lower, stretch.len() - *lower];
            let sides = (0..2).filter(|side| sizes[*side] > least);
            let Some((rank, side)) =
                sides.filter_map(|side| Some((*waiting[side].last()?, side))).max()
            else {
                break;
            };
            let (gain, _, thing) = rank;
            waiting[side].remove(&rank);
            ranks.remove(&thing);
            self.cross(thing);
            *lower = if side == 0 { *lower - 1 } else { *lower + 1 };
            moved.push(thing);
            gained += gain;
            if gained > best.0 {
                best = (gained, moved.len(), *lower);
            }
            // What is tied to it comes first among equals, so that a cluster moves as one.
            for &tie in &self.ties.of_thing[thing] {
                // With many members on each side, it changes nobody's gain.
                if self.counts[tie].iter().all(|count| *count > 2) {
                    continue;
                }
                for &other in &self.ties.members[tie] {
                    if let Some(rank) = ranks.get_mut(&other) {
                        let side = &mut waiting[usize::from(self.is_upper[other])];
                        side.remove(rank);
                        *rank = (self.gain(other), moved.len(), other);
                        side.insert(*rank);
                    }
                }
            }
        }
        for &thing in &moved[best.1..] {
            self.cross(thing);
        }
        *lower = best.2;
        best.0 > 0
    }

    /// How many fewer ties would cross if a thing changed sides.
    fn gain(&self, thing: usize) -> i64 {
        let side = usize::from(self.is_upper[thing]);
        let mut gain = 0;
        for &tie in &self.ties.of_thing[thing] {
            gain += i64::from(self.counts[tie][side] == 1);
            gain -= i64::from(self.counts[tie][1 - side] == 0);
        }
        gain
    }

    fn cross(&mut self, thing: usize) {
        let side = usize::from(self.is_upper[thing]);
        self.is_upper[thing] = side == 0;
        for &tie in &self.ties.of_thing[thing] {
            self.counts[tie][side] -= 1;
            self.counts[tie][1 - side] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_chains_that_are_shuffled_together_come_apart() {
        let ties = Ties::new(40, (0..38).map(|thing| BTreeSet::from([thing, thing + 2])).collect());
        let row = ties.untangled();
        assert_eq!(BTreeSet::from_iter(row.iter().copied()), (0..40).collect());
        assert_eq!(ties.crossings(&row), 38);
    }
}
