//! The calls and returns in a report. A hot loop has millions, so past a bound a call becomes a step
//! only once something else happens within it. The stack at each step is whole all the same.

use std::sync::Arc;
use std::time::Duration;

use jsloop::watch::{Function, Lane, Place};
use serde_json::json;

use super::Report;

/// In one task, microtask or listener.
const MOST_CALLS_AT_A_TIME: usize = 200;
const MOST_CALL_STEPS: usize = 20_000;
/// Of a runaway recursion, only the outermost calls are shown.
const DEEPEST_CALL: usize = 200;

struct Call {
    function: Arc<Function>,
    is_resumed: bool,
    /// `None` until it is shown.
    item: Option<usize>,
}

#[derive(Default)]
pub(super) struct CallStack {
    calls: Vec<Call>,
    calls_in_item: usize,
}

impl CallStack {
    pub(super) fn begin_item(&mut self) {
        self.calls_in_item = 0;
    }
}

impl Report {
    pub(super) fn call(
        &mut self,
        lane: Lane,
        time: Duration,
        function: &Arc<Function>,
        is_resumed: bool,
    ) {
        let stack = self.call_stacks.entry(lane).or_default();
        stack.calls.push(Call { function: function.clone(), is_resumed, item: None });
        stack.calls_in_item += 1;
        if stack.calls_in_item <= MOST_CALLS_AT_A_TIME && self.call_steps.0 < MOST_CALL_STEPS {
            self.show_calls(lane, time);
        }
    }

    /// Gives a step to each call on the stack that has had none.
    pub(super) fn show_calls(&mut self, lane: Lane, time: Duration) {
        let mut stack = self.call_stacks.remove(&lane).unwrap_or_default();
        let running = self.lanes.get(&lane).and_then(|it| it.1.last().copied());
        for call in stack.calls.iter_mut().take(DEEPEST_CALL).filter(|call| call.item.is_none()) {
            let (name, place) =
                (&call.function.name, self.sources.place(Some(&call.function.place)));
            let started = self.steps.len();
            self.items.push(json!({ "kind": "function", "name": name, "place": place, "lane": lane, "cause": running, "started": started }));
            call.item = Some(self.items.len() - 1);
            let kind = if call.is_resumed { "resumed" } else { "called" };
            self.add_step(lane, time, json!({ "type": kind, "item": call.item }));
            self.call_steps.0 += 1;
        }
        self.call_stacks.insert(lane, stack);
    }

    pub(super) fn end_call(&mut self, lane: Lane, time: Duration, place: Option<&Place>) {
        let Some(index) =
            self.call_stacks.entry(lane).or_default().calls.pop().and_then(|it| it.item)
        else {
            return self.call_steps.1 += 1;
        };
        let place = self.sources.place(place);
        self.add_step(lane, time, json!({ "type": "returned", "item": index, "place": place }));
        self.call_steps.0 += 1;
        self.items[index]["ended"] = self.steps.len().into();
    }
}
