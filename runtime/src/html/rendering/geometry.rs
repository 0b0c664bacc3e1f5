//! An element's size and place. Each read forces a layout.
//!
//! <https://drafts.csswg.org/cssom-view/>

use std::cell::RefMut;

use boa_engine::{JsNativeError, JsResult};
use jsloop_dom::NodeId;
use jsloop_render::canvas::{Point, Rect, Size};
use jsloop_render::{BoxMetrics, Renderer};
use rustc_hash::FxHashSet;

use super::iframes::measure_viewport;
use super::scrolling::{self, box_meant_by};
use super::update::{Rendering, laid_out, ready_for_hits};
use crate::agent::Scope;
use crate::html::input::aiming::for_input;
use crate::html::navigation::navigable::Navigable;
use crate::realm::scripts::{call_export, construct_export};
use crate::realm::webidl::{Call, Member, Outcome, attribute, getter, method};

pub(crate) const ELEMENT_GEOMETRY: &[Member] = &[
    method("getBoundingClientRect", 0, |c| {
        dom_rect(metrics(c, c.node()?).unwrap_or_default().bounds(), c)
    }),
    method("getClientRects", 0, |c| {
        let rects = metrics(c, c.node()?).unwrap_or_default().client_rects;
        let rects = rects.into_iter().map(|it| dom_rect(it, c)).collect::<Result<Vec<_>, _>>()?;
        let rects = c.ret(rects)?;
        call_export(c, "rectList", &[rects])
    }),
    method("checkVisibility", 0, check_visibility),
    getter("clientLeft", |c| measure(c, |it| it.padding_box.x0)),
    getter("clientTop", |c| measure(c, |it| it.padding_box.y0)),
    getter("clientWidth", |c| c.ret(client_size_for_script(c, c.node()?).width.round() as i32)),
    getter("clientHeight", |c| c.ret(client_size_for_script(c, c.node()?).height.round() as i32)),
    getter("scrollWidth", |c| c.ret(scroll_size(c, c.node()?).width.round() as i32)),
    getter("scrollHeight", |c| c.ret(scroll_size(c, c.node()?).height.round() as i32)),
    attribute("scrollLeft", scrolling::get_one_side, scrolling::set_one_side),
    attribute("scrollTop", scrolling::get_one_side, scrolling::set_one_side),
    method("scroll", 0, scrolling::scroll),
    method("scrollTo", 0, scrolling::scroll),
    method("scrollBy", 0, scrolling::scroll),
    method("scrollIntoView", 0, scrolling::scroll_this_into_view),
];

pub(crate) const OFFSETS: &[Member] = &[
    getter("offsetLeft", |c| measure(c, |it| it.offset.x0)),
    getter("offsetTop", |c| measure(c, |it| it.offset.y0)),
    getter("offsetWidth", |c| measure(c, |it| it.offset.width())),
    getter("offsetHeight", |c| measure(c, |it| it.offset.height())),
    getter("offsetParent", |c| c.ret(metrics(c, c.node()?).and_then(|it| it.offset_parent))),
];

pub(crate) const ELEMENT_FROM_POINT: &[Member] = &[
    method("elementFromPoint", 2, |c| {
        let found = point_asked_for(c)?.and_then(|it| node_at(c, it));
        let found = found.and_then(|node| {
            // Slotted text gives its parent here, though its events go to its slot.
            let dom = c.dom();
            dom.shadow_including_ancestors(node).find(|&it| dom.is_element(it))
        });
        let viewer = c.node()?;
        let found = found.map(|it| c.dom().retarget(it, Some(viewer)));
        c.ret(found)
    }),
    method("elementsFromPoint", 2, |c| {
        let found = point_asked_for(c)?.map(|it| elements_at(c, it)).unwrap_or_default();
        let (viewer, mut seen) = (c.node()?, FxHashSet::default());
        let retargeted = found.into_iter().map(|it| c.dom().retarget(it, Some(viewer)));
        let found: Vec<_> = retargeted.filter(|&it| seen.insert(it)).collect();
        c.ret(found)
    }),
];

/// `None` if the document or shadow root that is asked has no viewport.
fn point_asked_for(c: &mut Call) -> JsResult<Option<Point>> {
    let (point, viewer) = (Point::new(c.double(0)?, c.double(1)?), c.node()?);
    if !point.is_finite() {
        let message =
            format!("Failed to execute '{}': The provided double value is non-finite.", c.member);
        return Err(JsNativeError::typ().with_message(message).into());
    }
    Ok(c.dom().is_in_page(viewer).then_some(point))
}

