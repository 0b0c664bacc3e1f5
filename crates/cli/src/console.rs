//! Prints the page's lines and the command's results, and ends the process if they cannot be printed.

use std::io::{self, ErrorKind, IsTerminal, stderr, stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use jsloop::{Level, Output};

use crate::ending::{exit, wait_if_held};
use crate::status::Status;
use crate::supervision::{self, Entry};
use crate::terminal::{self, Colour, bytes_as_text, complain, notice};
use crate::{outputs, views};

static HAD_UNCAUGHT: AtomicBool = AtomicBool::new(false);
static ENDS_WHEN_UNREAD: AtomicBool = AtomicBool::new(false);

/// Where the page's lines go.
pub struct Console {
    pub is_node: bool,
}

fn note_failure(level: Level, text: &str) {
    let first_line = || text.lines().next().unwrap_or_default().trim().to_owned();
    match level {
        Level::Uncaught => {
            HAD_UNCAUGHT.store(true, Ordering::Relaxed);
            supervision::tell(|| Entry::Uncaught(first_line()));
        }
        Level::Error if text.trim_start().starts_with("Assertion failed") => {
            supervision::tell(|| Entry::Failure("an assertion failed".into()));
        }
        _ => {}
    }
}

impl Output for Console {
    fn print(&mut self, level: Level, text: &str) {
        wait_if_held();
        note_failure(level, text);
        match level {
            Level::Notice => notice(text),
            // The timeline has the line. A complaint is repeated only where it would not be seen twice.
            _ if views::is_explaining()
                && (level == Level::Log || (stdout().is_terminal() && stderr().is_terminal())) => {}
            // Node's console writes to its streams.
            Level::Log if self.is_node => write_stream(level, format!("{text}\n").as_bytes()),
            Level::Warning | Level::Error if self.is_node && !stderr().is_terminal() => {
                write_stream(level, format!("{text}\n").as_bytes())
            }
            Level::Log => print(text),
            Level::Warning => complain(Colour::Yellow, text),
            _ => complain(Colour::Red, text),
        }
    }

    fn write_bytes(&mut self, level: Level, bytes: &[u8]) {
        wait_if_held();
        match views::is_explaining() {
            true => self.write(level, &bytes_as_text(bytes)),
            false => write_stream(level, bytes),
        }
    }
}

fn write_stream(level: Level, bytes: &[u8]) {
    match level {
        Level::Log => check_written(terminal::write_to_stdout(bytes)),
        _ => terminal::write_to_stderr(bytes),
    }
}

/// The status of a run that ends now.
pub fn status_so_far() -> Status {
    let has_failed = HAD_UNCAUGHT.load(Ordering::Relaxed) || outputs::has_input_left();
    if has_failed { Status::Failed } else { Status::Ended }
}

/// Ends the process if meanwhile nobody is reading any more, as after `| head`. At other times the
/// lines are dropped and the work goes on, since its status is still to be found.
pub fn while_read<T>(work: impl FnOnce() -> T) -> T {
    ENDS_WHEN_UNREAD.store(true, Ordering::Relaxed);
    let result = work();
    ENDS_WHEN_UNREAD.store(false, Ordering::Relaxed);
    result
}

pub fn print(text: &str) {
    print_parts(&[(Colour::Plain, text)]);
}

/// Prints one line.
pub fn print_parts(parts: &[(Colour, &str)]) {
    check_written(terminal::print_line(parts));
}

fn check_written(outcome: io::Result<()>) {
    match outcome {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            supervision::tell(|| Entry::Unread);
            if ENDS_WHEN_UNREAD.load(Ordering::Relaxed) {
                exit(status_so_far())
            }
        }
        Err(error) => {
            notice(&format!("cannot write to standard output: {error}"));
            exit(Status::Usage)
        }
    }
}
