//! Defining a property anew leaves Boa out of step in three ways. A later `delete` brings back the
//! old attributes. A cache goes on writing to what is now read-only. And a cache reads the wrong
//! slot, as `stale_caches` tells. So each built-in that defines properties mends the object after.

use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction};

use crate::objects::stored;
use crate::patching::slots::renew_unique_shape;
use crate::patching::{patch_methods, slots};
use crate::rewrite::cures::stale_caches::{bury, is_running, named_key};

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let object = context.intrinsics().constructors().object().clone();
    let reflect = context.intrinsics().objects().reflect();
    for holder in [object.constructor(), reflect] {
        patch_methods(context, &holder, &["defineProperty"], |this, args, original, context| {
            let key = named_key(args.get_or_undefined(1), context);
            mending(args.get_or_undefined(0), key.as_slice(), context, |it| {
                original.call(this, args, it)
            })
        })?;
    }
    patch_methods(
        context,
        &object.constructor(),
        &["defineProperties"],
        |this, args, original, context| {
            let keys = args.get_or_undefined(1).as_object().map(|it| it.borrow().shape().keys());
            mending(args.get_or_undefined(0), &keys.unwrap_or_default(), context, |it| {
                original.call(this, args, it)
            })
        },
    )?;
    let legacy = ["__defineGetter__", "__defineSetter__"];
    patch_methods(context, &object.prototype(), &legacy, |this, args, original, context| {
        let key = named_key(args.get_or_undefined(0), context);
        mending(this, key.as_slice(), context, |it| original.call(this, args, it))
    })?;
    patch_methods(context, &object.constructor(), &["freeze"], |this, args, original, context| {
        args.get_or_undefined(0).as_object().iter().for_each(renew_unique_shape);
        original.call(this, args, context)
    })
}

fn mending(
    target: &JsValue,
    keys: &[PropertyKey],
    context: &mut Context,
    define: impl FnOnce(&mut Context) -> JsResult<JsValue>,
) -> JsResult<JsValue> {
    let Some(object) = target.as_object() else { return define(context) };
    let before: Vec<_> = keys.iter().map(|key| stored(&object, key)).collect();
    let result = define(context);
    let mut changes = Vec::new();
    for (key, old) in keys.iter().zip(before) {
        match old {
            Some(old) => changes.extend(stored(&object, key).map(|new| (key, old, new))),
            None => mend_shadowed_accessor(&object, key, context),
        }
    }
    let attributes = |it: &PropertyDescriptor| (it.writable(), it.enumerable(), it.configurable());
    changes.retain(|(_, old, new)| attributes(old) != attributes(new));
    let mut has_new_attributes = false;
    for (key, old, new) in changes {
        match old.is_data_descriptor() == new.is_data_descriptor() {
            true => has_new_attributes = true,
            false => bury(&object, key, &old, Some(new), context)?,
        }
    }
    if has_new_attributes && object.borrow().shape().is_shared() {
        // Boa remembers the attributes with which each property was added.
        slots::write(&object, slots::read(&object), context)?;
    } else if has_new_attributes {
        renew_unique_shape(&object);
    }
    result
}

/// A prototype's accessor has given the object a property of the same name. A cache will go on
/// calling the accessor for it, so the accessor must pass such calls on.
fn mend_shadowed_accessor(object: &JsObject, key: &PropertyKey, context: &mut Context) {
    let Some(prototype) = object.prototype() else { return };
    let Some(mut accessor) = stored(&prototype, key).filter(|it| is_running(it, context)) else {
        return;
    };
    let wrap = |function: Option<&JsValue>| {
        let captures = (function?.as_object()?, JsValue::from(key.clone()));
        let wrapper = NativeFunction::from_copy_closure_with_captures(unless_shadowed, captures);
        Some(wrapper.to_js_function(context.realm()))
    };
    accessor.fill_with(
        PropertyDescriptor::builder()
            .maybe_get(wrap(accessor.get()))
            .maybe_set(wrap(accessor.set()))
            .build(),
    );
    prototype.insert_property(key.clone(), accessor);
}

fn unless_shadowed(
    this: &JsValue,
    args: &[JsValue],
    (accessor, key): &(JsObject, JsValue),
    context: &mut Context,
) -> JsResult<JsValue> {
    let key = key.to_property_key(context)?;
    let has_own_value = |it: &JsObject| stored(it, &key).is_some_and(|it| it.is_data_descriptor());
    match (this.as_object().filter(has_own_value), args.first()) {
        (Some(object), Some(value)) => {
            object.set(key, value.clone(), false, context).map(JsValue::from)
        }
        (Some(object), None) => object.get(key, context),
        (None, _) => accessor.call(this, args, context),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn changed_attributes_outlast_other_changes() {
        for change in
            ["delete o.b", "Object.defineProperty(o, 'b', { get: Number, enumerable: false })"]
        {
            let code = format!(
                "const o = {{ a: 1, b: 2, c: 3 }}; Object.defineProperty(o, 'a', {{ enumerable: false }}); {change}; Object.keys(o)"
            );
            assert_cured(&code, "c");
        }
    }

    #[test]
    fn what_is_made_read_only_is_not_written() {
        for lock in ["Object.freeze(Math)", "Object.defineProperty(Math, 'n', { writable: false })"]
        {
            assert_cured(
                &format!("const set = n => Math.n = n; set(1); set(2); {lock}; set(3); Math.n"),
                "2",
            );
        }
    }
}
