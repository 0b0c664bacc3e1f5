//! Writes the page's lines and our own to standard output and standard error.

use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use jsloop::{Level, Output};

use crate::run::Status;

static HAD_UNCAUGHT: AtomicBool = AtomicBool::new(false);

static USES_COLOUR: LazyLock<bool> = LazyLock::new(|| {
    stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
});

pub struct Terminal;

impl Output for Terminal {
    fn print(&mut self, level: Level, text: &str) {
        HAD_UNCAUGHT.fetch_or(level == Level::Uncaught, Ordering::Relaxed);
        match level {
            Level::Log => print(text),
            Level::Warning => print_in_colour(33, text),
            Level::Notice => notice(text),
            _ => print_in_colour(31, text),
        }
    }
}

/// The status of a run that has come to its end.
pub fn status_so_far() -> Status {
    if HAD_UNCAUGHT.load(Ordering::Relaxed) { Status::Failed } else { Status::Ended }
}

pub fn print(text: &str) {
    match stdout().write_all((as_plain_text(text) + "\n").as_bytes()) {
        Ok(()) => {}
        // Nobody is reading any more, as after `| head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            std::process::exit(status_so_far() as i32)
        }
        Err(error) => {
            notice(&format!("cannot write to standard output: {error}"));
            std::process::exit(Status::Usage as i32)
        }
    }
}

pub fn notice(text: &str) {
    print_in_colour(36, &format!("jsloop: {text}"));
}

fn print_in_colour(code: u8, text: &str) {
    let text = as_plain_text(text);
    let line = if *USES_COLOUR { format!("\x1b[{code}m{text}\x1b[0m\n") } else { text + "\n" };
    // There is nowhere left to report a failure.
    let _ = stderr().write_all(line.as_bytes());
}

/// Spells out the control characters with which a page could drive the terminal.
pub fn as_plain_text(text: &str) -> String {
    let mut plain = String::with_capacity(text.len() + 1);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let ends_a_line =
            character == '\n' || (character == '\r' && characters.peek() == Some(&'\n'));
        if character.is_control() && character != '\t' && !ends_a_line {
            plain += &format!("\\x{:02x}", u32::from(character));
        } else {
            plain.push(character);
        }
    }
    plain
}
