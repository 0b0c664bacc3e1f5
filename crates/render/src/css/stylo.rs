//! What Stylo can parse and answer with no document.

use std::sync::{LazyLock, Once};

use style::context::QuirksMode;
use style::parser::{Parse, ParserContext};
use style::properties::PropertyId;
use style::properties::longhands::transform;
use style::stylesheets::supports_rule::parse_condition_or_declaration;
use style::stylesheets::{CssRuleType, Origin, UrlExtraData};
use style::values::specified::Length;
use style_traits::{ParsingMode, ToCss};
use stylo_static_prefs::set_pref;
use url::Url;
use vello_cpu::kurbo::Affine;

use super::{kept, plain_transforms};

/// Specified values keep their URLs as written, so any base will do.
pub(super) static NO_BASE: LazyLock<UrlExtraData> =
    LazyLock::new(|| Url::parse("about:blank").expect("a valid URL").into());

/// Stylo's switches are global. Blitz sets most of these, but only once there is a mirror, and
/// what script may assign must not depend on that.
pub(crate) fn enable_css_features() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        set_pref!("layout.columns.enabled", true);
        set_pref!("layout.css.at-scope.enabled", true);
        set_pref!("layout.css.background-clip.border-area.enabled", true);
        set_pref!("layout.css.basic-shape-shape.enabled", true);
        set_pref!("layout.css.display-animations.enabled", true);
        set_pref!("layout.css.has-selector.enabled", true);
        set_pref!("layout.css.nth-child-of.enabled", true);
        set_pref!("layout.css.progress-function.enabled", true);
        set_pref!("layout.css.tree-counting-functions.enabled", true);
        set_pref!("layout.flexbox.balance", true);
        set_pref!("layout.grid.enabled", true);
        set_pref!("layout.unimplemented", true);
        set_pref!("layout.variable_fonts.enabled", true);
    });
}

pub(crate) fn property_id(name: &str) -> Option<PropertyId> {
    enable_css_features();
    PropertyId::parse_enabled_for_all_content(name).ok()
}

/// Custom properties aside.
pub fn is_css_property(name: &str) -> bool {
    property_id(name).is_some_and(|id| !matches!(id, PropertyId::Custom(_))) || kept::is_kept(name)
}

/// The properties that a computed style lists.
pub fn computed_property_names() -> &'static [&'static str] {
    enable_css_features();
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let of_stylo = blitz_dom::resolved_style_property_names().iter().copied();
        let of_stylo =
            of_stylo.filter(|name| !name.starts_with("-moz-") && !name.starts_with("-x-"));
        let mut all: Vec<_> = of_stylo.chain(kept::longhand_names()).collect();
        all.sort_by_key(|name| (name.starts_with('-'), *name));
        all
    });
    &NAMES
}

pub(crate) fn parser_context() -> ParserContext<'static> {
    enable_css_features();
    ParserContext::new(
        Origin::Author,
        &NO_BASE,
        Some(CssRuleType::Style),
        ParsingMode::DEFAULT,
        QuirksMode::NoQuirks,
        Default::default(),
        None,
        None,
        Default::default(),
    )
}

/// The sixteen numbers of a list of transform functions, column by column.
pub fn parse_transform(text: &str) -> Option<[f64; 16]> {
    let list = cssparser::Parser::new(text)
        .parse_entirely(|it| transform::parse(&parser_context(), it))
        .ok()?;
    Some(list.to_transform_3d_matrix_f64(None).ok()?.0.to_array())
}

pub(crate) fn parse_2d_transform(text: &str) -> Option<Affine> {
    if let Some(plain) = plain_transforms::matrix(text) {
        return Some(plain);
    }
    match parse_transform(text)? {
        [a, b, 0.0, 0.0, c, d, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, e, f, 0.0, 1.0] => {
            Some(Affine::new([a, b, c, d, e, f]))
        }
        _ => None,
    }
}

fn parse_length(text: &str) -> Option<Length> {
    cssparser::Parser::new(text).parse_entirely(|it| Length::parse(&parser_context(), it)).ok()
}

pub(super) fn serialize_length(text: &str) -> Option<String> {
    Some(parse_length(text)?.to_css_string())
}

/// In CSS pixels.
pub(super) fn absolute_length(text: &str) -> Option<f32> {
    parse_length(text)?.to_computed_pixel_length_without_context().ok()
}

/// Takes a condition of `@supports`, or a declaration.
pub(super) fn supports(condition: &str) -> bool {
    let parsed = cssparser::Parser::new(condition).parse_entirely(parse_condition_or_declaration);
    parsed.is_ok_and(|it| it.eval(&parser_context()))
}
