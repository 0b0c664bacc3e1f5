//! Boa reads a constant in a loop's comparison only once, before the loop. But an import can
//! change, and so can a name within `with`. It leaves alone a comparison that is in brackets.

use oxc_ast::ast::{BinaryExpression, Expression, Program, Statement};
use rustc_hash::FxHashSet;

use crate::rewrite::Pass;
use crate::syntax::questions::{is_loop, is_within_with};

#[derive(Default)]
pub(crate) struct Imports<'a>(FxHashSet<&'a str>);

pub(crate) fn note_imports<'a>(pass: &mut Pass<'a>, program: &Program<'a>) {
    for statement in &program.body {
        if let Statement::ImportDeclaration(import) = statement {
            let names = import.specifiers.iter().flatten().map(|it| it.local().name.as_str());
            pass.memory.imports.0.extend(names);
        }
    }
}

pub(crate) fn edit(pass: &mut Pass, comparison: &BinaryExpression) {
    if !comparison.operator.is_compare() || !pass.parent().is_some_and(|it| is_loop(&it)) {
        return;
    }
    let is_import = |operand: &Expression| {
        operand
            .get_identifier_reference()
            .is_some_and(|it| pass.memory.imports.0.contains(it.name.as_str()))
    };
    if is_import(&comparison.left)
        || is_import(&comparison.right)
        || is_within_with(&pass.ancestors)
    {
        pass.parenthesize(comparison.span);
    }
}

#[cfg(test)]
mod tests {
    /// The case `live-import` has a module.
    #[test]
    fn a_loops_bound_is_read_each_time() {
        let code = "const n = 9, o = { n: 4 }; let i = 0; with (o) while (i < n) i++, o.n--; i";
        crate::testing::assert_cured(code, "2");
    }
}
