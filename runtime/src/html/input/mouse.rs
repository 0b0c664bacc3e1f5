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

use super::aiming::for_input;
use super::mouse_defaults::{Drag, drag_to, end_drag, press_default};
use super::ui_events::{MOUSE_EVENT, POINTER_EVENT, WHEEL_EVENT};
use super::{InputState, common_fields};
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, dispatch, fire_with, new_event};
use crate::html::rendering::geometry::{element_at, metrics, root_element};
use crate::html::rendering::scrolling::{scroll_for_user, viewport_scroll};
use crate::html::rendering::update::Rendering;
use crate::outside::remote::Button;
use crate::realm::webidl::{Member, method};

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
    pub(crate) fn end_queued_move(&mut self) {
        self.queued_move = Weak::new();
    }
}

/// <https://w3c.github.io/pointerevents/#pointer-capture>
pub(crate) const POINTER_CAPTURE: &[Member] = &[
    method("hasPointerCapture", 1, |c| c.node().map(|it| (mouse(c).captor == Some(it)).into())),
    method("setPointerCapture", 1, |c| {
        let (element, is_down) = (c.node()?, mouse(c).buttons != 0);
        mouse(c).captor = is_down.then_some(element);
        c.ret(())
    }),
    method("releasePointerCapture", 1, |c| {
        let element = c.node()?;
        mouse(c).captor.take_if(|it| *it == element);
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
    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.last_press.iter().map(|it| it.target).chain(self.captor)
    }
}

fn mouse<'a>(scope: &'a Scope) -> RefMut<'a, Mouse> {
    RefMut::map(scope.state::<InputState>(), |it| &mut it.mouse)
}

pub(crate) fn queue_mouse_move(scope: &Scope, x: f64, y: f64) {
    if let Some(queued) = mouse(scope).queued_move.upgrade() {
        return queued.set((x, y));
    }
    let end = Rc::new(Cell::new((x, y)));
    mouse(scope).queued_move = Rc::downgrade(&end);
    scope.queue_task("mouse move", TaskSource::UserInteraction, move |scope| {
        move_mouse(scope, end.get())
    });
}

pub(crate) fn mouse_button(scope: &mut Scope, button: Button, is_down: bool) {
    scope.state::<InputState>().mouse_was_last = true;
    let Some(target) = hover(scope) else { return };
    let bit = [1, 4, 2][button as usize];
    let others = mouse(scope).buttons & !bit;
    mouse(scope).buttons = if is_down { others | bit } else { others };
    if is_down { press(scope, button, target) } else { release(scope, button, target) }
}

pub(crate) fn mouse_left(scope: &mut Scope) {
    set_hovered(scope, None);
}

pub(crate) fn turn_wheel(scope: &mut Scope, wheel: Vec2) {
    if let Some(target) = hover(scope)
        && fire_mouse_event(scope, "wheel", target, Details { wheel, ..Details::default() })
    {
        scroll_for_user(scope, target, wheel);
    }
}

/// The page may have moved under a pointer that has not.
pub(crate) fn update_hover(scope: &mut Scope) {
    if scope.dom().page(scope.document()).hovered.is_some() {
        hover(scope);
    }
}

/// Finds the element under the pointer, and tells the old and the new one if it has changed.
fn hover(scope: &mut Scope) -> Option<NodeId> {
    let (point, captor) = {
        let mouse = mouse(scope);
        (mouse.position.into(), mouse.captor)
    };
    let new = captor
        .filter(|&it| scope.dom().is_in_page(it))
        .or_else(|| for_input(scope, || element_at(scope, point)))
        .or(root_element(scope));
    if scope.dom().page(scope.document()).hovered != new {
        set_hovered(scope, new);
    }
    new
}

fn set_hovered(scope: &mut Scope, new: Option<NodeId>) {
    let old = std::mem::replace(&mut scope.dom_mut().page_mut(scope.document()).hovered, new);
    let old = old.filter(|&old| scope.dom().is_in_page(old));
    restyle_for_pointer(scope);
    cross_boundary(scope, "pointer", old, new);
    cross_boundary(scope, "mouse", old, new);
}

