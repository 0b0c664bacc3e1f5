//! Boa reads a local left operand straight from its register, after the right operand has run.
//! In parentheses it is copied first: `x + (x = 5)` becomes `(x) + (x = 5)`.

use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, IdentifierReference};

use crate::rewrite::Pass;

/// Is shown each variable that is written to.
pub(crate) fn edit(pass: &mut Pass, written: &IdentifierReference) {
    for level in (0..pass.ancestors.len()).rev() {
        match pass.ancestors[level] {
            // A variable that an inner function writes is in no register.
            AstKind::FunctionBody(_) => break,
            AstKind::BinaryExpression(binary) => {
                if let Expression::Identifier(left) = &binary.left
                    && left.name == written.name
                    && pass.is_first("left operand", left.span.start)
                {
                    pass.at(level + 1, |pass| pass.parenthesize(left.span));
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn the_left_operand_is_read_first() {
        for (body, expected) in [
            ("return x + (x = 5)", "6"),
            ("return x * ++x", "2"),
            ("return x !== (x = 2)", "true"),
            ("if (x < ++x) return 'less'", "less"),
            ("return x - [[x] = [7]].length", "0"),
            ("return x + ({ x } = { x: 3 }).x", "4"),
            ("return x + (x + (x += 2))", "5"),
            ("let y = 0\nx + (x = 5) === 6 && (y = 9)\nreturn y", "9"),
        ] {
            assert_cured(&format!("(function (x) {{ {body} }})(1)"), expected);
        }
    }
}
