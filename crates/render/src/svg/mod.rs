//! Inline SVG. Its shapes are styled with the rest of the page, and then written out with their
//! computed values for usvg, which gives them their geometry.

mod markup;
pub(crate) mod pictures;
pub(crate) mod smil;
mod styles;

use jsloop_dom::{Dom, Element, NodeId};

use crate::css::unsupported::Notice;
use crate::mirror::is_svg;

/// The outermost `<svg>` around a shape; `None` for that element itself.
pub(crate) fn picture_of(dom: &Dom, shape: NodeId) -> Option<NodeId> {
    dom.inclusive_ancestors(shape).take_while(|&it| is_svg(dom, it)).skip(1).last()
}

/// By which it is found in usvg's tree.
fn id_of(node: NodeId, element: &Element) -> String {
    element.attribute("id").map_or_else(|| format!("jsloop-{}", node.number()), Into::into)
}

pub(crate) fn element_with_id(dom: &Dom, picture: NodeId, id: &str) -> Option<NodeId> {
    let number = id.strip_prefix("jsloop-").and_then(|it| it.parse().ok());
    dom.descendant_elements(picture).find(|&it| match dom.attribute(it, "id") {
        Some(own) => own == id,
        None => Some(it.number()) == number,
    })
}

/// The element that an `href` or an `xlink:href` names.
fn linked(dom: &Dom, node: NodeId) -> Option<NodeId> {
    let link = dom.element(node)?.attributes.iter().find(|it| &*it.name.local == "href")?;
    dom.element_by_id(dom.root(node), link.value.trim().strip_prefix('#')?)
}

/// The `<text>` around a `<tspan>` or the like. usvg knows only that.
pub(crate) fn text_around(dom: &Dom, part: NodeId) -> Option<NodeId> {
    let around = dom.inclusive_ancestors(part).skip(1).take_while(|&it| is_svg(dom, it));
    let is_named =
        |node, names: &[&str]| dom.element(node).is_some_and(|it| names.contains(&&*it.name.local));
    around
        .filter(|_| is_named(part, &["a", "textPath", "tspan"]))
        .find(|&it| is_named(it, &["text"]))
}

/// The innermost element that has all of a `<text>`'s characters. For any other shape it is that shape.
pub(crate) fn holder_of_text(dom: &Dom, shape: NodeId) -> NodeId {
    let characters = |node| dom.text_content(node).unwrap_or_default().trim().to_owned();
    let parts = dom.descendant_elements(shape).filter(|&it| text_around(dom, it) == Some(shape));
    let all = characters(shape);
    parts.filter(|&it| characters(it) == all).last().unwrap_or(shape)
}

/// For a part of a `<text>` that has only some of its characters.
pub(crate) fn notice_for_bounds(dom: &Dom, element: NodeId) -> Option<Notice> {
    let is_whole = dom.contains(element, holder_of_text(dom, text_around(dom, element)?));
    (!is_whole).then_some("a part of an SVG `<text>` has the bounds of the whole")
}
