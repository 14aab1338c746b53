//! What can still be shown of a sheet that is too hard to search whole, by finding single plays.

use super::budget::{Budget, within_budget};
use super::model::greedy::{self, QUICK, Strategy};
use super::model::shorten::{self, Ending};
use super::model::{Model, PlayState, Prepared, TransitionId};
use super::solve::Win;
use super::survey::PlaySurvey;
use super::traps::{Blunder, FoundTraps, TrapList};
use crate::travel::Cancelled;

/// How many moves into a dead end are tried.
const MOST_TRIED: usize = 8;

pub(super) fn search(
    sheet: &Prepared,
    survey: &mut PlaySurvey,
    traps: &mut FoundTraps,
) -> Result<(), Cancelled> {
    let model = sheet.model;
    if survey.reaches_a_goal().is_none()
        && let Some(win) = find_win(sheet, model, &model.start)?
    {
        survey.answer_goal(win.is_some(), &model.goals);
    }
    if let Some(question) = survey.question_on_secrets()
        && question.answer.is_none()
    {
        let win = find_win(sheet, &model.keeping_shut(&question.avoiding), &model.start)?;
        question.answer = win.map(|win| win.is_some());
    }
    if survey.reaches_a_goal() == Some(false) {
        *traps = FoundTraps::none();
    } else if !traps.is_settled() {
        traps.keep_the_better(dead_ends(sheet)?);
    }
    Ok(())
}

/// `None` if a short search cannot tell whether there is one.
fn find_win(
    sheet: &Prepared,
    model: &Model,
    from: &PlayState,
) -> Result<Option<Option<Win>>, Cancelled> {
    let budget = &Budget::new(2 * QUICK, sheet.cancel);
    within_budget(greedy::find_win(model, from, Strategy::MostPromising, budget))
}

/// The traps from which no way leads to a goal, whatever the gates do.
fn dead_ends(sheet: &Prepared) -> Result<FoundTraps, Cancelled> {
    let distances = greedy::distances(sheet.model);
    let mut list = TrapList::new(sheet);
    let into_a_dead_end = sheet.bound.made(sheet.model).filter(|(_, transition)| {
        distances[transition.from.index()].is_some() && distances[transition.to.index()].is_none()
    });
    for (fatal, _) in into_a_dead_end.take(MOST_TRIED) {
        if let Some(play) = winning_play_before(sheet, fatal)? {
            list.add(Blunder { play: &play, fatal, can_win: &|_| None })?;
        }
    }
    Ok(list.finish(false))
}

/// A play after which the party can make a transition, and could still win if it did not.
fn winning_play_before(
    sheet: &Prepared,
    fatal: TransitionId,
) -> Result<Option<Vec<TransitionId>>, Cancelled> {
    let model = sheet.model;
    let heading_there = model.heading_for(model.transitions[fatal].from);
    let Some((deeds, region)) = find_win(sheet, &heading_there, &model.start)?.flatten() else {
        return Ok(None);
    };
    let ending = Ending { region, holds: &|_| true };
    let play = shorten::shortened(model, &deeds, &ending, sheet.cancel)?;
    let before = model.state_after(&play);
    if before.after(model, fatal).is_none() {
        return Ok(None);
    }
    Ok(find_win(sheet, model, &before)?.flatten().map(|_| play))
}
