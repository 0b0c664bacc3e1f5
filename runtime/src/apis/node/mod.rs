//! What Node has and browsers lack: its process, its timers and its modules.

mod event_target;
pub(crate) mod files;
pub(crate) mod host_api;
pub(crate) mod modules;
pub(crate) mod outcomes;
pub(crate) mod ports;
pub(crate) mod process;
pub(crate) mod sockets;

use boa_engine::property::Attribute;
use jsloop_engine::Key;

use self::process::divert_console;
use super::console::Dialect;
use crate::agent::Scope;
use crate::html::hooks::Hooks;
use crate::html::scripting::callbacks::MICROTASKS;
use crate::realm::api::{Api, Script};
use crate::realm::globals::replace;
use crate::realm::scripts::{call_export, export};
use crate::realm::webidl::{Call, Member, Outcome, attribute, define, static_method};

pub(crate) static API: Api = Api {
    members: &[GLOBALS],
    partials: &[("AbortSignal", &[static_method("timeout", 1, timeout_signal)])],
    scripts: &[
        Script { text: include_str!("buffer.js"), globals: "Buffer", internal: "nodeBuffers" },
        Script { text: include_str!("encodings.js"), globals: "", internal: "nodeEncodings" },
        Script { text: include_str!("errors.js"), globals: "", internal: "nodeErrors" },
        Script {
            text: include_str!("events.js"),
            globals: "",
            internal: "listenForAbort nodeEvents",
        },
        Script { text: include_str!("fs/arguments.js"), globals: "", internal: "nodeFsArguments" },
        Script { text: include_str!("fs/entries.js"), globals: "", internal: "nodeFsEntries" },
        Script { text: include_str!("fs/forms.js"), globals: "", internal: "nodeFs" },
        Script { text: include_str!("fs/functions.js"), globals: "", internal: "nodeFsFunctions" },
        Script {
            text: include_str!("inspect.js"),
            globals: "",
            internal: "formatForNode inspectForNode",
        },
        Script {
            text: include_str!("modules.js"),
            globals: "",
            internal: "runMain loadImport importDynamically",
        },
        Script { text: include_str!("net/handles.js"), globals: "", internal: "nodeHandles" },
        Script { text: include_str!("net/net.js"), globals: "", internal: "nodeNet" },
        Script { text: include_str!("net/reading.js"), globals: "", internal: "SocketReader" },
        Script { text: include_str!("net/socket.js"), globals: "", internal: "NodeSocket" },
        Script { text: include_str!("net/writing.js"), globals: "", internal: "SocketWriter" },
        Script { text: include_str!("path.js"), globals: "", internal: "nodePath" },
        Script {
            text: include_str!("process.js"),
            globals: "process",
            internal: "raise announceRejection divertConsole emitOnProcess exitProcess",
        },
        Script {
            text: include_str!("resolve.js"),
            globals: "",
            internal: "resolveImport nodeResolver",
        },
        Script {
            text: include_str!("timers.js"),
            globals: "",
            internal: "nodeTimers timeoutSignal",
        },
        Script { text: include_str!("util.js"), globals: "", internal: "nodeUtil" },
    ],
    host: &[
        event_target::HOST,
        files::HOST,
        host_api::HOST,
        modules::HOST,
        sockets::HOST,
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
