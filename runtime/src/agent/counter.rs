//! Totals for a run, kept by watching the loop.

use std::rc::Rc;

use jsloop_event_loop::{Kind, Observer, Record, TaskSource};

use crate::outside::clock::PageClock;
use crate::outside::gauge::{Gauge, Readings};

pub(crate) struct Counter {
    pub(crate) gauge: Gauge,
    pub(crate) clock: Rc<PageClock>,
}

impl Observer for Counter {
    fn observe(&mut self, record: Record) {
        let Record::Started(activity) = record else { return };
        let Readings { stats, time, .. } = &mut *self.gauge.read();
        match activity.kind {
            Kind::Task(_) => {
                stats.tasks += 1;
                *time = self.clock.run_time(self.clock.now());
            }
            Kind::Microtask | Kind::Tick => stats.microtasks += 1,
            Kind::FrameCallback => {}
        }
        if activity.kind == Kind::Task(TaskSource::Rendering) {
            stats.frame_starts.push(*time);
        }
    }
}
