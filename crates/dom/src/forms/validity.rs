//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constraints>

use html5ever::local_name;
use regress::Regex;

use super::messages::email_problem;
use crate::{Dom, NodeId};

/// One way in which a control is invalid.
///
/// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#validity-states>
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    CustomError,
    BadInput,
    ValueMissing,
    TypeMismatch,
    PatternMismatch,
    TooLong,
    TooShort,
    RangeUnderflow,
    RangeOverflow,
    StepMismatch,
}

impl Flaw {
    /// With their names in `ValidityState`. The user is told of the first that a control has.
    pub const ALL: [(Self, &str); 10] = [
        (Self::CustomError, "customError"),
        (Self::BadInput, "badInput"),
        (Self::ValueMissing, "valueMissing"),
        (Self::TypeMismatch, "typeMismatch"),
        (Self::PatternMismatch, "patternMismatch"),
        (Self::TooLong, "tooLong"),
        (Self::TooShort, "tooShort"),
        (Self::RangeUnderflow, "rangeUnderflow"),
        (Self::RangeOverflow, "rangeOverflow"),
        (Self::StepMismatch, "stepMismatch"),
    ];
}

impl Dom {
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#candidate-for-constraint-validation>
    pub fn will_validate(&self, node: NodeId) -> bool {
        let may_be_read_only =
            self.is_one_of(node, "input textarea") || self.is_custom_control(node);
        let is_barred = || {
            matches!(self.input_type(node), "button" | "hidden" | "image" | "reset")
                || (may_be_read_only && self.has_attribute(node, "readonly"))
                || self.is_disabled_control(node)
                || self.inclusive_ancestors(node).any(|it| self.is(it, &local_name!("datalist")))
        };
        (may_be_read_only || self.is_one_of(node, "button select")) && !is_barred()
    }

    /// `None` for an element that is neither valid nor invalid.
    pub fn is_valid(&self, node: NodeId) -> Option<bool> {
        if self.is_one_of(node, "form fieldset") {
            return Some(
                !self.listed_elements(node).into_iter().any(|it| self.fails_validation(it)),
            );
        }
        self.will_validate(node).then(|| self.first_flaw(node).is_none())
    }

    pub fn fails_validation(&self, control: NodeId) -> bool {
        self.will_validate(control) && self.first_flaw(control).is_some()
    }

    pub fn first_flaw(&self, node: NodeId) -> Option<Flaw> {
        Flaw::ALL.into_iter().map(|(flaw, _)| flaw).find(|&flaw| self.has_flaw(node, flaw))
    }

    pub fn has_flaw(&self, node: NodeId, flaw: Flaw) -> bool {
        let control = self.control(node);
        if let Some(custom) = &control.custom {
            return custom.flaws.contains(&flaw);
        }
        match flaw {
            Flaw::CustomError => !control.custom_error.is_empty(),
            Flaw::BadInput => {
                control.is_typed
                    && self.scale(node).is_some()
                    && self.value(node).is_empty()
                    && !self.raw_value(node).is_empty()
            }
            Flaw::ValueMissing => self.is_value_missing(node),
            Flaw::TypeMismatch => match self.input_type(node) {
                "email" => self.listed_values(node).iter().any(|it| email_problem(it).is_some()),
                "url" => self.listed_values(node).iter().any(|it| url::Url::parse(it).is_err()),
                _ => false,
            },
            Flaw::PatternMismatch => self.misses_pattern(node).unwrap_or(false),
            Flaw::TooLong => self.typed_length(node, "maxlength").is_some_and(|it| it.0 > it.1),
            Flaw::TooShort => self.typed_length(node, "minlength").is_some_and(|it| it.0 < it.1),
            Flaw::RangeUnderflow => self.is_under_and_over(node).0,
            Flaw::RangeOverflow => self.is_under_and_over(node).1,
            Flaw::StepMismatch => {
                self.value_as_number(node).is_some_and(|it| self.is_off_step(node, it))
            }
        }
    }

    fn is_value_missing(&self, node: NodeId) -> bool {
        let is_required = |it| self.has_attribute(it, "required");
        match self.input_type(node) {
            // Deviation: as in Chromium, a radio button without a name is never missing.
            "radio" => {
                let group = self.radio_group(node);
                self.attribute(node, "name").is_some_and(|name| !name.is_empty())
                    && group.iter().any(|&it| is_required(it))
                    && !group.iter().any(|&it| self.is_checked(it))
            }
            _ if !is_required(node) => false,
            "checkbox" => !self.is_checked(node),
            "file" => self.control(node).file_names.is_empty(),
            "" if self.is_one_of(node, "select") => self
                .first_selected_option(node)
                .is_none_or(|option| self.is_placeholder_option(option, node)),
            _ => self.is_editable(node) && self.value(node).is_empty(),
        }
    }

    /// Several for a list of addresses, none for an empty field, and otherwise one.
    pub(super) fn listed_values(&self, node: NodeId) -> Vec<String> {
        let value = self.value(node);
        if value.is_empty() {
            Vec::new()
        } else if self.input_type(node) == "email" && self.has_attribute(node, "multiple") {
            value.split(',').map(Into::into).collect()
        } else {
            vec![value]
        }
    }

    /// `None` if no pattern applies. One that does not compile constrains nothing.
    ///
    /// <https://html.spec.whatwg.org/multipage/input.html#compiled-pattern-regular-expression>
    fn misses_pattern(&self, node: NodeId) -> Option<bool> {
        let applies = matches!(
            self.input_type(node),
            "email" | "password" | "search" | "tel" | "text" | "url"
        );
        let pattern = self.attribute(node, "pattern").filter(|_| applies)?;
        Regex::with_flags(pattern, "v").ok()?;
        let whole = Regex::with_flags(&format!("^(?:{pattern})$"), "v").ok()?;
        Some(self.listed_values(node).iter().any(|value| whole.find(value).is_none()))
    }

    /// The length of what the user has typed, and the limit that an attribute puts on it.
    fn typed_length(&self, node: NodeId, attribute: &str) -> Option<(f64, f64)> {
        let applies = self.control(node).is_typed && self.scale(node).is_none();
        let limit = self.number_attribute(node, attribute).filter(|it| applies && *it >= 0.0)?;
        let length = self.value(node).encode_utf16().count();
        (length > 0).then_some((length as f64, limit))
    }

    fn is_under_and_over(&self, node: NodeId) -> (bool, bool) {
        let Some(number) = self.value_as_number(node) else { return (false, false) };
        let (least, most) = self.limits(node);
        let (is_under, is_over) = (number < least, number > most);
        // A range of times may run through midnight.
        if self.input_type(node) == "time" && least > most {
            return (is_under && is_over, is_under && is_over);
        }
        (is_under, is_over)
    }
}
