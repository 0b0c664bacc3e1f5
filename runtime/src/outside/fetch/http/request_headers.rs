//! The headers that Chromium or Node adds to a request. Only formats that jsloop reads are asked for.

use std::io;

use super::exchange::Exchange;
use super::{Distance, Fetch, refuse};
use crate::outside::control::{LANGUAGES, USER_AGENT};
use crate::outside::fetch::headers;
use crate::outside::fetch::referrer::Referrer;
use crate::outside::fetch::request::{Destination, Mode};
use crate::outside::fetch::sites::is_trustworthy;
use crate::outside::fetch::web_socket::handshake_headers;

/// Node refuses these, which would change how the connection is used.
const CONNECTION_HEADERS: [&str; 4] = ["expect", "keep-alive", "transfer-encoding", "upgrade"];

impl Destination {
    fn accept(self) -> &'static str {
        match self {
            Self::Document | Self::Iframe => {
                "text/html,application/xhtml+xml,application/xml;q=0.9,image/webp,image/apng,*/*;q=0.8"
            }
            Self::Image => "image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8",
            Self::Json => "application/json,*/*;q=0.5",
            Self::Style => "text/css,*/*;q=0.1",
            Self::None | Self::Font | Self::Script | Self::WebSocket | Self::Worker => "*/*",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::None | Self::WebSocket => "empty",
            Self::Document => "document",
            Self::Font => "font",
            Self::Iframe => "iframe",
            Self::Image => "image",
            Self::Json => "json",
            Self::Script => "script",
            Self::Style => "style",
            Self::Worker => "worker",
        }
    }
}

impl Exchange {
    /// Does nothing if script has given a header of that name.
    fn offer(&mut self, name: &str, value: &str) {
        if headers::values(&self.headers, name).next().is_none() {
            self.headers.push((name.into(), value.into()));
        }
    }
}

impl Fetch<'_> {
    /// The request as it is to be sent, but for its credentials.
    pub(super) fn exchange(&self) -> io::Result<Exchange> {
        let request = &self.request;
        let mut exchange = Exchange::new(&request.method, &request.url, request.headers.clone());
        exchange.body.clone_from(&request.body);
        self.add_framing(&mut exchange)?;
        if self.is_for_web_socket() {
            exchange.headers.extend(handshake_headers());
        }
        exchange.offer("accept", request.options.destination.accept());
        match &*request.cache_mode {
            "no-cache" => exchange.offer("cache-control", "max-age=0"),
            "no-store" | "reload" => {
                exchange.offer("cache-control", "no-cache");
                exchange.offer("pragma", "no-cache");
            }
            _ => {}
        }
        self.add_common_headers(&mut exchange);
        Ok(exchange)
    }

    pub(super) fn preflight_exchange(&self, question: Vec<(String, String)>) -> Exchange {
        let mut exchange = Exchange::new("OPTIONS", &self.request.url, question);
        exchange.offer("accept", "*/*");
        self.add_common_headers(&mut exchange);
        exchange
    }

    /// Only under Node can script have had a say in this.
    fn add_framing(&self, exchange: &mut Exchange) -> io::Result<()> {
        if let Some((name, _)) =
            exchange.headers.iter().find(|it| CONNECTION_HEADERS.contains(&&*it.0))
        {
            return refuse(&format!("fetch cannot send the header {name}"));
        }
        let claimed = headers::get(&exchange.headers, "content-length");
        exchange.headers.retain(|header| !matches!(&*header.0, "content-length" | "host"));
        let expects_body = matches!(&*exchange.method, "POST" | "PUT");
        let Some(length) = exchange.body.as_ref().map(Vec::len).or(expects_body.then_some(0))
        else {
            return Ok(());
        };
        if claimed.is_some_and(|claimed| claimed.parse() != Ok(length)) {
            return refuse("the content-length header is not the length of the body");
        }
        exchange.offer("content-length", &length.to_string());
        Ok(())
    }

    fn add_common_headers(&self, exchange: &mut Exchange) {
        let has_range = headers::get(&exchange.headers, "range").is_some();
        exchange.offer("accept-encoding", if has_range { "identity" } else { "gzip, deflate" });
        if let Referrer::Url(referrer) = &self.request.options.referrer {
            exchange.offer("referer", referrer.as_str());
        }
        if self.access.is_node {
            exchange.offer("accept-language", "*");
            exchange.offer("sec-fetch-mode", self.mode_name());
            return exchange.offer("user-agent", "node");
        }
        let persona = self.access.persona().unwrap_or_default();
        exchange.offer("accept-language", persona.languages.as_deref().unwrap_or(LANGUAGES));
        exchange.offer("user-agent", persona.user_agent.as_deref().unwrap_or(USER_AGENT));
        if self.sends_origin() {
            exchange.offer("origin", &self.serialized_origin());
        }
        if self.request.options.destination.is_navigation() {
            exchange.offer("upgrade-insecure-requests", "1");
        }
        if is_trustworthy(&self.request.url) && !self.is_for_web_socket() {
            self.add_fetch_metadata(exchange);
        }
    }

    /// Deviation: as in Chromium, an element in CORS mode tells even its own origin.
    fn sends_origin(&self) -> bool {
        let is_element_with_cors =
            self.mode_name() == "cors" && self.request.options.destination != Destination::None;
        self.needs_cors()
            || is_element_with_cors
            || self.is_for_web_socket()
            || !matches!(&*self.request.method, "GET" | "HEAD")
    }

    fn mode_name(&self) -> &'static str {
        match (self.request.options.destination, self.request.options.mode) {
            (Destination::Document | Destination::Iframe, _) => "navigate",
            (Destination::Worker, _) if !self.is_cross_origin() => "same-origin",
            (_, Mode::SameOrigin) => "same-origin",
            (_, Mode::Embed) => "no-cors",
            (_, Mode::Module | Mode::Read) => "cors",
        }
    }

    /// <https://w3c.github.io/webappsec-fetch-metadata/#fetch-integration>
    fn add_fetch_metadata(&self, exchange: &mut Exchange) {
        exchange.offer("sec-fetch-dest", self.request.options.destination.name());
        exchange.offer("sec-fetch-mode", self.mode_name());
        if self.request.is_from_user {
            exchange.offer("sec-fetch-site", "none");
            return exchange.offer("sec-fetch-user", "?1");
        }
        let site = match self.distance {
            Distance::SameOrigin => "same-origin",
            Distance::SameSite => "same-site",
            Distance::CrossSite => "cross-site",
        };
        exchange.offer("sec-fetch-site", site);
    }
}
