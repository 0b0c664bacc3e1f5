//! Makes each request once, however many runs of a page ask for it.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Fetched, Request, Response};

type Entry = Arc<OnceLock<Result<Response, String>>>;

#[derive(Clone, Debug, Default)]
pub struct Cache(Arc<Mutex<HashMap<Request, Entry>>>);

impl Cache {
    fn entry(&self, request: &Request) -> Entry {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.entry(request.clone()).or_default().clone()
    }

    pub(super) fn get(&self, request: &Request) -> Option<Fetched> {
        self.entry(request).get().map(|it| it.clone().map_err(io::Error::other))
    }

    pub(super) fn get_or_fetch(
        &self,
        request: Request,
        fetch: impl FnOnce(Request) -> Fetched,
    ) -> Fetched {
        let entry = self.entry(&request);
        entry
            .get_or_init(|| fetch(request).map_err(|it| it.to_string()))
            .clone()
            .map_err(io::Error::other)
    }
}
