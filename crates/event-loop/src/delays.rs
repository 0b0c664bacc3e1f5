//! What may take any time: a load, a file operation, or a message from another thread.
//!
//! A loop that has slack lets its policy hold each of these back. It also tells the policy, at each
//! turn, whose delay the turn's time depends on, and what it would have met had it come later.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::time::Duration;

use crate::task_queues::Queued;
use crate::{Activity, ActivityId, EventLoop, IoId, Kind, Payloads, Policy, Tag, TaskSource};

/// Names one thing that may take any time, in each run that comes to it by the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DelayKey(pub NonZeroU32);

impl DelayKey {
    /// Stands for whichever delay a patient user is waiting for.
    const AWAITED: Self = Self(NonZeroU32::MAX);
}

/// Something that may take any time has begun.
#[derive(Clone, Copy, Debug)]
pub struct Beginning {
    pub tag: Tag,
    /// When it would end if it were prompt.
    pub time: Duration,
    /// The delay that it cannot come before.
    pub anchor: Option<DelayKey>,
    pub is_message: bool,
}

/// The next thing that is to happen, of all that share an anchor.
#[derive(Clone, Copy, Debug)]
pub struct Rival {
    pub time: Duration,
    pub anchor: Option<DelayKey>,
    /// Whether it has the queue of the turn's own task, in which no choice can reorder them.
    pub is_in_line: bool,
    /// Whether another in that line is due at the same time.
    pub is_tied: bool,
    pub is_blank_frame: bool,
}

/// A task that has started.
#[derive(Clone, Debug)]
pub struct Turn {
    pub tag: Tag,
    /// A frame has none.
    pub id: Option<ActivityId>,
    /// The same in each run in which it has the same causes.
    pub lineage: u64,
    pub time: Duration,
    /// The time that it waited for, if it did.
    pub due: Option<Duration>,
    /// The last delay among its causes. Had that been longer, this would be as much later.
    pub anchor: Option<DelayKey>,
    pub is_blank_frame: bool,
    pub is_idle: bool,
    /// Empty if it has no anchor.
    pub rivals: Vec<Rival>,
}

#[derive(Default)]
pub(crate) struct Delays {
    /// The tasks that the policy may hold.
    pub(crate) holdable: BTreeSet<ActivityId>,
    /// The last message on each channel: its task, its delay, and when it arrives.
    last_messages: BTreeMap<(usize, usize), (ActivityId, DelayKey, Duration)>,
    last_anchor: Option<DelayKey>,
}

impl<P: Payloads> EventLoop<P> {
    /// Says that an operation which has just begun is one that the policy may hold back.
    pub fn may_take_any_time(&mut self, now: Duration, id: IoId, policy: &mut dyn Policy) {
        let time = self.earliest_end(id).map_or(now, |end| end.max(now));
        let Some((latitude, activity)) = self.latitude.as_mut().zip(self.io.activity(id)) else {
            return;
        };
        let Activity { tag, anchor, .. } = activity;
        let beginning = Beginning { tag, time, anchor, is_message: false };
        if let Some((key, until)) = policy.delay(beginning) {
            latitude.delays.holdable.insert(activity.id);
            self.io.hold(id, key, Some(until).filter(|it| *it > now));
        }
    }

    /// Queues the task of a message from another thread. Those of one channel keep their order.
    pub fn queue_message(
        &mut self,
        (now, mut arrival): (Duration, Duration),
        channel: (usize, usize),
        task: P::Task,
        policy: &mut dyn Policy,
    ) {
        let last = self.latitude.as_ref().and_then(|it| it.delays.last_messages.get(&channel));
        let ahead = last.copied().filter(|(id, ..)| self.queues.has(*id));
        // An earlier one that is due but not yet queued must not be overtaken.
        let is_behind = ahead.is_some_and(|(id, ..)| self.queues.delayed_activity(id).is_some());
        let beginning = Beginning {
            tag: self.activities.next_tag,
            time: ahead.map_or(arrival, |it| it.2.max(arrival)),
            anchor: ahead.map(|it| it.1),
            is_message: true,
        };
        let delay = self.latitude.as_ref().and_then(|_| policy.delay(beginning));
        let outer_anchor = std::mem::replace(&mut self.activities.anchor, delay.map(|it| it.0));
        arrival = delay.map_or(arrival, |it| it.1);
        let id = match arrival > now || is_behind {
            true => self.queue_task_at(arrival, TaskSource::PostedMessage, task),
            false => self.queue_task(now, TaskSource::PostedMessage, task),
        };
        self.activities.anchor = outer_anchor;
        if let Some((latitude, (key, _))) = self.latitude.as_mut().zip(delay) {
            latitude.delays.holdable.insert(id);
            latitude.delays.last_messages.insert(channel, (id, key, arrival));
        }
    }

