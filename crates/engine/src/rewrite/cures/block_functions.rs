//! In sloppy code a block's function is also a variable of the function around it. Boa makes that
//! variable in strict code too, unless the function says `'use strict'` itself. And if the function's
//! parameters hold expressions, it writes to an outer variable instead.
//!
//! A `let` of the same name, just outside the block, stops Boa from doing either. Where the variable
//! is due, we declare and set it ourselves.
//!
//! <https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics>

use oxc_ast::AstKind;
use oxc_ast::ast::{BindingIdentifier, FormalParameters, Function, Statement, VariableDeclaration};
use oxc_span::{GetSpan, Span};

use super::parameter_var::is_simple;
use crate::rewrite::Pass;
use crate::syntax::questions::{frame_level, is_strict, parameters_of};

/// Is shown each block and each `switch`.
pub(crate) fn edit<'a: 'b, 'b>(
    pass: &mut Pass,
    block: Span,
    statements: impl Iterator<Item = &'b Statement<'a>>,
) {
    let functions: Vec<_> = statements.filter_map(as_plain_function).collect();
    if functions.is_empty() {
        return;
    }
    let level = frame_level(&pass.ancestors);
    let is_strict = is_strict(&pass.ancestors);
    let parameters = parameters_of(pass.ancestors[level]).filter(|it| !is_simple(it));
    if !is_strict && parameters.is_none() {
        return;
    }
    let mut names: Vec<_> =
        functions.iter().map(|(_, id)| pass.memory.marked.spelling(&id.name, id.span)).collect();
    for ((function, id), name) in functions.iter().zip(&names) {
        if parameters.is_some_and(|it| !is_strict && !is_taken(pass, level, it, &id.name)) {
            let (setter, body) = (pass.temporary(id.span.start), pass.ancestors[level + 1].span());
            let declarations =
                format!(";var {name};function {setter}({setter}){{{name}={setter}}}");
            pass.at(level, |pass| pass.edits.close(body.end - 1, declarations));
            pass.edits.open(function.span.start, format!(";{setter}({name});"));
        }
    }
    names.sort();
    names.dedup();
    pass.edits.wrap(block, "{", format!("let {}}}", names.join(",")));
}

fn as_plain_function<'a, 'b>(
    statement: &'b Statement<'a>,
) -> Option<(&'b Function<'a>, &'b BindingIdentifier<'a>)> {
    match statement {
        Statement::FunctionDeclaration(it) if !it.r#async && !it.generator => {
            Some((it, it.id.as_ref()?))
        }
        _ => None,
    }
}

/// Whether a parameter has the name, or a `var` of it could not stand in the block.
fn is_taken(pass: &Pass, level: usize, parameters: &FormalParameters, name: &str) -> bool {
    let binds = |it: &VariableDeclaration| {
        let mut names = it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
        !it.kind.is_var() && names.any(|it| it.name == name)
    };
    let declares = |statements: &[Statement], is_block: bool| {
        statements.iter().any(|statement| match statement {
            Statement::VariableDeclaration(it) => binds(it),
            Statement::ClassDeclaration(it) => it.id.as_ref().is_some_and(|it| it.name == name),
            // In V8, a plain function of an outer block is not in the way.
            Statement::FunctionDeclaration(it) if as_plain_function(statement).is_none() => {
                is_block && it.name().is_some_and(|it| it == name)
            }
            _ => false,
        })
    };
    let mut own = parameters.iter_bindings().flat_map(|it| it.get_binding_identifiers());
    own.any(|it| it.name == name)
        || pass.ancestors[level..].iter().any(|node| match node {
            AstKind::FunctionBody(it) => declares(&it.statements, false),
            AstKind::BlockStatement(it) => declares(&it.body, true),
            AstKind::SwitchStatement(it) => {
                it.cases.iter().any(|it| declares(&it.consequent, true))
            }
            _ => false,
        })
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    #[test]
    fn in_strict_code_it_stays_in_its_block() {
        for inner in [
            "(function (a = 1) { if (!a) { function f() {} } return f() })()",
            "(() => { switch (0) { case 1: function f() {} } return f() })()",
        ] {
            assert_cured(
                &format!(
                    "(function () {{ 'use strict'; function f() {{ return 1 }} return {inner} }})()"
                ),
                "1",
            );
        }
    }

    #[test]
    fn in_sloppy_code_it_stays_in_its_function() {
        let code = "(function () { function f() { return 1 }
            return [((a = 1) => { const before = typeof f; { function f() { return 2 } } return before + f() })(), f()] })()";
        assert_cured(code, "undefined2,1");
        let code = "(({}) => { { function f() {} { function f() { return 0 } } } return f() })('')";
        assert_eq!(evaluate_cured(code), "0");
    }
}
