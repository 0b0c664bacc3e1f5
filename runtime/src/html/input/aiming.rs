//! Finds the point at which an action reaches its element, or says why there is none.

use jsloop_dom::{Dom, NodeId, Selectors};
use jsloop_render::canvas::{Point, Rect};

use super::routing::in_iframe;
use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;
use crate::html::rendering::geometry::{element_at, elements_at, metrics, viewport_size};
use crate::html::rendering::iframes::outside_iframe;
use crate::html::rendering::scrolling::{scroll_into_view_at_once, scroll_position, scroll_to};
use crate::html::rendering::update::Rendering;

/// An element whose middle is not part of it, such as a ring, is searched at so many points a side.
const SEARCH_POINTS: u32 = 16;
/// A class list can be very long.
const MOST_CLASSES_NAMED: usize = 3;

const NO_MATCH: &str = "matches nothing";

/// As a selector.
fn name_of(dom: &Dom, element: NodeId) -> String {
    let tag = dom.element(element).map(|it| it.name.local.to_string()).unwrap_or_default();
    if let Some(id) = dom.attribute(element, "id").filter(|it| !it.is_empty()) {
        return format!("{tag}#{id}");
    }
    let classes = dom.attribute(element, "class").unwrap_or_default().split_ascii_whitespace();
    classes.take(MOST_CLASSES_NAMED).fold(tag, |name, class| format!("{name}.{class}"))
}

fn is_within(dom: &Dom, node: NodeId, ancestor: NodeId) -> bool {
    dom.composed_ancestors(node).any(|it| it == ancestor)
}

/// Whether pointing at `hit` is as good as pointing at `target`. A label and its control stand for
/// each other, and a button or a link stands for its content.
fn stands_for(dom: &Dom, hit: NodeId, target: NodeId) -> bool {
    let controls_around = |node| {
        let labels = dom.composed_ancestors(node).filter(|&it| dom.is_one_of(it, "label"));
        labels.filter_map(|it| dom.labeled_control(it))
    };
    is_within(dom, hit, target)
        || (dom.is_one_of(hit, "a button") && is_within(dom, target, hit))
        || controls_around(target).any(|it| is_within(dom, hit, it))
        || controls_around(hit).any(|it| it == target)
}

/// Evenly spread, row by row.
fn search_points(area: Rect) -> impl Iterator<Item = Point> {
    let shares = || (0..SEARCH_POINTS).map(|it| (f64::from(it) + 0.5) / f64::from(SEARCH_POINTS));
    shares().flat_map(move |down| {
        shares().map(move |across| area.origin() + (across * area.width(), down * area.height()))
    })
}

/// Each of `path` but the last leads into an iframe. Every one looks into shadow trees too, and into
/// iframes if its own document has no match. The element is scrolled into view. An error completes a
/// sentence about the selector.
pub(crate) fn aim_at(scope: &mut Scope, path: &[Selectors]) -> Result<Point, String> {
    let Some((selectors, rest)) = path.split_first() else { return Err(NO_MATCH.into()) };
    // A failure may be the layout's fault, and then the user must hear what that lacks.
    let find = || first_shown_match(scope, selectors);
    let problem = match for_input(scope, find).or_else(|_| find()) {
        Ok(iframe) if !rest.is_empty() => return aim_into(scope, iframe, rest),
        Ok(element) => {
            return for_input(scope, || aim(scope, element)).or_else(|_| aim(scope, element));
        }
        Err(problem) => problem,
    };
    let mut within = iframes(scope).into_iter().map(|iframe| aim_into(scope, iframe, path));
    within
        .find(|aimed| !aimed.as_ref().is_err_and(|problem| problem == NO_MATCH))
        .unwrap_or(Err(problem.into()))
}

/// Runs `steps` on the element that [`aim_at`] would find, in its own document.
pub(super) fn with_match(
    scope: &mut Scope,
    path: &[Selectors],
    must_be_shown: bool,
    steps: &dyn Fn(&mut Scope, NodeId) -> Result<(), String>,
) -> Result<(), String> {
    let Some((selectors, rest)) = path.split_first() else { return Err(NO_MATCH.into()) };
    let within = |scope: &mut Scope, iframe, path| {
        in_iframe(scope, iframe, |scope| with_match(scope, path, must_be_shown, steps))
            .unwrap_or(Err(NO_MATCH.into()))
    };
    let found = match must_be_shown {
        true => for_input(scope, || first_shown_match(scope, selectors)),
        false => all_matches(scope, selectors).first().copied().ok_or(NO_MATCH),
    };
    let problem = match found {
        Ok(iframe) if !rest.is_empty() => return within(scope, iframe, rest),
        Ok(element) => return steps(scope, element),
        Err(problem) => problem,
    };
    let mut outcomes = iframes(scope).into_iter().map(|iframe| within(scope, iframe, path));
    outcomes
        .find(|it| !it.as_ref().is_err_and(|problem| problem == NO_MATCH))
        .unwrap_or(Err(problem.into()))
}

fn iframes(scope: &Scope) -> Vec<NodeId> {
    Navigable::of(scope).children().iter().filter_map(|child| child.container).collect()
}

fn all_matches(scope: &Scope, selectors: &Selectors) -> Vec<NodeId> {
    let dom = scope.dom();
    selectors
        .filter(&dom, scope.document(), dom.shadow_including_descendants(scope.document()))
        .collect()
}

fn aim(scope: &Scope, element: NodeId) -> Result<Point, String> {
    scroll_into_view_at_once(scope, element, ["center if needed"; 2]);
    point_on(scope, element).or_else(|problem| scroll_clear(scope, element).ok_or(problem))
}

