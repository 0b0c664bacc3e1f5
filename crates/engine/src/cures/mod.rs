//! The cures that patch a built-in, one fault a file, and the order in which every cure is installed.

mod array_join;
mod array_speed;
mod array_splice;
mod bytes_as_text;
mod callback_words;
mod clear_while_iterating;
mod collection_deletion;
mod date_parse;
mod digits;
pub(crate) mod dynamic_code;
mod function_text;
pub(crate) mod hurry;
pub(crate) mod intl;
mod json_parse;
pub(crate) mod local_time;
mod nested_loops;
mod optimizer;
mod promise_statics;
mod redefinition;
mod regexp_source;
mod regexp_speed;
mod regexp_statics;
pub(crate) mod region;
mod sort;
mod string_length;
mod string_search;
mod weak_symbols;

use boa_engine::{Context, JsObject, JsResult, Source};

use crate::calling::{root_shapes, stack_guard};
use crate::errors::{error_stack, error_words};
use crate::modules::async_modules;
use crate::rewrite::cures::promise_guards;
use crate::rewrite::{instruments, lazy};
use crate::syntax::{HELPER, SCRATCH};
use crate::{modules, rewrite};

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
    rewrite::cures::install(context, helper)?;
    async_modules::install(context, helper);
    dynamic_code::install(context, helper)?;
    error_words::install(context, helper);
    hurry::install(context, helper);
    instruments::install(context, helper)?;
    rewrite::calls::install(context, helper)?;
    modules::install(context, helper)
}

fn install_built_ins(context: &mut Context) -> JsResult<()> {
    array_join::install(context)?;
    array_splice::install(context)?;
    array_speed::install(context)?;
    bytes_as_text::install(context);
    callback_words::install(context)?;
    clear_while_iterating::install(context)?;
    collection_deletion::install(context)?;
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
    string_search::install(context)?;
    weak_symbols::install(context)
}
