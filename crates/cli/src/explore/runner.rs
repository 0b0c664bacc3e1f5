//! Runs a page under a plan, and takes what it prints.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use jsloop::explore::{Cache, Log, Plan, RunSchedule};
use jsloop::{Ending, Level, Options, Output, Page, Platform, Source, internal_error};

use crate::ending::exit;
use crate::status::Status;
use crate::terminal::{as_plain_text, bytes_as_text, notice};

/// What makes one outcome differ from another.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Printed {
    pub(super) stdout: String,
    pub(super) stderr: String,
    /// Both, in the order printed.
    pub(super) console: String,
    pub(super) has_failed: bool,
}

pub(super) struct Run {
    pub(super) printed: Printed,
    pub(super) notices: Vec<String>,
    pub(super) log: Log,
    pub(super) ran_out_of_patience: bool,
}

pub(super) struct Runner {
    pub(super) source: Source,
    pub(super) options: Options,
    pub(super) slack: Duration,
    pub(super) allows_effects: bool,
    pub(super) eval: Option<String>,
    pub(super) dumps_dom: bool,
    pub(super) jobs: usize,
    pub(super) cache: Cache,
}

#[derive(Clone, Default)]
struct Capture(Rc<RefCell<(Printed, Vec<String>)>>);

impl Output for Capture {
    fn print(&mut self, level: Level, text: &str) {
        match level {
            Level::Notice => self.0.borrow_mut().1.push(text.into()),
            _ => self.write(level, &format!("{text}\n")),
        }
    }

    fn write_bytes(&mut self, level: Level, bytes: &[u8]) {
        self.write(level, &bytes_as_text(bytes));
    }

    fn write(&mut self, level: Level, text: &str) {
        let (printed, text) = (&mut self.0.borrow_mut().0, as_plain_text(text));
        printed.has_failed |= level == Level::Uncaught;
        printed.console += &text;
        *if level == Level::Log { &mut printed.stdout } else { &mut printed.stderr } += &text;
    }
}

impl Runner {
    fn run_here(&self, plan: Plan) -> Result<Run, jsloop::Error> {
        let schedule =
            RunSchedule::new(plan, self.slack, Some(self.cache.clone()), self.allows_effects);
        let (mut options, mut capture) = (self.options.clone(), Capture::default());
        options.schedule = Some(schedule.clone());
        let mut page = Page::new(self.source.clone(), options, capture.clone())?;
        let ending = page.run();
        let value = self.eval.as_ref().and_then(|code| page.evaluate(code));
        for text in value.into_iter().chain(self.dumps_dom.then(|| page.markup())) {
            capture.print(Level::Log, &text);
        }
        if page.is_stopped() {
            capture.0.borrow().1.iter().for_each(|it| notice(it));
            exit(Status::Stopped);
        }
        let failure = match ending {
            Ending::Exited(code) if code != 0 => Some(format!("(exit code {code})\n")),
            Ending::OutOfPatience if self.options.platform != Platform::Browser => {
                Some("(cut off)\n".into())
            }
            _ => None,
        };
        if let Some(line) = failure {
            let printed = &mut capture.0.borrow_mut().0;
            printed.has_failed = true;
            printed.console += &line;
        }
        let ((printed, notices), log) = (capture.0.take(), std::mem::take(&mut *schedule.log()));
        Ok(Run { printed, notices, log, ran_out_of_patience: ending == Ending::OutOfPatience })
    }

    /// On a thread of its own, since only the end of a thread frees all of Boa's heap.
    pub(super) fn run(&self, plan: Plan) -> Result<Run, String> {
        thread::scope(|scope| {
            let thread = thread::Builder::new()
                .stack_size(jsloop::STACK_SIZE)
                .spawn_scoped(scope, || self.run_here(plan));
            let outcome =
                thread.map_err(|it| format!("cannot start the page's thread: {it}"))?.join();
            outcome.map_err(|it| internal_error(&*it))?.map_err(|it| it.to_string())
        })
    }

    /// Runs the first plans in parallel, as many as can be begun by the deadline, and keeps their order.
    pub(super) fn run_all(
        &self,
        count: usize,
        plan: impl Fn(usize) -> Plan + Sync,
        deadline: Instant,
    ) -> Result<Vec<Run>, String> {
        let next = AtomicUsize::new(0);
        let work = || {
            let take = || {
                (Instant::now() < deadline)
                    .then(|| next.fetch_add(1, Ordering::Relaxed))
                    .filter(|it| *it < count)
            };
            std::iter::from_fn(take).map(|index| (index, self.run(plan(index)))).collect::<Vec<_>>()
        };
        let mut runs: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = (0..self.jobs.min(count)).map(|_| scope.spawn(work)).collect();
            threads.into_iter().flat_map(|it| it.join().unwrap_or_default()).collect()
        });
        runs.sort_by_key(|it| it.0);
        runs.into_iter().map(|it| it.1).collect()
    }
}
