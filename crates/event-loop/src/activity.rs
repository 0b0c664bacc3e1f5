//! Gives every task, microtask and callback an id, a kind and a cause.

use crate::TaskSource;

/// Numbers activities in the order in which they were scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActivityId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Task(TaskSource),
    Microtask,
    FrameCallback,
}

/// One run of a task, microtask or callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activity {
    pub id: ActivityId,
    pub kind: Kind,
    /// What was running when this was scheduled. Input and frames have no cause in the page.
    pub cause: Option<ActivityId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    Scheduled(Activity),
    Started(Activity),
    Finished(Activity),
}

/// Watches the loop. It is told everything and can change nothing.
pub trait Observer {
    fn observe(&mut self, record: Record);
}

#[derive(Default)]
pub(crate) struct Activities {
    count: u64,
    running: Vec<Activity>,
    pub(crate) observer: Option<Box<dyn Observer>>,
}

impl Activities {
    pub(crate) fn schedule(&mut self, kind: Kind) -> Activity {
        self.count += 1;
        let cause = self.running.last().map(|activity| activity.id);
        let activity = Activity { id: ActivityId(self.count), kind, cause };
        self.tell(Record::Scheduled(activity));
        activity
    }

    pub(crate) fn start(&mut self, activity: Activity) {
        self.running.push(activity);
        self.tell(Record::Started(activity));
    }

    pub(crate) fn finish(&mut self) -> Option<Kind> {
        let activity = self.running.pop()?;
        self.tell(Record::Finished(activity));
        Some(activity.kind)
    }

    fn tell(&mut self, record: Record) {
        if let Some(observer) = &mut self.observer {
            observer.observe(record);
        }
    }
}
