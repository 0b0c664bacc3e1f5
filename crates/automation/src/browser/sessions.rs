//! Sessions: who is attached to what, and where their messages go.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Browser;
use crate::orders::{Audience, Order, SessionKey};
use crate::protocol::{Outcome, event, new_id, reply};
use crate::transport::new_session_key;

/// A page and its tab are two targets. Both are named here by the page's id.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Subject {
    Browser,
    Tab(String),
    Page(String),
}

impl Subject {
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Browser => "browser",
            Self::Tab(_) => "tab",
            Self::Page(_) => "page",
        }
    }

    pub(super) fn page(&self) -> Option<&str> {
        match self {
            Self::Browser => None,
            Self::Tab(page) | Self::Page(page) => Some(page),
        }
    }
}

#[derive(Clone, Deserialize)]
struct Rule {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    exclude: bool,
}

/// <https://chromedevtools.github.io/devtools-protocol/tot/Target/#type-TargetFilter>
#[derive(Clone, Default, Deserialize)]
pub(super) struct Filter(Option<Vec<Rule>>);

impl Filter {
    pub(super) fn admits(&self, subject: &Subject) -> bool {
        let Some(rules) = &self.0 else { return matches!(subject, Subject::Page(_)) };
        let is_for_it = |rule: &&Rule| rule.kind.as_ref().is_none_or(|kind| kind == subject.kind());
        rules.iter().find(is_for_it).is_some_and(|rule| !rule.exclude)
    }
}

pub(super) struct Session {
    connection: SessionKey,
    /// These two are `None` for that of a whole connection.
    name: Option<String>,
    pub(super) parent: Option<SessionKey>,
    pub(super) subject: Subject,
    /// With whether a new page is to wait for it.
    pub(super) attaches: Option<(Filter, bool)>,
    pub(super) discovers: Option<Filter>,
    /// The commands that a context has yet to answer, each with the id of that.
    pub(super) passed_on: HashMap<i64, String>,
}

impl Session {
    pub(super) fn new(connection: SessionKey, subject: Subject) -> Self {
        Self {
            connection,
            name: None,
            parent: None,
            subject,
            attaches: None,
            discovers: None,
            passed_on: HashMap::new(),
        }
    }
}

impl Browser {
    pub(super) fn session_named(
        &self,
        connection: SessionKey,
        name: Option<&str>,
    ) -> Option<SessionKey> {
        let connection = self.sessions.get(&connection)?.connection;
        let name = name.filter(|name| !name.is_empty());
        self.sessions_where(|it| it.connection == connection && it.name.as_deref() == name).pop()
    }

    pub(super) fn sessions_where(&self, test: impl Fn(&Session) -> bool) -> Vec<SessionKey> {
        self.sessions.iter().filter(|(_, session)| test(session)).map(|(key, _)| *key).collect()
    }

    /// Takes an object in JSON.
    pub(super) fn send(&self, key: SessionKey, mut text: String) {
        let Some(session) = self.sessions.get(&key) else { return };
        if let Some(name) = &session.name {
            text.pop();
            text += &format!(r#","sessionId":"{name}"}}"#);
        }
        if let Some(send) = self.connections.get(&session.connection) {
            send(text);
        }
    }

    pub(super) fn emit(&self, session: SessionKey, method: &str, params: Value) {
        self.send(session, event(method, &params));
    }

    pub(super) fn answer(&mut self, session: SessionKey, id: i64, mut outcome: Outcome) {
        if let Some(notice) = outcome.as_mut().err().and_then(|failure| failure.notice.take()) {
            self.say(Audience::Log, notice);
        }
        self.send(session, reply(Some(id), outcome));
    }

    pub(super) fn add_session(&mut self, key: SessionKey, session: Session, waits: bool) {
        if let Subject::Page(target) = &session.subject {
            self.order_for_page(
                target,
                Order::Attach { target: target.clone(), session: key, waits },
            );
        }
        self.sessions.insert(key, session);
    }

    /// Returns the new session's name.
    pub(super) fn attach(
        &mut self,
        parent: SessionKey,
        subject: Subject,
        waits: bool,
    ) -> Option<String> {
        let (name, connection) = (new_id(), self.sessions.get(&parent)?.connection);
        let session = Session {
            name: Some(name.clone()),
            parent: Some(parent),
            ..Session::new(connection, subject.clone())
        };
        self.add_session(new_session_key(), session, waits);
        let params = json!({ "sessionId": name, "targetInfo": self.info(&subject), "waitingForDebugger": waits });
        self.emit(parent, "Target.attachedToTarget", params);
        Some(name)
    }

    /// Its own sessions go with it, and so do the contexts that were to.
    pub(super) fn detach(&mut self, key: SessionKey) {
        self.sessions_where(|it| it.parent == Some(key))
            .into_iter()
            .for_each(|child| self.detach(child));
        let Some(Session { name, parent, subject, .. }) = self.sessions.remove(&key) else {
            return;
        };
        if let Subject::Page(target) = &subject {
            self.order_for_page(target, Order::Detach { session: key });
        }
        match parent {
            Some(parent) => {
                let params = json!({ "sessionId": name, "targetId": self.id_of(&subject) });
                self.emit(parent, "Target.detachedFromTarget", params);
            }
            None => drop(self.connections.remove(&key)),
        }
        let owned = self.contexts.iter().filter(|(_, context)| context.owner == Some(key));
        for context in owned.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.dispose(&context, None);
        }
    }

    /// Answers the commands that wait for a process which will not.
    pub(super) fn fail_passed_on(
        &mut self,
        reason: &str,
        is_lost: impl Fn(&Subject, &str) -> bool,
    ) {
        let mut lost = Vec::new();
        for (key, Session { subject, passed_on, .. }) in &mut self.sessions {
            lost.extend(
                passed_on
                    .extract_if(|_, context| is_lost(subject, context))
                    .map(|(id, _)| (*key, id)),
            );
        }
        lost.into_iter().for_each(|(session, id)| self.answer(session, id, Err(reason.into())));
    }
}
