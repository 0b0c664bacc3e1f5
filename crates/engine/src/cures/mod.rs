//! Workarounds for Boa's faults, one a file. Some patch a built-in, and some are rules of the
//! source pass.

pub(crate) mod array_length;
mod clear_while_iterating;
pub(crate) mod contextual_keywords;
mod date_parse;
pub(crate) mod dynamic_code;
pub(crate) mod end_of_text;
pub(crate) mod error_places;
pub(crate) mod error_stack;
mod function_text;
mod intl;
mod json_parse;
pub(crate) mod left_operand;
pub(crate) mod logical_assignment;
pub(crate) mod loop_closing;
pub(crate) mod lost_recursion;
pub(crate) mod nested_arrows;
mod optimizer;
pub(crate) mod parameter_var;
pub(crate) mod postfix_value;
pub(crate) mod promise_guards;
pub(crate) mod redeclaration;
mod regexp_source;
mod regexp_speed;
mod regexp_statics;
pub(crate) mod rest_pattern;
pub(crate) mod stack_guard;
pub(crate) mod stale_caches;
mod string_length;
pub(crate) mod super_call;
mod to_exponential;

use boa_engine::native_function::{NativeFunctionObject, NativeFunctionPointer};
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, Source, js_string};

use crate::rewrite::HELPER;
use crate::{Key, native_function};

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    let helper = format!("const {HELPER} = {{ __proto__: null }}; {HELPER}");
    let helper = context.eval(Source::from_bytes(&helper))?.to_object(context)?;
    optimizer::install(context);
    stack_guard::install(context)?;
    lost_recursion::install(context);
    promise_guards::install(context)?;
    dynamic_code::install(context, &helper)?;
    loop_closing::install(context, &helper)?;
    crate::modules::install(context, &helper)?;
    crate::instruments::install(context, &helper)?;
    error_stack::install(context)?;
    function_text::install(context)?;
    date_parse::install(context)?;
    json_parse::install(context)?;
    regexp_source::install(context)?;
    regexp_speed::install(context)?;
    regexp_statics::install(context)?;
    clear_while_iterating::install(context)?;
    string_length::install(context)?;
    to_exponential::install(context)?;
    intl::install(context)
}

fn method(context: &mut Context, holder: &JsObject, name: &str) -> JsResult<JsObject> {
    holder.get(Key(name), context)?.to_object(context)
}

fn add_method(
    context: &Context,
    holder: &JsObject,
    name: &str,
    length: usize,
    body: NativeFunctionPointer,
) {
    let function = native_function(context, name, length, NativeFunction::from_fn_ptr(body));
    let descriptor =
        PropertyDescriptor::builder().value(function).writable(true).configurable(true);
    holder.insert_property(Key(name), descriptor.enumerable(false));
}

/// Gets `this` (for a constructor, `new.target`), the arguments and the original built-in.
type Replacement = fn(&JsValue, &[JsValue], &JsObject, &mut Context) -> JsResult<JsValue>;

/// Changes what a built-in function does while it keeps its identity and its properties, so that
/// the engine's own references to it are changed too.
fn patch(context: &mut Context, built_in: &JsObject, replacement: Replacement) -> JsResult<()> {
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

fn swap_bodies(a: &JsObject, b: &JsObject) {
    let body = JsObject::downcast_mut::<NativeFunctionObject>;
    let (mut a, mut b) = body(a).zip(body(b)).expect("only native functions are patched");
    std::mem::swap(&mut *a, &mut *b);
}
