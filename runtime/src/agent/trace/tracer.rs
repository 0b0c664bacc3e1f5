//! Turns the loop's records into a watcher's events.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use jsloop_event_loop as events;
use jsloop_event_loop::{Activity, ActivityId, Observer, Owner, Record, TaskSource, Wait};
use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::costs::Costs;
use super::names::Names;
use super::reactions::Reactions;
use super::remarks::{self, History};
use crate::outside::clock::PageClock;
use crate::outside::cluster::ClusterMember;
use crate::outside::watch::{Event, Id, Item, Kind, Label, Lane, LongTask, Place, Watcher};

static NEXT_ID: AtomicU64 = AtomicU64::new(1);

fn new_id() -> Id {
    NEXT_ID.fetch_add(1, Ordering::Relaxed)
}

struct Waiting {
    id: Id,
    wait: Wait,
    was_queued: bool,
}

#[derive(Clone)]
struct Running {
    item: Item,
    start: Duration,
    /// How many functions were on the call stack then.
    outer_calls: usize,
    has_called: bool,
}

#[derive(Default)]
struct State {
    waiting: FxHashMap<ActivityId, Waiting>,
    stack: Vec<Running>,
    /// Whether the top of the stack is a microtask of whose start the watcher is yet to hear. A
    /// promise job tells what it is only once it is running.
    is_unannounced: bool,
    expected: Option<Id>,
    history: History,
    costs: Costs,
}

pub(crate) struct Tracer {
    pub(crate) names: RefCell<Names>,
    pub(super) watcher: Option<Arc<dyn Watcher>>,
    pub(super) reactions: RefCell<Reactions>,
    pub(super) calls: RefCell<Calls>,
    pub(crate) is_hidden: Cell<bool>,
    is_on: Cell<bool>,
    queue_name: fn(TaskSource) -> &'static str,
    cluster: ClusterMember,
    lane: Lane,
    /// What the views call each iframe and further window.
    windows: RefCell<FxHashMap<Owner, Arc<str>>>,
    clock: Rc<PageClock>,
    state: RefCell<State>,
}

/// Stands for a part of a task until it is [closed](Tracer::close).
#[must_use]
pub(crate) struct Span(bool);

impl Span {
    pub(crate) const NONE: Self = Self(false);
}

impl Tracer {
    pub(crate) fn new(
        names: Names,
        watcher: Option<Arc<dyn Watcher>>,
        (cluster, lane): (ClusterMember, Lane),
        clock: Rc<PageClock>,
        queue_name: fn(TaskSource) -> &'static str,
    ) -> Self {
        Self {
            names: RefCell::new(names),
            watcher,
            reactions: RefCell::default(),
            calls: RefCell::default(),
            is_hidden: Cell::new(false),
            is_on: Cell::new(false),
            queue_name,
            cluster,
            lane,
            windows: RefCell::default(),
            clock,
            state: RefCell::default(),
        }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.is_on.get()
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.watcher.is_some()
    }

    /// Whether a view is on, or is about to be.
    pub(crate) fn is_awake(&self) -> bool {
        self.watcher.as_ref().is_some_and(|it| it.is_awake())
    }

    /// Returns true the first time that the watcher is found awake.
    pub(super) fn switch_on(&self) -> bool {
        !self.is_on() && self.is_awake() && !self.is_on.replace(true)
    }

    pub(crate) fn tell(&self, event: Event<'_>) {
        let Some(watcher) = self.watcher.as_ref().filter(|_| !self.cluster.is_terminated()) else {
            return;
        };
        let mut state = self.state.borrow_mut();
        if std::mem::take(&mut state.is_unannounced)
            && let Some(Running { item, start, .. }) = state.stack.last()
        {
            watcher.tell(self.lane, self.clock.run_time(*start), Event::Started(item));
        }
        watcher.tell(self.lane, self.clock.run_time(self.clock.now()), event);
    }

    pub(crate) fn remark(&self, topic: &'static str, text: &str, place: Option<&Place>) {
        self.tell(Event::Remark { topic, text, place });
    }

    /// Lets the watcher pause the page, or slow it down.
    pub(crate) fn hold(&self) {
        if let Some(watcher) = self.watcher.as_ref().filter(|_| self.is_on()) {
            let time = self.clock.run_time(self.clock.now());
            self.clock.leave_out(self.clock.pulse.excuse(|| watcher.hold(self.lane, time)));
        }
    }

    pub(crate) fn longest_wait(&self) -> Option<Duration> {
        self.watcher.as_ref()?.longest_wait()
    }

    pub(crate) fn wants_picture(&self) -> bool {
        let time = self.clock.run_time(self.clock.now());
        self.is_on() && self.watcher.as_ref().is_some_and(|it| it.wants_picture(time))
    }

