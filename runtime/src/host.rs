//! A page's state outside the script engine, and the handle through which all code reaches it.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::Context;
use jsloop_dom::Dom;
use jsloop_event_loop::{ActivityId, Chromium, EventLoop, Payloads, Policy, Settings, TaskSource};

use crate::agents::{Agent, PAGE};
use crate::clock::PageClock;
use crate::console::ConsoleState;
use crate::dom::{MutationObservers, Wrappers};
use crate::explore::Steering;
use crate::gauge::Gauge;
use crate::host_functions::HostFunction;
use crate::html::{
    Callback, CustomElements, DocumentState, Microtask, Modules, Rejections, Rendering,
    ScriptStack, StorageArea,
};
use crate::input::InputState;
use crate::loader::{Access, Blobs, Loader};
use crate::node::Node;
use crate::options::refresh_interval;
use crate::script_apis::ScriptApis;
use crate::slow_responses::SlowResponses;
use crate::trace::{Name, Names, Tracer};
use crate::webidl::Realm;
use crate::workers::{WorkerScope, Workers};
use crate::{Actions, Clock, Level, Options, Output, Remote, Source};

pub(crate) struct Work;

pub(crate) type Task = Box<dyn FnOnce(&mut Scope)>;

impl Payloads for Work {
    type Task = Task;
    type Microtask = Microtask;
    type Callback = Rc<Callback>;
}

pub(crate) struct Host {
    pub(crate) clock: Rc<PageClock>,
    pub(crate) tracer: Rc<Tracer>,
    pub(crate) task_started: Cell<Duration>,
    pub(crate) random: RefCell<fastrand::Rng>,
    pub(crate) events: RefCell<EventLoop<Work>>,
    pub(crate) policy: RefCell<Box<dyn Policy>>,
    pub(crate) script_stack: ScriptStack,
    pub(crate) rejections: RefCell<Rejections>,
    pub(crate) realm: RefCell<Realm>,
    pub(crate) dom: Rc<RefCell<Dom>>,
    pub(crate) wrappers: RefCell<Wrappers>,
    pub(crate) mutation_observers: RefCell<MutationObservers>,
    pub(crate) document: RefCell<DocumentState>,
    pub(crate) rendering: RefCell<Rendering>,
    pub(crate) input: RefCell<InputState>,
    pub(crate) custom_elements: RefCell<CustomElements>,
    pub(crate) modules: RefCell<Modules>,
    pub(crate) script_apis: RefCell<ScriptApis>,
    pub(crate) loader: RefCell<Loader>,
    pub(crate) slow_responses: RefCell<SlowResponses>,
    pub(crate) console: RefCell<ConsoleState>,
    pub(crate) workers: RefCell<Workers>,
    pub(crate) options: Options,
    pub(crate) is_halted: Cell<bool>,
    /// By a limit or an internal error, and for good.
    pub(crate) is_stopped: Cell<bool>,
    pub(crate) global: Global,
    pub(crate) session: Rc<Session>,
}

/// What outlasts a reload.
pub(crate) struct Session {
    output: RefCell<Box<dyn Output>>,
    pub(crate) agent: Agent,
    pub(crate) remote: Remote,
    pub(crate) local_storage: StorageArea,
    pub(crate) session_storage: StorageArea,
    pub(crate) actions: RefCell<Actions>,
    pub(crate) gauge: Gauge,
    pub(crate) functions: RefCell<Vec<(String, HostFunction)>>,
    /// Notices that are given once.
    noted: RefCell<BTreeSet<String>>,
}

impl Session {
    pub(crate) fn new(
        output: Box<dyn Output>,
        agent: Agent,
        remote: Remote,
        actions: Actions,
    ) -> Self {
        let gauge = Gauge::default();
        gauge.read().input_line = actions.next_line_that_acts();
        Self {
            gauge,
            output: RefCell::new(output),
            agent,
            remote,
            local_storage: Rc::default(),
            session_storage: Rc::default(),
            actions: RefCell::new(actions),
            functions: RefCell::default(),
            noted: RefCell::default(),
        }
    }

