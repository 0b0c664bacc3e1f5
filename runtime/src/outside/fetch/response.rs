//! <https://fetch.spec.whatwg.org/#responses>

use std::io;

use data_url::mime::Mime;
use url::Url;

use super::headers;
use super::incoming::Incoming;
use super::referrer::ReferrerPolicy;
use super::web_socket::WebSocket;

#[derive(Clone, Debug)]
pub(crate) struct Response {
    /// After redirects.
    pub(crate) url: Url,
    pub(crate) status: u16,
    pub(crate) status_text: String,
    /// Names are in lower case. Some may be none of script's business.
    pub(crate) headers: Vec<(String, String)>,
    /// All of it, unless the request had some `patience`.
    pub(crate) body: Vec<u8>,
    /// The places in `body` at which the server paused.
    pub(crate) pauses: Vec<usize>,
    pub(crate) rest: Rest,
    pub(crate) is_redirected: bool,
    /// It is zero if one of them led to another origin.
    pub(crate) redirects_within_origin: usize,
    pub(crate) is_cross_origin: bool,
    /// Whether script must not see it.
    pub(crate) is_opaque: bool,
}

/// What follows the part of a body that came with its response.
#[derive(Clone, Debug)]
pub(crate) enum Rest {
    None,
    /// With the reason.
    Lost(String),
    OnItsWay(Incoming),
    Upgraded(WebSocket),
}

impl Response {
    pub(crate) fn ok(url: &Url, kind: &str, body: Vec<u8>) -> Self {
        let headers = vec![
            ("content-length".into(), body.len().to_string()),
            ("content-type".into(), kind.into()),
        ];
        Self {
            url: url.clone(),
            status: 200,
            status_text: "OK".into(),
            headers,
            body,
            pauses: Vec::new(),
            rest: Rest::None,
            is_redirected: false,
            redirects_within_origin: 0,
            is_cross_origin: false,
            is_opaque: false,
        }
    }

    pub(super) fn refusal(url: &Url, status: u16, status_text: &str) -> Self {
        Self { status, status_text: status_text.into(), ..Self::ok(url, "text/plain", Vec::new()) }
    }

    /// The values of every header of this name, which is in lower case, joined by commas.
    pub(crate) fn header(&self, name: &str) -> Option<String> {
        headers::get(&self.headers, name)
    }

    pub(crate) fn mime_type(&self) -> Option<Mime> {
        headers::mime_type(&self.headers)
    }

    pub(crate) fn referrer_policy(&self) -> Option<ReferrerPolicy> {
        ReferrerPolicy::from_headers(&self.headers)
    }

    pub(crate) fn successful(self) -> io::Result<Self> {
        match self.status {
            200..300 => Ok(self),
            _ if self.url.scheme() == "file" => Err(io::Error::other("there is no such file")),
            status => {
                let answer = format!("the server answered {status} {}", self.status_text);
                Err(io::Error::other(answer.trim_end()))
            }
        }
    }
}
