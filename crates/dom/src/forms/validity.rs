//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constraints>

use crate::{Dom, NodeId};

/// One way in which a control is invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalidity {
    /// The member of `ValidityState`.
    pub flag: &'static str,
    pub message: String,
}

fn matches(pattern: &str, text: &str) -> bool {
    // A pattern that does not compile constrains nothing.
    regress::Regex::with_flags(&format!("^(?:{pattern})$"), "v")
        .map_or(true, |it| it.find(text).is_some())
}

fn is_email(text: &str) -> bool {
    let is_label = |it: &str| {
        !it.is_empty()
            && it.trim_matches('-') == it
            && it.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
    };
    let is_name = |it: &str| {
        !it.is_empty()
            && it
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || ".!#$%&'*+/=?^_`{|}~-".contains(it))
    };
    text.split_once('@')
        .is_some_and(|(name, domain)| is_name(name) && domain.split('.').all(is_label))
}

impl Dom {
    pub fn will_validate(&self, node: NodeId) -> bool {
        self.is_one_of(node, "button input select textarea")
            && !matches!(self.input_type(node), "button" | "hidden" | "reset")
            && !self.is_disabled_control(node)
            && !self.has_attribute(node, "readonly")
    }

    /// `None` for an element that is neither valid nor invalid.
    pub fn is_valid(&self, node: NodeId) -> Option<bool> {
        if self.is_one_of(node, "form fieldset") {
            return Some(
                self.listed_elements(node)
                    .into_iter()
                    .all(|it| !self.will_validate(it) || self.invalidities(it).is_empty()),
            );
        }
        self.will_validate(node).then(|| self.invalidities(node).is_empty())
    }

    pub fn invalidities(&self, node: NodeId) -> Vec<Invalidity> {
        let (kind, value, control) = (self.input_type(node), self.value(node), self.control(node));
        let mut found = Vec::new();
        let mut check = |flag, fails: bool, message: &str| {
            found.extend(fails.then(|| Invalidity { flag, message: message.into() }))
        };
        check("customError", !control.custom_error.is_empty(), &control.custom_error);
        check(
            "badInput",
            self.scale(node).is_some()
                && value.is_empty()
                && !self.raw_value(node).is_empty()
                && control.is_typed,
            if kind == "number" { "Please enter a number." } else { "Please enter a valid value." },
        );

        let is_required = |it| self.has_attribute(it, "required");
        match kind {
            "checkbox" => check(
                "valueMissing",
                is_required(node) && !self.is_checked(node),
                "Please check this box if you want to proceed.",
            ),
            "radio" => {
                let group = self.radio_group(node);
                let is_missing = group.iter().any(|&it| is_required(it))
                    && !group.iter().any(|&it| self.is_checked(it));
                check("valueMissing", is_missing, "Please select one of these options.");
            }
            "" if self.is_one_of(node, "select") => check(
                "valueMissing",
                is_required(node) && value.is_empty(),
                "Please select an item in the list.",
            ),
            _ => check(
                "valueMissing",
                self.is_editable(node) && is_required(node) && value.is_empty(),
                "Please fill out this field.",
            ),
        }
        if value.is_empty() || !self.is_text_field(node) {
            return found;
        }

        let is_list = self.has_attribute(node, "multiple");
        let addresses_are_valid =
            || if is_list { value.split(',').all(is_email) } else { is_email(&value) };
        check(
            "typeMismatch",
            kind == "email" && !addresses_are_valid(),
            "Please enter an email address.",
        );
        check(
            "typeMismatch",
            kind == "url" && !matches(r"[a-zA-Z][a-zA-Z\d+.\-]*:\S+", &value),
            "Please enter a URL.",
        );
        let pattern = self
            .attribute(node, "pattern")
            .filter(|_| !kind.is_empty() && self.scale(node).is_none());
        check(
            "patternMismatch",
            pattern.is_some_and(|it| !matches(it, &value)),
            "Please match the requested format.",
        );

        let limit = |name| self.number_attribute(node, name);
        let length = value.encode_utf16().count() as f64;
        let least = limit("minlength").filter(|_| control.is_typed).unwrap_or(0.0);
        check(
            "tooShort",
            length < least,
            &format!("Please lengthen this text to {least} characters or more."),
        );
        let most = limit("maxlength").filter(|_| control.is_typed).unwrap_or(f64::INFINITY);
        check(
            "tooLong",
            length > most,
            &format!("Please shorten this text to {most} characters or less."),
        );

        let Some(number) = self.value_as_number(node) else { return found };
        let [least, most] = ["min", "max"].map(|name| self.scaled_attribute(node, name));
        let (is_under, is_over) =
            (least.is_some_and(|it| number < it), most.is_some_and(|it| number > it));
        // A range of times may run through midnight.
        let counts = !(kind == "time" && most.is_some() && least > most) || (is_under && is_over);
        let [least, most] =
            ["min", "max"].map(|name| self.attribute(node, name).unwrap_or_default());
        check(
            "rangeUnderflow",
            counts && is_under,
            &format!("Value must be greater than or equal to {least}."),
        );
        check(
            "rangeOverflow",
            counts && is_over,
            &format!("Value must be less than or equal to {most}."),
        );
        let is_off_step = (self.on_a_step(node, number, f64::round) - number).abs() > 1e-9;
        check("stepMismatch", is_off_step, "Please enter a valid value.");
        found
    }
}
