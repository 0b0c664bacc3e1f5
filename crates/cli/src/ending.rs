//! Every way out of the process. Each stops the children and completes the outputs first, and any
//! thread may take it, since the page's own may be stuck.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use crate::locking::lock;
use crate::status::Status;
use crate::terminal::notice;
use crate::{outputs, supervision, views};

/// For the outputs, once the process has been told to end. One of them may be a full pipe.
/// A child must be killed well before that time is up.
const SAVING_TIME: Duration = supervision::STOPPING_TIME.saturating_mul(2);
/// For the last lines after a signal, which a full pipe must not hold up.
const PRINTING_TIME: Duration = Duration::from_millis(500);

/// The first reason to end decides it.
static STATUS: OnceLock<Status> = OnceLock::new();
/// What could not be saved, until it has been said.
static PROBLEMS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static PAGE_IS_HELD: AtomicBool = AtomicBool::new(false);

/// The run is being ended from outside, so the page is to get no further than its next line.
fn hold_the_page() {
    PAGE_IS_HELD.store(true, Ordering::Relaxed);
}

pub fn wait_if_held() {
    while PAGE_IS_HELD.load(Ordering::Relaxed) {
        std::thread::park();
    }
}

/// Prints nothing, so that no reader can hold it up. A later call waits for the first.
fn save(status: Status) -> Status {
    *STATUS.get_or_init(|| {
        supervision::stop_children();
        let saved = outputs::save();
        *lock(&PROBLEMS) = saved.notices;
        match status {
            Status::Signalled(_) | Status::Stopped => status,
            _ if saved.has_failed => Status::Usage,
            _ => status,
        }
    })
}

fn tell_problems() {
    // The lock is held meanwhile, so that no other thread ends the process before they are said.
    lock(&PROBLEMS).drain(..).for_each(|problem| notice(&problem));
}

/// Does all but end the process. Returns the status to end it with.
pub fn conclude(status: Status) -> Status {
    let status = save(status);
    tell_problems();
    status
}

pub fn exit(status: Status) -> ! {
    std::process::exit(conclude(status).code().into())
}

/// As [`exit`], while the page may be in the middle of a task.
pub fn abandon(status: Status) -> ! {
    hold_the_page();
    let status = save(status);
    views::end_explanation();
    exit(status)
}

/// As [`abandon`], in a bounded time: the page, or this, may be blocked on a full pipe.
pub fn interrupt(signal: i32) -> ! {
    hold_the_page();
    let status = Status::Signalled(signal as u8);
    let (saved, progress) = channel();
    thread::spawn(move || {
        let _ = saved.send(save(status));
        views::end_explanation();
        tell_problems();
    });
    let _ = progress.recv_timeout(SAVING_TIME);
    // The channel closes when all has been said.
    let _ = progress.recv_timeout(PRINTING_TIME);
    std::process::exit(status.code().into())
}

/// For a thread that cannot go on. It may hold any lock, so another does the saving.
pub fn wait_to_be_stopped(reason: &AtomicBool) {
    reason.store(true, Ordering::Relaxed);
    thread::sleep(SAVING_TIME);
}
