//! A sheet as a graph of regions, whose edges are moves written down as conditions and changes.
//! The other files here follow such a graph one state at a time.

mod bound;
pub(super) mod greedy;
mod handles;
pub(super) mod legs;
mod record;
pub(super) mod recorder;
mod roam;
pub(super) mod shorten;
mod simplify;
mod sites;
mod walk;

use fixedbitset::FixedBitSet;

pub(crate) use bound::Bound;
use handles::HandlePull;
pub(crate) use roam::{Roam, run};
pub(crate) use simplify::{Known, simplified_given};
pub(crate) use sites::Sites;
pub(crate) use walk::Guide;

use super::clocks::Clocks;
use super::regions::{Region, Regions};
use super::rules::{
    Bit, BitChange, BitSettings, Cond, KeyType, Machine, Op, Party, PartyMove, SpareKey,
};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::Cancel;
use crate::travel::falls::Carrier;

/// The most steps that writing a model down may take. It bounds the model's memory.
pub(crate) const MODEL_BUDGET: usize = 100_000_000;

/// A sheet made ready for a search.
#[derive(Clone, Copy)]
pub(crate) struct Prepared<'a> {
    pub plan: &'a Plan,
    pub machine: &'a Machine,
    pub clocks: &'a Clocks,
    pub regions: &'a Regions,
    pub model: &'a Model,
    /// The bound on all plays from the start.
    pub bound: &'a Bound,
    pub start: Place,
    pub cancel: &'a Cancel,
}

#[derive(Clone)]
pub(crate) struct Model {
    /// Sorted by the region that they leave.
    pub transitions: Vec<Transition>,
    /// Where each region's transitions begin, and after the last region, their number.
    firsts: Vec<usize>,
    pub start: PlayState,
    pub goals: FixedBitSet,
    /// The bits that it [does without](handles).
    free: FixedBitSet,
}

/// A state of play, with only the bits that can change a verdict.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct PlayState {
    pub region: Region,
    pub settings: BitSettings,
}

/// One way that a move can go.
#[derive(Clone)]
pub(crate) struct Transition {
    pub from: Region,
    pub to: Region,
    pub ops: Vec<Op>,
    /// What it costs to evaluate the ops.
    pub cost: usize,
    /// One of the squares that it can be made from, and the move there.
    pub square: Place,
    pub party_move: PartyMove,
    /// The square that it steps onto, before any teleport or fall.
    pub enters: Option<Place>,
    /// The doors and covers on that square, and in the edge before it.
    pub barriers: Vec<ThingKey>,
    /// The air, pits and teleporters that carry the party.
    pub carriers: Vec<Carrier>,
    /// Whether it only lets a far clockwork [drift](Clocks::drifting), and is no move of the party's.
    pub is_drift: bool,
    /// What the party may have to do first, since the ops leave out the free bits.
    handle_pulls: Vec<HandlePull>,
    /// What it does to those bits.
    free_changes: Vec<BitChange>,
}

/// A transition by its place in [`Model::transitions`].
pub(crate) type TransitionId = usize;

impl Prepared<'_> {
    pub(crate) fn state_of(&self, party: &Party) -> PlayState {
        let mut state = PlayState::of(party, self.machine, self.regions, self.clocks);
        for bit in self.model.free.ones() {
            state.settings.0.set(bit, self.model.start.settings.0[bit]);
        }
        state
    }
}

impl Model {
    fn with(
        transitions: Vec<Transition>,
        regions: usize,
        start: PlayState,
        goals: FixedBitSet,
    ) -> Self {
        let firsts = (0..=regions)
            .map(|region| transitions.partition_point(|it| it.from.index() < region))
            .collect();
        Self { transitions, firsts, start, goals, free: FixedBitSet::new() }
    }

    /// The model in which the party never steps onto these doors.
    pub(crate) fn keeping_shut(&self, doors: &[ThingKey]) -> Self {
        self.without(|transition| transition.barriers.iter().any(|it| doors.contains(it)))
    }

    /// The same transitions, with `has_key` saying when the party has a key for each.
    pub(crate) fn with_keys(&self, has_key: impl Fn(&Transition, &SpareKey) -> Cond) -> Self {
        let mut model = self.clone();
        for transition in model.transitions.iter_mut().filter(|it| !it.key_types().is_empty()) {
            transition.ops = transition.ops_with_keys(&|spare| has_key(transition, spare));
        }
        model
    }

