//! Tests of the `jsloop` command, as one binary because linking is slow.

mod access;
mod bad_pages;
mod cases;
mod command;
mod console;
mod embedding;
mod errors;
mod examples;
mod explore;
mod installing;
mod language;
mod manual;
mod memory;
mod other_loops;
mod pictures;
mod saved_files;
mod support;
mod test_command;
mod user;
mod views;
mod window;
