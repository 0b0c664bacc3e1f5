//! Requests that wait for a client, which may change, answer or fail them: the domain `Fetch`.

use jsloop::control::{Head, Outgoing, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::forms::describe_request;
use super::{Request, Requests};
use crate::context::target::{State, emit_to};
use crate::orders::SessionKey;
use crate::protocol::{Failure, without_nulls};

type Decide = Box<dyn FnOnce(Verdict) + Send>;
type GiveLogin = Box<dyn FnOnce(Option<[String; 2]>) + Send>;

const UNKNOWN: &str = "Invalid InterceptionId.";

pub(super) enum Wait {
    /// For the clients of a new page, which have yet to say what they want.
    Arrangements(Outgoing, Decide),
    Verdict(SessionKey, Decide),
    Login(SessionKey, GiveLogin),
}

pub(in crate::context) struct Interception {
    pub(in crate::context) patterns: Vec<Pattern>,
    pub(in crate::context) gives_logins: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::context) struct Pattern {
    url_pattern: Option<String>,
    resource_type: Option<String>,
    pub(in crate::context) request_stage: Option<String>,
}

/// Those of `Fetch.continueRequest`.
#[derive(Default)]
pub(in crate::context) struct Changes {
    pub(in crate::context) url: Option<Url>,
    pub(in crate::context) method: Option<String>,
    pub(in crate::context) headers: Option<Vec<(String, String)>>,
    pub(in crate::context) body: Option<Vec<u8>>,
}

/// `*` stands for any characters and `?` for one, unless a backslash comes before.
fn matches(pattern: &str, text: &str) -> bool {
    let (text, mut pattern) = (text.as_bytes(), pattern.bytes());
    // For each length, whether so much of the text matches the pattern so far.
    let mut reached: Vec<_> = (0..=text.len()).map(|length| length == 0).collect();
    while let Some(byte) = pattern.next() {
        if byte == b'*' {
            let first = reached.iter().position(|it| *it).unwrap_or(reached.len());
            reached[first..].fill(true);
            continue;
        }
        let wanted =
            if byte == b'\\' { pattern.next() } else { Some(byte).filter(|it| *it != b'?') };
        reached.rotate_right(1);
        reached[0] = false;
        reached[1..]
            .iter_mut()
            .zip(text)
            .for_each(|(it, byte)| *it &= wanted.is_none_or(|it| it == *byte));
    }
    reached[text.len()]
}

impl Interception {
    fn wants(&self, request: &Request) -> bool {
        self.patterns.iter().any(|Pattern { url_pattern, resource_type, .. }| {
            resource_type.as_ref().is_none_or(|kind| kind == request.kind)
                && url_pattern.as_ref().is_none_or(|it| matches(it, request.outgoing.url.as_str()))
        })
    }
}

fn interception_id(key: u64) -> String {
    format!("interception-job-{key}")
}

impl Requests {
    fn take_wait(
        &mut self,
        id: &str,
        is_fit: fn(&mut Wait) -> bool,
    ) -> Option<(&mut Request, Wait)> {
        let (_, request) = self.open.iter_mut().find(|(key, _)| interception_id(**key) == id)?;
        request.wait.take_if(is_fit).map(|wait| (request, wait))
    }

    fn take_paused(&mut self, id: &str) -> Result<(&mut Request, Decide), Failure> {
        match self.take_wait(id, |wait| matches!(wait, Wait::Verdict(..))) {
            Some((request, Wait::Verdict(_, decide))) => Ok((request, decide)),
            _ => Err(Failure::invalid_parameter("requestId", UNKNOWN)),
        }
    }

    pub(in crate::context) fn resume(&mut self, id: &str, changes: Changes) -> Result<(), Failure> {
        let (Request { outgoing, .. }, decide) = self.take_paused(id)?;
        let is_cookie = |header: &(String, String)| header.0 == "cookie";
        // As in Chromium, cookies come from the jar alone.
        if let Some(mut headers) = changes.headers {
            headers.retain(|header| !is_cookie(header));
            headers.extend(outgoing.headers.iter().find(|it| is_cookie(it)).cloned());
            outgoing.headers = headers;
        }
        changes.method.into_iter().for_each(|method| outgoing.method = method);
        outgoing.body = changes.body.or(outgoing.body.take());
        // The page is not to know of another URL, and another host is not to have its cookies.
        let mut sent =
            Outgoing { url: changes.url.unwrap_or(outgoing.url.clone()), ..outgoing.clone() };
        sent.headers.retain(|header| !is_cookie(header) || sent.url.host() == outgoing.url.host());
        decide(Verdict::Send(sent));
        Ok(())
    }

    pub(in crate::context) fn fulfill(
        &mut self,
        id: &str,
        head: Head,
        body: Vec<u8>,
    ) -> Result<(), Failure> {
        let (request, decide) = self.take_paused(id)?;
        request.is_answered_by_client = true;
        decide(Verdict::Answer(head, body));
        Ok(())
    }

    pub(in crate::context) fn refuse(&mut self, id: &str, error: String) -> Result<(), Failure> {
        self.take_paused(id).map(|(_, decide)| decide(Verdict::Fail(error)))
    }

    pub(in crate::context) fn give_login(
        &mut self,
        id: &str,
        login: Option<[String; 2]>,
    ) -> Result<(), Failure> {
        let Some((_, Wait::Login(_, give))) =
            self.take_wait(id, |wait| matches!(wait, Wait::Login(..)))
        else {
            return Err(Failure::invalid_parameter("requestId", UNKNOWN));
        };
        give(login);
        Ok(())
    }
}

impl State {
    fn is_intercepting(&self, session: SessionKey) -> bool {
        self.sessions.get(&session).is_some_and(|it| it.interception.is_some())
    }

    /// Lets each request go on whose reason to wait has gone.
    pub(in crate::context) fn release_requests(&mut self) {
        let is_arranged = self.is_introduced && !self.sessions.values().any(|it| it.is_awaited);
        let is_free = |request: &Request| match request.wait {
            Some(Wait::Arrangements(..)) => is_arranged,
            Some(Wait::Verdict(session, _) | Wait::Login(session, _)) => {
                !self.is_intercepting(session)
            }
            None => false,
        };
        let free: Vec<_> =
            self.requests.open.iter().filter(|it| is_free(it.1)).map(|it| *it.0).collect();
        for key in free {
            let Some(request) = self.requests.open.get_mut(&key) else { continue };
            match request.wait.take() {
                Some(Wait::Arrangements(outgoing, decide)) => {
                    self.begin_exchange(key, outgoing, decide)
                }
                Some(Wait::Verdict(_, decide)) => decide(Verdict::Send(request.outgoing.clone())),
                Some(Wait::Login(_, give)) => give(None),
                None => {}
            }
        }
    }

    fn begin_exchange(&mut self, key: u64, mut outgoing: Outgoing, decide: Decide) {
        let Some(request) = self.requests.open.get_mut(&key) else { return };
        let extra = self
            .sessions
            .values()
            .flat_map(|it| &it.extra_headers)
            .filter(|_| request.kind != "Preflight");
        for header in extra {
            outgoing.headers.retain(|other| other.0 != header.0);
            outgoing.headers.push(header.clone());
        }
        let before = std::mem::replace(&mut request.outgoing, outgoing.clone());
        let redirect = match request.head.take() {
            // To a client, a second try with a login is still the first.
            Some(Head { status: 401, .. }) => return decide(Verdict::Send(outgoing)),
            head => head.map(|head| (before, head)),
        };
        self.announce(key, redirect);
        let request = &self.requests.open[&key];
        let wants_it = |interception: &Interception| interception.wants(request);
        let Some((&session, _)) =
            self.sessions.iter().find(|it| it.1.interception.as_ref().is_some_and(wants_it))
        else {
            self.requests.open.entry(key).and_modify(|it| it.is_answered_by_client = false);
            return decide(Verdict::Send(outgoing));
        };
        emit_to(session, "Fetch.requestPaused", &self.describe_pause(key));
        let wait = Some(Wait::Verdict(session, decide));
        self.requests
            .open
            .entry(key)
            .and_modify(|it| (it.wait, it.is_answered_by_client) = (wait, false));
    }

    fn describe_pause(&self, key: u64) -> Value {
        let request = &self.requests.open[&key];
        without_nulls(json!({
            "requestId": interception_id(key),
            "networkId": request.id,
            "frameId": self.frames.get(&request.frame).map(|frame| &frame.id),
            "request": describe_request(&request.outgoing),
            "resourceType": request.kind,
        }))
    }

    pub(super) fn ask_for_login(&mut self, key: u64, realm: &str, give: GiveLogin) {
        let mut sessions = self.sessions.iter();
        let Some((&session, _)) =
            sessions.find(|it| it.1.interception.as_ref().is_some_and(|it| it.gives_logins))
        else {
            return give(None);
        };
        let (mut params, origin) =
            (self.describe_pause(key), self.requests.open[&key].outgoing.url.origin());
        params["authChallenge"] = json!({ "source": "Server", "origin": origin.ascii_serialization(), "scheme": "basic", "realm": realm });
        emit_to(session, "Fetch.authRequired", &params);
        self.requests.open.entry(key).and_modify(|it| it.wait = Some(Wait::Login(session, give)));
    }
}
