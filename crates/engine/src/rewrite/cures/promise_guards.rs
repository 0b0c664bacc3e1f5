//! The promise functions that swallow an error, and so need the stack guard. None of this queues
//! a job, so no promise settles a tick later.

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_error};
use oxc_ast::AstKind;
use oxc_ast::ast::{FunctionBody, MethodDefinitionKind, PropertyKind};

use super::lost_recursion;
use crate::errors::error_words;
use crate::errors::overflow::catchable;
use crate::patching::{method, patch};
use crate::rewrite::Pass;
use crate::syntax::questions::after_directives;
use crate::{Key, guarded};

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    let promise = context.intrinsics().constructors().promise().constructor();
    patch(context, &promise, construct)?;
    for name in ["all", "allKeyed", "allSettled", "allSettledKeyed", "any", "race"] {
        let built_in = method(context, &promise, name)?;
        patch(context, &built_in, call_guarded)?;
    }
    // The guard's frame keeps its two callbacks from being taken for those of an `await`.
    let prototype = context.intrinsics().constructors().promise().prototype();
    let finally = method(context, &prototype, "finally")?;
    patch(context, &finally, call_guarded)?;
    let resolve = method(context, &promise, "resolve")?;
    patch(context, &resolve, promise_resolve)?;
    let with_resolvers = method(context, &promise, "withResolvers")?;
    patch(context, &with_resolvers, |this, args, original, context| {
        let made = original.call(this, args, context)?;
        let resolve = made.to_object(context)?.get(Key("resolve"), context)?;
        guard_resolve_function(&resolve, context).map(|()| made)
    })
}

fn call_guarded(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (this, args, original) = (this.clone(), args.to_vec(), original.clone());
    guarded(context, move |context| original.call(&this, &args, context))
}

fn is_built_in_promise(constructor: &JsObject, context: &Context) -> bool {
    *constructor == context.intrinsics().constructors().promise().constructor()
}

/// Boa goes through the constructor, which no script could see if that is its own.
fn promise_resolve(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let is_built_in = this.as_object().is_some_and(|it| is_built_in_promise(&it, context));
    if !is_built_in || args.get_or_undefined(0).is_object() {
        return resolve_guarded(this, args, original, context);
    }
    let (promise, functions) = JsPromise::new_pending(context);
    functions.resolve.call(&JsValue::undefined(), args, context).map(|_| promise.into())
}

/// Resolving with an object reads its `then`.
fn resolve_guarded(
    this: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    match args.get_or_undefined(0).is_object() {
        true => call_guarded(this, args, original, context),
        false => original.call(this, args, context),
    }
}

fn guard_resolve_function(resolve: &JsValue, context: &mut Context) -> JsResult<()> {
    match resolve.as_object().filter(|it| it.is::<NativeFunctionObject>()) {
        Some(resolve) => patch(context, &resolve, resolve_guarded),
        None => Ok(()),
    }
}

fn construct(
    new_target: &JsValue,
    args: &[JsValue],
    original: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let Some(new_target) = new_target.as_object() else {
        return Err(js_error!(TypeError: "Promise constructor cannot be invoked without 'new'"));
    };
    // Every `then` and every async call comes through here with the engine's own executor.
    let executor = args.get_or_undefined(0);
    let Some(executor) = executor.as_callable() else {
        let shown = error_words::show_value(executor);
        return Err(js_error!(TypeError: "Promise resolver {} is not a function", shown));
    };
    if executor.is::<NativeFunctionObject>() {
        if !is_built_in_promise(&new_target, context) {
            return original.construct(args, Some(&new_target), context).map(Into::into);
        }
        let run = |functions: &ResolvingFunctions, context: &mut Context| {
            let functions = [&functions.resolve, &functions.reject].map(|it| it.clone().into());
            executor.call(&JsValue::undefined(), &functions, context)
        };
        return lost_recursion::begin_async_function(&executor, context)
            .unwrap_or_else(|| JsPromise::new(run, context).map(Into::into));
    }
    let run = |this: &JsValue, args: &[JsValue], executor: &JsObject, context: &mut Context| {
        guard_resolve_function(args.get_or_undefined(0), context)?;
        call_guarded(this, args, executor, context).map_err(|error| catchable(error, context))
    };
    let executor = NativeFunction::from_copy_closure_with_captures(run, executor)
        .to_js_function(context.realm());
    original.construct(&[executor.into()], Some(&new_target), context).map(Into::into)
}

/// `await` reads `then` where nothing can be patched. But a throw from the getter's own frame is
/// harmless, so the getter catches and throws again.
pub(crate) fn edit(pass: &mut Pass, body: &FunctionBody) {
    let key = match pass.ancestors[..] {
        [.., AstKind::MethodDefinition(it), _] if it.kind == MethodDefinitionKind::Get => &it.key,
        [.., AstKind::ObjectProperty(it), _] if it.kind == PropertyKind::Get => &it.key,
        _ => return,
    };
    if key.is_specific_static_name("then") {
        pass.edits.open(after_directives(body), ";try{");
        pass.edits.open(body.span.end - 1, "}catch(e){throw e}");
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured, evaluate_cured};

    const THROWERS: &str = "function T() { throw 1 } function T2() { return [1, T()] }
        const iterable = { [Symbol.iterator]: () => ({ next() { T2() } }) };
        const thenable = Object.defineProperty({}, 'then', { get() { T2() } });";

    #[test]
    fn a_swallowed_throw_leaves_the_call_around_it_intact() {
        for door in [
            "new Promise(() => { T2() })",
            "Promise.try(T2)",
            "import({ toString() { T2() } })",
            "Promise.all(iterable)",
            "Promise.allSettled(iterable)",
            "Promise.any(iterable)",
            "Promise.race(iterable)",
            "Promise.all({ [Symbol.iterator]() { T2() } })",
            "Promise.all([thenable])",
            "Promise.resolve(thenable)",
            "Promise.withResolvers().resolve(thenable)",
            "(new Promise(resolve => { saved = resolve }), saved)(thenable)",
        ] {
            assert_cured(
                &format!("{THROWERS} Array.of(1, {door}, 3).filter(Number.isInteger)"),
                "1,3",
            );
        }
    }

    #[test]
    fn a_subclass_with_no_constructor_makes_its_own_kind() {
        let code = "class Task extends Promise {}; new Task(Number).then() instanceof Task";
        assert_eq!(evaluate_cured(code), "true");
    }

    #[test]
    fn a_getter_of_then_still_gives_its_value() {
        assert_eq!(evaluate_cured("({ get then() { 'use strict'\nreturn 4 // end\n} }).then"), "4");
    }
}
