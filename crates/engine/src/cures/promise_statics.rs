//! Two of Boa's promise functions settle at another tick than Chromium's. `Promise.try` wraps a
//! promise that its callback returns, and `Array.fromAsync` does not close an iterator that fails.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_error};
use boa_gc::{Finalize, Trace};

use crate::errors::error_words::show_typed;
use crate::errors::overflow::catchable;
use crate::guarded;
use crate::patching::{method, patch};
use crate::rewrite::lazy;
use crate::state::{keep_in_realm, realm_slot};

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let all = context.intrinsics().constructors();
    let (array, promise) = (all.array().constructor(), all.promise().constructor());
    lazy::add_methods(context, &array, &lazy::ITERATORS, &[("fromAsync", 1)]);
    let settlers =
        Settlers([method(context, &promise, "resolve")?, method(context, &promise, "reject")?]);
    keep_in_realm(context, settlers);
    let built_in = method(context, &promise, "try")?;
    patch(context, &built_in, try_callback)
}

/// `Promise.resolve` and `Promise.reject`.
#[derive(Trace, Finalize)]
struct Settlers([JsObject; 2]);

/// <https://tc39.es/ecma262/#sec-promise.try>
fn try_callback(
    this: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    if !this.is_object() {
        return Err(js_error!(TypeError: "Promise.try called on non-object"));
    }
    let (callback, args) =
        (args.get_or_undefined(0).clone(), args.get(1..).unwrap_or_default().to_vec());
    let outcome = guarded(context, move |context| match callback.as_callable() {
        Some(callback) => callback.call(&JsValue::undefined(), &args, context),
        None => Err(js_error!(TypeError: "{} is not a function", show_typed(&callback))),
    });
    let [resolve, reject] = &realm_slot::<Settlers>(context).0;
    match outcome {
        Ok(value) => resolve.call(this, &[value], context),
        Err(error) => {
            reject.call(this, &[catchable(error, context).into_opaque(context)?], context)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs};

    /// The case `ticks/random` has the ticks, recorded from Chromium.
    #[test]
    fn they_do_as_chromium_does() {
        assert_cured("const p = Promise.resolve(); Promise.try(() => p) === p", "true");
        let code = "var result; Array.fromAsync({ [Symbol.asyncIterator]: () =>
            ({ next: () => Promise.reject(), return() { result = 'closed' } }) }).catch(Number)";
        assert_cured_after_jobs(code, "closed");
    }
}
