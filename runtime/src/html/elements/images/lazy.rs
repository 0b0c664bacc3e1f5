//! <https://html.spec.whatwg.org/multipage/urls-and-fetching.html#lazy-loading-attributes>

use jsloop_dom::NodeId;
use jsloop_render::canvas::Rect;

use super::Images;
use super::updating::{Update, fetch_image};
use crate::agent::Scope;
use crate::html::input::aiming::for_input;
use crate::html::rendering::geometry::{metrics, root_element, viewport_size};
use crate::html::rendering::next_frame::request_frame;

/// In CSS pixels, around the viewport and each box that scrolls. It is Chromium's on a fast network.
const MARGIN: f64 = 1250.0;

pub(crate) fn is_lazy(scope: &Scope, node: NodeId) -> bool {
    let dom = scope.dom();
    let says_so = dom.attribute(node, "loading").is_some_and(|it| it.eq_ignore_ascii_case("lazy"));
    says_so && dom.is_one_of(node, "iframe img")
}

pub(super) fn defer(scope: &Scope, node: NodeId) {
    Images::of(scope).deferred.insert(node);
    request_frame(scope);
}

pub(crate) fn has_deferred_images(scope: &Scope) -> bool {
    !Images::of(scope).deferred.is_empty()
}

pub(super) fn resume_if_eager(scope: &mut Scope, node: NodeId) {
    if !is_lazy(scope, node) {
        resume(scope, node);
    }
}

fn resume(scope: &mut Scope, node: NodeId) {
    if Images::of(scope).deferred.remove(&node) {
        let update = Update::latest_of(scope, node);
        fetch_image(scope, update);
    }
}

/// A step of each frame.
pub(crate) fn load_images_that_are_near(scope: &mut Scope) {
    let deferred: Vec<_> = Images::of(scope).deferred.iter().copied().collect();
    for node in deferred {
        if is_near_viewport(scope, node) {
            resume(scope, node);
        }
    }
}

pub(crate) fn is_near_viewport(scope: &Scope, element: NodeId) -> bool {
    for_input(scope, || part_that_is_near(scope, element)).is_some()
}

fn part_that_is_near(scope: &Scope, image: NodeId) -> Option<Rect> {
    let clip = |part: Rect, area: Rect| {
        let area = area.inflate(MARGIN, MARGIN);
        part.overlaps(area).then(|| part.intersect(area))
    };
    let mut part = clip(metrics(scope, image)?.bounds(), viewport_size(scope).to_rect())?;
    let ancestors: Vec<_> = scope.dom().composed_ancestors(image).skip(1).collect();
    for ancestor in ancestors.into_iter().take_while(|&it| Some(it) != root_element(scope)) {
        if let Some(it) = metrics(scope, ancestor).filter(|it| it.clips) {
            part = clip(part, it.transform.transform_rect_bbox(it.padding_box))?;
        }
    }
    Some(part)
}
