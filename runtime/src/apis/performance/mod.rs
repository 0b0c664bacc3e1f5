//! <https://w3c.github.io/hr-time/#the-performance-interface>

mod navigation_timing;
mod resource_timing;

use std::time::Duration;

use boa_engine::JsValue;

pub(crate) use self::navigation_timing::NAVIGATION_TIMING;
pub(crate) use self::resource_timing::RESOURCE_TIMING;
use crate::agent::Scope;
use crate::dom::event_target::EVENT_TARGET;
use crate::html::rendering::stages::{Stage, run_stage, set_stage};
use crate::outside::clock::milliseconds;
use crate::realm::api::{Api, Script};
use crate::realm::globals::replace;
use crate::realm::scripted;
use crate::realm::webidl::{Call, Interface, Outcome, attribute, getter, method};
use crate::realm::wrappers::Target;

pub(crate) static API: Api = Api {
    interfaces: &[&PERFORMANCE],
    members: &[&[attribute("performance", |c| c.same_object(own_performance), replace)]],
    scripts: &[Script {
        text: include_str!("performance.js"),
        globals: "PerformanceEntry PerformanceMark PerformanceMeasure \
                PerformanceObserver PerformanceObserverEntryList",
        internal: "mark measure getEntries getEntriesByName getEntriesByType clearMarks \
                clearMeasures clearResourceTimings setResourceTimingBufferSize entryClasses takeInLoads",
    }],
    host: &[&[
        method("atLongTaskStage", 1, |c| set_stage(c, Stage::LongTask)),
        method("navigationTime", 1, navigation_timing::navigation_time),
        method("ownPerformance", 0, own_performance),
    ]],
    ..Api::NONE
};

pub(crate) static PERFORMANCE: Interface = Interface::new(
    "Performance",
    &[&[
        method("now", 0, |c| {
            c.target().map(|_| milliseconds(c.own_time(c.agent.clock.read())).into())
        }),
        getter("timeOrigin", |c| c.target().map(|_| time_origin(c).into())),
        method("toJSON", 0, |c| {
            c.target()?;
            let origin = ("timeOrigin", time_origin(c).into());
            let of_window = navigation_timing::attributes(c);
            Ok(c.record([origin].into_iter().chain(of_window)))
        }),
        scripted::function("mark", 1),
        scripted::function("measure", 1),
        scripted::function("getEntries", 0),
        scripted::function("getEntriesByName", 1),
        scripted::function("getEntriesByType", 1),
        scripted::function("clearMarks", 0),
        scripted::function("clearMeasures", 0),
    ]],
)
.extends(&EVENT_TARGET);

/// In milliseconds from the Unix epoch.
fn time_origin(scope: &Scope) -> f64 {
    scope.agent.clock.time_origin + milliseconds(scope.realm.time_origin)
}

/// The realm's one `Performance`, which outlasts a script's replacing of the global.
struct Own(JsValue);

fn own_performance(c: &mut Call) -> Outcome {
    if let Some(own) = c.realm.slots.find::<Own>() {
        return Ok(own.0.clone());
    }
    let performance = JsValue::from(c.create(&PERFORMANCE, Target::new(&PERFORMANCE, None)));
    c.realm.slots.insert(Own(performance.clone()));
    Ok(performance)
}

/// <https://w3c.github.io/longtasks/#long-task>
const LONG_TASK: Duration = Duration::from_millis(50);

/// Called as each task ends.
pub(crate) fn note_task_length(scope: &mut Scope) {
    let started = scope.agent.task_started.get();
    if scope.now() - started > LONG_TASK {
        scope.for_each_realm(|scope| run_stage(scope, Stage::LongTask, started));
    }
}
