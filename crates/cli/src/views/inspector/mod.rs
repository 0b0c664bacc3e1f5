//! The live inspector: what the loop holds now, and the means to pause, step and slow it.
//!
//! ```text
//!  page thread ── tell, hold ──> Inspector <── snapshot, command ── the panel's page
//! ```

mod model;
pub mod panel;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jsloop::Remote;
use jsloop::watch::{Event, Kind, Lane};
use serde_json::{Value, json};

use self::model::Model;
use crate::locking::lock;

/// In slow motion, a wait is cut into pieces that each take about this much real time.
const SLOW_MOTION_GRAIN: Duration = Duration::from_millis(20);
/// A sleep is no good for less, so less is carried over.
const SHORTEST_HOLD: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Resume,
    Pause,
    TogglePause,
    StepCall,
    StepMicrotask,
    StepTask,
    StepFrame,
    /// Page time to real time.
    Speed(f64),
}

struct State {
    model: Model,
    /// The last of the commands that start or stop the page.
    mode: Command,
    speed: f64,
    /// For each lane, the page time up to which it has been slowed.
    slowed_until: BTreeMap<Lane, Duration>,
    is_in_unheard_input: bool,
    has_changed: bool,
}

pub struct Inspector {
    state: Mutex<State>,
    commanded: Condvar,
    is_awake: AtomicBool,
    /// Any other pause waits for the script to end.
    steps_into_calls: AtomicBool,
    page: Remote,
}

impl Inspector {
    pub fn new(page: Remote) -> Self {
        let state = State {
            model: Model::default(),
            mode: Command::Resume,
            speed: 1.0,
            slowed_until: BTreeMap::new(),
            is_in_unheard_input: false,
            has_changed: true,
        };
        Self {
            state: Mutex::new(state),
            commanded: Condvar::new(),
            is_awake: AtomicBool::new(false),
            steps_into_calls: AtomicBool::new(false),
            page,
        }
    }

    pub(super) fn is_awake(&self) -> bool {
        self.is_awake.load(Ordering::Relaxed)
    }

    pub(super) fn steps_into_calls(&self) -> bool {
        self.steps_into_calls.load(Ordering::Relaxed)
    }

    /// Whether the page is paused, stepped or slowed.
    pub(super) fn is_holding(&self) -> bool {
        let state = lock(&self.state);
        state.mode != Command::Resume || state.speed != 1.0
    }

    /// Any command wakes the inspector for good.
    pub fn command(&self, command: Command) {
        let mut state = lock(&self.state);
        match command {
            Command::Speed(speed) => (state.speed, state.slowed_until) = (speed, BTreeMap::new()),
            Command::TogglePause if state.mode == Command::Pause => state.mode = Command::Resume,
            Command::TogglePause => state.mode = Command::Pause,
            mode => state.mode = mode,
        }
        state.has_changed = true;
        self.is_awake.store(true, Ordering::Relaxed);
        self.steps_into_calls.store(command == Command::StepCall, Ordering::Relaxed);
        self.commanded.notify_all();
        self.page.wake();
    }

    pub(super) fn tell(&self, lane: Lane, time: Duration, event: Event<'_>) {
        let mut state = lock(&self.state);
        state.model.tell(lane, time, event);
        state.has_changed = true;
        // Reaching for the panel makes input, and that is no step unless the page listens.
        if let (0, Event::Started(item)) = (lane, event) {
            state.is_in_unheard_input = item.source == "user interaction";
        }
        let has_stepped = match (state.mode, event) {
            _ if lane != 0 || state.is_in_unheard_input => false,
            (Command::StepCall, Event::Called { .. } | Event::Returned(_)) => true,
            (Command::StepMicrotask, Event::Started(_)) => true,
            (Command::StepTask, Event::Finished(item)) => item.kind.is_task(),
            (Command::StepFrame, Event::Finished(item)) => item.kind == Kind::Frame,
            _ => false,
        };
        if has_stepped {
            state.mode = Command::Pause;
        }
    }

    pub(super) fn hold(&self, lane: Lane, time: Duration) -> Duration {
        let mut state = lock(&self.state);
        if state.mode != Command::Pause && state.speed == 1.0 {
            return Duration::ZERO;
        }
        let (start, speed) = (Instant::now(), state.speed);
        let since = *state.slowed_until.entry(lane).or_insert(time);
        let owed = time.saturating_sub(since).mul_f64(speed.recip() - 1.0);
        state.model.time = state.model.time.max(time);
        state.has_changed = true;
        if owed >= SHORTEST_HOLD {
            state.slowed_until.insert(lane, time);
            let waited = self.commanded.wait_timeout_while(state, owed, |it| it.speed == speed);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
        drop(self.commanded.wait_while(state, |it| it.mode == Command::Pause));
        start.elapsed()
    }

    pub(super) fn longest_wait(&self) -> Option<Duration> {
        let speed = lock(&self.state).speed;
        (speed < 1.0).then(|| SLOW_MOTION_GRAIN.mul_f64(speed))
    }

    /// Null if nothing has changed since the last.
    fn snapshot(&self) -> Value {
        let mut state = lock(&self.state);
        if !std::mem::take(&mut state.has_changed) {
            return Value::Null;
        }
        let mut snapshot = state.model.snapshot();
        (snapshot["isPaused"], snapshot["speed"]) =
            (json!(state.mode == Command::Pause), json!(state.speed));
        snapshot
    }
}
