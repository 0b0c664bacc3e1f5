//! Node's `EventTarget` is its own. It has no phases, and a listener's error waits for a tick.
//!
//! <https://nodejs.org/docs/latest-v20.x/api/events.html#eventtarget-and-event-api>

use std::collections::VecDeque;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};
use boa_gc::Gc;
use jsloop_engine::{Exception, Key, guarded};

use crate::agent::trace::Name;
use crate::agent::{Microtask, Scope};
use crate::apis::messaging::event::MESSAGE_EVENT;
use crate::dom::dispatch::{Flags, new_event, open_listener_span};
use crate::dom::event::{CUSTOM_EVENT, Event};
use crate::dom::event_target::{listeners_changed, remove_listener};
use crate::realm::listeners::{Handler, Listener, ListenerCallback};
use crate::realm::webidl::{Call, Member, Outcome, method};
use crate::realm::wrappers::Target;

const AT_TARGET: u32 = 2;

pub(super) const HOST: &[Member] = &[
    method("listenersOf", 2, |c| {
        let kind = c.arg(1).to_string(c.js)?;
        let target = c.arg(0).as_object().and_then(|it| c.target_of(it));
        let listeners = target.map(|target| listeners_for(&target, &kind));
        c.ret(listeners.map(|all| Vec::from_iter(all.iter().filter_map(|it| callback_of(it)))))
    }),
    method("resistStopping", 2, |c| {
        let target = c.arg(0).as_object().and_then(|it| c.target_of(it));
        let all = target.map(|it| listeners_for(&it, &"abort".into())).unwrap_or_default();
        let own = all.iter().find(|it| callback_of(it) == c.arg(1).as_object());
        own.into_iter().for_each(|it| it.resists_stopping.set(true));
        c.ret(())
    }),
];

/// <https://nodejs.org/docs/latest-v20.x/api/events.html#class-nodeeventtarget>
pub(super) const EMITTER_METHODS: &[Member] = &[
    method("addListener", 2, add_listener),
    method("on", 2, add_listener),
    method("once", 2, add_listener),
    method("off", 2, remove_listeners),
    method("removeListener", 2, remove_listeners),
    method("removeAllListeners", 0, remove_listeners),
    method("emit", 1, emit),
    method("listenerCount", 1, |c| {
        let (target, kind) = (c.target()?, c.arg(0).to_string(c.js)?);
        c.ret(listeners_for(&target, &kind).len() as f64)
    }),
];

fn listeners_for(target: &JsObject<Target>, kind: &JsString) -> VecDeque<Gc<Listener>> {
    target.borrow().data().listeners.iter().filter(|it| it.kind == *kind).cloned().collect()
}

fn callback_of(listener: &Listener) -> Option<JsObject> {
    match &listener.callback {
        ListenerCallback::Object(callback) => Some(callback.clone()),
        ListenerCallback::Handler(handler) => match &*handler.borrow() {
            Handler::Value(value) => value.as_callable(),
            Handler::Uncompiled(_) => None,
        },
    }
}

fn add_listener(c: &mut Call) -> Outcome {
    let (target, kind) = (c.target()?, c.arg(0).to_string(c.js)?);
    let callback = ListenerCallback::Object(c.function(1)?);
    let mut listener = Listener::new(kind, callback, c.origin_if_watched());
    (listener.once, listener.takes_value) = (c.member == "once", true);
    if target.borrow().data().listeners.same_as(&listener).is_none() {
        let listener = Gc::new(listener);
        target.borrow_mut().data_mut().listeners.add(listener);
        listeners_changed(c, &target);
    }
    Ok(c.this.clone())
}

fn remove_listeners(c: &mut Call) -> Outcome {
    let (target, kind) = (c.target()?, c.arg(0).to_string(c.js)?);
    let is_meant = |listener: &&Gc<Listener>| match c.member {
        "removeAllListeners" => !c.has(0) || listener.kind == kind,
        _ => listener.kind == kind && callback_of(listener) == c.arg(1).as_object(),
    };
    let meant: Vec<_> = target.borrow().data().listeners.iter().filter(is_meant).cloned().collect();
    meant.iter().for_each(|listener| remove_listener(c, &target, listener));
    Ok(c.this.clone())
}

