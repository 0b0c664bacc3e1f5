//! <https://html.spec.whatwg.org/multipage/input.html#dom-input-value>

use html5ever::local_name;

use crate::{Dom, NodeId};

/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#valid-floating-point-number>
pub(super) fn parse_number(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && !text.starts_with('+') && !text.ends_with('.'))
}

impl Dom {
    pub fn number_attribute(&self, node: NodeId, name: &str) -> Option<f64> {
        parse_number(self.attribute(node, name)?.trim())
    }

    /// The least and greatest values of a range, a meter or a progress bar.
    pub fn bounds(&self, node: NodeId) -> (f64, f64) {
        let least = self
            .number_attribute(node, "min")
            .filter(|_| !self.is_one_of(node, "progress"))
            .unwrap_or(0.0);
        let usual = if self.is_one_of(node, "input") { 100.0 } else { 1.0 };
        (least, self.number_attribute(node, "max").unwrap_or(usual).max(least))
    }

    /// `None` if any value will do.
    pub fn step(&self, node: NodeId) -> Option<f64> {
        let is_any = self.attribute(node, "step").is_some_and(|it| it.eq_ignore_ascii_case("any"));
        (!is_any).then(|| self.number_attribute(node, "step").filter(|it| *it > 0.0).unwrap_or(1.0))
    }

    /// The nearest value that is a whole number of steps from the base.
    pub fn on_a_step(&self, node: NodeId, number: f64) -> f64 {
        let base = self
            .number_attribute(node, "min")
            .or(self.number_attribute(node, "value"))
            .unwrap_or(0.0);
        let stepped = self
            .step(node)
            .map_or(number, |step| base + ((number - base) / step + 0.5 + 1e-9).floor() * step);
        // Sheds the noise of binary fractions, as in 0.1 * 3.
        format!("{stepped:.12e}").parse().unwrap_or(stepped)
    }

    /// What a text field shows, which may be no valid value.
    pub fn raw_value(&self, node: NodeId) -> String {
        self.control(node).value.clone().unwrap_or_else(|| {
            match self.is(node, &local_name!("textarea")) {
                true => self.child_text(node),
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
            "email" | "url" => self.raw_value(node).trim_ascii().into(),
            "number" => Some(self.raw_value(node))
                .filter(|it| parse_number(it).is_some())
                .unwrap_or_default(),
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
                let given = parse_number(&self.raw_value(node))
                    .unwrap_or(least.midpoint(most))
                    .clamp(least, most);
                let stepped = self.on_a_step(node, given);
                let step = self.step(node).unwrap_or(0.0);
                if stepped > most { self.on_a_step(node, stepped - step) } else { stepped }
                    .to_string()
            }
            _ => self.raw_value(node),
        }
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
                return self.set_text_content(node, value.into());
            }
            "" if self.is_one_of(node, "textarea") => {
                value.replace("\r\n", "\n").replace('\r', "\n")
            }
            "" | "button" | "checkbox" | "hidden" | "image" | "radio" | "reset" | "submit" => {
                return self.set_attribute(node, "value", Some(value.into()));
            }
            "number" if parse_number(value).is_none() => String::new(),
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

    /// Moves a number or a range by whole steps, within its bounds.
    pub fn step_value(&mut self, node: NodeId, steps: f64) {
        let number =
            parse_number(&self.value(node)).unwrap_or(0.0) + steps * self.step(node).unwrap_or(1.0);
        let number = self.number_attribute(node, "max").map_or(number, |most| number.min(most));
        let number = self.number_attribute(node, "min").map_or(number, |least| number.max(least));
        self.set_value(node, &self.on_a_step(node, number).to_string());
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
