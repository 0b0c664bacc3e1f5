//! The events of CSS transitions and animations. Blitz runs them but tells nobody, so we read
//! from each element's cascade which are running, and from its style how long they take.
//!
//! <https://drafts.csswg.org/css-transitions-2/#event-dispatch>
//! <https://drafts.csswg.org/css-animations-2/#event-dispatch>

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use jsloop_dom::NodeId;
use rustc_hash::FxHashSet;
use style::properties::ComputedValues;
use style::properties::longhands::animation_play_state::single_value::computed_value::T as PlayState;
use style::rule_tree::CascadeOrigin;
use style::shared_lock::SharedRwLockReadGuard;

use crate::css::cascade::{block_from, declared};
use crate::css::sheet::Sheet;
use crate::mirror::Mirror;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnimationKind {
    Transition,
    Animation,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CssAnimation {
    pub kind: AnimationKind,
    pub target: NodeId,
    pub pseudo_element: &'static str,
    /// The property, or the name of the keyframes.
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnimationEvent {
    pub animation: CssAnimation,
    /// Tells one run from another.
    pub serial: u32,
    /// What follows "transition" or "animation" in the event's type.
    pub stage: &'static str,
    /// This and `time` are in seconds.
    pub elapsed: f64,
    pub time: f64,
}

#[derive(Clone, Default)]
struct Timing {
    delay: f64,
    duration: f64,
    iterations: f64,
    is_paused: bool,
    /// A transition's end value as declared; another one means another transition.
    goal: String,
}

struct Running {
    serial: u32,
    timing: Timing,
    began: f64,
    /// `None` until the start has been announced.
    iteration: Option<f64>,
    has_ended: bool,
}

impl Running {
    fn event(
        &self,
        animation: &CssAnimation,
        stage: &'static str,
        elapsed: f64,
        time: f64,
    ) -> AnimationEvent {
        AnimationEvent { animation: animation.clone(), serial: self.serial, stage, elapsed, time }
    }
}

#[derive(Default)]
pub(crate) struct Animations {
    running: BTreeMap<CssAnimation, Running>,
    started: u32,
    events: Vec<AnimationEvent>,
    last_seen: f64,
}

/// What the styles of one layout show.
struct Survey<'a> {
    running: &'a BTreeMap<CssAnimation, Running>,
    /// The elements of `running`.
    animated: FxHashSet<NodeId>,
    sheets: &'a [Sheet],
    guard: SharedRwLockReadGuard<'a>,
    found: BTreeMap<CssAnimation, Timing>,
    /// Of transitions that run or did.
    goals: BTreeMap<CssAnimation, String>,
}

impl Survey<'_> {
    fn add_transitions(
        &mut self,
        target: NodeId,
        pseudo_element: &'static str,
        style: &ComputedValues,
    ) {
        let ui = style.get_ui();
        let moving = ui
            .specifies_transitions()
            .then(|| block_from(CascadeOrigin::Transitions, style, &self.guard))
            .flatten();
        if moving.is_none() && !self.animated.contains(&target) {
            return;
        }
        for entry in style.transition_properties() {
            let property = entry.property.as_borrowed();
            let key = CssAnimation {
                kind: AnimationKind::Transition,
                target,
                pseudo_element,
                name: property.name().into_owned(),
            };
            let is_moving = moving.is_some_and(|block| block.contains(property));
            if is_moving || self.running.contains_key(&key) {
                let goal = declared(style, &self.guard, property).unwrap_or_default();
                self.goals.insert(key.clone(), goal.clone());
                let delay = seconds(ui.transition_delay_mod(entry.index).seconds());
                let duration = seconds(ui.transition_duration_mod(entry.index).seconds());
                self.found.extend(is_moving.then_some((
                    key,
                    Timing { delay, duration, iterations: 1.0, is_paused: false, goal },
                )));
            }
        }
    }

    fn add_animations(
        &mut self,
        target: NodeId,
        pseudo_element: &'static str,
        style: &ComputedValues,
    ) {
        let ui = style.get_ui();
        for (index, name) in ui.animation_name_iter().enumerate() {
            let Some(name) = name.as_atom().map(ToString::to_string) else { continue };
            let key = CssAnimation { kind: AnimationKind::Animation, target, pseudo_element, name };
            let has_keyframes = || {
                self.sheets
                    .iter()
                    .any(|sheet| sheet.text.contains(&format!("keyframes {}", key.name)))
            };
            if self.running.contains_key(&key)
                || block_from(CascadeOrigin::Animations, style, &self.guard).is_some()
                || has_keyframes()
            {
                let timing = Timing {
                    delay: seconds(ui.animation_delay_mod(index).seconds()),
                    duration: seconds(ui.animation_duration_mod(index).seconds()),
                    iterations: ui.animation_iteration_count_mod(index).0.into(),
                    is_paused: ui.animation_play_state_mod(index) == PlayState::Paused,
                    goal: String::new(),
                };
                self.found.insert(key, timing);
            }
        }
    }
}

