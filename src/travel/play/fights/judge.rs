//! Decides for each pack whether an exit can be reached without it, by the cheapest means that
//! answers.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Necessity;
use crate::sheet::{Place, ThingKey};
use crate::travel::Cancelled;
use crate::travel::play::Method;
use crate::travel::play::budget::{Budget, within_budget};
use crate::travel::play::model::shorten::{self, Ending};
use crate::travel::play::model::{Bound, MODEL_BUDGET, Model, Prepared, TransitionId};
use crate::travel::play::rules::{Happening, Party};
use crate::travel::play::solve::{self, ShortWin, Win};

/// After so many searches have run out of budget, the packs that would need one are left unproven.
const MOST_FAILURES: usize = 2;

/// Its `Forced` means only that there is no way round. It is for the caller to find a way out.
pub(super) struct Judge<'a> {
    sheet: &'a Prepared<'a>,
    packs: &'a [ThingKey],
    method: Method,
    /// `None` if the search for a winning play gave up.
    win: Option<Win>,
    packs_at: FxHashMap<Place, Vec<ThingKey>>,
    /// The packs that no winning play so far has avoided.
    suspects: BTreeSet<ThingKey>,
    failures: usize,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        sheet: &'a Prepared<'a>,
        packs: &'a [ThingKey],
        method: Method,
        win: Option<ShortWin>,
    ) -> Self {
        let packs_at = sheet.plan.by_meeting_place(packs);
        let suspects = packs.iter().copied().collect();
        let mut judge = Self { sheet, packs, method, win: None, packs_at, suspects, failures: 0 };
        if let Some(ShortWin { play, goal }) = win {
            judge.suspects = judge.met_in(&play);
            judge.win = Some((shorten::deeds_of(sheet.model, &play), goal));
        }
        judge
    }

    pub(super) fn judge_all(mut self) -> Result<BTreeMap<ThingKey, Necessity>, Cancelled> {
        let packs = self.packs;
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
                let refused = meeting.remove(&pack).unwrap_or_default();
                necessities.insert(pack, model.while_refusing(&refused, |it| self.judge(it))?);
            }
        }
        // A later play may have cleared a pack that was left unproven.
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
        let Some((deeds, goal)) = &self.win else { return Ok(Necessity::NotProven) };

        // The same deeds may do, with other ways between them.
        let ending = &Ending { region: *goal, holds: &|_| true };
        let detour = shorten::join(model, &model.start, deeds, ending, budget);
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
        self.met_on(play.iter().flat_map(|id| self.sheet.model.transitions[*id].arrivals()))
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
