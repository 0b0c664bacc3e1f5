//! Inline SVG. Its shapes are styled with the rest of the page, and then written out with their
//! computed values for usvg, which gives them their geometry.

mod markup;
pub(crate) mod pictures;
pub(crate) mod smil;
mod styles;

use jsloop_dom::{Dom, Element, NodeId};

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
