//! The layers of a background or of a mask.
//!
//! <https://drafts.csswg.org/css-backgrounds/#backgrounds>

use blitz_dom::Node;
use blitz_dom::node::{ImageData, ImageResourceData};
use style::computed_values::background_attachment::single_value::T as Attachment;
use style::computed_values::background_blend_mode::single_value::T as BackgroundBlendMode;
use style::computed_values::mask_composite::single_value::T as MaskComposite;
use style::properties::ComputedValues;
use style::values::computed::{BackgroundSize, Image, LengthPercentage};
use style::values::generics::length::GenericLengthPercentageOrAuto as OrAuto;
use style::values::specified::background::{BackgroundRepeat, BackgroundRepeatKeyword as Repeat};
use style_traits::ToCss;
use vello_cpu::kurbo::{Affine, Rect, Size, Vec2};
use vello_cpu::peniko::{BlendMode, Compose, Extend, Fill, ImageBrush};

use super::gradients::gradient;
use super::layers::masked;
use super::pen::Pen;
use super::tiles::{Tiles, quality};
use super::{BoxShape, mix_named};
use crate::boxes::resolve;
use crate::css::colours::{ink, paint_colour};
use crate::css::stand_ins::TEXT_CLIP;
use crate::outlines::RoundedBox;

/// A gradient that is repeated more often is drawn once, as an image.
const MOST_DRAWN_TILES: f64 = 64.0;

/// Where a box's layers go.
pub(super) struct Canvas<'a> {
    pub(super) shape: &'a BoxShape,
    /// What is covered, if it is the page's background.
    pub(super) page: Option<Rect>,
    /// What a fixed background is placed in.
    pub(super) viewport: Rect,
    /// Draws the box's text, for a background that is clipped to it.
    pub(super) text: &'a dyn Fn(&mut Pen),
}

struct ImageLayer<'a> {
    owner: &'a Node,
    image: &'a Image,
    loaded: Option<&'a ImageResourceData>,
    position: [&'a LengthPercentage; 2],
    size: &'a BackgroundSize,
    repeat: &'a BackgroundRepeat,
    /// What it is placed in.
    area: Rect,
}

fn cycled<T>(list: &[T], index: usize) -> &T {
    &list[index % list.len()]
}

impl Canvas<'_> {
    /// Takes a keyword of `background-clip` or its kin.
    fn edge(&self, name: &impl ToCss) -> RoundedBox {
        self.edge_named(&name.to_css_string())
    }

    fn edge_named(&self, name: &str) -> RoundedBox {
        match name {
            "padding-box" => self.shape.padding_edge(),
            "content-box" => self.shape.content_edge(),
            _ => self.shape.border_edge,
        }
    }

    /// `draw` is to stay within the rectangle that it is given.
    fn within(&self, pen: &mut Pen, clip: &impl ToCss, draw: impl FnOnce(&mut Pen, RoundedBox)) {
        let clip = clip.to_css_string();
        let edge = self.edge_named(&clip);
        match self.page {
            Some(page) => draw(pen, page.into()),
            None if clip == TEXT_CLIP => {
                let (drawn, text) = (pen.apart(|pen| draw(pen, edge)), pen.apart(self.text));
                pen.scene.commands.extend(masked(drawn, text));
            }
            None => draw(pen, edge),
        }
    }

    pub(super) fn background(
        &self,
        pen: &mut Pen,
        tiles: &mut Tiles,
        node: &Node,
        style: &ComputedValues,
    ) {
        let own = style.get_background();
        let blends =
            own.background_blend_mode.0.iter().any(|it| *it != BackgroundBlendMode::Normal);
        let (images, whole) =
            (&own.background_image.0, self.page.unwrap_or(self.shape.border_edge.rect));
        let mut draw = |pen: &mut Pen| {
            if let Some(colour) = ink(&own.background_color, style) {
                let clip = cycled(&own.background_clip.0, images.len() - 1);
                self.within(pen, clip, |pen, edge| pen.fill_path(edge.path(), colour));
            }
            for (index, image) in images.iter().enumerate().rev().filter(|it| *it.1 != Image::None)
            {
                let layer = ImageLayer {
                    owner: node,
                    image,
                    loaded: node
                        .element_data()
                        .and_then(|it| it.background_images.get(index)?.as_ref()),
                    position: [&own.background_position_x.0[..], &own.background_position_y.0]
                        .map(|it| cycled(it, index)),
                    size: cycled(&own.background_size.0, index),
                    repeat: cycled(&own.background_repeat.0, index),
                    area: match cycled(&own.background_attachment.0, index) {
                        Attachment::Fixed => self.viewport,
                        _ => self.edge(cycled(&own.background_origin.0, index)).rect,
                    },
                };
                let mut draw = |pen: &mut Pen| {
                    let clip = cycled(&own.background_clip.0, index);
                    self.within(pen, clip, |pen, edge| _ = layer.draw(pen, tiles, style, edge))
                };
                match mix_named(cycled(&own.background_blend_mode.0, index)) {
                    Some(mix) => pen.blended(mix, whole, draw),
                    None => draw(pen),
                }
            }
        };
        if blends { pen.blended(Compose::SrcOver, whole, draw) } else { draw(pen) }
    }

    /// <https://drafts.fxtf.org/css-masking/#positioned-masks>
    pub(super) fn mask(
        &self,
        pen: &mut Pen,
        tiles: &mut Tiles,
        node: &Node,
        style: &ComputedValues,
    ) {
        let own = style.get_svg();
        for (index, image) in own.mask_image.0.iter().enumerate().rev() {
            let layer = ImageLayer {
                owner: node,
                image,
                loaded: node.element_data().and_then(|it| it.mask_images.get(index)?.as_ref()),
                position: [&own.mask_position_x.0[..], &own.mask_position_y.0]
                    .map(|it| cycled(it, index)),
                size: cycled(&own.mask_size.0, index),
                repeat: cycled(&own.mask_repeat.0, index),
                area: self.edge(cycled(&own.mask_origin.0, index)).rect,
            };
            let compose = match cycled(&own.mask_composite.0, index) {
                _ if index + 1 == own.mask_image.0.len() => Compose::SrcOver,
                MaskComposite::Add => Compose::SrcOver,
                MaskComposite::Subtract => Compose::SrcOut,
                MaskComposite::Intersect => Compose::SrcIn,
                MaskComposite::Exclude => Compose::Xor,
            };
            let edge = self.edge(cycled(&own.mask_clip.0, index));
            let draw = |pen: &mut Pen| _ = layer.draw(pen, tiles, style, edge);
            pen.blended(BlendMode::from(compose), self.shape.border_edge.rect, draw);
        }
    }
}

