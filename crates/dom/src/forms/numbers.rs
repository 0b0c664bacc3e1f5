//! Inputs whose value is a number, a date or a time, with their bounds and steps.
//!
//! <https://html.spec.whatwg.org/multipage/input.html#concept-input-value-string-number>

use super::dates::{self, DAY};
use crate::{Dom, NodeId};

/// How a type of input counts. Dates and times count milliseconds, and a month counts months.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Number,
    Date,
    Month,
    Week,
    Time,
    DateAndTime,
}

/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#valid-floating-point-number>
fn parse_number(text: &str) -> Option<f64> {
    let number = text.parse().ok().filter(|it: &f64| it.is_finite())?;
    // The sum turns -0 into 0.
    (!text.starts_with('+') && !text.ends_with('.')).then_some(number + 0.0)
}

/// As script would write it.
///
/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#best-representation-of-the-number-as-a-floating-point-number>
pub fn format_number(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        ..1e-6 => format!("{number:e}"),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        _ => number.to_string(),
    }
}

/// Sheds the noise of binary fractions, as in 0.1 * 3.
fn tidy(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

/// The digits and the power of ten of the shortest decimal for a finite number.
fn decimal(number: f64) -> Option<(i128, i32)> {
    let text = format!("{number:e}");
    let (digits, exponent) = text.split_once('e')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = exponent.parse::<i32>().ok()? - fraction.len() as i32;
    Some((format!("{whole}{fraction}").parse().ok()?, exponent))
}

/// How far a number is past a whole step, from 0 to 1. It is worked out in decimal, as the page
/// wrote the numbers. `None` if they differ too much in size for that.
fn part_of_a_step(number: f64, base: f64, step: f64) -> Option<f64> {
    let (number, base, step) = (decimal(number)?, decimal(base)?, decimal(step)?);
    let least = number.1.min(base.1).min(step.1);
    let scaled = |(digits, exponent): (i128, i32)| {
        digits.checked_mul(10_i128.checked_pow(exponent.abs_diff(least))?)
    };
    let step = scaled(step)?;
    let past = scaled(number)?.checked_sub(scaled(base)?)?.checked_rem_euclid(step)?;
    Some(past as f64 / step as f64)
}

impl Scale {
    pub(super) fn of(input_type: &str) -> Option<Self> {
        Some(match input_type {
            "number" | "range" => Self::Number,
            "date" => Self::Date,
            "month" => Self::Month,
            "week" => Self::Week,
            "time" => Self::Time,
            "datetime-local" => Self::DateAndTime,
            _ => return None,
        })
    }

    pub fn parse(self, text: &str) -> Option<f64> {
        match self {
            Self::Number => parse_number(text),
            Self::Date => dates::parse_date(text),
            Self::Month => self.number_at(dates::parse_month(text)?),
            Self::Week => dates::parse_week(text),
            Self::Time => dates::parse_time(text),
            Self::DateAndTime => dates::parse_date_and_time(text),
        }
    }

    /// The number for a `Date`'s time.
    pub fn number_at(self, time: f64) -> Option<f64> {
        if self != Self::Month {
            return Some(time);
        }
        let (year, month, _) = dates::calendar_day(time)?;
        Some(f64::from(year - 1970) * 12.0 + f64::from(month - 1))
    }

    /// The time of the `Date` for a value.
    pub fn time_of(self, text: &str) -> Option<f64> {
        if self == Self::Month { dates::parse_month(text) } else { self.parse(text) }
    }

    /// `None` if no value stands for the number. The step decides how finely a time is written.
    pub(super) fn format(self, number: f64, step: f64) -> Option<String> {
        let number = Some(number).filter(|it| it.is_finite())?;
        let whole = number.round();
        match self {
            Self::Number => Some(format_number(number)),
            Self::Date => dates::format_date(whole),
            Self::Month => {
                let (years, month) = (whole.div_euclid(12.0), whole.rem_euclid(12.0));
                Some(format!("{:04}-{:02}", 1970.0 + years, 1.0 + month))
                    .filter(|text| self.parse(text).is_some())
            }
            Self::Week => dates::format_week(whole),
            Self::Time => Some(dates::format_time(whole, step)),
            Self::DateAndTime => dates::format_date_and_time(whole),
        }
    }

    /// From the `step` attribute. Dates step by whole days, and times by whole milliseconds.
    fn step(self, given: Option<f64>) -> f64 {
        let whole = given.unwrap_or(1.0).round().max(1.0);
        match self {
            Self::Number => given.unwrap_or(1.0),
            Self::Date => whole * DAY,
            Self::Month => whole,
            Self::Week => whole * 7.0 * DAY,
            Self::Time | Self::DateAndTime => (given.unwrap_or(60.0) * 1000.0).round().max(1.0),
        }
    }
}

impl Dom {
    pub fn scale(&self, node: NodeId) -> Option<Scale> {
        Scale::of(self.input_type(node))
    }

    pub fn number_attribute(&self, node: NodeId, name: &str) -> Option<f64> {
        parse_number(self.attribute(node, name)?.trim())
    }

    /// The `min`, `max` or `value` attribute, on the input's scale.
    pub(super) fn scaled_attribute(&self, node: NodeId, name: &str) -> Option<f64> {
        self.scale(node)?.parse(self.attribute(node, name)?)
    }

    pub fn value_as_number(&self, node: NodeId) -> Option<f64> {
        self.scale(node)?.parse(&self.value(node))
    }

    /// The value that stands for a number in this input.
    pub fn value_for_number(&self, node: NodeId, number: f64) -> Option<String> {
        self.scale(node)?.format(number, self.step(node).unwrap_or(0.0))
    }

    /// The least and greatest values of a range, a meter or a progress bar.
    pub fn bounds(&self, node: NodeId) -> (f64, f64) {
        let is_progress = self.is_one_of(node, "progress");
        let least = self.number_attribute(node, "min").filter(|_| !is_progress).unwrap_or(0.0);
        let most = self.number_attribute(node, "max").filter(|it| !is_progress || *it > 0.0);
        (least, most.unwrap_or(if self.is_one_of(node, "input") { 100.0 } else { 1.0 }).max(least))
    }

    /// The least and greatest values of any input, which may be infinite or the wrong way round.
    pub(super) fn limits(&self, node: NodeId) -> (f64, f64) {
        let (least, most) = match self.input_type(node) {
            "range" => return self.bounds(node),
            "time" => (0.0, DAY - 1.0),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        };
        let given = |name| self.scaled_attribute(node, name);
        (given("min").unwrap_or(least), given("max").unwrap_or(most))
    }

    /// `None` if any value will do.
    ///
    /// <https://html.spec.whatwg.org/multipage/input.html#concept-input-step>
    pub fn step(&self, node: NodeId) -> Option<f64> {
        let is_any = self.attribute(node, "step").is_some_and(|it| it.eq_ignore_ascii_case("any"));
        let scale = self.scale(node).filter(|_| !is_any)?;
        Some(scale.step(self.number_attribute(node, "step").filter(|it| *it > 0.0)))
    }

    /// <https://html.spec.whatwg.org/multipage/input.html#concept-input-min-zero>
    fn step_base(&self, node: NodeId) -> f64 {
        // The first week of 1970 began three days before the year.
        let usual = if self.input_type(node) == "week" { -3.0 * DAY } else { 0.0 };
        self.scaled_attribute(node, "min").or(self.scaled_attribute(node, "value")).unwrap_or(usual)
    }

    /// A value that is a whole number of steps from the base, by this way of rounding.
    pub(super) fn on_a_step(&self, node: NodeId, number: f64, round: fn(f64) -> f64) -> f64 {
        let Some(step) = self.step(node) else { return number };
        let base = self.step_base(node);
        let steps = (number - base) / step;
        let steps = if self.is_off_step(node, number) { round(tidy(steps)) } else { steps.round() };
        let moved = tidy(base + tidy(steps * step));
        if moved.is_finite() { moved } else { number }
    }

    /// Deviation: as in Chromium, a number may miss by a very small part of a step.
    pub(super) fn is_off_step(&self, node: NodeId, number: f64) -> bool {
        let Some(step) = self.step(node) else { return false };
        let slack = if self.scale(node) == Some(Scale::Number) { 0.5_f64.powi(24) } else { 0.0 };
        part_of_a_step(number, self.step_base(node), step)
            .is_some_and(|it| it.min(1.0 - it) > slack)
    }

    /// <https://html.spec.whatwg.org/multipage/input.html#range-state-(type=range):value-sanitization-algorithm>
    pub(super) fn sanitize_range(&self, node: NodeId, text: &str) -> String {
        let (least, most) = self.bounds(node);
        let given = parse_number(text).unwrap_or(tidy(least.midpoint(most))).clamp(least, most);
        let nearest = self.on_a_step(node, given, |steps| (steps + 0.5).floor());
        format_number(self.clamp_to_steps(node, nearest).unwrap_or(given))
    }

    /// `None` if no step lies within the limits.
    fn clamp_to_steps(&self, node: NodeId, number: f64) -> Option<f64> {
        let (least, most) = self.limits(node);
        let (least, most) =
            (self.on_a_step(node, least, f64::ceil), self.on_a_step(node, most, f64::floor));
        (least <= most).then(|| number.clamp(least, most))
    }

    /// Moves the value by whole steps, within its bounds.
    ///
    /// <https://html.spec.whatwg.org/multipage/input.html#dom-input-stepup>
    pub fn step_value(&mut self, node: NodeId, steps: f64) {
        let old = self.value_as_number(node);
        let round: fn(f64) -> f64 = match steps {
            0.0 => |steps| steps,
            ..0.0 => f64::ceil,
            _ => f64::floor,
        };
        let start = self.on_a_step(node, old.unwrap_or(0.0), round);
        let moved = self.on_a_step(node, start + steps * self.step(node).unwrap_or(1.0), round);
        if let Some(number) = self.clamp_to_steps(node, moved)
            && old.is_none_or(|old| (number - old) * steps >= 0.0)
            && let Some(text) = self.value_for_number(node, number)
        {
            self.set_value(node, &text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Scale;

    #[test]
    fn what_is_parsed_is_formatted_again_and_no_number_panics() {
        let values = [
            (Scale::Number, "1e+21"),
            (Scale::Date, "275760-09-13"),
            (Scale::Month, "0001-01"),
            (Scale::Week, "12004-W53"),
            (Scale::Time, "23:59:01.500"),
            (Scale::DateAndTime, "1969-12-31T23:59:59.9"),
        ];
        for (scale, text) in values {
            assert_eq!(
                scale.parse(text).and_then(|it| scale.format(it, 0.0)).as_deref(),
                Some(text)
            );
            for far in [f64::MAX, f64::MIN, 1e18, -1e14] {
                let has_value = matches!(scale, Scale::Number | Scale::Time);
                assert_eq!(scale.format(far, 0.0).is_some(), has_value, "{scale:?} {far}");
            }
        }
    }
}
