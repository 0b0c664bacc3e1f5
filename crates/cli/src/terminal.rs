//! Writes to standard output and standard error, in colour and with nothing that could drive a terminal.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write, stderr, stdout};
use std::sync::LazyLock;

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

/// A file or a pipe gets a Node script's very bytes, as it would from Node.
fn fit_for<'a>(stream: &impl IsTerminal, bytes: &'a [u8]) -> Cow<'a, [u8]> {
    match stream.is_terminal() {
        true => as_plain_text(&bytes_as_text(bytes)).into_bytes().into(),
        false => bytes.into(),
    }
}

pub fn write_to_stdout(bytes: &[u8]) -> io::Result<()> {
    write_and_flush(&fit_for(&stdout(), bytes))
}

pub fn write_to_stderr(bytes: &[u8]) {
    let _ = stderr().write_all(&fit_for(&stderr(), bytes));
}

pub fn print_line(parts: &[(Colour, &str)]) -> io::Result<()> {
    write_and_flush(line(parts, *COLOURS_STDOUT).as_bytes())
}

fn write_and_flush(bytes: &[u8]) -> io::Result<()> {
    stdout().write_all(bytes).and_then(|()| stdout().flush())
}

pub fn notice(text: &str) {
    complain(Colour::Cyan, &format!("jsloop: {text}"));
}

pub fn complain(colour: Colour, text: &str) {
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
