//! <https://dom.spec.whatwg.org/#interface-shadowroot>

use boa_engine::JsResult;
use jsloop_dom::{Dom, DomError, NodeId, ShadowRootInit};

use super::document::DOCUMENT_FRAGMENT;
use crate::html::documents::markup::INNER_MARKUP;
use crate::html::elements::reflect;
use crate::html::rendering::geometry::ELEMENT_FROM_POINT;
use crate::html::rendering::style_sheets::restyle;
use crate::html::scripting::event_handlers::handler;
use crate::realm::webidl::{Call, Dictionary, Interface, Member, Outcome, ToJs, getter, method};

pub(crate) static SHADOW_ROOT: Interface = Interface::new(
    "ShadowRoot",
    &[
        DOCUMENT_OR_SHADOW_ROOT,
        ELEMENT_FROM_POINT,
        INNER_MARKUP,
        &[
            handler("onslotchange"),
            getter("host", |c| c.read(Dom::shadow_host)),
            getter("mode", |c| read_init(c, |init| if init.is_open { "open" } else { "closed" })),
            getter("clonable", |c| read_init(c, |init| init.is_clonable)),
            getter("delegatesFocus", |c| read_init(c, |init| init.delegates_focus)),
            getter("serializable", |c| read_init(c, |init| init.is_serializable)),
            getter("slotAssignment", |c| {
                read_init(c, |init| if init.is_manual { "manual" } else { "named" })
            }),
        ],
    ],
)
.extends(&DOCUMENT_FRAGMENT);

fn read_init<T: ToJs>(c: &mut Call, read: fn(ShadowRootInit) -> T) -> Outcome {
    c.read(|dom, root| dom.shadow_init(root).map(read))
}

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
    Some(dom.element(host?)?.shadow_root.filter(|it| it.init.is_open)?.root)
}

pub(crate) const SLOTTABLE: &[Member] = &[getter("assignedSlot", |c| {
    c.read(|dom, node| open_root(dom, dom[node].parent).and(dom.assigned_slot(node)))
})];

pub(crate) const SHADOW_HOST: &[Member] = &[
    reflect::string("slot"),
    getter("shadowRoot", |c| c.read(|dom, node| open_root(dom, Some(node)))),
    method("attachShadow", 1, |c| {
        let init = shadow_root_init(c)?;
        restyle(c);
        let preamble = c.preamble();
        c.write(|dom, node| {
            let attached = dom.attach_shadow(node, init);
            attached.map_err(|error| DomError::new(error.name, preamble + &error.message))
        })
    }),
];

fn shadow_root_init(c: &mut Call) -> JsResult<ShadowRootInit> {
    let options = c.dictionary(0)?;
    Ok(ShadowRootInit {
        is_clonable: options.flag(c, "clonable")?,
        delegates_focus: options.flag(c, "delegatesFocus")?,
        is_open: is_first_of(c, &options, "mode", ["open", "closed"])?
            .ok_or_else(|| c.error("'mode' is required"))?,
        is_serializable: options.flag(c, "serializable")?,
        is_manual: is_first_of(c, &options, "slotAssignment", ["manual", "named"])? == Some(true),
        is_declarative: false,
    })
}

/// Reads a member whose type is an enumeration of two values.
fn is_first_of(
    c: &mut Call,
    options: &Dictionary,
    name: &str,
    [first, second]: [&str; 2],
) -> JsResult<Option<bool>> {
    let Some(value) = options.get(c, name)? else { return Ok(None) };
    match c.string_of(&value)? {
        value if value == first || value == second => Ok(Some(value == first)),
        _ => Err(c.error(&format!("'{name}' must be '{first}' or '{second}'"))),
    }
}

pub(crate) const SLOT: &[Member] = &[
    reflect::string("name"),
    method("assignedNodes", 0, assigned),
    method("assignedElements", 0, assigned),
    method("assign", 0, |c| {
        let slottable = |index| {
            let node = c.node_arg(index).ok();
            let node = node.filter(|&node| c.dom().is_element(node) || c.dom().is_text(node));
            node.ok_or_else(|| c.wrong_argument(index, "(Element or Text)"))
        };
        let nodes = (0..c.args.len()).map(slottable).collect::<JsResult<_>>()?;
        c.write(|dom, slot| dom.assign_to_slot(slot, nodes))
    }),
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
