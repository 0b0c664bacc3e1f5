//! Requests, responses, and what a page may reach.

use std::io;
use std::path::{Path, PathBuf};

use url::Url;

use super::{Cache, Fetched, http, local};
use crate::options::{Injected, Load, NoteFile, Resource};
use crate::{FileUse, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// A script, a sheet or an image: used wherever it is from, though script may not get to see it.
    Embed,
    /// A module: any local file will do, but another origin must agree.
    Module,
    /// Script is to see the bytes.
    Read,
    /// As `Read`, and from the page's own origin only.
    SameOrigin,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    pub(crate) url: Url,
    pub(crate) mode: Mode,
    pub(crate) method: String,
    /// Names are in lower case.
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Option<Vec<u8>>,
    pub(crate) follows_redirects: bool,
}

impl Request {
    pub(crate) fn get(url: Url, mode: Mode) -> Self {
        Self {
            url,
            mode,
            method: "GET".into(),
            headers: Vec::new(),
            body: None,
            follows_redirects: true,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Response {
    /// After redirects.
    pub(crate) url: Url,
    pub(crate) status: u16,
    pub(crate) status_text: &'static str,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Vec<u8>,
    pub(crate) is_cross_origin: bool,
    /// Whether script must not see it.
    pub(crate) is_opaque: bool,
}

pub(super) fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
}

impl Response {
    pub(super) fn ok(url: &Url, kind: &str, body: Vec<u8>) -> Self {
        let headers = vec![
            ("content-length".into(), body.len().to_string()),
            ("content-type".into(), kind.into()),
        ];
        Self {
            url: url.clone(),
            status: 200,
            status_text: "OK",
            headers,
            body,
            is_cross_origin: false,
            is_opaque: false,
        }
    }

    pub(crate) fn successful(self) -> io::Result<Self> {
        match self.status {
            200..300 => Ok(self),
            _ if self.url.scheme() == "file" => Err(io::Error::other("there is no such file")),
            status => {
                Err(io::Error::other(format!("the server answered {status} {}", self.status_text)))
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Access {
    pub(crate) page: Url,
    /// With symbolic links resolved; `None` for a remote page.
    pub(crate) root: Option<PathBuf>,
    pub(crate) offline: bool,
    pub(crate) cache: Option<Cache>,
    pub(crate) injected: Option<Injected<Load>>,
    file_listener: Option<Injected<NoteFile>>,
}

impl Access {
    pub(crate) fn new(page: &Url, options: &Options) -> Self {
        let path = page.to_file_path().ok().filter(|_| page.scheme() == "file");
        let root = path.and_then(|it| Some(options.root.clone().unwrap_or(it.parent()?.into())));
        let root = root.map(|it| it.canonicalize().unwrap_or(it));
        Self {
            page: page.clone(),
            root,
            offline: options.offline,
            cache: options.course.as_ref().and_then(|it| it.cache.clone()),
            injected: options.loader.clone(),
            file_listener: options.file_listener.clone(),
        }
    }

    /// Script chooses the address, so nothing that may be reached depends on it.
    pub(crate) fn for_reload(&self, page: &Url) -> Self {
        Self { page: page.clone(), ..self.clone() }
    }

    pub(crate) fn note_file(&self, path: &Path, usage: FileUse) {
        self.file_listener.iter().for_each(|listen| listen.0(path, usage));
    }

    /// Blocks until the whole response has come.
    pub(crate) fn perform(&self, request: Request) -> Fetched {
        match &self.cache {
            Some(cache) => cache.get_or_fetch(request, |it| self.fetch(it)),
            None => self.fetch(request),
        }
    }

    /// `None` unless the embedder's loader answers.
    pub(crate) fn ask_embedder(&self, request: &Request) -> Option<Fetched> {
        let load = &self.injected.as_ref().filter(|_| request.url.scheme() != "data")?.0;
        let body = request.body.as_deref().unwrap_or_default();
        let answer = load(Resource { url: request.url.as_str(), method: &request.method, body })?;
        Some(answer.map(|bytes| {
            Response::ok(&request.url, local::type_of(request.url.path().as_ref()), bytes)
        }))
    }

    fn fetch(&self, request: Request) -> Fetched {
        if let Some(answer) = self.ask_embedder(&request) {
            return answer;
        }
        match (request.url.scheme(), &self.root) {
            ("data", _) => {
                let data =
                    data_url::DataUrl::process(request.url.as_str()).map_err(io::Error::other)?;
                Ok(Response::ok(
                    &request.url,
                    &data.mime_type().to_string(),
                    data.decode_to_vec().map_err(io::Error::other)?.0,
                ))
            }
            ("file", Some(root)) => local::read(&request, root, self),
            ("file", None) => Err(io::Error::other("a remote page may not read local files")),
            ("http" | "https", _) if self.offline => {
                Err(io::Error::other("--offline forbids using the network"))
            }
            ("http" | "https", _) => http::fetch(request, &self.page.origin()),
            (scheme, _) => Err(io::Error::other(format!("jsloop does not load {scheme}: URLs"))),
        }
    }
}
