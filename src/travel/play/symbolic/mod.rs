//! The search that keeps every state of every play in one decision diagram, and finds them all by
//! saturation. It handles any sheet. `docs/search.md` explains the method.

mod aim;
mod annexes;
mod levels;
mod matching;
mod outlook;
mod reach;
mod shared_keys;
mod space;
mod tangle;
mod trapping;
mod tree;

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::budget::{Budget, Stopped, within_budget};
use super::diagram::{self, Moves, Relation, Set};
use super::model::{Guide, Prepared, TransitionId};
use super::rules::{Bit, Cond};
use super::survey::Survey;
use super::traps::{FoundTraps, TrapList};
use super::{Tangle, solve};
use crate::sheet::ThingKey;
use crate::travel::Cancelled;
use aim::Aim;
use levels::Levels;
use matching::Matching;
use shared_keys::SharedKeys;
use space::Space;

/// The most steps on diagrams that one try may take.
pub(crate) const BUDGET: usize = 12_000_000;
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
    /// The shared locks that are proven to stay shut. `reachable` has no state beyond them.
    never_opened: BTreeSet<Bit>,
    /// Each matching that has been followed, with the states that it comes to. Those are real.
    followed: Vec<(Matching, Set)>,
}

/// Whether moves record the watched doors that they enter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doors {
    Recorded,
    Ignored,
}

/// Answers what it can of the survey.
pub(crate) fn answer(sheet: &Prepared, survey: &mut Survey) -> Result<Effort, Cancelled> {
    attempt(sheet, Sharing::AsNeeded, survey, |_, _| Ok(()))
}

/// Answers what it can of the survey, and then lists the traps.
pub(crate) fn search(
    sheet: &Prepared,
    sharing: Sharing,
    survey: &mut Survey,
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
    survey: &mut Survey,
    win: &mut Option<solve::Win>,
) -> Result<Effort, Cancelled> {
    attempt(sheet, sharing, survey, |search, _| {
        let won = search.space.on_a_goal(search.reachable)?;
        if let Some(aim) = search.aim_for(won)? {
            *win = search.play_to(&aim, won)?.map(|play| (play, aim.state.region));
        }
        Ok(())
 })
}

