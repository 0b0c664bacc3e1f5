//! `performance.timing`, `performance.navigation`, and the facts for the document's entry.
//!
//! <https://w3c.github.io/navigation-timing/>

use std::time::Duration;

use boa_engine::JsValue;
use boa_engine::builtins::object::OrdinaryObject;

use super::resource_timing::members_of;
use crate::agent::Scope;
use crate::html::documents::document::Document;
use crate::html::navigation::timing::{Milestone, time_of};
use crate::outside::clock::milliseconds;
use crate::outside::fetch::PageArrival;
use crate::realm::api::Api;
use crate::realm::resource_timing::ResourceTiming;
use crate::realm::webidl::{Call, Interface, Member, Outcome, constant, getter, method};

pub(crate) static NAVIGATION_TIMING: Api = Api {
    interfaces: &[&NAVIGATION, &TIMING],
    partials: &[(
        "Performance",
        &[
            getter("timing", |c| c.target().map(|_| own(c).timing)),
            getter("navigation", |c| c.target().map(|_| own(c).navigation)),
        ],
    )],
    host: &[&[
        method("navigationTiming", 0, describe_navigation),
        method("milestoneTime", 1, |c| {
            let name = c.string(0)?;
            c.ret(milliseconds(page_time_of(c, &name).unwrap_or_default()))
        }),
        method("hasLoaded", 0, |c| c.ret(time_of(c, Milestone::LoadEventEnd).is_some())),
    ]],
    ..Api::NONE
};

#[derive(Clone)]
struct Own {
    timing: JsValue,
    navigation: JsValue,
}

fn own(scope: &mut Scope) -> Own {
    if let Some(own) = scope.realm.slots.find::<Own>() {
        return own.clone();
    }
    let [timing, navigation] =
        [&TIMING, &NAVIGATION].map(|it| scope.create(it, OrdinaryObject).into());
    let own = Own { timing, navigation };
    scope.realm.slots.insert(own.clone());
    own
}

/// Those that a window adds to `Performance`.
pub(super) fn attributes(scope: &mut Scope) -> Vec<(&'static str, JsValue)> {
    let own = scope.realm.document().map(|_| own(scope));
    own.into_iter()
        .flat_map(|own| [("timing", own.timing), ("navigation", own.navigation)])
        .collect()
}

macro_rules! moments {
    ($($name:ident)*) => { &[$(getter(stringify!($name), |c| Ok(date_of(c, c.member).into()))),*] };
}

const MOMENTS: &[Member] = moments!(
    navigationStart unloadEventStart unloadEventEnd redirectStart redirectEnd fetchStart domainLookupStart
    domainLookupEnd connectStart connectEnd secureConnectionStart requestStart responseStart responseEnd
    domLoading domInteractive domContentLoadedEventStart domContentLoadedEventEnd domComplete loadEventStart
    loadEventEnd
);

static TIMING: Interface = Interface::new(
    "PerformanceTiming",
    &[
        MOMENTS,
        &[method("toJSON", 0, |c| {
            Ok(c.record(MOMENTS.iter().map(|it| (it.name, date_of(c, it.name).into()))))
        })],
    ],
);

/// `None` for what has not happened. Page time begins when the page has arrived.
fn page_time_of(scope: &Scope, name: &str) -> Option<Duration> {
    let milestone = match name {
        "redirectStart" | "redirectEnd" | "secureConnectionStart" => return None,
        "unloadEventStart" | "unloadEventEnd" => return None,
        "domInteractive" => Milestone::DomInteractive,
        "domContentLoadedEventStart" => Milestone::DomContentLoadedEventStart,
        "domContentLoadedEventEnd" => Milestone::DomContentLoadedEventEnd,
        "domComplete" => Milestone::DomComplete,
        "loadEventStart" => Milestone::LoadEventStart,
        "loadEventEnd" => Milestone::LoadEventEnd,
        _ => return Some(Duration::ZERO),
    };
    time_of(scope, milestone)
}

fn date_of(scope: &Scope, name: &str) -> f64 {
    let date = |time| (super::time_origin(scope) + milliseconds(time)).floor();
    page_time_of(scope, name).map_or(0.0, date)
}

/// <https://w3c.github.io/user-timing/#convert-a-name-to-a-timestamp>
pub(super) fn navigation_time(c: &mut Call) -> Outcome {
    let name = c.string(0)?;
    if !MOMENTS.iter().any(|moment| moment.name == name) {
        return c.ret(());
    }
    let time = page_time_of(c, &name).map(|_| date_of(c, &name) - date_of(c, "navigationStart"));
    c.ret(time)
}

fn navigation_type(scope: &Scope) -> JsValue {
    (Document::of(scope).navigation_type as u32).into()
}

fn redirect_count(scope: &Scope) -> JsValue {
    scope.realm.access().page_arrival.redirects.into()
}

/// <https://w3c.github.io/navigation-timing/#dfn-create-the-navigation-timing-entry>
fn describe_navigation(c: &mut Call) -> Outcome {
    let PageArrival { status, size, .. } = c.realm.access().page_arrival;
    let timing = ResourceTiming {
        url: c.realm.access().page.clone(),
        initiator: "navigation",
        start: Duration::ZERO,
        end: Duration::ZERO,
        is_timing_allowed: true,
        content_type: c.dom().content_type(c.document()).into(),
        status,
        size,
    };
    let kind = ["navigate", "reload", "back_forward"][Document::of(c).navigation_type as usize];
    let mut members = members_of(c, timing)?;
    members.extend([("type", c.ret(kind)?), ("redirectCount", redirect_count(c))]);
    Ok(c.record(members))
}

static NAVIGATION: Interface = Interface::new(
    "PerformanceNavigation",
    &[&[
        constant("TYPE_NAVIGATE", 0),
        constant("TYPE_RELOAD", 1),
        constant("TYPE_BACK_FORWARD", 2),
        constant("TYPE_RESERVED", 255),
        getter("type", |c| Ok(navigation_type(c))),
        getter("redirectCount", |c| Ok(redirect_count(c))),
        method("toJSON", 0, |c| {
            Ok(c.record([("type", navigation_type(c)), ("redirectCount", redirect_count(c))]))
        }),
    ]],
);
