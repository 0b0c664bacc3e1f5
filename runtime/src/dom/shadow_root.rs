//! <https://dom.spec.whatwg.org/#interface-shadowroot>

use boa_engine::JsResult;
use jsloop_dom::{Dom, NodeId, parse_fragment};

use super::document::DOCUMENT_FRAGMENT;
use crate::html::elements::reflect;
use crate::html::input::focus_fixup::blur_before_emptying;
use crate::html::rendering::geometry::ELEMENT_FROM_POINT;
use crate::html::rendering::style_sheets::restyle;
use crate::html::scripting::event_handlers::handler;
use crate::realm::webidl::{
    Call, Dictionary, Interface, Member, Outcome, attribute, getter, method,
};

pub(crate) static SHADOW_ROOT: Interface = Interface::new(
    "ShadowRoot",
    &[
        DOCUMENT_OR_SHADOW_ROOT,
        ELEMENT_FROM_POINT,
        &[
            handler("onslotchange"),
            getter("host", |c| c.read(Dom::shadow_host)),
            getter("delegatesFocus", |c| {
                c.read(|dom, root| dom.shadow_host(root).is_some_and(|it| dom.delegates_focus(it)))
            }),
            getter("mode", |c| {
                c.read(|dom, root| {
                    if open_root(dom, dom.shadow_host(root)).is_some() { "open" } else { "closed" }
                })
            }),
            attribute(
                "innerHTML",
                |c| c.read(Dom::inner_html),
                |c| {
                    let (markup, root) = (c.string_or_null(0)?, c.node()?);
                    let host = c.dom().shadow_host(root).unwrap_or(root);
                    let fragment = parse_fragment(&c.agent.dom, host, &markup);
                    blur_before_emptying(c, root);
                    c.write(|dom, root| dom.replace_all(Some(fragment), root))
                },
            ),
        ],
    ],
)
.extends(&DOCUMENT_FRAGMENT);

pub(crate) const DOCUMENT_OR_SHADOW_ROOT: &[Member] = &[getter("activeElement", |c| {
    c.read(|dom, root| {
        let focused = dom
            .focused(dom[root].document)
            .map(|it| dom.retarget(it, Some(root)))
            .filter(|&it| dom.root(it) == root);
        focused.or_else(|| dom.body(root))
    })
})];

fn open_root(dom: &Dom, host: Option<NodeId>) -> Option<NodeId> {
    Some(dom.element(host?)?.shadow_root.filter(|it| it.is_open)?.root)
}

pub(crate) const SLOTTABLE: &[Member] = &[getter("assignedSlot", |c| {
    c.read(|dom, node| open_root(dom, dom[node].parent).and(dom.assigned_slot(node)))
})];

pub(crate) const SHADOW_HOST: &[Member] = &[
    reflect::string("slot"),
    getter("shadowRoot", |c| c.read(|dom, node| open_root(dom, Some(node)))),
    method("attachShadow", 1, |c| {
        let options = c.dictionary(0)?;
        note_shadow_options(c, &options)?;
        let delegates_focus = options.flag(c, "delegatesFocus")?;
        let mode = options.get(c, "mode")?.unwrap_or_default();
        let is_open = match c.string_of(&mode)?.as_str() {
            "open" => true,
            "closed" => false,
            _ => return Err(c.error("'mode' must be 'open' or 'closed'")),
        };
        restyle(c);
        c.write(|dom, node| {
            let root = dom.attach_shadow(node, is_open);
            root.inspect(|_| dom.set_delegates_focus(node, delegates_focus))
        })
    }),
];

fn note_shadow_options(c: &mut Call, options: &Dictionary) -> JsResult<()> {
    if options.flag(c, "clonable")? {
        c.note_lack("a shadow root with clonable");
    }
    let assignment = options.get(c, "slotAssignment")?.unwrap_or_default();
    if c.string_of(&assignment)? == "manual" {
        c.note_lack("manual slot assignment");
    }
    Ok(())
}

pub(crate) const SLOT: &[Member] = &[
    reflect::string("name"),
    method("assignedNodes", 0, assigned),
    method("assignedElements", 0, assigned),
];

fn assigned(c: &mut Call) -> Outcome {
    let (flattens, takes_text) =
        (c.dictionary(0)?.flag(c, "flatten")?, c.member == "assignedNodes");
    c.read(|dom, slot| {
        let is_slot = |node| dom.is_one_of(node, "slot") && dom.is_in_shadow_tree(node);
        let (mut found, mut rest) =
            (Vec::new(), if flattens { vec![slot] } else { dom.assigned_nodes(slot) });
        while let Some(node) = rest.pop() {
            if flattens && is_slot(node) {
                rest.extend(dom.flat_children(node));
            } else if node != slot && (dom.is_element(node) || (takes_text && dom.is_text(node))) {
                found.push(node);
            }
        }
        found.reverse();
        found
    })
}
