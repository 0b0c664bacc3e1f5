//! What a page may reach.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::flight::{Arrival, Flight};
use super::names::without_login;
use super::referrer::Referrer;
use super::request::{Destination, FetchOptions, Mode, Request};
use super::response::Response;
use super::sites::is_http;
use super::wallet::{Gain, Visit};
use super::{Fetched, http, integrity, local};
use crate::outside::options::{FileUse, Injected, Load, NoteFile, Options, Platform, Resource};
use crate::outside::profile::Profile;

/// A steered run cannot go on without its responses, so one that never ends must be given up.
const LONGEST_STEERED_FETCH: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Access {
    pub(crate) page: Url,
    /// Of the response that the page came in. Names are in lower case.
    pub(crate) page_headers: Vec<(String, String)>,
    pub(crate) profile: Arc<Profile>,
    pub(crate) offline: bool,
    injected: Option<Injected<Load>>,
    /// Whether Node's rules hold. It has no origin, and so no CORS and no cookies.
    pub(crate) is_node: bool,
    /// By `explore`, or by a replay.
    is_steered: bool,
    file_listener: Option<Injected<NoteFile>>,
}

/// Blocks. Returns the cookies and the login that the page is to start with, too.
pub(crate) fn fetch_page(url: Url) -> io::Result<(Response, Vec<Gain>)> {
    if !is_http(&url) {
        return Err(io::Error::other("it is not an http: or https: URL"));
    }
    let defaults = Options::default();
    let access = Arc::new(Access::new(&url, Profile::new(None, &[], &defaults), &defaults));
    let options = FetchOptions::new(Destination::Document, Mode::Embed);
    let request = Request::new(url, FetchOptions { referrer: Referrer::None, ..options });
    let Arrival { fetched, mut visit } = Flight::wait(access, request, || false)?;
    Ok((fetched?.successful()?, visit.take_gains()))
}

impl Access {
    pub(crate) fn new(page: &Url, profile: Profile, options: &Options) -> Self {
        Self {
            page: without_login(page),
            page_headers: Vec::new(),
            profile: Arc::new(profile),
            offline: options.offline,
            injected: options.loader.clone(),
            is_node: options.platform != Platform::Browser,
            is_steered: options.schedule.is_some(),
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
        request.options.guard.check(&request.url, false)?;
        if is_http(&request.url) {
            return Flight::wait(Arc::new(self.clone()), request, || false)?.unpack();
        }
        let response = match &self.profile.cache {
            Some(cache) => cache.local_or(&request, || self.read(&request)),
            None => self.read(&request),
        };
        integrity::check(&request, response?)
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
            "file" if self.is_node => Err(io::Error::other("Node's fetch reads no file: URL")),
            "file" if self.page.scheme() == "file" => local::read(request, self),
            "file" => Err(io::Error::other("a remote page may not read local files")),
            scheme => Err(io::Error::other(format!("jsloop does not load {scheme}: URLs"))),
        }
    }

    pub(super) async fn ask_server(
        self: Arc<Self>,
        request: Request,
        visit: &mut Visit,
    ) -> Fetched {
        let mut answer = None;
        if self.injected.is_some() {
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
