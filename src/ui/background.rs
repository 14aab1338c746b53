//! Low-priority threads.

use std::io;
use std::thread::{self, JoinHandle};

/// Starts a thread that gives way to the keys' thread when there are too few cores for both.
pub(crate) fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    thread::Builder::new().name(name.to_owned()).spawn(|| {
        // Only on Linux does a thread have a priority of its own.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
        work()
    })
}
