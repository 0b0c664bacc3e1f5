//! One page's thread as the other threads know it. It has the page's own window, and those that the
//! page has opened, which share its loop.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Instant;

use jsloop::control::{Brake, Controller, News, Outgoing, Persona, Preparation, Seat, Tap};
use jsloop::watchdog::Watchdog;
use jsloop::{Answer, Bitmap, Page, Remote, Source};
use serde_json::json;

use super::outlet::{report, say};
use super::requests::RequestTap;
use super::target::{Target, Topic, emit_to, wall_time};
use super::{Context, PageReport};
use crate::orders::{Audience, Report};
use crate::protocol::{lock, new_id};

/// What a page's thread does between the page's tasks.
pub(super) struct Job {
    /// Whether it looks at the page or acts on it, and so lets it finish what it has in hand.
    pub(super) is_patient: bool,
    pub(super) steps: Box<dyn FnOnce(&mut Page) + Send>,
}

pub(super) struct Tab {
    pub(super) context: Arc<Context>,
    own: Weak<Self>,
    jobs: Sender<Job>,
    remote: Remote,
    /// By the page's numbers.
    windows: Mutex<BTreeMap<u64, Arc<Target>>>,
    persona: Mutex<Arc<Persona>>,
    seed: Mutex<Option<Arc<u64>>>,
    pub(super) report: Option<Arc<dyn PageReport>>,
    /// The first URL that it went to. A page with which nothing was done has none.
    subject: OnceLock<String>,
    pub(super) watchdog: Arc<Watchdog>,
    /// With the system's number for the thread, where that is known.
    pub(super) brake: OnceLock<(Brake, Option<i32>)>,
    /// When its last window was told to close.
    pub(super) closing_since: OnceLock<Instant>,
    is_ending: AtomicBool,
    has_ended: AtomicBool,
}

impl fmt::Debug for Tab {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Tab")
    }
}

impl Tab {
    pub(super) fn new(
        context: &Arc<Context>,
        jobs: Sender<Job>,
        remote: Remote,
        is_first: bool,
    ) -> Arc<Self> {
        Arc::new_cyclic(|own| Self {
            context: context.clone(),
            own: own.clone(),
            jobs,
            remote,
            windows: Mutex::default(),
            persona: Mutex::new(context.settings.persona.clone().into()),
            seed: Mutex::new(context.seed_for_page(is_first)),
            report: context.settings.new_report.as_ref().map(|new| new()),
            subject: OnceLock::new(),
            watchdog: Arc::default(),
            brake: OnceLock::new(),
            closing_since: OnceLock::new(),
            is_ending: AtomicBool::new(false),
            has_ended: AtomicBool::new(false),
        })
    }

    pub(super) fn add_window(&self, id: String, window: u64) -> Arc<Target> {
        let target = Arc::new(Target::new(id, window, self.own.upgrade().expect("it is in use")));
        lock(&self.windows).insert(window, target.clone());
        target
    }

    pub(super) fn remove_window(&self, window: u64) {
        if let Some(target) = lock(&self.windows).remove(&window) {
            report(&Report::Closed { target: target.id.clone() });
        }
    }

    pub(super) fn targets(&self) -> Vec<Arc<Target>> {
        lock(&self.windows).values().cloned().collect()
    }

    fn target_at(&self, seat: Seat) -> Option<Arc<Target>> {
        lock(&self.windows).get(&seat.window).cloned()
    }

    pub(super) fn seed(&self) -> Option<u64> {
        lock(&self.seed).as_deref().copied()
    }

    /// If the thread has ended, the job is dropped.
    pub(super) fn queue(&self, is_patient: bool, steps: impl FnOnce(&mut Page) + Send + 'static) {
        let _ = self.jobs.send(Job { is_patient, steps: Box::new(steps) });
        self.remote.wake();
    }

    pub(super) fn change_persona(&self, change: impl FnOnce(&mut Persona)) -> Arc<Persona> {
        let persona = &mut *lock(&self.persona);
        change(Arc::make_mut(persona));
        persona.clone()
    }

    /// Called whenever a client has the page do something.
    pub(super) fn note_use(&self, url: &str) {
        let name = || Source::printable_name(url).chars().take(100).collect::<String>();
        if self.subject.get().is_none() && self.subject.set(name()).is_ok() {
            self.seed().inspect(|seed| {
                say(Audience::Record, format!("JSLOOP_SHUFFLE={seed} shuffles {}", name()))
            });
        }
    }

    pub(super) fn name(&self) -> &str {
        self.subject.get().map_or("about:blank", String::as_str)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::Relaxed)
    }

    /// Any thread may call it, and only the first call counts. Windows that are still open have
    /// crashed, unless they were closing.
    pub(super) fn end(&self, crash: Option<&str>, last_picture: Option<Bitmap>) {
        if self.is_ending.swap(true, Ordering::Relaxed) {
            return;
        }
        self.brake.get().inspect(|(brake, _)| brake.pull());
        crash.inspect(|reason| {
            say(Audience::Tester, format!("the page at {} was stopped: {reason}", self.name()))
        });
        if let Some(report) = self.report.as_ref().filter(|_| self.subject.get().is_some()) {
            let seed = self.seed().map(|seed| format!("seed {seed} ")).unwrap_or_default();
            let saved = report.save(&format!("{seed}{}", self.name()), last_picture);
            say(
                Audience::Tester,
                saved.map_or_else(|problem| problem, |path| format!("saved {}", path.display())),
            );
        }
        lock(&self.seed).take();
        for target in std::mem::take(&mut *lock(&self.windows)).into_values() {
            let target = target.id.clone();
            report(&if self.closing_since.get().is_some() {
                Report::Closed { target }
            } else {
                Report::Crashed { target }
            });
        }
        self.has_ended.store(true, Ordering::Relaxed);
    }

    fn open_popup(&self, opener: &Target, window: u64) {
        let popup = self.add_window(new_id(), window);
        report(&Report::Opened { target: popup.id.clone(), opener: opener.id.clone() });
        // By then it is known whether it stays blank.
        self.queue(false, move |_| popup.state().publish(window, ""));
    }
}

