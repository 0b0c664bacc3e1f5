//! Stylo drops the CSS that it does not know, and leaves no trace of it. So beside each such
//! declaration goes a marker: a custom property that is not inherited. The cascade then takes it to
//! just those elements that the declaration would have reached.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use style::properties::ComputedValues;

use super::stylo::is_css_property;
use super::syntax::{Item, items, mentions};
use super::unsupported::{CONTAINER_QUERIES, FEATURES, Feature, Notice, Syntax};

/// It is followed by an index into [`FEATURES`].
const PREFIX: &str = "jsloop-lacks-";

static BY_PROPERTY: LazyLock<FxHashMap<&str, Vec<usize>>> = LazyLock::new(|| {
    let mut all = FxHashMap::<_, Vec<_>>::default();
    for (index, feature) in FEATURES.iter().enumerate() {
        for property in feature.syntax.properties().split_whitespace() {
            all.entry(property).or_default().push(index);
        }
    }
    all
});

/// For the user agent's sheet.
pub(super) fn registrations() -> String {
    let rule = |index| format!("@property --{PREFIX}{index} {{ syntax: '*'; inherits: false }}");
    (0..FEATURES.len()).map(rule).collect()
}

fn features_of(property: &str) -> &'static [usize] {
    let property = property.trim_ascii();
    let found = match property.bytes().any(|it| it.is_ascii_uppercase()) {
        true => BY_PROPERTY.get(&*property.to_ascii_lowercase()),
        false => BY_PROPERTY.get(property),
    };
    found.map_or(&[], Vec::as_slice)
}

fn has_container_unit(css: &str) -> bool {
    let is_unit = |it: &[u8]| it[0].is_ascii_digit() && it[1..].eq_ignore_ascii_case(b"cq");
    css.as_bytes().windows(3).any(is_unit)
}

/// The markers that go with one declaration. Each begins with a semicolon and ends with one.
pub(super) fn for_declaration(declaration: &str) -> String {
    let (property, value) = declaration.split_once(':').unwrap_or_default();
    let mut markers = String::new();
    for &index in features_of(property) {
        if FEATURES[index].syntax.needs_marker(value) {
            _ = write!(markers, ";--{PREFIX}{index}:{value};");
        }
    }
    if has_container_unit(value) && !mentions(value, "url(") && !property.starts_with("--") {
        markers += &for_at_rule(CONTAINER_QUERIES).unwrap_or_default();
    }
    markers
}

/// The notice for a declaration that script has tried to make, of a property that Stylo does not know.
pub fn notice_for_property(name: &str, value: &str) -> Option<&'static str> {
    let mut features = features_of(name).iter().map(|&index| &FEATURES[index]);
    let is_used = |it: &&Feature| it.syntax.needs_marker(value) && it.syntax.is_used_by(value);
    features.find(is_used).filter(|_| !is_css_property(name)).map(|it| it.notice)
}

/// The declarations that have markers and that Stylo drops whatever their values.
pub(super) fn dropped_declarations(css: &str) -> Vec<&str> {
    let is_dropped = |declaration: &str| {
        let name = declaration.split(':').next().unwrap_or_default().trim();
        !features_of(name).is_empty() && !is_css_property(name)
    };
    if !css.split(';').any(is_dropped) {
        return Vec::new();
    }
    items(css).into_iter().map(|it| it.prelude.trim()).filter(|it| is_dropped(it)).collect()
}

/// Takes the text of a `style` attribute.
pub(crate) fn with_markers(css: &str) -> Cow<'_, str> {
    let mut properties = css.split(';').filter_map(|it| it.split_once(':')).map(|it| it.0);
    if properties.all(|it| features_of(it).is_empty()) && !has_container_unit(css) {
        return css.into();
    }
    let markers: String = items(css).iter().map(|it| for_declaration(it.prelude)).collect();
    (markers + css).into()
}

fn marker_where(test: impl Fn(&Syntax) -> bool) -> Option<String> {
    let index = FEATURES.iter().position(|it| test(&it.syntax))?;
    Some(format!(";--{PREFIX}{index}:1;"))
}

/// The marker for all that is in an at-rule, if Stylo does not apply it.
pub(super) fn for_at_rule(prelude: &str) -> Option<String> {
    marker_where(|it| matches!(it, Syntax::AtRule(name) if prelude.starts_with(name)))
}

pub(super) fn split_selectors(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |it: char| {
        depth += i32::from(matches!(it, '(' | '[')) - i32::from(matches!(it, ')' | ']'));
        it == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim)
}

/// For each pseudo-element of a rule that is not made: its element's selector, and a marker.
pub(super) fn for_pseudo_elements(selectors: &str, block: &str) -> Vec<(String, String)> {
    if !selectors.contains("::") && !selectors.contains(":first-l") {
        return Vec::new();
    }
    let with_marker = |selector: &str| {
        let (element, pseudo) = selector.split_once("::").or_else(|| selector.rsplit_once(':'))?;
        let name = pseudo.split([':', '(']).next()?.to_ascii_lowercase();
        let marker = marker_where(|it| match it {
            Syntax::PseudoElements(names) => names.split(' ').any(|it| it == name),
            _ => false,
        })?;
        let is_bare = element.is_empty() || element.ends_with([' ', '>', '+', '~']);
        Some((format!("{element}{}", if is_bare { "*" } else { "" }), marker))
    };
    let marked: Vec<_> = split_selectors(selectors).filter_map(with_marker).collect();
    let is_reset = || split_selectors(selectors).any(|it| it == "*");
    let has_effect = || items(block).iter().any(|it: &Item| !it.prelude.starts_with("--"));
    if marked.is_empty() || is_reset() || !has_effect() { Vec::new() } else { marked }
}

pub(crate) fn features_asked_for(style: &ComputedValues) -> impl Iterator<Item = &'static Feature> {
    style.custom_properties().non_inherited.iter().filter_map(|(name, value)| {
        let feature = FEATURES.get(name.strip_prefix(PREFIX)?.parse::<usize>().ok()?)?;
        feature.syntax.is_used_by(&value.as_ref()?.as_universal()?.css).then_some(feature)
    })
}

/// The notice for rules that should have applied, and may have set any property.
pub(crate) fn lost_rules(style: &ComputedValues) -> Option<Notice> {
    let is_query = |it: &&Feature| matches!(it.syntax, Syntax::AtRule(CONTAINER_QUERIES));
    features_asked_for(style).find(is_query).map(|it| it.notice)
}
