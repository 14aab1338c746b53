//! The search that keeps every state of every play in one decision diagram, and finds them all by
//! saturation. It handles any sheet. `docs/search.md` explains the method.

mod aim;
mod annexes;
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

use fixedbitset::FixedBitSet;

use super::budget::{Budget, Stopped, within_budget};
use super::diagram::{self, Relation, Set};
use super::model::{Prepared, TransitionId};
use super::survey::PlaySurvey;
use super::traps::{FoundTraps, TrapList};
use super::{Tangle, solve};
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
/// The most for following plays one state at a time, where a step costs far less.
const WALKING_BUDGET: usize = 200_000_000;

/// Which types of key a try leaves uncounted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// Those that would make the diagram too wide.
    AsNeeded,
    /// All that can be, so that tests can judge that method on small sheets.
    All,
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

/// Answers what it can of the survey.
pub(crate) fn answer(sheet: &Prepared, survey: &mut PlaySurvey) -> Result<Effort, Cancelled> {
    attempt(sheet, Sharing::AsNeeded, survey, |_, _| Ok(()))
}

/// Answers what it can of the survey, and then lists the traps.
pub(crate) fn search(
    sheet: &Prepared,
    sharing: Sharing,
    survey: &mut PlaySurvey,
    traps: &mut FoundTraps,
) -> Result<Effort, Cancelled> {
    attempt(sheet, sharing, survey, |search, survey| {
        if traps.is_settled() {
            return Ok(());
        }
        let mut list = TrapList::new(sheet);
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
    sheet: &Prepared,
    sharing: Sharing,
    survey: &mut PlaySurvey,
    win: &mut Option<solve::Win>,
) -> Result<Effort, Cancelled> {
    attempt(sheet, sharing, survey, |search, _| {
        let won = search.space.on_a_goal(search.reachable)?;
        if let Some(aim) = search.aim_for(won)? {
            *win = search.play_to(&aim, won, None)?.map(|play| (play, aim.state.region));
        }
        Ok(())
    })
}

/// Answers the survey, and goes on to other work.
fn attempt(
    sheet: &Prepared,
    sharing: Sharing,
    survey: &mut PlaySurvey,
    then: impl FnOnce(&mut Search, &PlaySurvey) -> Result<(), Stopped> + Send,
) -> Result<Effort, Cancelled> {
    let watched = survey.watched_doors();
    let levels = &Levels::new(sheet, &watched);
    let shared = SharedKeys::choose(sheet, levels, sharing);
    let effort = diagram::with_stack_for(levels.height(), || {
        let steps = GREATEST_BUDGET.min(LEAST_BUDGET + STEPS_A_LEVEL * levels.height());
        let budget = &Budget::new(steps, sheet.cancel);
        let mut search = Search {
            sheet,
            space: Space::new(sheet, levels, budget)?,
            shared,
            walking: &Budget::new(WALKING_BUDGET, sheet.cancel),
            watched: watched.into_iter().collect(),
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
