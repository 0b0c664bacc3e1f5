//! `setTimeout` and `setInterval`.
//!
//! <https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timer-initialisation-steps>

use std::collections::BTreeMap;
use std::time::Duration;

use crate::alarms::{Alarm, AlarmKey, Precision};
use crate::task_queues::Queued;
use crate::{Activity, EventLoop, Kind, Owner, Payloads, Record, TaskSource, Wait};

const DEEPEST_UNCLAMPED_LEVEL: u32 = 5;
const CLAMPED_TIMEOUT: Duration = Duration::from_millis(4);
const SHORTEST_LOOSE_TIMEOUT: Duration = Duration::from_millis(32);

/// An owner's timeouts and intervals share one pool of ids, which starts at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TimerId(pub u32);

/// An owner and one of its ids, as one number, which is quicker to search for than a pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TimerKey(u64);

impl TimerKey {
    fn new(owner: Owner, id: TimerId) -> Self {
        Self(u64::from(owner.0) << u32::BITS | u64::from(id.0))
    }

    pub(crate) fn id(self) -> TimerId {
        TimerId(self.0 as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repeat {
    No,
    Yes,
}

pub(crate) struct Timer<C> {
    pub(crate) callback: C,
    pub(crate) repeat: Repeat,
    timeout: Duration,
    nesting_level: u32,
    alarm: AlarmKey,
    pub(crate) activity: Activity,
}

impl<C> Timer<C> {
    pub(crate) fn deadline(&self) -> Duration {
        self.alarm.0
    }

    pub(crate) fn wait(&self) -> Wait {
        Wait::Time { due: self.alarm.0, is_clamped: false }
    }
}

pub(crate) struct Timers<C> {
    pub(crate) active: BTreeMap<TimerKey, Timer<C>>,
    pub(crate) last_ids: BTreeMap<Owner, u32>,
    /// Of the running task; 0 unless it is a timer's.
    /// Deviation: as in Chromium, the task's microtasks keep its level.
    pub(crate) nesting_level: u32,
}

impl<C> Default for Timers<C> {
    fn default() -> Self {
        Self { active: BTreeMap::new(), last_ids: BTreeMap::new(), nesting_level: 0 }
    }
}

impl<P: Payloads> EventLoop<P> {
    pub fn set_timer(
        &mut self,
        now: Duration,
        timeout: Duration,
        repeat: Repeat,
        callback: P::Callback,
    ) -> TimerId {
        let owner = self.activities.owner;
        let last_id = self.timers.last_ids.entry(owner).or_default();
        *last_id = *last_id % i32::MAX as u32 + 1;
        let id = TimerId(*last_id);
        let activity = self.activities.create(Kind::Task(TaskSource::Timer));
        let alarm = (now, activity.id);
        self.arm(
            now,
            TimerKey::new(owner, id),
            Timer { callback, repeat, timeout, nesting_level: 0, alarm, activity },
        );
        id
    }

    pub fn clear_timer(&mut self, id: TimerId) {
        if let Some(timer) = self.timers.active.remove(&TimerKey::new(self.activities.owner, id)) {
            self.alarms.cancel(timer.alarm);
            self.activities.tell(Record::Cancelled(timer.activity.id));
        }
    }

    /// Moves the timer's deadline on by whole timeouts, to the first that lies ahead.
    fn arm(&mut self, now: Duration, id: TimerKey, mut timer: Timer<P::Callback>) {
        let is_clamped =
            self.timers.nesting_level > DEEPEST_UNCLAMPED_LEVEL && timer.timeout < CLAMPED_TIMEOUT;
        if is_clamped {
            timer.timeout = CLAMPED_TIMEOUT;
        }
        timer.nesting_level = self.timers.nesting_level.saturating_add(1);
        if timer.timeout.is_zero() {
            // Queued at once, so it passes timers that fall due during the running task.
            timer.alarm.0 = now;
            self.queues.push(TaskSource::Timer, now, Queued::Timer(id));
        } else {
            let lateness = now.saturating_sub(timer.alarm.0).as_nanos() % timer.timeout.as_nanos();
            timer.alarm.0 = now + timer.timeout - Duration::from_nanos_u128(lateness);
            let is_short = timer.timeout < SHORTEST_LOOSE_TIMEOUT;
            let precision = if is_short { Precision::Precise } else { Precision::Loose };
            self.alarms.set(timer.alarm, precision, Alarm::Timer(id));
        }
        self.activities
            .tell(Record::Scheduled(timer.activity, Wait::Time { due: timer.alarm.0, is_clamped }));
        if timer.timeout.is_zero() {
            self.activities.tell(Record::Queued(timer.activity.id, TaskSource::Timer));
        }
        self.timers.active.insert(id, timer);
    }

    pub(crate) fn start_timer(&mut self, now: Duration, id: TimerKey) -> Option<P::Callback> {
        let mut timer = self.timers.active.remove(&id)?;
        self.activities.start(timer.activity);
        self.timers.nesting_level = timer.nesting_level;
        if timer.repeat == Repeat::No {
            return Some(timer.callback);
        }
        // Deviation: as in Chromium, an interval is armed again before its callback, and keeps
        // its beat. The standard counts from the callback's end, and so drifts.
        let callback = timer.callback.clone();
        let activity =
            self.tagged(timer.activity.tag).activities.create(Kind::Task(TaskSource::Timer));
        timer.activity = Activity { owner: timer.activity.owner, ..activity };
        self.arm(now, id, timer);
        Some(callback)
    }
}
