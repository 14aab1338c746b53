//! What each move of the party's asks and does, step by step.

use std::fmt;

use super::{BitChange, Cond, Happening, Wiring};
use crate::plan::Plan;
use crate::sheet::{Direction, GateAction, Kind, Place, Thing, ThingKey};
use crate::travel::{Body, Gates, MoveKind, Mover, PitRule, good_landing};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartyMove {
    Step(Direction),
    /// With which of the square's flights, counting from 0.
    Stairs(usize),
    /// With which of the square's switches, counting from 0.
    Pull(usize),
    Take,
    Put,
}

/// Whoever follows a move as it unfolds: a party carrying it out, or a search writing it down.
pub trait Follower: Sized {
    /// The run in which a condition holds, and the one in which it does not. `None` stands for one
    /// that cannot happen.
    fn split(self, cond: Cond) -> [Option<Self>; 2];

    /// Makes changes if a condition holds.
    fn when(&mut self, cond: Cond, changes: Vec<BitChange>, happening: Option<Happening>);

    fn require(self, cond: Cond) -> Option<Self> {
        let [holds, _] = self.split(cond);
        holds
    }
}

/// Spells it as `moves` does.
impl fmt::Display for PartyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(direction) => f.write_str(&direction.name()[..1].to_uppercase()),
            Self::Stairs(0) => f.write_str(">"),
            Self::Stairs(flight) => write!(f, ">{}", flight + 1),
            Self::Pull(0) => f.write_str("p"),
            Self::Pull(switch) => write!(f, "p{}", switch + 1),
            Self::Take => f.write_str("t"),
            Self::Put => f.write_str("d"),
        }
    }
}

/// Gates are left to the conditions, so the passage function is asked only about the lie of the
/// land.
static ONLY_TERRAIN: Gates = Gates::open_with(PitRule::AllAreFloor);

impl PartyMove {
    /// A move for each flight of stairs on a square.
    pub fn flights(plan: &Plan, from: Place) -> impl Iterator<Item = Self> {
        let stairs = plan
            .floor(from.floor)
            .things_at(from.square)
            .filter(|(_, thing)| thing.kind.leads_elsewhere());
        (0..stairs.filter(|(_, stairs)| plan.far_end(stairs).is_some()).count()).map(Self::Stairs)
    }

    /// The move that pulls a switch, from its own square.
    pub fn pulling(plan: &Plan, switch: ThingKey) -> Self {
        let place = plan.thing(switch).place();
        Self::Pull(
            plan.floor(place.floor)
                .switches_at(place.square)
                .take_while(|(key, _)| *key != switch)
                .count(),
        )
    }

    /// The square that a step or a flight leads onto, if the party fits with every gate out of its
    /// way.
    pub fn target(self, plan: &Plan, from: Place) -> Option<Place> {
        let (floor, body) = (plan.floor(from.floor), &Body::party(plan.rules()));
        let mover = Mover { plan, body, gates: &ONLY_TERRAIN };
        match self {
            Self::Step(direction) => {
                mover.step(floor, from.square, direction).ok().map(|()| from.toward(direction))
            }
            Self::Stairs(number) => {
                let mut flights =
                    mover.jumps(floor, from.square).filter(|jump| jump.kind == MoveKind::Stairs);
                flights.nth(number).filter(|flight| flight.outcome.is_ok()).map(|flight| flight.to)
            }
            Self::Pull(_) | Self::Take | Self::Put => None,
        }
    }
}

impl Wiring {
    /// Every way that a move can go, each with the square that it ends on.
    pub fn unfold<R: Follower>(
        &self,
        plan: &Plan,
        from: Place,
        party_move: PartyMove,
        run: R,
    ) -> Vec<(Place, R)> {
        let is_step = matches!(party_move, PartyMove::Step(_));
        let begun = match party_move {
            PartyMove::Step(_) | PartyMove::Stairs(_) => party_move
                .target(plan, from)
                .and_then(|to| Some((to, self.enter(plan, from, to, is_step, run)?))),
            PartyMove::Pull(number) => self.pull(plan, from, number, run).map(|run| (from, run)),
            PartyMove::Take => self.take(from, run).map(|run| (from, run)),
            PartyMove::Put => self.put(from, run).map(|run| (from, run)),
        };
        begun.map_or_else(Vec::new, |(here, run)| self.carry(plan, here, is_step, run))
    }

