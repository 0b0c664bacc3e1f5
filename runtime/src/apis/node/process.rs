//! Node's process round its loop.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use boa_engine::{JsObject, JsResult, JsString, JsValue};
use jsloop_engine::{Exception, guarded};
use jsloop_event_loop::{NodeLoop, NodeStep, NodeVersion, Phase};

use super::ports::far::port_of_link;
use super::sockets;
use super::thread_pool::Backlog;
use super::threads::Thread;
use super::threads::shared_memory::Waiters;
use super::waiting::Idleness;
use crate::agent::trace::{Name, Span};
use crate::agent::{Agent, Queue, Scope, Task, Work};
use crate::html::scripting::error_reporting::{describe_uncaught, print_error};
use crate::html::scripting::rejections::Rejections;
use crate::outside::fetch::short_name;
use crate::outside::files::open_files::OpenFiles;
use crate::outside::options::Options;
use crate::outside::output::Level;
use crate::outside::source::{Error, Source};
use crate::outside::thread_pool::ThreadPool;
use crate::outside::watch::Kind;
use crate::realm::scripts::{call_export, has_export};
use crate::realm::webidl::{Call, Outcome};

/// Node's exit code for an exception thrown by a handler of exceptions.
const HANDLER_FAILED: i32 = 7;

/// What all the threads of the process share.
pub(super) struct Common {
    pub(super) pool: Mutex<ThreadPool>,
    pub(super) waiters: Mutex<Waiters>,
}

/// What a thread starts with.
pub(super) struct Inheritance {
    version: NodeVersion,
    path: PathBuf,
    files: OpenFiles,
    common: Arc<Common>,
    thread: Option<Arc<Thread>>,
}

impl Inheritance {
    pub(super) fn of(owner: &Node, thread: Arc<Thread>) -> Self {
        Self {
            version: owner.version(),
            path: owner.path.clone(),
            files: owner.files.clone(),
            common: owner.common.clone(),
            thread: Some(thread),
        }
    }

    pub(super) fn into_node(self) -> Node {
        let Self { version, path, files, common, thread } = self;
        Node {
            machine: RefCell::new(NodeLoop::new(version)),
            path,
            main_text: RefCell::new(Some(String::new())),
            phase: Cell::new(None),
            has_thrown: Cell::new(false),
            exit_code: Cell::new(None),
            files,
            sockets: RefCell::default(),
            handled_late: RefCell::default(),
            common,
            thread,
            backlog: RefCell::default(),
            idleness: Idleness::default(),
        }
    }
}

/// The process, as one of its threads has it.
pub(crate) struct Node {
    pub(super) machine: RefCell<NodeLoop>,
    pub(super) path: PathBuf,
    /// Until it is run.
    main_text: RefCell<Option<String>>,
    phase: Cell<Option<Span>>,
    /// Whether the running callback has.
    pub(super) has_thrown: Cell<bool>,
    exit_code: Cell<Option<i32>>,
    pub(super) files: OpenFiles,
    pub(super) sockets: RefCell<sockets::Sockets>,
    /// Promises that got a handler after they were announced.
    pub(crate) handled_late: RefCell<Vec<JsObject>>,
    pub(super) common: Arc<Common>,
    /// The main thread has none.
    pub(super) thread: Option<Arc<Thread>>,
    pub(super) backlog: RefCell<Backlog>,
    pub(crate) idleness: Idleness,
}

impl Node {
    pub(crate) fn new(
        source: &Source,
        version: NodeVersion,
        options: &Options,
    ) -> Result<Self, Error> {
        let cache = options.schedule.as_ref().and_then(|it| it.rules.cache.as_ref());
        let is_markup = !source.is_script() && source.text.trim_start().starts_with('<');
        let path = source.url.to_file_path().ok().filter(|_| !is_markup);
        let inheritance = Inheritance {
            version,
            path: path.ok_or_else(|| Error::NotForNode(short_name(source.url.as_str())))?,
            files: OpenFiles::new(cache.map(|it| it.standard_input.clone())),
            common: Arc::new(Common {
                pool: Mutex::new(ThreadPool::new()),
                waiters: Mutex::default(),
            }),
            thread: None,
        };
        Ok(Self { main_text: RefCell::new(Some(source.text.clone())), ..inheritance.into_node() })
    }

    pub(crate) fn version(&self) -> NodeVersion {
        self.machine.borrow().version()
    }