    pub(crate) fn print_workers_lines(&self) {
        if self.agent.lane == PAGE && self.agent.has_company() {
            let output = &mut *self.output.borrow_mut();
            self.agent.take_lines().iter().for_each(|(level, text)| output.print(*level, text));
        }
    }
}

/// What the global object is.
pub(crate) enum Global {
    Window,
    Worker(WorkerScope),
    Node(Node),
}

/// What a new host takes from whatever made it.
pub(crate) struct Inheritance {
    pub(crate) session: Rc<Session>,
    pub(crate) global: Global,
    pub(crate) time_before: Duration,
    pub(crate) access: Arc<Access>,
    pub(crate) blobs: Blobs,
}

impl Host {
    pub(crate) fn new(source: &Source, options: &Options, inheritance: Inheritance) -> Self {
        let Inheritance { session, global, time_before, access, blobs } = inheritance;
        let is_virtual = options.clock == Clock::Virtual;
        let seed = options.derived_seed.or(options.seed).or(is_virtual.then_some(0));
        let settings = Settings {
            refresh_interval: refresh_interval(options.refresh_rate),
            repeatable_io: is_virtual,
            slack: options.course.as_ref().map(|it| it.slack),
        };
        let clock = Rc::new(PageClock::new(options, time_before, session.clone()));
        let is_node = matches!(global, Global::Node(_));
        let names = Names::new(access.page.clone());
        let tracer = Rc::new(Tracer::new(
            names,
            options.watcher.clone(),
            session.agent.clone(),
            clock.clone(),
            is_node,
        ));
        let policy: Box<dyn Policy> = match options.course.clone() {
            Some(course) => {
                Box::new(Steering { course, tracer: tracer.clone(), agent: session.agent.clone() })
            }
            None => Box::new(Chromium),
        };
        // A worker that runs in parallel holds nobody up.
        let is_guarded = is_virtual || session.agent.lane == PAGE;
        options.watchdog.iter().filter(|_| is_guarded).for_each(|it| it.add(&clock.pulse));
        Self {
            tracer,
            clock,
            task_started: Cell::default(),
            random: RefCell::new(seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed)),
            events: RefCell::new(EventLoop::new(settings)),
            policy: RefCell::new(policy),
            script_stack: ScriptStack::default(),
            rejections: RefCell::default(),
            realm: RefCell::default(),
            dom: Rc::default(),
            wrappers: RefCell::default(),
            mutation_observers: RefCell::default(),
            document: RefCell::new(DocumentState::new(source.url.clone(), source.encoding)),
            rendering: RefCell::new(Rendering::new(access.clone(), options)),
            input: RefCell::default(),
            custom_elements: RefCell::default(),
            modules: RefCell::default(),
            script_apis: RefCell::default(),
            loader: RefCell::new(Loader::new(
                access,
                blobs,
                session.remote.clone(),
                is_node && is_virtual,
            )),
            slow_responses: RefCell::default(),
            console: RefCell::default(),
            workers: RefCell::default(),
            options: options.clone(),
            is_halted: Cell::new(false),
            is_stopped: Cell::new(false),
            global,
            session,
        }
    }

    /// Whether script has been told to stop, so that nothing more of it is to be seen.
    pub(crate) fn is_halted(&self) -> bool {
        self.is_halted.get() || self.session.agent.is_terminated()
    }

    pub(crate) fn node(&self) -> Option<&Node> {
        if let Global::Node(node) = &self.global { Some(node) } else { None }
    }

    pub(crate) fn worker(&self) -> Option<&WorkerScope> {
        if let Global::Worker(worker) = &self.global { Some(worker) } else { None }
    }

    /// For a task that has no place in the page's script.
    pub(crate) fn queue_task(
        &self,
        name: &'static str,
        source: TaskSource,
        task: impl FnOnce(&mut Scope) + 'static,
    ) {
        let tag = self.tracer.names.borrow_mut().placeless(name.into());
        self.events.borrow_mut().tagged(tag).queue_task(self.clock.now(), source, Box::new(task));
    }
}

