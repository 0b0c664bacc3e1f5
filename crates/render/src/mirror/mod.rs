//! A Blitz document that follows the page's flat tree.

pub(crate) mod alt_text;
pub(crate) mod animated_styles;
mod attributes;
pub(crate) mod controls;
pub(crate) mod fields;
pub(crate) mod invalidation;
pub(crate) mod moves;
mod parts;
mod places;
pub(crate) mod resources;
pub(crate) mod scopes;
mod sheets;
pub(crate) mod sticky;
pub(crate) mod sync;
pub(crate) mod user_actions;
pub(crate) mod wear;

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use blitz_dom::node::SpecialElementData;
use blitz_dom::{
    Attribute, BaseDocument, DocumentConfig, Node, NodeId as BlitzId, QualName,
    UserAgentStylesheet, ns,
};
use jsloop_dom::{Dom, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use style::selector_parser::RestyleDamage;
use url::Url;
use vello_cpu::kurbo::{Size, Vec2};

use self::alt_text::AltText;
use self::animated_styles::AnimatedStyles;
use self::moves::Moves;
use self::resources::Resources;
use self::sheets::Holders;
use self::user_actions::UserActions;
use self::wear::Wear;
use crate::css::USER_AGENT_SHEET;
use crate::css::stylo::enable_css_features;
use crate::fonts::Fonts;
use crate::images::Image;
use crate::viewport::Viewport;

pub(crate) type Images = FxHashMap<NodeId, Image>;

pub(crate) struct Mirror {
    pub(crate) document: NodeId,
    pub(crate) blitz: BaseDocument,
    pub(crate) to_blitz: FxHashMap<NodeId, BlitzId>,
    from_blitz: FxHashMap<BlitzId, NodeId>,
    /// Text fields whose editor is to be filled once layout has made it.
    pub(crate) stale_fields: Vec<NodeId>,
    /// The fields that have shown a placeholder, whose font any change of style may alter.
    placeholders: FxHashSet<NodeId>,
    /// The outermost `<svg>` elements.
    pub(crate) pictures: FxHashSet<NodeId>,
    /// All that have that name.
    pub(crate) svg_elements: FxHashSet<NodeId>,
    pub(crate) images: Images,
    pub(crate) alt_texts: FxHashMap<NodeId, AltText>,
    /// For each inline element that has edges: their widths, and the boxes that take their room.
    pub(crate) spacers: FxHashMap<BlitzId, ([f64; 2], [Option<BlitzId>; 2])>,
    /// For each box that has lines, the lines that each element is on. It is filled at need, and
    /// emptied by layout.
    pub(crate) line_spans: RefCell<FxHashMap<BlitzId, FxHashMap<BlitzId, Range<usize>>>>,
    /// The viewport's size and scale at the last layout; `None` if boxes have been moved since.
    pub(crate) laid_out_in: Option<((u32, u32), f32)>,
    /// Whether Chromium too would have laid the page out, since this was last taken.
    pub(crate) has_reflowed: bool,
    /// The elements that have marks, and some that have gone.
    pub(crate) marked: FxHashSet<BlitzId>,
    pub(crate) scrolled: FxHashSet<NodeId>,
    /// Those of them that a layout has scrolled back, since this was last taken.
    pub(crate) clamped: Vec<NodeId>,
    pub(crate) animated: AnimatedStyles,
    moves: Moves,
    user_actions: UserActions,
    /// Whether any node has been left out for its depth.
    pub(crate) is_cut_short: bool,
    pub(crate) holders: Holders,
    wear: Wear,
}

pub(crate) fn attribute(name: &str, value: impl Into<String>) -> Attribute {
    Attribute { name: QualName::new(None, ns!(), name.into()), value: value.into() }
}

pub(crate) fn is_svg(dom: &Dom, node: NodeId) -> bool {
    dom.element(node).is_some_and(|it| it.name.ns == ns!(svg))
}

impl Mirror {
    /// It is empty until it has been [filled](sync::fill_document).
    pub(crate) fn new(document: NodeId, blitz: BaseDocument) -> Self {
        let root = blitz.root_node().id;
        let to_blitz = [(document, root)].into_iter().collect();
        Self {
            document,
            blitz,
            to_blitz,
            from_blitz: FxHashMap::default(),
            stale_fields: Vec::new(),
            placeholders: FxHashSet::default(),
            pictures: FxHashSet::default(),
            scrolled: FxHashSet::default(),
            clamped: Vec::new(),
            animated: AnimatedStyles::default(),
            moves: Moves::default(),
            user_actions: UserActions::default(),
            svg_elements: FxHashSet::default(),
            images: Images::default(),
            alt_texts: FxHashMap::default(),
            spacers: FxHashMap::default(),
            line_spans: RefCell::default(),
            laid_out_in: None,
            has_reflowed: false,
            marked: FxHashSet::default(),
            is_cut_short: false,
            holders: Holders::default(),
            wear: Wear::default(),
        }
    }

    pub(crate) fn counterpart(&self, node: NodeId) -> Option<BlitzId> {
        self.to_blitz.get(&node).copied()
    }

    pub(crate) fn shown(&self, node: NodeId) -> Option<&Node> {
        self.blitz.get_node(self.counterpart(node)?)
    }

    pub(crate) fn has_original(&self, node: BlitzId) -> bool {
        self.from_blitz.contains_key(&node)
    }

    /// The page's node for a Blitz node, or for the nearest ancestor that Blitz did not make up.
    pub(crate) fn original(&self, node: BlitzId) -> Option<NodeId> {
        std::iter::successors(Some(node), |&node| self.blitz.get_node(node)?.parent)
            .find_map(|node| self.from_blitz.get(&node).copied())
    }

    /// `None` unless the node has a box.
    pub(crate) fn rendered(&self, node: NodeId) -> Option<&Node> {
        let node = self.blitz.get_node(self.counterpart(node)?).filter(|it| it.is_element())?;
        let ancestors = std::iter::successors(Some(node), |it| self.blitz.get_node(it.parent?));
        let is_displayed =
            |it: &Node| it.primary_styles().is_some_and(|style| !style.clone_display().is_none());
        let has_box = !node.primary_styles()?.clone_display().is_contents();
        (has_box && ancestors.filter(|it| it.is_element()).all(is_displayed)).then_some(node)
    }

    pub(crate) fn viewport_size(&self) -> Size {
        let viewport = self.blitz.viewport();
        let (width, height) = viewport.window_size;
        Size::new(width.into(), height.into()) / viewport.scale_f64()
    }

    /// In device pixels, with the scale.
    pub(crate) fn viewport_measures(&self) -> ((u32, u32), f32) {
        let viewport = self.blitz.viewport();
        (viewport.window_size, viewport.scale())
    }

    pub(crate) fn viewport_scroll(&self) -> Vec2 {
        let scroll = self.blitz.viewport_scroll();
        Vec2::new(scroll.x, scroll.y)
    }

    fn add_part(&mut self, parent: BlitzId, name: QualName, text: &str) -> BlitzId {
        let mut mutator = self.blitz.mutate();
        let (part, text) =
            (mutator.create_element(name, Vec::new()), mutator.create_text_node(text));
        mutator.append_children(part, &[text]);
        mutator.append_children(parent, &[part]);
        part
    }

    pub(crate) fn show_image(&mut self, node: NodeId, image: Option<&Image>) {
        let Some(id) = self.counterpart(node) else { return };
        match image {
            Some(image) => self.images.insert(node, image.clone()),
            None => self.images.remove(&node),
        };
        let Some(node) = self.blitz.get_node_mut(id) else { return };
        let Some(element) = node.element_data_mut() else { return };
        let old_size = element.raster_image_data().map(|image| (image.width, image.height));
        element.special_data = match image {
            Some(image) => SpecialElementData::Image(Box::new(image.0.clone())),
            None => SpecialElementData::None,
        };
        if old_size.is_none() || old_size != image.map(Image::size) {
            node.clear_layout_cache();
            node.insert_damage(RestyleDamage::from_bits_retain(!0));
        }
    }
}

pub(crate) fn empty_document(
    viewport: Viewport,
    base: &Url,
    resources: Arc<Resources>,
    fonts: &mut Fonts,
) -> BaseDocument {
    enable_css_features();
    let mut config = DocumentConfig {
        viewport: Some(viewport.for_blitz()),
        base_url: Some(base.to_string()),
        net_provider: Some(resources),
        font_ctx: Some(fonts.get().0.clone()),
        ..DocumentConfig::default()
    };
    config.ua_stylesheets.push(UserAgentStylesheet::parse(&USER_AGENT_SHEET));
    BaseDocument::new(config)
}
