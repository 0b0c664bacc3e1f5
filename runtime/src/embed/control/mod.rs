//! A page that another program drives. It is no part of the stable API.

mod hand;
mod nodes;
mod scripts;

use std::sync::Arc;
use std::time::Duration;

use jsloop_event_loop::TaskSource;
use url::Url;

pub use self::hand::{Hand, PageMetrics};
pub use self::nodes::{NodeFacts, NodeName};
pub use self::scripts::Receiver;
use super::page::Page;
use crate::agent::trace::Name;
use crate::globals::window::after_task;
pub use crate::html::control::evaluation::{Argument, Reply};
pub use crate::html::control::nodes::{BoxModel, Quad};
pub use crate::html::control::values::Detail;
use crate::html::control::worlds::has_replies_due;
pub use crate::html::input::driven::Gesture;
use crate::html::navigation::load::about;
use crate::html::rendering::update::Rendering;
use crate::outside::cluster::ClusterMember;
pub use crate::outside::control::*;
use crate::outside::fetch::Access;
use crate::outside::lock;
use crate::outside::neighbours::Neighbours;
use crate::outside::options::{Clock, Options};
use crate::outside::output::Output;
use crate::outside::profile::Profile;
use crate::outside::remote::Inbox;
use crate::outside::source::{Error, Source};

/// The cookies and the storage that several pages share.
#[derive(Clone)]
pub struct SharedProfile(Profile);

impl Default for SharedProfile {
    fn default() -> Self {
        Self(Profile::new(None, &[], &Options { clock: Clock::Real, ..Options::default() }))
    }
}

impl SharedProfile {
    /// With URLs, only those that would be sent to one of them.
    pub fn cookies(&self, urls: Option<&[Url]>) -> Vec<CookieRecord> {
        lock(&self.0.wallet).cookies(urls)
    }

    /// Sets all or none. An error is the name of one that is unfit.
    pub fn set_cookies(&self, cookies: &[CookieRecord]) -> Result<(), String> {
        lock(&self.0.wallet).set_cookies(cookies)
    }

    pub fn delete_cookies(&self, is_meant: &dyn Fn(&CookieRecord) -> bool) {
        lock(&self.0.wallet).delete_cookies(is_meant);
    }
}

/// Ends a page from any thread. Its script gets no further than the next loop with no condition.
#[derive(Clone)]
pub struct Brake(ClusterMember, Arc<Neighbours>);

impl Brake {
    pub fn pull(&self) {
        self.0.terminate_all_workers();
        self.0.terminate();
        self.1.wake_all();
    }
}

impl Page {
    /// Makes a blank page. Its clock must be real, and it waits for more when nothing is pending.
    #[doc(hidden)]
    pub fn controlled(
        mut options: Options,
        (controller, profile): (Arc<dyn Controller>, &SharedProfile),
        output: impl Output + 'static,
        inbox: Inbox,
    ) -> Result<Self, Error> {
        options.controller = Some(controller);
        let source = Source::of_markup(about("blank"), String::new());
        let access = Access::new(&source.url, profile.0.clone(), &options);
        let page = Self::create((source, access), options, Box::new(output), None, inbox)?;
        let session = &page.driver.agent().session;
        profile.0.neighbours.join(session.cluster.clone(), session.remote.clone());
        Ok(page)
    }

    #[doc(hidden)]
    pub fn brake(&self) -> Brake {
        let neighbours = self.driver.realm().access().profile.neighbours.clone();
        Brake(self.driver.agent().session.cluster.clone(), neighbours)
    }

    /// Runs `steps` at once as a task of this name, in the document of a top-level navigable. They
    /// are dropped if there is no such window.
    #[doc(hidden)]
    pub fn act(&mut self, window: u64, name: &str, steps: impl FnOnce(&mut Hand)) {
        self.contain_panic(|page| {
            let mut scope = page.scope();
            let tag =
                scope.agent.tracer.names.borrow_mut().placeless(Name::Task(name.to_owned().into()));
            scope.events().tagged(tag).start_at_once(TaskSource::Automation);
            scope.run_task(|scope| {
                Hand(scope).in_frame(window, steps);
                scope.perform_a_microtask_checkpoint();
                after_task(scope);
            });
            drop(scope);
            page.driver.engine.follow_first_realm();
            page.follow_navigation();
        });
    }

    /// Blocks until a load, a message or a [wake](crate::Remote::wake) comes, or for this long.
    #[doc(hidden)]
    pub fn listen(&mut self, timeout: Option<Duration>) {
        self.contain_panic(|page| page.driver.listen(timeout));
    }

    /// Whether tasks are ready, and wait only for the frame that answers an input.
    #[doc(hidden)]
    pub fn has_held_tasks(&mut self) -> bool {
        let scope = self.scope();
        let now = scope.now();
        scope.events().has_held_tasks(now)
    }

    /// How long it is until the next timer, unless a worker has work in hand.
    #[doc(hidden)]
    pub fn time_to_next_timer(&mut self) -> Option<Duration> {
        let scope = self.scope();
        let due = scope.events().next_alarm()?;
        scope.agent.session.cluster.others_wake().is_none().then(|| due.saturating_sub(scope.now()))
    }

    #[doc(hidden)]
    pub fn has_finite_animation(&mut self) -> bool {
        let mut has_one = false;
        self.scope().for_each_realm(|scope| {
            has_one |= Rendering::of(scope).renderer.animations().outlook().finite
        });
        has_one
    }

    /// Whether a script of the driver's has given a promise that has yet to settle.
    #[doc(hidden)]
    pub fn is_awaited_by_driver(&mut self) -> bool {
        self.scope().agent.find_realm(has_replies_due).is_some()
    }

    /// It is another number whenever any of the documents has changed.
    #[doc(hidden)]
    pub fn version_of_documents(&mut self) -> u64 {
        let mut sum = 0u64;
        self.scope().for_each_realm(|scope| {
            sum = sum.wrapping_add(scope.dom().version_for(scope.document()))
        });
        sum
    }
}
