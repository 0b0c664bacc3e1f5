//! `on…` properties and attributes.
//!
//! <https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-attributes>

use boa_engine::{JsObject, JsString, JsValue};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::{Location, SourceText, compile_function};

use super::csp::Inline;
use super::error_reporting::ERROR_EVENT;
use crate::dom::{Event, LEGACY_TYPES, Listener, ListenerCallback, node_of};
use crate::host::Scope;
use crate::trace::Origin;
use crate::webidl::{Call, Member, Outcome, attribute};

macro_rules! handlers {
    ($($event:ident)*) => { &[$(handler(concat!("on", stringify!($event)))),*] };
}

pub(crate) const GLOBAL_EVENT_HANDLERS: &[Member] = handlers!(
    abort animationcancel animationend animationiteration animationstart auxclick beforeinput blur cancel canplay
    canplaythrough change click close contextlost contextmenu contextrestored copy cuechange cut dblclick drag dragend dragenter dragleave dragover
    dragstart drop durationchange emptied ended error focus formdata gotpointercapture input invalid keydown keypress
    keyup load loadeddata loadedmetadata loadstart lostpointercapture mousedown mouseenter mouseleave mousemove
    mouseout mouseover mouseup paste pause play playing pointercancel pointerdown pointerenter pointerleave pointermove
    pointerout pointerover pointerup progress ratechange reset resize scroll scrollend securitypolicyviolation seeked
    seeking select slotchange stalled submit suspend timeupdate toggle transitioncancel transitionend transitionrun
    transitionstart volumechange waiting webkitanimationend webkitanimationiteration webkitanimationstart
    webkittransitionend wheel
);

pub(super) const WINDOW_EVENT_HANDLERS: &[Member] = handlers!(
    afterprint beforeprint beforeunload hashchange languagechange message messageerror offline online pagehide
    pageshow popstate rejectionhandled storage unhandledrejection unload
);

