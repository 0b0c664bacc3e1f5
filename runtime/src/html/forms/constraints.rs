//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#the-constraint-validation-api>

use boa_engine::{JsData, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::{Dom, Flaw, NodeId};

use super::internals::validation_anchor;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with};
use crate::dom::event::EVENT;
use crate::html::input::focus::focus;
use crate::outside::output::Level;
use crate::realm::webidl::{Call, Interface, Member, Outcome, getter, method};

pub(crate) const CONSTRAINTS: &[Member] = &[
    getter("willValidate", |c| c.read(Dom::will_validate)),
    getter("validity", |c| c.same_object(|c| c.node().map(|node| validity_state(c, node)))),
    getter("validationMessage", |c| c.read(Dom::validation_message)),
    method("checkValidity", 0, check_validity),
    method("reportValidity", 0, check_validity),
    method("setCustomValidity", 1, |c| {
        let message = c.string(0)?.replace("\r\n", "\n").replace('\r', "\n");
        c.write(|dom, node| dom.update_control(node, |it| it.custom_error = message))
    }),
];

pub(super) fn check_validity(c: &mut Call) -> Outcome {
    let (node, reports) = (c.node()?, c.member == "reportValidity");
    Ok(validate(c, node, reports).into())
}

/// Takes a form or a control. In place of a browser's bubble, a report is a line on the console.
///
/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#interactively-validate-the-constraints>
pub(super) fn validate(scope: &mut Scope, node: NodeId, reports: bool) -> bool {
    let form = Some(node).filter(|&node| scope.dom().is_one_of(node, "form"));
    let controls = form.map_or(vec![node], |form| scope.dom().listed_elements(form));
    let is_owned =
        |scope: &Scope, control| form.is_none() || scope.dom().form_owner(control) == form;
    let (mut is_valid, mut unhandled) = (true, Vec::new());
    // Deviation: as in Chromium, each control is checked in its turn, so a listener can mend a later one.
    for control in controls {
        if is_owned(scope, control) && scope.dom().fails_validation(control) {
            let is_unhandled = fire_with(scope, control, &EVENT, "invalid", Flags::CANCELABLE, []);
            unhandled.extend(is_unhandled.then_some(control));
            is_valid &= !is_owned(scope, control);
        }
    }
    if let Some(&first) = unhandled.first().filter(|_| reports) {
        let anchor = validation_anchor(scope, first).unwrap_or(first);
        focus(scope, Some(anchor), true);
        let message = scope.dom().validation_message(first);
        if !message.is_empty() {
            scope.print(Level::Notice, &format!("the form says: {message}"));
        }
    }
    is_valid
}

/// A control, and its wrapper to keep it from being freed.
#[derive(Trace, Finalize, JsData)]
struct Validity(#[unsafe_ignore_trace] NodeId, JsValue);

pub(super) fn validity_state(scope: &mut Scope, control: NodeId) -> JsValue {
    let validity = Validity(control, scope.wrap(control).into());
    scope.create(&VALIDITY_STATE, validity).into()
}

fn control_of(c: &Call) -> JsResult<NodeId> {
    Ok(c.this::<Validity>()?.borrow().data().0)
}

const fn flag(name: &'static str) -> Member {
    getter(name, |c| {
        let control = control_of(c)?;
        let mut flaws = Flaw::ALL.into_iter();
        Ok(flaws.any(|(flaw, name)| name == c.member && c.dom().has_flaw(control, flaw)).into())
    })
}

pub(super) static VALIDITY_STATE: Interface = Interface::new(
    "ValidityState",
    &[&[
        flag("valueMissing"),
        flag("typeMismatch"),
        flag("patternMismatch"),
        flag("tooLong"),
        flag("tooShort"),
        flag("rangeUnderflow"),
        flag("rangeOverflow"),
        flag("stepMismatch"),
        flag("badInput"),
        flag("customError"),
        getter("valid", |c| Ok(c.dom().first_flaw(control_of(c)?).is_none().into())),
    ]],
);
