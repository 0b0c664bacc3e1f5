//! The declarations of a `style` attribute, parsed and serialised by Stylo with no document.
//!
//! <https://drafts.csswg.org/cssom/#css-declaration-blocks>

use std::collections::BTreeMap;

use style::context::QuirksMode;
use style::properties::declaration_block::{Importance, parse_style_attribute};
use style::properties::{
    LonghandId, PropertyDeclarationBlock, PropertyDeclarationId, PropertyId, ShorthandId,
    SourcePropertyDeclaration, SourcePropertyDeclarationUpdate, parse_one_declaration_into,
};
use style::stylesheets::{CssRuleType, Origin};
use style_traits::{CssWriter, ParsingMode, ToCss};

use super::stand_ins::{self, restore_text_clip, with_stand_ins, with_text_clip};
use super::stylo::{NO_BASE, enable_css_features, property_id};
use super::{kept, markers, plain_transforms};

/// Far fewer declarations than `all` needs.
const MOST_WRITTEN_PLAINLY: usize = 64;

const TRANSFORM: PropertyDeclarationId = PropertyDeclarationId::Longhand(LonghandId::Transform);

/// To Stylo, `-webkit-transform` is a shorthand.
fn names_transform(name: &str) -> bool {
    let is_alias = |id: PropertyId| {
        TRANSFORM.is_or_is_longhand_of(&id) && id.as_shorthand() != Ok(ShorthandId::All)
    };
    name == "transform" || property_id(name).is_some_and(is_alias)
}

#[derive(Default)]
pub struct InlineStyle {
    block: PropertyDeclarationBlock,
    /// As Chromium gives it back, which is not always as Stylo does.
    transform: Option<String>,
    /// As it was written, if the block still has an older list of functions in its place.
    unparsed_transform: Option<(String, Importance)>,
    /// What was written for each property that has a stand-in.
    kept: BTreeMap<&'static str, String>,
    /// Declarations that Stylo drops. They stay in the attribute, where they can cause a notice.
    dropped: Vec<String>,
}

impl InlineStyle {
    pub fn parse(text: &str) -> Self {
        enable_css_features();
        let known = with_stand_ins(text);
        let block =
            parse_style_attribute(&known, &NO_BASE, None, QuirksMode::NoQuirks, CssRuleType::Style);
        let dropped = markers::dropped_declarations(text).into_iter().map(Into::into).collect();
        let mut style = Self { block, dropped, ..Self::default() };
        if stand_ins::may_be_needed(text) {
            style.take_out_keepers();
        }
        let mut declarations = text.rsplit(';').filter_map(|it| it.split_once(':'));
        if let Some((_, written)) = declarations.find(|it| it.0.trim() == "transform") {
            style.keep_transform_arguments(written);
        }
        style
    }

    fn take_out_keepers(&mut self) {
        for property in stand_ins::PROPERTIES {
            let keeper = stand_ins::keeper_of(property);
            let written = self.stylo_value(&keeper);
            if self.set(&keeper, "", false) {
                self.kept.insert(property, written);
            }
        }
    }

