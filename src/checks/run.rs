//! Runs the finders on whatever has changed. A fresh check is the same code with everything dirty.

use std::sync::Arc;

use super::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use super::diagnostics::Batch;
use super::play::{expectation, out_of_order};
use super::{Check, Diagnostics, Fault, OpenQuestion, Siblings, Subject};
use crate::plan::{Dirty, FloorPlan, Plan};
use crate::sheet::{ExpectKey, Place, Severity, Square, Terrain, ThingKey};
use crate::travel::play::Plays;
use crate::travel::{Cancel, Cancelled};

/// What the checks on play found.
#[derive(Debug, Default)]
pub(crate) struct PlayReport {
    pub(super) faults: Vec<Fault>,
    pub(super) open_question: Option<OpenQuestion>,
    /// The expectations of order that the search could not settle.
    pub(super) unproven_expects: Vec<ExpectKey>,
    /// Whether any lock or exit names another sheet.
    pub(super) names_siblings: bool,
    /// What the faults were found from, for whoever has more to ask of it.
    pub plays: Option<Box<Plays>>,
}

impl PlayReport {
    /// Puts its faults into words now, while `plan` is at hand, so that they can stay on the screen
    /// after the next edit.
    pub(crate) fn with_words(mut self, plan: &Plan) -> Self {
        let siblings = &Siblings::default();
        for fault in &mut self.faults {
            fault.words = Some(Arc::new(fault.put_into_words(CheckContext { plan, siblings })));
        }
        self
    }
}

/// Brings up to date all the diagnostics but those on play.
pub(crate) fn recheck(
    plan: &Plan,
    siblings: &Siblings,
    dirty: &Dirty,
    diagnostics: &mut Diagnostics,
) {
    let runner = Runner::new(plan);
    let sheet = plan.sheet();
    if dirty.everything {
        *diagnostics = Diagnostics::default();
        for floor in plan.floors() {
            for y in 0..floor.size().height {
                for (columns, _) in floor.grid.runs(y).filter(|(_, cell)| is_checked(cell.terrain))
                {
                    for x in columns {
                        diagnostics.extend(runner.square(floor, Square::new(x, y)));
                    }
                }
            }
        }
        for key in sheet.things.keys() {
            diagnostics.replace(Batch::Thing(*key), runner.thing(*key, siblings));
        }
        let faults = runner.collect(Subject::Sheet, None, |finder, found| {
            if let Finder::Sheet(find) = finder {
                find(plan, found);
            }
        });
        diagnostics.replace(Batch::Sheet, faults);
    }
    for place in &dirty.squares {
        diagnostics.clear_square(sheet, *place);
        let floor = plan.floor(place.floor);
        if is_checked(floor.terrain(place.square)) {
            diagnostics.extend(runner.square(floor, place.square));
        }
    }
    for key in &dirty.things {
        diagnostics.replace(Batch::Thing(*key), runner.thing(*key, siblings));
    }
    if dirty.everything || dirty.expects {
        diagnostics.replace(Batch::Expects, runner.expects());
    }
    let faults = runner.collect(Subject::Sheet, None, |finder, found| {
        if let Finder::Always(find) = finder {
            find(plan, found);
        }
    });
    diagnostics.replace(Batch::Always, faults);
}

/// Says which checks have left faults uncounted.
pub(crate) fn check_overflow(plan: &Plan, diagnostics: &mut Diagnostics) {
    let codes = diagnostics.overflowed();
    let faults = Runner::new(plan).collect(Subject::Sheet, None, |finder, found| {
        if let Finder::Overflow(find) = finder {
            find(&codes, found);
        }
    });
    diagnostics.replace(Batch::Overflow, faults);
}

/// Runs the checks on play, which read the whole sheet and so belong on a worker.
pub(crate) fn check_play(plan: &Plan, cancel: &Cancel) -> Result<PlayReport, Cancelled> {
    let runner = Runner::new(plan);
    let is_wanted = runner.finders.iter().any(|(_, finder, _)| matches!(finder, Finder::Play(_)));
    let plays = if is_wanted { Plays::search(plan, cancel)? } else { None };
    let wants_order =
        runner.finders.iter().any(|(check, ..)| check.code == expectation::CHECK.code);
    let trials = if wants_order { out_of_order::try_all(plan, cancel)? } else { Vec::new() };
    let mut outcome = Ok(());
    let mut faults = runner.collect(Subject::Sheet, None, |finder, found| match (finder, &plays) {
        (Finder::Play(find), Some(plays)) => find(plan, plays, found),
        (Finder::Search(find), _) => {
            outcome = outcome.and_then(|()| find(plan, plays.as_ref(), cancel, found))
        }
        (Finder::Order(find), _) => {
            for trial in &trials {
                find(plan, trial, found);
            }
        }
        _ => {}
    });
    outcome?;
    if let Some(plays) = &plays {
        super::causes::fold(&runner, plays, &mut faults, cancel)?;
    }
    let unproven_expects: Vec<_> =
        trials.iter().filter(|it| it.is_open()).map(|it| it.key).collect();
    let open_question = match &plays {
        _ if !unproven_expects.is_empty() => Some(OpenQuestion::OutOfBudget),
        Some(plays) if super::play::not_proven::open_questions(plan, plays).is_empty() => None,
        Some(_) => Some(OpenQuestion::OutOfBudget),
        None if is_wanted => Some(OpenQuestion::NoStart),
        None => Some(OpenQuestion::PlayTurnedOff),
    };
    Ok(PlayReport {
        faults,
        open_question,
        unproven_expects,
        plays: plays.map(Box::new),
        names_siblings: Siblings::matter_to(plan.sheet()),
    })
}

