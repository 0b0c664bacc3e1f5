//! Makes, changes and cancels the animations that an element's `animation-name` lists.
//!
//! <https://drafts.csswg.org/css-animations-2/#animations>

use std::rc::Rc;

use style::properties::ComputedValues;
use style::values::specified::animation::{
    AnimationDirection, AnimationFillMode, AnimationPlayState,
};

use super::animation::{Animation, PlayState, Timeline};
use super::css_events::CssOrigin;
use super::easing::Easing;
use super::effect::{Effect, Keyframes};
use super::keyframes_rules::{Rule, Rules};
use super::registry::Animations;
use super::timing::{Direction, Fill, Timing};
use crate::mirror::animated_styles::Target;

pub(super) struct CssAnimation {
    pub(super) animation: Animation,
    /// The one that style made, though script may have given the animation another.
    effect: Effect,
    /// What the style last said.
    rule: Rc<Rule>,
    easing: Easing,
    is_paused: bool,
}

/// One entry of the `animation` properties.
struct Entry<'a> {
    name: &'a str,
    rule: &'a Rc<Rule>,
    index: usize,
    style: &'a ComputedValues,
}

/// Stylo keeps numbers in single precision, in which 0.1 is a little more.
pub(super) fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

pub(super) fn milliseconds(seconds: f32) -> f64 {
    (as_written(seconds) * 1e9).round() / 1e6
}

impl Entry<'_> {
    fn timing(&self) -> Timing {
        let (ui, index) = (self.style.get_ui(), self.index);
        Timing {
            delay: milliseconds(ui.animation_delay_mod(index).seconds()),
            duration: Some(milliseconds(ui.animation_duration_mod(index).seconds())),
            iterations: as_written(ui.animation_iteration_count_mod(index).0),
            fill: match ui.animation_fill_mode_mod(index) {
                AnimationFillMode::None => Fill::None,
                AnimationFillMode::Forwards => Fill::Forwards,
                AnimationFillMode::Backwards => Fill::Backwards,
                AnimationFillMode::Both => Fill::Both,
            },
            direction: match ui.animation_direction_mod(index) {
                AnimationDirection::Normal => Direction::Normal,
                AnimationDirection::Reverse => Direction::Reverse,
                AnimationDirection::Alternate => Direction::Alternate,
                AnimationDirection::AlternateReverse => Direction::AlternateReverse,
            },
            ..Timing::default()
        }
    }

    fn easing(&self) -> Easing {
        Easing(self.style.get_ui().animation_timing_function_mod(self.index))
    }

    fn keyframes(&self) -> Keyframes {
        Keyframes::Rule(self.rule.keyframes(&self.easing()), self.easing())
    }
}

impl CssAnimation {
    fn start(registry: &Animations, target: Target, entry: &Entry) -> Self {
        let origin = CssOrigin::new(false, entry.name.to_owned(), target);
        let animation = Animation::with_origin(registry, Some(Timeline::DEFAULT), Some(origin));
        let effect = Effect::new(Some(target), entry.timing(), entry.keyframes());
        animation.set_effect(Some(effect.clone()));
        let (rule, easing) = (entry.rule.clone(), entry.easing());
        let mut new = Self { animation, effect, rule, easing, is_paused: false };
        new.follow(entry);
        match new.is_paused {
            true => _ = new.animation.pause(),
            false => new.animation.play_without_rewinding(),
        }
        new
    }

    fn has_name(&self, name: &str) -> bool {
        self.animation.css_origin().is_some_and(|it| it.name == name)
    }

    fn follow(&mut self, entry: &Entry) {
        let (ui, easing) = (entry.style.get_ui(), entry.easing());
        let has_new_keyframes = !Rc::ptr_eq(&self.rule, entry.rule) || self.easing != easing;
        (self.rule, self.easing) = (entry.rule.clone(), easing);
        let composite = ui.animation_composition_mod(entry.index).into();
        self.effect.follow_style(
            entry.timing(),
            composite,
            has_new_keyframes.then(|| entry.keyframes()),
        );

        let Some(origin) = self.animation.css_origin() else { return };
        origin.position.set(entry.index);
        let is_paused = ui.animation_play_state_mod(entry.index) == AnimationPlayState::Paused;
        let was_paused = std::mem::replace(&mut self.is_paused, is_paused);
        if is_paused == was_paused || origin.ignores_play_state.get() {
            return;
        }
        match (is_paused, self.animation.play_state()) {
            (true, PlayState::Idle)
            | (false, PlayState::Idle | PlayState::Running | PlayState::Finished) => {}
            // It stays as it is if it has no time at which to pause.
            (true, _) => _ = self.animation.pause(),
            (false, PlayState::Paused) => self.animation.play_without_rewinding(),
        }
    }
}

pub(super) fn update_css_animations(
    running: &mut Vec<CssAnimation>,
    registry: &Animations,
    rules: &Rules,
    target: Target,
    style: &ComputedValues,
) {
    let names: Vec<_> = style.get_ui().animation_name_iter().collect();
    let mut old = std::mem::take(running);
    let mut new = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let Some(name) = name.as_atom().map(|it| &**it) else { continue };
        let Some(rule) = rules.get(name) else { continue };
        let entry = Entry { name, rule, index, style };
        let kept = old.iter().position(|it| it.has_name(name)).map(|place| old.remove(place));
        new.push((entry, kept));
    }
    old.iter().rev().for_each(|it| it.animation.cancel_from_style());
    for (entry, kept) in new {
        running.push(match kept {
            Some(mut kept) => {
                kept.follow(&entry);
                kept
            }
            None => CssAnimation::start(registry, target, &entry),
        });
    }
}
