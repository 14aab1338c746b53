//! Finds what the plays come to, and answers the survey from it.
//!
//! With every key counted, one saturation gives exactly the states of all plays. With shared keys
//! the answer is closed in from both sides. A party to which every shared lock opens does all that
//! a real one can, and a party that keeps to a [matching](super::matching) does only what is real.

use std::collections::BTreeSet;

use super::Search;
use super::moves::{Doors, always, never};
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{PairedSets, Relation, Set};
use crate::travel::play::rules::{Bit, Cond};
use crate::travel::play::survey::{PlaySurvey, ReachQuestion, Situation};

/// How many questions may get no answer from a matching, before the rest are left open too.
const MOST_FAILURES: usize = 3;
/// How many times a matching is mended, where it has left the party before a shut lock.
const MOST_MENDINGS: usize = 12;
/// How many locks beyond its matching the party is followed through.
const MOST_ROUNDS: usize = 3;

/// What a question is taken to say of a shared lock that is shut.
#[derive(Clone, Copy)]
enum Locks {
    Open,
    StayShut,
}

impl Search<'_> {
    pub(super) fn answer(&mut self, survey: &mut PlaySurvey) -> Result<(), Stopped> {
        let mut possible = self.played(always)?;
        self.reachable = self.space.forgetting(possible, &self.watched)?;
        self.rule_out(possible, survey)?;
        let mut opened = BTreeSet::new();
        let mut failed = Vec::new();
        while failed.len() < MOST_FAILURES
            && let Some(id) = self.furthest_open_question(survey, &failed)?
        {
            possible = self.confirm_by_matching(possible, survey, id, &mut opened)?;
            if survey.questions[id].answer.is_none()
                && let Some(fewer) = self.rule_out_locks(&opened)?
            {
                possible = fewer;
                self.rule_out(possible, survey)?;
            }
            if survey.questions[id].answer.is_none() {
                failed.push(id);
            }
        }
        survey.ask_which_secrets(self.sheet);
        self.rule_out(possible, survey)
    }

    /// Answers from a set that has every real state. If no key is shared, it has no others.
    fn rule_out(&mut self, possible: Set, survey: &mut PlaySurvey) -> Result<(), Stopped> {
        if survey.questions.iter().all(|question| question.answer.is_some()) {
            return Ok(());
        }
        let paired = self.space.forest.paired(possible, self.space.forest.all_rows())?;
        for question in survey.questions.iter_mut().filter(|it| it.answer.is_none()) {
            let may_happen = self.happens(&paired, question, Locks::Open)?;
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
        survey: &mut PlaySurvey,
        opened: &mut BTreeSet<Bit>,
    ) -> Result<bool, Stopped> {
        let paired = self.space.forest.paired(real, self.space.forest.all_rows())?;
        let mut has_answered = false;
        for question in survey.questions.iter_mut().filter(|it| it.answer.is_none()) {
            if self.happens(&paired, question, Locks::StayShut)? {
                question.answer = Some(true);
                has_answered = true;
            }
        }
        for lock in self.shared.locks() {
            let is_open = self.space.test(&lock.is_set())?;
            if self.space.forest.leads_across(&paired, is_open)? {
                opened.insert(lock);
            }
        }
        Ok(has_answered)
    }

    fn happens(
        &mut self,
        paired: &PairedSets,
        question: &ReachQuestion,
        locks: Locks,
    ) -> Result<bool, Stopped> {
        for situation in &question.situations {
            let relation = self.situation(question, situation, locks)?;
            if self.space.forest.leads_across(paired, relation)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A relation that refuses every state but those of a situation.
    fn situation(
        &mut self,
        question: &ReachQuestion,
        situation: &Situation,
        locks: Locks,
    ) -> Result<Relation, Stopped> {
        let has_key = |spare: &_| match locks {
            _ if !self.shared.has_type_of(spare) => Cond::Carries(Clone::clone(spare)),
            Locks::Open => Cond::Always(true),
            Locks::StayShut => Cond::Always(false),
        };
        let ops = situation.ops.iter().map(|op| op.with_cond(|cond| cond.with_keys(&has_key)));
        let ops = self.space.ops(&ops.collect::<Vec<_>>())?;
        let mut relation = self.space.avoiding(&question.avoiding)?;
        if let Some(region) = situation.region {
            let is_there = self.space.standing_in(region)?;
            relation = self.space.forest.then(relation, is_there)?;
        }
        self.space.forest.then(relation, ops)
    }

    /// A play that goes far answers many other questions on its way. One that has doors to avoid
    /// comes first, since a play that goes through them would not answer it.
    fn furthest_open_question(
        &mut self,
        survey: &PlaySurvey,
        failed: &[usize],
    ) -> Result<Option<usize>, Stopped> {
        let mut furthest = None;
        for (id, question) in survey.questions.iter().enumerate() {
            if question.answer.is_none() && !failed.contains(&id) {
                let relation = self.situation(question, &question.situations[0], Locks::Open)?;
                let rank = (question.avoiding.len(), self.space.forest.top(relation), id);
                furthest = furthest.max(Some(rank));
            }
        }
        Ok(furthest.map(|(.., id)| id))
    }

    /// Looks for a real play to one question, and answers all that such plays come to. Returns the
    /// states that are still possible.
    fn confirm_by_matching(
        &mut self,
        mut possible: Set,
        survey: &mut PlaySurvey,
        id: usize,
        opened: &mut BTreeSet<Bit>,
    ) -> Result<Set, Stopped> {
        let question = &mut survey.questions[id];
        let mut situations = Vec::new();
        for situation in &question.situations {
            situations.push(self.situation(question, situation, Locks::Open)?);
        }
        let situations = self.space.any_of(situations)?;
        let wanted = self.space.forest.image(possible, situations)?;
        for index in 0..self.shared.types.len() {
            if self.most_carried(wanted, index)? < 0 {
                question.answer = Some(false);
                return Ok(possible);
            }
        }
        let Some(aim) = self.likely_aim(wanted, &question.avoiding)? else { return Ok(possible) };
        let mut matching = aim.matching;
        self.match_the_rest(&mut matching)?;
        let mut real = self.played(|lock| matching.opens(lock))?;
        self.confirm(real, survey, opened)?;
        for _ in 0..MOST_MENDINGS {
            if survey.questions[id].answer.is_some()
                || !self.mend(&mut matching, real, &aim.state)?
            {
                break;
            }
            real = self.played(|lock| matching.opens(lock))?;
            self.confirm(real, survey, opened)?;
        }
        if self.followed.is_empty()
            && let Some(fewer) = self.require_own_keys(&matching, real)?
        {
            possible = fewer;
            self.rule_out(possible, survey)?;
        }
        self.followed.push((matching, self.space.forgetting(real, &self.watched)?));

        let keyless = self.moves(Doors::Recorded, never)?;
        for _ in 0..MOST_ROUNDS {
            if survey.unproven().is_empty() {
                break;
            }
            let unlocking =
                self.unlocking(Doors::Recorded, |lock| Cond::Always(!opened.contains(&lock)))?;
            real = self.after_spending(real, &unlocking)?;
            real = self.space.forest.saturated(real, &keyless)?;
            if !self.confirm(real, survey, opened)? {
                break;
            }
        }
        Ok(possible)
    }
}
