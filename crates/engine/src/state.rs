//! Where this crate keeps its state: in a typed slot of the context, or of a realm.
//!
//! Whatever the context holds is a root for the collector. So its slots hold objects only weakly, or
//! for the length of a call, or if they are the first realm's. A realm's slots are traced, and go with it.

use std::rc::Rc;

use boa_engine::Context;
use boa_gc::{Finalize, Gc, Trace};

/// Fills a slot of the context, unless an earlier realm has.
pub(crate) fn share<T: 'static>(context: &mut Context, make: impl FnOnce(&mut Context) -> T) {
    if !context.has_data::<Rc<T>>() {
        let state = Rc::new(make(context));
        context.insert_data(state);
    }
}

/// State that all realms have in common.
pub(crate) fn slot<T: 'static>(context: &Context) -> Rc<T> {
    context.get_data::<Rc<T>>().expect("the context came from `create_context`").clone()
}

/// Fills a slot of the current realm.
pub(crate) fn keep_in_realm<T: Trace + 'static>(context: &Context, state: T) {
    let state = Gc::new(state);
    context.realm().host_defined_mut().insert(state);
}

/// State of the current realm, which within a native function is that function's own.
pub(crate) fn realm_slot<T: Trace + 'static>(context: &Context) -> Gc<T> {
    let slots = context.realm().host_defined();
    slots.get::<Gc<T>>().expect("the realm came from `create_context` or `create_realm`").clone()
}

/// Lets a realm's state have a part that holds none of the collector's objects.
#[derive(Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(crate) struct Untraced<T>(#[unsafe_ignore_trace] pub(crate) T);
