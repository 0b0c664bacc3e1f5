//! <https://drafts.csswg.org/mediaqueries-5/#values>

use cssparser::Token;

use super::{Medium, parsing};
use crate::css::stylo::{absolute_length, serialize_length};
use crate::css::syntax::{Component, components};

/// In CSS pixels. Relative lengths in a query go by the initial font.
const FONT_SIZE: f64 = 16.0;
const DEEPEST_LEVEL: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    /// One of these, which spaces separate.
    Keyword(&'static str),
    /// Zero or one.
    Bit,
    Integer,
    Number,
    Length,
    Ratio,
    Resolution,
}

pub(super) struct Value {
    /// Serialized.
    pub(super) text: String,
    /// `None` for a keyword, and for a length, which may depend on the viewport.
    numbers: Option<(f64, f64)>,
}

impl Value {
    pub(super) fn parse(parts: &[Component], unit: Unit) -> Option<Self> {
        match (unit, parts) {
            (Unit::Keyword(keywords), [word]) => {
                let text =
                    word.keyword().filter(|word| keywords.split(' ').any(|it| it == word))?;
                Some(Self { text, numbers: None })
            }
            (Unit::Length, [zero]) if matches!(zero.token, Token::Number { value: 0.0, .. }) => {
                Some(Self { text: "0".into(), numbers: Some((0.0, 1.0)) })
            }
            (Unit::Length, [length]) => {
                Some(Self { text: serialize_length(length.whole)?, numbers: None })
            }
            (Unit::Ratio, [width]) => Self::ratio(number(width, unit)?, ("1".into(), 1.0)),
            (Unit::Ratio, [width, slash, height]) if slash.whole == "/" => {
                Self::ratio(number(width, unit)?, number(height, unit)?)
            }
            (_, [only]) => {
                number(only, unit).map(|(text, it)| Self { text, numbers: Some((it, 1.0)) })
            }
            _ => None,
        }
    }

    fn ratio(mut width: (String, f64), height: (String, f64)) -> Option<Self> {
        if width.1 == 0.0 && height.1 == 0.0 {
            width = ("1".into(), 1.0);
        }
        let text = format!("{} / {}", width.0, height.0);
        (width.1 >= 0.0 && height.1 >= 0.0)
            .then_some(Self { text, numbers: Some((width.1, height.1)) })
    }

    /// In CSS pixels or in dppx. The second is a ratio's divisor.
    pub(super) fn numbers(&self, medium: Medium) -> (f64, f64) {
        self.numbers.unwrap_or_else(|| (pixels(&self.text, medium).unwrap_or(f64::NAN), 1.0))
    }
}

fn dppx_in(unit: &str) -> Option<f64> {
    match unit {
        "dppx" | "x" => Some(1.0),
        "dpi" => Some(1.0 / 96.0),
        "dpcm" => Some(2.54 / 96.0),
        _ => None,
    }
}

/// Serialized, and as a number.
fn number(part: &Component, unit: Unit) -> Option<(String, f64)> {
    let (text, number) = match (&part.token, unit) {
        (Token::Dimension { value, unit, .. }, Unit::Resolution) => {
            let unit = unit.to_ascii_lowercase();
            (format!("{value}{unit}"), f64::from(*value) * dppx_in(&unit)?)
        }
        (Token::Function(_), Unit::Resolution) => {
            let dppx = absolute_length(&in_pixels(part.whole, &dppx_in, 0)?)?;
            (format!("calc({dppx}dppx)"), dppx.into())
        }
        (_, Unit::Resolution) | (Token::Number { int_value: None, .. }, Unit::Integer) => {
            return None;
        }
        (Token::Number { value, .. }, _) => (value.to_string(), f64::from(*value)),
        (Token::Function(_), _) => {
            let value = absolute_length(&format!("calc({} * 1px)", part.whole))?;
            let rounded = if unit == Unit::Integer { value.round() } else { value };
            (format!("calc({value})"), rounded.into())
        }
        _ => return None,
    };
    let is_in_range = match unit {
        Unit::Bit => number == 0.0 || number == 1.0,
        Unit::Resolution => number >= 0.0,
        _ => true,
    };
    is_in_range.then_some((text, number))
}

fn pixels_in(unit: &str, Medium { width, height, .. }: Medium) -> Option<f64> {
    let of_viewport = ["v", "dv", "lv", "sv", "cq"].iter().find_map(|it| unit.strip_prefix(it));
    Some(match of_viewport {
        Some("w" | "i") => width / 100.0,
        Some("h" | "b") => height / 100.0,
        Some("min") => width.min(height) / 100.0,
        Some("max") => width.max(height) / 100.0,
        _ => match unit.strip_prefix('r').unwrap_or(unit) {
            "em" | "ic" => FONT_SIZE,
            "ch" | "ex" => FONT_SIZE / 2.0,
            "cap" => FONT_SIZE * 2.0 / 3.0,
            "lh" => FONT_SIZE * 9.0 / 8.0,
            _ => absolute_length(&format!("1{unit}"))?.into(),
        },
    })
}

/// The same text with each dimension in `px`, so that Stylo can do its arithmetic.
fn in_pixels(text: &str, size_of: &dyn Fn(&str) -> Option<f64>, level: usize) -> Option<String> {
    let convert = |part: &Component| match &part.token {
        _ if level == DEEPEST_LEVEL => None,
        Token::Dimension { value, unit, .. } => {
            Some(format!("{}px", f64::from(*value) * size_of(&unit.to_ascii_lowercase())?))
        }
        Token::Function(name) => {
            Some(format!("{name}({})", in_pixels(part.contents, size_of, level + 1)?))
        }
        Token::ParenthesisBlock => {
            Some(format!("({})", in_pixels(part.contents, size_of, level + 1)?))
        }
        _ => Some(part.whole.to_owned()),
    };
    Some(components(text).iter().map(convert).collect::<Option<Vec<_>>>()?.join(" "))
}

fn pixels(length: &str, medium: Medium) -> Option<f64> {
    absolute_length(&in_pixels(length, &|unit| pixels_in(unit, medium), 0)?).map(f64::from)
}

/// In CSS pixels.
///
/// <https://html.spec.whatwg.org/multipage/images.html#parse-a-sizes-attribute>
pub fn source_size(sizes: &str, medium: Medium) -> f64 {
    let size_if_it_applies = |entry: &[Component]| {
        let (length, condition) = entry.split_last()?;
        let size = pixels(length.whole, medium)?;
        let is_calculated = matches!(length.token, Token::Function(_));
        let applies = condition.is_empty() || parsing::condition(condition, 0)?.evaluate(medium)?;
        (applies && (size >= 0.0 || is_calculated)).then_some(size.max(0.0))
    };
    let parts = components(sizes);
    parts.split(|it| it.token == Token::Comma).find_map(size_if_it_applies).unwrap_or(medium.width)
}
