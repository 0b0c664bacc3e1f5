//! `on…` properties and attributes.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-attributes>

use boa_engine::{JsObject, JsString, JsValue};
use boa_gc::{Gc, GcRefCell};
use jsloop_dom::NodeId;
use jsloop_engine::{Location, SourceText, compile_function};

use super::csp::{Inline, allows_compiling_handler, allows_inline};
use super::error_reporting::ERROR_EVENT;
use crate::agent::Scope;
use crate::agent::trace::Origin;
use crate::dom::abort::note_listener_on;
use crate::dom::dispatch::{LEGACY_TYPES, open_listener_span};
use crate::dom::event::Event;
use crate::dom::event_target::listeners_changed;
use crate::html::input::selection::note_selection_listener;
use crate::html::input::wheel::note_wheel_listener;
use crate::html::navigation::sandbox::{Permission, is_permitted};
use crate::html::navigation::unloading::BEFORE_UNLOAD_EVENT;
use crate::html::rendering::animation_events::note_listener;
use crate::html::rendering::iframes::note_resize_listener;
use crate::html::rendering::smil::SMIL_EVENTS;
use crate::realm::listeners::{Handler, Listener, ListenerCallback};
use crate::realm::webidl::{Call, Member, Outcome, attribute};
use crate::realm::wrappers::node_of;

macro_rules! handlers {
    ($($event:ident)*) => { &[$(handler(concat!("on", stringify!($event)))),*] };
}

pub(crate) const GLOBAL_EVENT_HANDLERS: &[Member] = handlers!(
    abort animationcancel animationend animationiteration animationstart auxclick beforeinput beforetoggle blur cancel canplay
    canplaythrough change click close command contextlost contextmenu contextrestored copy cuechange cut dblclick drag dragend dragenter dragleave dragover
    dragstart drop durationchange emptied ended error focus formdata gotpointercapture input invalid keydown keypress
    keyup load loadeddata loadedmetadata loadstart lostpointercapture mousedown mouseenter mouseleave mousemove
    mouseout mouseover mouseup paste pause play playing pointercancel pointerdown pointerenter pointerleave pointermove
    pointerout pointerover pointerup progress ratechange reset resize scroll scrollend search securitypolicyviolation seeked
    seeking select selectionchange selectstart slotchange stalled submit suspend timeupdate toggle transitioncancel transitionend transitionrun
    transitionstart volumechange waiting webkitanimationend webkitanimationiteration webkitanimationstart
    webkittransitionend wheel
);

pub(crate) const WINDOW_EVENT_HANDLERS: &[Member] = handlers!(
    afterprint beforeprint beforeunload hashchange languagechange message messageerror offline online pagehide
    pageshow popstate rejectionhandled storage unhandledrejection unload
);

/// On `<body>` these, like the window's own handlers, stand for the window's.
const WINDOW_REFLECTING: [&str; 6] =
    ["onblur", "onerror", "onfocus", "onload", "onresize", "onscroll"];

pub(crate) const fn handler(name: &'static str) -> Member {
    attribute(name, get_event_handler, set_event_handler)
}

pub(crate) fn set_event_handler(c: &mut Call) -> Outcome {
    let value = c.arg(0).as_object().map(|object| Handler::Value(object.into()));
    let name = c.member;
    owner(c)?.into_iter().for_each(|owner| set_handler(c, owner, name, value.clone()));
    c.ret(())
}

fn is_among(members: &[Member], name: &str) -> bool {
    members.iter().any(|member| member.name == name)
}

/// The type of event that a handler is for.
fn kind_of(name: &str) -> JsString {
    let legacy = LEGACY_TYPES.iter().map(|it| it.1).find(|it| it.eq_ignore_ascii_case(&name[2..]));
    let of_smil = SMIL_EVENTS.iter().find(|it| it.0 == name).map(|it| it.1);
    legacy.or(of_smil).unwrap_or(&name[2..]).into()
}

fn owner(c: &mut Call) -> boa_engine::JsResult<Option<JsObject>> {
    let (node, name) = (c.target()?.borrow().data().node, c.member);
    Ok(match node {
        Some(node) => handler_owner(c, node, name),
        None => Some(c.this_object()),
    })
}

pub(crate) fn get_event_handler(c: &mut Call) -> Outcome {
    let (Some(owner), kind) = (owner(c)?, kind_of(c.member)) else { return Ok(JsValue::null()) };
    Ok(match handler_listener(c, &owner, &kind).as_ref().map(|it| &it.callback) {
        Some(ListenerCallback::Handler(handler)) => current_value(c, handler, &owner, &kind),
        _ => JsValue::null(),
    })
}

fn stands_for_window(scope: &Scope, node: NodeId, name: &str) -> bool {
    scope.dom().is_one_of(node, "body frameset")
        && (WINDOW_REFLECTING.contains(&name) || is_among(WINDOW_EVENT_HANDLERS, name))
}

/// `None` if it would be the window, and the node's document has none.
///
/// <https://html.spec.whatwg.org/multipage/webappapis.html#determining-the-target-of-an-event-handler>
fn handler_owner(scope: &mut Scope, node: NodeId, name: &str) -> Option<JsObject> {
    match stands_for_window(scope, node, name) {
        true => (scope.dom()[node].document == scope.document()).then(|| scope.window()),
        false => Some(scope.wrap(node)),
    }
}

