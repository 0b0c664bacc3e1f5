//! <https://drafts.csswg.org/web-animations-1/>

use boa_engine::JsResult;
use jsloop_render::canvas::Color;
use jsloop_render::{AnimationEvent, AnimationKind, CssAnimation};

use crate::agent::Scope;
use crate::dom::event::{EVENT, event_interface, field, fields};
use crate::html::hooks::Hooks;
use crate::html::rendering::stages::{Stage, set_stage};
use crate::html::rendering::update::{Rendering, laid_out};
use crate::html::scripting::steps::run_steps;
use crate::realm::api::{Api, Script};
use crate::realm::scripted;
use crate::realm::scripts::{export, has_export};
use crate::realm::webidl::{Interface, Member, ToJs, method};

pub(crate) static API: Api = Api {
    interfaces: &[&ANIMATION_PLAYBACK_EVENT],
    partials: &[
        ("Document", &[scripted::same_object("timeline"), scripted::method("getAnimations", 0)]),
        ("Element", &[scripted::method("animate", 1), scripted::method("getAnimations", 0)]),
    ],
    scripts: &[
        Script {
            text: include_str!("animations.js"),
            globals: "Animation",
            internal: "animate getAnimations timeline",
        },
        Script {
            text: include_str!("css_animations.js"),
            globals: "CSSAnimation CSSTransition",
            internal: "cssAnimations settleCssAnimation",
        },
        Script {
            text: include_str!("easing.js"),
            globals: "",
            internal: "parseEasing interpolate spread",
        },
        Script { text: include_str!("keyframes.js"), globals: "KeyframeEffect", internal: "" },
    ],
    host: &[HOST],
    install: |scope| scope.state::<Hooks>().settle_css_animations = Some(settle_css_animations),
    ..Api::NONE
};

static ANIMATION_PLAYBACK_EVENT: Interface = event_interface(
    "AnimationPlaybackEvent",
    &EVENT,
    &[&[field("currentTime", fields::NULLABLE), field("timelineTime", fields::NULLABLE)]],
);

const HOST: &[Member] = &[
    method("atAnimationStage", 1, |c| set_stage(c, Stage::Animations)),
    method("setAnimatedStyle", 2, |c| {
        let (element, declarations) = (c.node_arg(0)?, c.string(1)?);
        c.dom_mut().set_animated_style(element, &declarations);
        c.ret(())
    }),
    method("mixColors", 3, |c| {
        let (from, to, progress) =
            (Color::parse(&c.string(0)?), Color::parse(&c.string(1)?), c.double(2)?);
        c.ret(from.zip(to).map(|(from, to)| from.mix(to, progress).to_string()))
    }),
    method("runningCssAnimations", 0, |c| {
        Rendering::of(c).next_frame.hears_ends = true;
        let running = laid_out(c).running_animations();
        let describe = |(it, serial): (CssAnimation, u32)| {
            let members = [
                ("serial", serial.into()),
                ("target", c.ret(it.target)?),
                ("isTransition", (it.kind == AnimationKind::Transition).into()),
                ("name", c.ret(it.name)?),
                ("pseudoElement", c.ret(it.pseudo_element)?),
            ];
            Ok(c.record(members))
        };
        running.into_iter().map(describe).collect::<JsResult<Vec<_>>>()?.to_js(c)
    }),
];

fn settle_css_animations(scope: &mut Scope, events: &[AnimationEvent]) {
    if !has_export(scope, "settleCssAnimation") {
        return;
    }
    let Some(steps) = export(scope, "settleCssAnimation").ok().and_then(|it| it.as_object()) else {
        return;
    };
    for event in events.iter().filter(|event| matches!(event.stage, "end" | "cancel")) {
        run_steps(scope, steps.clone(), vec![event.serial.into(), (event.stage == "end").into()]);
    }
}
