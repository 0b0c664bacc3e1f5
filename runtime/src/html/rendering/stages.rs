//! The points in the loop at which an API in JavaScript has steps of its own.

use std::time::Duration;

use boa_engine::{JsObject, JsValue};

use crate::agent::Scope;
use crate::agent::trace::Name;
use crate::html::scripting::steps::run_steps;
use crate::outside::clock::milliseconds;
use crate::outside::watch::Kind;
use crate::realm::webidl::{Call, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    VisualViewport,
    MediaQueries,
    ResizeObservations,
    ViewTransitions,
    Intersections,
    LongTask,
}

impl Stage {
    /// For the views.
    fn title(self) -> &'static str {
        match self {
            Self::VisualViewport => "visual viewport step",
            Self::MediaQueries => "media query step",
            Self::ResizeObservations => "`ResizeObserver` step",
            Self::ViewTransitions => "view transition step",
            Self::Intersections => "`IntersectionObserver` step",
            Self::LongTask => "long task report",
        }
    }
}

#[derive(Default)]
struct Stages(Vec<(Stage, JsObject)>);

/// The steps of a host's function that takes a stage's steps.
pub(crate) fn set_stage(c: &mut Call, stage: Stage) -> Outcome {
    let steps = c.function(0)?;
    let stages = &mut c.state::<Stages>().0;
    stages.retain(|known| known.0 != stage);
    stages.push((stage, steps));
    Ok(JsValue::undefined())
}

pub(crate) fn has_stage(scope: &Scope, stage: Stage) -> bool {
    scope.state::<Stages>().0.iter().any(|known| known.0 == stage)
}

pub(crate) fn run_stage(scope: &mut Scope, stage: Stage, time: Duration) {
    let found = scope.state::<Stages>().0.iter().find(|known| known.0 == stage).cloned();
    let Some((_, steps)) = found else { return };
    let span = scope.open_span(Kind::Callback, || (Name::Plain(stage.title()), None));
    run_steps(scope, steps, vec![milliseconds(scope.own_time(time)).into()]);
    scope.agent.tracer.close(span);
}