fn aim_into(scope: &mut Scope, iframe: NodeId, path: &[Selectors]) -> Result<Point, String> {
    let within =
        in_iframe(scope, iframe, |scope| aim_at(scope, path)).unwrap_or(Err(NO_MATCH.into()))?;
    for_input(scope, || {
        let point =
            outside_iframe(scope, iframe, Rect::from_points(within, within)).map(|it| it.origin());
        let reached = point.filter(|&point| element_at(scope, point) == Some(iframe));
        reached.ok_or_else(|| obstacle(scope, iframe, point))
    })
}

/// Asks about geometry with no notice of those omissions that only a script would be misled by.
pub(crate) fn for_input<T>(scope: &Scope, question: impl FnOnce() -> T) -> T {
    let before = Rendering::of(scope).renderer.set_asking_for_input(true);
    let answer = question();
    Rendering::of(scope).renderer.set_asking_for_input(before);
    answer
}

fn first_shown_match(scope: &Scope, selectors: &Selectors) -> Result<NodeId, &'static str> {
    let matches = all_matches(scope, selectors);
    let is_shown = |it: &NodeId| {
        metrics(scope, *it).is_some_and(|it| it.is_visible && it.bounds().area() > 0.0)
    };
    matches.iter().copied().find(is_shown).ok_or(if matches.is_empty() {
        NO_MATCH
    } else {
        "matches nothing that is shown"
    })
}

fn elements_around(scope: &Scope, element: NodeId) -> Vec<NodeId> {
    let dom = scope.dom();
    dom.composed_ancestors(element).skip(1).filter(|&it| dom.is_element(it)).collect()
}

/// Tries to bring the element out from under a fixed bar or the like. If that does not help,
/// the page is left as it was, and hears of no scrolling.
fn scroll_clear(scope: &Scope, element: NodeId) -> Option<Point> {
    let around = elements_around(scope, element);
    let positions: Vec<_> = around.iter().map(|&it| scroll_position(scope, it)).collect();
    let scrolled = Rendering::of(scope).scrolled.clone();
    let point = ["center", "end", "start"].into_iter().find_map(|place| {
        scroll_into_view_at_once(scope, element, [place; 2]);
        point_on(scope, element).ok()
    });
    if point.is_none() {
        for (around, position) in around.into_iter().zip(positions) {
            scroll_to(scope, around, position);
        }
        Rendering::of(scope).scrolled = scrolled;
    }
    point
}

/// The parts of the element that are in view: one for each line of an inline element.
fn areas_in_view(scope: &Scope, element: NodeId) -> Vec<Rect> {
    let clipping = elements_around(scope, element).into_iter().filter_map(|it| metrics(scope, it));
    let clips: Vec<_> = clipping
        .filter(|it| it.clips)
        .map(|it| it.transform.transform_rect_bbox(it.padding_box))
        .collect();
    // A positioned box may escape a clip, so one that would leave nothing is passed over.
    let cropped = |area: Rect, clip: &Rect| {
        Some(area.intersect(*clip)).filter(|it| it.area() > 0.0).unwrap_or(area)
    };
    let areas = metrics(scope, element).unwrap_or_default().client_rects.into_iter();
    areas
        .map(|it| it.intersect(viewport_size(scope).to_rect()))
        .filter(|it| it.area() > 0.0)
        .map(|it| clips.iter().fold(it, cropped))
        .collect()
}

/// An area of a map counts as its image.
fn box_at(scope: &Scope, point: Point) -> Option<NodeId> {
    let hit = element_at(scope, point)?;
    let is_area = scope.dom().is_one_of(hit, "area");
    if is_area { elements_at(scope, point).first().copied() } else { Some(hit) }
}

fn point_on(scope: &Scope, element: NodeId) -> Result<Point, String> {
    let areas = areas_in_view(scope, element);
    let is_reached = |point: &Point| {
        box_at(scope, *point).is_some_and(|hit| stands_for(&scope.dom(), hit, element))
    };
    let is_on_it = |point: &Point| {
        elements_at(scope, *point).into_iter().any(|hit| is_within(&scope.dom(), hit, element))
    };
    let mut points: Vec<_> = areas.iter().map(Rect::center).collect();
    if let Some(middle) = points.iter().copied().find(is_reached) {
        return Ok(middle);
    }
    if !points.iter().any(is_on_it) {
        let whole = areas.iter().copied().reduce(|all, it| all.union(it));
        let on_it: Vec<_> = whole.into_iter().flat_map(search_points).filter(is_on_it).collect();
        if let Some(point) = on_it.iter().copied().find(is_reached) {
            return Ok(point);
        }
        points.splice(..0, on_it);
    }
    Err(obstacle(scope, element, points.first().copied()))
}

fn obstacle(scope: &Scope, element: NodeId, point: Option<Point>) -> String {
    let Some((point, hit)) = point.and_then(|it| Some((it, box_at(scope, it)?))) else {
        return "is outside the viewport, and scrolling does not bring it in".into();
    };
    let is_beneath = elements_at(scope, point).contains(&element);
    let dom = scope.dom();
    let name = name_of(&dom, hit);
    if is_beneath
        || dom
            .modal_dialogs(scope.document())
            .any(|it| is_within(&dom, hit, it) && !is_within(&dom, element, it))
    {
        format!("is covered by '{name}'")
    } else {
        format!("is clipped, inert or has `pointer-events: none`, so the pointer finds '{name}'")
    }
}
