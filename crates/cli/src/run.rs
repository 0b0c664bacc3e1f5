//! Runs a page on a thread of its own, and prints what the flags ask for at its end.

use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use jsloop::{Ending, Options, Page, internal_error};

use crate::arguments::Arguments;
use crate::console::{self, print, status_so_far};
use crate::status::Status;
use crate::supervision::{self, Entry};
use crate::terminal::notice;
use crate::{outputs, views};

const MOST_PENDING_SHOWN: usize = 3;

static LOOP_HAS_ENDED: AtomicBool = AtomicBool::new(false);

/// Whether the page has stopped running, though its results may still be being written.
pub fn loop_has_ended() -> bool {
    LOOP_HAS_ENDED.load(Ordering::Relaxed)
}

pub fn spawn(
    arguments: Arguments,
    mut options: Options,
    create: impl FnOnce(Options) -> Result<Page, jsloop::Error> + Send + 'static,
    report: impl Fn(Status) + Clone + Send + 'static,
) {
    options.watcher = views::watcher();
    options.set_file_listener(outputs::note_file);
    let report_from_thread = report.clone();
    let body = move || {
        // The page is never dropped, nor the thread's heap: the process is about to end anyway.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            create(options.clone()).map(|it| run(&mut ManuallyDrop::new(it), &arguments, &options))
        }));
        report_from_thread(match outcome {
            Ok(Ok(status)) => status,
            Ok(Err(error @ (jsloop::Error::NotForNode(_) | jsloop::Error::NotRunnable(_)))) => {
                notice(&error.to_string());
                Status::Usage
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

fn stopped(reason: &str) -> Status {
    notice(reason);
    Status::Stopped
}

fn run(page: &mut Page, arguments: &Arguments, options: &Options) -> Status {
    outputs::begin(page, options);
    let ending = console::while_read(|| page.run());
    LOOP_HAS_ENDED.store(true, Ordering::Relaxed);
    if ending == Ending::OutOfPatience {
        notice(&still_pending(page.pending()));
        supervision::tell(|| {
            Entry::Failure(
                "it was still busy when its page time ran out (--until sets a bound)".into(),
            )
        });
    }
    if outputs::has_input_left() {
        supervision::tell(|| Entry::Failure("its input was not carried out".into()));
    }
    views::end_explanation();
    if ending == Ending::Stopped {
        return Status::Stopped;
    }
    let is_node = arguments.subject.setting.node.is_some();
    if !is_node {
        views::add_last_picture(page);
    }
    if let Some(value) = arguments.subject.eval.as_ref().and_then(|code| page.evaluate(code)) {
        print(&value);
    }
    if arguments.subject.dump_dom {
        print(&page.markup());
    }
    // `--eval` may have stopped it.
    if page.is_stopped() {
        return Status::Stopped;
    }
    // A page that has nothing left to do would stand still until the bound.
    let bound = options.until.filter(|_| ending == Ending::NothingPending);
    let end = bound.unwrap_or_default().max(page.now());
    if let Err(reason) = outputs::take_last_look(page, end) {
        return stopped(&reason);
    }
    let ran_to_end = matches!(ending, Ending::NothingPending | Ending::Exited(_));
    match ending {
        _ if ran_to_end && options.schedule.as_ref().is_some_and(|it| !it.was_followed()) => {
            notice(
                "the run did not go as the token says; a flag, or a file that the page loads, has changed",
            );
            Status::Usage
        }
        Ending::Exited(code) => Status::Chosen(code as u8),
        // A page may animate for ever, but a script that is cut off has not done its job.
        Ending::OutOfPatience if is_node => Status::Stopped,
        _ => status_so_far(),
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
