//! Waits for runs, and gives up on one that passes a limit. Nothing can interrupt Boa, so that
//! run's thread goes on, and the search has to end.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use jsloop::watchdog::Watchdog;

use crate::limits::Limits;
use crate::locking::lock;

/// A thread that has crashed stands still, which tells it from the others.
const SIGN_OF_CRASH: Duration = Duration::from_millis(200);

pub(super) enum Awaited<T> {
    Ended(T),
    /// With the reason.
    Stopped(String),
    /// Another run was stopped meanwhile.
    Dropped,
}

pub(super) struct Supervisor {
    limits: Limits,
    begun: AtomicUsize,
    under_way: Mutex<BTreeSet<usize>>,
    has_given_up: AtomicBool,
}

impl Supervisor {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, begun: 0.into(), under_way: Mutex::default(), has_given_up: false.into() }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.has_given_up.load(Ordering::Relaxed)
    }

    pub(super) fn wait<T>(&self, result: &Receiver<T>, watchdog: &Watchdog) -> Awaited<T> {
        let number = self.begun.fetch_add(1, Ordering::Relaxed);
        lock(&self.under_way).insert(number);
        let awaited = loop {
            match result.recv_timeout(self.limits.step()) {
                Ok(value) => break Awaited::Ended(value),
                Err(RecvTimeoutError::Timeout) if !self.has_given_up() => {}
                Err(_) => break Awaited::Dropped,
            }
            if let Some(reason) = self.reason_to_stop(number, watchdog) {
                let is_first = !self.has_given_up.swap(true, Ordering::Relaxed);
                break if is_first { Awaited::Stopped(reason) } else { Awaited::Dropped };
            }
        };
        lock(&self.under_way).remove(&number);
        awaited
    }

    fn reason_to_stop(&self, number: usize, watchdog: &Watchdog) -> Option<String> {
        let task = watchdog.look(self.limits.step());
        // All runs share the memory, and the one that takes too much goes on longest.
        let is_oldest = lock(&self.under_way).first() == Some(&number);
        let stands_still = task.as_ref().is_some_and(|it| it.0 >= SIGN_OF_CRASH);
        (task.and_then(|(age, task)| self.limits.excess_of_time(age, &task)))
            .or_else(|| Limits::crash(watchdog).filter(|_| stands_still))
            .or_else(|| self.limits.excess_of_memory(watchdog).filter(|_| is_oldest))
    }
}
