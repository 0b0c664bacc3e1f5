//! Script cannot catch Boa's error for a runaway recursion. It passes every `catch` and `finally`,
//! and stops only at native code. So the calls whose errors someone is waiting for go by way of a
//! native function, which turns it into an ordinary RangeError: `o.f(a)` is `call(o, o.f, a)`.

use boa_engine::builtins::function::OrdinaryFunction;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::{Context, JsError, JsObject, JsResult, JsValue, NativeFunction, js_error};
use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::lost_recursion;
use crate::calling::root_shapes::in_realm;
use crate::errors::overflow::{RECURSION_LIMIT, catchable, is_overflow, overflow};
use crate::patching::define;
use crate::rewrite::Pass;
use crate::syntax::questions::*;
use crate::syntax::{HELPER, SCRATCH};
use crate::{Key, native_function};

/// The calls that are left for whoever catches the error, and for Boa's own work on a promise.
const SPARE_CALLS: usize = 200;

pub(super) fn install(context: &mut Context, helper: &JsObject) {
    let functions: [(_, NativeFunctionPointer); 3] =
        [("call", call), ("construct", construct), ("descend", descend)];
    for (key, body) in functions {
        // The name marks them in Boa's traces.
        let function = native_function(context, HELPER, 0, NativeFunction::from_fn_ptr(body));
        define(helper, Key(key).into(), function.into());
    }
}

fn check_depth(context: &Context, most: usize) -> JsResult<()> {
    if lost_recursion::depth(context) > most - SPARE_CALLS {
        Err(overflow().into())
    } else {
        Ok(())
    }
}

fn catching<T>(
    context: &mut Context,
    callee: &JsObject,
    work: impl FnOnce(&mut Context) -> JsResult<T>,
) -> JsResult<T> {
    check_depth(context, RECURSION_LIMIT)?;
    // Boa counts a call from native code twice.
    let limit = context.runtime_limits().recursion_limit();
    context.runtime_limits_mut().set_recursion_limit(limit.saturating_add(1));
    let result = work(context);
    context.runtime_limits_mut().set_recursion_limit(limit);
    result.map_err(|error| catchable_from(callee, error, context))
}

/// The RangeError is made in the callee's realm, since Boa does not say where the limit was reached.
fn catchable_from(callee: &JsObject, error: JsError, context: &mut Context) -> JsError {
    if !is_overflow(&error) {
        return error;
    }
    let realm = callee.downcast_ref::<OrdinaryFunction>().map(|function| function.realm().clone());
    let realm = realm.unwrap_or_else(|| context.realm().clone());
    in_realm(context, &realm, |context| catchable(error, context))
}

fn call(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match args.get(1).and_then(JsValue::as_callable) {
        Some(callee) => {
            catching(context, &callee, |context| callee.call(&args[0], &args[2..], context))
        }
        None => Err(js_error!(TypeError: "not a callable function")),
    }
}

fn construct(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match args.first().and_then(JsValue::as_constructor) {
        Some(class) => {
            catching(context, &class, |it| class.construct(&args[1..], None, it)).map(Into::into)
        }
        None => Err(js_error!(TypeError: "not a constructor")),
    }
}

/// An accessor is always called from native code, so it reaches the limit in half the calls.
fn descend(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    check_depth(context, RECURSION_LIMIT / 2).map(|()| JsValue::undefined())
}

/// For each call that the pass is within, what an error that leaves it would do.
#[derive(Default)]
pub(crate) struct Frames(Vec<Frame>);

#[derive(Clone, Copy, PartialEq)]
enum Frame {
    Plain,
    /// Boa would pass the error to the caller, and not reject the promise.
    AsyncFunctionBeforeAwait,
    /// Boa would drop the error. `lost_recursion` notices that, but cannot reject the promise.
    AsyncModule,
    /// Boa would drop the error, or panic.
    AsyncGenerator,
}

pub(crate) fn enter<'a>(pass: &mut Pass<'a>, node: AstKind<'a>) {
    let frame = match node {
        AstKind::Function(it) if it.r#async && it.generator => Frame::AsyncGenerator,
        AstKind::Function(it) if it.r#async => Frame::AsyncFunctionBeforeAwait,
        AstKind::ArrowFunctionExpression(it) if it.r#async => Frame::AsyncFunctionBeforeAwait,
        AstKind::Program(it) if is_async_module(it) => {
            lost_recursion::edit_module(pass, it);
            Frame::AsyncModule
        }
        AstKind::StaticMemberExpression(it) => return edit_accessor(pass, it),
        _ if has_own_frame(&node) => Frame::Plain,
        _ => return,
    };
    pass.memory.frames.0.push(frame);
}

pub(crate) fn leave(pass: &mut Pass, node: AstKind) {
    let frames = &mut pass.memory.frames.0;
    if has_own_frame(&node) {
        frames.pop();
    } else if let (AstKind::AwaitExpression(_), Some(frame)) = (node, frames.last_mut())
        && *frame == Frame::AsyncFunctionBeforeAwait
    {
        *frame = Frame::Plain;
    }
}

fn is_waited_for(pass: &Pass, call: Span) -> bool {
    let guards = |statement: &TryStatement| {
        let end = statement.finalizer.as_ref().map_or(statement.block.span.end, |it| it.span.start);
        call.start < end
    };
    let is_in_try = in_frame(&pass.ancestors).filter_map(|it| it.as_try_statement()).any(guards);
    is_in_try
        || match pass.memory.frames.0.last() {
            Some(Frame::AsyncGenerator) => true,
            // The detour costs time, which a loop multiplies.
            Some(Frame::AsyncFunctionBeforeAwait | Frame::AsyncModule) => {
                !in_frame(&pass.ancestors).any(|it| is_loop(&it))
            }
            _ => false,
        }
}

