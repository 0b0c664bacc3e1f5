//! The world around a page: the clock, files, servers, threads and the embedder. Nothing here knows
//! the script engine, and this is the one place that decides what a page may reach.

pub(crate) mod actions;
pub(crate) mod buckets;
pub(crate) mod children;
pub(crate) mod clock;
pub(crate) mod cluster;
pub(crate) mod compression;
pub mod control;
pub(crate) mod fetch;
pub(crate) mod files;
pub mod gauge;
pub(crate) mod hashing;
pub(crate) mod links;
pub(crate) mod neighbours;
pub(crate) mod options;
pub(crate) mod origin;
pub(crate) mod output;
pub(crate) mod own_process;
pub(crate) mod places;
pub(crate) mod pool;
pub(crate) mod portable;
pub(crate) mod profile;
pub(crate) mod remote;
pub mod schedule;
pub(crate) mod session;
pub(crate) mod sockets;
pub(crate) mod source;
pub(crate) mod source_map;
pub(crate) mod thread_pool;
pub(crate) mod threads;
pub(crate) mod url_parts;
pub mod watch;
pub mod watchdog;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What was stored before a panic is still of use.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
