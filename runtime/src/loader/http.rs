//! HTTP, with redirects and the CORS protocol. No cookies or other credentials are ever sent.
//!
//! <https://fetch.spec.whatwg.org/#http-fetch>

use std::io;
use std::sync::LazyLock;
use std::time::Duration;

use ureq::{Agent, AsSendBody, Body};
use url::{Origin, Position};

use super::text::read_at_most;
use super::{Fetched, LARGEST_RESPONSE, Mode, Request, Response};

const MOST_REDIRECTS: usize = 20;
/// The virtual clock waits for I/O, so a silent server must not hold it for ever.
const PATIENCE: Duration = Duration::from_secs(60);
const SAFE_RESPONSE_HEADERS: &str =
    "cache-control,content-language,content-length,content-type,expires,last-modified,pragma";

static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .allow_non_standard_methods(true);
    config
        .timeout_global(Some(PATIENCE))
        .user_agent(concat!("jsloop/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
});

/// As in a browser, a proxy that the environment names is not for this machine's own servers.
fn run(
    request: ureq::http::Request<impl AsSendBody>,
) -> Result<ureq::http::Response<Body>, ureq::Error> {
    if matches!(request.uri().host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        return AGENT.run(AGENT.configure_request(request).proxy(None).build());
    }
    AGENT.run(request)
}

fn send(request: &Request, origin: Option<&str>) -> Fetched {
    let mut builder = ureq::http::Request::builder()
        .method(request.method.as_str())
        .uri(&request.url[..Position::AfterQuery]);
    for (name, value) in
        request.headers.iter().map(|it| (&*it.0, &*it.1)).chain(origin.map(|it| ("origin", it)))
    {
        builder = builder.header(name, value);
    }
    let answer =
        match request
            .body
            .as_deref()
            .or(matches!(&*request.method, "POST" | "PUT" | "PATCH").then_some(&[]))
        {
            Some(body) => run(builder.body(body).map_err(io::Error::other)?),
            None => run(builder.body(()).map_err(io::Error::other)?),
        };
    let (head, body) = answer.map_err(ureq::Error::into_io)?.into_parts();
    let text = |value: &[u8]| encoding_rs::mem::decode_latin1(value).into_owned();
    let headers = head
        .headers
        .iter()
        .filter(|it| it.0 != "set-cookie")
        .map(|(name, value)| (name.to_string(), text(value.as_bytes())));
    let bytes = read_at_most(body.into_reader(), LARGEST_RESPONSE)?;
    Ok(Response {
        status: head.status.as_u16(),
        status_text: head.status.canonical_reason().unwrap_or_default(),
        headers: headers.collect(),
        ..Response::ok(&request.url, "", bytes)
    })
}

fn header<'a>(headers: &'a [(String, String)], name: &'a str) -> Option<&'a str> {
    super::headers::values(headers, name).next()
}

fn lists(list: Option<&str>, name: &str) -> bool {
    list.unwrap_or_default()
        .split(',')
        .map(str::trim)
        .any(|it| it == "*" || it.eq_ignore_ascii_case(name))
}

/// <https://fetch.spec.whatwg.org/#concept-cors-check>
fn check_cors(response: &Response, origin: &str) -> io::Result<()> {
    match header(&response.headers, "access-control-allow-origin") {
        Some(allowed) if allowed == "*" || allowed == origin => Ok(()),
        _ => Err(io::Error::other(format!(
            "CORS: Access-Control-Allow-Origin does not allow the origin {origin}"
        ))),
    }
}

/// <https://fetch.spec.whatwg.org/#cors-preflight-fetch>
fn preflight(request: &Request, origin: &str) -> io::Result<()> {
    let is_safe = |(name, value): &(String, String)| match name.as_str() {
        "content-type" => lists(
            Some("application/x-www-form-urlencoded,multipart/form-data,text/plain"),
            value.split(';').next().unwrap_or_default().trim(),
        ),
        name => matches!(name, "accept" | "accept-language" | "content-language" | "range"),
    };
    let unsafe_names: Vec<_> =
        request.headers.iter().filter(|it| !is_safe(it)).map(|it| it.0.as_str()).collect();
    let method_is_safe = matches!(&*request.method, "GET" | "HEAD" | "POST");
    if method_is_safe && unsafe_names.is_empty() {
        return Ok(());
    }
    let mut headers = vec![("access-control-request-method".to_owned(), request.method.clone())];
    headers.extend(
        (!unsafe_names.is_empty())
            .then(|| ("access-control-request-headers".into(), unsafe_names.join(","))),
    );
    let response = send(
        &Request {
            method: "OPTIONS".into(),
            headers,
            ..Request::get(request.url.clone(), request.mode)
        },
        Some(origin),
    )?;
    check_cors(&response, origin)?;
    let allows = |list, name| lists(header(&response.headers, list), name);
    let refused_method = Some(request.method.as_str())
        .filter(|it| !method_is_safe && !allows("access-control-allow-methods", it));
    match refused_method
        .or(unsafe_names.into_iter().find(|it| !allows("access-control-allow-headers", it)))
    {
        Some(refused) => {
            Err(io::Error::other(format!("CORS: the preflight response does not allow {refused}")))
        }
        None => response.successful().map(drop),
    }
}

pub(super) fn fetch(mut request: Request, page: &Origin) -> Fetched {
    let (mut origin, mut is_cross_origin) = (page.ascii_serialization(), false);
    for _ in 0..=MOST_REDIRECTS {
        is_cross_origin |= request.url.origin() != *page;
        if is_cross_origin && request.mode == Mode::SameOrigin {
            return Err(io::Error::other("the request's mode is same-origin"));
        }
        let needs_cors = is_cross_origin && request.mode != Mode::Embed;
        if needs_cors {
            preflight(&request, &origin)?;
        }
        let sends_origin = needs_cors || !matches!(&*request.method, "GET" | "HEAD");
        let mut response = send(&request, sends_origin.then_some(&origin))?;
        if needs_cors {
            check_cors(&response, &origin)?;
        }

        let location = header(&response.headers, "location")
            .filter(|_| matches!(response.status, 301..=303 | 307 | 308));
        let Some(location) = location.filter(|_| request.follows_redirects) else {
            let exposed = format!(
                "{SAFE_RESPONSE_HEADERS},{}",
                header(&response.headers, "access-control-expose-headers").unwrap_or_default()
            );
            response.headers.retain(|it| !is_cross_origin || lists(Some(&exposed), &it.0));
            return Ok(Response {
                is_cross_origin,
                is_opaque: is_cross_origin && !needs_cors,
                ..response
            });
        };
        let next =
            request.url.join(location).ok().filter(|it| matches!(it.scheme(), "http" | "https"));
        let next = next.ok_or_else(|| {
            io::Error::other(format!("the server redirected to {location}, which is no HTTP URL"))
        })?;
        if next.origin() != request.url.origin() {
            request.headers.retain(|it| it.0 != "authorization");
            origin = if is_cross_origin { "null".into() } else { origin };
        }
        if (response.status == 303 && request.method != "HEAD")
            || (response.status < 303 && request.method == "POST")
        {
            (request.method, request.body) = ("GET".into(), None);
            request.headers.retain(|it| !it.0.starts_with("content-"));
        }
        request.guard.check(&next, true)?;
        request.url = next;
    }
    Err(io::Error::other("there were too many redirects"))
}
