//! Boa never frees a realm. The shapes of all objects descend from one root in the context, which
//! holds on to each prototype for as long as an instance lives. The prototype holds its realm, and the
//! realm holds the instance.
//!
//! So each realm has a root of its own, which is the context's while the host works in that realm.
//! When script calls straight into another realm the root stays the caller's: an instance that the
//! callee makes and keeps then holds its realm for as long as the caller's lives.

use std::{mem, ptr};

use boa_engine::object::shape::RootShape;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsResult};

use crate::state::{keep_in_realm, realm_slot};

/// Makes the context's present root that of the current realm.
pub(crate) fn install(context: &Context) {
    keep_in_realm(context, context.root_shape().clone());
}

/// A realm as Boa makes it, but for its root.
pub(crate) fn create_bare_realm(context: &mut Context) -> JsResult<Realm> {
    with_root(context, RootShape::default(), |context| {
        let realm = context.create_realm()?;
        let outer = context.enter_realm(realm);
        install(context);
        Ok(context.enter_realm(outer))
    })
}

/// Runs `work` with `realm` as the current one. Use it in place of `Context::enter_realm`, after which
/// the objects that are made would keep the realm from being freed.
pub fn in_realm<T>(
    context: &mut Context,
    realm: &Realm,
    work: impl FnOnce(&mut Context) -> T,
) -> T {
    let outer = context.enter_realm(realm.clone());
    let result = with_own_root(context, work);
    context.enter_realm(outer);
    result
}

/// For a realm that Boa has entered.
pub(crate) fn with_own_root<T>(context: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
    let root = RootShape::clone(&realm_slot(context));
    with_root(context, root, work)
}

fn with_root<T>(context: &mut Context, root: RootShape, work: impl FnOnce(&mut Context) -> T) -> T {
    let outer = mem::replace(root_mut(context), root);
    let result = work(context);
    *root_mut(context) = outer;
    result
}

/// Boa lends this field only to be read.
#[allow(unsafe_code)]
fn root_mut(context: &mut Context) -> &mut RootShape {
    let (field, whole) = (ptr::from_ref(context.root_shape()), ptr::from_mut(context));
    let offset = field.addr().wrapping_sub(whole.addr());
    assert!(offset <= size_of::<Context>() - size_of::<RootShape>(), "the root is a field");
    // SAFETY: a `RootShape` lies at this offset within the context, to all of which we have the only
    // reference. The pointer comes from that reference, and the result borrows from it.
    unsafe { &mut *whole.byte_add(offset).cast() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::create_realm;
    use crate::testing::{cured, evaluate, is_freed};

    const KEEPS_AN_INSTANCE: &str = "class Kept {} const kept = [new Kept, new Map]";

    #[test]
    fn a_realm_that_is_dropped_is_freed() {
        let bare = &mut Context::default();
        let realm = bare.create_realm().unwrap();
        let first = bare.enter_realm(realm);
        evaluate(bare, KEEPS_AN_INSTANCE);
        assert!(!is_freed(bare.enter_realm(first)), "Boa no longer needs the cure");

        let context = &mut cured();
        let realm = create_realm(context).unwrap();
        in_realm(context, &realm, |context| evaluate(context, KEEPS_AN_INSTANCE));
        assert!(is_freed(realm));
    }
}
