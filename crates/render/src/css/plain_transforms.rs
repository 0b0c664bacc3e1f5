//! The transforms that script gives to many boxes in each frame, read without Stylo's parser. They have
//! only the common functions, with plain numbers in the usual units.

use style_traits::{CssWriter, ToCss};
use vello_cpu::kurbo::Affine;

/// One function of the list.
struct Step<'a> {
    name: &'a str,
    /// Each with its unit.
    arguments: [Option<(f32, &'static str)>; 3],
}

fn argument(text: &str, units: &[&'static str]) -> Option<(f32, &'static str)> {
    let text = text.trim_ascii();
    if text == "0" {
        return Some((0.0, units[0]));
    }
    let (digits, unit) = units.iter().find_map(|&unit| Some((text.strip_suffix(unit)?, unit)))?;
    // Rust also takes `1.` and `inf`.
    let is_css = digits.ends_with(|it: char| it.is_ascii_digit());
    let number = digits.parse::<f64>().ok().filter(|_| is_css)? as f32;
    number.is_finite().then_some((number, unit))
}

/// Rounded as in Stylo, so that a box is in the same place after the next layout.
fn degrees((angle, unit): (f32, &str)) -> f32 {
    if unit == "rad" { angle * (180.0 / std::f32::consts::PI) } else { angle }
}

impl<'a> Step<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (name, within) = text.trim_ascii_start().strip_suffix(')')?.split_once('(')?;
        let (units, counts): (&[_], _) = match name {
            "translate" => (&["px"], 1..=2),
            "translateX" | "translateY" => (&["px"], 1..=1),
            "translate3d" => (&["px"], 3..=3),
            "scale" => (&[""], 1..=2),
            "scaleX" | "scaleY" => (&[""], 1..=1),
            "rotate" => (&["deg", "rad"], 1..=1),
            _ => return None,
        };
        let mut arguments = [None; 3];
        for (index, text) in within.split(',').enumerate() {
            *arguments.get_mut(index)? = Some(argument(text, units)?);
        }
        counts.contains(&arguments.iter().flatten().count()).then_some(Self { name, arguments })
    }

    /// `None` if it leaves the plane.
    fn matrix(&self) -> Option<Affine> {
        let [first, second, third] = self.arguments.map(|it| it.map(|it| f64::from(it.0)));
        let first = first.filter(|_| third.is_none_or(|depth| depth == 0.0))?;
        Some(match self.name {
            "translateY" => Affine::translate((0.0, first)),
            "scale" => Affine::scale_non_uniform(first, second.unwrap_or(first)),
            "scaleX" => Affine::scale_non_uniform(first, 1.0),
            "scaleY" => Affine::scale_non_uniform(1.0, first),
            "rotate" => Affine::rotate(f64::from(degrees(self.arguments[0]?)).to_radians()),
            _ => Affine::translate((first, second.unwrap_or_default())),
        })
    }

    fn write(&self, text: &mut String) {
        text.extend([self.name, "("]);
        for (index, (number, unit)) in self.arguments.iter().flatten().enumerate() {
            text.push_str(if index == 0 { "" } else { ", " });
            let _ = number.to_css(&mut CssWriter::new(text));
            text.push_str(unit);
        }
        text.push(')');
    }
}

/// With a `None` for whatever is not plain, or for the whole if there is nothing.
fn steps(text: &str) -> impl Iterator<Item = Option<Step<'_>>> {
    let text = text.trim_ascii();
    text.split_inclusive(')').map(Step::parse).chain(text.is_empty().then_some(None))
}

/// As `element.style` gives it back. `None` unless it is plain.
pub(super) fn serialize(value: &str) -> Option<String> {
    steps(value).try_fold(String::with_capacity(value.len()), |mut text, step| {
        text.push_str(if text.is_empty() { "" } else { " " });
        step?.write(&mut text);
        Some(text)
    })
}

/// `None` unless it is plain and flat.
pub(super) fn matrix(value: &str) -> Option<Affine> {
    steps(value).try_fold(Affine::IDENTITY, |outer, step| Some(outer * step?.matrix()?))
}

#[cfg(test)]
mod tests {
    use super::{matrix, serialize};
    use crate::css::inline_style::InlineStyle;
    use crate::css::stylo::parse_transform;

    fn random_value(random: &mut fastrand::Rng) -> String {
        let pick = |random: &mut fastrand::Rng, all: &'static str| {
            let all: Vec<_> = all.split('|').collect();
            all[random.usize(..all.len())]
        };
        let mut value = String::new();
        for _ in 0..random.usize(0..4) {
            let name = pick(
                random,
                "translate|translateX|translateY|translate3d|scale|scaleX|scaleY|rotate|skew|SCALE",
            );
            let usual = match name {
                "rotate" | "skew" => "deg|deg|deg|rad|rad|turn|",
                _ if name.starts_with('t') => "px|px|px|px|px|px|px|px|%||PX| px",
                _ => "|||||||||%|px",
            };
            let count = if name.ends_with('d') { 3 } else { 1 } + usize::from(random.u8(..3) == 0);
            let argument = |_| {
                let number = match random.u8(..4) {
                    0 => {
                        pick(random, "0|0|-0|1|+2|.5|-.5|1.|1e2|1e-7|1e99|inf|007||1234567").into()
                    }
                    1 => random.i32(-999..999).to_string(),
                    _ => ((random.f64() - 0.5) * 10_f64.powi(random.i32(-3..5))).to_string(),
                };
                number + pick(random, usual)
            };
            let arguments: Vec<_> = (0..count).map(argument).collect();
            let arguments = arguments.join(pick(random, ",|, | ,\n"));
            value += &format!("{name}({arguments}){}", pick(random, " | | ||  |,"));
        }
        value
    }

    #[test]
    fn only_the_time_differs_from_stylo() {
        let (random, mut plain) = (&mut fastrand::Rng::with_seed(1), 0);
        for value in (0..50_000).map(|_| random_value(random)) {
            let Some(text) = serialize(&value) else { continue };
            plain += 1;
            assert_eq!(text, InlineStyle::parse(&format!("transform:{value}")).get("transform"));
            let Some(ours) = matrix(&value).map(|it| it.as_coeffs()) else { continue };
            let all = parse_transform(&value).unwrap();
            let theirs = [0, 1, 4, 5, 12, 13].map(|index| all[index]);
            let tolerance = 1e-6 * theirs.iter().fold(1.0, |largest, it| it.abs().max(largest));
            assert!(ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= tolerance), "{value}");
        }
        assert!(plain > 3000, "{plain}");
    }
}
