//! Ctrl-C, and the other requests to end.

use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::ending::interrupt;
use crate::supervision::Leash;

pub fn listen() -> Result<(), String> {
    let next_signal = register().map_err(|error| format!("cannot listen for Ctrl-C: {error}"))?;
    thread::spawn(move || interrupt(next_signal()));
    Ok(())
}

/// A supervisor that lets go of the leash asks for the same as SIGTERM.
pub fn listen_to_supervisor(leash: Leash) {
    thread::spawn(move || {
        if leash.wait_for_release().is_ok() {
            interrupt(SIGTERM)
        }
    });
}

/// Returns a function that blocks until a signal comes.
#[cfg(unix)]
fn register() -> io::Result<impl FnOnce() -> i32> {
    use signal_hook::consts::SIGHUP;

    let hang_up = Some(SIGHUP).filter(|signal| !is_ignored(*signal));
    let mut signals =
        signal_hook::iterator::Signals::new(hang_up.iter().chain(&[SIGINT, SIGTERM]))?;
    Ok(move || signals.forever().next().unwrap_or(SIGTERM))
}

/// As `nohup` leaves SIGHUP.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn register() -> io::Result<impl FnOnce() -> i32> {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    let received = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize)?;
    }
    Ok(move || {
        while received.load(Ordering::Relaxed) == 0 {
            thread::sleep(std::time::Duration::from_millis(50));
        }
        received.load(Ordering::Relaxed) as i32
    })
}