    /// The beginning of a play: the party arrives on a square, and may fall from it.
    pub(super) fn unfold_arrival<R: Follower>(
        &self,
        plan: &Plan,
        place: Place,
        mut run: R,
    ) -> Vec<(Place, R)> {
        self.arrive(plan, place, &mut run);
        self.carry(plan, place, false, run)
    }

    fn enter<R: Follower>(
        &self,
        plan: &Plan,
        from: Place,
        to: Place,
        may_unlock: bool,
        mut run: R,
    ) -> Option<R> {
        let floor = plan.floor(to.floor);
        for (key, pit) in floor.things_at(to.square) {
            if pit.kind == Kind::Pit && good_landing(plan, pit).is_none() {
                run = run.require(self.is_open(key, from).negated())?;
            }
        }
        for (key, barrier) in floor.barriers_at(to.square) {
            run = match barrier.mechanism.lock {
                Some(_) if may_unlock => self.unlock(key, barrier, from, run)?,
                _ => run.require(self.is_open(key, from))?,
            };
        }
        self.arrive(plan, to, &mut run);
        Some(run)
    }

    /// Passes a door with a lock, and spends a key if it is shut.
    fn unlock<R: Follower>(&self, key: ThingKey, door: &Thing, from: Place, run: R) -> Option<R> {
        let is_open = self.is_open(key, from);
        let keys = door.mechanism.lock.as_ref().and_then(|lock| self.key_types.get(lock));
        let Some((keys, (gate, (bit, open)))) =
            keys.zip(self.gates.get(&key).and_then(|gate| Some((gate, gate.own?))))
        else {
            return run.require(is_open);
        };
        let has_key = Cond::any([keys.has_kept(), keys.has_spare()]);
        let can_unlock = Cond::all([self.is_held(gate, Some(from)).negated(), has_key]);
        let mut run = run.require(Cond::any([is_open.clone(), can_unlock]))?;
        if !gate.counts_own_key {
            let spends = Cond::all([is_open.negated(), keys.has_kept().negated()]);
            for (count, bit) in keys.tally.iter().enumerate().rev() {
                let has_counted_so_far =
                    keys.tally[..count].last().map(|lower| Cond::Is(*lower, true));
                let cond = Cond::all(has_counted_so_far.into_iter().chain([spends.clone()]));
                run.when(cond, vec![BitChange::Set(*bit, true)], None);
            }
        }
        run.when(
            is_open.negated(),
            vec![BitChange::Set(bit, open)],
            Some(Happening::Unlocked(key)),
        );
        Some(run)
    }

    fn arrive(&self, plan: &Plan, place: Place, run: &mut impl Follower) {
        for (key, trigger) in plan.floor(place.floor).triggers_fired_from(place.square) {
            if trigger.is_plate() {
                // A plate that is down already cannot go down.
                self.fire(plan, key, &self.has_weight(place).negated(), run);
            } else if !trigger.is_lever() {
                self.fire(plan, key, &Cond::Always(true), run);
            }
        }
    }

