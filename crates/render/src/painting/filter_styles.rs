//! Blitz takes `currentcolor` in a filter for black, and paints a box's outline and shadows before
//! its filter's layer. So while it paints, each filtered box has a style with the colours resolved.
//! That style's backdrop filter, which is never drawn, tells how many commands belong in the layer.

use anyrender::filters::FilterEffect;
use anyrender::recording::RenderCommand;
use blitz_dom::{BaseDocument, Node};
use style::properties::ComputedValues;
use style::servo_arc::Arc;
use style::values::computed::{Color, Filter, Length, OutlineStyle};
use style::values::generics::NonNegative;

use super::lending::Styles;
use crate::raster::scene::{has_filter, opens_layer};

/// Those that the filtered boxes are to be painted with.
pub(super) fn for_painting(blitz: &BaseDocument) -> Styles {
    blitz.tree().iter().filter_map(|(_, node)| Some((node.id, style_for_painting(node)?))).collect()
}

fn style_for_painting(node: &Node) -> Option<Arc<ComputedValues>> {
    let own = node.primary_styles().filter(|it| !it.get_effects().filter.0.is_empty())?;
    let mut style = ComputedValues::clone(&own);
    let effects = style.mutate_effects();
    for filter in effects.filter.0.iter_mut() {
        if let Filter::DropShadow(shadow) = filter {
            shadow.color = Color::Absolute(shadow.color.resolve_to_absolute(&own.clone_color()));
        }
    }
    let count = Length::new(decoration_commands(&own) as f32);
    effects.backdrop_filter.0 = vec![Filter::Blur(NonNegative(count))].into();
    Some(Arc::new(style))
}

/// How many commands Blitz gives to a box's outline and outer shadows.
fn decoration_commands(style: &ComputedValues) -> usize {
    let alpha = |colour: &Color| colour.resolve_to_absolute(&style.clone_color()).alpha;
    let effects = style.get_effects();
    let outline = style.get_outline().outline_style;
    let has_outline = matches!(outline, OutlineStyle::BorderStyle(it) if !it.none_or_hidden());
    let shadows = || effects.box_shadow.0.iter().filter(|it| !it.inset);
    let is_see_through =
        effects.opacity < 1.0 || alpha(&style.get_background().background_color) < 1.0;
    let clip_commands = if is_see_through && shadows().next().is_some() { 2 } else { 0 };
    let visible_shadows = shadows().filter(|it| alpha(&it.base.color) != 0.0).count();
    usize::from(has_outline) + clip_commands + visible_shadows
}

fn take_decoration_count(command: &mut RenderCommand) -> Option<usize> {
    let RenderCommand::PushLayer(layer) = command else { return None };
    let note = layer.backdrop_filter.take_if(|_| layer.filter.is_some())?;
    let FilterEffect::GaussianBlur(blur) = &note.nodes().first()?.effect else { return None };
    Some(blur.std_deviation as usize)
}

/// Moves each filtered box's outline and shadows into its layer, past those of its clip and mask.
pub(super) fn include_decorations(commands: &mut [RenderCommand]) {
    for layer in 0..commands.len() {
        if let Some(count) = take_decoration_count(&mut commands[layer])
            && let Some(last) = commands[..layer].iter().rposition(|it| !opens_layer(it))
            && let Some(first) = (last + 1).checked_sub(count)
        {
            commands[first..=layer].rotate_left(count);
        }
    }
}

/// The root's filter applies to the page's background too, which Blitz paints just before it.
pub(super) fn include_page_background(blitz: &BaseDocument, commands: &mut [RenderCommand]) {
    let style = blitz.try_root_element().and_then(|root| root.primary_styles());
    if style.is_some_and(|it| !it.get_effects().filter.0.is_empty())
        && let Some(layer) = commands.iter().position(has_filter)
        && let Some(after_white) = commands.get_mut(1..=layer)
        && !after_white.is_empty()
        && after_white.iter().filter(|it| opens_layer(it)).count() == 1
    {
        after_white.rotate_right(1);
    }
}
