//! <https://html.spec.whatwg.org/multipage/webappapis.html#unhandled-promise-rejections>

use boa_engine::builtins::promise::{OperationType, PromiseState};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsObject, JsValue};
use jsloop_engine::Exception;
use jsloop_event_loop::TaskSource;
use rustc_hash::FxHashSet;

use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::{Host, Scope};
use crate::webidl::{Interface, type_error};

pub(super) static PROMISE_REJECTION_EVENT: Interface = Interface::new(
    "PromiseRejectionEvent",
    &[&[field("promise", fields::ANY), field("reason", fields::ANY)]],
)
.extends(&EVENT)
.constructor(2, |c| match c.dictionary(1)?.get(c, "promise")? {
    Some(_) => construct_event(c),
    None => Err(type_error("A PromiseRejectionEvent needs a promise.")),
});

#[derive(Default)]
pub(crate) struct Rejections {
    about_to_be_notified: Vec<JsObject>,
    /// Rejected, with no handler, and not yet announced.
    unannounced: FxHashSet<JsObject>,
    /// For Node, which tells of these with no task.
    handled_late: Vec<JsObject>,
    /// Rejected by a script that the page may not read, and so never told of. The user still is.
    muted: FxHashSet<JsObject>,
}

impl Rejections {
    /// Those that were handled late, and those that are newly unhandled, with their reasons.
    pub(crate) fn take_for_node(&mut self) -> (Vec<JsObject>, Vec<(JsValue, JsObject)>) {
        let unhandled =
            self.about_to_be_notified.drain(..).filter(|it| self.unannounced.remove(it));
        (std::mem::take(&mut self.handled_late), unhandled.map(|it| (reason(&it), it)).collect())
    }
}

impl Host {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#the-hostpromiserejectiontracker-implementation>
    pub(crate) fn track_promise_rejection(
        &self,
        promise: JsObject,
        operation: OperationType,
        context: &mut Context,
    ) {
        let mut rejections = self.rejections.borrow_mut();
        let was_muted = rejections.muted.remove(&promise);
        if operation == OperationType::Reject {
            if Scope::new(context).is_running_muted_script() {
                rejections.muted.insert(promise.clone());
            }
            rejections.unannounced.insert(promise.clone());
            rejections.about_to_be_notified.push(promise);
        } else if rejections.unannounced.remove(&promise) || was_muted {
            // In time, or never announced.
        } else if self.node().is_some() {
            rejections.handled_late.push(promise);
        } else {
            self.queue_task(
                "`rejectionhandled` event",
                TaskSource::DomManipulation,
                move |scope| {
                    scope.fire_rejection_event("rejectionhandled", Flags::NONE, &promise);
                },
            );
        }
    }
}

fn reason(promise: &JsObject) -> JsValue {
    match JsPromise::from_object(promise.clone()).map(|promise| promise.state()) {
        Ok(PromiseState::Rejected(reason)) => reason,
        _ => JsValue::undefined(),
    }
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#notify-about-rejected-promises>
    pub(super) fn notify_about_rejected_promises(&self) {
        let mut rejections = self.host.rejections.borrow_mut();
        let mut promises = std::mem::take(&mut rejections.about_to_be_notified);
        promises.retain(|promise| rejections.unannounced.contains(promise));
        if !promises.is_empty() {
            let task = |scope: &mut Scope| promises.into_iter().for_each(|it| scope.announce(&it));
            self.host.queue_task(
                "report of unhandled rejections",
                TaskSource::DomManipulation,
                task,
            );
        }
    }

    fn announce(&mut self, promise: &JsObject) {
        if !self.host.rejections.borrow().unannounced.contains(promise) {
            return;
        }
        let frames = Exception::of_value(self.js, reason(promise)).frames;
        if self.is_from_muted_script(&frames) == Some(true) {
            self.host.rejections.borrow_mut().muted.insert(promise.clone());
        }
        let is_muted = self.host.rejections.borrow().muted.contains(promise);
        if is_muted || self.fire_rejection_event("unhandledrejection", Flags::CANCELABLE, promise) {
            let exception = Exception::of_unhandled(self.js, reason(promise));
            let uncaught = self.describe_uncaught("Uncaught (in promise)", &exception);
            self.print_uncaught(&uncaught);
        }
        // Only now, so that a handler added by a listener brings no `rejectionhandled`.
        self.host.rejections.borrow_mut().unannounced.remove(promise);
    }

    fn fire_rejection_event(&mut self, kind: &str, flags: Flags, promise: &JsObject) -> bool {
        let fields = [("promise", promise.clone().into()), ("reason", reason(promise))];
        let event = self.new_event(&PROMISE_REJECTION_EVENT, kind, flags, fields);
        self.dispatch(&event, self.window())
    }
}
