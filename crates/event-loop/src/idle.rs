//! Idle periods and `requestIdleCallback`.
//!
//! <https://w3c.github.io/requestidlecallback/#start-an-idle-period-algorithm>

use std::collections::BTreeMap;
use std::time::Duration;

use crate::alarms::{Alarm, AlarmKey, Precision};
use crate::{Activity, EventLoop, Freedom, Kind, Payloads, Policy, Record, TaskSource, Wait, Work};

const LONGEST_PERIOD: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct IdleHandle(pub u32);

pub(crate) struct Request<C> {
    pub(crate) callback: C,
    timeout: Option<AlarmKey>,
    pub(crate) activity: Activity,
}

#[derive(Default)]
struct Period {
    deadline: Duration,
    /// Callbacks requested later wait for the next period.
    last_handle: u32,
}

pub(crate) struct Idle<C> {
    pub(crate) requests: BTreeMap<IdleHandle, Request<C>>,
    last_handle: u32,
    period: Period,
    /// The last handle given out by the end of a frame, until a period follows that frame.
    requested_by_last_frame: u32,
    /// The last callback whose period was lost to a frame, and whether that frame is yet to come.
    pub(crate) lost: Option<(IdleHandle, bool)>,
}

impl<C> Default for Idle<C> {
    fn default() -> Self {
        Self {
            requests: BTreeMap::new(),
            last_handle: 0,
            period: Period::default(),
            requested_by_last_frame: 0,
            lost: None,
        }
    }
}

impl<C> Idle<C> {
    pub(crate) fn frame_finished(&mut self) {
        self.period = Period::default();
        self.requested_by_last_frame = self.last_handle;
        self.lost = self.lost.map(|(handle, _)| (handle, false));
    }

    /// When the present period ends, if callbacks may be waiting for that.
    pub(crate) fn period_end(&self, now: Duration) -> Option<Duration> {
        (self.period.deadline > now && !self.requests.is_empty()).then_some(self.period.deadline)
    }
}

impl<P: Payloads> EventLoop<P> {
    /// A zero `timeout` means none.
    pub fn request_idle_callback(
        &mut self,
        now: Duration,
        timeout: Duration,
        callback: P::Callback,
    ) -> IdleHandle {
        self.idle.last_handle += 1;
        let handle = IdleHandle(self.idle.last_handle);
        let activity = self.activities.schedule(Kind::Task(TaskSource::Idle), Wait::IdlePeriod);
        let timeout = (!timeout.is_zero()).then_some((now + timeout, activity.id));
        if let Some(key) = timeout {
            self.alarms.set(key, Precision::Loose, Alarm::IdleTimeout(handle));
        }
        self.idle.requests.insert(handle, Request { callback, timeout, activity });
        handle
    }

    pub fn cancel_idle_callback(&mut self, handle: IdleHandle) {
        let is_own = self
            .idle
            .requests
            .get(&handle)
            .is_some_and(|it| it.activity.owner == self.activities.owner);
        if is_own && let Some(request) = self.take_idle_request(handle) {
            self.activities.tell(Record::Cancelled(request.activity.id));
        }
    }

    /// Brings a period's deadline forward to any timer or frame callback asked for since it began.
    pub fn idle_deadline(&self, deadline: Duration) -> Duration {
        let frame = self.frames.due().filter(|_| !self.frames.callbacks.is_empty());
        self.alarms.next().into_iter().chain(frame).fold(deadline, Duration::min)
    }

    fn take_idle_request(&mut self, handle: IdleHandle) -> Option<Request<P::Callback>> {
        let request = self.idle.requests.remove(&handle)?;
        if let Some(key) = request.timeout {
            self.alarms.cancel(key);
        }
        Some(request)
    }

    pub(crate) fn start_idle_callback(
        &mut self,
        handle: IdleHandle,
        deadline: Duration,
        did_timeout: bool,
    ) -> Option<Work<P>> {
        let Request { callback, activity, .. } = self.take_idle_request(handle)?;
        self.activities.start(activity);
        Some(Work::IdleCallback { callback, deadline, did_timeout })
    }

    /// For the oldest idle callback: the deadline of a new period and whether to start it, or
    /// `None` within if the present period has the callback.
    pub(crate) fn idle_offer(&self, now: Duration) -> Option<Option<(Duration, Freedom<'static>)>> {
        if self.idle.lost.is_some_and(|it| it.1) && self.frames.due().is_some() {
            return None;
        }
        let (handle, period) = (self.idle.requests.first_key_value()?.0, &self.idle.period);
        Some((handle.0 > period.last_handle || now >= period.deadline).then(|| {
            let (limit, frame) = (now + LONGEST_PERIOD, self.frames.due());
            let deadline = self.idle_deadline(frame.map_or(limit, |frame| frame.min(limit)));
            let freedom = Freedom::IdlePeriodStarts {
                length: deadline.saturating_sub(now),
                awaits_frame: frame.is_some() && handle.0 > self.idle.requested_by_last_frame,
                awaits_end_of_period: now < period.deadline,
            };
            (deadline, freedom)
        }))
    }

    /// Whether an idle callback is to run now, given that no task can.
    pub(crate) fn goes_idle(&self, now: Duration, policy: &mut dyn Policy) -> bool {
        // With nothing to wait for, there is no choice.
        let starts = |(_, freedom): (_, Freedom)| {
            self.next_wake_up(now).is_none() || freedom.taken_by(policy)
        };
        self.hold_ends(now).is_none()
            && self.idle_offer(now).is_some_and(|offer| offer.is_none_or(starts))
    }

    pub(crate) fn next_idle_callback(&mut self, now: Duration) -> Option<Work<P>> {
        if let Some((deadline, _)) = self.idle_offer(now)? {
            self.idle.period = Period { deadline, last_handle: self.idle.last_handle };
            self.idle.requested_by_last_frame = 0;
            self.activities.tell(Record::IdlePeriod { deadline });
        }
        let handle = *self.idle.requests.first_key_value()?.0;
        self.start_idle_callback(handle, self.idle.period.deadline, false)
    }
}
