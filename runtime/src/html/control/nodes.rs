//! Nodes as a driver knows them: by a number that holds in every world, and by their boxes.

use boa_engine::{JsObject, JsValue};
use jsloop_dom::NodeId;
use jsloop_render::canvas::{Point, Rect};
use rustc_hash::FxHashMap;

use super::worlds::new_number;
use crate::agent::{Realm, Scope};
use crate::html::input::aiming::for_input;
use crate::html::navigation::navigable::Navigable;
use crate::html::rendering::geometry::metrics;
use crate::html::rendering::scrolling::scroll_into_view_if_needed;
use crate::html::rendering::update::{laid_out, resolved_value};

/// A node that has been given a number lasts as long as its window.
#[derive(Default)]
struct Numbered {
    numbers: FxHashMap<NodeId, u64>,
    wrappers: FxHashMap<u64, JsObject>,
}

pub(crate) fn number_for(scope: &mut Scope, node: NodeId) -> u64 {
    let wrapper = scope.wrap(node);
    scope.in_realm_of(node, |scope| {
        let numbered = &mut *scope.state::<Numbered>();
        let number = *numbered.numbers.entry(node).or_insert_with(new_number);
        numbered.wrappers.insert(number, wrapper);
        number
    })
}

pub(crate) fn node_numbered(scope: &Scope, number: u64) -> Option<JsValue> {
    let find = |realm: &Realm| realm.slots.get::<Numbered>().wrappers.get(&number).cloned();
    find(&*scope.agent.find_realm(|realm| find(realm).is_some())?).map(Into::into)
}

/// Clockwise from the top left corner, in the viewport of the top-level document.
pub type Quad = [Point; 4];

fn corners(Rect { x0, y0, x1, y1 }: Rect) -> Quad {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
}

/// Takes a quad in the current realm's viewport.
fn in_top_viewport(scope: &Scope, quad: Quad) -> Option<Quad> {
    let Some(iframe) = Navigable::of(scope).container else { return Some(quad) };
    scope.in_parent_realm(|scope| {
        let iframe = for_input(scope, || metrics(scope, iframe))?;
        let corner = iframe.content_box.origin().to_vec2();
        let outside = |point: Point| {
            iframe.transform.transform_rect_bbox(Rect::from_points(point, point) + corner).origin()
        };
        in_top_viewport(scope, quad.map(outside))
    })?
}

/// One for each line of a text or an inline element. One with `display: contents` has those of its
/// content. They are in the current realm's viewport.
fn areas_of(scope: &Scope, node: NodeId) -> Option<Vec<Rect>> {
    let (mut areas, mut left) = (None::<Vec<_>>, vec![node]);
    while let Some(node) = left.pop() {
        if scope.dom().is_text(node) {
            let (mut renderer, dom) = (laid_out(scope), scope.dom());
            areas.get_or_insert_default().extend(renderer.text_areas(
                &dom,
                node,
                [0, dom.length_of(node)],
            ));
        } else if let Some(own) = for_input(scope, || metrics(scope, node)) {
            areas.get_or_insert_default().extend(own.client_rects);
        } else if scope.dom().is_element(node)
            && resolved_value(scope, node, "", "display") == "contents"
        {
            left.extend(scope.dom().flat_children(node).into_iter().rev());
        }
    }
    areas
}

/// `None` if nothing of the node is laid out.
pub(crate) fn quads_of(scope: &Scope, node: NodeId) -> Option<Vec<Quad>> {
    areas_of(scope, node)?.into_iter().map(|area| in_top_viewport(scope, corners(area))).collect()
}

/// `part` is from the corner of the node's bounds. Gives `None` if nothing of the node is laid out.
pub(crate) fn bring_into_view(scope: &Scope, node: NodeId, part: Option<Rect>) -> Option<()> {
    let bounds = areas_of(scope, node)?.into_iter().reduce(|all, it| all.union(it))?;
    let around = Vec::from_iter(scope.dom().composed_ancestors(node));
    for_input(scope, || {
        let mut elements = around.into_iter().filter(|&it| scope.dom().is_element(it));
        let (element, own) = elements.find_map(|it| Some((it, metrics(scope, it)?)))?;
        let inset = own.content_box.origin().to_vec2();
        let part = match element == node {
            true => part.map(|part| part - inset),
            false => {
                let area = part.map_or(bounds, |part| part + bounds.origin().to_vec2());
                Some(area - own.bounds().origin().to_vec2() - inset)
            }
        };
        scroll_into_view_if_needed(scope, element, part);
        Some(())
    })
}

pub struct BoxModel {
    pub border: Quad,
    pub padding: Quad,
    pub content: Quad,
    /// Of the border box, before any transform.
    pub size: (f64, f64),
}

pub(crate) fn box_model_of(scope: &Scope, element: NodeId) -> Option<BoxModel> {
    let own = for_input(scope, || metrics(scope, element))?;
    let border = in_top_viewport(scope, corners(own.bounds()))?;
    // An inline element has neither.
    let inner = |area: Rect| match area.is_zero_area() {
        true => Some(border),
        false => in_top_viewport(scope, corners(own.transform.transform_rect_bbox(area))),
    };
    let (padding, content) = (inner(own.padding_box)?, inner(own.content_box)?);
    Some(BoxModel { border, padding, content, size: own.offset.size().into() })
}
