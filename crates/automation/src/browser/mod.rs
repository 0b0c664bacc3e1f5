//! The process that clients talk to. It keeps the sessions and the list of pages, and passes each
//! page's commands on to the process of its context.

mod commands;
mod contexts;
mod sessions;
mod targets;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use self::contexts::Context;
use self::sessions::{Session, Subject};
use self::targets::Target;
use crate::orders::{Audience, Report, SessionKey};
use crate::protocol::{Envelope, Failure, new_id, reply};
use crate::transport::{Entrance, Happening};

/// For the contexts to save their reports, before they are killed.
const CLOSING_TIME: Duration = Duration::from_secs(20);

/// For the last messages to reach the clients.
const PARTING_TIME: Duration = Duration::from_millis(10);

pub struct BrowserSettings {
    /// Makes the command for a process that calls [`run_context`](crate::run_context).
    pub context_command: Box<dyn Fn() -> Command>,
    pub first_pages: Vec<String>,
    /// In CSS pixels.
    pub window: (u32, u32),
    pub say: fn(Audience, &str),
}

pub struct Browser {
    settings: BrowserSettings,
    id: String,
    entrance: Entrance,
    happenings: Receiver<Happening>,
    connections: HashMap<SessionKey, Box<dyn Fn(String) + Send>>,
    sessions: BTreeMap<SessionKey, Session>,
    /// By the ids of their pages.
    targets: IndexMap<String, Target>,
    /// The default one is the first.
    contexts: IndexMap<String, Context>,
    said: HashSet<String>,
    is_closing: bool,
}

impl Browser {
    pub fn new(settings: BrowserSettings) -> Self {
        let (sender, happenings) = channel();
        Self {
            settings,
            id: new_id(),
            entrance: Entrance(sender),
            happenings,
            connections: HashMap::new(),
            sessions: BTreeMap::new(),
            targets: IndexMap::new(),
            contexts: [(new_id(), Context::default())].into(),
            said: HashSet::new(),
            is_closing: false,
        }
    }

    pub fn entrance(&self) -> Entrance {
        self.entrance.clone()
    }

    /// Returns when the browser has been closed, and its processes have ended.
    pub fn run(mut self) {
        for url in std::mem::take(&mut self.settings.first_pages) {
            if let Err(problem) = self.open_page(&self.default_context(), url, true) {
                self.say(Audience::Log, problem);
            }
        }
        while let Some(happening) =
            (!self.is_closing).then(|| self.happenings.recv().ok()).flatten()
        {
            self.take(happening);
        }
        self.contexts.values_mut().for_each(Context::ask_to_end);
        let deadline = Instant::now() + CLOSING_TIME;
        while self.contexts.values().any(Context::is_running) {
            match self.happenings.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(happening @ (Happening::Reported(..) | Happening::ContextEnded(_))) => {
                    self.take(happening)
                }
                Ok(_) => {}
                Err(_) => break,
            }
        }
        drop(self);
        std::thread::sleep(PARTING_TIME);
    }

    fn take(&mut self, happening: Happening) {
        match happening {
            Happening::Connected { key, page, send } => {
                self.connections.insert(key, send);
                self.add_session(
                    key,
                    Session::new(key, page.map_or(Subject::Browser, Subject::Page)),
                    false,
                );
            }
            Happening::Received(connection, bytes) => self.receive(connection, bytes),
            Happening::Oversized(connection, beginning) => {
                self.send(connection, reply(id_at_start_of(&beginning), Err(Failure::oversized())));
            }
            Happening::Disconnected(connection) => {
                self.connections.remove(&connection);
                self.detach(connection);
            }
            Happening::AskedForPages(answer) => {
                let _ = answer.send(
                    self.targets
                        .keys()
                        .filter_map(|id| self.info(&Subject::Page(id.clone())))
                        .collect(),
                );
            }
            Happening::Reported(context, report) => self.take_report(&context, report),
            Happening::ContextEnded(context) => self.note_end_of(&context),
            Happening::Quit => self.is_closing = true,
        }
    }

    fn receive(&mut self, connection: SessionKey, bytes: Vec<u8>) {
        let read = |message: String| {
            Ok((serde_json::from_str(&message).map_err(Failure::unreadable)?, message))
        };
        let (Envelope { id, method, session_id }, message) =
            match String::from_utf8(bytes).map_err(Failure::unreadable).and_then(read) {
                Ok(parts) => parts,
                Err(failure) => return self.send(connection, reply(None, Err(failure))),
            };
        let Some(session) = self.session_named(connection, session_id.as_deref()) else {
            return self.send(connection, reply(id, Err(Failure::unknown_session())));
        };
        match (id, method) {
            (Some(id), Some(method)) => self.obey(session, id, method, message),
            _ => {
                let failure = Failure::invalid_request(
                    "A message must have an integer 'id' and a string 'method'",
                );
                self.send(session, reply(id, Err(failure)));
            }
        }
    }

    fn take_report(&mut self, context: &str, report: Report) {
        match report {
            Report::Message { session, id, text } => {
                // A crash may have answered it already.
                let is_awaited = |id| {
                    self.sessions
                        .get_mut(&session)
                        .is_some_and(|it| it.passed_on.remove(&id).is_some())
                };
                if id.is_none_or(is_awaited) {
                    self.send(session, text);
                }
            }
            Report::Opened { target, opener } => {
                self.add_target(
                    target,
                    Target::new(context, String::new(), Some(opener), self.settings.window),
                );
            }
            Report::Changed { target, url, title } => self.note_change(&target, url, title),
            Report::Crashed { target } => self.note_crash(&target),
            Report::Closed { target } => self.remove_target(&target),
            Report::Notice(audience, text) => self.say(audience, text),
        }
    }

    /// A suite would hear the same from every page.
    fn say(&mut self, audience: Audience, text: String) {
        const MOST_REMEMBERED: usize = 10_000;
        if self.said.len() >= MOST_REMEMBERED {
            self.said.clear();
        }
        if audience == Audience::Record || self.said.insert(text.clone()) {
            (self.settings.say)(audience, &text);
        }
    }
}

/// Most clients put it first.
fn id_at_start_of(message: &[u8]) -> Option<i64> {
    let rest = message.strip_prefix(br#"{"id":"#)?.trim_ascii_start();
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&rest[..digits]).ok()?.parse().ok()
}
