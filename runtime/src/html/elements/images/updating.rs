//! An image's way from a change of its source to its `load` event.

use std::io;
use std::mem::{replace, take};
use std::rc::Rc;

use boa_engine::JsObject;
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use url::Url;

use super::available::{Key, LoadedImage};
use super::decoding::{reject_decodes, settle_decodes};
use super::source_sets::{Source, picture_of, select_source};
use super::{Images, Progress, element_options, lazy};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire};
use crate::html::documents::document::Document;
use crate::html::documents::loading::{delay_load_event, resource_finished};
use crate::html::rendering::update::Rendering;
use crate::outside::fetch::{Destination, FetchOptions, Fetched, Request, Response, short_name};
use crate::outside::output::Level;
use crate::realm::fetching::start_fetch;
use crate::realm::preloads::response_without_waiting;
use crate::realm::urls::resolve_url;

/// One run of the algorithm. Only an element's latest counts.
pub(super) struct Update {
    node: NodeId,
    number: u32,
    /// Keeps an image that nothing else refers to.
    _wrapper: JsObject,
}

impl Update {
    pub(super) fn latest_of(scope: &mut Scope, node: NodeId) -> Self {
        let number = Images::state_of(scope, node).updates;
        Self { node, number, _wrapper: scope.wrap(node) }
    }

    fn is_latest(&self, scope: &Scope) -> bool {
        Images::state_of(scope, self.node).updates == self.number
    }
}

fn options_of(scope: &Scope, node: NodeId) -> FetchOptions {
    element_options(&scope.dom(), node, Destination::Image)
}

fn url_of(scope: &Scope, address: &str) -> Option<Url> {
    resolve_url(scope, address).ok().filter(|_| !address.trim_ascii().is_empty())
}

fn available(scope: &Scope, node: NodeId, url: Url) -> Option<Rc<LoadedImage>> {
    let key = Key::new(url, &options_of(scope, node));
    Images::of(scope).available.get(&key)
}

fn select(scope: &Scope, node: NodeId) -> Option<Source> {
    let is_at_hand = |url: Url| url.scheme() == "data" || available(scope, node, url).is_some();
    select_source(scope, node, |address| url_of(scope, address).is_some_and(is_at_hand))
}

/// `attribute` is `None` if the element has moved, or what its sources depend on has changed.
///
/// <https://html.spec.whatwg.org/multipage/images.html#relevant-mutations>
pub(crate) fn image_changed(scope: &mut Scope, node: NodeId, attribute: Option<&str>) {
    match attribute {
        Some("src" | "srcset" | "href") => update_the_image_data(scope, node),
        Some("loading") => lazy::resume_if_eager(scope, node),
        None | Some("crossorigin" | "referrerpolicy" | "sizes") => {
            let wanted = select(scope, node).map(|source| (source, options_of(scope, node)));
            let images = Images::of(scope);
            let is_same =
                images.states.get(&node).and_then(|it| it.wanted.as_ref()) == wanted.as_ref();
            drop(images);
            if !is_same {
                update_the_image_data(scope, node);
            }
        }
        Some(_) => {}
    }
}

/// Takes a `<picture>`, or a `<source>`.
pub(crate) fn sources_changed(scope: &mut Scope, node: NodeId) {
    let images: Vec<_> = {
        let dom = scope.dom();
        let picture =
            if dom.is_one_of(node, "picture") { Some(node) } else { picture_of(&dom, node) };
        let children = picture.into_iter().flat_map(|it| dom.child_elements(it));
        children.filter(|&it| dom.is_one_of(it, "img")).collect()
    };
    images.into_iter().for_each(|image| image_changed(scope, image, None));
}

/// <https://html.spec.whatwg.org/multipage/images.html#reacting-to-environment-changes>
pub(crate) fn react_to_environment_changes(scope: &mut Scope) {
    let mut nodes: Vec<_> = Images::of(scope).states.keys().copied().collect();
    nodes.retain(|&node| {
        let dom = scope.dom();
        dom[node].document == scope.document()
            && (dom.has_attribute(node, "srcset") || picture_of(&dom, node).is_some())
    });
    nodes.sort();
    for node in nodes {
        let source = select(scope, node);
        let mut state = Images::state_of(scope, node);
        match (&mut state.wanted, source) {
            (Some((old, _)), Some(new)) if old.address == new.address => {
                old.density = new.density;
                let shown = state.image.clone();
                drop(state);
                shown.into_iter().for_each(|it| show(scope, node, Some(it)));
            }
            _ => {
                drop(state);
                image_changed(scope, node, None);
            }
        }
    }
}

/// <https://html.spec.whatwg.org/multipage/images.html#update-the-image-data>
fn update_the_image_data(scope: &mut Scope, node: NodeId) {
    let (source, options) = (select(scope, node), options_of(scope, node));
    {
        let mut state = Images::state_of(scope, node);
        state.updates += 1;
        state.wanted = source.clone().map(|source| (source, options));
        state.progress = Progress::Loading;
    }
    Images::of(scope).deferred.remove(&node);
    let update = Update::latest_of(scope, node);
    let Some(source) = source else {
        begin_request(scope, node, None);
        finish_request(scope, node, None);
        return stop_delaying_later(scope, node);
    };
    if !replace(&mut Images::state_of(scope, node).delays_load_event, true) {
        delay_load_event(scope);
    }
    let url = url_of(scope, &source.address);
    if let Some(image) = url.clone().and_then(|url| available(scope, node, url)) {
        begin_request(scope, node, url);
        return finish_at_once(scope, update, Some(image));
    }
    scope.queue_microtask("image request", move |scope| {
        if update.is_latest(scope) {
            load_or_defer(scope, update, &source.address);
        }
    });
}

