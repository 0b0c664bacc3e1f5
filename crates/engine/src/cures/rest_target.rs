//! Where the rest goes to a property, as in `({ [k]: a, ...o.rest } = source)`, Boa leaves in it the
//! keys that are computed or numeric. So those keys are noted, and taken out on the way.

use boa_engine::{Context, JsObject};
use oxc_ast::ast::{AssignmentTargetProperty, MemberExpression, ObjectAssignmentTarget};
use oxc_span::GetSpan;

use super::lazy;
use super::rest_pattern::is_computed;
use crate::rewrite::Pass;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    lazy::add_methods(context, helper, &lazy::REST_TARGET, &[("noteKey", 3), ("withoutKeys", 3)]);
}

pub(crate) fn edit(pass: &mut Pass, pattern: &ObjectAssignmentTarget) {
    let Some(rest) = pattern.rest.as_ref().and_then(|it| it.target.as_member_expression()) else {
        return;
    };
    let (site, mut computed, mut numbers) = (pass.temporary(pattern.span.start), 0, Vec::new());
    for property in &pattern.properties {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) if it.computed => {
                pass.pass_to_helper(it.name.span(), "noteKey", &format!(",'{site}',{computed}"));
                computed += 1;
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it)
                if is_computed(&it.name, false) =>
            {
                numbers.push(it.name.span().source_text(pass.text));
            }
            _ => {}
        }
    }
    if computed == 0 && numbers.is_empty() {
        return;
    }
    if rest.object().is_super() || matches!(rest, MemberExpression::PrivateFieldExpression(_)) {
        return pass.refuse(
            rest.span().start,
            "jsloop cannot put the rest here after a computed key: use a variable",
        );
    }
    pass.pass_to_helper(
        rest.object().span(),
        "withoutKeys",
        &format!(",'{site}',[{}]", numbers.join(",")),
    );
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rest_has_no_key_that_was_taken() {
        let code = "const o = {}, k = 'a'; ({ [k]: o.x, 0: o.y, ...o.rest } = { 0: 1, a: 2, b: 3 }); Object.keys(o.rest)";
        crate::testing::assert_cured(code, "b");
    }
}
