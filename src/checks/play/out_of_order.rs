//! The expectations of order that are false, and those that the search could not settle.

use crate::checks::check::{CheckContext, Findings, Violation};
use crate::checks::{Message, Replay, Subject};
use crate::plan::Plan;
use crate::sheet::{ExpectKey, ExpectSort, Place, ThingKey, words};
use crate::travel::play::{self, Method, Solution, Speller, Witness};
use crate::travel::{Cancel, Cancelled};

/// After so many searches have run out of budget, the rest of the expectations are left open too.
const MOST_FAILURES: usize = 3;

/// What the search for a play against one expectation came to.
pub(crate) struct OrderTrial {
    pub key: ExpectKey,
    ends: [ThingKey; 2],
    against: Solution,
}

struct OutOfOrder {
    key: ExpectKey,
    ends: [ThingKey; 2],
    witness: Witness,
}

struct UnprovenOrder(ExpectKey);

/// Tries each expectation of order that has both its ends.
pub(crate) fn try_all(plan: &Plan, cancel: &Cancel) -> Result<Vec<OrderTrial>, Cancelled> {
    let sheet = plan.sheet();
    let mut trials = Vec::new();
    let mut failures = 0;
    for (&key, expect) in sheet.expects.iter() {
        if expect.sort == ExpectSort::Order
            && sheet.format.has_expect(expect)
            && let Some(ends) = plan.ends_of(expect)
        {
            let against = match failures {
                MOST_FAILURES => Solution::NotProven,
                _ => play::out_of_order(plan, ends, Method::Best, cancel)?,
            };
            if against == Solution::NotProven && failures < MOST_FAILURES {
                failures += 1;
            }
            trials.push(OrderTrial { key, ends, against });
        }
    }
    Ok(trials)
}

impl OrderTrial {
    pub(crate) fn is_open(&self) -> bool {
        self.against == Solution::NotProven
    }

    /// Where its fault stands.
    fn site(&self, plan: &Plan) -> Place {
        plan.thing(self.ends[1]).place()
    }
}

pub(super) fn find(plan: &Plan, trial: &OrderTrial, found: &mut Findings) {
    if let Solution::Found(witness) = &trial.against {
        let fault = OutOfOrder { key: trial.key, ends: trial.ends, witness: witness.clone() };
        found.add_at(Subject::Expect(trial.key), trial.site(plan), fault);
    }
}

pub(super) fn find_unproven(plan: &Plan, trial: &OrderTrial, found: &mut Findings) {
    if trial.is_open() {
        found.add_at(Subject::Expect(trial.key), trial.site(plan), UnprovenOrder(trial.key));
    }
}

impl Violation for OutOfOrder {
    fn message(&self, CheckContext { plan, .. }: CheckContext) -> Message {
        let claim = plan.claim(&plan.sheet().expects[&self.key]);
        let [first, then] = self.ends.map(|end| plan.thing(end));
        let meets = if then.is_trigger() { "sets off" } else { "comes to" };
        let meets = play::deed_of(then).unwrap_or(meets);
        let when = match self.witness.0.len() {
            0 => "as soon as it starts".to_owned(),
            moves => format!("after {}", words::count(moves, "move")),
        };
        let text = format!(
            "expected that {claim}, but a party {meets} {} {when}, without having met {}",
            then.called(),
            plan.seen_from(first, then.floor)
        );
        Message::new(format!("can be met without {}", first.called()), text)
            .relating([first.place()])
    }

    fn has_replay(&self) -> bool {
        true
    }

    fn replay(&self, plan: &Plan) -> Option<Replay> {
        let [first, then] = self.ends.map(|end| plan.thing(end));
        let ending =
            format!("has met {} before {}", then.called(), plan.seen_from(first, then.floor));
        Some(Replay { ending: Some(ending), ..Replay::of(plan, self.witness.play(plan)?) })
    }

    fn moves(&self, speller: &mut Speller) -> Option<String> {
        speller.spell(&self.witness)
    }

    fn waypoints(&self, plan: &Plan) -> Vec<Place> {
        self.witness.play(plan).map(|play| play.path).unwrap_or_default()
    }
}

impl Violation for UnprovenOrder {
    fn message(&self, CheckContext { plan, .. }: CheckContext) -> Message {
        let claim = plan.claim(&plan.sheet().expects[&self.0]);
        Message::new("not proven", format!("the search could not settle whether {claim}"))
    }
}
