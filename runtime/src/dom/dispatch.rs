//! <https://dom.spec.whatwg.org/#dispatching-events>

use boa_engine::{Context, JsObject, JsString, JsValue};
use boa_gc::Gc;
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::Key;

use super::event::{EVENT, Event, wrap_event};
use super::event_target::remove_listener;
use crate::agent::Scope;
use crate::agent::trace::{Name, Span};
use crate::html::forms::activation::{activation_target, after_activation, before_activation};
use crate::html::hooks::Hooks;
use crate::html::rendering::smil::note_event;
use crate::html::scripting::event_handlers::call_handler;
use crate::outside::watch::Kind;
use crate::realm::listeners::{Listener, ListenerCallback};
use crate::realm::webidl::{Dictionary, Interface, parent_of_target, type_error};
use crate::realm::wrappers::{Wrappers, node_of};

const CAPTURING: u32 = 1;
const AT_TARGET: u32 = 2;
const BUBBLING: u32 = 3;

/// A target with no listener for one of these hears it by its older name.
pub(crate) const LEGACY_TYPES: [(&str, &str); 4] = [
    ("animationend", "webkitAnimationEnd"),
    ("animationiteration", "webkitAnimationIteration"),
    ("animationstart", "webkitAnimationStart"),
    ("transitionend", "webkitTransitionEnd"),
];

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

/// `window.event`.
#[derive(Default)]
pub(crate) struct CurrentEvent(pub(crate) Option<JsObject>);

/// An object that an event passes, with the targets that its listeners see.
struct PathStep {
    current: JsObject,
    target: JsObject,
    related: Option<JsObject>,
}

