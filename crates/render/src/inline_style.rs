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
pub struct InlineStyle {
    block: PropertyDeclarationBlock,
    /// As Chromium gives it back, if that is not as Stylo does.
    transform: Option<String>,
}

impl InlineStyle {
    pub fn parse(text: &str) -> Self {
        enable_css_features();
        let block =
            parse_style_attribute(text, &NO_BASE, None, QuirksMode::NoQuirks, CssRuleType::Style);
        let mut style = Self { block, transform: None };
        let mut declarations = text.rsplit(';').filter_map(|it| it.split_once(':'));
        if let Some((_, written)) = declarations.find(|it| it.0.trim() == "transform") {
            style.keep_transform_arguments(written);
        }
        style
    }

    /// Stylo drops a second argument that says nothing, as in `translate(5px, 0px)`. Pages that read
    /// their own transforms back count on finding it.
    fn keep_transform_arguments(&mut self, written: &str) {
        self.transform = None;
        let short = self.get("transform");
        if short.matches(',').count() == written.matches(',').count() {
            return;
        }
        let restore = |(short, written): (&str, &str)| match short
            .strip_suffix(')')
            .and_then(|it| it.split_once('('))
        {
            Some((name, first)) if written.contains(',') && !short.contains(',') => {
                match name.trim() {
                    "translate" => format!("{name}({first}, 0px)"),
                    "skew" => format!("{name}({first}, 0deg)"),
                    _ => format!("{name}({first}, {first})"),
                }
            }
            _ => short.into(),
        };
        let functions = |text| str::split_inclusive(text, ')');
        let is_flat = !written.contains("calc") && !written.contains("var");
        self.transform =
            is_flat.then(|| functions(&short).zip(functions(written)).map(restore).collect());
    }

    pub fn serialize(&self) -> String {
        let mut text = String::new();
        let _ = self.block.to_css(&mut text);
        let declaration = |value: &str| format!("transform: {value}");
        self.transform.iter().fold(text, |text, long| {
            text.replace(&declaration(&self.stylo_value("transform")), &declaration(long))
        })
    }

    /// The longhands and custom properties that are set.
    pub fn names(&self) -> Vec<String> {
        self.block.declarations().iter().map(|it| it.id().name().into_owned()).collect()
    }

    pub fn get(&self, name: &str) -> String {
        self.transform
            .clone()
            .filter(|_| name == "transform")
            .unwrap_or_else(|| self.stylo_value(name))
    }

    fn stylo_value(&self, name: &str) -> String {
        let mut text = String::new();
        if let Some(id) = property(name) {
            let _ = self.block.property_value_to_css(&id, &mut text);
        }
        text
    }

    pub fn is_important(&self, name: &str) -> bool {
        property(name).is_some_and(|id| self.block.property_priority(&id).important())
    }

    /// An empty value removes; an invalid one is ignored. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        let Some(id) = property(name) else { return false };
        if value.is_empty() {
            self.transform.take_if(|_| name == "transform");
            let first = self.block.first_declaration_to_remove(&id);
            return first.map(|first| self.block.remove_property(&id, first)).is_some();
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
            outcome.is_ok() && self.block.prepare_for_update(&parsed, importance, &mut updates);
        if changes {
            self.block.update(parsed.drain(), importance, &mut updates);
        }
        if outcome.is_ok() && name == "transform" {
            self.keep_transform_arguments(value);
        }
        changes
    }
}
