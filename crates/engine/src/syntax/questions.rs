//! What several rules ask about a piece of code.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

/// Whether the code within this node runs in a call of its own.
pub(crate) fn has_own_frame(node: &AstKind) -> bool {
    use AstKind::*;
    matches!(
        node,
        Program(_)
            | Function(_)
            | ArrowFunctionExpression(_)
            | StaticBlock(_)
            | PropertyDefinition(_)
    )
}

/// The ancestors that run in the same call as their descendant, and the one that makes that call;
/// innermost first.
pub(crate) fn in_frame<'a>(ancestors: &[AstKind<'a>]) -> impl Iterator<Item = AstKind<'a>> {
    ancestors[frame_level(ancestors)..].iter().rev().copied()
}

pub(crate) fn frame_level(ancestors: &[AstKind]) -> usize {
    ancestors.iter().rposition(has_own_frame).unwrap_or(0)
}

pub(crate) fn parameters_of<'a>(node: AstKind<'a>) -> Option<&'a FormalParameters<'a>> {
    match node {
        AstKind::Function(function) => Some(&function.params),
        AstKind::ArrowFunctionExpression(arrow) => Some(&arrow.params),
        _ => None,
    }
}

pub(crate) fn is_strict(ancestors: &[AstKind]) -> bool {
    ancestors.iter().any(|node| match node {
        AstKind::Program(it) => it.source_type.is_module() || it.has_use_strict_directive(),
        AstKind::Class(_) => true,
        AstKind::FunctionBody(it) => it.has_use_strict_directive(),
        _ => false,
    })
}

pub(crate) fn is_loop(node: &AstKind) -> bool {
    use AstKind::*;
    matches!(
        node,
        ForStatement(_)
            | ForInStatement(_)
            | ForOfStatement(_)
            | WhileStatement(_)
            | DoWhileStatement(_)
    )
}

/// Whether this member or call is a link of `a?.b.c()`, which brackets would cut in two.
pub(crate) fn is_in_optional_chain(ancestors: &[AstKind], link: Span) -> bool {
    let mut outer_links = ancestors.iter().rev().take_while(|it| it.span().start == link.start);
    outer_links.any(|it| matches!(it, AstKind::ChainExpression(_)))
}

/// Whether the value is sure to be no object, so that converting it runs no script.
pub(crate) fn is_primitive(expression: &Expression) -> bool {
    use Expression::*;
    match expression.without_parentheses() {
        RegExpLiteral(_) => false,
        TemplateLiteral(_) | BinaryExpression(_) | UnaryExpression(_) | UpdateExpression(_) => true,
        other => other.is_literal(),
    }
}

/// Whether evaluating it can run no other script.
pub(crate) fn is_inert(expression: &Expression) -> bool {
    use Expression::*;
    match expression.without_parentheses() {
        Identifier(_) | ThisExpression(_) => true,
        FunctionExpression(_) | ArrowFunctionExpression(_) => true,
        TemplateLiteral(it) => it.expressions.is_empty(),
        UnaryExpression(it) => it.argument.is_literal(),
        ArrayExpression(it) => it.elements.is_empty(),
        ObjectExpression(it) => it.properties.is_empty(),
        other => other.is_literal(),
    }
}

/// The start of `a.b.c`, or the expression itself if it is no such path.
pub(crate) fn start_of_path<'a, 'b>(mut expression: &'b Expression<'a>) -> &'b Expression<'a> {
    while let Expression::StaticMemberExpression(member) = expression {
        expression = &member.object;
    }
    expression
}

/// Where a statement can be added at the start of a function's body, after a semicolon.
pub(crate) fn after_directives(body: &FunctionBody) -> u32 {
    body.directives.last().map_or(body.span.start + 1, |it| it.span.end)
}

/// Whether a name here may turn out to be a property of a `with` statement's object.
pub(crate) fn is_within_with(ancestors: &[AstKind]) -> bool {
    ancestors.iter().any(|it| matches!(it, AstKind::WithStatement(_)))
}

pub(crate) fn is_async_module(program: &Program) -> bool {
    let mut awaits = false;
    let look = |node| match node {
        AstKind::AwaitExpression(_) => awaits = true,
        AstKind::ForOfStatement(it) => awaits |= it.r#await,
        AstKind::VariableDeclaration(it) => awaits |= it.kind.is_await(),
        _ => {}
    };
    if program.source_type.is_module() {
        SameCall { look }.visit_program(program);
    }
    awaits
}

/// Between the braces.
pub(crate) fn interior(block: Span) -> Span {
    block.shrink(1)
}

/// Shows `look` each node of some code, but for those within its functions.
pub(crate) struct SameCall<F> {
    pub(crate) look: F,
}

impl<'a, F: FnMut(AstKind<'a>)> Visit<'a> for SameCall<F> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        (self.look)(node);
    }

    fn visit_function(&mut self, _: &Function<'a>, _: oxc_syntax::scope::ScopeFlags) {}

    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}
}
