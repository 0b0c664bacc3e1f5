//! An effect's keyframes with the values that they have for its target.
//!
//! <https://drafts.csswg.org/web-animations-1/#calculating-computed-keyframes>

use style::properties::animated_properties::AnimationValue;
use style::properties::{ComputedValues, OwnedPropertyDeclarationId};
use style::servo_arc::Arc;

use super::easing::Easing;
use super::effect::Keyframes;
use super::keyframes::{Composite, Keyframe, computed_offsets, name_and_value};
use super::tracks::{Point, Track};
use crate::mirror::Mirror;
use crate::mirror::animated_styles::{Target, style_with};

pub(super) struct ComputedKeyframes {
    pub(super) tracks: Vec<std::sync::Arc<Track>>,
    /// The values of each keyframe.
    values: Vec<Vec<AnimationValue>>,
    /// The target's style with no animations.
    pub(super) base: Arc<ComputedValues>,
    /// Whether a value is a keyword such as `inherit`, which `base` cannot vouch for.
    has_wide_keyword: bool,
    /// The [`Mirror`]'s count of changes to the sheets and the viewport.
    pub(super) generation: u32,
}

fn values_of(keyframe: &Keyframe, mirror: &mut Mirror, target: Target) -> Vec<AnimationValue> {
    let mut values = Vec::<AnimationValue>::new();
    let is_empty = keyframe.declarations.is_empty();
    let style = (!is_empty).then(|| style_with(mirror, target, &keyframe.declarations)).flatten();
    let Some(style) = style else { return values };
    for declaration in &keyframe.declarations {
        let property = declaration.id().to_physical(style.writing_mode);
        if values.iter().all(|it| it.id() != property) {
            values.extend(AnimationValue::from_computed_values(property, &style));
        }
    }
    values
}

fn tracks_of(
    keyframes: &[Keyframe],
    values: &[Vec<AnimationValue>],
    easing: &Easing,
) -> Vec<std::sync::Arc<Track>> {
    let mut by_property = Vec::<(OwnedPropertyDeclarationId, Vec<Point>)>::new();
    for ((keyframe, offset), values) in
        keyframes.iter().zip(computed_offsets(keyframes)).zip(values)
    {
        for value in values {
            let point = Point {
                offset,
                easing: keyframe.easing.clone(),
                composite: keyframe.composite,
                value: Some(value.clone()),
            };
            match by_property.iter_mut().find(|it| it.0.as_borrowed() == value.id()) {
                Some((_, points)) => points.push(point),
                None => by_property.push((value.id().to_owned(), vec![point])),
            }
        }
    }
    by_property
        .into_iter()
        .map(|(property, points)| Track::new(property, points, easing).into())
        .collect()
}

impl ComputedKeyframes {
    pub(super) fn new(
        keyframes: &Keyframes,
        mirror: &mut Mirror,
        target: Target,
        base: Arc<ComputedValues>,
    ) -> Self {
        let linear = Easing::default();
        let (written, easing): (&[Keyframe], _) = match keyframes {
            Keyframes::Script(written) => (written, &linear),
            Keyframes::Rule(written, easing) => (written, easing),
            Keyframes::Transition(_) => (&[Keyframe::default(), Keyframe::default()], &linear),
        };
        let values: Vec<_> = match keyframes {
            Keyframes::Transition(ends) => ends.iter().map(|it| vec![it.clone()]).collect(),
            _ => written.iter().map(|it| values_of(it, mirror, target)).collect(),
        };
        let mut declarations = written.iter().flat_map(|it| &it.declarations);
        Self {
            tracks: tracks_of(written, &values, easing),
            values,
            base,
            has_wide_keyword: declarations.any(|it| it.get_css_wide_keyword().is_some()),
            generation: mirror.animated.generation,
        }
    }

    /// Whether the values are the same for a target that has this style.
    pub(super) fn holds_for(&self, style: &Arc<ComputedValues>) -> bool {
        let base = &self.base;
        let has_same_context = || {
            base.writing_mode == style.writing_mode
                && base.effective_zoom == style.effective_zoom
                && base.get_font() == style.get_font()
                && base.clone_color() == style.clone_color()
                && base.custom_properties() == style.custom_properties()
        };
        Arc::ptr_eq(base, style) || (!self.has_wide_keyword && has_same_context())
    }

    /// The keyframes of a rule with their computed values, and with the ends that it leaves out.
    ///
    /// <https://drafts.csswg.org/css-animations-2/#keyframe-processing>
    pub(super) fn describe(&self, keyframes: &[Keyframe], easing: &Easing) -> Vec<Keyframe> {
        let text = |value: &AnimationValue| name_and_value(&value.uncompute());
        let with_values = |(keyframe, values): (&Keyframe, &Vec<AnimationValue>)| Keyframe {
            texts: values.iter().map(text).collect(),
            ..keyframe.clone()
        };
        let mut all: Vec<_> = keyframes.iter().zip(&self.values).map(with_values).collect();
        for end in [0.0, 1.0] {
            let implicit = self.tracks.iter().filter(|it| it.is_implicit_at(end));
            let underlying = implicit.filter_map(|track| {
                AnimationValue::from_computed_values(track.property.as_borrowed(), &self.base)
            });
            let texts: Vec<_> = underlying.map(|it| text(&it)).collect();
            let offset = Some(end);
            let is_alike = |it: &Keyframe| {
                it.offset == offset
                    && it.easing == *easing
                    && it.composite.unwrap_or_default() == Composite::Replace
            };
            if let Some(keyframe) = all.iter_mut().find(|it| is_alike(it)) {
                keyframe.texts.extend(texts);
            } else if !texts.is_empty() {
                let place = all.partition_point(|it| it.offset <= offset);
                let (easing, composite) = (easing.clone(), Some(Composite::Replace));
                all.insert(
                    place,
                    Keyframe { offset, easing, composite, texts, ..Keyframe::default() },
                );
            }
        }
        all.iter_mut().for_each(|it| it.texts.sort());
        all
    }
}
