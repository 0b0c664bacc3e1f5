//! Boa looks for one more token after `export { … }` and after `async`, and fails if the text ends
//! there. It gets a semicolon.

use oxc_ast::ast::{Program, Statement};
use oxc_span::GetSpan;

use crate::rewrite::Pass;

pub(crate) fn edit(pass: &mut Pass, program: &Program) {
    let Some(last) = program.body.last() else { return };
    let text = last.span().source_text(pass.text);
    let is_export_list = matches!(last, Statement::ExportNamedDeclaration(_));
    if text.ends_with("async") || (is_export_list && text.ends_with('}')) {
        pass.edits.close(last.span().end, ";");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_text_may_end_in_async() {
        crate::testing::assert_cured("var async = 2; async // no more", "2");
    }
}
