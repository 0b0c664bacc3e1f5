//! The properties that Chromium has and Stylo lacks. Each is kept as a custom property, so that it
//! cascades, script can read it, and it can be painted.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use style::Atom;
use style::parser::Parse;
use style::properties::ComputedValues;
use style::values::specified;
use style_traits::ToCss;
use vello_cpu::peniko::Color;

use super::colours::paint_colour;
use super::stylo::{absolute_length, parser_context};
use super::syntax::components;

pub(crate) const PREFIX: &str = "--jsloop-kept-";

/// A line has a name, `inherited` or `reset`, and the initial value. After `|` come the other keywords
/// if it takes only those, or else `<color>`, `<length>` or `*`.
const TABLE: &str = include_str!("kept.txt");

/// Each with the start and the end of its longhands' names, in the order of a box's sides.
const BOX_SHORTHANDS: [&str; 2] = ["scroll-margin", "scroll-padding"];
const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];
/// Each value goes to the first longhand that takes it.
const OTHER_SHORTHANDS: [(&str, &[&str]); 3] = [
    ("-webkit-text-stroke", &["-webkit-text-stroke-width", "-webkit-text-stroke-color"]),
    ("column-rule", &["column-rule-width", "column-rule-style", "column-rule-color"]),
    ("text-emphasis", &["text-emphasis-color", "text-emphasis-style"]),
];

struct Property {
    /// That of the custom property, less its dashes.
    atom: Atom,
    is_inherited: bool,
    initial: &'static str,
    takes: &'static str,
}

static PROPERTIES: LazyLock<FxHashMap<&str, Property>> = LazyLock::new(|| {
    let property = |line: &'static str| {
        let ((name, rest), takes) =
            line.split_once(" | ").and_then(|it| Some((it.0.split_once(' ')?, it.1)))?;
        let (inheritance, initial) = rest.split_once(' ')?;
        let atom = format!("{}{name}", &PREFIX[2..]).into();
        Some((name, Property { atom, is_inherited: inheritance == "inherited", initial, takes }))
    };
    TABLE.lines().filter_map(property).collect()
});

pub(super) fn longhand_names() -> impl Iterator<Item = &'static str> {
    PROPERTIES.keys().copied()
}

/// Of a shorthand, or else the name itself. Empty if it is not kept.
pub(super) fn longhands_of(name: &str) -> Vec<String> {
    match OTHER_SHORTHANDS.iter().find(|it| it.0 == name) {
        Some((_, longhands)) => longhands.iter().map(ToString::to_string).collect(),
        None if BOX_SHORTHANDS.contains(&name) => SIDES.map(|side| format!("{name}-{side}")).into(),
        None => PROPERTIES.contains_key(name).then(|| name.to_owned()).into_iter().collect(),
    }
}

pub(crate) fn is_kept(name: &str) -> bool {
    PROPERTIES.contains_key(name)
        || BOX_SHORTHANDS.contains(&name)
        || OTHER_SHORTHANDS.iter().any(|it| it.0 == name)
}

/// For the user agent's sheet.
pub(super) fn registrations() -> String {
    let rule = |(name, property): (&&str, &Property)| match property.takes {
        // So that it can be animated.
        _ if *name == "stop-color" => format!(
            "@property {PREFIX}{name}{{syntax:'<color>';inherits:false;initial-value:black}}"
        ),
        _ => format!("@property {PREFIX}{name}{{syntax:'*';inherits:false}}"),
    };
    PROPERTIES.iter().filter(|it| !it.1.is_inherited).map(rule).collect()
}

fn parse_colour(text: &str) -> Option<style::values::computed::Color> {
    let parsed = cssparser::Parser::new(text)
        .parse_entirely(|it| specified::Color::parse(&parser_context(), it));
    parsed.ok()?.to_computed_color(None).ok()
}

fn is_wide(value: &str) -> bool {
    value.contains("var(")
        || ["inherit", "initial", "revert", "revert-layer", "unset"].contains(&value)
}

impl Property {
    fn accepts(&self, value: &str) -> bool {
        let is_length = || {
            value.starts_with(|it: char| it.is_ascii_digit() || "+-.".contains(it))
                || value.starts_with("calc(")
        };
        value == self.initial
            || is_wide(value)
            || match self.takes {
                "*" => true,
                "<color>" => parse_colour(value).is_some(),
                "<length>" => is_length() || ["thin", "medium", "thick"].contains(&value),
                keywords => value
                    .split_whitespace()
                    .all(|word| keywords.split(' ').any(|it| it.eq_ignore_ascii_case(word))),
            }
    }
}

