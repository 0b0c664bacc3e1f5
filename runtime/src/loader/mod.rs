//! Fetches resources, and runs other operations that block. This is the one seam to tokio.
//!
//! ```text
//!  page thread:   fetch ── start_io ···················· complete_io ──> networking task
//!  tokio thread:     └── Access::perform ── Message::IoEnded ──> inbox ──┘
//! ```
//!
//! Tokio starts at the first fetch. It owns no timers and runs no script.

mod access;
mod cache;
pub(crate) mod headers;
mod http;
mod local;
mod referrer;
mod request;
mod response;
pub(crate) mod text;

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use jsloop_event_loop::IoId;
use tokio::runtime::{Builder, Runtime};
use url::{Position, Url};

pub(crate) use self::access::Access;
pub use self::cache::Cache;
pub(crate) use self::referrer::{Referrer, ReferrerPolicy};
pub(crate) use self::request::{Credentials, Destination, FetchOptions, Guard, Mode, Request};
pub(crate) use self::response::Response;
use crate::host::{Scope, Task};
use crate::remote::Message;
use crate::trace::Name;
use crate::{Level, Remote};

pub(crate) type Fetched = io::Result<Response>;
pub(crate) type IoResult = io::Result<Box<dyn Any + Send>>;
type Continuation = Box<dyn FnOnce(&mut Scope, IoResult)>;

const MOST_OPERATIONS_AT_ONCE: usize = 32;
/// On the real clock, of an answer from another process.
const ROUND_TRIP: Duration = Duration::from_millis(1);

/// In bytes, after any decompression.
const LARGEST_RESPONSE: usize = 256 << 20;

/// A URL as the user would name it: a local file by its path from the working directory.
pub(crate) fn short_name(url: &str) -> String {
    let path = Url::parse(url)
        .ok()
        .filter(|url| url.scheme() == "file")
        .and_then(|url| url.to_file_path().ok());
    let Some(path) = path else {
        return url
            .char_indices()
            .nth(80)
            .map_or(url.into(), |(end, _)| format!("{}…", &url[..end]));
    };
    let here = std::env::current_dir().unwrap_or_else(|_| PathBuf::new());
    let shown = Path::display(path.strip_prefix(here).unwrap_or(&path)).to_string();
    if shown.is_empty() { ".".into() } else { shown }
}

/// The types and bytes behind `blob:` URLs, which a page shares with its workers.
#[derive(Clone, Default)]
pub(crate) struct Blobs(Arc<Mutex<BlobTable>>);

type BlobTable = BTreeMap<String, (String, Vec<u8>)>;

impl Blobs {
    pub(crate) fn table(&self) -> MutexGuard<'_, BlobTable> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
}

impl Drop for Loader {
    fn drop(&mut self) {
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
            access,
            blobs,
            tokio: None,
            is_sequential,
            remote,
            waiting: BTreeMap::new(),
            on_the_network: BTreeMap::new(),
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

    /// Blocks the page's thread.
    pub(crate) fn fetch_now(&self, request: Request) -> Fetched {
        self.read_blob(&request.url).unwrap_or_else(|| self.access.perform(request))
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

    /// A networking task calls `then`.
    pub(crate) fn start_fetch(
        &mut self,
        request: io::Result<Request>,
        then: impl FnOnce(&mut Scope, Fetched) + 'static,
    ) -> IoId {
        let name =
            Name::Load(request.as_ref().map_or("an invalid URL".into(), |it| it.url.to_string()));
        let known = request.as_ref().ok().and_then(|request| {
            let loader = self.host.loader.borrow();
            loader.read_blob(&request.url).or_else(|| loader.access.cache.as_ref()?.get(request))
        });
        let at_hand = match (request, known) {
            (Err(cause), _) => Err(cause),
            // Deviation: as in Chromium, it is there at once, and needs only a task.
            (Ok(request), _) if request.url.scheme() == "data" => {
                let fetched = self.host.loader.borrow().fetch_now(request);
                let id = self.await_io(name, then);
                let task = self.take_continuation(id, fetched.map(|it| Box::new(it) as _));
                task.into_iter().for_each(|it| self.events().land_at_once(self.now(), id, it));
                return id;
            }
            (_, Some(known)) => known,
            (Ok(request), None) => {
                let access = self.host.loader.borrow().access.clone();
                let is_remote = matches!(request.url.scheme(), "http" | "https");
                let id = self.start_io(name, move || access.perform(request), then);
                if is_remote {
                    self.host.loader.borrow_mut().on_the_network.insert(id, Instant::now());
                }
                return id;
            }
        };
        let id = self.await_io(name, then);
        self.complete_io(id, ROUND_TRIP, at_hand.map(|it| Box::new(it) as _));
        id
    }

    /// For what jsloop has at hand, but Chromium asks another thread or process for.
    pub(crate) fn after_round_trip(&self, name: Name, then: impl FnOnce(&mut Scope) + 'static) {
        let id = self.await_io(name, |scope, _: io::Result<()>| then(scope));
        self.complete_io(id, ROUND_TRIP, Ok(Box::new(())));
    }

    pub(crate) fn abandon_fetch(&self, id: IoId) {
        self.host.loader.borrow_mut().waiting.remove(&id);
        self.host.loader.borrow_mut().on_the_network.remove(&id);
        self.events().abandon_io(id);
    }

    /// Blocks the page's thread.
    pub(crate) fn fetch_now(&self, request: Request) -> Fetched {
        self.host.loader.borrow().fetch_now(request)
    }

    pub(crate) fn fetch<T: 'static>(
        &mut self,
        address: &str,
        mode: Mode,
        interpret: impl FnOnce(Response) -> io::Result<T> + 'static,
        then: impl FnOnce(&mut Scope, Option<T>) + 'static,
    ) {
        self.fetch_with(address, FetchOptions::new(Destination::None, mode), interpret, then);
    }

    /// Fetches a resource whose address is relative to the document. A networking task then makes
    /// something of it with `interpret`, prints one line if anything failed, and calls `then`.
    pub(crate) fn fetch_with<T: 'static>(
        &mut self,
        address: &str,
        options: FetchOptions,
        interpret: impl FnOnce(Response) -> io::Result<T> + 'static,
        then: impl FnOnce(&mut Scope, Option<T>) + 'static,
    ) {
        let url = self.resolve_url(address).map_err(|_| io::Error::other("not a valid URL"));
        let name = short_name(url.as_ref().map_or(address, Url::as_str));
        self.start_fetch(url.map(|url| Request::new(url, options)), move |scope, fetched| {
            let result = fetched.and_then(Response::successful).and_then(interpret);
            if let Err(cause) = &result {
                scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
            }
            then(scope, result.ok());
        });
    }

    fn take_continuation(&self, id: IoId, result: IoResult) -> Option<Task> {
        self.host.loader.borrow_mut().on_the_network.remove(&id);
        let continuation = self.host.loader.borrow_mut().waiting.remove(&id)?;
        Some(Box::new(|scope| continuation(scope, result)))
    }

    pub(crate) fn complete_io(&self, id: IoId, took: Duration, result: IoResult) {
        if let Some(task) = self.take_continuation(id, result) {
            self.events().complete_io(self.now(), id, took, task);
        }
    }
}
