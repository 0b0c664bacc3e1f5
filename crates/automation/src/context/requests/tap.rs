//! What the page tells of one request.

use std::sync::Arc;

use jsloop::control::{Head, Outgoing, Tap, Verdict};

use super::forms::head_as_text;
use super::interception::Wait;
use super::{ABORTED, MOST_KEPT, Request};
use crate::context::target::{State, Target};

/// With the request's key. It is `None` for one of a window that has closed.
pub(in crate::context) struct RequestTap(Option<(Arc<Target>, u64)>);

impl RequestTap {
    pub(in crate::context) fn new(
        target: Option<Arc<Target>>,
        frame: u64,
        kind: &'static str,
        request: Outgoing,
    ) -> Self {
        let key = target.as_ref().map(|target| target.state().open_request(frame, kind, request));
        Self(target.zip(key))
    }

    /// Nothing is done if the request has ended as far as the clients know.
    fn with_state(&self, steps: impl FnOnce(&mut State, u64)) {
        if let Some((target, key)) = &self.0 {
            let state = &mut *target.state();
            state.requests.open.contains_key(key).then(|| steps(state, *key));
        }
    }

    fn update(&self, change: impl FnOnce(&mut Request)) {
        self.with_state(|state, key| {
            state.requests.open.entry(key).and_modify(change);
            state.catch_up(key);
        });
    }
}

impl Tap for RequestTap {
    fn will_send(&self, request: Outgoing, decide: Box<dyn FnOnce(Verdict) + Send>) {
        if self.0.is_none() {
            // It may be a beacon, which is meant to outlast its page.
            return decide(Verdict::Send(request));
        }
        self.with_state(|state, key| {
            state
                .requests
                .open
                .entry(key)
                .and_modify(|it| it.wait = Some(Wait::Arrangements(request, decide)));
            state.release_requests();
        });
    }

    fn has_head(&self, head: Head) {
        self.update(|request| {
            // Our files are served as a site is, where Chromium has an error for one that is missing.
            let is_missing = request.outgoing.url.scheme() == "file" && head.status == 404;
            request.end = is_missing.then(|| Err("no such file".into()));
            let length = head.headers.iter().find(|header| header.0 == "content-length");
            request.declared_size = length
                .and_then(|header| header.1.parse().ok())
                .filter(|_| request.outgoing.method != "HEAD");
            request.size_of_head =
                if request.has_crossed_wire() { head_as_text(&head).len() } else { 0 };
            request.head = Some(head);
        });
    }

    fn is_challenged(&self, realm: &str, answer: Box<dyn FnOnce(Option<[String; 2]>) + Send>) {
        self.with_state(|state, key| state.ask_for_login(key, realm, answer));
    }

    fn has_bytes(&self, bytes: &[u8]) {
        self.update(|request| {
            request.size += bytes.len();
            request.body.take_if(|_| request.size > MOST_KEPT);
            request.body.iter_mut().for_each(|body| body.extend_from_slice(bytes));
        });
    }

    fn has_ended(&self, failure: Option<String>) {
        self.update(|request| _ = request.end.get_or_insert(failure.map_or(Ok(()), Err)));
    }

    fn is_delivered(&self) {
        self.update(|request| request.is_delivered = true);
    }
}

impl Drop for RequestTap {
    fn drop(&mut self) {
        self.with_state(|state, key| {
            let request = &state.requests.open[&key];
            if request.end.is_none() || !request.is_delivered {
                state.cancel_request(key, ABORTED);
            }
        });
    }
}
