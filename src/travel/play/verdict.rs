//! Puts the questions on play to each search that may answer them, the quickest first.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::budget::{Budget, within_budget};
use super::clocks::Clocks;
use super::model::{Bound, MODEL_BUDGET, Model, Prepared, Sites};
use super::regions::Regions;
use super::rules::Machine;
use super::survey::PlaySurvey;
use super::symbolic::{Effort, Saturator, Sharing};
use super::traps::FoundTraps;
use super::{Method, PlayQuestion, Plays, Tangle, last_resort, monotone};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::{Cancel, Cancelled};

pub(super) fn search(
    plan: &Plan,
    start: Place,
    method: Method,
    cancel: &Cancel,
) -> Result<Plays, Cancelled> {
    if method != Method::Best || plan.has_mechanisms() {
        return search_with_mechanisms(plan, start, method, cancel);
    }
    let mut quick = monotone::search(plan, start, monotone::SMALL_SHEET_STATES, cancel)?;
    if quick.unproven.is_empty() {
        return Ok(quick);
    }
    let mut thorough = search_with_mechanisms(plan, start, Method::Saturation, cancel)?;
    if thorough.unproven.len() < quick.unproven.len() {
        thorough.steps += quick.steps;
        return Ok(thorough);
    }
    quick.steps += thorough.steps;
    quick.tangle = thorough.tangle;
    Ok(quick)
}

/// Writes a sheet down as a model, and hands it to `work`. The result is `None` if the sheet is too
/// large for that. No region is partly within the reach of one of the `packs`.
pub(super) fn with_prepared<T>(
    plan: &Plan,
    machine: &Machine,
    packs: &[ThingKey],
    start: Place,
    cancel: &Cancel,
    work: impl FnOnce(&Prepared) -> Result<T, Cancelled>,
) -> Result<(Regions, Option<T>), Cancelled> {
    let budget = &Budget::new(MODEL_BUDGET, cancel);
    let no_clocks = &Clocks::default();
    let (mut regions, mut sites) = Sites::scan(plan, machine, no_clocks, packs, cancel)?;
    let Some(clocks) = &within_budget(Clocks::of(plan, &regions, &sites, start, budget))? else {
        return Ok((regions, None));
    };
    if clocks.unsettled_squares().next().is_some() {
        (regions, sites) = Sites::scan(plan, machine, clocks, packs, cancel)?;
    }
    sites.clocks = clocks;
    if machine.watch().is_some() {
        regions.add_finish();
    }
    for place in clocks.course() {
        regions.add_racing(place);
    }
    let Some(model) = &within_budget(Model::new(plan, &regions, &sites, start, budget))? else {
        return Ok((regions, None));
    };
    let Some(bound) = &within_budget(Bound::from(model, &model.start, budget))? else {
        return Ok((regions, None));
    };
    let result =
        work(&Prepared { plan, machine, clocks, regions: &regions, model, bound, start, cancel })?;
    Ok((regions, Some(result)))
}

fn search_with_mechanisms(
    plan: &Plan,
    start: Place,
    method: Method,
    cancel: &Cancel,
) -> Result<Plays, Cancelled> {
    let machine = &Machine::of(plan);
    let (regions, answers) =
        with_prepared(plan, machine, &[], start, cancel, |it| Answers::of(it, method))?;
    let Some(Answers { survey, traps, effort }) = answers else {
        return Ok(nothing_proven(plan, regions));
    };
    let mut unproven = survey.unproven();
    if !traps.is_settled() {
        unproven.push(PlayQuestion::Traps);
    }
    Ok(Plays {
        reached: survey.regions_maybe_reached(regions.count()),
        regions: regions.into(),
        passed: survey.squares_maybe_passed(),
        never_opening: survey.never_opening(),
        bypassed: survey.bypassed(),
        needs_secret: survey.needs_secret(),
        needed_secrets: survey.needed_secrets(),
        traps: traps.listed,
        other_traps: traps.others,
        unproven,
        tangle: effort.tangle.unwrap_or_else(|| Tangle::of_busiest_floor(plan)),
        steps: effort.steps,
    })
}

fn nothing_proven(plan: &Plan, regions: Regions) -> Plays {
    let mut everywhere = FixedBitSet::with_capacity(regions.count());
    everywhere.insert_range(..);
    Plays {
        regions: regions.into(),
        reached: everywhere,
        passed: BTreeSet::new(),
        never_opening: Vec::new(),
        bypassed: Vec::new(),
        needs_secret: false,
        needed_secrets: Vec::new(),
        traps: Vec::new(),
        other_traps: super::OtherTraps::Unknown,
        unproven: vec![PlayQuestion::WayOut, PlayQuestion::Reach, PlayQuestion::Traps],
        tangle: Tangle::of_busiest_floor(plan),
        steps: MODEL_BUDGET,
    }
}

/// What the searches so far have come to.
struct Answers {
    survey: PlaySurvey,
    traps: FoundTraps,
    effort: Effort,
}

impl Answers {
    fn of(sheet: &Prepared, method: Method) -> Result<Self, Cancelled> {
        let mut found = Self {
            survey: PlaySurvey::of(sheet),
            traps: FoundTraps::default(),
            effort: Effort::default(),
        };
        if found.survey.reaches_a_goal() == Some(false) {
            found.traps = FoundTraps::none();
        }
        if let Some(layers) = monotone::LayeredSheet::for_method(sheet, method) {
            found.effort.steps += layers.search(&mut found.survey, &mut found.traps)?;
        }
        if !found.is_settled() {
            found.saturate(sheet, method)?;
        }
        if !found.is_settled() && method == Method::Best {
            last_resort::search(sheet, &mut found.survey, &mut found.traps)?;
        }
        Ok(found)
    }

    fn saturate(&mut self, sheet: &Prepared, method: Method) -> Result<(), Cancelled> {
        let saturator = &Saturator::new(sheet, &self.survey);
        for sharing in saturator.tries(method) {
            // That try counts every key, which is too much to pay for the traps alone.
            let is_needless = sharing == Sharing::Weights && self.survey.unproven().is_empty();
            if !self.is_settled() && !is_needless {
                self.try_with(saturator, sharing)?;
            }
        }
        if !self.is_settled() && self.effort.could_count_more && method != Method::SharedKeys {
            let tangle = self.effort.tangle.take();
            self.try_with(saturator, Sharing::None)?;
            self.effort.tangle = tangle;
        }
        Ok(())
    }

    fn try_with(&mut self, saturator: &Saturator, sharing: Sharing) -> Result<(), Cancelled> {
        let effort = saturator.search(sharing, &mut self.survey, &mut self.traps)?;
        self.effort = Effort { steps: self.effort.steps + effort.steps, ..effort };
        Ok(())
    }

    fn is_settled(&self) -> bool {
        self.traps.is_settled() && self.survey.unproven().is_empty()
    }
}
