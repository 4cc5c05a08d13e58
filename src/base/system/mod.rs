//! A job's resources: memory, threads, cancellation and progress reports.

mod context;
mod in_order;
mod memory;
mod progress;

use std::sync::{LockResult, Mutex, MutexGuard, PoisonError};

pub use context::{Context, MAX_THREADS, Stop};
pub use in_order::Backlog;
pub use memory::{STACK_BYTES, check_memory};
pub use progress::{Meter, Progress};

/// Takes the lock even if a thread panicked while holding it. That panic is passed on by whoever
/// joins the thread, and a second one here would only hide it.
#[inline]
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    unpoisoned(shared.lock())
}

/// Ignores poisoning as [`lock`] does, for other results such as a condition variable's wait.
#[inline]
pub fn unpoisoned<T>(taken: LockResult<T>) -> T {
    taken.unwrap_or_else(PoisonError::into_inner)
}
