//! Room for the recursion of a tall forest.

use std::{panic, thread};

use crate::travel::play::budget::Stopped;

/// The tallest forest that is given a stack.
const MOST_LEVELS: usize = 100_000;
/// More than the frames for one level take, which are far larger in an unoptimised build.
const BYTES_A_LEVEL: usize = if cfg!(debug_assertions) { 4096 } else { 1024 };
/// For whatever else the work does.
const SPARE_BYTES: usize = 2 << 20;

/// Does some work on a stack that is deep enough for a forest of this height. A thread is the one
/// way to ask for such a stack. The caller waits, so nothing runs at the same time.
pub(crate) fn with_stack_for<T: Send>(
    height: usize,
    work: impl FnOnce() -> Result<T, Stopped> + Send,
) -> Result<T, Stopped> {
    if height > MOST_LEVELS {
        return Err(Stopped::OverBudget);
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(SPARE_BYTES + height * BYTES_A_LEVEL);
        let worker = builder.spawn_scoped(scope, work).map_err(|_| Stopped::OverBudget)?;
        worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}
