//! A window's frames and their worlds, and the events that tell of changes to them.

use std::time::{Duration, Instant};

use jsloop::control::Commit;
use serde_json::{Value, json};

use super::outlet::{Answer, report};
use super::requests::{ABORTED, network_error};
use super::target::{State, Topic, timestamp};
use crate::orders::Report;
use crate::protocol::{new_id, without_nulls};

const ERROR_PAGE: &str = "chrome-error://chromewebdata/";

/// The lifecycle events for a quiet network, each with the most requests that it allows.
const QUIET: [(&str, usize); 2] = [("networkAlmostIdle", 2), ("networkIdle", 0)];
const QUIET_TIME: Duration = Duration::from_millis(500);

pub(super) struct Frame {
    pub(super) id: String,
    parent: Option<u64>,
    /// The protocol's name for its present document.
    pub(super) loader: String,
    pub(super) document: Option<Commit>,
    pub(super) navigation: Option<Navigation>,
    /// What has happened to that document.
    pub(super) lifecycle: Vec<&'static str>,
    /// Each with its name. The page's own is the first.
    pub(super) worlds: Vec<(u64, String)>,
    quiet_since: [Option<Instant>; 2],
}

pub(super) struct Navigation {
    /// It is also the id of its request, which is how clients know that for a navigation's.
    pub(super) loader: String,
    /// That of `Page.navigate`.
    pub(super) answer: Option<Answer>,
    /// What its request has failed with.
    pub(super) error: Option<String>,
}

impl Frame {
    pub(super) fn new(id: String, parent: Option<u64>) -> Self {
        Self {
            id,
            parent,
            loader: new_id(),
            document: None,
            navigation: None,
            lifecycle: Vec::new(),
            worlds: Vec::new(),
            quiet_since: [None; 2],
        }
    }

    /// As in Chromium, a frame has none until its first real document comes. Clients then wait for that.
    pub(super) fn url(&self) -> &str {
        match &self.document {
            Some(Commit { failure: Some(_), .. }) => ERROR_PAGE,
            Some(document) if !(document.is_initial_blank && self.navigation.is_some()) => {
                &document.url
            }
            _ => "",
        }
    }

    /// A client may be waiting for `networkIdle`, which takes real time.
    pub(super) fn is_about_to_be_idle(&self) -> bool {
        self.quiet_since[1].is_some() && !self.lifecycle.contains(&QUIET[1].0)
    }

    pub(super) fn lifecycle_event(&self, name: &str) -> Value {
        json!({ "frameId": self.id, "loaderId": self.loader, "name": name, "timestamp": timestamp() })
    }

    pub(super) fn world_event(&self, (id, name): &(u64, String)) -> Value {
        let is_default = name.is_empty();
        json!({ "context": {
            "id": id,
            "uniqueId": id.to_string(),
            "name": name,
            "origin": self.document.as_ref().map_or("", |it| &it.origin),
            "auxData": { "isDefault": is_default, "type": if is_default { "default" } else { "isolated" }, "frameId": self.id },
        }})
    }
}

impl State {
    pub(super) fn frame_named(&self, id: &str) -> Option<u64> {
        self.frames.iter().find(|(_, frame)| frame.id == id).map(|(number, _)| *number)
    }

