//! Names each tick of a promise, even those that no line of the page asks for.

use boa_engine::{Context, JsObject};
use jsloop_engine::{CallSite, Reaction, Role};
use jsloop_event_loop::Tag;

use super::names::{Name, Origin};
use super::tracer::Tracer;

/// A promise that is resolved with another calls that one's `then` in a job of its own.
///
/// <https://tc39.es/ecma262/#sec-newpromiseresolvethenablejob>
const UNWRAPPING: &str = "unwrapping of a promise";
/// The callback that such a job adds.
const PASSING_ON: &str = "passing on of the unwrapped result";
/// <https://tc39.es/ecma262/#sec-promise.prototype.finally>
const AFTER_FINALLY: &str = "wait for the result of `finally`";
const NAMELESS: &str = "promise job";

#[derive(Default)]
pub(super) struct Reactions {
    /// The last callback that was added, and the innermost place at which it was.
    last_added: Option<(Tag, Option<CallSite>)>,
    pub(super) running: Option<Tag>,
}

impl Tracer {
    pub(crate) fn reaction_added(&self, role: Role, callback: &JsObject, js: &Context) -> Reaction {
        let (innermost, origin) = (CallSite::here(js), self.origin_here(js));
        let (running, exit) =
            (self.reactions.borrow().running, self.calls.borrow().exit_before(js));
        let names = &mut *self.names.borrow_mut();
        let inherited = running.filter(|_| innermost.is_none()).map(Origin::Tag);
        let name = match (&innermost, &origin, running.map(|tag| names.label(tag))) {
            (Some(site), Some(Origin::Call(own)), _) if site == own => Name::Reaction(role),
            (Some(_), ..) => Name::Plain("promise job of a library"),
            (.., Some(label)) if label.name == UNWRAPPING => Name::Plain(PASSING_ON),
            (.., Some(label)) if label.name == "`finally`" => Name::Plain(AFTER_FINALLY),
            _ => Name::Plain(NAMELESS),
        };
        let origin = origin.or(inherited);
        let tag = names.tag(name, origin.clone(), js);
        let tag = names.with_callback(tag, callback, js);
        let as_thenable = names.tag(Name::Plain(UNWRAPPING), exit.or(origin), js).0;
        if role != Role::StandIn {
            self.reactions.borrow_mut().last_added = Some((tag, innermost));
        }
        Reaction { as_callback: tag.0, as_thenable }
    }

    /// If the job is for the callback that was added just now, its promise had already settled.
    pub(crate) fn tag_for_promise_job(&self, js: &Context) -> Tag {
        if !self.is_on() {
            return Tag::default();
        }
        self.leave_deeper_than(jsloop_engine::stack_depth(js));
        match self.reactions.borrow_mut().last_added.take() {
            Some((tag, site)) if site.is_some() && site == CallSite::here(js) => tag,
            _ => self.names.borrow_mut().placeless(Name::Plain(NAMELESS)),
        }
    }

    pub(crate) fn reaction_started(&self, tag: Tag) {
        self.reactions.borrow_mut().running = Some(tag);
        let label = self.names.borrow().label(tag);
        self.rename(label);
    }
}
