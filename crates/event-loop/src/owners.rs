//! Several documents share one loop. All that is scheduled belongs to one of them.

use crate::{EventLoop, Payloads};

/// The driver's name for a realm. Until it names one, all belongs to the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Owner(pub u32);

impl<P: Payloads> EventLoop<P> {
    /// What is scheduled from now on is this owner's, and ids and handles are looked up among its own.
    pub fn owned_by(&mut self, owner: Owner) {
        self.activities.owner = owner;
    }

    /// Cancels its tasks, timers, callbacks and I/O. Microtasks stay, as they do in browsers.
    pub fn drop_owned_by(&mut self, owner: Owner) {
        let previous = std::mem::replace(&mut self.activities.owner, owner);
        let timers = self.timers.active.iter().filter(|(_, timer)| timer.activity.owner == owner);
        let timers: Vec<_> = timers.map(|(key, _)| key.id()).collect();
        timers.into_iter().for_each(|id| self.clear_timer(id));
        self.timers.last_ids.remove(&owner);
        self.activities.owner = previous;
        self.drop_all_but_timers_of(owner);
    }

    /// For a window that outlasts its document: the timers are the window's.
    pub fn drop_all_but_timers_of(&mut self, owner: Owner) {
        let previous = std::mem::replace(&mut self.activities.owner, owner);
        // Another owner's handle cancels nothing.
        let frames: Vec<_> = self.frames.callbacks.keys().copied().collect();
        frames.into_iter().for_each(|handle| self.cancel_animation_frame(handle));
        let idle: Vec<_> = self.idle.requests.keys().copied().collect();
        idle.into_iter().for_each(|handle| self.cancel_idle_callback(handle));
        let tasks = self.queues.queued().chain(self.queues.delayed()).map(|task| task.0);
        let tasks: Vec<_> = tasks.filter(|task| task.owner == owner).collect();
        tasks.into_iter().for_each(|task| self.cancel_task(task.id));
        self.io.owned_by(owner).into_iter().for_each(|id| self.abandon_io(id));
        self.activities.owner = previous;
    }
}
