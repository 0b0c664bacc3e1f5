//! Keeps what is needed to lay out and paint a page, and the mirror that does it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyrender::{PaintScene, Scene};
use blitz_dom::{BaseDocument, DocumentConfig, RestyleHint, UserAgentStylesheet};
use blitz_traits::shell::ColorScheme;
use jsloop_dom::{Dom, NodeId};
use url::Url;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{Color, Fill};

use crate::animations::Animations;
use crate::canvas::{Canvas, Painter, Pixels};
use crate::css_text::for_blitz;
use crate::fonts::Fonts;
use crate::images::LARGEST_SIDE;
use crate::mentioned::Mentioned;
use crate::mirror::{Images, Mirror, Original};
use crate::raster::Drawings;
use crate::resources::{ReadResource, Resources};
use crate::sheets::Holders;
use crate::stand_ins::mentions;
use crate::{
    AnimationEvent, CssAnimation, Image, Outlook, Picture, Scope, Sheet, filter_styles, filters,
    omissions, painted_styles, stand_ins,
};

/// Why something could not be laid out, painted or decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderError(pub(crate) String);

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenderError {}

/// Page content can make Blitz and Vello panic. That must not end the page.
pub(crate) fn contain_panic<T>(work: impl FnOnce() -> T) -> Result<T, RenderError> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|panic| RenderError(format!("the renderer failed: {}", panic_message(&*panic))))
}

pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given")
}

/// The area that shows the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// In device pixels.
    pub width: u32,
    /// In device pixels.
    pub height: u32,
    /// Device pixels to a CSS pixel.
    pub scale: f64,
}

impl Viewport {
    /// The most device pixels that are drawn in either direction.
    pub const LARGEST_SIDE: u32 = LARGEST_SIDE;

    fn for_blitz(self) -> blitz_traits::shell::Viewport {
        blitz_traits::shell::Viewport::new(
            self.width,
            self.height,
            self.scale as f32,
            ColorScheme::Light,
        )
    }
}

pub struct Renderer {
    document: NodeId,
    viewport: Viewport,
    base: Url,
    resources: Arc<Resources>,
    sheets: Vec<Sheet>,
    images: Images,
    canvases: BTreeMap<NodeId, Canvas>,
    fonts: Fonts,
    animations: Animations,
    sheets_may_animate: bool,
    /// By the sheets.
    mentioned: Mentioned,
    sheets_have_relative_selector: bool,
    /// Notices that have not been taken yet.
    pub(crate) omissions: BTreeSet<&'static str>,
    pub(crate) is_asking_for_input: bool,
    /// Shared with each picture.
    has_told: Arc<AtomicBool>,
    /// The tree's version at the last layout; `None` if something else has changed since.
    pub(crate) laid_out: Option<u64>,
    time: Duration,
    mirror: Option<(Mirror, Holders)>,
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
            animations: Animations::default(),
            sheets_may_animate: false,
            mentioned: Mentioned::default(),
            sheets_have_relative_selector: false,
            omissions: BTreeSet::new(),
            is_asking_for_input: false,
            has_told: Arc::default(),
            laid_out: None,
            time: Duration::ZERO,
            mirror: None,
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
        if let Some((mirror, _)) = &mut self.mirror {
            mirror.blitz.set_viewport(self.viewport.for_blitz());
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
    }

    /// Something that a sheet refers to has arrived.
    pub fn reload_sheets(&mut self) {
        self.invalidate();
        self.mirror.iter_mut().for_each(|(_, holders)| holders.forget());
    }

    pub fn image(&self, node: NodeId) -> Option<&Image> {
        self.images.get(&node)
    }