/// The longhands that a declaration sets, with their values. Empty if it is not valid.
pub(super) fn expand(name: &str, value: &str) -> Vec<(String, String)> {
    let (longhands, value) = (longhands_of(name), value.trim());
    let words: Vec<_> = components(value).into_iter().map(|it| it.whole).collect();
    let accepts = |name: &String, value: &str| PROPERTIES[&**name].accepts(value);
    let values: Vec<&str> = match words.len() {
        0 => return Vec::new(),
        _ if longhands.len() == 1 => vec![value],
        1 if is_wide(value) && !value.contains("var(") => vec![value; longhands.len()],
        count if BOX_SHORTHANDS.contains(&name) => {
            [0, 1 % count, 2 % count.max(2) % count, [0, 1, 1, 3][count.min(4) - 1]]
                .map(|it| words[it])
                .into()
        }
        _ => {
            let mut values = vec![None; longhands.len()];
            for word in words {
                let is_free = |&it: &usize| values[it].is_none() && accepts(&longhands[it], word);
                let Some(place) = (0..longhands.len()).find(is_free) else { return Vec::new() };
                values[place] = Some(word);
            }
            longhands
                .iter()
                .zip(values)
                .map(|(name, it)| it.unwrap_or(PROPERTIES[&**name].initial))
                .collect()
        }
    };
    let is_valid = longhands.iter().zip(&values).all(|(name, value)| accepts(name, value));
    longhands
        .into_iter()
        .zip(values)
        .filter(|_| is_valid)
        .map(|(name, value)| (name, value.into()))
        .collect()
}

/// The value of a shorthand, from those of its longhands.
pub(crate) fn join(name: &str, value_of: impl Fn(&str) -> String) -> String {
    let mut values: Vec<_> = longhands_of(name).iter().map(|it| value_of(it)).collect();
    while BOX_SHORTHANDS.contains(&name)
        && values.len() > 1
        && values[values.len() - 1] == values[values.len().saturating_sub(3)]
    {
        values.pop();
    }
    if values.iter().any(String::is_empty) { String::new() } else { values.join(" ") }
}

/// `None` if nothing sets it.
pub(crate) fn declared(style: &ComputedValues, name: &str) -> Option<String> {
    let all = style.custom_properties();
    if all.inherited.is_empty() && all.non_inherited.is_empty() {
        return None;
    }
    let property = PROPERTIES.get(name)?;
    let values = if property.is_inherited { &all.inherited } else { &all.non_inherited };
    Some(values.get(&property.atom)?.to_css_string().trim().to_owned())
}

pub(crate) fn colour(style: &ComputedValues, name: &str) -> Option<Color> {
    Some(paint_colour(&parse_colour(&declared(style, name)?)?, &style.clone_color()))
}

fn in_pixels(value: &str, style: &ComputedValues) -> Option<f32> {
    let times = |unit: &str, size: f32| Some(value.strip_suffix(unit)?.parse::<f32>().ok()? * size);
    let keyword = ["thin", "medium", "thick"]
        .iter()
        .position(|it| *it == value)
        .map(|it| 2.0 * it as f32 + 1.0);
    let font_size = style.clone_font_size().computed_size().px();
    absolute_length(value).or(times("rem", 16.0)).or(times("em", font_size)).or(keyword)
}

/// Zero if it is none.
pub(crate) fn length(style: &ComputedValues, name: &str) -> f64 {
    declared(style, name).and_then(|it| in_pixels(&it, style)).unwrap_or(0.0).into()
}

/// As script is given it.
pub(crate) fn resolved(style: &ComputedValues, name: &str) -> String {
    let Some(property) = PROPERTIES.get(name) else { return join(name, |it| resolved(style, it)) };
    let value = declared(style, name).unwrap_or_else(|| property.initial.into());
    let computed = match property.takes {
        "<color>" => parse_colour(&value)
            .map(|it| it.resolve_to_absolute(&style.clone_color()).to_css_string()),
        "<length>" => in_pixels(&value, style).map(|it| format!("{it}px")),
        _ => None,
    };
    computed.unwrap_or(value)
}
