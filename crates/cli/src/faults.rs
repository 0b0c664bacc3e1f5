//! Some of Boa's built-ins recurse with no bound, as `JSON.stringify` does for a `toJSON` that never
//! ends. This turns the fault that follows into a stop.

#![allow(unsafe_code)]

extern "C" fn on_fault(_: libc::c_int) {
    crate::limits::wait_to_be_stopped(&crate::limits::HAS_FAULTED);
    // SAFETY: it may be called from a handler, and takes no pointer.
    unsafe { libc::_exit(crate::status::Status::Stopped.code().into()) }
}

/// Takes the place of Rust's handler, which aborts, and uses the spare stack that each thread has for that.
pub fn catch() {
    for signal in [libc::SIGSEGV, libc::SIGBUS] {
        // SAFETY: all zeros is a valid `sigaction`, and the handler only sets a flag, sleeps and exits.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = on_fault as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_ONSTACK;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}
