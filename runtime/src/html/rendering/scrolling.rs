//! Scrolling. The root element stands for the viewport.
//!
//! <https://drafts.csswg.org/cssom-view/#scrolling>

use boa_engine::JsResult;
use jsloop_dom::NodeId;
use jsloop_render::canvas::{Insets, Rect, Size, Vec2};

use super::geometry::{metrics, root_element, viewport_size};
use super::iframes::outside_iframe;
use super::next_frame::request_frame;
use super::smooth_scrolling::{abort_smooth_scroll, is_scrolling_smoothly, start_smooth_scroll};
use super::update::{Rendering, laid_out, resolved_value};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire, may_be_heard};
use crate::html::input::hovering::update_hover;
use crate::html::navigation::navigable::Navigable;
use crate::realm::webidl::{Call, Dictionary, Outcome};

#[derive(Clone, Copy)]
enum Behavior {
    /// As the box's `scroll-behavior` says.
    Auto,
    Instant,
    Smooth,
}

impl Behavior {
    fn of(c: &mut Call, options: &Dictionary) -> JsResult<Self> {
        let Some(given) = options.get(c, "behavior")? else { return Ok(Self::Auto) };
        match c.string_of(&given)?.as_str() {
            "auto" => Ok(Self::Auto),
            "instant" => Ok(Self::Instant),
            "smooth" => Ok(Self::Smooth),
            other => Err(c.error(&format!("'{other}' is not a scroll behavior"))),
        }
    }
}

/// <https://drafts.csswg.org/cssom-view/#dom-document-scrollingelement>
pub(crate) fn scrolling_element(scope: &Scope, document: NodeId) -> Option<NodeId> {
    let (root, body) = (scope.dom().document_element(document), scope.dom().body(document));
    if !scope.dom().is_in_quirks_mode(document) {
        return root;
    }
    let clips = |element| {
        ["overflow-x", "overflow-y"]
            .iter()
            .any(|it| !matches!(&*resolved_value(scope, element, "", it), "visible" | ""))
    };
    let scrolls_itself = |body| {
        document == scope.document()
            && root.is_some_and(clips)
            && clips(body)
            && metrics(scope, body).is_some()
    };
    body.filter(|&body| !scrolls_itself(body))
}

/// The box that script means. In quirks mode it is the body that stands for the viewport, and the root for nothing.
pub(super) fn box_meant_by(scope: &Scope, element: NodeId) -> Option<NodeId> {
    let (root, body) = (root_element(scope), scope.dom().body(scope.document()));
    match Some(element) {
        own if !scope.dom().is_in_quirks_mode(element) => own,
        own if own == root => None,
        own if own == body && own == scrolling_element(scope, scope.document()) => root,
        own => own,
    }
}

pub(crate) fn get_one_side(c: &mut Call) -> Outcome {
    let position = box_meant_by(c, c.node()?).map(|it| scroll_position(c, it)).unwrap_or_default();
    c.ret(if c.member == "scrollLeft" { position.x } else { position.y })
}

/// Of an element or of the window.
pub(crate) fn scroll(c: &mut Call) -> Outcome {
    let node = c.target()?.borrow().data().node;
    let Some(element) = node.map_or(root_element(c), |it| box_meant_by(c, it)) else {
        return c.ret(());
    };
    let (behavior, given) = if c.args.len() >= 2 {
        (Behavior::Auto, [Some(c.arg(0)), Some(c.arg(1))])
    } else {
        let options = c.dictionary(0)?;
        (Behavior::of(c, &options)?, [options.get(c, "left")?, options.get(c, "top")?])
    };
    let (now, is_relative) = (scroll_position(c, element), c.member == "scrollBy");
    let mut position = [now.x, now.y];
    for (side, given) in position.iter_mut().zip(given) {
        if let Some(given) = given {
            *side = finite(given.to_number(c.js)?) + if is_relative { *side } else { 0.0 };
        }
    }
    perform_scroll(c, element, Vec2::new(position[0], position[1]), behavior);
    c.ret(())
}

fn finite(number: f64) -> f64 {
    if number.is_finite() { number } else { 0.0 }
}

pub(crate) fn set_one_side(c: &mut Call) -> Outcome {
    let value = finite(c.double(0)?);
    let Some(element) = box_meant_by(c, c.node()?) else { return c.ret(()) };
    let now = scroll_position(c, element);
    let position =
        if c.member == "scrollLeft" { Vec2::new(value, now.y) } else { Vec2::new(now.x, value) };
    perform_scroll(c, element, position, Behavior::Auto);
    c.ret(())
}

pub(crate) fn scroll_this_into_view(c: &mut Call) -> Outcome {
    let mut places = [
        "nearest".to_owned(),
        if !c.arg(0).is_null_or_undefined() && !c.boolean(0) { "end" } else { "start" }.into(),
    ];
    let (mut behavior, mut most_boxes) = (Behavior::Auto, usize::MAX);
    if c.arg(0).is_object() {
        let options = c.dictionary(0)?;
        behavior = Behavior::of(c, &options)?;
        let container = options.get(c, "container")?.unwrap_or_default();
        if c.string_of(&container)? == "nearest" {
            most_boxes = 1;
        }
        for (place, name) in places.iter_mut().zip(["inline", "block"]) {
            *place = options.get(c, name)?.map_or(Ok(place.clone()), |it| c.string_of(&it))?;
        }
    }
    scroll_boxes_around(c, (c.node()?, None), [&places[0], &places[1]], behavior, most_boxes);
    c.ret(())
}

