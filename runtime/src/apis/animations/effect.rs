//! <https://drafts.csswg.org/web-animations-1/#the-keyframeeffect-interface>

use boa_engine::{JsData, JsObject, JsResult, JsValue};
use boa_gc::{Finalize, Trace};
use jsloop_dom::NodeId;
use jsloop_render::animations::{Composite, Effect, Pseudo};

use super::keyframes::{COMPOSITES, describe_keyframes, read_keyframes};
use super::objects::{AnimationObject, change};
use super::timing::{GivenTiming, computed_timing, specified_timing};
use super::{spelling, string};
use crate::agent::Scope;
use crate::html::rendering::animation_events::{advance_timelines_for_task, style_for_animations};
use crate::html::rendering::update::Rendering;
use crate::realm::webidl::{Call, Given, GivenDictionary, Interface, Outcome, attribute, method};

pub(super) static ANIMATION_EFFECT: Interface = Interface::new(
    "AnimationEffect",
    &[&[
        method("getTiming", 0, |c| with_current_style(c).map(|it| specified_timing(c, &it))),
        method("getComputedTiming", 0, |c| with_current_style(c).map(|it| computed_timing(c, &it))),
        method("updateTiming", 0, |c| {
            let options = c.given(0).dictionary(c, "OptionalEffectTiming")?;
            let timing = GivenTiming::read(c, &options)?.check(c)?;
            edit(c, |effect| effect.update_timing(timing))
        }),
    ]],
);

pub(super) static KEYFRAME_EFFECT: Interface = Interface::new(
    "KeyframeEffect",
    &[&[
        attribute(
            "target",
            |c| c.with(|it: &mut EffectObject| it.target.clone()),
            |c| {
                let element = nullable_element(c)?;
                let wrapper = element.map(|it| c.wrap(it));
                c.this::<EffectObject>()?.borrow_mut().data_mut().target = wrapper;
                edit(c, |effect| effect.set_target(element, effect.pseudo()))
            },
        ),
        attribute(
            "pseudoElement",
            |c| {
                c.with(|it: &mut EffectObject| {
                    Some(it.model.pseudo().selector()).filter(|it| !it.is_empty())
                })
            },
            |c| {
                let selector = nullable_string(&c.given(0), c)?;
                let pseudo = parse_pseudo_element(c, selector)?;
                edit(c, |effect| effect.set_target(effect.element(), pseudo))
            },
        ),
        attribute(
            "composite",
            |c| c.with(|it: &mut EffectObject| spelling(COMPOSITES, &it.model.composite())),
            |c| {
                let text = c.string(0)?;
                let found = COMPOSITES.iter().find(|it| it.0 == text);
                edit(c, |effect| found.into_iter().for_each(|it| effect.set_composite(it.1)))
            },
        ),
        method("getKeyframes", 0, |c| {
            let effect = with_current_style(c)?;
            if is_from_css(&effect) {
                Rendering::of(c).renderer.compute_keyframes(&effect);
            }
            describe_keyframes(c, &effect.keyframes())
        }),
        method("setKeyframes", 1, |c| {
            let keyframes = read_keyframes(c, 0)?;
            edit(c, |effect| effect.set_keyframes(keyframes))
        })
        .invoked_by(|c, required, steps| {
            c.this::<EffectObject>().and_then(|_| c.invoke(required, steps))
        }),
    ]],
)
.extends(&ANIMATION_EFFECT)
.constructor(1, construct);

/// Those that an effect may name, and that are never rendered.
const OTHER_PSEUDO_ELEMENTS: [&str; 10] = [
    "::backdrop",
    "::cue",
    "::file-selector-button",
    "::first-letter",
    "::first-line",
    "::grammar-error",
    "::marker",
    "::placeholder",
    "::selection",
    "::spelling-error",
];

#[derive(Trace, Finalize, JsData)]
pub(super) struct EffectObject {
    #[unsafe_ignore_trace]
    pub(super) model: Effect,
    /// It keeps the node from being freed.
    target: Option<JsObject>,
    pub(super) animation: Option<AnimationObject>,
}

/// <https://drafts.csswg.org/web-animations-1/#dictdef-keyframeeffectoptions>
#[derive(Default)]
pub(super) struct EffectOptions {
    timing: GivenTiming,
    composite: Option<Composite>,
    pseudo_element: Option<String>,
}

impl EffectObject {
    pub(super) fn new(scope: &mut Scope, model: Effect) -> Self {
        Self { target: model.element().map(|it| scope.wrap(it)), model, animation: None }
    }
}

