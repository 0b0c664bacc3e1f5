//! Keyframes on their way from and to script.
//!
//! <https://drafts.csswg.org/web-animations-1/#processing-a-keyframes-argument>

use boa_engine::property::{Attribute, PropertyKey};
use boa_engine::{JsObject, JsResult, JsString, JsSymbol, JsValue};
use jsloop_engine::Key;
use jsloop_render::animations::{
    Composite, Keyframe, computed_offsets, is_animatable_property, notice_for_declaration,
};

use super::timing::parse_easing;
use super::{nullable_double, spelling, string};
use crate::html::rendering::css_style::{camel_case, dashed};
use crate::html::rendering::update::Rendering;
use crate::realm::webidl::{Call, Given, Outcome, define};

pub(super) const COMPOSITES: &[(&str, Composite)] = &[
    ("replace", Composite::Replace),
    ("add", Composite::Add),
    ("accumulate", Composite::Accumulate),
];

const COMPOSITES_OR_AUTO: &[(&str, Option<Composite>)] = &[
    ("auto", None),
    ("replace", Some(Composite::Replace)),
    ("add", Some(Composite::Add)),
    ("accumulate", Some(Composite::Accumulate)),
];

/// A keyframe that has yet to be checked.
#[derive(Default)]
struct GivenKeyframe {
    composite: Option<Composite>,
    easing: Option<String>,
    offset: Option<f64>,
    values: Vec<(String, String)>,
}

/// <https://drafts.csswg.org/web-animations-1/#idl-attribute-name-to-animation-property-name>
fn property_for(member: &str) -> Option<String> {
    let property = match member {
        _ if member.starts_with("--") => member.to_owned(),
        "cssFloat" => "float".to_owned(),
        "cssOffset" => "offset".to_owned(),
        "float" | "offset" => return None,
        _ if member.contains('-') || member.starts_with(char::is_uppercase) => return None,
        _ => dashed(member),
    };
    is_animatable_property(&property).then_some(property)
}

fn member_for(property: &str) -> String {
    match property {
        _ if property.starts_with("--") => property.to_owned(),
        "float" => "cssFloat".to_owned(),
        "offset" => "cssOffset".to_owned(),
        _ => camel_case(property),
    }
}

fn note_if_unsupported(c: &Call, property: &str, value: Option<&str>) {
    notice_for_declaration(property, value).into_iter().for_each(|notice| c.note_once(notice));
}

/// The object's members that stand for properties, in order, each with that property.
fn animated_members(c: &mut Call, object: &JsObject) -> JsResult<Vec<(String, String)>> {
    let mut members = Vec::new();
    for key in object.own_property_keys(c.js)? {
        let PropertyKey::String(name) = &key else { continue };
        let stored = object.borrow().properties().get(&key);
        if stored.is_none_or(|it| it.enumerable() == Some(true)) {
            let member = jsloop_engine::to_string(name);
            match property_for(&member) {
                Some(property) => members.push((member, property)),
                None if member != "offset" => note_if_unsupported(c, &dashed(&member), None),
                None => {}
            }
        }
    }
    members.sort();
    Ok(members)
}

fn iterator_method(c: &mut Call, value: &JsValue) -> JsResult<Option<JsObject>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    match object.get(JsSymbol::iterator(), c.js)? {
        method if method.is_null_or_undefined() => Ok(None),
        method => {
            method.as_callable().map(Some).ok_or_else(|| c.error("@@iterator must be a callable"))
        }
    }
}

/// `(T or sequence<T>)`
fn one_or_more<T>(
    given: &Given,
    c: &mut Call,
    convert: fn(&Given, &mut Call) -> JsResult<T>,
) -> JsResult<Vec<T>> {
    match iterator_method(c, &given.value)? {
        Some(method) => given.sequence_by(c, &method)?.iter().map(|it| convert(it, c)).collect(),
        None => Ok(vec![convert(given, c)?]),
    }
}

fn composite_or_auto(given: &Given, c: &mut Call) -> JsResult<Option<Composite>> {
    given.enumeration(c, "CompositeOperationOrAuto", COMPOSITES_OR_AUTO)
}

fn read_keyframe(given: &Given, c: &mut Call) -> JsResult<GivenKeyframe> {
    if !given.value.is_object() && !given.value.is_null_or_undefined() {
        return Err(c.error("Keyframes must be objects, or null or undefined"));
    }
    let base = given.dictionary(c, "BaseKeyframe")?;
    let mut keyframe = GivenKeyframe {
        composite: base.read(c, "composite", composite_or_auto)?.flatten(),
        easing: base.read(c, "easing", string)?,
        offset: base.read(c, "offset", nullable_double)?.flatten(),
        values: Vec::new(),
    };
    let Some(object) = given.value.as_object() else { return Ok(keyframe) };
    for (member, property) in animated_members(c, &object)? {
        let value = object.get(JsString::from(member), c.js)?;
        keyframe.values.push((property, c.string_of(&value)?));
    }
    Ok(keyframe)
}

