//! The `Promise` constructor swallows its executor's error, and so needs the stack guard.

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_error};

use super::patch;
use crate::guarded;

pub(super) fn install(context: &mut Context) -> JsResult<()> {
    let promise = context.intrinsics().constructors().promise().constructor();
    patch(context, &promise, construct)
}

fn construct(
    new_target: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(new_target) = new_target.as_object() else {
        return Err(js_error!(TypeError: "Promise constructor cannot be invoked without 'new'"));
    };
    let executor = args.get_or_undefined(0).clone();
    // Every `then` comes through here with the engine's own executor, which calls no script.
    let is_native = executor.as_object().is_some_and(|it| it.is::<NativeFunctionObject>());
    let original = original.clone();
    let construct = move |context: &mut Context| {
        original.construct(&[executor], Some(&new_target), context).map(JsValue::from)
    };
    if is_native { construct(context) } else { guarded(context, construct) }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn an_executor_may_throw_from_a_callee() {
        let code = "function g() { throw 1 } Array.of(1, new Promise(() => { g() }), 3).join()";
        assert_cured(code, "1,[object Promise],3");
    }
}
