//! Finds a short winning play, by the cheapest means that answers.

use super::budget::{Budget, within_budget};
use super::model::greedy::{self, QUICK, Strategy};
use super::model::{Prepared, TransitionId, legs, shorten};
use super::regions::Region;
use super::survey::PlaySurvey;
use super::symbolic::{Saturator, Sharing};
use super::witness::Leg;
use super::{Method, Solution, Witness, exits, monotone, verdict};
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::{Cancel, Cancelled};

/// The budget of the last try, when somebody is waiting for a solution and for nothing else.
const PATIENT: usize = 600_000_000;

/// Transitions that have all the deeds of a winning play, and the goal that then lies open.
pub(crate) type Win = (Vec<TransitionId>, Region);

pub(super) fn solve(
    plan: &Plan,
    start: Place,
    method: Method,
    cancel: &Cancel,
) -> Result<Solution, Cancelled> {
    let (_, solution) = verdict::with_prepared(plan, start, cancel, |sheet| {
        Ok(match find_win(sheet, method)? {
            Some(Some(win)) => Solution::Found(witness(sheet, &win)?),
            Some(None) => Solution::Impossible,
            None => Solution::NotProven,
        })
    })?;
    Ok(solution.unwrap_or(Solution::NotProven))
}

/// Whether some play ends a move on a square. `None` if a short search cannot tell.
pub(crate) fn comes_to(
    plan: &Plan,
    place: Place,
    cancel: &Cancel,
) -> Result<Option<bool>, Cancelled> {
    let Ok(start) = super::start(plan) else { return Ok(Some(false)) };
    let (_, answer) = verdict::with_prepared(plan, start, cancel, |sheet| {
        let sheet = &Prepared {
            model: &sheet.model.heading_for(sheet.regions.holding([place]).ones()),
            ..*sheet
        };
        let mut survey = PlaySurvey::of_goal(sheet);
        if survey.reaches_a_goal().is_some() {
            return Ok(Some(false));
        }
        if let Some(layers) = monotone::LayeredSheet::for_method(sheet, Method::Best) {
            return Ok(layers.find_win()?.map(|win| win.is_some()));
        }
        let saturator = Saturator::new(sheet, &survey);
        for sharing in saturator.tries(Method::Best).into_iter().take(2) {
            if survey.reaches_a_goal().is_none() {
                saturator.answer(sharing, &mut survey)?;
            }
        }
        Ok(survey.reaches_a_goal())
    })?;
    Ok(answer.flatten())
}

/// `Some(None)` if no play wins, and `None` if that is not known.
fn find_win(sheet: &Prepared, method: Method) -> Result<Option<Option<Win>>, Cancelled> {
    let model = sheet.model;
    let mut survey = PlaySurvey::of_goal(sheet);
    if survey.reaches_a_goal() == Some(false) {
        return Ok(Some(None));
    }
    let greedily = |strategy, limit| {
        let budget = &Budget::new(if method == Method::Best { limit } else { 0 }, sheet.cancel);
        within_budget(greedy::find_win(model, &model.start, strategy, budget))
    };
    if let Some(answer) = greedily(Strategy::FewestDeeds, QUICK)? {
        return Ok(Some(answer));
    }
    if let Some(layers) = monotone::LayeredSheet::for_method(sheet, method)
        && let Some(answer) = layers.find_win()?
    {
        return Ok(Some(answer));
    }
    let mut win = None;
    let mut could_count_more = false;
    let saturator = Saturator::new(sheet, &survey);
    for sharing in saturator.tries(method) {
        if win.is_none() && survey.reaches_a_goal() != Some(false) {
            could_count_more = saturator.find_win(sharing, &mut survey, &mut win)?.could_count_more;
        }
    }
    if win.is_none() && could_count_more && survey.reaches_a_goal() != Some(false) {
        saturator.find_win(Sharing::None, &mut survey, &mut win)?;
    }
    if win.is_some() || survey.reaches_a_goal() == Some(false) {
        return Ok(Some(win));
    }
    greedily(Strategy::MostPromising, PATIENT)
}

fn witness(sheet: &Prepared, (deeds, goal): &Win) -> Result<Witness, Cancelled> {
    let play = shorten::to_region(sheet.model, deeds, *goal, sheet.cancel)?;
    let legs::ToldPlay { mut witness, after, .. } = legs::told(sheet, &play, None);
    let exits = exits(sheet.plan).filter(|exit| sheet.regions.of(*exit) == Some(*goal));
    let nearest = exits
        .min_by_key(|exit| (exit.floor != after.at.floor, exit.square.distance(after.at.square)));
    witness.0.extend(nearest.map(Leg::walk_to));
    Ok(witness.hurried(sheet.machine, sheet.plan))
}
