//! The means by which cures change Boa's objects.

pub(crate) mod fields;
pub(crate) mod slots;

use boa_engine::native_function::{NativeFunctionObject, NativeFunctionPointer};
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, js_string};

use crate::{Key, native_function};

pub(crate) fn method(context: &mut Context, holder: &JsObject, name: &str) -> JsResult<JsObject> {
    holder.get(Key(name), context)?.to_object(context)
}

pub(crate) fn add_method(
    context: &Context,
    holder: &JsObject,
    name: &str,
    length: usize,
    body: NativeFunctionPointer,
) {
    let function = native_function(context, name, length, NativeFunction::from_fn_ptr(body));
    define(holder, Key(name).into(), function.into());
}

/// With the attributes of a built-in's method.
pub(crate) fn define(holder: &JsObject, key: PropertyKey, value: JsValue) {
    let descriptor = PropertyDescriptor::builder().value(value).writable(true).configurable(true);
    holder.insert_property(key, descriptor.enumerable(false));
}

/// Gets `this` (for a constructor, `new.target`), the arguments and the original built-in.
pub(crate) type Replacement =
    fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>;

/// Gets `this` and the arguments. Gives the index, if any, or else `None` to leave the search to Boa.
type Search = fn(&JsValue, &[JsValue]) -> Option<Option<usize>>;

/// Changes what a built-in function does while it keeps its identity and its properties, so that
/// the engine's own references to it are changed too.
pub(crate) fn patch(
    context: &mut Context,
    built_in: &JsObject,
    replacement: Replacement,
) -> JsResult<()> {
    patch_with(context, built_in, replacement)
}

fn patch_with(
    context: &mut Context,
    built_in: &JsObject,
    replacement: impl Fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>
    + Copy
    + 'static,
) -> JsResult<()> {
    let name = built_in.get(js_string!("name"), context)?.to_string(context)?;
    let function = |body| {
        let builder = FunctionObjectBuilder::new(context.realm(), body).name(name.clone());
        JsObject::from(builder.constructor(built_in.is_constructor()).build())
    };
    let original = function(NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())));
    let patched =
        function(NativeFunction::from_copy_closure_with_captures(replacement, original.clone()));
    swap_bodies(built_in, &original);
    swap_bodies(built_in, &patched);
    Ok(())
}

pub(crate) fn patch_methods(
    context: &mut Context,
    holder: &JsObject,
    names: &[&str],
    replacement: Replacement,
) -> JsResult<()> {
    names.iter().try_for_each(|name| {
        let built_in = method(context, holder, name)?;
        patch(context, &built_in, replacement)
    })
}

pub(crate) fn patch_search(
    context: &mut Context,
    prototype: &JsObject,
    index_of: Search,
    includes: Search,
) -> JsResult<()> {
    let mut patch_one = |name, search: Search, answer: fn(Option<usize>) -> JsValue| {
        let built_in = method(context, prototype, name)?;
        patch_with(context, &built_in, move |this, args, original, context| {
            search(this, args)
                .map_or_else(|| original.call(this, args, context), |it| Ok(answer(it)))
        })
    };
    patch_one("indexOf", index_of, |found| found.map_or((-1).into(), JsValue::from))?;
    patch_one("includes", includes, |found| found.is_some().into())
}

fn swap_bodies(a: &JsObject, b: &JsObject) {
    let body = JsObject::downcast_mut::<NativeFunctionObject>;
    let (mut a, mut b) = body(a).zip(body(b)).expect("only native functions are patched");
    std::mem::swap(&mut *a, &mut *b);
}
