//! The work on how the sheet plays. It begins once the checks have their verdict, and has a thread
//! of its own, so that no check ever waits for it.

use std::sync::Arc;

use super::Editor;
use super::state::{FightReport, PaceReport, RefugeReport};
use crate::checks::Revision;
use crate::edit::Snapshot;
use crate::sheet::{Kind, ThingKey};
use crate::travel::pace::{Pace, Shelter};
use crate::travel::play::{Fights, UnlockOrder};
use crate::travel::{Cancel, Cancelled};

/// A newer one replaces it whole.
pub struct PaceJob {
    snapshot: Snapshot,
    key: PaceJobKey,
    /// The pack whose refuge is wanted.
    fled_pack: Option<ThingKey>,
    wants_pace: bool,
    /// Set if they are known already.
    fights: Option<Arc<Fights>>,
}

/// The editor drops it if the sheet has changed since its job began.
pub struct PaceResult(PaceJobKey, Found);

enum Found {
    Refuge(Box<RefugeReport>),
    Fights(FightReport),
    Pace(Box<PaceReport>),
}

/// The versions of what a job is about. Two jobs with one key have the same results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PaceJobKey {
    sheet: u64,
    play_revision: Revision,
    is_played: bool,
    /// Set while the panel is open. It has names that no play depends on.
    panel_revision: Option<Revision>,
    fled_pack: Option<ThingKey>,
    dismissals: u64,
}

impl PaceJob {
    /// Gives each answer to `answer` as soon as it is known, the quickest first.
    pub fn run(
        &self,
        cancel: &Cancel,
        mut answer: impl FnMut(PaceResult),
    ) -> Result<(), Cancelled> {
        let mut found = |finding| answer(PaceResult(self.key, finding));
        let revision = self.key.play_revision;
        if let Some(pack) = self.fled_pack {
            // The report keeps this plan.
            let plan = self.snapshot.plan();
            let shelter = Shelter::from(&plan, pack, cancel)?;
            found(Found::Refuge(Box::new(RefugeReport::new(plan, revision, pack, shelter))));
        }
        if self.fights.is_some() && !self.wants_pace {
            return Ok(());
        }
        cancel.check()?;
        let plan = &self.snapshot.plan();
        let fights = match &self.fights {
            Some(known) => Arc::clone(known),
            None => {
                let fights = Arc::new(Fights::find(plan, cancel)?);
                found(Found::Fights(FightReport::new(plan, revision, Arc::clone(&fights))));
                fights
            }
        };
        if let Some(revision) = self.key.panel_revision.filter(|_| self.wants_pace) {
            let order = UnlockOrder::find(plan, None, cancel)?;
            let pace = Pace::of(plan, Fights::clone(&fights), order.as_ref().ok(), cancel)?;
            found(Found::Pace(Box::new(PaceReport::new(plan, revision, pace))));
        }
        Ok(())
    }
}

impl Editor {
    pub(crate) fn pace_job_key(&self) -> PaceJobKey {
        let checked = &self.open.checked;
        PaceJobKey {
            sheet: self.open.serial,
            play_revision: checked.play_revision(),
            is_played: checked.is_played(),
            panel_revision: self.open.pacing.shows_panel.then(|| checked.revision()),
            fled_pack: self.open.pacing.fled_pack,
            dismissals: self.open.pacing.dismissals,
        }
    }

    /// The work for the thread, if there is any and the checks are done.
    pub fn pace_job(&self) -> Option<PaceJob> {
        let key = self.pace_job_key();
        if !key.is_played {
            return None;
        }
        let pacing = &self.open.pacing;
        let has_refuge = pacing.refuge.as_ref().is_some_and(|it| it.revision == key.play_revision);
        let fled_pack = key.fled_pack.filter(|_| !has_refuge);
        let wants_pace = key.panel_revision != pacing.report.as_ref().map(|it| it.revision);
        let fights = self.open.current_fights().cloned();
        let has_packs = || self.sheet().things.values().any(|thing| thing.kind == Kind::Pack);
        let wants_fights = fights.is_none() && (pacing.fights.is_some() || has_packs());
        if fled_pack.is_none() && !wants_pace && !wants_fights {
            return None;
        }
        let snapshot = self.open.checked.document().snapshot();
        Some(PaceJob { snapshot, key, fled_pack, wants_pace, fights })
    }

    pub fn accept_pace(&mut self, PaceResult(key, finding): PaceResult) {
        let now = self.pace_job_key();
        if key.sheet != now.sheet || key.play_revision != now.play_revision {
            return;
        }
        let pacing = &mut self.open.pacing;
        match finding {
            Found::Fights(report) => pacing.fights = Some(report),
            Found::Refuge(report) if now.fled_pack == Some(report.pack) => {
                pacing.refuge = Some(*report)
            }
            Found::Pace(report) if now.panel_revision == Some(report.revision) => {
                pacing.report = Some(*report)
            }
            Found::Refuge(_) | Found::Pace(_) => {}
        }
    }

    /// Does that thread's part here and now, after the worker's.
    pub fn run_pace_job_now(&mut self) {
        self.run_job_now();
        if let Some(job) = self.pace_job() {
            Cancel::never(|cancel| job.run(cancel, |answer| self.accept_pace(answer)));
        }
    }
}
