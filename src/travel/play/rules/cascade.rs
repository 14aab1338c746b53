//! What follows at once when a trigger acts or goes off: its actions, and those of the counters and
//! sequences that it turns on or off.

use super::machine::Effects;
use super::{BitChange, Cond, Follower, Happening, Machine, Watch};
use crate::plan::Plan;
use crate::sheet::{Kind, ThingKey, WireAction};

/// How many counters and sequences may be in the middle of acting at once, and how often one trigger
/// may work them in all. Nothing loops, but wires that fork and meet again can double the work at
/// every turn.
const DEEPEST: usize = 100;
const MOST_WORKED: usize = 20_000;

/// Follows the wires from one trigger.
pub(super) struct Cascade<'a> {
    machine: &'a Machine,
    plan: &'a Plan,
    /// The timers that have still to count down in this move.
    yet_to_count: &'a [ThingKey],
    /// The counters and sequences that are in the middle of acting, or of their `release`.
    busy: Vec<ThingKey>,
    worked: usize,
}

/// When a change turns a counter or a sequence on, and when it turns it off.
struct Turning {
    on: Cond,
    off: Cond,
}

impl<'a> Cascade<'a> {
    pub(super) fn new(machine: &'a Machine, plan: &'a Plan, yet_to_count: &'a [ThingKey]) -> Self {
        Self { machine, plan, yet_to_count, busy: Vec::new(), worked: 0 }
    }

    /// Has a trigger act, if `is_armed` holds and it is not spent.
    pub(super) fn fire(
        &mut self,
        trigger: ThingKey,
        is_armed: &Cond,
        follower: &mut impl Follower,
    ) {
        let machine = self.machine;
        self.note_if_early(trigger, is_armed, follower);
        self.open_gates_that_wait_for(trigger, is_armed, follower);
        if let Some(gifts) = machine.gifts.get(&trigger) {
            let found = gifts.iter().map(|gift| BitChange::Set(*gift, true));
            follower.when(is_armed.clone(), found.collect(), None);
        }

        let fired = machine.fired[&trigger];
        let thing = self.plan.thing(trigger);
        // Of a plate that works nothing, only the first time is worth telling.
        let is_idle = thing.is_plate() && !self.plan.repeats_actions(trigger);
        let acts_again = thing.acts_again() && (!is_idle || follower.hears_idle_acts());
        let can_act = if acts_again { Cond::Always(true) } else { fired.is_clear() };
        let acts = Cond::all([is_armed.clone(), can_act]);

        let effects = machine.actions.get(&trigger).unwrap_or(Effects::NONE);
        let happening = Some(Happening::Fired(trigger));
        if effects.moves_only_gates() {
            let mut changes = effects.on_gates.clone();
            changes.push(BitChange::Set(fired, true));
            follower.when(acts, changes, happening);
            return;
        }
        follower.choose(acts, |follower, acts| {
            if acts {
                follower.when(Cond::Always(true), vec![BitChange::Set(fired, true)], happening);
                self.bring_about(trigger, effects, follower);
            }
        });
    }

    /// Does the `release` of a trigger, if `goes_off` holds.
    pub(super) fn release(
        &mut self,
        trigger: ThingKey,
        goes_off: &Cond,
        follower: &mut impl Follower,
    ) {
        let Some(effects) = self.machine.releases.get(&trigger) else { return };
        follower.choose(goes_off.clone(), |follower, goes_off| {
            if goes_off {
                follower.when(Cond::Always(true), Vec::new(), Some(Happening::WentOff(trigger)));
                self.bring_about(trigger, effects, follower);
            }
        });
    }

    /// Counts a timer down, and has it act if that is its last move.
    pub(super) fn count_down(&mut self, timer: ThingKey, follower: &mut impl Follower) {
        let left = self.machine.register(timer);
        if follower.knows_stopped(left) {
            return;
        }
        follower.choose(left.equals(1), |follower, runs_out| {
            if runs_out {
                left.set(0, follower);
                self.fire(timer, &Cond::Always(true), follower);
            } else {
                left.count_down(follower);
            }
        });
    }

    /// This reads the first thing's bit, which is how a search knows to count any timer that may set
    /// it.
    fn note_if_early(&self, trigger: ThingKey, is_armed: &Cond, follower: &mut impl Follower) {
        if let Some(Watch { has_met_first, then: Some((then, is_early)), .. }) = self.machine.watch
            && then == trigger
        {
            let comes_early = Cond::all([is_armed.clone(), has_met_first.is_clear()]);
            follower.when(comes_early, vec![BitChange::Set(is_early, true)], None);
        }
    }

    /// Opens each gate for which this trigger is the only one left to fire.
    fn open_gates_that_wait_for(
        &self,
        trigger: ThingKey,
        is_armed: &Cond,
        follower: &mut impl Follower,
    ) {
        let Some(waiting) = self.machine.awaited_by.get(&trigger) else { return };
        let own_bit = self.machine.fired[&trigger];
        for gate in waiting {
            let gate = &self.machine.gates[gate];
            let mut parts = Vec::new();
            for &fired in &gate.waits_for {
                parts.push(if fired == own_bit { fired.is_clear() } else { fired.is_set() });
            }
            let is_the_last = Cond::all([is_armed.clone(), Cond::all(parts)]);
            let open = gate.open.expect("only gates with a bit are listed");
            follower.when(is_the_last, vec![open.make_true()], None);
        }
    }

