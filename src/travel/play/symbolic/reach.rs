//! Finds what the plays come to, and answers the survey from it.
//!
//! With every key counted, one saturation gives exactly the states of all plays. With shared keys
//! the answer is closed in from both sides. A party to which every shared lock opens does all that
//! a real one can, and a party that keeps to a [matching](super::matching) does only what is real.

use std::collections::BTreeSet;

use super::{Doors, Search};
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Overlay, Relation, Set};
use crate::travel::play::rules::{Bit, Cond};
use crate::travel::play::survey::{Moment, Question, Survey};

/// How many questions may get no answer from a matching, before the rest are left open too.
const MOST_FAILURES: usize = 3;
/// How many locks beyond its matching the party is followed through.
const MOST_ROUNDS: usize = 3;
/// How many times locks are taken off the list of those that may never open.
const MOST_REVISIONS: usize = 4;

/// What a question is taken to say of a shared lock that is shut.
#[derive(Clone, Copy)]
enum Locks {
    Open,
    StayShut,
}

impl Search<'_> {
    pub(super) fn answer(&mut self, survey: &mut Survey) -> Result<(), Stopped> {
        let mut possible = self.from_the_start(|_| Cond::Always(true))?;
        
        self.reachable = self.space.forgetting(possible, &self.watched)?;
        if std::env::var("W").is_ok() { let o = self.space.forest.overlay(possible, self.space.forest.all_rows())?; eprintln!("{:?}", o.0.iter().map(Vec::len).collect::<Vec<_>>()); }
self.rule_out(possible, survey)?;
 let mut opened = BTreeSet::new();
        let mut failed = Vec::new();
        while failed.len() < MOST_FAILURES
            && let Some(id) = self.furthest_open_question(survey, &failed)?
        {
            self.confirm_by_matching(possible, survey, id, &mut opened)?;
            if survey.questions[id].answer.is_none()
                && let Some(fewer) = self.without_locks_that_never_open(&opened)?
            {
                possible = fewer;
                self.rule_out(possible, survey)?;
            }
            if survey.questions[id].answer.is_none() {
                failed.push(id);
            }
        }
        Ok(())
    }

    fn from_the_start(&mut self, opens: impl Fn(Bit) -> Cond) -> Result<Set, Stopped> {
        let moves = self.moves(Doors::Recorded, opens)?;
        let start = self.space.only(&self.sheet.model.start)?;
        self.space.forest.saturated(start, &moves)
    }

    /// Answers from a set that has every real state. If no key is shared, it has no others.
    fn rule_out(&mut self, possible: Set, survey: &mut Survey) -> Result<(), Stopped> {
        let overlay = self.space.forest.overlay(possible, self.space.forest.all_rows())?;
        for question in survey.questions.iter_mut().filter(|it| it.answer.is_none()) {
            let may_happen = self.happens(&overlay, question, Locks::Open)?;
            if !may_happen || self.shared.is_empty() {
                question.answer = Some(may_happen);
            }
        }
        Ok(())
    }

    /// Answers from a set of real states. Returns whether it answered anything.
    fn confirm(
        &mut self,
        real: Set,
        survey: &mut Survey,
        opened: &mut BTreeSet<Bit>,
    ) -> Result<bool, Stopped> {
        let overlay = self.space.forest.overlay(real, self.space.forest.all_rows())?;
        let mut has_answered = false;
        for question in survey.questions.iter_mut().filter(|it| it.answer.is_none()) {
            if self.happens(&overlay, question, Locks::StayShut)? {
                question.answer = Some(true);
                has_answered = true;
            }
        }
        for &lock in self.shared.types.iter().flat_map(|keys| &keys.locks) {
            let is_open = self.space.test(&lock.is_set())?;
            if self.space.forest.leads_across(&overlay, is_open)? {
                opened.insert(lock);
            }
        }
        Ok(has_answered)
    }

    fn happens(
        &mut self,
        overlay: &Overlay,
        question: &Question,
        locks: Locks,
    ) -> Result<bool, Stopped> {
        for moment in &question.moments {
            let relation = self.moment(question, moment, locks)?;
            if self.space.forest.leads_across(overlay, relation)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A relation that refuses every state but those of a moment.
    fn moment(
        &mut self,
        question: &Question,
        moment: &Moment,
        locks: Locks,
    ) -> Result<Relation, Stopped> {
        let has_key = |spare: &_| match locks {
            _ if !self.shared.has_type_of(spare) => Cond::Carries(Clone::clone(spare)),
            Locks::Open => Cond::Always(true),
            Locks::StayShut => Cond::Always(false),
        };
        let ops = moment.ops.iter().map(|op| op.with_cond(|cond| cond.with_keys(&has_key)));
        let ops = self.space.ops(&ops.collect::<Vec<_>>())?;
        let mut relation = self.space.avoiding(&question.avoiding)?;
        if let Some(region) = moment.region {
            let is_there = self.space.standing_in(region)?;
            relation = self.space.forest.then(relation, is_there)?;
        }
        self.space.forest.then(relation, ops)
    }

    /// A play that goes far answers many other questions on its way. One that has doors to avoid
    /// comes first, since a play that goes through them would not answer it.
    fn furthest_open_question(
        &mut self,
        survey: &Survey,
        failed: &[usize],
    ) -> Result<Option<usize>, Stopped> {
        let mut furthest = None;
        for (id, question) in survey.questions.iter().enumerate() {
            if question.answer.is_none() && !failed.contains(&id) {
                let relation = self.moment(question, &question.moments[0], Locks::Open)?;
                let rank = (question.avoiding.len(), self.space.forest.top(relation), id);
                furthest = furthest.max(Some(rank));
            }
        }
        Ok(furthest.map(|(.., id)| id))
    }

    /// Looks for a real play to one question, and answers all that such plays come to.
    fn confirm_by_matching(
        &mut self,
        possible: Set,
        survey: &mut Survey,
        id: usize,
        opened: &mut BTreeSet<Bit>,
    ) -> Result<(), Stopped> {
        let question = &mut survey.questions[id];
        let mut moments = Vec::new();
        for moment in &question.moments {
            moments.push(self.moment(question, moment, Locks::Open)?);
        }
        let moments = self.space.any_of(moments)?;
        let wanted = self.space.forest.image(possible, moments)?;
        for index in 0..self.shared.types.len() {
            if self.most_carried(wanted, index)? < 0 {
                question.answer = Some(false);
                return Ok(());
            }
        }
        let Some(aim) = self.likely_aim(wanted, &question.avoiding)? else { return Ok(()) };
let mut matching = aim.matching;
 self.match_the_rest(&mut matching);
        let mut real = self.from_the_start(|lock| matching.opens(lock))?;
        self.confirm(real, survey, opened)?;
        self.followed.push((matching, self.space.forgetting(real, &self.watched)?));

        let keyless = self.moves(Doors::Recorded, |_| Cond::Always(false))?;
        
        for _ in 0..MOST_ROUNDS {
            if survey.unproven().is_empty() {
                break;
            }
            let unlocking = self.unlocking_by_type(Doors::Recorded, opened)?;
real = self.after_spending(real, &unlocking)?;
            real = self.space.forest.saturated(real, &keyless)?;
            if !self.confirm(real, survey, opened)? {
                break;
            }
        }
        Ok(())
    }

    /// The most keys of one shared type that the party has in any of the states.
    fn most_carried(&mut self, set: Set, index: usize) -> Result<i64, Stopped> {
        let keys = &self.shared.types[index];
        let richest = self.space.best(set, &keys.balance)?;
        Ok(richest.map_or(i64::MIN, |state| keys.carried(&state)))
    }

    /// A smaller set that still has every real state, if one is found.
    ///
    /// Take some locks to stay shut, and all others to open for nothing. If the party then never
    /// has a key as it stands before one of those locks, no real play is the first to open one.
    fn without_locks_that_never_open(
        &mut self,
        opened: &BTreeSet<Bit>,
    ) -> Result<Option<Set>, Stopped> {
        let locks = self.shared.types.iter().flat_map(|keys| &keys.locks);
        let mut shut: BTreeSet<_> = locks.filter(|lock| !opened.contains(lock)).copied().collect();
        for _ in 0..MOST_REVISIONS {
            let possible = self.from_the_start(|lock| Cond::Always(!shut.contains(&lock)))?;
            let overlay = self.space.forest.overlay(possible, self.space.forest.all_rows())?;
            let mut affordable = Vec::new();
            for &lock in &shut {
                let unlocking = self.unlocking(Doors::Ignored, |it| it == lock)?;
                if self.space.forest.leads_across(&overlay, unlocking)? {
                    let all = self.space.forest.all_rows();
                    let before_it = self.space.leading(possible, unlocking, all)?;
                    if self.most_carried(before_it, self.shared.index_of(lock))? > 0 {
                        affordable.push(lock);
                    }
                }
            }
            if affordable.is_empty() {
                self.never_opened = shut;
                self.reachable = self.space.forgetting(possible, &self.watched)?;
                return Ok(Some(possible));
            }
            shut.retain(|lock| !affordable.contains(lock));
        }
        Ok(None)
    }
}
