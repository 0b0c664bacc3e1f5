//! What our JavaScript calls in place of a promise's `then` and a generator's `next`.

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::builtins::{JsFunction, JsGenerator, JsPromise};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction};

/// `helpers.d.ts` has their types, and `scripts/check-own-scripts.mjs` reads this list.
const HELPERS: [(&str, NativeFunctionPointer); 2] =
    [("generatorNext", generator_next), ("promiseThen", promise_then)];

pub(super) fn named(name: &str, context: &Context) -> Option<JsValue> {
    let (_, body) = HELPERS.into_iter().find(|(helper, _)| *helper == name)?;
    Some(NativeFunction::from_fn_ptr(body).to_js_function(context.realm()).into())
}

/// <https://tc39.es/ecma262/#sec-performpromisethen>, which reads nothing that a page can change.
pub fn upon_settling(
    promise: &JsPromise,
    on_fulfilled: Option<JsFunction>,
    on_rejected: Option<JsFunction>,
    context: &mut Context,
) -> JsResult<JsPromise> {
    // Boa looks for a species by way of the prototype's `constructor`. No script runs meanwhile.
    let object = JsObject::from(promise.clone());
    let prototype = object.prototype();
    object.set_prototype(None);
    let derived = promise.then(on_fulfilled, on_rejected, context);
    object.set_prototype(prototype);
    derived
}

fn promise_then(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let promise = JsPromise::from_object(args.get_or_undefined(0).to_object(context)?)?;
    let [on_fulfilled, on_rejected] =
        [1, 2].map(|index| args.get_or_undefined(index).as_function());
    upon_settling(&promise, on_fulfilled, on_rejected, context).map(Into::into)
}

fn generator_next(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let generator = JsGenerator::from_object(args.get_or_undefined(0).to_object(context)?)?;
    generator.next(args.get_or_undefined(1).clone(), context)
}
