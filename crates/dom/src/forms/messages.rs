//! What the user is told of an invalid control, in Chromium's English.

use super::dates::calendar_day;
use super::validity::Flaw;
use super::{Scale, format_number};
use crate::{Dom, NodeId};

const MONTHS: &str =
    "January February March April May June July August September October November December";

/// `None` for a valid address.
///
/// <https://html.spec.whatwg.org/multipage/input.html#valid-e-mail-address>
pub(super) fn email_problem(address: &str) -> Option<String> {
    if address.is_empty() {
        return Some("Please enter a non-empty email address.".into());
    }
    let Some((name, domain)) = address.split_once('@') else {
        let advice = "Please include an '@' in the email address.";
        return Some(format!("{advice} '{address}' is missing an '@'."));
    };
    let stray = |part: &str, allowed: &str| {
        part.chars().find(|&it| !it.is_ascii_alphanumeric() && !allowed.contains(it))
    };
    let mut labels = domain.split('.');
    Some(if name.is_empty() {
        format!("Please enter a part followed by '@'. '{address}' is incomplete.")
    } else if domain.is_empty() {
        format!("Please enter a part following '@'. '{address}' is incomplete.")
    } else if let Some(symbol) = stray(name, ".!#$%&'*+/=?^_`{|}~-") {
        format!("A part followed by '@' should not contain the symbol '{symbol}'.")
    } else if let Some(symbol) = stray(domain, ".-") {
        format!("A part following '@' should not contain the symbol '{symbol}'.")
    } else if labels.clone().any(str::is_empty) {
        format!("'.' is used at a wrong position in '{domain}'.")
    } else {
        labels.find(|label| label.len() > 63 || label.trim_matches('-') != *label)?;
        "Please enter an email address.".into()
    })
}

/// From a time as a value has it.
fn twelve_hour_time(time: &str) -> Option<String> {
    let (hour, rest) = time.split_once(':')?;
    let hour: u8 = hour.parse().ok()?;
    Some(format!("{}:{rest}\u{202f}{}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" }))
}

/// A number as the control shows it.
fn shown(scale: Scale, number: f64) -> Option<String> {
    let value = scale.format(number, 0.0)?;
    let day = || calendar_day(scale.time_of(&value)?);
    let date = || day().map(|(year, month, day)| format!("{month:02}/{day:02}/{year:04}"));
    Some(match scale {
        Scale::Number => format_number(number),
        Scale::Date => date()?,
        Scale::Month => {
            let (year, month, _) = day()?;
            format!("{} {year:04}", MONTHS.split(' ').nth(month as usize - 1)?)
        }
        Scale::Week => value.split_once("-W").map(|(year, week)| format!("Week {week}, {year}"))?,
        Scale::Time => twelve_hour_time(&value)?,
        Scale::DateAndTime => {
            format!("{}, {}", date()?, twelve_hour_time(value.split_once('T')?.1)?)
        }
    })
}

impl Dom {
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#dom-cva-validationmessage>
    pub fn validation_message(&self, node: NodeId) -> String {
        if self.is_custom_control(node) {
            return self.control(node).custom_error.clone();
        }
        let flaw = self.first_flaw(node).filter(|_| self.will_validate(node));
        flaw.and_then(|flaw| self.message_for(node, flaw)).unwrap_or_default()
    }

    fn message_for(&self, node: NodeId, flaw: Flaw) -> Option<String> {
        let message = match (flaw, self.input_type(node)) {
            (Flaw::CustomError, _) => self.control(node).custom_error.as_str(),
            (Flaw::BadInput, "number") => "Please enter a number.",
            (Flaw::BadInput, _) => "Please enter a valid value.",
            (Flaw::ValueMissing, "checkbox") => "Please check this box if you want to proceed.",
            (Flaw::ValueMissing, "file") => "Please select a file.",
            (Flaw::ValueMissing, "radio") => "Please select one of these options.",
            (Flaw::ValueMissing, _) if self.is_one_of(node, "select") => {
                "Please select an item in the list."
            }
            (Flaw::ValueMissing, _) => "Please fill out this field.",
            (Flaw::TypeMismatch, "url") => "Please enter a URL.",
            (Flaw::TypeMismatch, _) => {
                return self.listed_values(node).iter().find_map(|it| email_problem(it));
            }
            (Flaw::PatternMismatch, _) => "Please match the requested format.",
            (Flaw::TooLong | Flaw::TooShort, _) => return self.length_message(node, flaw),
            (Flaw::RangeUnderflow | Flaw::RangeOverflow, _) => {
                return self.range_message(node, flaw);
            }
            (Flaw::StepMismatch, _) => return self.step_message(node),
        };
        Some(message.into())
    }

    fn length_message(&self, node: NodeId, flaw: Flaw) -> Option<String> {
        let (verb, attribute, way) = match flaw {
            Flaw::TooLong => ("shorten", "maxlength", "less"),
            _ => ("lengthen", "minlength", "more"),
        };
        let limit = self.number_attribute(node, attribute)?;
        let length = self.value(node).encode_utf16().count();
        let plural = if length == 1 { "" } else { "s" };
        Some(format!(
            "Please {verb} this text to {limit} characters or {way} \
            (you are currently using {length} character{plural})."
        ))
    }

    fn range_message(&self, node: NodeId, flaw: Flaw) -> Option<String> {
        let (scale, (least, most)) = (self.scale(node)?, self.limits(node));
        let is_under = flaw == Flaw::RangeUnderflow;
        let limit = shown(scale, if is_under { least } else { most })?;
        Some(match (scale, is_under) {
            (Scale::Time, _) if least > most => {
                format!(
                    "Value must be between {} and {}.",
                    shown(scale, least)?,
                    shown(scale, most)?
                )
            }
            (Scale::Number, _) if least == most => format!("Value must be {limit}."),
            (Scale::Number, true) => format!("Value must be greater than or equal to {limit}."),
            (Scale::Number, false) => format!("Value must be less than or equal to {limit}."),
            (_, true) => format!("Value must be {limit} or later."),
            (_, false) => format!("Value must be {limit} or earlier."),
        })
    }

    fn step_message(&self, node: NodeId) -> Option<String> {
        let (scale, number) = (self.scale(node)?, self.value_as_number(node)?);
        let (least, most) = self.limits(node);
        let neighbours =
            [self.on_a_step(node, number, f64::floor), self.on_a_step(node, number, f64::ceil)];
        let allowed = neighbours.into_iter().filter(|it| (least..=most).contains(it));
        let advice = match &allowed.filter_map(|it| shown(scale, it)).collect::<Vec<_>>()[..] {
            [below, above] => format!(" The two nearest valid values are {below} and {above}."),
            [only] => format!(" The nearest valid value is {only}."),
            _ => String::new(),
        };
        Some(format!("Please enter a valid value.{advice}"))
    }
}
