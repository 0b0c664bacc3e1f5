//! <https://dom.spec.whatwg.org/#interface-eventtarget>

use boa_engine::{JsObject, JsResult, JsString, JsValue};
use boa_gc::{Finalize, Gc, Trace};

use super::abort::{AbortAlgorithm, Signal, note_listener_on};
use super::dispatch::dispatch;
use super::event::Event;
use crate::agent::Scope;
use crate::html::hooks::Hooks;
use crate::html::input::selection::note_selection_listener;
use crate::html::input::wheel::note_wheel_listener;
use crate::html::rendering::animation_events::note_listener;
use crate::html::rendering::iframes::note_resize_listener;
use crate::realm::listeners::{Listener, ListenerCallback};
use crate::realm::webidl::{Call, Interface, Member, Outcome, method};
use crate::realm::wrappers::{Target, node_of};

pub(crate) static EVENT_TARGET: Interface = Interface::new(
    "EventTarget",
    &[&[
        method("addEventListener", 2, add_event_listener),
        method("removeEventListener", 2, remove_event_listener),
        method("dispatchEvent", 1, dispatch_event),
    ]],
)
.constructor(0, |c| c.construct(Target::new(&EVENT_TARGET, None)).map(Into::into));

/// For our scripts, since pages such as those with zone.js wrap the prototype's methods.
pub(super) const HOST: &[Member] = &[
    method("addEventListener", 2, |c| as_member_of_event_target(c, add_event_listener)),
    method("removeEventListener", 2, |c| as_member_of_event_target(c, remove_event_listener)),
];

fn as_member_of_event_target(c: &mut Call, steps: fn(&mut Call) -> Outcome) -> Outcome {
    c.interface = &EVENT_TARGET;
    steps(c)
}

/// <https://dom.spec.whatwg.org/#default-passive-value>
fn is_passive_by_default(c: &Call, kind: &JsString) -> bool {
    let is_outermost = |node| {
        let (dom, document) = (c.dom(), c.dom()[node].document);
        [Some(document), dom.document_element(document), dom.body(document)].contains(&Some(node))
    };
    ["mousewheel", "touchmove", "touchstart", "wheel"].iter().any(|it| *kind == *it)
        && (c.this_object() == c.window() || node_of(c.this).is_some_and(is_outermost))
}

/// `None` if the callback is null.
fn listener_from_arguments(c: &mut Call, is_adding: bool) -> JsResult<Option<Listener>> {
    let kind = c.arg(0).to_string(c.js)?;
    let callback = c.arg(1).as_object();
    if callback.is_none() && !c.arg(1).is_null_or_undefined() {
        return Err(c.wrong_argument(1, "Object"));
    }
    let (mut capture, mut once, mut passive) = (c.boolean(2), false, None);
    if c.arg(2).is_object() {
        let options = c.dictionary(2)?;
        capture = options.flag(c, "capture")?;
        if is_adding {
            (once, passive) = (options.flag(c, "once")?, options.optional_flag(c, "passive")?);
        }
    }
    let passive = passive.unwrap_or_else(|| is_passive_by_default(c, &kind));
    Ok(callback.map(|callback| {
        let mut listener =
            Listener::new(kind, ListenerCallback::Object(callback), c.origin_if_watched());
        (listener.capture, listener.once, listener.passive) = (capture, once, passive);
        listener
    }))
}

#[derive(Trace, Finalize)]
struct RemoveListener(JsObject<Target>, Gc<Listener>);

impl AbortAlgorithm for RemoveListener {
    fn run(&self, scope: &mut Scope, _: &JsValue) {
        remove_listener(scope, &self.0, &self.1);
    }
}

/// <https://dom.spec.whatwg.org/#remove-an-event-listener>
pub(crate) fn remove_listener(scope: &mut Scope, target: &JsObject<Target>, listener: &Listener) {
    target.borrow_mut().data_mut().listeners.remove(listener);
    listeners_changed(scope, target);
}

pub(crate) fn listeners_changed(scope: &mut Scope, target: &JsObject<Target>) {
    let hook = scope.state::<Hooks>().listeners_changed;
    hook.into_iter().for_each(|hook| hook(scope, target));
}

fn add_event_listener(c: &mut Call) -> Outcome {
    let (target, new) = (c.target()?, listener_from_arguments(c, true)?.map(Gc::new));
    let signal = match c.arg(2).is_object() {
        true => c.given(2).dictionary(c, "AddEventListenerOptions")?.read(
            c,
            "signal",
            Signal::convert,
        )?,
        false => None,
    };
    let is_known = |new: &Gc<Listener>| target.borrow().data().listeners.same_as(new).is_some();
    let Some(new) = new.filter(|it| !is_known(it)) else { return c.ret(()) };
    if let Some(signal) = signal
        && signal.add(RemoveListener(target.clone(), new.clone())).is_none()
    {
        return c.ret(());
    }
    note_listener_on(&c.this_object());
    note_selection_listener(c, &new.kind);
    note_listener(c, &new.kind);
    note_wheel_listener(c, &new.kind, new.passive);
    note_resize_listener(c, &new.kind);
    target.borrow_mut().data_mut().listeners.add(new);
    listeners_changed(c, &target);
    c.ret(())
}

fn remove_event_listener(c: &mut Call) -> Outcome {
    let target = c.target()?;
    if let Some(given) = listener_from_arguments(c, false)? {
        let found = target.borrow().data().listeners.same_as(&given);
        found.iter().for_each(|listener| remove_listener(c, &target, listener));
    }
    c.ret(())
}

fn dispatch_event(c: &mut Call) -> Outcome {
    c.target()?;
    let event = c.arg(0).as_object().and_then(|it| it.downcast::<Event>().ok());
    let event = event.ok_or_else(|| c.wrong_argument(0, "Event"))?;
    let state = event.borrow().data().state;
    if state.dispatching || !state.initialized {
        let problem =
            if state.dispatching { "is already being dispatched" } else { "is not initialized" };
        return Err(c.dom_exception("InvalidStateError", format!("The event {problem}.")));
    }
    event.borrow_mut().data_mut().state.trusted = false;
    let target = c.this_object();
    Ok(dispatch(c, &event, target).into())
}
