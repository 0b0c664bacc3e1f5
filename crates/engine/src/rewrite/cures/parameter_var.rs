//! Where parameters hold expressions, `var a` for a parameter `a` throws, or forgets the argument.
//! The declaration becomes plain assignments, and its other names are declared at the body's end.
//!
//! That makes one variable of two, which a function among the parameters would notice. Then the
//! parameter gets another name instead, and the variable starts with its value.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;

use super::contextual_keywords::is_keyword;
use crate::rewrite::Pass;
use crate::syntax::questions::{SameCall, after_directives, parameters_of};

pub(crate) fn edit<'a>(pass: &mut Pass<'a>, body: &FunctionBody<'a>) {
    let Some(parameters) = pass.parent().and_then(parameters_of).filter(|it| !is_simple(it)) else {
        return;
    };
    let (list, renamed) = (parameters.span, to_rename(parameters, body));
    for name in &renamed {
        let parameter = pass.memory.marked.spelling(name, list);
        pass.edits.close(after_directives(body), format!(";var {name}={parameter};"));
    }
    let mut parameters = names(parameters.iter_bindings());
    parameters.retain(|it| !renamed.contains(it));
    let mut finder = Finder { pass, parameters, others: Vec::new() };
    finder.visit_statements(&body.statements);
    if !finder.others.is_empty() {
        let spelt =
            finder.others.iter().map(|it| finder.pass.memory.marked.spelling(it, body.span));
        let declaration = format!(";var {}", spelt.collect::<Vec<_>>().join(","));
        pass.edits.close(body.span.end - 1, declaration);
    }
}

pub(crate) fn edit_parameters<'a>(pass: &mut Pass<'a>, parameters: &FormalParameters<'a>) {
    let body = match pass.parent() {
        Some(AstKind::Function(it)) => it.body.as_deref(),
        Some(AstKind::ArrowFunctionExpression(it)) => it.get_function_body(),
        _ => None,
    };
    if let Some(body) = body.filter(|_| !is_simple(parameters)) {
        for name in to_rename(parameters, body) {
            pass.memory.marked.add(name, parameters.span);
        }
    }
}

/// The parameters that a function among them uses, and that the body declares again with `var`.
fn to_rename<'a>(parameters: &FormalParameters<'a>, body: &FunctionBody<'a>) -> Vec<&'a str> {
    let mut captures = Captures::default();
    captures.visit_formal_parameters(parameters);
    let mut captured = names(parameters.iter_bindings());
    captured.retain(|name| captures.names.contains(name) && !is_keyword(name));
    if captured.is_empty() {
        return captured;
    }
    let mut variables = Vec::new();
    let look = |node| {
        if let AstKind::VariableDeclaration(it) = node
            && it.kind.is_var()
        {
            variables.extend(names(it.declarations.iter().map(|it| &it.id)));
        }
    };
    SameCall { look }.visit_function_body(body);
    let is_function = |name: &str| {
        let declares = |it: &Function| it.id.as_ref().is_some_and(|id| id.name == name);
        body.statements
            .iter()
            .any(|it| matches!(it, Statement::FunctionDeclaration(it) if declares(it)))
    };
    captured.retain(|name| variables.contains(name) && !is_function(name));
    captured
}

/// The names that are used within functions and classes.
#[derive(Default)]
struct Captures<'a> {
    depth: usize,
    names: Vec<&'a str>,
}

fn is_closure(node: AstKind) -> bool {
    matches!(node, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) | AstKind::Class(_))
}

impl<'a> Visit<'a> for Captures<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.depth += usize::from(is_closure(node));
        if let AstKind::IdentifierReference(it) = node
            && self.depth > 0
        {
            self.names.push(it.name.as_str());
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.depth -= usize::from(is_closure(node));
    }
}

pub(super) fn is_simple(parameters: &FormalParameters) -> bool {
    parameters.items.iter().all(|it| it.initializer.is_none())
        && parameters.iter_bindings().all(BindingPattern::is_binding_identifier)
}

fn names<'a: 'b, 'b>(patterns: impl Iterator<Item = &'b BindingPattern<'a>>) -> Vec<&'a str> {
    patterns.flat_map(BindingPattern::get_binding_identifiers).map(|it| it.name.as_str()).collect()
}

struct Finder<'a, 'b> {
    pass: &'b mut Pass<'a>,
    parameters: Vec<&'a str>,
    others: Vec<&'a str>,
}

impl<'a> Finder<'a, '_> {
    /// Returns whether the declaration had to go.
    fn replace_keyword(&mut self, declaration: &VariableDeclaration<'a>, with: &str) -> bool {
        let declared = names(declaration.declarations.iter().map(|it| &it.id));
        let clashes =
            declaration.kind.is_var() && declared.iter().any(|it| self.parameters.contains(it));
        if clashes {
            self.others.extend(declared.into_iter().filter(|it| !self.parameters.contains(it)));
            self.pass.edits.replace(Span::sized(declaration.span.start, 3), with);
        }
        clashes
    }
}

impl<'a> Visit<'a> for Finder<'a, '_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::VariableDeclaration(it) => {
                if self.replace_keyword(it, "0,")
                    && !it.span.source_text(self.pass.text).ends_with(';')
                {
                    self.pass.edits.close(it.span.end, ";");
                }
            }
            Statement::FunctionDeclaration(_) | Statement::ClassDeclaration(_) => {}
            _ => walk::walk_statement(self, statement),
        }
    }

    fn visit_for_statement_init(&mut self, init: &ForStatementInit<'a>) {
        if let ForStatementInit::VariableDeclaration(it) = init {
            self.replace_keyword(it, "0,");
        }
    }

    fn visit_for_statement_left(&mut self, left: &ForStatementLeft<'a>) {
        if let ForStatementLeft::VariableDeclaration(it) = left {
            self.replace_keyword(it, "");
        }
    }

    fn visit_expression(&mut self, _: &Expression<'a>) {}
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn a_function_among_the_parameters_keeps_the_parameter() {
        for (function, expected) in [
            ("function (a, g = () => a) { var a = 2; return [a, g()] }", "2,7"),
            ("(a, g = () => a++) => {var a; g(); return [a, g()] }", "7,8"),
            (
                "function (b, { a = b } = {}, g = () => ({ a }).a) { var a = a + b, b; return [a, g()] }",
                "14,7",
            ),
        ] {
            assert_eq!(crate::testing::evaluate_cured(&format!("({function})(7)")), expected);
        }
    }

    #[test]
    fn a_var_of_a_parameters_name_keeps_the_argument() {
        for (function, expected) in [
            ("function (a, b = {}) { var a = a || 3; return a }", "7"),
            ("function (a, b = 1) { var a\n(b = 2); return (() => a)() }", "7"),
            ("(a, { b = 1 } = {}) => { var c = a, a, { d } = { d: 2 }; return [c, d] }", "7,2"),
            ("function (a, b = 1) { for (var a = a + 1, i = 0; i < 1; i++); return a + i }", "9"),
            (
                "function (a, b = 1) { if (b) for (var [a, c] of [[a, 2]]); return a * c // end\n}",
                "14",
            ),
        ] {
            assert_cured(&format!("'use strict'; ({function})(7)"), expected);
        }
    }
}
