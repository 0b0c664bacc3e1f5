//! The two halves of an object whose interface is written in JavaScript.
//!
//! An instance of our class is the *state*, which no page ever sees. The page holds a *wrapper*, whose
//! internal slots are the state and the interface. Every realm can read those, and the wrapper's
//! members are the state's, so they run in the realm that made the object.

use boa_engine::builtins::proxy::Proxy;
use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_engine::Key;

use super::hidden::{hidden_in, hide};
use super::interface::Interface;
use crate::agent::Scope;
use crate::realm::wrappers::Target;

/// What the prototype of one of our classes knows of its interface, in one realm.
#[derive(Clone, Trace, Finalize, JsData)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Binding {
    #[unsafe_ignore_trace]
    pub(super) interface: &'static Interface,
    /// What the page knows by the class's name.
    pub(super) object: JsObject,
    pub(super) prototype: JsObject,
    pub(super) is_event_target: bool,
    pub(super) is_indexed: bool,
}

impl Binding {
    pub(super) fn of(class_prototype: &JsObject) -> Option<Self> {
        hidden_in(class_prototype)?.downcast_ref::<Self>().map(|binding| binding.clone())
    }
}

/// What a wrapper holds, unless it is an event target.
#[derive(Trace, Finalize, JsData)]
struct Wrapper {
    #[unsafe_ignore_trace]
    interface: &'static Interface,
    state: JsObject,
}

/// The interface of an event target or a wrapper, and its state if it has one.
pub(super) fn slots_of(object: &JsObject) -> Option<(&'static Interface, Option<JsObject>)> {
    if let Some(wrapper) = object.downcast_ref::<Wrapper>() {
        return Some((wrapper.interface, Some(wrapper.state.clone())));
    }
    if object.is::<Proxy>() {
        return slots_of(&hidden_in(object)?);
    }
    object.downcast_ref::<Target>().map(|target| (target.interface, target.instance.clone()))
}

/// What steps are given for a value of that interface: its state, or itself if it is written in Rust.
///
/// <https://webidl.spec.whatwg.org/#implements>
pub(super) fn unwrap(value: &JsValue, is_wanted: impl Fn(&Interface) -> bool) -> Option<JsObject> {
    let object = value.as_object()?;
    let (interface, state) = slots_of(&object)?;
    interface.lineage().any(is_wanted).then(|| state.unwrap_or(object))
}

/// A state's wrapper, which is made when it is first needed. Any other value is left as it is.
pub(crate) fn wrap_state(scope: &mut Scope, value: JsValue) -> JsResult<JsValue> {
    let Some(state) = value.as_object() else { return Ok(value) };
    let Some(binding) = state.prototype().and_then(|prototype| Binding::of(&prototype)) else {
        return Ok(value);
    };
    if let Some(wrapper) = hidden_in(&state) {
        return Ok(wrapper.into());
    }
    let Binding { interface, prototype, is_event_target, is_indexed, .. } = binding;
    let mut wrapper = if is_event_target {
        let mut target = Target::new(interface, None);
        target.instance = Some(state.clone());
        JsObject::new(scope.js.root_shape(), prototype, target).upcast()
    } else {
        let slots = Wrapper { interface, state: state.clone() };
        JsObject::new(scope.js.root_shape(), prototype, slots).upcast()
    };
    if is_indexed {
        wrapper = scope.legacy_proxy(wrapper)?;
    }
    hide(&state, wrapper.clone());
    Ok(wrapper.into())
}

/// An event target's state names the next on an event's path as its `_parent`.
///
/// <https://dom.spec.whatwg.org/#get-the-parent>
pub(crate) fn parent_of_target(scope: &mut Scope, target: &JsObject) -> Option<JsObject> {
    let stored = slots_of(target)?.1?.borrow().properties().get(&Key("_parent").into())?;
    wrap_state(scope, stored.value()?.clone()).ok()?.as_object()
}

/// As [`wrap_state`], but a class gives its interface object.
pub(crate) fn wrap_export(scope: &mut Scope, value: JsValue) -> JsResult<JsValue> {
    let Some(class) = value.as_constructor() else { return wrap_state(scope, value) };
    let prototype = class.get(Key("prototype"), scope.js)?.as_object();
    let binding = prototype.and_then(|prototype| Binding::of(&prototype));
    Ok(binding.map_or(value, |binding| binding.object.into()))
}

/// The attributes of a wrapper that can be read without running script, for a console to show.
pub(crate) fn plain_attributes(
    scope: &mut Scope,
    object: &JsObject,
) -> Vec<(&'static str, JsValue)> {
    let Some((interface, Some(state))) = slots_of(object) else { return Vec::new() };
    let lineage = Vec::from_iter(interface.lineage());
    let members = lineage.into_iter().rev().flat_map(Interface::own_members);
    let with_value = |name| {
        let value = state.borrow().properties().get(&Key(name).into())?.value()?.clone();
        Some((name, wrap_state(scope, value).ok()?))
    };
    members.map(|member| member.name).filter_map(with_value).collect()
}