/// The engine and the host together.
///
/// Whatever can run script takes `&mut Scope`, and every borrow of the host's state goes through
/// `&Scope`. So the compiler refuses a borrow that is held across a call into script.
pub(crate) struct Scope<'a> {
    pub(crate) js: &'a mut Context,
    pub(crate) host: Rc<Host>,
}

impl<'a> Scope<'a> {
    pub(crate) fn new(js: &'a mut Context) -> Self {
        let host = js.get_data::<Rc<Host>>().expect("a page's context holds its host").clone();
        Self { js, host }
    }

    pub(crate) fn now(&self) -> Duration {
        self.host.clock.now()
    }

    /// Runs the steps of the task that the loop has started, and finishes it.
    pub(crate) fn run_task(&mut self, steps: impl FnOnce(&mut Self)) {
        let label = self.events().current().map(|it| self.host.tracer.names.borrow().label(it.tag));
        self.host.clock.pulse.set_task(label);
        self.host.task_started.set(self.now());
        steps(self);
        self.host.clock.pulse.set_task(None);
        self.host.clock.charge_for_task();
        self.events().finish();
    }

    /// For steps that the loop knows nothing of, and that the watchdog should time all the same.
    pub(crate) fn outside_tasks<T>(
        &mut self,
        name: &'static str,
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let tag = self.host.tracer.names.borrow_mut().placeless(name.into());
        self.host.clock.pulse.set_task(Some(self.host.tracer.names.borrow().label(tag)));
        let result = steps(self);
        self.host.clock.pulse.set_task(None);
        result
    }

    pub(crate) fn events(&self) -> RefMut<'_, EventLoop<Work>> {
        self.host.events.borrow_mut()
    }

    pub(crate) fn queue_task(
        &self,
        name: impl Into<Name>,
        source: TaskSource,
        task: impl FnOnce(&mut Scope) + 'static,
    ) {
        self.queue_task_after(Duration::ZERO, name, source, task);
    }

    pub(crate) fn queue_task_after(
        &self,
        delay: Duration,
        name: impl Into<Name>,
        source: TaskSource,
        task: impl FnOnce(&mut Scope) + 'static,
    ) -> ActivityId {
        let (tag, now, task) = (self.tag(name), self.now(), Box::new(task));
        match delay {
            Duration::ZERO => self.events().tagged(tag).queue_task(now, source, task),
            _ => self.events().tagged(tag).queue_task_at(now.saturating_add(delay), source, task),
        }
    }

    pub(crate) fn dom(&self) -> Ref<'_, Dom> {
        self.host.dom.borrow()
    }

    /// For changes that nothing watches, such as creating a text node. Otherwise use `mutate`.
    pub(crate) fn dom_mut(&self) -> RefMut<'_, Dom> {
        self.host.dom.borrow_mut()
    }

    pub(crate) fn document(&self) -> RefMut<'_, DocumentState> {
        self.host.document.borrow_mut()
    }

    pub(crate) fn rendering(&self) -> RefMut<'_, Rendering> {
        self.host.rendering.borrow_mut()
    }

    pub(crate) fn print(&self, level: Level, text: &str) {
        if !self.host.is_halted() {
            self.host.session.print_workers_lines();
            self.trace_line(level, text);
            self.host
                .clock
                .pulse
                .excuse(|| self.host.session.output.borrow_mut().print(level, text));
        }
    }

    /// As [`print`](Self::print), for what has its own line breaks and need not be text.
    pub(crate) fn write_bytes(&self, level: Level, bytes: &[u8]) {
        if !self.host.is_halted() {
            let line = bytes.strip_suffix(b"\n").unwrap_or(bytes);
            self.trace_line(level, &String::from_utf8_lossy(line));
            self.host
                .clock
                .pulse
                .excuse(|| self.host.session.output.borrow_mut().write_bytes(level, bytes));
        }
    }

    pub(crate) fn stop(&self, reason: &str) {
        if !self.host.is_stopped.replace(true) {
            self.host.is_halted.set(true);
            self.host.session.output.borrow_mut().print(Level::Notice, reason);
        }
    }

    pub(crate) fn note_once(&self, text: &str) {
        if self.host.session.noted.borrow_mut().insert(text.into()) {
            self.print(Level::Notice, text);
        }
    }
}
