//! The microtask queue, Node's tick queue, and the flag that keeps a checkpoint from re-entering.

use std::collections::VecDeque;

use crate::{Activity, EventLoop, Kind, Payloads, Wait};

pub(crate) struct Microtasks<M> {
    queue: VecDeque<(Activity, M)>,
    ticks: VecDeque<(Activity, M)>,
    performing_a_checkpoint: bool,
}

impl<M> Default for Microtasks<M> {
    fn default() -> Self {
        Self { queue: VecDeque::new(), ticks: VecDeque::new(), performing_a_checkpoint: false }
    }
}

impl<P: Payloads> EventLoop<P> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#queue-a-microtask>
    pub fn queue_microtask(&mut self, microtask: P::Microtask) {
        let activity = self.activities.schedule(Kind::Microtask, Wait::Turn);
        self.microtasks.queue.push_back((activity, microtask));
    }

    /// Returns false if a checkpoint is under way, in which case the caller must not drain.
    pub fn begin_checkpoint(&mut self) -> bool {
        !std::mem::replace(&mut self.microtasks.performing_a_checkpoint, true)
    }

    pub fn has_microtasks(&self) -> bool {
        !self.microtasks.queue.is_empty()
    }

    /// Starts the oldest microtask. Call [`finish`](Self::finish) when it has run.
    pub fn next_microtask(&mut self) -> Option<P::Microtask> {
        let (activity, microtask) = self.microtasks.queue.pop_front()?;
        self.activities.start(activity);
        Some(microtask)
    }

    pub fn queue_tick(&mut self, tick: P::Microtask) {
        let activity = self.activities.schedule(Kind::Tick, Wait::Turn);
        self.microtasks.ticks.push_back((activity, tick));
    }

    pub fn has_ticks(&self) -> bool {
        !self.microtasks.ticks.is_empty()
    }

    /// As [`next_microtask`](Self::next_microtask).
    pub fn next_tick(&mut self) -> Option<P::Microtask> {
        let (activity, tick) = self.microtasks.ticks.pop_front()?;
        self.activities.start(activity);
        Some(tick)
    }

    pub fn end_checkpoint(&mut self) {
        self.microtasks.performing_a_checkpoint = false;
    }
}
