//! The thread that writes the recovery file. Edits never cancel it, or steady drawing would never
//! be kept.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::background;
use super::events::Event;
use crate::session::UnsavedWork;
use crate::store::StoreError;
use crate::store::recovery::{self, RecoveryWriter, StateFolder};

/// How long after an edit the file is written, at the latest. Edits in between share the write.
const DELAY: Duration = Duration::from_millis(200);
/// While there is unsaved work, how often the file is looked for, or a write that failed is tried
/// again.
const RECHECK: Duration = Duration::from_secs(2);

pub(crate) struct RecoveryThread {
    messages: Sender<RecoveryMessage>,
    thread: JoinHandle<FinalState>,
}

/// What became of the unsaved work when the editor ended.
pub(crate) enum FinalState {
    NoWork,
    Kept,
    /// The state folder failed, so the work is in this plain copy.
    Rescued(StoreError, PathBuf),
    Lost(StoreError),
}

enum RecoveryMessage {
    /// With older recovery files, which are deleted once this work is kept or no longer wanted.
    Keep(Box<UnsavedWork>, Vec<PathBuf>),
    Forget,
}

impl RecoveryThread {
    pub(crate) fn start(folder: StateFolder, events: Sender<Event>) -> io::Result<Self> {
        let (messages, received) = mpsc::channel();
        let writer = RecoveryLoop {
            writer: RecoveryWriter::new(folder),
            work: None,
            superseded: Vec::new(),
            error: None,
            events,
        };
        Ok(Self { messages, thread: background::spawn("recovery", move || writer.run(&received))? })
    }

    pub(crate) fn keep(&self, work: UnsavedWork, supersedes: Vec<PathBuf>) {
        _ = self.messages.send(RecoveryMessage::Keep(Box::new(work), supersedes));
    }

    pub(crate) fn forget(&self) {
        _ = self.messages.send(RecoveryMessage::Forget);
    }

    /// Waits for the last write. `None` if the thread panicked.
    pub(crate) fn finish(self) -> Option<FinalState> {
        drop(self.messages);
        self.thread.join().ok()
    }
}

struct RecoveryLoop {
    writer: RecoveryWriter,
    work: Option<Box<UnsavedWork>>,
    superseded: Vec<PathBuf>,
    /// Why the last write failed.
    error: Option<StoreError>,
    events: Sender<Event>,
}

impl RecoveryLoop {
    fn run(mut self, messages: &Receiver<RecoveryMessage>) -> FinalState {
        // When the work that has come since the last write must be written.
        let mut due: Option<Instant> = None;
        loop {
            let message = match due {
                Some(due) if due <= Instant::now() => Err(RecvTimeoutError::Timeout),
                Some(due) => messages.recv_timeout(due.saturating_duration_since(Instant::now())),
                None if self.work.is_some() => messages.recv_timeout(RECHECK),
                None => messages.recv().map_err(RecvTimeoutError::from),
            };
            match message {
                Ok(RecoveryMessage::Keep(work, supersedes)) => {
                    self.work = Some(work);
                    self.superseded.extend(supersedes);
                    due.get_or_insert_with(|| Instant::now() + DELAY);
                }
                Ok(RecoveryMessage::Forget) => {
                    (self.work, due) = (None, None);
                    self.writer.forget();
                    self.discard_superseded();
                    self.report(None);
                }
                Err(end) => {
                    if due.take().is_some() || self.error.is_some() || !self.writer.is_intact() {
                        self.write();
                    }
                    if end == RecvTimeoutError::Disconnected {
                        return self.final_state();
                    }
                }
            }
        }
    }

    fn write(&mut self) {
        let Some(work) = &self.work else { return };
        let error = self.writer.keep(&work.header(), &work.snapshot.bytes()).err();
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

    fn final_state(self) -> FinalState {
        match (self.work, self.error) {
            (None, _) => FinalState::NoWork,
            (Some(_), None) => FinalState::Kept,
            (Some(work), Some(error)) => {
                match recovery::rescue(&work.sheet, &work.snapshot.bytes()) {
                    Some(copy) => FinalState::Rescued(error, copy),
                    None => FinalState::Lost(error),
                }
            }
        }
    }
}
