//! Every page under `tests/cases` prints what Chromium printed.

use crate::support::{Folder, files, repository};

fn check(folder: &str) {
    let folder = format!("tests/cases/{folder}");
    let run = Folder::new().run(&["test", repository().join(&folder).to_str().unwrap()]);
    // Counting finds a page that has no recording, which the command would pass over.
    let summary = format!("\n{} passed, 0 failed\n", files(&folder, "html").len());
    assert!(run.status == 0 && run.stdout.ends_with(&summary), "{}{}", run.stdout, run.stderr);
}

#[test]
fn core() {
    check("core");
}

#[test]
fn event_loop() {
    check("loop");
}

#[test]
fn engine() {
    check("engine");
}

#[test]
fn libraries() {
    check("libraries");
}

#[test]
fn dom() {
    check("dom");
}

#[test]
fn api() {
    check("api");
}

#[test]
fn input() {
    check("input");
}
