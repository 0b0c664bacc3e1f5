//! <https://html.spec.whatwg.org/multipage/custom-elements.html#the-elementinternals-interface>

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::{Dom, Flaw, NodeId};

use super::constraints::{validate, validity_state};
use crate::agent::Scope;
use crate::dom::collections::{Query, node_list};
use crate::html::elements::custom_elements::definition::definition_of;
use crate::html::elements::reflect::ARIA;
use crate::realm::scripts::call_export;
use crate::realm::webidl::{
    Call, Interface, Member, Outcome, ToJs, attribute, getter, implements, method,
};
use crate::realm::wrappers::node_of;

const ATTACH_INTERNALS: &str = "attachInternals";

#[derive(Trace, Finalize, JsData)]
struct Internals {
    #[unsafe_ignore_trace]
    target: NodeId,
    /// Keeps the target from being freed.
    wrapper: JsValue,
    /// Null, a string, a file or a list of entries.
    submission_value: JsValue,
    /// What takes the focus when the element is reported as invalid.
    validation_anchor: JsValue,
    /// By member: the objects that are the same each time, and the default ARIA semantics.
    kept: Vec<(&'static str, JsValue)>,
}

pub(super) const HTML_ELEMENT_MEMBERS: &[Member] = &[method(ATTACH_INTERNALS, 0, attach_internals)];

pub(super) const INTERNALS_HOST: &[Member] = &[method("setCustomStates", 2, |c| {
    let (node, given) = (c.node_arg(0)?, c.arg(1));
    let states = c.strings_of(&given)?;
    c.mutate(|dom| dom.update_control(node, |it| it.custom_states = states));
    c.ret(())
})];

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#dom-attachinternals>
fn attach_internals(c: &mut Call) -> Outcome {
    let target = c.node()?;
    let problem = match definition_of(c, target).filter(|definition| definition.is_autonomous()) {
        None => "Unable to attach ElementInternals to non-custom elements",
        Some(definition) if definition.class.disables("internals") => {
            "ElementInternals is disabled by disabledFeature static field"
        }
        _ if c.kept()?.is_some() => {
            "ElementInternals for the specified element was already attached"
        }
        _ => {
            let internals = Internals {
                target,
                wrapper: c.this.clone(),
                submission_value: JsValue::null(),
                validation_anchor: JsValue::null(),
                kept: Vec::new(),
            };
            let internals = c.create(&ELEMENT_INTERNALS, internals);
            return c.keep(internals.into());
        }
    };
    Err(c.exception("NotSupportedError", problem))
}

fn internals_of(scope: &Scope, node: NodeId) -> Option<JsObject<Internals>> {
    let kept = scope.kept_on(node, ATTACH_INTERNALS)?;
    kept.as_object()?.downcast().ok()
}

/// `None` if the element has nothing to submit.
pub(super) fn submission_value(scope: &Scope, control: NodeId) -> Option<JsValue> {
    let value = internals_of(scope, control)?.borrow().data().submission_value.clone();
    Some(value).filter(|value| !value.is_null())
}

pub(super) fn validation_anchor(scope: &Scope, control: NodeId) -> Option<NodeId> {
    node_of(&internals_of(scope, control)?.borrow().data().validation_anchor)
}

/// One for each of an element's, and `role`.
const DEFAULT_SEMANTICS: [Member; ARIA.len() + 1] = {
    let mut members = [default_semantic("role"); ARIA.len() + 1];
    let mut index = 0;
    while index < ARIA.len() {
        members[index + 1] = default_semantic(ARIA[index].name);
        index += 1;
    }
    members
};

pub(super) static ELEMENT_INTERNALS: Interface = Interface::new(
    "ElementInternals",
    &[
        &[
            getter("shadowRoot", |c| {
                let shadow = c.dom().element(target(c)?).and_then(|element| element.shadow_root);
                c.ret(shadow.filter(|it| it.is_available_to_internals).map(|it| it.root))
            }),
            method("setFormValue", 1, set_form_value),
            getter("form", |c| read_control(c, Dom::form_owner)),
            method("setValidity", 0, set_validity),
            getter("willValidate", |c| read_control(c, Dom::will_validate)),
            getter("validity", |c| {
                let control = control(c)?;
                same_object(c, |c| Ok(validity_state(c, control)))
            }),
            getter("validationMessage", |c| read_control(c, Dom::validation_message)),
            method("checkValidity", 0, |c| control(c).map(|it| validate(c, it, false).into())),
            method("reportValidity", 0, |c| control(c).map(|it| validate(c, it, true).into())),
            getter("labels", |c| {
                let control = control(c)?;
                same_object(c, |c| node_list(Query::ByRole(control, Dom::labels), c))
            }),
            getter("states", |c| {
                let element = c.this::<Internals>()?.borrow().data().wrapper.clone();
                same_object(c, |c| call_export(c, "customStateSet", &[element]))
            }),
        ],
        &DEFAULT_SEMANTICS,
    ],
);

fn target(c: &Call) -> JsResult<NodeId> {
    Ok(c.this::<Internals>()?.borrow().data().target)
}

/// The target, which must be a form control.
fn control(c: &mut Call) -> JsResult<NodeId> {
    let control = Some(target(c)?).filter(|&target| c.dom().is_custom_control(target));
    control.ok_or_else(|| {
        c.exception(
            "NotSupportedError",
            "The target element is not a form-associated custom element",
        )
    })
}

fn read_control<T: ToJs>(c: &mut Call, read: fn(&Dom, NodeId) -> T) -> Outcome {
    let control = control(c)?;
    let value = read(&c.dom(), control);
    c.ret(value)
}

fn kept(c: &Call) -> JsResult<Option<JsValue>> {
    let internals = c.this::<Internals>()?;
    let internals = internals.borrow();
    Ok(internals.data().kept.iter().find(|it| it.0 == c.member).map(|it| it.1.clone()))
}

fn keep(c: &mut Call, value: JsValue) -> Outcome {
    let member = c.member;
    c.with(|internals: &mut Internals| {
        internals.kept.retain(|it| it.0 != member);
        internals.kept.push((member, value.clone()));
        value
    })
}

fn same_object(c: &mut Call, make: impl FnOnce(&mut Call) -> Outcome) -> Outcome {
    match kept(c)? {
        Some(value) => Ok(value),
        None => make(c).and_then(|value| keep(c, value)),
    }
}

const fn default_semantic(name: &'static str) -> Member {
    attribute(
        name,
        |c| Ok(kept(c)?.unwrap_or(JsValue::null())),
        |c| match c.arg(0) {
            value if value.is_null_or_undefined() => keep(c, JsValue::null()),
            value => value.to_string(c.js).and_then(|text| keep(c, text.into())),
        },
    )
}

/// The second argument is the state to restore on a return to the page, which never happens here.
///
/// <https://html.spec.whatwg.org/multipage/custom-elements.html#dom-elementinternals-setformvalue>
fn set_form_value(c: &mut Call) -> Outcome {
    control(c)?;
    let value = match c.arg(0) {
        value if value.is_null_or_undefined() => JsValue::null(),
        value if implements(&value, "File") => value,
        value if implements(&value, "FormData") => call_export(c, "entriesOf", &[value])?,
        value => value.to_string(c.js)?.into(),
    };
    c.with(|internals: &mut Internals| internals.submission_value = value)
}

/// <https://html.spec.whatwg.org/multipage/custom-elements.html#dom-elementinternals-setvalidity>
fn set_validity(c: &mut Call) -> Outcome {
    let (control, flags, mut flaws) = (control(c)?, c.dictionary(0)?, Vec::new());
    for (flaw, name) in Flaw::ALL {
        flaws.extend(flags.flag(c, name)?.then_some(flaw));
    }
    let (message, anchor) = (c.optional_string(1)?.unwrap_or_default(), c.arg(2));
    if c.has(2) && !implements(&anchor, "HTMLElement") {
        return Err(c.wrong_argument(2, "HTMLElement"));
    } else if !flaws.is_empty() && message.is_empty() {
        return Err(c.error("an element that is invalid needs a message"));
    }
    let is_within = |anchor| c.dom().shadow_including_ancestors(anchor).any(|it| it == control);
    if !node_of(&anchor).is_none_or(is_within) {
        return Err(c.exception("NotFoundError", "the anchor is not within the element"));
    }
    c.mutate(|dom| dom.set_custom_flaws(control, flaws, message));
    c.with(|internals: &mut Internals| internals.validation_anchor = anchor)
}
