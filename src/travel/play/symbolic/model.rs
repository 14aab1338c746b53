//! A sheet as a graph of regions, whose edges are moves written down as conditions and changes.

use std::cell::Cell;
use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplify::simplified;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, FloorKey, Place, Square, ThingKey};
use crate::travel::falls::Branches;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::{Region, Regions};
use crate::travel::play::rules::{
    BitChange, BitSettings, Cond, Follower, Happening, Machine, Op, Party, PartyMove,
};
use crate::travel::play::scan::{self, BARE, Classifier};
use crate::travel::{Cancel, Cancelled, Gates, PitRule};

#[derive(Clone)]
pub(crate) struct Model {
    /// Sorted by the region that they leave.
    pub transitions: Vec<Transition>,
    /// Where each region's transitions begin, and after the last region, their number.
    firsts: Vec<usize>,
    pub start: PlayState,
    pub goals: FixedBitSet,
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
    /// The pits and teleporters that carry the party.
    pub carriers: Vec<ThingKey>,
}

/// A transition by its place in [`Model::transitions`].
pub(crate) type TransitionId = usize;

/// The squares where something can happen.
pub(crate) struct Sites<'a> {
    machine: &'a Machine,
    /// The things whose squares are each a region of their own.
    apart: FxHashSet<ThingKey>,
    /// The squares of those, and the squares from which a trigger that matters fires on arrival.
    special: BTreeSet<Place>,
    /// The squares that were given features.
    found: Vec<Place>,
    /// The number that squares share if all they do is fire these triggers, once.
    shared: FxHashMap<Vec<ThingKey>, u32>,
}

impl Classifier for Sites<'_> {
    fn special_squares(&self, floor: FloorKey) -> impl Iterator<Item = Square> {
        self.special.iter().filter(move |place| place.floor == floor).map(|place| place.square)
    }

    fn features(&mut self, floor: FloorPlan, square: Square) -> u32 {
        let (machine, place) = (self.machine, square.on(floor.handle));
        let mut triggers = floor.triggers_fired_from(square);
        triggers.retain(|(key, trigger)| machine.is_live(*key) && !trigger.is_lever());
        let mut things = floor.things_at(square).chain(floor.doors_over(square));
        let stands_alone = things.any(|(key, _)| self.apart.contains(&key));
        if !stands_alone && triggers.is_empty() {
            return BARE;
        }
        self.found.push(place);
        let fresh = self.found.len() as u32;
        if stands_alone {
            return fresh;
        }
        *self.shared.entry(triggers.iter().map(|(key, _)| *key).collect()).or_insert(fresh)
    }
}

impl<'a> Sites<'a> {
    pub(crate) fn scan(
        plan: &Plan,
        machine: &'a Machine,
        cancel: &Cancel,
    ) -> Result<(Regions, Self), Cancelled> {
        let apart = FxHashSet::from_iter(plan.things_set_apart());
        let mut special = BTreeSet::from_iter(apart.iter().map(|key| plan.thing(*key).place()));
        for trigger in
            machine.live_triggers().map(|key| plan.thing(key)).filter(|trigger| !trigger.is_lever())
        {
            special.extend(
                plan.floor(trigger.floor)
                    .firing_squares(trigger)
                    .map(|square| square.on(trigger.floor)),
            );
        }
        let mut sites =
            Self { machine, apart, special, found: Vec::new(), shared: FxHashMap::default() };
        let scanned =
            scan::regions(plan, &Gates::open_with(PitRule::AllAreFloor), &mut sites, cancel)?;
        Ok((scanned.regions, sites))
    }

    /// Every move that may leave a region or change something.
    fn moves(&self, plan: &Plan, regions: &Regions) -> Vec<(Place, PartyMove)> {
        let mut moves = Vec::new();
        for (place, side) in
            self.found.iter().flat_map(|place| Direction::ALL.map(|side| (*place, side)))
        {
            moves.extend([
                (place, PartyMove::Step(side)),
                (place.toward(side), PartyMove::Step(side.opposite())),
            ]);
        }
        let mut joined = FxHashSet::default();
        for &(from, to) in regions.drops.iter() {
            let ends = (regions.at(from), regions.at(to));
            let (from, to) = (regions.place(from), regions.place(to));
            let side = from.square.direction_to(to.square).filter(|_| from.floor == to.floor);
            let step = side.map(PartyMove::Step).filter(|step| step.target(plan, from).is_some());
            moves.extend(step.filter(|_| joined.insert(ends)).map(|step| (from, step)));
        }
        for (key, thing) in plan.sheet().things.iter() {
            if thing.is_lever() {
                moves.push((thing.place(), PartyMove::pulling(plan, *key)));
            }
            if thing.kind.leads_elsewhere() {
                moves.extend(
                    PartyMove::flights(plan, thing.place()).map(|flight| (thing.place(), flight)),
                );
            }
        }
        if self.machine.weights_are_live() {
            moves.extend(
                self.machine
                    .piles()
                    .flat_map(|place| [(place, PartyMove::Take), (place, PartyMove::Put)]),
            );
        }
        moves
    }
}

