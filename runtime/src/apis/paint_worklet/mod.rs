//! `CSS.paintWorklet`. A worklet is an agent with a loop of its own. Painting waits for it, so it shares
//! the page's thread, and its loop is turned whenever the page has given it a task.
//!
//! <https://drafts.css-houdini.org/css-paint-api/>

pub(crate) mod global_scope;
mod modules;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::{JsData, JsResult};
use boa_gc::{Finalize, Trace};
use jsloop_event_loop::TaskSource;
use jsloop_render::canvas::Pixels;
use jsloop_render::{ImagePainter, PaintRequest};

use self::global_scope::{input_properties, paint_image};
use crate::agent::driver::{Engine, Pace, Progress};
use crate::agent::trace::Name;
use crate::agent::{AgentSettings, Driver, RealmSettings, Scope};
use crate::html::scripting::is_secure_context;
use crate::outside::clock::PageClock;
use crate::outside::cluster::ClusterMember;
use crate::outside::options::Options;
use crate::outside::output::Level;
use crate::outside::remote::Remote;
use crate::outside::session::Session;
use crate::outside::source::Error;
use crate::realm::api::Api;
use crate::realm::webidl::{Call, Interface, Outcome, method, promise_method, type_error};

pub(crate) static API: Api =
    Api { interfaces: &[&WORKLET], host: &[&[method("paintWorklet", 0, own_object)]], ..Api::NONE };

static WORKLET: Interface =
    Interface::new("Worklet", &[&[promise_method("addModule", 1, modules::add_module)]]);

#[derive(Trace, Finalize, JsData)]
struct WorkletObject;

/// Only a secure context has one.
fn own_object(c: &mut Call) -> Outcome {
    match is_secure_context(&c.realm.access().page) {
        true => Ok(c.create(&WORKLET, WorkletObject).into()),
        false => c.ret(()),
    }
}

/// Opens a worklet's realm in a new agent. A window puts this in its realm.
#[derive(Clone, Copy)]
pub(crate) struct StartWorklet(
    pub(crate) fn(AgentSettings, RealmSettings) -> Result<Engine, Error>,
);

/// A document has one, from its first `addModule`.
struct Worklet {
    driver: RefCell<Driver>,
    page_clock: Rc<PageClock>,
}

impl Worklet {
    fn of(scope: &Scope) -> JsResult<Rc<Self>> {
        if let Some(known) = scope.realm.slots.find::<Rc<Self>>() {
            return Ok(known.clone());
        }
        let worklet = Rc::new(Self::start(scope)?);
        scope.realm.slots.insert(worklet.clone());
        Ok(worklet)
    }

    fn start(scope: &Scope) -> JsResult<Self> {
        let StartWorklet(open) =
            *scope.realm.slots.find().ok_or_else(|| type_error("The document is gone."))?;
        let (clock, page) = (scope.agent.clock.clone(), scope.agent.session.clone());
        let options = Options {
            date: Some(clock.date_at(clock.now())),
            derived_seed: Some(scope.agent.random.borrow_mut().u64(..)),
            until: None,
            frames: None,
            patience: Duration::MAX,
            stats: false,
            schedule: None,
            ..scope.agent.options.clone()
        };
        let lane = page.cluster.lane_for_worklet();
        let output =
            Box::new(move |level: Level, text: &str| page.output.borrow_mut().print(level, text));
        let (remote, inbox) = Remote::with_inbox();
        let session = Session::new(output, ClusterMember::for_page(remote.clone()), remote);
        let mut settings =
            AgentSettings::new(options, Rc::new(session), clock.run_time(clock.now()));
        (settings.title, settings.lane) = (Some("paint worklet".into()), lane);
        let realm = RealmSettings::new(scope.realm.global, scope.realm.url(), scope.realm.access());
        let engine = open(settings, realm).map_err(|error| type_error(error.to_string()))?;
        Ok(Self { driver: RefCell::new(Driver::new(engine, inbox)), page_clock: clock })
    }

    /// For steps that run none of its script.
    fn look<T>(&self, steps: impl FnOnce(&mut Scope) -> T) -> T {
        steps(&mut self.driver.borrow_mut().scope())
    }

    /// Gives it a task, and turns its loop until that has nothing more to do.
    fn run<T: 'static>(
        &self,
        name: String,
        task: impl FnOnce(&mut Scope) -> Option<T> + 'static,
    ) -> Option<T> {
        let result = Rc::new(Cell::new(None));
        let (mut driver, given) = (self.driver.borrow_mut(), result.clone());
        let clock = driver.agent().clock.clone();
        clock.jump_to(
            self.page_clock.run_time(self.page_clock.now()).saturating_sub(clock.time_before),
        );
        let name = Name::Task(name.into());
        driver
            .scope()
            .queue_task(name, TaskSource::DomManipulation, move |scope| given.set(task(scope)));
        while driver.advance(Pace::default()) == Progress::Ran {}
        result.take()
    }
}

impl ImagePainter for Worklet {
    fn input_properties(&self, name: &str) -> Option<Vec<String>> {
        self.look(|scope| input_properties(scope, name))
    }

    fn paint(&self, request: &PaintRequest) -> Option<Pixels> {
        let request = request.clone();
        self.run(format!("painting of `{}`", request.name), move |scope| {
            paint_image(scope, &request)
        })
    }
}