/// Only crawls and ramps can be at fault by themselves.
fn is_checked(terrain: Terrain) -> bool {
    matches!(terrain, Terrain::Crawl | Terrain::Ramp(_))
}

pub(super) struct Runner<'a> {
    pub plan: &'a Plan,
    /// The finders of the checks that are on, each with the severity that `[checks]` gives it.
    finders: Vec<(&'static Check, &'static Finder, Option<Severity>)>,
}

impl<'a> Runner<'a> {
    fn new(plan: &'a Plan) -> Self {
        let mut finders = Vec::new();
        for check in super::all() {
            let level = plan.rules().checks.get(check.code).map(|(level, _)| *level);
            if level != Some(None) {
                finders.extend(check.finders.iter().map(|finder| (check, finder, level.flatten())));
            }
        }
        Self { plan, finders }
    }

    fn square(&self, floor: FloorPlan, square: Square) -> Vec<Fault> {
        self.collect(Subject::Square, Some(square.on(floor.handle)), |finder, found| {
            if let Finder::Square(find) = finder {
                find(floor, square, found);
            }
        })
    }

    fn thing(&self, key: ThingKey, siblings: &Siblings) -> Vec<Fault> {
        let Some(thing) = self.plan.sheet().thing(key) else { return Vec::new() };
        let placed = PlacedThing {
            plan: self.plan,
            floor: self.plan.floor(thing.floor),
            siblings,
            key,
            thing,
        };
        self.collect(Subject::Thing(key), Some(thing.place()), |finder, found| {
            if let Finder::Thing(find) = finder {
                find(placed, found);
            }
        })
    }

    /// The faults of a square and of the things on it, but for those on play and those that depend
    /// on other sheets.
    pub(crate) fn faults_at(&self, place: Place) -> impl Iterator<Item = Fault> {
        let floor = self.plan.floor(place.floor);
        let own = is_checked(floor.terrain(place.square)).then(|| self.square(floor, place.square));
        let of_things = floor
            .things_at(place.square)
            .flat_map(|(key, _)| self.thing(key, &Siblings::default()));
        own.into_iter().flatten().chain(of_things)
    }

    /// A fault that no finder found, unless its check is off or is allowed there.
    pub(crate) fn fault(
        &self,
        check: &'static Check,
        at: Option<Place>,
        serial: usize,
        severity: Severity,
        violation: impl Violation,
    ) -> Option<Fault> {
        let (.., level) = self.finders.iter().find(|(known, ..)| known.code == check.code)?;
        self.place(
            check,
            level.unwrap_or(severity),
            (Subject::Sheet, at),
            serial as u32,
            Arc::new(violation),
        )
    }

    fn place(
        &self,
        check: &'static Check,
        severity: Severity,
        (subject, at): (Subject, Option<Place>),
        serial: u32,
        violation: Arc<dyn Violation>,
    ) -> Option<Fault> {
        let floor_number =
            at.map_or(u16::MAX, |place| self.plan.sheet().floor_number(place.floor) as u16);
        let fault = Fault {
            check,
            severity,
            subject,
            at,
            cause: None,
            floor_number,
            serial,
            violation,
            words: None,
        };
        (!at.is_some_and(|place| check.is_allowed(self.plan, place))).then_some(fault)
    }

    fn expects(&self) -> Vec<Fault> {
        let faults = self.plan.sheet().expects.keys().flat_map(|key| {
            self.collect(Subject::Expect(*key), None, |finder, found| {
                if let Finder::Expect(find) = finder {
                    find(self.plan, *key, found);
                }
            })
        });
        faults.collect()
    }

    /// Passes each finder to `run`, which runs it if it is of the right sort. Returns the faults
    /// that no `allow` silences.
    fn collect(
        &self,
        subject: Subject,
        at: Option<Place>,
        mut run: impl FnMut(&Finder, &mut Findings),
    ) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut found = Findings::default();
        for &(check, finder, level) in &self.finders {
            run(finder, &mut found);
            if found.violations.is_empty() {
                found.severity = None;
                continue;
            }
            let found = std::mem::take(&mut found);
            for (serial, (site, violation)) in (0..).zip(found.violations) {
                let severity = level.or(found.severity).unwrap_or(check.severity);
                faults.extend(self.place(
                    check,
                    severity,
                    site.unwrap_or((subject, at)),
                    serial,
                    violation,
                ));
            }
        }
        faults
    }
}