    /// <https://chromedevtools.github.io/devtools-protocol/tot/Page/#type-Frame>
    fn describe_frame(&self, frame: &Frame) -> Value {
        let (url, document) = (frame.url(), frame.document.as_ref());
        let (url, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
        without_nulls(json!({
            "id": frame.id,
            "parentId": frame.parent.and_then(|parent| self.frames.get(&parent)).map(|it| &it.id),
            "loaderId": frame.loader,
            "name": document.map(|it| &it.name).filter(|_| frame.parent.is_some()),
            "url": url,
            "urlFragment": Some(fragment).filter(|it| !it.is_empty()),
            "unreachableUrl": document.filter(|it| it.failure.is_some()).map(|it| &it.url),
            "securityOrigin": document.map_or("", |it| &it.origin),
            "mimeType": "text/html",
        }))
    }

    pub(super) fn frame_tree(&self, number: u64) -> Value {
        let children = self.frames.iter().filter(|(_, frame)| frame.parent == Some(number));
        let children: Vec<_> = children.map(|(child, _)| self.frame_tree(*child)).collect();
        without_nulls(json!({
            "frame": self.frames.get(&number).map(|frame| self.describe_frame(frame)),
            "childFrames": Some(children).filter(|it| !it.is_empty()),
        }))
    }

    pub(super) fn attach_frame(&mut self, parent: u64, number: u64) {
        let frame = Frame::new(new_id(), Some(parent));
        let params = json!({ "frameId": frame.id, "parentFrameId": self.frames[&parent].id });
        self.frames.insert(number, frame);
        self.emit(Topic::Page, "Page.frameAttached", params);
    }

    pub(super) fn detach_frame(&mut self, number: u64) {
        self.end_navigation(number, Some(ABORTED.into()));
        if let Some(frame) = self.frames.shift_remove(&number) {
            self.emit(
                Topic::Page,
                "Page.frameDetached",
                json!({ "frameId": frame.id, "reason": "remove" }),
            );
        }
    }

    pub(super) fn start_navigation(&mut self, number: u64, url: &str) {
        self.frames[&number].navigation =
            Some(Navigation { loader: new_id(), answer: None, error: None });
        let id = &self.frames[&number].id;
        let request =
            json!({ "frameId": id, "reason": "other", "url": url, "disposition": "currentTab" });
        self.emit(Topic::Page, "Page.frameRequestedNavigation", request);
        self.emit(Topic::Page, "Page.frameStartedLoading", json!({ "frameId": id }));
    }

    /// Returns its loader.
    fn end_navigation(&mut self, number: u64, error: Option<String>) -> Option<String> {
        let frame = self.frames.get_mut(&number)?;
        let Navigation { loader, answer, error: of_request } = frame.navigation.take()?;
        let (id, error) = (frame.id.clone(), of_request.or(error));
        error.iter().for_each(|error| self.fail_navigation_request(&loader, error));
        let result =
            without_nulls(json!({ "frameId": id, "loaderId": loader, "errorText": error }));
        answer.into_iter().for_each(|answer| answer.send(Ok(result.clone())));
        Some(loader)
    }

    pub(super) fn abandon_navigation(&mut self, number: u64) {
        self.end_navigation(number, Some(ABORTED.into()));
        self.emit(
            Topic::Page,
            "Page.frameStoppedLoading",
            json!({ "frameId": self.frames[&number].id }),
        );
    }

    pub(super) fn commit(&mut self, number: u64, document: Commit) {
        let loader = self.end_navigation(number, document.failure.as_deref().map(network_error));
        let frame = &mut self.frames[&number];
        frame.loader = loader.unwrap_or_else(new_id);
        (frame.document, frame.lifecycle, frame.quiet_since) =
            (Some(document), Vec::new(), [None; 2]);
        if frame.parent.is_none() {
            self.requests.forget_bodies();
            self.emit(Topic::Runtime, "Runtime.executionContextsCleared", json!({}));
        }
        self.reach(number, "init");
        let frame = &self.frames[&number];
        self.emit(
            Topic::Page,
            "Page.frameNavigated",
            json!({ "frame": self.describe_frame(frame), "type": "Navigation" }),
        );
        self.finish_navigation_request(&frame.loader.clone());
        self.reach(number, "commit");
        if !self.frames[&number].document.as_ref().is_some_and(|it| it.is_initial_blank) {
            self.publish(number, "");
        }
    }

    pub(super) fn reopen(&mut self, number: u64) {
        let frame = &mut self.frames[&number];
        (frame.lifecycle, frame.quiet_since) = (vec!["commit"], [None; 2]);
        self.reach(number, "init");
    }

    pub(super) fn move_within_document(&mut self, number: u64, url: String) {
        let params =
            json!({ "frameId": self.frames[&number].id, "url": url, "navigationType": "other" });
        self.frames[&number].document.iter_mut().for_each(|document| document.url.clone_from(&url));
        self.emit(Topic::Page, "Page.navigatedWithinDocument", params);
        self.publish(number, "");
    }

    /// Tells the browser's process of a top-level frame's URL.
    pub(super) fn publish(&self, number: u64, title: &str) {
        if let Some(frame) = self.frames.get(&number).filter(|frame| frame.parent.is_none()) {
            report(&Report::Changed {
                target: self.id.clone(),
                url: frame.url().into(),
                title: title.into(),
            });
        }
    }

    /// `name` is that of a lifecycle event.
    pub(super) fn reach(&mut self, number: u64, name: &'static str) {
        let frame = &mut self.frames[&number];
        frame.lifecycle.retain(|earlier| *earlier != name);
        frame.lifecycle.push(name);
        let frame = &self.frames[&number];
        let own_event = match name {
            "DOMContentLoaded" => Some("Page.domContentEventFired"),
            "load" => Some("Page.loadEventFired"),
            _ => None,
        };
        if let Some(method) = own_event.filter(|_| frame.parent.is_none()) {
            self.emit(Topic::Page, method, json!({ "timestamp": timestamp() }));
        }
        self.emit(Topic::Lifecycle, "Page.lifecycleEvent", frame.lifecycle_event(name));
        if name == "load" && frame.navigation.is_none() {
            self.emit(Topic::Page, "Page.frameStoppedLoading", json!({ "frameId": frame.id }));
        }
    }

    /// Called now and then, and as each request begins.
    pub(super) fn look_for_quiet(&mut self) {
        let mut reached = Vec::new();
        for (number, frame) in &mut self.frames {
            let (count, is_parsed) =
                (self.requests.count_for(*number), frame.lifecycle.contains(&"DOMContentLoaded"));
            for ((name, most), since) in QUIET.into_iter().zip(&mut frame.quiet_since) {
                *since = (is_parsed && count <= most).then(|| since.unwrap_or_else(Instant::now));
                if since.is_some_and(|it| it.elapsed() >= QUIET_TIME)
                    && !frame.lifecycle.contains(&name)
                {
                    reached.push((*number, name));
                }
            }
        }
        reached.into_iter().for_each(|(number, name)| self.reach(number, name));
    }

    pub(super) fn open_world(&mut self, number: u64, world: (u64, String)) {
        self.emit(
            Topic::Runtime,
            "Runtime.executionContextCreated",
            self.frames[&number].world_event(&world),
        );
        self.frames[&number].worlds.push(world);
    }

    pub(super) fn close_world(&mut self, number: u64, id: u64) {
        self.frames[&number].worlds.retain(|world| world.0 != id);
        let params =
            json!({ "executionContextId": id, "executionContextUniqueId": id.to_string() });
        self.emit(Topic::Runtime, "Runtime.executionContextDestroyed", params);
    }

    /// That of the top-level document.
    pub(super) fn main_world(&self) -> Option<u64> {
        Some(self.frames.first()?.1.worlds.first()?.0)
    }
}
