//! <https://drafts.csswg.org/web-animations-1/#the-effecttiming-dictionaries>

use boa_engine::{JsResult, JsString, JsValue};
use jsloop_render::animations::{Direction, Easing, Effect, Fill, OptionalTiming, Timing};

use super::{double, spelling, string};
use crate::agent::Scope;
use crate::realm::webidl::{Call, Given, GivenDictionary};

const FILLS: &[(&str, Fill)] = &[
    ("auto", Fill::Auto),
    ("none", Fill::None),
    ("forwards", Fill::Forwards),
    ("backwards", Fill::Backwards),
    ("both", Fill::Both),
];

const DIRECTIONS: &[(&str, Direction)] = &[
    ("normal", Direction::Normal),
    ("reverse", Direction::Reverse),
    ("alternate", Direction::Alternate),
    ("alternate-reverse", Direction::AlternateReverse),
];

/// Timing that has the right types, and has yet to be checked.
#[derive(Default)]
pub(super) struct GivenTiming {
    parts: OptionalTiming,
    easing: Option<String>,
}

pub(super) fn parse_easing(c: &Call, text: &str) -> JsResult<Easing> {
    Easing::parse(text).ok_or_else(|| c.error(&format!("'{text}' is not a valid value for easing")))
}

/// Any string but `auto` becomes a number that is refused later.
fn duration(given: &Given, c: &mut Call) -> JsResult<Option<f64>> {
    match given.value.as_number() {
        Some(number) => Ok(Some(number)),
        None => Ok((string(given, c)? != "auto").then_some(f64::NAN)),
    }
}

impl GivenTiming {
    pub(super) fn of_duration(duration: f64) -> Self {
        let parts = OptionalTiming { duration: Some(Some(duration)), ..OptionalTiming::default() };
        Self { parts, easing: None }
    }

    pub(super) fn read(c: &mut Call, options: &GivenDictionary) -> JsResult<Self> {
        let delay = options.read(c, "delay", double)?;
        let direction = options
            .read(c, "direction", |it, c| it.enumeration(c, "PlaybackDirection", DIRECTIONS))?;
        let duration = options.read(c, "duration", duration)?;
        let easing = options.read(c, "easing", string)?;
        let parts = OptionalTiming {
            delay,
            direction,
            duration,
            easing: None,
            end_delay: options.read(c, "endDelay", double)?,
            fill: options.read(c, "fill", |it, c| it.enumeration(c, "FillMode", FILLS))?,
            iteration_start: options.read(c, "iterationStart", double)?,
            iterations: options.read(c, "iterations", |it, c| it.value.to_number(c.js))?,
        };
        Ok(Self { parts, easing })
    }

    pub(super) fn check(self, c: &Call) -> JsResult<OptionalTiming> {
        let Self { parts, easing } = self;
        for (number, problem) in [
            (parts.iteration_start, "iterationStart must be non-negative"),
            (parts.iterations, "iterationCount must be non-negative"),
            (parts.duration.flatten(), "duration must be non-negative or auto"),
        ] {
            if number.is_some_and(|it| it.is_nan() || it < 0.0) {
                return Err(c.error(problem));
            }
        }
        Ok(OptionalTiming { easing: easing.map(|it| parse_easing(c, &it)).transpose()?, ..parts })
    }
}

fn members(timing: &Timing) -> [(&'static str, JsValue); 8] {
    [
        ("delay", timing.delay.into()),
        ("direction", spelling(DIRECTIONS, &timing.direction)),
        ("duration", timing.duration.map_or(JsString::from("auto").into(), JsValue::from)),
        ("easing", JsString::from(timing.easing.to_string()).into()),
        ("endDelay", timing.end_delay.into()),
        ("fill", spelling(FILLS, &timing.fill)),
        ("iterationStart", timing.iteration_start.into()),
        ("iterations", timing.iterations.into()),
    ]
}

pub(super) fn specified_timing(scope: &Scope, effect: &Effect) -> JsValue {
    scope.record(members(&effect.timing()))
}

/// <https://drafts.csswg.org/web-animations-1/#dom-animationeffect-getcomputedtiming>
pub(super) fn computed_timing(scope: &Scope, effect: &Effect) -> JsValue {
    let mut timing = effect.timing().clone();
    timing.duration = Some(timing.iteration_duration());
    if timing.fill == Fill::Auto {
        timing.fill = Fill::None;
    }
    let nullable = |number: Option<f64>| number.map_or(JsValue::null(), JsValue::from);
    let progress = effect.progress();
    let computed = [
        ("activeDuration", timing.active_duration().into()),
        ("currentIteration", nullable(progress.map(|it| it.iteration))),
        ("endTime", timing.end_time().into()),
        ("localTime", nullable(effect.local_time())),
        ("progress", nullable(progress.map(|it| it.fraction))),
    ];
    scope.record(members(&timing).into_iter().chain(computed))
}
