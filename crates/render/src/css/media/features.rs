//! Chromium's features, with the values that they have on a desktop whose user has changed no setting.
//!
//! <https://drafts.csswg.org/mediaqueries-5/#media-descriptor-table>

use std::fmt::{self, Display, Formatter};

use cssparser::Token;

use super::Medium;
use super::preferences::preferred_keyword;
use super::values::{Unit, Value};
use crate::css::syntax::Component;

/// For Stylo.
const TRUE: &str = "(min-width: 0px)";
const FALSE: &str = "(max-width: -1px)";

/// Each with its keywords. The first holds, unless the user prefers another.
const KEYWORDS: [(&str, &str); 17] = [
    ("any-hover", "hover none"),
    ("any-pointer", "fine coarse none"),
    ("color-gamut", "srgb p3 rec2020"),
    ("device-posture", "continuous folded"),
    (
        "display-mode",
        "browser fullscreen minimal-ui picture-in-picture standalone tabbed unframed \
         window-controls-overlay",
    ),
    ("dynamic-range", "standard high"),
    ("forced-colors", "none active"),
    ("hover", "hover none"),
    ("overflow-block", "scroll none paged"),
    ("overflow-inline", "scroll none"),
    ("pointer", "fine coarse none"),
    ("prefers-color-scheme", "light dark"),
    ("prefers-contrast", "no-preference custom less more"),
    ("prefers-reduced-motion", "no-preference reduce"),
    ("prefers-reduced-transparency", "no-preference reduce"),
    ("scripting", "enabled initial-only none"),
    ("update", "fast none slow"),
];

pub(super) fn keyword_of(feature: &str, keyword: &str) -> Option<&'static str> {
    KEYWORDS.iter().find(|it| it.0 == feature)?.1.split_ascii_whitespace().find(|it| *it == keyword)
}

#[derive(Clone, Copy)]
enum Feature {
    /// With the one that holds, if any does.
    Keywords(&'static str, Option<&'static str>),
    Orientation,
    Constant(Unit, f64),
    Width,
    Height,
    AspectRatio,
    Resolution(Unit),
}

impl Feature {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "width" | "device-width" => Self::Width,
            "height" | "device-height" => Self::Height,
            "aspect-ratio" | "device-aspect-ratio" => Self::AspectRatio,
            "resolution" => Self::Resolution(Unit::Resolution),
            "-webkit-device-pixel-ratio" => Self::Resolution(Unit::Number),
            "orientation" => Self::Orientation,
            "scan" => Self::Keywords("interlace progressive", None),
            "color" => Self::Constant(Unit::Integer, 8.0),
            "color-index" | "monochrome" => Self::Constant(Unit::Integer, 0.0),
            "grid" => Self::Constant(Unit::Bit, 0.0),
            "-webkit-transform-3d" => Self::Constant(Unit::Number, 1.0),
            "horizontal-viewport-segments" | "vertical-viewport-segments" => {
                Self::Constant(Unit::Integer, 1.0)
            }
            _ => {
                let (_, keywords) = KEYWORDS.iter().find(|it| it.0 == name)?;
                Self::Keywords(keywords, preferred_keyword(name).or(keywords.split(' ').next()))
            }
        })
    }

    fn unit(self) -> Unit {
        match self {
            Self::Keywords(keywords, _) => Unit::Keyword(keywords),
            Self::Orientation => Unit::Keyword("landscape portrait"),
            Self::Constant(unit, _) | Self::Resolution(unit) => unit,
            Self::Width | Self::Height => Unit::Length,
            Self::AspectRatio => Unit::Ratio,
        }
    }

    fn is_range(self) -> bool {
        !matches!(
            self,
            Self::Keywords(..) | Self::Orientation | Self::Constant(Unit::Bit | Unit::Number, _)
        )
    }

    /// Whether its own value stands in this relation to the given one.
    fn compares(self, relation: &str, given: &Value, medium: Medium) -> bool {
        let (number, divisor) = given.numbers(medium);
        let is_upright = medium.height >= medium.width;
        // Chromium allows for rounding.
        let (excess, tolerance) = match self {
            Self::Keywords(_, own) => return own == Some(given.text.as_str()),
            Self::Orientation => return (given.text == "portrait") == is_upright,
            Self::Constant(_, own) => (own - number, 0.0),
            Self::Width => (medium.width - number, 1.0 / 64.0),
            Self::Height => (medium.height - number, 1.0 / 64.0),
            Self::AspectRatio => (medium.width * divisor - medium.height * number, 1.0 / 64.0),
            Self::Resolution(_) => (medium.scale - number, 0.0005),
        };
        match relation {
            "<" => excess < 0.0,
            "<=" => excess <= tolerance,
            ">" => excess > 0.0,
            ">=" => excess >= -tolerance,
            _ => excess.abs() <= tolerance,
        }
    }
}

