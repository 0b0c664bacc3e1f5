//! What pressing and dragging do unless a listener prevents it.

use jsloop_dom::NodeId;
use jsloop_render::canvas::Point;

use crate::dom::Flags;
use crate::host::Scope;

/// The radius of a range's thumb, whose centre stays this far from either end.
const THUMB: f64 = 8.0;

/// A control that follows the pointer until the button comes up, with its value at the start.
pub(super) struct Drag(NodeId, String);

impl Scope<'_> {
    pub(super) fn press_default(
        &mut self,
        target: NodeId,
        point: Point,
        count: u32,
    ) -> Option<Drag> {
        let ancestors: Vec<_> = self.dom().composed_ancestors(target).collect();
        let focusable = ancestors.into_iter().find(|&it| self.is_focusable(it));
        let drag = focusable.map(|it| Drag(it, self.dom().value(it)));
        // A range moves before it takes the focus.
        drag.iter().for_each(|drag| self.drag_to(drag, point, true));
        self.focus(focusable, false);
        let control = focusable?;
        if self.dom().is_one_of(control, "select") {
            self.press_select(control, target);
        }
        if count == 2 && self.dom().is_text_field(control) {
            let (_, caret) = self.dom().control(control).selection;
            self.select_word(control, caret);
            return None;
        }
        drag
    }

    pub(super) fn drag_to(&mut self, Drag(control, _): &Drag, point: Point, is_start: bool) {
        let Some(metrics) = self.for_input(|| self.metrics(*control)) else { return };
        let within = metrics.transform.inverse() * point - metrics.content_box.origin().to_vec2();
        if self.dom().is_text_field(*control) {
            let length = self.dom().raw_value(*control).encode_utf16().count();
            let caret = self.laid_out().caret_at(*control, within).unwrap_or(length).min(length);
            let keeps_anchor = !is_start || self.input().modifiers.shift;
            self.dom_mut().update_control(*control, |it| {
                it.selection = (if keeps_anchor { it.selection.0 } else { caret }, caret)
            });
        } else if self.dom().input_type(*control) == "range" {
            let (before, (least, most)) = (self.dom().value(*control), self.dom().bounds(*control));
            let share = (within.x - THUMB) / (metrics.content_box.width() - 2.0 * THUMB).max(1.0);
            self.dom_mut().set_value(*control, &(least + share * (most - least)).to_string());
            if self.dom().value(*control) != before {
                self.fire(*control, "input", Flags::COMPOSED);
            }
        }
    }

    pub(super) fn end_drag(&mut self, Drag(control, before): Drag) {
        if self.dom().input_type(control) == "range" && self.dom().value(control) != before {
            self.fire(control, "change", Flags::BUBBLES);
        }
    }

    fn press_select(&mut self, select: NodeId, target: NodeId) {
        self.toggle_list(select);
        if self.dom().select_of(target) != Some(select) || self.dom().is_disabled_control(target) {
            return;
        }
        let modifiers = self.input().modifiers;
        if self.dom().has_attribute(select, "multiple") && (modifiers.control || modifiers.meta) {
            self.mutate(|dom| dom.set_checked(target, !dom.is_checked(target)));
            return self.announce_change(select);
        }
        self.choose_for_user(select, target);
    }

    pub(super) fn choose_for_user(&mut self, select: NodeId, option: NodeId) {
        if self.dom().selected_options(select) != [option] {
            self.dom_mut().choose_option(select, Some(option));
            self.announce_change(select);
        }
    }

    pub(super) fn toggle_list(&self, select: NodeId) {
        if !self.dom().is_list_box(select) {
            self.dom_mut().update_control(select, |it| it.is_open = !it.is_open);
        }
    }

    pub(super) fn close_list(&self, element: NodeId) {
        if self.dom().is_one_of(element, "select") && self.dom().control(element).is_open {
            self.toggle_list(element);
        }
    }
}