fn nullable_string(given: &Given, c: &mut Call) -> JsResult<Option<String>> {
    (!given.value.is_null_or_undefined()).then(|| string(given, c)).transpose()
}

fn nullable_element(c: &Call) -> JsResult<Option<NodeId>> {
    let node = c.nullable_node_arg(0).ok();
    let element = node.filter(|node| node.is_none_or(|it| c.dom().is_element(it)));
    element.ok_or_else(|| c.wrong_argument(0, "Element"))
}

fn parse_pseudo_element(c: &mut Call, selector: Option<String>) -> JsResult<Pseudo> {
    let Some(selector) = selector.map(|it| it.to_ascii_lowercase()) else {
        return Ok(Pseudo::None);
    };
    let selector = match &*selector {
        "::before" | ":before" => return Ok(Pseudo::Before),
        "::after" | ":after" => return Ok(Pseudo::After),
        ":first-letter" => "::first-letter",
        ":first-line" => "::first-line",
        other => other,
    };
    let Some(known) = OTHER_PSEUDO_ELEMENTS.into_iter().find(|it| *it == selector) else {
        return Err(
            c.exception("SyntaxError", "A valid pseudo-selector must be null or start with ::")
        );
    };
    c.note_lack(&format!("an animation of {known}"));
    Ok(Pseudo::Other(known))
}

impl EffectOptions {
    /// Takes a duration or a dictionary. Also returns the latter, which may have more members.
    pub(super) fn read(
        c: &mut Call,
        index: usize,
        name: &'static str,
    ) -> JsResult<(Self, Option<GivenDictionary>)> {
        let given = c.given(index);
        if !given.value.is_object() && !given.value.is_null_or_undefined() {
            let timing = GivenTiming::of_duration(c.double(index)?);
            return Ok((Self { timing, ..Self::default() }, None));
        }
        let members = given.dictionary(c, name)?;
        let composite =
            |it: &Given, c: &mut Call| it.enumeration(c, "CompositeOperation", COMPOSITES);
        let options = Self {
            timing: GivenTiming::read(c, &members)?,
            composite: members.read(c, "composite", composite)?,
            pseudo_element: members.read(c, "pseudoElement", nullable_string)?.flatten(),
        };
        Ok((options, Some(members)))
    }

    /// The keyframes are the argument at `index`.
    pub(super) fn make_effect(
        self,
        c: &mut Call,
        element: Option<NodeId>,
        index: usize,
    ) -> JsResult<Effect> {
        let effect = Effect::default();
        effect.update_timing(self.timing.check(c)?);
        effect.set_target(element, parse_pseudo_element(c, self.pseudo_element)?);
        effect.set_composite(self.composite.unwrap_or_default());
        effect.set_keyframes(read_keyframes(c, index)?);
        Ok(effect)
    }
}

fn construct(c: &mut Call) -> Outcome {
    let model = if c.args.len() == 1 {
        let source =
            effect_object(&c.arg(0)).ok_or_else(|| c.wrong_argument(0, "KeyframeEffect"))?;
        source.borrow().data().model.duplicate()
    } else {
        let element = nullable_element(c)?;
        EffectOptions::read(c, 2, "KeyframeEffectOptions")?.0.make_effect(c, element, 1)?
    };
    let data = EffectObject::new(c, model);
    c.construct(data).map(Into::into)
}

pub(super) fn effect_object(value: &JsValue) -> Option<JsObject<EffectObject>> {
    value.as_object()?.downcast().ok()
}

fn is_from_css(effect: &Effect) -> bool {
    effect.animation().is_some_and(|it| it.owner().is_some())
}

/// The effect that `this` stands for, once any change of style has reached it.
fn with_current_style(c: &mut Call) -> JsResult<Effect> {
    let effect = c.this::<EffectObject>()?.borrow().data().model.clone();
    advance_timelines_for_task(c);
    if is_from_css(&effect) {
        style_for_animations(c);
    }
    Ok(effect)
}

fn edit(c: &mut Call, steps: impl FnOnce(&Effect)) -> Outcome {
    let object = c.this::<EffectObject>()?;
    let (effect, animation) = {
        let object = object.borrow();
        (object.data().model.clone(), object.data().animation.clone())
    };
    match animation {
        Some(animation) => change(c, &animation, |_| steps(&effect)),
        None => steps(&effect),
    }
    c.ret(())
}