    pub(crate) fn name_window(&self, owner: Owner, name: Option<String>) {
        match name {
            Some(name) => self.windows.borrow_mut().insert(owner, name.into()),
            None => self.windows.borrow_mut().remove(&owner),
        };
    }

    fn window(&self, owner: Owner) -> Option<Arc<str>> {
        self.windows.borrow().get(&owner).cloned()
    }

    /// Names the promise job that has just started.
    pub(super) fn rename(&self, label: Arc<Label>) {
        let State { stack, is_unannounced, .. } = &mut *self.state.borrow_mut();
        if let Some(Running { item, .. }) = stack.last_mut().filter(|_| *is_unannounced) {
            item.label = label;
        }
    }

    /// Returns true for the first function that the running item calls.
    pub(super) fn note_first_call(&self) -> bool {
        self.state
            .borrow_mut()
            .stack
            .last_mut()
            .is_some_and(|it| !std::mem::replace(&mut it.has_called, true))
    }

    pub(super) fn name_callback(&self, name: &str) {
        let mut state = self.state.borrow_mut();
        let is_announced = !state.is_unannounced;
        // A function that is assigned to `onclick` gets that name, which tells nothing new.
        let own_words = name.strip_prefix("on").map(|event| format!("`{event}` listener"));
        let is_nameless = |it: &&mut Running| {
            it.item.kind != Kind::Script
                && it.item.label.callback.is_none()
                && own_words.as_ref() != Some(&it.item.label.name)
        };
        let Some(Running { item, .. }) = state.stack.last_mut().filter(is_nameless) else { return };
        item.label = self.names.borrow_mut().label_with_callback(&item.label, name);
        let item = item.clone();
        drop(state);
        is_announced.then(|| self.tell(Event::Renamed(&item)));
    }

    /// Called before whatever is running changes.
    pub(super) fn charge_time(&self) {
        let State { stack, costs, .. } = &mut *self.state.borrow_mut();
        if let Some(Running { item, outer_calls, .. }) = stack.last() {
            costs.charge(self.clock.now(), item, self.calls.borrow().running(*outer_calls));
        }
    }

    pub(super) fn open(&self, kind: Kind, label: Arc<Label>, owner: Owner) -> Span {
        self.start(Item { id: new_id(), kind, source: "", label, window: self.window(owner) });
        Span(true)
    }

    pub(crate) fn close(&self, span: Span) {
        if span.0 {
            self.finish();
        }
    }

    fn start(&self, item: Item) {
        self.charge_time();
        let is_microtask = item.kind == Kind::Microtask;
        if !is_microtask {
            self.tell(Event::Started(&item));
        }
        self.calls.borrow_mut().forget_exit();
        let (mut state, start) = (self.state.borrow_mut(), self.clock.now());
        if item.kind.is_task() {
            state.costs.begin(start);
        }
        let outer_calls = self.calls.borrow().len();
        state.stack.push(Running { item, start, outer_calls, has_called: false });
        state.is_unannounced = is_microtask;
    }

    fn finish(&self) {
        let Some(Running { item, start, outer_calls, .. }) =
            self.state.borrow().stack.last().cloned()
        else {
            return;
        };
        self.leave_all_but(outer_calls);
        self.charge_time();
        match item.kind {
            Kind::Microtask => self.reactions.borrow_mut().running = None,
            kind if kind.is_task() => self.tell_if_long(&item),
            _ => {}
        }
        self.tell(Event::Finished(&item));
        let mut state = self.state.borrow_mut();
        state.stack.pop();
        state.history.note(&item, start, self.clock.now());
    }

    fn tell_if_long(&self, task: &Item) {
        let long =
            self.state.borrow_mut().costs.end(self.clock.now(), task, self.clock.is_virtual());
        if let Some(long) = long {
            self.tell(Event::WasLong(&LongTask { start: self.clock.run_time(long.start), ..long }));
        }
    }

    fn item(&self, id: Id, activity: Activity) -> Item {
        let (kind, source) = match activity.kind {
            events::Kind::Task(source @ TaskSource::Rendering) => (Kind::Frame, source.name()),
            events::Kind::Task(source @ TaskSource::Idle) => (Kind::IdleCallback, source.name()),
            events::Kind::Task(source) => (Kind::Task, self.queue_name(source)),
            events::Kind::Tick => (Kind::Tick, ""),
            events::Kind::Microtask => (Kind::Microtask, ""),
            events::Kind::FrameCallback => (Kind::FrameCallback, ""),
        };
        let label = self.names.borrow().label(activity.tag);
        Item { id, kind, source, label, window: self.window(activity.owner) }
    }

