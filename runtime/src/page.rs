//! The driver: carries out the loop's steps against a clock and an inbox.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use boa_engine::Context;
use jsloop_dom::Dom;
use jsloop_engine::SourceText;
use jsloop_event_loop::{Step, Work};
use serde_json::Value;
use url::Url;

use crate::host::{self, Host, Scope, Session};
use crate::remote::Message;
use crate::stats::Counter;
use crate::watch::Event;
use crate::{
    Bitmap, Error, Inbox, Input, Level, Options, Output, Picture, Rasterizer, Remote, RenderError,
    Screen, Source, Stats,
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
    /// [`Input::Close`] came.
    Closed,
}

/// On the virtual clock, so that a page which reloads at once still reaches a bound.
const RELOAD_COST: Duration = Duration::from_millis(100);

/// A document with its scripts and its event loop.
pub struct Page {
    context: Context,
    source: Source,
    /// The page time of documents that a reload has replaced.
    time_before: Duration,
    options: Options,
    inbox: Inbox,
    stats: Rc<RefCell<Stats>>,
    frames: u64,
    /// The page time from which patience is counted.
    patient_since: Duration,
    has_screen: bool,
    closed: bool,
}

fn load(
    source: &Source,
    options: &Options,
    session: Rc<Session>,
    stats: &Rc<RefCell<Stats>>,
    time_before: Duration,
) -> Result<Context, Error> {
    let engine_error = |error: boa_engine::JsError| Error::Engine(error.to_string());
    let host = Rc::new(Host::new(source, options, session, time_before));
    let mut context = jsloop_engine::create_context(host.clone()).map_err(engine_error)?;
    context.insert_data(host);
    let mut scope = Scope::new(&mut context);
    if options.stats {
        let counter = Counter { stats: stats.clone(), clock: scope.host.clock.clone() };
        scope.events().add_observer(Box::new(counter));
    }
    scope.install_window().map_err(engine_error)?;
    scope.install_host_functions(0);
    let name = scope.host.tracer.names.borrow().file_name(source.url.as_str());
    scope.host.tracer.tell(Event::Opened { name: &name });
    scope.load_document(source);
    Ok(context)
}

impl Page {
    /// Makes a page with no screen. Nothing runs until [`run`](Self::run).
    pub fn new(
        source: Source,
        options: Options,
        output: impl Output + 'static,
    ) -> Result<Self, Error> {
        Self::create(source, options, Box::new(output), None, Remote::with_inbox().1)
    }

    /// Makes a page that shows its frames, takes input, and waits for more when nothing is pending.
    pub fn on_screen(
        source: Source,
        options: Options,
        output: impl Output + 'static,
        screen: impl Screen + 'static,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        Self::create(source, options, Box::new(output), Some(Box::new(screen)), inbox)
    }

    fn create(
        source: Source,
        options: Options,
        output: Box<dyn Output>,
        screen: Option<Box<dyn Screen>>,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        let session = Rc::new(Session::new(output, inbox.remote.clone(), options.actions.clone()));
        let (stats, has_screen) = (Rc::default(), screen.is_some());
        let mut context = load(&source, &options, session, &stats, Duration::ZERO)?;
        Scope::new(&mut context).rendering().screen = screen;
        let (time_before, patient_since) = (Duration::ZERO, Duration::ZERO);
        Ok(Self {
            context,
            source,
            time_before,
            options,
            inbox,
            stats,
            frames: 0,
            patient_since,
            has_screen,
            closed: false,
        })
    }

    /// Hands over each frame that differs from the last, with its page time.
    pub fn record(&mut self, recorder: impl FnMut(Duration, Picture) + 'static) {
        self.scope().rendering().recorder = Some(Box::new(recorder));
    }

    /// Gives the page a global function. Its arguments and its result cross as JSON, and an `Err`
    /// is thrown as an `Error` with that message.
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

    /// The page time so far.
    pub fn now(&mut self) -> Duration {
        self.scope().now() + self.time_before
    }

    /// Starts the same markup again in a new document, at this address.
    fn reload(&mut self, url: Url) -> Result<(), Error> {
        let old = self.scope().host;
        let mut rendering = old.rendering.borrow_mut();
        let passed =
            old.clock.now() + if old.clock.is_virtual() { RELOAD_COST } else { Duration::ZERO };
        self.time_before += passed;
        self.source.url = url;
        self.options.date = Some(old.clock.date_at(passed));
        self.options.seed = Some(old.random.borrow_mut().u64(..));
        self.options.viewport = rendering.renderer.viewport();
        self.context =
            load(&self.source, &self.options, old.session.clone(), &self.stats, self.time_before)?;
        let scope = self.scope();
        scope.events().set_refresh_interval(old.events.borrow().refresh_interval());
        scope.rendering().screen = rendering.screen.take();
        scope.rendering().recorder = rendering
            .recorder
            .take()
            .map(|mut it| Box::new(move |time, picture| it(passed + time, picture)) as _);
        Ok(())
    }

