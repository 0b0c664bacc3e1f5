//! One first-in, first-out queue for each task source.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use crate::alarms::{Alarm, Precision};
use crate::timers::TimerKey;
use crate::{
    Activity, ActivityId, Candidate, EventLoop, IdleHandle, Kind, Payloads, Record, TaskSource,
    Wait,
};

const SOURCES: usize = TaskSource::ALL.len();

pub(crate) enum Queued<T> {
    Task(Activity, T),
    Timer(TimerKey),
    IdleTimeout(IdleHandle),
    UpdateTheRendering(Activity),
}

pub(crate) struct TaskQueues<T> {
    queues: [VecDeque<(Candidate, Queued<T>)>; SOURCES],
    pub(crate) count: u64,
    /// Not yet queued, each with its deadline.
    delayed: BTreeMap<ActivityId, (Duration, Activity, T)>,
}

impl<T> Default for TaskQueues<T> {
    fn default() -> Self {
        Self { queues: Default::default(), count: 0, delayed: BTreeMap::new() }
    }
}

impl<T> TaskQueues<T> {
    pub(crate) fn push(&mut self, source: TaskSource, queued_at: Duration, task: Queued<T>) {
        self.count += 1;
        let candidate = Candidate { source, queued_at, sequence: self.count };
        self.queues[source as usize].push_back((candidate, task));
    }

    pub(crate) fn pop(&mut self, source: TaskSource) -> Option<Queued<T>> {
        self.queues[source as usize].pop_front().map(|(_, task)| task)
    }

    pub(crate) fn pop_newest(&mut self, source: TaskSource, up_to: u64) -> Option<Queued<T>> {
        let queue = &mut self.queues[source as usize];
        queue.remove(queue.iter().rposition(|it| it.0.sequence <= up_to)?).map(|it| it.1)
    }

    /// The oldest task of each source, with its activity. Only for Node, which has no other kind.
    pub(crate) fn fronts(&self) -> impl Iterator<Item = (Candidate, Activity)> {
        self.queues.iter().filter_map(|queue| match queue.front()? {
            (candidate, Queued::Task(activity, _)) => Some((*candidate, *activity)),
            _ => None,
        })
    }

    /// The oldest task of each source, after dropping those that were cancelled while queued.
    pub(crate) fn heads(&mut self, is_live: impl Fn(&Queued<T>) -> bool) -> Vec<Candidate> {
        let head = |queue: &mut VecDeque<(Candidate, Queued<T>)>| {
            while queue.pop_front_if(|(_, task)| !is_live(task)).is_some() {}
            queue.front().map(|(candidate, _)| *candidate)
        };
        self.queues.iter_mut().filter(|queue| !queue.is_empty()).filter_map(head).collect()
    }

    /// Timers aside.
    pub(crate) fn queued(&self) -> impl Iterator<Item = (Activity, Wait)> {
        self.queues.iter().flatten().filter_map(|(_, queued)| match queued {
            Queued::Task(activity, _) => Some((*activity, Wait::Turn)),
            _ => None,
        })
    }

    pub(crate) fn delayed(&self) -> impl Iterator<Item = (Activity, Wait)> {
        self.delayed
            .values()
            .map(|&(due, activity, _)| (activity, Wait::Time { due, is_clamped: false }))
    }

    pub(crate) fn of(&self, source: TaskSource) -> impl Iterator<Item = &Queued<T>> {
        self.queues[source as usize].iter().map(|it| &it.1)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Queued<T>> {
        self.queues.iter().flatten().map(|it| &it.1)
    }

    pub(crate) fn delayed_activity(&self, id: ActivityId) -> Option<Activity> {
        self.delayed.get(&id).map(|it| it.1)
    }

    /// Whether a task that is no timer has yet to run.
    pub(crate) fn has(&self, id: ActivityId) -> bool {
        self.delayed.contains_key(&id) || self.queued().any(|it| it.0.id == id)
    }

    pub(crate) fn take_where(
        &mut self,
        is_it: impl Fn(&Queued<T>) -> bool,
    ) -> Option<(Candidate, Queued<T>)> {
        self.queues
            .iter_mut()
            .find_map(|queue| queue.remove(queue.iter().position(|it| is_it(&it.1))?))
    }

    fn take(&mut self, id: ActivityId) -> Option<(Candidate, Queued<T>)> {
        self.take_where(|task| matches!(task, Queued::Task(activity, _) if activity.id == id))
    }
}

impl<P: Payloads> EventLoop<P> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#queue-a-task>
    pub fn queue_task(&mut self, now: Duration, source: TaskSource, task: P::Task) -> ActivityId {
        let activity = self.activities.schedule(Kind::Task(source), Wait::Turn);
        self.queues.push(source, now, Queued::Task(activity, task));
        activity.id
    }

