//! <https://html.spec.whatwg.org/multipage/input.html#common-input-element-apis>

use boa_engine::object::builtins::JsDate;
use boa_engine::{JsError, JsValue};
use jsloop_dom::{Dom, NodeId, Scale};

use super::controls::{checkedness, positive};
use crate::html::elements::reflect::{self, boolean, string};
use crate::html::rendering::geometry::metrics;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter, method};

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
    positive::<20>("size"),
    attribute("width", dimension, reflect::set_unsigned),
    attribute("height", dimension, reflect::set_unsigned),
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
        set_value_as_number,
    ),
    attribute("valueAsDate", value_as_date, set_value_as_date),
    getter("list", |c| c.read(suggestions)),
    super::files::FILES,
    method("stepUp", 0, |c| step(c, 1.0)),
    method("stepDown", 0, |c| step(c, -1.0)),
];

/// <https://html.spec.whatwg.org/multipage/input.html#dom-input-width>
fn dimension(c: &mut Call) -> Outcome {
    let node = c.node()?;
    if c.dom().input_type(node) != "image" {
        return c.ret(0);
    }
    match metrics(c, node).map(|it| it.content_box) {
        Some(shown) if c.member == "width" => c.ret(shown.width().round()),
        Some(shown) => c.ret(shown.height().round()),
        None => reflect::get_unsigned(c, 0),
    }
}

/// <https://html.spec.whatwg.org/multipage/input.html#concept-input-list>
fn suggestions(dom: &Dom, input: NodeId) -> Option<NodeId> {
    let applies = match dom.input_type(input) {
        "color" | "range" => true,
        "password" => false,
        _ => dom.is_text_field(input),
    };
    let list = dom.element_by_id(dom.root(input), dom.attribute(input, "list")?)?;
    (applies && dom.is_one_of(list, "datalist")).then_some(list)
}

fn does_not_apply(c: &mut Call) -> JsError {
    c.exception("InvalidStateError", "it does not apply to this input")
}

fn set_number(c: &mut Call, number: Option<f64>) -> Outcome {
    c.write(|dom, node| {
        let value = number.and_then(|number| dom.value_for_number(node, number));
        dom.set_value(node, &value.unwrap_or_default())
    })
}

fn set_value_as_number(c: &mut Call) -> Outcome {
    let number = c.double(0)?;
    if number.is_infinite() {
        return Err(c.error("the value is infinite"));
    }
    let scale = c.dom().scale(c.node()?);
    scale.ok_or_else(|| does_not_apply(c))?;
    set_number(c, Some(number))
}

fn scale_of_dates(dom: &Dom, input: NodeId) -> Option<Scale> {
    dom.scale(input).filter(|scale| !matches!(scale, Scale::Number | Scale::DateAndTime))
}

fn value_as_date(c: &mut Call) -> Outcome {
    let input = c.node()?;
    let scale = scale_of_dates(&c.dom(), input);
    let Some(time) = scale.and_then(|scale| scale.time_of(&c.dom().value(input))) else {
        return Ok(JsValue::null());
    };
    let constructor = c.js.intrinsics().constructors().date().constructor();
    constructor.construct(&[time.into()], None, c.js).map(Into::into)
}

fn set_value_as_date(c: &mut Call) -> Outcome {
    let given = c.arg(0);
    if !given.is_object() && !given.is_null_or_undefined() {
        return Err(c.wrong_argument(0, "object"));
    }
    let scale = scale_of_dates(&c.dom(), c.node()?);
    let scale = scale.ok_or_else(|| does_not_apply(c))?;
    let Some(object) = given.as_object() else { return set_number(c, None) };
    let date = JsDate::from_object(object).map_err(|_| c.wrong_argument(0, "Date"))?;
    let time = date.get_time(c.js)?.as_number();
    set_number(c, time.and_then(|time| scale.number_at(time)))
}

fn step(c: &mut Call, direction: f64) -> Outcome {
    let steps = if c.has(0) { c.long(0)? } else { 1 };
    let step = c.dom().step(c.node()?);
    step.ok_or_else(|| does_not_apply(c))?;
    c.write(|dom, node| dom.step_value(node, f64::from(steps) * direction))
}
