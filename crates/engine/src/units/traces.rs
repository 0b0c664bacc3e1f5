//! Reads Boa's stack traces, and gives their frames the user's places.

use boa_engine::Context;

use super::{Location, Position, unit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Empty for a script's top level and for an anonymous function.
    pub function: String,
    pub location: Location,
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
        let unit = unit(context, path)?;
        let location = unit.location(position.map_or(0, |it| unit.offset(it)));
        Some(Frame { function: function.replace("<main>", ""), location })
    };
    trace.lines().filter_map(parse_frame).filter_map(frame).collect()
}
