//! A page as an embedder sees it. `driver` turns its loop.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use boa_engine::Context;
use jsloop_dom::Dom;
use jsloop_engine::SourceText;
use serde_json::Value;
use url::Url;

use crate::agents::{Agent, PAGE};
use crate::gauge::Gauge;
use crate::host::{Global, Host, Inheritance, Scope, Session};
use crate::html::Patience;
use crate::loader::{Access, Blobs};
use crate::node::Node;
use crate::stats::Counter;
use crate::stepping::Pace;
use crate::watch::Event;
use crate::{
    Bitmap, Error, Inbox, Options, Output, Picture, Rasterizer, Remote, RenderError, Screen,
    Source, Stats,
};

/// Why [`Page::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    NothingPending,
    /// [`Options::until`] or [`Options::frames`] was reached.
    Bound,
    /// [`Options::patience`] ran out; [`Page::pending`] says what on.
    OutOfPatience,
    /// [`Input::Close`](crate::Input::Close) came.
    Closed,
    /// A Node script's process ended, with this code.
    Exited(i32),
    /// A limit or an internal error stopped the page, and a [notice](crate::Level::Notice) has said which.
    Stopped,
}

/// What came of a [step](Page::step).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A task ran, with its microtasks.
    Ran,
    /// Nothing can run until real time passes, or a load or an input comes.
    Waiting,
    Ended(Ending),
}

/// On the virtual clock, so that a page which reloads at once still reaches a bound.
const RELOAD_COST: Duration = Duration::from_millis(100);

/// A document with its scripts and its event loop.
pub struct Page {
    context: Context,
    source: Source,
    pub(crate) options: Options,
    pub(crate) inbox: Inbox,
    gauge: Gauge,
    pub(crate) frames: u64,
    /// The page time from which patience is counted.
    pub(crate) patient_since: Duration,
    pub(crate) has_screen: bool,
    pub(crate) closed: bool,
    /// A page time, and the moment at which a real wait for it is to end.
    pub(crate) real_wait: Option<(Duration, Instant)>,
    pub(crate) pace: Pace,
}

#[doc(hidden)]
pub fn internal_error(panic: &(dyn Any + Send)) -> String {
    format!(
        "internal error: {}; this is a bug in jsloop or Boa, not in the page",
        jsloop_render::panic_message(panic)
    )
}

fn load(source: &Source, options: &Options, inheritance: Inheritance) -> Result<Context, Error> {
    let engine_error = |error: boa_engine::JsError| Error::Engine(error.to_string());
    let host = Rc::new(Host::new(source, options, inheritance));
    let mut context = jsloop_engine::create_context(host.clone()).map_err(engine_error)?;
    context.insert_data(host.clone());
    let mut scope = Scope::new(&mut context);
    if options.stats {
        let counter = Counter { gauge: host.session.gauge.clone(), clock: host.clock.clone() };
        scope.events().add_observer(Box::new(counter));
    }
    let name = host.tracer.names.borrow().file_name(source.url.as_str());
    host.tracer.tell(Event::Opened { name: host.worker().map_or(&name, |it| &it.title) });
    scope.install_legacy_traps().map_err(engine_error)?;
    match &host.global {
        Global::Window => scope.install_window().map(|()| scope.load_document(source)),
        Global::Worker(worker) => scope.install_worker_global().map(|()| scope.load_worker(worker)),
        Global::Node(_) => scope.install_node_global(),
    }
    .map_err(engine_error)?;
    scope.install_host_functions(0);
    Ok(context)
}

impl Page {
    /// Makes a page with no screen. Nothing runs until [`run`](Self::run).
    pub fn new(
        source: Source,
        options: Options,
        output: impl Output + 'static,
    ) -> Result<Self, Error> {
        Self::create(source, options, Box::new(output), Remote::with_inbox().1)
    }

    /// Makes a page that shows its frames, takes input, and waits for more when nothing is pending.
    pub fn on_screen(
        source: Source,
        options: Options,
        output: impl Output + 'static,
        screen: impl Screen + 'static,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        let mut page = Self::create(source, options, Box::new(output), inbox)?;
        page.scope().rendering().screen = Some(Box::new(screen));
        page.has_screen = true;
        Ok(page)
    }

    fn create(
        source: Source,
        options: Options,
        output: Box<dyn Output>,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        let (agent, remote) = (Agent::for_page(inbox.remote.clone()), inbox.remote.clone());
        let inheritance = Inheritance {
            session: Rc::new(Session::new(output, agent, remote, options.actions.clone())),
            global: Node::new(&source, &options)?.map_or(Global::Window, Global::Node),
            time_before: Duration::ZERO,
            access: Arc::new(Access::for_source(&source, &options)),
            blobs: Blobs::default(),
        };
        Self::inheriting(source, options, inheritance, inbox)
    }

    pub(crate) fn inheriting(
        source: Source,
        options: Options,
        inheritance: Inheritance,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        let gauge = inheritance.session.gauge.clone();
        Ok(Self {
            context: load(&source, &options, inheritance)?,
            source,
            options,
            inbox,
            gauge,
            frames: 0,
            patient_since: Duration::ZERO,
            has_screen: false,
            closed: false,
            real_wait: None,
            pace: Pace::default(),
        })
    }