/// On `<body>` these, like the window's own handlers, stand for the window's.
const WINDOW_REFLECTING: [&str; 6] =
    ["onblur", "onerror", "onfocus", "onload", "onresize", "onscroll"];

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) enum Handler {
    Value(JsValue),
    /// An attribute's text, compiled when first needed.
    Uncompiled(#[unsafe_ignore_trace] SourceText),
}

pub(crate) const fn handler(name: &'static str) -> Member {
    attribute(name, get, |c| {
        let value = c.arg(0).as_object().map(|object| Handler::Value(object.into()));
        let name = c.member;
        owner(c)?.into_iter().for_each(|owner| c.set_handler(owner, name, value.clone()));
        c.ret(())
    })
}

fn is_among(members: &[Member], name: &str) -> bool {
    members.iter().any(|member| member.name == name)
}

/// The type of event that a handler is for.
fn kind_of(name: &str) -> JsString {
    let legacy = LEGACY_TYPES.iter().map(|it| it.1).find(|it| it.eq_ignore_ascii_case(&name[2..]));
    legacy.unwrap_or(&name[2..]).into()
}

fn owner(c: &mut Call) -> boa_engine::JsResult<Option<JsObject>> {
    let (node, name) = (c.target()?.borrow().data().node, c.member);
    Ok(match node {
        Some(node) => c.handler_owner(node, name),
        None => Some(c.this_object()),
    })
}

fn get(c: &mut Call) -> Outcome {
    let (Some(owner), kind) = (owner(c)?, kind_of(c.member)) else { return Ok(JsValue::null()) };
    Ok(match c.handler_listener(&owner, &kind).as_ref().map(|it| &it.callback) {
        Some(ListenerCallback::Handler(handler)) => c.current_value(handler, &owner, &kind),
        _ => JsValue::null(),
    })
}

impl Scope<'_> {
    fn stands_for_window(&self, node: NodeId, name: &str) -> bool {
        self.dom().is_one_of(node, "body frameset")
            && (WINDOW_REFLECTING.contains(&name) || is_among(WINDOW_EVENT_HANDLERS, name))
    }

    /// `None` if it would be the window, and the node's document has none.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#determining-the-target-of-an-event-handler>
    fn handler_owner(&mut self, node: NodeId, name: &str) -> Option<JsObject> {
        match self.stands_for_window(node, name) {
            true => (self.dom()[node].document == Dom::DOCUMENT).then(|| self.window()),
            false => Some(self.wrap(node)),
        }
    }

    pub(super) fn handler_attribute_changed(&mut self, node: NodeId, name: &str) {
        if !is_among(GLOBAL_EVENT_HANDLERS, name) && !self.stands_for_window(node, name) {
            return;
        }
        let Some(owner) = self.handler_owner(node, name) else { return };
        let body = self.dom().element(node).and_then(|element| {
            let url =
                element.line.map_or("<handler>".into(), |_| self.document().file_name.clone());
            let start = Location { url, line: element.line.unwrap_or(1), column: 1 };
            Some(SourceText { text: element.attribute(name)?.into(), start })
        });
        if let Some(SourceText { text, start }) = &body
            && self.dom()[node].document == Dom::DOCUMENT
            && !self.allows_inline(Inline::Handler, text, Some(node), Some(start))
        {
            return;
        }
        self.set_handler(owner, name, body.map(Handler::Uncompiled));
    }

    fn handler_listener(&self, owner: &JsObject, kind: &JsString) -> Option<Gc<Listener>> {
        self.target_of(owner.clone())?.borrow().data().listeners.handler(kind)
    }

    fn set_handler(&mut self, owner: JsObject, name: &str, handler: Option<Handler>) {
        let kind = kind_of(name);
        self.note_listener(&kind);
        let origin = match &handler {
            Some(Handler::Uncompiled(code)) => Some(Origin::Text(code.start.clone())),
            _ => self.origin_if_watched(),
        };
        let existing = self.handler_listener(&owner, &kind);
        let Some(target) = self.target_of(owner) else { return };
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
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#getting-the-current-value-of-the-event-handler>
    fn current_value(
        &mut self,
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
        if element.is_some_and(|it| self.dom()[it].document != Dom::DOCUMENT) {
            return JsValue::null();
        }
        *handler.borrow_mut() = Handler::Value(JsValue::null());
        if !self.allows_compiling_handler(&body.text, element, &body.start) {
            return JsValue::null();
        }
        let scopes = element.map_or(Vec::new(), |element| {
            let dom = self.dom();
            let form = dom.disabled_state(element).and_then(|_| dom.form_owner(element));
            [Some(dom[element].document), form, Some(element)].into_iter().flatten().collect()
        });
        let scopes = scopes.into_iter().map(|node| self.wrap(node)).collect();
        let is_onerror = element.is_none() && *kind == "error";
        let parameters = if is_onerror { "event, source, lineno, colno, error" } else { "event" };
        let name = format!("on{}", kind.display_lossy());
        let function = compile_function(self.js, &name, parameters, body, scopes);
        let Ok(function) = function.map_err(|error| self.report_exception(error)) else {
            return JsValue::null();
        };
        *handler.borrow_mut() = Handler::Value(function.clone().into());
        function.into()
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#the-event-handler-processing-algorithm>
    pub(crate) fn call_handler(
        &mut self,
        listener: &Listener,
        handler: &GcRefCell<Handler>,
        owner: &JsObject,
        event: &JsObject<Event>,
    ) {
        let kind = event.borrow().data().kind.clone();
        let Some(function) = self.current_value(handler, owner, &kind).as_callable() else {
            return;
        };
        let is_onerror = kind == "error"
            && *owner == self.window()
            && event.borrow().data().interface.inherits(&ERROR_EVENT);
        let args = match is_onerror {
            true => ["message", "filename", "lineno", "colno", "error"]
                .map(|it| event.borrow().data().field(it))
                .into(),
            false => vec![event.clone().upcast().into()],
        };
        // `onerror` cancels by returning true, and every other handler by returning false.
        let span = self.open_listener_span(listener);
        if self
            .call_function(span, &function, owner.clone().into(), args)
            .and_then(|it| it.as_boolean())
            == Some(is_onerror)
        {
            event.borrow_mut().data_mut().cancel();
        }
    }
}
