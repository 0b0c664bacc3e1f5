//! What a page may reach.

use std::io;
use std::path::{Path, PathBuf};

use url::Url;

use super::{Cache, Fetched, Request, Response, http, local};
use crate::options::{Injected, Load, NoteFile, Resource};
use crate::{FileUse, Options, Source};

#[derive(Clone)]
pub(crate) struct Access {
    pub(crate) page: Url,
    /// Of the response that the page came in. Names are in lower case.
    pub(crate) page_headers: Vec<(String, String)>,
    /// With symbolic links resolved; `None` for a remote page, and for standard input.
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
            page_headers: Vec::new(),
            root,
            offline: options.offline,
            cache: options.course.as_ref().and_then(|it| it.cache.clone()),
            injected: options.loader.clone(),
            file_listener: options.file_listener.clone(),
        }
    }

    pub(crate) fn for_source(source: &Source, options: &Options) -> Self {
        Self::new(&source.url, options)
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
        request.guard.check(&request.url, false)?;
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
            ("file", Some(_)) => local::read(&request, self),
            ("file", None) => Err(io::Error::other("a remote page may not read local files")),
            ("http" | "https", _) if self.offline => {
                Err(io::Error::other("--offline forbids using the network"))
            }
            ("http" | "https", _) => http::fetch(request, &self.page.origin()),
            (scheme, _) => Err(io::Error::other(format!("jsloop does not load {scheme}: URLs"))),
        }
    }
}
