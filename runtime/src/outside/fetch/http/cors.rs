//! How another origin agrees to be asked, and to be read.
//!
//! <https://fetch.spec.whatwg.org/#http-cors-protocol>

use std::io;

use url::Origin;

use super::{Fetch, refuse};
use crate::outside::fetch::headers;
use crate::outside::fetch::request::Credentials;
use crate::outside::fetch::response::Response;
use crate::outside::fetch::sites::share_a_domain;

const SAFE_RESPONSE_HEADERS: [&str; 7] = [
    "cache-control",
    "content-language",
    "content-length",
    "content-type",
    "expires",
    "last-modified",
    "pragma",
];

/// What one of the `Access-Control-` headers lists.
struct Allowance {
    items: Vec<String>,
    /// With credentials, `*` is only a name.
    has_wildcard: bool,
}

impl Allowance {
    /// A list that is not well formed allows nothing.
    fn of(response: &Response, name: &str, credentials: Credentials) -> Self {
        let mut items = headers::split(&response.headers, name);
        if !items.iter().all(|item| item.is_empty() || headers::is_token(item)) {
            items.clear();
        }
        let has_wildcard = credentials != Credentials::Include && items.iter().any(|it| it == "*");
        Self { items, has_wildcard }
    }

    fn has_method(&self, method: &str) -> bool {
        self.has_wildcard || self.items.iter().any(|item| item == method)
    }

    /// Deviation: as in Chromium, the wildcard covers `Authorization` too.
    fn has_header(&self, name: &str) -> bool {
        self.has_wildcard || self.items.iter().any(|item| item.eq_ignore_ascii_case(name))
    }
}

/// Those that a page's script may see.
///
/// <https://fetch.spec.whatwg.org/#concept-filtered-response-cors>
pub(crate) fn exposed_headers(
    response: &Response,
    credentials: Credentials,
) -> Vec<(String, String)> {
    let exposed = Allowance::of(response, "access-control-expose-headers", credentials);
    let is_shown = |name: &str| match name {
        "set-cookie" | "set-cookie2" => false,
        _ if !response.is_cross_origin => true,
        _ => SAFE_RESPONSE_HEADERS.contains(&name) || exposed.has_header(name),
    };
    response.headers.iter().filter(|header| is_shown(&header.0)).cloned().collect()
}

impl Fetch<'_> {
    /// <https://fetch.spec.whatwg.org/#concept-cors-check>
    pub(super) fn check_cors(&self, response: &Response) -> io::Result<()> {
        let origin = self.serialized_origin();
        let has_credentials = self.request.options.credentials == Credentials::Include;
        let allows_credentials =
            response.header("access-control-allow-credentials").as_deref() == Some("true");
        match response.header("access-control-allow-origin").as_deref() {
            Some("*") if has_credentials => refuse(
                "CORS: Access-Control-Allow-Origin may not be * for a request with credentials",
            ),
            Some("*") => Ok(()),
            Some(allowed) if allowed.contains(',') => {
                refuse("CORS: Access-Control-Allow-Origin has more than one value")
            }
            allowed if allowed != Some(&origin) => refuse(&format!(
                "CORS: Access-Control-Allow-Origin does not allow the origin {origin}"
            )),
            _ if has_credentials && !allows_credentials => refuse(
                "CORS: a request with credentials needs Access-Control-Allow-Credentials: true",
            ),
            _ => Ok(()),
        }
    }

    /// <https://fetch.spec.whatwg.org/#cors-preflight-fetch>
    pub(super) async fn preflight(&self) -> io::Result<()> {
        let request = &self.request;
        let unsafe_headers =
            request.headers.iter().filter(|it| !headers::is_safelisted(&it.0, &it.1));
        let mut names: Vec<_> = unsafe_headers.map(|header| header.0.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        let is_method_safelisted = matches!(&*request.method, "GET" | "HEAD" | "POST");
        if is_method_safelisted && names.is_empty() {
            return Ok(());
        }
        let mut question = vec![("access-control-request-method".into(), request.method.clone())];
        if !names.is_empty() {
            question.push(("access-control-request-headers".into(), names.join(",")));
        }
        let response = self.send_preflight(self.preflight_exchange(question)).await?;
        self.check_cors(&response)?;
        let allowance = |name| Allowance::of(&response, name, request.options.credentials);
        let methods = allowance("access-control-allow-methods");
        let allowed_names = allowance("access-control-allow-headers");
        let refused_method =
            Some(&*request.method).filter(|it| !is_method_safelisted && !methods.has_method(it));
        match refused_method.or(names.into_iter().find(|name| !allowed_names.has_header(name))) {
            _ if !(200..300).contains(&response.status) => {
                refuse(&format!("CORS: the server answered the preflight with {}", response.status))
            }
            Some(refused) => {
                refuse(&format!("CORS: the preflight response does not allow {refused}"))
            }
            None => Ok(()),
        }
    }

    /// <https://fetch.spec.whatwg.org/#cross-origin-resource-policy-check>
    pub(super) fn check_resource_policy(&self, response: &Response) -> io::Result<()> {
        let theirs = self.request.url.origin();
        let Some(ours) = self.origin.as_ref().filter(|ours| **ours != theirs) else {
            return Ok(());
        };
        let is_same_site = match (ours, &theirs) {
            (Origin::Tuple(scheme, host, _), Origin::Tuple(their_scheme, their_host, _)) => {
                share_a_domain(host, their_host) && (scheme == "https" || their_scheme != "https")
            }
            _ => false,
        };
        match response.header("cross-origin-resource-policy").as_deref() {
            Some("same-origin") => refuse("its Cross-Origin-Resource-Policy is same-origin"),
            Some("same-site") if !is_same_site => {
                refuse("its Cross-Origin-Resource-Policy is same-site")
            }
            _ => Ok(()),
        }
    }
}
