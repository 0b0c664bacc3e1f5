//! Where parameters hold expressions, `var a` for a parameter `a` throws, or forgets the argument.
//! The declaration becomes plain assignments, and its other names are declared at the body's end.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::Span;

use crate::rewrite::Pass;
use crate::rewrite::questions::parameters_of;

pub(crate) fn edit<'a>(pass: &mut Pass<'a>, body: &FunctionBody<'a>) {
    let Some(parameters) = pass.parent().and_then(parameters_of).filter(|it| !is_simple(it)) else {
        return;
    };
    let parameters = names(parameters.iter_bindings());
    let mut finder = Finder { pass, parameters, others: Vec::new() };
    finder.visit_statements(&body.statements);
    if !finder.others.is_empty() {
        let spelt =
            finder.others.iter().map(|it| finder.pass.memory.marked.spelling(it, body.span));
        let declaration = format!(";var {}", spelt.collect::<Vec<_>>().join(","));
        pass.edits.close(body.span.end - 1, declaration);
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
