//! Gives every task, microtask and callback an id, a kind and a cause.

use std::time::Duration;

use crate::{DelayKey, Owner, TaskSource};

/// Any odd number whose bits are well mixed would do.
const SCRAMBLER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Numbers activities, frames aside, in the order in which they were scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActivityId(pub u64);

/// The driver's name for an activity. The loop only carries it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Task(TaskSource),
    Microtask,
    /// A callback of Node's `process.nextTick`.
    Tick,
    FrameCallback,
}

/// One run of a task, microtask or callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activity {
    pub id: ActivityId,
    pub kind: Kind,
    pub tag: Tag,
    pub owner: Owner,
    /// Counts the stretches of script that nothing could come between, up to the one that made this.
    pub(crate) stretch: u64,
    /// Stands for its chain of causes. Unlike its id, this does not depend on what else has run.
    pub(crate) lineage: u64,
    /// The last delay among its causes, in a loop that has slack.
    pub(crate) anchor: Option<DelayKey>,
    /// What was running when this was scheduled. Input and frames have no cause in the page.
    pub cause: Option<ActivityId>,
}

/// What an activity waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    /// Its turn in a queue.
    Turn,
    /// A time, which the clamp on nested timers may have put off.
    Time {
        due: Duration,
        is_clamped: bool,
    },
    Io,
    Frame,
    IdlePeriod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    Scheduled(Activity, Wait),
    /// Its wait is over, or it has moved to another source.
    Queued(ActivityId, TaskSource),
    Cancelled(ActivityId),
    /// An operation of Node's has begun to wait for a thread of the pool, or has got one.
    Thread {
        id: ActivityId,
        is_waiting: bool,
    },
    Started(Activity),
    Finished(Activity),
    IdlePeriod {
        deadline: Duration,
    },
    /// The frame that has just started comes this many late; the first was due at the given time.
    DroppedFrames(u32, Duration),
}

/// Watches the loop. It is told everything and can change nothing.
pub trait Observer {
    fn observe(&mut self, record: Record);
}

#[derive(Default)]
pub(crate) struct Activities {
    count: u64,
    frames: u64,
    pub(crate) stretch: u64,
    pub(crate) anchor: Option<DelayKey>,
    /// Of the last activity that the running task or frame callback has made.
    lineage: u64,
    /// The same, for what frames make by themselves and what comes from outside.
    outer_lineage: u64,
    pub(crate) next_tag: Tag,
    pub(crate) owner: Owner,
    running: Vec<Activity>,
    pub(crate) observers: Vec<Box<dyn Observer>>,
}

impl Activities {
    /// The caller tells the observers what it waits for.
    pub(crate) fn create(&mut self, kind: Kind) -> Activity {
        // Frames are numbered apart, so that one more or less renumbers nothing else.
        let id = if kind == Kind::Task(TaskSource::Rendering) {
            self.frames += 1;
            u64::MAX - self.frames
        } else {
            self.count += 1;
            self.count
        };
        let is_outer =
            self.running.last().is_none_or(|it| it.kind == Kind::Task(TaskSource::Rendering));
        let lineage = if is_outer { &mut self.outer_lineage } else { &mut self.lineage };
        *lineage = lineage.wrapping_add(u64::from(kind != Kind::Task(TaskSource::Rendering)));
        let lineage = *lineage;
        let cause = self.running.last().map(|activity| activity.id);
        Activity {
            id: ActivityId(id),
            stretch: self.stretch,
            lineage,
            anchor: self.anchor,
            kind,
            tag: std::mem::take(&mut self.next_tag),
            owner: self.owner,
            cause,
        }
    }

    pub(crate) fn schedule(&mut self, kind: Kind, wait: Wait) -> Activity {
        let activity = self.create(kind);
        self.tell(Record::Scheduled(activity, wait));
        activity
    }

    pub(crate) fn start(&mut self, activity: Activity) {
        if matches!(activity.kind, Kind::Task(_) | Kind::FrameCallback) {
            self.anchor = activity.anchor;
            self.lineage = (activity.lineage ^ SCRAMBLER).wrapping_mul(SCRAMBLER).rotate_left(29);
        }
        self.running.push(activity);
        self.tell(Record::Started(activity));
    }

    pub(crate) fn current(&self) -> Option<Activity> {
        self.running.last().copied()
    }

    pub(crate) fn finish(&mut self) -> Option<Kind> {
        let activity = self.running.pop()?;
        self.tell(Record::Finished(activity));
        Some(activity.kind)
    }

    pub(crate) fn tell(&mut self, record: Record) {
        self.observers.iter_mut().for_each(|observer| observer.observe(record));
    }
}
