//! One window, with the sessions that are attached to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::Sender;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use indexmap::IndexMap;
use jsloop::Viewport;
use jsloop::control::{Binding, InitScript};
use serde_json::{Value, json};

use super::frames::Frame;
use super::outlet::report;
use super::requests::{Interception, Requests};
use super::tab::Tab;
use crate::orders::{Report, SessionKey};
use crate::protocol::{event, lock};

/// A message on a WebSocket need not have one, and that of a client looks like any command.
const TIME_FOR_REPLY: Duration = Duration::from_secs(2);

pub(super) struct Target {
    pub(super) id: String,
    /// The page's number for its top-level frame.
    pub(super) window: u64,
    pub(super) tab: Arc<Tab>,
    state: Mutex<State>,
}

/// A kind of event, which a session gets once it has asked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Drags,
    FileChoosers,
    Lifecycle,
    Log,
    Network,
    Page,
    Runtime,
}

#[derive(Default)]
pub(super) struct Session {
    pub(super) topics: BTreeSet<Topic>,
    /// Whether the page's requests wait until it has made its arrangements.
    pub(super) is_awaited: bool,
    pub(super) bindings: Vec<Binding>,
    /// By their identifiers.
    pub(super) scripts: IndexMap<String, InitScript>,
    pub(super) interception: Option<Interception>,
    pub(super) extra_headers: Vec<(String, String)>,
}

/// Events are sent while this is locked, so that they keep their order.
pub(super) struct State {
    pub(super) id: String,
    pub(super) sessions: BTreeMap<SessionKey, Session>,
    pub(super) is_introduced: bool,
    /// A parent stands before its children.
    pub(super) frames: IndexMap<u64, Frame>,
    pub(super) requests: Requests,
    /// When the page last called a client, or sent on a WebSocket that has been silent since.
    pub(super) asked_at: Option<Instant>,
    pub(super) dialog: Option<Sender<jsloop::Answer>>,
    pub(super) window: Viewport,
    /// It takes the place of the window's. A side or a scale of zero does not.
    pub(super) emulated: (u32, u32, f64),
}

impl Target {
    pub(super) fn new(id: String, window: u64, tab: Arc<Tab>) -> Self {
        let state = State {
            id: id.clone(),
            sessions: BTreeMap::new(),
            is_introduced: false,
            frames: [(window, Frame::new(id.clone(), None))].into(),
            requests: Requests::default(),
            asked_at: None,
            dialog: None,
            window: tab.context.settings.options.viewport,
            emulated: Default::default(),
        };
        Self { id, window, tab, state: Mutex::new(state) }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }
}

impl State {
    pub(super) fn attach(&mut self, session: SessionKey, waits: bool) {
        self.sessions.insert(session, Session { is_awaited: waits, ..Session::default() });
    }

    pub(super) fn detach(&mut self, session: SessionKey) {
        self.sessions.remove(&session);
        self.release_requests();
        if !self.is_heard(Topic::Page) {
            self.dismiss_dialog();
        }
    }

    pub(super) fn note_introduction(&mut self) {
        self.is_introduced = true;
        self.release_requests();
    }

    pub(super) fn awaits_network(&self) -> bool {
        self.requests.awaits_any()
            || self.frames.values().any(|frame| frame.navigation.is_some())
            || self.frames.first().is_some_and(|(_, top)| top.is_about_to_be_idle())
            || self.asked_at.is_some_and(|time| time.elapsed() < TIME_FOR_REPLY)
    }

    pub(super) fn dismiss_dialog(&mut self) {
        self.dialog = None;
    }

    pub(super) fn is_heard(&self, topic: Topic) -> bool {
        self.sessions.values().any(|session| session.topics.contains(&topic))
    }

    /// An error of the browser's own in the console. Many a suite fails on any.
    pub(super) fn log_error(&self, source: &str, text: &str, url: &str) {
        let entry = json!({ "source": source, "level": "error", "text": text, "url": url, "timestamp": wall_time() * 1000.0 });
        self.emit(Topic::Log, "Log.entryAdded", json!({ "entry": entry }));
    }

    pub(super) fn emit(&self, topic: Topic, method: &str, params: Value) {
        let listeners = self.sessions.iter().filter(|(_, session)| session.topics.contains(&topic));
        listeners.for_each(|(session, _)| emit_to(*session, method, &params));
    }
}

pub(super) fn emit_to(session: SessionKey, method: &str, params: &Value) {
    report(&Report::Message { session, id: None, text: event(method, params) });
}

/// In seconds, from no time in particular.
pub(super) fn timestamp() -> f64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_secs_f64()
}

/// In seconds from the Unix epoch.
pub(super) fn wall_time() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}
