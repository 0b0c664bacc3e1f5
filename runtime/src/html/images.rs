//! `<img>`, and SVG's `<image>`.

use std::io;

use jsloop_dom::{Dom, Element, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::{Image, is_animated_image};

use super::reflect;
use crate::dom::{EVENT, Flags};
use crate::host::Scope;
use crate::loader::{Destination, FetchOptions, ReferrerPolicy, Response};
use crate::script_apis::scripted;
use crate::webidl::{Call, Member, Outcome, attribute, getter};

#[derive(Default)]
pub(super) struct ImageRequests {
    /// Only the latest request counts.
    started: u32,
    finished: u32,
}

#[derive(Clone)]
pub(super) struct LoadedImage {
    image: Image,
    /// Whether script must not read its pixels.
    is_opaque: bool,
    is_animated: bool,
}

pub(super) const IMAGE_MEMBERS: &[Member] = &[
    reflect::url("src"),
    reflect::string("alt"),
    reflect::nullable("crossOrigin"),
    reflect::string("decoding"),
    reflect::string("loading"),
    getter("currentSrc", |c| {
        let url = c.dom().attribute(c.node()?, "src").and_then(|it| c.resolve_url(it).ok());
        c.ret(url.map(String::from).unwrap_or_default())
    }),
    scripted::method("decode", 0),
    attribute("width", dimension, reflect::set_unsigned),
    attribute("height", dimension, reflect::set_unsigned),
    getter("naturalWidth", |c| c.ret(natural_size(c, c.node()?).0)),
    getter("naturalHeight", |c| c.ret(natural_size(c, c.node()?).1)),
    getter("complete", |c| {
        let is_complete =
            c.document().images.get(&c.node()?).is_none_or(|it| it.started == it.finished);
        c.ret(is_complete)
    }),
];

fn natural_size(scope: &Scope, node: NodeId) -> (u32, u32) {
    scope.rendering().renderer.image(node).map_or((0, 0), Image::size)
}

fn dimension(c: &mut Call) -> Outcome {
    if let Some(shown) = c.metrics(c.node()?).map(|it| it.content_box) {
        return c
            .ret(if c.member == "width" { shown.width() } else { shown.height() }.round() as u32);
    }
    let (width, height) = natural_size(c, c.node()?);
    reflect::get_unsigned(c, if c.member == "width" { width } else { height })
}

/// `new Image(width, height)`.
pub(super) fn construct_image(c: &mut Call) -> Outcome {
    let image = c.dom_mut().create_html_element(Dom::DOCUMENT, local_name!("img"));
    for (index, name) in ["width", "height"].into_iter().enumerate() {
        if c.has(index) {
            let value = c.unsigned_long(index)?.to_string();
            c.mutate(|dom| dom.set_attribute(image, name, Some(value)));
        }
    }
    c.ret(image)
}

/// What its `crossorigin` and `referrerpolicy` say.
pub(super) fn element_options(dom: &Dom, node: NodeId, destination: Destination) -> FetchOptions {
    FetchOptions {
        referrer_policy: dom.attribute(node, "referrerpolicy").and_then(ReferrerPolicy::named),
        ..FetchOptions::potential_cors(destination, dom.attribute(node, "crossorigin"))
    }
}

fn decode(response: Response) -> io::Result<LoadedImage> {
    let image = Image::decode(&response.body).map_err(io::Error::other)?;
    Ok(LoadedImage {
        image,
        is_opaque: response.is_opaque,
        is_animated: is_animated_image(&response.body),
    })
}

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/images.html#update-the-image-data>
    pub(super) fn update_image(&mut self, node: NodeId, source_changed: bool) {
        let src = self.dom().element(node).and_then(Element::script_source).map(str::to_owned);
        // Otherwise only an image that comes out of a template has anything to load.
        if !source_changed && (src.is_none() || self.document().images.contains_key(&node)) {
            return;
        }
        let request = {
            let mut document = self.document();
            let requests = document.images.entry(node).or_default();
            requests.started += 1;
            requests.started
        };
        let (fires, src) = (src.is_some(), src.filter(|it| !it.is_empty()));
        // Holding it keeps an image that nothing else refers to.
        let wrapper = self.wrap(node);
        let announce = move |scope: &mut Scope, has_loaded| {
            if fires && scope.document().images[&node].started == request {
                let event = scope.new_event(
                    &EVENT,
                    if has_loaded { "load" } else { "error" },
                    Flags::NONE,
                    [],
                );
                scope.dispatch(&event, wrapper);
            }
            scope.resource_finished();
        };
        let mode = element_options(&self.dom(), node, Destination::Image).mode;
        // A page may make a new data: or blob: URL in every frame, so those are not kept.
        let key = src
            .as_ref()
            .and_then(|it| self.resolve_url(it).ok())
            .filter(|it| !it.cannot_be_a_base())
            .map(|url| (url, mode));
        let available =
            key.as_ref().and_then(|key| self.document().available_images.get(key).cloned());
        self.delay_load_event();
        let is_available = available.is_some();
        let src = src.filter(|_| !is_available);
        if src.is_none() {
            self.finish_image_request(node, request, available);
        }
        if is_available {
            return self.queue_image_event(move |it| announce(it, true));
        }
        self.queue_microtask("image request", move |scope| {
            let is_latest = scope.document().images[&node].started == request;
            let Some(src) = src.filter(|_| is_latest) else {
                return scope.queue_image_event(move |it| announce(it, false));
            };
            let options = element_options(&scope.dom(), node, Destination::Image);
            let key = key.map(|(url, _)| (url, options.mode));
            scope.fetch_with(&src, options, decode, move |scope, loaded| {
                scope.document().available_images.extend(key.zip(loaded.clone()));
                let has_loaded = scope.finish_image_request(node, request, loaded);
                announce(scope, has_loaded);
            });
        });
    }

    fn queue_image_event(&self, steps: impl FnOnce(&mut Scope) + 'static) {
        self.queue_task("image event", TaskSource::DomManipulation, steps);
    }

    /// Returns whether there is an image.
    fn finish_image_request(
        &self,
        node: NodeId,
        request: u32,
        loaded: Option<LoadedImage>,
    ) -> bool {
        if loaded.as_ref().is_some_and(|it| it.is_animated) {
            self.note_once("the page has an animated image, of which jsloop shows the first frame");
        }
        let (mut document, has_loaded) = (self.document(), loaded.is_some());
        if let Some(requests) = document.images.get_mut(&node).filter(|it| it.started == request) {
            requests.finished = request;
            document.tainted.remove(&node);
            document.tainted.extend(loaded.as_ref().filter(|it| it.is_opaque).map(|_| node));
            // A picture is read again only if the size of something in it has changed.
            if !self.dom().is_one_of(node, "img") {
                self.rendering().renderer.set_image(node, None);
            }
            self.rendering().renderer.set_image(node, loaded.map(|it| it.image));
            self.rendering().invalidated = true;
        }
        has_loaded
    }
}
