//! Keeps what is needed to lay out and paint a page, and the mirror that does it.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use anyrender::{PaintScene, Scene};
use blitz_dom::{BaseDocument, DocumentConfig, UserAgentStylesheet};
use blitz_traits::net::{NetHandler, NetProvider, Request};
use blitz_traits::shell::ColorScheme;
use jsloop_dom::{Dom, NodeId};
use url::Url;
use vello_cpu::kurbo::{Affine, Rect};
use vello_cpu::peniko::{Color, Fill};

use crate::canvas::{Canvas, Painter};
use crate::fonts::Fonts;
use crate::images::LARGEST_SIDE;
use crate::mirror::{Images, Mirror};
use crate::sheets::Holders;
use crate::{Image, Picture, Sheet};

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
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
        RenderError(format!("the renderer failed: {text}"))
    })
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

/// Reads what CSS refers to: imports, backgrounds and fonts. Script cannot see these loads, so they
/// are done on the spot, and whether anyone is looking cannot change the order of tasks.
pub type ReadResource = Arc<dyn Fn(&Url) -> Option<Vec<u8>> + Send + Sync>;

struct Net(ReadResource);

impl NetProvider for Net {
    fn fetch(&self, _: usize, request: Request, handler: Box<dyn NetHandler>) {
        if let Some(bytes) = (self.0)(&request.url) {
            handler.bytes(request.url.into(), bytes.into());
        }
    }
}

pub struct Renderer {
    viewport: Viewport,
    base: Url,
    read: ReadResource,
    sheets: Vec<Sheet>,
    images: Images,
    canvases: BTreeMap<NodeId, Canvas>,
    fonts: Fonts,
    mirror: Option<(Mirror, Holders)>,
}

impl Renderer {
    /// Costs nothing until something is laid out.
    pub fn new(viewport: Viewport, base: Url, read: ReadResource) -> Self {
        let mut renderer = Self {
            viewport,
            base,
            read,
            sheets: Vec::new(),
            images: Images::default(),
            canvases: BTreeMap::new(),
            fonts: Fonts::default(),
            mirror: None,
        };
        renderer.set_viewport(viewport);
        renderer
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    pub fn set_viewport(&mut self, viewport: Viewport) {
        let [width, height] = [viewport.width, viewport.height].map(|it| it.clamp(1, LARGEST_SIDE));
        self.viewport = Viewport { width, height, ..viewport };
        if let Some((mirror, _)) = &mut self.mirror {
            mirror.blitz.set_viewport(self.viewport.for_blitz());
        }
    }

    /// Takes the page's sheets, in tree order, and the base URL of its `style` attributes.
    pub fn set_sheets(&mut self, base: Url, sheets: Vec<Sheet>) {
        (self.base, self.sheets) = (base, sheets);
    }

    pub fn image(&self, node: NodeId) -> Option<&Image> {
        self.images.get(&node)
    }

    pub fn set_image(&mut self, node: NodeId, image: Option<Image>) {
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

    pub fn canvas(&mut self, node: NodeId) -> Option<Painter<'_>> {
        Some(Painter { canvas: self.canvases.get_mut(&node)?, fonts: &mut self.fonts })
    }

    /// Brings style and layout up to date, with CSS animations as they stand at `time`.
    pub fn lay_out(&mut self, dom: &mut Dom, time: Duration) -> Result<(), RenderError> {
        let mut attempt = || contain_panic(|| self.resolve(dom, time));
        attempt().or_else(|_| attempt())
    }

    /// The mirror is held outside `self` meanwhile, so a panic discards it.
    fn resolve(&mut self, dom: &mut Dom, time: Duration) {
        let changes = dom.take_changes();
        let (mut mirror, mut holders) = match self.mirror.take() {
            Some((mut mirror, holders)) => {
                mirror.blitz.set_base_url(self.base.as_str());
                mirror.sync(dom, &self.images, changes);
                (mirror, holders)
            }
            None => (Mirror::new(self.empty_document(), dom, &self.images), Holders::default()),
        };
        holders.assign(&mut mirror.blitz, &self.sheets);
        mirror.blitz.resolve(time.as_secs_f64());
        // Takes in the background images that styling has just read.
        mirror.blitz.handle_messages();
        self.mirror = Some((mirror, holders));
    }

    fn empty_document(&mut self) -> BaseDocument {
        crate::inline_style::enable_css_features();
        let mut config = DocumentConfig {
            viewport: Some(self.viewport.for_blitz()),
            base_url: Some(self.base.to_string()),
            net_provider: Some(Arc::new(Net(self.read.clone()))),
            font_ctx: Some(self.fonts.get().0.clone()),
            ..DocumentConfig::default()
        };
        config.ua_stylesheets.push(UserAgentStylesheet::parse(include_str!("user_agent.css")));
        BaseDocument::new(config)
    }

    pub fn paint(&mut self, dom: &mut Dom, time: Duration) -> Result<Picture, RenderError> {
        let shown = self.canvases.iter_mut().filter(|(node, _)| dom.is_in_page(**node));
        let drawn: Vec<_> = shown.map(|(node, canvas)| (*node, canvas.take_image())).collect();
        for (node, image) in drawn {
            if let Some(image) = image? {
                self.set_image(node, Some(image));
            }
        }
        self.lay_out(dom, time)?;

        let Viewport { width, height, scale } = self.viewport;
        let mut scene = Scene::new();
        let page = Rect::new(0.0, 0.0, width.into(), height.into());
        scene.fill(Fill::NonZero, Affine::IDENTITY, Color::WHITE, None, &page);
        self.with_mirror(|it| {
            blitz_paint::paint_scene(&mut scene, &mut it.blitz, scale, width, height, 0, 0)
        })?;
        Ok(Picture { scene, width, height })
    }

    /// Whether a CSS animation or transition was running at the last layout.
    pub fn is_animating(&self) -> bool {
        self.mirror.as_ref().is_some_and(|(mirror, _)| mirror.blitz.is_animating())
    }

    /// Moves `:hover` to a point of the last layout, in CSS pixels, and returns the element there.
    pub fn point_at(&mut self, x: f64, y: f64) -> Result<Option<NodeId>, RenderError> {
        let (x, y) = (x as f32, y as f32);
        let hit = self.with_mirror(|mirror| {
            mirror.blitz.try_root_element()?;
            mirror.blitz.set_hover_to(x, y);
            mirror.original(mirror.blitz.element_from_point(x, y)?)
        });
        hit.map(Option::flatten)
    }

    /// Makes the hovered element `:active`, or ends that.
    pub fn set_pressed(&mut self, pressed: bool) -> Result<(), RenderError> {
        self.with_mirror(
            |it| if pressed { it.blitz.active_node() } else { it.blitz.unactive_node() },
        )
        .map(drop)
    }

    /// The corner of an element's padding box in the last layout, in CSS pixels.
    pub fn padding_origin(&self, node: NodeId) -> Option<(f64, f64)> {
        let (mirror, _) = self.mirror.as_ref()?;
        let id = mirror.counterpart(node)?;
        let bounds = mirror.blitz.get_client_bounding_rect(id)?;
        let border = mirror.blitz.get_node(id)?.final_layout().border;
        Some((bounds.x + f64::from(border.left), bounds.y + f64::from(border.top)))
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
