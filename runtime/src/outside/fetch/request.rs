//! <https://fetch.spec.whatwg.org/#requests>

use crate::outside::control::Seat;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use url::Url;

use super::referrer::{Referrer, ReferrerPolicy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// A script, a sheet or an image: used wherever it is from, though script may not get to see it.
    Embed,
    /// A module, or an element with `crossorigin`: another origin must agree.
    Module,
    /// Script is to see the bytes.
    Read,
    /// As `Read`, and from the page's own origin only.
    SameOrigin,
}

/// <https://fetch.spec.whatwg.org/#concept-request-destination>
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Destination {
    /// Of `fetch` and `XMLHttpRequest`.
    None,
    Document,
    Font,
    Iframe,
    Image,
    Json,
    Script,
    Style,
    WebSocket,
    Worker,
}

impl Destination {
    pub(crate) fn is_navigation(self) -> bool {
        matches!(self, Self::Document | Self::Iframe)
    }
}

/// <https://fetch.spec.whatwg.org/#concept-request-credentials-mode>
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Credentials {
    Omit,
    SameOrigin,
    Include,
}

/// <https://fetch.spec.whatwg.org/#concept-request-redirect-mode>
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Redirect {
    Follow,
    Error,
    Manual,
}

/// A policy's say on each URL of a request, before anything is sent there.
#[derive(Clone, Default)]
pub(crate) struct Guard(Option<Arc<Check>>);

/// Takes the URL, and whether a redirect led to it.
type Check = dyn Fn(&Url, bool) -> io::Result<()> + Send + Sync;

impl Guard {
    pub(crate) fn new(
        check: impl Fn(&Url, bool) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self(Some(Arc::new(check)))
    }

    pub(crate) fn check(&self, url: &Url, is_redirected: bool) -> io::Result<()> {
        self.0.as_ref().map_or(Ok(()), |check| check(url, is_redirected))
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Guard")
    }
}

/// A guard is asked before the cache is, so it does not tell one request from another.
impl PartialEq for Guard {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Guard {}

impl Hash for Guard {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// What an element or an import says of a request, apart from its URL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FetchOptions {
    pub(crate) destination: Destination,
    pub(crate) mode: Mode,
    pub(crate) credentials: Credentials,
    /// As the `integrity` attribute has it.
    pub(crate) integrity: String,
    pub(crate) referrer: Referrer,
    /// `None` for the document's.
    pub(crate) referrer_policy: Option<ReferrerPolicy>,
    pub(crate) guard: Guard,
}

impl FetchOptions {
    pub(crate) fn new(destination: Destination, mode: Mode) -> Self {
        Self {
            destination,
            mode,
            credentials: match mode {
                Mode::Embed => Credentials::Include,
                _ => Credentials::SameOrigin,
            },
            integrity: String::new(),
            referrer: Referrer::Client,
            referrer_policy: None,
            guard: Guard::default(),
        }
    }

    /// Takes the value of the `crossorigin` attribute.
    ///
    /// <https://html.spec.whatwg.org/multipage/urls-and-fetching.html#create-a-potential-cors-request>
    pub(crate) fn potential_cors(destination: Destination, crossorigin: Option<&str>) -> Self {
        match crossorigin {
            None => Self::new(destination, Mode::Embed),
            Some(value) if value.eq_ignore_ascii_case("use-credentials") => {
                Self { credentials: Credentials::Include, ..Self::new(destination, Mode::Module) }
            }
            Some(_) => Self::new(destination, Mode::Module),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Request {
    pub(crate) url: Url,
    pub(crate) method: String,
    /// Names are in lower case.
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) body: Option<Vec<u8>>,
    pub(crate) redirect: Redirect,
    /// Whether it goes on when its page or worker has gone.
    pub(crate) is_keepalive: bool,
    /// Whether it comes from a worker whose script is a `data:` URL, and so not from the page's origin.
    pub(crate) has_opaque_origin: bool,
    /// Whether it is for the page that the user named, and so comes from no origin at all.
    pub(crate) is_from_user: bool,
    /// `cache` of `fetch`'s options. There is no HTTP cache, but a server may have one.
    pub(crate) cache_mode: String,
    /// The type and bytes that its `blob:` URL stood for when script made it, which outlast the URL.
    pub(crate) blob: Option<(String, Vec<u8>)>,
    /// How long after the request the response may wait for its body, before it goes on ahead. With
    /// `None` the body comes whole, or the request fails.
    pub(crate) patience: Option<Duration>,
    /// For one that has no destination, what resource timing says has made it.
    pub(crate) initiator: &'static str,
    /// Tells it from equal requests of the same run, if runs share their responses.
    pub(crate) serial: u64,
    /// Whose it is, for the page's driver.
    pub(crate) seat: Seat,
    pub(crate) options: FetchOptions,
}

impl Request {
    pub(crate) fn new(url: Url, options: FetchOptions) -> Self {
        Self {
            url,
            method: "GET".into(),
            headers: Vec::new(),
            body: None,
            redirect: Redirect::Follow,
            is_keepalive: false,
            has_opaque_origin: false,
            is_from_user: false,
            cache_mode: String::new(),
            blob: None,
            patience: None,
            initiator: "other",
            serial: 0,
            seat: Seat::default(),
            options,
        }
    }

    pub(crate) fn from_user(url: Url) -> Self {
        let options = FetchOptions::new(Destination::Document, Mode::Embed);
        let options = FetchOptions { referrer: Referrer::None, ..options };
        Self { is_from_user: true, ..Self::new(url, options) }
    }

    pub(crate) fn get(url: Url, mode: Mode) -> Self {
        Self::new(url, FetchOptions::new(Destination::None, mode))
    }
}

/// <https://httpwg.org/specs/rfc9110.html#safe.methods>
pub(crate) fn is_safe_method(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "OPTIONS")
}
