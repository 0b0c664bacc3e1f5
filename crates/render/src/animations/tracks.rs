//! The computed keyframes of one property, and its value between them. This is plain data.
//!
//! <https://drafts.csswg.org/web-animations-1/#the-effect-value-of-a-keyframe-animation-effect>

use style::properties::OwnedPropertyDeclarationId;
use style::properties::animated_properties::AnimationValue;
use style::values::animated::{Animate, Procedure};

use super::easing::Easing;
use super::keyframes::Composite;
use super::timing::Progress;

pub(super) struct Point {
    pub(super) offset: f64,
    pub(super) easing: Easing,
    pub(super) composite: Option<Composite>,
    /// `None` stands for the underlying value.
    pub(super) value: Option<AnimationValue>,
}

pub(super) struct Track {
    pub(super) property: OwnedPropertyDeclarationId,
    /// In order. The first is at 0 and the last at 1.
    points: Vec<Point>,
}

impl Point {
    fn composed(&self, underlying: &AnimationValue, composite: Composite) -> AnimationValue {
        let Some(value) = &self.value else { return underlying.clone() };
        let procedure = match self.composite.unwrap_or(composite) {
            Composite::Replace => return value.clone(),
            Composite::Add => Procedure::Add,
            Composite::Accumulate => Procedure::Accumulate { count: 1 },
        };
        underlying.animate(value, procedure).unwrap_or_else(|()| value.clone())
    }
}

/// Values that have nothing between them change half way.
pub(super) fn interpolate(
    from: AnimationValue,
    to: AnimationValue,
    progress: f64,
) -> AnimationValue {
    let between = from.animate(&to, Procedure::Interpolate { progress });
    between.unwrap_or(if progress < 0.5 { from } else { to })
}

impl Track {
    /// An end that `points` lacks gets the underlying value, and `implicit_easing`.
    pub(super) fn new(
        property: OwnedPropertyDeclarationId,
        mut points: Vec<Point>,
        implicit_easing: &Easing,
    ) -> Self {
        let neutral = |offset| Point {
            offset,
            easing: implicit_easing.clone(),
            composite: None,
            value: None,
        };
        if points.first().is_none_or(|it| it.offset != 0.0) {
            points.insert(0, neutral(0.0));
        }
        if points.last().is_none_or(|it| it.offset != 1.0) {
            points.push(neutral(1.0));
        }
        Self { property, points }
    }

    pub(super) fn is_implicit_at(&self, offset: f64) -> bool {
        self.points.iter().any(|it| it.offset == offset && it.value.is_none())
    }

    /// `composite` is the effect's.
    pub(super) fn value(
        &self,
        Progress { fraction, is_before, .. }: Progress,
        underlying: &AnimationValue,
        composite: Composite,
    ) -> AnimationValue {
        let (points, last) = (&self.points, self.points.len() - 1);
        let value_of = |point: &Point| point.composed(underlying, composite);
        if fraction < 0.0 && points[1].offset == 0.0 {
            return value_of(&points[0]);
        }
        if fraction >= 1.0 && points[last - 1].offset == 1.0 {
            return value_of(&points[last]);
        }
        let passed = points.partition_point(|it| it.offset <= fraction).clamp(1, last);
        let (from, to) = (&points[passed - 1], &points[passed]);
        let distance = (fraction - from.offset) / (to.offset - from.offset);
        interpolate(value_of(from), value_of(to), from.easing.output(distance, is_before))
    }
}
