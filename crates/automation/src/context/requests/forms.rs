//! Requests, responses and network errors as the protocol writes them.

use base64::prelude::{BASE64_STANDARD, Engine};
use jsloop::control::{Head, Outgoing};
use serde_json::{Map, Value, json};

use crate::protocol::without_nulls;

pub(in crate::context) const ABORTED: &str = "net::ERR_ABORTED";

/// Chromium's name for each of our reasons, by some words of that.
const ERRORS: [(&str, &str); 11] = [
    ("certificate", "CERT_AUTHORITY_INVALID"),
    ("connection was closed", "EMPTY_RESPONSE"),
    ("connection was refused", "CONNECTION_REFUSED"),
    ("failed to lookup address", "NAME_NOT_RESOLVED"),
    ("forbids showing it", "BLOCKED_BY_RESPONSE"),
    ("forbids using the network", "INTERNET_DISCONNECTED"),
    ("no such file", "FILE_NOT_FOUND"),
    ("no such page", "INVALID_URL"),
    ("the server answered", "HTTP_RESPONSE_CODE_FAILURE"),
    ("the server was silent", "TIMED_OUT"),
    ("too many redirects", "TOO_MANY_REDIRECTS"),
];

pub(in crate::context) fn network_error(reason: &str) -> String {
    if reason.starts_with("net::") {
        return reason.into();
    }
    let known =
        ERRORS.iter().find(|(words, _)| reason.contains(words) && !reason.starts_with("CORS"));
    format!("net::ERR_{}", known.map_or("FAILED", |(_, name)| name))
}

pub(super) fn head_as_text(Head { status, status_text, headers }: &Head) -> String {
    let lines: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    format!("HTTP/1.1 {status} {status_text}\r\n{lines}\r\n")
}

/// The separator stands between the values of one name.
pub(super) fn headers_in_json<'a>(
    headers: impl IntoIterator<Item = &'a (String, String)>,
    separator: &str,
) -> Value {
    let mut all = Map::new();
    for (name, value) in headers {
        let earlier = all
            .get(name)
            .and_then(Value::as_str)
            .map(|it| format!("{it}{separator}"))
            .unwrap_or_default();
        all.insert(name.clone(), (earlier + value).into());
    }
    all.into()
}

/// Playwright looks for such names as `Origin` in just that form.
pub(super) fn request_headers_in_json(request: &Outgoing) -> Value {
    let capitalized = |word: &str| {
        let (first, rest) = word.split_at_checked(1).unwrap_or(("", word));
        first.to_ascii_uppercase() + rest
    };
    let header = |(name, value): &(String, String)| {
        (name.split('-').map(capitalized).collect::<Vec<_>>().join("-"), value.clone())
    };
    headers_in_json(&Vec::from_iter(request.headers.iter().map(header)), ", ")
}

pub(super) fn describe_request(request: &Outgoing) -> Value {
    let body = request.body.as_deref();
    without_nulls(json!({
        "url": &request.url[..url::Position::AfterQuery],
        "method": request.method,
        "headers": request_headers_in_json(request),
        "hasPostData": body.map(|_| true),
        "postData": body.map(String::from_utf8_lossy),
        "postDataEntries": body.map(|bytes| json!([{ "bytes": BASE64_STANDARD.encode(bytes) }])),
    }))
}

pub(super) fn describe_response(request: &Outgoing, head: &Head) -> Value {
    let kind = head.headers.iter().find(|header| header.0 == "content-type");
    json!({
        "url": &request.url[..url::Position::AfterQuery],
        "status": head.status,
        "statusText": head.status_text,
        "headers": headers_in_json(head.headers.iter().filter(|header| header.0 != "set-cookie"), ", "),
        "mimeType": kind.and_then(|header| header.1.split(';').next()).unwrap_or_default(),
        "protocol": Some(request.url.scheme()).filter(|it| !it.starts_with("http")).unwrap_or("http/1.1"),
        "fromDiskCache": false,
        "fromServiceWorker": false,
    })
}
