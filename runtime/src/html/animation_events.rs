//! <https://drafts.csswg.org/web-animations-1/#update-animations-and-send-events>

use std::time::Duration;

use boa_engine::JsString;
use jsloop_render::AnimationKind;

use crate::dom::fields::{DOUBLE, STRING};
use crate::dom::{EVENT, Flags, construct_event, field};
use crate::host::Scope;
use crate::webidl::Interface;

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
            a.time
                .total_cmp(&b.time)
                .then(a.kind.cmp(&b.kind))
                .then_with(|| self.dom().tree_order(a.target, b.target))
        });
        // Chromium tells an element that has left the page nothing.
        events.retain(|event| self.dom().is_in_page(event.target));
        for event in events {
            let (interface, prefix, name) = match event.kind {
                AnimationKind::Transition => (&TRANSITION_EVENT, "transition", "propertyName"),
                AnimationKind::Animation => (&ANIMATION_EVENT, "animation", "animationName"),
            };
            let fields =
                [(name, JsString::from(event.name).into()), ("elapsedTime", event.elapsed.into())];
            self.fire_with(
                event.target,
                interface,
                &format!("{prefix}{}", event.stage),
                Flags::BUBBLES,
                fields,
            );
        }
    }
}
