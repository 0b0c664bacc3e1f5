//! From the mouse's movements and buttons to events.
//!
//! <https://w3c.github.io/uievents/#events-mouseevent-event-order>

use std::cell::{Cell, RefMut};
use std::rc::{Rc, Weak};
use std::time::Duration;

use boa_engine::{JsString, JsValue};
use jsloop_dom::{Dom, NodeId};
use jsloop_event_loop::TaskSource;
use jsloop_render::BoxMetrics;
use jsloop_render::canvas::{Point, Vec2};

use super::mouse_defaults::Drag;
use crate::Button;
use crate::dom::Flags;
use crate::host::Scope;
use crate::web::{MOUSE_EVENT, POINTER_EVENT, WHEEL_EVENT};
use crate::webidl::{Member, method};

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
pub(super) struct Mouse {
    position: (f64, f64),
    movement: (f64, f64),
    /// As in `MouseEvent.buttons`.
    buttons: u32,
    last_press: Option<Press>,
    /// Where a move that is queued but has not run will end; later moves join it.
    queued_move: Weak<Cell<(f64, f64)>>,
    drag: Option<Drag>,
    /// The element that has taken the pointer's events until the button comes up.
    captor: Option<NodeId>,
    /// Cancelling `pointerdown` holds back the mouse events until then too.
    withholds_mouse_events: bool,
}

impl Mouse {
    pub(super) fn end_queued_move(&mut self) {
        self.queued_move = Weak::new();
    }
}

/// <https://w3c.github.io/pointerevents/#pointer-capture>
pub(crate) const POINTER_CAPTURE: &[Member] = &[
    method("hasPointerCapture", 1, |c| c.node().map(|it| (c.mouse().captor == Some(it)).into())),
    method("setPointerCapture", 1, |c| {
        let (element, is_down) = (c.node()?, c.mouse().buttons != 0);
        c.mouse().captor = is_down.then_some(element);
        c.ret(())
    }),
    method("releasePointerCapture", 1, |c| {
        let element = c.node()?;
        c.mouse().captor.take_if(|it| *it == element);
        c.ret(())
    }),
];

/// What differs between the events of one action.
#[derive(Clone, Copy, Default)]
struct Details {
    button: Option<Button>,
    count: u32,
    related: Option<NodeId>,
    wheel: Vec2,
}

impl Mouse {
    pub(super) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.last_press.iter().map(|it| it.target).chain(self.captor)
    }
}

