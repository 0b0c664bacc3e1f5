//! <https://drafts.csswg.org/web-animations-1/#update-animations-and-send-events>

use std::time::Duration;

use boa_engine::JsString;
use jsloop_render::{AnimationEvent, AnimationKind};

use super::update::Rendering;
use crate::agent::Scope;
use crate::dom::dispatch::{Flags, LEGACY_TYPES, fire_with};
use crate::dom::event::fields::{DOUBLE, STRING};
use crate::dom::event::{EVENT, construct_event, field};
use crate::html::hooks::Hooks;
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

/// An animation keeps a page with no screen going only if somebody is to hear of it.
pub(crate) fn note_listener(scope: &Scope, kind: &JsString) {
    let modern = LEGACY_TYPES.iter().find(|it| *kind == it.1).map(|it| JsString::from(it.0));
    let kind = modern.as_ref().unwrap_or(kind);
    let is_about_animation = kind.as_str().starts_with(boa_engine::js_str!("animation"))
        || kind.as_str().starts_with(boa_engine::js_str!("transition"));
    if is_about_animation && let Some(mut rendering) = scope.realm.slots.find::<Rendering>() {
        rendering.next_frame.hears_ends = true;
        rendering.next_frame.hears_turns |= *kind == "animationiteration";
    }
}

pub(crate) fn send_animation_events(scope: &mut Scope, timestamp: Duration) {
    let mut events = Rendering::of(scope).renderer.take_animation_events(timestamp);
    events.sort_by(|a, b| {
        let (first, second) = (&a.animation, &b.animation);
        let in_tree = || scope.dom().tree_order(first.target, second.target);
        a.time
            .total_cmp(&b.time)
            .then(first.kind.cmp(&second.kind))
            .then_with(in_tree)
            .then(first.cmp(second))
    });
    Hooks::of(scope).settle_css_animations.into_iter().for_each(|settle| settle(scope, &events));
    // Chromium tells an element that has left the page nothing.
    events.retain(|event| scope.dom().is_in_page(event.animation.target));
    for AnimationEvent { animation, stage, elapsed, .. } in events {
        let (interface, prefix, name) = match animation.kind {
            AnimationKind::Transition => (&TRANSITION_EVENT, "transition", "propertyName"),
            AnimationKind::Animation => (&ANIMATION_EVENT, "animation", "animationName"),
        };
        let fields = [
            (name, JsString::from(animation.name).into()),
            ("elapsedTime", elapsed.into()),
            ("pseudoElement", JsString::from(animation.pseudo_element).into()),
        ];
        fire_with(
            scope,
            animation.target,
            interface,
            &format!("{prefix}{stage}"),
            Flags::BUBBLES,
            fields,
        );
    }
}
