//! Joins the renderer's animations to the loop: their clock, their steps in a frame, and their events.
//!
//! <https://drafts.csswg.org/web-animations-1/#update-animations-and-send-events>

use std::time::Duration;

use boa_engine::{JsObject, JsString};
use jsloop_dom::NodeId;
use jsloop_render::animations::{Animations, CssEvent, Signal};

use super::next_frame::request_frame;
use super::smil::SMIL_EVENTS;
use super::style_sheets::update_style_sheets;
use super::update::version;
use super::update::{Rendering, note_failure, update_style};
use crate::agent::Scope;
use crate::agent::steering::note_look_at_animations;
use crate::dom::dispatch::{Flags, LEGACY_TYPES, dispatch, fire, fire_with};
use crate::dom::event::fields::{DOUBLE, STRING};
use crate::dom::event::{EVENT, Event, construct_event, field};
use crate::html::hooks::{Hooks, Settling};
use crate::outside::clock::milliseconds;
use crate::realm::webidl::Interface;

pub(crate) static ANIMATION_EVENT: Interface = Interface::new(
    "AnimationEvent",
    &[&[
        field("animationName", STRING),
        field("elapsedTime", DOUBLE),
        field("pseudoElement", STRING),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(crate) static TRANSITION_EVENT: Interface = Interface::new(
    "TransitionEvent",
    &[&[
        field("elapsedTime", DOUBLE),
        field("propertyName", STRING),
        field("pseudoElement", STRING),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

enum QueuedEvent {
    Css(CssEvent),
    /// With its target.
    Playback(JsObject, JsObject<Event>),
    Plain(NodeId, &'static str, Flags),
}

#[derive(Default)]
pub(super) struct AnimationState {
    /// Chromium sends them in the order in which they were queued.
    events: Vec<QueuedEvent>,
    /// What the timelines show.
    time: Duration,
    /// The start of the task for which that was settled.
    task: Option<Duration>,
}

impl AnimationState {
    pub(super) fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub(super) fn event_targets(&self) -> Vec<NodeId> {
        let target = |event: &QueuedEvent| match event {
            QueuedEvent::Css(event) => Some(event.target.element),
            QueuedEvent::Plain(target, ..) => Some(*target),
            QueuedEvent::Playback(..) => None,
        };
        self.events.iter().filter_map(target).collect()
    }
}

pub(crate) fn animations(scope: &Scope) -> Animations {
    Rendering::of(scope).renderer.animations().clone()
}

/// An animation keeps a page with no screen going only if somebody is to hear of it.
pub(crate) fn note_listener(scope: &Scope, kind: &JsString) {
    let modern = LEGACY_TYPES.iter().find(|it| *kind == it.1).map(|it| JsString::from(it.0));
    let kind = modern.as_ref().unwrap_or(kind);
    let is_about_animation = kind.as_str().starts_with(boa_engine::js_str!("animation"))
        || kind.as_str().starts_with(boa_engine::js_str!("transition"))
        || SMIL_EVENTS.iter().any(|it| *kind == it.1);
    if is_about_animation && let Some(mut rendering) = scope.realm.slots.find::<Rendering>() {
        note_look_at_animations(scope);
        rendering.next_frame.hears_ends = true;
        rendering.renderer.animations().note_listener(|known| *kind == known);
    }
}

/// They then stand still until the next task.
pub(super) fn advance_timelines(scope: &Scope, time: Duration) {
    let Rendering { animations: state, renderer, .. } = &mut *Rendering::of(scope);
    (state.time, state.task) = (state.time.max(time), Some(scope.agent.task_started.get()));
    renderer.animations().advance_to(milliseconds(scope.own_time(state.time)));
}

/// Between frames, Chromium's timelines show the time at which the latest frame would have been.
pub(crate) fn advance_timelines_for_task(scope: &Scope) {
    note_look_at_animations(scope);
    let started = scope.agent.task_started.get();
    let AnimationState { time, task, .. } = Rendering::of(scope).animations;
    if task != Some(started) {
        let interval = scope.events().refresh_interval();
        let frames = started.saturating_sub(time).div_duration_f64(interval) as u32;
        advance_timelines(scope, time + interval * frames);
    }
}

/// Does what the animations have asked for since the last call.
pub(crate) fn pass_on_signals(scope: &mut Scope, settling: Settling) {
    for signal in animations(scope).take_signals() {
        match signal {
            Signal::Css(event) => {
                Rendering::of(scope).animations.events.push(QueuedEvent::Css(event))
            }
            Signal::Notice(animation, notice) => {
                let hooks = Hooks::of(scope).animations;
                hooks.into_iter().for_each(|it| (it.tell)(scope, &animation, notice, settling));
            }
        }
    }
}

/// For a caller that cannot reach script's objects.
pub(super) fn pass_on_notices_soon(scope: &Scope) {
    if Rendering::of(scope).renderer.animations().has_notices() {
        scope.queue_microtask("canceled animations", |it| pass_on_signals(it, Settling::AtOnce));
    }
}

pub(crate) fn queue_playback_event(scope: &Scope, target: JsObject, event: JsObject<Event>) {
    Rendering::of(scope).animations.events.push(QueuedEvent::Playback(target, event));
    request_frame(scope);
}

/// For events that Chromium holds until the next frame, in one queue with those of animations.
pub(crate) fn fire_in_next_frame(
    scope: &mut Scope,
    target: NodeId,
    kind: &'static str,
    flags: Flags,
) {
    pass_on_signals(scope, Settling::AtOnce);
    Rendering::of(scope).animations.events.push(QueuedEvent::Plain(target, kind, flags));
    request_frame(scope);
}

/// For an element that has just left the page.
pub(crate) fn cancel_css_animations(scope: &mut Scope, element: NodeId) {
    if scope.dom().element(element).is_some_and(|it| it.is_animated) {
        scope.for_each_realm(|scope| {
            advance_timelines_for_task(scope);
            Rendering::of(scope).renderer.cancel_css_animations(element);
            pass_on_signals(scope, Settling::AtOnce);
        });
    }
}

/// Brings style up to date where a browser does, if that could start or cancel an animation.
pub(crate) fn style_for_animations(scope: &mut Scope) {
    update_style_sheets(scope);
    if Rendering::of(scope).renderer.may_animate(&scope.dom()) {
        advance_timelines_for_task(scope);
        note_failure(scope, update_style(scope));
        pass_on_signals(scope, Settling::AtOnce);
    }
}

/// Frames that nobody sees are not styled until the page speaks of transitions. If this `style`
/// attribute is the first to do so, the last frame's styles are needed now, while they can be had.
pub(super) fn style_before_first_transition(scope: &Scope, attribute: &str) {
    let is_as_rendered = Rendering::of(scope).clean_version == Some(version(scope));
    if is_as_rendered && !scope.dom().style_may_animate() && attribute.contains("transition") {
        note_failure(scope, update_style(scope));
    }
}

pub(super) fn update_animations(scope: &mut Scope) {
    let animations = animations(scope);
    if animations.needs_frame() {
        animations.update();
        pass_on_signals(scope, Settling::AtOnce);
        scope.perform_a_microtask_checkpoint();
    }
}

pub(super) fn send_animation_events(scope: &mut Scope) {
    pass_on_signals(scope, Settling::AtOnce);
    let events = std::mem::take(&mut Rendering::of(scope).animations.events);
    for event in events {
        match event {
            QueuedEvent::Css(event) => fire_css_event(scope, event),
            QueuedEvent::Plain(target, kind, flags) => fire(scope, target, kind, flags),
            QueuedEvent::Playback(target, event) => _ = dispatch(scope, &event, target),
        }
    }
}

fn fire_css_event(scope: &mut Scope, CssEvent { kind, target, name, elapsed_time }: CssEvent) {
    let (interface, name_field) = match kind.starts_with("transition") {
        true => (&TRANSITION_EVENT, "propertyName"),
        false => (&ANIMATION_EVENT, "animationName"),
    };
    let fields = [
        (name_field, JsString::from(name).into()),
        ("elapsedTime", elapsed_time.into()),
        ("pseudoElement", JsString::from(target.pseudo.selector()).into()),
    ];
    fire_with(scope, target.element, interface, kind, Flags::BUBBLES_AND_CANCELABLE, fields);
}

/// Called once the frame has been styled and painted.
pub(super) fn start_pending_animations(scope: &mut Scope) {
    let animations = animations(scope);
    if animations.has_had_any() {
        animations.run_pending_tasks();
        pass_on_signals(scope, Settling::InTask);
        Hooks::of(scope).animations.into_iter().for_each(|it| (it.release_unreachable)(scope));
    }
}
