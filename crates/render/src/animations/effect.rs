//! <https://drafts.csswg.org/web-animations-1/#keyframe-effects>

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use jsloop_dom::NodeId;
use style::logical_geometry::WritingMode;
use style::properties::animated_properties::AnimationValue;
use style::properties::{ComputedValues, OwnedPropertyDeclarationId};
use style::servo_arc::Arc;

use super::animation::{Animation, State};
use super::computed_keyframes::ComputedKeyframes;
use super::easing::Easing;
use super::keyframes::{Composite, Keyframe, name_and_value};
use super::timing::{OptionalTiming, Phase, Progress, Timing};
use crate::mirror::animated_styles::{Pseudo, Target};

#[derive(Clone)]
pub(super) enum Keyframes {
    Script(Rc<[Keyframe]>),
    /// With `animation-timing-function`, for the ends that the rule leaves out.
    Rule(Rc<[Keyframe]>, Easing),
    Transition(Rc<[AnimationValue; 2]>),
}

pub(super) struct EffectState {
    element: Cell<Option<NodeId>>,
    pseudo: Cell<Pseudo>,
    timing: RefCell<Timing>,
    composite: Cell<Composite>,
    pub(super) keyframes: RefCell<Keyframes>,
    /// For the target as it was last styled.
    pub(super) computed: RefCell<Option<ComputedKeyframes>>,
    /// What script has set is no longer for CSS to change.
    timing_from_script: RefCell<OptionalTiming>,
    has_composite_from_script: Cell<bool>,
    pub(super) animation: RefCell<Weak<State>>,
}

/// A shared handle.
#[derive(Clone)]
pub struct Effect(pub(super) Rc<EffectState>);

impl PartialEq for Effect {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Default for Effect {
    fn default() -> Self {
        Self::new(None, Timing::default(), Keyframes::Script(Rc::new([])))
    }
}

impl Effect {
    pub(super) fn new(target: Option<Target>, timing: Timing, keyframes: Keyframes) -> Self {
        Self(Rc::new(EffectState {
            element: Cell::new(target.map(|it| it.element)),
            pseudo: Cell::new(target.map_or(Pseudo::None, |it| it.pseudo)),
            timing: RefCell::new(timing),
            composite: Cell::default(),
            keyframes: RefCell::new(keyframes),
            computed: RefCell::default(),
            timing_from_script: RefCell::default(),
            has_composite_from_script: Cell::new(false),
            animation: RefCell::default(),
        }))
    }

    /// A copy that belongs to no animation.
    #[must_use]
    pub fn duplicate(&self) -> Self {
        let copy =
            Self::new(self.target(), self.timing().clone(), self.0.keyframes.borrow().clone());
        copy.0.pseudo.set(self.pseudo());
        copy.0.composite.set(self.composite());
        copy
    }

    pub fn animation(&self) -> Option<Animation> {
        self.0.animation.borrow().upgrade().map(Animation)
    }

    fn changed(&self) {
        self.animation().iter().for_each(Animation::effect_changed);
    }

    pub fn element(&self) -> Option<NodeId> {
        self.0.element.get()
    }

    pub fn pseudo(&self) -> Pseudo {
        self.0.pseudo.get()
    }

    pub fn target(&self) -> Option<Target> {
        Some(Target { element: self.element()?, pseudo: self.pseudo() })
    }

    pub fn set_target(&self, element: Option<NodeId>, pseudo: Pseudo) {
        self.0.element.set(element);
        self.0.pseudo.set(pseudo);
        self.0.computed.take();
        self.changed();
    }

    pub fn timing(&self) -> Ref<'_, Timing> {
        self.0.timing.borrow()
    }

    /// <https://drafts.csswg.org/web-animations-1/#update-the-timing-properties-of-an-animation-effect>
    pub fn update_timing(&self, given: OptionalTiming) {
        let timing = given.over(self.timing().clone());
        self.0.timing.replace(timing);
        self.0.timing_from_script.replace(given.or(self.0.timing_from_script.take()));
        self.changed();
    }

