//! Names what is scheduled, and tells a [`Watcher`](crate::watch::Watcher) of it.
//!
//! ```text
//!  event loop ── Record ──┐
//!  engine ── calls, jobs ─┼──> Tracer ── Event ──> Watcher
//!  bindings ── spans ─────┘
//! ```
//!
//! Tasks always have names, which notices use too. All else waits for a watcher that is awake.

mod calls;
mod costs;
mod files;
mod forced_layouts;
mod names;
mod reactions;
mod remarks;
mod tracer;

use boa_engine::{Context, JsValue};
use jsloop_engine::{CallSite, SourceText, stack_depth};
use jsloop_event_loop::Tag;

pub(crate) use self::names::{Name, Names, Origin};
use self::tracer::Recorder;
pub(crate) use self::tracer::{Span, Tracer};
use super::scope::Scope;
use crate::outside::output::Level;
use crate::outside::watch::{Event, Kind, Place};

impl Tracer {
    /// While a view is on, this is the innermost place that is not a library's.
    pub(super) fn origin_here(&self, js: &Context) -> Option<Origin> {
        if !self.is_on() {
            return CallSite::here(js).map(Origin::Call);
        }
        self.leave_deeper_than(stack_depth(js));
        self.names.borrow_mut().files.first_of_authors(CallSite::all(js), js)
    }
}

impl Scope<'_> {
    /// Keeps the text of a page or a script, for quoting lines from.
    pub(crate) fn keep_file(&self, file: &SourceText) {
        self.agent.tracer.names.borrow_mut().files.add_file(&file.start.url, &file.text);
    }

    /// For a script, which is all or part of a file that is kept.
    pub(crate) fn note_source_map(&self, script: &SourceText) {
        self.agent.tracer.names.borrow_mut().files.note_source_map(script, self.realm.access());
    }

    /// For something that script is scheduling now.
    pub(crate) fn tag(&self, name: impl Into<Name>) -> Tag {
        let origin = self.agent.tracer.origin_here(self.js);
        self.agent.tracer.names.borrow_mut().tag(name.into(), origin, self.js)
    }

    /// While a view is on, it adds the callback's name.
    pub(crate) fn with_callback(&self, tag: Tag, callback: &JsValue) -> Tag {
        match callback.as_object().filter(|_| self.agent.tracer.is_on()) {
            Some(callback) => {
                self.agent.tracer.names.borrow_mut().with_callback(tag, &callback, self.js)
            }
            None => tag,
        }
    }

    /// Nobody asks for a microtask's name unless it is traced.
    pub(crate) fn microtask_tag(&self, name: Name) -> Tag {
        if self.agent.tracer.is_on() { self.tag(name) } else { Tag::default() }
    }

    pub(crate) fn origin_if_watched(&self) -> Option<Origin> {
        self.agent.tracer.is_watched().then(|| self.agent.tracer.origin_here(self.js)).flatten()
    }

    pub(crate) fn open_span(
        &self,
        kind: Kind,
        name: impl FnOnce() -> (Name, Option<Origin>),
    ) -> Span {
        let tracer = &self.agent.tracer;
        if !tracer.is_on() {
            return Span::NONE;
        }
        let (name, origin) = name();
        let tag = tracer.names.borrow_mut().tag(name, origin, self.js);
        let label = tracer.names.borrow().label(tag);
        tracer.open(kind, label, self.realm.owner)
    }

    /// Does a step of rendering under this name.
    pub(crate) fn rendering_step<T>(&self, name: &'static str, step: impl FnOnce() -> T) -> T {
        let span = self.open_span(Kind::Rendering, || {
            (Name::Plain(name), self.agent.tracer.origin_here(self.js))
        });
        let result = step();
        self.agent.tracer.close(span);
        result
    }

    fn place_here(&self) -> Option<Place> {
        let origin = self.agent.tracer.origin_here(self.js)?;
        self.agent.tracer.names.borrow_mut().files.written_place(&origin, self.js)
    }

    pub(crate) fn trace_line(&self, place: Option<Place>, level: Level, text: &str) {
        let tracer = &self.agent.tracer;
        let place = place.or_else(|| tracer.is_on().then(|| self.place_here())?);
        tracer.tell(Event::Logged { level, text, place: place.as_ref() });
    }
}

/// Called between tasks. A watcher that has just woken hears of all that is pending.
pub(super) fn attend_to_watcher(scope: &Scope) {
    let tracer = &scope.agent.tracer;
    if tracer.switch_on() {
        let mut events = scope.events();
        events.pending().for_each(|(activity, wait)| tracer.scheduled(activity, wait));
        events.add_observer(Box::new(Recorder(tracer.clone())));
    }
    tracer.hold();
}
