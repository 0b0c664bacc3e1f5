//! The events of CSS transitions and animations. Blitz runs them but tells nobody, so we read
//! from each element's cascade which are running, and from its style how long they take.
//!
//! <https://drafts.csswg.org/css-transitions-2/#event-dispatch>
//! <https://drafts.csswg.org/css-animations-2/#event-dispatch>

use std::collections::BTreeMap;

use jsloop_dom::NodeId;
use style::properties::longhands::animation_play_state::single_value::computed_value::T as PlayState;
use style::properties::{ComputedValues, OwnedPropertyDeclarationId, PropertyDeclarationBlock};
use style::rule_tree::CascadeOrigin;
use style::shared_lock::SharedRwLockReadGuard;

use crate::Sheet;
use crate::mirror::Mirror;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnimationKind {
    Transition,
    Animation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AnimationEvent {
    pub target: NodeId,
    pub kind: AnimationKind,
    /// What follows "transition" or "animation" in the event's type.
    pub stage: &'static str,
    /// The property, or the name of the keyframes.
    pub name: String,
    /// This and `time` are in seconds.
    pub elapsed: f64,
    pub time: f64,
}

type Key = (NodeId, AnimationKind, String);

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
    timing: Timing,
    began: f64,
    /// `None` until the start has been announced.
    iteration: Option<f64>,
    has_ended: bool,
}

#[derive(Default)]
pub(crate) struct Animations {
    running: BTreeMap<Key, Running>,
    events: Vec<AnimationEvent>,
    last_seen: f64,
}

fn blocks<'a>(
    style: &'a ComputedValues,
    guard: &'a SharedRwLockReadGuard,
) -> impl Iterator<Item = (CascadeOrigin, &'a PropertyDeclarationBlock)> {
    let rules = style.rules.iter().flat_map(|rules| rules.self_and_ancestors());
    rules.filter_map(|rule| Some((rule.cascade_level().origin(), rule.style_source()?.read(guard))))
}

fn declared(
    style: &ComputedValues,
    guard: &SharedRwLockReadGuard,
    property: &OwnedPropertyDeclarationId,
) -> String {
    let mut plain = blocks(style, guard)
        .filter(|it| !matches!(it.0, CascadeOrigin::Transitions | CascadeOrigin::Animations));
    let mut text = String::new();
    plain
        .find_map(|(_, block)| block.get(property.as_borrowed()))
        .map(|(it, _)| it.to_css(&mut text));
    text
}

impl Animations {
    /// Notes what has begun and what has gone since the last layout.
    pub(crate) fn observe(&mut self, mirror: &Mirror, sheets: &[Sheet], now: f64) {
        let guard = mirror.blitz.guard().read();
        let (mut found, mut goals) =
            (BTreeMap::<Key, Timing>::new(), BTreeMap::<Key, String>::new());
        for (&node, &id) in &mirror.to_blitz {
            let Some(style) = mirror
                .blitz
                .get_node(id)
                .filter(|it| it.is_element())
                .and_then(|it| it.primary_styles())
            else {
                continue;
            };
            let ui = style.get_ui();
            if style.clone_display().is_none() {
                continue;
            }
            let has = |origin| blocks(&style, &guard).find(|it| it.0 == origin).map(|it| it.1);
            let has_records = self
                .running
                .range((node, AnimationKind::Transition, String::new())..)
                .next()
                .is_some_and(|it| it.0.0 == node);
            let moving =
                ui.specifies_transitions().then(|| has(CascadeOrigin::Transitions)).flatten();
            for entry in
                style.transition_properties().take_while(|_| moving.is_some() || has_records)
            {
                let key = (
                    node,
                    AnimationKind::Transition,
                    entry.property.as_borrowed().name().into_owned(),
                );
                let is_moving =
                    moving.is_some_and(|block| block.contains(entry.property.as_borrowed()));
                if is_moving || self.running.contains_key(&key) {
                    let goal = declared(&style, &guard, &entry.property);
                    goals.insert(key.clone(), goal.clone());
                    let [delay, duration] = [
                        ui.transition_delay_mod(entry.index),
                        ui.transition_duration_mod(entry.index),
                    ]
                    .map(|it| seconds(it.seconds()));
                    found.extend(is_moving.then_some((
                        key,
                        Timing { delay, duration, iterations: 1.0, is_paused: false, goal },
                    )));
                }
            }
            for (index, name) in ui.animation_name_iter().enumerate() {
                let Some(name) = name.as_atom().map(ToString::to_string) else { continue };
                let key = (node, AnimationKind::Animation, name);
                let has_keyframes = || {
                    sheets.iter().any(|sheet| sheet.text.contains(&format!("keyframes {}", key.2)))
                };
                if self.running.contains_key(&key)
                    || has(CascadeOrigin::Animations).is_some()
                    || has_keyframes()
                {
                    let timing = Timing {
                        delay: seconds(ui.animation_delay_mod(index).seconds()),
                        duration: seconds(ui.animation_duration_mod(index).seconds()),
                        iterations: ui.animation_iteration_count_mod(index).0.into(),
                        is_paused: ui.animation_play_state_mod(index) == PlayState::Paused,
                        goal: String::new(),
                    };
                    found.insert(key, timing);
                }
            }
        }

        self.advance(now);
        for (key, old) in std::mem::take(&mut self.running) {
            match found.get(&key) {
                Some(timing) if timing.goal == old.timing.goal => {
                    let timing = if key.1 == AnimationKind::Animation {
                        timing.clone()
                    } else {
                        old.timing.clone()
                    };
                    self.running.insert(key, Running { timing, ..old });
                }
                _ if old.has_ended => {}
                // A transition that was reversed is shorter than its style says.
                None if goals.get(&key) == Some(&old.timing.goal) => {
                    self.events.push(event(&key, "end", now - old.began - old.timing.delay, now))
                }
                _ => self.events.push(event(
                    &key,
                    "cancel",
                    (now - old.began - old.timing.delay).max(0.0),
                    now,
                )),
            }
        }
        for (key, timing) in found {
            if key.1 == AnimationKind::Transition && !self.running.contains_key(&key) {
                self.events.push(event(&key, "run", (-timing.delay).max(0.0), now));
            }
            self.running.entry(key).or_insert(Running {
                timing,
                began: now,
                iteration: None,
                has_ended: false,
            });
        }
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
                    self.events.push(event(key, "start", (-delay).max(0.0), start.max(it.began)))
                }
                Some(last) if last < iteration && !it.has_ended => {
                    self.events.push(event(
                        key,
                        "iteration",
                        iteration * duration,
                        start + iteration * duration,
                    ));
                }
                Some(_) => {}
            }
            self.events.extend(it.has_ended.then(|| event(key, "end", length, start + length)));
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

fn event(
    (target, kind, name): &Key,
    stage: &'static str,
    elapsed: f64,
    time: f64,
) -> AnimationEvent {
    AnimationEvent { target: *target, kind: *kind, stage, name: name.clone(), elapsed, time }
}
