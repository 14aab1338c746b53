//! Makes a play's transitions into the legs of a witness.
//!
//! A transition stands for a move from any square of its region, and remembers only one of them. To
//! keep a replay from going out of its way to that square, whatever a plain walk would do just as
//! well is left to the walk.

use rustc_hash::FxHashSet;

use super::{Prepared, Transition, TransitionId, run};
use crate::plan::Plan;
use crate::sheet::{Kind, Place};
use crate::travel::play::rules::{Bit, BitChange, Happening, MoveRules, Party, PartyMove};
use crate::travel::play::witness::Leg;
use crate::travel::play::{Witness, story};

/// A play as a witness, with the party before and after its last move.
pub(crate) struct ToldPlay {
    pub witness: Witness,
    pub before: Party,
    pub after: Party,
    /// Each deed, and the fatal move.
    pub deeds: Vec<Deed>,
}

pub(crate) struct Deed {
    pub phrases: Vec<String>,
    /// Those of the bits that it changes which can change a verdict.
    pub changed: Vec<Bit>,
    /// The leg of the witness that ends with it.
    pub leg: usize,
}

/// `fatal` comes after `play`, and is made just as it stands.
pub(crate) fn told(
    sheet: &Prepared,
    play: &[TransitionId],
    fatal: Option<TransitionId>,
) -> ToldPlay {
    let Prepared { plan, machine, clocks, regions, model, start, .. } = *sheet;
    let party = Party::begin(machine, plan, start).0;
    let mut stands_on = party.at;
    let stairs = plan.sheet().things.values().filter(|thing| thing.kind.leads_elsewhere());
    let stair_ends: FxHashSet<_> =
        stairs.flat_map(|it| plan.far_end(it).into_iter().chain([it.place()])).collect();
    let mut told = ToldPlay {
        witness: Witness::default(),
        before: party.clone(),
        after: party,
        deeds: Vec::new(),
    };
    for (number, id) in play.iter().chain(&fatal).enumerate() {
        let (transition, is_fatal) = (&model.transitions[*id], number == play.len());
        if transition.is_drift {
            let drifted = run(&transition.ops, &told.after.settings).expect("it requires nothing");
            told.after.settings = drifted.into_owned();
            continue;
        }
        for pull in &transition.handle_pulls {
            if told.after.settings.get(pull.bit) != pull.value {
                told.after.settings.change(BitChange::Set(pull.bit, pull.value));
                told.witness.0.push(Leg::moving_from(pull.square, pull.party_move));
                stands_on = pull.square;
            }
        }
        let before = Party { at: transition.square, settings: told.after.settings.clone() };
        let is_racing = regions.is_racing(transition.from);
        let rules = MoveRules { machine, plan, timers: clocks.counting_at(before.at, is_racing) };
        let (after, happenings) =
            before.after_move_by(rules, transition.party_move).expect("the model has its rules");
        let phase = clocks.phase(before.at, &before.settings);
        let is_timed = is_racing
            || regions.is_racing(transition.to)
            || !phase.is_empty()
            || transition.barriers.iter().any(|door| machine.is_restless(*door));
        let disturbs = |place| before.would_disturb(machine, plan, place);
        let is_simple = |place: Place| !stair_ends.contains(&place) && !has_barrier(plan, place);
        let can_walk_off = if disturbs(before.at) {
            // A plate that the party is on may be holding a gate beside it.
            let floor = plan.floor(before.at.floor);
            let has_gate = |side| {
                floor.things_at(side).chain(floor.doors_over(side)).any(|(_, it)| it.kind.is_gate())
            };
            is_simple(before.at) && !before.at.square.sides().into_iter().any(has_gate)
        } else {
            plan.floor(before.at.floor)
                .barriers_at(before.at.square)
                .all(|(key, _)| before.finds_open(machine, key))
        };
        // A walk may or may not come by a pack that works nothing.
        let is_idle_fight = |happening: &Happening| match *happening {
            Happening::Fired(key) => plan.thing(key).kind == Kind::Pack && !machine.is_live(key),
            _ => false,
        };
        let is_eventful = !happenings.iter().all(is_idle_fight) || disturbs(after.at);
        let may_walk = can_walk_off && !is_fatal && !is_timed;
        // The next leg waits for its own moment.
        let is_idling = transition.party_move == PartyMove::Wait
            && !is_fatal
            && !is_racing
            && !clocks.is_unsettled(before.at)
            && !plan.floor(before.at.floor).has_pit(before.at.square);
        let goal =
            (may_walk && !disturbs(before.at)).then(|| walk_goal(sheet, transition, &happenings));
        let goal = goal.flatten().filter(|goal| *goal != stands_on && is_simple(*goal));
        if let Some(goal) = goal.filter(|_| is_eventful) {
            told.witness.0.push(Leg::walk_to(goal));
            stands_on = if transition.carriers.is_empty() { goal } else { after.at };
        } else if !is_idling && (!may_walk || is_eventful) {
            told.witness.0.push(Leg { to: before.at, phase, then: Some(transition.party_move) });
            stands_on = after.at;
        }
        let flipped = before.settings.0.symmetric_difference(&after.settings.0);
        let changed: Vec<_> =
            flipped.filter(|bit| *bit < machine.live_bits()).map(|bit| Bit(bit as u32)).collect();
        let phrases = story::narrate(machine, plan, &before, &after, &happenings);
        if (!changed.is_empty() && !phrases.is_empty()) || is_fatal {
            told.deeds.push(Deed { phrases, changed, leg: told.witness.0.len().saturating_sub(1) });
        }

        (told.before, told.after) = (before, after);
    }
    told
}

fn has_barrier(plan: &Plan, place: Place) -> bool {
    let floor = plan.floor(place.floor);
    floor.barriers_at(place.square).chain(floor.doors_round(place.square)).next().is_some()
}

/// A square such that a step onto it from any side does what this step does.
fn walk_goal(sheet: &Prepared, transition: &Transition, happenings: &[Happening]) -> Option<Place> {
    let entered =
        transition.enters.filter(|_| matches!(transition.party_move, PartyMove::Step(_)))?;
    let triggers = sheet.plan.floor(entered.floor).triggers_fired_from(entered.square);
    match (triggers.iter().find(|(_, trigger)| trigger.kind == Kind::Pack), happenings) {
        (None, _) => Some(entered),
        // A pack fires from its sides too, so with any other trigger the order would depend on the
        // way.
        (Some((key, pack)), [Happening::Fired(fired)]) if key == fired => {
            Some(pack.place()).filter(|place| sheet.regions.of(*place) == Some(transition.to))
        }
        _ => None,
    }
}
