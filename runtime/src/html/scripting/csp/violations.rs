//! Tells the page of a violation.
//!
//! <https://w3c.github.io/webappsec-csp/#report-violation>

use boa_engine::{JsObject, JsString, JsValue};
use jsloop_dom::NodeId;
use jsloop_engine::Location;
use jsloop_event_loop::TaskSource;
use url::Url;

use super::policy::{Violation, for_report};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::{EVENT, construct_event, field, fields};
use crate::realm::webidl::{Conversion, Interface, type_error};

const DISPOSITION: Conversion = |scope, given| {
    let value = given.unwrap_or(JsString::from("enforce").into()).to_string(scope.js)?;
    match value == "enforce" || value == "report" {
        true => Ok(value.into()),
        false => Err(type_error("The disposition must be 'enforce' or 'report'.")),
    }
};

pub(crate) static SECURITY_POLICY_VIOLATION_EVENT: Interface = Interface::new(
    "SecurityPolicyViolationEvent",
    &[&[
        field("blockedURI", fields::STRING),
        field("columnNumber", fields::LONG),
        field("disposition", DISPOSITION),
        field("documentURI", fields::STRING),
        field("effectiveDirective", fields::STRING),
        field("lineNumber", fields::LONG),
        field("originalPolicy", fields::STRING),
        field("referrer", fields::STRING),
        field("sample", fields::STRING),
        field("sourceFile", fields::STRING),
        field("statusCode", fields::LONG),
        field("violatedDirective", fields::STRING),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) fn queue_violation_event(
    scope: &mut Scope,
    violation: Violation,
    element: Option<NodeId>,
    place: Option<Location>,
) {
    // Holding it keeps the element from being freed meanwhile.
    let element = element.map(|node| (node, scope.wrap(node)));
    let fire = move |scope: &mut Scope| {
        let target = element.filter(|(node, _)| scope.dom().is_in_page(*node));
        fire_violation_event(scope, &violation, target.map(|(_, wrapper)| wrapper), place);
    };
    scope.queue_task("`securitypolicyviolation` event", TaskSource::DomManipulation, fire);
}

pub(crate) fn fire_violation_event(
    scope: &mut Scope,
    violation: &Violation,
    element: Option<JsObject>,
    place: Option<Location>,
) {
    let text = |text: &str| JsValue::from(JsString::from(text));
    let file = place.as_ref().and_then(|place| Url::parse(&place.url).ok());
    let (line, column) = place.map_or((0, 0), |place| (place.line, place.column));
    let fields = [
        ("blockedURI", text(&violation.resource)),
        ("columnNumber", column.into()),
        ("disposition", text(if violation.policy.is_enforced { "enforce" } else { "report" })),
        ("documentURI", text(&for_report(&scope.realm.url()))),
        ("effectiveDirective", text(violation.effective_directive)),
        ("lineNumber", line.into()),
        ("originalPolicy", text(&violation.policy.text)),
        ("sample", text(&violation.sample)),
        ("sourceFile", text(&file.as_ref().map(for_report).unwrap_or_default())),
        ("statusCode", 200.into()),
        ("violatedDirective", text(violation.effective_directive)),
    ];
    let interface = &SECURITY_POLICY_VIOLATION_EVENT;
    let event = new_event(scope, interface, "securitypolicyviolation", Flags::COMPOSED, fields);
    let target = element.unwrap_or_else(|| match scope.realm.document() {
        Some(document) => scope.wrap(document),
        None => scope.window(),
    });
    dispatch(scope, &event, target);
}
