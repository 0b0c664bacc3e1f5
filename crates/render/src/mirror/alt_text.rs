//! What is shown for an image that has failed to load: a sign of that, and its `alt`.
//!
//! <https://html.spec.whatwg.org/multipage/rendering.html#images-3>

use jsloop_dom::{Dom, NodeId};
use parley::{FontFamily, FontWeight, Layout, StyleProperty};
use style_traits::ToCss;

use super::Mirror;
use crate::fonts::Fonts;
use crate::images::Image;

/// In CSS pixels.
pub(crate) const ICON_SIDE: f64 = 16.0;

pub(crate) struct AltText {
    pub(crate) layout: Layout<()>,
    /// Whether the page has given it a size.
    pub(crate) has_frame: bool,
}

impl AltText {
    /// Without a frame, the image ends there, so that its text is in line with that around it.
    pub(crate) fn baseline(&self) -> f32 {
        self.layout.lines().next().map_or(0.0, |line| line.metrics().baseline.round())
    }
}

fn alt_text(mirror: &Mirror, dom: &Dom, fonts: &mut Fonts, node: NodeId) -> Option<AltText> {
    let (style, text) = (mirror.shown(node)?.primary_styles()?, dom.attribute(node, "alt"));
    let size = style.get_position();
    let has_frame = !size.width.is_auto() && !size.height.is_auto();
    // An empty `alt` says that the image is only decoration.
    let text = Some(text.unwrap_or_default()).filter(|_| has_frame || text != Some(""))?;
    let (fonts, layouts) = fonts.get();
    let mut builder = layouts.ranged_builder(fonts, text, 1.0, true);
    builder.push_default(FontFamily::Source(style.get_font().font_family.to_css_string().into()));
    builder.push_default(StyleProperty::FontSize(style.clone_font_size().computed_size().px()));
    builder.push_default(StyleProperty::FontWeight(FontWeight::new(
        style.get_font().font_weight.value(),
    )));
    let mut layout = builder.build(text);
    layout.break_all_lines(None);
    Some(AltText { layout, has_frame })
}

/// Called between styling and layout. Each gets an empty image of the size that it needs.
pub(crate) fn size_broken_images(
    mirror: &mut Mirror,
    dom: &Dom,
    fonts: &mut Fonts,
    broken: impl Iterator<Item = NodeId>,
) {
    mirror.alt_texts =
        broken.filter_map(|node| Some((node, alt_text(mirror, dom, fonts, node)?))).collect();
    let size = |(&node, alt): (&NodeId, &AltText)| {
        let has_text = dom.attribute(node, "alt").is_some();
        let (width, height) =
            if has_text { (alt.layout.full_width(), alt.baseline()) } else { (0.0, 0.0) };
        (
            node,
            Image::from_rgba(
                ICON_SIDE as u32 + width.ceil() as u32,
                (ICON_SIDE as u32).max(height as u32),
                Vec::new(),
            ),
        )
    };
    for (node, image) in mirror.alt_texts.iter().map(size).collect::<Vec<_>>() {
        mirror.show_image(node, Some(&image));
    }
}
