//! A thrown value with the place it came from.

use boa_engine::{Context, EngineError, JsError, JsNativeError, JsValue};

use crate::cures::error_stack;
use crate::{Location, sources};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Empty for a script's top level and for an anonymous function.
    pub function: String,
    pub location: Location,
}

#[derive(Debug)]
pub struct Exception {
    pub value: JsValue,
    /// The page's own frames, innermost first.
    pub frames: Vec<Frame>,
}

impl Exception {
    pub fn new(context: &mut Context, error: JsError) -> Self {
        // Only an `Error` object carries its trace; for anything else it is in the `JsError`.
        let is_error = |value: &JsValue| error_stack::is_error(value);
        let printed = (error.as_native().is_none() && !error.as_opaque().is_some_and(is_error))
            .then(|| error.to_string());
        let value = error.into_opaque(context).unwrap_or_else(|uncatchable| {
            let error = match uncatchable.as_engine() {
                Some(EngineError::Panic(panic)) => {
                    JsNativeError::error().with_message(format!("internal error in Boa: {panic}"))
                }
                _ => JsNativeError::range().with_message("Maximum call stack size exceeded"),
            };
            error.into_opaque(context).into()
        });
        match printed {
            Some(trace) => Self { value, frames: parse_trace(context, &trace) },
            None => Self::of_value(context, value),
        }
    }

    /// For a value that is not in flight: a rejection's reason, or `reportError`'s argument.
    pub fn of_value(context: &mut Context, value: JsValue) -> Self {
        Self { frames: error_stack::frames(context, &value), value }
    }
}

/// Boa shows its traces only as text, a frame a line: `    at name (path:line:column)`.
pub(crate) fn parse_trace(context: &Context, trace: &str) -> Vec<Frame> {
    let parse_frame = |line: &str| {
        let (function, place) =
            line.strip_prefix("    at ")?.strip_suffix(')')?.rsplit_once(" (")?;
        let (path, position) = place.split_once(':')?;
        let (line, column) = position.split_once(':')?;
        let unit = sources::unit(context, path)?;
        let location = unit.locate(line.parse().unwrap_or(1), column.parse().unwrap_or(1));
        Some(Frame { function: function.replace("<main>", ""), location })
    };
    trace.lines().filter_map(parse_frame).collect()
}
