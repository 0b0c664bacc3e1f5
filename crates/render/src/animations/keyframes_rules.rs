//! The page's `@keyframes` rules. They are renamed on their way to Blitz, so that it runs none.
//!
//! <https://drafts.csswg.org/css-animations-2/#keyframe-processing>

use std::rc::Rc;

use rustc_hash::FxHashMap;
use style::properties::{PropertyDeclaration, PropertyDeclarationBlock};
use style::shared_lock::SharedRwLockReadGuard;
use style::stylesheets::keyframes_rule::KeyframesRule;
use style::stylesheets::{CssRule, CustomMediaMap, StylesheetInDocument};
use style_traits::ToCss;

use super::easing::Easing;
use super::keyframes::{Composite, Keyframe, name_and_value};
use crate::css::rewriting::KEYFRAMES_PREFIX;
use crate::mirror::Mirror;

/// One block of a rule, for one of its offsets.
struct Block {
    offset: f64,
    easing: Option<Easing>,
    composite: Option<Composite>,
    declarations: Vec<PropertyDeclaration>,
}

/// Its blocks are in the order of their offsets.
pub(super) struct Rule(Vec<Block>);

pub(super) type Rules = FxHashMap<String, Rc<Rule>>;

impl Block {
    fn new(offset: f64, written: &PropertyDeclarationBlock) -> Self {
        let mut block = Self { offset, easing: None, composite: None, declarations: Vec::new() };
        for declaration in written.normal_declaration_iter() {
            match declaration {
                PropertyDeclaration::AnimationTimingFunction(list) => {
                    block.easing = list.0.first().map(Easing::from_specified)
                }
                PropertyDeclaration::AnimationComposition(list) => {
                    block.composite = list.0.first().map(|&it| it.into())
                }
                _ if declaration.is_animatable() => block.declarations.push(declaration.clone()),
                _ => {}
            }
        }
        block
    }
}

impl Rule {
    fn new(rule: &KeyframesRule, guard: &SharedRwLockReadGuard) -> Self {
        let mut blocks = Vec::new();
        for keyframe in rule.keyframes.iter().map(|it| it.read_with(guard)) {
            // Stylo gives a keyframe's offsets only as text.
            let selectors = keyframe.selector.to_css_string();
            let percentages =
                selectors.split(", ").filter_map(|it| it.strip_suffix('%')?.parse::<f64>().ok());
            blocks.extend(
                percentages.map(|it| Block::new(it / 100.0, keyframe.block.read_with(guard))),
            );
        }
        blocks.sort_by(|a, b| a.offset.total_cmp(&b.offset));
        Self(blocks)
    }

    /// `default_easing` is the element's `animation-timing-function`.
    pub(super) fn keyframes(&self, default_easing: &Easing) -> Rc<[Keyframe]> {
        let mut keyframes = Vec::<Keyframe>::new();
        for Block { offset, easing, composite, declarations } in &self.0 {
            let (offset, composite) = (Some(*offset), *composite);
            let easing = easing.as_ref().unwrap_or(default_easing).clone();
            let first_here = keyframes.partition_point(|it| it.offset < offset);
            let here = &mut keyframes[first_here..];
            for earlier in here.iter_mut() {
                earlier
                    .declarations
                    .retain(|old| declarations.iter().all(|it| it.id() != old.id()));
            }
            match here.iter_mut().find(|it| it.easing == easing && it.composite == composite) {
                Some(alike) => alike.declarations.extend_from_slice(declarations),
                None => keyframes.push(Keyframe {
                    offset,
                    easing,
                    composite,
                    texts: Vec::new(),
                    declarations: declarations.clone(),
                }),
            }
        }
        keyframes.retain(|it| !it.declarations.is_empty());
        for keyframe in &mut keyframes {
            keyframe.texts = keyframe.declarations.iter().map(name_and_value).collect();
        }
        keyframes.into()
    }
}

/// Of two rules with one name, the later wins.
pub(super) fn find_rules(mirror: &mut Mirror) -> Rules {
    let sheets: Vec<_> = mirror.blitz.author_stylesheets().cloned().collect();
    let lock = mirror.blitz.guard().clone();
    let (device, guard) = (mirror.blitz.stylist_device(), lock.read());
    let (custom_media, mut rules) = (CustomMediaMap::default(), Rules::default());
    for sheet in &sheets {
        for rule in sheet.contents(&guard).effective_rules(device, &custom_media, &guard) {
            let CssRule::Keyframes(rule) = rule else { continue };
            let rule = rule.read_with(&guard);
            if let Some(name) = rule.name.as_atom().strip_prefix(KEYFRAMES_PREFIX) {
                rules.insert(name.to_owned(), Rc::new(Rule::new(rule, &guard)));
            }
        }
    }
    rules
}
