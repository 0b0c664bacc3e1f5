//! Node's loop: a round of phases over the timers, queues and I/O of an [`EventLoop`].
//!
//! ```text
//!  timers ─> pending ─> idle, prepare ─> poll ─> pending ─> check ─> close ─┐
//!    ^──────────────────────────────────────────────────────────────────────┘
//! ```
//!
//! <https://docs.libuv.org/en/v1.x/design.html#the-i-o-loop>

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::alarms::Alarm;
use crate::task_queues::Queued;
use crate::{
    Activity, ActivityId, Contender, EventLoop, Freedom, Kind, Offer, Payloads, Policy, TaskSource,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeVersion {
    Twenty,
    Ten,
}

/// Idle and prepare are libuv's own, and run no script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Timers,
    Pending,
    Poll,
    Check,
    Close,
}

impl Phase {
    pub fn of(source: TaskSource) -> Self {
        match source {
            TaskSource::Timer => Self::Timers,
            TaskSource::Pending => Self::Pending,
            TaskSource::Check => Self::Check,
            TaskSource::Close => Self::Close,
            _ => Self::Poll,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Timers => "timers phase",
            Self::Pending => "pending phase",
            Self::Poll => "poll phase",
            Self::Check => "check phase",
            Self::Close => "close phase",
        }
    }
}

#[derive(Clone, Copy)]
enum Stage {
    EndIfDead,
    IdleAndPrepare,
    Run(Phase),
}

use Phase::{Check, Close, Pending, Poll, Timers};
use Stage::{EndIfDead, IdleAndPrepare, Run};

const TWENTY: &[Stage] = &[
    Run(Timers),
    EndIfDead,
    Run(Pending),
    IdleAndPrepare,
    Run(Poll),
    Run(Pending),
    Run(Check),
    Run(Close),
];
const TEN: &[Stage] =
    &[EndIfDead, Run(Timers), Run(Pending), IdleAndPrepare, Run(Poll), Run(Check), Run(Close)];

/// What the driver is to do next.
pub enum NodeStep<P: Payloads> {
    /// Say that this phase has callbacks, which follow.
    Enter(Phase),
    /// Run this, drain the queues if [`NodeLoop::drains_now`], and call [`EventLoop::finish`].
    Run(P::Task),
    /// The phase that was entered is over.
    Leave,
    /// Queue a task for each socket that is ready.
    Poll,
    /// Wait for this time, or for I/O if that comes first.
    WaitUntil(Duration),
    /// Wait for an operation whose time has come to really end.
    WaitForIo,
    /// Nothing is due at any time, and only something from outside can end the wait.
    WaitForOthers,
    Done,
}

pub struct NodeLoop {
    version: NodeVersion,
    stage: usize,
    is_first_turn: bool,
    /// The sequence number of the last task that the running phase is to run.
    batch_end: Option<u64>,
    /// The source whose oldest task is to run next, whatever the batch has left.
    goes_on_with: Option<TaskSource>,
    has_polled: bool,
    poll_may_block: bool,
    /// Whether I/O that is in flight is to stay so for this poll phase.
    puts_off_io: bool,
    /// The timers and immediates that keep the loop alive.
    referenced: BTreeSet<ActivityId>,
    /// Node keeps a list of timers for each delay, and runs them list by list.
    delays: BTreeMap<ActivityId, u32>,
    running_list: Option<u32>,
    /// Whether some socket keeps the loop alive.
    pub has_live_handles: bool,
    /// The size of the thread pool.
    pub threads: usize,
    /// Whether something has run since the last timers phase that takes Node about a millisecond.
    pub has_been_slow: bool,
}

impl NodeLoop {
    pub fn new(version: NodeVersion) -> Self {
        Self {
            version,
            stage: 0,
            is_first_turn: true,
            batch_end: None,
            goes_on_with: None,
            has_polled: false,
            poll_may_block: false,
            puts_off_io: false,
            referenced: BTreeSet::new(),
            delays: BTreeMap::new(),
            running_list: None,
            has_live_handles: false,
            threads: usize::MAX,
            has_been_slow: false,
        }
    }

