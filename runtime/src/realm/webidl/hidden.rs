//! A place for one reference of ours, in objects whose stored properties no page can list or read:
//! a proxy, since all access goes to its traps, and whatever our scripts keep to themselves.

use std::sync::LazyLock;

use boa_engine::property::{Attribute, PropertyKey};
use boa_engine::{JsObject, JsSymbol};

use super::objects::define;

fn key() -> PropertyKey {
    static KEY: LazyLock<JsSymbol> = LazyLock::new(|| {
        JsSymbol::new(None).expect("there are more symbols than there is time to make")
    });
    KEY.clone().into()
}

pub(crate) fn hide(holder: &JsObject, value: JsObject) {
    define(holder, key(), value, Attribute::empty());
}

/// It runs no script, so the holder may be any object.
pub(crate) fn hidden_in(holder: &JsObject) -> Option<JsObject> {
    holder.borrow().properties().get(&key())?.value()?.as_object()
}
