//! Shows form controls in the mirror. Their state is the tree's; Blitz only draws it.

use blitz_dom::{Attribute, NodeId as BlitzId, QualName, local_name, ns};
use jsloop_dom::{Dom, NodeId, STATES};

use super::invalidation::set_attribute;
use super::{Mirror, attribute};
use crate::css::rewriting::{STATE, USUAL_STATES};

/// Whether the element must be built again when this attribute changes.
pub(super) fn is_built_from(dom: &Dom, node: NodeId, name: &QualName) -> bool {
    match name.local {
        local_name!("type") => dom.is_one_of(node, "input"),
        local_name!("value") => {
            dom.is_one_of(node, "input")
                && matches!(dom.input_type(node), "button" | "reset" | "submit")
        }
        local_name!("open") => dom.is_one_of(node, "details"),
        _ => false,
    }
}

fn states(dom: &Dom, node: NodeId) -> String {
    let is_plain = !dom.is_custom_control(node)
        && !dom.is_one_of(
            node,
            "button details dialog fieldset form input optgroup option progress select textarea",
        );
    let applies = |state: &&str| {
        !is_plain
            || matches!(
                *state,
                "defined" | "focus" | "focus-visible" | "focus-within" | "popover-open" | "target"
            )
            || (state.starts_with("read-") && dom.has_attribute(node, "contenteditable"))
    };
    let mark = |state| match (USUAL_STATES.contains(&state), dom.has_state(node, state)) {
        (true, false) => Some(format!("not-{state}")),
        (false, true) => Some(state.to_owned()),
        _ => None,
    };
    let custom =
        dom.control(node).custom_states.iter().filter(|state| !state.contains(char::is_whitespace));
    let custom = custom.map(|state| format!("custom-{state}"));
    STATES.into_iter().filter(applies).filter_map(mark).chain(custom).collect::<Vec<_>>().join(" ")
}

/// Those that the mirror has besides the element's own, or in their place.
pub(super) fn attributes(dom: &Dom, node: NodeId) -> Vec<Attribute> {
    let mut shown = Vec::from_iter(
        Some(states(dom, node)).filter(|it| !it.is_empty()).map(|it| attribute(STATE, it)),
    );
    if dom.is_one_of(node, "select") && dom.is_list_box(node) {
        shown.push(attribute("jsloop-list", ""));
    } else if dom.is_one_of(node, "input") && dom.has_attribute(node, "type") {
        // Blitz makes an editor only for the types that it knows.
        let is_unknown = dom.is_text_field(node)
            && !matches!(
                dom.input_type(node),
                "email" | "number" | "password" | "search" | "tel" | "url"
            );
        let kind = if is_unknown { "text" } else { dom.input_type(node) };
        // In capitals, selectors still match it but Blitz draws nothing, and leaves that to our CSS.
        shown.push(attribute(
            "type",
            if dom.is_checkable(node) { kind.to_ascii_uppercase() } else { kind.into() },
        ));
        match dom.input_type(node) {
            "submit" if !dom.has_attribute(node, "value") => {
                shown.push(attribute("value", "Submit"))
            }
            "reset" if !dom.has_attribute(node, "value") => shown.push(attribute("value", "Reset")),
            _ => {}
        }
    }
    shown
}

/// The custom properties from which `user_agent.css` draws the control.
pub(super) fn style(dom: &Dom, node: NodeId) -> Option<String> {
    let value = match dom.input_type(node) {
        "color" => return Some(format!("--jsloop-color:{}", dom.value(node))),
        "range" => dom.value(node).parse().ok()?,
        "" if dom.is_one_of(node, "progress meter") => {
            dom.number_attribute(node, "value").unwrap_or(0.0)
        }
        "" if dom.is_one_of(node, "textarea") => {
            return Some(format!("--jsloop-size:{}", dom.number_attribute(node, "cols")?));
        }
        "" => return None,
        _ => return Some(format!("--jsloop-size:{}", dom.number_attribute(node, "size")?)),
    };
    let (least, most) = dom.bounds(node);
    Some(format!(
        "--jsloop-fill:{}%",
        (100.0 * (value - least) / (most - least).max(f64::MIN_POSITIVE)).clamp(0.0, 100.0)
    ))
}

/// Returns the node that is to hold the element's children.
pub(super) fn build_control(mirror: &mut Mirror, dom: &Dom, node: NodeId, id: BlitzId) -> BlitzId {
    mirror.stale_fields.extend(dom.is_text_field(node).then_some(node));
    if !dom.is_one_of(node, "select") {
        return id;
    }
    let part = |name: &str| QualName::new(None, ns!(html), name.into());
    if !dom.is_list_box(node) {
        let label = dom.selected_options(node).first().map(|&it| dom.option_text(it));
        mirror.add_part(id, part("jsloop-label"), &(label.unwrap_or_default() + "\u{200b}"));
    }
    mirror.add_part(id, part("jsloop-options"), "")
}

/// The list of the `<select>` that is open. Only the one with the focus can be.
pub(crate) fn open_list(mirror: &Mirror, dom: &Dom) -> Option<BlitzId> {
    let is_open = |&it: &NodeId| dom.is_one_of(it, "select") && dom.has_state(it, "open");
    let select = mirror.counterpart(dom.focused(mirror.document).filter(is_open)?)?;
    mirror.blitz.get_node(select)?.children.last().copied()
}

pub(super) fn show_state(mirror: &mut Mirror, dom: &Dom, node: NodeId) {
    let Some(id) = mirror.counterpart(node).filter(|_| dom.is_element(node)) else { return };
    let Attribute { name, value } = attribute(STATE, states(dom, node));
    if mirror.blitz.get_node(id).and_then(|it| it.attr(name.local.clone())).unwrap_or_default()
        != value
    {
        set_attribute(mirror, id, name, Some(&value));
    }
    mirror.stale_fields.extend(dom.is_text_field(node).then_some(node));
}
