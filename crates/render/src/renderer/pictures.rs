//! A page's images and canvases, and the making of its pictures.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use jsloop_dom::{Dom, NodeId};

use super::Renderer;
use crate::animations::Easing;
use crate::canvas::{Canvas, Painter};
use crate::compositor::picture::{Frame, Picture};
use crate::css::view_transitions;
use crate::failure::RenderError;
use crate::fonts::Fonts;
use crate::images::Image;
use crate::images::pixels::Pixels;
use crate::omissions;
use crate::painting::worklets::ImagePainter;
use crate::painting::{Page, paint};
use crate::selection::selected_areas;
use crate::svg::smil::{Smil, SmilEvent};
use crate::viewport::{Beyond, Viewport};

const EASE: [f32; 4] = [0.25, 0.1, 0.25, 1.0];

impl Renderer {
    pub fn image(&self, node: NodeId) -> Option<&Image> {
        self.images.get(&node)
    }

    pub fn set_image(&mut self, node: NodeId, image: Option<Image>) {
        self.styled = None;
        self.broken_images.remove(&node);
        image.iter().for_each(|it| it.start_playing(self.animations().time()));
        if let Some(cache) = &mut self.cache {
            cache.mirror.show_image(node, image.as_ref());
        }
        match image {
            Some(image) => self.images.insert(node, image),
            None => self.images.remove(&node),
        };
    }

    /// For an `<img>` that has nothing to show, and will not have.
    pub fn show_alt_text(&mut self, node: NodeId) {
        self.set_image(node, None);
        self.broken_images.insert(node);
    }

    /// Gives the element a blank bitmap and a fresh drawing state.
    pub fn reset_canvas(
        &mut self,
        node: NodeId,
        width: u32,
        height: u32,
    ) -> Result<(), RenderError> {
        let canvas = Canvas::new(width, height);
        let outcome = canvas.check_size();
        self.canvases.insert(node, canvas);
        outcome
    }

    /// For a canvas that another window's document has adopted.
    pub fn take_canvas_from(&mut self, other: &mut Self, node: NodeId) {
        self.canvases.extend(other.canvases.remove_entry(&node));
    }

    /// It paints the images that `paint()` names.
    pub fn set_image_painter(&mut self, painter: Rc<dyn ImagePainter>) {
        self.tiles.painter = Some(painter);
    }

    pub fn has_image_painter(&self) -> bool {
        self.tiles.painter.is_some()
    }

    pub fn bitmap_count(&self) -> usize {
        self.images.len() + self.canvases.len()
    }

    pub fn forget_freed_nodes(&mut self, dom: &Dom) {
        self.images.retain(|node, _| !dom.is_freed(*node));
        self.canvases.retain(|node, _| !dom.is_freed(*node));
        self.broken_images.retain(|node| !dom.is_freed(*node));
    }

    /// What an image or a canvas shows now, for drawing elsewhere.
    pub fn pixels_of(&mut self, node: NodeId) -> Option<Pixels> {
        match self.canvas(node) {
            Some(mut painter) => painter.snapshot(),
            None => self.images.get(&node)?.pixels(),
        }
    }