    pub fn set_image(&mut self, node: NodeId, image: Option<Image>) {
        self.laid_out = None;
        if let Some((mirror, _)) = &mut self.mirror {
            mirror.show_image(node, image.as_ref());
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
        self.mirror.as_ref().is_some_and(|(mirror, _)| mirror.counterpart(node).is_some())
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

    /// Brings style and layout up to date, with CSS animations as they stand at `time`.
    pub fn lay_out(&mut self, dom: &mut Dom, time: Duration) -> Result<(), RenderError> {
        let is_fresh = self.mirror.is_some() && self.laid_out == Some(dom.version());
        if is_fresh && (time <= self.time || !self.is_animating()) {
            return Ok(());
        }
        // A frame's time may be before that of a layout which script forced.
        let time = time.max(self.time);
        (self.time, self.laid_out) = (time, Some(dom.version()));
        let mut attempt = || contain_panic(|| self.resolve(dom, time, is_fresh));
        attempt().or_else(|_| attempt())
    }

    /// As [`lay_out`](Self::lay_out), but the result may be good for painting only.
    pub fn prepare_to_paint(&mut self, dom: &mut Dom, time: Duration) -> Result<(), RenderError> {
        let (changes, scale) = (
            dom.changes(self.document).filter(|_| self.laid_out.is_some() && !self.is_animating()),
            self.viewport.scale,
        );
        if changes
            .and_then(|changes| self.ask(|mirror| Some(mirror.move_boxes(dom, changes, scale))))
            == Some(true)
        {
            dom.take_changes(self.document);
            return Ok(());
        }
        self.lay_out(dom, time)
    }

    /// The mirror is held outside `self` meanwhile, so a panic discards it.
    fn resolve(&mut self, dom: &mut Dom, time: Duration, is_only_later: bool) {
        let changes = dom.take_changes(self.document);
        // A new mirror would start animations afresh.
        let may_animate = self.may_animate(dom);
        self.mirror.take_if(|it| !may_animate && it.0.is_worn_out());
        let blitz = self.mirror.is_none().then(|| self.empty_document());
        let original = Original { dom, images: &self.images, sheets: &self.sheets };
        let (mut mirror, mut holders) = match self.mirror.take() {
            Some((mut mirror, holders)) => {
                mirror.blitz.set_base_url(self.base.as_str());
                mirror.sync(original, changes);
                (mirror, holders)
            }
            None => (
                Mirror::new(blitz.expect("made just above"), self.document, original),
                Holders::default(),
            ),
        };
        holders.assign(&mut mirror.blitz, &self.sheets);
        mirror.show_pointer_states(dom);
        let mut containers = Vec::new();
        if let Some(root) = mirror.blitz.try_root_element().map(|it| it.id) {
            mirror.blitz.handle_messages();
            // Blitz does not know which elements a change restyles through `:has()`.
            if !is_only_later
                && (self.sheets_have_relative_selector
                    || self.resources.has_relative_selector.load(Relaxed))
                && let Some(root) = mirror.blitz.get_node_mut(root)
            {
                root.set_restyle_hint(RestyleHint::restyle_subtree());
            }
            mirror.blitz.resolve_stylist(time.as_secs_f64());
            mirror.mark_padded_inlines();
            mirror.blitz.resolve_stylist(time.as_secs_f64());
            containers = mirror.forget_stale_inline_layout();
        }
        mirror.blitz.resolve(time.as_secs_f64());
        if mirror.fill_empty_lines() {
            mirror.forget_stale_inline_layout();
            mirror.blitz.resolve(time.as_secs_f64());
        }
        // Blitz keeps fixed boxes still only under a root with no parent, yet gives the root one.
        mirror.blitz.try_root_element().into_iter().for_each(|root| root.layout_parent.set(None));
        mirror.widen_to_padding(containers);
        mirror.clamp_scroll_positions();
        // Takes in the background images that styling has just read.
        mirror.blitz.handle_messages();
        self.resources.deliver_images(&mut mirror.blitz);
        mirror.fill_fields(dom);
        mirror.reread_pictures(dom, &self.images, &mut self.fonts);
        if may_animate {
            self.animations.observe(&mirror, &self.sheets, time.as_secs_f64());
        }
        self.mirror = Some((mirror, holders));
    }

    fn empty_document(&mut self) -> BaseDocument {
        crate::inline_style::enable_css_features();
        let mut config = DocumentConfig {
            viewport: Some(self.viewport.for_blitz()),
            base_url: Some(self.base.to_string()),
            net_provider: Some(self.resources.clone()),
            font_ctx: Some(self.fonts.get().0.clone()),
            ..DocumentConfig::default()
        };
        let sheet = include_str!("user_agent.css").to_owned()
            + &stand_ins::attribute_rules()
            + &omissions::markers::registrations();
        config
            .ua_stylesheets
            .push(UserAgentStylesheet::parse(&for_blitz(&sheet, Scope::Everything)));
        BaseDocument::new(config)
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

    pub fn paint(&mut self, dom: &mut Dom, time: Duration) -> Result<Picture, RenderError> {
        let drawings = self.canvas_drawings(dom);
        self.prepare_to_paint(dom, time)?;

        let Viewport { width, height, scale } = self.viewport;
        let mut scene = Scene::new();
        let page = Rect::new(0.0, 0.0, width.into(), height.into());
        scene.fill(Fill::NonZero, Affine::IDENTITY, Color::WHITE, None, &page);
        let by_sheets = self.mentioned;
        self.with_mirror(|it| {
            let mentioned = by_sheets.or(it.mentioned);
            let own_styles = painted_styles::lend(&mut it.blitz, mentioned);
            it.offset_scrolled_text(1.0);
            blitz_paint::paint_scene(&mut scene, &mut it.blitz, scale, width, height, 0, 0);
            it.offset_scrolled_text(-1.0);
            painted_styles::take_back(&mut it.blitz, own_styles);
            if mentioned.filter {
                filter_styles::include_decorations(&mut scene.commands);
                filters::include_page_background(&it.blitz, &mut scene.commands);
            }
        })?;
        self.note_picture(dom);
        Ok(Picture { scene, drawings, width, height, has_told: self.has_told.clone() })
    }

    fn note_picture(&mut self, dom: &Dom) {
        let omitted = self.ask(|mirror| Some(mirror.omissions_from_picture(dom)));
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

    /// Whether a CSS animation or transition was running at the last layout.
    pub fn is_animating(&self) -> bool {
        self.mirror.as_ref().is_some_and(|(mirror, _)| mirror.blitz.is_animating())
    }

    pub fn take_animation_events(&mut self, time: Duration) -> Vec<AnimationEvent> {
        self.animations.take_events(time.as_secs_f64())
    }

    /// Each with its serial number.
    pub fn running_animations(&self) -> Vec<(CssAnimation, u32)> {
        self.animations.running()
    }

    pub fn animation_outlook(&self) -> Outlook {
        self.animations.outlook()
    }

    /// Whether the page's CSS speaks of transitions or animations at all.
    pub fn may_animate(&self, dom: &Dom) -> bool {
        self.sheets_may_animate || dom.style_may_animate()
    }

    /// Returns the query as CSS writes it, and whether it matches.
    pub fn match_media(&mut self, query: &str) -> (String, bool) {
        self.ask(|mirror| {
            Some(crate::inline_style::match_media(query, mirror.blitz.stylist_device()))
        })
        .unwrap_or_default()
    }

    /// A failure here costs the answer and the mirror; the next layout reports it if it lasts.
    pub(crate) fn ask<T>(&mut self, question: impl FnOnce(&mut Mirror) -> Option<T>) -> Option<T> {
        self.with_mirror(question).ok()??
    }

    fn with_mirror<T>(
        &mut self,
        work: impl FnOnce(&mut Mirror) -> T,
    ) -> Result<Option<T>, RenderError> {
        let Some((mut mirror, holders)) = self.mirror.take() else { return Ok(None) };
        let result = contain_panic(|| work(&mut mirror))?;
        self.mirror = Some((mirror, holders));
        Ok(Some(result))
    }
}
