//! <https://drafts.csswg.org/web-animations-1/#the-animation-interface>

use boa_engine::object::builtins::JsPromise;
use boa_engine::{JsObject, JsResult};
use jsloop_render::animations::{Animation, Effect, InvalidState, PlayState, Pseudo, ReplaceState};

use super::effect::{EffectObject, KEYFRAME_EFFECT, effect_object};
use super::objects::{
    AnimationData, AnimationObject, Which, change, known_object, promise, retain,
};
use super::timeline::{default_timeline, nullable_timeline, timeline_of};
use super::{double, nullable_double};
use crate::agent::Scope;
use crate::dom::event_target::EVENT_TARGET;
use crate::html::rendering::animation_events::{
    advance_timelines_for_task, animations, style_for_animations,
};
use crate::html::rendering::css_style::set_inline_styles;
use crate::html::rendering::update::laid_out;
use crate::html::scripting::event_handlers::handler;
use crate::realm::webidl::{
    Call, Interface, Member, Outcome, ToJs, attribute, getter, method, type_error,
};

pub(super) static ANIMATION: Interface = Interface::new("Animation", &[ATTRIBUTES, METHODS])
    .extends(&EVENT_TARGET)
    .constructor(0, construct);

pub(super) static CSS_ANIMATION: Interface =
    Interface::new("CSSAnimation", &[&[getter("animationName", |c| css_name(c, false))]])
        .extends(&ANIMATION);

pub(super) static CSS_TRANSITION: Interface =
    Interface::new("CSSTransition", &[&[getter("transitionProperty", |c| css_name(c, true))]])
        .extends(&ANIMATION);

const ATTRIBUTES: &[Member] = &[
    attribute(
        "id",
        |c| Ok(AnimationObject::this(c)?.state().id.clone().into()),
        |c| {
            let (object, id) = (AnimationObject::this(c)?, c.arg(0).to_string(c.js)?);
            object.state_mut().id = id;
            c.ret(())
        },
    ),
    attribute(
        "effect",
        |c| {
            let effect = AnimationObject::this(c)?.state().effect.clone();
            c.ret(effect)
        },
        |c| {
            let (object, effect) = (AnimationObject::this(c)?, nullable_effect(c)?);
            set_effect(c, &object, effect);
            c.ret(())
        },
    ),
    attribute(
        "timeline",
        |c| {
            let timeline = AnimationObject::this(c)?.state().timeline.clone();
            c.ret(timeline)
        },
        |c| {
            let (object, timeline) =
                (AnimationObject::this(c)?, nullable_timeline(&c.given(0), c)?);
            let old = std::mem::replace(&mut object.state_mut().timeline, timeline.clone());
            if old != timeline {
                change(c, &object, |it| it.set_timeline(timeline.as_ref().and_then(timeline_of)));
            }
            c.ret(())
        },
    ),
    attribute(
        "startTime",
        |c| read(c, Animation::start_time),
        |c| {
            let time = nullable_double(&c.given(0), c)?;
            play_or_pause(c, |it| {
                it.set_start_time(time);
                Ok(())
            })
        },
    ),
    attribute(
        "currentTime",
        |c| read(c, Animation::current_time),
        |c| match nullable_double(&c.given(0), c)? {
            Some(time) => run(c, |it| it.set_current_time(time)),
            None if read(c, Animation::current_time)?.is_null() => c.ret(()),
            None => Err(c.error("currentTime may not be changed from resolved to unresolved")),
        },
    ),
    attribute(
        "playbackRate",
        |c| read(c, Animation::playback_rate),
        |c| {
            let rate = double(&c.given(0), c)?;
            run(c, |it| it.set_playback_rate(rate))
        },
    ),
    getter("playState", |c| {
        follow_style(c)?;
        read(c, |it| match it.play_state() {
            PlayState::Idle => "idle",
            PlayState::Running => "running",
            PlayState::Paused => "paused",
            PlayState::Finished => "finished",
        })
    }),
    getter("replaceState", |c| {
        read(c, |it| match it.replace_state() {
            ReplaceState::Active => "active",
            ReplaceState::Removed => "removed",
            ReplaceState::Persisted => "persisted",
        })
    }),
    getter("pending", |c| {
        follow_style(c)?;
        read(c, Animation::is_pending)
    }),
    getter("ready", |c| promise_attribute(c, Which::Ready)),
    getter("finished", |c| promise_attribute(c, Which::Finished)),
    handler("onfinish"),
    handler("oncancel"),
    handler("onremove"),
];