    /// The same model, with other goals.
    pub(crate) fn heading_for(&self, goals: impl IntoIterator<Item = usize>) -> Self {
        let mut model = self.clone();
        model.goals.clear();
        model.goals.extend(goals);
        model
    }

    /// The bits that nothing clears.
    pub(crate) fn lasting_bits(&self) -> FixedBitSet {
        let mut lasting = FixedBitSet::with_capacity(self.bits());
        lasting.insert_range(..);
        for change in self.transitions.iter().flat_map(Transition::changes) {
            if change != BitChange::Set(change.bit(), true) {
                lasting.remove(change.bit().index());
            }
        }
        lasting
    }

    pub(crate) fn goals(&self) -> impl Iterator<Item = Region> {
        self.goals.ones().map(|goal| Region(goal as u32))
    }

    pub(crate) fn without(&self, is_left_out: impl Fn(&Transition) -> bool) -> Self {
        self.rewritten(|it| if is_left_out(it) { None } else { Some(it.clone()) })
    }

    /// The model with other transitions in place of each.
    pub(crate) fn rewritten<Ways: IntoIterator<Item = Transition>>(
        &self,
        rewrite: impl Fn(&Transition) -> Ways,
    ) -> Self {
        let transitions = self.transitions.iter().flat_map(rewrite).collect();
        Self {
            free: self.free.clone(),
            ..Self::with(transitions, self.regions(), self.start.clone(), self.goals.clone())
        }
    }

    /// Lends `work` the model in which some transitions are never made. The others keep their ids.
    pub(crate) fn while_refusing<T>(
        &mut self,
        refused: &[TransitionId],
        work: impl FnOnce(&Self) -> T,
    ) -> T {
        for &id in refused {
            self.transitions[id].ops.insert(0, Op::Require(Cond::Always(false)));
        }
        let result = work(self);
        for &id in refused {
            self.transitions[id].ops.remove(0);
        }
        result
    }

    pub(crate) fn regions(&self) -> usize {
        self.firsts.len() - 1
    }

    pub(crate) fn bits(&self) -> usize {
        self.start.settings.0.len()
    }

    pub(crate) fn leaving(
        &self,
        region: Region,
    ) -> impl Iterator<Item = (TransitionId, &Transition)> {
        let ids = self.firsts[region.index()]..self.firsts[region.index() + 1];
        ids.clone().zip(&self.transitions[ids])
    }
}

impl Transition {
    /// Every change that it may make.
    pub(crate) fn changes(&self) -> impl Iterator<Item = BitChange> {
        self.ops.iter().flat_map(Op::changes).copied()
    }

    /// The squares that the party arrives on in it.
    pub(crate) fn arrivals(&self) -> impl Iterator<Item = Place> {
        self.enters.into_iter().chain(self.carriers.iter().map(|carrier| carrier.landing))
    }

    /// The bits that it always sets.
    pub(crate) fn sets(&self) -> impl Iterator<Item = Bit> {
        let certain = self.ops.iter().filter(|op| matches!(op, Op::When(Cond::Always(true), _)));
        let changes = certain.flat_map(Op::changes);
        changes.filter(|change| **change == BitChange::Set(change.bit(), true)).map(|it| it.bit())
    }

    /// The type of each key that it may spend.
    pub(crate) fn key_types(&self) -> Vec<KeyType> {
        let mut types = Vec::new();
        for op in &self.ops {
            op.cond().for_each_key_type(&mut |key_type| types.push(key_type));
        }
        types
    }

    pub(crate) fn ops_with_keys(&self, has_key: &impl Fn(&SpareKey) -> Cond) -> Vec<Op> {
        self.ops.iter().map(|op| op.with_cond(|cond| cond.with_keys(has_key))).collect()
    }
}

impl PlayState {
    pub(crate) fn of(party: &Party, machine: &Machine, regions: &Regions, clocks: &Clocks) -> Self {
        let mut live = FixedBitSet::with_capacity(machine.live_bits());
        live.extend(party.settings.0.ones().take_while(|bit| *bit < machine.live_bits()));
        let racing =
            regions.racing_on(party.at).filter(|_| clocks.is_racing(machine, &party.settings));
        Self {
            region: racing.or(regions.of(party.at)).expect("the party stands in a region"),
            settings: BitSettings(live),
        }
    }
}