    /// The properties whose values are not given back as Stylo has them.
    fn corrected(&self) -> impl Iterator<Item = &'static str> {
        self.kept.keys().copied().chain(self.transform.as_ref().map(|_| "transform"))
    }

    /// Stylo drops a second argument that says nothing, as in `translate(5px, 0px)`. Pages that read
    /// their own transforms back count on finding it.
    fn keep_transform_arguments(&mut self, written: &str) {
        self.transform = None;
        let short = self.stylo_value("transform");
        let commas = |text: &str| text.bytes().filter(|&byte| byte == b',').count();
        if commas(&short) == commas(written) {
            self.transform = Some(short).filter(|it| !it.is_empty());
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

    fn may_have_shorthand(&self) -> bool {
        let has = |id: LonghandId| self.block.contains(PropertyDeclarationId::Longhand(id));
        let longhands = self.block.declarations().iter().filter_map(|it| it.id().as_longhand());
        self.block.len() > MOST_WRITTEN_PLAINLY
            || longhands.flat_map(|it| it.shorthands()).any(|it| {
                it != ShorthandId::All && it.longhands().all(has) && it.longhands().count() > 1
            })
    }

    /// Stylo's way is slow: for each declaration it lists all that the shorthand `all` stands for.
    fn serialize_plainly(&self) -> String {
        let mut text = String::new();
        for (declaration, importance) in self.block.declaration_importance_iter() {
            text += if text.is_empty() { "" } else { " " };
            let start = text.len();
            let _ = declaration.id().to_css(&mut CssWriter::new(&mut text));
            let corrected = self.corrected().find(|&it| it == &text[start..]);
            text += ": ";
            match corrected {
                Some(name) => text += &self.get(name),
                None => _ = declaration.to_css(&mut text),
            }
            text += if importance.important() { " !important;" } else { ";" };
        }
        text
    }

    pub fn serialize(&self) -> String {
        let mut known = restore_text_clip(self.serialize_known());
        if known.contains(kept::PREFIX) {
            known = known.replace(kept::PREFIX, "");
        }
        if self.dropped.is_empty() {
            return known;
        }
        format!("{}; {known}", self.dropped.join("; ")).trim_end().into()
    }

    fn serialize_known(&self) -> String {
        if !self.may_have_shorthand() {
            return self.serialize_plainly();
        }
        let mut text = String::new();
        let _ = self.block.to_css(&mut text);
        // With a space before it, a name is not the end of another.
        let text = self.corrected().fold(format!(" {text}"), |text, name| {
            let declaration = |value: String| format!(" {name}: {value}");
            text.replace(&declaration(self.stylo_value(name)), &declaration(self.get(name)))
        });
        text.trim_start().into()
    }

    /// The longhands and custom properties that are set.
    pub fn names(&self) -> Vec<String> {
        self.block
            .declarations()
            .iter()
            .map(|it| it.id().name().trim_start_matches(kept::PREFIX).into())
            .collect()
    }

    pub fn get(&self, name: &str) -> String {
        if let Some(long) = self.transform.as_ref().filter(|_| names_transform(name)) {
            return long.clone();
        }
        if kept::is_kept(name) {
            return kept::join(name, |name| self.stylo_value(&format!("{}{name}", kept::PREFIX)));
        }
        let value = restore_text_clip(self.stylo_value(name));
        match stand_ins::property_named(name).and_then(|it| self.kept.get_key_value(it)) {
            Some((property, kept)) => stand_ins::restore(property, &value, kept, None),
            None => value,
        }
    }

    fn stylo_value(&self, name: &str) -> String {
        let mut text = String::new();
        if let Some(id) = property_id(name) {
            let _ = self.block.property_value_to_css(&id, &mut text);
        }
        text
    }

    pub fn is_important(&self, name: &str) -> bool {
        let name = kept::longhands_of(name)
            .pop()
            .map_or(name.into(), |it| format!("{}{it}", kept::PREFIX));
        property_id(&name).is_some_and(|id| self.block.property_priority(&id).important())
    }

    /// Puts a plain list of functions in the place of another list, if it is that and reads otherwise.
    fn replace_transform(&mut self, value: &str, importance: Importance) -> Option<()> {
        let old = self.transform.as_mut().filter(|it| it.ends_with(')'))?;
        self.block.get(TRANSFORM).filter(|it| it.1 == importance)?;
        *old = plain_transforms::serialize(value).filter(|new| new != old)?;
        self.unparsed_transform = Some((value.into(), importance));
        Some(())
    }

    /// An empty value removes; an invalid one is ignored. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        let importance = if important { Importance::Important } else { Importance::Normal };
        if name == "transform" && self.replace_transform(value, importance).is_some() {
            return true;
        }
        let name = if name.starts_with('-') && names_transform(name) { "transform" } else { name };
        if kept::is_kept(name) {
            let longhands = match value {
                "" => {
                    kept::longhands_of(name).into_iter().map(|name| (name, String::new())).collect()
                }
                _ => kept::expand(name, value),
            };
            let mut set = |(name, value): (String, String)| {
                self.set(&format!("{}{name}", kept::PREFIX), &value, important)
            };
            return longhands.into_iter().fold(false, |has_changed, it| set(it) | has_changed);
        }
        if let Some((name, value)) = with_text_clip(name, value) {
            return self.set(name, &value, important);
        }
        let Some(id) = property_id(name) else {
            let count = self.dropped.len();
            self.dropped.retain(|it| it.split(':').next().is_none_or(|it| it.trim() != name));
            return self.dropped.len() < count;
        };
        let sets_transform = TRANSFORM.is_or_is_longhand_of(&id);
        if let Some((value, importance)) = self.unparsed_transform.take_if(|_| sets_transform) {
            self.declare(PropertyId::NonCustom(LonghandId::Transform.into()), &value, importance);
        }
        if value.is_empty() {
            self.transform.take_if(|_| sets_transform);
            let first = self.block.first_declaration_to_remove(&id);
            return first.map(|first| self.block.remove_property(&id, first)).is_some();
        }
        let kept_for = stand_ins::property_named(name);
        let stand_in = kept_for.and_then(|it| stand_ins::for_value(it, value));
        let old_value = kept_for.map(|it| self.get(it));
        let changes = self.declare(id, stand_in.as_deref().unwrap_or(value), importance);
        let Some(mut has_changed) = changes else { return false };
        if sets_transform {
            let old = self.transform.take();
            self.keep_transform_arguments(value);
            has_changed |= old != self.transform;
        }
        self.kept.extend(kept_for.map(|it| (it, value.into())));
        has_changed || old_value != kept_for.map(|it| self.get(it))
    }

    /// Returns whether the block has changed, or `None` if the value is invalid.
    fn declare(&mut self, id: PropertyId, value: &str, importance: Importance) -> Option<bool> {
        let mut parsed = SourcePropertyDeclaration::default();
        parse_one_declaration_into(
            &mut parsed,
            id,
            value,
            Origin::Author,
            &NO_BASE,
            None,
            ParsingMode::DEFAULT,
            QuirksMode::NoQuirks,
            CssRuleType::Style,
        )
        .ok()?;
        let mut updates = SourcePropertyDeclarationUpdate::default();
        let changes = self.block.prepare_for_update(&parsed, importance, &mut updates);
        if changes {
            self.block.update(parsed.drain(), importance, &mut updates);
        }
        Some(changes)
    }
}

