//! Three faults of `++` and `--`. On a local variable, `x++` gives the old value as it was, not as
//! a number, and a conversion that throws leaves the variable undefined. `super[k]++` gives the new
//! value.

use oxc_ast::AstKind;
use oxc_ast::ast::{ComputedMemberExpression, SimpleAssignmentTarget, UpdateExpression};
use oxc_span::{GetSpan, Span};
use oxc_syntax::operator::BinaryOperator;

use crate::rewrite::Pass;
use crate::syntax::questions::{in_frame, is_within_with};

pub(crate) fn edit(pass: &mut Pass, update: &UpdateExpression) {
    let is_old_value_used = !update.prefix && type_matters(&pass.ancestors, update);
    match &update.argument {
        SimpleAssignmentTarget::AssignmentTargetIdentifier(variable) => {
            if may_be_seen_after_an_error(pass) {
                let name = pass.memory.marked.spelling(&variable.name, variable.span);
                pass.prefix(update.span, &format!("(typeof {name}=='number'||({name}=- -{name}),"));
                pass.edits.close(update.span.end, ")");
            } else if is_old_value_used {
                pass.prefix(update.span, " - -");
            }
        }
        SimpleAssignmentTarget::ComputedMemberExpression(member)
            if member.object.is_super() && !update.prefix =>
        {
            edit_super(pass, update, member)
        }
        _ => {}
    }
}

/// A loop's own counter is hot, and is left alone.
fn may_be_seen_after_an_error(pass: &Pass) -> bool {
    !matches!(pass.parent(), Some(AstKind::ForStatement(_)))
        && in_frame(&pass.ancestors).any(|it| matches!(it, AstKind::TryStatement(_)))
        && !is_within_with(&pass.ancestors)
}

fn edit_super(pass: &mut Pass, update: &UpdateExpression, member: &ComputedMemberExpression) {
    let (key, operator) = (member.expression.span(), update.operator.as_str());
    let function = format!("((k,v=super[k],old=- -v{operator})=>(super[k]=v,old))((");
    pass.prefix(update.span, "");
    pass.replace_tokens(Span::new(update.span.start, key.start), &function);
    pass.replace_tokens(Span::new(key.end, update.span.end), "))");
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

    #[test]
    fn a_failed_update_leaves_the_variable_alone() {
        assert_cured(
            "(() => { let x = Symbol(); try { x++ } catch {} return typeof x })()",
            "symbol",
        );
    }

    #[test]
    fn an_update_through_super_gives_the_old_value() {
        assert_cured(
            "({ __proto__: { n: '1' }, m() { return [super['n']++, this.n] } }).m()",
            "1,2",
        );
    }
}
