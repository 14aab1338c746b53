//! The work that is too slow to do between a key and its frame.

use super::Editor;
use crate::checks::{PlayReport, Revision, check_play};
use crate::edit::Snapshot;
use crate::sheet::Place;
use crate::travel::{Body, Cancel, Cancelled, Gates, Mover, Reach, Way};

/// Everything that is still to be found out about one moment of the editor. A newer job replaces it whole.
pub struct Job {
    pub snapshot: Snapshot,
    stamp: Stamp,
    wants_play: bool,
    errand: Option<Errand>,
}

/// A result, which the editor drops if it has moved on.
pub struct Answer(Stamp, Finding);

enum Finding {
    Play(PlayReport),
    Route(Way),
    Reach(Reach),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Stamp {
    /// Counts the sheets opened, since each one's revisions start again.
    sheet: u64,
    revision: Revision,
    probe: u64,
}

/// The moment that the last job was about.
#[derive(Debug, Default)]
pub struct Asked(Stamp);

struct Errand {
    body: Body,
    gates: Gates,
    from: Place,
    route_to: Option<Place>,
    wants_reach: bool,
}

impl Asked {
    pub fn moved_on(&self) -> Self {
        Self(Stamp { sheet: self.0.sheet + 1, ..Stamp::default() })
    }
}

impl Job {
    /// Gives each answer to `answer` as soon as it is known.
    pub fn run(&self, cancel: &Cancel, mut answer: impl FnMut(Answer)) -> Result<(), Cancelled> {
        let plan = &self.snapshot.plan();
        let mut found = |finding| answer(Answer(self.stamp, finding));
        if let Some(Errand { body, gates, from, route_to, wants_reach }) = &self.errand {
            let mover = Mover { plan, body, gates };
            if let Some(goal) = route_to {
                found(Finding::Route(mover.way(*from, (*goal).into(), cancel)?));
            }
            if *wants_reach {
                found(Finding::Reach(mover.reach(*from, cancel)?));
            }
        }
        if self.wants_play {
            found(Finding::Play(check_play(plan, cancel)?.with_words(plan)));
        }
        Ok(())
    }
}

impl Editor {
    /// The work for a worker, unless it has already been handed out or there is none.
    pub fn next_job(&mut self) -> Option<Job> {
        let stamp = self.stamp();
        (std::mem::replace(&mut self.asked.0, stamp) != stamp).then(|| self.job())?
    }

    /// Changes whenever the sheet does, or another is opened.
    pub fn moment(&self) -> (u64, Revision) {
        (self.asked.0.sheet, self.checked.revision())
    }

    /// Whether the screen should say that answers are on their way.
    pub fn is_waiting(&self) -> bool {
        !self.checked.is_played() || self.errand().is_some()
    }

    pub fn accept(&mut self, Answer(stamp, finding): Answer) {
        let now = self.stamp();
        match (finding, self.probe.as_mut().filter(|_| stamp == now)) {
            (Finding::Play(report), _) if stamp.sheet == now.sheet => self.checked.accept_play(stamp.revision, report),
            (Finding::Route(way), Some(probe)) => probe.route = Some(way),
            (Finding::Reach(reach), Some(probe)) => probe.reach = Some(reach),
            _ => {}
        }
    }

    /// Does the worker's part here and now.
    pub fn settle(&mut self) {
        if let Some(job) = self.job() {
            Cancel::never(|cancel| job.run(cancel, |answer| self.accept(answer)));
        }
    }

    fn stamp(&self) -> Stamp {
        let probe = self.monster().map_or(0, |probe| probe.version);
        Stamp { sheet: self.asked.0.sheet, revision: self.checked.play_revision(), probe }
    }

    fn job(&self) -> Option<Job> {
        let job = || Job {
            snapshot: self.checked.document().snapshot(),
            stamp: self.stamp(),
            wants_play: !self.checked.is_played(),
            errand: self.errand(),
        };
        self.is_waiting().then(job)
    }

    fn errand(&self) -> Option<Errand> {
        let probe = self.monster()?;
        let route_to = probe.goal.filter(|_| probe.route.is_none() && (probe.shows_route || probe.follows_route()));
        let wants_reach = probe.shows_reach && probe.reach.is_none();
        let errand =
            || Errand { body: probe.body.clone(), gates: probe.gates.clone(), from: probe.from, route_to, wants_reach };
        (route_to.is_some() || wants_reach).then(errand)
    }
}
