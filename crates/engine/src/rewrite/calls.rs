//! The edits by which a host that traces follows the call stack.
//!
//! ```text
//!  async function f() { return g(await h()) }
//!  async function f() { enter(); return leave(g(resume(await leave(h())))) }
//! ```
//!
//! Nothing tells of a function that an exception ends, since that would take a `finally`. The host
//! finds it out by the depth of the next step.

use std::ops::Range;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction};
use oxc_ast::AstKind;
use oxc_ast::ast::{BlockStatement, Expression, FunctionBody};
use oxc_span::{GetSpan, Span};

use super::Pass;
use crate::host::host;
use crate::syntax::HELPER;
use crate::syntax::questions::{frame_level, in_frame};
use crate::{CallSite, CallStep, Key};

pub(crate) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    for (name, step) in
        [("enter", CallStep::Enter), ("resume", CallStep::Resume), ("leave", CallStep::Leave)]
    {
        let tell = NativeFunction::from_copy_closure(move |_, args: &[JsValue], context| {
            let offset = args.get_or_undefined(1).as_number().unwrap_or_default() as u32;
            if let Some(site) = CallSite::in_running_function(context, offset) {
                host(context).call_step(step, site, context);
            }
            Ok(args.get_or_undefined(0).clone())
        });
        helper.set(Key(name), tell.to_js_function(context.realm()), true, context)?;
    }
    Ok(())
}

/// Where a function's name is written, or else where it begins.
fn name_offset(function: AstKind, parent: Option<AstKind>) -> u32 {
    match (function.as_function().and_then(|it| it.id.as_ref()), parent) {
        (Some(name), _) => name.span.start,
        (_, Some(AstKind::VariableDeclarator(it))) => it.id.span().start,
        (_, Some(AstKind::MethodDefinition(it))) => it.key.span().start,
        (_, Some(AstKind::ObjectProperty(it))) => it.key.span().start,
        _ => function.span().start,
    }
}

/// That of the function which the pass is in, if its calls are followed.
fn followed_function(pass: &Pass) -> Option<u32> {
    let level = frame_level(&pass.ancestors);
    let function = *pass.ancestors.get(level)?;
    let is_function =
        matches!(function, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_));
    let offset = name_offset(function, pass.ancestors[..level].last().copied());
    (is_function && is_followed(pass.unfollowed, offset)).then_some(offset)
}

fn is_followed(unfollowed: &[Range<u32>], offset: u32) -> bool {
    let next = unfollowed.partition_point(|part| part.end <= offset);
    unfollowed.get(next).is_none_or(|part| offset < part.start)
}

fn statement(step: &str, offset: u32) -> String {
    format!(";{HELPER}.{step}(0,{offset});")
}

fn leave_with(pass: &mut Pass, value: &Expression) {
    pass.pass_to_helper(value.span(), "leave", &format!(",{}", value.span().start));
    keep_place(pass, value.span());
}

/// While a call runs that is itself an argument, Boa gives the place of the outer call.
fn keep_place(pass: &mut Pass, argument: Span) {
    pass.edits.wrap(argument, "(0,", ")");
}

fn is_argument(pass: &Pass, call: Span) -> bool {
    let mut around = pass
        .ancestors
        .iter()
        .rev()
        .skip_while(|it| matches!(it, AstKind::ParenthesizedExpression(_)));
    match around.next() {
        Some(AstKind::CallExpression(outer)) => outer.callee.span().end <= call.start,
        Some(AstKind::NewExpression(outer)) => outer.callee.span().end <= call.start,
        _ => false,
    }
}

/// These edits must go round those of every cure.
pub(crate) fn edit_outside(pass: &mut Pass, node: AstKind) {
    if !pass.settings.instruments.calls {
        return;
    }
    match node {
        AstKind::ReturnStatement(it) if it.argument.is_none() && leaves_at_once(pass) => {
            pass.edits.wrap(it.span, format!("{{{HELPER}.leave(0,{});", it.span.start), "}");
        }
        AstKind::CallExpression(it)
            if is_argument(pass, it.span)
                && is_followed(pass.unfollowed, it.span.start)
                && pass.can_wrap() =>
        {
            keep_place(pass, it.span);
        }
        AstKind::YieldExpression(it) if it.delegate => {}
        AstKind::AwaitExpression(_) | AstKind::YieldExpression(_) => {
            if let Some(function) = followed_function(pass) {
                pass.pass_to_helper(node.span(), "resume", &format!(",{function}"));
            }
        }
        _ => {}
    }
}

/// And these within them.
pub(crate) fn edit_inside(pass: &mut Pass, node: AstKind) {
    if !pass.settings.instruments.calls {
        return;
    }
    let value = match node {
        AstKind::ArrowFunctionExpression(arrow) => {
            return edit_arrow(pass, node, arrow.body.as_expression());
        }
        AstKind::FunctionBody(body) => return edit_body(pass, body),
        AstKind::BlockStatement(block) => return edit_block(pass, block),
        AstKind::ReturnStatement(it) => it.argument.as_ref().filter(|_| leaves_at_once(pass)),
        AstKind::AwaitExpression(it) => Some(&it.argument),
        AstKind::YieldExpression(it) => it.argument.as_ref().filter(|_| !it.delegate),
        _ => None,
    };
    if let Some(value) = value.filter(|_| followed_function(pass).is_some()) {
        leave_with(pass, value);
    }
}

/// Whether a `return` here is followed, and has no `finally` to go through.
fn leaves_at_once(pass: &Pass) -> bool {
    let has_finally = |it: AstKind| it.as_try_statement().is_some_and(|it| it.finalizer.is_some());
    followed_function(pass).is_some() && !in_frame(&pass.ancestors).any(has_finally)
}

fn edit_arrow(pass: &mut Pass, arrow: AstKind, value: Option<&Expression>) {
    let offset = name_offset(arrow, pass.parent());
    if let Some(value) = value.filter(|_| is_followed(pass.unfollowed, offset)) {
        pass.edits.wrap(value.span(), format!("({HELPER}.enter(0,{offset}),"), ")");
        leave_with(pass, value);
    }
}

fn edit_body(pass: &mut Pass, body: &FunctionBody) {
    let Some(function) = followed_function(pass) else { return };
    let start = body.directives.last().map_or(body.span.start + 1, |it| it.span.end);
    let (enter, leave) = (statement("enter", function), statement("leave", body.span.end - 1));
    match start == body.span.end - 1 {
        true => drop(pass.edits.open(start, enter + &leave)),
        false => drop(pass.edits.wrap(Span::new(start, body.span.end - 1), enter, leave)),
    }
}

/// An exception or a `for await` may lead here from elsewhere.
fn edit_block(pass: &mut Pass, block: &BlockStatement) {
    let is_reentry = match pass.parent() {
        Some(AstKind::CatchClause(_)) => true,
        Some(AstKind::TryStatement(it)) => it.block.span != block.span,
        Some(AstKind::ForOfStatement(it)) => it.r#await,
        _ => false,
    };
    if is_reentry && let Some((first, function)) = block.body.first().zip(followed_function(pass)) {
        pass.edits.open(first.span().start, statement("resume", function));
    }
}
