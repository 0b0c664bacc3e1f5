//! One request and its response, as they cross the wire.

use std::collections::HashMap;
use std::error::Error;
use std::hash::Hash;
use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use hyper::ext::ReasonPhrase;
use reqwest::Method;
use reqwest::header::{HeaderName, HeaderValue};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use url::{Origin, Url};

use super::client::{LONGEST_SILENCE, Route};
use super::content_coding;
use super::proxy::Proxy;
use crate::outside::fetch::incoming::{Incoming, Outlet};
use crate::outside::fetch::request::is_safe_method;
use crate::outside::fetch::response::{Response, Rest};
use crate::outside::fetch::web_socket::WebSocket;
use crate::outside::fetch::{Fetched, headers};
use crate::outside::lock;

/// More wait their turn, so that a burst of requests does not use up the process's files.
const MOST_REQUESTS_TO_A_SERVER: usize = 32;

static SERVERS: LazyLock<Mutex<HashMap<Origin, Arc<Server>>>> = LazyLock::new(Mutex::default);

struct Server {
    turns: Arc<Semaphore>,
    /// Whether it has left a connection open, which may since have gone stale.
    keeps_connections: AtomicBool,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            turns: Semaphore::new(MOST_REQUESTS_TO_A_SERVER).into(),
            keeps_connections: false.into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::outside::fetch) struct Exchange {
    pub(in crate::outside::fetch) method: String,
    pub(super) url: Url,
    pub(super) headers: Vec<(String, String)>,
    pub(super) body: Option<Vec<u8>>,
    pub(super) trusts_any_certificate: bool,
}

impl Exchange {
    pub(super) fn new(method: &str, url: &Url, headers: Vec<(String, String)>) -> Self {
        let mut url = url.clone();
        url.set_fragment(None);
        Self { method: method.into(), url, headers, body: None, trusts_any_certificate: false }
    }

    /// At the deadline, if there is one, the response goes on ahead of its body.
    pub(in crate::outside::fetch) async fn perform(&self, deadline: Option<Instant>) -> Fetched {
        let proxy = Proxy::for_url(&self.url)?;
        let server = lock(&SERVERS).entry(self.url.origin()).or_default().clone();
        let turn = server.turns.clone().acquire_owned().await.map_err(io::Error::other)?;

        // What cannot be sent twice never risks a stale connection.
        let is_idempotent =
            is_safe_method(&self.method) || matches!(&*self.method, "PUT" | "DELETE");
        let may_be_stale = is_idempotent && server.keeps_connections.load(Ordering::SeqCst);
        let client = |reuses| Route::new(self, proxy.as_ref(), reuses).client();
        let mut answer = client(is_idempotent)?.execute(self.for_reqwest()?).await;
        if may_be_stale && answer.as_ref().is_err_and(is_hang_up) {
            answer = client(false)?.execute(self.for_reqwest()?).await;
        }
        let answer = answer.map_err(|error| explain(&error, proxy.as_ref()))?;
        let response = self.head_of(&answer);
        let closes =
            response.header("connection").is_some_and(|it| it.eq_ignore_ascii_case("close"));
        server.keeps_connections.fetch_or(is_idempotent && !closes, Ordering::SeqCst);

        if response.status == 101 && headers::get(&self.headers, "upgrade").is_some() {
            let socket = WebSocket::take_over(&self.headers, &response, answer).await?;
            return Ok(Response { rest: Rest::Upgraded(socket), ..response });
        } else if self.method == "HEAD" || matches!(response.status, 101 | 204 | 205 | 304) {
            return Ok(response);
        }
        let sent = Incoming::spawn(|outlet| download(answer, proxy, turn, outlet));
        let body = content_coding::decode(&response, sent);
        Ok(body.gather_into(response, deadline).await)
    }

    fn for_reqwest(&self) -> io::Result<reqwest::Request> {
        let method = Method::from_bytes(self.method.as_bytes()).map_err(io::Error::other)?;
        let mut request = reqwest::Request::new(method, self.url.clone());
        for (name, value) in &self.headers {
            let unfit = || io::Error::other(format!("the header {name} cannot be sent as it is"));
            let key = HeaderName::from_bytes(name.as_bytes()).map_err(|_| unfit())?;
            let value = HeaderValue::from_bytes(&headers::to_bytes(value)).map_err(|_| unfit())?;
            request.headers_mut().try_append(key, value).map_err(|_| unfit())?;
        }
        *request.body_mut() = self.body.clone().map(Into::into);
        Ok(request)
    }

    fn head_of(&self, answer: &reqwest::Response) -> Response {
        // Hyper keeps the server's words only if they are not the usual ones.
        let status_text = match answer.extensions().get::<ReasonPhrase>() {
            Some(words) => headers::from_bytes(words.as_bytes()),
            None => answer.status().canonical_reason().unwrap_or_default().into(),
        };
        let pair = |(name, value): (&HeaderName, &HeaderValue)| {
            (name.to_string(), headers::from_bytes(value.as_bytes()))
        };
        Response {
            status: answer.status().as_u16(),
            status_text,
            headers: answer.headers().iter().map(pair).collect(),
            ..Response::ok(&self.url, "", Vec::new())
        }
    }
}

/// The request has its turn until the body has ended.
async fn download(
    mut answer: reqwest::Response,
    proxy: Option<Proxy>,
    _turn: OwnedSemaphorePermit,
    mut outlet: Outlet,
) {
    loop {
        let chunk = answer.chunk().await.map_err(|error| explain(&error, proxy.as_ref()));
        if !outlet.send(chunk.map(|chunk| chunk.map(Vec::from))) {
            return;
        }
    }
}

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    std::iter::successors(Some(error as &(dyn Error + 'static)), |&error| error.source())
}

fn io_kind(error: &reqwest::Error) -> Option<ErrorKind> {
    causes(error).filter_map(|cause| cause.downcast_ref::<io::Error>()).last().map(io::Error::kind)
}

fn is_hang_up(error: &reqwest::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let mut of_hyper = causes(error).filter_map(|cause| cause.downcast_ref::<hyper::Error>());
    of_hyper.any(|it| it.is_incomplete_message() || it.is_canceled() || it.is_closed())
        || matches!(
            io_kind(error),
            Some(BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof)
        )
}

/// The innermost cause says most, and does not repeat the URL.
fn explain(error: &reqwest::Error, proxy: Option<&Proxy>) -> io::Error {
    let reason = if error.is_timeout() {
        format!("the server was silent for {} s", LONGEST_SILENCE.as_secs())
    } else if error.is_builder() {
        "its URL is too long for HTTP, or has a host that is unfit for it".into()
    } else if io_kind(error) == Some(ErrorKind::ConnectionRefused) {
        "the connection was refused".into()
    } else if is_hang_up(error) {
        "the connection was closed before the whole response had come".into()
    } else {
        causes(error).last().map(ToString::to_string).unwrap_or_default()
    };
    io::Error::other(match proxy {
        Some(proxy) => format!("{reason} (through the proxy that {} names)", proxy.variable),
        None => reason,
    })
}
