//! Boa does not see a direct `eval` within a method or a field, and so keeps the variables around
//! it out of its reach. The object or the class gets another, which never runs.

use oxc_ast::AstKind;

use super::method_keys::spare_field;
use crate::rewrite::Pass;

/// Is shown each direct `eval`.
pub(crate) fn edit(pass: &mut Pass) {
    // Nor does it make `arguments` for an `eval`.
    if let Some(level) = pass.ancestors.iter().rposition(|it| it.as_function().is_some()) {
        pass.mention_in_function(level, "arguments");
    }
    for level in 0..pass.ancestors.len() {
        let (brace, text) = match pass.ancestors[level] {
            AstKind::ObjectExpression(it) => (it.span.start, "...0&&eval(),".into()),
            AstKind::ClassBody(it) => {
                let (before, after) = spare_field();
                (it.span.start, format!("{before}0&&eval(){after}"))
            }
            _ => continue,
        };
        if pass.is_first("eval", brace) {
            pass.at(level, |pass| pass.edits.open(brace + 1, text));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_reaches_the_variables_around_the_method() {
        for made in [
            "{ read() { return eval('v') } }",
            "new class { read() { return eval('v') } }",
            "{ read: function () { return eval('v + arguments.length') } }",
            "new class { read = () => eval('v') }",
        ] {
            crate::testing::assert_cured(
                &format!("(function (v) {{ return {made} }})(7).read()"),
                "7",
            );
        }
    }
}
