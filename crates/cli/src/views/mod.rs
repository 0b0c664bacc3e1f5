//! The four views of a run. Each is fed the same events, and none can change the page's order.

mod causes;
mod compositor_lane;
mod explain;
pub mod inspector;
mod long_tasks;
mod report;
mod report_of_test;
mod thumbnails;
mod trace;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use std::{fmt, thread};

use jsloop::watch::{Event, Lane, Watcher};
use jsloop::{Level, Page, Source};

pub use self::compositor_lane::CompositorLane;
use self::explain::{Explanation, PrintLine};
use self::inspector::Inspector;
use self::report::Report;
pub use self::report::document as report_document;
pub use self::report_of_test::ReportOfTest;
use self::trace::Trace;
use crate::locking::lock;
use crate::output_file::OutputFile;

/// So that a trace is nearly whole even if the process is killed.
const FLUSH_INTERVAL: Duration = Duration::from_millis(200);

/// Whichever thread ends the process must be able to save the files.
static VIEWS: OnceLock<Arc<Views>> = OnceLock::new();

struct Views {
    explanation: Option<Mutex<Explanation>>,
    trace: Option<Mutex<Trace>>,
    report: Option<Mutex<Report>>,
    report_file: Option<OutputFile>,
    inspector: OnceLock<Arc<Inspector>>,
}

impl fmt::Debug for Views {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Views")
    }
}

fn in_ms(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn level_name(level: Level) -> &'static str {
    match level {
        Level::Log => "log",
        Level::Warning => "warning",
        Level::Notice => "notice",
        _ => "error",
    }
}

/// At most this many characters, and a mark if there were more.
fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// Each view is opened only if it is given somewhere to go.
pub fn open(
    source: &Source,
    explanation: Option<PrintLine>,
    trace: Option<OutputFile>,
    report: Option<OutputFile>,
) {
    let trace = trace.map(Trace::new).map(Mutex::new);
    let (report, report_file) =
        (report.is_some().then(|| Report::new(source.is_script()).into()), report);
    let explanation = explanation.map(Explanation::new).map(Mutex::new);
    let views = Views { explanation, trace, report, report_file, inspector: OnceLock::new() };
    let views = VIEWS.get_or_init(|| Arc::new(views));
    if let Some(trace) = &views.trace {
        thread::spawn(|| {
            loop {
                thread::sleep(FLUSH_INTERVAL);
                lock(trace).flush();
            }
        });
    }
}

/// `None` if nothing will ever be looking.
pub fn watcher() -> Option<Arc<dyn Watcher>> {
    let views = VIEWS.get().filter(|it| it.is_awake() || it.inspector.get().is_some())?;
    Some(views.clone())
}

/// A window has an inspector from the start, asleep until its panel is opened.
pub fn add_inspector(inspector: Arc<Inspector>) {
    VIEWS.get().into_iter().for_each(|views| drop(views.inspector.set(inspector.clone())));
}

pub fn is_explaining() -> bool {
    VIEWS.get().is_some_and(|it| it.explanation.is_some())
}

/// A headless run ends without the frame that would show its last change.
pub fn add_last_picture(page: &mut Page) {
    if let Some(report) = VIEWS.get().and_then(|it| it.report.as_ref())
        && (!lock(report).is_of_script || !page.markup().ends_with("<body></body></html>"))
        && let Ok(bitmap) = page.screenshot()
    {
        lock(report).add_last_picture(bitmap);
    }
}

pub fn end_explanation() {
    VIEWS.get().and_then(|it| it.explanation.as_ref()).into_iter().for_each(|it| lock(it).end());
}

/// Completes the trace and the report. Anything that runs later is left out of them.
pub fn save() -> Vec<Result<(), String>> {
    let Some(views) = VIEWS.get() else { return Vec::new() };
    let trace = views.trace.iter().map(|it| lock(it).finish());
    let report =
        views.report.iter().zip(&views.report_file).map(|(it, file)| lock(it).finish(file));
    trace.chain(report).collect()
}

impl Watcher for Views {
    fn tell(&self, lane: Lane, time: Duration, event: Event<'_>) {
        self.trace.iter().for_each(|it| lock(it).tell(lane, time, event));
        self.report.iter().for_each(|it| lock(it).tell(lane, time, event));
        self.explanation.iter().for_each(|it| lock(it).tell(lane, time, event));
        self.inspector.get().iter().for_each(|it| it.tell(lane, time, event));
    }

    fn is_awake(&self) -> bool {
        self.explanation.is_some()
            || self.trace.is_some()
            || self.report.is_some()
            || self.inspector.get().is_some_and(|it| it.is_awake())
    }

    fn wants_picture(&self, time: Duration) -> bool {
        self.report.as_ref().is_some_and(|it| lock(it).wants_picture(time))
    }

    fn hold(&self, lane: Lane, time: Duration) -> Duration {
        self.inspector.get().map_or(Duration::ZERO, |it| it.hold(lane, time))
    }

    fn steps_into_calls(&self) -> bool {
        self.inspector.get().is_some_and(|it| it.steps_into_calls())
    }

    fn longest_wait(&self) -> Option<Duration> {
        self.inspector.get()?.longest_wait()
    }
}
