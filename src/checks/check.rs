//! What a check is made of.

use std::sync::Arc;

use super::play::out_of_order::OrderTrial;
use super::{Fix, MOST_FAULTS, Replay, Siblings, Subject};
use crate::plan::{Door, FloorPlan, Plan};
use crate::sheet::{ExpectKey, Kind, Origin, Place, Severity, Square, Thing, ThingKey, limits};
use crate::travel::play::{Plays, Speller};
use crate::travel::{Cancel, Cancelled};

pub struct Check {
    pub code: &'static str,
    /// Unless `[checks]` says otherwise.
    pub severity: Severity,
    /// Its manual page.
    pub doc: &'static str,
    /// A sketch that has this fault, and one that has it mended. A test holds both to that.
    pub bad: &'static str,
    pub good: &'static str,
    pub(super) finders: &'static [Finder],
    /// Whether its violations can have a fix.
    pub has_fix: bool,
}

/// What one check found. Each check has its own type for that, which holds what its message and its
/// fix need.
///
/// The methods are only called with the plan that it was found in, so its keys and squares are all
/// still there.
pub(super) trait Violation: Send + Sync + 'static {
    fn message(&self, context: CheckContext) -> Message;

    fn fix(&self, _context: CheckContext) -> Option<Fix> {
        None
    }

    /// If it is a fault only because no play gets somewhere, those squares, the most telling first.
    fn lost_squares(&self, _plan: &Plan) -> Vec<Place> {
        Vec::new()
    }

    /// The key that is at fault, for a violation that has a line and no square.
    fn key(&self) -> Option<&Origin> {
        None
    }

    /// Whether [`Violation::replay`] gives one.
    fn has_replay(&self) -> bool {
        false
    }

    fn replay(&self, _plan: &Plan) -> Option<Replay> {
        None
    }

    /// The moves of that replay, if it is a play.
    fn moves(&self, _speller: &mut Speller) -> Option<String> {
        None
    }

    /// The turning points of that replay.
    fn waypoints(&self, _plan: &Plan) -> Vec<Place> {
        Vec::new()
    }
}

/// All that a check may read.
#[derive(Clone, Copy)]
pub(super) struct CheckContext<'a> {
    pub plan: &'a Plan,
    pub siblings: &'a Siblings,
}

/// A function that looks for violations. What it is given decides when it must run again.
pub(super) enum Finder {
    /// Asked of crawls and ramps. It may read the eight squares round.
    Square(fn(FloorPlan, Square, &mut Findings)),
    /// It may read the squares round the thing and round a door's runs, what stands there, and what
    /// it links to.
    Thing(fn(PlacedThing, &mut Findings)),
    Expect(fn(&Plan, ExpectKey, &mut Findings)),
    /// It may read only what changes when everything does: the rules and the unknown keys.
    Sheet(fn(&Plan, &mut Findings)),
    /// Asked after every edit, so it must be quick.
    Always(fn(&Plan, &mut Findings)),
    /// Asked whenever the diagnostics change, with the codes of the checks that found more faults
    /// than are kept.
    Overflow(fn(&[&'static str], &mut Findings)),
    /// Asked on the worker, when there is a start.
    Play(fn(&Plan, &Plays, &mut Findings)),
    /// Asked on the worker, with the plays if there is a start.
    Search(fn(&Plan, Option<&Plays>, &Cancel, &mut Findings) -> Result<(), Cancelled>),
    /// Asked on the worker of each expectation of order, when there is a start.
    Order(fn(&Plan, &OrderTrial, &mut Findings)),
    /// Never asked: `causes` makes its faults from those of the other checks on play.
    Cause,
}

/// A thing with the floor that it stands on.
#[derive(Clone, Copy)]
pub(super) struct PlacedThing<'a> {
    pub plan: &'a Plan,
    pub floor: FloorPlan<'a>,
    pub siblings: &'a Siblings,
    pub key: ThingKey,
    pub thing: &'a Thing,
}

/// What a fault is about, and its square.
pub(super) type FaultSite = (Subject, Option<Place>);

/// Where a finder puts its faults.
#[derive(Default)]
pub(super) struct Findings {
    /// Each with its site, unless that is whatever the finder was given.
    pub violations: Vec<(Option<FaultSite>, Arc<dyn Violation>)>,
    /// Set by a check whose default severity depends on the sheet.
    pub severity: Option<Severity>,
}

/// A fault in words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// A few words, to stand beside the square.
    pub brief: String,
    /// The whole of it, with its figures.
    pub text: String,
    /// The same in short lines, for a message that is clearer so where there is room.
    pub lines: Vec<String>,
    pub related: Vec<Place>,
}

impl Check {
    /// Whether it reads the whole sheet, and so runs on the worker.
    pub fn is_on_play(&self) -> bool {
        self.finders.iter().any(|finder| {
            matches!(finder, Finder::Play(_) | Finder::Search(_) | Finder::Order(_) | Finder::Cause)
        })
    }