/// How far to scroll so that a range comes to a place in a view.
fn distance((start, end): (f64, f64), (view_start, view_end): (f64, f64), place: &str) -> f64 {
    let (to_start, to_end) = (start - view_start, end - view_end);
    let is_hidden = end <= view_start || start >= view_end;
    match place {
        "start" => to_start,
        "end" => to_end,
        "center" => to_start.midpoint(to_end),
        _ if (to_start >= 0.0) == (to_end <= 0.0) => 0.0,
        "center if needed" => to_start.midpoint(to_end),
        "center if hidden" | "center if hidden, or nearest" if is_hidden => {
            to_start.midpoint(to_end)
        }
        "center if hidden" => 0.0,
        _ if to_start.abs() < to_end.abs() => to_start,
        _ => to_end,
    }
}

pub(crate) fn viewport_scroll(scope: &Scope) -> Vec2 {
    Rendering::of(scope).renderer.viewport_scroll()
}

/// For `scrollY` and its kin, which have a browser bring style up to date.
pub(crate) fn scroll_for_script(scope: &Scope) -> Vec2 {
    if Rendering::of(scope).renderer.may_animate(&scope.dom()) {
        laid_out(scope);
    }
    viewport_scroll(scope)
}

pub(crate) fn scroll_position(scope: &Scope, element: NodeId) -> Vec2 {
    if Some(element) == root_element(scope) {
        viewport_scroll(scope)
    } else {
        metrics(scope, element).unwrap_or_default().scroll
    }
}

/// At once, and in the place of any smooth scroll. Returns whether anything moved.
pub(crate) fn scroll_to(scope: &Scope, element: NodeId, position: Vec2) -> bool {
    abort_smooth_scroll(scope, element);
    let has_moved = move_to(scope, element, position);
    Rendering::of(scope).hover_is_stale |= has_moved;
    has_moved
}

pub(crate) fn scroll_viewport_to(scope: &Scope, position: Vec2) {
    if let Some(root) = root_element(scope).filter(|_| position != viewport_scroll(scope)) {
        scroll_to(scope, root, position);
    }
}

pub(super) fn move_to(scope: &Scope, element: NodeId, position: Vec2) -> bool {
    let before = scroll_position(scope, element);
    laid_out(scope).scroll_to(element, position);
    let moved = scroll_position(scope, element) != before;
    if moved && !Rendering::of(scope).scrolled.contains(&element) {
        Rendering::of(scope).scrolled.push(element);
        Rendering::of(scope).invalidated = true;
        request_frame(scope);
    }
    moved
}

/// Returns how far it has still to go.
///
/// <https://drafts.csswg.org/cssom-view/#perform-a-scroll>
fn perform_scroll(scope: &Scope, element: NodeId, position: Vec2, behavior: Behavior) -> Vec2 {
    let is_smooth = match behavior {
        Behavior::Auto => {
            laid_out(scope).resolved_value(element, "", "scroll-behavior") == "smooth"
        }
        Behavior::Instant => false,
        Behavior::Smooth => true,
    };
    if is_smooth {
        return start_smooth_scroll(scope, element, position);
    }
    scroll_to(scope, element, position);
    Vec2::ZERO
}

/// Scrolls the nearest box around `node` that the user can scroll that way.
pub(crate) fn scroll_for_user(scope: &Scope, node: NodeId, by: Vec2) {
    let boxes: Vec<_> =
        scope.dom().composed_ancestors(node).filter(|&it| scope.dom().is_element(it)).collect();
    let has_scrolled = boxes.into_iter().any(|element| {
        let scrolls = metrics(scope, element).unwrap_or_default().scrolls;
        let by = Vec2::new(by.x * f64::from(scrolls[0]), by.y * f64::from(scrolls[1]));
        let has_moved =
            by != Vec2::ZERO && scroll_to(scope, element, scroll_position(scope, element) + by);
        if !has_moved {
            note_if_contained(scope, element, by);
        }
        has_moved
    });
    if let Some(iframe) = Navigable::of(scope).container.filter(|_| !has_scrolled) {
        scope.in_parent_realm(|scope| scroll_for_user(scope, iframe, by));
    }
}

/// For a scroll that the element has no room for, and so passes on.
fn note_if_contained(scope: &Scope, element: NodeId, by: Vec2) {
    let is_outermost =
        root_element(scope) == Some(element) && Navigable::of(scope).container.is_none();
    let axes = [(by.x, "overscroll-behavior-x"), (by.y, "overscroll-behavior-y")];
    let contains = |(length, property)| {
        length != 0.0 && resolved_value(scope, element, "", property) != "auto"
    };
    if !is_outermost && axes.into_iter().any(contains) {
        scope.note_once("`overscroll-behavior` has no effect");
    }
}

