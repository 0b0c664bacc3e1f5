//! From the mouse's movements and buttons to events.
//!
//! <https://w3c.github.io/uievents/#events-mouseevent-event-order>

use std::cell::{Cell, RefMut};
use std::rc::{Rc, Weak};
use std::time::Duration;

use jsloop_dom::{InputTargets, NodeId};
use jsloop_event_loop::TaskSource;

use super::InputState;
use super::activation::note_user_activation;
use super::close_requests::light_dismiss;
use super::dragging::{arm_drag, move_drag, release_drag, start_drag_if_due};
use super::grips::{extend_gripped_text, grip_text, grip_thumb, move_thumb, release_grip};
use super::hovering::{element_under_pointer, move_pointer_to, restyle_for_pointer};
use super::mouse_defaults::{Drag, drag_to, end_drag, press_default};
use super::mouse_events::{Details, fire_mouse_event};
use super::pointer_capture::process_pending_capture;
use super::routing::{in_document_at, share_buttons};
use super::selection::announce_selection;
use super::ui_events::POINTER_EVENT;
use crate::agent::Scope;
use crate::agent::trace::Name;
use crate::dom::dispatch::{Flags, dispatch, new_event};
use crate::html::elements::popover::light_dismiss_popovers;
use crate::html::rendering::update::{Rendering, lay_out_for_selection};
use crate::outside::remote::Button;

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);
const DOUBLE_CLICK_DISTANCE: f64 = 4.0;

#[derive(Clone, Copy)]
struct Press {
    button: Button,
    time: Duration,
    position: (f64, f64),
    /// 2 for the second press of a double click.
    count: u32,
}

#[derive(Default)]
pub(crate) struct Mouse {
    pub(super) position: (f64, f64),
    pub(super) movement: (f64, f64),
    /// As in `MouseEvent.buttons`.
    pub(super) buttons: u32,
    last_press: Option<Press>,
    /// Where a move that is queued but has not run will end; later moves join it.
    queued_move: Weak<Cell<(f64, f64)>>,
    drag: Option<Drag>,
    /// The iframe whose document has the pointer.
    pub(super) iframe: Option<NodeId>,
    /// <https://w3c.github.io/pointerevents/#dfn-pointer-capture-target-override>
    pub(super) capture_target: Option<NodeId>,
    /// Cancelling `pointerdown` holds back the mouse events until the button comes up.
    withholds_mouse_events: bool,
}

impl Mouse {
    pub(crate) fn end_queued_move(&mut self) {
        self.queued_move = Weak::new();
    }

    pub(super) fn forget_last_press(&mut self) {
        self.last_press = None;
    }

    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.drag.iter().map(Drag::control).chain(self.capture_target).chain(self.iframe)
    }
}

pub(super) fn mouse<'a>(scope: &'a Scope) -> RefMut<'a, Mouse> {
    RefMut::map(scope.state::<InputState>(), |it| &mut it.mouse)
}

pub(super) fn input_targets<'a>(scope: &'a Scope) -> RefMut<'a, InputTargets> {
    RefMut::map(scope.dom_mut(), |dom| &mut dom.page_mut(scope.document()).input_targets)
}

pub(crate) fn queue_mouse_move(scope: &Scope, x: f64, y: f64) {
    if let Some(queued) = mouse(scope).queued_move.upgrade() {
        return queued.set((x, y));
    }
    let end = Rc::new(Cell::new((x, y)));
    mouse(scope).queued_move = Rc::downgrade(&end);
    scope.queue_task(Name::Input("mouse move"), TaskSource::UserInteraction, move |scope| {
        in_document_at(scope, end.get().into(), &|scope, point| move_mouse(scope, point.into()))
    });
}

pub(crate) fn mouse_button(scope: &mut Scope, button: Button, is_down: bool) {
    scope.state::<InputState>().mouse_was_last = true;
    let Some(hit) = element_under_pointer(scope) else { return };
    // The page hears nothing of what is done to a scroll bar.
    let point = mouse(scope).position.into();
    if button == Button::Main
        && if is_down { grip_thumb(scope, hit, point) } else { release_grip(scope) }
    {
        return;
    }
    let bit = [1, 4, 2][button as usize];
    let others = mouse(scope).buttons & !bit;
    mouse(scope).buttons = if is_down { others | bit } else { others };
    share_buttons(scope);
    if !is_down && release_drag(scope, true) {
        return;
    }
    // A pointer is down from its first button's press to its last one's release.
    let is_chord = others != 0;
    if is_down {
        press(scope, button, hit, is_chord)
    } else {
        release(scope, button, hit, is_chord)
    }
}

/// Follows a pointer event, whose listeners may have removed its target. Returns whether the
/// default action is to be taken.
///
/// <https://w3c.github.io/pointerevents/#compatibility-mapping-with-mouse-events>
fn fire_compatibility_event(scope: &mut Scope, kind: &str, details: Details) -> bool {
    let target = input_targets(scope).under_mouse.element;
    let is_withheld = mouse(scope).withholds_mouse_events;
    !is_withheld && target.is_some_and(|it| fire_mouse_event(scope, kind, it, details))
}

pub(super) fn move_mouse(scope: &mut Scope, (x, y): (f64, f64)) {
    let (old_x, old_y) = std::mem::replace(&mut mouse(scope).position, (x, y));
    if move_thumb(scope, (x, y).into()) {
        return;
    }
    let hit = element_under_pointer(scope);
    Rendering::of(scope).hover_is_stale = false;
    if move_drag(scope, hit) {
        return;
    }
    let Some(target) = move_pointer_to(scope, hit) else { return };
    mouse(scope).movement = (x - old_x, y - old_y);
    fire_mouse_event(scope, "pointermove", target, Details::default());
    fire_compatibility_event(scope, "mousemove", Details::default());
    mouse(scope).movement = (0.0, 0.0);
    if start_drag_if_due(scope) {
        release_grip(scope);
        set_active(scope, None);
        move_drag(scope, element_under_pointer(scope));
        return;
    }
    extend_gripped_text(scope, (x, y).into());
    let drag = mouse(scope).drag.take();
    drag.iter().for_each(|drag| drag_to(scope, drag, (x, y).into(), false));
    mouse(scope).drag = drag;
}

