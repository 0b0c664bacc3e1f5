//! On the virtual clock a load takes no page time, so that runs repeat. But no time-out could then
//! beat a slow server. So a response that is overdue takes as much page time as it really takes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jsloop_event_loop::IoId;

use super::io::complete_io;
use super::scope::Scope;
use crate::outside::remote::IoResult;

/// The real time after which a response is overdue.
const GRACE: Duration = Duration::from_millis(250);

/// A body that has ended by now is part of a prompt response. What is left of the grace is for the
/// head of any other to reach the page.
const PATIENCE: Duration = Duration::from_millis(200);

struct Overdue {
    /// When the request was sent, in page time and in real time.
    sent: (Duration, Instant),
    /// With the page time at which it is to land.
    response: Option<(Duration, IoResult)>,
}

#[derive(Default)]
pub(crate) struct SlowResponses(BTreeMap<IoId, Overdue>);

impl SlowResponses {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn next_landing(&self) -> Option<Duration> {
        self.0.values().filter_map(|it| Some(it.response.as_ref()?.0)).min()
    }

    /// How long page time must really wait before it may reach `time`.
    pub(crate) fn real_time_until(&self, time: Duration) -> Duration {
        let awaited = self.0.values().filter(|it| it.response.is_none());
        let waits = awaited.map(|&Overdue { sent: (page_time, moment), .. }| {
            time.saturating_sub(page_time).saturating_sub(moment.elapsed())
        });
        waits.max().unwrap_or_default()
    }
}

/// A schedule is a list of choices, which real time must not change.
fn follows_slow_servers(scope: &Scope) -> bool {
    scope.agent.clock.is_virtual() && scope.agent.options.schedule.is_none()
}

/// Requests that are not yet overdue, each with the moment at which it was sent.
fn requests_in_grace(scope: &Scope) -> Vec<(IoId, Instant)> {
    let (operations, overdue) = (scope.agent.io.borrow(), scope.agent.slow_responses.borrow());
    let requests = operations.on_the_network.iter().map(|(id, (_, sent))| (*id, *sent));
    requests.filter(|(id, _)| !overdue.0.contains_key(id)).collect()
}

/// The real time until some response will be overdue.
pub(crate) fn grace_left(scope: &Scope) -> Option<Duration> {
    let requests = follows_slow_servers(scope).then(|| requests_in_grace(scope))?;
    requests.iter().map(|(_, sent)| GRACE.saturating_sub(sent.elapsed())).min()
}

fn make_overdue(scope: &Scope, id: IoId, sent: Instant) {
    let Some(page_time) = scope.events().release_io(id) else { return };
    let overdue = Overdue { sent: (page_time, sent), response: None };
    scope.agent.slow_responses.borrow_mut().0.insert(id, overdue);
}

/// How long a response that script reads may wait for its body, so that a prompt one comes whole on
/// every run.
pub(crate) fn patience_for_body(scope: &Scope) -> Duration {
    match scope.agent.clock.is_virtual() {
        _ if scope.agent.options.schedule.is_some() => Duration::MAX,
        true => PATIENCE,
        false => Duration::ZERO,
    }
}

/// A piece of a body that its head has left behind is overdue from the start. It lands as long after
/// the head, which came at these times, as it really came. Returns false if no such rule holds.
pub(crate) fn follow_slow_body(scope: &Scope, id: IoId, head: (Duration, Instant)) -> bool {
    let is_followed = follows_slow_servers(scope) && scope.events().release_io(id).is_some();
    if is_followed {
        let overdue = Overdue { sent: head, response: None };
        scope.agent.slow_responses.borrow_mut().0.insert(id, overdue);
    }
    is_followed
}

/// Takes the result of any operation.
pub(crate) fn receive_io(scope: &Scope, id: IoId, took: Duration, result: IoResult) {
    let sent = scope.agent.io.borrow().on_the_network.get(&id).map(|(_, sent)| *sent);
    if let Some(sent) = sent.filter(|_| took > GRACE && follows_slow_servers(scope)) {
        make_overdue(scope, id, sent);
    }
    let mut slow = scope.agent.slow_responses.borrow_mut();
    if let Some(overdue) = slow.0.get_mut(&id) {
        overdue.response = Some((overdue.sent.0 + took, result));
        return;
    }
    drop(slow);
    complete_io(scope, id, took, result);
}

/// Called now and then while a request that was sent at these times blocks the thread.
pub(crate) fn wait_for_server_within_task(scope: &Scope, (page_time, moment): (Duration, Instant)) {
    if follows_slow_servers(scope) && moment.elapsed() > GRACE {
        scope.agent.clock.spend_until(page_time + moment.elapsed());
    }
}

/// Called at each turn of the loop.
pub(crate) fn attend_to_slow_responses(scope: &Scope) {
    let is_quiet = scope.agent.io.borrow().on_the_network.is_empty()
        && scope.agent.slow_responses.borrow().is_empty();
    if is_quiet || !follows_slow_servers(scope) {
        return;
    }
    for (id, sent) in requests_in_grace(scope) {
        if sent.elapsed() >= GRACE {
            make_overdue(scope, id, sent);
        }
    }
    for (id, mut overdue) in scope.agent.slow_responses.take().0 {
        let is_wanted = scope.agent.io.borrow().on_the_network.contains_key(&id);
        if let Some((_, result)) = overdue.response.take_if(|it| it.0 <= scope.now()) {
            complete_io(scope, id, Duration::ZERO, result);
        } else if is_wanted {
            scope.agent.slow_responses.borrow_mut().0.insert(id, overdue);
        }
    }
}
