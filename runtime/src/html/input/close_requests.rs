//! Which dialogs and popovers close when the user presses Escape, or clicks outside them.
//!
//! <https://html.spec.whatwg.org/multipage/interaction.html#close-requests-and-close-watchers>

use std::cell::RefMut;

use jsloop_dom::{Dom, NodeId};
use jsloop_render::canvas::Point;

use super::InputState;
use super::aiming::for_input;
use crate::agent::Scope;
use crate::html::elements::popover::{Kind, set_popover};
use crate::html::forms::dialog::{ClosedBy, request_close};
use crate::html::rendering::geometry::metrics;

/// A page earns one group, or one refusal to close, for each thing that the user does.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#close-watcher-manager>
#[derive(Default)]
pub(crate) struct CloseWatchers {
    /// The open dialogs, the latest last. Those of a group close together.
    groups: Vec<Vec<NodeId>>,
    /// Beyond the one that is always allowed.
    earned_groups: usize,
    /// The user has acted since the last dialog opened, so that acting again earns nothing.
    has_earned: bool,
    /// <https://html.spec.whatwg.org/multipage/interaction.html#history-action-activation>
    has_activation: bool,
}

impl CloseWatchers {
    pub(super) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.groups.iter().flatten().copied()
    }

    fn has_room(&self, dom: &Dom) -> bool {
        self.enabled_groups(dom).count() <= self.earned_groups
    }

    fn enabled_groups(&self, dom: &Dom) -> impl Iterator<Item = &Vec<NodeId>> {
        self.groups.iter().filter(move |group| group.iter().any(|&it| is_enabled(dom, it)))
    }
}

fn watchers<'a>(scope: &'a Scope) -> RefMut<'a, CloseWatchers> {
    RefMut::map(scope.state::<InputState>(), |it| &mut it.close_watchers)
}

fn is_open(dom: &Dom, dialog: NodeId) -> bool {
    let is_open_dialog = dom.is_one_of(dialog, "dialog") && dom.has_attribute(dialog, "open");
    (dom.is_in_page(dialog) && is_open_dialog) || is_light_popover(dom, dialog)
}

fn is_light_popover(dom: &Dom, element: NodeId) -> bool {
    dom.is_showing_popover(element) && Kind::of(dom, element) != Some(Kind::Manual)
}

fn is_enabled(dom: &Dom, dialog: NodeId) -> bool {
    is_light_popover(dom, dialog)
        || (is_open(dom, dialog) && ClosedBy::of(dom, dialog) != ClosedBy::None)
}

/// Called when a dialog is inserted or removed, or its `open` attribute changes, and when a popover is
/// shown or hidden.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#establish-a-close-watcher>
pub(crate) fn update_close_watcher(scope: &Scope, dialog: NodeId) {
    let (dom, mut watchers) = (scope.dom(), watchers(scope));
    if !is_open(&dom, dialog) {
        watchers.groups.iter_mut().for_each(|group| group.retain(|&it| it != dialog));
        watchers.groups.retain(|group| !group.is_empty());
    } else if !watchers.nodes_in_use().any(|it| it == dialog) {
        let has_room = watchers.has_room(&dom);
        match watchers.groups.last_mut() {
            Some(last) if !has_room => last.push(dialog),
            _ => watchers.groups.push(vec![dialog]),
        }
        watchers.has_earned = false;
    }
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#notify-the-close-watcher-manager-about-user-activation>
pub(super) fn earn_close_watcher(scope: &Scope) {
    let mut watchers = watchers(scope);
    watchers.earned_groups += usize::from(!watchers.has_earned);
    (watchers.has_earned, watchers.has_activation) = (true, true);
}

/// <https://html.spec.whatwg.org/multipage/interaction.html#process-close-watchers>
pub(super) fn process_close_watchers(scope: &mut Scope) {
    let group = watchers(scope).enabled_groups(&scope.dom()).last().cloned();
    for dialog in group.into_iter().flatten().rev() {
        if !is_enabled(&scope.dom(), dialog) {
            continue;
        } else if scope.dom().is_showing_popover(dialog) {
            _ = set_popover(scope, dialog, Some(false), None);
            continue;
        }
        let may_refuse = {
            let watchers = watchers(scope);
            watchers.has_activation && watchers.has_room(&scope.dom())
        };
        // Deviation: Chromium empties the dialog's `returnValue`.
        if !request_close(scope, dialog, Some(String::new()), may_refuse, None) {
            watchers(scope).has_activation = false;
            break;
        }
    }
    let mut watchers = watchers(scope);
    watchers.earned_groups = watchers.earned_groups.saturating_sub(1);
}

/// Takes where a click's button went down, and where it came up.
///
/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#light-dismiss-open-dialogs>
pub(super) fn light_dismiss(scope: &mut Scope, ends: [(NodeId, Point); 2]) {
    let topmost =
        watchers(scope).nodes_in_use().filter(|&it| !scope.dom().is_showing_popover(it)).last();
    let topmost = topmost.filter(|&it| ClosedBy::of(&scope.dom(), it) == ClosedBy::Any);
    let Some(topmost) = topmost else { return };
    let [pressed, released] = ends.map(|(node, point)| nearest_clicked_dialog(scope, node, point));
    if pressed == released && pressed != Some(topmost) {
        request_close(scope, topmost, None, true, None);
    }
}

/// <https://html.spec.whatwg.org/multipage/interactive-elements.html#nearest-clicked-dialog>
fn nearest_clicked_dialog(scope: &Scope, target: NodeId, point: Point) -> Option<NodeId> {
    let is_modal = scope.dom().has_state(target, "modal");
    if is_modal && !for_input(scope, || metrics(scope, target))?.bounds().contains(point) {
        // It is on the backdrop.
        return None;
    }
    let dom = scope.dom();
    dom.composed_ancestors(target).find(|&it| dom.is_one_of(it, "dialog") && is_open(&dom, it))
}
