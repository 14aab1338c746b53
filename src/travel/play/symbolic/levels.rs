//! Gives each region and each bit a level of the diagram.
//!
//! Saturation is quick when each move touches only levels that are close together. So the regions
//! follow the way through the dungeon, with the start at the bottom, and each bit stands by a move
//! that uses it. A real dungeon has loops that no one way follows, so that order is then
//! [untangled](super::arrangement).

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::annexes::{self, Annex};
use super::arrangement::Ties;
use super::tree::Tree;
use crate::sheet::ThingKey;
use crate::travel::play::diagram::{Level, Row};
use crate::travel::play::model::{PlayState, Prepared, Transition};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Bit, Cond, PartyMove};

/// Untangling more levels than this takes longer than it is likely to save.
const MOST_UNTANGLED: usize = 8_000;

/// A course has few gates if it has more than this many squares for each.
const BARE_COURSE: usize = 50;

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
        let mut levels = Self { facts: Vec::new(), level_of: FxHashMap::default(), annexes };
        levels.set_facts(placed.into_iter().map(|(_, fact)| fact).collect());
        if levels.height() <= MOST_UNTANGLED {
            let row = levels.ties(sheet).untangled();
            levels.set_facts(row.into_iter().map(|index| levels.facts[index]).collect());
        }
        for &timer in sheet.machine.timers() {
            levels.move_timer(sheet, timer);
        }
        levels
    }

    /// Every move in which a timer counts must reach its bits. They go above all those moves, so that
    /// time passes for all of them at once. But on a long course with few gates, that would take the
    /// whole course in hand for every step along it, so there they go in the middle.
    fn move_timer(&mut self, sheet: &Prepared, timer: ThingKey) {
        let bits = sheet.machine.register(timer).bits().map(LevelFact::Set);
        let bits: Vec<_> = bits.filter(|bit| self.of(*bit).is_some()).collect();
        let mut facts = self.facts.clone();
        facts.retain(|fact| !bits.contains(fact));
        let mut counting = Vec::new();
        for (index, fact) in facts.iter().enumerate() {
            let LevelFact::In(region) = *fact else { continue };
            let is_racing = sheet.regions.is_racing(region);
            if sheet.clocks.counting_at(sheet.regions.sample(region), is_racing).contains(&timer) {
                counting.push(index);
            }
        }
        let Some((&first, &last)) = counting.first().zip(counting.last()) else { return };
        let others = facts[first..last].iter().filter(|it| matches!(it, LevelFact::Set(_))).count();
        let is_bare = counting.len() > BARE_COURSE * (others + 1);
        let place = if is_bare { counting[counting.len() / 2] } else { last + 1 };
        facts.splice(place..place, bits.into_iter().rev());
        self.set_facts(facts);
    }

    fn set_facts(&mut self, facts: Vec<LevelFact>) {
        self.level_of = facts.iter().copied().zip((1..).map(Level)).collect();
        self.facts = facts;
    }

    /// The levels that each move touches, and those that each count of keys adds up.
    fn ties(&self, sheet: &Prepared) -> Ties {
        let mut ties = BTreeSet::new();
        let mut timed = FixedBitSet::new();
        for bits in sheet.clocks.bits_of_races() {
            timed.union_with(bits);
            ties.insert(self.indices(bits.ones().map(|bit| LevelFact::Set(Bit(bit as u32)))));
        }
        for (_, transition) in sheet.bound.made(sheet.model).filter(|(_, it)| !it.is_drift) {
            let mut facts =
                Vec::from([transition.from, transition.to].map(|it| LevelFact::In(self.home(it))));
            let mut add = |bit| facts.push(LevelFact::Set(bit));
            self.condition(transition.from).for_each_plain_bit(&mut add);
            for op in &transition.ops {
                op.for_each_cond(&mut |cond| cond.for_each_plain_bit(&mut add));
            }
            facts.extend(transition.changes().map(|change| LevelFact::Set(change.bit())));
            facts.extend(transition.barriers.iter().map(|door| LevelFact::Entered(*door)));
            // Or each square of a race would be drawn to its timer, and away from its neighbours.
            if sheet.regions.is_racing(transition.from) {
                facts.retain(
                    |fact| !matches!(fact, LevelFact::Set(bit) if timed.contains(bit.index())),
                );
            }
            ties.insert(self.indices(facts));
        }
        for keys in sheet.machine.counted_items() {
            let bits = keys.spendable.iter().chain(&keys.spent);
            ties.insert(self.indices(bits.map(|bit| LevelFact::Set(*bit))));
        }
        Ties::new(self.height(), ties)
    }

    /// Where in `facts` these are, if they have levels.
    fn indices(&self, facts: impl IntoIterator<Item = LevelFact>) -> BTreeSet<usize> {
        facts.into_iter().filter_map(|fact| Some(self.of(fact)?.index() - 1)).collect()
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

    /// The level that has a 1 while the party is in a region.
    pub(super) fn near(&self, region: Region) -> Level {
        self.of(LevelFact::In(self.home(region))).unwrap_or(Level(0))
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
    for (_, transition) in sheet.bound.made(sheet.model).filter(|(_, it)| !it.is_drift) {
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