    pub fn canvas(&mut self, node: NodeId) -> Option<Painter<'_>> {
        Some(Painter { canvas: self.canvases.get_mut(&node)?, fonts: &mut self.fonts })
    }

    pub fn fonts(&mut self) -> &mut Fonts {
        &mut self.fonts
    }

    pub fn smil(&self) -> &Smil {
        &self.pictures.smil
    }

    pub fn smil_mut(&mut self) -> &mut Smil {
        self.pictures.note_change();
        &mut self.pictures.smil
    }

    /// Brings SVG's own animations to the time of the others. Returns their events, and whether the
    /// page may look different.
    pub fn update_smil(&mut self, dom: &Dom) -> (Vec<SmilEvent>, bool) {
        let time = self.animations().time() / 1000.0;
        self.smil_mut().advance_to(dom, time)
    }

    /// For a view transition. It covers the pictures that follow until it has faded.
    pub fn keep_old_state(&mut self, picture: Option<Picture>) {
        self.old_state = picture.map(|it| (it.frame, 1.0));
    }

    /// Takes a number from 0 to 1.
    pub fn fade_old_state(&mut self, progress: f64) {
        let opacity = 1.0 - Easing::along_curve(EASE, progress);
        self.old_state = self.old_state.take().filter(|_| progress < 1.0).map(|it| (it.0, opacity));
    }

    /// In milliseconds.
    pub fn view_transition_duration(&mut self) -> f64 {
        let styles = view_transitions::Styles::of(self.sheets.iter().map(|it| &*it.text));
        self.omissions.extend(styles.asks_for_more.then_some(omissions::VIEW_TRANSITION));
        styles.duration()
    }

    /// Whether the last picture had an animated image that has more to show.
    pub fn has_playing_image(&self) -> bool {
        self.tiles.films.are_playing
    }

    /// With `is_live`, the picture is one that a compositor can scroll.
    pub fn paint(&mut self, dom: &mut Dom, is_live: bool) -> Result<Picture, RenderError> {
        self.paint_around(dom, is_live, Vec::new(), Beyond::default())
    }

    /// As [`paint`](Self::paint), with the picture that each iframe is to show.
    pub fn paint_around(
        &mut self,
        dom: &mut Dom,
        is_live: bool,
        iframes: Vec<(NodeId, Picture)>,
        Beyond { size, scroll }: Beyond,
    ) -> Result<Picture, RenderError> {
        let (Viewport { width, height, scale }, wanted) =
            (self.viewport, (size * self.viewport.scale).ceil());
        let viewport = Viewport {
            width: width.max(wanted.width as u32),
            height: height.max(wanted.height as u32),
            scale,
        };
        self.prepare_to_paint(dom)?;
        if iframes.iter().any(|(_, picture)| picture.old_state.is_some()) {
            self.omissions.insert(omissions::VIEW_TRANSITION_IN_IFRAME);
        }
        let iframes =
            iframes.into_iter().filter_map(|(node, it)| Some((node, Arc::into_inner(it.frame)?)));
        let shown = self.canvases.iter_mut().filter(|(node, _)| dom.is_in_page(**node));
        let canvases: BTreeMap<_, _> =
            shown.filter_map(|(node, it)| Some((*node, it.drawing()?))).collect();
        let mut tiles = std::mem::take(&mut self.tiles);
        (tiles.films.time, tiles.films.are_playing) = (self.animations().time(), false);
        tiles
            .films
            .by_url
            .extend(self.resources.films().drain(..).map(|(url, film)| (url, film.into())));
        let frame = self.with_cache(|cache, pictures| {
            let (mirror, motions, canvases) = (&cache.mirror, &cache.motions, &canvases);
            let selection = &selected_areas(mirror, dom);
            let page = Page {
                mirror,
                dom,
                viewport,
                hidden_scroll: scroll,
                motions,
                pictures,
                canvases,
                selection,
            };
            paint(page, iframes.collect(), &mut tiles, is_live.then_some(&mut cache.scroll_sizes))
        });
        self.tiles = tiles;
        let frame: Arc<Frame> =
            frame?.ok_or_else(|| RenderError("the page has no layout".into()))?.into();
        self.note_picture(dom);
        Ok(Picture {
            frame,
            old_state: self.old_state.clone(),
            has_told: self.has_told.clone(),
            handover: None,
        })
    }

    fn note_picture(&mut self, dom: &Dom) {
        let omitted = self.ask(|cache| Some(cache.findings.for_picture(&cache.mirror, dom)));
        self.omissions.extend(omitted.into_iter().flatten());
        let mut shown = self.images.iter().filter(|it| dom.is_in_page(*it.0));
        if shown.any(|it| it.1.has_own_animations()) {
            self.omissions.insert(omissions::ANIMATED_SVG_IMAGE);
        }
    }
}
