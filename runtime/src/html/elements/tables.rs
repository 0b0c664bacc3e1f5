//! <https://html.spec.whatwg.org/multipage/tables.html>

use jsloop_dom::{Dom, DomError, NodeId};

use super::reflect::number;
use crate::dom::collections::{Query, html_collection};
use crate::html::input::focus_fixup::blur_before_removal;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter, method};

/// The tag of a part of a table, and the tags that come after it.
type Part = (&'static str, &'static str);

const CAPTION: Part = ("caption", "colgroup thead tbody tr tfoot");
const HEAD: Part = ("thead", "tbody tr tfoot");
const FOOT: Part = ("tfoot", "");

pub(crate) const TABLE: &[Member] = &[
    attribute("caption", |c| get_part(c, CAPTION), |c| set_part(c, CAPTION)),
    attribute("tHead", |c| get_part(c, HEAD), |c| set_part(c, HEAD)),
    attribute("tFoot", |c| get_part(c, FOOT), |c| set_part(c, FOOT)),
    getter("tBodies", |c| {
        c.same_object(|c| {
            html_collection(Query::Structural(c.node()?, |dom, it| children(dom, it, "tbody")), c)
        })
    }),
    method("createCaption", 0, |c| c.write(|dom, node| part(dom, node, CAPTION))),
    method("createTHead", 0, |c| c.write(|dom, node| part(dom, node, HEAD))),
    method("createTFoot", 0, |c| c.write(|dom, node| part(dom, node, FOOT))),
    method("deleteCaption", 0, |c| replace_part(c, CAPTION, None)),
    method("deleteTHead", 0, |c| replace_part(c, HEAD, None)),
    method("deleteTFoot", 0, |c| replace_part(c, FOOT, None)),
    method("createTBody", 0, |c| {
        c.write(|dom, node| add(dom, node, "tbody", children(dom, node, "tfoot").first().copied()))
    }),
];

/// Of a table and of its sections.
pub(crate) const ROWS: &[Member] =
    &[getter("rows", list), method("insertRow", 0, insert), method("deleteRow", 1, delete)];

pub(crate) const ROW: &[Member] = &[
    getter("cells", list),
    method("insertCell", 0, insert),
    method("deleteCell", 1, delete),
    getter("rowIndex", |c| {
        c.read(|dom, node| {
            index(dom, dom.inclusive_ancestors(node).find(|&it| dom.is_one_of(it, "table")), node)
        })
    }),
    getter("sectionRowIndex", |c| c.read(|dom, node| index(dom, dom[node].parent, node))),
];

pub(crate) const CELL: &[Member] = &[
    number::<1>("colSpan"),
    number::<1>("rowSpan"),
    getter("cellIndex", |c| c.read(|dom, node| index(dom, dom[node].parent, node))),
];

fn children(dom: &Dom, parent: NodeId, tags: &str) -> Vec<NodeId> {
    dom.children(parent).filter(|&it| dom.is_one_of(it, tags)).collect()
}

/// A row's cells, or anything else's rows.
fn items(dom: &Dom, node: NodeId) -> Vec<NodeId> {
    if dom.is_one_of(node, "tr") {
        return children(dom, node, "td th");
    }
    let groups =
        ["thead", "tbody tr", "tfoot"].into_iter().flat_map(|tags| children(dom, node, tags));
    groups
        .flat_map(|it| if dom.is_one_of(it, "tr") { vec![it] } else { children(dom, it, "tr") })
        .collect()
}

fn index(dom: &Dom, holder: Option<NodeId>, item: NodeId) -> i32 {
    holder
        .and_then(|it| items(dom, it).iter().position(|&it| it == item))
        .map_or(-1, |it| it as i32)
}

fn add(dom: &mut Dom, parent: NodeId, tag: &str, before: Option<NodeId>) -> NodeId {
    let new = dom.create_html_element(dom[parent].document, tag.into());
    dom.insert(new, parent, before);
    new
}

fn part(dom: &mut Dom, table: NodeId, (tag, later_tags): Part) -> NodeId {
    let before = children(dom, table, later_tags).first().copied();
    children(dom, table, tag).first().copied().unwrap_or_else(|| add(dom, table, tag, before))
}

fn get_part(c: &mut Call, (tag, _): Part) -> Outcome {
    c.read(|dom, table| children(dom, table, tag).first().copied())
}

fn set_part(c: &mut Call, part: Part) -> Outcome {
    let new = c.nullable_node_arg(0)?;
    if new.is_some_and(|it| !c.dom().is_one_of(it, part.0)) {
        return Err(c.dom_exception("HierarchyRequestError", format!("It is not a {}.", part.0)));
    }
    replace_part(c, part, new)
}

fn replace_part(c: &mut Call, (tag, later_tags): Part, new: Option<NodeId>) -> Outcome {
    let old = children(&c.dom(), c.node()?, tag).first().copied();
    old.into_iter().chain(new).try_for_each(|it| blur_before_removal(c, it))?;
    c.write(|dom, table| {
        children(dom, table, tag).into_iter().take(1).for_each(|old| dom.remove(old));
        let before = children(dom, table, later_tags).first().copied();
        new.map(|new| dom.pre_insert(new, table, before))
    })
}

fn list(c: &mut Call) -> Outcome {
    c.same_object(|c| html_collection(Query::Structural(c.node()?, items), c))
}

fn out_of_range(index: i32) -> DomError {
    DomError::new("IndexSizeError", format!("The index {index} is out of range."))
}

fn insert(c: &mut Call) -> Outcome {
    let index = if c.has(0) { c.long(0)? } else { -1 };
    c.write(|dom, node| {
        let items = items(dom, node);
        if !(-1..=items.len() as i32).contains(&index) {
            return Err(out_of_range(index));
        }
        let before = items.get(index as usize).copied();
        let parent = match before.or(items.last().copied()).and_then(|it| dom[it].parent) {
            None if dom.is_one_of(node, "table") => part(dom, node, ("tbody", "")),
            parent => parent.unwrap_or(node),
        };
        Ok(add(dom, parent, if dom.is_one_of(node, "tr") { "td" } else { "tr" }, before))
    })
}

fn delete(c: &mut Call) -> Outcome {
    let index = c.long(0)?;
    let items = items(&c.dom(), c.node()?);
    let found = match index {
        -1 => Ok(items.last()),
        _ => items.get(index as usize).map(Some).ok_or_else(|| out_of_range(index)),
    };
    if let Some(&item) = c.or_throw(found)? {
        blur_before_removal(c, item)?;
        c.mutate(|dom| dom.remove(item));
    }
    c.ret(())
}
