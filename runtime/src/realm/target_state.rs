//! What an event target's interface keeps beside its listeners.
//!
//! The state is in the object and is traced. So every realm of the agent finds it, and it is freed
//! with the object.

use std::rc::Rc;

use boa_engine::{JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Gc, GcErased, GcRef, GcRefCell, GcRefMut, Trace, WeakGc};

use super::webidl::{Call, Interface};
use super::wrappers::Target;
use crate::agent::{Realm, Scope};

#[derive(Trace, Finalize)]
struct Part<T: Trace + 'static> {
    object: JsObject<Target>,
    #[unsafe_ignore_trace]
    realm: Rc<Realm>,
    state: GcRefCell<T>,
}

/// An event target that holds a `T`. No borrow of that may last across a call into script.
#[derive(Trace, Finalize)]
pub(crate) struct TargetWith<T: Trace + 'static>(Gc<Part<T>>);

#[derive(Trace, Finalize)]
pub(crate) struct WeakTargetWith<T: Trace + 'static>(WeakGc<Part<T>>);

impl<T: Trace> Clone for TargetWith<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Trace> PartialEq for TargetWith<T> {
    fn eq(&self, other: &Self) -> bool {
        Gc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: Trace> TargetWith<T> {
    pub(crate) fn create(scope: &mut Scope, interface: &'static Interface, state: T) -> Self {
        let prototype = scope.prototype(interface);
        Self::with_prototype(scope, interface, prototype, state)
    }

    /// A constructor gives the prototype of `new.target`.
    pub(crate) fn with_prototype(
        scope: &Scope,
        interface: &'static Interface,
        prototype: JsObject,
        state: T,
    ) -> Self {
        let object = JsObject::new(scope.js.root_shape(), prototype, Target::new(interface, None));
        Self::attach(object, scope.realm.clone(), state)
    }

    /// Adds the state of an interface that inherits from this one.
    pub(crate) fn extend<U: Trace>(&self, state: U) -> TargetWith<U> {
        TargetWith::attach(self.0.object.clone(), self.0.realm.clone(), state)
    }

    fn attach(object: JsObject<Target>, realm: Rc<Realm>, state: T) -> Self {
        let part = Gc::new(Part { object, realm, state: GcRefCell::new(state) });
        part.object.borrow_mut().data_mut().states.push(GcErased::new(part.clone()));
        Self(part)
    }

    pub(crate) fn of(value: &JsValue) -> Option<Self> {
        let object = value.as_object()?;
        let target = object.downcast_ref::<Target>()?;
        target.states.iter().find_map(|state| state.clone().downcast()).map(Self)
    }

    pub(crate) fn this(c: &Call) -> JsResult<Self> {
        Self::of(c.this).ok_or_else(|| c.wrong_this())
    }

    pub(crate) fn object(&self) -> JsObject {
        self.0.object.clone().upcast()
    }

    pub(crate) fn value(&self) -> JsValue {
        self.object().into()
    }

    pub(crate) fn state(&self) -> GcRef<'_, T> {
        self.0.state.borrow()
    }

    pub(crate) fn state_mut(&self) -> GcRefMut<'_, T> {
        self.0.state.borrow_mut()
    }

    pub(crate) fn has_listeners(&self) -> bool {
        self.0.object.borrow().data().listeners.iter().next().is_some()
    }

    pub(crate) fn has_listeners_for(&self, kind: &str) -> bool {
        self.0.object.borrow().data().listeners.iter().any(|listener| listener.kind == kind)
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#concept-relevant-realm>
    pub(crate) fn realm(&self) -> &Rc<Realm> {
        &self.0.realm
    }

    /// Runs `steps` in the target's own realm, or in the current one if that has closed.
    pub(crate) fn in_realm<R>(&self, scope: &mut Scope, steps: impl FnOnce(&mut Scope) -> R) -> R {
        let other = (!Rc::ptr_eq(self.realm(), &scope.realm)).then(|| self.realm().clone());
        scope.in_realm(other, |scope| steps(scope))
    }

    pub(crate) fn downgrade(&self) -> WeakTargetWith<T> {
        WeakTargetWith(WeakGc::new(&self.0))
    }
}

impl<T: Trace> WeakTargetWith<T> {
    pub(crate) fn upgrade(&self) -> Option<TargetWith<T>> {
        self.0.upgrade().map(TargetWith)
    }
}
