//! A callback runs in the context in which it was handed over. `AsyncLocalStorage` is built on that.

use boa_engine::{JsObject, JsResult, JsValue};
use jsloop_engine::{continuation_state, replace_continuation_state};

use crate::agent::trace::Span;
use crate::agent::{Scope, Task};
use crate::realm::webidl::{Call, Member, method};

#[derive(Clone)]
pub(crate) struct Callback {
    function: JsObject,
    context: Option<JsObject>,
}

impl Callback {
    pub(super) fn new(function: JsObject, context: Option<JsObject>) -> Self {
        Self { function, context }
    }

    pub(super) fn from_argument(c: &Call, index: usize) -> JsResult<Self> {
        Ok(Self::new(c.function(index)?, continuation_state(c.js)))
    }

    pub(super) fn call(self, scope: &mut Scope, args: Vec<JsValue>) {
        scope.with_continuation_state(self.context, |scope| {
            scope.call_function(Span::NONE, &self.function, JsValue::undefined(), args);
        });
    }

    pub(super) fn task(self, args: Vec<JsValue>) -> Task {
        Box::new(|scope| self.call(scope, args))
    }
}

pub(super) const HOST: &[Member] = &[
    method("currentContext", 0, |c| {
        Ok(continuation_state(c.js).map(Into::into).unwrap_or_default())
    }),
    method("enterContext", 1, |c| {
        Ok(replace_continuation_state(c.js, c.arg(0).as_object())
            .map(Into::into)
            .unwrap_or_default())
    }),
];
