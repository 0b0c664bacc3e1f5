//! Makes each request once, however many runs of a page ask for it.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use tokio::sync::OnceCell;

use super::Fetched;
use super::http::Exchange;
use super::request::{Request, is_safe_method};
use super::response::Response;
use crate::outside::lock;

type Kept = Result<Response, String>;

#[derive(Clone, Debug, Default)]
pub struct Cache(Arc<Entries>);

#[derive(Debug, Default)]
struct Entries {
    local: Mutex<HashMap<Request, Arc<OnceLock<Kept>>>>,
    /// Each step of a redirect apart, so that every run does its own checks and gets its cookies.
    remote: Mutex<HashMap<Exchange, Arc<OnceCell<Kept>>>>,
    /// Once a request may have changed a server, no earlier answer can be trusted.
    is_outdated: AtomicBool,
}

fn keep(fetched: Fetched) -> Kept {
    fetched.map_err(|cause| cause.to_string())
}

fn copy(kept: &Kept) -> Fetched {
    kept.clone().map_err(io::Error::other)
}

impl Cache {
    pub(crate) fn local(&self, request: &Request) -> Option<Fetched> {
        lock(&self.0.local).get(request)?.get().map(copy)
    }

    pub(super) fn local_or(&self, request: &Request, read: impl FnOnce() -> Fetched) -> Fetched {
        let entry = lock(&self.0.local).entry(request.clone()).or_default().clone();
        copy(entry.get_or_init(|| keep(read())))
    }

    pub(super) async fn perform(&self, exchange: &Exchange) -> Fetched {
        self.0.is_outdated.fetch_or(!is_safe_method(&exchange.method), Ordering::SeqCst);
        if self.0.is_outdated.load(Ordering::SeqCst) {
            return exchange.perform(None).await;
        }
        let entry = lock(&self.0.remote).entry(exchange.clone()).or_default().clone();
        copy(entry.get_or_init(|| async { keep(exchange.perform(None).await) }).await)
    }
}
