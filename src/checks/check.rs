//! What a check is made of.

use super::fault::{Detail, Subject};
use super::{FaultRef, MOST_FAULTS, Siblings};
use crate::edit::Action;
use crate::plan::{Door, FloorPlan, Plan};
use crate::sheet::{Expect, Kind, Place, Severity, Square, Thing, ThingKey, limits};
use crate::travel::play::Plays;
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
    pub(super) tell: fn(FaultRef) -> Message,
    pub(super) fix: Option<fn(FaultRef) -> Option<Fix>>,
}

/// A test of the plan, by what it is asked about. That decides when it is asked again.
pub(super) enum Finder {
    /// Asked of crawls and ramps. It may read the eight squares round.
    Square(fn(FloorPlan, Square, &mut Found)),
    /// It may read the squares round the thing and round a door's runs, what stands there, and what it links to.
    Thing(fn(Scene, &mut Found)),
    Expect(fn(&Plan, &Expect, &mut Found)),
    /// It may read only what changes when everything does: the rules and the unknown keys.
    Sheet(fn(&Plan, &mut Found)),
    /// Asked after every edit, so it must be quick.
    Always(fn(&Plan, &mut Found)),
    /// Asked whenever the diagnostics change, with the codes of the checks that found more faults than are kept.
    Overflow(fn(&[&'static str], &mut Found)),
    /// Asked on the worker, when there is a start.
    Play(fn(&Plan, &Plays, &mut Found)),
    /// Asked on the worker.
    Search(fn(&Plan, &Cancel, &mut Found) -> Result<(), Cancelled>),
}

/// A thing where it stands.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub plan: &'a Plan,
    pub floor: FloorPlan<'a>,
    pub siblings: &'a Siblings,
    pub key: ThingKey,
    pub thing: &'a Thing,
}

/// The subject and square of a fault, where they are not those that its finder was asked about.
pub(super) type Whereabouts = (Subject, Option<Place>);

/// Where a finder puts its faults.
#[derive(Default)]
pub(super) struct Found {
    pub details: Vec<(Option<Whereabouts>, Detail)>,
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
    pub related: Vec<Place>,
}

/// An edit that leaves a fault gone.
#[derive(Debug, Clone, PartialEq)]
pub struct Fix {
    /// What it will do, and anything that the user typed which it drops.
    pub title: String,
    pub actions: Vec<Action>,
}

impl Check {
    /// Whether it reads the whole sheet, and so runs on the worker.
    pub fn is_on_play(&self) -> bool {
        self.finders.iter().any(|finder| matches!(finder, Finder::Play(_) | Finder::Search(_)))
    }

    pub fn has_fix(&self) -> bool {
        self.fix.is_some()
    }

    /// Its page, each paragraph on one line.
    pub fn paragraphs(&self) -> impl Iterator<Item = String> {
        self.doc.split("\n\n").map(|paragraph| paragraph.replace('\n', " "))
    }

    /// The first sentence of its page.
    pub fn summary(&self) -> String {
        self.paragraphs().next().unwrap_or_default()
    }
}

impl<'a> Scene<'a> {
    /// How it lies, if it is a door on an open square. A door in rock has that one fault and no others.
    pub fn door(self) -> Option<&'a Door> {
        (self.thing.kind == Kind::Door && self.floor.is_open(self.thing.at)).then(|| self.floor.door(self.key))?
    }
}

impl Found {
    /// A fault of whatever the finder was asked about.
    pub fn add(&mut self, detail: Detail) {
        self.push(None, detail);
    }

    pub fn add_if(&mut self, faulty: bool) {
        self.details.extend(faulty.then_some((None, Detail::None)));
    }

    pub fn add_at(&mut self, subject: Subject, at: Place, detail: Detail) {
        self.push(Some((subject, Some(at))), detail);
    }

    /// It takes enough more than are kept that some are still over when `allow` has silenced its share.
    fn push(&mut self, whereabouts: Option<Whereabouts>, detail: Detail) {
        if self.details.len() <= MOST_FAULTS + limits::THINGS {
            self.details.push((whereabouts, detail));
        }
    }

    pub fn add_thing(&mut self, plan: &Plan, key: ThingKey, detail: Detail) {
        self.add_at(Subject::Thing(key), plan.thing(key).place(), detail);
    }
}

impl Message {
    pub(super) fn new(brief: impl Into<String>, text: String) -> Self {
        Self { brief: brief.into(), text, related: Vec::new() }
    }

    pub(super) fn relating(self, related: impl IntoIterator<Item = Place>) -> Self {
        Self { related: related.into_iter().collect(), ..self }
    }
}
