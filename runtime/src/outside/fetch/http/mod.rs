//! One fetch from servers, through its redirects.
//!
//! <https://fetch.spec.whatwg.org/#http-fetch>

mod client;
mod content_coding;
mod cors;
mod credentials;
mod exchange;
mod interception;
mod no_proxy;
mod proxy;
mod request_headers;

use std::io;
use std::time::Instant;

use percent_encoding::{CONTROLS, percent_encode};
use url::{Origin, Url};

pub(crate) use self::cors::exposed_headers;
pub(super) use self::exchange::Exchange;
use super::access::Access;
use super::logins::Authorization;
use super::names::{has_login, short_name, without_login};
use super::referrer::Referrer;
use super::request::{Destination, Mode, Redirect, Request};
use super::response::{Response, Rest};
use super::sites::{is_http, is_same_site, is_trustworthy};
use super::wallet::Visit;
use super::{Fetched, headers};

const MOST_REDIRECTS: usize = 20;
const BODY_HEADERS: [&str; 5] =
    ["content-encoding", "content-language", "content-length", "content-location", "content-type"];
/// What script has given for one origin, and no other may have.
const SECRET_HEADERS: [&str; 3] = ["authorization", "cookie", "proxy-authorization"];

/// The farthest that a request has been from the origin that makes it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    SameOrigin,
    SameSite,
    CrossSite,
}

struct Fetch<'a> {
    access: &'a Access,
    visit: &'a mut Visit,
    /// Its URL is the current one, less any login.
    request: Request,
    /// `None` for the page that the user named, and under Node: then no origin is another.
    origin: Option<Origin>,
    /// <https://fetch.spec.whatwg.org/#concept-request-tainted-origin>
    is_origin_tainted: bool,
    distance: Distance,
    /// What a URL of the current origin gave.
    login: Option<Authorization>,
    started: Instant,
}

pub(super) async fn fetch(access: &Access, request: Request, visit: &mut Visit) -> Fetched {
    let origin = match request.has_opaque_origin {
        _ if access.is_node || request.is_from_user => None,
        true => Some(Origin::new_opaque()),
        false => Some(access.origin.for_servers()),
    };
    let mut url = request.url.clone();
    let distance = Distance::SameOrigin;
    let mut fetch = Fetch {
        access,
        visit,
        request,
        origin,
        is_origin_tainted: false,
        distance,
        login: None,
        started: Instant::now(),
    };
    let (first_origin, mut has_left_it) = (url.origin(), false);
    for redirects in 0..=MOST_REDIRECTS {
        has_left_it |= url.origin() != first_origin;
        fetch.go_to(url)?;
        let response = fetch.ask().await?;
        let Some(next) = fetch.location(&response)? else {
            return Ok(Response {
                url: fetch.request.url.clone(),
                is_redirected: redirects > 0,
                redirects_within_origin: if has_left_it { 0 } else { redirects },
                is_cross_origin: fetch.is_cross_origin(),
                is_opaque: fetch.is_cross_origin() && !fetch.needs_cors(),
                ..response
            });
        };
        fetch.prepare_for_redirect(&response, &next)?;
        url = next;
    }
    refuse("there were too many redirects")
}

fn refuse<T>(reason: &str) -> io::Result<T> {
    Err(io::Error::other(reason))
}

