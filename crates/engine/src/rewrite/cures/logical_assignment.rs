//! When `a ||= b` does not assign to a `var` outside the registers, Boa leaves `a` noted as the
//! target, and the assignment around it writes there. So it runs only when it will assign:
//! `a ? a : a ||= b`.

use oxc_ast::AstKind;
use oxc_ast::ast::{AssignmentExpression, AssignmentOperator, AssignmentTarget};

use crate::rewrite::Pass;

pub(crate) fn edit(pass: &mut Pass, assignment: &AssignmentExpression) {
    let AssignmentTarget::AssignmentTargetIdentifier(target) = &assignment.left else { return };
    let name = pass.memory.marked.spelling(&target.name, target.span);
    let stays = match assignment.operator {
        _ if matches!(pass.ancestors.last(), Some(AstKind::ExpressionStatement(_))) => return,
        AssignmentOperator::LogicalOr => name.clone(),
        AssignmentOperator::LogicalAnd => format!("!{name}"),
        AssignmentOperator::LogicalNullish => format!("{name}!==null&&{name}!==void 0"),
        _ => return,
    };
    pass.edits.open(assignment.span.start, format!("{stays}?{name}:"));
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn the_outer_assignment_keeps_its_target() {
        assert_cured("var a = 1, b = 2; a = (b ||= 3) + 10; [a, b]", "12,2");
        assert_cured(
            "var b = 0; var a = [b &&= 3, b ??= 4]; var c = b ||= () => {}\n[a, typeof c]",
            "0,0,function",
        );
    }
}
