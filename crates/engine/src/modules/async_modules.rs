//! When a module throws after it has waited for an import that awaits, Boa drops the error and runs
//! the importers all the same. And its promise never settles for a module that is already waiting
//! as a part of another's graph.
//!
//! So we do the waiting, and give Boa a module only when its imports have finished. A cycle can only
//! be given whole. It is refused if Boa would run it wrongly, and an error that Boa drops within it
//! is noticed afterwards.
//!
//! <https://tc39.es/ecma262/#sec-innermoduleevaluation>

use std::cell::Cell;

use boa_engine::builtins::promise::{PromiseState, ResolvingFunctions};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, Module, NativeFunction, js_error};
use boa_gc::{Finalize, Gc, GcRefCell, Trace};

use super::module_graph::{Graph, Status, status};
use super::{link_module, make_importer, url_of};
use crate::calling::root_shapes::in_realm;
use crate::errors::overflow::catchable;
use crate::patching::add_method;
use crate::state::{keep_in_realm, realm_slot};
use crate::syntax::HELPER;

const CYCLE: &str = "a cycle of imports waits for a top-level `await`";

#[derive(Trace, Finalize)]
struct Scheduler {
    graph: Gc<Graph>,
    /// Imports come before their importers, which is the order in which they run.
    evaluations: GcRefCell<Vec<Evaluation>>,
    is_draining: Cell<bool>,
}

#[derive(Trace, Finalize)]
struct Evaluation {
    module: Module,
    /// The evaluations that it waits for.
    imports: Vec<usize>,
    state: State,
    waiters: Vec<ResolvingFunctions>,
}

#[derive(Clone, PartialEq, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
enum State {
    Waiting,
    Running,
    Finished,
    Failed(JsValue),
}

pub(crate) fn install(context: &mut Context, helper: &JsObject) {
    keep_in_realm(context, Graph::default());
    let (evaluations, is_draining) = Default::default();
    keep_in_realm(context, Scheduler { graph: realm_slot(context), evaluations, is_draining });
    add_method(context, helper, "moduleFinished", 1, |_, args, context| {
        let (scheduler, index) = (
            realm_slot::<Scheduler>(context),
            args.get_or_undefined(0).to_length(context)? as usize,
        );
        let module = scheduler.evaluations.borrow().get(index).map(|it| it.module.clone());
        if let Some(module) = module {
            let dropped = scheduler.check_for_dropped_error(&module, context).err();
            let error = dropped.map(|it| it.into_opaque(context)).transpose()?;
            scheduler.settle(index, error.map_or(State::Finished, State::Failed), context)?;
        }
        Ok(JsValue::undefined())
    });
}

/// Links and evaluates a module. The host must be able to find all that it imports.
pub fn evaluate_module(context: &mut Context, module: &Module) -> JsResult<JsPromise> {
    in_realm(context, module.realm(), |context| evaluate(context, module))
}

fn evaluate(context: &mut Context, module: &Module) -> JsResult<JsPromise> {
    link_module(context, module)?;
    let scheduler = realm_slot::<Scheduler>(context);
    if !scheduler.graph.awaits(module) && !scheduler.graph.imports_await(module) {
        return module.evaluate(context);
    }
    let (promise, functions) = JsPromise::new_pending(context);
    let index = scheduler.begin(module, context)?;
    scheduler.evaluations.borrow_mut()[index].waiters.push(functions);
    scheduler.tell_waiters(index, context)?;
    Ok(promise)
}

impl Scheduler {
    fn state(&self, index: usize) -> State {
        self.evaluations.borrow()[index].state.clone()
    }

    fn begin(&self, module: &Module, context: &mut Context) -> JsResult<usize> {
        if let Some(known) = self.evaluations.borrow().iter().position(|it| it.module == *module) {
            return Ok(known);
        }
        let mut imports = Vec::new();
        if self.graph.imports_await(module) && !self.graph.below(module).contains(module) {
            for import in self.graph.imports_of(module) {
                let index = self.begin(&import, context)?;
                imports.push(index);
                if matches!(self.state(index), State::Failed(_)) {
                    break;
                }
            }
        }
        let evaluation = Evaluation {
            module: module.clone(),
            imports,
            state: State::Waiting,
            waiters: Vec::new(),
        };
        let index = self.evaluations.borrow().len();
        self.evaluations.borrow_mut().push(evaluation);
        self.run_if_ready(index, context)?;
        Ok(index)
    }

