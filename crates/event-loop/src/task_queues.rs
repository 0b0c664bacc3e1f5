//! One first-in, first-out queue for each task source.

use std::collections::VecDeque;
use std::time::Duration;

use crate::{Activity, Candidate, EventLoop, IdleHandle, Kind, Payloads, TimerId};

/// <https://html.spec.whatwg.org/multipage/webappapis.html#task-source>
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskSource {
    DomManipulation,
    UserInteraction,
    Networking,
    Timer,
    Rendering,
    Idle,
}

const SOURCES: usize = TaskSource::Idle as usize + 1;

pub(crate) enum Queued<T> {
    Task(Activity, T),
    Timer(TimerId),
    IdleTimeout(IdleHandle),
    UpdateTheRendering,
}

pub(crate) struct TaskQueues<T> {
    queues: [VecDeque<(Candidate, Queued<T>)>; SOURCES],
    count: u64,
}

impl<T> Default for TaskQueues<T> {
    fn default() -> Self {
        Self { queues: Default::default(), count: 0 }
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

    /// The oldest task of each source, after dropping those that were cancelled while queued.
    pub(crate) fn heads(&mut self, is_live: impl Fn(&Queued<T>) -> bool) -> Vec<Candidate> {
        let head = |queue: &mut VecDeque<(Candidate, Queued<T>)>| {
            while queue.pop_front_if(|(_, task)| !is_live(task)).is_some() {}
            queue.front().map(|(candidate, _)| *candidate)
        };
        self.queues.iter_mut().filter_map(head).collect()
    }

    pub(crate) fn tasks(&self) -> impl Iterator<Item = &T> {
        self.queues.iter().flatten().filter_map(|(_, queued)| match queued {
            Queued::Task(_, task) => Some(task),
            _ => None,
        })
    }
}

impl<P: Payloads> EventLoop<P> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#queue-a-task>
    pub fn queue_task(&mut self, now: Duration, source: TaskSource, task: P::Task) {
        let activity = self.activities.schedule(Kind::Task(source));
        self.queues.push(source, now, Queued::Task(activity, task));
    }
}
