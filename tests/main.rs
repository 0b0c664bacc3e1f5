//! Tests of the `jsloop` command, as one binary because linking is slow.

mod access;
mod cases;
mod command;
mod console;
mod errors;
mod examples;
mod explore;
mod language;
mod manual;
mod other_loops;
mod pictures;
mod support;
mod test_command;
mod user;
mod views;
mod window;