fn load_or_defer(scope: &mut Scope, update: Update, address: &str) {
    let (node, url) = (update.node, url_of(scope, address));
    begin_request(scope, node, url.clone());
    if url.is_none() && !address.trim_ascii().is_empty() {
        note_failure(scope, address, &io::Error::other("not a valid URL"));
        finish_at_once(scope, update, None);
        Images::state_of(scope, node).current_src = address.into();
    } else if url.is_some() && lazy::is_lazy(scope, node) {
        lazy::defer(scope, node);
        stop_delaying_later(scope, node);
    } else {
        fetch_image(scope, update);
    }
}

/// Deviation: as in Chromium, script loses the old image now, though it is shown until the new one comes.
fn begin_request(scope: &mut Scope, node: NodeId, url: Option<Url>) {
    let mut state = Images::state_of(scope, node);
    (state.image, state.current_src) = (None, String::new());
    let is_another = replace(&mut state.url, url) != state.url;
    drop(state);
    if is_another {
        reject_decodes(scope, node);
    }
}

/// Elements that want the same image share one request.
pub(super) fn fetch_image(scope: &mut Scope, update: Update) {
    let url = Images::state_of(scope, update.node).url.clone();
    let Some(url) = url else { return finish_at_once(scope, update, None) };
    let options = options_of(scope, update.node);
    let (key, request) = (Key::new(url.clone(), &options), Request::new(url, options));
    let known = Images::of(scope).available.get(&key);
    if known.is_some() {
        return finish_at_once(scope, update, known);
    } else if let Some(fetched) = response_without_waiting(scope, &request) {
        let image = take_in(scope, key, fetched);
        return finish_at_once(scope, update, image);
    }
    let mut images = Images::of(scope);
    let waiting = images.in_flight.entry(key.clone()).or_default();
    waiting.push(update);
    if waiting.len() > 1 {
        return;
    }
    drop(images);
    start_fetch(scope, Ok(request), move |scope, fetched| {
        let mut updates = Images::of(scope).in_flight.remove(&key).unwrap_or_default();
        let image = take_in(scope, key, fetched);
        updates.retain(|update| update.is_latest(scope));
        updates.iter().for_each(|update| finish_request(scope, update.node, image.clone()));
        scope.perform_a_microtask_checkpoint();
        updates.iter().for_each(|update| announce(scope, update, image.is_some()));
    });
}

fn note_failure(scope: &Scope, address: &str, cause: &io::Error) {
    scope.print(Level::Notice, &format!("cannot load {}: {cause}", short_name(address)));
}

fn take_in(scope: &Scope, key: Key, fetched: Fetched) -> Option<Rc<LoadedImage>> {
    let decoded = fetched.and_then(Response::successful).and_then(|it| LoadedImage::decode(&it));
    let image = Rc::new(decoded.inspect_err(|it| note_failure(scope, key.0.as_str(), it)).ok()?);
    Images::of(scope).available.add(key, image.clone());
    Some(image)
}

fn finish_at_once(scope: &mut Scope, update: Update, image: Option<Rc<LoadedImage>>) {
    let has_loaded = image.is_some();
    finish_request(scope, update.node, image);
    scope.queue_task("image event", TaskSource::DomManipulation, move |scope| {
        announce(scope, &update, has_loaded)
    });
}

fn finish_request(scope: &mut Scope, node: NodeId, image: Option<Rc<LoadedImage>>) {
    {
        let mut state = Images::state_of(scope, node);
        state.current_src = state.url.clone().map(String::from).unwrap_or_default();
        (state.progress, state.image) = (Progress::Complete, image.clone());
    }
    show(scope, node, image);
    settle_decodes(scope, node);
}

fn show(scope: &Scope, node: NodeId, loaded: Option<Rc<LoadedImage>>) {
    let density = Images::state_of(scope, node).density();
    let image = loaded.as_ref().map(|it| match density {
        1.0 => it.image.clone(),
        _ => it.image.at_density(density).unwrap_or_else(|| {
            scope.note_once(
                "jsloop lays out an SVG or a huge image without its density from srcset",
            );
            it.image.clone()
        }),
    });
    match loaded.is_some_and(|it| it.is_opaque) {
        true => Document::of(scope).tainted.insert(node),
        false => Document::of(scope).tainted.remove(&node),
    };
    let is_broken = image.is_none() && scope.dom().is_one_of(node, "img");
    match is_broken {
        true => Rendering::of(scope).renderer.show_alt_text(node),
        false => Rendering::of(scope).renderer.set_image(node, image),
    }
    Rendering::of(scope).invalidated = true;
}

fn announce(scope: &mut Scope, update: &Update, has_loaded: bool) {
    if !update.is_latest(scope) {
        return;
    }
    let was_delaying = take(&mut Images::state_of(scope, update.node).delays_load_event);
    fire(scope, update.node, if has_loaded { "load" } else { "error" }, Flags::NONE);
    if was_delaying {
        resource_finished(scope);
    }
}

/// In a task, since the window's `load` may follow.
fn stop_delaying_later(scope: &Scope, node: NodeId) {
    if take(&mut Images::state_of(scope, node).delays_load_event) {
        scope.queue_task(
            "image that is not awaited",
            TaskSource::DomManipulation,
            resource_finished,
        );
    }
}
