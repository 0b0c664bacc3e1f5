//! The attributes for editing and dragging. Most have a default that depends on the element.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#editing-2>

use jsloop_dom::{Dom, NodeId};

use crate::html::elements::reflect;
use crate::html::elements::reflect::keyword;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter};

const EDITABLE: [&str; 3] = ["true", "false", "plaintext-only"];

pub(crate) const MEMBERS: &[Member] = &[
    attribute(
        "contentEditable",
        |c| c.read(|dom, node| state(dom, node, "contenteditable", &EDITABLE).unwrap_or("inherit")),
        set_content_editable,
    ),
    getter("isContentEditable", |c| c.read(Dom::is_editable_content)),
    attribute("draggable", |c| c.read(is_draggable), |c| set_either(c, "true", "false")),
    attribute(
        "spellcheck",
        |c| {
            c.read(|dom, node| {
                inherited(dom, node, "spellcheck", &["true", "false"]) != Some("false")
            })
        },
        |c| set_either(c, "true", "false"),
    ),
    attribute(
        "translate",
        |c| c.read(|dom, node| inherited(dom, node, "translate", &["yes", "no"]) != Some("no")),
        |c| set_either(c, "yes", "no"),
    ),
    reflect::string("autocapitalize"),
    keyword!("enterKeyHint", "enter done go next previous search send", ""),
    keyword!("inputMode", "none text tel url email numeric decimal search", ""),
];

/// An empty value means the first keyword.
fn state(dom: &Dom, node: NodeId, name: &str, keywords: &[&'static str]) -> Option<&'static str> {
    let value = dom.attribute(node, name)?;
    keywords.iter().copied().find(|it| value.is_empty() || it.eq_ignore_ascii_case(value))
}

fn inherited(
    dom: &Dom,
    node: NodeId,
    name: &str,
    keywords: &[&'static str],
) -> Option<&'static str> {
    dom.inclusive_ancestors(node).find_map(|it| state(dom, it, name, keywords))
}

pub(crate) fn is_draggable(dom: &Dom, node: NodeId) -> bool {
    match dom.attribute(node, "draggable").map(str::to_ascii_lowercase).as_deref() {
        Some("true") => true,
        Some("false") => false,
        _ => {
            dom.is_one_of(node, "img")
                || (dom.is_one_of(node, "a") && dom.has_attribute(node, "href"))
        }
    }
}

fn set_either(c: &mut Call, yes: &str, no: &str) -> Outcome {
    reflect::set(Some(if c.boolean(0) { yes } else { no }.into()), c)
}

fn set_content_editable(c: &mut Call) -> Outcome {
    let value = c.string(0)?.to_ascii_lowercase();
    if value != "inherit" && !EDITABLE.contains(&value.as_str()) {
        let message = format!("'{value}' is not 'true', 'false', 'plaintext-only' or 'inherit'.");
        return Err(c.dom_exception("SyntaxError", message));
    }
    reflect::set(Some(value).filter(|it| it != "inherit"), c)
}
