//! Which elements can take the focus as the page now looks, and which pass it on.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#focusable-area>

use jsloop_dom::{Dom, NodeId};

use super::aiming::for_input;
use crate::agent::Scope;
use crate::html::rendering::geometry::{metrics, root_element};
use crate::html::rendering::update::laid_out;

pub(crate) fn is_focusable(scope: &Scope, element: NodeId) -> bool {
    let (supports_focus, is_excluded) = {
        let dom = scope.dom();
        let is_excluded = dom.is_disabled_control(element) || dom.delegates_focus(element);
        (dom.supports_focus(element), is_excluded || dom.is_inert(element))
    };
    !is_excluded && (supports_focus || is_scroller(scope, element)) && is_shown(scope, element)
}

/// A box is not, merely because it scrolls.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#click-focusable>
pub(super) fn is_click_focusable(scope: &Scope, element: NodeId) -> bool {
    let supports_focus = scope.dom().supports_focus(element);
    supports_focus && is_focusable(scope, element)
}

/// Whether the user can scroll it, and there is something to scroll to.
fn is_scroller(scope: &Scope, element: NodeId) -> bool {
    let body = scope.dom().body(scope.document());
    if [root_element(scope), body].contains(&Some(element)) || !scope.dom().is_element(element) {
        return false;
    }
    for_input(scope, || {
        let scroller = metrics(scope, element).filter(|it| it.scrolls.contains(&true));
        let Some(scroller) = scroller else { return false };
        let content = laid_out(scope).scroll_size(element).unwrap_or_default().round();
        let (view, [across, down]) = (scroller.padding_box.size().round(), scroller.scrolls);
        (across && content.width > view.width) || (down && content.height > view.height)
    })
}

pub(super) fn is_shown(scope: &Scope, element: NodeId) -> bool {
    let shown = shown_through(&scope.dom(), element);
    shown.is_some_and(|shown| {
        let has_box = laid_out(scope).has_visible_box(shown);
        // The shapes of an SVG picture have metrics, but no boxes.
        let is_visible =
            has_box || for_input(scope, || metrics(scope, shown)).is_some_and(|it| it.is_visible);
        is_visible && !laid_out(scope).is_in_skipped_contents(&scope.dom(), shown)
    })
}

/// An area is shown through its image, and a canvas's fallback content through the canvas.
fn shown_through(dom: &Dom, element: NodeId) -> Option<NodeId> {
    let around = |tag| dom.inclusive_ancestors(element).find(|&it| dom.is_one_of(it, tag));
    if !dom.is_one_of(element, "area") {
        return around("canvas").or(Some(element));
    }
    let map = around("map")?;
    let names_map = |name| ["name", "id"].iter().any(|it| dom.attribute(map, it) == Some(name));
    dom.descendant_elements(dom.root(map)).find(|&it| {
        let used = dom.attribute(it, "usemap").and_then(|it| it.strip_prefix('#'));
        dom.is_one_of(it, "img") && used.is_some_and(names_map)
    })
}

/// What gets the focus when this element is asked to take it.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#get-the-focusable-area>
pub(super) fn focusable_area(scope: &Scope, element: NodeId) -> Option<NodeId> {
    if !scope.dom().delegates_focus(element) {
        return is_focusable(scope, element).then_some(element);
    }
    if scope.dom().has_focus_within(element) {
        return scope.dom().focused(scope.document());
    }
    focus_delegate(scope, element)
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#focus-delegate>
fn focus_delegate(scope: &Scope, host: NodeId) -> Option<NodeId> {
    let root = scope.dom().shadow_root(host)?;
    let mut candidates: Vec<_> = scope.dom().descendant_elements(root).collect();
    candidates.sort_by_key(|&it| !scope.dom().has_attribute(it, "autofocus"));
    candidates.into_iter().find_map(|it| focusable_area(scope, it))
}
