//! The declarations of a `style` attribute, parsed and serialised by Stylo with no document.
//!
//! <https://drafts.csswg.org/cssom/#css-declaration-blocks>

use std::sync::{LazyLock, Once};

use style::context::QuirksMode;
use style::device::Device;
use style::media_queries::MediaList;
use style::parser::ParserContext;
use style::properties::declaration_block::{Importance, parse_style_attribute};
use style::properties::{
    PropertyDeclarationBlock, PropertyId, SourcePropertyDeclaration,
    SourcePropertyDeclarationUpdate, parse_one_declaration_into,
};
use style::stylesheets::{CssRuleType, CustomMediaEvaluator, Origin, UrlExtraData};
use style_traits::{ParsingMode, ToCss};
use stylo_static_prefs::set_pref;
use url::Url;

/// Specified values keep their URLs as written, so any base will do.
static NO_BASE: LazyLock<UrlExtraData> =
    LazyLock::new(|| Url::parse("about:blank").expect("a valid URL").into());

/// Stylo's switches are global. Blitz sets most of these, but only once there is a mirror, and
/// what script may assign must not depend on that.
pub(crate) fn enable_css_features() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        set_pref!("layout.columns.enabled", true);
        set_pref!("layout.css.basic-shape-shape.enabled", true);
        set_pref!("layout.css.progress-function.enabled", true);
        set_pref!("layout.css.tree-counting-functions.enabled", true);
        set_pref!("layout.flexbox.balance", true);
        set_pref!("layout.grid.enabled", true);
        set_pref!("layout.unimplemented", true);
        set_pref!("layout.variable_fonts.enabled", true);
    });
}

fn property(name: &str) -> Option<PropertyId> {
    enable_css_features();
    PropertyId::parse_enabled_for_all_content(name).ok()
}

/// Custom properties aside.
pub fn is_css_property(name: &str) -> bool {
    property(name).is_some_and(|id| !matches!(id, PropertyId::Custom(_)))
}

/// The properties that a computed style lists.
pub fn computed_property_names() -> &'static [&'static str] {
    enable_css_features();
    blitz_dom::resolved_style_property_names()
}

/// The sixteen numbers of a list of transform functions, column by column.
pub fn parse_transform(text: &str) -> Option<[f64; 16]> {
    enable_css_features();
    blitz_dom::parse_transform_matrix(text).map(|it| it.0)
}

pub(crate) fn match_media(query: &str, device: &Device) -> (String, bool) {
    let mut context = ParserContext::new(
        Origin::Author,
        &NO_BASE,
        None,
        ParsingMode::DEFAULT,
        QuirksMode::NoQuirks,
        Default::default(),
        None,
        None,
        Default::default(),
    );
    let list = MediaList::parse(&mut context, &mut cssparser::Parser::new(query));
    (
        list.to_css_string(),
        list.evaluate(device, QuirksMode::NoQuirks, &mut CustomMediaEvaluator::none()),
    )
}

#[derive(Default)]
pub struct InlineStyle(PropertyDeclarationBlock);

impl InlineStyle {
    pub fn parse(text: &str) -> Self {
        enable_css_features();
        Self(parse_style_attribute(text, &NO_BASE, None, QuirksMode::NoQuirks, CssRuleType::Style))
    }

    pub fn serialize(&self) -> String {
        let mut text = String::new();
        let _ = self.0.to_css(&mut text);
        text
    }

    /// The longhands and custom properties that are set.
    pub fn names(&self) -> Vec<String> {
        self.0.declarations().iter().map(|it| it.id().name().into_owned()).collect()
    }

    pub fn get(&self, name: &str) -> String {
        let mut text = String::new();
        if let Some(id) = property(name) {
            let _ = self.0.property_value_to_css(&id, &mut text);
        }
        text
    }

    pub fn is_important(&self, name: &str) -> bool {
        property(name).is_some_and(|id| self.0.property_priority(&id).important())
    }

    /// An empty value removes; an invalid one is ignored. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        let Some(id) = property(name) else { return false };
        if value.is_empty() {
            let first = self.0.first_declaration_to_remove(&id);
            return first.map(|first| self.0.remove_property(&id, first)).is_some();
        }
        let mut parsed = SourcePropertyDeclaration::default();
        let outcome = parse_one_declaration_into(
            &mut parsed,
            id,
            value,
            Origin::Author,
            &NO_BASE,
            None,
            ParsingMode::DEFAULT,
            QuirksMode::NoQuirks,
            CssRuleType::Style,
        );
        let importance = if important { Importance::Important } else { Importance::Normal };
        let mut updates = SourcePropertyDeclarationUpdate::default();
        let changes =
            outcome.is_ok() && self.0.prepare_for_update(&parsed, importance, &mut updates);
        if changes {
            self.0.update(parsed.drain(), importance, &mut updates);
        }
        changes
    }
}
