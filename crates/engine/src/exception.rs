//! A thrown value with the place it came from.

use boa_engine::{Context, EngineError, JsError, JsValue};

use crate::cures::catchable_recursion::{is_overflow, overflow};
use crate::cures::{error_stack, error_words};
use crate::unit::Position;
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

/// Boa shows its traces only as text, a frame a line: `    at name (path:line:column)`.
pub(crate) fn parse_frame(line: &str) -> Option<(&str, &str, Option<Position>)> {
    let (function, place) = line.strip_prefix("    at ")?.strip_suffix(')')?.rsplit_once(" (")?;
    let (path, position) = place.split_once(':')?;
    let (line, column) = position.split_once(':')?;
    Some((function, path, line.parse().ok().zip(column.parse().ok())))
}

pub(crate) fn parse_trace(context: &Context, trace: &str) -> Vec<Frame> {
    let frame = |(function, path, position): (&str, _, Option<_>)| {
        let unit = sources::unit(context, path)?;
        let location = unit.location(position.map_or(0, |it| unit.offset(it)));
        Some(Frame { function: function.replace("<main>", ""), location })
    };
    trace.lines().filter_map(parse_frame).filter_map(frame).collect()
}
