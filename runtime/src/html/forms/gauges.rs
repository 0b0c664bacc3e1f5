//! `<progress>` and `<meter>`.
//!
//! <https://html.spec.whatwg.org/multipage/form-elements.html#the-progress-element>

use boa_engine::JsResult;
use jsloop_dom::{Dom, NodeId, format_number};

use super::controls::LABELS;
use crate::html::elements::reflect;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter};

pub(crate) const PROGRESS: &[Member] = &[
    LABELS,
    attribute("value", |c| c.read(value), set_number),
    attribute(
        "max",
        |c| c.read(|dom, node| dom.bounds(node).1),
        |c| match finite_number(c)? {
            most if most > 0.0 => reflect::set(Some(format_number(most)), c),
            _ => c.ret(()),
        },
    ),
    getter("position", |c| {
        c.read(|dom, node| {
            let is_determinate = dom.has_attribute(node, "value");
            if is_determinate { value(dom, node) / dom.bounds(node).1 } else { -1.0 }
        })
    }),
];

pub(crate) const METER: &[Member] = &[
    LABELS,
    attribute("value", |c| c.read(value), set_number),
    attribute("min", |c| c.read(|dom, node| dom.bounds(node).0), set_number),
    attribute("max", |c| c.read(|dom, node| dom.bounds(node).1), set_number),
    attribute("low", |c| c.read(low), set_number),
    attribute("high", |c| c.read(high), set_number),
    attribute("optimum", |c| c.read(optimum), set_number),
];

fn within_bounds(dom: &Dom, node: NodeId, attribute: &str, default: f64) -> f64 {
    let (least, most) = dom.bounds(node);
    dom.number_attribute(node, attribute).unwrap_or(default).clamp(least, most)
}

fn value(dom: &Dom, node: NodeId) -> f64 {
    within_bounds(dom, node, "value", 0.0)
}

fn low(dom: &Dom, node: NodeId) -> f64 {
    within_bounds(dom, node, "low", f64::MIN)
}

fn high(dom: &Dom, node: NodeId) -> f64 {
    within_bounds(dom, node, "high", f64::MAX).max(low(dom, node))
}

fn optimum(dom: &Dom, node: NodeId) -> f64 {
    let (least, most) = dom.bounds(node);
    within_bounds(dom, node, "optimum", least.midpoint(most))
}

fn finite_number(c: &mut Call) -> JsResult<f64> {
    Some(c.double(0)?).filter(|it| it.is_finite()).ok_or_else(|| c.error("the value is not finite"))
}

fn set_number(c: &mut Call) -> Outcome {
    reflect::set(Some(format_number(finite_number(c)?)), c)
}
