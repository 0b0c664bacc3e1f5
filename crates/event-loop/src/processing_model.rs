//! One turn of the loop.

use std::time::Duration;

use crate::activity::Activities;
use crate::alarms::{Alarm, Alarms};
use crate::alternatives::Latitude;
use crate::frames::Frames;
use crate::idle::Idle;
use crate::input_response::InputResponse;
use crate::io::Io;
use crate::microtasks::Microtasks;
use crate::task_queues::{Queued, TaskQueues};
use crate::timers::Timers;
use crate::{Activity, Candidate, Freedom, Kind, Observer, Policy, Record, Tag, TaskSource, Wait};

/// What the driver wants stored. The loop never looks inside.
pub trait Payloads {
    type Task;
    type Microtask;
    /// For timers, frames and idle periods.
    type Callback: Clone;
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Must not be zero.
    pub refresh_interval: Duration,
    /// Land I/O when the policy says so, not when it really ends.
    pub repeatable_io: bool,
    /// A long timer or a delayed task gives way to a short timer that is due this soon after it.
    pub leeway: Duration,
    /// If given, the policy is offered every other order that is no more than this late.
    pub slack: Option<Duration>,
}

/// What the driver is to do next.
pub enum Step<P: Payloads> {
    /// Run this, perform a microtask checkpoint, and call [`EventLoop::finish`].
    Run(Work<P>),
    /// Wait for this time, or for I/O or input if that comes first.
    WaitUntil(Duration),
    /// Wait for I/O to complete.
    WaitForIo,
    /// Nothing is pending. A repaint may still be due at the given time, if anyone is looking.
    Done { repaint_at: Option<Duration> },
}

pub enum Work<P: Payloads> {
    Task(P::Task),
    Timer(P::Callback),
    /// Run every [`EventLoop::next_frame_callback`], then paint.
    UpdateTheRendering {
        timestamp: Duration,
    },
    IdleCallback {
        callback: P::Callback,
        deadline: Duration,
        did_timeout: bool,
    },
}

/// A window's event loop.
pub struct EventLoop<P: Payloads> {
    pub(crate) activities: Activities,
    pub(crate) queues: TaskQueues<P::Task>,
    pub(crate) microtasks: Microtasks<P::Microtask>,
    pub(crate) alarms: Alarms,
    pub(crate) timers: Timers<P::Callback>,
    pub(crate) frames: Frames<P::Callback>,
    pub(crate) idle: Idle<P::Callback>,
    pub(crate) io: Io<P::Task>,
    pub(crate) input_response: InputResponse,
    pub(crate) latitude: Option<Latitude>,
    last_task_was_frame: bool,
}

impl<P: Payloads> EventLoop<P> {
    pub fn new(settings: Settings) -> Self {
        Self {
            activities: Activities::default(),
            queues: TaskQueues::default(),
            microtasks: Microtasks::default(),
            alarms: Alarms::new(settings.leeway, settings.slack.is_some()),
            timers: Timers::default(),
            frames: Frames::new(settings.refresh_interval),
            idle: Idle::default(),
            io: Io::new(settings.repeatable_io),
            input_response: InputResponse::default(),
            latitude: settings.slack.map(Latitude::new),
            last_task_was_frame: false,
        }
    }

    pub fn add_observer(&mut self, observer: Box<dyn Observer>) {
        self.activities.observers.push(observer);
    }

