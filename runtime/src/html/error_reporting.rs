//! Uncaught exceptions: the `error` event, and what is printed if nobody handles it.

use std::fmt::Write;

use boa_engine::{JsObject, JsString, JsValue};
use jsloop_engine::{CallSite, Exception, Frame, Location};

use crate::Level;
use crate::dom::{EVENT, Flags, construct_event, field, fields};
use crate::host::Scope;
use crate::loader::names::without_logins;
use crate::loader::short_name;
use crate::webidl::{Call, Interface, Outcome};

/// Chromium's `Error.stackTraceLimit`.
const MOST_FRAMES_SHOWN: usize = 10;

/// A minified line is cut to this many characters either side of the error.
const EXCERPT_REACH: usize = 100;

/// All that a page learns of an error in a script that it may not read.
pub(super) const MUTED_MESSAGE: &str = "Script error.";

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

/// An uncaught error, as text that can leave its thread.
#[derive(Clone)]
pub(crate) struct Uncaught {
    pub(crate) message: String,
    pub(crate) filename: String,
    pub(crate) line: u32,
    pub(crate) column: u32,
    /// The line of source and the stack.
    pub(crate) details: String,
    /// Whether only the user may see all this, and not the page.
    pub(crate) is_muted: bool,
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception>
    pub(crate) fn report_exception(&mut self, exception: Exception) {
        if self.host.is_halted() {
            return;
        } else if self.host.node().is_some() {
            return self.raise_in_node(exception, "uncaughtException");
        }
        let uncaught = self.describe_uncaught("Uncaught", &exception);
        self.report_uncaught(uncaught, exception.value);
    }

    /// What a worker does not handle goes on to its owner.
    pub(crate) fn report_uncaught(&mut self, uncaught: Uncaught, error: JsValue) {
        let is_nested = std::mem::replace(&mut self.document().in_error_reporting_mode, true);
        let is_unhandled = is_nested || self.fire_error_event(self.window(), &uncaught, error);
        self.document().in_error_reporting_mode = is_nested;
        match self.host.worker() {
            _ if !is_unhandled => {}
            Some(worker) => self.post_error(worker, Some(uncaught)),
            None => self.print_uncaught(&uncaught),
        }
    }

    /// Returns false if the event was canceled.
    pub(crate) fn fire_error_event(
        &mut self,
        target: JsObject,
        uncaught: &Uncaught,
        error: JsValue,
    ) -> bool {
        let (message, filename, line, column, error) = match uncaught {
            Uncaught { is_muted: true, .. } => (MUTED_MESSAGE, "", 0, 0, JsValue::null()),
            Uncaught { message, filename, line, column, .. } => {
                (message.as_str(), filename.as_str(), *line, *column, error)
            }
        };
        let fields: [(_, JsValue); 5] = [
            ("message", JsString::from(message).into()),
            ("filename", JsString::from(filename).into()),
            ("lineno", line.into()),
            ("colno", column.into()),
            ("error", error),
        ];
        let event = self.new_event(&ERROR_EVENT, "error", Flags::CANCELABLE, fields);
        self.dispatch(&event, target)
    }

    pub(crate) fn describe_uncaught(&mut self, prefix: &str, exception: &Exception) -> Uncaught {
        let place = exception.frames.first().map(|frame| &frame.location);
        let quoted = place.and_then(|place| {
            excerpt(&self.host.tracer.names.borrow().file(&place.url)?.text, place)
        });
        Uncaught {
            message: format!("{prefix} {}", self.summarize_thrown(&exception.value)),
            filename: place.map_or("", |it| &it.url).into(),
            line: place.map_or(0, |it| it.line),
            column: place.map_or(0, |it| it.column),
            details: quoted.unwrap_or_default() + &stack_lines(&exception.frames),
            is_muted: self.is_from_muted_script(&exception.frames) == Some(true),
        }
    }

    pub(crate) fn print_uncaught(&self, Uncaught { message, details, .. }: &Uncaught) {
        self.print(Level::Uncaught, &without_logins(&format!("{message}{details}")));
        if self.host.node().is_none() {
            self.note_absent_member(message);
        }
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