fn emit(c: &mut Call) -> Outcome {
    let (target, kind, value) = (c.target()?, c.string(0)?, c.arg(1));
    let is_heard = !listeners_for(&target, &kind.as_str().into()).is_empty();
    let (interface, field) = match kind.as_str() {
        "message" | "messageerror" => (&MESSAGE_EVENT, "data"),
        _ => (&CUSTOM_EVENT, "detail"),
    };
    let event = new_event(c, interface, &kind, Flags::NONE, [(field, value.clone())]);
    call_listeners(c, &event, &target, &value);
    c.ret(is_heard)
}

/// Returns false if the event was canceled.
pub(super) fn dispatch(scope: &mut Scope, event: &JsObject<Event>, target: JsObject) -> bool {
    let is_from_port =
        event.borrow().data().state.trusted && event.borrow().data().kind == "message";
    let value = match is_from_port {
        true => event.borrow().data().field("data"),
        false => event.clone().upcast().into(),
    };
    if let Some(target) = scope.target_of(target) {
        call_listeners(scope, event, &target, &value);
    }
    !event.borrow().data().state.canceled
}

/// `value` is for the listeners that `on` has added.
fn call_listeners(
    scope: &mut Scope,
    event: &JsObject<Event>,
    target: &JsObject<Target>,
    value: &JsValue,
) {
    let (this, kind) = (target.clone().upcast(), event.borrow().data().kind.clone());
    event.borrow_mut().data_mut().target = Some(this.clone());
    set_current_target(event, Some(&this));
    let mut listeners = listeners_for(target, &kind);
    while let Some(listener) = listeners.pop_front() {
        // One that is added meanwhile is called too, unless the last of them adds it.
        if listeners.is_empty() {
            let all = listeners_for(target, &kind).into_iter();
            listeners.extend(all.skip_while(|it| !Gc::ptr_eq(it, &listener)).skip(1));
        }
        let is_stopped = event.borrow().data().state.stop_immediately;
        if listener.removed.get() || (is_stopped && !listener.resists_stopping.get()) {
            continue;
        } else if listener.once {
            remove_listener(scope, target, &listener);
        }
        let argument =
            if listener.takes_value { value.clone() } else { event.clone().upcast().into() };
        call_listener(scope, &listener, this.clone(), argument);
        // Node 20 takes the dispatch to be over once a listener has returned.
        if !listener.takes_value {
            set_current_target(event, None);
        }
    }
    set_current_target(event, None);
}

fn set_current_target(event: &JsObject<Event>, target: Option<&JsObject>) {
    let mut event = event.borrow_mut();
    let event = event.data_mut();
    (event.current_target, event.path) = (target.cloned(), Vec::from_iter(target.cloned()));
    event.state.dispatching = target.is_some();
    event.state.phase = if target.is_some() { AT_TARGET } else { 0 };
}

fn call_listener(scope: &mut Scope, listener: &Listener, target: JsObject, argument: JsValue) {
    let Some(callback) = callback_of(listener) else { return };
    let call = move |js: &mut Context| {
        let (function, this) = match callback.is_callable() {
            true => (Some(callback), target),
            false => (callback.get(Key("handleEvent"), js)?.as_callable(), callback),
        };
        let Some(function) = function else { return Ok(()) };
        let result = function.call(&this.into(), &[argument], js)?;
        catch_rejection(&result, js)
    };
    let span = open_listener_span(scope, listener);
    scope.run_script_in(span, move |js| {
        if let Err(error) = guarded(js, call) {
            let exception = Exception::new(js, error);
            raise_in_next_tick(&Scope::new(js), exception);
        }
        Ok(())
    });
}

fn catch_rejection(result: &JsValue, js: &mut Context) -> JsResult<()> {
    let Some(thenable) = result.as_object() else { return Ok(()) };
    let Some(then) = thenable.get(Key("then"), js)?.as_callable() else { return Ok(()) };
    let raise = NativeFunction::from_copy_closure(|_, args, js| {
        let exception = Exception::of_unhandled(js, args.get_or_undefined(0).clone());
        raise_in_next_tick(&Scope::new(js), exception);
        Ok(JsValue::undefined())
    });
    let raise = raise.to_js_function(js.realm());
    then.call(result, &[JsValue::undefined(), raise.into()], js).map(drop)
}

fn raise_in_next_tick(scope: &Scope, exception: Exception) {
    let tag = scope.microtask_tag(Name::from("listener's error"));
    let raise = Microtask::Steps(Box::new(|scope| scope.report_exception(exception)));
    scope.events().tagged(tag).queue_tick(raise);
}
