//! <https://drafts.csswg.org/web-animations-1/#update-animations-and-send-events>

use std::time::Duration;

use boa_engine::JsString;
use jsloop_render::{AnimationEvent, AnimationKind};

use crate::dom::fields::{DOUBLE, STRING};
use crate::dom::{EVENT, Flags, LEGACY_TYPES, construct_event, field};
use crate::host::Scope;
use crate::webidl::Interface;

const SETTLE: &str = "settleCssAnimation";

pub(super) static ANIMATION_EVENT: Interface = Interface::new(
    "AnimationEvent",
    &[&[
        field("animationName", STRING),
        field("elapsedTime", DOUBLE),
        field("pseudoElement", STRING),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

pub(super) static TRANSITION_EVENT: Interface = Interface::new(
    "TransitionEvent",
    &[&[
        field("elapsedTime", DOUBLE),
        field("propertyName", STRING),
        field("pseudoElement", STRING),
    ]],
)
.extends(&EVENT)
.constructor(1, construct_event);

impl Scope<'_> {
    /// An animation keeps a page with no screen going only if somebody is to hear of it.
    pub(crate) fn note_listener(&self, kind: &JsString) {
        let modern = LEGACY_TYPES.iter().find(|it| *kind == it.1).map(|it| JsString::from(it.0));
        let kind = modern.as_ref().unwrap_or(kind);
        if kind.as_str().starts_with(boa_engine::js_str!("animation"))
            || kind.as_str().starts_with(boa_engine::js_str!("transition"))
        {
            let [hears_ends, hears_turns] = &mut self.rendering().animation_listeners;
            (*hears_ends, *hears_turns) = (true, *hears_turns || *kind == "animationiteration");
        }
    }

    pub(super) fn send_animation_events(&mut self, timestamp: Duration) {
        let mut events = self.rendering().renderer.take_animation_events(timestamp);
        events.sort_by(|a, b| {
            let (first, second) = (&a.animation, &b.animation);
            let in_tree = || self.dom().tree_order(first.target, second.target);
            a.time
                .total_cmp(&b.time)
                .then(first.kind.cmp(&second.kind))
                .then_with(in_tree)
                .then(first.cmp(second))
        });
        if self.has_export(SETTLE) {
            for event in events.iter().filter(|it| matches!(it.stage, "end" | "cancel")) {
                let steps = self.export(SETTLE).ok().and_then(|it| it.as_object());
                steps.into_iter().for_each(|it| {
                    self.run_steps(it, vec![event.serial.into(), (event.stage == "end").into()])
                });
            }
        }
        // Chromium tells an element that has left the page nothing.
        events.retain(|event| self.dom().is_in_page(event.animation.target));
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
            self.fire_with(
                animation.target,
                interface,
                &format!("{prefix}{stage}"),
                Flags::BUBBLES,
                fields,
            );
        }
    }
}