    /// Fires a trigger, if `is_armed` holds.
    pub(super) fn fire(
        &self,
        plan: &Plan,
        key: ThingKey,
        is_armed: &Cond,
        run: &mut impl Follower,
    ) {
        let (trigger, fired) = (plan.thing(key), self.fired[&key]);
        for gate in self.awaited_by.get(&key).into_iter().flatten().map(|gate| &self.gates[gate]) {
            let is_the_last =
                Cond::all(gate.waits_for.iter().map(|bit| Cond::Is(*bit, *bit != fired)));
            let opening = gate.own.iter().map(|(bit, open)| BitChange::Set(*bit, *open)).collect();
            run.when(Cond::all([is_armed.clone(), is_the_last]), opening, None);
        }
        let actions = trigger.mechanism.actions().filter_map(|(action, link)| {
            let (bit, open) =
                self.gates.get(&plan.gate(link)?).filter(|gate| !gate.shares_bit)?.own?;
            Some(match action {
                GateAction::Opens => BitChange::Set(bit, open),
                GateAction::Shuts => BitChange::Set(bit, !open),
                GateAction::Toggles => BitChange::Flip(bit),
            })
        });
        let acts_again =
            trigger.acts_again() && (trigger.mechanism.has_actions() || trigger.is_lever());
        let is_unspent = if acts_again { Cond::Always(true) } else { Cond::Is(fired, false) };
        let acts = Cond::all([is_armed.clone(), is_unspent]);
        run.when(
            acts,
            actions.chain([BitChange::Set(fired, true)]).collect(),
            Some(Happening::Fired(key)),
        );
    }

    fn pull<R: Follower>(&self, plan: &Plan, place: Place, number: usize, mut run: R) -> Option<R> {
        let (switch, _) = plan.floor(place.floor).switches_at(place.square).nth(number)?;
        self.fire(plan, switch, &Cond::Always(true), &mut run);
        Some(run)
    }

    pub(super) fn take<R: Follower>(&self, place: Place, run: R) -> Option<R> {
        let (mut run, pile) = (run.require(self.has_weight(place))?, self.piles.get(&place)?);
        for (height, &(bit, lies)) in pile.iter().enumerate() {
            let nothing_above = pile.get(height + 1).map(|(above, lies)| Cond::Is(*above, !lies));
            let is_on_top = Cond::all(nothing_above.into_iter().chain([Cond::Is(bit, lies)]));
            run.when(
                is_on_top,
                vec![BitChange::Set(bit, !lies)],
                Some(Happening::TookWeight(place)),
            );
        }
        Some(run)
    }

    fn put<R: Follower>(&self, place: Place, run: R) -> Option<R> {
        if !self.takes_a_weight(place) {
            return None;
        }
        let (bit, lies) = self.piles.get(&place)?[0];
        let mut run = run.require(Cond::Is(bit, !lies))?.require(self.carries_a_weight())?;
        run.when(
            Cond::Always(true),
            vec![BitChange::Set(bit, lies)],
            Some(Happening::PutWeight(place)),
        );
        Some(run)
    }

    /// Lets a teleporter send the party, and then each pit under it drop it.
    fn carry<R: Follower>(
        &self,
        plan: &Plan,
        place: Place,
        is_step: bool,
        run: R,
    ) -> Vec<(Place, R)> {
        let (mut waiting, mut ends) =
            (vec![(place, is_step, imbl::OrdSet::new(), run)], Vec::new());
        while let Some((here, may_teleport, used, run)) = waiting.pop() {
            let of_kind = |kind| {
                plan.floor(here.floor).things_at(here.square).filter(move |(_, it)| it.kind == kind)
            };
            let teleporters = of_kind(Kind::Teleporter).filter(|_| may_teleport);
            let mut stays = Some(run);
            for (key, gate) in
                teleporters.chain(of_kind(Kind::Pit)).filter(|(key, _)| !used.contains(key))
            {
                let Some(landing) = good_landing(plan, gate) else { continue };
                let Some(run) = stays else { break };
                let [carried, left] = run.split(self.is_open(key, here));
                if let Some(mut run) = carried {
                    run.when(Cond::Always(true), Vec::new(), Some(Happening::Carried(key)));
                    self.arrive(plan, landing, &mut run);
                    waiting.push((landing, false, used.update(key), run));
                }
                stays = left;
            }
            ends.extend(stays.map(|run| (here, run)));
        }
        ends
    }
}
