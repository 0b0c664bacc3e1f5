//! Fetches resources. This is the one seam to tokio.
//!
//! ```text
//!  page thread:   fetch ── start_io ···················· complete_io ──> networking task
//!  tokio thread:     └── Access::perform ── Message::Fetched ──> inbox ──┘
//! ```
//!
//! Tokio starts at the first fetch. It owns no timers and runs no script.

mod access;
mod http;
mod local;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jsloop_event_loop::IoId;
use tokio::runtime::{Builder, Runtime};
use url::{Position, Url};

pub(crate) use self::access::{Access, Mode, Request, Response};
use crate::host::Scope;
use crate::remote::Message;
use crate::trace::Name;
use crate::{Level, Remote};

pub(crate) type Fetched = io::Result<Response>;
type Continuation = Box<dyn FnOnce(&mut Scope, Fetched)>;

/// UTF-8, unless a byte order mark says otherwise.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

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

pub(crate) struct Loader {
    pub(crate) access: Arc<Access>,
    /// The types and bytes behind `blob:` URLs.
    pub(crate) blobs: BTreeMap<String, (String, Vec<u8>)>,
    tokio: Option<Runtime>,
    remote: Remote,
    waiting: BTreeMap<IoId, Continuation>,
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.tokio.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Loader {
    pub(crate) fn new(access: Arc<Access>, remote: Remote) -> Self {
        Self { access, blobs: BTreeMap::new(), tokio: None, remote, waiting: BTreeMap::new() }
    }

    /// `None` unless the URL is a blob's.
    fn read_blob(&self, url: &Url) -> Option<Fetched> {
        let blob = self
            .blobs
            .get(&url[..Position::AfterQuery])
            .map(|(kind, bytes)| Response::ok(url, kind, bytes.clone()));
        (url.scheme() == "blob").then(|| blob.ok_or_else(|| io::Error::other("no such blob")))
    }

    /// Blocks the page's thread.
    pub(crate) fn fetch_now(&self, request: Request) -> Fetched {
        self.read_blob(&request.url).unwrap_or_else(|| self.access.perform(request))
    }

    fn start(&mut self, id: IoId, request: Request) -> io::Result<()> {
        let tokio = match self.tokio.take() {
            Some(tokio) => tokio,
            None => {
                Builder::new_multi_thread().worker_threads(1).max_blocking_threads(32).build()?
            }
        };
        let (remote, access) = (self.remote.clone(), self.access.clone());
        let perform = move || {
            let start = Instant::now();
            let fetched = Box::new(access.perform(request));
            remote.0.send(Message::Fetched { access, id, took: start.elapsed(), fetched }).ok()
        };
        self.tokio.insert(tokio).spawn_blocking(perform);
        Ok(())
    }
}

impl Scope<'_> {
    /// A networking task calls `then`.
    pub(crate) fn start_fetch(
        &mut self,
        request: io::Result<Request>,
        then: impl FnOnce(&mut Scope, Fetched) + 'static,
    ) -> IoId {
        let tag = self.tag(Name::Load(
            request.as_ref().map_or("an invalid URL".into(), |it| it.url.to_string()),
        ));
        let id = self.events().tagged(tag).start_io(self.now());
        let at_once = {
            let mut loader = self.host.loader.borrow_mut();
            loader.waiting.insert(id, Box::new(then));
            match request {
                Ok(request) => loader
                    .read_blob(&request.url)
                    .or_else(|| loader.start(id, request).err().map(Err)),
                Err(cause) => Some(Err(cause)),
            }
        };
        at_once.into_iter().for_each(|fetched| self.complete_fetch(id, Duration::ZERO, fetched));
        id
    }

    pub(crate) fn abandon_fetch(&self, id: IoId) {
        self.host.loader.borrow_mut().waiting.remove(&id);
        self.events().abandon_io(id);
    }

    /// Fetches a resource whose address is relative to the document. A networking task then makes
    /// something of it with `interpret`, prints one line if anything failed, and calls `then`.
    pub(crate) fn fetch<T: 'static>(
        &mut self,
        address: &str,
        mode: Mode,
        interpret: fn(Response) -> io::Result<T>,
        then: impl FnOnce(&mut Scope, Option<T>) + 'static,
    ) {
        let url = self.resolve_url(address).map_err(|_| io::Error::other("not a valid URL"));
        let name = short_name(url.as_ref().map_or(address, Url::as_str));
        self.start_fetch(url.map(|url| Request::get(url, mode)), move |scope, fetched| {
            let result = fetched.and_then(Response::successful).and_then(interpret);
            if let Err(cause) = &result {
                scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
            }
            then(scope, result.ok());
        });
    }

    pub(crate) fn complete_fetch(&mut self, id: IoId, took: Duration, fetched: Fetched) {
        let Some(continuation) = self.host.loader.borrow_mut().waiting.remove(&id) else { return };
        self.events().complete_io(
            self.now(),
            id,
            took,
            Box::new(|scope| continuation(scope, fetched)),
        );
    }
}
