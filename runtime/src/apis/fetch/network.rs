//! The host's functions for fetching. `network.d.ts` describes them.

use std::io::ErrorKind;
use std::time::Duration;

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_event_loop::IoId;
use url::Url;

use super::downloads::describe_rest;
use crate::agent::Scope;
use crate::agent::slow_responses::patience_for_body;
use crate::html::scripting::steps::run_steps;
use crate::outside::fetch::names::printable;
use crate::outside::fetch::{
    Credentials, Destination, FetchOptions, Fetched, Mode, Redirect, Referrer, ReferrerPolicy,
    Request, exposed_headers, headers, short_name,
};
use crate::outside::output::Level;
use crate::realm::fetching::{abandon_fetch, fetch_within, permit_request, start_fetch};
use crate::realm::urls::{base_url, resolve_against};
use crate::realm::webidl::{Call, Member, Outcome, ToJs, method};

const INITIATORS: [&str; 3] = ["beacon", "other", "xmlhttprequest"];

pub(crate) const HOST: &[Member] = &[
    method("isNode", 0, |c| Ok(c.realm.access().is_node.into())),
    method("resolveURL", 1, |c| {
        let (address, base) = (c.string(0)?, c.optional_string(1)?.and_then(|it| it.parse().ok()));
        let base = base.unwrap_or_else(|| base_url(c));
        c.ret(resolve_against(c, &base, &address).ok().map(String::from))
    }),
    method("printableURL", 1, |c| {
        let address = c.string(0)?;
        c.ret(printable(&address))
    }),
    method("resolveBlob", 1, |c| {
        let address = c.string(0)?;
        let key = address.split('#').next().unwrap_or_default();
        let entry = c.realm.blobs.table().get(key).cloned();
        Ok(entry
            .map(|entry| JsObject::from_proto_and_data(None, BlobEntry(entry)).into())
            .unwrap_or_default())
    }),
    method("maySendHeader", 3, |c| {
        let (name, value) = (c.string(0)?, c.string(1)?);
        c.ret(may_send(c, &name, &value, c.boolean(2)))
    }),
    method("startFetch", 2, |c| {
        let (mut request, steps) = (request(c)?, c.function(1)?);
        // A hash is of the whole body.
        request.patience = request.options.integrity.is_empty().then(|| patience_for_body(c));
        let (name, credentials) = (short_name(request.url.as_str()), request.options.credentials);
        let id = start_fetch(c, Ok(request), move |scope, fetched| {
            let response = describe(scope, &name, credentials, fetched).unwrap_or_default();
            run_steps(scope, steps, vec![response]);
        });
        c.ret(id.0 as f64)
    }),
    method("abandonFetch", 1, |c| {
        let id = IoId(c.double(0)? as u64);
        abandon_fetch(c, id);
        c.ret(())
    }),
    method("fetchNow", 2, |c| {
        let (request, timeout) = (request(c)?, c.unsigned_long(1)?);
        let (name, credentials) = (short_name(request.url.as_str()), request.options.credentials);
        let limit =
            if timeout == 0 { Duration::MAX } else { Duration::from_millis(timeout.into()) };
        match fetch_within(c, request, limit) {
            Err(cause) if cause.kind() == ErrorKind::TimedOut => {
                Err(c.dom_exception("TimeoutError", format!("The request for '{name}' timed out.")))
            }
            fetched => describe(c, &name, credentials, fetched),
        }
    }),
];

