//! Page time, real or virtual.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::cluster::Rest;
use super::options::{Clock, Injected, Options};
use super::schedule::Distortion;
use super::session::Session;
use super::watchdog::Pulse;

/// The grain of `performance.now()`, and what one reading costs on the virtual clock, so that a
/// busy-wait ends.
const TICK: Duration = Duration::from_micros(5);

/// What a task costs on the virtual clock, so that a chain of tasks cannot hold off a timer.
const TASK_COST: Duration = Duration::from_micros(20);

/// A busy-wait lets other agents catch up each time that it has taken this long.
const TIME_SLICE: Duration = Duration::from_micros(500);

/// It changes a time that is given in whole milliseconds.
const NUDGE: Duration = Duration::from_micros(1370);
const NUDGE_OF_DATE: Duration = Duration::from_secs(3661);
const STRETCH: u32 = 100;

/// 2025-01-01T00:00:00Z.
const VIRTUAL_DATE: Duration = Duration::from_secs(1_735_689_600);

pub(crate) struct PageClock {
    /// The time since the start; `None` on the virtual clock.
    real: Option<Box<dyn Fn() -> Duration>>,
    virtual_now: Cell<Duration>,
    last_read: Cell<Duration>,
    last_rest: Cell<Duration>,
    distortion: Option<Distortion>,
    /// How many tasks have read the clock, and whether the running one has.
    readers: Cell<(u32, bool)>,
    session: Rc<Session>,
    /// Real time that is spent within a task.
    pub(crate) pulse: Arc<Pulse>,
    /// Real time for which a watcher has held the page.
    left_out: Cell<Duration>,
    head_start: Cell<Duration>,
    /// The page time of documents that a reload has replaced.
    pub(crate) time_before: Duration,
    /// Milliseconds from the Unix epoch to page time zero.
    pub(crate) time_origin: f64,
}

fn stopwatch(options: &Options) -> Box<dyn Fn() -> Duration> {
    let Some(Injected(read)) = options.time_source.clone() else {
        let origin = Instant::now();
        return Box::new(move || origin.elapsed());
    };
    let origin = read();
    Box::new(move || read().saturating_sub(origin))
}

pub(super) fn starting_date(options: &Options) -> SystemTime {
    options.date.unwrap_or_else(|| match options.clock {
        Clock::Real => SystemTime::now(),
        Clock::Virtual => UNIX_EPOCH + VIRTUAL_DATE,
    })
}

impl PageClock {
    pub(crate) fn new(options: &Options, time_before: Duration, session: Rc<Session>) -> Self {
        let real = (options.clock == Clock::Real).then(|| stopwatch(options));
        let distortion = options.schedule.as_ref().and_then(|it| it.rules.distortion);
        let nudge = NUDGE_OF_DATE * u32::from(distortion == Some(Distortion::Nudged));
        let time_origin = match (starting_date(options) + nudge).duration_since(UNIX_EPOCH) {
            Ok(after) => milliseconds(after),
            Err(before) => -milliseconds(before.duration()),
        };
        Self {
            real,
            virtual_now: Cell::default(),
            last_read: Cell::default(),
            last_rest: Cell::default(),
            distortion,
            readers: Cell::default(),
            session,
            pulse: Arc::default(),
            left_out: Cell::default(),
            head_start: Cell::default(),
            time_before,
            time_origin,
        }
    }

    pub(crate) fn date_at(&self, time: Duration) -> SystemTime {
        let origin = Duration::from_secs_f64(self.time_origin.abs() / 1000.0);
        let origin = if self.time_origin < 0.0 { UNIX_EPOCH - origin } else { UNIX_EPOCH + origin };
        origin + time
    }

    pub(crate) fn is_virtual(&self) -> bool {
        self.real.is_none()
    }

    /// For the host, whose looks are free.
    pub(crate) fn now(&self) -> Duration {
        self.real.as_ref().map_or(self.virtual_now.get(), |read| {
            (read() + self.head_start.get()).saturating_sub(self.left_out.get())
        })
    }

    /// A time of this document's, counted from the start of the run.
    pub(crate) fn run_time(&self, time: Duration) -> Duration {
        self.time_before.saturating_add(time)
    }

    /// For a clock that has just been made, and is not to begin at zero.
    pub(crate) fn begin_at(&self, time: Duration) {
        self.head_start.set(time);
        self.virtual_now.update(|now| now + time);
    }

    pub(crate) fn leave_out(&self, time: Duration) {
        self.left_out.update(|it| it + time);
    }

    /// For script.
    pub(crate) fn read(&self) -> Duration {
        self.tick();
        self.last_read.set(self.now());
        self.readers.update(|(count, has_read)| (count.wrapping_add(u32::from(!has_read)), true));
        self.shown(self.last_read.get())
    }

    /// A time as script is told it.
    pub(crate) fn shown(&self, time: Duration) -> Duration {
        match self.distortion {
            None => time,
            Some(Distortion::Nudged) => time + NUDGE * self.readers.get().0,
            Some(Distortion::Stretched) => time.saturating_mul(STRETCH),
        }
    }

    /// Called as a task ends. Returns whether it has read the clock.
    pub(crate) fn end_task(&self) -> bool {
        self.readers.replace((self.readers.get().0, false)).1
    }

    pub(crate) fn tick(&self) {
        self.virtual_now.update(|now| now + TICK);
        if self.is_shared() && self.now() >= self.last_rest.get() + TIME_SLICE {
            self.rest(Rest::InTask(self.run_time(self.now())));
        }
    }

    /// Whether this is a virtual clock that must keep step with others.
    pub(crate) fn is_shared(&self) -> bool {
        self.is_virtual() && self.session.cluster.has_company()
    }

    /// Returns false if every agent is idle.
    pub(crate) fn rest(&self, rest: Rest) -> bool {
        let wake = self
            .pulse
            .excuse(|| self.session.cluster.rest(rest, &|| self.session.print_workers_lines()));
        let time = wake.unwrap_or_default().saturating_sub(self.time_before);
        self.virtual_now.update(|now| now.max(time));
        self.last_rest.set(self.now());
        wake.is_some()
    }

    /// The latest time that script has seen. Boa is slower than a browser's engine, so a choice
    /// of order goes by this: only time that the page can prove to have passed may change it.
    pub(crate) fn last_read(&self) -> Duration {
        self.last_read.get()
    }

    pub(crate) fn charge_for_task(&self) {
        self.virtual_now.update(|now| now + TASK_COST);
    }

    /// For a wait within a task, which no message cuts short.
    pub(crate) fn spend_until(&self, time: Duration) {
        self.virtual_now.update(|now| now.max(time));
        if self.is_shared() {
            self.rest(Rest::InTask(self.run_time(self.now())));
        }
    }

    /// Stops short if a message from another agent arrives first.
    pub(crate) fn jump_to(&self, time: Duration) {
        if self.is_shared() {
            self.rest(Rest::Until(self.run_time(time)));
        } else {
            self.virtual_now.update(|now| now.max(time));
        }
    }
}

/// <https://w3c.github.io/hr-time/#dfn-coarsen-time>
pub(crate) fn milliseconds(time: Duration) -> f64 {
    (time.as_micros() / TICK.as_micros() * TICK.as_micros()) as f64 / 1000.0
}
