//! The moves that the user makes for the party, and why one is refused.

use super::{Chase, TurnReport, flights};
use crate::plan::Plan;
use crate::sheet::{Direction, Place, Presser, ThingKey, words};
use crate::travel::play::PartyMove;
use crate::travel::{Body, Mover, PitRule, Reason, Stop};

/// Why the party cannot do something. No time passes.
#[derive(Debug)]
pub enum Balk {
    Stopped(Stop),
    /// There is nothing here to do it with.
    Pointless(String),
}

impl From<&str> for Balk {
    fn from(why: &str) -> Self {
        Self::Pointless(why.to_owned())
    }
}

impl Chase {
    /// Makes any move, or says why it cannot be made.
    pub(crate) fn attempt(
        &mut self,
        plan: &Plan,
        party_move: PartyMove,
    ) -> Result<TurnReport, Balk> {
        match party_move {
            PartyMove::Step(direction) => self.go(plan, direction),
            PartyMove::Stairs(number) => self.take_flight(plan, number),
            PartyMove::Pull(number) => self.pull(plan, number),
            PartyMove::Take => self.take(plan),
            PartyMove::Put => self.put(plan),
            PartyMove::Wait => Ok(self.wait(plan)),
        }
    }

    pub fn go(&mut self, plan: &Plan, direction: Direction) -> Result<TurnReport, Balk> {
        let here = self.party.at;
        let next = here.toward(direction);
        if let Some(report) = self.make(plan, PartyMove::Step(direction)) {
            return Ok(report);
        }
        let step = |mover: Mover| mover.go(plan.floor(here.floor), here.square, next.square);
        // A lock to which the party has a key is not what refused it.
        let unlocked =
            self.party.could_unlock(&self.machine, plan, PartyMove::Step(direction), next);
        Err(Balk::Stopped(self.refusal(plan, next, &unlocked, step)))
    }

    /// Takes the first flight of stairs under the party that it can.
    pub(crate) fn take_stairs(&mut self, plan: &Plan) -> Result<TurnReport, Balk> {
        match PartyMove::flights(plan, self.party.at).find_map(|flight| self.make(plan, flight)) {
            Some(report) => Ok(report),
            None => self.take_flight(plan, 0),
        }
    }

    /// Takes one of the square's flights, counting from 0 in file order.
    fn take_flight(&mut self, plan: &Plan, number: usize) -> Result<TurnReport, Balk> {
        let here = self.party.at;
        let why = if number == 0 {
            "there are no stairs here"
        } else {
            "there are not so many flights here"
        };
        PartyMove::flights(plan, here).nth(number).ok_or(why)?;
        if let Some(report) = self.make(plan, PartyMove::Stairs(number)) {
            return Ok(report);
        }
        let attempt =
            |mover: Mover| flights(mover, here).nth(number).map_or(Ok(()), |flight| flight.outcome);
        let stop = self.refusal(plan, here, &[], attempt);
        if let Reason::Shut(door) = stop.reason
            && self
                .party
                .could_unlock(&self.machine, plan, PartyMove::Stairs(0), stop.at)
                .contains(&door)
        {
            let why = "the stairs come out on a locked door, which a key opens only from beside it";
            return Err(why.into());
        }
        Err(Balk::Stopped(stop))
    }

    /// Works one of the square's switches and sockets, counting from 0 in file order.
    pub(crate) fn pull(&mut self, plan: &Plan, number: usize) -> Result<TurnReport, Balk> {
        let here = self.party.at;
        let Some((_, thing)) = plan.floor(here.floor).switches_at(here.square).nth(number) else {
            return Err(match number {
                0 => "there is no switch or socket here".into(),
                _ => "there are not so many switches and sockets here".into(),
            });
        };
        if let Some(report) = self.make(plan, PartyMove::Pull(number)) {
            return Ok(report);
        }
        let socket = thing.called();
        let Some(item) = &thing.takes else {
            return Err(Balk::Pointless(format!("{socket} has no `takes`, so nothing goes in it")));
        };
        let wanted = words::one(&plan.item_name(item));
        Err(Balk::Pointless(if self.party.keys(&self.machine, item).has_kept {
            format!("{socket} takes {wanted}, but the party's has `keep`")
        } else {
            format!("{socket} takes {wanted}, and the party has none")
        }))
    }

    pub fn take(&mut self, plan: &Plan) -> Result<TurnReport, Balk> {
        self.make(plan, PartyMove::Take).ok_or_else(|| "there is no weight here".into())
    }

    pub(crate) fn put(&mut self, plan: &Plan) -> Result<TurnReport, Balk> {
        self.make(plan, PartyMove::Put).ok_or_else(|| self.why_no_weight_is_put(plan).into())
    }

    fn why_no_weight_is_put(&self, plan: &Plan) -> &'static str {
        let here = self.party.at;
        if self.machine.takes_a_weight(here) {
            return match self.party.weights_on(&self.machine, here) {
                0 => "the party has no weight",
                _ => "this plate has a weight on it already",
            };
        }
        let mut things = plan.floor(here.floor).things_at(here.square).map(|(_, thing)| thing);
        let Some(plate) = things.find(|thing| thing.is_plate()) else {
            return "there is no plate here to leave a weight on";
        };
        if plate.pressed_by == Some(Presser::Party) {
            return "only the party presses this plate, so a weight would do nothing";
        }
        "a weight can be left only on a plate that holds a gate, that acts every time, or that \
         only a weight presses"
    }

    /// Lets a turn pass with the party where it is. Timers run down.
    pub fn wait(&mut self, plan: &Plan) -> TurnReport {
        self.make(plan, PartyMove::Wait).expect("waiting is never refused")
    }

    /// What refused a move. `attempt` puts it to the passage function, with the `unlocked` doors
    /// open.
    fn refusal(
        &self,
        plan: &Plan,
        at: Place,
        unlocked: &[ThingKey],
        attempt: impl Fn(Mover) -> Result<(), Stop>,
    ) -> Stop {
        let mut gates = self.party.gates(&self.machine, PitRule::ThoseWithLandingsAreFloor);
        gates.forced.extend(unlocked.iter().map(|door| (*door, true)));
        let mover = Mover { plan, body: &Body::party(plan.rules()), gates: &gates };
        // All that this leaves out is a pit whose landing is bad.
        attempt(mover).err().unwrap_or(Stop { at, reason: Reason::Pit })
    }
}