#[cfg(test)]
mod tests {
    use super::InlineStyle;

    #[test]
    fn a_transform_gives_way_to_an_alias_and_to_all() {
        let cases = [
            ("-webkit-transform", "scale(2)"),
            ("-webkit-transform", "var(--a)"),
            ("-webkit-transform", ""),
            ("all", "unset"),
            ("all", ""),
        ];
        for (name, value) in cases {
            let mut style = InlineStyle::parse("transform: translate(5px, 0px)");
            style.set(name, value, false);
            assert_eq!(style.get("transform"), value, "{name}");
        }
    }

    /// Its alias never takes the short way.
    #[test]
    fn a_transform_that_is_replaced_unparsed_comes_to_the_same() {
        let values = [
            "scale(2)",
            "SCALE(2)",
            "scale(2, 2)",
            "scale(3)",
            "scale(3.000001)",
            "translate(1px,0) rotate(1rad)",
            "skew(1deg)",
            "var(--a)",
            "inherit",
            "scale(",
            "wrong",
            "",
        ];
        let random = &mut fastrand::Rng::with_seed(1);
        for start in ["", "top: 0; transform: scale(2); left: 0", "transform: none; margin: 0"] {
            let mut styles = [start; 2].map(InlineStyle::parse);
            for _ in 0..5000 {
                let (value, important) =
                    (values[random.usize(..values.len())], random.u8(..8) == 0);
                let names = match random.u8(..20) {
                    0 => ["all"; 2],
                    1 => ["--a"; 2],
                    _ => ["transform", "-webkit-transform"],
                };
                let [short, long] = [0, 1].map(|index| {
                    let style = &mut styles[index];
                    let has_changed = style.set(names[index], value, important);
                    (has_changed, style.serialize(), names.map(|it| style.get(it)))
                });
                assert_eq!(short, long, "{value}");
            }
        }
    }

    #[test]
    fn the_plain_way_writes_what_stylo_does() {
        let all = [
            "left: 1px",
            "top: 0 !important",
            "--a: {b}",
            "margin: var(--a)",
            "margin-top: 0",
            "color: RED",
            "overflow-x: clip",
            "overflow-y: auto",
            "width: var(--a)",
            "transform: scale(2)",
        ];
        for chosen in 0..1 << all.len() {
            let text: Vec<_> = all
                .iter()
                .enumerate()
                .filter(|it| chosen >> it.0 & 1 == 1)
                .map(|it| *it.1)
                .collect();
            let (style, mut expected) = (InlineStyle::parse(&text.join(";")), String::new());
            style.block.to_css(&mut expected).unwrap();
            assert_eq!(style.serialize(), expected);
        }
    }
}