    pub fn composite(&self) -> Composite {
        self.0.composite.get()
    }

    pub fn set_composite(&self, composite: Composite) {
        self.0.composite.set(composite);
        self.0.has_composite_from_script.set(true);
        self.changed();
    }

    pub fn set_keyframes(&self, keyframes: Vec<Keyframe>) {
        self.replace_keyframes(Keyframes::Script(keyframes.into()));
    }

    fn replace_keyframes(&self, keyframes: Keyframes) {
        self.0.keyframes.replace(keyframes);
        self.0.computed.take();
        self.changed();
    }

    /// <https://drafts.csswg.org/css-animations-2/#animations>
    pub(super) fn follow_style(
        &self,
        timing: Timing,
        composite: Composite,
        rule: Option<Keyframes>,
    ) {
        let timing = self.0.timing_from_script.borrow().over(timing);
        let is_from_rule = matches!(*self.0.keyframes.borrow(), Keyframes::Rule(..));
        if !self.0.has_composite_from_script.get() {
            self.0.composite.set(composite);
        }
        if let Some(keyframes) = rule.filter(|_| is_from_rule) {
            self.replace_keyframes(keyframes);
        }
        if *self.timing() != timing {
            self.0.timing.replace(timing);
            self.changed();
        }
    }

    /// As script is given them. Those from CSS have computed values.
    pub fn keyframes(&self) -> Vec<Keyframe> {
        match (&*self.0.keyframes.borrow(), &*self.0.computed.borrow()) {
            (Keyframes::Rule(keyframes, easing), Some(computed)) => {
                computed.describe(keyframes, easing)
            }
            (Keyframes::Script(keyframes) | Keyframes::Rule(keyframes, _), _) => keyframes.to_vec(),
            (Keyframes::Transition(ends), _) => {
                let keyframe = |(value, offset): (&AnimationValue, f64)| Keyframe {
                    offset: Some(offset),
                    texts: vec![name_and_value(&value.uncompute())],
                    ..Keyframe::default()
                };
                ends.iter().zip([0.0, 1.0]).map(keyframe).collect()
            }
        }
    }

    /// The physical properties that it animates, in an element that has this style.
    pub(super) fn properties(
        &self,
        style: Option<&Arc<ComputedValues>>,
    ) -> Vec<OwnedPropertyDeclarationId> {
        let mode = style.map_or_else(WritingMode::empty, |it| it.writing_mode);
        match &*self.0.keyframes.borrow() {
            Keyframes::Script(keyframes) | Keyframes::Rule(keyframes, _) => {
                let declarations = keyframes.iter().flat_map(|it| &it.declarations);
                declarations.map(|it| it.id().to_physical(mode).to_owned()).collect()
            }
            Keyframes::Transition(ends) => vec![ends[0].id().to_owned()],
        }
    }

    pub fn local_time(&self) -> Option<f64> {
        self.animation()?.current_time()
    }

    fn playback_rate(&self) -> f64 {
        self.animation().map_or(1.0, |it| it.playback_rate())
    }

    pub(super) fn phase(&self) -> Phase {
        self.timing().phase(self.local_time(), self.playback_rate())
    }

    /// `None` unless it is in effect.
    pub fn progress(&self) -> Option<Progress> {
        self.timing().progress(self.local_time(), self.playback_rate())
    }

    /// Whether it is in effect, or is yet to be.
    ///
    /// <https://drafts.csswg.org/web-animations-1/#relevant-animations-section>
    pub(super) fn is_relevant(&self) -> bool {
        let is_coming = match self.phase() {
            Phase::Before => self.playback_rate() > 0.0,
            Phase::After => self.playback_rate() < 0.0,
            Phase::Idle | Phase::Active => false,
        };
        is_coming || self.progress().is_some()
    }
}
