//! Between a page and a program that drives it, such as a test runner. It is no part of the stable API.

use std::fmt::Debug;
use std::sync::Arc;

pub use jsloop_render::Preferences;
use serde_json::Value;

pub use super::fetch::CookieRecord;
pub use super::fetch::tap::{Head, Outgoing, Tap, Verdict};
use super::remote::Answer;

/// What a page and its servers are told, unless a [`Persona`] says otherwise.
pub const USER_AGENT: &str = "Mozilla/5.0 (X11; Linux x86_64) jsloop";
pub(crate) const LANGUAGES: &str = "en-US,en;q=0.9";

/// The name that errors and the views give to the driver's own scripts.
pub(crate) const DRIVER_S_FILE: &str = "<test>";

/// A navigable, with the top-level one that it is in. The page's own is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seat {
    pub window: u64,
    pub frame: u64,
}

/// Its methods are called on any of the page's threads.
pub trait Controller: Debug + Send + Sync {
    fn tell(&self, seat: Seat, news: News);

    /// Blocks until the dialog is answered. Its kind is the name of the function or the event.
    fn ask(&self, seat: Seat, kind: &str, message: &str, default: &str) -> Answer;

    fn persona(&self) -> Arc<Persona>;

    /// Whether a document of this origin may read the clipboard, and write to it unasked.
    fn grants_clipboard(&self, origin: &str) -> bool;

    fn preparation(&self, seat: Seat) -> Preparation;

    /// For a request that is about to begin. Its kind is one of the DevTools protocol's resource types.
    fn tap(&self, seat: Seat, kind: &'static str, request: Outgoing) -> Arc<dyn Tap>;
}

/// What the page is told of its browser and its user.
#[derive(Clone, Debug, Default)]
pub struct Persona {
    pub user_agent: Option<String>,
    /// As in the header `Accept-Language`.
    pub languages: Option<String>,
    pub locale: Option<String>,
    pub time_zone: Option<jiff::tz::TimeZone>,
    pub preferences: Preferences,
    /// In CSS pixels.
    pub screen: Option<(u32, u32)>,
    pub is_offline: bool,
    pub trusts_any_certificate: bool,
    pub ignores_security_policies: bool,
}

/// What each new document gets before its own scripts run.
#[derive(Clone, Debug, Default)]
pub struct Preparation {
    pub bindings: Vec<Binding>,
    pub scripts: Vec<InitScript>,
}

/// A global function that passes a text to the driver.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    /// With none, every world has it.
    pub world: Option<String>,
}

#[derive(Clone, Debug)]
pub struct InitScript {
    pub text: Arc<str>,
    /// Empty for the page's own.
    pub world: String,
}

/// Values, stacks and exceptions are in the forms of the DevTools protocol.
#[derive(Debug)]
pub enum News {
    /// The seat is the opener's.
    WindowOpened {
        window: u64,
    },
    /// The seat is its parent's.
    FrameAttached {
        frame: u64,
    },
    /// An iframe has been removed, or a window closed.
    Destroyed,
    NavigationStarted {
        url: String,
    },
    /// The document stays as it was.
    NavigationAbandoned,
    Committed(Commit),
    /// The document has another URL.
    Moved {
        url: String,
    },
    /// `document.open` has made it load again.
    Reopened,
    ContentLoaded,
    Loaded {
        title: String,
    },
    /// It is the page's own world if it has no name.
    WorldOpened {
        id: u64,
        name: String,
    },
    WorldClosed {
        id: u64,
    },
    /// A worker's line has no world.
    Logged {
        world: Option<u64>,
        kind: &'static str,
        arguments: Vec<Value>,
        stack: Value,
    },
    Thrown {
        details: Value,
    },
    BindingCalled {
        world: u64,
        name: String,
        payload: String,
    },
    FilesAskedFor {
        node: u64,
        is_multiple: bool,
    },
    /// In a shuffled run, the response from the first URL has come after that from the second.
    Overtaken {
        earlier: String,
        later: String,
    },
    /// The page has begun to open a WebSocket, or has sent on one.
    SocketAsked,
    SocketAnswered,
    /// A Content Security Policy has been broken.
    Violation {
        text: String,
    },
    /// jsloop has done otherwise than a browser would.
    Lack(String),
}

#[derive(Debug)]
pub struct Commit {
    pub url: String,
    pub origin: String,
    /// The navigable's.
    pub name: String,
    pub is_initial_blank: bool,
    /// Why the document could not be had, if this one stands in for it.
    pub failure: Option<String>,
}
