//! Boa cannot parse `async => …`. It can parse `(async) => …`.

use oxc_ast::ast::ArrowFunctionExpression;

use crate::rewrite::Pass;

pub(crate) fn edit(pass: &mut Pass, arrow: &ArrowFunctionExpression) {
    let parameter = arrow.params.span;
    if parameter.source_text(pass.text) == "async" {
        pass.prefix(parameter, "(");
        pass.edits.close(parameter.end, ")");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn async_can_name_a_parameter() {
        crate::testing::assert_cured("[1].map(async => async + 1)", "2");
    }
}
