//! I/O in flight, which lands as networking tasks.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::{
    Activity, DelayKey, EventLoop, Freedom, Kind, Owner, Payloads, Policy, Record, TaskSource, Wait,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct IoId(pub u64);

struct Operation<T> {
    started: Duration,
    activity: Activity,
    completion: Option<T>,
    /// Whether it lands when the policy says so, and not when it really ends.
    is_repeatable: bool,
    /// Whether it is to count as not begun until `started`.
    is_held: bool,
    /// Whether it needs a thread of Node's pool.
    is_pooled: bool,
}

pub(crate) struct Io<T> {
    in_flight: BTreeMap<IoId, Operation<T>>,
    count: u64,
    repeatable: bool,
    has_had_holds: bool,
}

impl<T> Io<T> {
    pub(crate) fn new(repeatable: bool) -> Self {
        Self { in_flight: BTreeMap::new(), count: 0, repeatable, has_had_holds: false }
    }

    pub(crate) fn activities(&self) -> impl Iterator<Item = Activity> {
        self.in_flight.values().map(|it| it.activity)
    }

    pub(crate) fn activity(&self, id: IoId) -> Option<Activity> {
        self.in_flight.get(&id).filter(|it| it.is_repeatable).map(|it| it.activity)
    }

    /// Makes the operation the anchor of its own task.
    pub(crate) fn hold(&mut self, id: IoId, key: DelayKey, until: Option<Duration>) {
        if let Some(operation) = self.in_flight.get_mut(&id) {
            (operation.activity.anchor, operation.is_held) = (Some(key), until.is_some());
            operation.started = until.unwrap_or(operation.started);
            self.has_had_holds |= until.is_some();
        }
    }

    /// Each with the time at which its hold ends.
    pub(crate) fn held(&self) -> impl Iterator<Item = (IoId, Activity, Duration)> {
        let all = self.in_flight.iter().take_while(|_| self.has_had_holds);
        all.filter(|it| it.1.is_held).map(|(id, it)| (*id, it.activity, it.started))
    }

    pub(crate) fn next_release(&self) -> Option<Duration> {
        self.held().map(|it| it.2).min()
    }

    pub(crate) fn release_holds(&mut self, now: Duration) {
        if self.has_had_holds {
            self.in_flight.values_mut().for_each(|it| it.is_held &= it.started > now);
        }
    }

    pub(crate) fn owned_by(&self, owner: Owner) -> Vec<IoId> {
        self.in_flight.iter().filter(|it| it.1.activity.owner == owner).map(|it| *it.0).collect()
    }

    /// Whether some repeatable operation has not really ended.
    pub(crate) fn is_unfinished(&self) -> bool {
        self.in_flight.values().any(|it| it.is_repeatable && it.completion.is_none())
    }

    /// The same, leaving out those that are held.
    pub(crate) fn is_overdue(&self) -> bool {
        self.in_flight.values().any(|it| it.is_repeatable && !it.is_held && it.completion.is_none())
    }

    /// The operations that cannot have got one of these threads, since none before them has ended.
    pub(crate) fn threadless(&self, threads: usize) -> BTreeSet<IoId> {
        self.in_flight.iter().filter(|it| it.1.is_pooled).skip(threads).map(|it| *it.0).collect()
    }

    pub(crate) fn has_completed(&self) -> bool {
        let oldest = self.in_flight.values().find(|it| it.is_repeatable && !it.is_held);
        oldest.is_some_and(|it| it.completion.is_some())
    }

    pub(crate) fn len(&self) -> usize {
        self.in_flight.len()
    }
}

impl<P: Payloads> EventLoop<P> {
    pub fn start_io(&mut self, now: Duration) -> IoId {
        self.io.count += 1;
        let id = IoId(self.io.count);
        let activity = self.activities.schedule(Kind::Task(TaskSource::Networking), Wait::Io);
        let is_repeatable = self.io.repeatable;
        let operation = Operation {
            started: now,
            activity,
            completion: None,
            is_repeatable,
            is_held: false,
            is_pooled: false,
        };
        self.io.in_flight.insert(id, operation);
        id
    }

