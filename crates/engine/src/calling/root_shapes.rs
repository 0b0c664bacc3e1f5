//! Boa never frees a realm. The shapes of all objects descend from one root in the context, which
//! holds on to each prototype for as long as an instance lives. The prototype holds its realm, and the
//! realm holds the instance.
//!
//! So each realm has a root of its own, which is the context's while the host works in that realm.
//!
//! Nothing tells us when script calls straight into another realm's script or built-ins, so there the
//! root stays the caller's. An instance that such a call makes ties the two realms while it lives.

use std::mem;

use boa_engine::object::shape::RootShape;
use boa_engine::realm::Realm;
use boa_engine::{Context, JsResult};

use crate::patching::fields::field_mut;
use crate::state::{keep_in_realm, realm_slot};

/// Makes the context's present root that of the current realm.
pub(crate) fn install(context: &Context) {
    keep_in_realm(context, context.root_shape().clone());
}

/// A realm as Boa makes it, but for its root.
pub(crate) fn create_bare_realm(context: &mut Context) -> JsResult<Realm> {
    let outer_root = replace_root(context, RootShape::default());
    let realm = context.create_realm().map(|realm| {
        let outer = context.enter_realm(realm);
        install(context);
        context.enter_realm(outer)
    });
    outer_root.restore(context);
    realm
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
    let outer = use_own_root(context);
    let result = work(context);
    outer.restore(context);
    result
}

/// The root that [`use_own_root`] replaced.
pub struct OuterRoot(RootShape);

impl OuterRoot {
    pub fn restore(self, context: &mut Context) {
        *root_mut(context) = self.0;
    }
}

/// For a host that has entered a realm otherwise than by [`in_realm`], or that is called from another.
pub fn use_own_root(context: &mut Context) -> OuterRoot {
    replace_root(context, RootShape::clone(&realm_slot(context)))
}

fn replace_root(context: &mut Context, root: RootShape) -> OuterRoot {
    OuterRoot(mem::replace(root_mut(context), root))
}

fn root_mut(context: &mut Context) -> &mut RootShape {
    field_mut(context, Context::root_shape)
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
