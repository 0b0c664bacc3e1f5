//! The playground's server. Any web page can send requests to this machine, so each must have the
//! secret, and none may name another host or come from another origin.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::net::TcpListener;

use super::runs::{LONGEST_CODE, Runs};

const HTML: &str = "text/html; charset=utf-8";

type Answer = Response<Full<Bytes>>;

pub(super) struct Site {
    port: u16,
    secret: String,
    page: Bytes,
    editor: &'static str,
    runs: Runs,
}

fn answer(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Answer {
    let mut answer = Response::new(Full::new(body.into()));
    *answer.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    answer
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    answer
}

fn refusal(status: StatusCode, reason: impl Into<Bytes>) -> Answer {
    answer(status, "text/plain; charset=utf-8", reason)
}

impl Site {
    pub(super) fn new(port: u16, page: String, editor: &'static str) -> Result<Self, String> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| format!("cannot make a secret: {error}"))?;
        let secret = format!("{:032x}", u128::from_be_bytes(bytes));
        Ok(Self { port, secret, page: page.into(), editor, runs: Runs::default() })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// Returns only if it fails.
    pub(super) fn serve(self, listener: std::net::TcpListener) -> io::Error {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
        let Err(error) =
            runtime.and_then(|runtime| runtime.block_on(Arc::new(self).accept(listener)));
        error
    }

    async fn accept(self: Arc<Self>, listener: std::net::TcpListener) -> io::Result<Infallible> {
        listener.set_nonblocking(true)?;
        let listener = TcpListener::from_std(listener)?;
        loop {
            let (stream, site) = (listener.accept().await?.0, self.clone());
            // A connection that is already lost needs no answer.
            let _ = stream.set_nodelay(true);
            let service = service_fn(move |request| {
                let site = site.clone();
                async move { Ok::<_, Infallible>(site.answer(request).await) }
            });
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    }

    fn is_meant_for_us(&self, request: &Request<Incoming>) -> bool {
        let text =
            |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost")
            && port == self.port.to_string()
            && text(header::ORIGIN)
                .is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
    }

    /// It takes as long however much of it is right.
    fn is_secret(&self, given: &str) -> bool {
        let differences =
            given.bytes().zip(self.secret.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.secret.len() && differences == 0
    }

    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Answer {
        if !self.is_meant_for_us(&request) {
            return refusal(
                StatusCode::FORBIDDEN,
                "The playground answers only its own page, on this machine.",
            );
        }
        let path = request.uri().path().trim_start_matches('/').split_once('/');
        let Some((_, name)) = path.filter(|(secret, _)| self.is_secret(secret)) else {
            return answer(StatusCode::FORBIDDEN, HTML, include_str!("locked.html"));
        };
        let work: fn(&Runs, &Value) -> io::Result<Value> = match (request.method(), name) {
            (&Method::GET, "") => return answer(StatusCode::OK, HTML, self.page.clone()),
            (&Method::GET, "editor.js") => {
                return answer(StatusCode::OK, "text/javascript; charset=utf-8", self.editor);
            }
            (&Method::POST, "run") => Runs::run,
            (&Method::POST, "explore") => Runs::explore,
            (&Method::POST, "stop") => Runs::stop,
            _ => return refusal(StatusCode::NOT_FOUND, "There is no such page."),
        };
        // JSON's escapes make the code longer.
        let Ok(body) = Limited::new(request.into_body(), 2 * LONGEST_CODE).collect().await else {
            return refusal(
                StatusCode::PAYLOAD_TOO_LARGE,
                "The playground takes no more than 1 MiB of code.",
            );
        };
        let job = serde_json::from_slice(&body.to_bytes());
        let result = tokio::task::spawn_blocking(move || work(&self.runs, &job?)).await;
        match result.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(result) => answer(StatusCode::OK, "application/json", result.to_string()),
            Err(error) => refusal(StatusCode::BAD_REQUEST, error.to_string()),
        }
    }
}
