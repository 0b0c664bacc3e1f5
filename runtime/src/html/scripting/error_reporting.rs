//! Uncaught exceptions: the `error` event, and what is printed if nobody handles it.

use std::fmt::Write;

use boa_engine::{JsObject, JsString, JsValue};
use jsloop_engine::{CallSite, Exception, Frame, Location};

use super::inspect::summarize_thrown;
use super::script_fetching::is_from_muted_script;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::documents::absent::note_absent_member;
use crate::html::hooks::Hooks;
use crate::outside::fetch::names::without_logins;
use crate::outside::fetch::short_name;
use crate::outside::links::Uncaught;
use crate::outside::output::Level;
use crate::realm::webidl::{Call, Interface, Outcome};

/// Chromium's `Error.stackTraceLimit`.
const MOST_FRAMES_SHOWN: usize = 10;

/// A minified line is cut to this many characters either side of the error.
const EXCERPT_REACH: usize = 100;

/// All that a page learns of an error in a script that it may not read.
pub(crate) const MUTED_MESSAGE: &str = "Script error.";

pub(crate) static ERROR_EVENT: Interface = Interface::new(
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

pub(crate) fn report_error(c: &mut Call) -> Outcome {
    let value = c.arg(0);
    let mut exception = Exception::of_unhandled(c.js, value);
    if exception.frames.is_empty() {
        let here = CallSite::here(c.js).and_then(|site| site.resolve(c.js));
        exception.frames.extend(here.map(|location| Frame { function: String::new(), location }));
    }
    c.report_exception(exception);
    c.ret(())
}

/// Whether an `error` event is being fired, so that a listener's own error fires no other.
#[derive(Default)]
struct ErrorReportingMode(bool);

/// <https://html.spec.whatwg.org/multipage/webappapis.html#report-an-exception>
pub(crate) fn report_uncaught(scope: &mut Scope, uncaught: Uncaught, error: JsValue) {
    let is_nested = std::mem::replace(&mut scope.state::<ErrorReportingMode>().0, true);
    let is_unhandled = is_nested || fire_error_event(scope, scope.window(), &uncaught, error);
    scope.state::<ErrorReportingMode>().0 = is_nested;
    match Hooks::of(scope).unhandled_error {
        _ if !is_unhandled => {}
        Some(take) => take(scope, uncaught),
        None => print_uncaught(scope, &uncaught),
    }
}

/// Returns false if the event was canceled.
pub(crate) fn fire_error_event(
    scope: &mut Scope,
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
    let event = new_event(scope, &ERROR_EVENT, "error", Flags::CANCELABLE, fields);
    dispatch(scope, &event, target)
}

pub(crate) fn describe_uncaught(
    scope: &mut Scope,
    prefix: &str,
    exception: &Exception,
) -> Uncaught {
    let place = exception.frames.first().map(|frame| &frame.location);
    let quoted = place.and_then(|place| {
        excerpt(&scope.agent.tracer.names.borrow().file(&place.url)?.text, place)
    });
    Uncaught {
        message: format!("{prefix} {}", summarize_thrown(scope, &exception.value)),
        filename: place
            .map_or(
                "",
                |it| if it.url.starts_with("about:srcdoc") { "about:srcdoc" } else { &it.url },
            )
            .into(),
        line: place.map_or(0, |it| it.line),
        column: place.map_or(0, |it| it.column),
        details: quoted.unwrap_or_default() + &stack_lines(&exception.frames),
        is_muted: is_from_muted_script(scope, &exception.frames) == Some(true),
    }
}

pub(crate) fn print_uncaught(scope: &Scope, uncaught: &Uncaught) {
    print_error(scope, uncaught);
    note_absent_member(scope, &uncaught.message);
}

/// With no hint at an API of browsers'.
pub(crate) fn print_error(scope: &Scope, Uncaught { message, details, .. }: &Uncaught) {
    scope.print(Level::Uncaught, &without_logins(&format!("{message}{details}")));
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
