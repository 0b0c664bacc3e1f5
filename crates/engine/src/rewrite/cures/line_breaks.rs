//! Boa ends a statement at a line break, even if a comma or a semicolon comes next. A comma moves
//! up. A semicolon is harmless unless `else` or `while` follows, and there it is put in a block.

use oxc_ast::ast::{Statement, VariableDeclaration};
use oxc_span::{GetSpan, Span};
use oxc_syntax::line_terminator::is_line_terminator;

use crate::rewrite::Pass;

/// Is shown each statement that `else` or `while` follows.
pub(crate) fn edit_body(pass: &mut Pass, body: &Statement) {
    let text = body.span().source_text(pass.text);
    let last_line = text.rfind(is_line_terminator).map(|at| text[at..].trim_start());
    if last_line.is_some_and(|it| it == ";" || (it.ends_with(';') && it.contains("*/"))) {
        pass.edits.wrap(body.span(), "{", "}");
    }
}

pub(crate) fn edit_declaration(pass: &mut Pass, declaration: &VariableDeclaration) {
    let Some((_, all_but_last)) = declaration.declarations.split_last() else { return };
    for variable in all_but_last {
        let comma = pass.next_punctuation(variable.span.end);
        if Span::new(variable.span.end, comma.start)
            .source_text(pass.text)
            .contains(is_line_terminator)
        {
            pass.edits.close(variable.span.end, ",");
            pass.edits.replace(comma, " ");
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_semicolon_may_begin_a_line() {
        crate::testing::assert_cured(
            "let n = 0; do n++\n; while (n < 2)\n if (!n) n\n ; else n + 1",
            "3",
        );
    }

    #[test]
    fn a_comma_may_begin_a_line() {
        crate::testing::assert_cured("let a // one, \n, b = 2 /* \n */, c = 3\n\n, d; b + c", "5");
    }
}
