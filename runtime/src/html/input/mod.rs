//! What the user does. The window and a list of actions both come through [`queue_input`].

pub(crate) mod activation;
pub(crate) mod aiming;
pub(crate) mod autofocus;
pub(crate) mod clipboard;
pub(crate) mod close_requests;
pub(crate) mod composition;
mod data_transfer;
pub(crate) mod deeds;
mod dragging;
pub(crate) mod driven;
pub(crate) mod editing;
pub(crate) mod focus;
pub(crate) mod focus_fixup;
pub(crate) mod focusable;
pub(crate) mod grips;
pub(crate) mod hovering;
pub(crate) mod key_defaults;
pub(crate) mod keyboard;
pub(crate) mod keys;
pub(crate) mod mouse;
pub(crate) mod mouse_defaults;
pub(crate) mod mouse_events;
pub(crate) mod playing;
pub(crate) mod pointer_capture;
pub(crate) mod routing;
pub(crate) mod selection;
pub(crate) mod tabbing;
mod type_ahead;
pub(crate) mod ui_events;
pub(crate) mod wheel;
pub(crate) mod window_focus;

use boa_engine::JsValue;
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use rustc_hash::{FxHashMap, FxHashSet};

use self::clipboard::CLIPBOARD_EVENT;
use self::composition::{commit_text, set_draft};
use self::keyboard::{key_down, key_up};
use self::mouse::{mouse, mouse_button, queue_mouse_move};
use self::routing::{in_document_at, in_focused_document, mouse_left};
use self::ui_events::{
    COMPOSITION_EVENT, FOCUS_EVENT, INPUT_EVENT, KEYBOARD_EVENT, MOUSE_EVENT, POINTER_EVENT,
    TEXT_EVENT, UI_EVENT, WHEEL_EVENT,
};
use self::wheel::{Wheel, turn_wheel};
use self::window_focus::set_system_focus;
use super::elements::popover::Popovers;
use super::forms::dialog::Dialogs;
use super::forms::toggling::ToggleTask;
use super::navigation::tab::Tab;
use super::rendering::update::{queue_visibility_change, resize};
use crate::agent::Scope;
use crate::agent::trace::Name;
use crate::outside::options::refresh_interval;
use crate::outside::remote::{Input, Modifiers};
use crate::realm::api::Api;

pub(crate) static UI_EVENTS: Api = Api {
    interfaces: &[
        &CLIPBOARD_EVENT,
        &COMPOSITION_EVENT,
        &data_transfer::DATA_TRANSFER,
        &data_transfer::ITEM,
        &data_transfer::ITEM_LIST,
        &ui_events::DRAG_EVENT,
        &FOCUS_EVENT,
        &INPUT_EVENT,
        &KEYBOARD_EVENT,
        &MOUSE_EVENT,
        &POINTER_EVENT,
        &TEXT_EVENT,
        &UI_EVENT,
        &WHEEL_EVENT,
    ],
    partials: &[("Document", super::editing::exec_command::DOCUMENT_EDITING)],
    ..Api::NONE
};

/// There is one for all documents.
#[derive(Default)]
struct Keyboard {
    modifiers: Modifiers,
    /// By their codes.
    keys_down: FxHashSet<String>,
}

#[derive(Default)]
pub(crate) struct InputState {
    mouse: mouse::Mouse,
    grip: Option<grips::Grip>,
    dragging: dragging::Dragging,
    draft: Option<composition::Draft>,
    /// The element on which Space went down, which is clicked when it comes up.
    armed: Option<NodeId>,
    /// The focused field's value before the user's edits, until a `change` event tells of them.
    value_before_edits: Option<String>,
    /// Focus that script moves is drawn unless the last input came from the mouse.
    mouse_was_last: bool,
    /// While a press moves the focus. It places the caret itself.
    is_pressing: bool,
    focus_fixup: focus_fixup::Fixup,
    /// Focus events that wait until a change to the tree is complete.
    held_focus_events: Option<Vec<focus::HeldEvent>>,
    /// At most one of each group.
    last_focused_radios: Vec<NodeId>,
    pub(crate) selection: selection::SelectionState,
    close_watchers: close_requests::CloseWatchers,
    is_autofocus_processed: bool,
    pub(crate) autofocus_candidates: Vec<NodeId>,
    /// Elements whose `click()` or submission is under way.
    pub(crate) busy: Vec<NodeId>,
    pub(crate) dialogs: Dialogs,
    pub(crate) popovers: Popovers,
    /// By dialog, popover or `<details>`.
    pub(crate) toggle_tasks: FxHashMap<NodeId, ToggleTask>,
}

