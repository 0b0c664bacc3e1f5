//! An iframe's viewport, and its picture within its parent's.

use std::time::Duration;

use boa_engine::JsString;
use jsloop_dom::NodeId;
use jsloop_render::canvas::Rect;
use jsloop_render::canvas::Size;
use jsloop_render::{Picture, RenderError, Viewport};

use super::geometry::{metrics, viewport_size};
use super::presenting::paint;
use super::update::{Rendering, resize};
use crate::agent::Scope;
use crate::html::input::aiming::for_input;
use crate::html::navigation::navigable::Navigable;

/// In CSS pixels: an iframe that is this near the viewport may be scrolled in before the next picture.
const PAINTED_MARGIN: f64 = 2500.0;

/// Gives an iframe's document the size that its parent's layout has for it. That layout is forced, so
/// this is called only where the size counts.
pub(crate) fn measure_viewport(scope: &Scope) {
    if scope.realm.parent.is_none() || scope.realm.is_closed() {
        return;
    }
    let navigable = Navigable::of(scope);
    let measure = |scope: &Scope| {
        let size = for_input(scope, || metrics(scope, navigable.container?))
            .map(|it| it.content_box.size());
        (size, Navigable::of(scope).viewport.get().scale)
    };
    let Some((size, scale)) = scope.in_parent_realm(measure) else { return };
    let pixels = (size.unwrap_or_default() * scale).round();
    resize(scope, Viewport { width: pixels.width as u32, height: pixels.height as u32, scale });
    let rendering = &mut *Rendering::of(scope);
    rendering.is_undisplayed = size.is_none();
    // Its first size is no change.
    rendering.resized &= navigable.is_measured.replace(true);
}

/// Called for each listener that is added to anything. A change can be told only from a known size.
pub(crate) fn note_resize_listener(scope: &Scope, kind: &JsString) {
    if *kind == "resize" {
        measure_viewport(scope);
    }
}

/// Whether a change to this document may resize one that has had a use for its size.
pub(super) fn has_measured_iframes(scope: &Scope) -> bool {
    scope.agent.has_several_realms()
        && Navigable::of(scope).children().iter().any(|it| it.is_measured.get())
}

/// Takes a rectangle in an iframe's viewport. The current realm is that of the document around it.
pub(crate) fn outside_iframe(scope: &Scope, iframe: NodeId, area: Rect) -> Option<Rect> {
    let iframe = metrics(scope, iframe)?;
    Some(iframe.transform.transform_rect_bbox(area + iframe.content_box.origin().to_vec2()))
}

pub(super) fn paint_iframes(
    scope: &mut Scope,
    time: Duration,
    least_size: Size,
) -> Result<Vec<(NodeId, Picture)>, RenderError> {
    let mut pictures = Vec::new();
    for child in Navigable::of(scope).children() {
        let near = viewport_size(scope).max(least_size).to_rect().inset(PAINTED_MARGIN);
        let is_near = |&iframe: &NodeId| {
            for_input(scope, || metrics(scope, iframe))
                .is_some_and(|it| it.bounds().intersect(near).area() > 0.0)
        };
        if let Some(iframe) = child.container.filter(is_near) {
            pictures.extend(
                child.run(scope, |scope| paint(scope, time)).transpose()?.map(|it| (iframe, it)),
            );
        }
    }
    Ok(pictures)
}
