//! The port, with its WebSocket and its `/json` pages.
//!
//! A client can read local files, and any web page can send requests to this machine. So no request
//! may name another host, as one does whose name has been rebound, and no WebSocket may come from a page.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};
use url::{Host, Url};

use super::{Entrance, Happening, new_session_key};
use crate::protocol::{Failure, LARGEST_MESSAGE, new_id, reply};

pub(crate) const PRODUCT: &str = concat!("jsloop/", env!("CARGO_PKG_VERSION"));

/// For a client to finish sending a message that is too large, and to read why it is cut off.
const PARTING_TIME: Duration = Duration::from_secs(5);

type Answer = Response<Full<Bytes>>;

struct Server {
    entrance: Entrance,
    address: SocketAddr,
    /// That of the whole browser's WebSocket.
    path: String,
}

impl Entrance {
    /// Listens on loopback. Returns the address of the browser's WebSocket.
    pub fn listen(&self, port: u16) -> io::Result<Url> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)))?;
        let path = format!("/devtools/browser/{}", new_id().to_lowercase());
        let server =
            Arc::new(Server { entrance: self.clone(), address: listener.local_addr()?, path });
        let address = Url::parse(&server.socket_at(&server.path)).map_err(io::Error::other)?;
        std::thread::spawn(move || runtime.block_on(server.accept(listener)));
        Ok(address)
    }
}

fn answer(status: StatusCode, kind: &'static str, body: String) -> Answer {
    let mut answer = Response::new(Full::new(body.into()));
    *answer.status_mut() = status;
    answer.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    answer
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    answer
}

fn refusal(status: StatusCode, reason: &str) -> Answer {
    answer(status, "text/plain; charset=utf-8", format!("{reason}\n"))
}

fn in_json(value: Value) -> Answer {
    answer(StatusCode::OK, "application/json; charset=utf-8", format!("{value:#}\n"))
}

fn names_loopback(request: &Request<Incoming>) -> bool {
    let is_loopback = |value: &HeaderValue| {
        let authority = value.to_str().ok()?.parse::<hyper::http::uri::Authority>().ok()?;
        let is_loopback = match Host::parse(authority.host()).ok()? {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        };
        Some(is_loopback && !authority.as_str().contains('@'))
    };
    let hosts = Vec::from_iter(request.headers().get_all(header::HOST));
    matches!(hosts[..], [host] if is_loopback(host) == Some(true))
}

impl Server {
    fn socket_at(&self, path: &str) -> String {
        format!("ws://{}{path}", self.address)
    }

    async fn accept(self: Arc<Self>, listener: TcpListener) {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of files until some client leaves.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let (server, _) = (self.clone(), stream.set_nodelay(true));
            let service = service_fn(move |request| {
                let server = server.clone();
                async move { Ok::<_, Infallible>(server.answer(request).await) }
            });
            tokio::spawn(
                http1::Builder::new()
                    .serve_connection(TokioIo::new(stream), service)
                    .with_upgrades(),
            );
        }
    }

    async fn pages(&self) -> Vec<Value> {
        let (sender, pages) = oneshot::channel();
        self.entrance.tell(Happening::AskedForPages(sender));
        pages.await.unwrap_or_default()
    }

    async fn answer(&self, request: Request<Incoming>) -> Answer {
        if !names_loopback(&request) {
            return refusal(
                StatusCode::FORBIDDEN,
                "The Host header must be localhost or a loopback address.",
            );
        } else if request.headers().contains_key(header::ORIGIN) {
            return refusal(
                StatusCode::FORBIDDEN,
                "A request that has an Origin may be a web page's, and is refused.",
            );
        }
        let path = request.uri().path().trim_end_matches('/').to_owned();
        match (&*path, path.strip_prefix("/devtools/page/")) {
            ("/json/version", _) => in_json(json!({
                "Browser": PRODUCT,
                "Protocol-Version": "1.3",
                "User-Agent": jsloop::control::USER_AGENT,
                "webSocketDebuggerUrl": self.socket_at(&self.path),
            })),
            ("/json" | "/json/list", _) => {
                let entry = |page: &Value| {
                    let id = page["targetId"].as_str().unwrap_or_default();
                    let socket = self.socket_at(&format!("/devtools/page/{id}"));
                    json!({ "id": id, "type": "page", "title": page["title"], "url": page["url"], "webSocketDebuggerUrl": socket })
                };
                in_json(self.pages().await.iter().map(entry).collect())
            }
            (_, Some(id)) if self.pages().await.iter().any(|page| page["targetId"] == id) => {
                self.upgrade(request, Some(id.into()))
            }
            _ if path == self.path => self.upgrade(request, None),
            _ => refusal(
                StatusCode::NOT_FOUND,
                "There is no such page. /json/version has the WebSocket's address.",
            ),
        }
    }

    fn upgrade(&self, request: Request<Incoming>, page: Option<String>) -> Answer {
        let key = request.headers().get(header::SEC_WEBSOCKET_KEY);
        let accept =
            key.and_then(|key| HeaderValue::try_from(derive_accept_key(key.as_bytes())).ok());
        let Some(accept) = accept else {
            return refusal(StatusCode::BAD_REQUEST, "That address is a WebSocket's.");
        };
        let entrance = self.entrance.clone();
        tokio::spawn(async move {
            if let Ok(stream) = hyper::upgrade::on(request).await {
                converse(entrance, TokioIo::new(stream), page).await;
            }
        });
        let mut answer = Answer::default();
        *answer.status_mut() = StatusCode::SWITCHING_PROTOCOLS;
        answer.headers_mut().extend([
            (header::CONNECTION, HeaderValue::from_static("Upgrade")),
            (header::UPGRADE, HeaderValue::from_static("websocket")),
            (header::SEC_WEBSOCKET_ACCEPT, accept),
        ]);
        answer
    }
}

async fn converse(
    entrance: Entrance,
    stream: impl AsyncRead + AsyncWrite + Unpin,
    page: Option<String>,
) {
    let limit = Some(LARGEST_MESSAGE);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await;
    let (key, (sender, mut outgoing)) = (new_session_key(), mpsc::unbounded_channel::<String>());
    entrance.tell(Happening::Connected {
        key,
        page,
        send: Box::new(move |text| drop(sender.send(text))),
    });
    // A stream of frames cannot be taken up again after one that is unfit.
    let failure = loop {
        tokio::select! {
            text = outgoing.recv() => {
                let Some(text) = text else { break None };
                if socket.send(text.into()).await.is_err() {
                    break None;
                }
            }
            incoming = socket.next() => match incoming {
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                    entrance.tell(Happening::Received(key, message.into_data().into()));
                }
                Some(Ok(_)) => {}
                Some(Err(Error::Capacity(_))) => break Some(Failure::oversized()),
                Some(Err(problem @ Error::Utf8(_))) => break Some(Failure::unreadable(problem)),
                Some(Err(_)) | None => break None,
            },
        }
    };
    entrance.tell(Happening::Disconnected(key));
    let part = async {
        if let Some(failure) = failure {
            socket.send(reply(None, Err(failure)).into()).await.ok()?;
        }
        socket.close(None).await.ok()?;
        socket.get_mut().shutdown().await.ok()?;
        tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await.ok()
    };
    let _ = tokio::time::timeout(PARTING_TIME, part).await;
}
