//! Finds a play to a state that is known to be reachable.
//!
//! The walk goes in stages. Each is a breadth-first search for the nearest state that makes some
//! progress, and from which the guide says that the aim can still be reached. So no stage is ever
//! taken back, and each one looks only at the puzzle in front of the party.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Model, PlayState, TransitionId, run};
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::BitSettings;

/// How many states a stage's searches may keep at first. The limit then grows, up to the most.
const FIRST_LIMIT: usize = 256;
const MOST_STATES: usize = 1 << 20;
/// If no progress is this near, the party explores the dungeon afresh.
const NEAR: usize = 4_096;

/// Where a walk is going.
pub(crate) struct Guide<'a> {
    pub aim: &'a PlayState,
    /// Whether the aim can be reached from a state.
    pub leads_there: &'a dyn Fn(&PlayState) -> bool,
    /// Whether the walk may end in the aim's region with these settings. It holds for the aim's.
    pub is_enough: &'a dyn Fn(&PlayState) -> bool,
}

/// What tells two states in one region apart. Less than everything misses some plays, but lets a
/// search go far without trying each combination of the levers on its way.
#[derive(Clone, Copy)]
enum Memory {
    Everything,
    LastDeeds(usize),
}

const MEMORIES: [Memory; 4] =
    [Memory::Everything, Memory::LastDeeds(0), Memory::LastDeeds(1), Memory::LastDeeds(2)];

struct GuidedWalk<'a> {
    model: &'a Model,
    guide: &'a Guide<'a>,
    budget: &'a Budget<'a>,
    state: PlayState,
    play: Vec<TransitionId>,
    visited: FixedBitSet,
    /// Whether a bit has been righted since the party last began to explore.
    has_gained: bool,
    /// The bits that a deed has brought to the aim's value at some time.
    righted: FixedBitSet,
    /// The fewest bits in which a stage has ended differing from the aim.
    nearest: usize,
    /// The bits that nothing clears, and that the aim has clear.
    forbidden: FixedBitSet,
}

/// A state in one stage's search.
#[derive(Clone, Copy)]
struct StageVisit {
    region: Region,
    /// Its settings, by their number in that search.
    settings: usize,
    /// The last deed first.
    last_deeds: [Option<TransitionId>; 2],
    /// The transition that led here, and the visit before.
    came: Option<(TransitionId, usize)>,
}

impl Model {
    /// The transitions of a play from the start, which must lead to the aim.
    pub(crate) fn walk(
        &self,
        guide: &Guide,
        budget: &Budget,
    ) -> Result<Vec<TransitionId>, Stopped> {
        let mut forbidden = self.lasting_bits();
        forbidden.difference_with(&guide.aim.settings.0);
        let mut walk = GuidedWalk {
            model: self,
            guide,
            budget,
            state: self.start.clone(),
            play: Vec::new(),
            visited: FixedBitSet::with_capacity(self.regions()),
            has_gained: false,
            righted: FixedBitSet::with_capacity(self.bits()),
            nearest: usize::MAX,
            forbidden,
        };
        while !walk.has_arrived(&walk.state) {
            walk.visited.insert(walk.state.region.index());
            walk.nearest = walk.nearest.min(walk.distance(&walk.state.settings));
            for id in walk.next_stage()? {
                walk.make(id);
            }
        }
        Ok(walk.play)
    }
}

