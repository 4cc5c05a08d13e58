//! Locks that outlast a panic.

use std::sync::{LockResult, Mutex, MutexGuard, PoisonError};

/// Takes the lock even if a thread panicked while holding it. That panic is passed on by whoever
/// joins the thread, and a second one here would only hide it.
#[inline]
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    unpoisoned(shared.lock())
}

/// The same for the other ways into a lock, such as a wait on a condition.
#[inline]
pub fn unpoisoned<T>(taken: LockResult<T>) -> T {
    taken.unwrap_or_else(PoisonError::into_inner)
}