impl Animations {
    fn survey<'a>(&'a self, mirror: &'a Mirror, sheets: &'a [Sheet]) -> Survey<'a> {
        let mut survey = Survey {
            running: &self.running,
            animated: self.running.keys().map(|it| it.target).collect(),
            sheets,
            guard: mirror.blitz.guard().read(),
            found: BTreeMap::new(),
            goals: BTreeMap::new(),
        };
        for (&target, &id) in &mirror.to_blitz {
            let Some(element) = mirror.blitz.get_node(id).filter(|it| it.is_element()) else {
                continue;
            };
            for (pseudo_element, id) in
                [("", Some(id)), ("::before", element.before()), ("::after", element.after())]
            {
                let style = id.and_then(|id| mirror.blitz.get_node(id)?.primary_styles());
                if let Some(style) = style.filter(|it| !it.clone_display().is_none()) {
                    survey.add_transitions(target, pseudo_element, &style);
                    survey.add_animations(target, pseudo_element, &style);
                }
            }
        }
        survey
    }

    /// Notes what has begun and what has gone since the last layout.
    pub(crate) fn observe(&mut self, mirror: &Mirror, sheets: &[Sheet], now: f64) {
        let (found, goals) = {
            let survey = self.survey(mirror, sheets);
            (survey.found, survey.goals)
        };
        self.advance(now);
        for (key, mut old) in std::mem::take(&mut self.running) {
            let elapsed = (now - old.began - old.timing.delay).max(0.0);
            match found.get(&key) {
                Some(timing) if timing.goal == old.timing.goal => {
                    if key.kind == AnimationKind::Animation {
                        old.timing = timing.clone();
                    }
                    self.running.insert(key, old);
                }
                _ if old.has_ended => {}
                // A transition that was reversed is shorter than its style says.
                None if goals.get(&key) == Some(&old.timing.goal) => {
                    self.events.push(old.event(&key, "end", elapsed, now))
                }
                _ => self.events.push(old.event(&key, "cancel", elapsed, now)),
            }
        }
        for (key, timing) in found {
            if let Entry::Vacant(entry) = self.running.entry(key) {
                self.started = self.started.wrapping_add(1);
                let new = Running {
                    serial: self.started,
                    timing,
                    began: now,
                    iteration: None,
                    has_ended: false,
                };
                if entry.key().kind == AnimationKind::Transition {
                    self.events.push(new.event(
                        entry.key(),
                        "run",
                        (-new.timing.delay).max(0.0),
                        now,
                    ));
                }
                entry.insert(new);
            }
        }
    }

    pub(crate) fn running(&self) -> Vec<(CssAnimation, u32)> {
        self.running
            .iter()
            .filter(|it| !it.1.has_ended)
            .map(|(key, it)| (key.clone(), it.serial))
            .collect()
    }

    fn advance(&mut self, now: f64) {
        let now = now.max(self.last_seen);
        let passed = now - std::mem::replace(&mut self.last_seen, now);
        for (key, it) in self.running.iter_mut().filter(|it| !it.1.has_ended) {
            let Timing { delay, duration, iterations, is_paused, .. } = it.timing;
            it.began += if is_paused { passed } else { 0.0 };
            let (start, length) =
                (it.began + delay, if duration > 0.0 { duration * iterations } else { 0.0 });
            if now < start {
                continue;
            }
            it.has_ended = now + 1e-6 >= start + length;
            let iteration = ((now - start) / duration).floor();
            match it.iteration.replace(iteration) {
                None => {
                    self.events.push(it.event(key, "start", (-delay).max(0.0), start.max(it.began)))
                }
                Some(last) if last < iteration && !it.has_ended => {
                    self.events.push(it.event(
                        key,
                        "iteration",
                        iteration * duration,
                        start + iteration * duration,
                    ));
                }
                Some(_) => {}
            }
            self.events.extend(it.has_ended.then(|| it.event(key, "end", length, start + length)));
        }
    }

    pub(crate) fn take_events(&mut self, now: f64) -> Vec<AnimationEvent> {
        self.advance(now);
        std::mem::take(&mut self.events)
    }

    pub(crate) fn outlook(&self) -> Outlook {
        let live = || self.running.values().filter(|it| !it.has_ended && !it.timing.is_paused);
        Outlook {
            finite: !self.events.is_empty()
                || live().any(|it| it.timing.iterations.is_finite() || it.iteration.is_none()),
            endless: live().any(|it| it.timing.iterations.is_infinite()),
        }
    }
}

/// Which animations have events still to come.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub finite: bool,
    pub endless: bool,
}

/// Stylo keeps times in single precision, in which 0.1 is a little more.
fn seconds(time: f32) -> f64 {
    (f64::from(time) * 1e6).round() / 1e6
}
