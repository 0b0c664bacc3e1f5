//! What child processes need of Unix.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process, kill_process_group, test_kill_process};

pub(super) use super::channel::{await_child, join_parent};

const SIGNALS: &[(&str, Signal)] = &[
    ("SIGHUP", Signal::HUP),
    ("SIGINT", Signal::INT),
    ("SIGQUIT", Signal::QUIT),
    ("SIGILL", Signal::ILL),
    ("SIGTRAP", Signal::TRAP),
    ("SIGABRT", Signal::ABORT),
    ("SIGBUS", Signal::BUS),
    ("SIGFPE", Signal::FPE),
    ("SIGKILL", Signal::KILL),
    ("SIGUSR1", Signal::USR1),
    ("SIGSEGV", Signal::SEGV),
    ("SIGUSR2", Signal::USR2),
    ("SIGPIPE", Signal::PIPE),
    ("SIGALRM", Signal::ALARM),
    ("SIGTERM", Signal::TERM),
    ("SIGCHLD", Signal::CHILD),
    ("SIGCONT", Signal::CONT),
    ("SIGSTOP", Signal::STOP),
    ("SIGTSTP", Signal::TSTP),
    ("SIGTTIN", Signal::TTIN),
    ("SIGTTOU", Signal::TTOU),
    ("SIGURG", Signal::URG),
    ("SIGXCPU", Signal::XCPU),
    ("SIGXFSZ", Signal::XFSZ),
    ("SIGVTALRM", Signal::VTALARM),
    ("SIGPROF", Signal::PROF),
    ("SIGWINCH", Signal::WINCH),
    ("SIGSYS", Signal::SYS),
];

pub(crate) fn signals() -> impl Iterator<Item = (&'static str, i32)> {
    SIGNALS.iter().map(|(name, signal)| (*name, signal.as_raw()))
}

/// A negative `pid` stands for a group. Signal 0 only asks whether the process is there.
pub(crate) fn send_signal(pid: i32, number: i32) -> io::Result<()> {
    let target = pid.checked_abs().and_then(Pid::from_raw).ok_or(io::ErrorKind::InvalidInput)?;
    Ok(match Signal::from_named_raw(number) {
        Some(signal) if pid < 0 => kill_process_group(target, signal),
        Some(signal) => kill_process(target, signal),
        None if number == 0 => test_kill_process(target),
        None => Err(rustix::io::Errno::INVAL),
    }?)
}

pub(super) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

pub(super) fn detach(command: &mut Command) {
    command.process_group(0);
}