/// Writes a move down as it unfolds.
#[derive(Clone)]
struct Recorder<'a> {
    ops: Vec<Op>,
    carriers: Vec<ThingKey>,
    live_bits: usize,
    budget: &'a Budget<'a>,
    stopped: &'a Cell<Result<(), Stopped>>,
}

/// What it costs to keep an op, and each bit that it reads, against a step of any search. They
/// bound a model's memory.
const OP_COST: usize = 64;
const BIT_COST: usize = 12;

impl Follower for Recorder<'_> {
    fn branch(mut self, cond: Cond) -> Branches<Self> {
        // Pits that lead to pits can fork a move without end.
        let cost = OP_COST * (1 + self.ops.len()) + self.carriers.len() + cond.size();
        self.stopped.set(self.stopped.get().and_then(|()| self.budget.spend(cost)));
        match cond {
            _ if self.stopped.get().is_err() => Branches { holds: None, fails: None },
            Cond::Always(holds) => Branches::decided(self, holds),
            cond => {
                let mut fails = self.clone();
                fails.ops.push(Op::Require(cond.negated()));
                self.ops.push(Op::Require(cond));
                Branches { holds: Some(self), fails: Some(fails) }
            }
        }
    }

    fn when(&mut self, cond: Cond, mut changes: Vec<BitChange>, happening: Option<Happening>) {
        if let Some(Happening::Carried(gate)) = happening {
            self.carriers.push(gate);
        }
        changes.retain(|change| change.bit().index() < self.live_bits);
        self.ops.extend((!changes.is_empty()).then_some(Op::When(cond, changes)));
    }
}

impl Model {
    pub(crate) fn new(
        plan: &Plan,
        regions: &Regions,
        sites: &Sites,
        start: Place,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let (machine, stopped) = (sites.machine, &Cell::new(Ok(())));
        let live_bits = machine.live_bits();
        budget.spend(OP_COST * (regions.count() + regions.drops.len() + sites.found.len()))?;
        let (mut transitions, mut seen) = (Vec::new(), FxHashSet::default());
        for (square, party_move) in sites.moves(plan, regions) {
            let Some(from) = regions.of(square) else { continue };
            let enters = party_move.target(plan, square);
            let recorder =
                Recorder { ops: Vec::new(), carriers: Vec::new(), live_bits, budget, stopped };
            for (end, Recorder { ops, carriers, .. }) in
                machine.unfold(plan, square, party_move, recorder)
            {
                let cost =
                    1 + ops.iter().map(|op| op.cond().size() + op.changes().len()).sum::<usize>();
                budget.spend(OP_COST * (1 + ops.len()) + BIT_COST * (cost + carriers.len()))?;
                let Some((to, ops)) = regions.of(end).zip(simplified(&ops)) else { continue };
                let is_idle = from == to && ops.is_empty() && carriers.is_empty();
                if !is_idle
                    && seen.insert((from, to, ops.clone(), carriers.clone(), enters.is_some()))
                {
                    transitions.push(Transition {
                        from,
                        to,
                        ops,
                        cost,
                        square,
                        party_move,
                        enters,
                        carriers,
                    });
                }
            }
            stopped.get()?;
        }
        transitions.sort_by_key(|transition| transition.from);
        let first = PlayState::of(&Party::begin(machine, plan, start).0, machine, regions);
        Ok(Self::with(transitions, regions.count(), first, regions.goals(plan, start)))
    }

    fn with(
        transitions: Vec<Transition>,
        regions: usize,
        start: PlayState,
        goals: FixedBitSet,
    ) -> Self {
        let firsts = (0..=regions)
            .map(|region| transitions.partition_point(|it| it.from.index() < region))
            .collect();
        Self { transitions, firsts, start, goals }
    }

    /// The model in which the party never steps onto the doors that `is_shut` picks.
    pub(crate) fn keeping_shut(&self, plan: &Plan, is_shut: impl Fn(ThingKey) -> bool) -> Self {
        let is_barred = |place: Place| {
            plan.floor(place.floor).doors_over(place.square).any(|(key, _)| is_shut(key))
        };
        self.without(|transition| transition.enters.is_some_and(is_barred))
    }

    pub(crate) fn without(&self, is_left_out: impl Fn(&Transition) -> bool) -> Self {
        let transitions = self.transitions.iter().filter(|it| !is_left_out(it)).cloned().collect();
        Self::with(transitions, self.regions(), self.start.clone(), self.goals.clone())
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

impl PlayState {
    pub(crate) fn of(party: &Party, machine: &Machine, regions: &Regions) -> Self {
        let mut live = FixedBitSet::with_capacity(machine.live_bits());
        live.extend(party.settings.0.ones().take_while(|bit| *bit < machine.live_bits()));
        Self {
            region: regions.of(party.at).expect("the party stands in a region"),
            settings: BitSettings(live),
        }
    }
}
