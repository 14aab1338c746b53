//! Gives each region and each bit a level of the diagram.
//!
//! Saturation is quick when each move touches only levels that are close together. So the regions
//! follow the way through the dungeon, with the start at the bottom, and each bit stands by a move
//! that uses it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::sheet::ThingKey;
use crate::travel::play::diagram::{Level, Row};
use crate::travel::play::model::{PlayState, Prepared, Transition};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Bit, Cond};

/// What a 1 on a level says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Meaning {
    /// This bit is set.
    Set(Bit),
    /// The party is in this region.
    In(Region),
    /// The party has stepped onto this door at some time.
    Entered(ThingKey),
}

/// Only what the bound allows to change has a level.
pub(super) struct Levels {
    /// From the bottom up.
    meanings: Vec<Meaning>,
    level_of: FxHashMap<Meaning, Level>,
}

/// The tree of the ways by which the bound first came to each region.
struct Tree {
    /// Each region's place in a walk of the tree that finishes the smaller branches first.
    position: Vec<usize>,
    /// How many gates lie between each region and the main way, which follows the largest branch.
    seclusion: Vec<usize>,
}

/// A move that uses a bit.
struct Use {
    region: Region,
    is_change: bool,
}

impl Levels {
    /// `watched` are the doors for which the diagram records whether the party has entered them.
    pub(super) fn new(sheet: &Prepared, watched: &BTreeSet<ThingKey>) -> Self {
        let tree = Tree::new(sheet);
        let position = |region: Region| tree.position[region.index()];
        let mut placed = Vec::new();
        for region in sheet.bound.regions.ones().map(|index| Region(index as u32)) {
            placed.push((position(region), Meaning::In(region)));
        }
        for (bit, uses) in uses_of_bits(sheet).iter().enumerate() {
            let bit = Bit(bit as u32);
            if sheet.bound.fixed_value(bit).is_none() {
                placed.push((tree.position_for(uses), Meaning::Set(bit)));
            }
        }
        let mut unplaced = watched.clone();
        for (_, transition) in sheet.bound.made(sheet.model) {
            for door in transition.barriers.iter().filter(|door| unplaced.remove(door)) {
                placed.push((position(site(transition)), Meaning::Entered(*door)));
            }
        }
        placed.sort_unstable();
        let meanings: Vec<_> = placed.into_iter().map(|(_, meaning)| meaning).collect();
        let level_of = meanings.iter().copied().zip((1..).map(Level)).collect();
        Self { meanings, level_of }
    }

    pub(super) fn height(&self) -> usize {
        self.meanings.len()
    }

    pub(super) fn of(&self, meaning: Meaning) -> Option<Level> {
        self.level_of.get(&meaning).copied()
    }

    pub(super) fn has_bit(&self, index: usize) -> bool {
        self.of(Meaning::Set(Bit(index as u32))).is_some()
    }

    pub(super) fn meaning(&self, level: Level) -> Meaning {
        self.meanings[level.index() - 1]
    }

    /// Whether the row of a state has a 1 on a level. It has entered no door.
    pub(super) fn is_one(&self, state: &PlayState, level: Level) -> bool {
        match self.meaning(level) {
            Meaning::Set(bit) => state.settings.get(bit),
            Meaning::In(region) => region == state.region,
            Meaning::Entered(_) => false,
        }
    }

    /// The state that a row stands for. `start` gives the bits that have no level.
    pub(super) fn state(&self, row: &Row, start: &PlayState) -> PlayState {
        let mut state = start.clone();
        for meaning in &self.meanings {
            if let Meaning::Set(bit) = meaning {
                state.settings.0.remove(bit.index());
            }
        }
        for &level in row {
            match self.meaning(level) {
                Meaning::Set(bit) => state.settings.0.insert(bit.index()),
                Meaning::In(region) => state.region = region,
                Meaning::Entered(_) => {}
            }
        }
        state
    }

    /// A table by level of what each set bit is worth.
    pub(super) fn worth(&self, of_bit: impl Fn(Bit) -> i64) -> Vec<i64> {
        let mut worth = vec![0];
        for meaning in &self.meanings {
            worth.push(if let Meaning::Set(bit) = meaning { of_bit(*bit) } else { 0 });
        }
        worth
    }
}

impl Tree {
    fn new(sheet: &Prepared) -> Self {
        let count = sheet.model.regions();
        let mut sizes = vec![1; count];
        let mut branches = vec![Vec::new(); count];
        for &id in sheet.bound.ways_in.iter().rev() {
            let way = &sheet.model.transitions[id];
            sizes[way.from.index()] += sizes[way.to.index()];
            branches[way.from.index()].push(way);
        }
        let mut tree = Self { position: vec![0; count], seclusion: vec![0; count] };
        let mut waiting = vec![(sheet.model.start.region, true)];
        let mut position = 0;
        while let Some((region, is_main)) = waiting.pop() {
            tree.position[region.index()] = position;
            position += 1;
            let branches = &mut branches[region.index()];
            branches.sort_by_key(|way| std::cmp::Reverse(sizes[way.to.index()]));
            for (rank, way) in branches.iter().enumerate() {
                let stays_main = is_main && rank == 0;
                let is_gated = way.ops.iter().any(|op| op.changes().is_empty());
                let gates = usize::from(is_gated && !stays_main);
                tree.seclusion[way.to.index()] = tree.seclusion[region.index()] + gates;
                waiting.push((way.to, stays_main));
            }
        }
        tree
    }

    fn position_for(&self, uses: &[Use]) -> usize {
        let position = |it: &Use| self.position[it.region.index()];
        let mode = std::env::var("M").unwrap_or_default();
        match &mode[..] {
            "mean" => uses.iter().map(position).sum::<usize>() / uses.len().max(1),
            "low" => uses.iter().map(position).min().unwrap_or(0),
            "high" => uses.iter().map(position).max().unwrap_or(0),
            "write" => uses.iter().max_by_key(|it| it.is_change).map_or(0, position),
            "read" => uses.iter().max_by_key(|it| !it.is_change).map_or(0, position),
            "sw" => uses.iter().max_by_key(|it| (self.seclusion[it.region.index()], it.is_change)).map_or(0, position),
            _ => uses.iter().max_by_key(|it| (self.seclusion[it.region.index()], !it.is_change)).map_or(0, position),
        }
    }
}

/// The region where a move meets its gate or its trigger.
pub(super) fn site(transition: &Transition) -> Region {
    if transition.carriers.is_empty() { transition.to } else { transition.from }
}

/// Counting keys or weights is no use of their bits, since every lock or plate does that.
fn uses_of_bits(sheet: &Prepared) -> Vec<Vec<Use>> {
    let mut uses: Vec<Vec<Use>> = (0..sheet.model.bits()).map(|_| Vec::new()).collect();
    for (_, transition) in sheet.bound.made(sheet.model) {
        let region = site(transition);
        for op in &transition.ops {
            for change in op.changes() {
                uses[change.bit().index()].push(Use { region, is_change: true });
            }
            if transition.party_move != crate::travel::play::PartyMove::Put {
                op.cond().with_keys(&|_| Cond::Is(Bit(u32::MAX), true)).for_each_bit(&mut |bit, _| {
                    if let Some(uses) = uses.get_mut(bit.index()) {
                        uses.push(Use { region, is_change: false });
                    }
                });
            }
        }
    }
    uses
}
