//! The value that an animation element gives its attribute at one moment.
//!
//! <https://svgwg.org/specs/animations/#ValueAttributes>

use std::fmt::Write;

use jsloop_dom::{Dom, NodeId};
use style::bezier::Bezier;
use vello_cpu::kurbo::{Affine, BezPath};

use super::Override;
use super::timing::Progress;
use crate::canvas::along_path;
use crate::layout::resolved_values::resolved_value_of_box;
use crate::mirror::Mirror;
use crate::svg::linked;

/// Numbers, with the text around them.
#[derive(Clone)]
struct Value {
    numbers: Vec<f64>,
    /// What comes before each number, and what comes after the last.
    between: Vec<String>,
    is_colour: bool,
}

impl Value {
    fn parse(text: &str) -> Self {
        let text = text.trim();
        if let Ok(svgtypes::Color { red, green, blue, alpha }) = text.parse() {
            return Self {
                numbers: [red, green, blue, alpha].map(f64::from).into(),
                between: Vec::new(),
                is_colour: true,
            };
        }
        let (mut value, mut rest) =
            (Self { numbers: Vec::new(), between: vec![String::new()], is_colour: false }, text);
        while let Some(first) = rest.chars().next() {
            match leading_number(rest).filter(|_| !text.contains(['#', '('])) {
                Some((number, length)) => {
                    value.numbers.push(number);
                    value.between.push(String::new());
                    rest = &rest[length..];
                }
                None => {
                    value.between.last_mut().into_iter().for_each(|it| it.push(first));
                    rest = &rest[first.len_utf8()..];
                }
            }
        }
        value
    }

    fn text(&self) -> String {
        if self.is_colour {
            return self
                .numbers
                .iter()
                .fold("#".into(), |all, it| format!("{all}{:02x}", it.round() as u8));
        }
        let mut text = self.between[0].clone();
        for (number, after) in self.numbers.iter().zip(&self.between[1..]) {
            _ = write!(text, "{number}{}", if after.is_empty() { " " } else { after });
        }
        text.trim_end().into()
    }

    /// `None` unless they have numbers that match. The text is the other's.
    fn combined(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Option<Self> {
        let is_like =
            self.numbers.len() == other.numbers.len() && self.is_colour == other.is_colour;
        let numbers =
            self.numbers.iter().zip(&other.numbers).map(|(&own, &other)| combine(own, other));
        (is_like && !self.numbers.is_empty())
            .then(|| Self { numbers: numbers.collect(), ..other.clone() })
    }

    fn plus(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a + b).unwrap_or_else(|| other.clone())
    }

    fn distance(&self, other: &Self) -> f64 {
        self.combined(other, |a, b| (a - b).powi(2))
            .map_or(1.0, |it| it.numbers.iter().sum::<f64>().sqrt())
    }
}

/// With its length.
fn leading_number(text: &str) -> Option<(f64, usize)> {
    let most =
        text.find(|it: char| !it.is_ascii_digit() && !"+-.eE".contains(it)).unwrap_or(text.len());
    (1..=most.min(32)).rev().find_map(|length| Some((text[..length].parse().ok()?, length)))
}

struct Animation<'a> {
    dom: &'a Dom,
    node: NodeId,
    progress: Progress,
}

