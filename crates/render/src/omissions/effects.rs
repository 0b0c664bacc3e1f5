//! What a box's style asks to have painted, and painting leaves out.

use blitz_dom::Node;
use blitz_dom::node::Marker;
use style::properties::ComputedValues;
use style::values::computed::{Filter, Image};
use style_traits::ToCss;

use super::{Survey, attribute_of, parent_of};
use crate::boxes::{self, tag_of};
use crate::css::stand_ins::URL_FILTER_SATURATION;
use crate::css::unsupported::{Notice, URL_FILTER};

const ROW_EFFECT: Notice = "the opacity, filter and shadow of a table row are not painted";
const IMAGE_SET: Notice = "`image-set()` and `cross-fade()` are not painted";
const DARK_SCHEME: Notice = "`color-scheme: dark` does not darken the page or its controls";
const LIST_NUMBERS: Notice =
    "list items are only counted upwards one by one, in decimal numbers or letters";
const BARE_CONTROL: Notice = "date, time and file inputs are painted as plain boxes";

pub(super) fn check(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    let effects = style.get_effects();
    let has_effect =
        effects.opacity < 1.0 || !effects.box_shadow.0.is_empty() || !effects.filter.0.is_empty();
    survey.note_if(has_effect && boxes::is_row_or_row_group(node), ROW_EFFECT, node);

    let was_url = |it: &Filter| matches!(it, Filter::Saturate(it) if it.0 == URL_FILTER_SATURATION);
    let mut filters = effects.filter.0.iter().chain(effects.backdrop_filter.0.iter());
    survey.note_if(filters.any(was_url), URL_FILTER, node);

    let mut images = style.get_background().background_image.0.iter();
    let is_chosen = |it: &Image| matches!(it, Image::ImageSet(_) | Image::CrossFade(_));
    survey.note_if(images.any(is_chosen), IMAGE_SET, node);
    survey.note_if(is_misnumbered(node), LIST_NUMBERS, node);

    let kind = attribute_of(node, "type").filter(|_| tag_of(node) == "input");
    let is_bare =
        matches!(kind, Some("date" | "datetime-local" | "file" | "month" | "time" | "week"));
    survey.note_if(is_bare, BARE_CONTROL, node);
    if tag_of(node) == "html" {
        let schemes = style.clone_color_scheme().to_css_string();
        survey.note_if(schemes.contains("dark") && !schemes.contains("light"), DARK_SCHEME, node);
    }
}

fn is_misnumbered(node: &Node) -> bool {
    let Some(item) = node.element_data().and_then(|it| it.list_item_data.as_deref()) else {
        return false;
    };
    let is_reversed = || parent_of(node).is_some_and(|it| attribute_of(it, "reversed").is_some());
    match item.marker {
        // Blitz's sign for a style that it does not know.
        Marker::Char(bullet) => bullet == '□',
        Marker::String(_) => attribute_of(node, "value").is_some() || is_reversed(),
    }
}
