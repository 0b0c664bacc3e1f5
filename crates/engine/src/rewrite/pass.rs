//! Walks the tree, and shows each node to the rules that care for its kind.

use std::collections::HashSet;

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::{Edits, Refusal};
use crate::cures::{
    array_length, contextual_keywords, dynamic_code, end_of_text, left_operand, logical_assignment,
    loop_closing, lost_recursion, nested_arrows, parameter_var, postfix_value, promise_guards,
    rest_pattern, stale_caches, super_call,
};
use crate::instruments::{self, Instruments};
use crate::modules;

/// Boa's parser and compiler recurse, with large frames.
const DEEPEST_NESTING: usize = 2_000;
/// A link of a chain such as `a + b + c` or `a.b.c` costs them a tenth of a level, or less.
const LINKS_PER_LEVEL: usize = 10;

#[derive(Default)]
pub(crate) struct Pass<'a> {
    pub(crate) text: &'a str,
    pub(crate) edits: Edits,
    /// Of the node that a rule is shown; outermost first.
    pub(crate) ancestors: Vec<AstKind<'a>>,
    /// The starts of nodes that a rule has edited, where it may come to them again.
    pub(crate) edited: HashSet<u32>,
    pub(crate) uncached: stale_caches::Names<'a>,
    pub(crate) marked: contextual_keywords::Marked<'a>,
    unique: usize,
    pub(crate) instruments: Instruments,
    depth_in_links: usize,
    too_deep_at: Option<u32>,
}

impl<'a> Pass<'a> {
    pub(crate) fn run(
        program: &Program<'a>,
        unique: usize,
        instruments: Instruments,
    ) -> Result<Edits, Refusal> {
        let walk = |uncached| {
            let mut pass = Self {
                text: program.source_text,
                unique,
                instruments,
                uncached,
                ..Self::default()
            };
            pass.visit_program(program);
            pass
        };
        let mut pass = walk(Default::default());
        if let Some(offset) = pass.too_deep_at {
            let message = format!("The code is nested more than {DEEPEST_NESTING} levels deep");
            return Err(Refusal { is_limit: true, message, offset: offset as usize });
        }
        // These names may be used above the place that showed them to be at risk.
        if !pass.uncached.is_empty() {
            pass = walk(pass.uncached);
        }
        Ok(pass.edits.sorted())
    }

    /// A variable name that no other place in any text gets.
    pub(crate) fn temporary(&self, offset: u32) -> String {
        format!("$jsloop{}_{offset}", self.unique)
    }

    /// Inserts before an expression. The line above may have no semicolon, and must not run on.
    pub(crate) fn prefix(&mut self, expression: Span, text: &str) {
        let mut same_start =
            self.ancestors.iter().rev().take_while(|it| it.span().start == expression.start);
        let begins_statement = same_start.any(|it| matches!(it, AstKind::ExpressionStatement(_)));
        self.edits.open(
            expression.start,
            if begins_statement { format!("0,{text}") } else { text.into() },
        );
    }

    pub(crate) fn parenthesize(&mut self, expression: Span) {
        self.prefix(expression, "(");
        self.edits.close(expression.end, ")");
    }

    /// Turns `a.b` into `a["b"]`, which Boa does not cache.
    pub(crate) fn bracket(&mut self, member: &StaticMemberExpression) {
        let name = member.property.span;
        if !self.edited.insert(name.start) {
            return;
        }
        let mut gap = &self.text[member.object.span().end as usize..name.start as usize];
        loop {
            gap = match gap.trim_start_matches(|c| !matches!(c, '.' | '/' | '<' | '-')) {
                rest if rest.starts_with('.') => break gap = rest,
                rest if rest.starts_with("/*") => rest[2..].split_once("*/").map_or("", |it| it.1),
                "" => return,
                line_comment => line_comment
                    .trim_start_matches(|c| !oxc_syntax::line_terminator::is_line_terminator(c)),
            };
        }
        let dot = Span::sized(name.start - gap.len() as u32, 1);
        self.edits.replace(dot, if member.optional { ".[" } else { "[" });
        self.edits.replace(name, format!("\"{}\"]", name.source_text(self.text)));
    }

    fn nested(&mut self, span: Span, links: usize, descend: impl FnOnce(&mut Self)) {
        self.depth_in_links += links;
        if self.depth_in_links > DEEPEST_NESTING * LINKS_PER_LEVEL {
            self.too_deep_at.get_or_insert(span.start);
        } else {
            descend(self);
        }
        self.depth_in_links -= links;
    }
}

impl<'a> Visit<'a> for Pass<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        contextual_keywords::edit(self, node);
        match node {
            AstKind::ArrowFunctionExpression(arrow) if arrow.r#async => {
                lost_recursion::edit(self, &arrow.params, arrow.get_function_body())
            }
            AstKind::AssignmentExpression(it) => logical_assignment::edit(self, it),
            AstKind::AssignmentTargetPropertyIdentifier(it) => {
                left_operand::edit(self, &it.binding)
            }
            AstKind::AwaitExpression(it) => instruments::edit_await(self, it),
            AstKind::CallExpression(call) => {
                dynamic_code::edit(self, call);
                super_call::edit(self, call);
                stale_caches::note_definition(self, call);
            }
            AstKind::Function(it) if it.r#async => {
                lost_recursion::edit(self, &it.params, it.body.as_deref())
            }
            AstKind::ForOfStatement(it) => loop_closing::edit(self, it),
            AstKind::FunctionBody(body) => {
                promise_guards::edit(self, body);
                parameter_var::edit(self, body);
            }
            AstKind::ImportExpression(it) => modules::edit(self, it),
            AstKind::ObjectAssignmentTarget(target) => rest_pattern::edit_target(self, target),
            AstKind::ObjectPattern(pattern) => rest_pattern::edit_binding(self, pattern),
            AstKind::Program(it) => end_of_text::edit(self, it),
            AstKind::StaticMemberExpression(member) => stale_caches::edit(self, member),
            AstKind::ThisExpression(_) => nested_arrows::edit(self),
            AstKind::UnaryExpression(it) => stale_caches::note_deletion(self, it),
            AstKind::UpdateExpression(update) => postfix_value::edit(self, update),
            _ => instruments::edit_loop(self, node),
        }
        self.ancestors.push(node);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.ancestors.pop();
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                left_operand::edit(self, name)
            }
            SimpleAssignmentTarget::StaticMemberExpression(member) => {
                array_length::edit(self, member)
            }
            _ => {}
        }
        walk::walk_simple_assignment_target(self, target);
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        let span = it.span();
        let is_link = self.ancestors.last().is_some_and(|parent| parent.span().start == span.start);
        self.nested(span, if is_link { 1 } else { LINKS_PER_LEVEL }, |pass| {
            walk::walk_expression(pass, it)
        });
    }

    fn visit_statement(&mut self, it: &Statement<'a>) {
        self.nested(it.span(), LINKS_PER_LEVEL, |pass| walk::walk_statement(pass, it));
    }

    fn visit_binding_pattern(&mut self, it: &BindingPattern<'a>) {
        self.nested(it.span(), LINKS_PER_LEVEL, |pass| walk::walk_binding_pattern(pass, it));
    }

    fn visit_assignment_target_pattern(&mut self, it: &AssignmentTargetPattern<'a>) {
        self.nested(it.span(), LINKS_PER_LEVEL, |pass| {
            walk::walk_assignment_target_pattern(pass, it)
        });
    }
}
