//! Workarounds for Boa's faults, one a file. Some patch a built-in, and some are rules of the
//! source pass.

pub(crate) mod arithmetic;
mod array_join;
pub(crate) mod array_length;
mod array_splice;
pub(crate) mod async_modules;
pub(crate) mod block_functions;
mod bytes_as_text;
mod callback_words;
pub(crate) mod catchable_recursion;
pub(crate) mod class_fields;
mod clear_while_iterating;
pub(crate) mod constructor_result;
pub(crate) mod contextual_keywords;
mod culprits;
mod date_parse;
pub(crate) mod dead_zone;
pub(crate) mod delegation;
mod digits;
pub(crate) mod dynamic_code;
pub(crate) mod end_of_text;
pub(crate) mod error_places;
pub(crate) mod error_stack;
pub(crate) mod error_words;
pub(crate) mod eval_in_method;
pub(crate) mod eval_variables;
pub(crate) mod field_super;
pub(crate) mod finally;
mod function_text;
pub(crate) mod hurry;
pub(crate) mod intl;
pub(crate) mod iterator_loops;
mod json_parse;
pub(crate) mod jumps;
pub(crate) mod later_declarations;
mod lazy;
pub(crate) mod left_operand;
pub(crate) mod line_breaks;
pub(crate) mod live_import;
pub(crate) mod local_time;
pub(crate) mod logical_assignment;
pub(crate) mod lost_recursion;
pub(crate) mod method_keys;
mod module_block;
pub(crate) mod module_graph;
pub(crate) mod nested_arrows;
pub(crate) mod nested_conversion;
mod nested_loops;
mod optimizer;
pub(crate) mod own_name;
pub(crate) mod parameter_var;
pub(crate) mod promise_guards;
mod promise_statics;
pub(crate) mod proxy_keys;
pub(crate) mod redeclaration;
mod redefinition;
mod regexp_source;
mod regexp_speed;
mod regexp_statics;
pub(crate) mod rest_pattern;
pub(crate) mod rest_target;
pub(crate) mod root_shapes;
mod slots;
mod sort;
pub(crate) mod stack_guard;
pub(crate) mod stale_caches;
mod string_length;
pub(crate) mod super_call;
pub(crate) mod template_order;
pub(crate) mod updates;
pub(crate) mod using;
pub(crate) mod value_checks;
mod weak_symbols;
pub(crate) mod with_scope;

use boa_engine::native_function::{NativeFunctionObject, NativeFunctionPointer};
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, Source, js_string};

use crate::rewrite::{HELPER, SCRATCH};
use crate::{Key, native_function};

/// Once for a context, in its first realm.
pub(crate) fn install_in_context(context: &mut Context) -> JsResult<()> {
    optimizer::install(context);
    root_shapes::install(context);
    stack_guard::install(context)
}

/// Once for each realm, which must be the current one.
pub(crate) fn install_in_realm(context: &mut Context) -> JsResult<()> {
    let helper = format!("let {SCRATCH}; const {HELPER} = {{ __proto__: null }}; {HELPER}");
    let helper = context.eval(Source::from_bytes(&helper))?.to_object(context)?;
    lazy::install(context, &helper);
    install_helper_functions(context, &helper)?;
    install_built_ins(context)
}

/// What edited code calls.
fn install_helper_functions(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    arithmetic::install(context, helper);
    async_modules::install(context, helper);
    catchable_recursion::install(context, helper);
    class_fields::install(context, helper);
    constructor_result::install(context, helper);
    delegation::install(context, helper);
    dynamic_code::install(context, helper)?;
    error_words::install(context, helper);
    eval_variables::install(context, helper);
    hurry::install(context, helper);
    iterator_loops::install(context, helper);
    lost_recursion::install(context, helper)?;
    method_keys::install(helper);
    nested_conversion::install(context, helper);
    proxy_keys::install(context, helper)?;
    rest_pattern::install(context, helper);
    rest_target::install(context, helper);
    stale_caches::install(context, helper)?;
    using::install(context, helper);
    value_checks::install(context, helper);
    with_scope::install(context)?;
    crate::instruments::install(context, helper)?;
    crate::modules::install(context, helper)
}

fn install_built_ins(context: &mut Context) -> JsResult<()> {
    array_join::install(context)?;
    array_splice::install(context)?;
    bytes_as_text::install(context);
    callback_words::install(context)?;
    clear_while_iterating::install(context)?;
    date_parse::install(context)?;
    digits::install(context)?;
    error_stack::install(context)?;
    function_text::install(context)?;
    intl::install(context)?;
    json_parse::install(context)?;
    local_time::install(context)?;
    promise_guards::install(context)?;
    promise_statics::install(context)?;
    redefinition::install(context)?;
    regexp_source::install(context)?;
    regexp_speed::install(context)?;
    regexp_statics::install(context)?;
    sort::install(context)?;
    string_length::install(context)?;
    weak_symbols::install(context)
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
    define(holder, Key(name).into(), function.into());
}

/// With the attributes of a built-in's method.
fn define(holder: &JsObject, key: PropertyKey, value: JsValue) {
    let descriptor = PropertyDescriptor::builder().value(value).writable(true).configurable(true);
    holder.insert_property(key, descriptor.enumerable(false));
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

fn patch_methods(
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

fn swap_bodies(a: &JsObject, b: &JsObject) {
    let body = JsObject::downcast_mut::<NativeFunctionObject>;
    let (mut a, mut b) = body(a).zip(body(b)).expect("only native functions are patched");
    std::mem::swap(&mut *a, &mut *b);
}
