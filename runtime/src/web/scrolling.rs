//! Scrolling, which is always instant. The root element stands for the viewport.
//!
//! <https://drafts.csswg.org/cssom-view/#scrolling>

use jsloop_dom::{Dom, NodeId};
use jsloop_render::canvas::Vec2;

use crate::dom::Flags;
use crate::host::Scope;
use crate::webidl::{Call, Outcome};

/// Of an element or of the window.
pub(super) fn scroll(c: &mut Call) -> Outcome {
    let Some(element) = c.target()?.borrow().data().node.or(c.root_element()) else {
        return c.ret(());
    };
    let given = if c.args.len() >= 2 {
        [Some(c.arg(0)), Some(c.arg(1))]
    } else {
        let options = c.dictionary(0)?;
        [options.get(c, "left")?, options.get(c, "top")?]
    };
    let (now, is_relative) = (c.scroll_position(element), c.member == "scrollBy");
    let mut position = [now.x, now.y];
    for (side, given) in position.iter_mut().zip(given) {
        if let Some(given) = given {
            *side = finite(given.to_number(c.js)?) + if is_relative { *side } else { 0.0 };
        }
    }
    c.scroll_to(element, Vec2::new(position[0], position[1]));
    c.ret(())
}

fn finite(number: f64) -> f64 {
    if number.is_finite() { number } else { 0.0 }
}

pub(super) fn set_one_side(c: &mut Call) -> Outcome {
    let (element, value) = (c.node()?, finite(c.double(0)?));
    let now = c.scroll_position(element);
    c.scroll_to(
        element,
        if c.member == "scrollLeft" { Vec2::new(value, now.y) } else { Vec2::new(now.x, value) },
    );
    c.ret(())
}

pub(super) fn scroll_into_view(c: &mut Call) -> Outcome {
    let mut places =
        ["nearest".to_owned(), if c.has(0) && !c.boolean(0) { "end" } else { "start" }.into()];
    if c.arg(0).is_object() {
        for (place, name) in places.iter_mut().zip(["inline", "block"]) {
            *place =
                c.dictionary(0)?.get(c, name)?.map_or(Ok(place.clone()), |it| c.string_of(&it))?;
        }
    }
    c.scroll_into_view(c.node()?, [&places[0], &places[1]]);
    c.ret(())
}

/// How far to scroll so that a range comes to a place in a view.
fn distance((start, end): (f64, f64), (view_start, view_end): (f64, f64), place: &str) -> f64 {
    let (to_start, to_end) = (start - view_start, end - view_end);
    match place {
        "start" => to_start,
        "end" => to_end,
        "center" => to_start.midpoint(to_end),
        _ if (to_start >= 0.0) == (to_end <= 0.0) => 0.0,
        "center if needed" => to_start.midpoint(to_end),
        _ if to_start.abs() < to_end.abs() => to_start,
        _ => to_end,
    }
}

impl Scope<'_> {
    pub(crate) fn viewport_scroll(&self) -> Vec2 {
        self.rendering().renderer.viewport_scroll()
    }

    pub(crate) fn scroll_position(&self, element: NodeId) -> Vec2 {
        if Some(element) == self.root_element() {
            self.viewport_scroll()
        } else {
            self.metrics(element).unwrap_or_default().scroll
        }
    }

    /// Returns whether anything moved.
    pub(crate) fn scroll_to(&self, element: NodeId, position: Vec2) -> bool {
        let before = self.scroll_position(element);
        self.laid_out().scroll_to(element, position);
        let moved = self.scroll_position(element) != before;
        if moved && !self.rendering().scrolled.contains(&element) {
            self.rendering().scrolled.push(element);
            self.rendering().invalidated = true;
            self.request_frame();
        }
        moved
    }

    /// Scrolls the nearest box around `node` that the user can scroll that way.
    pub(crate) fn scroll_for_user(&self, node: NodeId, by: Vec2) {
        let boxes: Vec<_> =
            self.dom().composed_ancestors(node).filter(|&it| self.dom().is_element(it)).collect();
        let _ = boxes.into_iter().any(|element| {
            let scrolls = if Some(element) == self.root_element() {
                [true; 2]
            } else {
                self.metrics(element).unwrap_or_default().scrolls
            };
            let by = Vec2::new(by.x * f64::from(scrolls[0]), by.y * f64::from(scrolls[1]));
            by != Vec2::ZERO && self.scroll_to(element, self.scroll_position(element) + by)
        });
    }

    /// Takes the places across and down.
    pub(crate) fn scroll_into_view(&self, element: NodeId, [across, down]: [&str; 2]) {
        let boxes: Vec<_> = self
            .dom()
            .composed_ancestors(element)
            .skip(1)
            .filter(|&it| self.dom().is_element(it))
            .collect();
        for around in boxes {
            let view = match self.metrics(around) {
                _ if Some(around) == self.root_element() => self.viewport_size().to_rect(),
                Some(it) if it.clips => it.transform.transform_rect_bbox(it.padding_box),
                _ => continue,
            };
            let Some(it) = self.metrics(element).map(|it| it.bounds()) else { return };
            let by = Vec2::new(
                distance((it.x0, it.x1), (view.x0, view.x1), across),
                distance((it.y0, it.y1), (view.y0, view.y1), down),
            );
            self.scroll_to(around, self.scroll_position(around) + by);
        }
    }

    /// <https://drafts.csswg.org/cssom-view/#document-run-the-scroll-steps>
    pub(crate) fn run_scroll_steps(&mut self) {
        let scrolled = std::mem::take(&mut self.rendering().scrolled);
        for (kind, element) in ["scroll", "scrollend"]
            .into_iter()
            .flat_map(|kind| scrolled.iter().map(move |&it| (kind, it)))
        {
            match Some(element) == self.root_element() {
                true => self.fire(Dom::DOCUMENT, kind, Flags::BUBBLES),
                false => self.fire(element, kind, Flags::NONE),
            }
        }
    }
}