    fn run_if_ready(&self, index: usize, context: &mut Context) -> JsResult<()> {
        if self.state(index) != State::Waiting {
            return Ok(());
        }
        let imports: Vec<_> =
            self.evaluations.borrow()[index].imports.iter().map(|&it| self.state(it)).collect();
        match imports.iter().find(|it| matches!(it, State::Failed(_))) {
            Some(failure) => self.settle(index, failure.clone(), context),
            None if imports.iter().all(|it| *it == State::Finished) => self.run(index, context),
            None => Ok(()),
        }
    }

    /// An importer of our own tells when the module has finished, where its promise would be a tick late.
    fn run(&self, index: usize, context: &mut Context) -> JsResult<()> {
        self.evaluations.borrow_mut()[index].state = State::Running;
        let module = self.evaluations.borrow()[index].module.clone();
        if let Some(miscounted) = self.graph.miscounted(&module) {
            let url = url_of(miscounted.path(), context);
            let error = js_error!(Error: "jsloop cannot run {}: {}", url, CYCLE);
            return self.settle(index, State::Failed(error.into_opaque(context)?), context);
        }
        let importer =
            make_importer(context, &module, &format!("{HELPER}.moduleFinished({index})"))?;
        let fail = move |error: JsValue, context: &mut Context| {
            realm_slot::<Scheduler>(context)
                .settle(index, State::Failed(error), context)
                .map(|()| JsValue::undefined())
        };
        let promise = match importer.evaluate(context) {
            Ok(promise) => promise,
            Err(error) => JsPromise::reject(catchable(error, context), context)?,
        };
        let on_rejected = NativeFunction::from_copy_closure(move |_, args, context| {
            fail(args.get_or_undefined(0).clone(), context)
        });
        match promise.state() {
            PromiseState::Fulfilled(_) => return Ok(()),
            PromiseState::Rejected(error) => _ = fail(error, context)?,
            PromiseState::Pending => {}
        }
        promise.catch(on_rejected.to_js_function(context.realm()), context).map(drop)
    }

    fn settle(&self, index: usize, state: State, context: &mut Context) -> JsResult<()> {
        self.evaluations.borrow_mut()[index].state = state;
        self.tell_waiters(index, context)?;
        // Those that this sets free come later, and so are reached by a loop that is under way.
        if self.is_draining.replace(true) {
            return Ok(());
        }
        let count = self.evaluations.borrow().len();
        let outcome = (index + 1..count).try_for_each(|later| self.run_if_ready(later, context));
        self.is_draining.set(false);
        outcome
    }

    fn tell_waiters(&self, index: usize, context: &mut Context) -> JsResult<()> {
        let error = match self.state(index) {
            State::Waiting | State::Running => return Ok(()),
            State::Finished => None,
            State::Failed(error) => Some(error),
        };
        let waiters = std::mem::take(&mut self.evaluations.borrow_mut()[index].waiters);
        waiters.iter().try_for_each(|waiter| {
            let settle = if error.is_some() { &waiter.reject } else { &waiter.resolve };
            settle.call(&JsValue::undefined(), error.as_slice(), context).map(drop)
        })
    }

    /// Such a module stays in this state for ever.
    fn check_for_dropped_error(&self, module: &Module, context: &Context) -> JsResult<()> {
        let below = self.graph.below(module);
        let suspects = below.iter().filter(|_| below.contains(module));
        let stuck = suspects.filter(|it| status(it) == Status::EvaluatingAsync);
        match stuck.map(|it| url_of(it.path(), context)).min() {
            Some(url) => {
                Err(js_error!(Error: "{} threw an error, which jsloop cannot show: {}", url, CYCLE))
            }
            None => Ok(()),
        }
    }
}
