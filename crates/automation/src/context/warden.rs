//! Finds a page that is stuck, has faulted or takes too much memory, and gives it up.
//!
//! Boa cannot be interrupted, so such a page's thread may run on until the context ends.

use std::sync::Arc;
use std::time::Duration;

use super::Context;
use super::outlet::say;
use super::tab::Tab;
use crate::orders::Audience;

/// Counting looks, and not the clock, overlooks a time in which the process was suspended.
const STEP: Duration = Duration::from_millis(50);

/// For a task that keeps a page from closing.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// The status with which the command ends when it stops a page.
const STOPPED: i32 = 3;

struct Warden {
    context: Arc<Context>,
    /// In bytes. What a page had taken when it was given up may never come back.
    lost_memory: usize,
}

pub(super) fn start(context: Arc<Context>) {
    let mut warden = Warden { context, lost_memory: 0 };
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(STEP);
            warden.look();
        }
    });
}

impl Warden {
    fn look(&mut self) {
        let (tabs, settings) = (self.context.tabs(), &self.context.settings);
        let mut running =
            Vec::from_iter(tabs.iter().filter_map(|tab| Some((tab.watchdog.look(STEP)?, tab))));
        running.sort_by_key(|((age, _), _)| *age);
        for ((age, task), tab) in &running {
            if let Some(limit) = settings.script_timeout.filter(|limit| age > limit) {
                let limit = humantime::format_duration(limit);
                give_up(
                    tab,
                    Some(format!("{task} has run for over {limit} (--script-timeout raises that)")),
                );
            } else if *age > CLOSING_TIME
                && tab.closing_since.get().is_some_and(|it| it.elapsed() > CLOSING_TIME)
            {
                give_up(tab, None);
            }
        }
        for tab in tabs.iter().filter(|tab| tab.watchdog.has_faulted()) {
            let reason = "the engine crashed, most likely from endless recursion within a built-in";
            give_up(tab, Some(reason.into()));
        }
        self.check_memory(running.last().map(|(_, tab)| tab.as_ref()));
        tabs.iter()
            .flat_map(|tab| tab.targets())
            .for_each(|target| target.state().look_for_quiet());
    }

    fn check_memory(&mut self, culprit: Option<&Tab>) {
        let Some(limit) = self.context.settings.memory_limit else { return };
        let used = memory_stats::memory_stats().map_or(0, |it| it.physical_mem);
        if used < self.lost_memory + limit {
            return;
        }
        let reason = format!(
            "its context took over {} MiB of memory (--memory-limit raises that)",
            limit >> 20
        );
        match culprit {
            // Either a page that was given up still grows, or too much is lost to go on.
            _ if self.lost_memory > 0 => {
                say(Audience::Tester, format!("a page was stopped: {reason}"));
                std::process::exit(STOPPED);
            }
            Some(tab) => {
                give_up(tab, Some(reason));
                self.lost_memory = used;
            }
            None => {}
        }
    }
}

fn give_up(tab: &Tab, crash: Option<String>) {
    if let Some((_, Some(thread))) = tab.brake.get() {
        make_way(*thread);
    }
    tab.end(crash.as_deref(), None);
}

/// Of the calling thread.
pub(super) fn number_of_thread() -> Option<i32> {
    std::fs::read_link("/proc/thread-self").ok()?.file_name()?.to_str()?.parse().ok()
}

/// The thread then runs only when no other wants to.
#[cfg(target_os = "linux")]
fn make_way(thread: i32) {
    use rustix::process::{Pid, setpriority_process};
    const LOWEST_PRIORITY: i32 = 19;
    let _ = setpriority_process(Pid::from_raw(thread), LOWEST_PRIORITY);
}

#[cfg(not(target_os = "linux"))]
fn make_way(_: i32) {}
