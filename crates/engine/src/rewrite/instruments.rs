//! Edits that a host asks for, as opposed to those that cure a fault.

use boa_engine::error::RuntimeLimitError;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsValue, NativeFunction};
use oxc_ast::AstKind;
use oxc_ast::ast::{AwaitExpression, Expression};
use oxc_span::GetSpan;

use super::Pass;
use crate::host::host;
use crate::syntax::HELPER;
use crate::{Key, guarded};

/// Ends all running script, and cannot be caught.
pub fn stop() -> JsError {
    RuntimeLimitError::LoopIteration.into()
}

pub(crate) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    let spin = NativeFunction::from_fn_ptr(|_, _, context| match host(context).spin() {
        true => Ok(true.into()),
        false => Err(stop()),
    });
    let wrap = NativeFunction::from_fn_ptr(|_, args, context| {
        let (promise, functions) = JsPromise::new_pending(context);
        let value = args.get_or_undefined(0).clone();
        guarded(context, move |it| functions.resolve.call(&JsValue::undefined(), &[value], it))?;
        Ok(promise.into())
    });
    for (name, function) in [("spin", spin), ("wrap", wrap)] {
        helper.set(Key(name), function.to_js_function(context.realm()), true, context)?;
    }
    Ok(())
}

pub(crate) fn edit_await(pass: &mut Pass, expression: &AwaitExpression) {
    // Boa has no place for an `await`, but has one for an assignment.
    if pass.settings.instruments.await_places {
        pass.prefix(expression.span, &format!("({HELPER}.awaited="));
        pass.edits.close(expression.span.end, ")");
    }
    if pass.settings.instruments.slow_await {
        pass.edits.open(expression.span.start + "await".len() as u32, format!(" {HELPER}.wrap("));
        pass.edits.close(expression.span.end, ")");
    }
}

pub(crate) fn edit_loop(pass: &mut Pass, node: AstKind) {
    let (test, body) = match node {
        AstKind::WhileStatement(it) => (Some(&it.test), &it.body),
        AstKind::DoWhileStatement(it) => (Some(&it.test), &it.body),
        AstKind::ForStatement(it) => (it.test.as_ref(), &it.body),
        _ => return,
    };
    let is_constant = |test: &Expression| {
        test.is_literal()
            || matches!(test, Expression::UnaryExpression(it) if it.argument.is_literal())
    };
    if pass.settings.instruments.spins && test.is_none_or(is_constant) {
        pass.edits.open(body.span().start, format!("{{{HELPER}.spin();"));
        pass.edits.close(body.span().end, "}");
    }
}