/// What an image says of its own size.
#[derive(Default)]
struct Natural {
    width: Option<f64>,
    height: Option<f64>,
    ratio: Option<f64>,
}

impl Natural {
    fn of(image: &ImageData) -> Self {
        let (width, height, ratio) = match image {
            ImageData::Raster(it) => (Some(it.width as f32), Some(it.height as f32), None),
            ImageData::Svg(it) => {
                (it.intrinsic_width(), it.intrinsic_height(), it.viewbox_aspect_ratio())
            }
            ImageData::None => (None, None, None),
        };
        let ratio = width.zip(height).map(|(width, height)| width / height).or(ratio);
        let [width, height, ratio] = [width, height, ratio].map(|it| it.map(f64::from));
        Self { width, height, ratio }
    }

    /// <https://drafts.csswg.org/css-backgrounds/#background-size>
    fn tile_size(&self, asked: &BackgroundSize, area: Size) -> Size {
        let fitted = |pick: fn(f64, f64) -> f64| {
            let width = |ratio: f64| pick(area.width, area.height * ratio);
            self.ratio.map_or(area, |ratio| Size::new(width(ratio), width(ratio) / ratio))
        };
        let BackgroundSize::ExplicitSize { width, height } = asked else {
            return fitted(if *asked == BackgroundSize::Cover { f64::max } else { f64::min });
        };
        let [width, height] = [(width, area.width), (height, area.height)].map(|it| match it {
            (OrAuto::LengthPercentage(length), whole) => Some(resolve(&length.0, whole)),
            (OrAuto::Auto, _) => None,
        });
        let given =
            if width.or(height).is_some() { (width, height) } else { (self.width, self.height) };
        match given {
            (Some(width), Some(height)) => Size::new(width, height),
            (Some(width), None) => Size::new(
                width,
                self.ratio.map(|it| width / it).or(self.height).unwrap_or(area.height),
            ),
            (None, Some(height)) => Size::new(
                self.ratio.map(|it| height * it).or(self.width).unwrap_or(area.width),
                height,
            ),
            (None, None) => fitted(f64::min),
        }
    }
}

/// How tiles are laid along one side.
struct Row {
    start: f64,
    length: f64,
    /// From one to the next. `None` if there is only one.
    step: Option<f64>,
}

