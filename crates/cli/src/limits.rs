//! Stops a page that takes too long over one task.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use jsloop::watchdog::Watchdog;

use crate::arguments::Setting;
use crate::run::{Status, exit};
use crate::terminal::notice;
use crate::views;

const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_millis(250);

pub static WATCHDOG: LazyLock<Arc<Watchdog>> = LazyLock::new(Arc::default);
static IS_STUCK: AtomicBool = AtomicBool::new(false);

pub fn is_stuck() -> bool {
    IS_STUCK.load(Ordering::Relaxed)
}

/// A window stays open, and is told whenever [`is_stuck`] changes.
pub fn enforce(setting: &Setting, tell_window: Option<Box<dyn Fn() + Send>>) {
    let limit = setting.script_timeout;
    let step = (limit / 4).clamp(Duration::from_millis(1), LONGEST_BETWEEN_LOOKS);
    let watch = move || {
        loop {
            thread::sleep(step);
            // Counting steps, not the clock, overlooks a time in which the process was suspended.
            let stuck = WATCHDOG.look(step).filter(|it| it.0 > limit);
            if IS_STUCK.swap(stuck.is_some(), Ordering::Relaxed) == stuck.is_some() {
                continue;
            }
            if let Some((_, task)) = stuck {
                let (verdict, limit) = (
                    if tell_window.is_some() { "is stuck" } else { "was stopped" },
                    humantime::format_duration(limit),
                );
                notice(&format!(
                    "the page {verdict}: {task}, with its microtasks, has run for over {limit} (--script-timeout raises that)"
                ));
            }
            match &tell_window {
                Some(tell) => tell(),
                None => {
                    views::end_explanation();
                    exit(Status::Stopped)
                }
            }
        }
    };
    if !limit.is_zero() {
        thread::spawn(watch);
    }
}
