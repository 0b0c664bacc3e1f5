//! Once `array.length = n` is in Boa's inline cache, it sets the number and deletes nothing.

use oxc_ast::ast::StaticMemberExpression;

use crate::rewrite::Pass;

/// Is shown each property that is written to.
pub(crate) fn edit(pass: &mut Pass, written: &StaticMemberExpression) {
    if written.property.name == "length" {
        pass.bracket(written);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn shortening_an_array_always_deletes() {
        for statement in [
            "q.length = 1",
            "q.length--",
            "q.length -= 1",
            "[q.length] = [1]",
            "({ a: q.length } = { a: 1 })",
            "for (q.length of [1]);",
            "(q) /* a. */ // b.\n . /* c. */ length = 1",
        ] {
            let code = format!(
                "function cut(q) {{ {statement}; return Object.keys(q) }} cut([1, 2]); cut([1, 2])"
            );
            assert_cured(&code, "0");
        }
    }
}
