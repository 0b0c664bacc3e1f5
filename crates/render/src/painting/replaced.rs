//! What an image, a canvas, an iframe or an `<svg>` shows.
//!
//! <https://drafts.csswg.org/css-images/#the-object-fit>

use blitz_dom::Node;
use blitz_dom::node::ImageData;
use style::computed_values::object_fit::T as ObjectFit;
use style::properties::ComputedValues;
use vello_cpu::kurbo::{Affine, Rect, Size, Vec2};
use vello_cpu::peniko::{Color, Fill, ImageBrush, ImageQuality};

use super::Painter;
use super::backgrounds::stretched;
use super::pen::Pen;
use super::places::Place;
use super::text::for_each_run;
use super::tiles::{bitmap, quality};
use crate::boxes::{self, resolve};
use crate::compositor::picture::{Content, Item, Layer};
use crate::css::colours::absolute;
use crate::mirror::alt_text::{AltText, ICON_SIDE};
use crate::outlines::{RoundedBox, polygon_path};
use crate::raster::skia::affine;

/// Where something of this natural size is shown.
fn fitted(natural: Size, area: Rect, style: &ComputedValues) -> Rect {
    let (across, down) = (area.width() / natural.width, area.height() / natural.height);
    let size = match style.clone_object_fit() {
        ObjectFit::Fill => area.size(),
        ObjectFit::Contain => natural * across.min(down),
        ObjectFit::Cover => natural * across.max(down),
        ObjectFit::None => natural,
        ObjectFit::ScaleDown => natural * across.min(down).min(1.0),
    };
    let (position, room) = (style.clone_object_position(), area.size() - size);
    let offset = Vec2::new(
        resolve(&position.horizontal, room.width),
        resolve(&position.vertical, room.height),
    );
    Rect::from_origin_size(area.origin() + offset, size)
}

impl Painter<'_> {
    pub(super) fn paint_replaced(&mut self, node: &Node) -> Option<()> {
        let (style, element) = (node.primary_styles()?, self.page.mirror.original(node.id)?);
        let (place, mut edge) =
            (self.places.of_box(node), self.shape_of(node, &style).content_edge());
        edge.rect = self.places.snapped(edge.rect);
        if let Some(frame) = self.iframes.remove(&element) {
            self.paint_iframe(node, place, edge, frame);
        } else if let Some(drawing) = self.page.canvases.get(&element) {
            let natural = Size::from(drawing.size());
            let area = fitted(natural, edge.rect, &style);
            let to_area = Affine::scale_non_uniform(
                area.width() / natural.width,
                area.height() / natural.height,
            );
            let to_space = place.to_space * to_area.then_translate(area.origin().to_vec2());
            let is_smooth = quality(&style) != ImageQuality::Low;
            let edge = (edge.is_round() || !edge.rect.contains_rect(area)).then_some(edge);
            self.add_layer(
                node,
                place,
                edge,
                Content::Canvas { drawing: drawing.clone(), to_space, is_smooth },
            );
        } else if self.page.mirror.pictures.contains(&element) {
            let tree = self.page.pictures.tree(self.page.mirror, self.page.dom, element)?;
            let to_space = place.to_space.pre_translate(edge.rect.origin().to_vec2());
            let edge = (boxes::clipped_axes(node) != [false; 2]).then_some(edge);
            self.add_layer(node, place, edge, Content::Svg { tree, to_space });
        } else if let Some(alt) = self.page.mirror.alt_texts.get(&element) {
            self.draw_at(node, place, |pen, _| paint_alt_text(pen, alt, &style, edge.rect));
        } else {
            let image = self.page.mirror.images.get(&element)?;
            let (width, height) = image.size();
            let area = fitted(Size::new(width.into(), height.into()), edge.rect, &style);
            match self.tiles.films.shown(image) {
                ImageData::Raster(image) => {
                    let brush = ImageBrush::new(bitmap(&image)).with_quality(quality(&style));
                    let to_sheet = stretched(&brush.image, area.size())
                        .then_translate(area.origin().to_vec2());
                    let shown = RoundedBox { rect: area.intersect(edge.rect), ..edge };
                    self.draw_at(node, place, |pen, _| {
                        pen.fill_with(&shown.path(), brush.as_ref(), to_sheet)
                    });
                }
                ImageData::Svg(svg) => {
                    let to_area =
                        affine(svg.viewport_transform(area.width() as f32, area.height() as f32));
                    let to_space = place.to_space * to_area.then_translate(area.origin().to_vec2());
                    let shown = RoundedBox { rect: area.intersect(edge.rect), ..edge };
                    self.add_layer(
                        node,
                        place,
                        Some(shown),
                        Content::Svg { tree: svg.tree, to_space },
                    );
                }
                ImageData::None => {}
            }
        }
        Some(())
    }

    fn add_layer(&mut self, node: &Node, place: Place, edge: Option<RoundedBox>, content: Content) {
        let clip = edge.map(|it| self.places.add_clip(place, place.clip, it.into())).or(place.clip);
        let layer =
            Layer { key: node.id.as_u64(), space: place.space, clip, content, filters: Vec::new() };
        self.stack.add_item(&self.places.clips, Item::Layer(layer));
    }
}

/// <https://html.spec.whatwg.org/multipage/rendering.html#images-3>
fn paint_alt_text(pen: &mut Pen, alt: &AltText, style: &ComputedValues, area: Rect) {
    let (clip, drop) = match alt.has_frame {
        true => (area, 0.0),
        false => (
            Rect { y1: area.y1 + area.height(), ..area },
            (ICON_SIDE - f64::from(alt.baseline())).max(0.0),
        ),
    };
    pen.clipped(&clip, Fill::NonZero, |pen| {
        if alt.has_frame {
            pen.fill_ring(&area.into(), &area.inset(-1.0).into(), Color::from_rgb8(192, 192, 192));
        }
        let corner = area.origin() + if alt.has_frame { (2.0, 2.0) } else { (0.0, 0.0) };
        let icon = Rect::from_origin_size(corner, (ICON_SIDE, ICON_SIDE)).inset(-1.0);
        pen.fill(&icon, Color::from_rgb8(197, 214, 242));
        let hill = [(icon.x0, icon.y1), (icon.center().x, icon.center().y), (icon.x1, icon.y1)];
        pen.fill(&polygon_path(hill.map(Into::into)), Color::from_rgb8(82, 174, 57));
        let (corner, colour) =
            (corner.to_vec2() + Vec2::new(ICON_SIDE, drop), absolute(&style.clone_color()));
        for_each_run(&alt.layout, corner, |run| run.fill(pen, colour));
    });
}