const METHODS: &[Member] = &[
    method("cancel", 0, |c| run(c, Animation::cancel)),
    method("commitStyles", 0, commit_styles),
    method("finish", 0, |c| attempt(c, Animation::finish)),
    method("pause", 0, |c| attempt(c, |it| it.pause().map(|()| it.ignore_css_play_state()))),
    method("persist", 0, |c| run(c, Animation::persist)),
    method("play", 0, |c| {
        follow_style(c)?;
        attempt(c, |it| it.play().map(|()| it.ignore_css_play_state()))
    }),
    method("reverse", 0, |c| play_or_pause(c, Animation::reverse)),
    method("updatePlaybackRate", 1, |c| {
        let rate = double(&c.given(0), c)?;
        run(c, |it| it.update_playback_rate(rate))
    })
    .invoked_by(|c, required, steps| {
        AnimationObject::this(c).and_then(|_| c.invoke(required, steps))
    }),
];

fn read<T: ToJs>(c: &mut Call, part: impl FnOnce(&Animation) -> T) -> Outcome {
    let object = AnimationObject::this(c)?;
    object.in_realm(c, |scope| advance_timelines_for_task(scope));
    let value = part(&object.state().model);
    c.ret(value)
}

fn promise_attribute(c: &mut Call, which: Which) -> Outcome {
    let Ok(object) = AnimationObject::this(c) else {
        let message = format!(
            "Failed to read the '{}' property from 'Animation': Illegal invocation",
            c.member
        );
        return Ok(JsPromise::reject(type_error(message), c.js)?.into());
    };
    if matches!(which, Which::Ready) {
        follow_style(c)?;
    }
    Ok(promise(c, &object, which))
}

fn run(c: &mut Call, steps: impl FnOnce(&Animation)) -> Outcome {
    let object = AnimationObject::this(c)?;
    change(c, &object, steps);
    c.ret(())
}

fn attempt(c: &mut Call, steps: impl FnOnce(&Animation) -> Result<(), InvalidState>) -> Outcome {
    let object = AnimationObject::this(c)?;
    change(c, &object, steps).map_err(|InvalidState(why)| c.exception("InvalidStateError", why))?;
    c.ret(())
}

/// For steps that override `animation-play-state` only if they pause or resume the animation.
///
/// <https://drafts.csswg.org/css-animations-2/#animation-play-state>
fn play_or_pause(
    c: &mut Call,
    steps: impl FnOnce(&Animation) -> Result<(), InvalidState>,
) -> Outcome {
    attempt(c, |animation| {
        let is_paused = || animation.play_state() == PlayState::Paused;
        let was_paused = is_paused();
        steps(animation)?;
        if is_paused() != was_paused {
            animation.ignore_css_play_state();
        }
        Ok(())
    })
}

/// <https://drafts.csswg.org/css-animations-2/#requirements-on-pending-style-changes>
fn follow_style(c: &mut Call) -> JsResult<()> {
    let object = AnimationObject::this(c)?;
    if object.state().model.owner().is_some() {
        object.in_realm(c, style_for_animations);
    }
    Ok(())
}

fn css_name(c: &mut Call, is_transition: bool) -> Outcome {
    let model = AnimationObject::this(c)?.state().model.clone();
    let origin = model.css_origin().filter(|it| it.is_transition == is_transition);
    let name = &*origin.ok_or_else(|| c.wrong_this())?.name;
    c.ret(name)
}

fn nullable_effect(c: &Call) -> JsResult<Option<JsObject<EffectObject>>> {
    let given = c.given(0);
    let is_given = !given.value.is_null_or_undefined();
    is_given.then(|| given.of_type(c, "AnimationEffect", effect_object)).transpose()
}

