//! What a box's style asks to have painted, and Blitz or the rasteriser leaves out.

use blitz_dom::Node;
use blitz_dom::node::Marker;
use style::computed_values::background_blend_mode::single_value::T as BackgroundBlendMode;
use style::computed_values::mix_blend_mode::T as MixBlendMode;
use style::properties::ComputedValues;
use style::values::computed::image::Gradient;
use style::values::computed::{BorderStyle, Filter, Image, Length, OutlineStyle};
use style_traits::ToCss;
use vello_cpu::kurbo::Vec2;

use super::{Survey, area_around, attribute_of, has_own_text, parent_of, tag_of};
use crate::boxes::{self, EVERYWHERE};
use crate::css::stand_ins::URL_FILTER_SATURATION;
use crate::css::unsupported::{BACKDROP_FILTER, Notice, URL_FILTER};

const BOXLESS_FILTER: Notice = "a `filter` on a table row or on long inline text is not painted";
const BOXLESS_EFFECT: Notice = "the opacity, background image, outline and shadow of a table row \
    or of inline text are not painted";
const TEXT_SHADOW: Notice = "`text-shadow` is not painted";
const BLEND_MODE: Notice = "blend modes are not painted";
const HUE_GRADIENT: Notice = "a gradient does not go round the hues";
const PAGE_BACKGROUND: Notice =
    "a background image of the root or the body is not spread over the window";
const DARK_SCHEME: Notice = "`color-scheme: dark` does not darken the page or its controls";
const OUTLINE: Notice = "an outline is painted solid, and with no offset";
const SHADOW_CORNERS: Notice = "a box's shadow is painted with all its corners alike";
const SCROLLED_TRANSFORM: Notice =
    "what is scrolled in a scaled or rotated box is painted in the wrong place";
const LIST_NUMBERS: Notice =
    "list items are only counted upwards one by one, in decimal numbers or letters";
const BARE_CONTROL: Notice = "date, time and file inputs are painted as plain boxes";

/// In pixels: how far out an outline or a shadow's corner may be with no notice.
const TOLERANCE: f32 = 2.0;

