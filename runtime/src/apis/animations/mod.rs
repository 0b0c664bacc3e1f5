//! Script's view of the renderer's animations.
//!
//! <https://drafts.csswg.org/web-animations-1/#programming-interface>

mod animation;
mod effect;
mod elements;
mod keyframes;
mod objects;
mod timeline;
mod timing;

use boa_engine::{JsResult, JsString, JsValue};

use self::animation::{ANIMATION, CSS_ANIMATION, CSS_TRANSITION};
use self::effect::{ANIMATION_EFFECT, KEYFRAME_EFFECT};
use self::objects::ANIMATION_PLAYBACK_EVENT;
use self::timeline::{ANIMATION_TIMELINE, DOCUMENT_TIMELINE};
use crate::realm::api::Api;
use crate::realm::webidl::{Call, Given, getter, method};

pub(crate) static API: Api = Api {
    interfaces: &[
        &ANIMATION,
        &ANIMATION_EFFECT,
        &ANIMATION_PLAYBACK_EVENT,
        &ANIMATION_TIMELINE,
        &CSS_ANIMATION,
        &CSS_TRANSITION,
        &DOCUMENT_TIMELINE,
        &KEYFRAME_EFFECT,
    ],
    partials: &[
        (
            "Document",
            &[
                getter("timeline", |c| {
                    let document = c.node()?;
                    Ok(timeline::default_timeline(c, document).into())
                }),
                method("getAnimations", 0, elements::animations_in_tree),
            ],
        ),
        ("ShadowRoot", &[method("getAnimations", 0, elements::animations_in_tree)]),
        (
            "Element",
            &[
                method("animate", 1, elements::animate),
                method("getAnimations", 0, elements::animations_of_element),
            ],
        ),
    ],
    ..Api::NONE
};

/// A `double`, which is finite.
fn double(given: &Given, c: &mut Call) -> JsResult<f64> {
    let number = Some(given.value.to_number(c.js)?).filter(|it| it.is_finite());
    number.ok_or_else(|| given.refuse(c, "The provided double value is non-finite"))
}

fn nullable_double(given: &Given, c: &mut Call) -> JsResult<Option<f64>> {
    (!given.value.is_null_or_undefined()).then(|| double(given, c)).transpose()
}

fn string(given: &Given, c: &mut Call) -> JsResult<String> {
    c.string_of(&given.value)
}

/// The spelling of a value of an enumeration.
fn spelling<T: PartialEq>(values: &[(&'static str, T)], value: &T) -> JsValue {
    let found = values.iter().find(|it| it.1 == *value);
    found.map(|it| JsString::from(it.0).into()).unwrap_or_default()
}
