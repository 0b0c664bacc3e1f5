//! Starts, reverses and cancels an element's transitions when its style changes.
//!
//! <https://drafts.csswg.org/css-transitions-1/#starting>

use std::rc::Rc;

use rustc_hash::FxHashMap;
use style::properties::animated_properties::AnimationValue;
use style::properties::{
    ComputedValues, LonghandId, OwnedPropertyDeclarationId, PropertyDeclarationId, ShorthandId,
};
use style::values::computed::TransitionProperty;
use style::values::specified::TransitionBehavior;

use super::animation::{Animation, PlayState, Timeline};
use super::css_animations::milliseconds;
use super::css_events::CssOrigin;
use super::easing::Easing;
use super::effect::{Effect, Keyframes};
use super::registry::Animations;
use super::timing::{Fill, Timing};
use super::tracks::interpolate;
use crate::css::kept;
use crate::mirror::animated_styles::Target;

pub(super) struct CssTransition {
    pub(super) animation: Animation,
    /// The start value and the end value.
    ends: Rc<[AnimationValue; 2]>,
    reversing_adjusted_start_value: AnimationValue,
    reversing_shortening_factor: f64,
}

/// A transition that is about to start.
struct Plan {
    ends: [AnimationValue; 2],
    timing: Timing,
    reversing_adjusted_start_value: AnimationValue,
    reversing_shortening_factor: f64,
}

/// The before-change and after-change styles, neither with any animation in it.
pub(super) struct StyleChange<'a> {
    pub(super) target: Target,
    pub(super) before: &'a ComputedValues,
    pub(super) after: &'a ComputedValues,
    /// The properties that an animation other than a transition is affecting.
    pub(super) animated: &'a [OwnedPropertyDeclarationId],
}

fn is_display(property: PropertyDeclarationId) -> bool {
    property.as_longhand() == Some(LonghandId::Display)
}

/// Whether a change of `display` to this style's is a transition.
pub(super) fn delays_hiding(style: &ComputedValues) -> bool {
    let (ui, entry) = (
        style.get_ui(),
        style.transition_properties().filter(|it| is_display(it.property.as_borrowed())).last(),
    );
    entry.is_some_and(|it| {
        ui.transition_behavior_mod(it.index) == TransitionBehavior::AllowDiscrete
            && ui.transition_duration_mod(it.index).seconds()
                + ui.transition_delay_mod(it.index).seconds()
                > 0.0
    })
}

impl CssTransition {
    pub(super) fn keeps_displayed(&self) -> bool {
        is_display(self.property()) && self.is_running()
    }

    fn start(registry: &Animations, target: Target, plan: Plan) -> Self {
        let Plan { ends, timing, reversing_adjusted_start_value, reversing_shortening_factor } =
            plan;
        let origin = CssOrigin::new(
            true,
            ends[0].id().name().trim_start_matches(kept::PREFIX).into(),
            target,
        );
        let animation = Animation::with_origin(registry, Some(Timeline::DEFAULT), Some(origin));
        let ends = Rc::new(ends);
        let keyframes = Keyframes::Transition(ends.clone());
        animation.set_effect(Some(Effect::new(Some(target), timing, keyframes)));
        animation.play_without_rewinding();
        // As in Chromium, its first events are queued at once.
        animation.queue_css_events(None);
        Self { animation, ends, reversing_adjusted_start_value, reversing_shortening_factor }
    }

    fn property(&self) -> PropertyDeclarationId<'_> {
        self.ends[0].id()
    }

    fn is_running(&self) -> bool {
        matches!(self.animation.play_state(), PlayState::Running | PlayState::Paused)
    }

    /// The output of its timing function.
    fn progress(&self) -> f64 {
        self.animation.effect().and_then(|it| it.progress()).map_or(1.0, |it| it.fraction)
    }

    fn current_value(&self) -> AnimationValue {
        let [from, to] = (*self.ends).clone();
        interpolate(from, to, self.progress())
    }

    fn end(&self) {
        if self.is_running() { self.animation.cancel_from_style() } else { self.animation.disown() }
    }
}

impl Plan {
    /// <https://drafts.csswg.org/css-transitions-1/#reversing>
    fn shorten_to_reverse(&mut self, old: &CssTransition) {
        let old_factor = old.reversing_shortening_factor;
        let factor = (old.progress() * old_factor + 1.0 - old_factor).abs().min(1.0);
        self.reversing_adjusted_start_value = old.ends[1].clone();
        self.reversing_shortening_factor = factor;
        self.timing.duration = Some(self.timing.iteration_duration() * factor);
        if self.timing.delay < 0.0 {
            self.timing.delay *= factor;
        }
    }
}

