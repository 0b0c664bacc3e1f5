//! The ways by which a client comes. Each has threads of its own, so that a slow client holds up no other.

mod pipe;
mod socket;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;

use serde_json::Value;

pub(crate) use self::socket::PRODUCT;
use crate::orders::{Report, SessionKey};

/// What the browser's process acts on, one at a time.
pub(crate) enum Happening {
    /// With the page to which the whole connection is attached, if it is.
    Connected {
        key: SessionKey,
        page: Option<String>,
        send: Box<dyn Fn(String) + Send>,
    },
    Received(SessionKey, Vec<u8>),
    /// With the beginning of the message.
    Oversized(SessionKey, Vec<u8>),
    Disconnected(SessionKey),
    AskedForPages(tokio::sync::oneshot::Sender<Vec<Value>>),
    /// These two are with the context's id.
    Reported(String, Report),
    ContextEnded(String),
    Quit,
}

/// Leads clients to a [`Browser`](crate::Browser).
#[derive(Clone)]
pub struct Entrance(pub(crate) Sender<Happening>);

impl Entrance {
    /// Once the browser has ended, nothing more need happen.
    pub(crate) fn tell(&self, happening: Happening) {
        let _ = self.0.send(happening);
    }

    pub fn close_browser(&self) {
        self.tell(Happening::Quit);
    }
}

pub(crate) fn new_session_key() -> SessionKey {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
