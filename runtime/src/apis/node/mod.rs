//! What Node has and browsers lack: its process, its timers and its modules.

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
use crate::html::scripting::callbacks::MICROTASKS;
use crate::realm::api::{Api, Script};
use crate::realm::globals::replace;
use crate::realm::scripts::{call_export, export};
use crate::realm::webidl::{Call, Member, Outcome, attribute, define};

pub(crate) static API: Api = Api {
    members: &[GLOBALS],
    scripts: &[
        Script { text: include_str!("buffer.js"), globals: "Buffer", internal: "nodeBuffers" },
        Script { text: include_str!("encodings.js"), globals: "", internal: "nodeEncodings" },
        Script { text: include_str!("errors.js"), globals: "", internal: "nodeErrors" },
        Script {
            text: include_str!("events.js"),
            globals: "",
            internal: "iterateEvents nodeEvents",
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
        Script { text: include_str!("net.js"), globals: "", internal: "nodeNet" },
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
        Script { text: include_str!("timers.js"), globals: "", internal: "nodeTimers" },
        Script { text: include_str!("util.js"), globals: "", internal: "nodeUtil" },
    ],
    host: &[files::HOST, host_api::HOST, modules::HOST, sockets::HOST, MICROTASKS],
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

fn install(scope: &mut Scope) {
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
