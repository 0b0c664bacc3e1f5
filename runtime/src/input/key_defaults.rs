//! What a key does unless a listener prevents it.

use jsloop_dom::{Dom, NodeId};
use jsloop_render::canvas::Vec2;

use crate::dom::{EVENT, Flags};
use crate::host::Scope;

/// Chromium's steps.
const LINE: f64 = 40.0;
const PAGE: f64 = 0.875;

fn is_button(dom: &Dom, node: NodeId) -> bool {
    dom.is_one_of(node, "button summary")
        || matches!(dom.input_type(node), "button" | "image" | "reset" | "submit")
}

/// Forward or back along a list.
fn direction(key: &str) -> Option<isize> {
    match key {
        "ArrowDown" | "ArrowRight" => Some(1),
        "ArrowUp" | "ArrowLeft" => Some(-1),
        _ => None,
    }
}

impl Scope<'_> {
    /// Returns whether the key is used up, so that no `keypress` follows.
    pub(super) fn key_down_default(&mut self, key: &str) -> bool {
        let target = self.key_target();
        let (kind, is_select, is_field) = (
            self.dom().input_type(target),
            self.dom().is_one_of(target, "select"),
            self.dom().is_text_field(target),
        );
        let has_shortcut_key = self.input().modifiers.control || self.input().modifiers.meta;
        match key.to_ascii_lowercase().as_str() {
            "c" | "v" | "x" if has_shortcut_key => {
                self.note_once("a key asked for the clipboard, which jsloop lacks")
            }
            "y" | "z" if has_shortcut_key && is_field => {
                self.note_once("a key asked to undo or redo, which jsloop lacks")
            }
            _ => {}
        }
        match (key, direction(key)) {
            ("Tab", _) => {
                let is_backward = self.input().modifiers.shift;
                self.move_focus(is_backward);
            }
            ("Escape", _) => self.dismiss(target),
            ("Enter", _) if self.dom().is_one_of(target, "a area") => {
                self.synthetic_click(target, true)
            }
            (" ", _) if is_button(&self.dom(), target) || self.dom().is_checkable(target) => {
                self.input().armed = Some(target);
                return false;
            }
            ("ArrowUp" | "ArrowDown", Some(step)) if matches!(kind, "number" | "range") => {
                self.step_for_user(target, -step as f64)
            }
            (_, Some(step)) if kind == "range" => self.step_for_user(target, step as f64),
            ("Home", _) if kind == "range" => self.step_for_user(target, -1e12),
            ("End", _) if kind == "range" => self.step_for_user(target, 1e12),
            (_, Some(step)) if kind == "radio" => self.next_radio(target, step),
            (_, Some(step)) if is_select => self.next_option(target, step),
            _ if is_field => return self.edit_by_key(target, key),
            _ => return self.scroll_by_key(target, key),
        }
        true
    }

    pub(super) fn key_press_default(&mut self, character: char) {
        let target = self.key_target();
        let (is_field, is_select) =
            (self.dom().is_text_field(target), self.dom().is_one_of(target, "select"));
        match character {
            '\r' if is_button(&self.dom(), target) => self.synthetic_click(target, true),
            '\r' if is_field => self.break_line(target),
            '\r' if self.dom().is_one_of(target, "input") => self.submit_implicitly(target),
            '\r' | ' ' if is_select => self.toggle_list(target),
            _ if is_field => self.insert_text(&character.to_string()),
            _ if is_select => {
                let starts = |it: &NodeId| {
                    self.dom()
                        .option_text(*it)
                        .to_lowercase()
                        .starts_with(&character.to_lowercase().to_string())
                };
                let option = self.dom().options(target).into_iter().find(starts);
                option.into_iter().for_each(|it| self.choose_for_user(target, it));
            }
            ' ' if self.input().armed.is_none() => {
                let is_backward = self.input().modifiers.shift;
                self.scroll_by_key(target, if is_backward { "PageUp" } else { "PageDown" });
            }
            _ => {}
        }
    }

    fn scroll_by_key(&mut self, target: NodeId, key: &str) -> bool {
        let page = self.viewport_size().height * PAGE;
        let by = match key {
            "ArrowLeft" => (-LINE, 0.0),
            "ArrowRight" => (LINE, 0.0),
            "ArrowUp" => (0.0, -LINE),
            "ArrowDown" => (0.0, LINE),
            "PageUp" => (0.0, -page),
            "PageDown" => (0.0, page),
            "Home" => (0.0, -1e9),
            "End" => (0.0, 1e9),
            _ => return false,
        };
        self.scroll_for_user(target, Vec2::from(by));
        true
    }

    fn dismiss(&mut self, target: NodeId) {
        if self.dom().is_one_of(target, "select") && self.dom().control(target).is_open {
            return self.close_list(target);
        }
        let modal = self.dom().modal_dialogs().last();
        if let Some(dialog) =
            modal.filter(|&it| self.fire_with(it, &EVENT, "cancel", Flags::CANCELABLE, []))
        {
            self.close_dialog(dialog, None);
        }
    }

    fn step_for_user(&mut self, input: NodeId, steps: f64) {
        let before = self.dom().value(input);
        self.dom_mut().step_value(input, steps);
        if self.dom().value(input) != before {
            self.announce_change(input);
        }
    }

    fn next_radio(&mut self, radio: NodeId, step: isize) {
        let mut group = self.dom().radio_group(radio);
        group.retain(|&it| !self.dom().is_disabled_control(it));
        if let Some(index) = group.iter().position(|&it| it == radio) {
            let next = group[(index as isize + step).rem_euclid(group.len() as isize) as usize];
            self.focus(Some(next), true);
            self.synthetic_click(next, true);
        }
    }

    fn next_option(&mut self, select: NodeId, step: isize) {
        let (mut options, chosen) =
            (self.dom().options(select), self.dom().selected_options(select));
        options.retain(|&it| chosen.contains(&it) || !self.dom().is_disabled_control(it));
        let index = options
            .iter()
            .position(|it| chosen.contains(it))
            .map_or(Some(0), |it| it.checked_add_signed(step));
        if let Some(&option) = index.and_then(|it| options.get(it)) {
            self.choose_for_user(select, option);
        }
    }
}
