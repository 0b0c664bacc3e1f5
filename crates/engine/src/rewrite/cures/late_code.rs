//! Hands the code that comes while script runs, by `import()` or a direct `eval`, to our own functions.

use oxc_ast::ast::{CallExpression, ImportExpression};
use oxc_span::GetSpan;

use crate::rewrite::Pass;
use crate::syntax::HELPER;

pub(crate) fn edit_import(pass: &mut Pass, import: &ImportExpression) {
    if import.phase.is_some() {
        pass.refuse(import.span.start, "jsloop lacks `import.defer` and `import.source`");
    }
    pass.edits.open(import.span.start, format!(" {HELPER}."));
}

/// A direct `eval` does not call the function, so its argument is edited on the way in.
pub(crate) fn edit_eval(pass: &mut Pass, call: &CallExpression) {
    if let Some(code) = call.arguments.first() {
        pass.edits.open(code.span().start, format!("{HELPER}.code(eval,"));
        pass.edits.close(code.span().end, ")");
    }
}