impl Row {
    /// <https://drafts.csswg.org/css-backgrounds/#background-repeat>
    fn new(
        repeat: Repeat,
        position: &LengthPercentage,
        (start, room): (f64, f64),
        mut length: f64,
    ) -> Self {
        let count = (room / length).floor();
        if repeat == Repeat::Space && count >= 2.0 {
            return Self {
                start,
                length,
                step: Some(length + (room - count * length) / (count - 1.0)),
            };
        }
        if repeat == Repeat::Round {
            length = room / (room / length).round().max(1.0);
        }
        let step = matches!(repeat, Repeat::Repeat | Repeat::Round).then_some(length);
        Self { start: start + resolve(position, room - length), length, step }
    }

    /// Where the first tile that shows in a range starts, and how many do.
    fn within(&self, from: f64, to: f64) -> (f64, f64) {
        let Some(step) = self.step else { return (self.start, 1.0) };
        let first = from - (from - self.start + 1e-6).rem_euclid(step) + 1e-6;
        (first, ((to - first - 1e-6) / step).ceil())
    }
}

impl ImageLayer<'_> {
    fn draw(
        &self,
        pen: &mut Pen,
        tiles: &mut Tiles,
        style: &ComputedValues,
        edge: RoundedBox,
    ) -> Option<()> {
        let loaded = self.loaded.filter(|_| {
            !matches!(self.image, Image::Gradient(_) | Image::None | Image::PaintWorklet(_))
        });
        let size = loaded
            .map_or_else(Natural::default, |it| Natural::of(&it.image))
            .tile_size(self.size, self.area.size());
        if size.min_side() < 0.01 || !size.is_finite() {
            return None;
        }
        let across = Row::new(
            self.repeat.0,
            self.position[0],
            (self.area.x0, self.area.width()),
            size.width,
        );
        let down = Row::new(
            self.repeat.1,
            self.position[1],
            (self.area.y0, self.area.height()),
            size.height,
        );
        let size = Size::new(across.length, down.length);
        let step = Vec2::new(across.step.unwrap_or(size.width), down.step.unwrap_or(size.height));
        let (left, columns) = across.within(edge.rect.x0, edge.rect.x1);
        let (top, rows) = down.within(edge.rect.y0, edge.rect.y1);

        let bitmap = match self.image {
            Image::PaintWorklet(it) => tiles.painted(&it.name, self.owner.id.as_u64(), size, style),
            _ => loaded.and_then(|it| tiles.bitmap_of(it, size)),
        };
        let draw_tile = |pen: &mut Pen, shape: RoundedBox, corner: Vec2| match (self.image, &bitmap)
        {
            (Image::Gradient(css), _) => {
                let (paint, to_tile) = gradient(css, &style.clone_color(), size);
                pen.fill_with(&shape.path(), &paint, to_tile.then_translate(corner));
            }
            (Image::Image(colour), _) => {
                pen.fill(&shape.path(), paint_colour(colour, &style.clone_color()))
            }
            (_, Some(bitmap)) => {
                let brush = ImageBrush::new(bitmap.clone()).with_quality(quality(style));
                pen.fill_with(
                    &shape.path(),
                    brush.as_ref(),
                    stretched(bitmap, size).then_translate(corner),
                );
            }
            _ => {}
        };
        let (corner, covered) = (Vec2::new(left, top), Size::new(columns * step.x, rows * step.y));
        if (size.to_rect() + corner).inset(0.01).contains_rect(edge.rect) {
            draw_tile(pen, edge, corner);
            return Some(());
        }
        pen.clipped(&edge.path(), Fill::NonZero, |pen| {
            if columns * rows <= MOST_DRAWN_TILES {
                let places =
                    (0..rows as u32).flat_map(|row| (0..columns as u32).map(move |it| (it, row)));
                for (column, row) in places {
                    let corner =
                        corner + Vec2::new(f64::from(column) * step.x, f64::from(row) * step.y);
                    // On whole pixels, they leave no seams.
                    draw_tile(pen, tiles.snapped(size.to_rect() + corner).into(), corner);
                }
                return;
            }
            let tile = tiles
                .drawn(step.to_size(), |pen| draw_tile(pen, size.to_rect().into(), Vec2::ZERO));
            let to_sheet = stretched(&tile, step.to_size()).then_translate(corner);
            let brush =
                ImageBrush::new(tile).with_extend(Extend::Repeat).with_quality(quality(style));
            pen.fill_with(&(covered.to_rect() + corner), brush.as_ref(), to_sheet);
        });
        Some(())
    }
}

pub(super) fn stretched(bitmap: &vello_cpu::peniko::ImageData, to: Size) -> Affine {
    Affine::scale_non_uniform(
        to.width / f64::from(bitmap.width),
        to.height / f64::from(bitmap.height),
    )
}
