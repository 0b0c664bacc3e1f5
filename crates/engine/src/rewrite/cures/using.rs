//! Boa parses `using`, but never disposes of anything. Each becomes `const`, and its scope gets a
//! `finally` that disposes. The disposable stacks are added here too.
//!
//! <https://tc39.es/proposal-explicit-resource-management/>

use boa_engine::{Context, JsObject, JsSymbol};
use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::jumps::Exit;
use super::{jumps, module_block};
use crate::rewrite::lazy::RESOURCES;
use crate::rewrite::{Pass, lazy};
use crate::syntax::HELPER;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    lazy::add_methods(context, helper, &RESOURCES, &[("resources", 0)]);
    for name in ["AsyncDisposableStack", "DisposableStack", "SuppressedError"] {
        lazy::add_global(context, &RESOURCES, name);
    }
    let iterator = context.intrinsics().constructors().iterator().prototype();
    let async_iterator = context.intrinsics().objects().iterator_prototypes().async_iterator();
    for (holder, key, name) in [
        (iterator, JsSymbol::dispose(), "[Symbol.dispose]"),
        (async_iterator, JsSymbol::async_dispose(), "[Symbol.asyncDispose]"),
    ] {
        lazy::add_method(context, (&holder, key.into()), &RESOURCES, (name, 0));
    }
}

pub(crate) fn edit(pass: &mut Pass, node: AstKind) {
    match node {
        AstKind::BlockStatement(it) => edit_block(pass, &it.body),
        AstKind::FunctionBody(it) => edit_block(pass, &it.statements),
        AstKind::StaticBlock(it) => edit_block(pass, &it.body),
        AstKind::ForStatement(it) => edit_for(pass, it),
        AstKind::Program(it) => edit_program(pass, it),
        AstKind::SwitchCase(it) => {
            if let Some(declaration) = among(&it.consequent).first() {
                pass.refuse(declaration.span.start, "A `using` in a `case` must be within a block");
            }
        }
        _ => {}
    }
}

fn among<'a, 'b>(statements: &'b [Statement<'a>]) -> Vec<&'b VariableDeclaration<'a>> {
    let declarations = statements.iter().filter_map(|statement| match statement {
        Statement::VariableDeclaration(it) if it.kind.is_using() => Some(&**it),
        _ => None,
    });
    declarations.collect()
}

fn edit_block(pass: &mut Pass, statements: &[Statement]) {
    if let Some((first, last)) = statements.first().zip(statements.last()) {
        edit_scope(pass, first.span().merge(last.span()), among(statements));
    }
}

fn edit_for(pass: &mut Pass, statement: &ForStatement) {
    if let Some(ForStatementInit::VariableDeclaration(it)) = &statement.init
        && it.kind.is_using()
    {
        let (level, whole) = jumps::with_labels(pass, statement.span);
        pass.at(level, |pass| edit_scope(pass, whole, vec![it]));
    }
}

fn edit_program(pass: &mut Pass, program: &Program) {
    let declarations = among(&program.body);
    let Some(first) = declarations.first() else { return };
    if !program.source_type.is_module() {
        let message = "A `using` at the top level of a script must be within a block";
        return pass.refuse(first.span.start, message);
    }
    module_block::enclose(pass, program, |pass, scope| edit_scope(pass, scope, declarations));
}

fn edit_scope(pass: &mut Pass, scope: Span, declarations: Vec<&VariableDeclaration>) {
    if declarations.is_empty() {
        return;
    }
    let is_async = declarations.iter().any(|it| it.kind.is_await());
    let resources = dispose_after(pass, scope, is_async, |_| String::new());
    for declaration in declarations {
        make_constant(pass, declaration);
        let is_async = declaration.kind.is_await();
        for variable in &declaration.declarations {
            let Some(value) = &variable.init else { continue };
            // A property gives a nameless function its name, as the variable would have.
            let name = variable.id.span().source_text(pass.text);
            let (before, after) =
                (format!("{resources}.use({{{name}:"), format!("}}.{name},{is_async})"));
            pass.edits.wrap(value.span(), before, after);
        }
    }
}

