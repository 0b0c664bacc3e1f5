//! Keeps what is needed to lay out and paint a page, and the mirror that does it.

mod layout_cache;
mod questions;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use jsloop_dom::{Changes, Dom, NodeId};
use url::Url;

use self::layout_cache::LayoutCache;
use crate::animations::{
    Animation, Animations, Effect, Pseudo, Styling, compute_keyframes, values_to_commit,
};
use crate::canvas::{Canvas, Painter};
use crate::css::mentioned::Mentioned;
use crate::css::sheet::Sheet;
use crate::css::syntax::mentions;
use crate::failure::{RenderError, contain_panic};
use crate::fonts::Fonts;
use crate::images::pixels::Pixels;
use crate::images::{Image, LARGEST_SIDE};
use crate::layout::svg_rereading::reread_pictures;
use crate::layout::{style, style_and_lay_out};
use crate::mirror::animated_styles::{record_base_styles, withdraw_values};
use crate::mirror::controls::fill_fields;
use crate::mirror::moves::move_boxes;
use crate::mirror::pointer_states::show_pointer_states;
use crate::mirror::resources::{ReadResource, Resources};
use crate::mirror::sync::{Original, fill_document, follow_changes};
use crate::mirror::{Images, Mirror, empty_document};
use crate::omissions;
use crate::painting::{blank_scene, paint_onto};
use crate::raster::picture::{Drawings, Picture};
use crate::viewport::Viewport;

pub struct Renderer {
    document: NodeId,
    viewport: Viewport,
    base: Url,
    resources: Arc<Resources>,
    sheets: Vec<Sheet>,
    images: Images,
    canvases: BTreeMap<NodeId, Canvas>,
    fonts: Fonts,
    animations: Styling,
    sheets_may_animate: bool,
    /// By the sheets.
    mentioned: Mentioned,
    sheets_have_relative_selector: bool,
    /// Notices that have not been taken yet.
    omissions: BTreeSet<&'static str>,
    is_asking_for_input: bool,
    /// Shared with each picture.
    has_told: Arc<AtomicBool>,
    /// The tree's version at the last layout; `None` if something else has changed since.
    laid_out: Option<u64>,
    cache: Option<LayoutCache>,
}

impl Renderer {
    /// Costs nothing until something is laid out.
    pub fn new(document: NodeId, viewport: Viewport, base: Url, read: ReadResource) -> Self {
        let mut renderer = Self {
            document,
            viewport,
            base,
            resources: Resources::new(read),
            sheets: Vec::new(),
            images: Images::default(),
            canvases: BTreeMap::new(),
            fonts: Fonts::default(),
            animations: Styling::default(),
            sheets_may_animate: false,
            mentioned: Mentioned::default(),
            sheets_have_relative_selector: false,
            omissions: BTreeSet::new(),
            is_asking_for_input: false,
            has_told: Arc::default(),
            laid_out: None,
            cache: None,
        };
        renderer.set_viewport(viewport);
        renderer
    }

