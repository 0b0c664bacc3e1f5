//! Combines the effects on each target into the values that the cascade is given.
//!
//! <https://drafts.csswg.org/web-animations-1/#combining-effects>

use rustc_hash::FxHashMap;
use style::properties::OwnedPropertyDeclarationId;
use style::properties::animated_properties::AnimationValue;

use super::animation::{Animation, CompositeOrder, ReplaceState};
use super::computed_keyframes::ComputedKeyframes;
use super::effect::Effect;
use super::keyframes::name_and_value;
use super::registry::Animations;
use crate::mirror::Mirror;
use crate::mirror::animated_styles::{AnimatedValue, Source, Target, base_style, show_values};

/// Does nothing if the target has no style.
pub(crate) fn compute_keyframes(effect: &Effect, mirror: &mut Mirror) -> Option<()> {
    let target = effect.target()?;
    let base = base_style(mirror, target)?;
    match &mut *effect.0.computed.borrow_mut() {
        Some(known) if known.generation == mirror.animated.generation && known.holds_for(&base) => {
            known.base = base
        }
        stale => {
            *stale =
                Some(ComputedKeyframes::new(&effect.0.keyframes.borrow(), mirror, target, base))
        }
    }
    Some(())
}

/// Puts an animation's values on top of those of the animations below it.
fn apply(
    animation: &Animation,
    mirror: &mut Mirror,
    values: &mut Vec<AnimatedValue>,
) -> Option<()> {
    let effect = animation.effect()?;
    // The compositor needs those of an effect that is still to begin.
    if effect.is_relevant() {
        compute_keyframes(&effect, mirror)?;
    }
    let progress = effect.progress()?;
    let computed = effect.0.computed.borrow();
    let ComputedKeyframes { tracks, base, .. } = computed.as_ref()?;
    let source = match animation.composite_order() {
        CompositeOrder::Transition(..) => Source::Transition,
        CompositeOrder::CssAnimation(..) => Source::CssAnimation,
        CompositeOrder::Script(_) => Source::Script,
    };
    for track in tracks {
        let property = track.property.as_borrowed();
        let below = values.iter().position(|it| it.value.id() == property);
        let underlying = match below {
            Some(place) => values.remove(place).value,
            None => AnimationValue::from_computed_values(property, base)?,
        };
        let value = track.value(progress, &underlying, effect.composite());
        values.push(AnimatedValue { value, source });
    }
    Some(())
}

fn is_removed(animation: &Animation) -> bool {
    animation.replace_state() == ReplaceState::Removed
}

/// Gives the mirror every target's values as they are now.
pub(super) fn sample(registry: &Animations, mirror: &mut Mirror) {
    let mut by_target = FxHashMap::<Target, Vec<AnimatedValue>>::default();
    for animation in registry.in_composite_order().iter().filter(|it| !is_removed(it)) {
        if let Some(target) = animation.target() {
            apply(animation, mirror, by_target.entry(target).or_default());
        }
    }
    by_target.retain(|_, values| !values.is_empty());
    show_values(mirror, by_target);
    registry.note_sampled();
}

/// The names and values of an animation's properties, with the animations above it left out. `None`
/// if its target is not rendered.
///
/// <https://drafts.csswg.org/web-animations-1/#commit-computed-styles>
pub(crate) fn values_to_commit(
    animation: &Animation,
    mirror: &mut Mirror,
) -> Option<Vec<(String, String)>> {
    let (effect, target) = animation.effect().zip(animation.target())?;
    let base = mirror.animated.rendered_style(target)?.clone();
    let mut stack = animation.0.registry.in_composite_order();
    stack.retain(|it| {
        it.target() == Some(target)
            && !is_removed(it)
            && it.composite_order() < animation.composite_order()
    });
    let mut values = Vec::new();
    for animation in stack.iter().chain([animation]) {
        apply(animation, mirror, &mut values);
    }
    let committed = |property: &OwnedPropertyDeclarationId| {
        let property = property.as_borrowed();
        let animated =
            values.iter().find(|it| it.value.id() == property).map(|it| it.value.clone());
        let value = animated.or_else(|| AnimationValue::from_computed_values(property, &base))?;
        Some(name_and_value(&value.uncompute()))
    };
    Some(effect.properties(Some(&base)).iter().filter_map(committed).collect())
}