impl Animation<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        self.dom.attribute(self.node, name).map(str::trim)
    }

    fn list(&self, name: &str) -> Option<Vec<&str>> {
        Some(self.get(name)?.split(';').map(str::trim).filter(|it| !it.is_empty()).collect())
    }

    fn is_additive(&self) -> bool {
        let has_only_by = self.get("by").is_some()
            && ["from", "to", "values"].iter().all(|it| self.get(it).is_none());
        has_only_by || self.get("additive") == Some("sum")
    }

    /// `None` if it has none that can be used.
    fn key_values(&self, underlying: &Value, parse: impl Fn(&str) -> Value) -> Option<Vec<Value>> {
        let given = |name| self.get(name).map(&parse);
        if let Some(values) = self.list("values") {
            return Some(values.into_iter().map(parse).collect())
                .filter(|it: &Vec<_>| !it.is_empty());
        }
        Some(match (given("from"), given("to"), given("by")) {
            (from, Some(to), _) => vec![from.unwrap_or_else(|| underlying.clone()), to],
            (Some(from), None, Some(by)) => vec![from.clone(), from.plus(&by)],
            (None, None, Some(by)) => vec![by.combined(&by, |_, _| 0.0)?, by],
            _ => return None,
        })
    }

    /// <https://svgwg.org/specs/animations/#CalcModeAttribute>
    fn value(&self, values: &[Value], usual_mode: &str) -> Option<Value> {
        let Progress { iteration, fraction } = self.progress;
        let can_glide = values.windows(2).all(|it| it[0].combined(&it[1], f64::min).is_some());
        let mode = if can_glide && values.len() > 1 {
            self.get("calcMode").unwrap_or(usual_mode)
        } else {
            "discrete"
        };
        let steps = if mode == "discrete" { values.len() } else { values.len() - 1 } as f64;
        let times: Vec<f64> = match self.list("keyTimes") {
            _ if mode == "paced" => {
                let sums = values.windows(2).scan(0.0, |sum, it| {
                    Some(*{
                        *sum += it[0].distance(&it[1]);
                        sum
                    })
                });
                let sums: Vec<_> = [0.0].into_iter().chain(sums).collect();
                sums.iter().map(|it| it / sums[sums.len() - 1].max(f64::MIN_POSITIVE)).collect()
            }
            Some(times) => times.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?,
            None => (0..values.len()).map(|it| it as f64 / steps).collect(),
        };
        let index = (times.len() == values.len())
            .then(|| times.partition_point(|&it| it <= fraction).saturating_sub(1))?;
        let value = match values.get(index + 1).filter(|_| mode != "discrete") {
            None => values[index].clone(),
            Some(next) => {
                let share = (fraction - times[index]) / (times[index + 1] - times[index]);
                let share = if mode == "spline" { self.eased(index, share)? } else { share };
                values[index].combined(next, |from, to| from + (to - from) * share)?
            }
        };
        let last = values.last().filter(|_| self.get("accumulate") == Some("sum"));
        Some(
            last.and_then(|it| it.combined(&value, |last, own| last * iteration + own))
                .unwrap_or(value),
        )
    }

    fn eased(&self, index: usize, share: f64) -> Option<f64> {
        let &[x1, y1, x2, y2] = &Value::parse(self.list("keySplines")?.get(index)?).numbers[..]
        else {
            return None;
        };
        Some(Bezier::calculate_bezier_output(
            share, 1e-6, x1 as f32, y1 as f32, x2 as f32, y2 as f32,
        ))
    }

    /// <https://svgwg.org/specs/animations/#AnimateTransformElement>
    fn transform(&self) -> Option<Affine> {
        let kind = self.get("type").unwrap_or("translate");
        let parse = |text: &str| {
            let mut value = Value::parse(text);
            let missing =
                if kind == "scale" { value.numbers.first().copied().unwrap_or(1.0) } else { 0.0 };
            value.numbers.resize(3, missing);
            value
        };
        let &[first, second, third] =
            &self.value(&self.key_values(&parse(""), parse)?, "linear")?.numbers[..]
        else {
            return None;
        };
        Some(match kind {
            "scale" => Affine::scale_non_uniform(first, second),
            "rotate" => Affine::rotate_about(first.to_radians(), (second, third)),
            "skewX" => Affine::skew(first.to_radians().tan(), 0.0),
            "skewY" => Affine::skew(0.0, first.to_radians().tan()),
            _ => Affine::translate((first, second)),
        })
    }

    /// <https://svgwg.org/specs/animations/#AnimateMotionElement>
    fn motion(&self) -> Option<Affine> {
        let dom = self.dom;
        let followed = dom
            .flat_children(self.node)
            .into_iter()
            .find_map(|it| dom.attribute(linked(dom, it)?, "d"));
        let data = followed.or(self.get("path")).map(Into::into).or_else(|| {
            let points = self.key_values(&Value::parse("0 0"), Value::parse)?;
            Some(format!("M{}", points.iter().map(Value::text).collect::<Vec<_>>().join("L")))
        })?;
        let path = BezPath::from_svg(&data).ok()?;
        let share = match self.list("keyPoints") {
            Some(points) => {
                self.value(&points.into_iter().map(Value::parse).collect::<Vec<_>>(), "linear")?
            }
            None => self.value(&["0", "1"].map(Value::parse), "paced")?,
        };
        let distance = share.numbers.first()? * along_path(&path, 0.0).1;
        let [before, at, after] = [-0.01, 0.0, 0.01].map(|it| along_path(&path, distance + it).0);
        let angle = match self.get("rotate") {
            Some("auto") => (after - before).atan2(),
            Some("auto-reverse") => (before - after).atan2(),
            given => given.and_then(|it| it.parse().ok()).map_or(0.0, f64::to_radians),
        };
        Some(Affine::rotate(angle).then_translate(at.to_vec2()))
    }
}

/// Puts an animation's value on top of those of the animations below it.
pub(super) fn apply(
    dom: &Dom,
    mirror: &Mirror,
    (node, target): (NodeId, NodeId),
    progress: Progress,
    onto: &mut Override,
) -> Option<()> {
    let animation = Animation { dom, node, progress };
    let tag = &*dom.element(node)?.name.local;
    if tag == "animateMotion" {
        let below = onto.motion.filter(|_| animation.is_additive()).unwrap_or_default();
        return onto.motion.replace(below * animation.motion()?).map(drop);
    }
    let name = animation.get("attributeName")?.trim_start_matches("xlink:");
    let is_plain = name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
        && name.starts_with(char::is_alphabetic);
    let written = onto.attributes.get(name).map(String::as_str).or(dom.attribute(target, name));
    if tag == "animateTransform" {
        let written = written.and_then(|it| it.parse().ok());
        let written =
            written.map(|svgtypes::Transform { a, b, c, d, e, f }| Affine::new([a, b, c, d, e, f]));
        let below = onto.transform.filter(|_| name == "transform").or(written);
        let whole = below.filter(|_| animation.is_additive()).unwrap_or_default()
            * animation.transform()?;
        let [a, b, c, d, e, f] = whole.as_coeffs();
        match name {
            "transform" => onto.transform = Some(whole),
            _ if is_plain => {
                _ = onto.attributes.insert(name.into(), format!("matrix({a} {b} {c} {d} {e} {f})"))
            }
            _ => {}
        }
        return Some(());
    }
    let computed = || mirror.counterpart(target).map(|id| resolved_value_of_box(mirror, id, name));
    let underlying =
        written.map(Into::into).or_else(computed).filter(|it| !it.is_empty() && it != "auto");
    let underlying = Value::parse(underlying.as_deref().unwrap_or("0"));
    let text = match tag {
        "set" => animation.get("to")?.into(),
        _ => {
            let value =
                animation.value(&animation.key_values(&underlying, Value::parse)?, "linear")?;
            if animation.is_additive() { underlying.plus(&value) } else { value }.text()
        }
    };
    is_plain.then(|| _ = onto.attributes.insert(name.into(), text))
}
