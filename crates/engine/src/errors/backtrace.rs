//! The whole stack at one moment. Unlike a [`CallSite`](crate::CallSite), it has the right place for a
//! getter or a setter, since Boa keeps that only for errors.

use boa_engine::{Context, JsObject};

use super::error_stack;
use crate::Frame;

#[derive(Clone)]
pub struct Backtrace(JsObject);

impl Backtrace {
    pub fn here(context: &mut Context) -> Option<Self> {
        let constructor = context.intrinsics().constructors().error().constructor();
        constructor.construct(&[], None, context).ok().map(Self)
    }

    /// Equal for equal stacks, and far cheaper than their frames.
    pub fn key(&self, context: &mut Context) -> String {
        error_stack::trace(context, &self.0.clone().into())
    }

    pub fn frames(&self, context: &mut Context) -> Vec<Frame> {
        error_stack::frames(context, &self.0.clone().into())
    }
}
