//! <https://dom.spec.whatwg.org/#interface-node>

use jsloop_dom::{Dom, DomError, NodeData, NodeId, ns, qualified_name};

use super::collections::{Query, node_list};
use super::event_target::EVENT_TARGET;
use super::other_documents::parsed_url;
use crate::html::input::focus_fixup::{
    blur_before_emptying, blur_before_insertion, blur_before_removal,
};
use crate::realm::urls::{base_of, base_url};
use crate::realm::webidl::{Call, Interface, Member, Outcome, attribute, constant, getter, method};

const DISCONNECTED: u32 = 1;
const PRECEDING: u32 = 2;
const FOLLOWING: u32 = 4;
const CONTAINS: u32 = 8;
const CONTAINED_BY: u32 = 16;
const IMPLEMENTATION_SPECIFIC: u32 = 32;

pub(crate) static NODE: Interface =
    Interface::new("Node", &[CONSTANTS, MEMBERS]).extends(&EVENT_TARGET);

const CONSTANTS: &[Member] = &[
    constant("ELEMENT_NODE", 1),
    constant("ATTRIBUTE_NODE", 2),
    constant("TEXT_NODE", 3),
    constant("CDATA_SECTION_NODE", 4),
    constant("ENTITY_REFERENCE_NODE", 5),
    constant("ENTITY_NODE", 6),
    constant("PROCESSING_INSTRUCTION_NODE", 7),
    constant("COMMENT_NODE", 8),
    constant("DOCUMENT_NODE", 9),
    constant("DOCUMENT_TYPE_NODE", 10),
    constant("DOCUMENT_FRAGMENT_NODE", 11),
    constant("NOTATION_NODE", 12),
    constant("DOCUMENT_POSITION_DISCONNECTED", DISCONNECTED),
    constant("DOCUMENT_POSITION_PRECEDING", PRECEDING),
    constant("DOCUMENT_POSITION_FOLLOWING", FOLLOWING),
    constant("DOCUMENT_POSITION_CONTAINS", CONTAINS),
    constant("DOCUMENT_POSITION_CONTAINED_BY", CONTAINED_BY),
    constant("DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC", IMPLEMENTATION_SPECIFIC),
];

const MEMBERS: &[Member] = &[
    getter("nodeType", |c| c.read(node_type)),
    getter("nodeName", |c| c.read(node_name)),
    getter("baseURI", |c| {
        let document = c.dom()[c.node()?].document;
        let parsed = parsed_url(c, document).map(|url| base_of(&c.dom(), Some(document), url));
        c.ret(parsed.unwrap_or_else(|| base_url(c)).to_string())
    }),
    getter("isConnected", |c| c.read(|dom, node| dom[node].connected)),
    getter("ownerDocument", |c| {
        c.read(|dom, node| Some(dom[node].document).filter(|&it| it != node))
    }),
    getter("parentNode", |c| c.read(|dom, node| dom[node].parent)),
    getter("parentElement", |c| c.read(Dom::parent_element)),
    getter("firstChild", |c| c.read(|dom, node| dom[node].first_child)),
    getter("lastChild", |c| c.read(|dom, node| dom[node].last_child)),
    getter("previousSibling", |c| c.read(|dom, node| dom[node].previous_sibling)),
    getter("nextSibling", |c| c.read(|dom, node| dom[node].next_sibling)),
    getter("childNodes", |c| c.same_object(|c| node_list(Query::Children(c.node()?), c))),
    attribute(
        "nodeValue",
        |c| c.read(|dom, node| has_value(dom, node).then(|| dom.text_content(node))),
        |c| {
            let text = c.nullable_string(0)?;
            c.write(|dom, node| has_value(dom, node).then(|| dom.set_text_content(node, text)))
        },
    ),
    attribute(
        "textContent",
        |c| c.read(Dom::text_content),
        |c| {
            let text = c.nullable_string(0)?;
            let node = c.node()?;
            blur_before_emptying(c, node);
            c.write(|dom, node| dom.set_text_content(node, text))
        },
    ),
    method("getRootNode", 0, |c| match c.dictionary(0)?.flag(c, "composed")? {
        true => c.read(|dom, node| dom.shadow_including_ancestors(node).last()),
        false => c.read(Dom::root),
    }),
    method("hasChildNodes", 0, |c| c.read(|dom, node| dom[node].first_child.is_some())),
    method("normalize", 0, |c| c.write(Dom::normalize)),
    method("cloneNode", 0, |c| {
        let deep = c.boolean(0);
        c.write(|dom, node| clone_unless_shadow_root(dom, node, dom[node].document, deep))
    }),
    method("lookupNamespaceURI", 1, |c| {
        let prefix = c.nullable_string(0)?;
        c.read(|dom, node| {
            let has_element = dom.inclusive_ancestors(node).any(|it| dom.is_element(it))
                || (dom[node].document == node && dom.document_element(node).is_some());
            let fixed =
                [("xml", ns!(xml)), ("xmlns", ns!(xmlns))].into_iter().filter(|_| has_element);
            fixed
                .map(|(prefix, namespace)| (prefix.to_owned(), namespace.to_string()))
                .chain(dom.namespaces_at(node))
                .find(|it| it.0 == prefix)
                .map(|it| it.1)
                .filter(|it| !it.is_empty())
        })
    }),
    method("lookupPrefix", 1, |c| {
        let namespace = c.nullable_string(0)?;
        c.read(|dom, node| {
            dom.namespaces_at(node)
                .into_iter()
                .find(|it| it.1 == namespace && !it.0.is_empty())
                .map(|it| it.0)
        })
    }),
    method("isDefaultNamespace", 1, |c| {
        let namespace = c.nullable_string(0)?;
        c.read(|dom, node| {
            dom.namespaces_at(node).into_iter().find(|it| it.0.is_empty()).unwrap_or_default().1
                == namespace
        })
    }),
    method("isEqualNode", 1, |c| relation(c, Dom::is_equal)),
    method("isSameNode", 1, |c| relation(c, |_, node, other| node == other)),
    method("contains", 1, |c| relation(c, Dom::contains)),
    method("compareDocumentPosition", 1, |c| {
        let other = c.node_arg(0)?;
        c.read(|dom, node| document_position(dom, node, other))
    }),
    method("appendChild", 1, |c| insert(c, None)),
    method("insertBefore", 2, |c| insert(c, c.nullable_node_arg(1)?)),
    method("replaceChild", 2, |c| {
        let (node, child) = (c.node_arg(0)?, c.node_arg(1)?);
        let parent = c.node()?;
        blur_before_insertion(c, node, parent, Some(child))?;
        if c.dom().has_focus_within(child) && c.dom().may_insert(node, parent, Some(child)) {
            blur_before_removal(c, child)?;
        }
        c.write(|dom, parent| dom.replace(child, node, parent).map(|()| child))
    }),
    method("removeChild", 1, |c| {
        let child = c.node_arg(0)?;
        if c.dom()[child].parent == Some(c.node()?) {
            blur_before_removal(c, child)?;
        }
        c.write(|dom, parent| dom.pre_remove(child, parent).map(|()| child))
    }),
];

