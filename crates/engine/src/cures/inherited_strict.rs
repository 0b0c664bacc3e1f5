//! Boa's analysis of scopes takes a function for sloppy unless it says `'use strict'` itself. It
//! then hoists the functions of its blocks, as variables that hide outer ones. A `let` of the same
//! name, just outside the block, forbids that.

use oxc_ast::AstKind;
use oxc_ast::ast::Statement;
use oxc_span::Span;

use crate::rewrite::Pass;

/// Is shown each block and each `switch`.
pub(crate) fn edit<'a: 'b, 'b>(pass: &mut Pass, block: Span, statements: impl Iterator<Item = &'b Statement<'a>>) {
    let functions = statements.filter_map(|statement| match statement {
        Statement::FunctionDeclaration(it) => it.id.as_ref(),
        _ => None,
    });
    let names: Vec<_> = functions.map(|it| pass.memory.marked.spelling(&it.name, it.span)).collect();
    if !names.is_empty() && pass.ancestors.iter().any(makes_strict) {
        pass.edits.wrap(block, "{", format!("let {}}}", names.join(",")));
    }
}

fn makes_strict(node: &AstKind) -> bool {
    match node {
        AstKind::Program(it) => it.source_type.is_module(),
        AstKind::Class(_) => true,
        AstKind::FunctionBody(it) => it.has_use_strict_directive(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_blocks_function_stays_in_its_block() {
        for inner in [
            "(function (a = 1) { if (!a) { function f() {} } return f() })()",
            "(() => { switch (0) { case 1: function f() {} } return f() })()",
        ] {
            let code = format!("(function () {{ 'use strict'; function f() {{ return 1 }} return {inner} }})()");
            crate::testing::assert_cured(&code, "1");
        }
    }
}