pub(super) fn in_loop_head<'a, 'b>(
    left: &'b ForStatementLeft<'a>,
) -> Option<&'b VariableDeclaration<'a>> {
    match left {
        ForStatementLeft::VariableDeclaration(it) if it.kind.is_using() => Some(it),
        _ => None,
    }
}

/// For `for (using a of b)`.
pub(super) fn edit_loop_body(pass: &mut Pass, declaration: &VariableDeclaration, body: Span) {
    if let Some(value) = &declaration.declarations[0].init {
        return pass.refuse(value.span().start, "The variable of a `for…of` may not have a value");
    }
    make_constant(pass, declaration);
    let (variable, is_async) = (declaration.declarations[0].id.span(), declaration.kind.is_await());
    let name = pass.memory.marked.spelling(variable.source_text(pass.text), variable);
    dispose_after(pass, body, is_async, |resources| format!("{resources}.use({name},{is_async});"));
}

fn make_constant(pass: &mut Pass, declaration: &VariableDeclaration) {
    let keywords = Span::new(declaration.span.start, declaration.declarations[0].span.start);
    pass.replace_tokens(keywords, "const ");
}

/// Returns the name of the scope's resources, with which `begin` makes its first statement.
fn dispose_after(
    pass: &mut Pass,
    scope: Span,
    is_async: bool,
    begin: impl FnOnce(&str) -> String,
) -> String {
    let name = pass.temporary(scope.start) + "r";
    let on_error = format!("catch({name}e){{{name}.fail({name}e)}}");
    let dispose = match is_async {
        true => format!("while({name}.advance())try{{await {name}.pending}}{on_error}"),
        false => format!("{name}.advance();"),
    };
    pass.edits.wrap(scope, "{", "}");
    let exit = Exit::around(pass, scope);
    pass.edits.wrap(
        scope,
        format!("const {name}={HELPER}.resources();try{{try{{{}", begin(&name)),
        format!("}}{on_error}}}finally{{{dispose}{name}.finish()}}"),
    );
    exit.hold_block(pass, scope);
    name
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs, evaluate_cured};

    const OPEN: &str = "var result = []; const open = (name, error) => ({
        [Symbol.dispose]() { result.push(name); if (error) throw error } });";

    #[test]
    fn each_kind_of_scope_disposes_in_reverse() {
        for (code, expected) in [
            ("{ using a = open('a'), n = null, b = open('b'); result.push('in') }", "in,b,a"),
            ("result.push((() => { 'use strict'\n using a = open('a'); return 1 })())", "a,1"),
            (
                "a: for (using x of [open(1), open(2), open(3)]) { if (result[0]) break; continue a }",
                "1,2",
            ),
            (
                "a: for (using x = open('x'); result.length < 2;) { result.push(0); continue a }",
                "0,0,x",
            ),
            ("class A { static { using a = open('a') } }", "a"),
        ] {
            assert_cured(&format!("{OPEN} {code}; result"), expected);
        }
    }

    #[test]
    fn a_second_error_suppresses_the_first() {
        let code = "try { using a = open('a', 'second'); throw 'first' } catch (e) { [e.name, e.error, e.suppressed] }";
        assert_cured(&format!("{OPEN} {code}"), "SuppressedError,second,first");
    }

    #[test]
    fn await_using_waits() {
        let code = "(async () => { { await using a = { async [Symbol.asyncDispose]() { await 0; result.push('a') } }, b = open('b') }
            result.push('after') })()";
        assert_cured_after_jobs(&format!("{OPEN} {code}"), "b,a,after");
    }

    #[test]
    fn a_scripts_top_level_has_no_end_to_dispose_at() {
        assert!(evaluate_cured("using a = null").starts_with("threw SyntaxError"));
    }
}
