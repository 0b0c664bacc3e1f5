//! `x++` on a local variable gives the old value as it was, not as a number. `- -x++` converts it.

use oxc_ast::AstKind;
use oxc_ast::ast::{SimpleAssignmentTarget, UpdateExpression};
use oxc_span::GetSpan;
use oxc_syntax::operator::BinaryOperator;

use crate::rewrite::Pass;

pub(crate) fn edit(pass: &mut Pass, update: &UpdateExpression) {
    let is_variable =
        matches!(update.argument, SimpleAssignmentTarget::AssignmentTargetIdentifier(_));
    if !update.prefix && is_variable && type_matters(&pass.ancestors, update) {
        pass.prefix(update.span, " - -");
    }
}

/// Loop counters and indices are hot, and are left alone.
fn type_matters(ancestors: &[AstKind], update: &UpdateExpression) -> bool {
    let mut child = update.span;
    for parent in ancestors.iter().rev() {
        return match parent {
            AstKind::SequenceExpression(list) if list.span.end != child.end => false,
            AstKind::SequenceExpression(_) | AstKind::ParenthesizedExpression(_) => {
                child = parent.span();
                continue;
            }
            AstKind::ExpressionStatement(_) => false,
            AstKind::ForStatement(it) => it.test.as_ref().is_some_and(|test| test.span() == child),
            AstKind::ComputedMemberExpression(it) => it.object.span() == child,
            AstKind::BinaryExpression(it) => {
                it.operator == BinaryOperator::Addition
                    || !(it.operator.is_arithmetic() || it.operator.is_bitwise())
            }
            _ => true,
        };
    }
    true
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn the_old_value_is_a_number() {
        for (body, expected) in [
            ("const y = x++; return typeof y", "number"),
            ("return x-- + 1", "1"),
            ("if (x--) return 'true'; return 'false'", "false"),
            ("let y = 1\nx++ === 0 && y++\nreturn y", "2"),
        ] {
            assert_cured(&format!("(() => {{ let x = '0'; {body} }})()"), expected);
        }
    }
}
