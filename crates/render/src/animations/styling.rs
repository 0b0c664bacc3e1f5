//! Keeps a document's animations in step with its styles.

use std::collections::BTreeMap;

use jsloop_dom::{Dom, NodeId};
use rustc_hash::FxHashMap;
use style::properties::{ComputedValues, OwnedPropertyDeclarationId};

use super::animation::{Animation, CompositeOrder};
use super::css_animations::{CssAnimation, update_css_animations};
use super::css_transitions::{CssTransition, StyleChange, delays_hiding, update_css_transitions};
use super::effect_stack;
use super::keyframes_rules::{Rules, find_rules};
use super::registry::Animations;
use crate::mirror::Mirror;
use crate::mirror::animated_styles::{Pseudo, Target, record_base_styles, starting_styles};

/// What one target's style has started.
#[derive(Default)]
struct Owned {
    animations: Vec<CssAnimation>,
    transitions: Vec<CssTransition>,
}

#[derive(Default)]
pub(crate) struct Styling {
    pub(crate) registry: Animations,
    owned: BTreeMap<Target, Owned>,
    /// Found again at first need after the sheets or the viewport have changed.
    rules: Option<Rules>,
    generation: u32,
    /// Whether any sheet may have a `@starting-style` rule.
    pub(crate) has_starting_styles: bool,
}

impl Owned {
    fn cancel(&self) {
        let animations = self.animations.iter().map(|it| &it.animation);
        let transitions = self.transitions.iter().map(|it| &it.animation);
        animations.chain(transitions).for_each(Animation::cancel_from_style);
    }
}

impl Styling {
    pub(crate) fn note_new_sheets_or_viewport(&mut self) {
        self.rules = None;
        self.generation = self.generation.wrapping_add(1);
    }

    pub(crate) fn cancel_for_removed(&mut self, element: NodeId) {
        for pseudo in Pseudo::STYLED {
            self.owned.remove(&Target { element, pseudo }).iter().for_each(Owned::cancel);
        }
    }

    /// Takes a mirror that has just been styled with no animations.
    ///
    /// <https://drafts.csswg.org/css-transitions-1/#style-change-event>
    pub(crate) fn follow_style_change(&mut self, mirror: &mut Mirror, dom: &mut Dom) {
        mirror.animated.generation = self.generation;
        let has_new_rules = self.rules.is_none();
        let is_owner = |target| self.owned.contains_key(&target);
        let was_shown = |target, before: &ComputedValues| {
            let mut transitions =
                self.owned.get(&target).into_iter().flat_map(|it| &it.transitions);
            !before.clone_display().is_none() || transitions.any(CssTransition::keeps_displayed)
        };
        let lingers = |element, before: &ComputedValues, after: &ComputedValues| {
            was_shown(Target { element, pseudo: Pseudo::None }, before) && delays_hiding(after)
        };
        let mut changes = record_base_styles(mirror, lingers, |target, style, has_changed| {
            let ui = style.get_ui();
            let may_start = has_changed && ui.specifies_transitions();
            may_start
                || ((has_changed || has_new_rules)
                    && (ui.specifies_animations() || is_owner(target)))
        });
        changes.sort_by_key(|(target, _)| *target);
        changes
            .iter_mut()
            .for_each(|(target, before)| _ = before.take_if(|it| !was_shown(*target, it)));
        let new: Vec<_> = changes.iter().filter(|it| it.1.is_none()).map(|it| it.0).collect();
        if self.has_starting_styles && !new.is_empty() {
            let mut starting = starting_styles(mirror, &new);
            changes
                .iter_mut()
                .for_each(|(target, before)| *before = before.take().or(starting.remove(target)));
        }
        let hidden = self
            .owned
            .extract_if(.., |&target, _| mirror.animated.rendered_style(target).is_none());
        hidden.for_each(|(_, owned)| owned.cancel());
        if changes.is_empty() {
            return;
        }

        let rules = self.rules.get_or_insert_with(|| find_rules(mirror));
        let mut animated = FxHashMap::default();
        note_animated_properties(&mut animated, &self.registry.in_composite_order(), mirror);
        for (target, before) in changes {
            let Some(after) = mirror.animated.rendered_style(target) else { continue };
            let mut owned = self.owned.remove(&target).unwrap_or_default();
            update_css_animations(&mut owned.animations, &self.registry, rules, target, after);
            if let Some(before) = &before
                && (after.get_ui().specifies_transitions() || !owned.transitions.is_empty())
            {
                let current: Vec<_> =
                    owned.animations.iter().map(|it| it.animation.clone()).collect();
                note_animated_properties(&mut animated, &current, mirror);
                let animated = animated.get(&target).map_or(&[][..], Vec::as_slice);
                let change = StyleChange { target, before, after, animated };
                update_css_transitions(&mut owned.transitions, &self.registry, &change);
            }
            if !owned.animations.is_empty() || !owned.transitions.is_empty() {
                dom.mark_animated(target.element);
                self.owned.insert(target, owned);
            }
        }
    }

    pub(crate) fn sample(&self, mirror: &mut Mirror) {
        effect_stack::sample(&self.registry, mirror);
    }
}

/// Adds the properties that those in effect are animating, transitions aside.
fn note_animated_properties(
    properties: &mut FxHashMap<Target, Vec<OwnedPropertyDeclarationId>>,
    animations: &[Animation],
    mirror: &Mirror,
) {
    for animation in animations {
        let Some((effect, target)) = animation.effect().zip(animation.target()) else { continue };
        let style = mirror.animated.rendered_style(target);
        let matters = style.is_some_and(|it| it.get_ui().specifies_transitions())
            && !matches!(animation.composite_order(), CompositeOrder::Transition(..));
        if matters && effect.progress().is_some() {
            properties.entry(target).or_default().extend(effect.properties(style));
        }
    }
}

impl Drop for Styling {
    fn drop(&mut self) {
        self.registry.clear();
    }
}
