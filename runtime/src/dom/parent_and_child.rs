//! The mixins that several kinds of node share: `ParentNode`, `ChildNode` and their like.

use boa_engine::property::Attribute;
use boa_engine::{JsObject, JsResult, JsSymbol};
use jsloop_dom::{Dom, DomError, NodeData, NodeId, Selectors};
use jsloop_engine::Key;

use super::collections::{Query, html_collection, node_list};
use crate::agent::Scope;
use crate::html::input::focus_fixup::{
    blur_before_emptying, blur_before_insertion, blur_before_removal,
};
use crate::realm::webidl::{Call, Member, Outcome, define, getter, method};
use crate::realm::wrappers::node_of;

/// <https://dom.spec.whatwg.org/#interface-parentnode>
pub(crate) const PARENT_NODE: &[Member] = &[
    getter("children", |c| c.same_object(|c| html_collection(Query::ChildElements(c.node()?), c))),
    getter("firstElementChild", |c| c.read(|dom, node| dom.child_elements(node).next())),
    getter("lastElementChild", |c| {
        c.read(|dom, node| {
            let last = dom[node].last_child?;
            if dom.is_element(last) { Some(last) } else { dom.previous_element_sibling(last) }
        })
    }),
    getter("childElementCount", |c| c.read(|dom, node| dom[node].child_element_count)),
    method("prepend", 0, |c| {
        with_one_node(c, |dom, new, parent| dom.pre_insert(new, parent, dom[parent].first_child))
    }),
    method("append", 0, |c| with_one_node(c, |dom, new, parent| dom.pre_insert(new, parent, None))),
    method("replaceChildren", 0, |c| with_one_node(c, Dom::replace_children)),
    method("querySelector", 1, |c| {
        let selectors = selectors(c)?;
        c.read(|dom, node| selectors.find_in(dom, node).next())
    }),
    method("querySelectorAll", 1, |c| {
        let (selectors, node) = (selectors(c)?, c.node()?);
        let found = {
            let dom = c.dom();
            selectors.find_in(&dom, node).collect()
        };
        node_list(Query::Fixed(found), c)
    }),
];

pub(crate) const NON_ELEMENT_PARENT_NODE: &[Member] = &[method("getElementById", 1, |c| {
    let id = c.string(0)?;
    c.read(|dom, node| dom.element_by_id(node, &id))
})];

/// Of both `Document` and `Element`.
pub(crate) const GET_ELEMENTS_BY: &[Member] = &[
    method("getElementsByTagName", 1, |c| {
        html_collection(Query::TagName(c.node()?, c.string(0)?), c)
    }),
    method("getElementsByTagNameNS", 2, |c| {
        html_collection(Query::NamespacedName(c.node()?, c.nullable_string(0)?, c.string(1)?), c)
    }),
    method("getElementsByClassName", 1, |c| {
        html_collection(Query::Classes(c.node()?, c.string(0)?), c)
    }),
];

pub(crate) const ELEMENT_SIBLINGS: &[Member] = &[
    getter("previousElementSibling", |c| c.read(Dom::previous_element_sibling)),
    getter("nextElementSibling", |c| c.read(Dom::next_element_sibling)),
];

/// <https://dom.spec.whatwg.org/#interface-childnode>
pub(crate) const CHILD_NODE: &[Member] = &[
    method("before", 0, |c| {
        place(
            c,
            |dom, node, given| dom.preceding_siblings(node).find(|it| !given.contains(it)),
            |dom, new, parent, _, previous| {
                let next = previous.map_or(dom[parent].first_child, |it| dom[it].next_sibling);
                dom.pre_insert(new, parent, next)
            },
        )
    }),
    method("after", 0, |c| {
        place(c, viable_next, |dom, new, parent, _, next| dom.pre_insert(new, parent, next))
    }),
    method("replaceWith", 0, |c| {
        place(c, viable_next, |dom, new, parent, node, next| match dom[node].parent {
            Some(it) if it == parent => dom.replace(node, new, parent),
            _ => dom.pre_insert(new, parent, next),
        })
    }),
    method("remove", 0, |c| {
        let node = c.node()?;
        blur_before_removal(c, node)?;
        c.write(Dom::remove)
    }),
];

/// Keeps these short names from hiding a page's globals in handler attributes.
pub(crate) fn make_unscopable(_: &mut Scope, prototype: &JsObject) -> JsResult<()> {
    let names = JsObject::with_null_proto();
    for name in ["after", "append", "before", "prepend", "remove", "replaceChildren", "replaceWith"]
    {
        define(&names, Key(name), true, Attribute::all());
    }
    define(prototype, JsSymbol::unscopables(), names, Attribute::CONFIGURABLE);
    Ok(())
}

pub(crate) fn selectors(c: &mut Call) -> JsResult<Selectors> {
    let text = c.string(0)?;
    c.or_throw(Selectors::parse(&text))
}

fn viable_next(dom: &Dom, node: NodeId, given: &[NodeId]) -> Option<NodeId> {
    dom.following_siblings(node).find(|it| !given.contains(it))
}

/// Finds a sibling that is not among the arguments before they are moved, then inserts by it.
fn place(
    c: &mut Call,
    find_sibling: fn(&Dom, NodeId, &[NodeId]) -> Option<NodeId>,
    insert: impl FnOnce(&mut Dom, NodeId, NodeId, NodeId, Option<NodeId>) -> Result<(), DomError>,
) -> Outcome {
    let (nodes, this) = (argument_nodes(c)?, c.node()?);
    let Some(parent) = c.dom()[this].parent else { return c.ret(()) };
    nodes.iter().try_for_each(|&node| blur_before_insertion(c, node, parent, None))?;
    if c.member == "replaceWith" {
        blur_before_removal(c, this)?;
    }
    c.write(|dom, node| {
        let Some(parent) = dom[node].parent else { return Ok(()) };
        let sibling = find_sibling(dom, node, &nodes);
        let new = gather(dom, dom[node].document, &nodes)?;
        insert(dom, new, parent, node, sibling)
    })
}

/// Strings become text nodes.
fn argument_nodes(c: &mut Call) -> JsResult<Vec<NodeId>> {
    let document = c.dom()[c.node()?].document;
    let args = c.args;
    let convert = |index: usize| match node_of(&args[index]) {
        Some(node) => Ok(node),
        None => c.string(index).map(|text| c.dom_mut().create(document, NodeData::Text(text))),
    };
    (0..args.len()).map(convert).collect()
}

/// <https://dom.spec.whatwg.org/#convert-nodes-into-a-node>
fn gather(dom: &mut Dom, document: NodeId, nodes: &[NodeId]) -> Result<NodeId, DomError> {
    if let [only] = nodes {
        return Ok(*only);
    }
    let fragment = dom.create_fragment(document);
    nodes.iter().try_for_each(|&node| dom.pre_insert(node, fragment, None))?;
    Ok(fragment)
}

/// Makes one node of the arguments, for `insert` to put in this one.
fn with_one_node(
    c: &mut Call,
    insert: fn(&mut Dom, NodeId, NodeId) -> Result<(), DomError>,
) -> Outcome {
    let (nodes, this) = (argument_nodes(c)?, c.node()?);
    nodes.iter().try_for_each(|&node| blur_before_insertion(c, node, this, None))?;
    if c.member == "replaceChildren" {
        blur_before_emptying(c, this);
    }
    c.write(|dom, parent| {
        let new = gather(dom, dom[parent].document, &nodes)?;
        insert(dom, new, parent)
    })
}
