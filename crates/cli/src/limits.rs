//! Stops a page that takes too long over one task, or too much memory.

use std::io::{IsTerminal, stderr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use jsloop::Options;
use jsloop::watch::Label;
use jsloop::watchdog::Watchdog;

use crate::allocator;
use crate::arguments::Setting;
use crate::ending::abandon;
use crate::status::Status;
use crate::terminal::notice;

const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// After this long in one task, someone who waits is told that the page has not hung the command.
const PATIENCE: Duration = Duration::from_secs(3);

static IS_BUSY: AtomicBool = AtomicBool::new(false);
static IS_STUCK: AtomicBool = AtomicBool::new(false);

pub fn is_stuck() -> bool {
    IS_STUCK.load(Ordering::Relaxed)
}

/// What a window's title is to end with.
pub fn state_in_title() -> &'static str {
    match (is_stuck(), IS_BUSY.load(Ordering::Relaxed)) {
        (true, _) => " (stuck)",
        (false, true) => " (busy)",
        (false, false) => "",
    }
}

/// Each check gives its reason as the end of a sentence.
#[derive(Clone, Copy)]
pub struct Limits {
    timeout: Option<Duration>,
    /// In MiB, or 0 for no limit.
    most_memory: usize,
}

fn culprit(watchdog: &Watchdog) -> String {
    watchdog.look(Duration::ZERO).map(|it| format!(", in {}", it.1)).unwrap_or_default()
}

impl Limits {
    /// From now on, a thread that crashes waits to be found.
    pub fn new(setting: &Setting) -> Self {
        #[cfg(unix)]
        crate::faults::catch();
        Self {
            timeout: Some(setting.script_timeout).filter(|it| !it.is_zero()),
            most_memory: setting.memory_limit,
        }
    }

    /// The time between looks. Counting those, and not the clock, overlooks a time in which the
    /// process was suspended.
    pub fn step(&self) -> Duration {
        self.timeout.map_or(LONGEST_BETWEEN_LOOKS, |it| {
            (it / 4).clamp(Duration::from_millis(1), LONGEST_BETWEEN_LOOKS)
        })
    }

    pub fn crash(watchdog: &Watchdog) -> Option<String> {
        #[cfg(unix)]
        if crate::faults::has_faulted() {
            let culprit = culprit(watchdog);
            return Some(format!(
                "the engine crashed{culprit}, most likely from endless recursion within a built-in"
            ));
        }
        None
    }

    pub fn excess_of_memory(&self, watchdog: &Watchdog) -> Option<String> {
        // The allocator has said so itself, and nothing more can be done without memory.
        if allocator::was_refused() {
            abandon(Status::Stopped);
        }
        let most = self.most_memory;
        let is_over = most > 0
            && memory_stats::memory_stats().is_some_and(|it| it.physical_mem >> 20 >= most);
        is_over.then(|| {
            format!(
                "it took over {most} MiB of memory{} (--memory-limit raises that)",
                culprit(watchdog)
            )
        })
    }

    fn still_running(&self, task: &Label) -> String {
        let limit =
            self.timeout.map(|it| format!(", and the limit is {}", humantime::format_duration(it)));
        format!("{task} is still running; Ctrl-C stops it{}", limit.unwrap_or_default())
    }

    pub fn excess_of_time(&self, age: Duration, task: &Label) -> Option<String> {
        let limit = humantime::format_duration(self.timeout.filter(|it| age > *it)?);
        Some(format!(
            "{task}, with its microtasks, has run for over {limit} (--script-timeout raises that)"
        ))
    }
}

/// Watches the pages that are made with these options. A window stays open if the page is stuck, and
/// is told whenever [`state_in_title`] changes.
pub fn enforce(
    setting: &Setting,
    options: &mut Options,
    tell_window: Option<Box<dyn Fn() + Send>>,
) {
    let (limits, watchdog) = (Limits::new(setting), Arc::new(Watchdog::default()));
    options.watchdog = Some(watchdog.clone());
    thread::spawn(move || {
        let mut is_patient = stderr().is_terminal();
        loop {
            thread::sleep(limits.step());
            if let Some(reason) =
                Limits::crash(&watchdog).or_else(|| limits.excess_of_memory(&watchdog))
            {
                notice(&format!("the page was stopped: {reason}"));
                abandon(Status::Stopped);
            }
            let running = watchdog.look(limits.step());
            let slow = running.as_ref().filter(|it| it.0 > PATIENCE);
            if let Some((_, task)) = slow.filter(|_| is_patient) {
                notice(&limits.still_running(task));
                is_patient = false;
            }
            if IS_BUSY.swap(slow.is_some(), Ordering::Relaxed) != slow.is_some() {
                tell_window.iter().for_each(|tell| tell());
            }
            check_time(
                running.and_then(|(age, task)| limits.excess_of_time(age, &task)),
                tell_window.as_deref(),
            );
        }
    });
}

fn check_time(stuck: Option<String>, tell_window: Option<&(dyn Fn() + Send)>) {
    if IS_STUCK.swap(stuck.is_some(), Ordering::Relaxed) == stuck.is_some() {
        return;
    }
    if let Some(reason) = stuck {
        let verdict = if tell_window.is_some() { "is stuck" } else { "was stopped" };
        notice(&format!("the page {verdict}: {reason}"));
    }
    tell_window.map_or_else(|| abandon(Status::Stopped), |tell| tell());
}
