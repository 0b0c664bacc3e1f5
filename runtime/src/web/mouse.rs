//! From the mouse's movements and buttons to events.
//!
//! <https://w3c.github.io/uievents/#events-mouseevent-event-order>

use std::cell::{Cell, RefMut};
use std::rc::{Rc, Weak};
use std::time::Duration;

use boa_engine::{JsString, JsValue};
use jsloop_dom::{Dom, NodeId};
use jsloop_event_loop::TaskSource;

use super::ui_events::{MOUSE_EVENT, POINTER_EVENT};
use crate::dom::Flags;
use crate::host::Scope;
use crate::{Button, Modifiers};

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);
const DOUBLE_CLICK_DISTANCE: f64 = 4.0;

#[derive(Clone, Copy)]
struct Press {
    button: Button,
    target: NodeId,
    time: Duration,
    position: (f64, f64),
    /// 2 for the second press of a double click.
    count: u32,
}

#[derive(Default)]
pub(crate) struct Mouse {
    position: (f64, f64),
    movement: (f64, f64),
    /// As in `MouseEvent.buttons`.
    buttons: u32,
    modifiers: Modifiers,
    last_press: Option<Press>,
    /// Where a move that is queued but has not run will end; later moves join it.
    queued_move: Weak<Cell<(f64, f64)>>,
    /// Elements whose `click()` is under way.
    clicking: Vec<NodeId>,
}

/// What differs between the events of one action.
#[derive(Clone, Copy, Default)]
struct Details {
    button: Option<Button>,
    count: u32,
    related: Option<NodeId>,
}

