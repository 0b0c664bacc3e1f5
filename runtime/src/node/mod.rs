//! Node's process round its loop. The modules that scripts see are under `js/node`.

mod errors;
mod file_operations;
mod files;
mod host_api;
mod modules;
mod resolution;
mod sockets;
#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(not(unix), path = "system/other.rs")]
mod system;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use boa_engine::property::Attribute;
use boa_engine::{JsResult, JsString, JsValue};
use jsloop_engine::{Exception, Key, guarded};
use jsloop_event_loop::{NodeLoop, NodeStep, NodeVersion, Phase};

pub(crate) use self::files::MEMBERS as FILE_MEMBERS;
pub(crate) use self::host_api::MEMBERS;
pub(crate) use self::modules::MEMBERS as MODULE_MEMBERS;
pub(crate) use self::sockets::MEMBERS as SOCKET_MEMBERS;
use crate::host::{Host, Scope, Task, Work};
use crate::html::Queue;
use crate::trace::{Name, Span};
use crate::watch::Kind;
use crate::webidl::{Call, Outcome, attribute, define};
use crate::{Error, Level, Options, Platform, Source};

const GLOBALS: &str = "atob btoa crypto fetch performance process queueMicrotask structuredClone \
    AbortController AbortSignal Blob Buffer CustomEvent DOMException Event EventTarget File FormData Headers \
    MessageEvent ReadableStream Request Response TextDecoder TextEncoder URL URLSearchParams";

const TIMERS: [&str; 6] = [
    "setTimeout",
    "setInterval",
    "setImmediate",
    "clearTimeout",
    "clearInterval",
    "clearImmediate",
];

const PORTS: [&str; 2] = ["MessageChannel", "MessagePort"];

/// Node's exit code for an exception thrown by a handler of exceptions.
const HANDLER_FAILED: i32 = 7;

pub(crate) struct Node {
    machine: RefCell<NodeLoop>,
    path: PathBuf,
    /// Until it is run.
    main_text: RefCell<Option<String>>,
    phase: Cell<Option<Span>>,
    /// Whether the running callback has.
    has_thrown: Cell<bool>,
    exit_code: Cell<Option<i32>>,
    files: files::OpenFiles,
    sockets: RefCell<sockets::Sockets>,
}

impl Node {
    /// `None` for a browser.
    pub(crate) fn new(source: &Source, options: &Options) -> Result<Option<Self>, Error> {
        let version = match options.platform {
            Platform::Browser => return Ok(None),
            Platform::Node => NodeVersion::Twenty,
            Platform::Node10 => NodeVersion::Ten,
        };
        let is_markup = !source.is_script() && source.text.trim_start().starts_with('<');
        let path = source.url.to_file_path().ok().filter(|_| !is_markup);
        Ok(Some(Self {
            machine: RefCell::new(NodeLoop::new(version)),
            path: path
                .ok_or_else(|| Error::NotForNode(crate::loader::short_name(source.url.as_str())))?,
            main_text: RefCell::new(Some(source.text.clone())),
            phase: Cell::new(None),
            has_thrown: Cell::new(false),
            exit_code: Cell::new(None),
            files: files::OpenFiles::default(),
            sockets: RefCell::default(),
        }))
    }

    pub(crate) fn exit_code(&self) -> Option<i32> {
        self.exit_code.get()
    }

    pub(crate) fn is_yet_to_start(&self) -> bool {
        self.main_text.borrow().is_some()
    }

    pub(crate) fn has_live_sockets(&self) -> bool {
        self.sockets.borrow().keep_loop_alive()
    }

    pub(crate) fn is_open_to_others(&self) -> bool {
        self.sockets.borrow().are_open_to_others()
    }

    pub(crate) fn next_step(&self, host: &Host) -> NodeStep<Work> {
        let mut machine = self.machine.borrow_mut();
        machine.has_live_handles = self.has_live_sockets();
        machine.next(
            &mut host.events.borrow_mut(),
            host.clock.now(),
            &mut **host.policy.borrow_mut(),
        )
    }
}

/// Runs a host function's steps with the process.
fn with_node(c: &mut Call, steps: impl FnOnce(&mut Call, &Node) -> Outcome) -> Outcome {
    let host = c.host.clone();
    if host.is_halted() {
        return Err(jsloop_engine::stop());
    }
    steps(c, host.node().ok_or_else(|| c.error("this is not Node"))?)
}