    /// Whether a thing's `allow` silences it on a square.
    pub(super) fn is_allowed(&self, plan: &Plan, place: Place) -> bool {
        let mut codes =
            plan.floor(place.floor).things_at(place.square).flat_map(|(_, thing)| &thing.allow);
        codes.any(|code| code.as_str() == self.code)
    }

    pub fn is_merge_conflict(&self) -> bool {
        self.code == "merge-conflict"
    }

    /// Its page, each paragraph on one line.
    pub(crate) fn paragraphs(&self) -> impl Iterator<Item = String> {
        self.doc.split("\n\n").map(|paragraph| paragraph.replace('\n', " "))
    }

    /// Who applies its fix, if it has one.
    pub(crate) fn note_on_fix(&self) -> Option<&'static str> {
        let note = "`check --fix` and `fix-all` apply a fix only where this page calls it safe. \
                    Any other fix could change what you meant, so you apply it yourself, with the \
                    editor's `fix` command.";
        self.has_fix.then_some(note)
    }

    /// The first sentence of its page.
    pub fn summary(&self) -> String {
        self.paragraphs().next().unwrap_or_default()
    }
}

impl<'a> CheckContext<'a> {
    pub(crate) fn thing(self, key: ThingKey) -> PlacedThing<'a> {
        let Self { plan, siblings } = self;
        let thing = self.plan.thing(key);
        PlacedThing { plan, floor: plan.floor(thing.floor), siblings, key, thing }
    }
}

impl<'a> PlacedThing<'a> {
    /// Another place, as it reads from this thing's floor.
    pub(crate) fn describe(self, place: Place) -> String {
        self.plan.sheet().describe(place, self.thing.floor)
    }

    /// How it lies, if it is a door on an open square. A door in rock has that one fault and no
    /// others.
    pub(crate) fn door(self) -> Option<&'a Door> {
        (self.thing.kind == Kind::Door && self.floor.is_open(self.thing.at))
            .then(|| self.floor.door(self.key))?
    }
}

impl Findings {
    /// A fault of whatever the finder was asked about.
    pub(crate) fn add(&mut self, violation: impl Violation) {
        self.push(None, violation);
    }

    pub(crate) fn add_if(&mut self, is_faulty: bool, violation: impl Violation) {
        if is_faulty {
            self.add(violation);
        }
    }

    pub(crate) fn add_at(
        &mut self,
        subject: Subject,
        at: impl Into<Option<Place>>,
        violation: impl Violation,
    ) {
        self.push(Some((subject, at.into())), violation);
    }

    pub(crate) fn add_thing(&mut self, plan: &Plan, key: ThingKey, violation: impl Violation) {
        self.add_at(Subject::Thing(key), plan.thing(key).place(), violation);
    }

    /// Each thing can silence one fault with `allow`, so it takes that many more than are kept.
    fn push(&mut self, site: Option<FaultSite>, violation: impl Violation) {
        if self.violations.len() <= MOST_FAULTS + limits::THINGS {
            self.violations.push((site, Arc::new(violation)));
        }
    }
}

impl Message {
    pub(super) fn new(brief: impl Into<String>, text: String) -> Self {
        Self { brief: brief.into(), text, lines: Vec::new(), related: Vec::new() }
    }

    pub(super) fn relating(self, related: impl IntoIterator<Item = Place>) -> Self {
        Self { related: related.into_iter().collect(), ..self }
    }
}