/// Answers the survey, and goes on to other work.
fn attempt(
    sheet: &Prepared,
    sharing: Sharing,
    survey: &mut Survey,
    then: impl FnOnce(&mut Search, &Survey) -> Result<(), Stopped> + Send,
) -> Result<Effort, Cancelled> {
    let watched = survey.watched_doors();
    let levels = &Levels::new(sheet, &watched);
    let shared = SharedKeys::choose(sheet, levels, sharing);
    let effort = diagram::with_stack_for(levels.height(), || {
        let budget = &Budget::new(BUDGET, sheet.cancel);
        let mut search = Search {
            sheet,
            space: Space::new(sheet, levels, budget)?,
            shared,
            walking: &Budget::new(WALKING_BUDGET, sheet.cancel),
            watched: watched.into_iter().collect(),
            lasting: sheet.model.lasting_bits(),
            relations: Vec::new(),
            reachable: Set::EMPTY, never_opened: BTreeSet::new(), followed: Vec::new(),
        };
        let outcome = within_budget(
            search.add_relations().and_then(|()| search.answer(survey)).and_then(|()| then(&mut search, survey)),
        )?;
        let mut effort = Effort { steps: budget.spent(), ..Effort::default() };
        if std::env::var("T").is_ok() { eprintln!("levels {} shared {} steps {} walking {} nodes {} {outcome:?} {:?}", levels.height(), search.shared.types.len(), budget.spent(), search.walking.spent(), search.space.forest.widths().iter().sum::<usize>(), survey.unproven()); }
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

impl Search<'_> {
    fn add_relations(&mut self) -> Result<(), Stopped> {
        for id in self.sheet.bound.transitions.ones() {
            let relation = self.relation(id, &|_| Cond::Always(true))?;
            self.relations.push((id, relation));
        }
        Ok(())
    }

    /// `opens` says when each shared lock opens.
    fn relation(
        &mut self,
        id: TransitionId,
        opens: &impl Fn(Bit) -> Cond,
    ) -> Result<Relation, Stopped> {
        let transition = &self.sheet.model.transitions[id];
        if self.shared.lock_of(transition).is_none() {
            return self.space.transition(transition, &transition.ops);
        }
        let ops = transition.ops_with_keys(&|spare| self.shared.has_key(transition, spare, opens));
        self.space.transition(transition, &ops)
    }

    /// Every move, for a party to which each shared lock opens when `opens` says.
    fn moves(&mut self, doors: Doors, opens: impl Fn(Bit) -> Cond) -> Result<Moves, Stopped> {
        let mut relations = Vec::with_capacity(self.relations.len());
        for index in 0..self.relations.len() {
            let (id, mut relation) = self.relations[index];
            let transition = &self.sheet.model.transitions[id];
            if self.shared.lock_of(transition).is_some() {
                relation = self.relation(id, &opens)?;
            }
            if doors == Doors::Recorded {
                relation = self.space.entering(relation, &transition.barriers)?;
            }
            relations.push(relation);
        }
        self.space.forest.moves(&relations)
    }

    /// Spends a key on one of the shared locks that `is_wanted` picks, key or no key.
    fn unlocking(
        &mut self,
        doors: Doors,
        is_wanted: impl Fn(Bit) -> bool,
    ) -> Result<Relation, Stopped> {
        let mut parts = Vec::new();
        for &(id, mut relation) in &self.relations {
            let transition = &self.sheet.model.transitions[id];
            if let Some(lock) = self.shared.lock_of(transition)
                && is_wanted(lock)
            {
                if doors == Doors::Recorded {
                    relation = self.space.entering(relation, &transition.barriers)?;
                }
                parts.push(self.space.setting(relation, lock)?);
            }
        }
        self.space.any_of(parts)
    }

    /// For each shared type, the relation that spends one of its keys on any lock but these.
    fn unlocking_by_type(&mut self, doors: Doors, left_out: &BTreeSet<Bit>) -> Result<Vec<Relation>, Stopped> {
        let mut relations = Vec::new();
        for index in 0..self.shared.types.len() {
            let locks = &BTreeSet::from_iter(self.shared.types[index].locks.clone()) - left_out;
            relations.push(self.unlocking(doors, |lock| locks.contains(&lock))?);
        }
        Ok(relations)
    }

    /// What the states become when the party spends a shared key that it really has.
    fn after_spending(&mut self, set: Set, unlocking: &[Relation]) -> Result<Set, Stopped> {
        let forest = &mut self.space.forest;
        let mut after = Set::EMPTY;
        for (keys, relation) in self.shared.types.iter().zip(unlocking) {
            let with_a_key = keys.carrying(forest, set, 1)?;
            let unlocked = forest.image(with_a_key, *relation)?;
            after = forest.union(after, unlocked)?;
        }
        Ok(after)
    }

    /// A real play to the aim, or to another state of `enough` in the same region. `None` if the
    /// aim's matching does not lead there.
    fn play_to(&mut self, aim: &Aim, enough: Set) -> Result<Option<Vec<TransitionId>>, Stopped> {
        let Aim { state: aim, matching } = aim;
        let opens = |lock| matching.opens(lock);
        let moves = self.moves(Doors::Ignored, opens)?;
        let only = self.space.only(aim)?;
        let leading = self.leading_to(only, &moves)?;
        let model = self.sheet.model;
        if !self.space.contains(leading, &model.start) {
            return Ok(None);
        }
        let guide = Guide {
            aim,
            leads_there: &|state| self.space.contains(leading, state),
            is_enough: &|state| self.space.contains(enough, state),
        };
        let model = model.with_keys(|it, spare| self.shared.has_key(it, spare, &opens));
        model.walk(&guide, self.walking).map(Some)
    }

    /// The reachable states from which the moves lead into a set.
    fn leading_to(&mut self, set: Set, moves: &Moves) -> Result<Set, Stopped> {
        let backwards = self.space.forest.backwards(moves)?;
        self.space.forest.saturated_within(set, &backwards, self.reachable)
    }
}