impl InputState {
    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.autofocus_candidates
            .iter()
            .chain(self.toggle_tasks.keys())
            .chain(&self.armed)
            .chain(&self.last_focused_radios)
            .copied()
            .chain(self.mouse.nodes_in_use())
            .chain(self.grip.and_then(grips::Grip::scroller))
            .chain(self.draft.map(|it| it.field))
            .chain(self.selection.nodes_in_use())
            .chain(self.close_watchers.nodes_in_use())
            .chain(self.dialogs.nodes_in_use())
            .chain(self.popovers.nodes_in_use())
            .chain(self.dragging.nodes_in_use())
    }
}

pub(crate) fn queue_input(scope: &Scope, input: Input) {
    match input {
        Input::MouseMoved { x, y } => queue_mouse_move(scope, x, y),
        Input::Resized(viewport) => resize(scope, viewport),
        Input::Hidden(hidden) => queue_visibility_change(scope, hidden),
        Input::RefreshRate(rate) => {
            Tab::of(scope).refresh_interval.set(refresh_interval(rate));
            scope.events().set_refresh_interval(refresh_interval(rate));
        }
        input => {
            scope.state::<InputState>().mouse.end_queued_move();
            scope.shared::<Wheel>().turns_queued += u64::from(matches!(input, Input::Wheel { .. }));
            if !matches!(input, Input::MouseLeft | Input::Wheel { .. } | Input::Modifiers(_)) {
                scope.events().put_frame_first_after_input();
            }
            scope.queue_task(Name::Input(name_of(&input)), TaskSource::UserInteraction, |scope| {
                handle_input(scope, input)
            });
        }
    }
}

fn handle_input(scope: &mut Scope, input: Input) {
    match input {
        Input::MouseDown(button) => {
            under_pointer(scope, &|scope| mouse_button(scope, button, true))
        }
        Input::MouseUp(button) => under_pointer(scope, &|scope| mouse_button(scope, button, false)),
        Input::MouseLeft => mouse_left(scope),
        Input::Wheel { x, y } => {
            under_pointer(scope, &|scope| turn_wheel(scope, (x, y).into()));
            scope.shared::<Wheel>().turns_queued -= 1;
        }
        Input::Modifiers(modifiers) => scope.shared::<Keyboard>().modifiers = modifiers,
        Input::KeyDown(key) => in_focused_document(scope, |scope| key_down(scope, &key)),
        Input::KeyUp(key) => in_focused_document(scope, |scope| key_up(scope, &key)),
        Input::Text(text) => in_focused_document(scope, |scope| commit_text(scope, &text)),
        Input::Draft(text) => in_focused_document(scope, |scope| set_draft(scope, &text)),
        Input::Focused(has_focus) => set_system_focus(scope, has_focus),
        _ => {}
    }
}

fn under_pointer(scope: &mut Scope, steps: &dyn Fn(&mut Scope)) {
    let point = mouse(scope).position.into();
    in_document_at(scope, point, &|scope, point| {
        mouse(scope).position = point.into();
        steps(scope);
    });
}

/// What every event of the user's has.
pub(crate) fn common_fields(scope: &Scope) -> [(&'static str, JsValue); 5] {
    let Modifiers { shift, control, alt, meta } = scope.shared::<Keyboard>().modifiers;
    [
        ("view", scope.window().into()),
        ("altKey", alt.into()),
        ("ctrlKey", control.into()),
        ("metaKey", meta.into()),
        ("shiftKey", shift.into()),
    ]
}

fn name_of(input: &Input) -> &'static str {
    match input {
        Input::MouseDown(_) => "mouse press",
        Input::MouseUp(_) => "mouse release",
        Input::MouseLeft => "mouse move",
        Input::Wheel { .. } => "wheel turn",
        Input::KeyDown(_) => "key press",
        Input::KeyUp(_) => "key release",
        Input::Modifiers(_) => "change of modifier keys",
        Input::Focused(_) => "change of the window's focus",
        _ => "text input",
    }
}
