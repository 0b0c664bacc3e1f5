//! Locks that outlast a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What was gathered before a panic is still worth saving.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
