//! The cures that edit code, one fault a file. `rules.rs` says which nodes each is shown.

pub(super) mod arithmetic;
pub(super) mod array_length;
pub(super) mod block_functions;
pub(super) mod catchable_recursion;
pub(crate) mod class_fields;
pub(super) mod constructor_result;
pub(super) mod contextual_keywords;
pub(super) mod dead_zone;
pub(super) mod delegation;
pub(super) mod end_of_text;
pub(super) mod error_marks;
pub(super) mod eval_in_method;
pub(super) mod eval_variables;
pub(super) mod field_super;
pub(super) mod finally;
pub(super) mod iterator_loops;
pub(super) mod jumps;
pub(super) mod late_code;
pub(super) mod left_operand;
pub(super) mod line_breaks;
pub(super) mod live_import;
pub(super) mod logical_assignment;
pub(crate) mod lost_recursion;
pub(super) mod method_keys;
pub(super) mod module_block;
pub(super) mod nested_arrows;
pub(super) mod nested_conversion;
pub(super) mod own_name;
pub(super) mod parameter_var;
pub(crate) mod promise_guards;
pub(super) mod proxy_keys;
pub(super) mod rest_pattern;
pub(super) mod rest_target;
pub(super) mod spread_copy;
pub(crate) mod stale_caches;
pub(super) mod super_call;
pub(super) mod template_order;
pub(super) mod updates;
pub(super) mod using;
pub(super) mod value_checks;
pub(super) mod with_scope;

use boa_engine::{Context, JsObject, JsResult};

/// Gives the helper object what edited code calls.
pub(crate) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    arithmetic::install(context, helper);
    catchable_recursion::install(context, helper);
    class_fields::install(context, helper);
    constructor_result::install(context, helper);
    delegation::install(context, helper);
    eval_variables::install(context, helper);
    iterator_loops::install(context, helper);
    lost_recursion::install(context, helper)?;
    method_keys::install(helper);
    nested_conversion::install(context, helper);
    proxy_keys::install(context, helper)?;
    rest_pattern::install(context, helper);
    rest_target::install(context, helper);
    spread_copy::install(context, helper);
    stale_caches::install(context, helper)?;
    using::install(context, helper);
    value_checks::install(context, helper);
    with_scope::install(context)
}