/// <https://w3c.github.io/FileAPI/#blob-url-entry>
#[derive(Trace, Finalize, JsData)]
struct BlobEntry(#[unsafe_ignore_trace] (String, Vec<u8>));

/// Takes the name in lower case.
fn may_send(scope: &Scope, name: &str, value: &str, is_no_cors: bool) -> bool {
    match is_no_cors {
        _ if scope.realm.access().is_node => true,
        true => name != "range" && headers::is_safelisted(name, value),
        false => !headers::is_forbidden(name, value),
    }
}

/// A page can tamper with what our JavaScript uses, so whatever keeps it in bounds is checked again.
fn request(c: &mut Call) -> JsResult<Request> {
    let given = c.dictionary(0)?;
    let text =
        |c: &mut Call, name| given.get(c, name)?.map_or(Ok(String::new()), |it| c.string_of(&it));
    let url = text(c, "url")?.parse().map_err(|_| c.error("the URL is not valid"))?;
    let mode = match text(c, "mode")?.as_str() {
        "no-cors" => Mode::Embed,
        "same-origin" => Mode::SameOrigin,
        _ => Mode::Read,
    };
    let method = text(c, "method")?;
    if mode == Mode::Embed && !matches!(&*method, "GET" | "HEAD" | "POST") {
        return Err(c.error(&format!("'{method}' is unsupported in no-cors mode")));
    }
    let pairs = given.get(c, "headers")?.unwrap_or_default();
    let pairs =
        c.sequence_of(&pairs)?.iter().map(|it| c.strings_of(it)).collect::<JsResult<Vec<_>>>()?;
    let headers = pairs
        .into_iter()
        .filter_map(|pair| <[String; 2]>::try_from(pair).ok())
        .map(|[name, value]| (name.to_ascii_lowercase(), value))
        .filter(|(name, value)| may_send(c, name, value, mode == Mode::Embed))
        .collect();
    let body = given.get(c, "body")?.filter(JsValue::is_object);
    let blob = given.get(c, "blobEntry")?.and_then(|entry| entry.as_object());
    let (referrer, initiator) = (text(c, "referrer")?, text(c, "initiator")?);
    let options = FetchOptions {
        credentials: match text(c, "credentials")?.as_str() {
            "omit" => Credentials::Omit,
            "include" => Credentials::Include,
            _ => Credentials::SameOrigin,
        },
        integrity: text(c, "integrity")?,
        referrer: referrer_named(c, &referrer),
        referrer_policy: ReferrerPolicy::named(&text(c, "referrerPolicy")?),
        ..FetchOptions::new(Destination::None, mode)
    };
    let request = Request {
        method,
        headers,
        body: body.map(|body| c.bytes_of(&body)).transpose()?,
        redirect: match text(c, "redirect")?.as_str() {
            "error" => Redirect::Error,
            "manual" => Redirect::Manual,
            _ => Redirect::Follow,
        },
        blob: blob.and_then(|entry| entry.downcast_ref::<BlobEntry>().map(|entry| entry.0.clone())),
        initiator: INITIATORS.into_iter().find(|it| *it == initiator).unwrap_or("fetch"),
        is_keepalive: given.flag(c, "keepalive")?,
        cache_mode: text(c, "cache")?,
        ..Request::new(url, options)
    };
    permit_request(c, &request)?;
    Ok(request)
}

/// A page may name only a URL of its own origin.
fn referrer_named(scope: &Scope, address: &str) -> Referrer {
    let own_origin = scope.realm.url().origin();
    match Url::parse(address) {
        Ok(url) if url.origin() == own_origin || scope.realm.access().is_node => Referrer::Url(url),
        Ok(_) => Referrer::Client,
        Err(_) => Referrer::None,
    }
}

/// A failure becomes its reason. What script may not see is left out here, before any script has it.
fn describe(scope: &mut Scope, name: &str, credentials: Credentials, fetched: Fetched) -> Outcome {
    let response = match fetched {
        Ok(response) if response.is_opaque => return Ok(JsValue::null()),
        Ok(response) => response,
        Err(cause) => {
            scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
            return cause.to_string().to_js(scope);
        }
    };
    // A file that is only treated as missing says why in its body.
    if response.url.scheme() == "file" && response.status == 404 && !response.body.is_empty() {
        let cause = String::from_utf8_lossy(&response.body);
        scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
    }
    let headers = match scope.realm.access().is_node {
        true => response.headers.clone(),
        false => exposed_headers(&response, credentials),
    };
    let headers: Vec<_> = headers.into_iter().map(|(name, value)| vec![name, value]).collect();
    let is_encoded = response.header("content-encoding").is_some();
    let length = response.header("content-length").filter(|_| !is_encoded);
    let pauses = Vec::from_iter(response.pauses.iter().map(|&place| place as f64));
    let members = [
        ("url", response.url[..url::Position::AfterQuery].to_js(scope)?),
        ("redirected", response.is_redirected.into()),
        ("status", response.status.into()),
        ("statusText", response.status_text.to_js(scope)?),
        ("type", if response.is_cross_origin { "cors" } else { "basic" }.to_js(scope)?),
        ("headers", headers.to_js(scope)?),
        ("body", scope.byte_array(&response.body)?),
        (
            "length",
            length.and_then(|text| text.parse::<u64>().ok()).map_or(0.0, |it| it as f64).into(),
        ),
        ("pauses", pauses.to_js(scope)?),
        ("rest", describe_rest(scope, name, response.rest)?),
    ];
    Ok(scope.record(members))
}
