//! Some of Boa's built-ins recurse with no bound, as `JSON.stringify` does for a `toJSON` that never
//! ends. This turns the fault that follows into a stop.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, Ordering};

use crate::ending::wait_to_be_stopped;
use crate::status::Status;

static HAS_FAULTED: AtomicBool = AtomicBool::new(false);

/// Whether some thread has faulted, and waits for another to end the process.
pub fn has_faulted() -> bool {
    HAS_FAULTED.load(Ordering::Relaxed)
}

extern "C" fn on_fault(_: libc::c_int) {
    wait_to_be_stopped(&HAS_FAULTED);
    exit_at_once()
}

fn exit_at_once() -> ! {
    // SAFETY: it may be called from a handler, and takes no pointer.
    unsafe { libc::_exit(Status::Stopped.code().into()) }
}

extern "C" fn sleep_for_good(_: libc::c_int) {
    // A thread that is no one page's may be needed by them all.
    if !jsloop::watchdog::note_fault() {
        exit_at_once()
    }
    loop {
        std::thread::sleep(std::time::Duration::MAX);
    }
}

pub fn catch() {
    handle_with(on_fault);
}

/// For a process whose other pages are to go on. A fault is told to its page's watchdog.
pub fn contain() {
    handle_with(sleep_for_good);
}

/// Takes the place of Rust's handler, which aborts, and uses the spare stack that each thread has for that.
fn handle_with(handler: extern "C" fn(libc::c_int)) {
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        // SAFETY: all zeros is a valid `sigaction`, and the handler only sets a flag, sleeps and exits.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = handler as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_ONSTACK;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}
