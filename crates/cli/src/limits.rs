//! Stops a page that takes too long over one task, or too much memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use jsloop::Options;
use jsloop::watchdog::Watchdog;

use crate::allocator;
use crate::arguments::Setting;
use crate::ending::abandon;
use crate::status::Status;
use crate::terminal::notice;

const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_millis(100);

static IS_STUCK: AtomicBool = AtomicBool::new(false);

pub fn is_stuck() -> bool {
    IS_STUCK.load(Ordering::Relaxed)
}

/// Watches the pages that are made with these options. A window stays open if the page is stuck, and
/// is told whenever [`is_stuck`] changes.
pub fn enforce(
    setting: &Setting,
    options: &mut Options,
    tell_window: Option<Box<dyn Fn() + Send>>,
) {
    let watchdog = Arc::new(Watchdog::default());
    options.watchdog = Some(watchdog.clone());
    let (timeout, most_memory) =
        (Some(setting.script_timeout).filter(|it| !it.is_zero()), setting.memory_limit);
    let step = timeout.map_or(LONGEST_BETWEEN_LOOKS, |it| {
        (it / 4).clamp(Duration::from_millis(1), LONGEST_BETWEEN_LOOKS)
    });
    #[cfg(unix)]
    crate::faults::catch();
    thread::spawn(move || {
        loop {
            thread::sleep(step);
            #[cfg(unix)]
            check_for_faults(&watchdog);
            check_memory(&watchdog, most_memory);
            if let Some(limit) = timeout {
                check_time(&watchdog, limit, step, tell_window.as_deref());
            }
        }
    });
}

fn culprit(watchdog: &Watchdog) -> String {
    watchdog.look(Duration::ZERO).map(|it| format!(", in {}", it.1)).unwrap_or_default()
}

#[cfg(unix)]
fn check_for_faults(watchdog: &Watchdog) {
    if crate::faults::has_faulted() {
        notice(&format!(
            "the page was stopped: the engine crashed{}, most likely from endless recursion within a built-in",
            culprit(watchdog)
        ));
        abandon(Status::Stopped);
    }
}

fn check_memory(watchdog: &Watchdog, most: usize) {
    if allocator::was_refused() {
        abandon(Status::Stopped);
    }
    if most > 0 && memory_stats::memory_stats().is_some_and(|it| it.physical_mem >> 20 >= most) {
        notice(&format!(
            "the page was stopped: it took over {most} MiB of memory{} (--memory-limit raises that)",
            culprit(watchdog)
        ));
        abandon(Status::Stopped);
    }
}

/// Counting steps, not the clock, overlooks a time in which the process was suspended.
fn check_time(
    watchdog: &Watchdog,
    limit: Duration,
    step: Duration,
    tell_window: Option<&(dyn Fn() + Send)>,
) {
    let stuck = watchdog.look(step).filter(|it| it.0 > limit);
    if IS_STUCK.swap(stuck.is_some(), Ordering::Relaxed) == stuck.is_some() {
        return;
    }
    if let Some((_, task)) = stuck {
        let verdict = if tell_window.is_some() { "is stuck" } else { "was stopped" };
        let limit = humantime::format_duration(limit);
        notice(&format!(
            "the page {verdict}: {task}, with its microtasks, has run for over {limit} (--script-timeout raises that)"
        ));
    }
    tell_window.map_or_else(|| abandon(Status::Stopped), |tell| tell());
}
