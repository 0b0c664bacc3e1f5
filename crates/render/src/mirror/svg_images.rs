//! The `<image>` elements of an inline SVG.
//!
//! Blitz has usvg open whatever local file an `href` names, so it is never shown one. The host loads
//! the image as it does an `<img>`, and it is put in when the picture is read again.

use std::sync::Arc;

use anyrender_svg::usvg::{ImageHrefResolver, ImageKind};
use blitz_dom::{Attribute, QualName, ns};
use jsloop_dom::{Dom, Element, NodeId};

use super::{Images, attribute};

/// The type of a `data:` URL that holds an element's number. Blitz's usvg passes over it.
const STAND_IN_TYPE: &str = "jsloop/image";

fn is_image(element: &Element) -> bool {
    element.name.ns == ns!(svg) && &*element.name.local == "image"
}

/// What usvg reads has been written out as text. Any element that ends up as `<image>` or `<feImage>`
/// there counts, whatever its namespace and its prefix.
pub(super) fn is_address(element: &Element, attribute: &QualName) -> bool {
    let name = &element.name.local;
    (name.ends_with("image") || name.ends_with("feImage")) && attribute.local.ends_with("href")
}

/// Whether Blitz would write the element's text into a picture unescaped, where it would be markup.
pub(super) fn has_raw_text(dom: &Dom, node: NodeId) -> bool {
    let is_svg = |ancestor| dom.element(ancestor).is_some_and(|it| &*it.name.local == "svg");
    dom.is_one_of(node, "iframe noembed noframes script")
        || (dom.is_one_of(node, "plaintext xmp") && dom.composed_ancestors(node).any(is_svg))
}

pub(super) fn stand_in(node: NodeId, element: &Element) -> Option<Attribute> {
    is_image(element).then(|| attribute("href", format!("data:{STAND_IN_TYPE},{}", node.number())))
}

pub(crate) struct Loaded {
    number: String,
    /// By which an element that is borrowed from another picture asks for it.
    address: String,
    image: ImageKind,
}

pub(crate) fn loaded_within(
    dom: &Dom,
    picture: NodeId,
    borrowed: &[NodeId],
    images: &Images,
) -> Vec<Loaded> {
    let loaded = |node: NodeId| {
        let element = dom.element(node).filter(|element| is_image(element))?;
        Some(Loaded {
            number: node.number().to_string(),
            address: element.script_source()?.into(),
            image: images.get(&node)?.for_usvg(element.has("width") || element.has("height"))?,
        })
    };
    let roots = borrowed.iter().copied().chain([picture]);
    let nodes = roots.flat_map(|root| dom.descendant_elements(root).chain([root]));
    nodes.filter_map(loaded).collect()
}

/// Gives those images and `data:` URLs, and opens no file.
pub(crate) fn resolver(loaded: Vec<Loaded>) -> ImageHrefResolver<'static> {
    let by_number = Arc::new(loaded);
    let (by_address, decode) = (by_number.clone(), ImageHrefResolver::default_data_resolver());
    ImageHrefResolver {
        resolve_data: Box::new(move |kind, data, options| match kind {
            STAND_IN_TYPE => {
                Some(by_number.iter().find(|it| it.number.as_bytes() == *data)?.image.clone())
            }
            _ => decode(kind, data, options),
        }),
        resolve_string: Box::new(move |address, _| {
            Some(by_address.iter().find(|it| it.address == address)?.image.clone())
        }),
    }
}
