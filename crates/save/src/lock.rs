//! Locking, which makes what a body holds `Send`. No two threads ever contend for one.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A lock is never held across a wait, so a panic leaves nothing half done.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
