//! <https://dom.spec.whatwg.org/#interface-element>

use jsloop_dom::{Dom, DomError, NodeData, NodeId};

use super::attr::{ELEMENT_ATTRIBUTES, NAME_PARTS};
use super::node::{NODE, node_name};
use super::parent_and_child::{
    CHILD_NODE, ELEMENT_SIBLINGS, GET_ELEMENTS_BY, PARENT_NODE, make_unscopable, selectors,
};
use super::shadow_root::{SHADOW_HOST, SLOTTABLE};
use crate::html::documents::markup::{INNER_MARKUP, MARKUP};
use crate::html::elements::reflect;
use crate::html::input::focus_fixup::blur_before_removal;
use crate::html::input::pointer_capture::POINTER_CAPTURE;
use crate::html::rendering::geometry::ELEMENT_GEOMETRY;
use crate::realm::webidl::{Call, Interface, Member, Outcome, getter, method};

pub(crate) static ELEMENT: Interface = Interface::new(
    "Element",
    &[
        MEMBERS,
        NAME_PARTS,
        ELEMENT_ATTRIBUTES,
        PARENT_NODE,
        GET_ELEMENTS_BY,
        reflect::ARIA,
        CHILD_NODE,
        ELEMENT_SIBLINGS,
        INNER_MARKUP,
        MARKUP,
        SHADOW_HOST,
        SLOTTABLE,
        ELEMENT_GEOMETRY,
        POINTER_CAPTURE,
    ],
)
.extends(&NODE)
.finish(make_unscopable);

const MEMBERS: &[Member] = &[
    getter("tagName", |c| c.read(node_name)),
    reflect::string("id"),
    reflect::string("className"),
    reflect::tokens("classList"),
    reflect::tokens("part"),
    method("closest", 1, |c| {
        let selectors = selectors(c)?;
        c.read(|dom, node| selectors.filter(dom, node, dom.inclusive_ancestors(node)).next())
    }),
    reflect::nullable("role"),
    method("matches", 1, matches),
    method("webkitMatchesSelector", 1, matches),
    method("insertAdjacentElement", 2, |c| {
        let (position, new) = (c.string(0)?, c.node_arg(1)?);
        if !c.dom().is_element(new) {
            return Err(c.wrong_argument(1, "Element"));
        }
        blur_before_removal(c, new)?;
        c.write(|dom, node| insert_adjacent(dom, node, &position, new))
    }),
    method("insertAdjacentText", 2, |c| {
        let (position, text) = (c.string(0)?, c.string(1)?);
        c.write(|dom, node| {
            let new = dom.create(dom[node].document, NodeData::Text(text));
            insert_adjacent(dom, node, &position, new).map(drop)
        })
    }),
];

fn matches(c: &mut Call) -> Outcome {
    let selectors = selectors(c)?;
    c.read(|dom, node| selectors.filter(dom, node, std::iter::once(node)).next().is_some())
}

/// <https://dom.spec.whatwg.org/#insert-adjacent>
pub(crate) fn insert_adjacent(
    dom: &mut Dom,
    element: NodeId,
    position: &str,
    new: NodeId,
) -> Result<Option<NodeId>, DomError> {
    let (parent, next) = match position.to_ascii_lowercase().as_str() {
        "beforebegin" => (dom[element].parent, Some(element)),
        "afterbegin" => (Some(element), dom[element].first_child),
        "beforeend" => (Some(element), None),
        "afterend" => (dom[element].parent, dom[element].next_sibling),
        _ => {
            let message =
                format!("'{position}' is not beforebegin, afterbegin, beforeend or afterend.");
            return Err(DomError::new("SyntaxError", message));
        }
    };
    parent.map(|parent| dom.pre_insert(new, parent, next).map(|()| new)).transpose()
}
