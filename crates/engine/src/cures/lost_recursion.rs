//! Boa drops the error of a runaway recursion that happens after an `await`, and the async
//! function simply never ends.
//!
//! Nothing announces that, so we infer it. A resumed function must await again, return a thenable
//! or settle its promise. If it did none of these, we reject the promise with a `RangeError`.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::job::JobCallback;
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::vm::CodeBlock;
use boa_engine::{Context, JsArgs, JsData, JsResult, JsValue};
use boa_gc::{Finalize, Gc, Trace};
use oxc_ast::ast::{FormalParameters, FunctionBody};

use super::error_stack;
use crate::exception::stack_overflow;
use crate::objects::slot;
use crate::rewrite::{HELPER, Pass};
use crate::unit::Position;

type Place = Option<Position>;

/// One call of an async function.
#[derive(Trace, Finalize)]
struct Activation {
    code: Gc<CodeBlock>,
    promise: JsPromise,
    reject: JsFunction,
    /// How many callbacks its frame has handed to promises, and where the last.
    #[unsafe_ignore_trace]
    latest: Cell<(u32, Place)>,
}

/// Goes with a callback that an async function's frame handed to a promise.
#[derive(Trace, Finalize, JsData)]
struct Ticket {
    activation: Gc<Activation>,
    number: u32,
    #[unsafe_ignore_trace]
    place: Place,
}

/// The async function that last began or resumed at each depth of the call stack.
type Running = RefCell<Vec<Option<Gc<Activation>>>>;

pub(super) fn install(context: &mut Context) {
    context.insert_data(Rc::<Running>::default());
}

fn depth(context: &Context) -> usize {
    context.stack_trace().size_hint().0
}

fn note_running(activation: Gc<Activation>, depth: usize, context: &Context) {
    let running = slot::<Running>(context);
    let mut running = running.borrow_mut();
    running.resize(depth, None);
    running.push(Some(activation));
}

/// Is shown each async function. One with nothing to initialise would have a place from its first
/// instruction on, so it is given a variable.
pub(crate) fn edit(pass: &mut Pass, parameters: &FormalParameters, body: Option<&FunctionBody>) {
    match body {
        _ if parameters.has_parameter() => {}
        Some(body) => pass.edits.close(body.span.end - 1, format!(";var {HELPER}_")),
        None => pass.edits.close(parameters.span.end - 1, format!("...{HELPER}_")),
    }
}

/// Makes the promise if the constructor was called by an async function's first instruction, which
/// is known by its having no place in the source.
pub(super) fn begin_async_function(
    args: &[JsValue],
    context: &mut Context,
) -> Option<JsResult<JsValue>> {
    let frame = context.stack_trace().next().filter(|frame| frame.position().position.is_none())?;
    // The stack guard's frame has no path, and a script's top level has this name.
    let code = frame.code_block().clone();
    if code.name() == "<main>" || !matches!(code.path(), boa_engine::vm::SourcePath::Path(_)) {
        return None;
    }
    let (promise, functions) = JsPromise::new_pending(context);
    let activation = Activation {
        code,
        promise: promise.clone(),
        reject: functions.reject.clone(),
        latest: Cell::default(),
    };
    note_running(Gc::new(activation), depth(context), context);
    let functions = [functions.resolve.clone().into(), functions.reject.clone().into()];
    let executor = args.get_or_undefined(0).as_callable()?;
    Some(executor.call(&JsValue::undefined(), &functions, context).map(|_| promise.into()))
}

pub(crate) fn make_job_callback(callback: JsFunction, context: &Context) -> JobCallback {
    let activation = slot::<Running>(context).borrow().get(depth(context)).cloned().flatten();
    let running = activation.zip(context.stack_trace().next());
    let Some((activation, frame)) =
        running.filter(|(it, frame)| Gc::ptr_eq(&it.code, frame.code_block()))
    else {
        return JobCallback::new(callback, ());
    };
    let place = frame.position().position.map(|it| (it.line_number(), it.column_number()));
    let number = activation.latest.get().0.wrapping_add(1);
    activation.latest.set((number, place));
    JobCallback::new(callback, Ticket { activation, number, place })
}

pub(crate) fn call_job_callback(
    job: &JobCallback,
    this: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    // An `await` hands over the last two callbacks before the function is suspended. A returned
    // thenable's `then` is last too, but is called with two arguments.
    let resumes = |ticket: &&Ticket| {
        let (number, place) = ticket.activation.latest.get();
        args.len() == 1 && number.wrapping_sub(ticket.number) < 2 && place == ticket.place
    };
    let Some(Ticket { activation, place, .. }) = job.host_defined().downcast_ref().filter(resumes)
    else {
        return job.callback().call(this, args, context);
    };
    let before = activation.latest.get();
    note_running(activation.clone(), depth(context) + 1, context);
    let result = job.callback().call(this, args, context)?;
    if activation.latest.get() == before && activation.promise.state() == PromiseState::Pending {
        let (line, column) = place.unwrap_or((1, 1));
        let trace = format!(
            "    at {} ({}:{line}:{column})",
            activation.code.name().display_lossy(),
            activation.code.path()
        );
        let error = stack_overflow(context);
        error_stack::set_trace(context, &error, &trace)?;
        activation.reject.call(&JsValue::undefined(), &[error.into()], context)?;
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use crate::testing::{assert_cured_after_jobs, evaluate_after_jobs};

    #[test]
    fn runaway_recursion_after_an_await_rejects() {
        assert_cured_after_jobs(
            "const r = () => r(); (async () => r(await 1))().catch(e => result = e.name)",
            "RangeError",
        );
        for body in [
            "await 1; r()",
            "await 1; await (async () => { await 2 })(); Promise.resolve().then(); r()",
        ] {
            let code = format!(
                "function r() {{ r() }} (async () => {{ {body} }})().catch(e => result = e.name)"
            );
            assert_cured_after_jobs(&code, "RangeError");
        }
    }

    #[test]
    fn a_function_that_is_only_waiting_is_left_alone() {
        for body in [
            "await 1; await never",
            "await 1; return never",
            "await 1; return Promise.resolve().then(() => never)",
            "Promise.resolve().then(Number, Number); await never",
            "for (const it of [1, never]) Promise.resolve().then(Number, await it)",
            "for await (const it of [1, never]);",
            "for await (const it of (async function* () { yield 1; yield await 2; await never })());",
            "await Promise.all([1, never])",
            "await 1; await Array.fromAsync([1, never])",
        ] {
            let code = format!(
                "const never = new Promise(() => {{}}); result = 'waiting'; (async () => {{ {body} }})().finally(() => result = 'ended')"
            );
            assert_eq!(evaluate_after_jobs(&code), "waiting", "{body}");
        }
    }
}
