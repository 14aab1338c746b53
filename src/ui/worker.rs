//! The thread that runs the checks on play, routes, reach, and the reading of other sheets, and
//! the one that finds how the sheet plays.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::background;
use super::events::Event;

use crate::edit::Snapshot;
use crate::editor::{Job, PaceJob};
use crate::store::SiblingCache;
use crate::travel::Cancel;

pub(crate) struct Worker {
    tasks: Sender<Task>,
    running: Cancel,
    /// The newest request for the other sheets, until it is answered.
    awaited: Option<SiblingsRequest>,
    requests: u64,
}

/// Tells one request for the other sheets from the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SiblingsRequest(u64);

enum Task {
    Job(Box<Job>, Cancel),
    /// Looks for the sheets that this one names; with `true`, even those already read.
    Siblings(SiblingsRequest, PathBuf, Snapshot, bool),
}

impl Worker {
    pub(crate) fn start(events: Sender<Event>) -> io::Result<Self> {
        let (tasks, received) = mpsc::channel();
        background::spawn("worker", move || work(&received, &EndOnPanic(events).0))?;
        Ok(Self { tasks, running: Cancel::default(), awaited: None, requests: 0 })
    }

    /// Cancels the job before it.
    pub(crate) fn run(&mut self, job: Job) {
        std::mem::take(&mut self.running).cancel();
        _ = self.tasks.send(Task::Job(Box::new(job), self.running.clone()));
    }

    pub(crate) fn find_siblings(&mut self, path: PathBuf, sheet: Snapshot, afresh: bool) {
        self.requests += 1;
        let request = SiblingsRequest(self.requests);
        self.awaited = Some(request);
        _ = self.tasks.send(Task::Siblings(request, path, sheet, afresh));
    }

    pub(crate) fn is_finding_siblings(&self) -> bool {
        self.awaited.is_some()
    }

    /// Notes that a request has been answered. Returns false if a newer one has been made since.
    pub(crate) fn take_answer(&mut self, request: SiblingsRequest) -> bool {
        self.awaited.take_if(|awaited| *awaited == request).is_some()
    }
}

/// A search of its own may take long, and nothing of the [`Worker`]'s may wait behind it.
pub(crate) struct PaceWorker {
    jobs: Sender<(PaceJob, Cancel)>,
    running: Cancel,
}

impl PaceWorker {
    pub(crate) fn start(events: Sender<Event>) -> io::Result<Self> {
        let (jobs, received) = mpsc::channel::<(PaceJob, Cancel)>();
        background::spawn("pace", move || {
            let events = EndOnPanic(events);
            while let Ok(first) = received.recv() {
                let (job, cancel) = received.try_iter().last().unwrap_or(first);
                _ = job.run(&cancel, |answer| _ = events.0.send(Event::PaceResult(answer)));
            }
        })?;
        Ok(Self { jobs, running: Cancel::default() })
    }

    /// Cancels the job before it, even if there is no new one.
    pub(crate) fn run(&mut self, job: Option<PaceJob>) {
        std::mem::take(&mut self.running).cancel();
        if let Some(job) = job {
            _ = self.jobs.send((job, self.running.clone()));
        }
    }
}

/// The panic hook has given the terminal back by then, so the editor cannot go on; this lets it
/// keep the work first.
struct EndOnPanic(Sender<Event>);

impl Drop for EndOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            _ = self.0.send(Event::CutOff);
        }
    }
}

fn work(tasks: &Receiver<Task>, events: &Sender<Event>) {
    let mut cache = SiblingCache::default();
    while let Ok(first) = tasks.recv() {
        let mut job = None;
        let mut siblings = None;
        let mut is_stale = false;
        for task in std::iter::once(first).chain(tasks.try_iter()) {
            match task {
                Task::Job(newer, cancel) => job = Some((newer, cancel)),
                Task::Siblings(request, path, sheet, afresh) => {
                    siblings = Some((request, path, sheet));
                    is_stale |= afresh;
                }
            }
        }
        if let Some((job, cancel)) = job {
            _ = job.run(&cancel, |answer| _ = events.send(Event::JobResult(answer)));
        }
        if let Some((request, path, own)) = siblings {
            if is_stale {
                cache = SiblingCache::default();
            }
            cache.forget_plays();
            let can_be_awaited =
                own.sheet.things.values().any(|thing| thing.is_trigger() && thing.id.is_some());
            _ = events.send(Event::Siblings(request, cache.of(&path, &own, can_be_awaited)));
        }
    }
}
