//! Writes the page's lines and our own to standard output and standard error.

use std::borrow::Cow;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use jsloop::{Level, Output};

use crate::ending::exit;
use crate::status::Status;
use crate::supervision::{self, Entry};
use crate::{outputs, views};

static HAD_UNCAUGHT: AtomicBool = AtomicBool::new(false);
static ENDS_WHEN_UNREAD: AtomicBool = AtomicBool::new(false);
static PAGE_IS_HELD: AtomicBool = AtomicBool::new(false);

static COLOURS_STDOUT: LazyLock<bool> = LazyLock::new(|| takes_colour(&stdout()));
static COLOURS_STDERR: LazyLock<bool> = LazyLock::new(|| takes_colour(&stderr()));

fn takes_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Plain = 0,
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34,
    Magenta = 35,
    Cyan = 36,
}

pub struct Terminal {
    pub is_node: bool,
}

/// The run is being ended from outside, so the page is to get no further than its next line.
pub fn hold_the_page() {
    PAGE_IS_HELD.store(true, Ordering::Relaxed);
}

fn wait_if_held() {
    while PAGE_IS_HELD.load(Ordering::Relaxed) {
        std::thread::park();
    }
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

impl Output for Terminal {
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
        Level::Log => write_out(&fit_for(&stdout(), bytes)),
        _ => drop(stderr().write_all(&fit_for(&stderr(), bytes))),
    }
}

/// A file or a pipe gets a Node script's very bytes, as it would from Node.
fn fit_for<'a>(stream: &impl IsTerminal, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    match stream.is_terminal() {
        true => as_plain_text(&bytes_as_text(bytes)).into_bytes().into(),
        false => bytes.into(),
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
    write_out(line(parts, *COLOURS_STDOUT).as_bytes());
}

fn write_out(bytes: &[u8]) {
    match stdout().write_all(bytes).and_then(|()| stdout().flush()) {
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

pub fn notice(text: &str) {
    complain(Colour::Cyan, &format!("jsloop: {text}"));
}

fn complain(colour: Colour, text: &str) {
    // There is nowhere left to report a failure.
    let _ = stderr().write_all(line(&[(colour, text)], *COLOURS_STDERR).as_bytes());
}

fn line(parts: &[(Colour, &str)], uses_colour: bool) -> String {
    let part = |&(colour, text): &(Colour, &str)| match uses_colour && colour != Colour::Plain {
        true => format!("\x1b[{}m{}\x1b[0m", colour as u8, as_plain_text(text)),
        false => as_plain_text(text),
    };
    parts.iter().map(part).collect::<String>() + "\n"
}

/// Spells out the bytes that are not UTF-8, so that different bytes stay different.
pub fn bytes_as_text(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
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