    fn bring_about(&mut self, trigger: ThingKey, effects: &Effects, follower: &mut impl Follower) {
        for &sequence in &effects.sequences {
            self.move_sequence(sequence, trigger, follower);
        }
        follower.when(Cond::Always(true), effects.on_gates.clone(), None);
        for &(action, target) in &effects.on_logic {
            match action {
                WireAction::Resets => self.reset(target, follower),
                WireAction::Adds => self.add(target, follower),
                WireAction::Subtracts => self.subtract(target, follower),
                WireAction::Stops => self.machine.register(target).set(0, follower),
                WireAction::Starts => self.start(target, follower),
                WireAction::Opens | WireAction::Shuts | WireAction::Toggles => {
                    unreachable!("the actions on gates are changes to their bits")
                }
            }
        }
    }

    /// A timer does not count the move that starts it. So one whose turn to count is still to come
    /// gets a move more, which it then loses.
    fn start(&self, timer: ThingKey, follower: &mut impl Follower) {
        let Some(moves) = self.plan.thing(timer).moves else { return };
        let spare = usize::from(self.yet_to_count.contains(&timer));
        self.machine.register(timer).set(usize::from(moves) + spare, follower);
    }

    fn add<F: Follower>(&mut self, counter: ThingKey, follower: &mut F) {
        let count = self.machine.register(counter);
        let greatest = usize::from(self.plan.thing(counter).greatest_count());
        let Some(needs) = self.machine.states[&counter].on_at else {
            return count.count_up(greatest, follower);
        };
        let turning = Turning {
            on: count.equals(needs - 1),
            off: if needs < greatest { count.equals(needs) } else { Cond::Always(false) },
        };
        self.change(counter, turning, follower, &|follower| count.count_up(greatest, follower));
    }

    fn subtract<F: Follower>(&mut self, counter: ThingKey, follower: &mut F) {
        let count = self.machine.register(counter);
        let greatest = usize::from(self.plan.thing(counter).greatest_count());
        let Some(needs) = self.machine.states[&counter].on_at else {
            return count.count_down(follower);
        };
        let turning = Turning {
            on: if needs < greatest { count.equals(needs + 1) } else { Cond::Always(false) },
            off: count.equals(needs),
        };
        self.change(counter, turning, follower, &|follower| count.count_down(follower));
    }

    fn reset<F: Follower>(&mut self, target: ThingKey, follower: &mut F) {
        let state = &self.machine.states[&target];
        let thing = self.plan.thing(target);
        let first = if thing.kind == Kind::Counter { thing.first_count().into() } else { 0 };
        let turning = if state.on_at == Some(first) {
            Turning { on: state.is_on.negated(), off: Cond::Always(false) }
        } else {
            Turning { on: Cond::Always(false), off: state.is_on.clone() }
        };
        self.change(target, turning, follower, &|follower| state.register.set(first, follower));
    }

    /// Moves a sequence on or back, since one of its triggers has acted.
    fn move_sequence<F: Follower>(
        &mut self,
        sequence: ThingKey,
        trigger: ThingKey,
        follower: &mut F,
    ) {
        let order = self.plan.circuit().order_of(sequence);
        let place = self.machine.register(sequence);
        let mut in_turn = Vec::new();
        for (turn, wanted) in order.iter().enumerate() {
            if *wanted == trigger {
                in_turn.push(place.equals(turn));
            }
        }
        let is_last = order.last() == Some(&trigger);
        let turning = Turning {
            on: if is_last { place.equals(order.len() - 1) } else { Cond::Always(false) },
            off: Cond::Always(false),
        };
        let step = |follower: &mut F| {
            follower.choose(Cond::any(in_turn.clone()), |follower, is_in_turn| {
                if is_in_turn {
                    place.count_up(order.len(), follower);
                } else {
                    let is_unfinished = place.equals(order.len()).negated();
                    let afresh = usize::from(order[0] == trigger);
                    follower.when(is_unfinished, place.changes_to(afresh), None);
                }
            });
        };
        self.change(sequence, turning, follower, &step);
    }

    /// Changes a counter or a sequence, and has it act or do its `release` if that turns it.
    fn change<F: Follower>(
        &mut self,
        target: ThingKey,
        turning: Turning,
        follower: &mut F,
        change: &dyn Fn(&mut F),
    ) {
        self.worked += 1;
        if self.busy.len() == DEEPEST || self.worked > MOST_WORKED {
            return follower.give_up();
        }
        if self.busy.contains(&target) {
            return change(follower);
        }
        let has_release = self.machine.releases.contains_key(&target);
        let off = if has_release { turning.off } else { Cond::Always(false) };
        self.busy.push(target);
        follower.choose(turning.on, |follower, goes_on| {
            if goes_on {
                change(follower);
                self.fire(target, &Cond::Always(true), follower);
                return;
            }
            follower.choose(off.clone(), |follower, goes_off| {
                change(follower);
                self.release(target, &Cond::Always(goes_off), follower);
            });
        });
        self.busy.pop();
    }
}