    pub(crate) fn of(scope: &Scope) -> Rc<Self> {
        scope.realm.slots.find::<Rc<Self>>().expect("only Node exposes this API").clone()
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

    pub(crate) fn is_engaged(&self) -> bool {
        self.sockets.borrow().are_engaged()
    }

    pub(crate) fn next_step(&self, agent: &Agent) -> NodeStep<Work> {
        let mut machine = self.machine.borrow_mut();
        machine.has_live_handles = self.has_live_sockets();
        machine.next(
            &mut agent.events.borrow_mut(),
            agent.clock.now(),
            &mut **agent.policy.borrow_mut(),
        )
    }
}

/// Runs a host function's steps with the process.
pub(super) fn with_node(c: &mut Call, steps: impl FnOnce(&mut Call, &Node) -> Outcome) -> Outcome {
    if c.agent.is_halted() {
        return Err(jsloop_engine::stop());
    }
    let node = Node::of(c);
    steps(c, &node)
}

/// Returns false if it has been started already.
pub(crate) fn start_main_script(scope: &mut Scope, node: &Node) -> bool {
    let Some(text) = node.main_text.take() else { return false };
    if let Some(thread) = &node.thread {
        let control = port_of_link(scope, thread.control.clone());
        run_outside_loop(scope, node, "start of the worker", "runWorker", vec![control]);
        return true;
    }
    let args = [node.path.display().to_string(), text].map(|it| JsString::from(it).into());
    run_outside_loop(scope, node, "start of the process", "runMain", args.into());
    true
}

fn run_outside_loop(
    scope: &mut Scope,
    node: &Node,
    name: &'static str,
    export: &'static str,
    args: Vec<JsValue>,
) {
    let tag = scope.tag(Name::Plain(name));
    scope.events().tagged(tag).start_process_task();
    run_node_task(scope, node, Box::new(move |scope| run_export(scope, export, args)));
}

fn run_export(scope: &mut Scope, name: &'static str, args: Vec<JsValue>) {
    scope.run_script(move |js| call_export(&mut Scope::new(js), name, &args));
}

pub(crate) fn enter_phase(scope: &Scope, node: &Node, phase: Phase) {
    node.phase.set(Some(scope.open_span(Kind::Phase, || (Name::Plain(phase.name()), None))));
}

pub(crate) fn leave_phase(scope: &Scope, node: &Node) {
    node.phase.take().into_iter().for_each(|span| scope.agent.tracer.close(span));
}

pub(crate) fn run_node_task(scope: &mut Scope, node: &Node, task: Task) {
    node.has_thrown.set(false);
    scope.run_task(|scope| {
        scope.with_continuation_state(None, |scope| task(scope));
        if node.machine.borrow().drains_now(&scope.events(), node.has_thrown.get()) {
            scope.perform_a_microtask_checkpoint();
        }
    });
}

pub(crate) fn process_ticks_and_rejections(scope: &mut Scope) {
    while !scope.agent.is_halted() {
        scope.drain(Queue::Ticks);
        scope.drain(Queue::Microtasks);
        if scope.events().has_ticks() {
            continue;
        }
        let (handled, unhandled) =
            (Node::of(scope).handled_late.take(), scope.state::<Rejections>().take_unhandled());
        if handled.is_empty() && unhandled.is_empty() {
            return;
        }
        for promise in handled {
            run_export(
                scope,
                "emitOnProcess",
                vec![JsString::from("rejectionHandled").into(), promise.into()],
            );
        }
        for (reason, promise) in unhandled {
            run_export(scope, "announceRejection", vec![reason, promise.into()]);
        }
    }
}

/// The process's handlers get the exception, or else it ends the process.
pub(crate) fn raise_in_node(scope: &mut Scope, exception: Exception, origin: &'static str) {
    Node::of(scope).has_thrown.set(true);
    let args = [exception.value.clone(), JsString::from(origin).into()];
    let (exception, code) =
        match guarded(scope.js, move |js| call_export(&mut Scope::new(js), "raise", &args)) {
            Ok(is_handled) if is_handled.to_boolean() => return,
            Ok(_) => (exception, None),
            Err(error) => (Exception::new(scope.js, error), Some(HANDLER_FAILED)),
        };
    let uncaught = describe_uncaught(
        scope,
        if origin == "unhandledRejection" { "Uncaught (in promise)" } else { "Uncaught" },
        &exception,
    );
    print_error(scope, &uncaught);
    if code.is_none() && !scope.agent.is_halted() {
        let _ =
            guarded(scope.js, |js| call_export(&mut Scope::new(js), "exitProcess", &[1.into()]));
    }
    halt(scope, code.unwrap_or(1));
}

/// Node's console calls `write` on its streams, which a script may replace to capture it.
/// Returns whether such a replacement has taken the line.
pub(crate) fn divert_console(scope: &mut Scope, level: Level, line: &str) -> JsResult<bool> {
    if !has_export(scope, "divertConsole") {
        return Ok(false);
    }
    let args = [(level == Level::Log).into(), JsString::from(line).into()];
    Ok(call_export(scope, "divertConsole", &args)?.to_boolean())
}

/// The first code stands.
pub(super) fn halt(scope: &Scope, code: i32) {
    Node::of(scope).exit_code.update(|old| old.or(Some(code)));
    scope.agent.is_halted.set(true);
}

/// Called when the loop has nothing left.
pub(crate) fn end_process(scope: &mut Scope, node: &Node) {
    if !has_export(scope, "process") {
        return halt(scope, 0);
    }
    run_outside_loop(
        scope,
        node,
        "`beforeExit` event",
        "emitOnProcess",
        vec![JsString::from("beforeExit").into()],
    );
    let is_alive = node.has_live_sockets() || node.machine.borrow().is_alive(&scope.events());
    if !is_alive && !scope.agent.is_halted() {
        run_outside_loop(scope, node, "`exit` event", "exitProcess", Vec::new());
    }
}
