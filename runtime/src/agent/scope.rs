//! The handle through which all code reaches the engine, the agent and the current realm.

use std::cell::{Ref, RefMut};
use std::rc::Rc;
use std::time::Duration;

use boa_engine::Context;
use boa_engine::realm::Realm as EngineRealm;
use jsloop_dom::{Dom, NodeId};
use jsloop_engine::{OuterRoot, realm_of_running_script, use_own_root};
use jsloop_event_loop::{ActivityId, EventLoop, TaskSource};

use super::current_realm::CurrentRealm;
use super::realm::{Counterpart, Realm, release_closed_realms};
use super::steering::{note_end_of_task, note_printing};
use super::trace::Name;
use super::{Agent, Work};
use crate::outside::control::{News, Seat};
use crate::outside::output::Level;
use crate::outside::watch::Place;

/// Whatever can run script takes `&mut Scope`, and every borrow of state goes through `&Scope`. So
/// the compiler refuses a borrow that is held across a call into script.
pub(crate) struct Scope<'a> {
    pub(crate) js: &'a mut Context,
    pub(crate) agent: Rc<Agent>,
    /// The same as the engine's current realm.
    pub(crate) realm: CurrentRealm,
    /// Objects that are made under another realm's root would keep the two alive together.
    outer_root: Option<OuterRoot>,
}

impl Drop for Scope<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(root) = self.outer_root.take() {
            root.restore(self.js);
        }
    }
}

impl<'a> Scope<'a> {
    pub(crate) fn new(js: &'a mut Context) -> Self {
        let parts = Realm::current(js);
        Self::from_parts(js, parts)
    }

    /// For a native function, within which the engine's current realm is the one that made it.
    #[inline]
    pub(crate) fn within(js: &'a mut Context, own: &Counterpart) -> Self {
        Self::from_parts(js, own.parts())
    }

    #[inline]
    fn from_parts(js: &'a mut Context, (agent, realm): (Rc<Agent>, Rc<Realm>)) -> Self {
        if realm.is_closed() {
            agent.note_use_of_closed(&realm);
        }
        let outer_root = agent.has_several_realms().then(|| use_own_root(js));
        Self { js, agent, realm: CurrentRealm::new(realm), outer_root }
    }

    /// The current realm's `T`, which is made at first use.
    pub(crate) fn state<T: Default + 'static>(&self) -> RefMut<'_, T> {
        self.realm.slots.get()
    }

    /// The `T` that all the agent's realms share.
    pub(crate) fn shared<T: Default + 'static>(&self) -> RefMut<'_, T> {
        self.agent.slots.get()
    }

    /// Makes another realm the current one, unless it has closed.
    pub(crate) fn enter(&mut self, realm: Rc<Realm>) {
        if let Some(engine_realm) = realm.engine_realm() {
            self.switch_to(engine_realm, realm);
        }
    }

    fn switch_to(&mut self, engine_realm: EngineRealm, realm: Rc<Realm>) {
        self.js.enter_realm(engine_realm);
        self.realm = CurrentRealm::new(realm);
        let replaced = use_own_root(self.js);
        self.outer_root.get_or_insert(replaced);
    }

    /// Runs `steps` with that realm as the current one. With none, they run in this one.
    pub(crate) fn in_realm<T>(
        &mut self,
        realm: Option<Rc<Realm>>,
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(realm) = realm else { return steps(self) };
        let (engine_realm, own) = (self.js.realm().clone(), self.realm.clone());
        self.enter(realm);
        let result = steps(self);
        self.switch_to(engine_realm, own);
        result
    }

    /// Runs `steps` in the realm of the document around an iframe. The engine stays where it is, so
    /// they must have nothing to do with script's objects.
    pub(crate) fn in_parent_realm<T>(&self, steps: impl FnOnce(&Self) -> T) -> Option<T> {
        self.realm.with_parent(|| steps(self))
    }

    /// The realm of the script that is calling, if that is another. Script gets hold of no function
    /// of another origin, so one that seems to be calling is only further down the stack.
    ///
    /// <https://html.spec.whatwg.org/multipage/webappapis.html#incumbent-settings-object>
    pub(crate) fn incumbent_realm(&self) -> Option<Rc<Realm>> {
        let caller = realm_of_running_script(self.js)?;
        self.other_realm(|realm| realm.is(&caller))
            .filter(|realm| realm.access().origin == self.realm.access().origin)
    }

    /// A time of the agent's, as the current realm's clock has it.
    pub(crate) fn own_time(&self, time: Duration) -> Duration {
        time.saturating_sub(self.realm.time_origin)
    }

    /// In the order in which they were opened.
    pub(crate) fn for_each_realm(&mut self, mut steps: impl FnMut(&mut Self)) {
        if !self.agent.has_several_realms() {
            return steps(self);
        }
        let realms = self.agent.realms.borrow().clone();
        for realm in realms.into_iter().filter(|realm| !realm.is_closed()) {
            self.in_realm(Some(realm), &mut steps);
        }
    }

    /// An open realm that passes the test, unless the current one does.
    pub(crate) fn other_realm(&self, test: impl Fn(&Realm) -> bool) -> Option<Rc<Realm>> {
        (!test(&self.realm)).then(|| self.agent.find_realm(test))?
    }

