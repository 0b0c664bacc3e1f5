//! Boa ends a `let` or a `const` at a line break that comes before a comma. The comma moves up.

use oxc_ast::ast::VariableDeclaration;
use oxc_span::Span;
use oxc_syntax::line_terminator::is_line_terminator;

use crate::rewrite::Pass;

pub(crate) fn edit(pass: &mut Pass, declaration: &VariableDeclaration) {
    let Some((_, all_but_last)) = declaration.declarations.split_last() else { return };
    for variable in all_but_last {
        let comma = pass.next_punctuation(variable.span.end);
        if Span::new(variable.span.end, comma.start).source_text(pass.text).contains(is_line_terminator) {
            pass.edits.close(variable.span.end, ",");
            pass.edits.replace(comma, " ");
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comma_may_begin_a_line() {
        crate::testing::assert_cured("let a // one, \n, b = 2 /* \n */, c = 3\n\n, d; b + c", "5");
    }
}
