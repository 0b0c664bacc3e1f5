//! Blitz's reading of an inline SVG falls short in four ways, and then it is read again. Text is
//! left out for want of usvg's generic fonts, a `<use>` finds nothing outside its own picture, an
//! `<image>` shows nothing, and a picture with no `viewBox` is stretched to fit its box.

use std::sync::Arc;

use anyrender_svg::usvg::Options;
use blitz_dom::Node;
use blitz_dom::node::{ImageData, SpecialElementData, SvgImageData};
use jsloop_dom::{Dom, NodeId};
use style_traits::ToCss;

use crate::fonts::{Fonts, fonts_for_svg_from};
use crate::mirror::{Images, Mirror, attribute, svg_images};

/// With the size of its box, if it has no `viewBox`, so that a unit is a pixel.
fn markup(picture: &mut Node, size: Option<[f32; 2]>) -> Option<String> {
    let attributes = &mut picture.element_data_mut()?.attrs;
    let original = attributes.clone();
    for (name, length) in ["width", "height"].into_iter().zip(size.into_iter().flatten()) {
        attributes.set(attribute(name, "").name, &length.to_string());
    }
    let markup = picture.outer_html();
    picture.element_data_mut()?.attrs = original;
    Some(markup)
}

/// What the picture's `<use>` elements show from elsewhere, such as the symbols of a sprite sheet.
fn borrowed_elements(dom: &Dom, picture: NodeId) -> Vec<NodeId> {
    let uses = dom.descendant_elements(picture).filter_map(|it| dom.element(it));
    let attributes = uses.filter(|it| &*it.name.local == "use").flat_map(|it| it.attributes.iter());
    let links = attributes.filter(|it| &*it.name.local == "href");
    links
        .filter_map(|it| dom.element_by_id(dom.root(picture), it.value.strip_prefix('#')?))
        .filter(|&it| !dom.contains(picture, it))
        .collect()
}

fn read_again(
    picture: &mut Node,
    dom: &Dom,
    element: NodeId,
    images: &Images,
    fonts: &mut Fonts,
) -> Option<()> {
    let is_text = |it| dom.element(it).is_some_and(|it| &*it.name.local == "text");
    let has_text = dom.descendant_elements(element).any(is_text);
    let has_view_box = dom.has_attribute(element, "viewBox");
    let borrowed = borrowed_elements(dom, element);
    let shown = svg_images::loaded_within(dom, element, &borrowed, images);
    let (tree, layout) = (picture.element_data()?.svg_data()?, picture.final_layout());
    let size = Some([layout.content_box_width(), layout.content_box_height()])
        .filter(|it| !has_view_box && it.iter().all(|length| *length > 0.0));
    let database = fonts_for_svg_from(tree.fontdb(), fonts);
    let is_stretched = size.is_some_and(|it| it != [tree.size().width(), tree.size().height()]);
    let is_as_blitz_read_it = !Arc::ptr_eq(tree.fontdb(), database);
    let lacks_parts =
        is_as_blitz_read_it && (has_text || !borrowed.is_empty() || !shown.is_empty());
    let style = picture.primary_styles().filter(|_| is_stretched || lacks_parts)?.clone();
    let options = Options {
        fontdb: database.clone(),
        font_size: style.clone_font_size().computed_size().px(),
        style_sheet: Some(format!("svg {{ color: {} }}", style.clone_color().to_css_string())),
        image_href_resolver: svg_images::resolver(shown),
        ..Options::default()
    };
    let mut markup = markup(picture, size)?;
    if let Some(end) = markup.rfind("</svg>") {
        let definitions: String = borrowed.into_iter().map(|it| dom.outer_xml(it)).collect();
        markup.insert_str(end, &format!("<defs>{definitions}</defs>"));
    }
    let svg = SvgImageData::from_data(markup.as_bytes(), &options).ok()?;
    picture.element_data_mut()?.special_data =
        SpecialElementData::Image(Box::new(ImageData::Svg(svg)));
    Some(())
}

/// Called after layout, which reads the pictures that have changed.
pub(crate) fn reread_pictures(mirror: &mut Mirror, dom: &Dom, images: &Images, fonts: &mut Fonts) {
    mirror.pictures.retain(|it| mirror.to_blitz.contains_key(it));
    for &picture in &mirror.pictures {
        let shown = mirror.blitz.get_node_mut(mirror.to_blitz[&picture]);
        shown.and_then(|it| read_again(it, dom, picture, images, fonts));
    }
}