/// Makes a trusted event. Fields that are not given take their defaults.
pub(crate) fn new_event(
    scope: &mut Scope,
    interface: &'static Interface,
    kind: &str,
    flags: Flags,
    fields: impl IntoIterator<Item = (&'static str, JsValue)>,
) -> JsObject<Event> {
    let mut event = Event::new(scope, interface, kind.into(), flags, &Dictionary::default())
        .expect("default values convert without running script");
    event.state.trusted = true;
    fields.into_iter().for_each(|(name, value)| event.set_field(name, value));
    wrap_event(scope, event)
}

/// Fires a plain event at a node.
pub(crate) fn fire(scope: &mut Scope, node: NodeId, kind: &str, flags: Flags) {
    if may_be_heard(scope, Some(node), kind) {
        fire_with(scope, node, &EVENT, kind, flags, []);
    }
}

/// Whether the node, one above it or the window listens. An event that nobody hears is spared
/// its making, and that of the interfaces on its path.
pub(crate) fn may_be_heard(scope: &Scope, node: Option<NodeId>, kind: &str) -> bool {
    let (dom, window) = (scope.dom(), scope.window());
    let wrapper = |it| scope.shared::<Wrappers>().nodes.get(it).cloned();
    let path = node.into_iter().flat_map(|it| dom.composed_ancestors(it)).filter_map(wrapper);
    path.chain([window])
        .filter_map(|it| scope.target_of(it))
        .any(|it| it.borrow().data().listeners.iter().any(|it| it.kind == kind))
}

/// Returns false if the event was canceled.
pub(crate) fn fire_with(
    scope: &mut Scope,
    node: NodeId,
    interface: &'static Interface,
    kind: &str,
    flags: Flags,
    fields: impl IntoIterator<Item = (&'static str, JsValue)>,
) -> bool {
    let (event, target) = (new_event(scope, interface, kind, flags, fields), scope.wrap(node));
    dispatch(scope, &event, target)
}

/// Returns false if the event was canceled.
pub(crate) fn dispatch(scope: &mut Scope, event: &JsObject<Event>, target: JsObject) -> bool {
    let node = scope.agent.has_several_realms().then(|| node_of(&target.clone().into())).flatten();
    if let Some(realm) = node.and_then(|node| scope.realm_of_node(node)) {
        return scope.in_realm(Some(realm), |scope| dispatch(scope, event, target));
    }
    let related = scope
        .dom()
        .has_shadow_trees()
        .then(|| node_of(&event.borrow().data().field("relatedTarget")))
        .flatten();
    let Some(node) = node_of(&target.clone().into()) else {
        if let Some(dispatch) = Hooks::of(scope).dispatch {
            return dispatch(scope, event, target);
        }
        let related = related.map(|it| scope.dom().retarget(it, None));
        let related = related.map(|it| scope.wrap(it));
        let targets = std::iter::successors(Some(target.clone()), |it| parent_of_target(scope, it));
        let step = |current| PathStep { current, target: target.clone(), related: related.clone() };
        let path = targets.map(step).collect();
        return dispatch_along(scope, event, path);
    };
    let nodes = path_of(&scope.dom(), node, related, event.borrow().data().state.flags);
    let reaches_window = nodes.last() == Some(&scope.document())
        && !scope.realm.is_closed()
        && event.borrow().data().kind != "load";
    note_event(scope, &event.borrow().data().kind, &nodes);
    let activated = activation_target(scope, event, &nodes);
    let (mut path, mut ends_in_shadow_tree) = (Vec::new(), false);
    for current in nodes.iter().copied().map(Some).chain(reaches_window.then_some(None)) {
        let (seen, related) = (
            scope.dom().retarget(node, current),
            related.map(|it| scope.dom().retarget(it, current)),
        );
        ends_in_shadow_tree =
            related.into_iter().chain([seen]).any(|it| scope.dom().is_in_shadow_tree(it));
        path.push(PathStep {
            current: current.map_or(scope.window(), |it| scope.wrap(it)),
            target: scope.wrap(seen),
            related: related.map(|it| scope.wrap(it)),
        });
    }
    let closed_depths = scope.dom().closed_depths(&nodes);
    update(event, |event| event.closed_depths = closed_depths);
    let undo = activated.map(|it| before_activation(scope, it));
    let proceeds = dispatch_along(scope, event, path);
    if ends_in_shadow_tree {
        update(event, |event| {
            event.target = None;
            event.set_field("relatedTarget", JsValue::null());
        });
    }
    // A listener may have given a button another type.
    let activated = activated.or_else(|| activation_target(scope, event, &nodes));
    if let Some(element) = activated {
        after_activation(scope, element, node, undo, event);
    }
    proceeds
}

/// The window's `load` and `pageshow` claim the document as their target.
pub(crate) fn fire_for_document(
    scope: &mut Scope,
    interface: &'static Interface,
    kind: &str,
    flags: Flags,
) {
    if may_be_heard(scope, None, kind) {
        let event = new_event(scope, interface, kind, flags, []);
        dispatch_for_document(scope, &event);
    }
}

/// Returns false if the event was canceled.
pub(crate) fn dispatch_for_document(scope: &mut Scope, event: &JsObject<Event>) -> bool {
    let target = scope.wrap(scope.document());
    dispatch_along(scope, event, vec![PathStep { current: scope.window(), target, related: None }])
}

/// <https://dom.spec.whatwg.org/#concept-event-dispatch>
fn dispatch_along(scope: &mut Scope, event: &JsObject<Event>, path: Vec<PathStep>) -> bool {
    let bubbles = update(event, |event| {
        (event.path, event.state.dispatching) =
            (path.iter().map(|it| it.current.clone()).collect(), true);
        event.state.flags.bubbles
    });
    let steps = path.iter().enumerate();
    for (capture, (index, PathStep { current, target, related })) in
        steps.clone().rev().map(|it| (true, it)).chain(steps.map(|it| (false, it)))
    {
        update(event, |event| {
            event.target = Some(target.clone());
            related.iter().for_each(|it| event.set_field("relatedTarget", it.clone().into()));
        });
        match (index == 0 || current == target, capture) {
            (true, _) => invoke(scope, event, current, AT_TARGET, capture),
            (false, true) => invoke(scope, event, current, CAPTURING, true),
            (false, false) if bubbles => invoke(scope, event, current, BUBBLING, false),
            (false, false) => {}
        }
    }
    update(event, |event| {
        (event.current_target, event.path) = (None, Vec::new());
        event.closed_depths.clear();
        let state = &mut event.state;
        (state.phase, state.dispatching) = (0, false);
        (state.stop_propagation, state.stop_immediately) = (false, false);
        !state.canceled
    })
}

/// <https://dom.spec.whatwg.org/#concept-event-listener-invoke>
fn invoke(
    scope: &mut Scope,
    event: &JsObject<Event>,
    current: &JsObject,
    phase: u32,
    capture: bool,
) {
    let Some(target) = scope.target_of(current.clone()) else { return };
    if target.borrow().data().listeners.iter().next().is_none() {
        return;
    }
    let (kind, state): (JsString, _) = update(event, |it| (it.kind.clone(), it.state));
    let is_unheard = || !target.borrow().data().listeners.iter().any(|it| it.kind == kind);
    let legacy = LEGACY_TYPES.iter().find(|it| state.trusted && kind == it.0 && is_unheard());
    let heard_as = legacy.map_or(kind.clone(), |it| it.1.into());
    let applies = |it: &&Gc<Listener>| {
        !state.stop_propagation && it.capture == capture && it.kind == heard_as
    };
    let listeners: Vec<_> =
        target.borrow().data().listeners.iter().filter(applies).cloned().collect();
    if listeners.is_empty() {
        return;
    }
    let is_hidden = target.borrow().data().node.is_some_and(|it| scope.dom().is_in_shadow_tree(it));
    update(event, |event| event.kind = heard_as);
    for listener in listeners.iter().filter(|listener| !listener.removed.get()) {
        if listener.once {
            remove_listener(scope, &target, listener);
        }
        update(event, |event| {
            (event.current_target, event.state.phase) = (Some(current.clone()), phase);
            event.state.in_passive_listener = listener.passive;
        });
        let realm = match &listener.callback {
            ListenerCallback::Object(callback) => scope.realm_of_callback(callback),
            ListenerCallback::Handler(_) => None,
        };
        scope.in_realm(realm, |scope| {
            let outer_event = scope.state::<CurrentEvent>().0.clone();
            if !is_hidden {
                scope.state::<CurrentEvent>().0 = Some(event.clone().upcast());
            }
            match &listener.callback {
                ListenerCallback::Object(callback) => {
                    call_listener(scope, listener, callback, current, event)
                }
                ListenerCallback::Handler(handler) => {
                    call_handler(scope, listener, handler, current, event)
                }
            }
            scope.state::<CurrentEvent>().0 = outer_event;
        });
        update(event, |event| event.state.in_passive_listener = false);
        if event.borrow().data().state.stop_immediately {
            break;
        }
    }
    update(event, |event| event.kind = kind);
}

pub(crate) fn open_listener_span(scope: &Scope, listener: &Listener) -> Span {
    scope.open_span(Kind::Listener, || {
        (Name::Listener(listener.kind.clone()), listener.origin.borrow().clone())
    })
}

/// <https://webidl.spec.whatwg.org/#call-a-user-objects-operation>
fn call_listener(
    scope: &mut Scope,
    listener: &Listener,
    callback: &JsObject,
    current: &JsObject,
    event: &JsObject<Event>,
) {
    if !scope.may_call_back(callback) {
        return;
    }
    let own_event = event;
    let (callback, this, event) = (callback.clone(), current.clone(), event.clone().upcast());
    let call = move |js: &mut Context| {
        if callback.is_callable() {
            return callback.call(&this.into(), &[event.into()], js);
        }
        let method = callback.get(Key("handleEvent"), js)?.as_callable();
        let method = method.ok_or_else(|| type_error("The listener has no handleEvent method."))?;
        method.call(&callback.into(), &[event.into()], js)
    };
    let did_throw = scope.run_script_in(open_listener_span(scope, listener), call).is_none();
    update(own_event, |event| event.state.did_listener_throw |= did_throw);
}

fn update<T>(event: &JsObject<Event>, change: impl FnOnce(&mut Event) -> T) -> T {
    change(event.borrow_mut().data_mut())
}

/// The nodes that an event passes.
fn path_of(dom: &Dom, target: NodeId, related: Option<NodeId>, flags: Flags) -> Vec<NodeId> {
    let own_host = dom.has_shadow_trees().then(|| dom.shadow_host(dom.root(target))).flatten();
    // From outside a shadow tree, a move within it is no move.
    let is_a_move = |node| {
        related.is_none_or(|it| {
            let seen = dom.retarget(target, Some(node));
            (it == target && seen == target) || dom.retarget(it, Some(node)) != seen
        })
    };
    dom.composed_ancestors(target)
        .take_while(|&node| (flags.composed || Some(node) != own_host) && is_a_move(node))
        .collect()
}