pub(super) fn clone_unless_shadow_root(
    dom: &mut Dom,
    node: NodeId,
    document: NodeId,
    deep: bool,
) -> Result<NodeId, DomError> {
    match dom.shadow_host(node) {
        Some(_) => Err(DomError::new("NotSupportedError", "ShadowRoot nodes are not clonable.")),
        None => Ok(dom.clone_node(node, document, deep)),
    }
}

fn insert(c: &mut Call, before: Option<NodeId>) -> Outcome {
    let (parent, node) = (c.node()?, c.node_arg(0)?);
    blur_before_insertion(c, node, parent, before)?;
    c.write(|dom, parent| dom.pre_insert(node, parent, before).map(|()| node))
}

fn relation(c: &mut Call, holds: fn(&Dom, NodeId, NodeId) -> bool) -> Outcome {
    let other = c.nullable_node_arg(0)?;
    c.read(|dom, node| other.is_some_and(|other| holds(dom, node, other)))
}

fn has_value(dom: &Dom, node: NodeId) -> bool {
    dom.data(node).is_some() || dom.attr(node).is_some()
}

pub(crate) fn node_type(dom: &Dom, node: NodeId) -> u32 {
    match dom[node].data {
        NodeData::Element(_) => 1,
        NodeData::Attr { .. } => 2,
        NodeData::Text(_) => 3 + u32::from(dom[node].is_cdata),
        NodeData::ProcessingInstruction { .. } => 7,
        NodeData::Comment(_) => 8,
        NodeData::Document { .. } => 9,
        NodeData::Doctype { .. } => 10,
        NodeData::Fragment { .. } => 11,
    }
}

pub(crate) fn node_name(dom: &Dom, node: NodeId) -> String {
    match &dom[node].data {
        NodeData::Element(element) if element.is_html() && !dom.is_in_xml_document(node) => {
            qualified_name(&element.name).to_ascii_uppercase()
        }
        NodeData::Element(element) => qualified_name(&element.name).into_owned(),
        NodeData::Attr { attribute, .. } => qualified_name(&attribute.name).into_owned(),
        NodeData::Text(_) if dom[node].is_cdata => "#cdata-section".into(),
        NodeData::Text(_) => "#text".into(),
        NodeData::Comment(_) => "#comment".into(),
        NodeData::Document { .. } => "#document".into(),
        NodeData::Fragment { .. } => "#document-fragment".into(),
        NodeData::ProcessingInstruction { target, .. } => target.to_string(),
        NodeData::Doctype { name, .. } => name.clone(),
    }
}

/// <https://dom.spec.whatwg.org/#dom-node-comparedocumentposition>
fn document_position(dom: &Dom, node: NodeId, other: NodeId) -> u32 {
    let order = if dom.tree_order(other, node).is_lt() { PRECEDING } else { FOLLOWING };
    if node == other {
        0
    } else if dom.root(node) != dom.root(other) {
        order | DISCONNECTED | IMPLEMENTATION_SPECIFIC
    } else if dom.contains(other, node) {
        order | CONTAINS
    } else if dom.contains(node, other) {
        order | CONTAINED_BY
    } else {
        order
    }
}
