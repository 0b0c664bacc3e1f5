//! A window's requests, and the events of the domain `Network`.
//!
//! As in Chromium, a client hears of a response when the page gets it, and not when it comes. So a
//! test that has waited for one can rely on it, even where shuffling holds it back.

mod forms;
mod interception;
mod tap;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use jsloop::control::{Head, Outgoing};
use serde_json::json;
use url::Position;

pub(super) use self::forms::{ABORTED, network_error};
use self::forms::{
    describe_request, describe_response, head_as_text, headers_in_json, request_headers_in_json,
};
use self::interception::Wait;
pub(super) use self::interception::{Changes, Interception, Pattern};
pub(super) use self::tap::RequestTap;
use super::target::{State, Topic, timestamp, wall_time};
use crate::protocol::without_nulls;

/// In bytes, of all that are kept for `Network.getResponseBody`. The oldest give way.
const MOST_KEPT: usize = 100 << 20;

#[derive(Default)]
pub(super) struct Requests {
    /// Those that have yet to end, oldest first.
    open: BTreeMap<u64, Request>,
    count: u64,
    /// By the ids of their requests.
    bodies: IndexMap<String, Vec<u8>>,
    size_of_bodies: usize,
}

struct Request {
    id: String,
    frame: u64,
    loader: String,
    kind: &'static str,
    /// That of its latest exchange.
    outgoing: Outgoing,
    wait: Option<Wait>,
    is_announced: bool,
    /// That of its latest exchange, until the clients have been told.
    head: Option<Head>,
    is_answered_by_client: bool,
    /// `None` if it is too large to keep.
    body: Option<Vec<u8>>,
    /// Of the body so far, once decoded.
    size: usize,
    /// What `Content-Length` says.
    declared_size: Option<usize>,
    size_of_head: usize,
    /// With the reason, if it has failed.
    end: Option<Result<(), String>>,
    is_delivered: bool,
    /// A navigation's request ends only once its document is there.
    awaits_commit: bool,
}

/// Among the bodies that are kept.
fn name_of_sent(id: &str) -> String {
    format!("sent by {id}")
}

impl Request {
    fn has_crossed_wire(&self) -> bool {
        !self.is_answered_by_client && self.outgoing.url.scheme().starts_with("http")
    }
}

impl Requests {
    pub(super) fn count_for(&self, frame: u64) -> usize {
        self.open.values().filter(|request| request.frame == frame).count()
    }

    /// A stream whose head the page has may go on for ever.
    pub(super) fn awaits_any(&self) -> bool {
        self.open.values().any(|request| !request.is_delivered && request.end.is_none())
    }

    pub(super) fn body_of(&self, id: &str) -> Option<&[u8]> {
        self.bodies.get(id).map(Vec::as_slice)
    }

    pub(super) fn body_sent_by(&self, id: &str) -> Option<&[u8]> {
        let open = self.open.values().find(|request| request.id == id);
        open.map_or_else(
            || self.body_of(&name_of_sent(id)),
            |request| request.outgoing.body.as_deref(),
        )
    }

    pub(super) fn forget_bodies(&mut self) {
        (self.bodies, self.size_of_bodies) = Default::default();
    }

    fn keep_body(&mut self, id: String, body: Vec<u8>) {
        self.size_of_bodies += body.len();
        self.bodies.insert(id, body);
        while self.size_of_bodies > MOST_KEPT
            && let Some((_, oldest)) = self.bodies.shift_remove_index(0)
        {
            self.size_of_bodies -= oldest.len();
        }
    }

    fn key_of(&self, id: &str) -> Option<u64> {
        self.open.iter().find(|(_, request)| request.id == id).map(|(key, _)| *key)
    }
}

impl State {
    /// Returns its key.
    fn open_request(&mut self, frame: u64, kind: &'static str, outgoing: Outgoing) -> u64 {
        self.requests.count += 1;
        let (key, own) = (self.requests.count, self.frames.get(&frame));
        let navigation = own.and_then(|it| it.navigation.as_ref()).filter(|_| kind == "Document");
        let navigation = navigation.map(|it| it.loader.clone());
        let request = Request {
            awaits_commit: navigation.is_some(),
            id: navigation.clone().unwrap_or_else(|| format!("{}.{key}", &self.id[..8])),
            loader: navigation.or(own.map(|it| it.loader.clone())).unwrap_or_default(),
            frame,
            kind,
            outgoing,
            wait: None,
            is_announced: false,
            head: None,
            is_answered_by_client: false,
            body: Some(Vec::new()),
            size: 0,
            declared_size: None,
            size_of_head: 0,
            end: None,
            is_delivered: false,
        };
        self.requests.open.insert(key, request);
        self.look_for_quiet();
        key
    }

    /// Chromium gives a preflight no frame, and so Playwright does not show it.
    fn frame_id_of(&self, request: &Request) -> Option<&str> {
        self.frames
            .get(&request.frame)
            .filter(|_| request.kind != "Preflight")
            .map(|it| it.id.as_str())
    }