    /// The realm of the node's document, if that is another window's.
    pub(crate) fn realm_of_node(&self, node: NodeId) -> Option<Rc<Realm>> {
        let document = Some(self.agent.has_several_realms().then(|| self.dom()[node].document)?);
        self.other_realm(|realm| realm.document() == document)
    }

    /// Runs `steps` where the node's layout, sheets and other state are kept.
    pub(crate) fn in_realm_of<T>(&mut self, node: NodeId, steps: impl FnOnce(&mut Self) -> T) -> T {
        self.in_realm(self.realm_of_node(node), steps)
    }

    /// The realm that the running task or microtask was scheduled in, if that is another.
    pub(super) fn realm_of_activity(&self) -> Option<Rc<Realm>> {
        let owner = self.events().current()?.owner;
        self.other_realm(|realm| realm.owner == owner)
    }

    /// # Panics
    ///
    /// Unless the realm is a window's.
    pub(crate) fn document(&self) -> NodeId {
        self.realm.document().expect("only a window exposes the APIs that need a document")
    }

    pub(crate) fn now(&self) -> Duration {
        self.agent.clock.now()
    }

    /// Runs the steps of the task that the loop has started, and finishes it.
    pub(crate) fn run_task(&mut self, steps: impl FnOnce(&mut Self)) {
        let label =
            self.events().current().map(|it| self.agent.tracer.names.borrow().label(it.tag));
        self.agent.clock.pulse.set_task(label);
        self.agent.task_started.set(self.now());
        self.in_realm(self.realm_of_activity(), steps);
        note_end_of_task(self);
        release_closed_realms(self);
        self.agent.clock.pulse.set_task(None);
        self.agent.clock.charge_for_task();
        self.events().finish();
    }

    /// For steps that the loop knows nothing of, and that the watchdog should time all the same.
    pub(crate) fn outside_tasks<T>(
        &mut self,
        name: &'static str,
        steps: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let tag = self.agent.tracer.names.borrow_mut().placeless(name.into());
        self.agent.clock.pulse.set_task(Some(self.agent.tracer.names.borrow().label(tag)));
        let result = steps(self);
        self.agent.clock.pulse.set_task(None);
        result
    }

    /// What is scheduled through this belongs to the current realm.
    pub(crate) fn events(&self) -> RefMut<'_, EventLoop<Work>> {
        let mut events = self.agent.events.borrow_mut();
        events.owned_by(self.realm.owner);
        events
    }

    /// For a task that has no place in the page's script.
    pub(crate) fn queue_placeless_task(
        &self,
        name: &'static str,
        source: TaskSource,
        task: impl FnOnce(&mut Scope) + 'static,
    ) {
        let tag = self.agent.tracer.names.borrow_mut().placeless(name.into());
        self.events().tagged(tag).queue_task(self.now(), source, Box::new(task));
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
        self.agent.dom.borrow()
    }

    /// For changes that nothing watches, such as creating a text node. Otherwise use `mutate`.
    pub(crate) fn dom_mut(&self) -> RefMut<'_, Dom> {
        self.agent.dom.borrow_mut()
    }

    pub(crate) fn print(&self, level: Level, text: &str) {
        self.print_at(None, level, text);
    }

    /// With no place, the views take that of the running script.
    pub(crate) fn print_at(&self, place: Option<Place>, level: Level, text: &str) {
        if !self.agent.is_halted() {
            self.agent.session.print_workers_lines();
            note_printing(self);
            self.trace_line(place, level, text);
            self.agent
                .clock
                .pulse
                .excuse(|| self.agent.session.output.borrow_mut().print(level, text));
        }
    }

    /// As [`print`](Self::print), for what has its own line breaks and need not be text.
    pub(crate) fn write_bytes(&self, level: Level, bytes: &[u8]) {
        if !self.agent.is_halted() {
            note_printing(self);
            let line = bytes.strip_suffix(b"\n").unwrap_or(bytes);
            self.trace_line(None, level, &String::from_utf8_lossy(line));
            self.agent
                .clock
                .pulse
                .excuse(|| self.agent.session.output.borrow_mut().write_bytes(level, bytes));
        }
    }

    /// A worker has the page's.
    pub(crate) fn seat(&self) -> Seat {
        self.realm.slots.find().map(|seat| *seat).unwrap_or_default()
    }

    pub(crate) fn is_controlled(&self) -> bool {
        self.agent.options.controller.is_some()
    }

    /// It costs nothing unless the page has a driver.
    pub(crate) fn tell_controller(&self, news: impl FnOnce() -> News) {
        if let Some(controller) = &self.agent.options.controller {
            controller.tell(self.seat(), news());
        }
    }

    pub(crate) fn stop(&self, reason: &str) {
        if !self.agent.is_stopped.replace(true) {
            self.agent.is_halted.set(true);
            self.agent.session.output.borrow_mut().print(Level::Notice, reason);
        }
    }

    pub(crate) fn note_once(&self, text: &str) {
        if self.agent.session.noted.borrow_mut().insert(text.into()) {
            self.tell_controller(|| News::Lack(text.into()));
            self.print(Level::Notice, text);
        }
    }

    /// For something that the page asked for, and goes on without.
    pub(crate) fn note_lack(&self, what: &str) {
        self.note_once(&format!("the page asked for {what}, which jsloop lacks"));
    }
}
