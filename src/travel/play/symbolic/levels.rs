//! Gives each region and each bit a level of the diagram.
//!
//! Saturation is quick when each move touches only levels that are close together. So the regions
//! follow the way through the dungeon, with the start at the bottom, and each bit stands by a move
//! that uses it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::annexes::{self, Annex};
use super::tree::Tree;
use crate::sheet::ThingKey;
use crate::travel::play::diagram::{Level, Row};
use crate::travel::play::model::{PlayState, Prepared, Transition};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Bit, Cond, PartyMove};

/// What a 1 on a level says.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum LevelFact {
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
    facts: Vec<LevelFact>,
    level_of: FxHashMap<LevelFact, Level>,
    /// By region.
    annexes: Vec<Option<Annex>>,
    /// By region, the level that it has, or would have if it were no annex.
    near: Vec<Level>,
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
        let annexes = annexes::find(sheet, &tree, watched);
        let lasting = sheet.model.lasting_bits();
        let mut placed = Vec::new();
        for region in sheet.bound.regions.ones().map(|index| Region(index as u32)) {
            if annexes[region.index()].is_none() {
                placed.push((tree.position(region), LevelFact::In(region)));
            }
        }
        for (bit, uses) in uses_of_bits(sheet).iter().enumerate() {
            let bit = Bit(bit as u32);
            if sheet.bound.may_change(bit) {
                placed.push((position_for(&tree, uses, lasting[bit.index()]), LevelFact::Set(bit)));
            }
        }
        let mut unplaced = watched.clone();
        for (_, transition) in sheet.bound.made(sheet.model) {
            for door in transition.barriers.iter().filter(|door| unplaced.remove(door)) {
                placed.push((tree.position(site(transition)), LevelFact::Entered(*door)));
            }
        }
        placed.sort_unstable();
        let mut near = Vec::new();
        for region in (0..sheet.model.regions() as u32).map(Region) {
            let below = placed.partition_point(|(position, _)| *position <= tree.position(region));
            near.push(Level(below as u32));
        }
        let facts: Vec<_> = placed.into_iter().map(|(_, fact)| fact).collect();
        let level_of = facts.iter().copied().zip((1..).map(Level)).collect();
        Self { facts, level_of, annexes, near }
    }

    pub(super) fn height(&self) -> usize {
        self.facts.len()
    }

    pub(super) fn of(&self, fact: LevelFact) -> Option<Level> {
        self.level_of.get(&fact).copied()
    }

    /// The region whose level has a 1 while the party is in this one.
    pub(super) fn home(&self, region: Region) -> Region {
        self.annexes[region.index()].as_ref().map_or(region, |annex| annex.home)
    }

    pub(super) fn near(&self, region: Region) -> Level {
        self.near[region.index()]
    }

    /// What must hold, besides its being at home, for the party to be in a region.
    pub(super) fn condition(&self, region: Region) -> Cond {
        let known = self.annexes[region.index()].iter().flat_map(|annex| &annex.known);
        Cond::all(known.map(|(bit, value)| Cond::Is(*bit, *value)))
    }

    /// Whether a state that need not be reachable has a row.
    pub(super) fn has_row_for(&self, state: &PlayState, start: &PlayState) -> bool {
        let mut changed = state.settings.0.symmetric_difference(&start.settings.0);
        changed.all(|bit| self.of(LevelFact::Set(Bit(bit as u32))).is_some())
            && state.settings.holds(&self.condition(state.region))
    }

    pub(super) fn fact(&self, level: Level) -> LevelFact {
        self.facts[level.index() - 1]
    }

    /// Whether the row of a state has a 1 on a level. It has entered no door.
    pub(super) fn is_one(&self, state: &PlayState, level: Level) -> bool {
        match self.fact(level) {
            LevelFact::Set(bit) => state.settings.get(bit),
            LevelFact::In(region) => region == self.home(state.region),
            LevelFact::Entered(_) => false,
        }
    }

    /// The state that a row stands for. `start` gives the bits that have no level.
    pub(super) fn state(&self, row: &Row, start: &PlayState) -> PlayState {
        let mut state = start.clone();
        for fact in &self.facts {
            if let LevelFact::Set(bit) = fact {
                state.settings.0.remove(bit.index());
            }
        }
        for &level in row {
            match self.fact(level) {
                LevelFact::Set(bit) => state.settings.0.insert(bit.index()),
                LevelFact::In(region) => state.region = region,
                LevelFact::Entered(_) => {}
            }
        }
        state
    }

    /// A table by level of what each set bit is worth.
    pub(super) fn worth(&self, of_bit: impl Fn(Bit) -> i64) -> Vec<i64> {
        let mut worth = vec![0];
        for fact in &self.facts {
            worth.push(if let LevelFact::Set(bit) = fact { of_bit(*bit) } else { 0 });
        }
        worth
    }
}

/// Where a bit stands, among the moves that use it.
///
/// The diagram must carry a bit's value to wherever other bits depend on it. What lies behind a
/// gate depends on that gate, so a bit that comes and goes stands by a gate that reads it. One that
/// is set for good also depends on the gates before its trigger. It stands at whichever end is
/// behind more gates, since the gates of the main way open in one order and so cost little.
fn position_for(tree: &Tree, uses: &[Use], is_lasting: bool) -> usize {
    let rank = |it: &&Use| match is_lasting {
        true => (tree.seclusion(it.region), usize::from(it.is_change)),
        false => (usize::from(!it.is_change), tree.seclusion(it.region)),
    };
    uses.iter().max_by_key(rank).map_or(0, |it| tree.position(it.region))
}

/// The region where a move meets its gate or its trigger.
fn site(transition: &Transition) -> Region {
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
            if transition.party_move != PartyMove::Put {
                let mut add = |bit: Bit| uses[bit.index()].push(Use { region, is_change: false });
                op.for_each_cond(&mut |cond| cond.for_each_plain_bit(&mut add));
            }
        }
    }
    uses
}
