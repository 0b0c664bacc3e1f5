//! A page's state outside the script engine, and the handle through which all code reaches it.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::Context;
use jsloop_dom::Dom;
use jsloop_event_loop::{Chromium, EventLoop, Payloads, Policy, Settings, TaskSource};

use crate::clock::PageClock;
use crate::console::ConsoleState;
use crate::dom::{MutationObservers, Wrappers};
use crate::html::{Callback, DocumentState, Microtask, Rejections, Rendering, ScriptStack};
use crate::loader::Loader;
use crate::options::refresh_interval;
use crate::web::Mouse;
use crate::webidl::Realm;
use crate::{Clock, Level, Options, Output, Remote, Source};

pub(crate) struct Work;

impl Payloads for Work {
    type Task = Box<dyn FnOnce(&mut Scope)>;
    type Microtask = Microtask;
    type Callback = Rc<Callback>;
}

pub(crate) struct Host {
    pub(crate) clock: Rc<PageClock>,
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
    pub(crate) mouse: RefCell<Mouse>,
    pub(crate) loader: RefCell<Loader>,
    pub(crate) console: RefCell<ConsoleState>,
    output: RefCell<Box<dyn Output>>,
}

impl Host {
    pub(crate) fn new(
        source: &Source,
        options: &Options,
        output: Box<dyn Output>,
        remote: Remote,
    ) -> Self {
        let is_virtual = options.clock == Clock::Virtual;
        let seed = options.seed.or(is_virtual.then_some(0));
        let settings = Settings {
            refresh_interval: refresh_interval(options.refresh_rate),
            repeatable_io: is_virtual,
        };
        Self {
            clock: Rc::new(PageClock::new(options.clock, options.date)),
            random: RefCell::new(seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed)),
            events: RefCell::new(EventLoop::new(settings)),
            policy: RefCell::new(Box::new(Chromium)),
            script_stack: ScriptStack::default(),
            rejections: RefCell::default(),
            realm: RefCell::default(),
            dom: Rc::default(),
            wrappers: RefCell::default(),
            mutation_observers: RefCell::default(),
            document: RefCell::new(DocumentState::new(source.url.clone())),
            rendering: RefCell::new(Rendering::new(&source.url, options)),
            mouse: RefCell::default(),
            loader: RefCell::new(Loader::new(remote)),
            console: RefCell::default(),
            output: RefCell::new(output),
        }
    }

    pub(crate) fn queue_task(&self, source: TaskSource, task: impl FnOnce(&mut Scope) + 'static) {
        self.events.borrow_mut().queue_task(self.clock.now(), source, Box::new(task));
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

    pub(crate) fn events(&self) -> RefMut<'_, EventLoop<Work>> {
        self.host.events.borrow_mut()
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
        self.host.output.borrow_mut().print(level, text);
    }
}
