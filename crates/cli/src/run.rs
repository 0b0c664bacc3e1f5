//! Runs a page on a thread of its own, and produces what the flags ask for at its end.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use image::{ColorType, ImageFormat};
use jsloop::{Clock, Ending, Options, Page, Stats, internal_error};

use crate::arguments::Arguments;
use crate::recording::Recording;
use crate::terminal::{notice, print, status_so_far};
use crate::views;

const MOST_PENDING_SHOWN: usize = 3;

static LOOP_HAS_ENDED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ended,
    Failed,
    Usage,
    Stopped,
    Raced,
    Interrupted,
    /// A Node script's own.
    Chosen(u8),
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Ended => 0,
            Self::Failed => 1,
            Self::Usage => 2,
            Self::Stopped => 3,
            Self::Raced => 4,
            // What a shell reports for Ctrl-C.
            Self::Interrupted => 130,
            Self::Chosen(code) => code,
        }
    }
}

/// Ends the process from any thread, with the trace and the report saved.
pub fn exit(status: Status) -> ! {
    views::save().unwrap_or_else(|problem| notice(&problem));
    std::process::exit(status.code().into())
}

/// As [`exit`], while the page may be in the middle of a task.
pub fn abandon(status: Status) -> ! {
    views::end_explanation();
    exit(status)
}

pub fn on_ctrl_c(mut steps: impl FnMut() + Send + 'static) -> Result<(), String> {
    let mut signals = signal_hook::iterator::Signals::new(signal_hook::consts::TERM_SIGNALS)
        .map_err(|it| format!("cannot listen for Ctrl-C: {it}"))?;
    thread::spawn(move || signals.forever().for_each(|_| steps()));
    Ok(())
}

#[derive(Debug)]
pub struct Finished {
    pub status: Status,
    pub stats: Option<Stats>,
    pub frames_presented: u64,
    /// Whether the page had nothing left to do.
    pub ran_to_end: bool,
}

impl Finished {
    pub fn with(status: Status) -> Self {
        Self { status, stats: None, frames_presented: 0, ran_to_end: false }
    }
}

/// Whether the page has stopped running, though its results may still be being written.
pub fn loop_has_ended() -> bool {
    LOOP_HAS_ENDED.load(Ordering::Relaxed)
}

pub fn spawn(
    arguments: Arguments,
    clock: Clock,
    create: impl FnOnce() -> Result<Page, jsloop::Error> + Send + 'static,
    report: impl Fn(Finished) + Clone + Send + 'static,
) {
    let report_from_thread = report.clone();
    let body = move || {
        // The page is never dropped, nor the thread's heap: the process is about to end anyway.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            create().map(|it| run(&mut ManuallyDrop::new(it), &arguments, clock))
        }));
        report_from_thread(match outcome {
            Ok(Ok(finished)) => finished,
            Ok(Err(error @ jsloop::Error::NotForNode(_))) => {
                Finished { status: Status::Usage, ..stopped(&error.to_string()) }
            }
            Ok(Err(error)) => stopped(&error.to_string()),
            Err(panic) => stopped(&internal_error(&*panic)),
        });
        loop {
            thread::park();
        }
    };
    if let Err(error) =
        thread::Builder::new().name("page".into()).stack_size(jsloop::STACK_SIZE).spawn(body)
    {
        report(stopped(&format!("cannot start the page's thread: {error}")));
    }
}

fn stopped(reason: &str) -> Finished {
    notice(reason);
    Finished::with(Status::Stopped)
}

fn run(page: &mut Page, arguments: &Arguments, clock: Clock) -> Finished {
    let recording = arguments.record.as_ref().map(|path| Recording::start(page, path, clock));
    let ending = page.run();
    if ending == Ending::OutOfPatience {
        notice(&still_pending(page.pending()));
    }
    LOOP_HAS_ENDED.store(true, Ordering::Relaxed);
    views::end_explanation();
    if ending == Ending::Stopped {
        return Finished::with(Status::Stopped);
    }
    if arguments.subject.setting.node.is_none() {
        views::add_last_picture(page);
    }
    let stats = Some(page.stats());
    if let Some(value) = arguments.subject.eval.as_ref().and_then(|code| page.evaluate(code)) {
        print(&value);
    }
    if arguments.subject.dump_dom {
        print(&page.markup());
    }
    let failure = arguments.screenshot.as_ref().and_then(|path| save_screenshot(page, path).err());
    let failure =
        recording.and_then(|it| it.finish(page).err()).map(|it| (Status::Usage, it)).or(failure);
    let own_status = match ending {
        // `--eval` may have stopped it.
        _ if page.is_stopped() => Status::Stopped,
        Ending::Exited(code) => Status::Chosen(code as u8),
        _ => status_so_far(),
    };
    let status = failure.map_or(own_status, |(status, reason)| {
        notice(&reason);
        status
    });
    Finished {
        status,
        stats,
        frames_presented: 0,
        ran_to_end: matches!(ending, Ending::NothingPending | Ending::Exited(_)),
    }
}

fn still_pending(mut pending: Vec<String>) -> String {
    pending.dedup();
    let more = pending.split_off(pending.len().min(MOST_PENDING_SHOWN));
    pending.extend((!more.is_empty()).then(|| format!("{} more", more.len())));
    format!(
        "stopped after {} s of page time (--until raises that); still pending: {}",
        Options::default().patience.as_secs(),
        if pending.is_empty() { "nothing".into() } else { pending.join(", ") },
    )
}

fn save_screenshot(page: &mut Page, path: &Path) -> Result<(), (Status, String)> {
    let bitmap = page
        .screenshot()
        .map_err(|it| (Status::Stopped, format!("cannot take the screenshot: {it}")))?;
    image::save_buffer_with_format(
        path,
        &bitmap.rgba,
        bitmap.width,
        bitmap.height,
        ColorType::Rgba8,
        ImageFormat::Png,
    )
    .map_err(|error| (Status::Usage, format!("cannot write {}: {error}", path.display())))
}