    fn scope(&mut self) -> Scope<'_> {
        Scope::new(&mut self.context)
    }

    /// Turns the loop until the run ends.
    pub fn run(&mut self) -> Ending {
        loop {
            let reload = self.scope().document().reload_at.take();
            if let Some(Err(error)) = reload.map(|url| self.reload(url)) {
                self.scope().print(Level::Notice, &error.to_string());
            }
            let host = self.scope().host;
            self.scope().attend_to_watcher();
            while let Ok(message) = self.inbox.messages.try_recv() {
                self.receive(message);
            }
            let now = host.clock.now();
            if let Some(ending) = self.ending(now) {
                return ending;
            }
            let step = host.events.borrow_mut().next(now, &mut **host.policy.borrow_mut());
            match step {
                Step::Run(work) => self.perform(work),
                Step::WaitUntil(time) => self.wait_until(Some(time)),
                Step::WaitForIo if host.clock.is_virtual() => self.wait_for_message(None),
                Step::WaitForIo => self.wait_until(None),
                Step::Done { repaint_at } => {
                    if !self.has_screen && !self.scope().repaint_matters() {
                        return Ending::NothingPending;
                    }
                    // A still page must reach its frame count too.
                    let is_counting =
                        self.options.frames.is_some() && !self.scope().rendering().hidden;
                    match repaint_at {
                        None if is_counting => host.events.borrow_mut().request_repaint(now),
                        time => self.wait_until(time),
                    }
                }
            }
        }
    }

    /// The page time at which the run ends, if nothing ends it sooner.
    fn deadline(&self) -> Option<Duration> {
        let patience = self.patient_since.saturating_add(self.options.patience);
        let deadline = self.options.until.or((!self.has_screen).then_some(patience));
        deadline.map(|it| it.saturating_sub(self.time_before))
    }

    fn ending(&self, now: Duration) -> Option<Ending> {
        if self.closed {
            Some(Ending::Closed)
        } else if self.options.frames.is_some_and(|bound| self.frames >= bound) {
            Some(Ending::Bound)
        } else if self.deadline().is_some_and(|deadline| now > deadline) {
            Some(if self.options.until.is_some() { Ending::Bound } else { Ending::OutOfPatience })
        } else {
            None
        }
    }

    fn perform(&mut self, work: Work<host::Work>) {
        let mut scope = Scope::new(&mut self.context);
        scope.host.task_started.set(scope.now());
        match work {
            Work::Task(task) => task(&mut scope),
            Work::Timer(callback) => scope.run_timer(&callback),
            Work::IdleCallback { callback, deadline, did_timeout } => {
                scope.invoke_idle_callback(&callback, deadline, did_timeout);
            }
            Work::UpdateTheRendering { timestamp } => {
                scope.update_the_rendering(timestamp);
                self.frames += 1;
                if self.options.frames.is_some() {
                    self.patient_since = self.time_before + timestamp;
                }
            }
        }
        scope.perform_a_microtask_checkpoint();
        scope.note_task_length();
        scope.request_repaint_if_changed();
        scope.host.clock.charge_for_task();
        scope.events().finish();
    }

    /// Returns early if a message comes.
    fn wait_until(&mut self, time: Option<Duration>) {
        let host = self.scope().host;
        let clock = &host.clock;
        let next_hold = host.tracer.longest_wait().map(|it| clock.now() + it);
        let just_past_deadline =
            self.deadline().map(|it| it.saturating_add(Duration::from_nanos(1)));
        match time.into_iter().chain(just_past_deadline).chain(next_hold).min() {
            Some(time) if clock.is_virtual() => clock.jump_to(time),
            time => self.wait_for_message(time.map(|time| time.saturating_sub(clock.now()))),
        }
    }

    fn wait_for_message(&mut self, timeout: Option<Duration>) {
        if let Ok(message) = self.inbox.messages.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
            self.receive(message);
        }
    }

    fn receive(&mut self, message: Message) {
        let mut scope = Scope::new(&mut self.context);
        match message {
            Message::Fetched { access, id, took, fetched } => {
                if Arc::ptr_eq(&access, &scope.host.loader.borrow().access) {
                    scope.complete_fetch(id, took, *fetched);
                }
            }
            Message::Wake => {}
            Message::Input(Input::Close) => self.closed = true,
            Message::Input(input) => scope.queue_input(input),
        }
    }

    /// Describes each thing that is still waiting to run, with where it was scheduled.
    pub fn pending(&mut self) -> Vec<String> {
        let scope = self.scope();
        let names = scope.host.tracer.names.borrow();
        let mut all: Vec<_> =
            scope.events().pending().map(|it| names.as_written(it.0.tag)).collect();
        if scope.rendering().renderer.is_animating() {
            all.push("a CSS animation".to_owned());
        }
        all
    }

    /// Runs global code and returns its value as `console.log` would print it. If it throws, that
    /// is reported as uncaught.
    pub fn evaluate(&mut self, code: &str) -> Option<String> {
        let mut scope = self.scope();
        let value = scope.run_classic_script(SourceText::whole_file("<eval>", code))?;
        Some(scope.display(&value))
    }

    /// The document as HTML.
    pub fn markup(&mut self) -> String {
        self.scope().dom().inner_html(Dom::DOCUMENT)
    }

    /// The viewport as it would look now.
    pub fn screenshot(&mut self) -> Result<Bitmap, RenderError> {
        let scope = self.scope();
        Rasterizer::default().rasterize(scope.paint(scope.now())?)
    }

    /// All zero unless [`Options::stats`] was set.
    pub fn stats(&self) -> Stats {
        self.stats.borrow().clone()
    }
}
