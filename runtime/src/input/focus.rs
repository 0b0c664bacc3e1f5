//! <https://html.spec.whatwg.org/multipage/interaction.html#focus-processing-model>

use boa_engine::JsString;
use jsloop_dom::{Focus, NodeId};

use crate::dom::Flags;
use crate::host::Scope;
use crate::web::FOCUS_EVENT;
use crate::webidl::ToJs;

impl Scope<'_> {
    pub(crate) fn is_focusable(&self, element: NodeId) -> bool {
        let may_be = self.dom().tab_index(element).is_some() && !self.is_inert(element);
        may_be && self.for_input(|| self.metrics(element)).is_some_and(|it| it.is_visible)
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#inert>
    fn is_inert(&self, element: NodeId) -> bool {
        let dom = self.dom();
        let modal = dom.modal_dialogs().last();
        let decides = |it: &NodeId| dom.has_attribute(*it, "inert") || Some(*it) == modal;
        let nearest = dom.composed_ancestors(element).find(decides);
        nearest.map_or(modal.is_some(), |it| dom.has_attribute(it, "inert"))
    }

    /// `is_visible` is whether the focus is to be drawn, if script has said.
    pub(crate) fn focus_by_script(
        &mut self,
        element: NodeId,
        prevents_scroll: bool,
        is_visible: Option<bool>,
    ) {
        if self.is_focusable(element) {
            let is_visible = is_visible.unwrap_or(!self.input().mouse_was_last);
            self.focus(Some(element), is_visible);
            if !prevents_scroll {
                self.scroll_into_view(element, ["center if needed"; 2]);
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#focus-update-steps>
    pub(crate) fn focus(&mut self, new: Option<NodeId>, is_visible: bool) {
        let old = self.dom().focused();
        if old == new {
            return;
        }
        if let Some(old) = old {
            self.dom_mut().set_focus(None);
            self.commit_edits(old);
            self.close_list(old);
            self.fire_focus_events(old, ["blur", "focusout"], new);
        }
        // A listener may have moved the focus itself.
        let Some(element) =
            new.filter(|&it| self.dom().focused().is_none() && self.dom().is_in_page(it))
        else {
            return;
        };
        let is_visible = is_visible || self.dom().is_text_field(element);
        self.dom_mut().set_focus(Some(Focus { element, is_visible }));
        self.input().value_before_edits = None;
        self.fire_focus_events(element, ["focus", "focusin"], old);
    }

    /// <https://html.spec.whatwg.org/multipage/webappapis.html#focus-fixup-rule>
    pub(crate) fn fix_up_focus(&mut self) {
        let focused = self.dom().focused();
        if focused.is_some_and(|it| !self.is_focusable(it)) {
            self.focus(None, false);
        }
    }

    /// Takes the element that had the focus, and its ancestors until it was removed.
    ///
    /// Deviation: the standard fires nothing. Chromium does, though just before the removal.
    pub(crate) fn blur_removed(&mut self, path: Vec<NodeId>) {
        let Some(&element) = path.first() else { return };
        if self.hears_of_removal(&path) {
            self.note_once("a focused element was removed: its listeners hear of the blur just after that, and in Chromium just before");
        }
        let outer = std::mem::replace(&mut self.input().former_path, path);
        self.commit_edits(element);
        self.fire_focus_events(element, ["blur", "focusout"], None);
        self.input().former_path = outer;
    }

    /// Whether the part of a path that has left the page listens for the loss of the focus.
    fn hears_of_removal(&mut self, path: &[NodeId]) -> bool {
        let is_edited = self.input().value_before_edits.is_some();
        let is_fired = |kind: &JsString| {
            *kind == "blur" || *kind == "focusout" || (is_edited && *kind == "change")
        };
        let removed: Vec<_> =
            path.iter().copied().filter(|&it| !self.dom()[it].connected).collect();
        removed.into_iter().any(|node| {
            let wrapper = self.wrap(node);
            self.target_of(wrapper).is_some_and(|target| {
                target.borrow().data().listeners.iter().any(|it| is_fired(&it.kind))
            })
        })
    }

    fn fire_focus_events(&mut self, target: NodeId, kinds: [&str; 2], related: Option<NodeId>) {
        for (kind, bubbles) in kinds.into_iter().zip([false, true]) {
            let fields = [
                ("relatedTarget", related.to_js(self).unwrap_or_default()),
                ("view", self.window().into()),
            ];
            self.fire_with(
                target,
                &FOCUS_EVENT,
                kind,
                Flags { bubbles, ..Flags::COMPOSED },
                fields,
            );
        }
    }

    /// Past either end the focus leaves the page's elements.
    pub(super) fn move_focus(&mut self, is_backward: bool) {
        let (mut order, current) = (self.dom().tab_order(), self.dom().focused());
        if is_backward {
            order.reverse();
        }
        let is_passed = |it: &NodeId| {
            current
                .is_some_and(|current| self.dom().tree_order(*it, current).is_lt() != is_backward)
        };
        let start = order
            .iter()
            .position(|&it| Some(it) == current)
            .map_or_else(|| order.iter().take_while(|it| is_passed(it)).count(), |it| it + 1);
        let group = current.map(|it| self.dom().radio_group(it)).unwrap_or_default();
        let next = order[start..]
            .iter()
            .copied()
            .find(|&it| !group.contains(&it) && self.is_focusable(it));
        if let Some(next) = next {
            if self.dom().is_one_of(next, "input") {
                let length = self.dom().raw_value(next).encode_utf16().count();
                self.dom_mut().update_control(next, |it| it.selection = (0, length));
            }
            self.scroll_into_view(next, ["center if needed"; 2]);
        }
        self.focus(next, true);
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#flush-autofocus-candidates>
    pub(crate) fn flush_autofocus_candidates(&mut self) {
        let candidates = std::mem::take(&mut self.input().autofocus_candidates);
        if let Some(first) = candidates
            .into_iter()
            .find(|&it| self.dom().focused().is_none() && self.is_focusable(it))
        {
            self.focus_by_script(first, false, None);
        }
    }
}
