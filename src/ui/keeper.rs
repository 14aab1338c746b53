//! The thread that writes the recovery file. Edits never cancel it, or steady drawing would never be kept.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::events::Event;
use crate::edit::Snapshot;
use crate::store::recovery::{self, Keeper};

/// How long after an edit the file is written, at the latest. Edits in between share the write.
const DELAY: Duration = Duration::from_millis(200);

/// Dropping it waits for the last write, so work is kept through a panic too.
pub struct Recovery {
    orders: Sender<Order>,
    thread: Option<JoinHandle<()>>,
}

enum Order {
    Keep(PathBuf, Box<Snapshot>),
    /// Deletes an older recovery file, once its work is in the new one or no longer wanted.
    Supersede(PathBuf),
    Forget,
    Finish,
}

impl Recovery {
    pub fn start(events: Sender<Event>) -> io::Result<Self> {
        let (orders, received) = mpsc::channel();
        let thread = thread::Builder::new().name("recovery".to_owned()).spawn(move || keep(&received, &events))?;
        Ok(Self { orders, thread: Some(thread) })
    }

    pub fn keep(&self, sheet: PathBuf, snapshot: Snapshot, supersedes: Option<PathBuf>) {
        _ = self.orders.send(Order::Keep(sheet, Box::new(snapshot)));
        supersedes.into_iter().for_each(|file| _ = self.orders.send(Order::Supersede(file)));
    }

    pub fn forget(&self) {
        _ = self.orders.send(Order::Forget);
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        _ = self.orders.send(Order::Finish);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn keep(orders: &Receiver<Order>, events: &Sender<Event>) {
    let (mut keeper, mut superseded) = (Keeper::default(), Vec::new());
    let (mut is_finished, mut has_complained) = (false, false);
    while !is_finished {
        let (mut next, mut latest) = (orders.recv().ok().or(Some(Order::Finish)), None);
        let due = Instant::now() + DELAY;
        while let Some(order) = next {
            match order {
                Order::Keep(sheet, snapshot) => latest = Some((sheet, snapshot)),
                Order::Supersede(file) => superseded.push(file),
                Order::Forget => {
                    latest = None;
                    keeper.forget();
                }
                Order::Finish => is_finished = true,
            }
            let wait = due.checked_duration_since(Instant::now()).filter(|_| !is_finished);
            next = wait.and_then(|wait| orders.recv_timeout(wait).ok());
        }
        match latest.map_or(Ok(()), |(sheet, snapshot)| keeper.keep(&sheet, &snapshot.bytes())) {
            Ok(()) => superseded.drain(..).for_each(|file| recovery::discard(&file)),
            Err(error) if !std::mem::replace(&mut has_complained, true) => {
                _ = events.send(Event::CannotKeep(error.to_string()))
            }
            Err(_) => {}
        }
    }
}