    pub fn version(&self) -> NodeVersion {
        self.version
    }

    fn stages(&self) -> &'static [Stage] {
        if self.version == NodeVersion::Ten { TEN } else { TWENTY }
    }

    pub fn next<P: Payloads>(
        &mut self,
        events: &mut EventLoop<P>,
        now: Duration,
        policy: &mut dyn Policy,
    ) -> NodeStep<P> {
        loop {
            let is_starting = self.stage == 0 && self.is_first_turn && self.batch_end.is_none();
            match self.stages()[self.stage] {
                EndIfDead if !self.is_alive(events) => return self.end(),
                _ if is_starting && !self.is_alive(events) => return self.end(),
                EndIfDead => {}
                IdleAndPrepare => self.prepare(events),
                Run(phase) if self.batch_end.is_some() => {
                    if let Some(task) = self.start_next(events, phase) {
                        events.note_turn(now, policy);
                        return NodeStep::Run(task);
                    }
                    (self.batch_end, self.stage) = (None, (self.stage + 1) % self.stages().len());
                    return NodeStep::Leave;
                }
                Run(phase) => {
                    let first = match phase {
                        Timers => self.queue_due_timers(events, now, policy),
                        Poll => self.poll(events, now, policy),
                        _ => None,
                    };
                    if let Some(step) = first {
                        return step;
                    }
                    self.batch_end = Some(events.queues.count);
                    if self.front(events, phase).is_some() {
                        return NodeStep::Enter(phase);
                    }
                    self.batch_end = None;
                }
            }
            self.stage = (self.stage + 1) % self.stages().len();
        }
    }

    /// `beforeExit` may start the loop again.
    fn end<P: Payloads>(&mut self) -> NodeStep<P> {
        (self.stage, self.is_first_turn) = (0, true);
        NodeStep::Done
    }

    pub fn is_alive<P: Payloads>(&self, events: &EventLoop<P>) -> bool {
        // A message does not: its port does, if it is referenced.
        let holds_loop = |source| {
            source != TaskSource::PostedMessage && !matches!(Phase::of(source), Timers | Check)
        };
        !self.referenced.is_empty()
            || self.has_live_handles
            || events.io.len() > 0
            || events.queues.fronts().any(|it| holds_loop(it.0.source))
            // An operation may have ended, and its callback be held back.
            || events.queues.delayed().any(|it| it.0.kind == Kind::Task(TaskSource::Networking))
    }

    /// Makes a task that has just been queued part of the running phase, and the next to run.
    pub fn go_on_with(&mut self, source: TaskSource) {
        self.goes_on_with = Some(source);
    }

    fn prepare<P: Payloads>(&mut self, events: &EventLoop<P>) {
        let is_urgent = |(activity, _): (Activity, _)| match activity.kind {
            Kind::Task(TaskSource::Check) => self.referenced.contains(&activity.id),
            Kind::Task(source) => matches!(source, TaskSource::Pending | TaskSource::Close),
            _ => false,
        };
        self.poll_may_block = self.is_alive(events) && !events.queues.queued().any(is_urgent);
        (self.is_first_turn, self.puts_off_io) = (false, false);
    }

    fn queue_due_timers<P: Payloads>(
        &mut self,
        events: &mut EventLoop<P>,
        now: Duration,
        policy: &mut dyn Policy,
    ) -> Option<NodeStep<P>> {
        if let Some(due) = self.timer_to_wait_for(events, now, policy) {
            return Some(NodeStep::WaitUntil(due));
        }
        self.has_been_slow = false;
        let mut lists = BTreeMap::new();
        let mut due: Vec<_> = std::iter::from_fn(|| events.alarms.pop_due(now))
            .enumerate()
            .filter_map(|(index, alarm)| match alarm {
                Alarm::Task(id) => Some((*lists.entry(self.delays.get(&id)).or_insert(index), id)),
                _ => None,
            })
            .collect();
        due.sort_by_key(|&(list, _)| list);
        due.into_iter().for_each(|(_, id)| events.end_delay(now, id));
        None
    }

    /// The time of a timer that is to count as due, though it is not quite.
    fn timer_to_wait_for<P: Payloads>(
        &self,
        events: &mut EventLoop<P>,
        now: Duration,
        policy: &mut dyn Policy,
    ) -> Option<Duration> {
        let is_first_turn = self.is_first_turn || self.has_been_slow;
        let next = events.alarms.next()?;
        let usual = Some(next).filter(|&due| {
            due > now
                && Freedom::TimerIsDue { remaining: due - now, is_first_turn }.taken_by(policy)
        });
        let Some(remaining) = events.latitude.as_ref().map(|it| it.remaining()) else {
            return usual;
        };
        let Some((due, alarm)) =
            events.alarms.up_to(usual.unwrap_or(now + remaining)).find(|it| it.0 > now)
        else {
            return usual;
        };
        let Some(rival) = next_but_timers(events).or((next <= now).then_some(Contender::NextPhase))
        else {
            return usual;
        };
        let timer = Contender::Task(events.activity_of_alarm(alarm)?.tag);
        let [first, other] = if usual.is_some() { [timer, rival] } else { [rival, timer] };
        if self.choose(events, now, Offer::of(first), &[Offer::of(other)], policy) == 0 {
            return usual;
        }
        events.latitude.as_mut().filter(|_| usual.is_none())?.stalled += due - now;
        Some(due)
    }

    fn choose<P: Payloads>(
        &self,
        events: &EventLoop<P>,
        now: Duration,
        usual: Offer,
        others: &[Offer],
        policy: &mut dyn Policy,
    ) -> usize {
        if others.is_empty() || events.latitude.is_none() {
            return 0;
        }
        let fingerprint = events.fingerprint(now, (self.stage, self.is_first_turn));
        policy.choose(&Freedom::Order { usual, others, fingerprint })
    }

    fn poll<P: Payloads>(
        &mut self,
        events: &mut EventLoop<P>,
        now: Duration,
        policy: &mut dyn Policy,
    ) -> Option<NodeStep<P>> {
        // What is held until a timer's time is to follow that timer.
        let is_timer_due = events.alarms.next().is_some_and(|it| it <= now);
        events.io.release_holds(now.saturating_sub(Duration::from_nanos(is_timer_due.into())));
        if events.io.is_overdue() {
            return Some(NodeStep::WaitForIo);
        }
        self.has_polled = !self.has_polled;
        if self.has_polled {
            return Some(NodeStep::Poll);
        }
        self.land_io(events, now, policy);
        if !self.poll_may_block || events.queues.fronts().any(|it| Phase::of(it.0.source) == Poll) {
            return None;
        }
        let Some(due) = events.alarms.next().into_iter().chain(events.io.next_release()).min()
        else {
            return Some(NodeStep::WaitForOthers);
        };
        let wait = due.checked_sub(now).filter(|it| !it.is_zero())?;
        for latitude in events.latitude.iter_mut() {
            latitude.stalled =
                if self.puts_off_io { latitude.stalled + wait } else { Duration::ZERO };
        }
        Some(NodeStep::WaitUntil(due))
    }

    /// Usually all of it, in the order in which it began.
    fn land_io<P: Payloads>(
        &mut self,
        events: &mut EventLoop<P>,
        now: Duration,
        policy: &mut dyn Policy,
    ) {
        while !self.puts_off_io {
            let has_choices = events.latitude.as_ref().is_some_and(|it| !it.is_narrow);
            let threadless =
                if has_choices { events.io.threadless(self.threads) } else { Default::default() };
            let in_flight: Vec<_> = (events.repeatable_io().enumerate())
                .filter_map(|(index, it)| (index == 0 || !threadless.contains(&it.0)).then_some(it))
                .take(if events.latitude.is_some() { usize::MAX } else { 1 })
                .collect();
            let Some(&(_, oldest, started)) = in_flight.first() else { return };
            let limit = events
                .latitude
                .as_ref()
                .map_or(started, |it| (started + it.slack).min(now + it.remaining()));
            let timer =
                events.alarms.up_to(limit).next().and_then(|it| events.activity_of_alarm(it.1));
            let can_go_on = !self.poll_may_block
                || events.queues.fronts().any(|it| Phase::of(it.0.source) == Poll);
            let queued = events.queues.fronts().map(|it| it.1).filter(|_| can_go_on).last();
            let instead = queued.or(timer).filter(|_| now < limit);
            let others = in_flight[1..]
                .iter()
                .map(|it| Offer::of_task(it.1))
                .chain(instead.map(|it| Offer::of(Contender::Task(it.tag))));
            match in_flight.get(self.choose(
                events,
                now,
                Offer::of_task(oldest),
                &others.collect::<Vec<_>>(),
                policy,
            )) {
                Some(&(id, ..)) => _ = events.land(now, id),
                None => self.puts_off_io = true,
            }
        }
    }

    /// The oldest task that the running phase has left.
    fn front<P: Payloads>(
        &self,
        events: &EventLoop<P>,
        phase: Phase,
    ) -> Option<(TaskSource, Activity)> {
        let fronts = events.queues.fronts();
        let in_batch = fronts
            .filter(|(it, _)| Phase::of(it.source) == phase && Some(it.sequence) <= self.batch_end);
        in_batch.min_by_key(|it| it.0.sequence).map(|(it, activity)| (it.source, activity))
    }

    fn start_next<P: Payloads>(
        &mut self,
        events: &mut EventLoop<P>,
        phase: Phase,
    ) -> Option<P::Task> {
        let source = self.goes_on_with.take().or_else(|| Some(self.front(events, phase)?.0))?;
        let next = match phase {
            // libuv keeps closing handles on a stack.
            Close => events.queues.pop_newest(source, self.batch_end?),
            _ => events.queues.pop(source),
        };
        let Queued::Task(activity, task) = next? else { return None };
        self.referenced.remove(&activity.id);
        self.running_list = self.delays.remove(&activity.id);
        events.activities.start(activity);
        Some(task)
    }

    /// Whether the tick and microtask queues drain after the callback that has just run. Node calls
    /// timers and immediates in batches, and a throw, or Node 10, does not drain within one.
    pub fn drains_now<P: Payloads>(&self, events: &EventLoop<P>, has_thrown: bool) -> bool {
        let Run(phase @ (Timers | Check)) = self.stages()[self.stage] else { return true };
        let Some((_, next)) = self.front(events, phase) else { return true };
        match self.version {
            NodeVersion::Twenty => !has_thrown,
            NodeVersion::Ten => self.delays.get(&next.id).copied() != self.running_list,
        }
    }

    /// The delay is in milliseconds, and counts from the whole millisecond before `since`.
    pub fn set_timer<P: Payloads>(
        &mut self,
        events: &mut EventLoop<P>,
        since: Duration,
        delay: u32,
        task: P::Task,
    ) -> ActivityId {
        let deadline = Duration::from_millis(since.as_millis() as u64 + u64::from(delay));
        let id = events.queue_task_at(deadline, TaskSource::Timer, task);
        self.delays.insert(id, delay);
        self.set_referenced(id, true);
        id
    }

    /// For a timer or an immediate that has not yet run.
    pub fn set_referenced(&mut self, id: ActivityId, is_referenced: bool) {
        _ = if is_referenced { self.referenced.insert(id) } else { self.referenced.remove(&id) };
    }

    pub fn cancel<P: Payloads>(&mut self, events: &mut EventLoop<P>, id: ActivityId) {
        self.referenced.remove(&id);
        self.delays.remove(&id);
        events.cancel_task(id);
    }
}

fn next_but_timers<P: Payloads>(events: &EventLoop<P>) -> Option<Contender> {
    let queued = events.queues.fronts().map(|it| it.1);
    events.repeatable_io().map(|it| it.1).chain(queued).next().map(|it| Contender::Task(it.tag))
}

impl<P: Payloads> EventLoop<P> {
    /// Starts what Node runs outside its loop. Call [`finish`](Self::finish) when it has run.
    pub fn start_process_task(&mut self) {
        let activity = self.activities.create(Kind::Task(TaskSource::Process));
        self.activities.start(activity);
    }
}
