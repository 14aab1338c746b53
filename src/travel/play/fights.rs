//! Which packs every winning play must fight.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::budget::{Budget, within_budget};
use super::model::shorten::{self, Ending};
use super::model::{Bound, MODEL_BUDGET, Model, Prepared, TransitionId};
use super::rules::{Happening, Machine, Party};
use super::solve::{self, ShortWin};
use super::{Method, Playthrough, Solution, exits, start, verdict, why_unplayable};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::{Cancel, Cancelled};

/// After so many searches have run out of budget, the packs that would need one are left unproven.
const MOST_FAILURES: usize = 2;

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

/// Decides the packs one by one, from a play that wins.
struct Judge<'a> {
    sheet: &'a Prepared<'a>,
    method: Method,
    win: &'a ShortWin,
    deeds: Vec<TransitionId>,
    packs_at: FxHashMap<Place, Vec<ThingKey>>,
    /// The packs that every winning play so far has met.
    suspects: BTreeSet<ThingKey>,
    failures: usize,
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
        let Some(start) = start(plan).ok().filter(|_| exits(plan).next().is_some()) else {
            return Ok(Self::without_a_play(Solution::Impossible, wanted));
        };
        let work = |sheet: &Prepared| match solve::short_win(sheet, method)? {
            Ok(win) => Ok(Self {
                solution: Solution::Found(win.witness(sheet)),
                necessities: Judge::new(sheet, method, &win).judge_all(wanted)?,
            }),
            Err(no_play) => Ok(Self::without_a_play(no_play, wanted)),
        };
        let machine = &Machine::of(plan);
        let (_, fights) =
            verdict::with_prepared(plan, machine, &plan.packs(), start, cancel, work)?;
        Ok(fights.unwrap_or_else(|| Self::without_a_play(Solution::NotProven, wanted)))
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

    /// The packs with members that a winning play does not fight, in file order.
    pub(crate) fn avoided_in(&self, plan: &Plan, play: &Playthrough) -> Vec<ThingKey> {
        let end = play.party_after(play.moves.len());
        let mut packs = plan.packs();
        packs.retain(|it| plan.thing(*it).is_trigger() && !end.has_fired(&play.machine, *it));
        packs
    }

    /// The solution in full, with each fight called forced or optional, or else why there is none.
    pub fn play(&self, plan: &Plan) -> Result<Playthrough, String> {
        match self.solution.witness() {
            Ok(witness) => Ok(witness.told(plan, Some(self)).expect("it was found in this plan")),
            Err(why) => Err(why_unplayable(plan).unwrap_or_else(|| why.to_owned())),
        }
    }
}

impl<'a> Judge<'a> {
    fn new(sheet: &'a Prepared<'a>, method: Method, win: &'a ShortWin) -> Self {
        let mut judge = Self {
            sheet,
            method,
            win,
            deeds: shorten::deeds_of(sheet.model, &win.play),
            packs_at: sheet.plan.by_meeting_place(&sheet.plan.packs()),
            suspects: BTreeSet::new(),
            failures: 0,
        };
        judge.suspects = judge.met_in(&win.play);
        judge
    }

    fn judge_all(mut self, packs: &[ThingKey]) -> Result<BTreeMap<ThingKey, Necessity>, Cancelled> {
        let mut necessities = BTreeMap::new();
        if packs.is_empty() {
            return Ok(necessities);
        }
        let mut meeting = BTreeMap::<_, Vec<_>>::new();
        for id in 0..self.sheet.model.transitions.len() {
            for pack in self.met_in(&[id]) {
                meeting.entry(pack).or_default().push(id);
            }
        }
        let mut model = self.sheet.model.clone();
        for &pack in packs {
            if self.suspects.contains(&pack) {
                let necessity = model.while_refusing(&meeting[&pack], |model| self.judge(model))?;
                necessities.insert(pack, necessity);
            }
        }
        for &pack in packs.iter().filter(|pack| !self.suspects.contains(pack)) {
            necessities.insert(pack, Necessity::Optional);
        }
        for pack in self.met_at_the_start() {
            necessities.insert(pack, Necessity::Forced);
        }
        Ok(necessities)
    }

    /// Judges a pack, given the model in which the party never meets it.
    fn judge(&mut self, model: &Model) -> Result<Necessity, Cancelled> {
        let budget = &Budget::new(MODEL_BUDGET, self.sheet.cancel);
        let Some(bound) = &within_budget(Bound::from(model, &model.start, budget))? else {
            return Ok(Necessity::NotProven);
        };
        if bound.regions.is_disjoint(&model.goals) {
            return Ok(Necessity::Forced);
        }
        // The same deeds may do, with other ways between them.
        let ending = &Ending { region: self.win.goal, holds: &|_| true };
        let detour = shorten::join(model, &model.start, &self.deeds, ending, budget);
        if let Some(play) = within_budget(detour)?.flatten() {
            self.suspects = &self.suspects & &self.met_in(&play);
            return Ok(Necessity::Optional);
        }
        if self.failures == MOST_FAILURES {
            return Ok(Necessity::NotProven);
        }
        let sheet = &Prepared { model, bound, ..*self.sheet };
        Ok(match solve::can_win(sheet, self.method, usize::MAX)? {
            Some(true) => Necessity::Optional,
            Some(false) => Necessity::Forced,
            None => {
                self.failures += 1;
                Necessity::NotProven
            }
        })
    }

    fn met_in(&self, play: &[TransitionId]) -> BTreeSet<ThingKey> {
        let arrivals = play.iter().flat_map(|id| self.sheet.model.transitions[*id].arrivals());
        self.met_on(arrivals)
    }

    fn met_at_the_start(&self) -> BTreeSet<ThingKey> {
        let Prepared { machine, plan, start, .. } = *self.sheet;
        let mut arrivals = vec![start];
        for happening in Party::begin(machine, plan, start).1 {
            if let Happening::Carried(carrier) = happening {
                arrivals.push(carrier.landing);
            }
        }
        self.met_on(arrivals.into_iter())
    }

    fn met_on(&self, places: impl Iterator<Item = Place>) -> BTreeSet<ThingKey> {
        places.filter_map(|place| self.packs_at.get(&place)).flatten().copied().collect()
    }
}
