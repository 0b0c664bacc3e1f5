//! Fetches resources, and runs other operations that block. This is the one seam to tokio.
//!
//! ```text
//!  page thread:   fetch ── start_io ···················· complete_io ──> networking task
//!  tokio thread:     └── Access::perform ── Message::IoEnded ──> inbox ──┘
//! ```
//!
//! Tokio starts at the first fetch. It owns none of the page's timers and runs no script. Requests to
//! servers have a runtime of their own, so that none of them can hold up a local file.

mod access;
mod cache;
mod cookies;
mod fetching;
mod flight;
pub(crate) mod headers;
mod http;
pub(crate) mod integrity;
mod local;
mod logins;
pub(crate) mod names;
mod referrer;
mod request;
mod response;
pub(crate) mod sites;
pub(crate) mod text;
mod wallet;

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jsloop_event_loop::IoId;
use tokio::runtime::{Builder, Runtime};
use url::{Position, Url};

pub(crate) use self::access::{Access, fetch_page};
pub use self::cache::Cache;
use self::flight::Flight;
pub(crate) use self::http::exposed_headers;
pub(crate) use self::names::short_name;
pub(crate) use self::referrer::{Referrer, ReferrerPolicy};
pub(crate) use self::request::{
    Credentials, Destination, FetchOptions, Guard, Mode, Redirect, Request,
};
pub(crate) use self::response::Response;
pub(crate) use self::wallet::Gain;
use crate::Remote;
use crate::host::{Scope, Task};
use crate::remote::Message;
use crate::trace::Name;

pub(crate) type Fetched = io::Result<Response>;
pub(crate) type IoResult = io::Result<Box<dyn Any + Send>>;
type Continuation = Box<dyn FnOnce(&mut Scope, IoResult)>;

const MOST_OPERATIONS_AT_ONCE: usize = 32;
/// On the real clock, of an answer from another process.
const ROUND_TRIP: Duration = Duration::from_millis(1);

/// In bytes, after any decompression.
const LARGEST_RESPONSE: usize = 256 << 20;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The types and bytes behind `blob:` URLs, which a page shares with its workers.
#[derive(Clone, Default)]
pub(crate) struct Blobs(Arc<Mutex<BlobTable>>);

type BlobTable = BTreeMap<String, (String, Vec<u8>)>;

impl Blobs {
    pub(crate) fn table(&self) -> MutexGuard<'_, BlobTable> {
        lock(&self.0)
    }
}

pub(crate) struct Loader {
    pub(crate) access: Arc<Access>,
    pub(crate) blobs: Blobs,
    tokio: Option<Runtime>,
    /// Operations run one after another, so that their effects on one another repeat.
    is_sequential: bool,
    remote: Remote,
    waiting: BTreeMap<IoId, Continuation>,
    /// When each request that a server has yet to answer was sent.
    pub(crate) on_the_network: BTreeMap<IoId, Instant>,
    flights: BTreeMap<IoId, Flight>,
    /// The document's, or the worker's.
    referrer_policy: ReferrerPolicy,
}

impl Drop for Loader {
    fn drop(&mut self) {
        flight::leave(std::mem::take(&mut self.flights).into_values());
        self.tokio.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Loader {
    pub(crate) fn new(
        access: Arc<Access>,
        blobs: Blobs,
        remote: Remote,
        is_sequential: bool,
    ) -> Self {
        Self {
            referrer_policy: ReferrerPolicy::from_headers(&access.page_headers).unwrap_or_default(),
            access,
            blobs,
            tokio: None,
            is_sequential,
            remote,
            waiting: BTreeMap::new(),
            on_the_network: BTreeMap::new(),
            flights: BTreeMap::new(),
        }
    }

    /// `None` unless the URL is a blob's.
    pub(crate) fn read_blob(&self, url: &Url) -> Option<Fetched> {
        let blob = self
            .blobs
            .table()
            .get(&url[..Position::AfterQuery])
            .map(|(kind, bytes)| Response::ok(url, kind, bytes.clone()));
        (url.scheme() == "blob").then(|| blob.ok_or_else(|| io::Error::other("no such blob")))
    }

    /// Ends the operation, if it is a request that is still on its way.
    fn forget(&mut self, id: IoId) -> Option<Continuation> {
        self.on_the_network.remove(&id);
        self.flights.remove(&id);
        self.waiting.remove(&id)
    }

    pub(crate) fn tokio(&mut self) -> io::Result<&Runtime> {
        let threads = if self.is_sequential { 1 } else { MOST_OPERATIONS_AT_ONCE };
        let build = || {
            Builder::new_multi_thread()
                .worker_threads(1)
                .max_blocking_threads(threads)
                .enable_io()
                .build()
        };
        let tokio = self.tokio.take().map_or_else(build, Ok)?;
        Ok(self.tokio.insert(tokio))
    }

    /// Blocks until the operations that have begun have had their effects, if that is to repeat.
    pub(crate) fn settle(&self) {
        if let Some(tokio) =
            self.tokio.as_ref().filter(|_| self.is_sequential && !self.waiting.is_empty())
        {
            let _ = tokio.block_on(tokio.spawn_blocking(|| ()));
        }
    }
}

impl Scope<'_> {
    fn await_io<T: 'static>(
        &self,
        name: Name,
        then: impl FnOnce(&mut Scope, io::Result<T>) + 'static,
    ) -> IoId {
        let tag = self.tag(name);
        let id = self.events().tagged(tag).start_io(self.now());
        let then = |scope: &mut Scope, result: IoResult| {
            then(
                scope,
                result.map(|it| {
                    *it.downcast().expect("an operation gives the type that it was begun for")
                }),
            )
        };
        self.host.loader.borrow_mut().waiting.insert(id, Box::new(then));
        id
    }

    /// Runs `operation` on one of tokio's threads. A networking task calls `then`.
    pub(crate) fn start_io<T: Send + 'static>(
        &self,
        name: Name,
        operation: impl FnOnce() -> io::Result<T> + Send + 'static,
        then: impl FnOnce(&mut Scope, io::Result<T>) + 'static,
    ) -> IoId {
        let id = self.await_io(name, then);
        let mut loader = self.host.loader.borrow_mut();
        let (remote, access) = (loader.remote.clone(), loader.access.clone());
        let perform = move || {
            let start = Instant::now();
            let result = operation().map(|it| Box::new(it) as _);
            remote.0.send(Message::IoEnded { access, id, took: start.elapsed(), result }).ok()
        };
        let failure = loader.tokio().map(|tokio| drop(tokio.spawn_blocking(perform))).err();
        drop(loader);
        failure.into_iter().for_each(|cause| self.complete_io(id, Duration::ZERO, Err(cause)));
        id
    }

    /// For what jsloop has at hand, but Chromium asks another thread or process for.
    pub(crate) fn after_round_trip(&self, name: Name, then: impl FnOnce(&mut Scope) + 'static) {
        let id = self.await_io(name, |scope, _: io::Result<()>| then(scope));
        self.complete_io(id, ROUND_TRIP, Ok(Box::new(())));
    }

    fn take_continuation(&self, id: IoId, result: IoResult) -> Option<Task> {
        let continuation = self.host.loader.borrow_mut().forget(id)?;
        Some(Box::new(|scope| continuation(scope, result)))
    }

    pub(crate) fn complete_io(&self, id: IoId, took: Duration, result: IoResult) {
        if let Some(task) = self.take_continuation(id, result) {
            self.events().complete_io(self.now(), id, took, task);
        }
    }
}
