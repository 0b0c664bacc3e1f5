//! Uncaught exceptions: the `error` event, and what is printed if nobody handles it.

use boa_engine::{JsObject, JsString, JsValue};
use jsloop_engine::{CallSite, Exception, Frame};

use super::inspect::summarize_thrown;
use super::script_fetching::is_from_muted_script;
use super::stacks::excerpt_and_stack;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::html::control::tell_of_uncaught;
use crate::html::documents::absent::note_absent_member;
use crate::html::hooks::Hooks;
use crate::outside::fetch::names::without_logins;
use crate::outside::links::Uncaught;
use crate::outside::output::Level;
use crate::realm::webidl::{Call, Interface, Outcome};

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
    let is_unhandled =
        is_nested || fire_error_event(scope, scope.window(), &uncaught, error.clone());
    scope.state::<ErrorReportingMode>().0 = is_nested;
    match Hooks::of(scope).unhandled_error {
        _ if !is_unhandled => {}
        Some(take) => take(scope, uncaught),
        None => {
            tell_of_uncaught(scope, &uncaught, error);
            print_uncaught(scope, &uncaught)
        }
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
    let (details, written) = excerpt_and_stack(scope, &exception.frames);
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
        details,
        place: written,
        is_muted: is_from_muted_script(scope, &exception.frames) == Some(true),
    }
}

pub(crate) fn print_uncaught(scope: &Scope, uncaught: &Uncaught) {
    print_error(scope, uncaught);
    note_absent_member(scope, &uncaught.message);
}

/// With no hint at an API of browsers'.
pub(crate) fn print_error(scope: &Scope, Uncaught { message, details, place, .. }: &Uncaught) {
    scope.print_at(place.clone(), Level::Uncaught, &without_logins(&format!("{message}{details}")));
}
