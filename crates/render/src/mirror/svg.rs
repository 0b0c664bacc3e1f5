//! Inline SVG. Blitz hands it to usvg as one picture, so shapes have no boxes and no page styles.
//! We give each shape an id by which to find it in that picture, and lend it the page's sheets.

use anyrender_svg::usvg;
use blitz_dom::node::ImageData;
use blitz_dom::{Attribute, ElementData, Node, NodeId as BlitzId, QualName, local_name, ns};
use jsloop_dom::{Dom, Element, NodeId};
use style::properties::animated_properties::AnimationValue;
use vello_cpu::kurbo::{Affine, Rect};

use super::animated_styles::{Pseudo, Target};
use super::sync::Original;
use super::{Mirror, attribute, svg_images};
use crate::css::syntax::split_rules;

fn is_svg(dom: &Dom, node: NodeId) -> bool {
    dom.element(node).is_some_and(|it| it.name.ns == ns!(svg))
}

/// The outermost `<svg>` around a shape; `None` for that element itself.
pub(crate) fn picture_of(dom: &Dom, shape: NodeId) -> Option<NodeId> {
    dom.inclusive_ancestors(shape).take_while(|&it| is_svg(dom, it)).skip(1).last()
}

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

pub(crate) fn affine(matrix: usvg::Transform) -> Affine {
    Affine::new([matrix.sx, matrix.ky, matrix.kx, matrix.sy, matrix.tx, matrix.ty].map(Into::into))
}

pub(crate) fn rect(it: usvg::Rect) -> Rect {
    Rect::new(it.left().into(), it.top().into(), it.right().into(), it.bottom().into())
}

/// From the space of usvg's tree, as Blitz paints it.
pub(crate) fn to_content_box(picture: &Node) -> Option<Affine> {
    let ImageData::Svg(svg) = picture.element_data()?.image_data()? else { return None };
    let layout = picture.final_layout();
    Some(affine(svg.viewport_transform(layout.content_box_width(), layout.content_box_height())))
}

pub(super) fn attributes(node: NodeId, element: &Element) -> Vec<Attribute> {
    if element.name.ns != ns!(svg) {
        return Vec::new();
    }
    // Markup need not declare these, but usvg reads XML.
    let declarations = [("xmlns", ns!(svg)), ("xmlns:xlink", ns!(xlink))].into_iter();
    let missing = declarations.filter(|it| {
        element.name.local == local_name!("svg") && element.attribute_by_name(it.0).is_none()
    });
    missing
        .map(|(name, it)| attribute(name, &*it))
        .chain([attribute("id", id_of(node, element))])
        .chain(svg_images::stand_in(node, element))
        .collect()
}

/// A shape's bounds in its own space, and the way from there to its picture's content box.
pub(crate) struct SvgShape {
    pub(crate) bounds: Rect,
    pub(crate) transform: Affine,
}

pub(super) fn lend_sheets_to_svg(
    mirror: &mut Mirror,
    original: Original,
    node: NodeId,
    id: BlitzId,
) {
    if !is_svg(original.dom, node) || picture_of(original.dom, node).is_some() {
        return;
    }
    mirror.pictures.insert(node);
    let paints = |rule: &&str| {
        !rule.starts_with('@')
            && ["fill", "stroke", "text-anchor", "font", "opacity"]
                .iter()
                .any(|it| rule.contains(it))
    };
    let rules: String =
        original.sheets.iter().flat_map(|sheet| split_rules(&sheet.text)).filter(paints).collect();
    if !rules.is_empty() {
        // Named only afterwards, or Blitz would apply it to the page.
        let part = mirror.add_part(id, QualName::new(None, ns!(svg), local_name!("defs")), "");
        let style =
            mirror.add_part(part, QualName::new(None, ns!(svg), local_name!("metadata")), &rules);
        if let Some(element) = mirror.blitz.get_node_mut(style).and_then(|it| it.element_data_mut())
        {
            element.name.local = local_name!("style");
        }
    }
}

/// usvg sees only markup, so a shape's animated values are written into its `style` attribute.
pub(super) fn show_animated_style<'a>(
    mirror: &mut Mirror,
    Target { element, pseudo }: Target,
    values: impl IntoIterator<Item = &'a AnimationValue>,
) -> Option<()> {
    let node = mirror.shown(element).filter(|_| pseudo == Pseudo::None)?;
    let is_shape =
        |it: &&ElementData| it.name.ns == ns!(svg) && !mirror.pictures.contains(&element);
    let shape = node.element_data().filter(is_shape)?;
    let (id, block) = (node.id, shape.style_attribute.clone());
    let written = shape.attr(local_name!("style")).unwrap_or_default().to_owned();
    let mut animated = String::new();
    for value in values {
        animated += &format!(";{}:", value.id().name());
        value.uncompute().to_css(&mut animated).ok()?;
    }
    let originals = &mut mirror.animated.original_texts;
    let text = match animated.is_empty() {
        true => originals.remove(&element)?,
        false => originals.entry(element).or_insert(written).clone() + &animated,
    };
    mirror.blitz.mutate().set_attribute(id, attribute("style", "").name, &text);
    // The text is not for the cascade.
    mirror.blitz.get_node_mut(id)?.element_data_mut()?.style_attribute = block;
    Some(())
}

pub(crate) fn shape_of(mirror: &Mirror, dom: &Dom, node: NodeId) -> Option<SvgShape> {
    let picture = mirror.blitz.get_node(mirror.counterpart(picture_of(dom, node)?)?)?;
    let tree = picture.element_data()?.svg_data()?;
    let shape = tree.node_by_id(&id_of(node, dom.element(node)?))?;
    let transform = to_content_box(picture)? * affine(shape.abs_transform());
    Some(SvgShape { bounds: rect(shape.bounding_box()), transform })
}
