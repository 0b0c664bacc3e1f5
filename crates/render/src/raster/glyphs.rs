//! Text with the light hinting that Chromium gives it on Linux. Vello would run the font's own hints,
//! which make letters up to a pixel shorter.

use anyrender::recording::GlyphRunCommand;
use anyrender::{PaintRef, PaintScene};
use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{
    Engine, GlyphStyles, HintingInstance, HintingOptions, OutlinePen, SmoothMode,
};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};
use vello_cpu::kurbo::{Affine, BezPath, Vec2};
use vello_cpu::peniko::{Fill, Style};

/// In device pixels. Chromium hints nothing larger.
const LARGEST_SIZE: f32 = 256.0;
/// An animation of a font's size makes a new one in each frame.
const MOST_SIZES_KEPT: usize = 64;

/// That of its data, and its index in that.
type FontId = (u64, u32);

#[derive(Default)]
pub(super) struct Glyphs {
    styles: FxHashMap<FontId, GlyphStyles>,
    /// By the font, and the bits of the size.
    sizes: FxHashMap<(FontId, u32), (HintingInstance, FxHashMap<u32, BezPath>)>,
}

/// A font's space is upside down.
struct Pen(BezPath);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, -y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, -y));
    }

    fn quad_to(&mut self, by_x: f32, by_y: f32, x: f32, y: f32) {
        self.0.quad_to((by_x, -by_y), (x, -y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, -y1), (x2, -y2), (x, -y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}

impl Glyphs {
    /// Draws nothing, and returns `None`, unless the run is plain text at its own size.
    pub(super) fn draw(
        &mut self,
        run: &GlyphRunCommand,
        brush: PaintRef,
        to_device: Affine,
        painter: &mut impl PaintScene,
    ) -> Option<()> {
        let is_plain = to_device.with_translation(Vec2::ZERO) == Affine::IDENTITY
            && run.font_size <= LARGEST_SIZE
            && run.style == Style::Fill(Fill::NonZero)
            && run.glyph_transform.is_none()
            && run.embolden == Vec2::ZERO
            && run.normalized_coords.iter().all(|it| *it == 0);
        let font = FontRef::from_index(run.font_data.data.data(), run.font_data.index)
            .ok()
            .filter(|_| is_plain)?;
        if font.colr().is_ok() || !font.bitmap_strikes().is_empty() {
            return None;
        }
        let (outlines, id) =
            (font.outline_glyphs(), (run.font_data.data.id(), run.font_data.index));
        let key = (id, run.font_size.to_bits());
        if !self.sizes.contains_key(&key) {
            if self.sizes.len() == MOST_SIZES_KEPT {
                self.sizes.clear();
            }
            let styles = self.styles.entry(id).or_insert_with(|| GlyphStyles::new(&outlines));
            let options = HintingOptions {
                engine: Engine::Auto(Some(styles.clone())),
                target: SmoothMode::Light.into(),
            };
            let hinter = HintingInstance::new(
                &outlines,
                Size::new(run.font_size),
                LocationRef::default(),
                options,
            );
            self.sizes.insert(key, (hinter.ok()?, FxHashMap::default()));
        }
        let (hinter, paths) = self.sizes.get_mut(&key)?;
        for glyph in &run.glyphs {
            let path = paths.entry(glyph.id).or_insert_with(|| {
                let mut pen = Pen(BezPath::new());
                outlines.get(glyph.id.into()).and_then(|it| it.draw(&*hinter, &mut pen).ok());
                pen.0
            });
            let place = to_device.pre_translate(Vec2::new(glyph.x.into(), glyph.y.into()));
            painter.fill(Fill::NonZero, place, brush.clone(), None, &*path);
        }
        Some(())
    }
}
