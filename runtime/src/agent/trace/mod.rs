//! Names what is scheduled, and tells a [`Watcher`](crate::watch::Watcher) of it.
//!
//! ```text
//!  event loop ── Record ──┐
//!  engine ── Reaction ────┼──> Tracer ── Event ──> Watcher
//!  bindings ── spans ─────┘
//! ```
//!
//! Tasks always have names, which notices use too. All else waits for a watcher that is awake.

mod names;
mod remarks;
mod tracer;

use boa_engine::Context;
use jsloop_engine::{CallSite, Reaction, SourceText};
use jsloop_event_loop::Tag;

pub(crate) use self::names::{Name, Names, Origin};
use self::tracer::Recorder;
pub(crate) use self::tracer::{Span, Tracer};
use super::scope::Scope;
use crate::outside::output::Level;
use crate::outside::watch::{Event, Kind, Place};

impl Tracer {
    /// If the job is for the callback that was added just now, its promise had already settled.
    pub(crate) fn tag_for_promise_job(&self, js: &Context) -> Tag {
        if !self.is_on() {
            return Tag::default();
        }
        let site = CallSite::here(js);
        let mut names = self.names.borrow_mut();
        match self.last_reaction.take().filter(|it| it.site == site) {
            Some(Reaction { site, is_native }) => {
                names.tag(Name::Reaction { is_native }, site.map(Origin::Call), js)
            }
            None => names.placeless(Name::Plain("promise job")),
        }
    }

    pub(crate) fn reaction_started(&self, reaction: &Reaction, is_thenable: bool, js: &Context) {
        let name = match is_thenable {
            true => Name::Plain("unwrapping of a promise"),
            false => Name::Reaction { is_native: reaction.is_native },
        };
        let mut names = self.names.borrow_mut();
        let tag = names.tag(name, reaction.site.clone().map(Origin::Call), js);
        self.rename(names.label(tag));
    }
}

impl Scope<'_> {
    /// Keeps the text of a page or a script, for quoting lines from.
    pub(crate) fn keep_file(&self, file: &SourceText) {
        self.agent.tracer.names.borrow_mut().add_file(&file.start.url, &file.text);
    }

    /// For something that script is scheduling now.
    pub(crate) fn tag(&self, name: impl Into<Name>) -> Tag {
        self.agent.tracer.names.borrow_mut().tag(name.into(), Origin::here(self.js), self.js)
    }

    /// Nobody asks for a microtask's name unless it is traced.
    pub(crate) fn microtask_tag(&self, name: Name) -> Tag {
        if self.agent.tracer.is_on() { self.tag(name) } else { Tag::default() }
    }

    pub(crate) fn origin_if_watched(&self) -> Option<Origin> {
        self.agent.tracer.is_watched().then(|| Origin::here(self.js)).flatten()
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
        let span = self.open_span(Kind::Rendering, || (Name::Plain(name), Origin::here(self.js)));
        let result = step();
        self.agent.tracer.close(span);
        result
    }

    fn place_here(&self) -> Option<Place> {
        self.agent.tracer.names.borrow_mut().place(&Origin::here(self.js)?, self.js)
    }

    /// Returns false if it is not script that asks, or nobody is watching.
    pub(crate) fn remark_on_forced_layout(&self) -> bool {
        let place = self.agent.tracer.is_on().then(|| self.place_here()).flatten();
        let Some(place) = place else { return false };
        let text = format!("{} at {place}", remarks::FORCED_LAYOUT);
        self.agent.tracer.remark("forced layouts", &text, Some(&place));
        true
    }

    pub(crate) fn trace_line(&self, level: Level, text: &str) {
        let tracer = &self.agent.tracer;
        let place = tracer.is_on().then(|| self.place_here()).flatten();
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
