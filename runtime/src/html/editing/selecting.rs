//! Setting the document's selection, and what follows from that.

use jsloop_dom::{Dom, NodeId, Point, Selection};
use jsloop_render::canvas::Point as ViewportPoint;

use super::flow::{Flow, is_in_word};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, fire_with, may_be_heard};
use crate::dom::event::EVENT;
use crate::html::elements::html_element::inner_text::text_between;
use crate::html::input::InputState;
use crate::html::input::aiming::for_input;
use crate::html::input::focus::focus;
use crate::html::input::selection::schedule_selectionchange;
use crate::html::rendering::update::{Rendering, laid_out, resolved_value};

/// How much a press selects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Caret,
    /// From where the selection began.
    Extension,
    Word,
    Paragraph,
}

pub(crate) fn selection(scope: &Scope) -> Option<Selection> {
    scope.dom().page(scope.document()).selection.clone()
}

/// It tells of a change only if there is one.
pub(crate) fn set_selection(scope: &Scope, new: Option<Selection>) {
    let document = scope.document();
    let points = |it: &Option<Selection>| it.as_ref().map(Selection::anchor_and_focus);
    let has_changed = points(&new) != points(&selection(scope));
    let state = &mut scope.state::<InputState>().selection;
    let was_in_field = state.field.take().is_some();
    state.exists |= new.is_some();
    let is_shown = |it: &Selection| {
        let [start, end] = it.points();
        start != end || scope.dom().is_editable_content(start.0)
    };
    let is_shown = has_changed && new.iter().chain(&selection(scope)).any(is_shown);
    scope.dom_mut().page_mut(document).selection = new;
    Rendering::of(scope).has_moved |= is_shown;
    if has_changed || was_in_field {
        state.schedule_change(scope, document);
    }
}

/// For a change that script has made to the selection's own range.
pub(crate) fn note_range_moved(scope: &Scope) {
    Rendering::of(scope).has_moved = true;
    schedule_selectionchange(scope, scope.document());
}

pub(crate) fn select(scope: &Scope, [anchor, focus]: [Point; 2]) {
    let mut dom = scope.dom_mut();
    let is_apart = dom.root(anchor.0) != dom.root(focus.0);
    let is_backward = !is_apart && dom.compare_points(anchor, focus).is_gt();
    let ends =
        if is_backward { [focus, anchor] } else { [anchor, if is_apart { anchor } else { focus }] };
    let ends = ends.map(|it| dom.create_boundary(it));
    drop(dom);
    set_selection(scope, Some(Selection { ends, is_backward }));
}

/// Deviation: in Chromium, a selection that script puts in an editing host gives that the focus.
pub(crate) fn focus_selected_host(scope: &mut Scope) {
    let host = selected_host(scope).filter(|&it| {
        let dom = scope.dom();
        let focused_host = dom.focused(scope.document()).and_then(|it| dom.editing_host(it));
        !dom.takes_typing(it) || focused_host.is_some_and(|other| other != it)
    });
    host.into_iter().for_each(|host| focus(scope, Some(host), true));
}

/// The editing host that holds all of the selection.
pub(crate) fn selected_host(scope: &Scope) -> Option<NodeId> {
    let [start, end] = selection(scope)?.points().map(|(node, _)| scope.dom().editing_host(node));
    start.filter(|_| start == end)
}

/// Called when an editing host takes the focus.
pub(crate) fn enter_editing_host(scope: &Scope, host: NodeId) {
    if selected_host(scope) != Some(host) {
        let flow = Flow::of(scope, host);
        select(scope, [flow.point(flow.end(false)); 2]);
    }
    Rendering::of(scope).has_moved = true;
}

/// What a caret at the node may move through.
pub(super) fn root_around(dom: &Dom, node: NodeId) -> NodeId {
    let outermost = || dom.inclusive_ancestors(node).filter(|&it| dom.is_element(it)).last();
    let body = dom.body(dom[node].document).filter(|&it| dom.contains(it, node));
    dom.editing_host(node).or(body).or_else(outermost).unwrap_or(node)
}