    /// Says that what is scheduled next only looks again for something that has yet to come.
    /// Returns whether the policy is holding anything back meanwhile.
    pub fn wait_patiently(&mut self) -> bool {
        self.activities.anchor = Some(DelayKey::AWAITED);
        let is_held = |it: &(ActivityId, _, _)| self.queues.delayed_activity(it.0).is_some();
        let mut messages = self.latitude.iter().flat_map(|it| it.delays.last_messages.values());
        self.io.held().next().is_some() || messages.any(is_held)
    }

    pub(crate) fn tell_of_turn(
        &mut self,
        now: Duration,
        activity: Activity,
        policy: &mut dyn Policy,
    ) {
        let is_frame = activity.kind == Kind::Task(TaskSource::Rendering);
        let due = self.alarms.take_deadline(activity.id).or(is_frame.then_some(now));
        let Some(latitude) = &mut self.latitude else { return };
        let is_landing = latitude.delays.holdable.remove(&activity.id);
        // If the user finds it now, it came with the last thing that ran.
        let is_patient = activity.anchor == Some(DelayKey::AWAITED);
        if is_patient {
            self.activities.anchor = latitude.delays.last_anchor;
        } else {
            latitude.delays.last_anchor = activity.anchor;
        }
        let anchor = activity.anchor.filter(|_| !is_patient);
        policy.note_turn(Turn {
            tag: activity.tag,
            id: (!is_frame).then_some(activity.id),
            lineage: if is_frame { 0 } else { activity.lineage },
            time: now,
            due,
            anchor,
            is_blank_frame: is_frame && self.frame_is_blank(),
            is_idle: activity.kind == Kind::Task(TaskSource::Idle),
            rivals: anchor.map(|_| self.rivals_of(now, activity, is_landing)).unwrap_or_default(),
        });
    }

    fn rivals_of(&self, now: Duration, activity: Activity, is_landing: bool) -> Vec<Rival> {
        let rival = |time, anchor| Rival {
            time,
            anchor,
            is_in_line: false,
            is_tied: false,
            is_blank_frame: false,
        };
        let in_line = |task: &Queued<P::Task>| {
            let other = self.activity_of(task).filter(|it| it.kind == activity.kind)?;
            let time = self.alarms.deadline_of(other.id).unwrap_or(now);
            Some(Rival { is_in_line: true, ..rival(time, other.anchor) })
        };
        let ringing = |(time, alarm)| {
            let other = self.activity_of_alarm(alarm)?;
            Some(Rival { is_in_line: other.kind == activity.kind, ..rival(time, other.anchor) })
        };
        let frame = self.frames.due().filter(|it| *it > now && self.frame_matters());
        let frame = frame.map(|time| Rival {
            is_blank_frame: self.frame_is_blank(),
            ..rival(time, self.frames.anchor)
        });
        // Any frame ends an idle period, and may be followed by another.
        let idle = self.idle.period_end(now).into_iter().chain(self.frames.due()).min();
        let idle = idle.zip(self.idle.requests.values().next());
        let others_wake = self.latitude.as_ref().and_then(|it| it.others_wake);
        let all = (self.queues.all().filter_map(in_line))
            .chain(self.alarms.all().filter_map(ringing))
            .chain(self.io.held().map(|(_, io, until)| rival(until, io.anchor)));

        let mut firsts = BTreeMap::<_, Rival>::new();
        for other in
            all.filter(|it| ![activity.anchor, Some(DelayKey::AWAITED)].contains(&it.anchor))
        {
            let note_tie =
                |first: &mut Rival| first.is_tied |= first.is_in_line && first.time == other.time;
            firsts.entry((other.anchor, other.is_in_line)).and_modify(note_tie).or_insert(other);
        }
        let mut rivals: Vec<_> = firsts.into_values().collect();
        rivals.extend(frame);
        // Until the display's next beat, a frame that the task asks for cannot come at once.
        let beat = self
            .latitude
            .as_ref()
            .and_then(|it| it.last_frame)
            .filter(|_| is_landing && frame.is_none());
        rivals.extend(beat.map(|last| rival(last + self.frames.interval, None)));
        rivals.extend(idle.map(|(time, request)| rival(time, request.activity.anchor)));
        rivals.extend(others_wake.map(|time| rival(time, None)));
        rivals
    }
}
