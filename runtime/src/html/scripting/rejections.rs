//! <https://html.spec.whatwg.org/multipage/webappapis.html#unhandled-promise-rejections>

use boa_engine::builtins::promise::{OperationType, PromiseState};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsObject, JsValue};
use jsloop_engine::Exception;
use jsloop_event_loop::TaskSource;
use rustc_hash::FxHashSet;

use super::error_reporting::{describe_uncaught, print_uncaught};
use super::script_fetching::{is_from_muted_script, is_running_muted_script};
use crate::agent::{Realm, Scope};
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::control::tell_of_uncaught;
use crate::realm::webidl::{Interface, type_error};

pub(crate) static PROMISE_REJECTION_EVENT: Interface = Interface::new(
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
    /// Rejected by a script that the page may not read, and so never told of. The user still is.
    muted: FxHashSet<JsObject>,
}

impl Rejections {
    /// Those that are newly unhandled, with their reasons, for a host that tells of them with no task.
    pub(crate) fn take_unhandled(&mut self) -> Vec<(JsValue, JsObject)> {
        let unhandled =
            self.about_to_be_notified.drain(..).filter(|it| self.unannounced.remove(it));
        unhandled.map(|promise| (reason(&promise), promise)).collect()
    }
}

/// Returns the promise if it has got a handler after it was announced.
///
/// <https://html.spec.whatwg.org/multipage/webappapis.html#the-hostpromiserejectiontracker-implementation>
pub(crate) fn track_rejection(
    scope: &Scope,
    promise: JsObject,
    operation: OperationType,
) -> Option<JsObject> {
    if operation == OperationType::Reject {
        let (is_muted, mut rejections) =
            (is_running_muted_script(scope), scope.state::<Rejections>());
        rejections.muted.extend(is_muted.then(|| promise.clone()));
        rejections.unannounced.insert(promise.clone());
        rejections.about_to_be_notified.push(promise);
        return None;
    }
    // Another realm may have rejected it.
    let forget = |realm: &Realm| {
        let mut rejections = realm.slots.get::<Rejections>();
        rejections.muted.remove(&promise) | rejections.unannounced.remove(&promise)
    };
    scope.agent.find_realm(forget).is_none().then_some(promise)
}

pub(crate) fn queue_rejection_handled(scope: &Scope, promise: JsObject) {
    scope.queue_placeless_task(
        "`rejectionhandled` event",
        TaskSource::DomManipulation,
        move |scope| {
            fire_rejection_event(scope, "rejectionhandled", Flags::NONE, &promise);
        },
    );
}

fn reason(promise: &JsObject) -> JsValue {
    match JsPromise::from_object(promise.clone()).map(|promise| promise.state()) {
        Ok(PromiseState::Rejected(reason)) => reason,
        _ => JsValue::undefined(),
    }
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#notify-about-rejected-promises>
pub(crate) fn notify_about_rejected_promises(scope: &Scope) {
    let mut rejections = scope.state::<Rejections>();
    if rejections.about_to_be_notified.is_empty() {
        return;
    }
    let mut promises = std::mem::take(&mut rejections.about_to_be_notified);
    promises.retain(|promise| rejections.unannounced.contains(promise));
    if !promises.is_empty() {
        let task = |scope: &mut Scope| promises.into_iter().for_each(|it| announce(scope, &it));
        scope.queue_placeless_task(
            "report of unhandled rejections",
            TaskSource::DomManipulation,
            task,
        );
    }
}

fn announce(scope: &mut Scope, promise: &JsObject) {
    if !scope.state::<Rejections>().unannounced.contains(promise) {
        return;
    }
    let frames = Exception::of_value(scope.js, reason(promise)).frames;
    if is_from_muted_script(scope, &frames) == Some(true) {
        scope.state::<Rejections>().muted.insert(promise.clone());
    }
    let is_muted = scope.state::<Rejections>().muted.contains(promise);
    if is_muted || fire_rejection_event(scope, "unhandledrejection", Flags::CANCELABLE, promise) {
        let exception = Exception::of_unhandled(scope.js, reason(promise));
        let uncaught = describe_uncaught(scope, "Uncaught (in promise)", &exception);
        tell_of_uncaught(scope, &uncaught, exception.value);
        print_uncaught(scope, &uncaught);
    }
    // Only now, so that a handler added by a listener brings no `rejectionhandled`.
    scope.state::<Rejections>().unannounced.remove(promise);
}

fn fire_rejection_event(scope: &mut Scope, kind: &str, flags: Flags, promise: &JsObject) -> bool {
    let fields = [("promise", promise.clone().into()), ("reason", reason(promise))];
    let event = new_event(scope, &PROMISE_REJECTION_EVENT, kind, flags, fields);
    dispatch(scope, &event, scope.window())
}
