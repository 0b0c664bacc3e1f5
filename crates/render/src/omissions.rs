//! Finds the filters that a page asks for and that never reach the rasteriser, so that the user can
//! be told.

use blitz_dom::Node;
use blitz_dom::node::ImageData;
use style::values::computed::Filter;

use crate::boxes;
use crate::mirror::Mirror;
use crate::stand_ins::URL_FILTER_SATURATION;

const URL_FILTER: &str = "a `filter` with `url()` is not painted";
const BACKDROP_FILTER: &str = "`backdrop-filter` is not painted";
const SVG_FILTER: &str = "filters inside an SVG are not painted";
const BOXLESS_FILTER: &str = "a `filter` on a table row or on long inline text is not painted";

fn filter_count(image: &ImageData) -> usize {
    if let ImageData::Svg(svg) = image { svg.tree.filters().len() } else { 0 }
}

pub(crate) fn of_image(image: &ImageData) -> Option<&'static str> {
    (filter_count(image) > 0).then_some(SVG_FILTER)
}

/// usvg counts the filters of the `<svg>` element too, but those are painted as any box's are.
fn of_picture(picture: &Node) -> Option<&'static str> {
    let own = picture.primary_styles()?.get_effects().filter.0.len();
    (filter_count(picture.element_data()?.image_data()?) > own).then_some(SVG_FILTER)
}

fn of_style(node: &Node) -> Option<[Option<&'static str>; 3]> {
    let style = node.primary_styles().filter(|it| !it.clone_display().is_none())?;
    let (filters, backdrop) =
        (&style.get_effects().filter.0, &style.get_effects().backdrop_filter.0);
    if filters.is_empty() && backdrop.is_empty() {
        return None;
    }
    if boxes::inclusive_ancestors(node).skip(1).any(boxes::is_replaced) {
        return Some([Some(SVG_FILTER), None, None]);
    }
    let was_url = |it: &Filter| matches!(it, Filter::Saturate(it) if it.0 == URL_FILTER_SATURATION);
    let lacks_box = boxes::is_inline_box(node) || boxes::is_row_or_row_group(node);
    Some([
        filters.iter().any(was_url).then_some(URL_FILTER),
        (!backdrop.is_empty()).then_some(BACKDROP_FILTER),
        (!filters.is_empty() && lacks_box).then_some(BOXLESS_FILTER),
    ])
}

impl Mirror {
    pub(crate) fn omissions_from_pictures(&self) -> impl Iterator<Item = &'static str> {
        let pictures =
            self.pictures.iter().filter_map(|it| self.blitz.get_node(self.counterpart(*it)?));
        pictures.filter_map(of_picture)
    }

    /// It visits every node.
    pub(crate) fn omissions_from_styles(&self) -> impl Iterator<Item = &'static str> {
        self.blitz.tree().iter().filter_map(|(_, node)| of_style(node)).flatten().flatten()
    }
}
