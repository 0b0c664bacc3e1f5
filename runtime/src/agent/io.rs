//! Operations that another thread carries out, and that land as networking tasks.
//!
//! ```text
//!  page thread:   start_io ···················· complete_io ──> networking task
//!  other thread:     └── the operation ── Message::IoEnded ──> inbox ──┘
//! ```

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use jsloop_event_loop::{IoId, Owner, Tag};

use super::Task;
use super::scope::Scope;
use super::shuffling::responses::{arrive, may_be_held};
use super::trace::Name;
use crate::outside::fetch::flight::{self, Flight};
use crate::outside::pool::{Job, Pool};
use crate::outside::remote::{IoResult, Message, Requester};

type Continuation = Box<dyn FnOnce(&mut Scope, IoResult)>;

/// On the real clock, of an answer from another process.
pub(crate) const ROUND_TRIP: Duration = Duration::from_millis(1);

const MOST_OPERATIONS_AT_ONCE: usize = 32;

pub(crate) struct Io {
    pub(crate) pool: Pool,
    pub(crate) requester: Requester,
    /// Each request that a server has yet to answer, with the moment at which it was sent.
    pub(crate) on_the_network: BTreeMap<IoId, (Flight, Instant)>,
    waiting: BTreeMap<IoId, (Owner, Tag, Continuation)>,
}

impl Io {
    pub(super) fn new(is_sequential: bool) -> Self {
        Self {
            pool: Pool::new(if is_sequential { 1 } else { MOST_OPERATIONS_AT_ONCE }),
            requester: Requester::unique(),
            on_the_network: BTreeMap::new(),
            waiting: BTreeMap::new(),
        }
    }

    /// Ends the operation, if it is a request that is still on its way.
    pub(crate) fn forget(&mut self, id: IoId) -> Option<Continuation> {
        self.on_the_network.remove(&id);
        self.waiting.remove(&id).map(|(.., continuation)| continuation)
    }

    /// `None` once it has landed, or has been given up.
    pub(super) fn tag_of(&self, id: IoId) -> Option<Tag> {
        self.waiting.get(&id).map(|waiting| waiting.1)
    }

    pub(super) fn forget_owned_by(&mut self, owner: Owner) {
        let owned = self.waiting.extract_if(.., |_, waiting| waiting.0 == owner);
        let flights = owned.filter_map(|(id, _)| self.on_the_network.remove(&id));
        flight::leave(flights.map(|(flight, _)| flight));
    }

    /// Blocks until the operations that have begun have had their effects, if that is to repeat.
    pub(crate) fn settle(&self) {
        if !self.waiting.is_empty() {
            self.pool.settle();
        }
    }
}

impl Drop for Io {
    fn drop(&mut self) {
        flight::leave(std::mem::take(&mut self.on_the_network).into_values().map(|it| it.0));
    }
}

pub(crate) fn await_io<T: 'static>(
    scope: &Scope,
    name: Name,
    then: impl FnOnce(&mut Scope, io::Result<T>) + 'static,
) -> IoId {
    await_tagged_io(scope, scope.tag(name), then)
}

fn await_tagged_io<T: 'static>(
    scope: &Scope,
    tag: Tag,
    then: impl FnOnce(&mut Scope, io::Result<T>) + 'static,
) -> IoId {
    let id = scope.events().tagged(tag).start_io(scope.now());
    let then = |scope: &mut Scope, result: IoResult| {
        then(
            scope,
            result.map(|it| {
                *it.downcast().expect("an operation gives the type that it was begun for")
            }),
        )
    };
    scope.agent.io.borrow_mut().waiting.insert(id, (scope.realm.owner, tag, Box::new(then)));
    id
}

/// Runs `operation` on one of tokio's threads. A networking task calls `then`.
pub(crate) fn start_io<T: Send + 'static>(
    scope: &Scope,
    name: Name,
    operation: impl FnOnce() -> io::Result<T> + Send + 'static,
    then: impl FnOnce(&mut Scope, io::Result<T>) + 'static,
) -> IoId {
    let id = await_io(scope, name, then);
    let job = job_for(scope, id, operation);
    let started = scope.agent.io.borrow_mut().pool.start(job);
    started.unwrap_or_else(|cause| complete_io(scope, id, Duration::ZERO, Err(cause)));
    id
}

/// What another thread is to run, so that the operation which is awaited under this id lands.
pub(crate) fn job_for<T: Send + 'static>(
    scope: &Scope,
    id: IoId,
    operation: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Job {
    let (remote, requester) =
        (scope.agent.session.remote.clone(), scope.agent.io.borrow().requester);
    Box::new(move || {
        let start = Instant::now();
        let result = operation().map(|it| Box::new(it) as _);
        remote.0.send(Message::IoEnded { requester, id, took: start.elapsed(), result }).ok();
    })
}

/// For what jsloop has at hand, but Chromium asks another thread or process for.
pub(crate) fn after_round_trip(scope: &Scope, name: Name, then: impl FnOnce(&mut Scope) + 'static) {
    after_tagged_round_trip(scope, scope.tag(name), then);
}

pub(super) fn after_tagged_round_trip(
    scope: &Scope,
    tag: Tag,
    then: impl FnOnce(&mut Scope) + 'static,
) {
    let id = await_tagged_io(scope, tag, |scope, _: io::Result<()>| then(scope));
    complete_io(scope, id, ROUND_TRIP, Ok(Box::new(())));
}

pub(crate) fn take_continuation(scope: &Scope, id: IoId, result: IoResult) -> Option<Task> {
    let continuation = scope.agent.io.borrow_mut().forget(id)?;
    Some(Box::new(|scope| continuation(scope, result)))
}

pub(crate) fn complete_io(scope: &Scope, id: IoId, took: Duration, result: IoResult) {
    if may_be_held(scope, id) && scope.agent.io.borrow().tag_of(id).is_some() {
        scope.agent.io.borrow_mut().on_the_network.remove(&id);
        let task = Box::new(move |scope: &mut Scope| arrive(scope, id, result));
        scope.events().complete_io(scope.now(), id, took, task);
    } else if let Some(task) = take_continuation(scope, id, result) {
        scope.events().complete_io(scope.now(), id, took, task);
    }
}
