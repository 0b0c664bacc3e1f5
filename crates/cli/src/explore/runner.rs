//! Runs a page under a plan, and takes what it prints.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use jsloop::explore::{Log, Plan, Rules, RunSchedule};
use jsloop::watchdog::Watchdog;
use jsloop::{Ending, Level, Options, Output, Page, Platform, Progress, Source, internal_error};

use super::motion::Motion;
use super::supervising::{Awaited, Supervisor};
use crate::locking::lock;
use crate::terminal::{as_plain_text, bytes_as_text};

/// What makes one outcome differ from another.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Printed {
    pub(super) stdout: String,
    pub(super) stderr: String,
    /// Both, in the order printed.
    pub(super) console: String,
    /// The document at the end, a node to a line.
    pub(super) dom: String,
    pub(super) has_failed: bool,
    /// By a limit.
    pub(super) is_stopped: bool,
}

#[derive(Default)]
pub(super) struct Run {
    pub(super) printed: Printed,
    pub(super) notices: Vec<String>,
    pub(super) log: Log,
    /// `None` if it was given up.
    pub(super) ending: Option<Ending>,
    /// In page time.
    pub(super) length: Duration,
    pub(super) motion: Motion,
}

impl Run {
    pub(super) fn is_cut_off(&self) -> bool {
        matches!(self.ending, Some(Ending::OutOfPatience | Ending::Bound))
    }

    fn fail(&mut self, cause: &str) {
        self.printed.has_failed = true;
        self.printed.console += &format!("({})\n", as_plain_text(cause));
    }

    fn stop(&mut self, reason: &str) {
        self.fail(reason);
        self.printed.is_stopped = true;
    }
}

/// All that a run depends on, but for its plan.
#[derive(Clone)]
pub(super) struct Setup {
    pub(super) source: Source,
    pub(super) options: Options,
    pub(super) rules: Rules,
    pub(super) eval: Option<String>,
    pub(super) dumps_dom: bool,
    /// The page time from which to note what changes.
    pub(super) watches_from: Option<Duration>,
}

pub(super) struct Runner {
    pub(super) setup: Setup,
    pub(super) jobs: usize,
    pub(super) supervisor: Supervisor,
}

#[derive(Clone, Default)]
struct Capture(Arc<Mutex<Run>>);

impl Output for Capture {
    fn print(&mut self, level: Level, text: &str) {
        match level {
            Level::Notice => lock(&self.0).notices.push(text.into()),
            _ => self.write(level, &format!("{text}\n")),
        }
    }

    fn write_bytes(&mut self, level: Level, bytes: &[u8]) {
        self.write(level, &bytes_as_text(bytes));
    }

    fn write(&mut self, level: Level, text: &str) {
        let (printed, text) = (&mut lock(&self.0).printed, as_plain_text(text));
        printed.has_failed |= level == Level::Uncaught;
        printed.console += &text;
        *if level == Level::Log { &mut printed.stdout } else { &mut printed.stderr } += &text;
    }
}

impl Setup {
    fn run_here(self, mut capture: Capture) -> Result<(), jsloop::Error> {
        let is_node = self.options.platform != Platform::Browser;
        let mut page = Page::new(self.source, self.options, capture.clone())?;
        let ending = loop {
            let progress = page.step();
            if self.watches_from.is_some_and(|it| page.now() >= it) {
                let (time, dom, run) = (page.now(), page.outline(), &mut *lock(&capture.0));
                run.motion.note(time, run.printed.console.len(), dom);
            }
            if let Progress::Ended(ending) = progress {
                break ending;
            }
        };
        let dom = page.outline();
        let value = self.eval.and_then(|code| page.evaluate(&code));
        for text in value.into_iter().chain(self.dumps_dom.then(|| page.markup())) {
            capture.print(Level::Log, &text);
        }
        let (length, is_stopped) = (page.now(), page.is_stopped());
        let run = &mut *lock(&capture.0);
        (run.ending, run.length, run.printed.dom) = (Some(ending), length, dom);
        match ending {
            _ if is_stopped => run.stop(&run.notices.last().cloned().unwrap_or_default()),
            Ending::Exited(code) if code != 0 => run.fail(&format!("exit code {code}")),
            Ending::OutOfPatience if is_node => run.fail("cut off"),
            _ => {}
        }
        Ok(())
    }
}

impl Runner {
    pub(super) fn run(&self, plan: Plan) -> Result<Option<Run>, String> {
        self.run_with(self.setup.clone(), plan)
    }

    /// On a thread of its own, since only the end of a thread frees all of Boa's heap. `None` if
    /// some other run has ended the search.
    pub(super) fn run_with(&self, mut setup: Setup, plan: Plan) -> Result<Option<Run>, String> {
        if self.supervisor.has_given_up() {
            return Ok(None);
        }
        let (schedule, watchdog) =
            (RunSchedule::new(plan, setup.rules.clone()), Arc::<Watchdog>::default());
        (setup.options.schedule, setup.options.watchdog) =
            (Some(schedule.clone()), Some(watchdog.clone()));
        let (capture, (sender, result)) = (Capture::default(), channel());
        let output = capture.clone();
        let thread = thread::Builder::new()
            .stack_size(jsloop::STACK_SIZE)
            .spawn(move || sender.send(setup.run_here(output).map_err(|it| it.to_string())))
            .map_err(|it| format!("cannot start the page's thread: {it}"))?;
        let stop = match self.supervisor.wait(&result, &watchdog) {
            Awaited::Dropped if self.supervisor.has_given_up() => return Ok(None),
            Awaited::Dropped => {
                return thread.join().map(|_| None).map_err(|it| internal_error(&*it));
            }
            Awaited::Ended(outcome) => {
                drop(thread.join().map_err(|it| internal_error(&*it))?);
                outcome.map(|()| None)?
            }
            Awaited::Stopped(reason) => Some(format!("the page was stopped: {reason}")),
        };
        let mut run = std::mem::take(&mut *lock(&capture.0));
        run.log = std::mem::take(&mut *schedule.log());
        if let Some(reason) = stop {
            run.stop(&reason);
            run.notices.push(reason);
        }
        if run.log.lacks_script {
            run.fail("a script could not be loaded");
        }
        Ok(Some(run))
    }

    /// Runs the plans in parallel. Gives `None` for each that was not begun by the deadline.
    pub(super) fn run_all(
        &self,
        count: usize,
        plan: impl Fn(usize) -> Plan + Sync,
        deadline: Instant,
    ) -> Result<Vec<Option<Run>>, String> {
        let next = AtomicUsize::new(0);
        let work = || {
            let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|it| *it < count);
            let run =
                |index| if Instant::now() < deadline { self.run(plan(index)) } else { Ok(None) };
            std::iter::from_fn(take).map(|index| (index, run(index))).collect::<Vec<_>>()
        };
        let mut runs: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = (0..self.jobs.min(count)).map(|_| scope.spawn(work)).collect();
            let results =
                threads.into_iter().map(|it| it.join().map_err(|it| internal_error(&*it)));
            results.collect::<Result<Vec<_>, _>>().map(|it| it.into_iter().flatten().collect())
        })?;
        runs.sort_by_key(|it| it.0);
        runs.into_iter().map(|it| it.1).collect()
    }
}
