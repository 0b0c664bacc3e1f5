//! What a page may reach.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::flight::{Arrival, Flight};
use super::names::without_login;
use super::request::{Destination, Mode, Request};
use super::response::Response;
use super::sites::{is_http, is_same_site};
use super::wallet::{Gain, Visit};
use super::{Fetched, http, integrity, local, site};
use crate::outside::control::{Controller, Persona};
use crate::outside::options::{FileUse, Injected, Load, NoteFile, Options, Platform, Resource};
use crate::outside::origin::{Origin, StorageKey};
use crate::outside::profile::Profile;

/// A steered run cannot go on without its responses, so one that never ends must be given up.
const LONGEST_STEERED_FETCH: Duration = Duration::from_secs(60);

/// What navigation timing tells of the response that a page came in.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PageArrival {
    pub(crate) status: u16,
    pub(crate) size: usize,
    pub(crate) redirects: usize,
}

impl PageArrival {
    pub(crate) fn of(response: &Response) -> Self {
        Self {
            status: response.status,
            size: response.body.len(),
            redirects: response.redirects_within_origin,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Access {
    /// Where the document was loaded from. One such as `about:blank` has its creator's.
    pub(crate) page: Url,
    pub(crate) origin: Origin,
    /// For an iframe within a page of another site, that page's origin.
    pub(crate) partition: Option<Origin>,
    /// <https://html.spec.whatwg.org/multipage/dom.html#concept-document-about-base-url>
    pub(crate) about_base: Option<Url>,
    /// Of the response that the page came in. Names are in lower case.
    pub(crate) page_headers: Vec<(String, String)>,
    pub(crate) page_arrival: PageArrival,
    pub(crate) profile: Arc<Profile>,
    pub(crate) offline: bool,
    is_sealed: bool,
    injected: Option<Injected<Load>>,
    /// Whether Node's rules hold. It has no origin, and so no CORS and no cookies.
    pub(crate) is_node: bool,
    /// By `explore`, or by a replay.
    is_steered: bool,
    file_listener: Option<Injected<NoteFile>>,
    pub(super) controller: Option<Arc<dyn Controller>>,
}

/// Blocks. Returns the cookies and the login that the page is to start with, too.
pub(crate) fn fetch_page(url: Url) -> io::Result<(Response, Vec<Gain>)> {
    if !is_http(&url) {
        return Err(io::Error::other("it is not an http: or https: URL"));
    }
    let defaults = Options::default();
    let access = Arc::new(Access::new(&url, Profile::new(None, &[], &defaults), &defaults));
    let request = Request::from_user(url);
    let Arrival { fetched, mut visit } = Flight::wait(access, request, || false)?;
    Ok((fetched?.successful()?, visit.take_gains()))
}

impl Access {
    pub(crate) fn new(page: &Url, profile: Profile, options: &Options) -> Self {
        Self {
            page: without_login(page),
            origin: Origin::of(page),
            partition: None,
            about_base: None,
            page_headers: Vec::new(),
            page_arrival: PageArrival::default(),
            profile: Arc::new(profile),
            offline: options.offline || options.is_sealed,
            is_sealed: options.is_sealed,
            injected: options.loader.clone(),
            is_node: options.platform != Platform::Browser,
            is_steered: options.schedule.is_some(),
            file_listener: options.file_listener.clone(),
            controller: options.controller.clone(),
        }
    }

    /// For a document that this one has asked for. `parent` is that of the document around it.
    ///
    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#determining-the-origin>
    pub(crate) fn for_document(
        &self,
        url: &Url,
        is_sandboxed: bool,
        parent: Option<&Self>,
    ) -> Self {
        let (page, origin) = match url.scheme() {
            "about" | "blob" => (self.page.clone(), self.origin.clone()),
            _ => (without_login(url), Origin::of(url)),
        };
        let origin = if is_sandboxed { Origin::opaque() } else { origin };
        let partition = parent.and_then(|parent| {
            let is_same_site = parent.origin == origin
                || is_same_site(&parent.origin.for_servers(), &origin.for_servers());
            parent.partition.clone().or_else(|| (!is_same_site).then(|| parent.origin.clone()))
        });
        Self {
            page,
            origin,
            partition,
            about_base: None,
            page_headers: Vec::new(),
            page_arrival: PageArrival::default(),
            ..self.clone()
        }
    }

    /// For a document whose address the user has typed. A local one has its folder for a root.
    pub(crate) fn for_typed(&self, url: &Url) -> Self {
        let path = url.to_file_path().ok().filter(|_| url.scheme() == "file");
        let mut access = self.for_document(url, false, None);
        if let Some(folder) = path.as_deref().and_then(Path::parent) {
            access.profile = self.profile.with_root(folder).into();
        } else if url.scheme() == "about" {
            (access.page, access.origin) = (url.clone(), Origin::opaque());
        }
        access
    }

    pub(super) fn persona(&self) -> Option<Arc<Persona>> {
        self.controller.as_ref().map(|controller| controller.persona())
    }

    /// Whether script may read any file, as Node's may.
    pub(crate) fn trusts_script(&self) -> bool {
        self.is_node && !self.is_sealed
    }

    pub(crate) fn is_sealed(&self) -> bool {
        self.is_sealed
    }

    pub(crate) fn storage_key(&self) -> StorageKey {
        StorageKey { origin: self.origin.clone(), partition: self.partition.clone() }
    }

    /// Refuses a request before any cache or loader can answer it.
    pub(crate) fn permit(&self, request: &Request) -> io::Result<()> {
        request.options.guard.check(&request.url, false)?;
        if self.serves(&request.url) {
            self.permit_on_site(request)
        } else if request.url.scheme() != "file" || self.is_node || self.origin == Origin::Local {
            Ok(())
        } else if self.page.scheme() != "file" {
            Err(io::Error::other("a remote page may not read local files"))
        } else if request.options.mode != Mode::Embed {
            Err(io::Error::other("a sandboxed iframe is of another origin than the local files"))
        } else {
            Ok(())
        }
    }

    /// A sandboxed iframe may use a local file, and may not look into it.
    pub(crate) fn as_seen(&self, mut response: Response) -> Response {
        let is_local = response.url.scheme() == "file" || self.serves(&response.url);
        response.is_opaque |= is_local && self.origin != Origin::of(&response.url);
        response
    }

    pub(crate) fn note_file(&self, path: &Path, usage: FileUse) {
        self.file_listener.iter().for_each(|listen| listen.0(path, usage));
    }

    pub(crate) fn needs_server(&self, url: &Url) -> bool {
        is_http(url) && !self.serves(url)
    }

    /// Blocks until the whole response has come.
    pub(crate) fn perform(&self, request: Request) -> Fetched {
        self.permit(&request)?;
        if self.needs_server(&request.url) {
            return Flight::wait(Arc::new(self.clone()), request, || false)?.unpack();
        }
        let response = match &self.profile.cache {
            Some(cache) => cache.local_or(&request, || self.read(&request)),
            None => self.read(&request),
        };
        integrity::check(&request, self.as_seen(response?))
    }

    /// `None` unless the embedder's loader answers.
    pub(crate) fn ask_embedder(&self, request: &Request) -> Option<Fetched> {
        let load = &self.injected.as_ref().filter(|_| request.url.scheme() != "data")?.0;
        let body = request.body.as_deref().unwrap_or_default();
        let answer = load(Resource { url: request.url.as_str(), method: &request.method, body })?;
        // It gives bytes alone, which are taken for what was asked for.
        let kind = match request.options.destination {
            Destination::Script | Destination::Worker => "text/javascript",
            Destination::Style => "text/css",
            Destination::Json => "application/json",
            _ => local::type_of(request.url.path().as_ref()),
        };
        Some(answer.map(|bytes| Response::ok(&without_login(&request.url), kind, bytes)))
    }

    /// Gets what needs no server.
    fn read(&self, request: &Request) -> Fetched {
        if let Some(answer) = self.ask_embedder(request) {
            return answer;
        }
        match request.url.scheme() {
            "data" => {
                let data =
                    data_url::DataUrl::process(request.url.as_str()).map_err(io::Error::other)?;
                Ok(Response::ok(
                    &request.url,
                    &data.mime_type().to_string(),
                    data.decode_to_vec().map_err(io::Error::other)?.0,
                ))
            }
            _ if self.serves(&request.url) => site::read(request, self),
            "file" if self.is_node => Err(io::Error::other("Node's fetch reads no file: URL")),
            "file" => local::read(request, self),
            scheme => Err(io::Error::other(format!("jsloop does not load {scheme}: URLs"))),
        }
    }

    pub(super) async fn ask_server(
        self: Arc<Self>,
        request: Request,
        visit: &mut Visit,
    ) -> Fetched {
        let mut answer = None;
        if self.injected.is_some() && request.options.destination != Destination::WebSocket {
            let (access, request) = (self.clone(), request.clone());
            answer = tokio::task::spawn_blocking(move || access.ask_embedder(&request)).await?;
        }
        let response = match answer {
            Some(answer) => answer?,
            None if self.offline => {
                return Err(io::Error::other("--offline forbids using the network"));
            }
            None if self.is_steered => {
                let fetch = http::fetch(&self, request.clone(), visit);
                let seconds = LONGEST_STEERED_FETCH.as_secs();
                let too_long = |_| io::Error::other(format!("it had not ended after {seconds} s"));
                tokio::time::timeout(LONGEST_STEERED_FETCH, fetch).await.map_err(too_long)??
            }
            None => http::fetch(&self, request.clone(), visit).await?,
        };
        integrity::check(&request, response)
    }
}
