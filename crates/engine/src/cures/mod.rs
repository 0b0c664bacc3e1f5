//! Workarounds for Boa's faults, one a file.

pub(crate) mod error_stack;
mod promise_guards;
pub(crate) mod stack_guard;

use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction};

use crate::{Key, to_string};

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    stack_guard::install(context)?;
    promise_guards::install(context)?;
    error_stack::install(context)
}

/// Gets `this` (for a constructor, `new.target`), the arguments and the original built-in.
type Replacement = fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>;

/// Changes what a built-in function does while it keeps its identity and its properties, so that
/// the engine's own references to it are changed too.
fn patch(context: &mut Context, built_in: &JsObject, replacement: Replacement) -> JsResult<()> {
    let name = to_string(&built_in.get(Key("name"), context)?.to_string(context)?);
    let function = |body| {
        let builder = FunctionObjectBuilder::new(context.realm(), body).name(name.as_str());
        JsObject::from(builder.constructor(built_in.is_constructor()).build())
    };
    let original = function(NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())));
    let patched =
        function(NativeFunction::from_copy_closure_with_captures(replacement, original.clone()));
    swap_bodies(built_in, &original);
    swap_bodies(built_in, &patched);
    Ok(())
}

fn swap_bodies(a: &JsObject, b: &JsObject) {
    let body = JsObject::downcast_mut::<NativeFunctionObject>;
    let (mut a, mut b) = body(a).zip(body(b)).expect("only native functions are patched");
    std::mem::swap(&mut *a, &mut *b);
}
