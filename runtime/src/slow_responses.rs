//! On the virtual clock a load takes no page time, so that runs repeat. But no time-out could then
//! beat a slow server. So a response that is overdue takes as much page time as it really takes.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jsloop_event_loop::IoId;

use crate::host::Scope;
use crate::loader::IoResult;

/// The real time after which a response is overdue.
const GRACE: Duration = Duration::from_millis(250);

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

impl Scope<'_> {
    /// A schedule is a list of choices, which real time must not change.
    fn follows_slow_servers(&self) -> bool {
        self.host.clock.is_virtual() && self.host.options.course.is_none()
    }

    /// Requests that are not yet overdue, each with the moment at which it was sent.
    fn requests_in_grace(&self) -> Vec<(IoId, Instant)> {
        let (loader, overdue) = (self.host.loader.borrow(), self.host.slow_responses.borrow());
        let requests = loader.on_the_network.iter().map(|(id, sent)| (*id, *sent));
        requests.filter(|(id, _)| !overdue.0.contains_key(id)).collect()
    }

    /// The real time until some response will be overdue.
    pub(crate) fn grace_left(&self) -> Option<Duration> {
        let requests = self.follows_slow_servers().then(|| self.requests_in_grace())?;
        requests.iter().map(|(_, sent)| GRACE.saturating_sub(sent.elapsed())).min()
    }

    fn make_overdue(&self, id: IoId, sent: Instant) {
        let Some(page_time) = self.events().release_io(id) else { return };
        let overdue = Overdue { sent: (page_time, sent), response: None };
        self.host.slow_responses.borrow_mut().0.insert(id, overdue);
    }

    /// Takes the result of any operation.
    pub(crate) fn receive_io(&self, id: IoId, took: Duration, result: IoResult) {
        let sent = self.host.loader.borrow().on_the_network.get(&id).copied();
        match sent.filter(|_| took > GRACE) {
            Some(sent) if self.follows_slow_servers() => self.make_overdue(id, sent),
            Some(_) if self.host.clock.is_virtual() => self.note_once(
                "a response was slow, but counts as prompt here: no time-out beats it, as one may in a plain run",
            ),
            _ => {}
        }
        let mut slow = self.host.slow_responses.borrow_mut();
        if let Some(overdue) = slow.0.get_mut(&id) {
            overdue.response = Some((overdue.sent.0 + took, result));
            return;
        }
        drop(slow);
        self.complete_io(id, took, result);
    }

    /// Called now and then while a request that was sent at these times blocks the thread.
    pub(crate) fn wait_for_server_within_task(&self, (page_time, moment): (Duration, Instant)) {
        if self.follows_slow_servers() && moment.elapsed() > GRACE {
            self.host.clock.spend_until(page_time + moment.elapsed());
        }
    }

    /// Called at each turn of the loop.
    pub(crate) fn attend_to_slow_responses(&self) {
        let is_quiet = self.host.loader.borrow().on_the_network.is_empty()
            && self.host.slow_responses.borrow().is_empty();
        if is_quiet || !self.follows_slow_servers() {
            return;
        }
        for (id, sent) in self.requests_in_grace() {
            if sent.elapsed() >= GRACE {
                self.make_overdue(id, sent);
            }
        }
        for (id, mut overdue) in self.host.slow_responses.take().0 {
            let is_wanted = self.host.loader.borrow().on_the_network.contains_key(&id);
            if let Some((_, result)) = overdue.response.take_if(|it| it.0 <= self.now()) {
                self.complete_io(id, Duration::ZERO, result);
            } else if is_wanted {
                self.host.slow_responses.borrow_mut().0.insert(id, overdue);
            }
        }
    }
}
