//! <https://html.spec.whatwg.org/multipage/input.html#dom-input-value>

use html5ever::local_name;

use crate::{Dom, NodeId};

impl Dom {
    /// What a text field shows, which may be no valid value.
    pub fn raw_value(&self, node: NodeId) -> String {
        self.control(node).value.clone().unwrap_or_else(|| {
            match self.is(node, &local_name!("textarea")) {
                true => self.child_text(node).replace("\r\n", "\n").replace('\r', "\n"),
                false => {
                    self.attribute(node, "value").unwrap_or_default().replace(['\r', '\n'], "")
                }
            }
        })
    }

    pub fn value(&self, node: NodeId) -> String {
        let attribute = self.attribute(node, "value").map(str::to_owned);
        match self.input_type(node) {
            "" if self.is_one_of(node, "select") => {
                self.selected_options(node).first().map(|&it| self.value(it)).unwrap_or_default()
            }
            "" if self.is_one_of(node, "option") => {
                attribute.unwrap_or_else(|| self.option_text(node))
            }
            "" if self.is_one_of(node, "output") => self.text_content(node).unwrap_or_default(),
            "checkbox" | "radio" => attribute.unwrap_or_else(|| "on".into()),
            "button" | "hidden" | "image" | "reset" | "submit" => attribute.unwrap_or_default(),
            "file" => String::new(),
            "email" if self.has_attribute(node, "multiple") => {
                self.raw_value(node).split(',').map(str::trim_ascii).collect::<Vec<_>>().join(",")
            }
            "email" | "url" => self.raw_value(node).trim_ascii().into(),
            "color" => {
                let is_color = |it: &String| {
                    it.len() == 7
                        && it
                            .strip_prefix('#')
                            .is_some_and(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))
                };
                Some(self.raw_value(node).to_ascii_lowercase())
                    .filter(is_color)
                    .unwrap_or_else(|| "#000000".into())
            }
            "range" => {
                let (least, most) = self.bounds(node);
                let given = self.scale(node).and_then(|it| it.parse(&self.raw_value(node)));
                let given = given.unwrap_or(least.midpoint(most)).clamp(least, most);
                let nearest = self.on_a_step(node, given, |steps| (steps + 0.5).floor());
                nearest.min(self.on_a_step(node, most, f64::floor)).max(least).to_string()
            }
            "datetime-local" => self
                .scale(node)
                .and_then(|it| it.format(it.parse(&self.raw_value(node))?))
                .unwrap_or_default(),
            _ => Some(self.raw_value(node))
                .filter(|text| self.fits_scale(node, text))
                .unwrap_or_default(),
        }
    }

    fn fits_scale(&self, node: NodeId, text: &str) -> bool {
        self.scale(node).is_none_or(|it| it.parse(text).is_some())
    }

    /// As script sets it.
    pub fn set_value(&mut self, node: NodeId, value: &str) {
        let value = match self.input_type(node) {
            "" if self.is_one_of(node, "select") => {
                return self.choose_option(
                    node,
                    self.options(node).into_iter().find(|&it| self.value(it) == value),
                );
            }
            "" if self.is_one_of(node, "output") => {
                let default = self.default_text(node);
                self.update_control(node, |it| it.default_text = Some(default));
                return self.set_text_content(node, value.into());
            }
            "" if self.is_one_of(node, "textarea") => {
                value.replace("\r\n", "\n").replace('\r', "\n")
            }
            "" | "button" | "checkbox" | "hidden" | "image" | "radio" | "reset" | "submit" => {
                return self.set_attribute(node, "value", Some(value.into()));
            }
            _ if !self.fits_scale(node, value) => String::new(),
            _ => value.replace(['\r', '\n'], ""),
        };
        let (end, is_new) = (value.encode_utf16().count(), value != self.raw_value(node));
        self.update_control(node, |control| {
            control.value = Some(value);
            if is_new {
                (control.selection, control.is_typed) = ((end, end), false);
            }
        });
    }

    /// Of a textarea or an output.
    pub fn default_text(&self, node: NodeId) -> String {
        self.control(node).default_text.clone().unwrap_or_else(|| self.child_text(node))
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