    fn queue_name(&self, source: TaskSource) -> &'static str {
        (self.queue_name)(source)
    }

    /// Tells of a message as it leaves. Whichever agent gets it is to [`expect`](Self::expect) the id.
    pub(crate) fn send(&self, label: Arc<Label>) -> Option<Id> {
        let source = self.queue_name(TaskSource::PostedMessage);
        let item = self.is_on().then(|| Item {
            id: new_id(),
            kind: Kind::Task,
            source,
            label,
            window: None,
        })?;
        let cause = self.state.borrow().stack.last().map(|it| it.item.id);
        self.tell(Event::Scheduled { item: &item, cause, wait: Wait::Io });
        Some(item.id)
    }

    /// The next task to be scheduled is for this message.
    pub(crate) fn expect(&self, id: Option<Id>) {
        self.state.borrow_mut().expected = id.filter(|_| self.is_on());
    }

    pub(super) fn scheduled(&self, activity: Activity, wait: Wait) {
        let expected = self.state.borrow_mut().expected.take();
        if let Some(id) = expected {
            let waiting = Waiting { id, wait: Wait::Io, was_queued: false };
            self.state.borrow_mut().waiting.insert(activity.id, waiting);
            if wait == Wait::Turn {
                self.tell(Event::Queued { id, source: self.queue_name(TaskSource::PostedMessage) });
            }
            return;
        }
        let item = self.item(new_id(), activity);
        let cause = {
            let mut state = self.state.borrow_mut();
            state.waiting.insert(activity.id, Waiting { id: item.id, wait, was_queued: false });
            // What the user does has no cause in the page, even when it comes from a file.
            let is_input = activity.kind == events::Kind::Task(TaskSource::UserInteraction);
            state.stack.last().map(|it| it.item.id).filter(|_| !is_input)
        };
        let told = match wait {
            Wait::Time { due, is_clamped } => {
                Wait::Time { due: self.clock.run_time(due), is_clamped }
            }
            wait => wait,
        };
        self.tell(Event::Scheduled { item: &item, cause, wait: told });
        if let Wait::Time { is_clamped: true, .. } = wait {
            let text = format!("clamped: {} {}", remarks::CLAMPED, item.label);
            self.remark("clamped timers", &text, item.label.place.as_ref());
        }
    }

    fn started(&self, activity: Activity) {
        let waiting = self.state.borrow_mut().waiting.remove(&activity.id);
        let item = self.item(waiting.as_ref().map_or_else(new_id, |it| it.id), activity);
        let label = item.label.clone();
        self.start(item);
        match waiting {
            Some(Waiting { wait: Wait::Time { due, .. }, .. })
                if activity.kind == events::Kind::Task(TaskSource::Timer) =>
            {
                let (now, hidden) = (self.clock.now(), self.is_hidden.get());
                let text = self.state.borrow().history.lateness(due, now, hidden);
                text.iter().for_each(|it| self.remark("late timers", it, label.place.as_ref()));
            }
            Some(Waiting { wait: Wait::IdlePeriod, was_queued: true, .. }) => {
                self.remark("idle timeouts", remarks::IDLE_TIMEOUT, label.place.as_ref());
            }
            _ => {}
        }
    }
}

pub(super) struct Recorder(pub(super) Rc<Tracer>);

impl Observer for Recorder {
    fn observe(&mut self, record: Record) {
        let tracer = &*self.0;
        match record {
            Record::Scheduled(activity, wait) => tracer.scheduled(activity, wait),
            Record::Queued(id, source) => {
                let id = tracer.state.borrow_mut().waiting.get_mut(&id).map(|waiting| {
                    waiting.was_queued = true;
                    waiting.id
                });
                id.into_iter().for_each(|id| {
                    tracer.tell(Event::Queued { id, source: tracer.queue_name(source) })
                });
            }
            Record::Cancelled(id) => {
                let waiting = tracer.state.borrow_mut().waiting.remove(&id);
                waiting.into_iter().for_each(|it| tracer.tell(Event::Cancelled(it.id)));
            }
            Record::Thread { id, is_waiting } => {
                let id = tracer.state.borrow().waiting.get(&id).map(|it| it.id);
                id.into_iter().for_each(|id| tracer.tell(Event::Thread { id, is_waiting }));
            }
            Record::Started(activity) => tracer.started(activity),
            Record::Finished(_) => tracer.finish(),
            Record::IdlePeriod { deadline } => {
                tracer.tell(Event::IdlePeriod { deadline: tracer.clock.run_time(deadline) });
            }
            Record::DroppedFrames(count, due) => {
                let now = tracer.clock.now();
                let text = tracer.state.borrow().history.dropped_frames(count, due, now);
                tracer.remark("runs of dropped frames", &text, None);
            }
        }
    }
}