    /// Unlike a timer, this takes no id from the page's pool and is never clamped.
    pub fn queue_task_at(
        &mut self,
        deadline: Duration,
        source: TaskSource,
        task: P::Task,
    ) -> ActivityId {
        let activity = self
            .activities
            .schedule(Kind::Task(source), Wait::Time { due: deadline, is_clamped: false });
        self.delay(deadline, activity, task);
        activity.id
    }

    pub(crate) fn delay(&mut self, deadline: Duration, activity: Activity, task: P::Task) {
        // Script asks for these delays. The others stand for the time that something takes.
        let precision = match activity.kind {
            Kind::Task(source) if source == TaskSource::Timer || source.is_scheduler_s() => {
                Precision::Loose
            }
            _ => Precision::Precise,
        };
        self.alarms.set((deadline, activity.id), precision, Alarm::Task(activity.id));
        if activity.kind == Kind::Task(TaskSource::UserInteraction) {
            self.alarms.exempt((deadline, activity.id));
        }
        self.queues.delayed.insert(activity.id, (deadline, activity, task));
    }

    pub(crate) fn end_delay(&mut self, now: Duration, id: ActivityId) {
        if let Some((_, activity, task)) = self.queues.delayed.remove(&id) {
            self.end_wait(now, activity, task);
        }
    }

    /// Queues a delayed task now, ahead of its deadline.
    pub fn bring_forward(&mut self, now: Duration, id: ActivityId) {
        if let Some(&(deadline, ..)) = self.queues.delayed.get(&id) {
            self.alarms.cancel((deadline, id));
            self.end_delay(now, id);
        }
    }

    /// Starts a task that has been in no queue. The caller runs it, and calls [`finish`](Self::finish).
    pub fn start_at_once(&mut self, source: TaskSource) {
        let activity = self.activities.schedule(Kind::Task(source), Wait::Turn);
        self.activities.start(activity);
    }

    /// When the next timer or delayed task is due.
    pub fn next_alarm(&self) -> Option<Duration> {
        self.alarms.next()
    }

    pub(crate) fn end_wait(&mut self, now: Duration, activity: Activity, task: P::Task) {
        if let Kind::Task(source) = activity.kind {
            self.activities.tell(Record::Queued(activity.id, source));
            self.queues.push(source, now, Queued::Task(activity, task));
        }
    }

    pub fn cancel_task(&mut self, id: ActivityId) {
        let delayed = self
            .queues
            .delayed
            .remove(&id)
            .map(|(deadline, ..)| self.alarms.cancel((deadline, id)));
        if delayed.is_some() || self.queues.take(id).is_some() {
            self.activities.tell(Record::Cancelled(id));
        }
    }

    /// In its new source the task stands where it would had it been queued there.
    pub fn move_task(&mut self, id: ActivityId, source: TaskSource) {
        if let Some((_, activity, _)) = self.queues.delayed.get_mut(&id) {
            activity.kind = Kind::Task(source);
        } else if let Some((candidate, Queued::Task(activity, task))) = self.queues.take(id) {
            let queue = &mut self.queues.queues[source as usize];
            let place = queue.partition_point(|(other, _)| other.sequence < candidate.sequence);
            let task = Queued::Task(Activity { kind: Kind::Task(source), ..activity }, task);
            queue.insert(place, (Candidate { source, ..candidate }, task));
            self.activities.tell(Record::Queued(id, source));
        }
    }
}
