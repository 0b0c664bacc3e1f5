//! The call stack of the author's own functions.

use std::sync::Arc;

use boa_engine::Context;
use jsloop_engine::{CallSite, CallStep, stack_depth};

use super::names::Origin;
use super::tracer::Tracer;
use crate::outside::watch::{Event, Function};

#[derive(Default)]
pub(super) struct Calls {
    /// Each with the depth of the engine's stack, which has libraries' frames and our own too.
    stack: Vec<(Arc<Function>, usize)>,
    /// The `return` or the `await` that was passed last, and its depth, until anything else is called.
    last_exit: Option<(CallSite, usize)>,
}

impl Calls {
    pub(super) fn len(&self) -> usize {
        self.stack.len()
    }

    /// The innermost function, unless it is among the first `outer`.
    pub(super) fn running(&self, outer: usize) -> Option<&Arc<Function>> {
        self.stack.get(outer..)?.last().map(|it| &it.0)
    }

    pub(super) fn forget_exit(&mut self) {
        self.last_exit = None;
    }

    /// Where the value came from that a promise is being resolved with, if a function has just given it.
    pub(super) fn exit_before(&self, js: &Context) -> Option<Origin> {
        let (site, depth) = self.last_exit.clone()?;
        (stack_depth(js) == depth || CallSite::here(js).is_none()).then_some(Origin::Call(site))
    }
}

impl Tracer {
    pub(crate) fn call_step(&self, step: CallStep, site: CallSite, js: &Context) {
        if !self.is_on() {
            return;
        }
        let depth = stack_depth(js);
        self.leave_deeper_than(if step == CallStep::Enter { depth - 1 } else { depth });
        let is_running = self.calls.borrow().stack.last().is_some_and(|it| it.1 == depth);
        self.calls.borrow_mut().last_exit =
            (step == CallStep::Leave).then(|| (site.clone(), depth));
        match step {
            CallStep::Leave if is_running => self.leave(Some((site, js))),
            CallStep::Enter | CallStep::Resume if !is_running => self.enter(step, &site, depth, js),
            _ => return,
        }
        if self.watcher.as_ref().is_some_and(|it| it.steps_into_calls()) {
            self.hold();
        }
    }

    fn enter(&self, step: CallStep, site: &CallSite, depth: usize, js: &Context) {
        let Some(function) = self.names.borrow_mut().files.function(site, js) else { return };
        self.charge_time();
        if self.note_first_call() && step == CallStep::Enter && !function.name.is_empty() {
            // A script's top level may call any function, and that is no callback.
            let callers = CallSite::all(js).skip(1);
            let is_callback = self.names.borrow_mut().files.first_of_authors(callers, js).is_none();
            is_callback.then(|| self.name_callback(&function.name));
        }
        self.tell(Event::Called { function: &function, is_resumed: step == CallStep::Resume });
        self.calls.borrow_mut().stack.push((function, depth));
    }

    fn leave(&self, at: Option<(CallSite, &Context)>) {
        self.charge_time();
        self.calls.borrow_mut().stack.pop();
        let place = at.and_then(|(site, js)| {
            self.names.borrow_mut().files.written_place(&Origin::Call(site), js)
        });
        self.tell(Event::Returned(place.as_ref()));
    }

    /// Takes off the stack the functions that have ended unannounced, as by throwing.
    pub(super) fn leave_deeper_than(&self, depth: usize) {
        while self.calls.borrow().stack.last().is_some_and(|it| it.1 > depth) {
            self.leave(None);
        }
    }

    pub(super) fn leave_all_but(&self, count: usize) {
        while self.calls.borrow().len() > count {
            self.leave(None);
        }
    }
}
