//! Writes down every move of a sheet.

use rustc_hash::FxHashSet;

use super::recorder::{self, OP_COST, RecordedWay};
use super::{Known, Model, PlayState, Sites, Transition, simplified_given};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::falls::Carrier;
use crate::travel::play::budget::{Budget, Stopped};
use crate::travel::play::regions::{Region, Regions};
use crate::travel::play::rules::{Cond, MoveRules, Op, Party, PartyMove};

/// What tells a transition from every other.
type Signature = (Region, Region, Vec<Op>, Vec<Carrier>, Vec<ThingKey>);

/// The transitions of a sheet, while they are being written down.
struct Transcript<'a> {
    plan: &'a Plan,
    regions: &'a Regions,
    sites: &'a Sites<'a>,
    budget: &'a Budget<'a>,
    transitions: Vec<Transition>,
    seen: FxHashSet<Signature>,
}

impl Model {
    pub(crate) fn new(
        plan: &Plan,
        regions: &Regions,
        sites: &Sites,
        start: Place,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        budget.spend(OP_COST * (regions.count() + regions.drops.len() + sites.found.len()))?;
        let mut transcript = Transcript {
            plan,
            regions,
            sites,
            budget,
            transitions: Vec::new(),
            seen: FxHashSet::default(),
        };
        for (square, party_move) in sites.moves(plan, regions) {
            if let Some(from) = regions.of(square) {
                transcript.add(from, square, party_move)?;
            }
        }
        for (square, party_move) in sites.racing_moves(plan) {
            if let Some(from) = regions.racing_on(square) {
                transcript.add(from, square, party_move)?;
            }
        }
        let party = Party::begin(sites.machine, plan, start).0;
        for timers in sites.clocks.drifting() {
            transcript.add_drift(party.at, timers)?;
        }
        let mut transitions = transcript.transitions;
        transitions.sort_by_key(|transition| transition.from);
        let first = PlayState::of(&party, sites.machine, regions, sites.clocks);
        let mut model = Self::with(transitions, regions.count(), first, regions.goals(plan, start));
        model.free_bits_with_handles(sites.machine);
        Ok(model)
    }
}

impl Transcript<'_> {
    /// Adds each way that a move can go.
    fn add(&mut self, from: Region, square: Place, party_move: PartyMove) -> Result<(), Stopped> {
        let plan = self.plan;
        let Sites { machine, clocks, .. } = *self.sites;
        let enters = party_move.target(plan, square);
        let barriers = enters.map_or_else(Vec::new, |to| party_move.barriers(plan, to));
        let timers = clocks.counting_at(square, self.regions.is_racing(from));
        for way in
            recorder::ways_of(MoveRules { machine, plan, timers }, square, party_move, self.budget)?
        {
            for (to, ops) in self.endings(&way, timers) {
                // Going through a door shows that it opens, even where that changes nothing.
                let only_tests =
                    barriers.is_empty() && ops.iter().all(|op| op.changes().is_empty());
                let is_idle =
                    from == to && way.carriers.is_empty() && (ops.is_empty() || only_tests);
                if is_idle
                    || !self.seen.insert((
                        from,
                        to,
                        ops.clone(),
                        way.carriers.clone(),
                        barriers.clone(),
                    ))
                {
                    continue;
                }
                self.transitions.push(Transition {
                    from,
                    to,
                    ops,
                    cost: way.cost,
                    square,
                    party_move,
                    enters,
                    barriers: barriers.clone(),
                    carriers: way.carriers.clone(),
                    is_drift: false,
                    handle_pulls: Vec::new(),
                    free_changes: Vec::new(),
                });
            }
        }
        Ok(())
    }

    /// Lets some timers count down while the party stays on a square.
    fn add_drift(&mut self, square: Place, timers: &[ThingKey]) -> Result<(), Stopped> {
        let rules = MoveRules { machine: self.sites.machine, plan: self.plan, timers };
        let ops = recorder::countdown(rules, self.budget)?;
        let Some(region) = self.regions.of(square) else { return Ok(()) };
        self.transitions.push(Transition {
            from: region,
            to: region,
            cost: 1 + ops.iter().map(Op::size).sum::<usize>(),
            ops,
            square,
            party_move: PartyMove::Wait,
            enters: None,
            barriers: Vec::new(),
            carriers: Vec::new(),
            is_drift: true,
            handle_pulls: Vec::new(),
            free_changes: Vec::new(),
        });
        Ok(())
    }

    /// The regions that a way may end in, at rest or still racing, each with the ops that lead there.
    /// `counting` are the timers that count in it.
    fn endings(&self, way: &RecordedWay, counting: &[ThingKey]) -> Vec<(Region, Vec<Op>)> {
        let Sites { machine, clocks, .. } = *self.sites;
        let mut known = Known::default();
        let mut running = Vec::new();
        for timer in clocks.race_timers_in(&way.ops) {
            let left = machine.register(timer);
            if !counting.contains(&timer) {
                known.extend(left.bits_for(0));
            }
            running.push(left.equals(0).negated());
        }
        let is_racing = Cond::any(running);
        let at_rest = (self.regions.of(way.end), is_racing.negated());
        let mut endings = Vec::new();
        for (to, cond) in [at_rest, (self.regions.racing_on(way.end), is_racing)] {
            let Some(to) = to.filter(|_| cond != Cond::Always(false)) else { continue };
            let ops = [&way.ops[..], &[Op::Require(cond)]].concat();
            endings.extend(simplified_given(&ops, &mut known.clone()).map(|ops| (to, ops)));
        }
        endings
    }
}
