//! Runs a command again whenever the files that it read change.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::{Context, Result};

use super::{ExitStatus, output};
use crate::store::{Watcher, WorkingFolder};

/// `run` adds each file that its result depends on to the list that it is given. This ends only if
/// that fails.
pub(crate) fn for_ever(
    paths: &[PathBuf],
    mut run: impl FnMut(&mut Vec<PathBuf>) -> Result<ExitStatus>,
) -> Result<ExitStatus> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = Watcher::new(move || _ = sender.send(())).context("cannot watch files")?;
    let folder = WorkingFolder::current();
    let absolute =
        |paths: &[PathBuf]| paths.iter().map(|path| folder.resolve(path)).collect::<Vec<_>>();
    let mut trees = absolute(paths);
    trees.retain(|path| path.is_dir());
    let mut files = paths.to_vec();
    loop {
        watcher.watch(absolute(&files), &trees).context("cannot watch files")?;
        // This run will see whatever has changed so far.
        while changes.try_recv().is_ok() {}
        folder.enter();
        if io::stdout().is_terminal() {
            output::with_stdout(|out| write!(out, "\x1b[H\x1b[2J"))?;
        }
        files.truncate(paths.len());
        run(&mut files)?;
        watcher.watch(absolute(&files), &trees).context("cannot watch files")?;
        if watcher.is_polling() {
            output::print_error(
                "the system cannot watch all of these folders, so they are polled once a second",
            );
        }
        output::print_error("watching for changes; Ctrl-C stops");
        changes.recv()?;
        while changes.recv_timeout(Watcher::SETTLE).is_ok() {}
    }
}
