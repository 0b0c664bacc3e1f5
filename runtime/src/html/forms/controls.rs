//! What most controls have, and the members of the simpler ones.

use boa_engine::object::builtins::JsDate;
use boa_engine::{JsData, JsError, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::{Dom, NodeId};

use super::submission::validate;
use crate::dom::collections::{Query, html_collection, node_list};
use crate::html::elements::reflect::{self, boolean, string};
use crate::realm::scripts::call_export;
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute, getter, method};

pub(crate) const VALUE: Member = attribute(
    "value",
    |c| c.read(Dom::value),
    |c| {
        let value = c.string_or_null(0)?;
        c.write(|dom, node| dom.set_value(node, &value))
    },
);

const TYPE: Member = attribute("type", |c| c.read(Dom::input_type), reflect::set_string);

const LABELS: Member = getter("labels", |c| {
    let labels = |dom: &Dom, control| {
        let all = dom.inclusive_descendants(dom.root(control));
        all.filter(|&it| dom.is_one_of(it, "label") && dom.labeled_control(it) == Some(control))
            .collect()
    };
    node_list(Query::Computed(c.node()?, labels), c)
});

pub(crate) const fn checkedness(name: &'static str) -> Member {
    attribute(
        name,
        |c| c.read(Dom::is_checked),
        |c| {
            let checked = c.boolean(0);
            c.write(|dom, node| dom.set_checked(node, checked))
        },
    )
}

pub(crate) const CONTROL: &[Member] = &[
    boolean("disabled"),
    string("name"),
    LABELS,
    getter("form", |c| c.read(Dom::form_owner)),
    getter("willValidate", |c| c.read(Dom::will_validate)),
    getter("validity", |c| {
        c.same_object(|c| {
            let validity = Validity(c.node()?, c.this.clone());
            Ok(c.create(&VALIDITY_STATE, validity).into())
        })
    }),
    getter("validationMessage", |c| {
        c.read(|dom, node| {
            dom.invalidities(node)
                .into_iter()
                .find(|_| dom.will_validate(node))
                .map(|it| it.message)
                .unwrap_or_default()
        })
    }),
    method("checkValidity", 0, check_validity),
    method("reportValidity", 0, check_validity),
    method("setCustomValidity", 1, |c| {
        let message = c.string(0)?;
        c.write(|dom, node| dom.update_control(node, |it| it.custom_error = message))
    }),
];

pub(crate) fn check_validity(c: &mut Call) -> Outcome {
    let (node, reports) = (c.node()?, c.member == "reportValidity");
    Ok(validate(c, node, reports).into())
}

/// Of `<button>` and `<input>`.
pub(crate) const SUBMITTER: &[Member] = &[
    TYPE,
    reflect::url("formAction"),
    string("formEnctype"),
    string("formMethod"),
    boolean("formNoValidate"),
    string("formTarget"),
];

pub(crate) const BUTTON: &[Member] = &[VALUE];

pub(crate) const DEFAULT_TEXT: Member = attribute(
    "defaultValue",
    |c| c.read(Dom::default_text),
    |c| {
        let text = c.string(0)?;
        c.write(|dom, node| dom.set_default_text(node, text))
    },
);

pub(crate) const INPUT: &[Member] = &[
    checkedness("checked"),
    boolean("defaultChecked"),
    string("alt"),
    reflect::url("src"),
    boolean("multiple"),
    string("accept"),
    string("defaultValue"),
    string("max"),
    string("min"),
    string("pattern"),
    string("step"),
    reflect::number::<20>("size"),
    attribute(
        "indeterminate",
        |c| c.read(|dom, node| dom.control(node).indeterminate),
        |c| {
            let value = c.boolean(0);
            c.write(|dom, node| dom.update_control(node, |it| it.indeterminate = value))
        },
    ),
    attribute(
        "valueAsNumber",
        |c| c.read(|dom, node| dom.value_as_number(node).unwrap_or(f64::NAN)),
        |c| c.double(0).and_then(|it| set_as_number(c, it)),
    ),
    attribute("valueAsDate", value_as_date, |c| {
        let time = if c.arg(0).is_null() { f64::NAN } else { c.double(0)? };
        let (node, day) = (c.node()?, c.js.intrinsics().constructors().date().constructor());
        if c.dom().input_type(node) != "month" || time.is_nan() {
            return set_as_number(c, time);
        }
        let text =
            JsDate::from_object(day.construct(&[time.into()], None, c.js)?)?.to_iso_string(c.js)?;
        let text = c.string_of(&text)?;
        c.write(|dom, node| dom.set_value(node, &text[.."1970-01".len()]))
    }),
    getter("list", |c| {
        c.read(|dom, node| {
            dom.element_by_id(dom.root(node), dom.attribute(node, "list")?)
                .filter(|&it| dom.is_one_of(it, "datalist"))
        })
    }),
    attribute("files", files, |c| match c.arg(0).is_null_or_undefined() {
        true => c.ret(()),
        false => Err(c.dom_exception("NotSupportedError", "jsloop cannot give files to an input.")),
    }),
    method("stepUp", 0, step),
    method("stepDown", 0, step),
];