pub(super) fn check(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    let lacks_box = boxes::is_inline_box(node) || boxes::is_row_or_row_group(node);
    check_filters(survey, node, style, lacks_box);
    check_background(survey, node, style);
    let effects = style.get_effects();
    let has_effect = effects.opacity < 1.0
        || !effects.box_shadow.0.is_empty()
        || has_background_image(style)
        || has_outline(style);
    survey.note_if(lacks_box && has_effect, BOXLESS_EFFECT, node);
    let mut text_shadows = style.get_inherited_text().text_shadow.0.iter();
    let has_text_shadow = text_shadows.any(|it| is_visible(&it.color, style));
    survey.note_if(has_text_shadow && has_own_text(node), TEXT_SHADOW, node);
    survey.note_if(effects.mix_blend_mode != MixBlendMode::Normal, BLEND_MODE, node);
    survey.note_if(has_outline(style) && !is_outline_plain(style), OUTLINE, node);
    survey.note_if(has_uneven_shadow(node, style), SHADOW_CORNERS, node);
    survey.note_if(is_scrolled_askew(survey, node), SCROLLED_TRANSFORM, node);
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

fn is_visible(colour: &style::values::computed::Color, style: &ComputedValues) -> bool {
    colour.resolve_to_absolute(&style.clone_color()).alpha > 0.0
}

fn has_background_image(style: &ComputedValues) -> bool {
    style.get_background().background_image.0.iter().any(|it| !matches!(it, Image::None))
}

pub(super) fn has_background(style: &ComputedValues) -> bool {
    is_visible(&style.get_background().background_color, style) || has_background_image(style)
}

fn check_filters(survey: &mut Survey, node: &Node, style: &ComputedValues, lacks_box: bool) {
    let effects = style.get_effects();
    let was_url = |it: &Filter| matches!(it, Filter::Saturate(it) if it.0 == URL_FILTER_SATURATION);
    survey.note_if(effects.filter.0.iter().any(was_url), URL_FILTER, node);
    survey.note_if(!effects.backdrop_filter.0.is_empty(), BACKDROP_FILTER, node);
    survey.note_if(!effects.filter.0.is_empty() && lacks_box, BOXLESS_FILTER, node);
}

fn check_background(survey: &mut Survey, node: &Node, style: &ComputedValues) {
    if !has_background_image(style) {
        return;
    }
    let background = style.get_background();
    let mut modes = background.background_blend_mode.0.iter();
    survey.note_if(modes.any(|it| *it != BackgroundBlendMode::Normal), BLEND_MODE, node);
    for image in background.background_image.0.iter() {
        if let Image::Gradient(gradient) = image {
            survey.note_if(goes_round_hues(gradient), HUE_GRADIENT, node);
        }
    }
    if is_the_pages_background(node) {
        let view = survey.mirror.viewport_size().to_rect().inset(-1.0);
        if !area_around(survey.mirror, node).contains_rect(view) {
            survey.note_over(PAGE_BACKGROUND, node, |_| EVERYWHERE);
        }
    }
}

/// <https://drafts.csswg.org/css-backgrounds/#special-backgrounds>
pub(super) fn is_the_pages_background(node: &Node) -> bool {
    let is_bare = |root: &Node| root.primary_styles().is_some_and(|it| !has_background(&it));
    tag_of(node) == "html" || (tag_of(node) == "body" && parent_of(node).is_some_and(is_bare))
}

fn goes_round_hues(gradient: &Gradient) -> bool {
    let (Gradient::Linear { color_interpolation_method: method, .. }
    | Gradient::Radial { color_interpolation_method: method, .. }
    | Gradient::Conic { color_interpolation_method: method, .. }) = gradient;
    method.space.is_polar()
}

fn has_outline(style: &ComputedValues) -> bool {
    let outline = style.get_outline();
    matches!(outline.outline_style, OutlineStyle::BorderStyle(it) if !it.none_or_hidden())
        && outline.outline_width.0.to_f32_px() > 0.0
        && is_visible(&outline.outline_color, style)
}

fn is_outline_plain(style: &ComputedValues) -> bool {
    let outline = style.get_outline();
    outline.outline_style == OutlineStyle::BorderStyle(BorderStyle::Solid)
        && outline.outline_offset.to_f32_px().abs() <= TOLERANCE
}

/// Blitz gives a shadow the mean of the box's radii, which a wide blur hides.
fn has_uneven_shadow(node: &Node, style: &ComputedValues) -> bool {
    let shadows = style.get_effects().box_shadow.0.iter();
    let blurs = shadows.filter(|it| is_visible(&it.base.color, style)).map(|it| it.base.blur.px());
    let Some(sharpest) = blurs.reduce(f32::min) else { return false };
    let (border, side) = (style.get_border(), boxes::border_box(node).size().min_side() as f32);
    let corners = [
        &border.border_top_left_radius,
        &border.border_top_right_radius,
        &border.border_bottom_right_radius,
        &border.border_bottom_left_radius,
    ];
    let radii = corners.map(|it| it.0.width.0.resolve(Length::new(side)).px().min(side));
    let mean = radii.iter().sum::<f32>() / 4.0;
    radii.iter().any(|radius| (radius - mean).abs() > sharpest + 2.0 * TOLERANCE)
}

/// Blitz moves the content by the window's pixels, not by the box's.
fn is_scrolled_askew(survey: &Survey, node: &Node) -> bool {
    let offset = boxes::scroll_offset(node);
    offset != Vec2::ZERO && {
        let moved =
            survey.mirror.to_viewport(node).with_translation(Vec2::ZERO) * offset.to_point();
        moved.distance(offset.to_point()) > TOLERANCE.into()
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