    /// For a change that the tree does not know of, such as to `:hover`.
    pub fn invalidate(&mut self) {
        self.laid_out = None;
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub fn set_viewport(&mut self, viewport: Viewport) {
        let [width, height] = [viewport.width, viewport.height].map(|it| it.clamp(1, LARGEST_SIDE));
        (self.viewport, self.laid_out) = (Viewport { width, height, ..viewport }, None);
        self.animations.note_new_sheets_or_viewport();
        if let Some(cache) = &mut self.cache {
            cache.mirror.blitz.set_viewport(self.viewport.for_blitz());
        }
    }

    /// Takes the page's sheets, in tree order, and the base URL of its `style` attributes.
    pub fn set_sheets(&mut self, base: Url, sheets: Vec<Sheet>) {
        let says = |word: &str| sheets.iter().any(|it| mentions(&it.text, word));
        let imports = says("@import");
        self.sheets_may_animate |= imports || says("transition") || says("animation");
        let mentioned = sheets.iter().map(|it| Mentioned::by(&it.text));
        self.mentioned = if imports {
            Mentioned::ALL
        } else {
            mentioned.fold(Mentioned::default(), Mentioned::or)
        };
        self.sheets_have_relative_selector = says(":has(");
        (self.base, self.sheets, self.laid_out) = (base, sheets, None);
        self.animations.note_new_sheets_or_viewport();
    }

    /// Something that a sheet refers to has arrived.
    pub fn reload_sheets(&mut self) {
        self.invalidate();
        self.animations.note_new_sheets_or_viewport();
        if let Some(cache) = &mut self.cache {
            cache.mirror.holders.forget();
        }
    }

    pub fn image(&self, node: NodeId) -> Option<&Image> {
        self.images.get(&node)
    }

    pub fn set_image(&mut self, node: NodeId, image: Option<Image>) {
        self.laid_out = None;
        if let Some(cache) = &mut self.cache {
            cache.mirror.show_image(node, image.as_ref());
        }
        match image {
            Some(image) => self.images.insert(node, image),
            None => self.images.remove(&node),
        };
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
        self.set_image(node, None);
        outcome
    }

    pub fn bitmap_count(&self) -> usize {
        self.images.len() + self.canvases.len()
    }

    /// Whether the last layout had the node.
    pub fn is_showing(&self, node: NodeId) -> bool {
        self.cache.as_ref().is_some_and(|cache| cache.mirror.counterpart(node).is_some())
    }

    pub fn forget_freed_nodes(&mut self, dom: &Dom) {
        self.images.retain(|node, _| !dom.is_freed(*node));
        self.canvases.retain(|node, _| !dom.is_freed(*node));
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

    /// Brings style and layout up to date, with animations as they stand by their clock.
    pub fn lay_out(&mut self, dom: &mut Dom) -> Result<(), RenderError> {
        let is_fresh = self.cache.is_some() && self.laid_out == Some(dom.version());
        if is_fresh && !self.animations().needs_sampling() {
            return Ok(());
        }
        self.laid_out = Some(dom.version());
        let mut attempt = || contain_panic(|| self.resolve(dom, is_fresh));
        attempt().or_else(|_| attempt())
    }

    /// As [`lay_out`](Self::lay_out), but the result may be good for painting only.
    pub fn prepare_to_paint(&mut self, dom: &mut Dom) -> Result<(), RenderError> {
        let may_only_move = self.laid_out.is_some() && !self.animations().needs_sampling();
        let scale = self.viewport.scale;
        if let Some(changes) = dom.changes(self.document).filter(|_| may_only_move)
            && self.ask(|cache| Some(move_boxes(&mut cache.mirror, dom, changes, scale)))
                == Some(true)
        {
            dom.take_changes(self.document);
            return Ok(());
        }
        self.lay_out(dom)
    }

    /// The mirror is held outside `self` meanwhile, so a panic discards it.
    fn resolve(&mut self, dom: &mut Dom, is_fresh: bool) {
        let may_animate = self.may_animate(dom) || self.animations().has_had_any();
        let unchanged =
            self.cache.take_if(|cache| is_fresh && cache.mirror.animated.has_base_styles);
        let mut mirror = match unchanged {
            Some(cache) => cache.mirror,
            None => self.restyle(dom, may_animate),
        };
        if may_animate {
            self.animations.sample(&mut mirror);
        }
        let scroll_sizes = style_and_lay_out(&mut mirror);
        // Takes in the background images that styling has just read.
        mirror.blitz.handle_messages();
        self.resources.deliver_images(&mut mirror.blitz);
        fill_fields(&mut mirror, dom);
        reread_pictures(&mut mirror, dom, &self.images, &mut self.fonts);
        self.cache = Some(LayoutCache::new(mirror, scroll_sizes));
    }

    /// Returns the mirror with the page's changes, styled with no animations.
    fn restyle(&mut self, dom: &mut Dom, may_animate: bool) -> Mirror {
        // A new mirror would have no styles from which to make transitions.
        self.cache.take_if(|cache| !may_animate && cache.mirror.is_worn_out());
        if let Some(LayoutCache { mirror, .. }) = &mut self.cache {
            withdraw_values(mirror);
            if may_animate && !mirror.animated.has_base_styles {
                record_base_styles(mirror, |_, _, _| false);
            }
        }
        let changes = dom.take_changes(self.document);
        let mut mirror = self.take_mirror(dom, changes);
        mirror.holders.assign(&mut mirror.blitz, &self.sheets);
        show_pointer_states(&mut mirror, dom);
        // Blitz does not know which elements a change restyles through `:has()`.
        style(&mut mirror, || self.has_relative_selector());
        if may_animate {
            self.animations.follow_style_change(&mut mirror, dom);
        }
        mirror
    }

    /// The last one brought up to date, or else a new one.
    fn take_mirror(&mut self, dom: &Dom, changes: Changes) -> Mirror {
        let original = Original { dom, images: &self.images, sheets: &self.sheets };
        if let Some(LayoutCache { mut mirror, .. }) = self.cache.take() {
            mirror.blitz.set_base_url(self.base.as_str());
            follow_changes(&mut mirror, original, changes);
            return mirror;
        }
        let blitz =
            empty_document(self.viewport, &self.base, self.resources.clone(), &mut self.fonts);
        let mut mirror = Mirror::new(self.document, blitz);
        fill_document(&mut mirror, original);
        mirror
    }

    fn has_relative_selector(&self) -> bool {
        self.sheets_have_relative_selector || self.resources.has_relative_selector.load(Relaxed)
    }

    /// Blitz gets an empty image of each canvas's size. Returns what is to be put in their places.
    fn canvas_drawings(&mut self, dom: &Dom) -> Drawings {
        let shown = self.canvases.iter_mut().filter(|(node, _)| dom.is_in_page(**node));
        let drawn: Vec<_> = shown.map(|(node, canvas)| (*node, canvas.drawing())).collect();
        let mut drawings = Drawings::new();
        for (node, drawing) in drawn {
            if drawing.is_some() != self.images.contains_key(&node) {
                self.set_image(
                    node,
                    drawing
                        .as_ref()
                        .map(|&(_, (width, height))| Image::from_rgba(width, height, Vec::new())),
                );
            }
            drawings.extend(self.images.get(&node).and_then(Image::id).zip(drawing.map(|it| it.0)));
        }
        drawings
    }

    pub fn paint(&mut self, dom: &mut Dom) -> Result<Picture, RenderError> {
        let drawings = self.canvas_drawings(dom);
        self.prepare_to_paint(dom)?;
        let (viewport, by_sheets) = (self.viewport, self.mentioned);
        let mut scene = blank_scene(viewport);
        self.with_cache(|cache| paint_onto(&mut scene, &mut cache.mirror, viewport, by_sheets))?;
        self.note_picture(dom);
        let Viewport { width, height, .. } = viewport;
        Ok(Picture { scene, drawings, width, height, has_told: self.has_told.clone() })
    }

    fn note_picture(&mut self, dom: &Dom) {
        let omitted = self.ask(|cache| {
            Some(cache.findings.for_picture(&cache.mirror, cache.hit_regions(dom), dom))
        });
        self.omissions.extend(omitted.into_iter().flatten());
        let shown = self.images.iter().filter(|it| dom.is_in_page(*it.0));
        self.omissions.extend(shown.filter_map(|it| omissions::of_image(&it.1.0)));
        if self.resources.has_animated_image.load(Relaxed) {
            self.omissions.insert(omissions::ANIMATED_BACKGROUND);
        }
    }

    /// A notice for each kind of thing that may have made a picture, a measure or a hit wrong, since
    /// the last call.
    pub fn take_omissions(&mut self) -> BTreeSet<&'static str> {
        std::mem::take(&mut self.omissions)
    }

    pub fn animations(&self) -> &Animations {
        &self.animations.registry
    }

    /// For an element that has just left the page.
    pub fn cancel_css_animations(&mut self, element: NodeId) {
        self.animations.cancel_for_removed(element);
    }

    /// Lets the effect give its keyframes' computed values, as of the last layout.
    pub fn compute_keyframes(&mut self, effect: &Effect) {
        self.ask(|cache| compute_keyframes(effect, &mut cache.mirror));
        if effect.pseudo() != Pseudo::None {
            self.invalidate();
        }
    }

    /// As of the last layout. `None` if the animation's target is not rendered.
    pub fn values_to_commit(&mut self, animation: &Animation) -> Option<Vec<(String, String)>> {
        self.ask(|cache| values_to_commit(animation, &mut cache.mirror))
    }

    /// What the URLs in `style` attributes and keyframes are relative to.
    pub fn base(&self) -> &Url {
        &self.base
    }

    /// Whether the page's CSS speaks of transitions or animations at all.
    pub fn may_animate(&self, dom: &Dom) -> bool {
        self.sheets_may_animate || dom.style_may_animate()
    }

    /// A failure here costs the answer and the mirror; the next layout reports it if it lasts.
    fn ask<T>(&mut self, question: impl FnOnce(&mut LayoutCache) -> Option<T>) -> Option<T> {
        self.with_cache(question).ok()??
    }

    fn with_cache<T>(
        &mut self,
        work: impl FnOnce(&mut LayoutCache) -> T,
    ) -> Result<Option<T>, RenderError> {
        let Some(mut cache) = self.cache.take() else { return Ok(None) };
        let result = contain_panic(|| work(&mut cache))?;
        self.cache = Some(cache);
        Ok(Some(result))
    }
}