fn set_effect(scope: &mut Scope, object: &AnimationObject, effect: Option<JsObject<EffectObject>>) {
    let model = effect.as_ref().map(|it| it.borrow().data().model.clone());
    let previous_owner = effect.as_ref().and_then(|it| it.borrow().data().animation.clone());
    if let Some(owner) = previous_owner.filter(|owner| owner != object) {
        set_effect(scope, &owner, None);
    }
    link(object, effect.map(JsObject::upcast));
    change(scope, object, |it| it.set_effect(model));
}

/// Makes the objects of an animation and an effect refer to each other.
fn link(object: &AnimationObject, effect: Option<JsObject>) {
    let old = std::mem::replace(&mut object.state_mut().effect, effect.clone());
    for (effect, animation) in [(old, None), (effect, Some(object.clone()))] {
        if let Some(mut effect) = effect.as_ref().and_then(|it| it.downcast_mut::<EffectObject>()) {
            effect.animation = animation;
        }
    }
}

fn new_data(scope: &Scope, timeline: Option<JsObject>) -> AnimationData {
    let model = Animation::new(&animations(scope), timeline.as_ref().and_then(timeline_of));
    AnimationData::new(model, timeline)
}

fn construct(c: &mut Call) -> Outcome {
    let (effect, document) = (nullable_effect(c)?, c.document());
    let timeline = match c.has(1) {
        true => nullable_timeline(&c.given(1), c)?,
        false => Some(default_timeline(c, document)),
    };
    let prototype = c.prototype_for_new_target()?;
    let object = AnimationObject::with_prototype(c, &ANIMATION, prototype, new_data(c, timeline));
    set_effect(c, &object, effect);
    Ok(object.value())
}

/// Gives an animation's object one for the effect that the animation has.
fn expose_effect(scope: &mut Scope, object: &AnimationObject) {
    let effect = object.state().model.effect().map(|it| EffectObject::new(scope, it));
    link(object, effect.map(|it| scope.create(&KEYFRAME_EFFECT, it)));
}

pub(super) fn new_animation(
    scope: &mut Scope,
    effect: Effect,
    timeline: Option<JsObject>,
) -> AnimationObject {
    let data = new_data(scope, timeline);
    let object = AnimationObject::create(scope, &ANIMATION, data);
    change(scope, &object, |it| it.set_effect(Some(effect)));
    expose_effect(scope, &object);
    object
}

/// One that CSS made gets its object when script first finds it.
pub(super) fn object_for(scope: &mut Scope, animation: &Animation) -> AnimationObject {
    known_object(scope, animation).unwrap_or_else(|| {
        let is_transition = animation.css_origin().is_some_and(|it| it.is_transition);
        let interface = if is_transition { &CSS_TRANSITION } else { &CSS_ANIMATION };
        let document = scope.document();
        let data = AnimationData::new(animation.clone(), Some(default_timeline(scope, document)));
        let object = AnimationObject::create(scope, interface, data);
        expose_effect(scope, &object);
        retain(scope, &object);
        object
    })
}

/// <https://drafts.csswg.org/web-animations-1/#commit-computed-styles>
fn commit_styles(c: &mut Call) -> Outcome {
    let model = AnimationObject::this(c)?.state().model.clone();
    let Some(target) = model.effect().and_then(|it| it.target()) else { return c.ret(()) };
    let has_style_attribute = c.dom().element(target.element).is_some_and(|it| {
        it.is_html()
            || matches!(
                &*it.name.ns,
                "http://www.w3.org/2000/svg" | "http://www.w3.org/1998/Math/MathML"
            )
    });
    if target.pseudo != Pseudo::None || !has_style_attribute {
        return Err(c.exception(
            "NoModificationAllowedError",
            "Animation not associated with a styled element",
        ));
    }
    let values = c.in_realm_of(target.element, |scope| laid_out(scope).values_to_commit(&model));
    let values =
        values.ok_or_else(|| c.exception("InvalidStateError", "Target element is not rendered"))?;
    set_inline_styles(c, target.element, &values)?;
    c.ret(())
}