/// No file can be chosen, so a file input's list is always empty.
fn files(c: &mut Call) -> Outcome {
    if c.dom().input_type(c.node()?) != "file" {
        return Ok(JsValue::null());
    }
    c.same_object(|c| call_export(c, "emptyFileList", &[]))
}

fn set_as_number(c: &mut Call, number: f64) -> Outcome {
    let scale = c.dom().scale(c.node()?);
    let scale = scale.ok_or_else(|| not_numeric(c))?;
    c.write(|dom, node| dom.set_value(node, &scale.format(number).unwrap_or_default()))
}

fn not_numeric(c: &mut Call) -> JsError {
    c.dom_exception("InvalidStateError", "This type of input has no number or steps.")
}

fn value_as_date(c: &mut Call) -> Outcome {
    let node = c.node()?;
    let (kind, number, text) =
        (c.dom().input_type(node), c.dom().value_as_number(node), c.dom().value(node));
    let time = match (kind, number) {
        ("date" | "time" | "week", Some(time)) => time.into(),
        ("month", Some(_)) => c.ret(text)?,
        _ => return Ok(JsValue::null()),
    };
    c.js.intrinsics()
        .constructors()
        .date()
        .constructor()
        .construct(&[time], None, c.js)
        .map(Into::into)
}

fn step(c: &mut Call) -> Outcome {
    if c.dom().step(c.node()?).is_none() {
        return Err(not_numeric(c));
    }
    let steps = f64::from(if c.has(0) { c.long(0)? } else { 1 })
        * if c.member == "stepUp" { 1.0 } else { -1.0 };
    c.write(|dom, node| dom.step_value(node, steps))
}

pub(crate) const FIELDSET: &[Member] = &[
    getter("type", |c| c.ret("fieldset")),
    getter("elements", |c| {
        c.same_object(|c| html_collection(Query::Computed(c.node()?, Dom::listed_elements), c))
    }),
];

pub(crate) const OUTPUT: &[Member] = &[VALUE, DEFAULT_TEXT, getter("type", |c| c.ret("output"))];

pub(crate) const LABEL: &[Member] = &[
    string("htmlFor"),
    getter("control", |c| c.read(Dom::labeled_control)),
    getter("form", |c| c.read(|dom, node| dom.form_owner(dom.labeled_control(node)?))),
];

/// Of `<progress>` and `<meter>`.
pub(crate) const GAUGE: &[Member] = &[
    LABELS,
    attribute("value", |c| c.read(gauge_value), set_number),
    attribute("min", |c| c.read(|dom, node| dom.bounds(node).0), set_number),
    attribute("max", |c| c.read(|dom, node| dom.bounds(node).1), set_number),
    getter("position", |c| {
        c.read(|dom, node| {
            if dom.has_attribute(node, "value") {
                gauge_value(dom, node) / dom.bounds(node).1
            } else {
                -1.0
            }
        })
    }),
];

pub(crate) const METER: &[Member] = &[
    attribute("low", threshold, set_number),
    attribute("high", threshold, set_number),
    attribute("optimum", threshold, set_number),
];

fn threshold(c: &mut Call) -> Outcome {
    let name = c.member;
    c.read(|dom, node| {
        let ((least, most), given) = (dom.bounds(node), dom.number_attribute(node, name));
        let usual = match name {
            "low" => least,
            "high" => most,
            _ => least.midpoint(most),
        };
        given.unwrap_or(usual).clamp(least, most)
    })
}

fn gauge_value(dom: &Dom, node: NodeId) -> f64 {
    dom.number_attribute(node, "value").unwrap_or(0.0).clamp(dom.bounds(node).0, dom.bounds(node).1)
}

fn set_number(c: &mut Call) -> Outcome {
    let (number, name) = (c.double(0)?, c.member);
    if !number.is_finite() {
        return Err(c.error("the value is not finite"));
    }
    c.write(|dom, node| dom.set_attribute(node, name, Some(number.to_string())))
}

/// A control, and its wrapper to keep it from being freed.
#[derive(Trace, Finalize, JsData)]
struct Validity(#[unsafe_ignore_trace] NodeId, boa_engine::JsValue);

const fn flag(name: &'static str) -> Member {
    getter(name, |c| {
        let found = c.dom().invalidities(c.this::<Validity>()?.borrow().data().0);
        Ok(if c.member == "valid" {
            found.is_empty()
        } else {
            found.iter().any(|it| it.flag == c.member)
        }
        .into())
    })
}

pub(crate) static VALIDITY_STATE: Interface = Interface::new(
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
        flag("valid"),
    ]],
);
