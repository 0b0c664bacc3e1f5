//! Tests of the `jsloop` command, as one binary because linking is slow.

mod cases;
mod command;
mod console;
mod errors;
mod examples;
mod language;
mod pictures;
mod support;
mod window;
