//! Which `<area>` of an image's map lies under a point.
//!
//! <https://html.spec.whatwg.org/multipage/image-maps.html#image-map-processing-model>

use jsloop_dom::{Dom, NodeId};
use vello_cpu::kurbo::{BezPath, Point, Rect};
use vello_cpu::peniko::Fill;

use crate::outlines::Outline;

/// As in Chromium, the point is from the corner of the border box, and the default area comes last.
pub(super) fn area_at(dom: &Dom, image: NodeId, point: Point) -> Option<NodeId> {
    let map = map_of(dom, image)?;
    let areas = || dom.descendant_elements(map).filter(|&it| dom.is_one_of(it, "area"));
    let shape_of = |area| dom.attribute(area, "shape").unwrap_or_default().to_ascii_lowercase();
    let holds_point = |&area: &NodeId| {
        let coordinates = numbers(dom.attribute(area, "coords").unwrap_or_default());
        is_in_shape(&shape_of(area), &coordinates, point)
    };
    areas().find(holds_point).or_else(|| areas().find(|&it| shape_of(it) == "default"))
}

fn map_of(dom: &Dom, image: NodeId) -> Option<NodeId> {
    let reference = dom.attribute(image, "usemap").filter(|_| dom.is_one_of(image, "img"))?;
    let name = reference.split_once('#')?.1;
    let is_named = |map| ["name", "id"].iter().any(|it| dom.attribute(map, it) == Some(name));
    dom.descendant_elements(dom.root(image)).find(|&it| dom.is_one_of(it, "map") && is_named(it))
}

/// What follows a number is ignored, and what is no number is 0.
fn numbers(list: &str) -> Vec<f64> {
    let items = list.split(|it: char| it.is_ascii_whitespace() || it == ',' || it == ';');
    let number = |item: &str| item.trim_matches(|it: char| it.is_alphabetic() || it == '%').parse();
    items.filter(|it| !it.is_empty()).map(|it| number(it).unwrap_or(0.0)).collect()
}

fn is_in_shape(shape: &str, coordinates: &[f64], point: Point) -> bool {
    match (shape, coordinates) {
        ("circle" | "circ", &[x, y, radius, ..]) => point.distance(Point::new(x, y)) <= radius,
        ("poly" | "polygon", &[x, y, ref others @ ..]) => {
            let mut path = BezPath::new();
            path.move_to((x, y));
            others.as_chunks().0.iter().for_each(|&[x, y]| path.line_to((x, y)));
            Outline(path, Fill::NonZero).contains(point)
        }
        ("circle" | "circ" | "default", _) => false,
        (_, &[left, top, right, bottom, ..]) => {
            Rect::new(left, top, right, bottom).abs().contains(point)
        }
        _ => false,
    }
}
