//! Keyframes as they were written, by script or in a `@keyframes` rule.
//!
//! <https://drafts.csswg.org/web-animations-1/#keyframes-section>

use std::cmp::Reverse;

use style::context::QuirksMode;
use style::properties::declaration_block::Importance;
use style::properties::{
    PropertyDeclaration, PropertyDeclarationBlock, PropertyId, SourcePropertyDeclaration,
    parse_one_declaration_into,
};
use style::stylesheets::{CssRuleType, Origin};
use style::values::specified::animation::AnimationComposition;
use style_traits::ParsingMode;
use url::Url;

use super::easing::Easing;
use crate::css::stylo::property_id;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Composite {
    #[default]
    Replace,
    Add,
    Accumulate,
}

impl From<AnimationComposition> for Composite {
    fn from(composition: AnimationComposition) -> Self {
        match composition {
            AnimationComposition::Replace => Self::Replace,
            AnimationComposition::Add => Self::Add,
            AnimationComposition::Accumulate => Self::Accumulate,
        }
    }
}

#[derive(Clone, Default)]
pub struct Keyframe {
    pub offset: Option<f64>,
    pub easing: Easing,
    /// `None` is `auto`.
    pub composite: Option<Composite>,
    /// Each property's name and value, for script to read back.
    pub(super) texts: Vec<(String, String)>,
    /// Longhands and custom properties. Of two that set the same thing, the later wins.
    pub(super) declarations: Vec<PropertyDeclaration>,
}

pub fn is_animatable_property(name: &str) -> bool {
    property_id(name).is_some_and(|id| id.is_animatable())
}

/// Longhands override shorthands, narrow shorthands wide ones, and physical properties logical ones.
///
/// <https://drafts.csswg.org/web-animations-1/#calculating-computed-keyframes>
fn precedence(id: &PropertyId) -> (bool, bool, Reverse<usize>) {
    match id.as_shorthand() {
        Ok(shorthand) => {
            let is_physical = !shorthand.longhands().any(|it| it.is_logical());
            (false, is_physical, Reverse(shorthand.longhands().count()))
        }
        Err(longhand) => (true, !longhand.is_logical(), Reverse(1)),
    }
}

fn parse_value(id: &PropertyId, value: &str, base: &Url) -> Option<PropertyDeclarationBlock> {
    let mut parsed = SourcePropertyDeclaration::default();
    let outcome = parse_one_declaration_into(
        &mut parsed,
        id.clone(),
        value,
        Origin::Author,
        &base.clone().into(),
        None,
        ParsingMode::DEFAULT,
        QuirksMode::NoQuirks,
        CssRuleType::Style,
    );
    outcome.ok()?;
    let mut block = PropertyDeclarationBlock::new();
    block.extend(parsed.drain(), Importance::Normal);
    Some(block)
}

impl Keyframe {
    /// Takes properties by their names in CSS. A value that does not parse is left out.
    pub fn with_values(values: Vec<(String, String)>, base: &Url) -> Self {
        let (mut keyframe, mut blocks) = (Self::default(), Vec::new());
        for (name, value) in values {
            let Some(id) = property_id(&name) else { continue };
            let Some(block) = parse_value(&id, &value, base) else { continue };
            let mut text = String::new();
            _ = block.property_value_to_css(&id, &mut text);
            keyframe.texts.push((name, text));
            blocks.push((precedence(&id), block));
        }
        blocks.sort_by_key(|(precedence, _)| *precedence);
        let declarations = blocks.iter().flat_map(|(_, block)| block.declarations());
        keyframe.declarations = declarations.filter(|it| it.is_animatable()).cloned().collect();
        keyframe
    }

    pub fn values(&self) -> &[(String, String)] {
        &self.texts
    }
}

pub(super) fn name_and_value(declaration: &PropertyDeclaration) -> (String, String) {
    let mut value = String::new();
    _ = declaration.to_css(&mut value);
    (declaration.id().name().into_owned(), value)
}

/// <https://drafts.csswg.org/web-animations-1/#compute-missing-keyframe-offsets>
pub fn computed_offsets(keyframes: &[Keyframe]) -> Vec<f64> {
    let mut offsets = Vec::with_capacity(keyframes.len());
    for (index, keyframe) in keyframes.iter().enumerate() {
        let at_end = match index {
            _ if index + 1 == keyframes.len() => Some(1.0),
            0 => Some(0.0),
            _ => None,
        };
        let Some(offset) = keyframe.offset.or(at_end) else { continue };
        let (previous, steps) = (offsets.last().copied().unwrap_or(0.0), index + 1 - offsets.len());
        let between = |step| previous + (offset - previous) * step as f64 / steps as f64;
        offsets.extend((1..steps).map(between));
        offsets.push(offset);
    }
    offsets
}
