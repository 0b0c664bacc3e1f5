//! Boa keeps a function's `this` only for an arrow function directly within it. One that is deeper
//! gets whatever `this` lies further out. So the function is given a direct one, which never runs.

use crate::rewrite::Pass;

/// Is shown each `this`.
pub(crate) fn edit(pass: &mut Pass) {
    let Some(level) = pass.ancestors.iter().rposition(|it| it.as_function().is_some()) else {
        return;
    };
    let arrows = pass.ancestors[level..].iter().filter_map(|it| it.as_arrow_function_expression());
    if arrows.count() > 1 {
        pass.mention_in_function(level, "()=>this");
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn this_reaches_an_arrow_within_an_arrow() {
        for code in [
            "function f() { return () => () => this.x } f.call({ x: 1 })()()",
            "({ x: 1, m() { return [0].map(() => [0].map(() => [0].map(() => this.x))) // end\n} }).m()",
            "new (class { x = 1; *g() { yield () => () => this.x } })().g().next().value()()",
            "(function () { return () => function () { return () => () => this.x } })()().call({ x: 1 })()()",
        ] {
            assert_cured(code, "1");
        }
    }
}
