//! Finds a short winning play, by the cheapest means that answers.

use super::budget::{Budget, within_budget};
use super::model::greedy::{self, QUICK, Strategy};
use super::model::{Prepared, TransitionId, legs, shorten};
use super::regions::Region;
use super::rules::Machine;
use super::survey::PlaySurvey;
use super::symbolic::{Saturator, Sharing};
use super::witness::Leg;
use super::{Method, Solution, Witness, exits, monotone, verdict};
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::{Cancel, Cancelled};

/// The budget of the first try. It is enough for a few puzzles, and little is lost on a whole game.
const BRIEF: usize = 150_000;
/// The budget of the last try, when somebody is waiting for a solution and for nothing else.
const PATIENT: usize = 600_000_000;

/// Transitions that have all the deeds of a winning play, and the goal that then lies open.
pub(crate) type Win = (Vec<TransitionId>, Region);

/// A short winning play, as the model has it.
pub(super) struct ShortWin {
    pub play: Vec<TransitionId>,
    pub goal: Region,
}

/// Whether some play ends a move on a square. `None` if a short search cannot tell.
pub(crate) fn comes_to(
    plan: &Plan,
    place: Place,
    cancel: &Cancel,
) -> Result<Option<bool>, Cancelled> {
    let Ok(start) = super::start(plan) else { return Ok(Some(false)) };
    let machine = &Machine::of(plan);
    let (_, answer) = verdict::with_prepared(plan, machine, &[], start, cancel, |sheet| {
        let model = &sheet.model.heading_for(sheet.regions.holding([place]).ones());
        can_win(&Prepared { model, ..*sheet }, Method::Best, 2)
    })?;
    Ok(answer.flatten())
}

/// Whether some play wins, without finding one. `None` if so many tries cannot tell.
pub(super) fn can_win(
    sheet: &Prepared,
    method: Method,
    most_tries: usize,
) -> Result<Option<bool>, Cancelled> {
    let mut survey = PlaySurvey::of_goal(sheet);
    if survey.reaches_a_goal().is_some() {
        return Ok(Some(false));
    }
    if let Some(layers) = monotone::LayeredSheet::for_method(sheet, method) {
        return Ok(layers.find_win()?.map(|win| win.is_some()));
    }
    let saturator = Saturator::new(sheet, &survey);
    let mut could_count_more = true;
    let tries = saturator.tries(method).into_iter().chain([Sharing::None]);
    for sharing in tries.take(most_tries) {
        if survey.reaches_a_goal().is_none() && (sharing != Sharing::None || could_count_more) {
            could_count_more = saturator.answer(sharing, &mut survey)?.could_count_more;
        }
    }
    Ok(survey.reaches_a_goal())
}

/// The play, or else [`Solution::Impossible`] or [`Solution::NotProven`].
pub(super) type WinSought = Result<ShortWin, Solution>;

/// Tries each search that can go through all the states of a large sheet.
pub(super) fn short_win(sheet: &Prepared, method: Method) -> Result<WinSought, Cancelled> {
    shortened(sheet, find_win(sheet, method)?)
}

/// The last tries, where [`short_win`] has given up. They go one state at a time.
pub(super) fn short_win_by_luck(sheet: &Prepared) -> Result<WinSought, Cancelled> {
    let mut answer = greedily(sheet, Strategy::FewestDeeds, QUICK)?;
    if answer.is_none() {
        answer = greedily(sheet, Strategy::MostPromising, PATIENT)?;
    }
    shortened(sheet, answer)
}

fn shortened(sheet: &Prepared, answer: Option<Option<Win>>) -> Result<WinSought, Cancelled> {
    Ok(match answer {
        Some(Some((deeds, goal))) => {
            let play = shorten::to_region(sheet.model, &deeds, goal, sheet.cancel)?;
            Ok(ShortWin { play, goal })
        }
        Some(None) => Err(Solution::Impossible),
        None => Err(Solution::NotProven),
    })
}

fn greedily(
    sheet: &Prepared,
    strategy: Strategy,
    limit: usize,
) -> Result<Option<Option<Win>>, Cancelled> {
    let budget = &Budget::new(limit, sheet.cancel);
    within_budget(greedy::find_win(sheet.model, &sheet.model.start, strategy, budget))
}

/// `Some(None)` if no play wins, and `None` if that is not known.
fn find_win(sheet: &Prepared, method: Method) -> Result<Option<Option<Win>>, Cancelled> {
    let mut survey = PlaySurvey::of_goal(sheet);
    if survey.reaches_a_goal() == Some(false) {
        return Ok(Some(None));
    }
    if method == Method::Best
        && let Some(answer) = greedily(sheet, Strategy::FewestDeeds, BRIEF)?
    {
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
    Ok(None)
}

impl ShortWin {
    /// The goal must have an exit.
    pub(super) fn witness(&self, sheet: &Prepared) -> Witness {
        let legs::ToldPlay { mut witness, after, .. } = legs::told(sheet, &self.play, None);
        let goal = sheet.regions.resting(self.goal);
        let exits = exits(sheet.plan).filter(|exit| sheet.regions.of(*exit) == Some(goal));
        let distance = |exit: &Place| exit.square.distance(after.at.square);
        let nearest = exits.min_by_key(|exit| (exit.floor != after.at.floor, distance(exit)));
        witness.0.extend(nearest.map(Leg::walk_to));
        witness.hurried(sheet.machine, sheet.plan)
    }
}
