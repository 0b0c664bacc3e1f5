//! Rendering opportunities and `requestAnimationFrame`.
//!
//! Opportunities fall a refresh interval apart. One becomes a task only if there
//! is something to do, and those that pass while that task waits are dropped.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#rendering-opportunity>

use std::collections::BTreeMap;
use std::time::Duration;

use crate::task_queues::Queued;
use crate::{Activity, DelayKey, EventLoop, Kind, Payloads, Record, TaskSource, Wait};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FrameHandle(pub u32);

pub(crate) struct Frames<C> {
    pub(crate) callbacks: BTreeMap<FrameHandle, (Activity, C)>,
    last_handle: u32,
    /// While callbacks are being run, the last handle among them.
    batch_end: Option<FrameHandle>,
    pub(crate) interval: Duration,
    /// The time of some opportunity.
    phase: Duration,
    /// When the next frame was first asked for.
    pub(crate) requested_at: Option<Duration>,
    pub(crate) first_callback_at: Duration,
    /// That of the first callback, or else of whatever asked first.
    pub(crate) anchor: Option<DelayKey>,
    /// Whether it is wanted for its own sake, callbacks or none.
    repaint: bool,
    queued: bool,
    /// Whether the last frame asked for another.
    is_animating: bool,
    pub(crate) last_timestamp: Duration,
    render_blocked: bool,
    hidden: bool,
}

impl<C> Frames<C> {
    pub(crate) fn new(interval: Duration) -> Self {
        Self {
            callbacks: BTreeMap::new(),
            last_handle: 0,
            batch_end: None,
            interval,
            phase: Duration::ZERO,
            requested_at: None,
            first_callback_at: Duration::ZERO,
            anchor: None,
            repaint: false,
            queued: false,
            is_animating: false,
            last_timestamp: Duration::ZERO,
            render_blocked: false,
            hidden: false,
        }
    }

    fn opportunity_at_or_before(&self, time: Duration) -> Duration {
        time.saturating_sub(self.since_opportunity(time))
    }

    fn since_opportunity(&self, time: Duration) -> Duration {
        let interval = self.interval.as_nanos();
        Duration::from_nanos_u128(
            (time.as_nanos() + interval - self.phase.as_nanos() % interval) % interval,
        )
    }

    /// Moves the display's beat, so that the frame that is wanted falls now.
    pub(crate) fn bring_forward(&mut self, now: Duration) {
        (self.phase, self.requested_at) = (now, Some(now.saturating_sub(Duration::from_nanos(1))));
    }

    /// When the next frame falls, if one is wanted and can be had.
    pub(crate) fn due(&self) -> Option<Duration> {
        let wanted = self.repaint || !self.callbacks.is_empty();
        let requested_at =
            self.requested_at.filter(|_| wanted && !self.hidden && !self.render_blocked)?;
        Some(requested_at + self.interval - self.since_opportunity(requested_at))
    }

    fn request(&mut self, now: Duration, anchor: Option<DelayKey>) {
        if self.requested_at.is_none() || (!self.repaint && self.callbacks.is_empty()) {
            (self.requested_at, self.anchor, self.is_animating) = (Some(now), anchor, false);
        }
    }

    pub(crate) fn frame_finished(&mut self) {
        self.is_animating = self.due().is_some();
    }
}

impl<P: Payloads> EventLoop<P> {
    /// Called as the queued update comes up. It is dropped if the need for it has gone.
    pub(crate) fn start_frame(&mut self, now: Duration, activity: Activity) -> Option<Duration> {
        let frames = &mut self.frames;
        frames.queued = false;
        let Some(due) = frames.due().filter(|due| *due <= now) else {
            self.activities.tell(Record::Cancelled(activity.id));
            return None;
        };
        let timestamp = frames.opportunity_at_or_before(now);
        let last = std::mem::replace(&mut frames.last_timestamp, timestamp);
        (frames.requested_at, frames.repaint, frames.batch_end) = (None, false, None);
        self.input_response.frame_started();
        self.activities.start(Activity { anchor: frames.anchor, ..activity });

        // An animation wanted the very next frame, however late in the last one it said so.
        let wanted = if frames.is_animating { last + frames.interval } else { due };
        let dropped =
            timestamp.saturating_sub(wanted).div_duration_f64(frames.interval).round() as u32;
        if dropped > 0 && !last.is_zero() {
            self.activities.tell(Record::DroppedFrames(dropped, wanted));
        }
        Some(timestamp)
    }

