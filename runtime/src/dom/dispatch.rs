//! <https://dom.spec.whatwg.org/#dispatching-events>

use boa_engine::{JsObject, JsString, JsValue};
use boa_gc::Gc;
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::Key;

use super::{EVENT, Event, Listener, ListenerCallback, node_of};
use crate::host::Scope;
use crate::webidl::{Dictionary, Interface, type_error};

const CAPTURING: u32 = 1;
const AT_TARGET: u32 = 2;
const BUBBLING: u32 = 3;

#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    pub(crate) bubbles: bool,
    pub(crate) cancelable: bool,
    pub(crate) composed: bool,
}

impl Flags {
    pub(crate) const NONE: Self = Self { bubbles: false, cancelable: false, composed: false };
    pub(crate) const BUBBLES: Self = Self { bubbles: true, ..Self::NONE };
    pub(crate) const CANCELABLE: Self = Self { cancelable: true, ..Self::NONE };
    pub(crate) const USER_INPUT: Self = Self { bubbles: true, cancelable: true, composed: true };
}

impl Scope<'_> {
    /// Makes a trusted event. Fields that are not given take their defaults.
    pub(crate) fn new_event(
        &mut self,
        interface: &'static Interface,
        kind: &str,
        flags: Flags,
        fields: impl IntoIterator<Item = (&'static str, JsValue)>,
    ) -> JsObject<Event> {
        let mut event = Event::new(self, interface, kind.into(), flags, &Dictionary::default())
            .expect("default values convert without running script");
        event.state.trusted = true;
        fields.into_iter().for_each(|(name, value)| event.set_field(name, value));
        let prototype = self.prototype(interface);
        JsObject::new(self.js.root_shape(), prototype, event)
    }

    /// Fires a plain event at a node.
    pub(crate) fn fire(&mut self, node: NodeId, kind: &str, flags: Flags) {
        let (event, target) = (self.new_event(&EVENT, kind, flags, []), self.wrap(node));
        self.dispatch(&event, target);
    }

    /// Returns false if the event was canceled.
    pub(crate) fn dispatch(&mut self, event: &JsObject<Event>, target: JsObject) -> bool {
        let mut path = vec![target.clone()];
        if let Some(node) = node_of(&target.clone().into()) {
            let ancestors: Vec<_> = self.dom().inclusive_ancestors(node).skip(1).collect();
            path.extend(ancestors.into_iter().map(|ancestor| self.wrap(ancestor)));
            if self.dom().is_in_page(node) && event.borrow().data().kind != "load" {
                path.push(self.window());
            }
        }
        self.dispatch_along(event, target, path)
    }

    /// The window's `load` and `pageshow` claim the document as their target.
    pub(crate) fn dispatch_for_document(&mut self, event: &JsObject<Event>) {
        let document = self.wrap(Dom::DOCUMENT);
        self.dispatch_along(event, document, vec![self.window()]);
    }

    /// <https://dom.spec.whatwg.org/#concept-event-dispatch>
    fn dispatch_along(
        &mut self,
        event: &JsObject<Event>,
        target: JsObject,
        path: Vec<JsObject>,
    ) -> bool {
        let bubbles = update(event, |event| {
            (event.target, event.path, event.state.dispatching) =
                (Some(target), path.clone(), true);
            event.state.flags.bubbles
        });
        for (index, current) in path.iter().enumerate().rev() {
            self.invoke(event, current, if index == 0 { AT_TARGET } else { CAPTURING }, true);
        }
        for (index, current) in path.iter().enumerate().take(if bubbles { path.len() } else { 1 }) {
            self.invoke(event, current, if index == 0 { AT_TARGET } else { BUBBLING }, false);
        }
        update(event, |event| {
            (event.current_target, event.path) = (None, Vec::new());
            let state = &mut event.state;
            (state.phase, state.dispatching) = (0, false);
            (state.stop_propagation, state.stop_immediately) = (false, false);
            !state.canceled
        })
    }

    /// <https://dom.spec.whatwg.org/#concept-event-listener-invoke>
    fn invoke(&mut self, event: &JsObject<Event>, current: &JsObject, phase: u32, capture: bool) {
        let Some(target) = self.target_of(current.clone()) else { return };
        let (kind, stopped): (JsString, _) =
            update(event, |it| (it.kind.clone(), it.state.stop_propagation));
        let applies = |it: &&Gc<Listener>| !stopped && it.capture == capture && it.kind == kind;
        let listeners: Vec<_> =
            target.borrow().data().listeners.iter().filter(applies).cloned().collect();
        for listener in listeners.iter().filter(|listener| !listener.removed.get()) {
            if listener.once {
                target.borrow_mut().data_mut().remove_listeners(|it| Gc::ptr_eq(it, listener));
            }
            update(event, |event| {
                (event.current_target, event.state.phase) = (Some(current.clone()), phase);
                event.state.in_passive_listener = listener.passive;
            });
            let outer_event = self.document().current_event.replace(event.clone().upcast());
            match &listener.callback {
                ListenerCallback::Object(callback) => self.call_listener(callback, current, event),
                ListenerCallback::Handler(handler) => self.call_handler(handler, current, event),
            }
            self.document().current_event = outer_event;
            update(event, |event| event.state.in_passive_listener = false);
            if event.borrow().data().state.stop_immediately {
                break;
            }
        }
    }

    /// <https://webidl.spec.whatwg.org/#call-a-user-objects-operation>
    fn call_listener(&mut self, callback: &JsObject, current: &JsObject, event: &JsObject<Event>) {
        let (callback, this, event) = (callback.clone(), current.clone(), event.clone().upcast());
        self.run_script(move |js| {
            if callback.is_callable() {
                return callback.call(&this.into(), &[event.into()], js);
            }
            let method = callback.get(Key("handleEvent"), js)?.as_callable();
            let method =
                method.ok_or_else(|| type_error("The listener has no handleEvent method."))?;
            method.call(&callback.into(), &[event.into()], js)
        });
    }
}

fn update<T>(event: &JsObject<Event>, change: impl FnOnce(&mut Event) -> T) -> T {
    change(event.borrow_mut().data_mut())
}
