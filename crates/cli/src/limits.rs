//! Stops a page that takes too long over one task, or too much memory.

use std::io::{Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use jsloop::watchdog::Watchdog;

use crate::arguments::Setting;
use crate::ending::{SAVING_TIME, abandon};
use crate::status::Status;
use crate::terminal::notice;

const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pub static WATCHDOG: LazyLock<Arc<Watchdog>> = LazyLock::new(Arc::default);
static IS_STUCK: AtomicBool = AtomicBool::new(false);
pub static HAS_FAULTED: AtomicBool = AtomicBool::new(false);
static WAS_REFUSED: AtomicBool = AtomicBool::new(false);

pub fn is_stuck() -> bool {
    IS_STUCK.load(Ordering::Relaxed)
}

/// For a thread that cannot go on. It may hold any lock, so another does the saving.
pub fn wait_to_be_stopped(reason: &AtomicBool) {
    reason.store(true, Ordering::Relaxed);
    thread::sleep(SAVING_TIME);
}

/// Called by the allocator, so it allocates nothing.
#[cold]
pub fn memory_was_refused() -> ! {
    static IS_SAID: AtomicBool = AtomicBool::new(false);
    if !IS_SAID.swap(true, Ordering::Relaxed) {
        let _ = stderr()
            .write_all(b"jsloop: the page was stopped: the system refused it more memory\n");
    }
    wait_to_be_stopped(&WAS_REFUSED);
    std::process::exit(Status::Stopped.code().into())
}

/// A window stays open if the page is stuck, and is told whenever [`is_stuck`] changes.
pub fn enforce(setting: &Setting, tell_window: Option<Box<dyn Fn() + Send>>) {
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
            check_for_faults();
            check_memory(most_memory);
            timeout.into_iter().for_each(|it| check_time(it, step, tell_window.as_deref()));
        }
    });
}

fn culprit() -> String {
    WATCHDOG.look(Duration::ZERO).map(|it| format!(", in {}", it.1)).unwrap_or_default()
}

fn check_for_faults() {
    if HAS_FAULTED.load(Ordering::Relaxed) {
        notice(&format!(
            "the page was stopped: the engine crashed{}, most likely from endless recursion within a built-in",
            culprit()
        ));
        abandon(Status::Stopped);
    }
}

fn check_memory(most: usize) {
    if WAS_REFUSED.load(Ordering::Relaxed) {
        abandon(Status::Stopped);
    }
    if most > 0 && memory_stats::memory_stats().is_some_and(|it| it.physical_mem >> 20 >= most) {
        notice(&format!(
            "the page was stopped: it took over {most} MiB of memory{} (--memory-limit raises that)",
            culprit()
        ));
        abandon(Status::Stopped);
    }
}

/// Counting steps, not the clock, overlooks a time in which the process was suspended.
fn check_time(limit: Duration, step: Duration, tell_window: Option<&(dyn Fn() + Send)>) {
    let stuck = WATCHDOG.look(step).filter(|it| it.0 > limit);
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
