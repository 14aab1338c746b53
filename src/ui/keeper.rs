//! The thread that writes the recovery file. Edits never cancel it, or steady drawing would never be kept.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::background;
use super::events::Event;
use crate::editor::Work;
use crate::store::StoreError;
use crate::store::recovery::{self, RecoveryWriter, StateFolder};

/// How long after an edit the file is written, at the latest. Edits in between share the write.
const DELAY: Duration = Duration::from_millis(200);
/// While there is unsaved work, how often the file is looked for, or a write that failed is tried again.
const RECHECK: Duration = Duration::from_secs(2);

pub struct Recovery {
    orders: Sender<Order>,
    thread: JoinHandle<Fate>,
}

/// What became of the unsaved work when the editor ended.
pub enum Fate {
    NoWork,
    Kept,
    /// The state folder failed, so the work is in this plain copy.
    Rescued(StoreError, PathBuf),
    Lost(StoreError),
}

enum Order {
    /// With older recovery files, which are deleted once this work is kept or no longer wanted.
    Keep(Box<Work>, Vec<PathBuf>),
    Forget,
}

impl Recovery {
    pub fn start(folder: StateFolder, events: Sender<Event>) -> io::Result<Self> {
        let (orders, received) = mpsc::channel();
        let writer =
            Writer { keeper: RecoveryWriter::new(folder), work: None, superseded: Vec::new(), error: None, events };
        Ok(Self { orders, thread: background::spawn("recovery", move || writer.run(&received))? })
    }

    pub fn keep(&self, work: Work, supersedes: Vec<PathBuf>) {
        _ = self.orders.send(Order::Keep(Box::new(work), supersedes));
    }

    pub fn forget(&self) {
        _ = self.orders.send(Order::Forget);
    }

    /// Waits for the last write. `None` if the thread panicked.
    pub fn finish(self) -> Option<Fate> {
        drop(self.orders);
        self.thread.join().ok()
    }
}

struct Writer {
    keeper: RecoveryWriter,
    work: Option<Box<Work>>,
    superseded: Vec<PathBuf>,
    /// Why the last write failed.
    error: Option<StoreError>,
    events: Sender<Event>,
}

impl Writer {
    fn run(mut self, orders: &Receiver<Order>) -> Fate {
        // When the work that has come since the last write must be written.
        let mut due: Option<Instant> = None;
        loop {
            let order = match due {
                Some(due) if due <= Instant::now() => Err(RecvTimeoutError::Timeout),
                Some(due) => orders.recv_timeout(due.saturating_duration_since(Instant::now())),
                None if self.work.is_some() => orders.recv_timeout(RECHECK),
                None => orders.recv().map_err(RecvTimeoutError::from),
            };
            match order {
                Ok(Order::Keep(work, supersedes)) => {
                    self.work = Some(work);
                    self.superseded.extend(supersedes);
                    due.get_or_insert_with(|| Instant::now() + DELAY);
                }
                Ok(Order::Forget) => {
                    (self.work, due) = (None, None);
                    self.keeper.forget();
                    self.discard_superseded();
                    self.report(None);
                }
                Err(end) => {
                    if due.take().is_some() || self.error.is_some() || !self.keeper.is_intact() {
                        self.write();
                    }
                    if end == RecvTimeoutError::Disconnected {
                        return self.fate();
                    }
                }
            }
        }
    }

    fn write(&mut self) {
        let Some(work) = &self.work else { return };
        let error = self.keeper.keep(&work.header(), &work.snapshot.bytes()).err();
        if error.is_none() {
            self.discard_superseded();
        }
        self.report(error);
    }

    fn discard_superseded(&mut self) {
        for file in self.superseded.drain(..) {
            recovery::discard(&file);
        }
    }

    /// Tells the editor when writing starts to fail, and when it works again.
    fn report(&mut self, error: Option<StoreError>) {
        if self.error != error {
            _ = self.events.send(Event::NotKept(error.clone()));
            self.error = error;
        }
    }

    fn fate(self) -> Fate {
        match (self.work, self.error) {
            (None, _) => Fate::NoWork,
            (Some(_), None) => Fate::Kept,
            (Some(work), Some(error)) => match recovery::rescue(&work.sheet, &work.snapshot.bytes()) {
                Some(copy) => Fate::Rescued(error, copy),
                None => Fate::Lost(error),
            },
        }
    }
}