/// Takes an object with a list of values for each property.
fn read_by_property(
    given: &Given,
    c: &mut Call,
    object: &JsObject,
) -> JsResult<Vec<GivenKeyframe>> {
    let base = given.dictionary(c, "BasePropertyIndexedKeyframe")?;
    let composites = base.read(c, "composite", |it, c| one_or_more(it, c, composite_or_auto))?;
    let easings = base.read(c, "easing", |it, c| one_or_more(it, c, string))?.unwrap_or_default();
    let offsets = base.read(c, "offset", |it, c| one_or_more(it, c, nullable_double))?;

    let mut spread = Vec::new();
    for (member, property) in animated_members(c, object)? {
        let list = Given::from(object.get(JsString::from(member), c.js)?);
        let values = one_or_more(&list, c, string)?;
        let last = values.len().saturating_sub(1);
        for (index, value) in values.into_iter().enumerate() {
            let offset = if index == last { 1.0 } else { index as f64 / last as f64 };
            spread.push((offset, (property.clone(), value)));
        }
    }
    spread.sort_by(|a, b| a.0.total_cmp(&b.0));
    for easing in &easings {
        parse_easing(c, easing)?;
    }

    let (mut offsets, mut easings) = (offsets.into_iter().flatten(), easings.iter().cycle());
    let mut composites = composites.iter().flatten().cycle();
    let keyframes = spread.chunk_by(|a, b| a.0 == b.0).map(|values| GivenKeyframe {
        composite: composites.next().copied().flatten(),
        easing: easings.next().cloned(),
        offset: offsets.next().flatten(),
        values: values.iter().map(|it| it.1.clone()).collect(),
    });
    Ok(keyframes.collect())
}

/// Takes the argument at `index`.
pub(super) fn read_keyframes(c: &mut Call, index: usize) -> JsResult<Vec<Keyframe>> {
    let given = c.given(index);
    let all = match (given.value.as_object(), iterator_method(c, &given.value)?) {
        (_, Some(method)) => {
            let items = given.sequence_by(c, &method)?;
            items.iter().map(|it| read_keyframe(it, c)).collect::<JsResult<_>>()?
        }
        (Some(object), None) => read_by_property(&given, c, &object)?,
        (None, None) if given.value.is_null_or_undefined() => Vec::new(),
        (None, None) => return Err(c.wrong_argument(index, "object")),
    };
    let offsets = all.iter().filter_map(|it| it.offset);
    if !offsets.clone().all(|it| (0.0..=1.0).contains(&it)) {
        return Err(c.error("Offsets must be null or in the range [0,1]"));
    }
    if !offsets.is_sorted() {
        return Err(c.error("Offsets must be monotonically non-decreasing"));
    }
    let base = Rendering::of(c).renderer.base().clone();
    let parse = |given: GivenKeyframe| {
        given.values.iter().for_each(|(name, value)| note_if_unsupported(c, name, Some(value)));
        let mut keyframe = Keyframe::with_values(given.values, &base);
        keyframe.easing =
            given.easing.map(|it| parse_easing(c, &it)).transpose()?.unwrap_or_default();
        (keyframe.offset, keyframe.composite) = (given.offset, given.composite);
        Ok(keyframe)
    };
    all.into_iter().map(parse).collect()
}

/// <https://drafts.csswg.org/web-animations-1/#dom-keyframeeffect-getkeyframes>
pub(super) fn describe_keyframes(c: &mut Call, keyframes: &[Keyframe]) -> Outcome {
    let mut described = Vec::new();
    for (keyframe, computed_offset) in keyframes.iter().zip(computed_offsets(keyframes)) {
        let record = c.record([
            ("offset", keyframe.offset.map_or(JsValue::null(), JsValue::from)),
            ("easing", JsString::from(keyframe.easing.to_string()).into()),
            ("composite", spelling(COMPOSITES_OR_AUTO, &keyframe.composite)),
        ]);
        let object = record.to_object(c.js)?;
        for (property, value) in keyframe.values() {
            let (member, value) = (JsString::from(member_for(property)), JsString::from(&**value));
            define(&object, member, value, Attribute::all());
        }
        define(&object, Key("computedOffset"), computed_offset, Attribute::all());
        described.push(object);
    }
    c.ret(described)
}
