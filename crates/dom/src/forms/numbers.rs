//! Inputs whose value is a number, a date or a time, with their bounds and steps.
//!
//! <https://html.spec.whatwg.org/multipage/input.html#concept-input-value-string-number>

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use jiff::fmt::strtime;

use crate::{Dom, NodeId};

const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
const DAY: f64 = 86_400_000.0;

/// How a type of input counts. Dates and times count milliseconds, and a month counts months.
#[derive(Clone, Copy)]
pub struct Scale {
    kind: &'static str,
    /// Of a value, with 9 for a digit. A time may go on with seconds.
    shape: &'static str,
    /// For a step of 1.
    unit: f64,
    default_step: f64,
}

const SCALES: [Scale; 7] = [
    Scale { kind: "number", shape: "", unit: 1.0, default_step: 1.0 },
    Scale { kind: "range", shape: "", unit: 1.0, default_step: 1.0 },
    Scale { kind: "date", shape: "9999-99-99", unit: DAY, default_step: 1.0 },
    Scale { kind: "month", shape: "9999-99", unit: 1.0, default_step: 1.0 },
    Scale { kind: "week", shape: "9999-W99", unit: 7.0 * DAY, default_step: 1.0 },
    Scale { kind: "time", shape: "99:99", unit: 1000.0, default_step: 60.0 },
    Scale { kind: "datetime-local", shape: "9999-99-99T99:99", unit: 1000.0, default_step: 60.0 },
];

/// <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#valid-floating-point-number>
fn parse_number(text: &str) -> Option<f64> {
    text.parse()
        .ok()
        .filter(|it: &f64| it.is_finite() && !text.starts_with('+') && !text.ends_with('.'))
}

impl Scale {
    pub fn parse(self, text: &str) -> Option<f64> {
        if self.shape.is_empty() {
            return parse_number(text);
        }
        let shape = text.replace(|it: char| it.is_ascii_digit(), "9").replace(' ', "T");
        let rest = shape.strip_prefix(self.shape)?;
        let has_seconds =
            self.shape.contains(':') && [":99", ":99.9", ":99.99", ":99.999"].contains(&rest);
        let time: DateTime = match self.kind {
            _ if !(rest.is_empty() || has_seconds)
                || text.starts_with("0000")
                || text.contains(":60") =>
            {
                return None;
            }
            "month" => format!("{text}-01").parse().ok()?,
            "week" => strtime::parse("%G-W%V-%u", format!("{text}-1")).ok()?.to_date().ok()?.into(),
            "time" => format!("1970-01-01T{text}").parse().ok()?,
            _ => text.parse().ok()?,
        };
        Some(match self.kind {
            "month" => f64::from(time.year() - 1970) * 12.0 + f64::from(time.month() - 1),
            _ => time.duration_since(EPOCH).as_millis() as f64,
        })
    }

    /// `None` if no value stands for the number.
    pub fn format(self, number: f64) -> Option<String> {
        let number = Some(number).filter(|it| it.is_finite())?;
        let time = || EPOCH.checked_add(SignedDuration::from_millis(number as i64)).ok();
        let with_seconds = |time: DateTime, start: &str| {
            let seconds = match (time.second(), time.millisecond()) {
                (0, 0) => "",
                (_, 0) => ":%S",
                _ => ":%S%.3f",
            };
            time.strftime(&format!("{start}%H:%M{seconds}")).to_string()
        };
        let text = match self.kind {
            "date" => time()?.strftime("%F").to_string(),
            "month" => format!(
                "{:04}-{:02}",
                1970.0 + number.div_euclid(12.0),
                1.0 + number.rem_euclid(12.0).floor()
            ),
            "week" => time()?.strftime("%G-W%V").to_string(),
            "time" => with_seconds(time()?, ""),
            "datetime-local" => with_seconds(time()?, "%FT"),
            _ => number.to_string(),
        };
        self.parse(&text).and(Some(text))
    }
}

impl Dom {
    pub fn scale(&self, node: NodeId) -> Option<Scale> {
        let kind = self.input_type(node);
        SCALES.into_iter().find(|it| it.kind == kind)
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

    /// The least and greatest values of a range, a meter or a progress bar.
    pub fn bounds(&self, node: NodeId) -> (f64, f64) {
        let is_progress = self.is_one_of(node, "progress");
        let least = self.number_attribute(node, "min").filter(|_| !is_progress).unwrap_or(0.0);
        let most = self.number_attribute(node, "max").filter(|it| !is_progress || *it > 0.0);
        (least, most.unwrap_or(if self.is_one_of(node, "input") { 100.0 } else { 1.0 }).max(least))
    }

    /// `None` if any value will do.
    pub fn step(&self, node: NodeId) -> Option<f64> {
        let is_any = self.attribute(node, "step").is_some_and(|it| it.eq_ignore_ascii_case("any"));
        let (scale, given) =
            (self.scale(node).filter(|_| !is_any)?, self.number_attribute(node, "step"));
        Some(scale.unit * given.filter(|it| *it > 0.0).unwrap_or(scale.default_step))
    }

    /// A value that is a whole number of steps from the base, by this way of rounding.
    pub(super) fn on_a_step(&self, node: NodeId, number: f64, round: fn(f64) -> f64) -> f64 {
        // The first week of 1970 began three days before the year.
        let usual = if self.input_type(node) == "week" { -3.0 * DAY } else { 0.0 };
        let base = self
            .scaled_attribute(node, "min")
            .or(self.scaled_attribute(node, "value"))
            .unwrap_or(usual);
        // Sheds the noise of binary fractions, as in 0.1 * 3.
        let tidy = |it: f64| format!("{it:.13e}").parse().unwrap_or(it);
        self.step(node)
            .map_or(number, |step| tidy(base + round(tidy((number - base) / step)) * step))
    }

    /// Moves the value by whole steps, within its bounds.
    ///
    /// <https://html.spec.whatwg.org/multipage/input.html#dom-input-stepup>
    pub fn step_value(&mut self, node: NodeId, steps: f64) {
        let old = self.value_as_number(node);
        let start = self.on_a_step(
            node,
            old.unwrap_or(0.0),
            if steps > 0.0 { f64::floor } else { f64::ceil },
        );
        let number =
            self.on_a_step(node, start + steps * self.step(node).unwrap_or(1.0), f64::round);
        let number = self
            .scaled_attribute(node, "max")
            .map_or(number, |most| number.min(self.on_a_step(node, most, f64::floor)));
        let number = self.scaled_attribute(node, "min").map_or(number, |least| number.max(least));
        if let Some(text) = self.scale(node).and_then(|it| it.format(number))
            && old.is_none_or(|old| (number - old) * steps > 0.0)
        {
            self.set_value(node, &text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SCALES;

    #[test]
    fn what_is_formatted_parses_again_and_no_number_panics() {
        for scale in SCALES {
            let number = 7.0 * scale.unit * scale.default_step
                + if scale.kind == "week" { -3.0 * super::DAY } else { 0.0 };
            assert_eq!(
                scale.format(number).and_then(|it| scale.parse(&it)),
                Some(number),
                "{}",
                scale.kind
            );
            for far in [f64::MAX, f64::MIN, 1e18, -1e14] {
                assert_eq!(
                    scale.format(far).is_some(),
                    scale.shape.is_empty() || (scale.kind, far) == ("time", -1e14),
                    "{} {far}",
                    scale.kind
                );
            }
        }
    }
}
