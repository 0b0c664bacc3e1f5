//! Where Tab takes the focus. The document, each shadow host and each slot *owns* an order of its own.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#sequential-focus-navigation>

use jsloop_dom::{Dom, NodeId, StartingPoint};

use super::InputState;
use super::focus::{Arrival, clear_focus, update_focus};
use super::focusable::is_focusable;
use super::routing::in_iframe;
use super::window_focus::focus_this_document;
use crate::agent::Scope;
use crate::html::navigation::navigable::Navigable;

pub(super) fn move_focus(scope: &mut Scope, is_backward: bool) {
    let document = scope.document();
    let focused = scope.dom().focused(document).map(StartingPoint::At);
    let start = focused.or(scope.dom().page(document).input_targets.starting_point);
    if !focus_next_stop(scope, start, is_backward) {
        leave_document(scope, is_backward);
    }
}

/// Returns whether the document has one. An iframe that has no stops is one itself.
fn focus_next_stop(scope: &mut Scope, start: Option<StartingPoint>, is_backward: bool) -> bool {
    let search = Search { scope, is_backward };
    let next = match start {
        Some(start) => search.next_from(start),
        None => search.first_within(scope.document()),
    };
    let Some(next) = next else { return false };
    let entered = in_iframe(scope, next, |scope| {
        if !focus_next_stop(scope, None, is_backward) {
            focus_this_document(scope);
        }
    });
    if entered.is_none() {
        update_focus(
            scope,
            Some(next),
            Arrival { is_visible: true, scrolls: true, selects_all: true },
        );
    }
    true
}

/// The search goes on around an iframe. Past either end of the page, the focus leaves its elements.
fn leave_document(scope: &mut Scope, is_backward: bool) {
    let (navigable, document) = (Navigable::of(scope), scope.document());
    match navigable.parent().zip(navigable.container) {
        Some((parent, iframe)) => drop(parent.run(scope, |scope| {
            if !focus_next_stop(scope, Some(StartingPoint::At(iframe)), is_backward) {
                leave_document(scope, is_backward);
            }
        })),
        None => clear_focus(scope),
    }
    scope.dom_mut().page_mut(document).input_targets.starting_point = None;
}