impl Controller for Tab {
    fn tell(&self, seat: Seat, news: News) {
        let Some(target) = self.target_at(seat) else { return };
        let (mut state, frame) = (target.state(), seat.frame);
        let milliseconds = || wall_time() * 1000.0;
        match news {
            _ if !state.frames.contains_key(&frame) => {}
            News::WindowOpened { window } => self.open_popup(&target, window),
            News::FrameAttached { frame: child } => state.attach_frame(frame, child),
            News::Destroyed if frame == seat.window => self.remove_window(frame),
            News::Destroyed => state.detach_frame(frame),
            News::NavigationStarted { url } => {
                self.note_use(&url);
                state.start_navigation(frame, &url);
            }
            News::NavigationAbandoned => state.abandon_navigation(frame),
            News::Committed(document) => state.commit(frame, document),
            News::Moved { url } => state.move_within_document(frame, url),
            News::Reopened => state.reopen(frame),
            News::SocketAsked => state.asked_at = Some(Instant::now()),
            News::SocketAnswered => state.asked_at = None,
            News::ContentLoaded => state.reach(frame, "DOMContentLoaded"),
            News::Loaded { title } => {
                state.reach(frame, "load");
                if !title.is_empty() {
                    state.publish(frame, &title);
                }
            }
            News::WorldOpened { id, name } => state.open_world(frame, (id, name)),
            News::WorldClosed { id } => state.close_world(frame, id),
            News::Logged { world, kind, arguments, stack } => {
                let params = json!({
                    "type": kind, "args": arguments, "stackTrace": stack, "timestamp": milliseconds(),
                    "executionContextId": world.or(state.main_world()),
                });
                state.emit(Topic::Runtime, "Runtime.consoleAPICalled", params);
            }
            News::Thrown { details } => {
                let params = json!({ "timestamp": milliseconds(), "exceptionDetails": details });
                state.emit(Topic::Runtime, "Runtime.exceptionThrown", params);
            }
            News::BindingCalled { world, name, payload } => {
                state.asked_at = Some(Instant::now());
                let params =
                    json!({ "name": name, "payload": payload, "executionContextId": world });
                let owners = state
                    .sessions
                    .iter()
                    .filter(|(_, it)| it.bindings.iter().any(|it| it.name == name));
                owners.for_each(|(session, _)| emit_to(*session, "Runtime.bindingCalled", &params));
            }
            News::FilesAskedFor { node, is_multiple } => {
                let mode = if is_multiple { "selectMultiple" } else { "selectSingle" };
                let params = json!({ "frameId": state.frames[&frame].id, "mode": mode, "backendNodeId": node });
                state.emit(Topic::FileChoosers, "Page.fileChooserOpened", params);
            }
            News::Overtaken { earlier, later } => {
                let [earlier, later] = [earlier, later].map(|url| Source::printable_name(&url));
                let seed = self.seed().unwrap_or_default();
                say(
                    Audience::Record,
                    format!("JSLOOP_SHUFFLE={seed} held {earlier} back until after {later}"),
                );
            }
            News::Violation { text } => {
                state.log_error("security", &text, state.frames[&frame].url())
            }
            News::Lack(text) => say(Audience::Tester, text),
        }
    }

    /// With no client to hear of it, it is dismissed.
    fn ask(&self, seat: Seat, kind: &str, message: &str, default: &str) -> Answer {
        let target = self.target_at(seat).filter(|it| it.state().is_heard(Topic::Page));
        let Some(target) = target.filter(|_| self.closing_since.get().is_none()) else {
            return Answer::Dismiss;
        };
        let ((sender, answers), mut state) = (channel(), target.state());
        let (id, url) =
            state.frames.get(&seat.frame).map(|it| (it.id.clone(), it.url().to_owned())).unzip();
        let params = json!({
            "url": url, "frameId": id, "message": message, "type": kind, "defaultPrompt": default, "hasBrowserHandler": false,
        });
        state.dialog = Some(sender);
        state.emit(Topic::Page, "Page.javascriptDialogOpening", params);
        drop(state);
        let answer = answers.recv().unwrap_or(Answer::Dismiss);
        let text = if let Answer::Accept(Some(text)) = &answer { text.as_str() } else { "" };
        let params =
            json!({ "frameId": id, "result": answer != Answer::Dismiss, "userInput": text });
        target.state().emit(Topic::Page, "Page.javascriptDialogClosed", params);
        answer
    }

    fn persona(&self) -> Arc<Persona> {
        lock(&self.persona).clone()
    }

    fn grants_clipboard(&self, origin: &str) -> bool {
        lock(&self.context.clipboard_users)
            .iter()
            .any(|user| user.as_ref().is_none_or(|it| it == origin))
    }

    fn preparation(&self, seat: Seat) -> Preparation {
        let Some(target) = self.target_at(seat) else { return Preparation::default() };
        let sessions = &target.state().sessions;
        Preparation {
            bindings: sessions.values().flat_map(|it| it.bindings.iter().cloned()).collect(),
            scripts: sessions.values().flat_map(|it| it.scripts.values().cloned()).collect(),
        }
    }

    fn tap(&self, seat: Seat, kind: &'static str, request: Outgoing) -> Arc<dyn Tap> {
        Arc::new(RequestTap::new(self.target_at(seat), seat.frame, kind, request))
    }
}
