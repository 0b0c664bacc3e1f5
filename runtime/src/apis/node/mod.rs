//! What Node has and browsers lack: its process, its timers and its modules.

mod call_sites;
mod callbacks;
mod children;
mod crypto;
mod event_target;
pub(crate) mod files;
pub(crate) mod host_api;
mod http;
pub(crate) mod modules;
mod os;
pub(crate) mod outcomes;
pub(crate) mod ports;
pub(crate) mod process;
mod scripts;
pub(crate) mod sockets;
pub(crate) mod thread_pool;
pub(crate) mod threads;
pub(crate) mod waiting;
mod zlib;

use boa_engine::property::Attribute;
use jsloop_engine::{Key, offer_call_sites};
use jsloop_event_loop::NodeVersion;

use self::process::{Node, divert_console};
use super::console::Dialect;
use crate::agent::Scope;
use crate::html::hooks::Hooks;
use crate::html::scripting::callbacks::MICROTASKS;
use crate::realm::api::Api;
use crate::realm::globals::replace;
use crate::realm::scripted;
use crate::realm::scripts::{call_export, export};
use crate::realm::webidl::{Call, Member, Outcome, attribute, define, static_method};

pub(crate) static API: Api = Api {
    members: &[GLOBALS],
    partials: &[
        ("AbortSignal", &[static_method("timeout", 1, timeout_signal)]),
        ("Performance", &[scripted::function("eventLoopUtilization", 0)]),
    ],
    scripts: scripts::SCRIPTS,
    host: &[
        callbacks::HOST,
        children::HOST,
        crypto::HOST,
        event_target::HOST,
        files::HOST,
        host_api::HOST,
        http::HOST,
        modules::HOST,
        os::HOST,
        sockets::HOST,
        thread_pool::HOST,
        threads::HOST,
        threads::shared_memory::HOST,
        waiting::HOST,
        zlib::HOST,
        MICROTASKS,
    ],
    install,
    ..Api::NONE
};

const GLOBALS: &[Member] = &[
    attribute("setTimeout", timer, replace),
    attribute("setInterval", timer, replace),
    attribute("setImmediate", timer, replace),
    attribute("clearTimeout", timer, replace),
    attribute("clearInterval", timer, replace),
    attribute("clearImmediate", timer, replace),
];

fn timer(c: &mut Call) -> Outcome {
    c.same_object(|c| export(c, "nodeTimers")?.to_object(c.js)?.get(Key(c.member), c.js))
}

/// It takes the place of the web's, being one of Node's timers.
fn timeout_signal(c: &mut Call) -> Outcome {
    let delay = c.arg(0);
    call_export(c, "timeoutSignal", &[delay])
}

fn install(scope: &mut Scope) {
    if Node::of(scope).version() != NodeVersion::Ten {
        offer_call_sites(scope.js, call_sites::make_call_sites);
        threads::shared_memory::install(scope);
    }
    scope.state::<Hooks>().dispatch = Some(event_target::dispatch);
    scope.state::<Hooks>().abort_message = Some("This operation was aborted");
    define(&scope.window(), Key("global"), scope.window(), Attribute::all());
    scope.realm.slots.insert(Dialect {
        format: |scope, args| {
            call_export(scope, "formatForNode", args).and_then(|text| scope.string_of(&text))
        },
        inspect: |scope, args| {
            call_export(scope, "inspectForNode", args).and_then(|text| scope.string_of(&text))
        },
        divert: divert_console,
    });
}
