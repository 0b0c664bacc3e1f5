//! `<img>`.

use std::io;

use jsloop_dom::{Dom, NodeId, local_name};
use jsloop_event_loop::TaskSource;
use jsloop_render::Image;

use super::reflect;
use crate::dom::Flags;
use crate::host::Scope;
use crate::loader::Mode;
use crate::script_apis::scripted;
use crate::webidl::{Call, Member, Outcome, attribute, getter};

#[derive(Default)]
pub(super) struct ImageRequests {
    /// Only the latest request counts.
    started: u32,
    finished: u32,
}

pub(super) const IMAGE_MEMBERS: &[Member] = &[
    reflect::url("src"),
    reflect::string("alt"),
    reflect::string("crossOrigin"),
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

impl Scope<'_> {
    /// <https://html.spec.whatwg.org/multipage/images.html#update-the-image-data>
    pub(super) fn update_image(&mut self, node: NodeId, source_changed: bool) {
        let src = self.dom().attribute(node, "src").map(str::to_owned);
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
        let fires = src.is_some();
        let finish = move |scope: &mut Scope, image: Option<(Image, bool)>| {
            let latest = (scope.document().images.get_mut(&node))
                .filter(|requests| requests.started == request)
                .map(|requests| requests.finished = request);
            if latest.is_some() {
                let event = if image.is_some() { "load" } else { "error" };
                let is_opaque = image.as_ref().is_some_and(|it| it.1);
                _ = if is_opaque {
                    scope.document().tainted.insert(node)
                } else {
                    scope.document().tainted.remove(&node)
                };
                scope.rendering().renderer.set_image(node, image.map(|it| it.0));
                scope.rendering().invalidated = true;
                if fires {
                    scope.fire(node, event, Flags::NONE);
                }
            }
            scope.resource_finished();
        };
        self.delay_load_event();
        match src.filter(|src| !src.is_empty()) {
            Some(src) => {
                let mode = if self.dom().has_attribute(node, "crossorigin") {
                    Mode::Module
                } else {
                    Mode::Embed
                };
                self.fetch(
                    &src,
                    mode,
                    |it| Ok((Image::decode(&it.body).map_err(io::Error::other)?, it.is_opaque)),
                    finish,
                )
            }
            None => {
                self.host.queue_task(TaskSource::DomManipulation, move |scope| finish(scope, None))
            }
        }
    }
}
