//! Every case under `tests/cases` prints what Chromium or Node printed.

use crate::support::{Folder, cases, flags_for, platform_of, repository};

fn check(folder: &str) {
    let folder = format!("tests/cases/{folder}");
    let path = repository().join(&folder);
    let arguments: Vec<_> =
        ["test", path.to_str().unwrap()].into_iter().chain(platform_of(&path)).collect();
    let run = Folder::new().run(&arguments);
    // Counting finds a page that has no recording, which the command would pass over.
    let summary = format!("\n{} passed, 0 failed\n", cases(&folder).len());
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

#[test]
fn clicks() {
    check("clicks");
}

#[test]
fn hits() {
    check("hits");
}

#[test]
fn language() {
    check("language");
}

#[test]
fn ticks() {
    check("ticks");
}

#[test]
fn node() {
    check("node");
}

#[test]
fn node_10() {
    check("node10");
}

#[test]
fn workers() {
    check("workers");
}

/// The runs are each other's load. Their explanations hold every task and its time.
#[test]
fn threads_and_sockets_run_the_same_way_under_load() {
    let names = [
        "workers/ports-cross-threads.html",
        "workers/errors-climb.html",
        "node/close-phase-follows-check.js",
    ];
    for case in names.map(|it| repository().join("tests/cases").join(it)) {
        let folder = Folder::new();
        let runs: Vec<_> = (0..20)
            .map(|_| folder.command(&["--explain"]).args(flags_for(&case)).spawn().unwrap())
            .collect();
        let outputs: Vec<_> =
            runs.into_iter().map(|it| it.wait_with_output().unwrap().stdout).collect();
        assert!(outputs[0].len() > 100 && outputs.iter().all(|it| *it == outputs[0]), "{case:?}");
    }
}
