//! What another thread may need to know of a run, should its page be stuck in a task. It is no part
//! of the stable API.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Frames and idle callbacks are tasks too.
    pub tasks: u64,
    pub microtasks: u64,
    /// The page time at which each frame began.
    pub frame_starts: Vec<Duration>,
}

#[derive(Clone, Debug, Default)]
pub struct Readings {
    pub stats: Stats,
    /// When the latest task began. Like the totals, it is kept only with `Options::stats`.
    pub time: Duration,
    /// The first line of the input that has yet to be carried out.
    pub input_line: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Gauge(Arc<Mutex<Readings>>);

impl Gauge {
    pub fn read(&self) -> MutexGuard<'_, Readings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