/// A driver says for itself whether a click is a double one.
#[derive(Default)]
pub(super) struct ToldClickCount(pub(super) Option<u32>);

/// Returns how many presses in a row this makes.
fn count_press(scope: &Scope, button: Button) -> u32 {
    let (time, position) = (scope.now(), mouse(scope).position);
    let repeats = |last: &Press| {
        let distance = (position.0 - last.position.0).hypot(position.1 - last.position.1);
        last.button == button
            && time - last.time <= DOUBLE_CLICK_TIME
            && distance <= DOUBLE_CLICK_DISTANCE
    };
    let count = mouse(scope).last_press.filter(repeats).map_or(1, |last| last.count + 1);
    let count = scope.shared::<ToldClickCount>().0.take().unwrap_or(count);
    mouse(scope).last_press = Some(Press { button, time, position, count });
    count
}

fn press(scope: &mut Scope, button: Button, hit: NodeId, is_chord: bool) {
    note_user_activation(scope);
    let count = count_press(scope, button);
    input_targets(scope).pressed = Some(hit);
    set_active(scope, (button == Button::Main).then_some(hit));
    let Some(target) = move_pointer_to(scope, Some(hit)) else { return };

    let details = Details { button: Some(button), ..Details::default() };
    light_dismiss_popovers(scope, target, true);
    if is_chord {
        fire_mouse_event(scope, "pointermove", target, details);
    } else {
        let is_canceled = !fire_mouse_event(scope, "pointerdown", target, details);
        mouse(scope).withholds_mouse_events = is_canceled;
    }
    if fire_compatibility_event(scope, "mousedown", Details { count, ..details }) {
        let position = mouse(scope).position;
        let drag = press_default(scope, button, position.into(), count);
        mouse(scope).drag = drag;
        if button == Button::Main && (!arm_drag(scope, hit) || scope.dom().is_editable_content(hit))
        {
            grip_text(scope, hit, position.into(), count);
        }
    }
    let target = input_targets(scope).under_mouse.element;
    if let Some(target) = target.filter(|_| button == Button::Secondary) {
        fire_mouse_event(scope, "contextmenu", target, details);
    }
}

fn release(scope: &mut Scope, button: Button, hit: NodeId, is_chord: bool) {
    let press = mouse(scope).last_press.filter(|press| press.button == button);
    let count = press.map_or(0, |it| it.count);
    let details = Details { button: Some(button), count, ..Details::default() };
    set_active(scope, None);
    let Some(target) = move_pointer_to(scope, Some(hit)) else { return };
    let path: Vec<_> = scope.dom().composed_ancestors(target).collect();
    light_dismiss_popovers(scope, target, false);
    let kind = if is_chord { "pointermove" } else { "pointerup" };
    fire_mouse_event(scope, kind, target, Details { count: 0, ..details });
    let released = input_targets(scope).under_mouse.element;
    fire_compatibility_event(scope, "mouseup", details);
    let drag = mouse(scope).drag.take();
    drag.into_iter().for_each(|drag| end_drag(scope, drag));

    let capture_target = mouse(scope).capture_target;
    if !is_chord {
        mouse(scope).withholds_mouse_events = false;
        input_targets(scope).pending_capture = None;
        process_pending_capture(scope, details.button);
    }
    let is_still_there = |it: &NodeId| scope.dom().is_element(*it) && scope.dom().is_in_page(*it);
    let beneath = match capture_target {
        Some(_) => element_under_pointer(scope),
        None => path.into_iter().find(is_still_there),
    };
    let pressed = input_targets(scope).pressed.take().filter(|_| press.is_some());
    if let Some((pressed, released)) = pressed.zip(released) {
        let position = mouse(scope).position;
        let ends = [(pressed, press.map_or(position, |it| it.position)), (released, position)];
        light_dismiss(scope, ends.map(|(node, position)| (node, position.into())));
        let clicked = capture_target.or_else(|| common_ancestor(scope, pressed, released));
        clicked.into_iter().for_each(|it| click(scope, it, details));
    }
    // If the click has removed that, the next frame finds what is beneath.
    if beneath.is_some_and(|it| scope.dom().is_in_page(it)) {
        move_pointer_to(scope, beneath);
    }
    if button == Button::Main {
        announce_selection(scope);
    }
    // So the click's transitions begin in the next frame.
    lay_out_for_selection(scope);
}

fn common_ancestor(scope: &Scope, first: NodeId, second: NodeId) -> Option<NodeId> {
    let dom = scope.dom();
    let mut elements = dom.composed_ancestors(first).filter(|&it| dom.is_element(it));
    elements.find(|&it| dom.composed_ancestors(second).any(|around| around == it))
}

fn click(scope: &mut Scope, target: NodeId, details: Details) {
    let is_main = details.button == Some(Button::Main);
    fire_mouse_event(scope, if is_main { "click" } else { "auxclick" }, target, details);
    if is_main && details.count == 2 {
        fire_mouse_event(scope, "dblclick", target, details);
    }
}

fn set_active(scope: &Scope, element: Option<NodeId>) {
    scope.dom_mut().page_mut(scope.document()).active = element;
    restyle_for_pointer(scope);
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
