//! Fetches scripts, style sheets and images. This is the one seam to tokio.
//!
//! ```text
//!  page thread:   fetch ── start_io ···················· complete_io ──> networking task
//!  tokio thread:     └──── read ── Message::Fetched ──> inbox ──┘
//! ```
//!
//! Tokio starts at the first fetch. It owns no timers and runs no script.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use jsloop_event_loop::IoId;
use tokio::runtime::{Builder, Runtime};
use url::Url;

use crate::host::Scope;
use crate::remote::Message;
use crate::{Level, Remote};

pub(crate) type Fetched = io::Result<Vec<u8>>;
type Continuation = Box<dyn FnOnce(&mut Scope, Fetched)>;

/// UTF-8, unless a byte order mark says otherwise.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Reads what a URL names, on the calling thread.
pub(crate) fn read(url: &Url) -> Fetched {
    match url.scheme() {
        "file" => {
            std::fs::read(url.to_file_path().map_err(|()| io::Error::other("not a local path"))?)
        }
        "data" => {
            let data = data_url::DataUrl::process(url.as_str()).map_err(io::Error::other)?;
            Ok(data.decode_to_vec().map_err(io::Error::other)?.0)
        }
        scheme => Err(io::Error::other(format!("jsloop does not load {scheme}: URLs"))),
    }
}

/// A URL as the user would name it: a local file by its path from the working directory.
pub(crate) fn short_name(url: &str) -> String {
    let path = Url::parse(url).ok().and_then(|url| url.to_file_path().ok());
    let Some(path) = path else {
        return url
            .char_indices()
            .nth(80)
            .map_or(url.into(), |(end, _)| format!("{}…", &url[..end]));
    };
    let here = std::env::current_dir().unwrap_or_else(|_| PathBuf::new());
    Path::display(path.strip_prefix(here).unwrap_or(&path)).to_string()
}

pub(crate) struct Loader {
    tokio: Option<Runtime>,
    remote: Remote,
    waiting: BTreeMap<IoId, Continuation>,
}

impl Loader {
    pub(crate) fn new(remote: Remote) -> Self {
        Self { tokio: None, remote, waiting: BTreeMap::new() }
    }

    fn start(&mut self, id: IoId, url: Url) -> io::Result<()> {
        let tokio = match self.tokio.take() {
            Some(tokio) => tokio,
            None => Builder::new_multi_thread().worker_threads(1).build()?,
        };
        let remote = self.remote.clone();
        self.tokio
            .insert(tokio)
            .spawn_blocking(move || remote.0.send(Message::Fetched(id, read(&url))).ok());
        Ok(())
    }
}

impl Scope<'_> {
    /// Fetches `address`, relative to the document. A networking task then makes something of the
    /// bytes with `interpret`, prints one line if anything failed, and calls `then`.
    pub(crate) fn fetch<T: 'static>(
        &mut self,
        address: &str,
        interpret: fn(Url, Vec<u8>) -> io::Result<T>,
        then: impl FnOnce(&mut Scope, Option<T>) + 'static,
    ) {
        let url = self.resolve_url(address);
        let name = short_name(url.as_ref().map_or(address, Url::as_str));
        let id = self.events().start_io(self.now());
        let started = match &url {
            Ok(url) => self.host.loader.borrow_mut().start(id, url.clone()),
            Err(_) => Err(io::Error::other("not a valid URL")),
        };
        let continuation = move |scope: &mut Scope, fetched: Fetched| {
            let result = fetched.and_then(|bytes| interpret(url.map_err(io::Error::other)?, bytes));
            if let Err(cause) = &result {
                scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
            }
            then(scope, result.ok());
        };
        self.host.loader.borrow_mut().waiting.insert(id, Box::new(continuation));
        if let Err(cause) = started {
            self.complete_fetch(id, Err(cause));
        }
    }

    pub(crate) fn complete_fetch(&mut self, id: IoId, fetched: Fetched) {
        let Some(continuation) = self.host.loader.borrow_mut().waiting.remove(&id) else { return };
        self.events().complete_io(self.now(), id, Box::new(|scope| continuation(scope, fetched)));
    }
}
