//! A connection that a server has upgraded. Dropping the last handle closes it.
//!
//! <https://websockets.spec.whatwg.org/#websocket-opening-handshake>

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use futures_util::stream::SplitSink;
use futures_util::{SinkExt, StreamExt};
use tokio::sync::{Mutex, mpsc};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message, error::ProtocolError};

use super::{LARGEST_RESPONSE, Response, headers};

/// How long the server has to answer our closing frame.
const CLOSING_TIME: Duration = Duration::from_secs(20);
/// How long it then has to hang up.
const HANG_UP_TIME: Duration = Duration::from_secs(2);
/// More wait in the connection, so that a server cannot fill the memory of a busy page.
const MOST_UNREAD: usize = 64;
const GOING_AWAY: u16 = 1001;
const NO_STATUS: u16 = 1005;

type Stream = WebSocketStream<reqwest::Upgraded>;

#[derive(Debug)]
pub(crate) enum Frame {
    Text(String),
    Binary(Vec<u8>),
    /// With any code, and the reason.
    Close(Option<u16>, String),
}

/// What is heard of a connection. Nothing follows a closing frame, a hang-up or a failure.
#[derive(Debug)]
pub(crate) enum Heard {
    Frame(Frame),
    HangUp,
    Failure(String),
}

#[derive(Clone, Debug)]
pub(crate) struct WebSocket {
    pub(crate) opened: Instant,
    outgoing: mpsc::UnboundedSender<Frame>,
    incoming: Arc<Mutex<mpsc::Receiver<(Heard, Instant)>>>,
    unsent: Arc<AtomicUsize>,
}

pub(super) fn handshake_headers() -> [(String, String); 6] {
    let headers = [
        ("connection", "Upgrade".into()),
        ("pragma", "no-cache".into()),
        ("cache-control", "no-cache".into()),
        ("upgrade", "websocket".into()),
        ("sec-websocket-version", "13".into()),
        ("sec-websocket-key", generate_key()),
    ];
    headers.map(|(name, value)| (name.into(), value))
}

/// Takes the headers that were sent.
///
/// <https://www.rfc-editor.org/rfc/rfc6455#section-4.1>
fn objection(sent: &[(String, String)], response: &Response) -> Option<&'static str> {
    let lists = |list: Option<String>, word: &str| {
        list.unwrap_or_default().split(',').any(|it| it.trim().eq_ignore_ascii_case(word))
    };
    let key = headers::get(sent, "sec-websocket-key").unwrap_or_default();
    let offered = headers::get(sent, "sec-websocket-protocol");
    let is_agreed = match response.header("sec-websocket-protocol") {
        Some(chosen) => offered.is_some_and(|all| all.split(", ").any(|it| it == chosen)),
        None => offered.is_none(),
    };
    if !lists(response.header("upgrade"), "websocket")
        || !lists(response.header("connection"), "upgrade")
    {
        Some("the server switched to another protocol than WebSocket")
    } else if response.header("sec-websocket-accept") != Some(derive_accept_key(key.as_bytes())) {
        Some("the server's Sec-WebSocket-Accept is wrong")
    } else if response.header("sec-websocket-extensions").is_some() {
        Some("the server chose an extension that was not offered")
    } else {
        (!is_agreed).then_some("the server chose none of the subprotocols that were offered")
    }
}

impl WebSocket {
    pub(super) async fn take_over(
        sent: &[(String, String)],
        head: &Response,
        answer: reqwest::Response,
    ) -> io::Result<Self> {
        objection(sent, head).map_or(Ok(()), |reason| Err(io::Error::other(reason)))?;
        let largest = Some(LARGEST_RESPONSE);
        let config = WebSocketConfig::default().max_message_size(largest).max_frame_size(largest);
        let upgraded = answer.upgrade().await.map_err(io::Error::other)?;
        let (sink, mut source) =
            Stream::from_raw_socket(upgraded, Role::Client, Some(config)).await.split();
        let ((outgoing, to_send), (hear, incoming)) =
            (mpsc::unbounded_channel(), mpsc::channel(MOST_UNREAD));
        let unsent = Arc::<AtomicUsize>::default();
        let writing = write(sink, to_send, unsent.clone());
        tokio::spawn(async move {
            let reading = async {
                loop {
                    let frame = match source.next().await {
                        Some(Ok(Message::Text(text))) => Frame::Text(text.as_str().into()),
                        Some(Ok(Message::Binary(bytes))) => Frame::Binary(bytes.into()),
                        Some(Ok(Message::Close(given))) => {
                            // Reading on sends our answer.
                            _ = timeout(HANG_UP_TIME, source.next()).await;
                            let (code, reason) = given.map_or((NO_STATUS, String::new()), |it| {
                                (it.code.into(), it.reason.as_str().into())
                            });
                            return Heard::Frame(Frame::Close(Some(code), reason));
                        }
                        Some(Ok(_)) => continue,
                        None
                        | Some(Err(
                            Error::Io(_)
                            | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake),
                        )) => return Heard::HangUp,
                        Some(Err(cause)) => return Heard::Failure(cause.to_string()),
                    };
                    _ = hear.send((Heard::Frame(frame), Instant::now())).await;
                }
            };
            let last = tokio::select! { last = reading => last, () = writing => Heard::HangUp };
            _ = hear.send((last, Instant::now())).await;
        });
        Ok(Self { opened: Instant::now(), outgoing, incoming: Arc::new(incoming.into()), unsent })
    }

    /// Returns false if too much is waiting already.
    pub(crate) fn send(&self, frame: Frame) -> bool {
        let fits = self.unsent.fetch_add(frame.size(), Ordering::Relaxed) <= LARGEST_RESPONSE;
        if fits {
            _ = self.outgoing.send(frame);
        }
        fits
    }

    pub(crate) fn unsent(&self) -> usize {
        self.unsent.load(Ordering::Relaxed)
    }

    /// Gives how long after the opening it came, too. `None` if nothing comes within `patience`.
    pub(crate) async fn hear(self, patience: Duration) -> Option<(Heard, Duration)> {
        let next =
            timeout(patience, async { self.incoming.lock().await.recv().await }).await.ok()?;
        let (heard, came) = next.unwrap_or((Heard::HangUp, Instant::now()));
        Some((heard, came.saturating_duration_since(self.opened)))
    }
}

impl Frame {
    fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Binary(bytes) => bytes.len(),
            Self::Close(..) => 0,
        }
    }

    fn into_message(self) -> Message {
        match self {
            Self::Text(text) => Message::text(text),
            Self::Binary(bytes) => Message::binary(bytes),
            Self::Close(code, reason) => Message::Close(
                code.map(|code| CloseFrame { code: code.into(), reason: reason.into() }),
            ),
        }
    }
}

/// It ends once the server has had its time to close.
async fn write(
    mut sink: SplitSink<Stream, Message>,
    mut frames: mpsc::UnboundedReceiver<Frame>,
    unsent: Arc<AtomicUsize>,
) {
    loop {
        let frame = frames.recv().await.unwrap_or(Frame::Close(Some(GOING_AWAY), String::new()));
        let (size, is_last) = (frame.size(), matches!(frame, Frame::Close(..)));
        if sink.send(frame.into_message()).await.is_err() || is_last {
            return sleep(CLOSING_TIME).await;
        }
        unsent.fetch_sub(size, Ordering::Relaxed);
    }
}
