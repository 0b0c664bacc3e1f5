//! <https://w3c.github.io/resource-timing/>

use boa_engine::{JsResult, JsValue};

use crate::agent::Scope;
use crate::html::scripting::event_handlers::handler;
use crate::html::scripting::steps::run_steps;
use crate::outside::clock::milliseconds;
use crate::realm::api::{Api, Script};
use crate::realm::resource_timing::{ResourceTiming, ResourceTimings};
use crate::realm::scripted;
use crate::realm::scripts::export;
use crate::realm::webidl::{Call, Outcome, ToJs, method};

pub(crate) static RESOURCE_TIMING: Api = Api {
    partials: &[(
        "Performance",
        &[
            scripted::function("clearResourceTimings", 0),
            scripted::function("setResourceTimingBufferSize", 1),
            handler("onresourcetimingbufferfull"),
        ],
    )],
    scripts: &[Script {
        text: include_str!("resource_entries.js"),
        globals: "PerformanceNavigationTiming PerformanceResourceTiming",
        internal: "entryForLoad",
    }],
    host: &[&[method("takeResourceTimings", 0, take_timings)]],
    ..Api::NONE
};

fn take_timings(c: &mut Call) -> Outcome {
    c.state::<ResourceTimings>().listener = Some(|scope| {
        let steps = export(scope, "takeInLoads").ok().and_then(|it| it.as_object());
        steps.into_iter().for_each(|steps| run_steps(scope, steps, Vec::new()));
    });
    let untaken = std::mem::take(&mut c.state::<ResourceTimings>().untaken);
    let mut describe = |timing| members_of(c, timing).map(|members| c.record(members));
    untaken.into_iter().map(&mut describe).collect::<JsResult<Vec<_>>>()?.to_js(c)
}

pub(super) fn members_of(
    scope: &mut Scope,
    timing: ResourceTiming,
) -> JsResult<Vec<(&'static str, JsValue)>> {
    Ok(vec![
        ("name", timing.url.as_str().to_js(scope)?),
        ("initiator", timing.initiator.to_js(scope)?),
        ("start", milliseconds(timing.start).into()),
        ("end", milliseconds(timing.end).into()),
        ("isTimingAllowed", timing.is_timing_allowed.into()),
        ("status", timing.status.into()),
        ("size", timing.size.into()),
        ("contentType", timing.content_type.to_js(scope)?),
    ])
}