    pub(crate) fn scope(&mut self) -> Scope<'_> {
        Scope::new(&mut self.context)
    }

    /// Script can make Boa panic. That stops the page, not the embedder.
    pub(crate) fn contain_panic<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        // A worker's is handed to the page, by its thread.
        if self.scope().host.worker().is_some() {
            return Some(work(self));
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        outcome.map_err(|panic| self.scope().stop(&internal_error(&*panic))).ok()
    }

    /// Hands over each frame that differs from the last, with its page time.
    pub fn record(&mut self, recorder: impl FnMut(Duration, Picture) + 'static) {
        self.scope().rendering().recorder = Some(Box::new(recorder));
    }

    /// Gives the page a global function. Its arguments and its result cross as JSON, and an `Err`
    /// is thrown as an `Error` with that message.
    ///
    /// ```
    /// # use jsloop::*;
    /// let source = Source::from_script("a.js", b"var n = count('a', {}, 3)")?;
    /// let mut page = Page::new(source, Options::default(), |_: Level, _: &str| {})?;
    /// page.register_function("count", |arguments| Ok(arguments.len().into()));
    /// page.run();
    /// assert_eq!(page.evaluate("n").as_deref(), Some("3"));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn register_function(
        &mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Value, String> + 'static,
    ) {
        let scope = self.scope();
        let index = scope.host.session.functions.borrow().len();
        scope.host.session.functions.borrow_mut().push((name.into(), Rc::new(function)));
        scope.install_host_functions(index);
    }

    /// Whether it has been [stopped](Ending::Stopped), by a task or by [`evaluate`](Self::evaluate).
    pub fn is_stopped(&mut self) -> bool {
        self.scope().host.is_stopped.get()
    }

    /// The page time so far.
    pub fn now(&mut self) -> Duration {
        let clock = &self.scope().host.clock;
        clock.run_time(clock.now())
    }

    /// Starts the same markup again in a new document, at this address.
    pub(crate) fn reload(&mut self, url: Url) -> Result<(), Error> {
        let old = self.scope().host;
        old.session.agent.terminate_all_workers();
        let mut rendering = old.rendering.borrow_mut();
        let passed =
            old.clock.now() + if old.clock.is_virtual() { RELOAD_COST } else { Duration::ZERO };
        self.source.url = url;
        self.options.date = Some(old.clock.date_at(passed));
        self.options.derived_seed = Some(old.random.borrow_mut().u64(..));
        self.options.viewport = rendering.renderer.viewport();
        let inheritance = Inheritance {
            session: old.session.clone(),
            global: Global::Window,
            time_before: old.clock.run_time(passed),
            access: Arc::new(old.loader.borrow().access.for_reload(&self.source.url)),
            blobs: Blobs::default(),
        };
        self.context = load(&self.source, &self.options, inheritance)?;
        let scope = self.scope();
        scope.events().set_refresh_interval(old.events.borrow().refresh_interval());
        scope.rendering().screen = rendering.screen.take();
        scope.rendering().takes_text = rendering.takes_text;
        scope.rendering().recorder = rendering
            .recorder
            .take()
            .map(|mut it| Box::new(move |time, picture| it(passed + time, picture)) as _);
        Ok(())
    }

    /// Describes each thing that is still waiting to run, with where it was scheduled.
    pub fn pending(&mut self) -> Vec<String> {
        let scope = self.scope();
        let names = scope.host.tracer.names.borrow();
        let mut all: Vec<_> =
            scope.events().pending().map(|it| names.as_written(it.0.tag)).collect();
        all.extend(scope.rendering().is_moving().then(|| "a CSS animation".into()));
        all.extend(
            scope.host.node().filter(|it| it.has_live_sockets()).map(|_| "an open socket".into()),
        );
        all.extend(scope.host.session.agent.pending_in_workers());
        all
    }

    /// Runs global code and returns its value as `console.log` would print it. If it throws, that
    /// is reported as uncaught.
    pub fn evaluate(&mut self, code: &str) -> Option<String> {
        self.contain_panic(|page| {
            let mut scope = Some(page.scope()).filter(|it| !it.host.is_stopped.get())?;
            let was_halted = scope.host.is_halted.replace(false);
            let text = scope.outside_tasks("evaluation", |scope| {
                scope
                    .run_classic_script(SourceText::whole_file("<eval>", code))
                    .map(|it| scope.display(&it))
            });
            scope.note_omissions();
            scope.host.is_halted.update(|it| it || was_halted);
            text
        })?
    }

    /// The document as HTML.
    pub fn markup(&mut self) -> String {
        self.scope().dom().inner_html(Dom::DOCUMENT)
    }

    /// The viewport as it would look now.
    pub fn screenshot(&mut self) -> Result<Bitmap, RenderError> {
        self.scope().outside_tasks("screenshot", |scope| {
            scope.await_sheet_resources(scope.now(), Patience::Screenshot);
            let mut rasterizer = Rasterizer::default();
            let bitmap = rasterizer.rasterize(scope.paint(scope.now())?);
            rasterizer.take_notice().inspect(|it| scope.note_once(it));
            bitmap
        })
    }

    /// All zero unless [`Options::stats`] was set.
    pub fn stats(&self) -> Stats {
        self.gauge.read().stats.clone()
    }

    #[doc(hidden)]
    pub fn gauge(&self) -> Gauge {
        self.gauge.clone()
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        let host = self.scope().host;
        match host.session.agent.lane {
            PAGE => host.session.agent.terminate_all_workers(),
            _ => host.workers.borrow_mut().terminate_all(),
        }
    }
}
