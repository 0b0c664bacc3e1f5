//! `<img>`, and SVG's `<image>`.

pub(crate) mod available;
pub(crate) mod decoding;
pub(crate) mod lazy;
pub(crate) mod source_sets;
pub(crate) mod updating;

use std::cell::RefMut;
use std::collections::BTreeSet;
use std::rc::Rc;

use boa_engine::builtins::promise::ResolvingFunctions;
use jsloop_dom::{Dom, NodeId, local_name};
use rustc_hash::FxHashMap;
use url::Url;

use self::available::{AvailableImages, Key, LoadedImage};
use self::source_sets::Source;
use self::updating::Update;
use super::reflect::{self, keyword};
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::rendering::geometry::metrics;
use crate::html::rendering::geometry::place_in_page;
use crate::outside::fetch::{Destination, FetchOptions, ReferrerPolicy};
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter, method};

/// Of a document.
#[derive(Default)]
pub(crate) struct Images {
    states: FxHashMap<NodeId, ImageState>,
    available: AvailableImages,
    in_flight: FxHashMap<Key, Vec<Update>>,
    /// The lazy ones that are not near yet.
    deferred: BTreeSet<NodeId>,
    /// Calls of `decode` whose image has loaded.
    awaiting_frame: Vec<ResolvingFunctions>,
}

#[derive(Default)]
struct ImageState {
    updates: u32,
    /// What the latest update chose.
    wanted: Option<(Source, FetchOptions)>,
    /// Of the latest request.
    url: Option<Url>,
    progress: Progress,
    current_src: String,
    image: Option<Rc<LoadedImage>>,
    delays_load_event: bool,
    /// Calls of `decode` that wait for it to load.
    decodes: Vec<ResolvingFunctions>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    Loading,
    /// Also if it is broken, or has no source.
    #[default]
    Complete,
}

impl Images {
    fn of<'a>(scope: &'a Scope) -> RefMut<'a, Self> {
        RefMut::map(Document::of(scope), |document| &mut document.images)
    }

    fn state_of<'a>(scope: &'a Scope, node: NodeId) -> RefMut<'a, ImageState> {
        RefMut::map(Self::of(scope), |images| images.states.entry(node).or_default())
    }

    pub(crate) fn forget_freed_nodes(&mut self, dom: &Dom) {
        self.states.retain(|node, _| !dom.is_freed(*node));
        self.deferred.retain(|node| !dom.is_freed(*node));
    }
}

impl ImageState {
    fn density(&self) -> f64 {
        self.wanted.as_ref().map_or(1.0, |(source, _)| source.density)
    }

    /// <https://html.spec.whatwg.org/multipage/embedded-content.html#dom-img-complete>
    fn is_complete(&self) -> bool {
        self.progress == Progress::Complete
            || self.wanted.as_ref().is_some_and(|(source, _)| source.address.is_empty())
    }
}

pub(crate) const IMAGE_MEMBERS: &[Member] = &[
    reflect::url("src"),
    reflect::string("alt"),
    reflect::nullable("crossOrigin"),
    keyword!("decoding", "async sync", "auto"),
    keyword!("loading", "eager lazy", "auto"),
    method("decode", 0, decoding::decode),
    getter("currentSrc", |c| {
        let url = Images::state_of(c, c.node()?).current_src.clone();
        c.ret(url)
    }),
    attribute("width", dimension, reflect::set_unsigned),
    attribute("height", dimension, reflect::set_unsigned),
    getter("x", |c| c.ret(place_in_page(c, c.node()?).x as i32)),
    getter("y", |c| c.ret(place_in_page(c, c.node()?).y as i32)),
    getter("naturalWidth", |c| c.ret(natural_size(c, c.node()?).0)),
    getter("naturalHeight", |c| c.ret(natural_size(c, c.node()?).1)),
    getter("complete", |c| {
        let is_complete = Images::state_of(c, c.node()?).is_complete();
        c.ret(is_complete)
    }),
];

/// <https://html.spec.whatwg.org/multipage/images.html#density-corrected-intrinsic-width-and-height>
fn natural_size(scope: &Scope, node: NodeId) -> (u32, u32) {
    let state = Images::state_of(scope, node);
    let (width, height) = state.image.as_ref().map_or((0, 0), |it| it.image.size());
    let correct = |side: u32| (f64::from(side) / state.density()) as u32;
    (correct(width), correct(height))
}

/// <https://html.spec.whatwg.org/multipage/images.html#img-error>
pub(crate) fn is_broken(scope: &Scope, node: NodeId) -> bool {
    let has_failed = |it: &ImageState| {
        it.progress == Progress::Complete && it.url.is_some() && it.image.is_none()
    };
    Images::of(scope).states.get(&node).is_some_and(has_failed)
}

fn dimension(c: &mut Call) -> Outcome {
    if let Some(shown) = metrics(c, c.node()?).map(|it| it.content_box) {
        return c
            .ret(if c.member == "width" { shown.width() } else { shown.height() }.round() as u32);
    }
    let (width, height) = natural_size(c, c.node()?);
    reflect::get_unsigned(c, if c.member == "width" { width } else { height })
}

/// `new Image(width, height)`.
pub(crate) fn construct_image(c: &mut Call) -> Outcome {
    let image = c.dom_mut().create_html_element(c.document(), local_name!("img"));
    for (index, name) in ["width", "height"].into_iter().enumerate() {
        if c.has(index) {
            let value = c.unsigned_long(index)?.to_string();
            c.mutate(|dom| dom.set_attribute(image, name, Some(value)));
        }
    }
    c.ret(image)
}

/// What its `crossorigin` and `referrerpolicy` say.
pub(crate) fn element_options(dom: &Dom, node: NodeId, destination: Destination) -> FetchOptions {
    FetchOptions {
        referrer_policy: dom.attribute(node, "referrerpolicy").and_then(ReferrerPolicy::named),
        ..FetchOptions::potential_cors(destination, dom.attribute(node, "crossorigin"))
    }
}
