//! Work that takes a thread of the pool: a system call on a file, a lookup, a hash or a step of `zlib`.
//!
//! On the virtual clock each job has a length, so it is known at once when it will get a thread and
//! when it will end. On the real clock the threads are real, and their queue is kept only for the views.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use jsloop_event_loop::IoId;

use super::callbacks::Callback;
use super::outcomes::{answer, outcome};
use super::process::{Node, with_node};
use crate::agent::Scope;
use crate::agent::io::{await_io, complete_io, job_for};
use crate::agent::shuffling::responses::Awaited;
use crate::agent::steering::may_take_any_time;
use crate::agent::trace::Name;
use crate::outside::lock;
use crate::outside::pool::Job;
use crate::outside::portable::Portable;
use crate::realm::webidl::{Call, Member, Outcome, method};

/// What handing a computation to a thread and back takes, on the virtual clock.
const HAND_OVER: Duration = Duration::from_micros(50);

/// This thread's jobs.
#[derive(Default)]
pub(super) struct Backlog {
    waiting: VecDeque<Waiting>,
    /// Those whose callbacks have not run.
    unanswered: usize,
}

struct Waiting {
    id: IoId,
    /// On the virtual clock: the time of its start, its length and its work.
    plan: Option<(Duration, Duration, Job)>,
}

pub(super) const HOST: &[Member] = &[
    method("setThreadPoolSize", 1, |c| {
        with_node(c, |c, node| {
            lock(&node.common.pool).setting = c.optional_string(0)?;
            c.ret(())
        })
    }),
    method("startThreadPool", 0, |c| {
        with_node(c, |c, node| c.ret(lock(&node.common.pool).size() as f64))
    }),
];

/// Does the work on the pool if this argument is a callback. Otherwise it does it now, and the
/// virtual clock moves on by its length.
pub(super) fn compute(
    c: &mut Call,
    (name, callback_index): (&str, usize),
    length: Duration,
    operation: impl FnOnce() -> io::Result<Portable> + Send + 'static,
) -> Outcome {
    if c.has(callback_index) {
        let callback = Callback::from_argument(c, callback_index)?;
        start_work(
            c,
            Name::Call(name.into()),
            length.saturating_add(HAND_OVER),
            operation,
            callback,
        );
        return c.ret(());
    }
    let result = operation();
    if c.agent.clock.is_virtual() {
        c.agent.clock.spend_until(c.now().saturating_add(length));
    }
    outcome(result, c)
}

/// The length is its time on the virtual clock. What has none may have effects on files.
pub(super) fn start_work(
    scope: &Scope,
    name: Name,
    length: Duration,
    operation: impl FnOnce() -> io::Result<Portable> + Send + 'static,
    callback: Callback,
) {
    let node = &*Node::of(scope);
    hand_out_threads(scope, node);
    let id = await_io(scope, name.clone(), |scope, result| {
        note_answer(scope);
        answer(callback, result, scope);
    });
    let (job, size) = (job_for(scope, id, operation), lock(&node.common.pool).size());
    node.machine.borrow_mut().threads = size;
    let mut backlog = node.backlog.borrow_mut();
    backlog.unanswered += 1;
    let start = scope.agent.clock.is_virtual().then(|| book_thread(scope, node, id, length));
    let plan = match start {
        Some(start) if start > scope.now() => Some((start, length, job)),
        _ => {
            run(scope, node, id, length, job);
            if start.is_some() || backlog.unanswered <= size {
                return;
            }
            None
        }
    };
    tell_of_wait(scope, name, size, backlog.waiting.len());
    scope.events().note_wait_for_thread(id, true);
    backlog.waiting.push_back(Waiting { id, plan });
}

/// Returns the time at which the job gets its thread.
fn book_thread(scope: &Scope, node: &Node, id: IoId, length: Duration) -> Duration {
    let (clock, mut pool) = (&scope.agent.clock, lock(&node.common.pool));
    let free_from = pool.next_free();
    let start = free_from.saturating_sub(clock.time_before).max(clock.now());
    scope.events().put_on_pool(clock.now(), id, start.saturating_add(length));
    // A job that `explore` holds back keeps its thread meanwhile.
    may_take_any_time(scope, id, Awaited::Data);
    *free_from = clock.run_time(scope.events().earliest_end(id).unwrap_or(start));
    start
}

fn run(scope: &Scope, node: &Node, id: IoId, length: Duration, job: Job) {
    let started = match scope.agent.clock.is_virtual() && length.is_zero() {
        true => scope.agent.io.borrow_mut().pool.start(job),
        false => lock(&node.common.pool).start(job),
    };
    started.unwrap_or_else(|cause| complete_io(scope, id, Duration::ZERO, Err(cause)));
}

/// Starts the jobs whose time has come on the virtual clock.
pub(crate) fn hand_out_threads(scope: &Scope, node: &Node) {
    let is_due = |it: &mut Waiting| it.plan.as_ref().is_some_and(|plan| plan.0 <= scope.now());
    let mut backlog = node.backlog.borrow_mut();
    while let Some(Waiting { id, plan: Some((_, length, job)) }) =
        backlog.waiting.pop_front_if(is_due)
    {
        scope.events().note_wait_for_thread(id, false);
        run(scope, node, id, length, job);
    }
}

fn note_answer(scope: &Scope) {
    let node = Node::of(scope);
    let mut backlog = node.backlog.borrow_mut();
    backlog.unanswered -= 1;
    if let Some(next) = backlog.waiting.pop_front_if(|it| it.plan.is_none()) {
        scope.events().note_wait_for_thread(next.id, false);
    }
}

fn tell_of_wait(scope: &Scope, name: Name, size: usize, ahead: usize) {
    let tracer = &scope.agent.tracer;
    if !tracer.is_on() {
        return;
    }
    let tag = scope.tag(name);
    let label = tracer.names.borrow().label(tag);
    let busy = if size == 1 {
        "the pool's one thread is busy".into()
    } else {
        format!("all {size} threads of the pool are busy")
    };
    let text = format!("{busy}, so {label} is number {} in its queue", ahead + 1);
    tracer.remark("waits for a thread of the pool", &text, label.place.as_ref());
}
