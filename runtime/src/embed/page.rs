//! Making a page, and looking at it. `stepping` turns its loop.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};
use std::time::Duration;

use jsloop_engine::SourceText;
use jsloop_event_loop::NodeVersion;
use jsloop_render::{Bitmap, Picture, RenderError, Viewport};
use serde_json::Value;

use super::host_functions::{HostFunction, install_host_function};
use crate::agent::{AgentSettings, Driver, Realm, Scope};
use crate::globals::node::Process;
use crate::globals::window::Window;
use crate::html::navigation::commit::NewDocument;
use crate::html::navigation::tab::{Tab, for_each_document};
use crate::html::rendering::screenshots::picture_of_viewport;
use crate::html::rendering::update::note_omissions;
use crate::html::scripting::inspect::display;
use crate::outside::cluster::ClusterMember;
use crate::outside::fetch::Access;
use crate::outside::gauge::{Gauge, Stats};
use crate::outside::options::{Options, Platform};
use crate::outside::origin::Origin;
use crate::outside::output::Output;
use crate::outside::remote::{Inbox, Remote, Screen};
use crate::outside::session::Session;
use crate::outside::source::{Error, Source};

/// On the virtual clock, so that a page which navigates at once still reaches a bound.
const NAVIGATION_COST: Duration = Duration::from_millis(20);

/// A document with its scripts and its event loop.
pub struct Page {
    pub(super) driver: Driver,
    /// `None` under Node.
    pub(super) tab: Option<Rc<Tab>>,
    functions: Vec<(String, HostFunction)>,
    /// Of the first document. Only pages of that origin get the functions.
    origin: Origin,
    /// The last realm that was offered them.
    served: Weak<Realm>,
}

#[doc(hidden)]
pub fn internal_error(panic: &(dyn Any + Send)) -> String {
    format!(
        "internal error: {}; this is a bug in jsloop or Boa, not in the page",
        jsloop_render::panic_message(panic)
    )
}

impl Page {
    /// Makes a page with no screen. Nothing runs until [`run`](Self::run).
    pub fn new(
        source: Source,
        options: Options,
        output: impl Output + 'static,
    ) -> Result<Self, Error> {
        let access = source.access(&options);
        Self::create((source, access), options, Box::new(output), None, Remote::with_inbox().1)
    }

    /// Makes a page that shows its frames, takes input, and waits for more when nothing is pending.
    pub fn on_screen(
        source: Source,
        options: Options,
        output: impl Output + 'static,
        screen: impl Screen + 'static,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        let access = source.access(&options);
        Self::create((source, access), options, Box::new(output), Some(Box::new(screen)), inbox)
    }

    pub(super) fn create(
        (source, access): (Source, Access),
        options: Options,
        output: Box<dyn Output>,
        screen: Option<Box<dyn Screen>>,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        let cluster = ClusterMember::for_page(inbox.remote.clone());
        let session = Session {
            has_screen: screen.is_some() || options.controller.is_some(),
            ..Session::new(output, cluster, inbox.remote.clone())
        };
        session.gauge.read().input_line = options.actions.next_line_that_acts();
        let settings = AgentSettings::new(options, Rc::new(session), Duration::ZERO);
        let (engine, tab) = match settings.options.platform {
            Platform::Node => (Process::start(settings, &source, NodeVersion::Twenty)?, None),
            Platform::Node10 => (Process::start(settings, &source, NodeVersion::Ten)?, None),
            Platform::Browser => {
                source.check_for_browser()?;

                let document = NewDocument::new(source, access);
                let tab = Rc::new(Tab::new(&document, &settings.options, screen));
                (Window::start(settings, &tab, &document)?, Some(tab))
            }
        };
        let driver = Driver::new(engine, inbox);
        let (origin, served) =
            (driver.realm().access().origin.clone(), Rc::downgrade(&driver.realm()));
        Ok(Self { driver, tab, functions: Vec::new(), origin, served })
    }