/// In a group with no checked button, Tab comes back to the one that last had the focus.
pub(super) fn note_focused_radio(scope: &Scope, element: NodeId) {
    let dom = scope.dom();
    if dom.input_type(element) == "radio" {
        let group = dom.radio_group(element);
        let visited = &mut scope.state::<InputState>().last_focused_radios;
        visited.retain(|it| dom[*it].connected && !group.contains(it));
        visited.push(element);
    }
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#focus-navigation-scope-owner>
fn is_owner(dom: &Dom, node: NodeId) -> bool {
    dom.shadow_root(node).is_some() || (dom.is_one_of(node, "slot") && dom.is_in_shadow_tree(node))
}

fn owner_of(dom: &Dom, node: NodeId) -> NodeId {
    let mut around = dom.composed_ancestors(node).skip(1);
    around.find(|&it| is_owner(dom, it)).unwrap_or(dom[node].document)
}

/// In tree order, text too, since that may be a starting point.
fn members_of(dom: &Dom, owner: NodeId) -> Vec<NodeId> {
    let (mut members, mut stack) = (Vec::new(), dom.flat_children(owner));
    stack.reverse();
    while let Some(node) = stack.pop() {
        members.push(node);
        if !is_owner(dom, node) {
            stack.extend(dom.flat_children(node).into_iter().rev());
        }
    }
    members
}

struct Search<'a, 'b> {
    scope: &'a Scope<'b>,
    is_backward: bool,
}

impl Search<'_, '_> {
    fn next_from(&self, start: StartingPoint) -> Option<NodeId> {
        let mut node = start.node();
        let nearest = match (start, self.is_backward) {
            (StartingPoint::At(_), false) if self.is_owner(node) => self.first_within(node),
            (StartingPoint::After(_), true) => self.enter(node),
            _ => None,
        };
        if nearest.is_some() {
            return nearest;
        }
        let mut is_in_order = matches!(start, StartingPoint::At(_));
        loop {
            let owner = owner_of(&self.scope.dom(), node);
            if let Some(next) = self.next_within(owner, node, is_in_order) {
                return Some(next);
            } else if !self.is_owner(owner) {
                return None;
            } else if self.is_backward && self.is_stop(owner) {
                return Some(owner);
            }
            (node, is_in_order) = (owner, true);
        }
    }

    fn first_within(&self, owner: NodeId) -> Option<NodeId> {
        self.tab_order(owner).into_iter().find_map(|it| self.enter(it))
    }

    /// From a node that has no place in the order, the search goes by the tree.
    fn next_within(&self, owner: NodeId, from: NodeId, is_in_order: bool) -> Option<NodeId> {
        let has_place = is_in_order
            && self.tabindex(from) >= 0
            && (self.is_owner(from) || is_focusable(self.scope, from));
        let order = if has_place { self.tab_order(owner) } else { self.tree_order(owner) };
        let passed = order.iter().position(|&it| it == from).map_or(0, |index| index + 1);
        order[passed..].iter().find_map(|&it| self.enter(it))
    }

    fn tree_order(&self, owner: NodeId) -> Vec<NodeId> {
        self.in_direction(members_of(&self.scope.dom(), owner))
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#tabindex-ordered-focus-navigation-scope>
    fn tab_order(&self, owner: NodeId) -> Vec<NodeId> {
        let mut members = members_of(&self.scope.dom(), owner);
        members.sort_by_cached_key(|&it| (self.tabindex(it) <= 0, self.tabindex(it).max(0)));
        self.in_direction(members)
    }

    fn in_direction(&self, mut nodes: Vec<NodeId>) -> Vec<NodeId> {
        if self.is_backward {
            nodes.reverse();
        }
        nodes
    }

    /// The node itself, or a stop in the order that it owns.
    fn enter(&self, node: NodeId) -> Option<NodeId> {
        if self.tabindex(node) < 0 {
            return None;
        }
        let itself = || self.is_stop(node).then_some(node);
        let within = || self.is_owner(node).then(|| self.first_within(node)).flatten();
        if self.is_backward { within().or_else(itself) } else { itself().or_else(within) }
    }

    fn tabindex(&self, node: NodeId) -> i32 {
        self.scope.dom().tabindex_value(node).unwrap_or(0)
    }

    fn is_owner(&self, node: NodeId) -> bool {
        is_owner(&self.scope.dom(), node)
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#sequentially-focusable>
    fn is_stop(&self, node: NodeId) -> bool {
        let scope = self.scope;
        if self.tabindex(node) < 0 || self.is_passed_radio(node) || !is_focusable(scope, node) {
            return false;
        }
        if scope.dom().is_one_of(node, "dialog") {
            return scope.dom().tabindex_value(node).is_some();
        }
        if scope.dom().supports_focus(node) {
            return true;
        }
        // A box that scrolls is a stop only if the keyboard has no other way into it.
        let within = scope.dom().flat_descendants(node);
        !within.into_iter().skip(1).any(|it| self.is_stop(it))
    }

    /// A group of radio buttons is one stop.
    fn is_passed_radio(&self, node: NodeId) -> bool {
        let dom = self.scope.dom();
        if dom.input_type(node) != "radio" {
            return false;
        }
        let group = dom.radio_group(node);
        let visited = &self.scope.state::<InputState>().last_focused_radios;
        let checked = group.iter().find(|&&it| dom.is_checked(it));
        let stop = checked.or_else(|| group.iter().find(|it| visited.contains(it)));
        dom.focused(self.scope.document()).is_some_and(|it| group.contains(&it))
            || stop.is_some_and(|&it| it != node)
    }
}