    /// `redirect` is the exchange that has led to this one.
    fn announce(&mut self, key: u64, redirect: Option<(Outgoing, Head)>) {
        self.requests.open.entry(key).and_modify(|request| request.is_announced = true);
        let request = &self.requests.open[&key];
        let has_extra_info =
            redirect.as_ref().is_some_and(|(sent, head)| self.tell_extra_info(request, sent, head));
        let params = json!({
            "requestId": request.id,
            "loaderId": request.loader,
            "frameId": self.frame_id_of(request),
            "documentURL": self.frames.get(&request.frame).map_or("", |frame| frame.url()),
            "request": describe_request(&request.outgoing),
            "type": request.kind,
            "initiator": { "type": if request.kind == "Preflight" { "preflight" } else { "other" } },
            "redirectResponse": redirect.map(|(sent, head)| describe_response(&sent, &head)),
            "redirectHasExtraInfo": has_extra_info,
            "timestamp": timestamp(),
            "wallTime": wall_time(),
        });
        self.emit(Topic::Network, "Network.requestWillBeSent", without_nulls(params));
    }

    /// Returns whether there is any: the headers as they crossed the wire.
    fn tell_extra_info(&self, request: &Request, sent: &Outgoing, head: &Head) -> bool {
        if !request.has_crossed_wire() {
            return false;
        }
        let mut headers = request_headers_in_json(sent);
        headers["Host"] = sent.url[Position::BeforeHost..Position::AfterPort].into();
        let params =
            json!({ "requestId": request.id, "headers": headers, "associatedCookies": [] });
        self.emit(Topic::Network, "Network.requestWillBeSentExtraInfo", params);
        let params = json!({
            "requestId": request.id, "headers": headers_in_json(&head.headers, "\n"), "headersText": head_as_text(head),
            "statusCode": head.status, "blockedCookies": [],
        });
        self.emit(Topic::Network, "Network.responseReceivedExtraInfo", params);
        true
    }

    /// Tells the clients as much as the page knows.
    fn catch_up(&mut self, key: u64) {
        let Some(request) = self.requests.open.get_mut(&key).filter(|it| it.is_delivered) else {
            return;
        };
        let has_failed = matches!(request.end, Some(Err(_)));
        let (head, has_ended) =
            (request.head.take(), has_failed || (request.end.is_some() && !request.awaits_commit));
        if !request.is_announced {
            self.announce(key, None);
        }
        if let Some(head) = head.filter(|_| !has_failed) {
            self.tell_of_head(&self.requests.open[&key], &head);
        }
        if let Some(request) = has_ended.then(|| self.requests.open.remove(&key)).flatten() {
            self.tell_of_end(request);
        }
    }

    fn tell_of_head(&self, request: &Request, head: &Head) {
        let params = json!({
            "requestId": request.id,
            "loaderId": request.loader,
            "frameId": self.frame_id_of(request),
            "type": request.kind,
            "response": describe_response(&request.outgoing, head),
            "hasExtraInfo": self.tell_extra_info(request, &request.outgoing, head),
            "timestamp": timestamp(),
        });
        self.emit(Topic::Network, "Network.responseReceived", without_nulls(params));
        if let Head { status: status @ 400.., status_text, .. } = head {
            self.log_failure(
                request,
                &format!("the server responded with a status of {status} ({status_text})"),
            );
        }
    }

    fn tell_of_end(&mut self, mut request: Request) {
        if let Some(body) = request.outgoing.body.take() {
            self.requests.keep_body(name_of_sent(&request.id), body);
        }
        let Some(Err(reason)) = &request.end else {
            let size = request.size_of_head + request.declared_size.unwrap_or(request.size);
            let params = json!({ "requestId": request.id, "timestamp": timestamp(), "encodedDataLength": size });
            request
                .body
                .into_iter()
                .for_each(|body| self.requests.keep_body(request.id.clone(), body));
            return self.emit(Topic::Network, "Network.loadingFinished", params);
        };
        let (error, url) = (&network_error(reason), request.outgoing.url.as_str());
        if let Some(cause) = reason.strip_prefix("CORS: ") {
            self.log_error(
                "javascript",
                &format!("Access to '{url}' has been blocked by CORS policy: {cause}"),
                url,
            );
        }
        let navigation = self.frames.get_mut(&request.frame).and_then(|it| it.navigation.as_mut());
        navigation
            .filter(|it| it.loader == request.id)
            .into_iter()
            .for_each(|it| it.error = Some(error.clone()));
        let params = json!({
            "requestId": request.id, "timestamp": timestamp(), "type": request.kind, "errorText": error, "canceled": error == ABORTED,
        });
        self.emit(Topic::Network, "Network.loadingFailed", params);
        if error != ABORTED && request.kind != "Document" {
            self.log_failure(&request, error);
        }
    }

    fn log_failure(&self, request: &Request, cause: &str) {
        if request.kind != "Preflight" {
            self.log_error(
                "network",
                &format!("Failed to load resource: {cause}"),
                request.outgoing.url.as_str(),
            );
        }
    }

    fn cancel_request(&mut self, key: u64, error: &str) {
        self.requests
            .open
            .entry(key)
            .and_modify(|it| (it.end, it.is_delivered) = (Some(Err(error.into())), true));
        self.catch_up(key);
    }

    pub(super) fn fail_navigation_request(&mut self, loader: &str, error: &str) {
        self.requests.key_of(loader).into_iter().for_each(|key| self.cancel_request(key, error));
    }

    pub(super) fn finish_navigation_request(&mut self, loader: &str) {
        if let Some(key) = self.requests.key_of(loader) {
            self.requests.open.entry(key).and_modify(|request| request.awaits_commit = false);
            self.catch_up(key);
        }
    }
}
