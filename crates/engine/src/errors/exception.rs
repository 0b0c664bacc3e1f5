//! A thrown value with the place it came from.

use boa_engine::{Context, EngineError, JsError, JsNativeError, JsValue};

use super::overflow::{is_overflow, overflow};
use super::{error_stack, error_words};
use crate::syntax::Refusal;
use crate::units::parse_trace;
use crate::{Frame, SourceText};

#[derive(Debug)]
pub struct Exception {
    pub value: JsValue,
    /// The page's own frames, innermost first.
    pub frames: Vec<Frame>,
}

impl Exception {
    /// For an error that no script caught.
    ///
    /// # Panics
    ///
    /// If the error is Boa's report of a broken invariant, after which nothing can be trusted.
    pub fn new(context: &mut Context, error: JsError) -> Self {
        if let Some(EngineError::Panic(panic)) = error.as_engine().filter(|_| !is_overflow(&error))
        {
            panic!("{panic}");
        }
        // Only an `Error` object carries its trace; for anything else it is in the `JsError`.
        let has_trace =
            error.as_native().is_some() || error.as_opaque().is_some_and(error_stack::is_error);
        let printed = (!has_trace).then(|| error.to_string());
        let value =
            error.into_opaque(context).unwrap_or_else(|_| overflow().into_opaque(context).into());
        match printed {
            Some(trace) => Self { value, frames: parse_trace(context, &trace) },
            None => Self::of_unhandled(context, value),
        }
    }

    /// For a rejection's reason, or `reportError`'s argument. Its message may be made clearer.
    pub fn of_unhandled(context: &mut Context, value: JsValue) -> Self {
        error_words::reword(&value, context);
        Self::of_value(context, value)
    }

    /// Changes nothing that script can see.
    pub fn of_value(context: &mut Context, value: JsValue) -> Self {
        Self { frames: error_stack::frames(context, &value), value }
    }
}

impl Refusal {
    pub(crate) fn error(&self) -> JsNativeError {
        let error = if self.is_limit { JsNativeError::range() } else { JsNativeError::syntax() };
        error.with_message(self.message.clone())
    }

    pub(crate) fn exception(
        &self,
        context: &mut Context,
        source: &SourceText,
        source_offset: usize,
    ) -> Exception {
        let location = source.location(self.offset.saturating_sub(source_offset));
        let frames = vec![Frame { function: String::new(), location }];
        Exception { value: self.error().into_opaque(context).into(), frames }
    }
}