impl Scope<'_> {
    fn mouse(&self) -> RefMut<'_, Mouse> {
        self.host.mouse.borrow_mut()
    }

    pub(crate) fn set_modifiers(&self, modifiers: Modifiers) {
        self.host.queue_task(TaskSource::UserInteraction, move |scope| {
            scope.mouse().modifiers = modifiers
        });
    }

    pub(crate) fn queue_mouse_move(&self, x: f64, y: f64) {
        if let Some(queued) = self.mouse().queued_move.upgrade() {
            return queued.set((x, y));
        }
        let end = Rc::new(Cell::new((x, y)));
        self.mouse().queued_move = Rc::downgrade(&end);
        self.host.queue_task(TaskSource::UserInteraction, move |scope| scope.move_mouse(end.get()));
    }

    pub(crate) fn queue_mouse_button(&self, button: Button, is_down: bool) {
        self.mouse().queued_move = Weak::new();
        self.host.queue_task(TaskSource::UserInteraction, move |scope| {
            let bit = [1, 4, 2][button as usize];
            let others = scope.mouse().buttons & !bit;
            scope.mouse().buttons = if is_down { others | bit } else { others };
            let Some(target) = scope.hover() else { return };
            if is_down { scope.press(button, target) } else { scope.release(button, target) }
        });
    }

    /// Finds the element under the pointer, and tells the old and the new one if it has changed.
    fn hover(&mut self) -> Option<NodeId> {
        let (x, y) = self.mouse().position;
        let hit = self.lay_out(self.now()).and_then(|()| self.rendering().renderer.point_at(x, y));
        let new = self.note_failure(hit)?.or(self.dom().document_element(Dom::DOCUMENT))?;
        let old = self.dom_mut().hovered.replace(new);
        let old = old.filter(|&old| self.dom().is_in_page(old));
        if old != Some(new) {
            self.rendering().invalidated = true;
            self.cross_boundary("pointer", old, new);
            self.cross_boundary("mouse", old, new);
        }
        Some(new)
    }

    fn cross_boundary(&mut self, device: &str, old: Option<NodeId>, new: NodeId) {
        let own_ancestors = |node: Option<NodeId>, other: Option<NodeId>| -> Vec<_> {
            let dom = self.dom();
            let ancestors = node.into_iter().flat_map(|node| dom.inclusive_ancestors(node));
            ancestors.take_while(|&it| other.is_none_or(|other| !dom.contains(it, other))).collect()
        };
        let (left, entered) = (own_ancestors(old, Some(new)), own_ancestors(Some(new), old));
        let leaving =
            old.map(|it| ("out", it)).into_iter().chain(left.into_iter().map(|it| ("leave", it)));
        for (kind, target) in leaving {
            self.fire_mouse_event(
                &format!("{device}{kind}"),
                target,
                Details { related: Some(new), ..Details::default() },
            );
        }
        for (kind, target) in
            [("over", new)].into_iter().chain(entered.into_iter().rev().map(|it| ("enter", it)))
        {
            self.fire_mouse_event(
                &format!("{device}{kind}"),
                target,
                Details { related: old, ..Details::default() },
            );
        }
    }

    fn move_mouse(&mut self, (x, y): (f64, f64)) {
        let (old_x, old_y) = std::mem::replace(&mut self.mouse().position, (x, y));
        let Some(target) = self.hover() else { return };
        self.mouse().movement = (x - old_x, y - old_y);
        self.fire_mouse_event("pointermove", target, Details::default());
        self.fire_mouse_event("mousemove", target, Details::default());
        self.mouse().movement = (0.0, 0.0);
    }

    fn press(&mut self, button: Button, target: NodeId) {
        let (time, position) = (self.now(), self.mouse().position);
        let repeats = |last: &Press| {
            let distance = (position.0 - last.position.0).hypot(position.1 - last.position.1);
            last.button == button
                && time - last.time <= DOUBLE_CLICK_TIME
                && distance <= DOUBLE_CLICK_DISTANCE
        };
        let count = self.mouse().last_press.filter(repeats).map_or(1, |last| last.count + 1);
        self.mouse().last_press = Some(Press { button, target, time, position, count });
        self.set_active((button == Button::Main).then_some(target));

        let details = Details { button: Some(button), count, related: None };
        self.fire_mouse_event("pointerdown", target, Details { count: 0, ..details });
        self.fire_mouse_event("mousedown", target, details);
        if button == Button::Secondary {
            self.fire_mouse_event("contextmenu", target, Details { count: 0, ..details });
        }
    }

    fn release(&mut self, button: Button, target: NodeId) {
        let press = self.mouse().last_press.filter(|press| press.button == button);
        let details =
            Details { button: Some(button), count: press.map_or(0, |it| it.count), related: None };
        self.set_active(None);
        self.fire_mouse_event("pointerup", target, Details { count: 0, ..details });
        self.fire_mouse_event("mouseup", target, details);

        let clicked = press.and_then(|press| {
            let dom = self.dom();
            dom.inclusive_ancestors(target).find(|&it| dom.contains(it, press.target))
        });
        let Some(clicked) = clicked else { return };
        self.fire_mouse_event(
            if button == Button::Main { "click" } else { "auxclick" },
            clicked,
            details,
        );
        if button == Button::Main && details.count == 2 {
            self.fire_mouse_event("dblclick", clicked, details);
        }
    }

    fn set_active(&self, element: Option<NodeId>) {
        self.dom_mut().active = element;
        let outcome = self.rendering().renderer.set_pressed(element.is_some());
        self.rendering().invalidated = true;
        self.note_failure(outcome);
    }

    fn fire_mouse_event(&mut self, kind: &str, target: NodeId, details: Details) {
        let is_disabled =
            |dom: &Dom| dom.inclusive_ancestors(target).any(|it| dom.is_disabled_control(it));
        if matches!(kind, "mousedown" | "mouseup" | "click" | "dblclick")
            && is_disabled(&self.dom())
        {
            return;
        }
        let is_pointer =
            kind.starts_with("pointer") || matches!(kind, "click" | "auxclick" | "contextmenu");
        let no_button = if is_pointer { -1 } else { 0 };
        let related = details.related.map_or(JsValue::null(), |node| self.wrap(node).into());
        let (left, top) = self.rendering().renderer.padding_origin(target).unwrap_or_default();
        let Mouse { position: (x, y), movement, buttons, modifiers, .. } = *self.mouse();
        let fields: [(_, JsValue); 20] = [
            ("view", self.window().into()),
            ("detail", details.count.into()),
            ("button", details.button.map_or(no_button, |button| button as i32).into()),
            ("buttons", buttons.into()),
            ("clientX", x.floor().into()),
            ("clientY", y.floor().into()),
            ("screenX", x.floor().into()),
            ("screenY", y.floor().into()),
            ("offsetX", (x - left).round().into()),
            ("offsetY", (y - top).round().into()),
            ("movementX", movement.0.round().into()),
            ("movementY", movement.1.round().into()),
            ("relatedTarget", related),
            ("altKey", modifiers.alt.into()),
            ("ctrlKey", modifiers.control.into()),
            ("metaKey", modifiers.meta.into()),
            ("shiftKey", modifiers.shift.into()),
            ("isPrimary", kind.starts_with("pointer").into()),
            ("pointerId", 1.into()),
            ("pointerType", JsString::from("mouse").into()),
        ];
        let flags = if kind.ends_with("enter") || kind.ends_with("leave") {
            Flags::NONE
        } else {
            Flags::USER_INPUT
        };
        let event = self.new_event(
            if is_pointer { &POINTER_EVENT } else { &MOUSE_EVENT },
            kind,
            flags,
            fields,
        );
        let target = self.wrap(target);
        self.dispatch(&event, target);
    }

    /// <https://html.spec.whatwg.org/multipage/interaction.html#dom-click>
    pub(crate) fn synthetic_click(&mut self, element: NodeId) {
        if self.dom().is_disabled_control(element) || self.mouse().clicking.contains(&element) {
            return;
        }
        self.mouse().clicking.push(element);
        let fields = [("view", self.window().into()), ("pointerId", (-1).into())];
        let event = self.new_event(&POINTER_EVENT, "click", Flags::USER_INPUT, fields);
        event.borrow_mut().data_mut().state.trusted = false;
        let target = self.wrap(element);
        self.dispatch(&event, target);
        self.mouse().clicking.pop();
    }
}
