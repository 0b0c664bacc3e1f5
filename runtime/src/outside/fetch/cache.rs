//! Makes each request once, however many runs of a page ask for it. Within a run, a request that is
//! made twice is two requests.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::{Arc, Mutex, OnceLock};

use jsloop_event_loop::digest;
use tokio::sync::OnceCell;

use super::Fetched;
use super::http::Exchange;
use super::request::{Request, is_safe_method};
use super::response::Response;
use crate::outside::files::kept_input::KeptInput;
use crate::outside::lock;

type Kept = Result<Response, String>;

#[derive(Clone, Debug, Default)]
pub struct Cache {
    entries: Arc<Entries>,
    sent: Arc<Mutex<Sent>>,
    pub(crate) standard_input: KeptInput,
}

/// What one run has asked of servers.
#[derive(Debug, Default)]
struct Sent {
    counts: HashMap<u64, u64>,
    /// Stands for the set of its requests that may have changed a server.
    effects: u64,
}

#[derive(Debug, Default)]
struct Entries {
    local: Mutex<HashMap<Request, Arc<OnceLock<Kept>>>>,
    /// Each step of a redirect apart, so that every run does its own checks and gets its cookies.
    remote: Mutex<HashMap<(Exchange, u64), SharedAnswer>>,
    served: Mutex<Served>,
}

/// What all the runs together have asked of servers.
#[derive(Debug, Default)]
struct Served {
    requests: HashSet<(u64, u64)>,
    effects: u64,
    has_doubtful_answer: bool,
}

type SharedAnswer = Arc<OnceCell<Kept>>;

fn keep(fetched: Fetched) -> Kept {
    fetched.map_err(|cause| cause.to_string())
}

fn copy(kept: &Kept) -> Fetched {
    kept.clone().map_err(io::Error::other)
}

impl Cache {
    pub(crate) fn for_another_run(&self) -> Self {
        let standard_input = self.standard_input.for_another_run();
        Self { entries: self.entries.clone(), sent: Arc::default(), standard_input }
    }

    /// What may change a server is sent once in all. What only reads is sent again after other changes.
    pub(crate) fn next_serial(&self, request: &Request) -> u64 {
        let (sent, name) =
            (&mut *lock(&self.sent), digest((&request.method, &request.url, &request.body)));
        let count = *sent.counts.entry(name).and_modify(|it| *it += 1).or_default();
        let (is_safe, served) = (is_safe_method(&request.method), &mut *lock(&self.entries.served));
        let serial = if is_safe { digest((count, sent.effects)) } else { count };
        let is_new = served.requests.insert((name, serial));
        served.has_doubtful_answer |= is_new && served.effects != sent.effects;
        if !is_safe {
            sent.effects ^= digest((name, count));
            served.effects ^= if is_new { digest((name, count)) } else { 0 };
        }
        serial
    }

    /// Whether some run has had its answer from a server that another run had changed.
    pub fn has_doubtful_answer(&self) -> bool {
        lock(&self.entries.served).has_doubtful_answer
    }

    pub(crate) fn local(&self, request: &Request) -> Option<Fetched> {
        lock(&self.entries.local).get(request)?.get().map(copy)
    }

    pub(super) fn local_or(&self, request: &Request, read: impl FnOnce() -> Fetched) -> Fetched {
        let entry = lock(&self.entries.local).entry(request.clone()).or_default().clone();
        copy(entry.get_or_init(|| keep(read())))
    }

    pub(super) async fn perform(&self, exchange: &Exchange, serial: u64) -> Fetched {
        let entry =
            lock(&self.entries.remote).entry((exchange.clone(), serial)).or_default().clone();
        copy(entry.get_or_init(|| async { keep(exchange.perform(None).await) }).await)
    }
}