    pub(crate) fn scope(&mut self) -> Scope<'_> {
        self.driver.scope()
    }

    /// Script can make Boa panic. That stops the page, not the embedder.
    pub(super) fn contain_panic<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        outcome.map_err(|panic| self.scope().stop(&internal_error(&*panic))).ok()
    }

    /// Hands over each frame that differs from the last, with its page time.
    pub fn record(&mut self, recorder: impl FnMut(Duration, Picture) + 'static) {
        if let Some(tab) = &self.tab {
            tab.recorder.replace(Some(Box::new(recorder)));
        }
    }

    /// Gives the page a global function. Its arguments and its result cross as JSON, and an `Err`
    /// is thrown as an `Error` with that message. Iframes do not get it, and nor does a page of another
    /// origin that this one leads to.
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
        let function: HostFunction = Rc::new(function);
        install_host_function(&self.scope(), name, function.clone());
        self.functions.push((name.into(), function));
    }

    /// Whether it has been [stopped](crate::Ending::Stopped), by a task or by [`evaluate`](Self::evaluate).
    pub fn is_stopped(&mut self) -> bool {
        self.scope().agent.is_stopped.get()
    }

    /// The page time so far.
    pub fn now(&mut self) -> Duration {
        let clock = &self.scope().agent.clock;
        clock.run_time(clock.now())
    }

    /// Called between tasks. A new document gets a new agent, so that nothing is kept of the old one's
    /// scripts. The tab and the profile stay.
    pub(super) fn follow_navigation(&mut self) {
        let Some(tab) = self.tab.clone() else { return };
        let document = tab.next_document.take().filter(|_| !self.is_stopped());
        if let Some(Err(error)) = document.map(|document| self.replace_agent(&tab, &document)) {
            self.scope().stop(&error.to_string());
        }
        let realm = self.driver.realm();
        if !std::ptr::eq(self.served.as_ptr(), &*realm) && realm.access().origin == self.origin {
            self.served = Rc::downgrade(&realm);
            let scope = self.driver.scope();
            self.functions
                .iter()
                .for_each(|(name, function)| install_host_function(&scope, name, function.clone()));
        }
    }

    fn replace_agent(&mut self, tab: &Rc<Tab>, document: &NewDocument) -> Result<(), Error> {
        let agent = self.driver.agent().clone();
        agent.session.cluster.terminate_all_workers();
        let clock = &agent.clock;
        let passed =
            clock.now() + if clock.is_virtual() { NAVIGATION_COST } else { Duration::ZERO };
        let options = Options {
            date: Some(clock.date_at(passed)),
            derived_seed: Some(agent.random.borrow_mut().u64(..)),
            ..agent.options.clone()
        };
        let settings = AgentSettings::new(options, agent.session.clone(), clock.run_time(passed));
        self.driver.engine = Window::start(settings, tab, document)?;
        Ok(())
    }

    /// Describes each thing that is still waiting to run, with where it was scheduled.
    pub fn pending(&mut self) -> Vec<String> {
        let scope = self.scope();
        let names = scope.agent.tracer.names.borrow();
        let mut all: Vec<_> =
            scope.events().pending().map(|it| names.as_written(it.0.tag)).collect();
        all.extend(scope.realm.global.pending(&scope).map(String::from));
        all.extend(scope.agent.session.cluster.pending_in_workers());
        all
    }

    /// Runs global code and returns its value as `console.log` would print it. If it throws, that
    /// is reported as uncaught.
    pub fn evaluate(&mut self, code: &str) -> Option<String> {
        self.contain_panic(|page| {
            let mut scope = Some(page.scope()).filter(|it| !it.agent.is_stopped.get())?;
            let was_halted = scope.agent.is_halted.replace(false);
            let text = scope.outside_tasks("evaluation", |scope| {
                scope
                    .run_classic_script(SourceText::whole_file("<eval>", code))
                    .map(|it| display(scope, &it))
            });
            if scope.realm.document().is_some() {
                note_omissions(&scope);
            }
            scope.agent.is_halted.update(|it| it || was_halted);
            text
        })?
    }

    /// The document as HTML. Node has none.
    pub fn markup(&mut self) -> String {
        let scope = self.scope();
        scope.realm.document().map(|document| scope.dom().inner_html(document)).unwrap_or_default()
    }

    /// A line for each node of each document, with what its fields hold.
    #[doc(hidden)]
    pub fn outline(&mut self) -> String {
        let mut outline = String::new();
        if self.tab.is_some() {
            for_each_document(&mut self.scope(), |scope| {
                outline += &scope.dom().outline(scope.document())
            });
        }
        outline
    }

    /// The viewport as it would look now. Under Node it is blank.
    pub fn screenshot(&mut self) -> Result<Bitmap, RenderError> {
        if self.tab.is_none() {
            let Viewport { width, height, .. } = self.driver.agent().options.viewport;
            let [width, height] = [width, height].map(|side| side.clamp(1, Viewport::LARGEST_SIDE));
            return Ok(Bitmap {
                width,
                height,
                rgba: vec![u8::MAX; width as usize * height as usize * 4],
            });
        }
        self.scope().outside_tasks("screenshot", picture_of_viewport)
    }

    /// All zero unless [`Options::stats`] was set.
    pub fn stats(&self) -> Stats {
        self.gauge().read().stats.clone()
    }

    #[doc(hidden)]
    pub fn gauge(&self) -> Gauge {
        self.driver.agent().session.gauge.clone()
    }
}
