//! A shape's computed style as the attributes that usvg reads.

use blitz_dom::NodeId as BlitzId;
use style::computed_values::mix_blend_mode::T as MixBlendMode;
use style::properties::{ComputedValues, LonghandId, PropertyDeclarationId};
use style::values::computed::{SVGPaint, SVGPaintKind};
use style::values::generics::color::GenericColor;
use style_traits::ToCss;
use vello_cpu::kurbo::{Affine, Rect, Size};
use vello_cpu::peniko::Color;

use super::markup::Attributes;
use super::smil::Override;
use crate::css::colours::{absolute, paint_colour};
use crate::css::kept;
use crate::css::presentation::KEPT_ATTRIBUTES;
use crate::layout::resolved_values::resolved_value_of_box;
use crate::matrix::Matrix;
use crate::mirror::Mirror;
use crate::transforms::{Transforms, has_transform};

const OF_PAINT: &[LonghandId] = &[
    LonghandId::Fill,
    LonghandId::FillOpacity,
    LonghandId::FillRule,
    LonghandId::Stroke,
    LonghandId::StrokeDasharray,
    LonghandId::StrokeDashoffset,
    LonghandId::StrokeLinecap,
    LonghandId::StrokeLinejoin,
    LonghandId::StrokeMiterlimit,
    LonghandId::StrokeOpacity,
    LonghandId::StrokeWidth,
];
const OF_FONT: &[LonghandId] =
    &[LonghandId::FontFamily, LonghandId::FontSize, LonghandId::FontStyle, LonghandId::FontWeight];
const OF_TEXT: &[LonghandId] =
    &[LonghandId::Color, LonghandId::LetterSpacing, LonghandId::WordSpacing];

/// Whatever their `display`, they can be referred to.
const NEVER_RENDERED: &str =
    "clipPath defs filter linearGradient marker mask pattern radialGradient stop symbol";

fn hex(colour: Color) -> String {
    format!("#{:08x}", u32::from_be_bytes(colour.to_rgba8().to_u8_array()))
}

/// usvg knows only those within the picture, with no quotes.
fn with_local_urls(value: &str) -> String {
    let mut parts = value.split("url(\"");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        let (url, rest) = part.split_once('"').unwrap_or_default();
        format!("{all}url(#{}{rest}", url.rsplit('#').next().unwrap_or_default())
    })
}

fn paint(paint: &SVGPaint, style: &ComputedValues) -> String {
    match &paint.kind {
        // It stays so for what a `<use>` shows.
        SVGPaintKind::Color(GenericColor::CurrentColor) => "currentColor".into(),
        SVGPaintKind::Color(colour) => hex(paint_colour(colour, &style.clone_color())),
        _ => with_local_urls(&paint.to_css_string()),
    }
}

pub(super) fn value_of(style: &ComputedValues, property: LonghandId) -> String {
    match property {
        LonghandId::Fill => paint(&style.get_inherited_svg().fill, style),
        LonghandId::Stroke => paint(&style.get_inherited_svg().stroke, style),
        LonghandId::Color => hex(absolute(&style.clone_color())),
        // A page's font that usvg lacks is to give way as in a browser.
        LonghandId::FontFamily => style.get_font().font_family.to_css_string() + ", serif",
        _ => style.computed_value_to_string(PropertyDeclarationId::Longhand(property)),
    }
}

