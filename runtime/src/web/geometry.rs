//! An element's size and place. Each read forces a layout.
//!
//! <https://drafts.csswg.org/cssom-view/>

use boa_engine::{JsNativeError, JsResult};
use jsloop_dom::{Dom, NodeId};
use jsloop_render::BoxMetrics;
use jsloop_render::canvas::{Point, Rect, Size};
use rustc_hash::FxHashSet;

use super::scrolling;
use crate::host::Scope;
use crate::webidl::{Call, Member, Outcome, attribute, getter, method};

pub(crate) const ELEMENT_GEOMETRY: &[Member] = &[
    method("getBoundingClientRect", 0, |c| {
        dom_rect(c.metrics(c.node()?).unwrap_or_default().bounds(), c)
    }),
    method("getClientRects", 0, |c| {
        let rects = c.metrics(c.node()?).unwrap_or_default().client_rects;
        let rects = rects.into_iter().map(|it| dom_rect(it, c)).collect::<Result<Vec<_>, _>>()?;
        c.ret(rects)
    }),
    method("checkVisibility", 0, check_visibility),
    getter("clientLeft", |c| measure(c, |it| it.padding_box.x0)),
    getter("clientTop", |c| measure(c, |it| it.padding_box.y0)),
    getter("clientWidth", |c| c.ret(c.client_size(c.node()?).width.round() as i32)),
    getter("clientHeight", |c| c.ret(c.client_size(c.node()?).height.round() as i32)),
    getter("scrollWidth", |c| c.ret(c.scroll_size(c.node()?).width.round() as i32)),
    getter("scrollHeight", |c| c.ret(c.scroll_size(c.node()?).height.round() as i32)),
    attribute("scrollLeft", |c| c.ret(c.scroll_position(c.node()?).x), scrolling::set_one_side),
    attribute("scrollTop", |c| c.ret(c.scroll_position(c.node()?).y), scrolling::set_one_side),
    method("scroll", 0, scrolling::scroll),
    method("scrollTo", 0, scrolling::scroll),
    method("scrollBy", 0, scrolling::scroll),
    method("scrollIntoView", 0, scrolling::scroll_into_view),
];

pub(crate) const OFFSETS: &[Member] = &[
    getter("offsetLeft", |c| measure(c, |it| it.offset.x0)),
    getter("offsetTop", |c| measure(c, |it| it.offset.y0)),
    getter("offsetWidth", |c| measure(c, |it| it.offset.width())),
    getter("offsetHeight", |c| measure(c, |it| it.offset.height())),
    getter("offsetParent", |c| c.ret(c.metrics(c.node()?).and_then(|it| it.offset_parent))),
];

pub(crate) const ELEMENT_FROM_POINT: &[Member] = &[
    method("elementFromPoint", 2, |c| {
        let found = point_asked_for(c)?.and_then(|it| c.node_at(it));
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
        let found = point_asked_for(c)?.map(|it| c.elements_at(it)).unwrap_or_default();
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
        c.for_input(|| c.metrics(element)).is_some_and(|it| it.is_visible || !minds_visibility);
    let around: Vec<_> = c.dom().composed_ancestors(element).collect();
    let is_clear = |&node: &NodeId| c.laid_out().resolved_value(node, "", "opacity") == "0";
    let is_visible = has_box && !(minds_opacity && around.iter().any(is_clear));
    c.ret(is_visible)
}

fn measure(c: &mut Call, part: fn(&BoxMetrics) -> f64) -> Outcome {
    c.ret(c.metrics(c.node()?).as_ref().map_or(0.0, part).round() as i32)
}

pub(crate) fn dom_rect(rect: Rect, scope: &mut Scope) -> Outcome {
    // Chromium lays out in sixty-fourths of a pixel.
    scope.construct_export(
        "DOMRect",
        &[rect.x0, rect.y0, rect.width(), rect.height()]
            .map(|it| ((it * 64.0).round() / 64.0 + 0.0).into()),
    )
}

impl Scope<'_> {
    /// `None` if the element has no box.
    pub(crate) fn metrics(&self, element: NodeId) -> Option<BoxMetrics> {
        let is_in_page = self.dom().is_in_page(element);
        is_in_page.then(|| self.laid_out().metrics(&self.dom(), element))?
    }

    pub(crate) fn viewport_size(&self) -> Size {
        let viewport = self.rendering().renderer.viewport();
        Size::new(viewport.width.into(), viewport.height.into()) / viewport.scale
    }

    /// <https://drafts.csswg.org/cssom-view/#dom-document-elementfrompoint>
    fn node_at(&self, point: Point) -> Option<NodeId> {
        let is_inside = self.viewport_size().to_rect().contains(point);
        is_inside.then(|| self.laid_out().node_at(&self.dom(), point))?.or(self.root_element())
    }

    /// The one that the pointer's events go to.
    pub(crate) fn element_at(&self, point: Point) -> Option<NodeId> {
        let node = self.node_at(point)?;
        let dom = self.dom();
        dom.composed_ancestors(node).find(|&it| dom.is_element(it))
    }

    /// Front to back, ending with the root.
    ///
    /// <https://drafts.csswg.org/cssom-view/#dom-document-elementsfrompoint>
    pub(crate) fn elements_at(&self, point: Point) -> Vec<NodeId> {
        if !self.viewport_size().to_rect().contains(point) {
            return Vec::new();
        }
        let mut elements = self.laid_out().elements_at(&self.dom(), point);
        elements.extend(self.root_element().filter(|it| !elements.contains(it)));
        elements
    }

    pub(crate) fn root_element(&self) -> Option<NodeId> {
        self.dom().document_element(Dom::DOCUMENT)
    }

    pub(super) fn client_size(&self, element: NodeId) -> Size {
        if Some(element) == self.root_element() {
            self.viewport_size()
        } else {
            self.metrics(element).unwrap_or_default().padding_box.size()
        }
    }

    fn scroll_size(&self, element: NodeId) -> Size {
        let is_in_page = self.dom().is_in_page(element);
        let size = is_in_page.then(|| self.laid_out().scroll_size(element)).flatten();
        size.unwrap_or_default().max(self.client_size(element))
    }
}
