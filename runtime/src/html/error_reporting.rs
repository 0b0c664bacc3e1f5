//! Uncaught exceptions: the `error` event, and what is printed if nobody handles it.

use std::fmt::Write;

use boa_engine::{JsString, JsValue};
use jsloop_engine::{CallSite, Exception, Frame, Location};

use crate::Level;
use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::loader::short_name;
use crate::webidl::{Call, Interface, Outcome};

/// Chromium's `Error.stackTraceLimit`.
const MOST_FRAMES_SHOWN: usize = 10;

/// A minified line is cut to this many characters either side of the error.
const EXCERPT_REACH: usize = 100;

pub(super) static ERROR_EVENT: Interface = Interface::new(
    "ErrorEvent",
    &[&[
        field("colno", fields::LONG),
        field("error", fields::ANY),
        field("filename", fields::STRING),
        field("lineno", fields::LONG),
        field("message", fields::STRING),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(super) fn report_error(c: &mut Call) -> Outcome {
    let value = c.arg(0);
    let mut exception = Exception::of_unhandled(c.js, value);
    if exception.frames.is_empty() {
        let here = CallSite::here(c.js).and_then(|site| site.resolve(c.js));
        exception.frames.extend(here.map(|location| Frame { function: String::new(), location }));
    }
    c.report_exception(exception);
    c.ret(())
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception>
    pub(crate) fn report_exception(&mut self, exception: Exception) {
        let message = format!("Uncaught {}", self.summarize_thrown(&exception.value));
        let is_nested = std::mem::replace(&mut self.document().in_error_reporting_mode, true);
        let is_unhandled = is_nested || {
            let place = exception.frames.first().map(|frame| &frame.location);
            let fields: [(_, JsValue); 5] = [
                ("message", JsString::from(message.as_str()).into()),
                ("filename", JsString::from(place.map_or("", |it| &it.url)).into()),
                ("lineno", place.map_or(0, |it| it.line).into()),
                ("colno", place.map_or(0, |it| it.column).into()),
                ("error", exception.value),
            ];
            let event = self.new_event(&ERROR_EVENT, "error", Flags::CANCELABLE, fields);
            self.dispatch(&event, self.window())
        };
        self.document().in_error_reporting_mode = is_nested;
        if is_unhandled {
            self.print_uncaught(message, &exception.frames);
        }
    }

    pub(super) fn print_uncaught(&mut self, message: String, frames: &[Frame]) {
        let mut text = message.clone();
        if let Some(Frame { location, .. }) = frames.first() {
            let file = self.host.tracer.names.borrow().file(&location.url);
            text.extend(file.and_then(|file| excerpt(&file.text, location)));
        }
        self.print(Level::Uncaught, &(text + &stack_lines(frames)));
        self.note_absent_member(&message);
    }
}

/// A line for each frame, each after a line break.
pub(crate) fn stack_lines(frames: &[Frame]) -> String {
    let mut text = String::new();
    for Frame { function, location } in frames.iter().take(MOST_FRAMES_SHOWN) {
        let place = format!("{}:{}:{}", short_name(&location.url), location.line, location.column);
        let _ = match function.as_str() {
            "" => write!(text, "\n    at {place}"),
            _ => write!(text, "\n    at {function} ({place})"),
        };
    }
    text
}

/// The line, and a caret under the column.
fn excerpt(file: &str, &Location { line, column, .. }: &Location) -> Option<String> {
    let text = file.lines().nth((line as usize).checked_sub(1)?)?;
    let column = (column as usize).saturating_sub(1);
    let start = column.saturating_sub(EXCERPT_REACH);
    let shown: String = text.chars().skip(start).take(column - start + EXCERPT_REACH).collect();
    let indent: String =
        shown.chars().take(column - start).map(|c| if c == '\t' { c } else { ' ' }).collect();
    Some(format!("\n{line:>5} | {}\n{:>5} | {indent}^", shown.trim_end(), ""))
}
