//! The proxy that the environment names, as curl reads it.
//!
//! <https://curl.se/libcurl/c/libcurl-env.html>

use std::io;

use url::{Position, Url};

use super::no_proxy;
use crate::outside::fetch::sites::is_loopback;

pub(super) struct Proxy {
    pub(super) variable: &'static str,
    pub(super) url: Url,
}

/// The first that is set and not empty, with its value.
fn first_of(variables: &[&'static str]) -> Option<(&'static str, String)> {
    variables.iter().find_map(|&name| {
        let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
        Some((name, value.to_string_lossy().into_owned()))
    })
}

impl Proxy {
    /// As in a browser, this machine's own servers are reached directly.
    pub(super) fn for_url(url: &Url) -> io::Result<Option<Self>> {
        let host = url.host_str().unwrap_or_default();
        let exceptions = first_of(&["no_proxy", "NO_PROXY"]);
        if is_loopback(url) || exceptions.is_some_and(|(_, list)| no_proxy::covers(&list, host)) {
            return Ok(None);
        }
        // Under CGI, a request's own header can set HTTP_PROXY.
        let setting = match url.scheme() {
            "http" => first_of(&["http_proxy", "all_proxy", "ALL_PROXY"]),
            _ => first_of(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]),
        };
        let Some((variable, value)) = setting else { return Ok(None) };
        // The value is not quoted, since it may hold a password.
        let problem = format!("{variable} does not name an http, https, socks4 or socks5 proxy");
        Ok(Some(Self { variable, url: parse(&value).ok_or_else(|| io::Error::other(problem))? }))
    }
}

fn parse(value: &str) -> Option<Url> {
    let (scheme, rest) = value.split_once("://").unwrap_or(("http", value));
    let scheme = scheme.to_ascii_lowercase();
    let (scheme, usual_port) = match scheme.as_str() {
        "https" => ("https", 443),
        "socks" => ("socks4", 1080),
        known @ ("http" | "socks4" | "socks4a" | "socks5" | "socks5h") => (known, 1080),
        _ => return None,
    };
    // Under a scheme that has no port of its own, a given 80 is not lost.
    let given = Url::parse(&format!("proxy://{rest}")).ok().filter(Url::has_host)?;
    let server = &given[Position::BeforeUsername..Position::AfterHost];
    let url =
        Url::parse(&format!("{scheme}://{server}:{}", given.port().unwrap_or(usual_port))).ok()?;
    // Reqwest would pass over a proxy that hyper cannot parse, and go direct.
    url.as_str().parse::<hyper::Uri>().is_ok().then_some(url)
}
