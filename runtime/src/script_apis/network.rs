//! The host's functions for fetching.

use boa_engine::{JsResult, JsValue};
use jsloop_event_loop::IoId;

use crate::Level;
use crate::host::Scope;
use crate::loader::{Fetched, Mode, Request, short_name};
use crate::webidl::{Call, Member, Outcome, ToJs, method};

pub(super) const MEMBERS: &[Member] = &[
    method("resolveURL", 1, |c| {
        let address = c.string(0)?;
        c.ret(c.resolve_url(&address).ok().map(String::from))
    }),
    method("startFetch", 2, |c| {
        let (request, steps) = (request(c)?, c.function(1)?);
        let name = short_name(request.url.as_str());
        let id = c.start_fetch(Ok(request), move |scope, fetched| {
            let response = describe(scope, &name, fetched).unwrap_or_default();
            scope.run_steps(steps, vec![response]);
        });
        c.ret(id.0 as f64)
    }),
    method("abandonFetch", 1, |c| {
        let id = IoId(c.double(0)? as u64);
        c.abandon_fetch(id);
        c.ret(())
    }),
    method("fetchNow", 1, |c| {
        let request = request(c)?;
        let (name, fetched) =
            (short_name(request.url.as_str()), c.host.loader.borrow().fetch_now(request));
        describe(c, &name, fetched)
    }),
    method("storeBlob", 3, |c| {
        let (url, kind, bytes) = (c.string(0)?, c.string(1)?, c.arg(2));
        let bytes = c.bytes_of(&bytes)?;
        c.host.loader.borrow().blobs.table().insert(url, (kind, bytes));
        c.ret(())
    }),
];

fn request(c: &mut Call) -> JsResult<Request> {
    let given = c.dictionary(0)?;
    let mut text = |name| given.get(c, name)?.map_or(Ok(String::new()), |it| c.string_of(&it));
    let (url, method, mode, redirect) =
        (text("url")?, text("method")?, text("mode")?, text("redirect")?);
    let url = url.parse().map_err(|_| c.error("the URL is not valid"))?;
    let mode = match mode.as_str() {
        "no-cors" => Mode::Embed,
        "same-origin" => Mode::SameOrigin,
        _ => Mode::Read,
    };
    let pairs = given.get(c, "headers")?.unwrap_or_default();
    let pairs =
        c.sequence_of(&pairs)?.iter().map(|it| c.strings_of(it)).collect::<JsResult<Vec<_>>>()?;
    let headers = pairs
        .into_iter()
        .filter_map(|it| <[String; 2]>::try_from(it).ok())
        .map(Into::into)
        .collect();
    let body =
        given.get(c, "body")?.filter(JsValue::is_object).map(|it| c.bytes_of(&it)).transpose()?;
    Ok(Request {
        method,
        headers,
        body,
        follows_redirects: matches!(&*redirect, "" | "follow"),
        ..Request::get(url, mode)
    })
}

/// A failure becomes its reason. What script may not see is left out here, before any script has it.
fn describe(scope: &mut Scope, name: &str, fetched: Fetched) -> Outcome {
    let response = match fetched {
        Ok(response) if response.is_opaque => return Ok(JsValue::null()),
        Ok(response) => response,
        Err(cause) => {
            scope.print(Level::Notice, &format!("cannot load {name}: {cause}"));
            return cause.to_string().to_js(scope);
        }
    };
    let headers: Vec<_> =
        response.headers.into_iter().map(|(name, value)| vec![name, value]).collect();
    let members = [
        ("url", response.url[..url::Position::AfterQuery].to_js(scope)?),
        ("status", response.status.into()),
        ("statusText", response.status_text.to_js(scope)?),
        ("type", if response.is_cross_origin { "cors" } else { "basic" }.to_js(scope)?),
        ("headers", headers.to_js(scope)?),
        ("body", scope.byte_array(&response.body)?),
    ];
    Ok(scope.record(members))
}