impl StyleChange<'_> {
    /// Each physical property that `transition-property` names, with its last place there.
    fn listed_properties(&self) -> FxHashMap<OwnedPropertyDeclarationId, usize> {
        let mut listed = FxHashMap::default();
        for entry in self.after.transition_properties() {
            let property = entry.property.as_borrowed().to_physical(self.after.writing_mode);
            listed.insert(property.to_owned(), entry.index);
        }
        let is_all = |it: &TransitionProperty| matches!(it, TransitionProperty::NonCustom(id) if id.as_shorthand() == Some(ShorthandId::All));
        let entries: Vec<_> = self.after.get_ui().transition_property_iter().collect();
        if let Some(index) = entries.iter().rposition(is_all) {
            let custom = self.after.custom_properties();
            let names = custom.inherited.iter().chain(custom.non_inherited.iter());
            // Only a registered property has a type, and so values between two others.
            let typed = names
                .filter(|(_, value)| value.as_ref().is_some_and(|it| it.as_universal().is_none()));
            for (name, _) in typed {
                let place =
                    listed.entry(OwnedPropertyDeclarationId::Custom(name.clone())).or_insert(index);
                *place = index.max(*place);
            }
        }
        listed
    }

    /// `None` if the property is to jump to its new value.
    fn plan(&self, from: AnimationValue, to: AnimationValue, index: usize) -> Option<Plan> {
        let ui = self.after.get_ui();
        let duration = milliseconds(ui.transition_duration_mod(index).seconds());
        let delay = milliseconds(ui.transition_delay_mod(index).seconds());
        let is_gradual = !is_display(to.id())
            && !to.id().is_discrete_animatable()
            && from.interpolable_with(&to);
        let allows_discrete =
            ui.transition_behavior_mod(index) == TransitionBehavior::AllowDiscrete;
        let starts = duration + delay > 0.0 && from != to && (is_gradual || allows_discrete);
        starts.then(|| Plan {
            timing: Timing {
                delay,
                duration: Some(duration),
                fill: Fill::Backwards,
                easing: Easing(ui.transition_timing_function_mod(index)),
                ..Timing::default()
            },
            reversing_adjusted_start_value: from.clone(),
            reversing_shortening_factor: 1.0,
            ends: [from, to],
        })
    }

    /// Takes the property's old transition out of `transitions` and ends it, unless it is to go on.
    fn update_property(
        &self,
        transitions: &mut Vec<CssTransition>,
        property: PropertyDeclarationId,
        index: usize,
    ) -> Option<Plan> {
        let to = AnimationValue::from_computed_values(property, self.after)?;
        let place = transitions.iter().position(|it| it.property() == property);
        if place.is_some_and(|place| {
            transitions[place].is_running() && transitions[place].ends[1] == to
        }) {
            return None;
        }
        let old = place.map(|place| transitions.remove(place));
        let running = old.as_ref().filter(|it| it.is_running());
        let from = match running {
            Some(running) => Some(running.current_value()),
            None => AnimationValue::from_computed_values(property, self.before),
        };
        let reversed = running.filter(|it| it.reversing_adjusted_start_value == to);
        let mut plan = from.and_then(|from| self.plan(from, to, index));
        if let Some((plan, reversed)) = plan.as_mut().zip(reversed) {
            plan.shorten_to_reverse(reversed);
        }
        old.iter().for_each(CssTransition::end);
        plan
    }
}

pub(super) fn update_css_transitions(
    transitions: &mut Vec<CssTransition>,
    registry: &Animations,
    change: &StyleChange,
) {
    let listed = change.listed_properties();
    let unlisted = transitions.extract_if(.., |it| !listed.contains_key(&it.property().to_owned()));
    unlisted.for_each(|it| it.end());

    let has_changed = |property: &OwnedPropertyDeclarationId| {
        let id = property.as_borrowed();
        // Deviation: as in Chromium, a property that is being animated gets no transition.
        !change.animated.contains(property)
            && (AnimationValue::is_different_for(id, change.before, change.after)
                || transitions.iter().any(|it| it.property() == id && it.is_running()))
    };
    let mut changed: Vec<_> = listed.iter().filter(|(property, _)| has_changed(property)).collect();
    changed.sort_by_cached_key(|(property, _)| property.as_borrowed().name());
    let mut plans = Vec::new();
    for (property, &index) in changed {
        plans.extend(change.update_property(transitions, property.as_borrowed(), index));
    }
    transitions
        .extend(plans.into_iter().map(|it| CssTransition::start(registry, change.target, it)));
}
