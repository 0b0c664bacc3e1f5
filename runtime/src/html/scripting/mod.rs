//! <https://html.spec.whatwg.org/multipage/webappapis.html>

pub(crate) mod callbacks;
pub(crate) mod content_types;
pub(crate) mod csp;
pub(crate) mod error_reporting;
pub(crate) mod event_handlers;
pub(crate) mod event_loop;
pub(crate) mod import_maps;
pub(crate) mod inspect;
pub(crate) mod modules;
pub(crate) mod rejections;
pub(crate) mod script_element;
pub(crate) mod script_fetching;
pub(crate) mod stacks;
pub(crate) mod steps;
pub(crate) mod web_host;

use url::Url;

use self::csp::SECURITY_POLICY_VIOLATION_EVENT;
use self::error_reporting::{ERROR_EVENT, report_error};
use self::rejections::PROMISE_REJECTION_EVENT;
use self::steps::STEPS_HOST;
use crate::agent::Scope;
use crate::dom::event_target::EVENT_TARGET;
use crate::outside::fetch::sites::is_loopback;
use crate::realm::api::Api;
use crate::realm::globals::{replace, replaceable};
use crate::realm::webidl::{
    BRANDS_HOST, CONVERSIONS_HOST, EventTargets, attribute, define_class, getter, method,
};

/// What every global has.
pub(crate) static STEPS: Api = Api {
    members: &[callbacks::MICROTASKS],
    host: &[
        STEPS_HOST,
        BRANDS_HOST,
        CONVERSIONS_HOST,
        &[method("define", 1, |c| define_class(c, EVENT_TARGETS))],
    ],
    ..Api::NONE
};

const EVENT_TARGETS: EventTargets =
    EventTargets { interface: &EVENT_TARGET, handler: event_handlers::handler };

/// <https://html.spec.whatwg.org/multipage/webappapis.html#windoworworkerglobalscope-mixin>
pub(crate) static WINDOW_OR_WORKER: Api = Api {
    interfaces: &[&ERROR_EVENT, &PROMISE_REJECTION_EVENT, &SECURITY_POLICY_VIOLATION_EVENT],
    members: &[
        callbacks::TIMERS,
        &[
            attribute("origin", |c| replaceable(c, origin_of), replace),
            // A worker's is its page's.
            getter("isSecureContext", |c| Ok(is_secure_context(&c.realm.access().page).into())),
            getter("crossOriginIsolated", |c| c.ret(false)),
            method("reportError", 1, report_error),
        ],
    ],
    ..Api::NONE
};

/// A worker shares its owner's, unless its script is a `data:` URL.
pub(crate) fn origin_of(scope: &Scope) -> String {
    if scope.realm.url().scheme() == "data" {
        "null".into()
    } else {
        scope.realm.access().origin.to_string()
    }
}

/// <https://html.spec.whatwg.org/multipage/webappapis.html#secure-context>
pub(crate) fn is_secure_context(page: &Url) -> bool {
    page.scheme() != "http" || is_loopback(page)
}
