//! Totals for a run, kept by watching the loop.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use jsloop_event_loop::{Kind, Observer, Record, TaskSource};

use crate::clock::PageClock;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Frames and idle callbacks are tasks too.
    pub tasks: u64,
    pub microtasks: u64,
    /// The page time at which each frame began.
    pub frame_starts: Vec<Duration>,
}

pub(crate) struct Counter {
    pub(crate) stats: Rc<RefCell<Stats>>,
    pub(crate) clock: Rc<PageClock>,
}

impl Observer for Counter {
    fn observe(&mut self, record: Record) {
        let Record::Started(activity) = record else { return };
        let mut stats = self.stats.borrow_mut();
        match activity.kind {
            Kind::Task(_) => stats.tasks += 1,
            Kind::Microtask | Kind::Tick => stats.microtasks += 1,
            Kind::FrameCallback => {}
        }
        if activity.kind == Kind::Task(TaskSource::Rendering) {
            stats.frame_starts.push(self.clock.run_time(self.clock.now()));
        }
    }
}