/// <https://drafts.csswg.org/cssom-view/#dom-element-checkvisibility>
fn check_visibility(c: &mut Call) -> Outcome {
    let (element, options) = (c.node()?, c.dictionary(0)?);
    let minds_opacity = options.flag(c, "checkOpacity")? | options.flag(c, "opacityProperty")?;
    let minds_visibility =
        options.flag(c, "checkVisibilityCSS")? | options.flag(c, "visibilityProperty")?;
    let has_box =
        for_input(c, || metrics(c, element)).is_some_and(|it| it.is_visible || !minds_visibility);
    let around: Vec<_> = c.dom().composed_ancestors(element).collect();
    let is_clear = |&node: &NodeId| laid_out(c).resolved_value(node, "", "opacity") == "0";
    let is_visible = has_box && !(minds_opacity && around.iter().any(is_clear));
    c.ret(is_visible)
}

fn measure(c: &mut Call, part: fn(&BoxMetrics) -> f64) -> Outcome {
    c.ret(metrics(c, c.node()?).as_ref().map_or(0.0, part).round() as i32)
}

/// Chromium lays out in sixty-fourths of a pixel.
pub(crate) fn in_layout_units(pixels: f64) -> f64 {
    (pixels * 64.0).round() / 64.0 + 0.0
}

pub(crate) fn dom_rect(rect: Rect, scope: &mut Scope) -> Outcome {
    let numbers = [rect.x0, rect.y0, rect.width(), rect.height()];
    construct_export(scope, "DOMRect", &numbers.map(|number| in_layout_units(number).into()))
}

/// `None` if the element has no box.
pub(crate) fn metrics(scope: &Scope, element: NodeId) -> Option<BoxMetrics> {
    metrics_after(scope, element, laid_out)
}

/// Only the box's own edges and its transform may be read from these.
pub(crate) fn metrics_for_hits(scope: &Scope, element: NodeId) -> Option<BoxMetrics> {
    metrics_after(scope, element, ready_for_hits)
}

fn metrics_after(
    scope: &Scope,
    element: NodeId,
    update: for<'a> fn(&'a Scope) -> RefMut<'a, Renderer>,
) -> Option<BoxMetrics> {
    let is_in_page = scope.dom().is_in_page(element);
    let metrics = is_in_page.then(|| update(scope).metrics(&scope.dom(), element))?;
    metrics.filter(|_| !Rendering::of(scope).is_undisplayed)
}

pub(crate) fn place_in_page(scope: &Scope, element: NodeId) -> Point {
    let place =
        metrics(scope, element).map(|it| it.bounds().origin() + scrolling::viewport_scroll(scope));
    place.unwrap_or_default()
}

pub(crate) fn viewport_size(scope: &Scope) -> Size {
    measure_viewport(scope);
    let viewport = Navigable::of(scope).viewport.get();
    Size::new(viewport.width.into(), viewport.height.into()) / viewport.scale
}

/// <https://drafts.csswg.org/cssom-view/#dom-document-elementfrompoint>
fn node_at(scope: &Scope, point: Point) -> Option<NodeId> {
    let is_inside = viewport_size(scope).to_rect().contains(point);
    is_inside.then(|| ready_for_hits(scope).node_at(&scope.dom(), point))?.or(root_element(scope))
}

/// The one that the pointer's events go to.
pub(crate) fn element_at(scope: &Scope, point: Point) -> Option<NodeId> {
    let node = node_at(scope, point)?;
    let dom = scope.dom();
    dom.composed_ancestors(node).find(|&it| dom.is_element(it))
}

/// Front to back, ending with the root.
///
/// <https://drafts.csswg.org/cssom-view/#dom-document-elementsfrompoint>
pub(crate) fn elements_at(scope: &Scope, point: Point) -> Vec<NodeId> {
    if !viewport_size(scope).to_rect().contains(point) {
        return Vec::new();
    }
    let mut elements = laid_out(scope).elements_at(&scope.dom(), point);
    elements.extend(root_element(scope).filter(|it| !elements.contains(it)));
    elements
}

pub(crate) fn root_element(scope: &Scope) -> Option<NodeId> {
    scope.dom().document_element(scope.document())
}

pub(crate) fn client_size(scope: &Scope, element: NodeId) -> Size {
    if Some(element) == root_element(scope) {
        viewport_size(scope)
    } else {
        metrics(scope, element).unwrap_or_default().padding_box.size()
    }
}

fn client_size_for_script(scope: &Scope, element: NodeId) -> Size {
    let is_body = Some(element) == scope.dom().body(scope.document());
    if !scope.dom().is_in_quirks_mode(element) || !(is_body || Some(element) == root_element(scope))
    {
        return client_size(scope, element);
    } else if is_body {
        return viewport_size(scope);
    }
    // https://quirks.spec.whatwg.org/#the-html-element-fills-the-viewport-quirk
    let own = metrics(scope, element).unwrap_or_default().padding_box.size();
    Size::new(own.width, own.height.max(viewport_size(scope).height))
}

fn scroll_size(scope: &Scope, element: NodeId) -> Size {
    let element = box_meant_by(scope, element).unwrap_or(element);
    let is_in_page = scope.dom().is_in_page(element);
    let size = is_in_page.then(|| laid_out(scope).scroll_size(element)).flatten();
    size.unwrap_or_default().max(client_size(scope, element))
}
