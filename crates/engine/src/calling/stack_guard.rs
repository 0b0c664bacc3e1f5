//! When script that native code called throws from a nested call, Boa leaves that script's slots on
//! its value stack. If the native code then swallows the error, the caller above it pops rubbish.
//!
//! A returning script function always cuts the stack back to its own frame. So we do the risky work
//! beneath a one-line script function, and carry the result past it on the Rust side.

use std::cell::Cell;
use std::rc::Rc;

use boa_engine::vm::RuntimeLimits;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction, Source};

use super::root_shapes::in_realm;
use crate::state::slot;

type Work = Box<dyn FnOnce(&mut Context)>;

struct Guard {
    frame: JsObject,
    run_work: JsValue,
    work: Cell<Option<Work>>,
}

pub(crate) fn install(context: &mut Context) -> JsResult<()> {
    let frame = context.eval(Source::from_bytes("'use strict'; (work) => { work() }"))?;
    let run_work = NativeFunction::from_fn_ptr(|_, _, context| {
        if let Some(work) = slot::<Guard>(context).work.take() {
            work(context);
        }
        Ok(JsValue::undefined())
    });
    let run_work = run_work.to_js_function(context.realm()).into();
    let guard = Guard { frame: frame.to_object(context)?, run_work, work: Cell::new(None) };
    context.insert_data(Rc::new(guard));
    Ok(())
}

/// Runs `work`, which may call script and ignore its errors, and then repairs the value stack.
/// The current realm stays as it is.
pub fn guarded<T: 'static>(
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> T + 'static,
) -> T {
    let guard = slot::<Guard>(context);
    let result = Rc::new(Cell::new(None));
    let result_slot = result.clone();
    // The guard's functions are the first realm's, which Boa enters as it calls them.
    let realm = context.realm().clone();

    // The guard itself must get in even when the script is at its limit.
    let limits = context.runtime_limits();
    let mut unlimited: RuntimeLimits = limits;
    unlimited.set_recursion_limit(usize::MAX);
    unlimited.set_stack_size_limit(usize::MAX);
    context.set_runtime_limits(unlimited);
    guard.work.set(Some(Box::new(move |context| {
        context.set_runtime_limits(limits);
        result_slot.set(Some(in_realm(context, &realm, work)));
    })));

    let outcome =
        guard.frame.call(&JsValue::undefined(), std::slice::from_ref(&guard.run_work), context);
    outcome.ok().and(result.take()).expect("nothing can keep the guard from running its work")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cured, evaluate};

    /// A host function that calls its argument and ignores what it throws.
    fn with_swallow(mut context: Context, swallow: NativeFunction) -> String {
        context.register_global_callable("swallow".into(), 1, swallow).unwrap();
        let code = "function g() { throw 1 } Array.of(1, swallow(() => { g() }), 3).join()";
        evaluate(&mut context, code)
    }

    #[test]
    fn a_swallowed_error_leaves_the_caller_intact() {
        let bare = NativeFunction::from_fn_ptr(|this, args, context| {
            Ok(args[0].to_object(context)?.call(this, &[], context).is_err().into())
        });
        let guarding = NativeFunction::from_fn_ptr(|_, args, context| {
            let callback = args[0].to_object(context)?;
            Ok(guarded(context, move |it| callback.call(&JsValue::null(), &[], it)).is_err().into())
        });
        assert_ne!(with_swallow(Context::default(), bare), "1,true,3");
        assert_eq!(with_swallow(cured(), guarding), "1,true,3");
    }
}
