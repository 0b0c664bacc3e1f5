//! <https://html.spec.whatwg.org/multipage/input.html#dom-input-value>

use html5ever::local_name;

use super::colors::sanitize_color;
use super::dates::{format_date_and_time, parse_date_and_time};
use crate::{Dom, NodeId};

/// <https://html.spec.whatwg.org/multipage/input.html#dom-input-value-value>
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Value,
    Default,
    DefaultOrOn,
    Filename,
}

impl Mode {
    fn of(input_type: &str) -> Self {
        match input_type {
            "button" | "hidden" | "image" | "reset" | "submit" => Self::Default,
            "checkbox" | "radio" => Self::DefaultOrOn,
            "file" => Self::Filename,
            _ => Self::Value,
        }
    }
}

impl Dom {
    /// What a text field shows, which may be no valid value if the user typed it.
    pub fn raw_value(&self, node: NodeId) -> String {
        match &self.control(node).value {
            Some(value) => value.clone(),
            None if self.is(node, &local_name!("textarea")) => {
                self.sanitize(node, &self.child_text(node))
            }
            None if self.control(node).is_default_refused => self.sanitize(node, ""),
            None => self.sanitize(node, self.attribute(node, "value").unwrap_or_default()),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#concept-fe-dirty>
    pub fn has_dirty_value(&self, node: NodeId) -> bool {
        self.control(node).value.is_some()
    }

    pub fn value(&self, node: NodeId) -> String {
        let attribute = self.attribute(node, "value").map(str::to_owned);
        if self.is(node, &local_name!("select")) {
            return self.first_selected_option(node).map(|it| self.value(it)).unwrap_or_default();
        } else if self.is(node, &local_name!("option")) {
            return attribute.unwrap_or_else(|| self.option_text(node));
        } else if self.is(node, &local_name!("output")) {
            return self.text_content(node).unwrap_or_default();
        }
        match Mode::of(self.input_type(node)) {
            Mode::Value => self.sanitize(node, &self.raw_value(node)),
            Mode::Default => attribute.unwrap_or_default(),
            Mode::DefaultOrOn => attribute.unwrap_or_else(|| "on".into()),
            Mode::Filename => self
                .control(node)
                .file_names
                .first()
                .map(|it| format!(r"C:\fakepath\{it}"))
                .unwrap_or_default(),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/input.html#value-sanitization-algorithm>
    fn sanitize(&self, node: NodeId, text: &str) -> String {
        let one_line = || text.replace(['\r', '\n'], "");
        match (self.input_type(node), self.scale(node)) {
            ("", _) => text.replace("\r\n", "\n").replace('\r', "\n"),
            ("email", _) if self.has_attribute(node, "multiple") => {
                one_line().split(',').map(str::trim_ascii).collect::<Vec<_>>().join(",")
            }
            ("email" | "url", _) => one_line().trim_ascii().into(),
            ("color", _) => sanitize_color(text),
            ("range", _) => self.sanitize_range(node, text),
            ("datetime-local", _) => {
                parse_date_and_time(text).and_then(format_date_and_time).unwrap_or_default()
            }
            (_, Some(scale)) => scale.parse(text).map(|_| text.into()).unwrap_or_default(),
            (_, None) => one_line(),
        }
    }

    /// For when an attribute that the rules depend on has changed.
    pub(super) fn sanitize_again(&mut self, node: NodeId) {
        if self.control(node).value.is_some() && matches!(self.input_type(node), "email" | "range")
        {
            let value = self.value(node);
            self.update_control(node, |it| it.value = Some(value));
        }
    }

    /// <https://html.spec.whatwg.org/multipage/input.html#input-type-change>
    pub(super) fn change_type(&mut self, node: NodeId, old_type: &str) {
        let new_type = self.input_type(node);
        if new_type == old_type {
            return;
        }
        let has_selection = |kind| matches!(kind, "password" | "search" | "tel" | "text" | "url");
        if has_selection(new_type) && !has_selection(old_type) {
            self.update_control(node, |it| it.selection = (0, 0));
        }
        let mode = Mode::of(new_type);
        let is_refused = mode == Mode::Value && self.raw_value(node).is_empty();
        self.update_control(node, |it| {
            (it.is_default_refused, it.file_names) = (is_refused, Vec::new())
        });
        let Some(value) = self.control(node).value.clone() else { return };
        let kept = (mode == Mode::Value).then(|| self.sanitize(node, &value));
        self.update_control(node, |it| it.value = kept);
        if matches!(mode, Mode::Default | Mode::DefaultOrOn) && !value.is_empty() {
            self.set_attribute(node, "value", Some(value));
        }
    }

    /// As script sets it.
    pub fn set_value(&mut self, node: NodeId, value: &str) {
        if self.is(node, &local_name!("select")) {
            let option = self.options(node).into_iter().find(|&it| self.value(it) == value);
            return self.choose_option(node, option);
        } else if self.is(node, &local_name!("output")) {
            let default = self.default_text(node);
            self.update_control(node, |it| it.default_text = Some(default));
            if self.value(node) != value {
                self.set_text_content(node, value.into());
            }
            return;
        }
        match Mode::of(self.input_type(node)) {
            Mode::Value if !self.is(node, &local_name!("option")) => {
                self.set_own_value(node, value)
            }
            Mode::Filename => self.update_control(node, |it| it.file_names.clear()),
            _ => self.set_attribute(node, "value", Some(value.into())),
        }
    }

    fn set_own_value(&mut self, node: NodeId, value: &str) {
        let value = self.sanitize(node, value);
        let (end, is_new) = (value.encode_utf16().count(), value != self.raw_value(node));
        self.update_control(node, |control| {
            control.value = Some(value);
            if is_new {
                (control.selection, control.is_typed) = ((end, end), false);
            }
        });
    }

    pub(super) fn reset_value(&mut self, node: NodeId) {
        let old = self.raw_value(node);
        self.update_control(node, |it| {
            (it.value, it.is_typed, it.is_default_refused) = (None, false, false)
        });
        let new = self.raw_value(node);
        if new != old {
            let end = new.encode_utf16().count();
            self.update_control(node, |it| it.selection = (end, end));
        }
    }

    /// Of a textarea or an output.
    pub fn default_text(&self, node: NodeId) -> String {
        if self.is(node, &local_name!("textarea")) {
            return self.child_text(node);
        }
        let kept = self.control(node).default_text.clone();
        kept.or_else(|| self.text_content(node)).unwrap_or_default()
    }

    pub fn set_default_text(&mut self, node: NodeId, text: String) {
        match self.control(node).default_text {
            Some(_) => self.update_control(node, |it| it.default_text = Some(text)),
            None => self.set_text_content(node, text),
        }
    }

    /// The selection's start and end, within the value.
    pub fn selection_range(&self, node: NodeId) -> (usize, usize) {
        let ((anchor, caret), length) =
            (self.control(node).selection, self.raw_value(node).encode_utf16().count());
        (anchor.min(caret).min(length), anchor.max(caret).min(length))
    }

    /// Replaces a range of the value, and puts the caret after the new text.
    pub fn replace_range(&mut self, node: NodeId, (start, end): (usize, usize), text: &str) {
        let mut units: Vec<_> = self.raw_value(node).encode_utf16().collect();
        let end = end.min(units.len());
        let start = start.min(end);
        units.splice(start..end, text.encode_utf16());
        let caret = start + text.encode_utf16().count();
        self.update_control(node, |it| {
            (it.value, it.selection) = (Some(String::from_utf16_lossy(&units)), (caret, caret))
        });
    }
}