/// What is asked of one feature.
pub(super) struct Test {
    feature: Feature,
    /// Each is read with the feature on its left. A test with none asks whether it is on.
    comparisons: Vec<(&'static str, Value)>,
    /// Without its brackets.
    text: String,
}

fn mirrored(relation: &'static str) -> &'static str {
    match relation {
        "<" => ">",
        "<=" => ">=",
        ">" => "<",
        ">=" => "<=",
        same => same,
    }
}

/// The operands, and the relations between them.
fn split_range<'a, 'b>(
    mut parts: &'a [Component<'b>],
) -> (Vec<&'a [Component<'b>]>, Vec<&'static str>) {
    let (mut operands, mut relations) = (Vec::new(), Vec::new());
    let is_sign = |it: &Component| matches!(it.token, Token::Delim('<' | '>' | '='));
    while let Some(at) = parts.iter().position(is_sign) {
        let is_inclusive = parts.get(at + 1).is_some_and(|it| it.whole == "=" && !it.follows_space);
        let relation = match (parts[at].whole, is_inclusive) {
            ("<", false) => "<",
            ("<", true) => "<=",
            (">", false) => ">",
            (">", true) => ">=",
            _ => "=",
        };
        operands.push(&parts[..at]);
        relations.push(relation);
        parts = &parts[at + relation.len()..];
    }
    operands.push(parts);
    (operands, relations)
}

impl Test {
    /// `None` if the feature is unknown, or cannot have that value.
    pub(super) fn parse(parts: &[Component]) -> Option<Self> {
        match parts {
            [name] => {
                let text = name.keyword()?;
                Some(Self { feature: Feature::named(&text)?, comparisons: Vec::new(), text })
            }
            [name, colon, value @ ..] if colon.token == Token::Colon => {
                Self::plain(&name.keyword()?, value)
            }
            _ => Self::range(parts),
        }
    }

    /// <https://drafts.csswg.org/mediaqueries-5/#mq-min-max>
    fn plain(name: &str, value: &[Component]) -> Option<Self> {
        let (vendor, rest) =
            name.strip_prefix("-webkit-").map_or(("", name), |it| ("-webkit-", it));
        let (relation, bare) = match rest.split_once('-') {
            Some(("min", bare)) => (">=", bare),
            Some(("max", bare)) => ("<=", bare),
            _ => ("=", rest),
        };
        let feature = Feature::named(&format!("{vendor}{bare}"))?;
        let takes_prefix =
            feature.is_range() && !bare.ends_with("segments") && !bare.starts_with('-');
        let value =
            Value::parse(value, feature.unit()).filter(|_| relation == "=" || takes_prefix)?;
        let text = format!("{name}: {}", value.text);
        Some(Self { feature, comparisons: vec![(relation, value)], text })
    }

    /// <https://drafts.csswg.org/mediaqueries-5/#mq-range-context>
    fn range(parts: &[Component]) -> Option<Self> {
        let (operands, relations) = split_range(parts);
        let named = |index: usize| {
            let [name] = operands.get(index)? else { return None };
            let name = name.keyword()?;
            Some((index, Feature::named(&name).filter(|it| it.is_range())?, name))
        };
        let (place, feature, mut text) = named(0).or_else(|| named(1))?;
        let is_well_formed = match relations[..] {
            [_] => true,
            [left, right] => place == 1 && left != "=" && left[..1] == right[..1],
            _ => false,
        };
        if !is_well_formed {
            return None;
        }
        let mut comparisons = Vec::new();
        if place == 1 {
            let value = Value::parse(operands[0], feature.unit())?;
            text = format!("{} {} {text}", value.text, relations[0]);
            comparisons.push((mirrored(relations[0]), value));
        }
        if let Some(&relation) = relations.get(place) {
            let value = Value::parse(operands[place + 1], feature.unit())?;
            text = format!("{text} {relation} {}", value.text);
            comparisons.push((relation, value));
        }
        Some(Self { feature, comparisons, text })
    }

    pub(super) fn holds(&self, medium: Medium) -> bool {
        let compares = |it: &(&str, Value)| self.feature.compares(it.0, &it.1, medium);
        match self.feature {
            _ if !self.comparisons.is_empty() => self.comparisons.iter().all(compares),
            Feature::Keywords(_, own) => !matches!(own, None | Some("none" | "no-preference")),
            Feature::Constant(_, own) => own != 0.0,
            _ => true,
        }
    }

    /// Stylo is left with what a resize can change.
    pub(super) fn for_stylo(&self) -> String {
        const ANY: Medium = Medium { width: 1.0, height: 1.0, scale: 1.0 };
        let varying = |(relation, value): &(&str, Value)| {
            let text = &value.text;
            Some(match self.feature {
                Feature::Keywords(..) | Feature::Constant(..) => return None,
                Feature::Orientation => format!("(orientation: {text})"),
                Feature::Width => length_for_stylo("width", relation, text),
                Feature::Height => length_for_stylo("height", relation, text),
                Feature::AspectRatio => format!("(aspect-ratio {relation} {text})"),
                Feature::Resolution(_) => {
                    format!("(resolution {relation} {:.3}dppx)", value.numbers(ANY).0.max(0.0))
                }
            })
        };
        let tests: Vec<_> = self.comparisons.iter().filter_map(varying).collect();
        match tests.is_empty() {
            true => if self.holds(ANY) { TRUE } else { FALSE }.to_owned(),
            false => format!("({})", tests.join(" and ")),
        }
    }
}

/// With Chromium's allowance for rounding.
fn length_for_stylo(name: &str, relation: &str, length: &str) -> String {
    let length = if length == "0" { "0px" } else { length };
    let at_least = format!("({name} >= calc({length} - 1px / 64))");
    let at_most = format!("({name} <= calc({length} + 1px / 64))");
    match relation {
        ">=" => at_least,
        "<=" => at_most,
        "=" => format!("{at_least} and {at_most}"),
        _ => format!("({name} {relation} {length})"),
    }
}

impl Display for Test {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "({})", self.text)
    }
}
