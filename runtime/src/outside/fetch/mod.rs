//! Gets resources from files, servers and the embedder, within what the page may reach.
//!
//! Requests to servers have a tokio runtime of their own, so that none of them can hold up a local file.

mod access;
mod cache;
mod cookies;
pub(crate) mod flight;
pub(crate) mod headers;
mod http;
pub(crate) mod incoming;
pub(crate) mod integrity;
mod local;
mod logins;
pub(crate) mod names;
mod referrer;
pub(crate) mod request;
mod response;
pub(crate) mod site;
pub(crate) mod sites;
pub(crate) mod tap;
pub(crate) mod text;
pub(crate) mod wallet;
pub(crate) mod web_socket;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use url::{Position, Url};

pub(crate) use self::access::{Access, PageArrival, fetch_page};
pub use self::cache::Cache;
pub use self::cookies::CookieRecord;
pub(crate) use self::http::exposed_headers;
pub(crate) use self::names::short_name;
pub(crate) use self::referrer::{Referrer, ReferrerPolicy};
pub(crate) use self::request::{
    Credentials, Destination, FetchOptions, Guard, Mode, Redirect, Request,
};
pub(crate) use self::response::{Response, Rest};
pub(crate) use self::wallet::Gain;
use super::lock;

pub(crate) type Fetched = io::Result<Response>;
/// In bytes, after any decompression.
const LARGEST_RESPONSE: usize = 256 << 20;

/// The types and bytes behind `blob:` URLs, which a page shares with its workers.
#[derive(Clone, Default)]
pub(crate) struct Blobs(Arc<Mutex<BlobTable>>);

type BlobTable = BTreeMap<String, (String, Vec<u8>)>;

impl Blobs {
    pub(crate) fn table(&self) -> MutexGuard<'_, BlobTable> {
        lock(&self.0)
    }

    /// As `read`, but the request may have brought its blob along.
    pub(crate) fn answer(&self, request: &Request) -> Option<Fetched> {
        match request.blob.as_ref().filter(|_| request.url.scheme() == "blob") {
            Some((kind, bytes)) => Some(Ok(Response::ok(&request.url, kind, bytes.clone()))),
            None => self.read(&request.url),
        }
    }

    /// `None` unless the URL is a blob's.
    pub(crate) fn read(&self, url: &Url) -> Option<Fetched> {
        let table = self.table();
        let blob = table.get(&url[..Position::AfterQuery]);
        let blob = blob.map(|(kind, bytes)| Response::ok(url, kind, bytes.clone()));
        (url.scheme() == "blob").then(|| blob.ok_or_else(|| io::Error::other("no such blob")))
    }
}
