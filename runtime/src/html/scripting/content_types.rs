//! Whether a response's `Content-Type` lets it be used as a script or a sheet. The rules are Chromium's.

use std::io;

use crate::outside::fetch::Response;
use crate::outside::fetch::headers::{essence, is_javascript};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScriptKind {
    /// Of an element or a worker.
    Classic,
    /// By `importScripts`.
    Imported,
    Module,
    JsonModule,
    CssModule,
}

/// Empty if there is none.
fn type_of(response: &Response) -> String {
    response.mime_type().as_ref().map(essence).unwrap_or_default()
}

/// <https://fetch.spec.whatwg.org/#determine-nosniff>
fn forbids_sniffing(response: &Response) -> bool {
    let options = response.header("x-content-type-options").unwrap_or_default();
    options.split(',').next().is_some_and(|it| it.trim_ascii().eq_ignore_ascii_case("nosniff"))
}

fn wrong_type(actual: &str, wanted: &str) -> io::Error {
    io::Error::other(match actual {
        "" => format!("it has no Content-Type, and needs {wanted}"),
        _ => format!("its Content-Type is {actual}, not {wanted}"),
    })
}

pub(crate) fn check_script(response: &Response, kind: ScriptKind) -> io::Result<()> {
    let actual = type_of(response);
    let is_made_by_page = matches!(response.url.scheme(), "blob" | "data");
    let is_lenient =
        kind == ScriptKind::Classic || (kind == ScriptKind::Imported && is_made_by_page);
    let (fits, wanted) = match kind {
        ScriptKind::JsonModule => {
            let is_json = matches!(&*actual, "application/json" | "text/json");
            (is_json || actual.ends_with("+json"), "application/json")
        }
        ScriptKind::CssModule => (actual == "text/css", "text/css"),
        // https://fetch.spec.whatwg.org/#should-response-to-request-be-blocked-due-to-mime-type?
        _ if is_lenient && !forbids_sniffing(response) => {
            let is_media = ["audio/", "image/", "video/"].iter().any(|it| actual.starts_with(it));
            (!is_media && actual != "text/csv", "text/javascript")
        }
        _ => (is_javascript(&actual), "text/javascript"),
    };
    if fits { Ok(()) } else { Err(wrong_type(&actual, wanted)) }
}

/// The outer error is a failure to load. With the inner one the sheet loads, and has no rules.
pub(crate) fn check_sheet(response: &Response, has_quirks: bool) -> io::Result<io::Result<()>> {
    let actual = type_of(response);
    let is_unknown = matches!(&*actual, "" | "application/x-unknown-content-type");
    let is_own = !response.is_opaque && !response.is_cross_origin;
    match &*actual {
        "text/css" => Ok(Ok(())),
        _ if forbids_sniffing(response) => Err(wrong_type(&actual, "text/css")),
        _ if is_unknown || (has_quirks && is_own) => Ok(Ok(())),
        _ => Ok(Err(wrong_type(&actual, "text/css"))),
    }
}