pub(crate) fn handler_attribute_changed(scope: &mut Scope, node: NodeId, name: &str) {
    let is_of_smil = SMIL_EVENTS.iter().any(|it| it.0 == name)
        && scope.dom().element(node).is_some_and(|it| !it.is_html());
    if !is_of_smil
        && !is_among(GLOBAL_EVENT_HANDLERS, name)
        && !stands_for_window(scope, node, name)
    {
        return;
    }
    let Some(owner) = handler_owner(scope, node, name) else { return };
    let body = scope.dom().element(node).and_then(|element| {
        let url = element.line.map_or("<handler>".into(), |_| scope.realm.file_name());
        let start = Location { url, line: element.line.unwrap_or(1), column: 1 };
        Some(SourceText::new(element.attribute(name)?, start))
    });
    if let Some(SourceText { text, start, .. }) = &body
        && scope.dom()[node].document == scope.document()
        && !allows_inline(scope, Inline::Handler, text, Some(node), Some(start))
    {
        return;
    }
    set_handler(scope, owner, name, body.map(Handler::Uncompiled));
}

fn handler_listener(scope: &Scope, owner: &JsObject, kind: &JsString) -> Option<Gc<Listener>> {
    scope.target_of(owner.clone())?.borrow().data().listeners.handler(kind)
}

fn set_handler(scope: &mut Scope, owner: JsObject, name: &str, handler: Option<Handler>) {
    let kind = kind_of(name);
    note_listener(scope, &kind);
    note_listener_on(&owner);
    note_selection_listener(scope, &kind);
    note_wheel_listener(scope, &kind, false);
    note_resize_listener(scope, &kind);
    let origin = match &handler {
        Some(Handler::Uncompiled(code)) => Some(Origin::Text(code.start.clone())),
        _ => scope.origin_if_watched(),
    };
    let existing = handler_listener(scope, &owner, &kind);
    let Some(target) = scope.target_of(owner) else { return };
    match (existing, handler) {
        (Some(listener), None) => target.borrow_mut().data_mut().listeners.remove(&listener),
        (Some(listener), Some(handler)) => {
            if let ListenerCallback::Handler(old) = &listener.callback {
                *old.borrow_mut() = handler;
                listener.origin.replace(origin);
            }
        }
        (None, Some(handler)) => {
            let listener = Gc::new(Listener::new(
                kind,
                ListenerCallback::Handler(GcRefCell::new(handler)),
                origin,
            ));
            target.borrow_mut().data_mut().listeners.add(listener);
        }
        (None, None) => {}
    }
    listeners_changed(scope, &target);
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#getting-the-current-value-of-the-event-handler>
fn current_value(
    scope: &mut Scope,
    handler: &GcRefCell<Handler>,
    owner: &JsObject,
    kind: &JsString,
) -> JsValue {
    let body = match handler.borrow().clone() {
        Handler::Value(value) => return value,
        Handler::Uncompiled(body) => body,
    };
    let element = node_of(&owner.clone().into());
    // Scripting is disabled in every other document.
    if element.is_some_and(|it| scope.dom()[it].document != scope.document()) {
        return JsValue::null();
    }
    if scope.realm.is_closed() || !is_permitted(scope, Permission::Scripts, "run a script") {
        return JsValue::null();
    }
    *handler.borrow_mut() = Handler::Value(JsValue::null());
    if !allows_compiling_handler(scope, &body.text, element, &body.start) {
        return JsValue::null();
    }
    let scopes = element.map_or(Vec::new(), |element| {
        let dom = scope.dom();
        let form = dom.disabled_state(element).and_then(|_| dom.form_owner(element));
        [Some(dom[element].document), form, Some(element)].into_iter().flatten().collect()
    });
    let scopes = scopes.into_iter().map(|node| scope.wrap(node)).collect();
    let is_onerror = element.is_none() && *kind == "error";
    let parameters = if is_onerror { "event, source, lineno, colno, error" } else { "event" };
    let name = format!("on{}", kind.display_lossy());
    let function = compile_function(scope.js, &name, parameters, body, scopes);
    let Ok(function) = function.map_err(|error| scope.report_exception(error)) else {
        return JsValue::null();
    };
    *handler.borrow_mut() = Handler::Value(function.clone().into());
    function.into()
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#the-event-handler-processing-algorithm>
pub(crate) fn call_handler(
    scope: &mut Scope,
    listener: &Listener,
    handler: &GcRefCell<Handler>,
    owner: &JsObject,
    event: &JsObject<Event>,
) {
    let kind = event.borrow().data().kind.clone();
    let Some(function) = current_value(scope, handler, owner, &kind).as_callable() else {
        return;
    };
    let is_onerror = kind == "error"
        && *owner == scope.window()
        && event.borrow().data().interface.inherits(&ERROR_EVENT);
    let args = match is_onerror {
        true => ["message", "filename", "lineno", "colno", "error"]
            .map(|it| event.borrow().data().field(it))
            .into(),
        false => vec![event.clone().upcast().into()],
    };
    let span = open_listener_span(scope, listener);
    let Some(result) = scope.call_function(span, &function, owner.clone().into(), args) else {
        event.borrow_mut().data_mut().state.did_listener_throw = true;
        return;
    };
    let mut event = event.borrow_mut();
    // `onerror` cancels by returning true, `onbeforeunload` by returning anything, and the rest by false.
    let cancels = match event.data().interface.inherits(&BEFORE_UNLOAD_EVENT) {
        true => !result.is_null_or_undefined(),
        false => result.as_boolean() == Some(is_onerror),
    };
    if cancels {
        event.data_mut().cancel();
    }
}
