//! The work that is too slow to do between a key and its frame.

use std::sync::Arc;

use super::{ChangeReport, Editor, Mode, OrderReport, Sought};
use crate::checks::{PlayReport, Revision, check_play};
use crate::compare::{Pairing, differences};
use crate::edit::Snapshot;
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::play::{self, Fights, Method, Playthrough, Solution, UnlockOrder};
use crate::travel::{Body, Cancel, Cancelled, Gates, Mover, Reach, Way};

/// All that the editor is waiting for. A newer job replaces it whole.
pub struct Job {
    pub snapshot: Snapshot,
    key: JobKey,
    wants_play: bool,
    wants_order: bool,
    /// The last commit, if what differs from it is wanted.
    committed: Option<Arc<Snapshot>>,
    query: Option<MonsterQuery>,
    /// Set if they are known already.
    fights: Option<Arc<Fights>>,
}

/// The editor drops it if the sheet or the monster has changed since its job began.
pub struct JobResult(JobKey, Computed);

enum Computed {
    Play(PlayReport),
    Route(Way),
    Reach(Reach),
    Order(Box<OrderReport>),
    Changes(ChangeReport),
    Solution(Sought, Result<Box<Playthrough>, String>),
}

/// The versions of what a job is about. Two jobs with one key have the same results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct JobKey {
    sheet: u64,
    revision: Revision,
    monster: u64,
    sought: Option<Sought>,
    shows_order: bool,
    /// Set while changes are marked. Any edit alters those, not only one that matters to play.
    compared_at: Option<Revision>,
}

/// What is wanted for the simulated monster.
struct MonsterQuery {
    body: Body,
    gates: Gates,
    from: Place,
    route_to: Option<Place>,
    wants_reach: bool,
}

impl Job {
    /// Gives each answer to `answer` as soon as it is known.
    pub fn run(&self, cancel: &Cancel, mut answer: impl FnMut(JobResult)) -> Result<(), Cancelled> {
        let plan = &self.snapshot.plan();
        let mut found = |finding| answer(JobResult(self.key, finding));
        if let Some(MonsterQuery { body, gates, from, route_to, wants_reach }) = &self.query {
            let mover = Mover { plan, body, gates };
            if let Some(goal) = route_to {
                found(Computed::Route(mover.way(*from, (*goal).into(), cancel)?));
            }
            if *wants_reach {
                found(Computed::Reach(mover.reach(*from, cancel)?));
            }
        }
        if let Some((committed, revision)) = self.committed.as_ref().zip(self.key.compared_at) {
            let old = committed.plan();
            let differences = differences(&old, plan, &Pairing::between(old.sheet(), plan.sheet()));
            let differences =
                differences.into_iter().map(|it| (it.clone(), it.line(plan))).collect();
            found(Computed::Changes(ChangeReport { revision, differences }));
        }
        if let Some(sought) = self.key.sought {
            let play = match (sought, &self.fights) {
                (Sought::WayOut, Some(known)) => known.play(plan),
                (Sought::WayOut, None) => Fights::find(plan, cancel)?.play(plan),
                (Sought::WayRound(thing), _) => way_round(plan, thing, cancel)?,
            };
            found(Computed::Solution(sought, play.map(Box::new)));
        }
        let mut plays = None;
        if self.wants_play {
            let mut report = check_play(plan, cancel)?;
            plays = report.plays.take().map(|plays| *plays);
            found(Computed::Play(report.with_words(plan)));
        }
        if self.wants_order {
            found(Computed::Order(Box::new(OrderReport::new(
                plan,
                self.key.revision,
                UnlockOrder::find(plan, plays, cancel)?,
            ))));
        }
        Ok(())
    }
}

/// A winning play that never meets a thing, or else why there is none.
fn way_round(
    plan: &Plan,
    thing: ThingKey,
    cancel: &Cancel,
) -> Result<Result<Playthrough, String>, Cancelled> {
    let solution = play::way_round(plan, thing, Method::Best, cancel)?;
    let named = plan.located(plan.thing(thing));
    Ok(solution.play(plan).map_err(|_| match solution {
        Solution::NotProven => format!(
            "the search ran out of budget: it found no way round {named}, and has not proven that \
             there is none"
        ),
        _ => format!("there is no way round {named}: no play reaches an exit without meeting it"),
    }))
}

impl Editor {
    /// Whether the screen should say that answers are on their way.
    pub fn is_waiting(&self) -> bool {
        !self.open.checked.is_played()
            || self.wants_order()
            || self.wants_changes()
            || self.query().is_some()
            || matches!(self.input.mode, Mode::Solving(_))
    }

    pub fn accept(&mut self, JobResult(key, finding): JobResult) {
        let now = self.job_key();
        match (finding, self.open.monster.as_mut().filter(|_| key == now)) {
            (Computed::Play(report), _) if key.sheet == now.sheet => {
                self.open.checked.accept_play(key.revision, report)
            }
            (Computed::Solution(sought, solution), _) if key == now => {
                self.show_solution(sought, solution.map(|play| *play))
            }
            (Computed::Order(report), _) if key == now => self.open.order = Some(*report),
            (Computed::Changes(report), _) if key == now => self.open.changes = Some(report),
            (Computed::Route(way), Some(monster)) => monster.route = Some(way),
            (Computed::Reach(reach), Some(monster)) => monster.reach = Some(reach),
            _ => {}
        }
    }

    /// Does the worker's part here and now.
    pub fn run_job_now(&mut self) {
        if let Some(job) = self.job() {
            Cancel::never(|cancel| job.run(cancel, |answer| self.accept(answer)));
        }
    }

    pub(crate) fn job_key(&self) -> JobKey {
        let monster = self.monster().map_or(0, |monster| monster.version);
        let sought = match self.input.mode {
            Mode::Solving(sought) => Some(sought),
            _ => None,
        };
        let revision = self.open.checked.play_revision();
        let shows_order = self.open.view.shows_order;
        let compared_at = self.open.committed.as_ref().map(|_| self.open.checked.revision());
        JobKey { sheet: self.open.serial, revision, monster, sought, shows_order, compared_at }
    }

    /// The work for a worker, if there is any.
    pub fn job(&self) -> Option<Job> {
        let job = || Job {
            snapshot: self.open.checked.document().snapshot(),
            key: self.job_key(),
            wants_play: !self.open.checked.is_played(),
            wants_order: self.wants_order(),
            committed: self.open.committed.clone().filter(|_| self.wants_changes()),
            query: self.query(),
            fights: self.open.current_fights().cloned(),
        };
        self.is_waiting().then(job)
    }

    fn wants_changes(&self) -> bool {
        let is_current = |report: &ChangeReport| report.revision == self.open.checked.revision();
        self.open.committed.is_some() && !self.open.changes.as_ref().is_some_and(is_current)
    }

    fn wants_order(&self) -> bool {
        let is_current =
            |report: &OrderReport| report.revision == self.open.checked.play_revision();
        self.open.view.shows_order && !self.open.order.as_ref().is_some_and(is_current)
    }

    fn query(&self) -> Option<MonsterQuery> {
        let monster = self.monster()?;
        let route_to = monster.goal.filter(|_| {
            monster.route.is_none() && (monster.shows_route || monster.follows_route())
        });
        let wants_reach = monster.shows_reach && monster.reach.is_none();
        let query = || MonsterQuery {
            body: monster.body.clone(),
            gates: monster.gates.clone(),
            from: monster.from,
            route_to,
            wants_reach,
        };
        (route_to.is_some() || wants_reach).then(query)
    }
}