    /// Says that an operation which has just begun is for Node's thread pool, and ends at this time.
    pub fn put_on_pool(&mut self, now: Duration, id: IoId, end: Duration) {
        if let Some(operation) = self.io.in_flight.get_mut(&id) {
            (operation.is_pooled, operation.is_held, operation.started) = (true, end > now, end);
            self.io.has_had_holds |= end > now;
        }
    }

    /// The time before which a repeatable operation does not land.
    pub fn earliest_end(&self, id: IoId) -> Option<Duration> {
        self.io.in_flight.get(&id).map(|it| it.started)
    }

    /// Tells the observers whether an operation is waiting for a thread.
    pub fn note_wait_for_thread(&mut self, id: IoId, is_waiting: bool) {
        if let Some(operation) = self.io.in_flight.get(&id) {
            self.activities.tell(Record::Thread { id: operation.activity.id, is_waiting });
        }
    }

    /// Lets the loop go on without an operation, which will land when it ends. Returns the time at
    /// which it began, unless it has ended or was released before.
    pub fn release_io(&mut self, id: IoId) -> Option<Duration> {
        let operation = self.io.in_flight.get_mut(&id).filter(|it| it.completion.is_none())?;
        std::mem::take(&mut operation.is_repeatable).then_some(operation.started)
    }

    /// Whether time must stand still in a wait for I/O.
    pub fn awaits_repeatable_io(&self) -> bool {
        self.io.is_unfinished()
    }

    /// Hands over the task that deals with an operation's result. If page time is running slow, the
    /// task waits until as much of it has passed as the operation really `took`.
    pub fn complete_io(&mut self, now: Duration, id: IoId, took: Duration, task: P::Task) {
        if let Some(operation) = self.io.in_flight.get_mut(&id).filter(|it| it.is_repeatable) {
            operation.completion = Some(task);
        } else if let Some(operation) = self.io.in_flight.remove(&id) {
            match operation.started + took {
                due if due > now => self.delay(due, operation.activity, task),
                _ => self.end_wait(now, operation.activity, task),
            }
        }
    }

    /// Queues an operation's task now, whatever is ahead of it. It might still have come later.
    pub fn land_at_once(&mut self, now: Duration, id: IoId, task: P::Task) {
        if let Some(Operation { activity, .. }) = self.io.in_flight.remove(&id) {
            self.latitude.iter_mut().for_each(|it| _ = it.landed.insert(activity.id));
            self.end_wait(now, activity, task);
        }
    }

    /// The result is no longer wanted, so the loop need not wait for it.
    pub fn abandon_io(&mut self, id: IoId) {
        if let Some(operation) = self.io.in_flight.remove(&id) {
            self.activities.tell(Record::Cancelled(operation.activity.id));
        }
    }

    /// In the order in which they began, each with the time of that. Those that are held are left out.
    pub(crate) fn repeatable_io(&self) -> impl Iterator<Item = (IoId, Activity, Duration)> {
        let all = self.io.in_flight.iter().filter(|it| it.1.is_repeatable && !it.1.is_held);
        all.map(|(id, it)| (*id, it.activity, it.started))
    }

    /// Queues a repeatable operation's task. Returns false if it has not really ended.
    pub(crate) fn land(&mut self, now: Duration, id: IoId) -> bool {
        let Some(operation) = self.io.in_flight.get_mut(&id) else { return true };
        let Some(task) = operation.completion.take() else { return false };
        self.land_at_once(now, id, task);
        true
    }

    /// Lands repeatable I/O in the order in which it began, whatever order it really ends in.
    /// Returns false if what is to land now has not really ended.
    pub(crate) fn land_io(&mut self, now: Duration, policy: &mut dyn Policy) -> bool {
        loop {
            let Some((oldest, _, started)) = self.repeatable_io().next() else { return true };
            let freedom = Freedom::IoLands { in_flight_for: now.saturating_sub(started) };
            if !self.eligible(now).is_empty() && !freedom.taken_by(policy) {
                return true;
            } else if !self.land(now, oldest) {
                return false;
            }
        }
    }
}
