//! Reqwest's clients, each of which is made at first need. They follow no redirect and choose no proxy.

use std::collections::HashMap;
use std::error::Error;
use std::hash::Hash;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, redirect};
use url::Url;

use super::exchange::Exchange;
use super::proxy::Proxy;
use crate::outside::fetch::sites::is_localhost;
use crate::outside::lock;

/// Before a response begins, and within it. A dead server must not hold a run for ever.
pub(super) const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// Hyper's own limit is 100. Its limit on their size, 408 KiB, is above Chromium's.
const MOST_HEADERS: usize = 16_384;

static CLIENTS: LazyLock<Mutex<HashMap<Route, Client>>> = LazyLock::new(Mutex::default);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Route {
    proxy: Option<Url>,
    uses_tls: bool,
    trusts_any_certificate: bool,
    reuses_connections: bool,
}

impl Route {
    pub(super) fn new(
        exchange: &Exchange,
        proxy: Option<&Proxy>,
        reuses_connections: bool,
    ) -> Self {
        let proxy = proxy.map(|proxy| proxy.url.clone());
        let uses_tls = proxy.iter().chain([&exchange.url]).any(|url| url.scheme() == "https");
        let trusts_any_certificate = uses_tls && exchange.trusts_any_certificate;
        Self { proxy, uses_tls, trusts_any_certificate, reuses_connections }
    }

    pub(super) fn client(self) -> io::Result<Client> {
        let mut clients = lock(&CLIENTS);
        if let Some(client) = clients.get(&self) {
            return Ok(client.clone());
        }
        let client = self.build().map_err(|error| {
            io::Error::other(error.source().map_or(error.to_string(), ToString::to_string))
        })?;
        clients.insert(self, client.clone());
        Ok(client)
    }

    fn build(&self) -> reqwest::Result<Client> {
        let mut builder = Client::builder()
            .redirect(redirect::Policy::none())
            .no_proxy()
            .dns_resolver(Resolver)
            .tls_danger_accept_invalid_certs(self.trusts_any_certificate)
            .read_timeout(LONGEST_SILENCE)
            .http1_max_headers(MOST_HEADERS)
            .http1_allow_obsolete_multiline_headers_in_responses(true)
            .http1_allow_spaces_after_header_name_in_responses(true)
            .http1_ignore_invalid_headers_in_responses(true);
        if let Some(proxy) = &self.proxy {
            builder = builder.proxy(reqwest::Proxy::all(proxy.clone())?);
        }
        // The system's roots take time to read, and a machine may have none.
        if !self.uses_tls {
            builder = builder.tls_certs_only([]);
        }
        if !self.reuses_connections {
            builder = builder.pool_max_idle_per_host(0);
        }
        builder.build()
    }
}

/// Names under `localhost` are trusted as this machine's, so no name server may say otherwise.
struct Resolver;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let addresses: Vec<SocketAddr> = match is_localhost(name.as_str()) {
                true => vec![(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()],
                false => tokio::net::lookup_host((name.as_str(), 0)).await?.collect(),
            };
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}
