//! Boa keeps a function's `this` only for an arrow function directly within it. One that is deeper
//! gets whatever `this` lies further out. So the function is given a direct one, which never runs.

use oxc_ast::AstKind;

use crate::rewrite::Pass;

/// Is shown each `this`.
pub(crate) fn edit(pass: &mut Pass) {
    let mut arrows = 0;
    let function = pass.ancestors.iter().rev().find_map(|node| {
        arrows += usize::from(matches!(node, AstKind::ArrowFunctionExpression(_)));
        if let AstKind::Function(function) = node { Some(function) } else { None }
    });
    let end = function.and_then(|it| it.body.as_ref()).map(|body| body.span.end - 1);
    if let Some(end) = end.filter(|&end| arrows > 1 && pass.edited.insert(end)) {
        pass.edits.close(end, ";0&&(()=>this);");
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