    pub fn request_animation_frame(&mut self, now: Duration, callback: P::Callback) -> FrameHandle {
        self.frames.request(now, self.activities.anchor);
        if self.frames.callbacks.is_empty() {
            (self.frames.anchor, self.frames.first_callback_at) = (self.activities.anchor, now);
        }
        self.frames.last_handle += 1;
        let handle = FrameHandle(self.frames.last_handle);
        let activity = self.activities.schedule(Kind::FrameCallback, Wait::Frame);
        self.frames.callbacks.insert(handle, (activity, callback));
        handle
    }

    pub fn cancel_animation_frame(&mut self, handle: FrameHandle) {
        let owner = self.activities.owner;
        let mut own =
            self.frames.callbacks.extract_if(handle..=handle, |_, it| it.0.owner == owner);
        if let Some((_, (activity, _))) = own.next() {
            self.activities.tell(Record::Cancelled(activity.id));
        }
    }

    /// Asks for a frame because the picture is out of date. That alone is not pending work.
    pub fn request_repaint(&mut self, now: Duration) {
        self.frames.request(now, self.activities.anchor);
        self.frames.repaint = true;
    }

    /// Starts the owner's next callback in the running frame. Call [`finish`](Self::finish) when it has run.
    ///
    /// The frame has the callbacks that were requested before the first call, in its own earlier steps too.
    ///
    /// <https://html.spec.whatwg.org/multipage/imagebitmap-and-animations.html#run-the-animation-frame-callbacks>
    pub fn next_frame_callback(&mut self) -> Option<P::Callback> {
        let (frames, owner) = (&mut self.frames, self.activities.owner);
        let end = frames.batch_end.take().unwrap_or(FrameHandle(frames.last_handle));
        let (_, (activity, callback)) =
            frames.callbacks.extract_if(..=end, |_, it| it.0.owner == owner).next()?;
        frames.batch_end = Some(end);
        self.activities.start(activity);
        Some(callback)
    }

    pub fn has_frame_callbacks(&self) -> bool {
        self.frames.callbacks.values().any(|it| it.0.owner == self.activities.owner)
    }

    pub fn refresh_interval(&self) -> Duration {
        self.frames.interval
    }

    /// The time to the display's next beat, whether or not a frame is wanted then.
    pub fn until_opportunity(&self, time: Duration) -> Duration {
        self.frames.interval - self.frames.since_opportunity(time)
    }

    pub fn set_refresh_interval(&mut self, interval: Duration) {
        self.frames.interval = interval;
    }

    /// A render-blocked page gets no frames.
    pub fn set_render_blocked(&mut self, blocked: bool) {
        self.frames.render_blocked = blocked;
    }

    /// A hidden page gets no frames, and its timers are throttled.
    pub fn set_hidden(&mut self, now: Duration, hidden: bool) {
        if std::mem::replace(&mut self.frames.hidden, hidden) {
            self.frames.requested_at = self.frames.requested_at.map(|_| now);
        }
        (self.alarms.throttled, self.frames.is_animating) = (hidden, false);
    }

    pub(crate) fn queue_due_frame(&mut self, now: Duration) {
        if let Some(due) = self.frames.due().filter(|due| *due <= now && !self.frames.queued) {
            self.frames.queued = true;
            // The display does not wait for the running task: the update counts as queued on time.
            let activity = self.activities.schedule(Kind::Task(TaskSource::Rendering), Wait::Turn);
            self.queues.push(TaskSource::Rendering, due, Queued::UpdateTheRendering(activity));
        }
    }
}
