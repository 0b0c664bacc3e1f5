//! The context's cookies, which both `Network` and `Storage` reach.

use jsloop::control::{CookieRecord, SharedProfile};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::Handler::AtOnce;
use super::{Call, Methods};
use crate::protocol::{Failure, Outcome, Params, done, without_nulls};

pub(super) const METHODS: Methods =
    &[("Network.deleteCookies", AtOnce(delete)), ("Network.getCookies", AtOnce(list_for_urls))];

fn profile_of(call: &Call) -> &SharedProfile {
    &call.target.tab.context.profile
}

/// <https://chromedevtools.github.io/devtools-protocol/tot/Network/#type-CookieParam>
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Given {
    name: String,
    value: String,
    url: Option<String>,
    domain: Option<String>,
    path: Option<String>,
    expires: Option<f64>,
    secure: Option<bool>,
    http_only: Option<bool>,
    same_site: Option<String>,
    partition_key: Option<Value>,
}

fn record_of(given: Given) -> Result<CookieRecord, Failure> {
    if given.partition_key.is_some() {
        return Err(Failure::lack("partitioned cookies"));
    }
    let url = given.url.and_then(|url| Url::parse(&url).ok());
    let domain = given.domain.or(url.as_ref().and_then(Url::host_str).map(String::from));
    let folder = url
        .as_ref()
        .and_then(|url| url.path().rsplit_once('/'))
        .map(|it| it.0)
        .filter(|it| !it.is_empty());
    Ok(CookieRecord {
        name: given.name,
        value: given.value,
        domain: domain.ok_or("At least one of the url and domain needs to be specified")?,
        path: given.path.unwrap_or(folder.unwrap_or("/").into()),
        expiry: given.expires.filter(|seconds| *seconds >= 0.0),
        is_secure: given.secure.unwrap_or(false)
            || url.as_ref().is_some_and(|url| url.scheme() == "https"),
        is_http_only: given.http_only.unwrap_or(false),
        same_site: given.same_site,
    })
}

pub(super) fn set(profile: &SharedProfile, params: &Params) -> Outcome {
    let records = params
        .get::<Vec<Given>>("cookies")?
        .into_iter()
        .map(record_of)
        .collect::<Result<Vec<_>, _>>()?;
    profile.set_cookies(&records).map_err(|name| format!("Invalid cookie fields, in '{name}'"))?;
    done()
}

pub(super) fn list(profile: &SharedProfile, urls: Option<&[Url]>) -> Outcome {
    let in_json = |cookie: CookieRecord| {
        without_nulls(json!({
            "name": cookie.name,
            "value": cookie.value,
            "domain": cookie.domain,
            "path": cookie.path,
            "expires": cookie.expiry.unwrap_or(-1.0),
            "size": cookie.name.len() + cookie.value.len(),
            "httpOnly": cookie.is_http_only,
            "secure": cookie.is_secure,
            "session": cookie.expiry.is_none(),
            "sameSite": cookie.same_site,
        }))
    };
    Ok(json!({ "cookies": profile.cookies(urls).into_iter().map(in_json).collect::<Value>() }))
}

fn list_for_urls(call: &mut Call) -> Outcome {
    let of_frames = || call.state().frames.values().map(|frame| frame.url().to_owned()).collect();
    let urls: Vec<String> = call.optional("urls")?.unwrap_or_else(of_frames);
    list(
        profile_of(call),
        Some(&Vec::from_iter(urls.iter().filter_map(|url| Url::parse(url).ok()))),
    )
}

pub(super) fn clear(profile: &SharedProfile) -> Outcome {
    profile.delete_cookies(&|_| true);
    done()
}

fn delete(call: &mut Call) -> Outcome {
    let (name, domain, path) =
        (call.get::<String>("name")?, call.text("domain")?, call.text("path")?);
    let url = call.text("url")?.and_then(|url| Url::parse(&url).ok());
    let host = domain.or(url.as_ref().and_then(Url::host_str).map(String::from));
    let host = host.ok_or("At least one of the url and domain needs to be specified")?;
    profile_of(call).delete_cookies(&|cookie| {
        let covers_host =
            cookie.domain.starts_with('.') && format!(".{host}").ends_with(&cookie.domain);
        let is_for_host = cookie.domain == host || (url.is_some() && covers_host);
        cookie.name == name && is_for_host && path.as_ref().is_none_or(|path| *path == cookie.path)
    });
    done()
}