/// Takes the places across and down.
pub(crate) fn scroll_into_view(scope: &Scope, element: NodeId, places: [&str; 2]) {
    scroll_boxes_around(scope, (element, None), places, Behavior::Auto, usize::MAX);
}

/// For an action that is about to point at it.
pub(crate) fn scroll_into_view_at_once(scope: &Scope, element: NodeId, places: [&str; 2]) {
    scroll_boxes_around(scope, (element, None), places, Behavior::Instant, usize::MAX);
}

/// As Chromium does for a test runner. `part` is from the corner of the element's content.
pub(crate) fn scroll_into_view_if_needed(scope: &Scope, element: NodeId, part: Option<Rect>) {
    let places = ["center if hidden, or nearest"; 2];
    scroll_boxes_around(scope, (element, part), places, Behavior::Instant, usize::MAX);
}

/// An element's `scroll-margin` or `scroll-padding`. A percentage is of `whole`.
fn scroll_insets(scope: &Scope, element: NodeId, property: &str, whole: Size) -> Insets {
    let side = |name: &str, whole: f64| {
        let value = laid_out(scope).resolved_value(element, "", &format!("{property}-{name}"));
        let times = |unit, size: f64| Some(value.strip_suffix(unit)?.parse::<f64>().ok()? * size);
        times("px", 1.0).or(times("%", whole / 100.0)).unwrap_or(0.0)
    };
    Insets::new(
        side("left", whole.width),
        side("top", whole.height),
        side("right", whole.width),
        side("bottom", whole.height),
    )
}

/// For an iframe, `part` is what is to be shown of its viewport.
fn scroll_boxes_around(
    scope: &Scope,
    (element, part): (NodeId, Option<Rect>),
    [across, down]: [&str; 2],
    behavior: Behavior,
    most: usize,
) {
    let boxes: Vec<_> = scope
        .dom()
        .composed_ancestors(element)
        .skip(1)
        .filter(|&it| scope.dom().is_element(it))
        .collect();
    let view_of = |around| match metrics(scope, around) {
        _ if Some(around) == root_element(scope) => Some(viewport_size(scope).to_rect()),
        Some(it) if it.clips => Some(it.transform.transform_rect_bbox(it.padding_box)),
        _ => None,
    };
    let bounds = || match part {
        Some(part) => outside_iframe(scope, element, part),
        None => metrics(scope, element)
            .map(|it| it.bounds() + scroll_insets(scope, element, "scroll-margin", Size::ZERO)),
    };
    let is_reversed = || laid_out(scope).resolved_value(element, "", "direction") == "rtl";
    let across = match across {
        "start" if is_reversed() => "end",
        "end" if is_reversed() => "start",
        _ => across,
    };
    let mut still_to_go = Vec2::ZERO;
    for (around, view) in boxes.into_iter().filter_map(|it| Some((it, view_of(it)?))).take(most) {
        let Some(it) = bounds().map(|it| it - still_to_go) else { return };
        let view = view - scroll_insets(scope, around, "scroll-padding", view.size());
        let by = Vec2::new(
            distance((it.x0, it.x1), (view.x0, view.x1), across),
            distance((it.y0, it.y1), (view.y0, view.y1), down),
        );
        still_to_go += perform_scroll(scope, around, scroll_position(scope, around) + by, behavior);
    }
    if let Some(iframe) = Navigable::of(scope).container.filter(|_| most == usize::MAX)
        && let Some(part) =
            bounds().map(|it| (it - still_to_go).intersect(viewport_size(scope).to_rect()))
    {
        scope.in_parent_realm(|scope| {
            scroll_boxes_around(scope, (iframe, Some(part)), [across, down], behavior, most)
        });
    }
}

/// <https://drafts.csswg.org/cssom-view/#document-run-the-scroll-steps>
pub(crate) fn run_scroll_steps(scope: &mut Scope) {
    let scrolled = std::mem::take(&mut Rendering::of(scope).scrolled);
    scrolled.iter().for_each(|&it| fire_for_scroll(scope, it, "scroll"));
    // Deviation: in Chromium, what passes under the pointer during a smooth scroll is not hovered.
    if std::mem::take(&mut Rendering::of(scope).has_arrived) {
        update_hover(scope);
    }
    for element in scrolled {
        if !is_scrolling_smoothly(scope, element) {
            fire_for_scroll(scope, element, "scrollend");
        }
    }
}

/// Called after a layout, which may have left a box less to scroll through.
pub(super) fn note_lost_scroll_events(scope: &Scope) {
    let clamped = Rendering::of(scope).renderer.take_clamped_scrollers();
    if clamped.into_iter().any(|it| may_be_heard(scope, Some(it), "scroll")) {
        scope.note_once("a box scrolled back as its content shrank, and jsloop fires no `scroll` event for that");
    }
}

fn fire_for_scroll(scope: &mut Scope, element: NodeId, kind: &str) {
    match Some(element) == root_element(scope) {
        true => fire(scope, scope.document(), kind, Flags::BUBBLES),
        false => fire(scope, element, kind, Flags::NONE),
    }
}
