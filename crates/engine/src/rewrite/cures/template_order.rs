//! Boa evaluates all of a template's parts before it turns any into a string, so a later part can
//! change what an earlier one shows. The earlier gets a template of its own.

use oxc_ast::AstKind;
use oxc_ast::ast::TemplateLiteral;
use oxc_span::GetSpan;

use crate::rewrite::Pass;
use crate::syntax::questions::{is_inert, is_primitive};

pub(crate) fn edit(pass: &mut Pass, template: &TemplateLiteral) {
    if matches!(pass.parent(), Some(AstKind::TaggedTemplateExpression(it)) if it.quasi.span == template.span)
    {
        return;
    }
    let parts = &template.expressions;
    let last_with_effects = parts.iter().rposition(|it| !is_inert(it)).unwrap_or(0);
    for part in parts[..last_with_effects].iter().filter(|it| !is_primitive(it)) {
        pass.edits.wrap(part.span(), "`${", "}`");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_part_is_shown_as_it_was() {
        crate::testing::assert_cured(
            "const s = [1, 2]; `${s} ${s.pop()} ${0, s} ${s.pop()}`",
            "1,2 2 1 1",
        );
    }
}
