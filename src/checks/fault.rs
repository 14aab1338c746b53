//! One fault. It is small: its line, its words and its fix are made on demand, from the plan that
//! it was found in.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::check::{CheckContext, Violation};
use super::{Check, Fix, Message, Safety, Siblings};
use crate::plan::Plan;
use crate::sheet::{
    ExpectKey, FloorKey, Origin, Place, RuleSource, Severity, Square, ThingKey, words,
};
use crate::text::{Baseline, Position};
use crate::travel::play::{Playthrough, Speller};
use crate::travel::{Body, Stop};

#[derive(Clone)]
pub struct Fault {
    pub check: &'static Check,
    pub severity: Severity,
    pub subject: Subject,
    /// The square that the editor shows it beside.
    pub at: Option<Place>,
    /// The fault that it follows from, and is folded under. That one has no cause, and is at least
    /// as severe.
    pub cause: Option<Arc<Fault>>,
    /// The number of its floor; past the last floor if it has no square.
    pub(super) floor_number: u16,
    /// Tells apart the faults that one check finds in one subject.
    pub(super) serial: u32,
    pub(super) violation: Arc<dyn Violation>,
    /// Its words, made ahead of time so that it can still be shown after an edit has outdated it.
    pub(super) words: Option<Arc<Message>>,
}

/// What a fault is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Square,
    Thing(ThingKey),
    Expect(ExpectKey),
    Floor(FloorKey),
    Sheet,
}

/// A way that a body takes, to be stepped through on the map.
#[derive(Debug, Clone)]
pub struct Replay {
    pub body: Body,
    pub path: Vec<Place>,
    pub stop: Option<Stop>,
    /// The play, if the body is a party that works the gates as it goes.
    pub play: Option<Arc<Playthrough>>,
    /// How many moves have been made when it is first shown. The user can step back from there.
    pub skipped: usize,
    /// What its last move shows, where the square that it ends on does not say. It follows the
    /// body's name.
    pub ending: Option<String>,
}

impl Replay {
    pub fn of(plan: &Plan, play: Playthrough) -> Self {
        Self {
            body: Body::party(plan.rules()),
            path: play.path.clone(),
            stop: None,
            play: Some(Arc::new(play)),
            skipped: 0,
            ending: None,
        }
    }
}

/// Where a fault is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Location<'a> {
    Sheet(Position),
    /// At this key of `crawlspace.toml`.
    Project(&'a [String]),
}

/// A fault with the plan that it belongs to.
#[derive(Clone, Copy)]
pub struct FaultRef<'a> {
    pub plan: &'a Plan,
    pub fault: &'a Fault,
    /// Whether it is from the last verdict on play, while the next is pending. It then has only its
    /// place and words.
    pub is_stale: bool,
    pub(super) siblings: &'a Siblings,
    pub(super) baseline: &'a Baseline,
}

impl<'a> FaultRef<'a> {
    /// Whatever of the user's text it quotes is made safe to print.
    pub fn message(self) -> Message {
        if let Some(words) = &self.fault.words {
            return Message::clone(words);
        }
        self.fault.put_into_words(self.context())
    }

    pub fn fix(self) -> Option<Fix> {
        if self.is_stale {
            return None;
        }
        let mut fix = self.fault.violation.fix(self.context())?;
        fix.title = words::printable(&fix.title).into_owned();
        if fix.is_safe()
            && (fix.touches_a_conflict(self.plan) || fix.deletes_a_comment(self.baseline))
        {
            fix.safety = Safety::Unsafe;
        }
        Some(fix)
    }

    /// Whether [`FaultRef::replay`] gives one, or will once the fault is known to be current.
    pub(crate) fn has_replay(self) -> bool {
        self.fault.violation.has_replay()
    }

    /// The play into a soft-lock, or the route or attempt that makes an expectation false.
    pub fn replay(self) -> Option<Replay> {
        (!self.is_stale).then(|| self.fault.violation.replay(self.plan))?
    }

    /// The moves of the play into a soft-lock, as JSON spells them.
    pub fn moves(self) -> Option<String> {
        self.moves_by(&mut Speller::new(self.plan))
    }

    /// The same, by a speller of this plan that other faults share.
    pub(crate) fn moves_by(self, speller: &mut Speller) -> Option<String> {
        if self.is_stale { None } else { self.fault.violation.moves(speller) }
    }

    /// The turning points of that play: where it starts, where it fires triggers, and its last
    /// move.
    pub(crate) fn waypoints(self) -> Vec<Place> {
        self.fault.violation.waypoints(self.plan)
    }

    /// The square that a report gives. A fault in a key has a line and no square.
    pub fn square(self) -> Option<Place> {
        self.fault.at.filter(|_| self.fault.violation.key().is_none())
    }

    /// Whether it is written in the rules file, and not in the sheet.
    pub(crate) fn is_in_project(self) -> bool {
        self.fault.violation.key().is_some_and(|key| key.source == RuleSource::Project)
    }

    /// Its place in `baseline`, which must be what the plan was read from.
    pub fn line(self, baseline: &Baseline) -> Location<'a> {
        let origin = self.fault.violation.key();
        let key = origin.map(Origin::key);
        Location::Sheet(match (self.fault.subject, origin, self.fault.at) {
            (Subject::Thing(thing), ..) => baseline.thing_position(thing, key),
            (Subject::Expect(expect), ..) => baseline.expect_position(expect, key),
            (Subject::Floor(floor), ..) => baseline.floor_position(floor, key),
            (_, Some(origin), _) if self.is_in_project() => return Location::Project(&origin.path),
            (_, Some(origin), _) => baseline.path_position(&origin.path),
            (_, _, Some(place)) => baseline.square_position(place),
            _ => Position::START,
        })
    }

    fn context(self) -> CheckContext<'a> {
        CheckContext { plan: self.plan, siblings: self.siblings }
    }
}

impl Fault {
    pub fn is_folded(&self) -> bool {
        self.cause.is_some()
    }

    pub(super) fn put_into_words(&self, context: CheckContext) -> Message {
        let Message { brief, text, lines, related } = self.violation.message(context);
        let safe = |text: String| words::printable(&text).into_owned();
        Message {
            brief: safe(brief),
            text: safe(text),
            lines: lines.into_iter().map(safe).collect(),
            related,
        }
    }

    /// Causes before what is folded under them; worst first; then in file order and reading order.
    fn rank(&self) -> (bool, Severity, u16, Option<Square>, &'static str, Subject, u32) {
        (
            self.is_folded(),
            self.severity,
            self.floor_number,
            self.at.map(|place| place.square),
            self.check.code,
            self.subject,
            self.serial,
        )
    }
}

impl Ord for Fault {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Fault {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl Eq for Fault {}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rank().fmt(f)
    }
}
