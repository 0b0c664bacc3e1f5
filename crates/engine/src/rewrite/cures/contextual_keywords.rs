//! `of`, `async` and `using` are ordinary names, but Boa takes them for keywords in places:
//! it cannot parse `import { of } from …`, `of => …`, or any expression with `using`.
//!
//! Brackets cure some. Elsewhere the name gets an invisible last character, throughout its scope.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    ArrowFunctionExpression, BindingIdentifier, Program, PropertyDefinition, Statement,
};
use oxc_span::{GetSpan, Span};

use crate::rewrite::Pass;

/// The zero-width non-joiner, which a name may have.
const MARK: char = '\u{200c}';

pub(super) fn is_keyword(name: &str) -> bool {
    matches!(name, "of" | "async" | "using")
}

/// Each name that is marked, with its scope.
#[derive(Default)]
pub(crate) struct Marked<'a>(Vec<(&'a str, Span)>);

impl<'a> Marked<'a> {
    /// Makes the name another one within `scope`, which must not have been entered yet.
    pub(super) fn add(&mut self, name: &'a str, scope: Span) {
        self.0.push((name, scope));
    }

    fn covers(&self, name: &str, place: Span) -> bool {
        name == "using" || self.0.iter().any(|it| it.0 == name && it.1.contains_inclusive(place))
    }

    /// For an edit that repeats a variable's name.
    pub(crate) fn spelling(&self, name: &str, place: Span) -> String {
        if self.covers(name, place) { format!("{name}{MARK}") } else { name.into() }
    }
}

pub(crate) fn edit<'a>(pass: &mut Pass<'a>, node: AstKind<'a>) {
    match node {
        AstKind::Program(it) => note_imports(pass, it),
        AstKind::Class(it) if it.is_expression() => note_binding(pass, it.id.as_ref(), it.span),
        AstKind::Function(it) if it.is_expression() => note_binding(pass, it.id.as_ref(), it.span),
        AstKind::ArrowFunctionExpression(it) => edit_parameter(pass, it),
        AstKind::LabeledStatement(it) => edit_label(pass, &it.label.name, it.label.span),
        AstKind::PropertyDefinition(it) => edit_field(pass, it),
        AstKind::BindingIdentifier(it) => edit_variable(pass, &it.name, it.span),
        AstKind::IdentifierReference(it) => edit_variable(pass, &it.name, it.span),
        _ => {}
    }
}

fn note_imports<'a>(pass: &mut Pass<'a>, program: &Program<'a>) {
    for statement in &program.body {
        if let Statement::ImportDeclaration(import) = statement {
            for specifier in import.specifiers.iter().flatten() {
                note_binding(pass, Some(specifier.local()), program.span);
            }
        }
    }
}

fn note_binding<'a>(pass: &mut Pass<'a>, name: Option<&BindingIdentifier<'a>>, scope: Span) {
    pass.memory
        .marked
        .0
        .extend(name.map(|it| (it.name.as_str(), scope)).filter(|it| is_keyword(it.0)));
}

fn edit_parameter(pass: &mut Pass, arrow: &ArrowFunctionExpression) {
    if is_keyword(arrow.params.span.source_text(pass.text)) {
        pass.parenthesize(arrow.params.span);
    }
}

pub(super) fn label_spelling(name: &str) -> String {
    if is_keyword(name) { format!("{name}{MARK}") } else { name.into() }
}

fn edit_label(pass: &mut Pass, name: &str, place: Span) {
    let spelling = label_spelling(name);
    if spelling != name {
        pass.edits.replace(place, spelling);
    }
}

/// Boa takes these for the start of a method, even on a line of their own.
fn edit_field(pass: &mut Pass, field: &PropertyDefinition) {
    let text = field.span.source_text(pass.text);
    if field.value.is_none() && ["async", "get", "set"].iter().any(|name| text.ends_with(name)) {
        pass.edits.close(field.span.end, ";");
    }
}

fn edit_variable(pass: &mut Pass, name: &str, place: Span) {
    use AstKind::*;
    if !is_keyword(name) && !pass.memory.marked.covers(name, place) {
        return;
    }
    let parent = pass.ancestors.last().copied();
    if !pass.memory.marked.covers(name, place) {
        if name == "async"
            && matches!(
                parent,
                Some(BinaryExpression(_) | CallExpression(_) | ExportDefaultDeclaration(_))
            )
        {
            pass.parenthesize(place);
        }
        return;
    }
    // What is imported, exported or a property keeps its name.
    let is_shorthand =
        pass.ancestors.iter().rev().take_while(|it| it.span().start == place.start).any(|it| {
            match it {
                ObjectProperty(it) => it.shorthand,
                BindingProperty(it) => it.shorthand,
                other => matches!(other, AssignmentTargetPropertyIdentifier(_)),
            }
        });
    let marked = format!("{name}{MARK}");
    let export = match pass.ancestors[1..] {
        [ExportDeclaration(it), Class(class)]
            if class.id.as_ref().is_some_and(|it| it.span == place) =>
        {
            Some(it.span)
        }
        [ExportDeclaration(it), Function(_)] => Some(it.span),
        [ExportDeclaration(it), _, VariableDeclarator(variable), ..]
            if variable.id.span().contains_inclusive(place) =>
        {
            Some(it.span)
        }
        _ => None,
    };
    if let Some(export) = export {
        pass.edits.open(export.start, format!("export{{{marked} as {name}}};"));
    }
    let text = match parent {
        Some(ImportSpecifier(it)) if it.span == place => format!("{name} as {marked}"),
        Some(ExportSpecifier(it)) if it.span == place => format!("{marked} as {name}"),
        _ if is_shorthand => format!("{name}:{marked}"),
        _ => marked,
    };
    pass.edits.replace(place, text);
}

#[cfg(test)]
mod tests {
    use crate::testing::assert_cured;

    #[test]
    fn they_can_name_parameters_labels_and_classes() {
        assert_cured("[1].map(async => async + 1)", "2");
        assert_cured("[1].map(of => of + 1)", "2");
        assert_cured("var async = () => 2; async()", "2");
        assert_cured("of: for (;;) for (;;) break of; 2", "2");
        assert_cured("Object.keys(new class { async\n a = 1 })", "async,a");
        assert_cured("var of = 1; (class of { static a = typeof { of }.of }).a + of", "function1");
    }

    #[test]
    fn using_is_a_variable_like_any_other() {
        let code = "function f(using = 1) { var using; ({ using = 5 } = { using }); return (using ||= 0) + using++ + { using }.using } f()";
        assert_cured(code, "4");
    }
}