impl GuidedWalk<'_> {
    fn has_arrived(&self, state: &PlayState) -> bool {
        state.region == self.guide.aim.region && (self.guide.is_enough)(state)
    }

    fn distance(&self, settings: &BitSettings) -> usize {
        settings.0.symmetric_difference_count(&self.guide.aim.settings.0)
    }

    fn make(&mut self, id: TransitionId) {
        let next = self.state.after(self.model, id).expect("the stage has made this transition");
        for bit in self.bits_righted(id, &self.state.settings, &next.settings) {
            self.righted.insert(bit);
            self.has_gained = true;
        }
        self.play.push(id);
        self.state = next;
    }

    /// The bits that a transition brings to the aim's value for the first time.
    fn bits_righted(&self, id: TransitionId, from: &BitSettings, to: &BitSettings) -> Vec<usize> {
        let mut bits = Vec::new();
        for bit in self.model.transitions[id].changes().map(|change| change.bit()) {
            let wanted = self.guide.aim.settings.get(bit);
            if from.get(bit) != wanted && to.get(bit) == wanted && !self.righted[bit.index()] {
                bits.push(bit.index());
            }
        }
        bits
    }

    fn next_stage(&mut self) -> Result<Vec<TransitionId>, Stopped> {
        let mut limit = FIRST_LIMIT;
        while limit <= MOST_STATES {
            for memory in MEMORIES {
                if let Some(stage) = self.search(memory, limit)? {
                    return Ok(stage);
                }
            }
            // Progress may lie many puzzles back. Going there region by region takes them in turn.
            if limit >= NEAR && std::mem::take(&mut self.has_gained) {
                self.visited.clear();
                return Ok(Vec::new());
            }
            limit *= 4;
        }
        Err(Stopped::OverBudget)
    }

    /// The way to the nearest progress, if it is among the first `limit` states.
    fn search(&self, memory: Memory, limit: usize) -> Result<Option<Vec<TransitionId>>, Stopped> {
        let first = StageVisit {
            region: self.state.region,
            settings: 0,
            last_deeds: [None; 2],
            came: None,
        };
        let mut visits = vec![first];
        let mut seen = FxHashSet::from_iter([first.key(memory)]);
        let mut settings = vec![self.state.settings.clone()];
        let mut numbers = FxHashMap::from_iter([(self.state.settings.clone(), 0)]);
        for index in 0..limit {
            let Some(&from) = visits.get(index) else { break };
            for (id, transition) in self.model.leaving(from.region) {
                self.budget.spend(transition.cost)?;
                let before = &settings[from.settings];
                let Some(after) = run(&transition.ops, before) else { continue };
                let mut visit =
                    StageVisit { region: transition.to, came: Some((id, index)), ..from };
                let mut is_progress = !self.visited[transition.to.index()];
                if let Cow::Owned(after) = after {
                    self.budget.spend(self.model.bits() / 8)?;
                    if !after.0.is_disjoint(&self.forbidden) {
                        continue;
                    }
                    is_progress |= self.distance(&after) < self.nearest
                        || !self.bits_righted(id, before, &after).is_empty();
                    visit.last_deeds = [Some(id), from.last_deeds[0]];
                    visit.settings = *numbers.entry(after).or_insert_with_key(|after| {
                        settings.push(after.clone());
                        settings.len() - 1
                    });
                }
                if !seen.insert(visit.key(memory)) && !is_progress {
                    continue;
                }
                if is_progress || visit.region == self.guide.aim.region {
                    self.budget.spend(self.model.regions() / 8)?;
                    let settings = settings[visit.settings].clone();
                    let state = PlayState { region: visit.region, settings };
                    if self.has_arrived(&state) {
                        return Ok(Some(way_to(visit, &visits)));
                    }
                    if !(self.guide.leads_there)(&state) {
                        continue;
                    }
                    if is_progress {
                        return Ok(Some(way_to(visit, &visits)));
                    }
                }
                visits.push(visit);
            }
        }
        Ok(None)
    }
}

impl StageVisit {
    fn key(mut self, memory: Memory) -> (Region, usize, [Option<TransitionId>; 2]) {
        match memory {
            Memory::Everything => (self.region, self.settings, [None; 2]),
            Memory::LastDeeds(count) => {
                self.last_deeds[count..].fill(None);
                (self.region, 0, self.last_deeds)
            }
        }
    }
}

fn way_to(last: StageVisit, visits: &[StageVisit]) -> Vec<TransitionId> {
    let back = std::iter::successors(last.came, |(_, before)| visits[*before].came);
    let mut way: Vec<_> = back.map(|(id, _)| id).collect();
    way.reverse();
    way
}
