//! Makes a script of ours independent of what a page does to the built-ins. The script becomes a
//! function that is given what it needs of them.
//!
//! ```text
//!  new Map(Object.entries(a)); list.push(1); yield* steps
//!  ($0, $1, $2, $3) => { new $0($1(a)); $2(list).push(1); yield* $3(steps) }
//! ```

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{GetSpan, Span};
use rustc_hash::FxHashMap;

use crate::intrinsics::Need;
use crate::syntax::{Edits, Goal, Refusal, with_tree};

/// A place in the text that needs something, if that turns out to be a built-in's.
struct Site {
    need: Need,
    span: Span,
    change: Change,
}

enum Change {
    Replace,
    /// As in `{ Map }`.
    ReplaceShorthand,
    PassThrough,
    /// Brackets cut `a?.b.push()` in two, so the dot at this offset must become optional too.
    PassThroughInChain(u32),
}

/// Returns the text of the function, and its arguments. The script's last statement gives its result.
pub(crate) fn bind<T>(
    text: &str,
    supply: impl Fn(&Need) -> Option<T>,
) -> Result<(String, Vec<T>), Refusal> {
    let (sites, last_statement) = with_tree(text, Goal::Script, |program| {
        let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
        let mut finder = Finder { text, scoping, sites: Vec::new(), shorthand: None };
        finder.visit_program(program);
        (finder.sites, program.body.last().map_or(0, |last| last.span().start))
    })?;

    let (mut edits, mut arguments) = (Edits::default(), Vec::new());
    edits.open(last_statement, "return ");
    let mut indices = FxHashMap::default();
    let mut replaced_until = 0;
    for Site { need, span, change } in sites {
        let is_replacement = matches!(change, Change::Replace | Change::ReplaceShorthand);
        // The `Object` of an `Object.keys` has gone with it.
        if is_replacement && span.start < replaced_until {
            continue;
        }
        let index = indices.entry(need).or_insert_with_key(|need| {
            arguments.push(supply(need)?);
            Some(arguments.len() - 1)
        });
        let Some(name) = index.map(parameter) else { continue };
        match change {
            Change::Replace => _ = edits.replace(span, name),
            Change::ReplaceShorthand => _ = edits.close(span.end, format!(":{name}")),
            Change::PassThrough => _ = edits.wrap(span, format!(" {name}("), ")"),
            Change::PassThroughInChain(dot) => {
                edits.wrap(span, format!(" {name}("), ")");
                edits.open(dot, "?");
            }
        }
        if is_replacement {
            replaced_until = span.end;
        }
    }
    let parameters: Vec<_> = (0..arguments.len()).map(parameter).collect();
    Ok((format!("({})=>{{{}\n}}", parameters.join(","), edits.sorted().apply(text)), arguments))
}

fn parameter(index: usize) -> String {
    format!("$_{index}")
}

/// Lists the sites in the text's order, the outer before the inner.
struct Finder<'a> {
    text: &'a str,
    scoping: Scoping,
    sites: Vec<Site>,
    /// The latest property of the form `{ name }`.
    shorthand: Option<Span>,
}

impl Finder<'_> {
    fn is_free(&self, name: &IdentifierReference) -> bool {
        self.scoping.get_reference(name.reference_id()).symbol_id().is_none()
    }

    fn free_name(&self, expression: &Expression) -> Option<String> {
        let name = expression.get_identifier_reference().filter(|name| self.is_free(name))?;
        Some(name.name.to_string())
    }

    fn function_at(&self, path: &StaticMemberExpression) -> Option<Need> {
        let name = || path.property.name.to_string();
        match &path.object {
            Expression::StaticMemberExpression(inner) if inner.property.name == "prototype" => {
                Some(Need::OfPrototype(self.free_name(&inner.object)?, name()))
            }
            object => Some(Need::Static(self.free_name(object)?, name())),
        }
    }

    fn note_call(&mut self, call: &CallExpression) {
        let Expression::StaticMemberExpression(method) = &call.callee else { return };
        let is_own_pattern = matches!(method.object, Expression::RegExpLiteral(_));
        if is_own_pattern || method.object.is_super() || self.function_at(method).is_some() {
            return;
        }
        let (span, name) = (method.object.span(), &method.property);
        let change = match self.text[..name.span.start as usize].rfind('.') {
            Some(dot) if !method.optional && has_optional_link(&method.object) => {
                Change::PassThroughInChain(dot as u32)
            }
            _ => Change::PassThrough,
        };
        self.sites.push(Site { need: Need::Receiver(name.name.to_string()), span, change });
    }

    fn note_iterated(&mut self, value: &Expression) {
        if !matches!(value, Expression::ArrayExpression(_)) {
            let (span, change) = (value.span(), Change::PassThrough);
            self.sites.push(Site { need: Need::Iterable, span, change });
        }
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::ObjectProperty(property) if property.shorthand => {
                self.shorthand = Some(property.value.span());
            }
            AstKind::IdentifierReference(name) if self.is_free(name) => {
                let is_shorthand = self.shorthand == Some(name.span);
                let change = if is_shorthand { Change::ReplaceShorthand } else { Change::Replace };
                let need = Need::Name(name.name.to_string());
                self.sites.push(Site { need, span: name.span, change });
            }
            AstKind::StaticMemberExpression(path) => {
                let site = |need| Site { need, span: path.span, change: Change::Replace };
                self.sites.extend(self.function_at(path).map(site));
            }
            AstKind::NewExpression(new) if !new.arguments.is_empty() => {
                let (span, change) = (new.callee.span(), Change::Replace);
                let class = self.free_name(&new.callee);
                self.sites.extend(class.map(|class| Site {
                    need: Need::Filler(class),
                    span,
                    change,
                }));
            }
            AstKind::RegExpLiteral(literal) => {
                let (span, change) = (literal.span, Change::PassThrough);
                self.sites.push(Site { need: Need::Pattern, span, change });
            }
            AstKind::CallExpression(call) => self.note_call(call),
            AstKind::ForOfStatement(statement) => self.note_iterated(&statement.right),
            AstKind::SpreadElement(spread) => self.note_iterated(&spread.argument),
            AstKind::YieldExpression(expression) if expression.delegate => {
                expression.argument.iter().for_each(|value| self.note_iterated(value));
            }
            _ => {}
        }
    }
}

fn has_optional_link(expression: &Expression) -> bool {
    match (expression, expression.as_member_expression()) {
        (Expression::CallExpression(call), _) => call.optional || has_optional_link(&call.callee),
        (_, Some(member)) => member.optional() || has_optional_link(member.object()),
        _ => false,
    }
}
