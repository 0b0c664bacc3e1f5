//! Boa stores an object's properties in a row of slots, and its inline caches remember a slot's
//! number. This lays that row out anew.
//!
//! A slot that a cache may still read is kept as a *tombstone*, under a symbol that script never sees.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsSymbol, JsValue, js_string};

use super::patch_methods;
use crate::objects::{debug_form_until, stored};

pub(crate) type Slots = Vec<(PropertyKey, PropertyDescriptor)>;

const TOMBSTONE: &str = "$jsloop tombstone";

/// Is in the context once the first tombstone has been made.
struct HasTombstones;

/// All but the indexed properties, in the order in which they are stored.
pub(crate) fn read(object: &JsObject) -> Slots {
    let shape = object.borrow().shape().clone();
    let (symbols, mut keys): (Vec<_>, Vec<_>) =
        shape.keys().into_iter().partition(|it| matches!(it, PropertyKey::Symbol(_)));
    if !symbols.is_empty() {
        // Boa lists the symbols last. Its table has entries of the form `KEY: (NUMBER, Slot`.
        let table = debug_form_until(&shape, &["}, keys: "]);
        for symbol in symbols {
            let number =
                table.split_once(&format!("{symbol:?}: (")).and_then(|it| it.1.split(',').next());
            let number = number.and_then(|it| it.parse().ok()).unwrap_or(usize::MAX);
            keys.insert(number.min(keys.len()), symbol);
        }
    }
    keys.into_iter().filter_map(|key| stored(object, &key).map(|it| (key, it))).collect()
}

pub(crate) fn write(object: &JsObject, slots: Slots, context: &mut Context) -> JsResult<()> {
    let removable = PropertyDescriptor::builder().configurable(true);
    // From the end, so that nothing has to move.
    for (key, mut descriptor) in read(object).into_iter().rev() {
        if !descriptor.expect_configurable() {
            descriptor.fill_with(removable.clone().build());
            object.insert_property(key.clone(), descriptor);
        }
        object.delete_property_or_throw(key, context)?;
    }
    for (key, descriptor) in slots {
        object.insert_property(key, descriptor);
    }
    Ok(())
}

pub(crate) fn new_tombstone(context: &mut Context) -> PropertyKey {
    context.insert_data(HasTombstones);
    let symbol = JsSymbol::new(Some(js_string!(TOMBSTONE)));
    symbol.expect("there are more symbols than there is time to make").into()
}

fn is_tombstone(key: &JsValue) -> bool {
    key.as_symbol().and_then(|it| it.description()).is_some_and(|it| it == TOMBSTONE)
}

/// A tombstone is not enumerable, so only these three would show it.
pub(crate) fn hide_tombstones(context: &mut Context) -> JsResult<()> {
    let object = context.intrinsics().constructors().object().constructor();
    let reflect = context.intrinsics().objects().reflect();
    patch_methods(context, &object, &["getOwnPropertySymbols"], list_keys)?;
    patch_methods(context, &reflect, &["ownKeys"], list_keys)?;
    patch_methods(
        context,
        &object,
        &["getOwnPropertyDescriptors"],
        |this, args, original, context| {
            let descriptors = original.call(this, args, context)?.to_object(context)?;
            for key in descriptors.own_property_keys(context)? {
                if is_tombstone(&key.clone().into()) {
                    descriptors.delete_property_or_throw(key, context)?;
                }
            }
            Ok(descriptors.into())
        },
    )
}

fn list_keys(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let all = original.call(this, args, context)?;
    if !context.has_data::<HasTombstones>() {
        return Ok(all);
    }
    let all = JsArray::from_object(all.to_object(context)?)?;
    let keys = (0..all.length(context)?).map(|index| all.get(index, context));
    let keys = keys.collect::<JsResult<Vec<_>>>()?;
    Ok(JsArray::from_iter(keys.into_iter().filter(|it| !is_tombstone(it)), context).into())
}

/// A shape that is one object's own is changed in place, where no cache notices.
pub(crate) fn renew_unique_shape(object: &JsObject) {
    if object.borrow().shape().is_unique() {
        object.set_prototype(object.prototype());
    }
}
