//! Boa drops the error of a runaway recursion that happens after an `await`, and the async
//! function, generator or module simply never ends.
//!
//! Nothing announces that, so we infer it. Code that is resumed must await again, yield or end. If
//! it did none of these, we reject its promise with a `RangeError`, or else report one.

use std::cell::{Cell, RefCell};

use boa_engine::builtins::async_generator::AsyncGenerator;
use boa_engine::builtins::promise::PromiseState;
use boa_engine::job::JobCallback;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::builtins::{JsFunction, JsPromise};
use boa_engine::vm::{CallFrame, CodeBlock, SourcePath};
use boa_engine::{Context, JsData, JsError, JsObject, JsResult, JsValue, js_string};
use boa_gc::{Finalize, Gc, Trace};
use oxc_ast::ast::{FormalParameters, FunctionBody, Program};
use oxc_span::GetSpan;

use crate::errors::error_stack;
use crate::errors::overflow::overflow;
use crate::objects::{debug_form_until, stored};
use crate::patching::{add_method, patch_methods};
use crate::rewrite::Pass;
use crate::state::slot;
use crate::syntax::HELPER;
use crate::units::Position;

/// An `await` hands its promise this many callbacks, which are native and have no name.
const CALLBACKS_OF_AWAIT: u32 = 2;

type Place = Option<Position>;

/// One run of async code.
#[derive(Trace, Finalize)]
struct Activation {
    kind: Kind,
    /// How many callbacks like an `await`'s its frame has handed to promises, and where the last.
    #[unsafe_ignore_trace]
    latest: Cell<(u32, Place)>,
}

#[derive(Trace, Finalize)]
enum Kind {
    Function { code: Gc<CodeBlock>, promise: JsPromise, reject: JsFunction },
    Generator(JsObject),
    Module(Gc<CodeBlock>),
}

/// Goes with a callback that async code handed to a promise.
#[derive(Trace, Finalize, JsData)]
struct Ticket {
    activation: Gc<Activation>,
    code: Gc<CodeBlock>,
    number: u32,
    #[unsafe_ignore_trace]
    place: Place,
}

#[derive(Default)]
pub(crate) struct AsyncCalls {
    /// What last began or resumed at each depth of the call stack.
    running: RefCell<Vec<Option<Gc<Activation>>>>,
    has_modules: Cell<bool>,
    /// Whether the module that was resumed last has ended, or awaited what was settled.
    has_module_stopped: Cell<bool>,
    /// Whether the async code that is running was resumed by a rejection.
    pub(super) was_rejected: Cell<bool>,
}

pub(super) fn install(context: &mut Context, helper: &JsObject) -> JsResult<()> {
    add_method(context, helper, "beginModule", 0, |_, _, context| {
        let calls = slot::<AsyncCalls>(context);
        calls.has_modules.set(true);
        let code = context.stack_trace().next().map(|frame| frame.code_block().clone());
        calls.set_running(code.map(Kind::Module).map(Activation::new), depth(context));
        Ok(JsValue::undefined())
    });
    let generator = context.intrinsics().objects().async_generator();
    patch_methods(
        context,
        &generator,
        &["next", "return", "throw"],
        |this, args, original, context| {
            let (calls, depth) = (slot::<AsyncCalls>(context), depth(context) + 1);
            calls.set_running(this.as_object().map(Kind::Generator).map(Activation::new), depth);
            calls.was_rejected.set(false);
            let promise = original.call(this, args, context);
            calls.set_running(None, depth);
            promise
        },
    )
}

pub(super) fn depth(context: &Context) -> usize {
    context.stack_trace().size_hint().0
}

fn place(frame: &CallFrame) -> Place {
    frame.position().position.map(|it| (it.line_number(), it.column_number()))
}

/// Is shown each async function. One with nothing to initialise would have a place from its first
/// instruction on, so it is given a variable.
pub(crate) fn edit(pass: &mut Pass, parameters: &FormalParameters, body: Option<&FunctionBody>) {
    match body {
        _ if parameters.has_parameter() => return,
        Some(body) => pass.edits.close(body.span.end - 1, format!(";var {HELPER}_")),
        None => pass.edits.close(parameters.span.end - 1, format!("...{HELPER}_")),
    };
}

/// Is shown each module that awaits.
pub(super) fn edit_module(pass: &mut Pass, module: &Program) {
    pass.edits.open(module.body[0].span().start, format!("{HELPER}.beginModule();"));
}

/// Makes the promise if the built-in constructor was called by an async function's first instruction,
/// which is known by its having no place in the source.
pub(super) fn begin_async_function(
    executor: &JsObject,
    context: &mut Context,
) -> Option<JsResult<JsValue>> {
    let frame = context.stack_trace().next().filter(|frame| place(frame).is_none())?;
    // The stack guard's frame has no path, and a script's top level has this name.
    let code = frame.code_block().clone();
    if code.name() == "<main>" || matches!(code.path(), SourcePath::None) {
        return None;
    }
    let (promise, functions) = JsPromise::new_pending(context);
    let kind = Kind::Function { code, promise: promise.clone(), reject: functions.reject.clone() };
    slot::<AsyncCalls>(context).set_running(Some(Activation::new(kind)), depth(context));
    let functions = [functions.resolve.clone().into(), functions.reject.clone().into()];
    Some(executor.call(&JsValue::undefined(), &functions, context).map(|_| promise.into()))
}