/// Returns false if it was canceled.
///
/// <https://w3c.github.io/selection-api/#selectstart-event>
fn may_start_at(scope: &mut Scope, node: NodeId) -> bool {
    !may_be_heard(scope, Some(node), "selectstart")
        || fire_with(scope, node, &EVENT, "selectstart", Flags::BUBBLES_AND_CANCELABLE, [])
}

pub(crate) fn place_at(scope: &Scope, element: NodeId, point: ViewportPoint) -> Option<Point> {
    for_input(scope, || laid_out(scope).place_at(&scope.dom(), element, point))
}

/// `hit` is the element under the pointer. Returns whether the selection was allowed.
pub(crate) fn select_by_pointer(
    scope: &mut Scope,
    hit: NodeId,
    point: ViewportPoint,
    reach: Reach,
) -> bool {
    let anchor =
        selection(scope).map(|it| it.anchor_and_focus()[0]).filter(|_| reach == Reach::Extension);
    // A selection that began in an editing host stays there.
    let host = anchor.and_then(|it| scope.dom().editing_host(it.0));
    let within = host.filter(|&it| !scope.dom().contains(it, hit)).unwrap_or(hit);
    let Some(place) = place_at(scope, within, point) else { return false };
    if anchor.is_none() && !may_start_at(scope, place.0) {
        return false;
    }
    let place = place_at(scope, within, point).filter(|it| scope.dom().is_in_page(it.0));
    let Some(place) = place else { return false };
    match reach {
        Reach::Caret | Reach::Extension => select(scope, [anchor.unwrap_or(place), place]),
        Reach::Word | Reach::Paragraph => select(scope, expanded(scope, place, reach)),
    }
    true
}

fn expanded(scope: &Scope, place: Point, reach: Reach) -> [Point; 2] {
    let around = Vec::from_iter(scope.dom().inclusive_ancestors(place.0));
    let is_block = |&it: &NodeId| {
        scope.dom().is_element(it)
            && for_input(scope, || resolved_value(scope, it, "", "display")) != "inline"
    };
    let Some(block) = around.into_iter().find(is_block) else { return [place; 2] };
    let flow = Flow::of(scope, block);
    let caret = flow.caret_at(&scope.dom(), place);
    let beside =
        [true, false].into_iter().filter_map(|it| flow.step(caret, it)).find(|it| it.1 != '\n');
    let kind = |it: char| (is_in_word(it), it.is_whitespace());
    let passes = |it: char| {
        it != '\n'
            && (reach == Reach::Paragraph || beside.is_some_and(|(_, own)| kind(own) == kind(it)))
    };
    [flow.point_onward(flow.pass(caret, false, passes)), flow.point(flow.pass(caret, true, passes))]
}

pub(crate) fn select_all(scope: &mut Scope) {
    let Some(root) = selected_host(scope).or(scope.dom().body(scope.document())) else { return };
    if may_start_at(scope, root) && scope.dom().is_in_page(root) {
        let flow = Flow::of(scope, root);
        select(scope, [flow.point(flow.end(false)), flow.point(flow.end(true))]);
    }
}

/// As it is shown. A password field gives none.
pub(crate) fn selected_text(scope: &Scope) -> String {
    let Some(field) = scope.state::<InputState>().selection.field else {
        let points = selection(scope).map(|it| it.points()).filter(|[start, end]| start != end);
        return points.map(|it| text_between(scope, it)).unwrap_or_default();
    };
    let dom = scope.dom();
    let ((start, end), value) = (dom.selection_range(field), dom.raw_value(field));
    let units = value.encode_utf16().take(end).skip(start);
    String::from_utf16_lossy(&Vec::from_iter(units.filter(|_| dom.input_type(field) != "password")))
}
