//! Lets another thread see that a task is taking too long, since nothing can interrupt Boa. It is
//! no part of the stable API.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use super::watch::Label;

#[derive(Debug, Default)]
struct Task {
    label: Option<Arc<Label>>,
    /// As far as the watchdog has seen.
    age: Duration,
}

/// What one agent is running.
#[derive(Debug, Default)]
pub(crate) struct Pulse {
    task: Mutex<Task>,
    is_excused: AtomicBool,
}

impl Pulse {
    pub(crate) fn set_task(&self, label: Option<Arc<Label>>) {
        *self.task.lock().unwrap_or_else(PoisonError::into_inner) =
            Task { label, age: Duration::ZERO };
    }

    /// Gives the running task another name. Returns the one that it had.
    pub(crate) fn rename_task(&self, label: Option<Arc<Label>>) -> Option<Arc<Label>> {
        let mut task = self.task.lock().unwrap_or_else(PoisonError::into_inner);
        task.label.as_ref()?;
        std::mem::replace(&mut task.label, label)
    }

    /// For time that is not the script's doing, such as a pause or a full pipe.
    pub(crate) fn excuse<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.is_excused.store(true, Ordering::Relaxed);
        let result = wait();
        self.is_excused.store(false, Ordering::Relaxed);
        result
    }
}

thread_local! {
    /// The watchdog of the agent that this thread runs.
    static OWN: Cell<Weak<Watchdog>> = const { Cell::new(Weak::new()) };
}

/// For a signal's handler, on the thread that has faulted. Returns whether a watchdog will see it.
pub fn note_fault() -> bool {
    let own = OWN.try_with(Cell::take).ok().and_then(|it| it.upgrade());
    own.inspect(|it| it.has_faulted.store(true, Ordering::Relaxed)).is_some()
}

#[derive(Debug, Default)]
pub struct Watchdog {
    pulses: Mutex<Vec<Weak<Pulse>>>,
    has_faulted: AtomicBool,
}

impl Watchdog {
    /// From now on, a fault on the calling thread is this page's.
    pub(crate) fn claim_thread(self: &Arc<Self>) {
        OWN.set(Arc::downgrade(self));
    }

    pub(crate) fn add(&self, pulse: &Arc<Pulse>) {
        self.pulses.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::downgrade(pulse));
    }

    /// Whether [`note_fault`] has been called on the page's thread, or on one of its workers'.
    pub fn has_faulted(&self) -> bool {
        self.has_faulted.load(Ordering::Relaxed)
    }

    /// Takes the time since the last call. Returns the oldest running task, with its age.
    pub fn look(&self, elapsed: Duration) -> Option<(Duration, Arc<Label>)> {
        let mut pulses = self.pulses.lock().unwrap_or_else(PoisonError::into_inner);
        pulses.retain(|it| it.strong_count() > 0);
        let age = |pulse: Arc<Pulse>| {
            let mut task = pulse.task.lock().unwrap_or_else(PoisonError::into_inner);
            task.age +=
                if pulse.is_excused.load(Ordering::Relaxed) { Duration::ZERO } else { elapsed };
            Some((task.age, task.label.clone()?))
        };
        pulses.iter().filter_map(Weak::upgrade).filter_map(age).max_by_key(|it| it.0)
    }
}