fn cross_boundary(scope: &mut Scope, device: &str, old: Option<NodeId>, new: Option<NodeId>) {
    let own_ancestors = |node: Option<NodeId>, other: Option<NodeId>| -> Vec<_> {
        let dom = scope.dom();
        let ancestors = node.into_iter().flat_map(|node| dom.composed_ancestors(node));
        ancestors
            .take_while(|&it| {
                other.is_none_or(|other| !dom.composed_ancestors(other).any(|around| around == it))
            })
            .collect()
    };
    let (left, entered) = (own_ancestors(old, new), own_ancestors(new, old));
    let leaving =
        old.map(|it| ("out", it)).into_iter().chain(left.into_iter().map(|it| ("leave", it)));
    for (kind, target) in leaving {
        fire_mouse_event(
            scope,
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
        fire_mouse_event(
            scope,
            &format!("{device}{kind}"),
            target,
            Details { related: old, ..Details::default() },
        );
    }
}

fn move_mouse(scope: &mut Scope, (x, y): (f64, f64)) {
    let (old_x, old_y) = std::mem::replace(&mut mouse(scope).position, (x, y));
    let Some(target) = hover(scope) else { return };
    mouse(scope).movement = (x - old_x, y - old_y);
    fire_mouse_event(scope, "pointermove", target, Details::default());
    fire_mouse_event(scope, "mousemove", target, Details::default());
    mouse(scope).movement = (0.0, 0.0);
    let drag = mouse(scope).drag.take();
    drag.iter().for_each(|drag| drag_to(scope, drag, (x, y).into(), false));
    mouse(scope).drag = drag;
}

fn press(scope: &mut Scope, button: Button, target: NodeId) {
    let (time, position) = (scope.now(), mouse(scope).position);
    let repeats = |last: &Press| {
        let distance = (position.0 - last.position.0).hypot(position.1 - last.position.1);
        last.button == button
            && time - last.time <= DOUBLE_CLICK_TIME
            && distance <= DOUBLE_CLICK_DISTANCE
    };
    let count = mouse(scope).last_press.filter(repeats).map_or(1, |last| last.count + 1);
    mouse(scope).last_press = Some(Press { button, target, time, position, count });
    set_active(scope, (button == Button::Main).then_some(target));

    let details = Details { button: Some(button), count, ..Details::default() };
    let withholds =
        !fire_mouse_event(scope, "pointerdown", target, Details { count: 0, ..details });
    mouse(scope).withholds_mouse_events = withholds;
    if fire_mouse_event(scope, "mousedown", target, details) && button == Button::Main {
        let drag = press_default(scope, target, position.into(), count);
        mouse(scope).drag = drag;
    }
    if button == Button::Secondary {
        fire_mouse_event(scope, "contextmenu", target, Details { count: 0, ..details });
    }
}

fn release(scope: &mut Scope, button: Button, target: NodeId) {
    let press = mouse(scope).last_press.filter(|press| press.button == button);
    let details = Details {
        button: Some(button),
        count: press.map_or(0, |it| it.count),
        ..Details::default()
    };
    set_active(scope, None);
    fire_mouse_event(scope, "pointerup", target, Details { count: 0, ..details });
    fire_mouse_event(scope, "mouseup", target, details);
    let drag = {
        let mouse = &mut *mouse(scope);
        (mouse.captor, mouse.withholds_mouse_events) = (None, false);
        mouse.drag.take()
    };
    drag.into_iter().for_each(|drag| end_drag(scope, drag));

    let clicked = press.and_then(|press| {
        let dom = scope.dom();
        dom.composed_ancestors(target)
            .find(|&it| dom.composed_ancestors(press.target).any(|around| around == it))
    });
    let Some(clicked) = clicked else { return };
    fire_mouse_event(
        scope,
        if button == Button::Main { "click" } else { "auxclick" },
        clicked,
        details,
    );
    if button == Button::Main && details.count == 2 {
        fire_mouse_event(scope, "dblclick", clicked, details);
    }
}

fn set_active(scope: &Scope, element: Option<NodeId>) {
    scope.dom_mut().page_mut(scope.document()).active = element;
    restyle_for_pointer(scope);
}

fn restyle_for_pointer(scope: &Scope) {
    Rendering::of(scope).renderer.invalidate();
    Rendering::of(scope).invalidated = true;
}

/// Returns false if it was canceled.
fn fire_mouse_event(scope: &mut Scope, kind: &str, target: NodeId, details: Details) -> bool {
    if matches!(kind, "mousedown" | "mousemove" | "mouseup") && mouse(scope).withholds_mouse_events
    {
        return true;
    }
    let is_disabled =
        |dom: &Dom| dom.inclusive_ancestors(target).any(|it| dom.is_disabled_control(it));
    if matches!(kind, "mousedown" | "mouseup" | "click" | "dblclick") && is_disabled(&scope.dom()) {
        return false;
    }
    let is_pointer =
        kind.starts_with("pointer") || matches!(kind, "click" | "auxclick" | "contextmenu");
    let no_button = if is_pointer { -1 } else { 0 };
    let related = details.related.map_or(JsValue::null(), |node| scope.wrap(node).into());
    let Mouse { position: (x, y), movement, buttons, .. } = *mouse(scope);
    let within =
        |it: BoxMetrics| it.transform.inverse() * Point::new(x, y) - it.padding_box.origin();
    let around: Vec<_> = scope.dom().composed_ancestors(target).collect();
    let nearest_box = for_input(scope, || around.into_iter().find_map(|it| metrics(scope, it)));
    let (offset, scroll) = (nearest_box.map_or(Vec2::new(x, y), within), viewport_scroll(scope));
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
    fire_with(scope, target, interface, kind, flags, fields.into_iter().chain(common_fields(scope)))
}

/// A click that no pointer made: script's is not trusted, and a key's or a label's is.
///
/// <https://html.spec.whatwg.org/multipage/interaction.html#dom-click>
pub(crate) fn synthetic_click(scope: &mut Scope, element: NodeId, is_trusted: bool) {
    if scope.dom().is_disabled_control(element)
        || scope.state::<InputState>().busy.contains(&element)
    {
        return;
    }
    scope.state::<InputState>().busy.push(element);
    let fields = [("view", scope.window().into()), ("pointerId", (-1).into())];
    let event = new_event(scope, &POINTER_EVENT, "click", Flags::USER_INPUT, fields);
    event.borrow_mut().data_mut().state.trusted = is_trusted;
    let target = scope.wrap(element);
    dispatch(scope, &event, target);
    scope.state::<InputState>().busy.pop();
}
