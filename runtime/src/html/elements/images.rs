//! `<img>`, and SVG's `<image>`.

use std::io;

use jsloop_dom::{Dom, Element, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::{Image, is_animated_image};

use super::reflect;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::dom::event::EVENT;
use crate::html::documents::document::Document;
use crate::html::documents::loading::{delay_load_event, resource_finished};
use crate::html::rendering::geometry::metrics;
use crate::html::rendering::update::Rendering;
use crate::outside::fetch::{Destination, FetchOptions, ReferrerPolicy, Response};
use crate::realm::fetching::fetch_with;
use crate::realm::urls::resolve_url;
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter};

#[derive(Default)]
pub(crate) struct ImageRequests {
    /// Only the latest request counts.
    started: u32,
    finished: u32,
}

#[derive(Clone)]
pub(crate) struct LoadedImage {
    image: Image,
    /// Whether script must not read its pixels.
    is_opaque: bool,
    is_animated: bool,
}

pub(crate) const IMAGE_MEMBERS: &[Member] = &[
    reflect::url("src"),
    reflect::string("alt"),
    reflect::nullable("crossOrigin"),
    reflect::string("decoding"),
    reflect::string("loading"),
    getter("currentSrc", |c| {
        let url = c.dom().attribute(c.node()?, "src").and_then(|it| resolve_url(c, it).ok());
        c.ret(url.map(String::from).unwrap_or_default())
    }),
    attribute("width", dimension, reflect::set_unsigned),
    attribute("height", dimension, reflect::set_unsigned),
    getter("naturalWidth", |c| c.ret(natural_size(c, c.node()?).0)),
    getter("naturalHeight", |c| c.ret(natural_size(c, c.node()?).1)),
    getter("complete", |c| {
        let is_complete =
            Document::of(c).images.get(&c.node()?).is_none_or(|it| it.started == it.finished);
        c.ret(is_complete)
    }),
];

fn natural_size(scope: &Scope, node: NodeId) -> (u32, u32) {
    Rendering::of(scope).renderer.image(node).map_or((0, 0), Image::size)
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

fn decode(response: Response) -> io::Result<LoadedImage> {
    let image = Image::decode(&response.body).map_err(io::Error::other)?;
    Ok(LoadedImage {
        image,
        is_opaque: response.is_opaque,
        is_animated: is_animated_image(&response.body),
    })
}

/// <https://html.spec.whatwg.org/multipage/images.html#update-the-image-data>
pub(crate) fn update_image(scope: &mut Scope, node: NodeId, source_changed: bool) {
    let src = scope.dom().element(node).and_then(Element::script_source).map(str::to_owned);
    // Otherwise only an image that comes out of a template has anything to load.
    if !source_changed && (src.is_none() || Document::of(scope).images.contains_key(&node)) {
        return;
    }
    let request = {
        let mut document = Document::of(scope);
        let requests = document.images.entry(node).or_default();
        requests.started += 1;
        requests.started
    };
    let (fires, src) = (src.is_some(), src.filter(|it| !it.is_empty()));
    // Holding it keeps an image that nothing else refers to.
    let wrapper = scope.wrap(node);
    let announce = move |scope: &mut Scope, has_loaded| {
        if fires && Document::of(scope).images[&node].started == request {
            let event = new_event(
                scope,
                &EVENT,
                if has_loaded { "load" } else { "error" },
                Flags::NONE,
                [],
            );
            dispatch(scope, &event, wrapper);
        }
        resource_finished(scope);
    };
    let mode = element_options(&scope.dom(), node, Destination::Image).mode;
    // A page may make a new data: or blob: URL in every frame, so those are not kept.
    let key = src
        .as_ref()
        .and_then(|it| resolve_url(scope, it).ok())
        .filter(|it| !it.cannot_be_a_base())
        .map(|url| (url, mode));
    let available =
        key.as_ref().and_then(|key| Document::of(scope).available_images.get(key).cloned());
    delay_load_event(scope);
    let is_available = available.is_some();
    let src = src.filter(|_| !is_available);
    if src.is_none() {
        finish_image_request(scope, node, request, available);
    }
    if is_available {
        return queue_image_event(scope, move |it| announce(it, true));
    }
    scope.queue_microtask("image request", move |scope| {
        let is_latest = Document::of(scope).images[&node].started == request;
        let Some(src) = src.filter(|_| is_latest) else {
            return queue_image_event(scope, move |it| announce(it, false));
        };
        let options = element_options(&scope.dom(), node, Destination::Image);
        let key = key.map(|(url, _)| (url, options.mode));
        fetch_with(scope, &src, options, decode, move |scope, loaded| {
            Document::of(scope).available_images.extend(key.zip(loaded.clone()));
            let has_loaded = finish_image_request(scope, node, request, loaded);
            announce(scope, has_loaded);
        });
    });
}

fn queue_image_event(scope: &Scope, steps: impl FnOnce(&mut Scope) + 'static) {
    scope.queue_task("image event", TaskSource::DomManipulation, steps);
}

/// Returns whether there is an image.
fn finish_image_request(
    scope: &Scope,
    node: NodeId,
    request: u32,
    loaded: Option<LoadedImage>,
) -> bool {
    if loaded.as_ref().is_some_and(|it| it.is_animated) {
        scope.note_once("the page has an animated image, of which jsloop shows the first frame");
    }
    let (mut document, has_loaded) = (Document::of(scope), loaded.is_some());
    if let Some(requests) = document.images.get_mut(&node).filter(|it| it.started == request) {
        requests.finished = request;
        document.tainted.remove(&node);
        document.tainted.extend(loaded.as_ref().filter(|it| it.is_opaque).map(|_| node));
        // A picture is read again only if the size of something in it has changed.
        if !scope.dom().is_one_of(node, "img") {
            Rendering::of(scope).renderer.set_image(node, None);
        }
        Rendering::of(scope).renderer.set_image(node, loaded.map(|it| it.image));
        Rendering::of(scope).invalidated = true;
    }
    has_loaded
}
