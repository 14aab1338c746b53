//! Which packs every winning play must fight.

mod judge;

use std::collections::{BTreeMap, BTreeSet};

use super::model::Prepared;
use super::rules::Machine;
use super::{Method, Playthrough, Solution, exits, solve, start, verdict, why_unplayable};
use crate::plan::Plan;
use crate::sheet::ThingKey;
use crate::travel::{Cancel, Cancelled};
use judge::Judge;

/// More packs than this would cut the regions up too finely. The solution is then found first, and
/// only the packs that it meets get regions.
const MOST_APART: usize = 1_000;

/// Whether the party must fight a pack.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Necessity {
    /// Every play that ends on an exit has met it.
    Forced,
    /// Some play ends on an exit without meeting it.
    Optional,
    /// No play ends on an exit, so it is neither.
    NoWayOut,
    NotProven,
}

/// A short winning play, and what is proved of each pack.
#[derive(Debug, Clone)]
pub struct Fights {
    pub solution: Solution,
    necessities: BTreeMap<ThingKey, Necessity>,
}

impl Necessity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Forced => "forced",
            Self::Optional => "optional",
            Self::NoWayOut => "no way out",
            Self::NotProven => "not proven",
        }
    }

    /// `None` if that was not proven.
    pub fn is_forced(self) -> Option<bool> {
        if self == Self::NotProven { None } else { Some(self == Self::Forced) }
    }
}

impl Fights {
    pub fn find(plan: &Plan, cancel: &Cancel) -> Result<Self, Cancelled> {
        Self::find_by(plan, Method::Best, cancel)
    }

    pub fn find_by(plan: &Plan, method: Method, cancel: &Cancel) -> Result<Self, Cancelled> {
        Self::search(plan, &plan.packs(), method, cancel)
    }

    /// The solution is the same whichever packs are `wanted`.
    pub(super) fn search(
        plan: &Plan,
        wanted: &[ThingKey],
        method: Method,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let packs = plan.packs();
        if packs.len() <= MOST_APART {
            return Self::search_apart(plan, &packs, wanted, method, cancel);
        }
        let Self { solution, .. } = Self::search_apart(plan, &[], &[], method, cancel)?;
        let Ok(play) = solution.play(plan) else {
            return Ok(Self::without_a_play(solution, wanted));
        };
        let avoided = BTreeSet::from_iter(play.packs_avoided(plan));
        let (optional, met): (Vec<_>, Vec<_>) = wanted.iter().partition(|it| avoided.contains(it));
        let mut necessities = BTreeMap::new();
        if !met.is_empty() {
            necessities = Self::search_apart(plan, &met, &met, method, cancel)?.necessities;
        }
        necessities.extend(optional.into_iter().map(|pack| (pack, Necessity::Optional)));
        Ok(Self { solution, necessities })
    }

    /// Searches a model in which some packs have regions `apart`. The `wanted` ones are among those.
    fn search_apart(
        plan: &Plan,
        apart: &[ThingKey],
        wanted: &[ThingKey],
        method: Method,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let Some(start) = start(plan).ok().filter(|_| exits(plan).next().is_some()) else {
            return Ok(Self::without_a_play(Solution::Impossible, wanted));
        };
        let machine = &Machine::of(plan);
        let judge = |sheet: &Prepared| {
            let (solution, win) = match solve::short_win(sheet, method)? {
                Ok(win) => (Solution::Found(win.witness(sheet)), Some(win)),
                Err(Solution::NotProven) => (Solution::NotProven, None),
                Err(impossible) => return Ok(Self::without_a_play(impossible, wanted)),
            };
            Ok(Self { solution, necessities: Judge::new(sheet, wanted, method, win).judge_all()? })
        };
        let (_, fights) = verdict::with_prepared(plan, machine, apart, start, cancel, judge)?;
        let fights = fights.unwrap_or_else(|| Self::without_a_play(Solution::NotProven, wanted));
        if fights.solution != Solution::NotProven {
            return Ok(fights);
        }

        // These tries go further where the packs do not cut the regions up.
        let by_luck = |sheet: &Prepared| {
            let outcome = solve::short_win_by_luck(sheet)?;
            Ok(outcome.map_or_else(|no_play| no_play, |win| Solution::Found(win.witness(sheet))))
        };
        let mut solution = None;
        if method == Method::Best {
            solution = verdict::with_prepared(plan, machine, &[], start, cancel, by_luck)?.1;
        }
        Ok(fights.with_late(solution.unwrap_or(Solution::NotProven), plan))
    }

    /// Takes a solution that was found after the packs were judged without one.
    fn with_late(mut self, solution: Solution, plan: &Plan) -> Self {
        let Ok(play) = solution.play(plan) else {
            return Self::without_a_play(solution, &Vec::from_iter(self.necessities.into_keys()));
        };
        for pack in play.packs_avoided(plan) {
            self.necessities.entry(pack).and_modify(|it| *it = Necessity::Optional);
        }
        Self { solution, ..self }
    }

    fn without_a_play(solution: Solution, packs: &[ThingKey]) -> Self {
        let necessity = match solution {
            Solution::Impossible => Necessity::NoWayOut,
            _ => Necessity::NotProven,
        };
        Self { solution, necessities: packs.iter().map(|pack| (*pack, necessity)).collect() }
    }

    /// `None` for anything but a pack of the plan that this was found in.
    pub fn necessity(&self, pack: ThingKey) -> Option<Necessity> {
        self.necessities.get(&pack).copied()
    }

    /// The solution in full, with each fight called forced or optional, or else why there is none.
    pub fn play(&self, plan: &Plan) -> Result<Playthrough, String> {
        match self.solution.witness() {
            Ok(witness) => Ok(witness.told(plan, Some(self)).expect("it was found in this plan")),
            Err(why) => Err(why_unplayable(plan).unwrap_or_else(|| why.to_owned())),
        }
    }
}