    /// Gives a tag to whatever is scheduled next.
    pub fn tagged(&mut self, tag: Tag) -> &mut Self {
        self.activities.next_tag = tag;
        self
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#event-loop-processing-model>
    pub fn next(&mut self, now: Duration, policy: &mut dyn Policy) -> Step<P> {
        self.note_handled_input(now);
        self.queue_due_alarms(now);
        self.queue_due_frame(now);
        self.io.release_holds(now);
        if !self.land_io(now, policy) {
            return Step::WaitForIo;
        }
        if let Some(step) = self.depart_from_usual(now, policy) {
            return step;
        }
        while let Some(oldest_task) =
            self.choose_source(now, policy).and_then(|it| self.queues.pop(it))
        {
            if let Some(work) = self.start(now, oldest_task) {
                return self.take_turn(now, work, policy);
            }
        }
        if let Some(work) =
            self.goes_idle(now, policy).then(|| self.next_idle_callback(now)).flatten()
        {
            return self.take_turn(now, work, policy);
        }
        self.latitude.iter_mut().for_each(Latitude::rest);
        match self.next_wake_up(now) {
            time if self.pending().next().is_none() => Step::Done { repaint_at: time },
            Some(time) => Step::WaitUntil(time),
            None if self.io.len() > 0 => Step::WaitForIo,
            // Only frame callbacks are left, and the page gets no frames.
            None => Step::Done { repaint_at: None },
        }
    }

    /// Ends the innermost running task, microtask or frame callback.
    pub fn finish(&mut self) {
        if let Some(Kind::Task(source)) = self.activities.finish() {
            self.timers.nesting_level = 0;
            self.last_task_was_frame = source == TaskSource::Rendering;
            if self.last_task_was_frame {
                self.frames.frame_finished();
                self.idle.frame_finished();
            }
        }
    }

    /// The innermost running activity.
    pub fn current(&self) -> Option<Activity> {
        self.activities.current()
    }

    /// When [`next`](Self::next) will have something to run, unless I/O completes first.
    pub fn next_due(&mut self, now: Duration) -> Option<Duration> {
        self.note_handled_input(now);
        let can_land = self.io.has_completed();
        if can_land || !self.eligible(now).is_empty() || self.goes_idle(now, &mut crate::Chromium) {
            return Some(now);
        }
        self.next_wake_up(now).map(|it| it.max(now))
    }

    /// All that keeps the loop from being done.
    pub fn pending(&self) -> impl Iterator<Item = (Activity, Wait)> {
        let timers = self.timers.active.values().map(|it| (it.activity, it.wait()));
        let frames = self.frames.callbacks.values().map(|it| (it.0, Wait::Frame));
        let idle = self.idle.requests.values().map(|it| (it.activity, Wait::IdlePeriod));
        let io = self.io.activities().map(|it| (it, Wait::Io));
        timers
            .chain(frames)
            .chain(idle)
            .chain(self.queues.queued())
            .chain(self.queues.delayed())
            .chain(io)
    }

    pub(crate) fn queue_due_alarms(&mut self, now: Duration) {
        while let Some(alarm) = self.alarms.pop_due(now) {
            let (source, activity, task) = match alarm {
                Alarm::Timer(id) => {
                    (TaskSource::Timer, self.timers.active[&id].activity, Queued::Timer(id))
                }
                Alarm::IdleTimeout(handle) => (
                    TaskSource::Idle,
                    self.idle.requests[&handle].activity,
                    Queued::IdleTimeout(handle),
                ),
                Alarm::Task(id) => {
                    self.end_delay(now, id);
                    continue;
                }
            };
            self.activities.tell(Record::Queued(activity.id, source));
            self.queues.push(source, now, task);
        }
    }

    pub(crate) fn runnable(&mut self) -> Vec<Candidate> {
        let mut heads = self.queues.heads(|task| match task {
            Queued::Timer(id) => self.timers.active.contains_key(id),
            Queued::IdleTimeout(handle) => self.idle.requests.contains_key(handle),
            Queued::Task(..) | Queued::UpdateTheRendering(_) => true,
        });
        // Among the scheduler's own tasks the priority is no freedom: only the highest may run.
        let mut scheduled = 0;
        heads.retain(|head| {
            let is_scheduled = head.source.is_scheduler_s();
            scheduled += usize::from(is_scheduled);
            !is_scheduled || scheduled == 1
        });
        heads
    }

    pub(crate) fn choose_source(
        &mut self,
        now: Duration,
        policy: &mut dyn Policy,
    ) -> Option<TaskSource> {
        let candidates = self.eligible(now);
        let index = match candidates.len() {
            0 | 1 => 0,
            _ => policy.choose(&Freedom::NextTask {
                candidates: &candidates,
                since_last_frame: now.saturating_sub(self.frames.last_timestamp),
                follows_frame: self.last_task_was_frame,
                follows_input: self.input_response.is_owed,
            }),
        };
        candidates.get(index).map(|it| it.source)
    }

    pub(crate) fn start(&mut self, now: Duration, task: Queued<P::Task>) -> Option<Work<P>> {
        match task {
            Queued::Task(activity, task) => {
                self.activities.start(activity);
                Some(Work::Task(task))
            }
            Queued::Timer(id) => self.start_timer(now, id).map(Work::Timer),
            Queued::IdleTimeout(handle) => self.start_idle_callback(handle, now, true),
            Queued::UpdateTheRendering(activity) => self
                .start_frame(now, activity)
                .map(|timestamp| Work::UpdateTheRendering { timestamp }),
        }
    }

    pub(crate) fn next_wake_up(&self, now: Duration) -> Option<Duration> {
        [self.alarms.next(), self.frames.due(), self.idle.period_end(now), self.hold_ends(now)]
            .into_iter()
            .chain([self.io.next_release()])
            .flatten()
            .min()
    }
}