/// What is inherited is left to usvg to inherit, so that `<use>` and SMIL can pass on other values.
pub(super) fn add_styles(
    all: &mut Attributes,
    (mirror, id): (&Mirror, BlitzId),
    tag: &str,
    style: &ComputedValues,
    outer: Option<&ComputedValues>,
) {
    let shares = |same: fn(&ComputedValues, &ComputedValues) -> bool| {
        outer.is_some_and(|it| same(it, style))
    };
    let inherited = [
        (OF_PAINT, shares(|a, b| std::ptr::eq(a.get_inherited_svg(), b.get_inherited_svg()))),
        (OF_FONT, shares(|a, b| std::ptr::eq(a.get_font(), b.get_font()))),
        (OF_TEXT, shares(|a, b| std::ptr::eq(a.get_inherited_text(), b.get_inherited_text()))),
        (&[LonghandId::Visibility], shares(|a, b| a.clone_visibility() == b.clone_visibility())),
    ];
    for (properties, is_shared) in inherited {
        for &property in properties {
            let has_attribute = all.contains_key(property.name());
            let value = (has_attribute || !is_shared).then(|| value_of(style, property));
            let is_own = |it: &String| {
                has_attribute || outer.is_none_or(|outer| value_of(outer, property) != *it)
            };
            all.extend(value.filter(is_own).map(|it| (property.name().into(), it)));
        }
    }
    for name in KEPT_ATTRIBUTES.split(' ') {
        let Some(declared) = kept::declared(style, name) else { continue };
        let is_inherited = |outer| kept::declared(outer, name).as_ref() == Some(&declared);
        if all.contains_key(name) || !outer.is_some_and(is_inherited) {
            let value = kept::colour(style, name).map_or(declared, hex);
            all.insert(name.into(), with_local_urls(&value));
        }
    }
    add_geometry(all, tag, style);

    let effects = style.get_effects();
    let is_hidden =
        style.clone_display().is_none() && !NEVER_RENDERED.split(' ').any(|it| it == tag);
    let resolved = |name| {
        Some(with_local_urls(&resolved_value_of_box(mirror, id, name))).filter(|it| it != "none")
    };
    let is_blended = effects.mix_blend_mode != MixBlendMode::Normal;
    ["display", "opacity", "transform", "transform-origin"]
        .iter()
        .for_each(|name| _ = all.remove(*name));
    let own = [
        ("display", is_hidden.then(|| "none".into())),
        ("opacity", (effects.opacity < 1.0).then(|| effects.opacity.to_string())),
        ("filter", (!effects.filter.0.is_empty()).then(|| resolved("filter")).flatten()),
        (
            "clip-path",
            Some(style.get_svg().clip_path.to_css_string())
                .filter(|it| it.starts_with("url"))
                .map(|it| with_local_urls(&it)),
        ),
        ("mask", crate::outlines::has_mask(style).then(|| resolved("mask-image")).flatten()),
        (
            "text-decoration",
            Some(value_of(style, LonghandId::TextDecorationLine)).filter(|it| it != "none"),
        ),
        // usvg does not take it as an attribute.
        (
            "style",
            is_blended
                .then(|| format!("mix-blend-mode:{}", effects.mix_blend_mode.to_css_string())),
        ),
    ];
    all.extend(own.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
}

/// <https://svgwg.org/svg2-draft/geometry.html>
fn add_geometry(all: &mut Attributes, tag: &str, style: &ComputedValues) {
    use LonghandId::{Cx, Cy, D, Height, R, Rx, Ry, Width, X, Y};
    let properties: &[_] = match tag {
        "circle" => &[Cx, Cy, R],
        "ellipse" => &[Cx, Cy, Rx, Ry],
        "rect" => &[X, Y, Width, Height, Rx, Ry],
        "path" => &[D],
        _ => &[],
    };
    for &property in properties {
        let value = value_of(style, property);
        let value =
            value.strip_prefix("path(\"").and_then(|it| it.strip_suffix("\")")).unwrap_or(&value);
        if !matches!(value, "auto" | "none") {
            all.insert(property.name().into(), value.into());
        }
    }
}

/// `view` is the size of the view box, and `bounds` gives the shape's.
///
/// <https://drafts.csswg.org/css-transforms/#transform-box>
pub(super) fn transform_of(
    style: &ComputedValues,
    animated: Option<&Override>,
    view: Size,
    bounds: impl FnOnce() -> Rect,
) -> Option<String> {
    let (replacement, motion) = animated.map_or((None, None), |it| (it.transform, it.motion));
    if !has_transform(style) && replacement.or(motion).is_none() {
        return None;
    }
    let is_own_box = kept::declared(style, "transform-box").is_some_and(|it| it != "view-box");
    let transforms = Transforms::new(style, if is_own_box { bounds() } else { view.to_rect() });
    let own = replacement
        .map_or_else(|| transforms.matrix(), |it| transforms.about_origin(Matrix::from(it)));
    let [a, b, c, d, e, f] = (motion.unwrap_or(Affine::IDENTITY) * own.affine()).as_coeffs();
    Some(format!("matrix({a} {b} {c} {d} {e} {f})"))
}