impl Scope<'_> {
    pub(crate) fn install_node_global(&mut self) -> JsResult<()> {
        self.define_globals_named(GLOBALS);
        let get = |c: &mut Call| {
            c.same_object(|c| c.export("nodeTimers")?.to_object(c.js)?.get(Key(c.member), c.js))
        };
        let timers = TIMERS.map(|name| attribute(name, get, |c| c.keep(c.arg(0))));
        let get = |c: &mut Call| {
            c.same_object(|c| c.export("nodePorts")?.to_object(c.js)?.get(Key(c.member), c.js))
        };
        let ports = PORTS.map(|name| attribute(name, get, |c| c.keep(c.arg(0))));
        self.define_globals(timers.into_iter().chain(ports), std::iter::empty());
        define(&self.window(), Key("global"), self.window(), Attribute::all());
        Ok(())
    }

    /// Returns false if it has been started already.
    pub(crate) fn start_main_script(&mut self, node: &Node) -> bool {
        let Some(text) = node.main_text.take() else { return false };
        let args = [node.path.display().to_string(), text].map(|it| JsString::from(it).into());
        self.run_outside_loop(node, "start of the process", "runMain", args.into());
        true
    }

    fn run_outside_loop(
        &mut self,
        node: &Node,
        name: &'static str,
        export: &'static str,
        args: Vec<JsValue>,
    ) {
        let tag = self.tag(Name::Plain(name));
        self.events().tagged(tag).start_process_task();
        self.run_node_task(node, Box::new(move |scope| scope.run_export(export, args)));
    }

    fn run_export(&mut self, name: &'static str, args: Vec<JsValue>) {
        self.run_script(move |js| Scope::new(js).call_export(name, &args));
    }

    pub(crate) fn enter_phase(&self, node: &Node, phase: Phase) {
        node.phase.set(Some(self.open_span(Kind::Phase, || (Name::Plain(phase.name()), None))));
    }

    pub(crate) fn leave_phase(&self, node: &Node) {
        node.phase.take().into_iter().for_each(|span| self.host.tracer.close(span));
    }

    pub(crate) fn run_node_task(&mut self, node: &Node, task: Task) {
        node.has_thrown.set(false);
        self.run_task(|scope| {
            scope.without_checkpoints(|scope| task(scope));
            if node.machine.borrow().drains_now(&scope.events(), node.has_thrown.get()) {
                scope.perform_a_microtask_checkpoint();
            }
        });
    }

    pub(crate) fn process_ticks_and_rejections(&mut self) {
        while !self.host.is_halted() {
            self.drain(Queue::Ticks);
            self.drain(Queue::Microtasks);
            if self.events().has_ticks() {
                continue;
            }
            let (handled, unhandled) = self.host.rejections.borrow_mut().take_for_node();
            if handled.is_empty() && unhandled.is_empty() {
                return;
            }
            for promise in handled {
                self.run_export(
                    "emitOnProcess",
                    vec![JsString::from("rejectionHandled").into(), promise.into()],
                );
            }
            for (reason, promise) in unhandled {
                self.run_export("announceRejection", vec![reason, promise.into()]);
            }
        }
    }

    /// The process's handlers get the exception, or else it ends the process.
    pub(crate) fn raise_in_node(&mut self, exception: Exception, origin: &'static str) {
        self.host.node().into_iter().for_each(|it| it.has_thrown.set(true));
        let args = [exception.value.clone(), JsString::from(origin).into()];
        let (exception, code) =
            match guarded(self.js, move |js| Scope::new(js).call_export("raise", &args)) {
                Ok(is_handled) if is_handled.to_boolean() => return,
                Ok(_) => (exception, None),
                Err(error) => (Exception::new(self.js, error), Some(HANDLER_FAILED)),
            };
        let uncaught = self.describe_uncaught(
            if origin == "unhandledRejection" { "Uncaught (in promise)" } else { "Uncaught" },
            &exception,
        );
        self.print_uncaught(&uncaught);
        if code.is_none() && !self.host.is_halted() {
            let _ = guarded(self.js, |js| Scope::new(js).call_export("exitProcess", &[1.into()]));
        }
        self.halt(code.unwrap_or(1));
    }

    /// Node's console calls `write` on its streams, which a script may replace to capture it.
    /// Returns whether such a replacement has taken the line.
    pub(crate) fn divert_console(&mut self, level: Level, line: &str) -> JsResult<bool> {
        if !self.has_export("divertConsole") {
            return Ok(false);
        }
        let args = [(level == Level::Log).into(), JsString::from(line).into()];
        Ok(self.call_export("divertConsole", &args)?.to_boolean())
    }

    /// The first code stands.
    fn halt(&self, code: i32) {
        self.host.node().into_iter().for_each(|it| it.exit_code.update(|old| old.or(Some(code))));
        self.host.is_halted.set(true);
    }

    /// Called when the loop has nothing left.
    pub(crate) fn end_process(&mut self, node: &Node) {
        if !self.has_export("process") {
            return self.halt(0);
        }
        self.run_outside_loop(
            node,
            "`beforeExit` event",
            "emitOnProcess",
            vec![JsString::from("beforeExit").into()],
        );
        let is_alive = node.has_live_sockets() || node.machine.borrow().is_alive(&self.events());
        if !is_alive && !self.host.is_halted() {
            self.run_outside_loop(node, "`exit` event", "exitProcess", Vec::new());
        }
    }
}