pub(crate) fn edit_call(pass: &mut Pass, call: &CallExpression) {
    if !is_waited_for(pass, call.span)
        || !pass.can_wrap()
        || is_in_optional_chain(&pass.ancestors, call.span)
    {
        return;
    }
    let object = call.callee.as_member_expression().map(MemberExpression::object);
    let (before, after_object) = match (object, call.callee.without_parentheses()) {
        (Some(Expression::Identifier(it)), _) if it.name == "Math" => return,
        (Some(Expression::Super(_) | Expression::ThisExpression(_)), _) => ("this,".into(), None),
        // The brackets of an array keep a nameless function from taking the variable's name.
        (Some(object), _) if object.without_parentheses().is_anonymous_function_definition() => {
            (format!("{SCRATCH}=["), Some((object, format!("][0],{SCRATCH}"))))
        }
        (Some(object), _) => (format!("{SCRATCH}="), Some((object, format!(",{SCRATCH}")))),
        // Each of these calls is more than it looks.
        (None, Expression::Identifier(it)) if it.name == "eval" => return,
        (None, Expression::Identifier(_)) if is_within_with(&pass.ancestors) => return,
        (None, Expression::Super(_) | Expression::ChainExpression(_)) => return,
        (None, inner) if inner.is_member_expression() => return,
        (None, _) => ("void 0,".into(), None),
    };
    let bracket = pass.next_punctuation(call.callee.span().end);
    let opening = pass.edits.open(call.span.start, format!(" {HELPER}.call({before}"));
    pass.edits.set_origin(opening, bracket.start);
    if let Some((object, text)) = after_object {
        pass.edits.close(object.span().end, text);
    }
    pass.edits.replace(bracket, ",");
}

pub(crate) fn edit_new(pass: &mut Pass, new: &NewExpression) {
    // In `new new A().b`, a call would take the outer `new` for its own.
    let is_callee = in_frame(&pass.ancestors)
        .filter_map(|it| it.as_new_expression())
        .any(|outer| outer.callee.span().contains_inclusive(new.span));
    if is_callee || !is_waited_for(pass, new.span) {
        return;
    }
    let callee = new.callee.span();
    pass.replace_tokens(Span::new(new.span.start, callee.start), &format!("{HELPER}.construct("));
    if callee.end == new.span.end {
        pass.edits.close(callee.end, ")");
    } else {
        pass.edits.replace(pass.next_punctuation(callee.end), ",");
    }
}

/// `set name(value) { this.name = value }` recurses with no call at all.
fn edit_accessor(pass: &mut Pass, member: &StaticMemberExpression) {
    if !matches!(member.object, Expression::ThisExpression(_)) {
        return;
    }
    let level = frame_level(&pass.ancestors);
    let key = match pass.ancestors[..level].last() {
        Some(AstKind::MethodDefinition(it)) if it.kind.is_accessor() => &it.key,
        Some(AstKind::ObjectProperty(it)) if it.kind != PropertyKind::Init => &it.key,
        _ => return,
    };
    if let Some(body) = pass.ancestors[level].as_function().and_then(|it| it.body.as_ref())
        && key.is_specific_static_name(&member.property.name)
        && pass.is_first("descend", body.span.start)
    {
        let check = format!(";{HELPER}.descend();");
        let edit = pass.at(level, |pass| pass.edits.open(after_directives(body), check));
        pass.edits.set_origin(edit, member.property.span.start);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, assert_cured_after_jobs, evaluate_cured, on_large_stack};

    const ENDLESS: &str = "var result; function r() { r() } function R() { new R }
        const o = { r, set name(value) { this.name = value } };";

    #[test]
    fn it_can_be_caught_and_runs_finally() {
        on_large_stack(|| {
            for failing in
                ["r()", "o.r()", "[o][0]['r'](...[1])", "new R", "o.name = 1", "[1].map(r)"]
            {
                let code = format!(
                    "{ENDLESS} try {{ try {{ {failing} }} finally {{ result = 1 }} }} catch (e) {{ result + e }}"
                );
                assert_cured(&code, "1RangeError: Maximum call stack size exceeded");
            }
        });
    }

    #[test]
    fn it_rejects_the_promise_that_waits_for_it() {
        on_large_stack(|| {
            for promise in [
                "(async () => r())()",
                "(async function f() { await f() })()",
                "(async function* () { await 1; r() })().next()",
                "Promise.resolve().then(r)",
            ] {
                assert_cured_after_jobs(
                    &format!("{ENDLESS} {promise}.catch(e => result = e.name)"),
                    "RangeError",
                );
            }
        });
    }

    #[test]
    fn a_call_within_try_keeps_its_meaning() {
        let code = "const o = { m(...all) { return [this === o, ...all] } }, order = [], note = it => (order.push(it), it);
            try { [note(o)[note('m')](note(1), ...[2],), (o.m)(), o?.m(), new Array(3, 4), new new Function(), order.length,
              function () {}.bind().name] } finally {}";
        assert_eq!(evaluate_cured(code), "true,1,2,true,true,3,4,[object Object],3,bound ");
    }
}
