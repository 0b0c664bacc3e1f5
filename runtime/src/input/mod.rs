//! What the user does. The window and a list of actions both come through [`Scope::queue_input`].

mod actions;
mod aiming;
mod editing;
mod focus;
mod key_defaults;
mod keyboard;
mod keys;
mod mouse;
mod mouse_defaults;

use std::cell::RefMut;

use boa_engine::JsValue;
use jsloop_dom::NodeId;
use jsloop_event_loop::TaskSource;
use rustc_hash::FxHashSet;

pub use self::actions::Actions;
pub(crate) use self::mouse::POINTER_CAPTURE;
use crate::host::Scope;
use crate::options::refresh_interval;
use crate::{Input, Modifiers};

#[derive(Default)]
pub(crate) struct InputState {
    mouse: mouse::Mouse,
    modifiers: Modifiers,
    /// By their codes.
    keys_down: FxHashSet<String>,
    /// The element on which Space went down, which is clicked when it comes up.
    armed: Option<NodeId>,
    /// The focused field's value before the user's edits, until a `change` event tells of them.
    value_before_edits: Option<String>,
    /// Focus that script moves is drawn unless the last input came from the mouse.
    mouse_was_last: bool,
    /// The way that events take to an element which is being told of its removal.
    pub(crate) former_path: Vec<NodeId>,
    pub(crate) autofocus_candidates: Vec<NodeId>,
    /// Elements whose `click()` or submission is under way.
    pub(crate) busy: Vec<NodeId>,
    /// Each open dialog, and what had the focus before it was shown.
    pub(crate) focus_before_dialogs: Vec<[NodeId; 2]>,
    /// Dialogs and `<details>` elements with a `toggle` event queued.
    pub(crate) toggling: FxHashSet<NodeId>,
}

impl InputState {
    pub(crate) fn nodes_in_use(&self) -> impl Iterator<Item = NodeId> {
        self.autofocus_candidates
            .iter()
            .chain(&self.toggling)
            .chain(&self.armed)
            .chain(self.focus_before_dialogs.iter().flatten())
            .copied()
            .chain(self.mouse.nodes_in_use())
    }
}

impl Scope<'_> {
    pub(crate) fn input(&self) -> RefMut<'_, InputState> {
        self.host.input.borrow_mut()
    }

    pub(crate) fn queue_input(&self, input: Input) {
        match input {
            Input::MouseMoved { x, y } => self.queue_mouse_move(x, y),
            Input::Resized(viewport) => self.resize(viewport),
            Input::Hidden(hidden) => self.queue_visibility_change(hidden),
            Input::RefreshRate(rate) => self.events().set_refresh_interval(refresh_interval(rate)),
            input => {
                self.input().mouse.end_queued_move();
                self.queue_task(name_of(&input), TaskSource::UserInteraction, |scope| {
                    scope.handle_input(input)
                });
            }
        }
    }

    fn handle_input(&mut self, input: Input) {
        match input {
            Input::MouseDown(button) => self.mouse_button(button, true),
            Input::MouseUp(button) => self.mouse_button(button, false),
            Input::MouseLeft => self.mouse_left(),
            Input::Wheel { x, y } => self.turn_wheel((x, y).into()),
            Input::Modifiers(modifiers) => self.input().modifiers = modifiers,
            Input::KeyDown(key) => self.key_down(&key),
            Input::KeyUp(key) => self.key_up(&key),
            Input::Text(text) => self.insert_text(&text),
            _ => {}
        }
    }

    /// What every event of the user's has.
    fn common_fields(&self) -> [(&'static str, JsValue); 5] {
        let Modifiers { shift, control, alt, meta } = self.input().modifiers;
        [
            ("view", self.window().into()),
            ("altKey", alt.into()),
            ("ctrlKey", control.into()),
            ("metaKey", meta.into()),
            ("shiftKey", shift.into()),
        ]
    }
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
        _ => "text input",
    }
}
