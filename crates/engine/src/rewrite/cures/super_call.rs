//! Boa cannot parse `super().x`. It can parse `(super()).x`.

use oxc_ast::AstKind;
use oxc_ast::ast::CallExpression;
use oxc_span::GetSpan;

use crate::rewrite::Pass;

pub(crate) fn edit(pass: &mut Pass, call: &CallExpression) {
    let goes_on = |it: &AstKind| {
        it.span().start == call.span.start
            && (it.is_member_expression_kind()
                || matches!(it, AstKind::CallExpression(_) | AstKind::TaggedTemplateExpression(_)))
    };
    if call.callee.is_super() && pass.ancestors.last().is_some_and(goes_on) {
        pass.parenthesize(call.span);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_member_may_follow_it() {
        let code =
            "new class extends Map { constructor() { let a = 1\n super().set(a, 2) } }().get(1)";
        crate::testing::assert_cured(code, "2");
    }
}
