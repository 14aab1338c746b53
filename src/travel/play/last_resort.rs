//! What can still be shown of a sheet that is too hard to search whole, by finding single plays.

use super::budget::{Budget, Stopped, within_budget};
use super::drift::Drift;
use super::model::greedy::{self, QUICK, Strategy};
use super::model::{Bound, Model, PlayState, Prepared, Roam, TransitionId, shorten};
use super::solve::Win;
use super::survey::PlaySurvey;
use super::traps::{Blunder, FoundTraps, TrapList};
use crate::travel::Cancelled;

/// For trying the wrong moves beside a winning play, and for showing that one of them loses.
const BUDGET: usize = 40_000_000;
const FOR_ONE_MOVE: usize = 100_000;
/// How many moves into a dead end are tried. Each takes two searches.
const MOST_DEAD_ENDS: usize = 3;

pub(super) fn search(
    sheet: &Prepared,
    survey: &mut PlaySurvey,
    traps: &mut FoundTraps,
) -> Result<(), Cancelled> {
    let model = sheet.model;
    let win = find_win(sheet, model, &model.start)?;
    if let Some(win) = &win {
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
    } else if let Some((deeds, region)) = win.flatten()
        && !traps.is_settled()
    {
        let play = shorten::to_region(model, &deeds, region, sheet.cancel)?;
        let mut list = TrapList::new(sheet);
        list_dead_ends(sheet, &mut list)?;
        within_budget(list_wrong_moves(sheet, &play, &mut list))?;
        traps.keep_the_better(list.finish(false));
    }
    Ok(())
}

/// `None` if a short search cannot tell whether there is one.
fn find_win(
    sheet: &Prepared,
    model: &Model,
    from: &PlayState,
) -> Result<Option<Option<Win>>, Cancelled> {
    for (strategy, limit) in [(Strategy::FewestDeeds, QUICK), (Strategy::MostPromising, 4 * QUICK)]
    {
        let budget = &Budget::new(limit, sheet.cancel);
        if let Some(answer) = within_budget(greedy::find_win(model, from, strategy, budget))? {
            return Ok(Some(answer));
        }
    }
    Ok(None)
}

/// Lists the traps after which no way leads to a goal, whatever the gates do.
fn list_dead_ends(sheet: &Prepared, list: &mut TrapList) -> Result<(), Cancelled> {
    let model = sheet.model;
    let distances = greedy::distances(model);
    let into_a_dead_end = sheet.bound.made(model).filter(|(_, transition)| {
        distances[transition.from.index()].is_some() && distances[transition.to.index()].is_none()
    });
    for (fatal, transition) in into_a_dead_end.take(MOST_DEAD_ENDS) {
        let there = find_win(sheet, &model.heading_for([transition.from.index()]), &model.start)?;
        let Some((deeds, region)) = there.flatten() else { continue };
        let play = shorten::to_region(model, &deeds, region, sheet.cancel)?;
        let before = model.state_after(&play);
        let can_be_made = before.after(model, fatal).is_some();
        if can_be_made && find_win(sheet, model, &before)?.flatten().is_some() {
            list.add(Blunder { play: &play, fatal, short_at: None, can_win: &|_| None })?;
        }
    }
    Ok(())
}

/// Lists the traps that are one move off a winning play.
fn list_wrong_moves(
    sheet: &Prepared,
    play: &[TransitionId],
    list: &mut TrapList,
) -> Result<(), Stopped> {
    let model = sheet.model;
    let budget = &Budget::new(BUDGET, sheet.cancel);
    let mut state = model.start.clone();
    let mut tried_with = None;
    for (count, &id) in play.iter().enumerate() {
        if tried_with.as_ref() != Some(&state.settings) {
            tried_with = Some(state.settings.clone());
            let roam = Roam::from(model, &state, None, budget)?;
            for fatal in lasting_moves(model, &state, &roam) {
                let lost = state.after(model, fatal).expect("the party can roam to this move");
                if list.is_full() || !is_lost(sheet, &lost, budget)? {
                    continue;
                }
                let way = roam.way_to(model.transitions[fatal].from).unwrap_or_default();
                let play = [&play[..count], &way].concat();
                list.add(Blunder { play: &play, fatal, short_at: None, can_win: &|_| None })?;
            }
        }
        state = state.after(model, id).expect("the play is from this model");
    }
    Ok(())
}

/// The moves that change something or leave no plain way back, from the regions that the party can
/// go to and come back from.
fn lasting_moves(model: &Model, state: &PlayState, roam: &Roam) -> Vec<TransitionId> {
    let mut moves = Vec::new();
    let mut plain = Vec::new();
    for &(region, _) in &roam.order {
        for (id, transition) in model.leaving(region) {
            if let Some(after) = state.after(model, id) {
                let is_deed = after.settings != state.settings;
                moves.push((id, is_deed));
                if !is_deed {
                    plain.push((region, transition.to));
                }
            }
        }
    }
    let home = Drift::from(state.region, &plain).landing;
    let is_home = |region| home.binary_search(&region).is_ok();
    moves.retain(|&(id, is_deed)| {
        let transition = &model.transitions[id];
        is_home(transition.from) && (is_deed || !is_home(transition.to))
    });
    moves.into_iter().map(|(id, _)| id).collect()
}

/// False too where a short search cannot tell.
fn is_lost(sheet: &Prepared, state: &PlayState, budget: &Budget) -> Result<bool, Stopped> {
    if Bound::from(sheet.model, state, budget)?.regions.is_disjoint(&sheet.model.goals) {
        return Ok(true);
    }
    let own = Budget::new(FOR_ONE_MOVE, sheet.cancel);
    let win = within_budget(greedy::find_win(sheet.model, state, Strategy::MostPromising, &own))?;
    budget.spend(own.spent())?;
    Ok(win.is_some_and(|win| win.is_none()))
}
