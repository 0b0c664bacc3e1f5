//! Walks the tree, and gives the rules what they need to make their edits.

use std::collections::HashSet;
use std::ops::Range;

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::line_terminator::is_line_terminator;

use super::rules;
use crate::Instruments;
use crate::syntax::{EditId, Edits, HELPER, Refusal};

/// Boa's parser and compiler recurse, with large frames.
const DEEPEST_NESTING: usize = 2_000;
/// A link of a chain such as `a + b + c` or `a.b.c` costs them a tenth of a level, or less.
const LINKS_PER_LEVEL: usize = 10;
/// An edit that wraps each link of a chain makes a level of it, so it stops at this depth.
const DEEPEST_WRAPPING: usize = 500;

#[derive(Clone, Copy, Default)]
pub(crate) struct Settings {
    /// It must differ between texts, as it goes into the names of temporary variables.
    pub(crate) unique: usize,
    pub(crate) instruments: Instruments,
    /// Whether the text is the page's, and not our own.
    pub(crate) is_the_pages: bool,
}

#[derive(Default)]
pub(crate) struct Pass<'a> {
    pub(crate) text: &'a str,
    pub(crate) settings: Settings,
    /// In order. The calls of functions that begin in these parts are not followed.
    pub(crate) unfollowed: &'a [Range<u32>],
    pub(crate) edits: Edits,
    /// Of the node that a rule is shown; outermost first. A node's index here is its level.
    pub(crate) ancestors: Vec<AstKind<'a>>,
    pub(crate) memory: rules::Memory<'a>,
    edited: HashSet<(String, u32)>,
    depth_in_links: usize,
    refusal: Option<Refusal>,
}

impl<'a> Pass<'a> {
    pub(crate) fn run(
        program: &Program<'a>,
        settings: Settings,
        unfollowed: &'a [Range<u32>],
    ) -> Result<Edits, Refusal> {
        let walk = |memory| {
            let mut pass =
                Self { text: program.source_text, settings, unfollowed, memory, ..Self::default() };
            pass.visit_program(program);
            pass.refusal.map_or(Ok((pass.edits, pass.memory)), Err)
        };
        let (edits, memory) = walk(rules::Memory::default())?;
        Ok(match memory.for_second_walk() {
            Some(memory) => walk(memory)?.0.sorted(),
            None => edits.sorted(),
        })
    }

    /// The text will not be run, and gets a SyntaxError.
    pub(crate) fn refuse(&mut self, offset: u32, message: &str) {
        let refusal = Refusal { is_limit: false, message: message.into(), offset: offset as usize };
        self.refusal.get_or_insert(refusal);
    }

    /// A variable name that no other place in any text gets.
    pub(crate) fn temporary(&self, offset: u32) -> String {
        format!("{HELPER}{}_{offset}", self.settings.unique)
    }

    /// For an edit that several nodes may ask for. Returns true only the first time.
    pub(crate) fn is_first(&mut self, edit: &str, offset: u32) -> bool {
        self.edited.insert((edit.into(), offset))
    }

    pub(crate) fn parent(&self) -> Option<AstKind<'a>> {
        self.ancestors.last().copied()
    }

    pub(crate) fn can_wrap(&self) -> bool {
        self.ancestors.len() < DEEPEST_WRAPPING
    }

    /// Makes edits as a rule would that was shown the ancestor at this level.
    pub(crate) fn at<T>(&mut self, level: usize, edit: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.ancestors.split_off(level);
        self.edits.depth = level;
        let result = edit(self);
        self.ancestors.extend(inner);
        self.edits.depth = self.ancestors.len();
        result
    }

    /// Adds a statement that never runs, but that Boa's scope analysis sees, to a function's end.
    pub(crate) fn mention_in_function(&mut self, level: usize, expression: &str) {
        let body = self.ancestors[level].as_function().and_then(|it| it.body.as_ref());
        if let Some(end) = body.map(|it| it.span.end - 1)
            && self.is_first(expression, end)
        {
            self.at(level, |pass| pass.edits.close(end, format!(";0&&({expression});")));
        }
    }

    /// Inserts before an expression. The line above may have no semicolon, and must not run on.
    pub(crate) fn prefix(&mut self, expression: Span, text: &str) -> EditId {
        let start = expression.start;
        let mut same_start = self.ancestors.iter().rev().take_while(|it| it.span().start == start);
        let statement = same_start.position(|it| matches!(it, AstKind::ExpressionStatement(_)));
        if let Some(levels_up) = statement.filter(|_| self.is_first("0,", start)) {
            self.at(self.ancestors.len() - 1 - levels_up, |pass| pass.edits.open(start, "0,"));
        }
        self.edits.open(start, text)
    }

    pub(crate) fn parenthesize(&mut self, expression: Span) {
        self.prefix(expression, "(");
        self.edits.close(expression.end, ")");
    }

    /// Makes an expression the first argument of one of the helper's functions. Any further
    /// arguments begin with a comma.
    pub(crate) fn pass_to_helper(&mut self, expression: Span, name: &str, more: &str) -> EditId {
        self.edits.wrap(expression, format!(" {HELPER}.{name}(("), format!("){more})"))[0]
    }

    /// Replaces keywords and punctuation, between which there may be comments and line breaks.
    pub(crate) fn replace_tokens(&mut self, tokens: Span, text: &str) {
        let breaks = tokens.source_text(self.text).chars().filter(|&it| is_line_terminator(it));
        self.edits.replace(tokens, text.chars().chain(breaks).collect::<String>());
    }

    /// The first character at or after `offset` that is no space and no part of a comment.
    /// Punctuation must come next.
    pub(crate) fn next_punctuation(&self, offset: u32) -> Span {
        let mut rest = &self.text[offset as usize..];
        loop {
            rest = rest.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
            if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/").map_or("", |it| it.1);
            } else if ["//", "<!--", "-->"].iter().any(|it| rest.starts_with(it)) {
                rest = rest.trim_start_matches(|it| !is_line_terminator(it));
            } else {
                return Span::sized((self.text.len() - rest.len()) as u32, 1);
            }
        }
    }

    /// Turns `a.b` into `a["b"]`, which Boa does not cache.
    pub(crate) fn bracket(&mut self, member: &StaticMemberExpression) {
        let name = member.property.span;
        if self.is_first("[]", name.start) {
            let dot = self.next_punctuation(member.object.span().end);
            let (dot, text) =
                if member.optional { (dot.expand_right(1), "?.[") } else { (dot, "[") };
            self.edits.replace(dot, text);
            self.edits.replace(name, format!("\"{}\"]", name.source_text(self.text)));
        }
    }

    fn nested(&mut self, span: Span, links: usize, descend: impl FnOnce(&mut Self)) {
        self.depth_in_links += links;
        if self.depth_in_links > DEEPEST_NESTING * LINKS_PER_LEVEL {
            let message = format!("The code is nested more than {DEEPEST_NESTING} levels deep");
            let offset = span.start as usize;
            self.refusal.get_or_insert(Refusal { is_limit: true, message, offset });
        } else {
            descend(self);
        }
        self.depth_in_links -= links;
    }
}

impl<'a> Visit<'a> for Pass<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        rules::enter(self, node);
        self.ancestors.push(node);
        self.edits.depth += 1;
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        self.ancestors.pop();
        self.edits.depth -= 1;
        rules::leave(self, node);
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        rules::write(self, target);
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
