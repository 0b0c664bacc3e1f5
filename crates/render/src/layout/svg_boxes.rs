//! Blitz has usvg read all of an `<svg>` just to learn its size, and lets that open local files. So
//! while it lays out, each has no children, and only the attributes that bear on its size.

use blitz_dom::node::Attributes;
use blitz_dom::ns;

use crate::mirror::{Mirror, attribute};

pub(super) fn with_empty_pictures(mirror: &mut Mirror, lay_out: impl FnOnce(&mut Mirror)) {
    let mut originals = Vec::new();
    for id in mirror.svg_elements.iter().filter_map(|it| mirror.to_blitz.get(it).copied()) {
        let Some(node) = mirror.blitz.get_node_mut(id) else { continue };
        let children = std::mem::take(&mut node.children);
        let Some(element) = node.element_data_mut() else { continue };
        let of_size = element
            .attrs
            .iter()
            .filter(|it| matches!(&*it.name.local, "width" | "height" | "viewBox"));
        let bare =
            Attributes::new(of_size.cloned().chain([attribute("xmlns", &*ns!(svg))]).collect());
        originals.push((id, children, std::mem::replace(&mut element.attrs, bare)));
    }
    lay_out(mirror);
    for (id, children, attributes) in originals {
        let Some(node) = mirror.blitz.get_node_mut(id) else { continue };
        node.children = children;
        if let Some(element) = node.element_data_mut() {
            element.attrs = attributes;
        }
    }
}
