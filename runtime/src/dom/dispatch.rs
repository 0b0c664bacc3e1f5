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
    pub(crate) const BUBBLES_AND_CANCELABLE: Self = Self { cancelable: true, ..Self::BUBBLES };
    pub(crate) const COMPOSED: Self = Self { composed: true, ..Self::BUBBLES };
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
        self.fire_with(node, &EVENT, kind, flags, []);
    }

    /// Returns false if the event was canceled.
    pub(crate) fn fire_with(
        &mut self,
        node: NodeId,
        interface: &'static Interface,
        kind: &str,
        flags: Flags,
        fields: impl IntoIterator<Item = (&'static str, JsValue)>,
    ) -> bool {
        let (event, target) = (self.new_event(interface, kind, flags, fields), self.wrap(node));
        self.dispatch(&event, target)
    }

    /// Returns false if the event was canceled.
    pub(crate) fn dispatch(&mut self, event: &JsObject<Event>, target: JsObject) -> bool {
        let Some(node) = node_of(&target.clone().into()) else {
            return self.dispatch_along(event, vec![(target.clone(), target)]);
        };
        let (nodes, reaches_window) = path_of(&self.dom(), node, event.borrow().data());
        let activated = self.activation_target(event, &nodes);
        let mut path = Vec::new();
        for current in nodes.iter().copied().map(Some).chain(reaches_window.then_some(None)) {
            let seen = self.dom().retarget(node, current);
            path.push((
                current.map_or(self.js.global_object(), |it| self.wrap(it)),
                self.wrap(seen),
            ));
        }
        let undo = activated.map(|it| self.before_activation(it));
        let proceeds = self.dispatch_along(event, path);
        if let Some((element, undo)) = activated.zip(undo) {
            self.after_activation(element, node, undo, event);
        }
        proceeds
    }

    /// The window's `load` and `pageshow` claim the document as their target.
    pub(crate) fn dispatch_for_document(&mut self, event: &JsObject<Event>) {
        let document = self.wrap(Dom::DOCUMENT);
        self.dispatch_along(event, vec![(self.window(), document)]);
    }

    /// Takes each step of the path with the target that listeners there see.
    ///
    /// <https://dom.spec.whatwg.org/#concept-event-dispatch>
    fn dispatch_along(&mut self, event: &JsObject<Event>, path: Vec<(JsObject, JsObject)>) -> bool {
        let bubbles = update(event, |event| {
            (event.path, event.state.dispatching) =
                (path.iter().map(|it| it.0.clone()).collect(), true);
            event.state.flags.bubbles
        });
        let steps = path.iter().enumerate();
        for (capture, (index, (current, target))) in
            steps.clone().rev().map(|it| (true, it)).chain(steps.map(|it| (false, it)))
        {
            update(event, |event| event.target = Some(target.clone()));
            match (index == 0 || current == target, capture) {
                (true, _) => self.invoke(event, current, AT_TARGET, capture),
                (false, true) => self.invoke(event, current, CAPTURING, true),
                (false, false) if bubbles => self.invoke(event, current, BUBBLING, false),
                (false, false) => {}
            }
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

/// The nodes that an event passes, and whether it goes on to the window.
fn path_of(dom: &Dom, target: NodeId, event: &Event) -> (Vec<NodeId>, bool) {
    let own_host = dom.has_shadow_trees().then(|| dom.shadow_host(dom.root(target))).flatten();
    let related = own_host.and(node_of(&event.field("relatedTarget")));
    // From outside a shadow tree, a move within it is no move.
    let goes_on = |node: &NodeId| {
        (event.state.flags.composed || Some(*node) != own_host)
            && related.is_none_or(|it| {
                *node == target
                    || dom.retarget(it, Some(*node)) != dom.retarget(target, Some(*node))
            })
    };
    let nodes: Vec<_> = dom.composed_ancestors(target).take_while(goes_on).collect();
    let reaches_window = nodes.last() == Some(&Dom::DOCUMENT) && event.kind != "load";
    (nodes, reaches_window)
}
