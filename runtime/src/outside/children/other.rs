//! As `unix.rs`, for Windows. There jsloop can neither signal a child nor exchange messages with it.

use std::ffi::OsString;
use std::io::{self, Empty, ErrorKind, Sink};
use std::os::windows::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

const DETACHED_PROCESS: u32 = 8;

fn lacks<T>(what: &str) -> io::Result<T> {
    Err(io::Error::new(ErrorKind::Unsupported, format!("on Windows jsloop lacks {what}")))
}

pub(crate) fn signals() -> impl Iterator<Item = (&'static str, i32)> {
    [("SIGINT", 2), ("SIGKILL", 9), ("SIGTERM", 15)].into_iter()
}

pub(crate) fn send_signal(_: i32, _: i32) -> io::Result<()> {
    lacks("signals")
}

pub(super) fn signal_of(_: ExitStatus) -> Option<i32> {
    None
}

pub(super) fn detach(command: &mut Command) {
    command.creation_flags(DETACHED_PROCESS);
}

pub(super) fn await_child(_: &mut Command, _: Arc<AtomicBool>) -> io::Result<(Empty, Sink)> {
    lacks("messages between processes")
}

pub(super) fn join_parent(_: OsString) -> io::Result<(Empty, Sink)> {
    lacks("messages between processes")
}
