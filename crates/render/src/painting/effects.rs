//! What a stacking context's style does to all that is painted in it.
//!
//! <https://drafts.fxtf.org/compositing/#compositingandblendingorder>

use blitz_dom::Node;
use style::properties::ComputedValues;
use style::values::computed;
use vello_cpu::kurbo::Affine;

use super::places::Place;
use super::{BoxShape, Painter, mix_named};
use crate::boxes;
use crate::compositor::picture::{Content, Effects, Layer, Opacity, SpaceId};
use crate::layout::inline_edges::inline_border_boxes;
use crate::outlines::{RoundedBox, clip_path, clip_rect, has_mask};
use crate::painting_order::has_effect;
use crate::raster::filters::Filter;

fn filters(list: &[computed::Filter], style: &ComputedValues, to_space: Affine) -> Vec<Filter> {
    let all = list.iter().filter_map(|it| Filter::new(it, &style.clone_color()));
    all.map(|it| it.transformed(to_space)).collect()
}

impl Painter<'_> {
    /// Whether nothing in it can show before the next picture.
    pub(super) fn is_clear(&self, node: &Node) -> bool {
        node.primary_styles().is_none_or(|it| it.clone_opacity() == 0.0)
            && !self.page.motions.get(&node.id).is_some_and(|it| it.has_opacity)
    }

    /// Whether a stacking context comes to the same if its parts are added straight to the one around it.
    pub(super) fn can_share_stack(&self, node: &Node) -> bool {
        let has_no_effect = |style: &ComputedValues| {
            !has_effect(style) && matches!(style.get_effects().clip, computed::ClipRectOrAuto::Auto)
        };
        // An element within might blend with it.
        boxes::children(node).all(|it| it.is_text_node())
            && !boxes::is_replaced(node)
            && !self.stack.has_depth
            && !self.page.motions.contains_key(&node.id)
            && node.primary_styles().is_some_and(|style| has_no_effect(&style))
    }

    /// An inline box's is around all of its lines.
    fn frame_of(&mut self, node: &Node, style: &ComputedValues) -> (Place, BoxShape) {
        let Some(holder) = node.inline_root_ancestor().filter(|_| boxes::is_inline_box(node))
        else {
            return (self.places.of_box(node), self.shape_of(node, style));
        };
        let place = Place { outer_clip: None, ..self.places.of_content(holder) };
        let area =
            inline_border_boxes(self.page.mirror, node).into_iter().reduce(|all, it| all.union(it));
        let border_edge = RoundedBox::border_edge(area.unwrap_or_default() + place.corner, style);
        (place, BoxShape { border_edge, border: Default::default(), padding: Default::default() })
    }

    pub(super) fn effects_of(&mut self, node: &Node) -> Option<(SpaceId, Effects)> {
        let style = node.primary_styles()?;
        let (own, (place, shape)) = (style.get_effects(), self.frame_of(node, &style));
        let area = shape.border_edge.rect;
        let outlines = clip_rect(&style, area)
            .map(|it| RoundedBox::from(it).into())
            .into_iter()
            .chain(clip_path(node, &style, area));
        let clip = outlines
            .fold(place.outer_clip, |outer, it| Some(self.places.add_clip(place, outer, it)));
        let backdrop = Some(filters(&own.backdrop_filter.0, &style, place.to_space))
            .filter(|it| !it.is_empty());
        let backdrop = backdrop
            .map(|it| (it, self.places.add_clip(place, place.clip, shape.border_edge.into())));
        let opacity = match self.page.motions.get(&node.id).filter(|it| it.has_opacity) {
            Some(motion) => Some(Opacity::Animated(motion.clone())),
            None => (own.opacity < 1.0).then_some(Opacity::Still(own.opacity)),
        };
        let effects = Effects {
            backdrop,
            filters: filters(&own.filter.0, &style, place.to_space),
            clip,
            mask: has_mask(&style).then(|| self.mask_of(node, &style, place, &shape)),
            opacity,
            blend: (own.mix_blend_mode != style::computed_values::mix_blend_mode::T::Normal)
                .then(|| mix_named(&own.mix_blend_mode))
                .flatten(),
            ..Effects::default()
        };
        Some((place.space, effects))
    }

    fn mask_of(
        &mut self,
        node: &Node,
        style: &ComputedValues,
        place: Place,
        shape: &BoxShape,
    ) -> Layer {
        let canvas = self.canvas_for((node, place), style, shape, &|_| ());
        self.pen.transform = place.to_space;
        let commands = self.pen.apart(|pen| canvas.mask(pen, self.tiles, node, style));
        let content = Content::Commands(commands.into());
        Layer {
            key: node.id.as_u64(),
            space: place.space,
            clip: None,
            content,
            filters: Vec::new(),
        }
    }
}