impl Fetch<'_> {
    fn is_cross_origin(&self) -> bool {
        self.distance > Distance::SameOrigin
    }

    fn is_for_web_socket(&self) -> bool {
        self.request.options.destination == Destination::WebSocket
    }

    fn needs_cors(&self) -> bool {
        self.is_cross_origin() && self.request.options.mode != Mode::Embed
    }

    fn distance_to(&self, url: &Url) -> Distance {
        match &self.origin {
            Some(origin) if !is_same_site(origin, &url.origin()) => Distance::CrossSite,
            Some(origin) if *origin != url.origin() => Distance::SameSite,
            _ => Distance::SameOrigin,
        }
    }

    fn serialized_origin(&self) -> String {
        let origin = self.origin.as_ref().filter(|_| !self.is_origin_tainted);
        origin.map_or("null".into(), Origin::ascii_serialization)
    }

    /// <https://fetch.spec.whatwg.org/#main-fetch>
    fn go_to(&mut self, mut url: Url) -> io::Result<()> {
        self.keep_secure(&mut url)?;
        self.take_login_from(&url)?;
        self.distance = self.distance.max(self.distance_to(&url));
        if let Referrer::Url(source) = &self.request.options.referrer {
            let policy = self.request.options.referrer_policy.unwrap_or_default();
            self.request.options.referrer =
                policy.apply(source, &url).map_or(Referrer::None, Referrer::Url);
        }
        self.request.url = without_login(&url);
        match self.request.options.mode {
            _ if self.request.cache_mode == "only-if-cached" => {
                refuse("the request is only-if-cached, and jsloop has no HTTP cache")
            }
            _ if !self.is_cross_origin() => Ok(()),
            Mode::SameOrigin => refuse("the request's mode is same-origin"),
            Mode::Embed if self.request.redirect != Redirect::Follow => {
                refuse("a no-cors request to another origin must follow redirects")
            }
            _ => Ok(()),
        }
    }

    /// <https://w3c.github.io/webappsec-mixed-content/#algorithms>
    fn keep_secure(&self, url: &mut Url) -> io::Result<()> {
        let is_mixed = self.origin.is_some()
            && self.request.options.destination != Destination::Document
            && self.access.page.scheme() == "https"
            && !is_trustworthy(url);
        let is_upgradable =
            self.request.options.destination == Destination::Image && url.domain().is_some();
        if is_mixed && !(is_upgradable && url.set_scheme("https").is_ok()) {
            return refuse("an https: page may not use http:");
        }
        Ok(())
    }

    async fn ask(&mut self) -> Fetched {
        if self.needs_cors() {
            self.preflight().await?;
        }
        let response = self.send_with_credentials().await?;
        if self.needs_cors() {
            self.check_cors(&response)?;
        } else if self.is_cross_origin()
            && !self.request.options.destination.is_navigation()
            && !self.is_for_web_socket()
        {
            self.check_resource_policy(&response)?;
        }
        Ok(response)
    }

    async fn send(&self, exchange: Exchange) -> Fetched {
        let Some(cache) = self.access.profile.cache.as_ref().filter(|_| !self.is_for_web_socket())
        else {
            let deadline = self.request.patience.and_then(|time| self.started.checked_add(time));
            return self.accept(match &self.visit.tap {
                Some(tap) => self.send_through(tap, exchange, deadline).await?,
                None => self.perform(exchange, deadline).await?,
            });
        };
        self.accept(cache.perform(&exchange, self.request.serial).await?)
    }

    fn accept(&self, response: Response) -> Fetched {
        match &response.rest {
            Rest::Lost(reason) if self.request.patience.is_none() => refuse(reason),
            _ => Ok(response),
        }
    }

    /// Where to go next, if anywhere.
    ///
    /// <https://fetch.spec.whatwg.org/#concept-response-location-url>
    fn location(&self, response: &Response) -> io::Result<Option<Url>> {
        let is_redirect = matches!(response.status, 301..=303 | 307 | 308)
            && self.request.redirect != Redirect::Manual
            && !self.is_for_web_socket();
        let mut locations = headers::values(&response.headers, "location");
        let Some(location) = locations.next().filter(|it| is_redirect && !it.is_empty()) else {
            return Ok(None);
        };
        if locations.any(|other| other != location) {
            return refuse("the server redirected to several places");
        } else if self.request.redirect == Redirect::Error {
            return refuse("the server redirected, and the request's redirect mode is error");
        }
        // Its bytes are kept, whatever their encoding.
        let location = percent_encode(&headers::to_bytes(location), CONTROLS).to_string();
        let Some(mut next) = self.request.url.join(&location).ok().filter(is_http) else {
            let name = short_name(&location);
            return refuse(&format!("the server redirected to {name}, which is no HTTP URL"));
        };
        if next.fragment().is_none() {
            next.set_fragment(self.request.url.fragment());
        }
        Ok(Some(next))
    }

    /// <https://fetch.spec.whatwg.org/#http-redirect-fetch>
    fn prepare_for_redirect(&mut self, response: &Response, next: &Url) -> io::Result<()> {
        self.request.options.guard.check(next, true)?;
        if self.access.serves(next) {
            return refuse("a server may not redirect to the local site");
        }
        let leaves_home = self.is_cross_origin() || self.distance_to(next) > Distance::SameOrigin;
        let is_cors = self.request.options.mode != Mode::Embed && leaves_home;
        if has_login(next) && (is_cors || self.access.is_node) {
            return refuse("the server redirected to a URL with a user or a password");
        }
        if next.origin() != self.request.url.origin() {
            self.is_origin_tainted |= self.distance_to(&self.request.url) > Distance::SameOrigin;
            self.request.headers.retain(|header| !SECRET_HEADERS.contains(&&*header.0));
            self.login = None;
        }
        let request = &mut self.request;
        if (response.status == 303 && request.method != "HEAD")
            || (response.status < 303 && request.method == "POST")
        {
            (request.method, request.body) = ("GET".into(), None);
            request.headers.retain(|header| !BODY_HEADERS.contains(&&*header.0));
        }
        request.options.referrer_policy =
            response.referrer_policy().or(request.options.referrer_policy);
        Ok(())
    }
}