impl Activation {
    fn new(kind: Kind) -> Gc<Self> {
        Gc::new(Self { kind, latest: Cell::default() })
    }

    fn count(&self, callbacks: u32, place: Place) -> u32 {
        let number = self.latest.get().0.wrapping_add(callbacks);
        self.latest.set((number, place));
        number
    }

    fn is_unfinished(&self) -> bool {
        match &self.kind {
            Kind::Function { promise, .. } => promise.state() == PromiseState::Pending,
            Kind::Generator(object) => object
                .downcast_ref::<AsyncGenerator>()
                .is_some_and(|it| debug_form_until(&*it, &[", "]).contains("Executing")),
            Kind::Module(_) => true,
        }
    }
}

impl AsyncCalls {
    fn set_running(&self, activation: Option<Gc<Activation>>, depth: usize) {
        let mut running = self.running.borrow_mut();
        running.resize(depth, None);
        running.push(activation);
    }

    /// What is noted of a call that has returned would keep its realm from being freed.
    pub(crate) fn forget_returned(&self, context: &Context) {
        self.running.borrow_mut().truncate(depth(context) + 1);
    }

    /// The innermost frame, if it is async.
    fn current<'a>(&self, context: &'a Context) -> Option<(Gc<Activation>, &'a CallFrame)> {
        let activation = self.running.borrow().get(depth(context))?.clone()?;
        let frame = context.stack_trace().next()?;
        let is_its_own = match &activation.kind {
            Kind::Function { code, .. } | Kind::Module(code) => {
                Gc::ptr_eq(code, frame.code_block())
            }
            Kind::Generator(_) => true,
        };
        is_its_own.then_some((activation, frame))
    }

    /// A module ends by settling its promise, in code that has no place.
    pub(crate) fn note_job(&self, context: &Context) {
        if self.has_modules.get()
            && let Some((activation, frame)) = self.current(context)
            && matches!(activation.kind, Kind::Module(_))
            && place(frame).is_none()
        {
            self.has_module_stopped.set(true);
        }
    }

    pub(crate) fn make_job_callback(&self, callback: JsFunction, context: &Context) -> JobCallback {
        let Some((activation, frame)) =
            self.current(context).filter(|_| callback.is::<NativeFunctionObject>())
        else {
            return JobCallback::new(callback, ());
        };
        let name = stored(&callback, &js_string!("name").into());
        match name.and_then(|it| it.value()?.as_string()) {
            Some(name) if name.is_empty() => {
                let (code, place) = (frame.code_block().clone(), place(frame));
                let number = activation.count(1, place);
                return JobCallback::new(callback, Ticket { activation, code, number, place });
            }
            // A function that returns a promise has ended, though its own is still pending.
            Some(name) if name == "then" => _ = activation.count(CALLBACKS_OF_AWAIT, None),
            _ => {}
        }
        JobCallback::new(callback, ())
    }

    pub(crate) fn call_job_callback(
        &self,
        job: &JobCallback,
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        // An `await` hands over the last callbacks before the code is suspended.
        let resumes = |ticket: &&Ticket| {
            let (number, place) = ticket.activation.latest.get();
            number.wrapping_sub(ticket.number) < CALLBACKS_OF_AWAIT && place == ticket.place
        };
        let Some(ticket) = job.host_defined().downcast_ref().filter(resumes) else {
            return job.callback().call(this, args, context);
        };
        let (activation, depth) = (&ticket.activation, depth(context) + 1);
        let before = activation.latest.get().0;
        self.set_running(Some(activation.clone()), depth);
        self.was_rejected.set(ticket.number == before);
        self.has_module_stopped.set(false);
        let result = job.callback().call(this, args, context);
        self.was_rejected.set(false);
        self.set_running(None, depth);
        let has_awaited = activation.latest.get().0.wrapping_sub(before) >= CALLBACKS_OF_AWAIT;
        let has_stopped = has_awaited || self.has_module_stopped.get();
        if result.is_ok() && !has_stopped && activation.is_unfinished() {
            ticket.fail(context)?;
        }
        result
    }
}

impl Ticket {
    fn fail(&self, context: &mut Context) -> JsResult<()> {
        let (line, column) = self.place.unwrap_or((1, 1));
        let (name, path) = (self.code.name().display_lossy(), self.code.path());
        let error = overflow().into_opaque(context);
        error_stack::set_trace(
            context,
            &error,
            &format!("    at {name} ({path}:{line}:{column})"),
        )?;
        match &self.activation.kind {
            Kind::Function { reject, .. } => {
                reject.call(&JsValue::undefined(), &[error.into()], context).map(drop)
            }
            // Their promises are out of reach. Nothing handles this one, so the host reports it.
            _ => JsPromise::reject(JsError::from_opaque(error.into()), context).map(drop),
        }
    }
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
            "await 1; Promise.resolve().then(() => {}, Number).finally(Number); r()",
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
