//! Turns Boa's error for a runaway recursion, which script cannot catch, into a RangeError.

use boa_engine::error::RuntimeLimitError;
use boa_engine::{Context, EngineError, JsError, JsNativeError};

use super::error_stack;

/// About Chromium's. A call from native code into script counts twice.
pub(crate) const RECURSION_LIMIT: usize = 12_000;

pub(crate) fn overflow() -> JsNativeError {
    JsNativeError::range().with_message("Maximum call stack size exceeded")
}

pub(crate) fn is_overflow(error: &JsError) -> bool {
    use RuntimeLimitError::{Recursion, StackSize};
    match error.as_engine() {
        Some(EngineError::RuntimeLimit(Recursion | StackSize)) => true,
        // Boa does not expect the limit while it makes an async function's promise.
        Some(EngineError::Panic(panic)) => format!("{panic:?}").contains("RuntimeLimit(Recursion)"),
        _ => false,
    }
}

pub(crate) fn catchable(error: JsError, context: &mut Context) -> JsError {
    if !is_overflow(&error) {
        return error;
    }
    let object = overflow().into_opaque(context);
    let placed = error_stack::set_trace(context, &object, &error.to_string());
    placed.map_or_else(|_| overflow().into(), |()| JsError::from_opaque(object.into()))
}