impl Scope<'_> {
    fn mouse(&self) -> RefMut<'_, Mouse> {
        RefMut::map(self.input(), |it| &mut it.mouse)
    }

    pub(crate) fn queue_mouse_move(&self, x: f64, y: f64) {
        if let Some(queued) = self.mouse().queued_move.upgrade() {
            return queued.set((x, y));
        }
        let end = Rc::new(Cell::new((x, y)));
        self.mouse().queued_move = Rc::downgrade(&end);
        self.queue_task("mouse move", TaskSource::UserInteraction, move |scope| {
            scope.move_mouse(end.get())
        });
    }

    pub(super) fn mouse_button(&mut self, button: Button, is_down: bool) {
        self.input().mouse_was_last = true;
        let Some(target) = self.hover() else { return };
        let bit = [1, 4, 2][button as usize];
        let others = self.mouse().buttons & !bit;
        self.mouse().buttons = if is_down { others | bit } else { others };
        if is_down { self.press(button, target) } else { self.release(button, target) }
    }

    pub(super) fn mouse_left(&mut self) {
        self.set_hovered(None);
    }

    pub(super) fn turn_wheel(&mut self, wheel: Vec2) {
        if let Some(target) = self.hover()
            && self.fire_mouse_event("wheel", target, Details { wheel, ..Details::default() })
        {
            self.scroll_for_user(target, wheel);
        }
    }

    /// The page may have moved under a pointer that has not.
    pub(crate) fn update_hover(&mut self) {
        if self.dom().hovered.is_some() {
            self.hover();
        }
    }

    /// Finds the element under the pointer, and tells the old and the new one if it has changed.
    fn hover(&mut self) -> Option<NodeId> {
        let (point, captor) = {
            let mouse = self.mouse();
            (mouse.position.into(), mouse.captor)
        };
        let new = captor
            .filter(|&it| self.dom().is_in_page(it))
            .or_else(|| self.for_input(|| self.element_at(point)))
            .or(self.root_element());
        if self.dom().hovered != new {
            self.set_hovered(new);
        }
        new
    }

    fn set_hovered(&mut self, new: Option<NodeId>) {
        let old = std::mem::replace(&mut self.dom_mut().hovered, new);
        let old = old.filter(|&old| self.dom().is_in_page(old));
        self.restyle_for_pointer();
        self.cross_boundary("pointer", old, new);
        self.cross_boundary("mouse", old, new);
    }

    fn cross_boundary(&mut self, device: &str, old: Option<NodeId>, new: Option<NodeId>) {
        let own_ancestors = |node: Option<NodeId>, other: Option<NodeId>| -> Vec<_> {
            let dom = self.dom();
            let ancestors = node.into_iter().flat_map(|node| dom.composed_ancestors(node));
            ancestors
                .take_while(|&it| {
                    other.is_none_or(|other| {
                        !dom.composed_ancestors(other).any(|around| around == it)
                    })
                })
                .collect()
        };
        let (left, entered) = (own_ancestors(old, new), own_ancestors(new, old));
        let leaving =
            old.map(|it| ("out", it)).into_iter().chain(left.into_iter().map(|it| ("leave", it)));
        for (kind, target) in leaving {
            self.fire_mouse_event(
                &format!("{device}{kind}"),
                target,
                Details { related: new, ..Details::default() },
            );
        }
        for (kind, target) in new
            .map(|it| ("over", it))
            .into_iter()
            .chain(entered.into_iter().rev().map(|it| ("enter", it)))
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
        let drag = self.mouse().drag.take();
        drag.iter().for_each(|drag| self.drag_to(drag, (x, y).into(), false));
        self.mouse().drag = drag;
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

        let details = Details { button: Some(button), count, ..Details::default() };
        let withholds =
            !self.fire_mouse_event("pointerdown", target, Details { count: 0, ..details });
        self.mouse().withholds_mouse_events = withholds;
        if self.fire_mouse_event("mousedown", target, details) && button == Button::Main {
            let drag = self.press_default(target, position.into(), count);
            self.mouse().drag = drag;
        }
        if button == Button::Secondary {
            self.fire_mouse_event("contextmenu", target, Details { count: 0, ..details });
        }
    }

    fn release(&mut self, button: Button, target: NodeId) {
        let press = self.mouse().last_press.filter(|press| press.button == button);
        let details = Details {
            button: Some(button),
            count: press.map_or(0, |it| it.count),
            ..Details::default()
        };
        self.set_active(None);
        self.fire_mouse_event("pointerup", target, Details { count: 0, ..details });
        self.fire_mouse_event("mouseup", target, details);
        let drag = {
            let mouse = &mut *self.mouse();
            (mouse.captor, mouse.withholds_mouse_events) = (None, false);
            mouse.drag.take()
        };
        drag.into_iter().for_each(|drag| self.end_drag(drag));

        let clicked = press.and_then(|press| {
            let dom = self.dom();
            dom.composed_ancestors(target)
                .find(|&it| dom.composed_ancestors(press.target).any(|around| around == it))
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
        self.restyle_for_pointer();
    }

    fn restyle_for_pointer(&self) {
        self.rendering().renderer.invalidate();
        self.rendering().invalidated = true;
    }

    /// Returns false if it was canceled.
    fn fire_mouse_event(&mut self, kind: &str, target: NodeId, details: Details) -> bool {
        if matches!(kind, "mousedown" | "mousemove" | "mouseup")
            && self.mouse().withholds_mouse_events
        {
            return true;
        }
        let is_disabled =
            |dom: &Dom| dom.inclusive_ancestors(target).any(|it| dom.is_disabled_control(it));
        if matches!(kind, "mousedown" | "mouseup" | "click" | "dblclick")
            && is_disabled(&self.dom())
        {
            return false;
        }
        let is_pointer =
            kind.starts_with("pointer") || matches!(kind, "click" | "auxclick" | "contextmenu");
        let no_button = if is_pointer { -1 } else { 0 };
        let related = details.related.map_or(JsValue::null(), |node| self.wrap(node).into());
        let Mouse { position: (x, y), movement, buttons, .. } = *self.mouse();
        let within =
            |it: BoxMetrics| it.transform.inverse() * Point::new(x, y) - it.padding_box.origin();
        let around: Vec<_> = self.dom().composed_ancestors(target).collect();
        let nearest_box = self.for_input(|| around.into_iter().find_map(|it| self.metrics(it)));
        let (offset, scroll) =
            (nearest_box.map_or(Vec2::new(x, y), within), self.viewport_scroll());
        let fields: [(_, JsValue); 21] = [
            ("which", details.button.map_or(0, |button| button as i32 + 1).into()),
            ("pageX", (x + scroll.x).floor().into()),
            ("pageY", (y + scroll.y).floor().into()),
            ("deltaX", details.wheel.x.into()),
            ("deltaY", details.wheel.y.into()),
            ("pressure", if buttons == 0 { 0.0 } else { 0.5 }.into()),
            ("detail", details.count.into()),
            ("button", details.button.map_or(no_button, |button| button as i32).into()),
            ("buttons", buttons.into()),
            ("clientX", x.floor().into()),
            ("clientY", y.floor().into()),
            ("screenX", x.floor().into()),
            ("screenY", y.floor().into()),
            ("offsetX", offset.x.round().into()),
            ("offsetY", offset.y.round().into()),
            ("movementX", movement.0.round().into()),
            ("movementY", movement.1.round().into()),
            ("relatedTarget", related),
            ("isPrimary", kind.starts_with("pointer").into()),
            ("pointerId", 1.into()),
            ("pointerType", JsString::from("mouse").into()),
        ];
        let flags = if kind.ends_with("enter") || kind.ends_with("leave") {
            Flags::NONE
        } else {
            Flags::USER_INPUT
        };
        let interface = if kind == "wheel" {
            &WHEEL_EVENT
        } else if is_pointer {
            &POINTER_EVENT
        } else {
            &MOUSE_EVENT
        };
        self.fire_with(
            target,
            interface,
            kind,
            flags,
            fields.into_iter().chain(self.common_fields()),
        )
    }

    /// A click that no pointer made: script's is not trusted, and a key's or a label's is.
    ///
    /// <https://html.spec.whatwg.org/multipage/interaction.html#dom-click>
    pub(crate) fn synthetic_click(&mut self, element: NodeId, is_trusted: bool) {
        if self.dom().is_disabled_control(element) || self.input().busy.contains(&element) {
            return;
        }
        self.input().busy.push(element);
        let fields = [("view", self.window().into()), ("pointerId", (-1).into())];
        let event = self.new_event(&POINTER_EVENT, "click", Flags::USER_INPUT, fields);
        event.borrow_mut().data_mut().state.trusted = is_trusted;
        let target = self.wrap(element);
        self.dispatch(&event, target);
        self.input().busy.pop();
    }
}
