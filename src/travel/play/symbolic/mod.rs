//! The search that keeps every state of every play in one decision diagram, and finds them all by
//! saturation. It handles any sheet. `docs/search.md` explains the method.

mod aim;
mod annexes;
mod arrangement;
mod levels;
mod matching;
mod moves;
mod needs;
mod outlook;
mod reach;
mod shared_keys;
mod shortage;
mod space;
mod tangle;
mod trapping;
mod tree;
mod unreal;

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::budget::{Budget, Stopped, within_budget};
use super::diagram::{self, Relation, Set};
use super::model::{Prepared, TransitionId};
use super::survey::PlaySurvey;
use super::traps::{FoundTraps, TrapList};
use super::{Method, Tangle, solve};
use crate::sheet::ThingKey;
use crate::travel::Cancelled;
use levels::Levels;
use matching::Matching;
use needs::LockNeeds;
use shared_keys::SharedKeys;
use space::Space;

/// The most steps on diagrams that one try may take: so many, and more for each level, up to a
/// limit.
const LEAST_BUDGET: usize = 6_000_000;
const STEPS_A_LEVEL: usize = 4_000;
const GREATEST_BUDGET: usize = 24_000_000;
/// A brief try has this part of that.
const BRIEF_SHARE: usize = 8;
/// The most for following plays one state at a time, where a step costs far less.
const WALKING_BUDGET: usize = 200_000_000;

/// Which types of key a try leaves uncounted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// Those that would make the diagram too wide.
    AsNeeded,
    /// The same, on a small budget.
    Briefly,
    /// The same, and those too that are only lent: the weights, and what sockets give back.
    Lending,
    /// Only the weights, of which there are usually enough.
    Weights,
    /// All that can be, so that tests can judge each method on small sheets.
    All,
    AllLending,
    None,
}

/// How a try went.
#[derive(Default)]
pub(crate) struct Effort {
    pub steps: usize,
    /// Whether it left some keys uncounted, and had budget to spare. If it has not answered
    /// everything, a try that counts them all may.
    pub could_count_more: bool,
    /// What it found hardest.
    pub tangle: Option<Tangle>,
}

/// A sheet with its levels in order, on which tries can be made.
pub(crate) struct Saturator<'a> {
    sheet: &'a Prepared<'a>,
    levels: Levels,
    /// The doors that some question avoids.
    watched: BTreeSet<ThingKey>,
}

struct Search<'a> {
    sheet: &'a Prepared<'a>,
    space: Space<'a>,
    shared: SharedKeys,
    walking: &'a Budget<'a>,
    /// The doors whose entering the diagram can record.
    watched: Vec<ThingKey>,
    /// The bits that nothing clears.
    lasting: FixedBitSet,
    /// Each transition that the bound allows, for a party that can open every shared lock.
    relations: Vec<(TransitionId, Relation)>,
    /// Every state that a play comes to. With shared keys it has more, which are not real.
    reachable: Set,
    /// What is proven to hold whenever a key is spent on a shared lock. `reachable` keeps to it.
    known_needs: LockNeeds,
    /// Each matching that has been followed, with the states that it comes to. Those are real.
    followed: Vec<(Matching, Set)>,
}

impl<'a> Saturator<'a> {
    pub(crate) fn new(sheet: &'a Prepared<'a>, survey: &PlaySurvey) -> Self {
        let watched = survey.watched_doors();
        Self { sheet, levels: Levels::new(sheet, &watched), watched }
    }

    /// The tries that suit the sheet, in the order to make them. One that counts every key may
    /// follow.
    pub(crate) fn tries(&self, method: Method) -> Vec<Sharing> {
        if method == Method::SharedKeys {
            return vec![Sharing::AllLending, Sharing::All];
        }
        let has_lent_types =
            |sharing| SharedKeys::choose(self.sheet, &self.levels, sharing).has_lent_types();
        if !has_lent_types(Sharing::Lending) {
            return vec![Sharing::AsNeeded];
        }
        let mut tries = vec![Sharing::Briefly];
        tries.extend(has_lent_types(Sharing::Weights).then_some(Sharing::Weights));
        tries.extend([Sharing::Lending, Sharing::AsNeeded]);
        tries
    }

    /// Answers what it can of the survey.
    pub(crate) fn answer(
        &self,
        sharing: Sharing,
        survey: &mut PlaySurvey,
    ) -> Result<Effort, Cancelled> {
        self.attempt(sharing, survey, |_, _| Ok(()))
    }

    /// Answers what it can of the survey, and then lists the traps.
    pub(crate) fn search(
        &self,
        sharing: Sharing,
        survey: &mut PlaySurvey,
        traps: &mut FoundTraps,
    ) -> Result<Effort, Cancelled> {
        self.attempt(sharing, survey, |search, survey| {
            if traps.is_settled() {
                return Ok(());
            }
            let mut list = TrapList::new(self.sheet);
            let is_complete = match survey.reaches_a_goal() {
                Some(true) => search.list_traps(&mut list),
                Some(false) => Ok(true),
                None => Ok(false),
            };
            traps.keep_the_better(list.finish(is_complete == Ok(true)));
            is_complete.map(drop)
        })
    }

    /// Finds a winning play. The survey says whether there is one, even if none is found.
    pub(crate) fn find_win(
        &self,
        sharing: Sharing,
        survey: &mut PlaySurvey,
        win: &mut Option<solve::Win>,
    ) -> Result<Effort, Cancelled> {
        self.attempt(sharing, survey, |search, _| {
            let won = search.space.on_a_goal(search.reachable)?;
            if let Some(aim) = search.aim_for(won)? {
                *win = search
                    .play_to(&aim, won, search.reachable)?
                    .map(|play| (play, aim.state.region));
            }
            Ok(())
        })
    }

    /// Answers the survey, and goes on to other work.
    fn attempt(
        &self,
        sharing: Sharing,
        survey: &mut PlaySurvey,
        then: impl FnOnce(&mut Search, &PlaySurvey) -> Result<(), Stopped> + Send,
    ) -> Result<Effort, Cancelled> {
        let Self { sheet, levels, watched } = self;
        let shared = SharedKeys::choose(sheet, levels, sharing);
        let effort = diagram::with_stack_for(levels.height(), || {
            let steps = GREATEST_BUDGET.min(LEAST_BUDGET + STEPS_A_LEVEL * levels.height());
            let steps = if sharing == Sharing::Briefly { steps / BRIEF_SHARE } else { steps };

            let budget = &Budget::new(steps, sheet.cancel);
            let mut search = Search {
                sheet,
                space: Space::new(sheet, levels, budget)?,
                shared,
                walking: &Budget::new(WALKING_BUDGET, sheet.cancel),
                watched: watched.iter().copied().collect(),
                lasting: sheet.model.lasting_bits(),
                relations: Vec::new(),
                reachable: Set::EMPTY,
                known_needs: LockNeeds::default(),
                followed: Vec::new(),
            };
            let work = || {
                search.add_relations()?;
                search.answer(survey)?;
                then(&mut search, survey)
            };
            let outcome = within_budget(work())?;
            let mut effort = Effort { steps: budget.spent(), ..Effort::default() };
            if outcome.is_none() {
                effort.tangle = Some(search.widest_part());
            } else if !search.shared.is_empty() {
                effort.could_count_more = true;
                effort.tangle = Some(search.shared_keys_as_a_tangle());
            }
            Ok(effort)
        });
        Ok(within_budget(effort)?.unwrap_or_default())
    }
}
