//! Every case under `tests/cases` prints what Chromium or Node printed.

use std::panic::catch_unwind;
use std::sync::Mutex;
use std::thread;

use crate::support::{Folder, cases, flags_for, platform_of, repository};

fn folders() -> Vec<String> {
    let entries = std::fs::read_dir(repository().join("tests/cases")).unwrap().map(Result::unwrap);
    let folders = entries.filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> = folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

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

/// Each core takes the next folder that is waiting. A failure stops no other folder.
/// To run one folder alone, give it to `jsloop test`.
#[test]
fn every_folder_prints_what_was_recorded() {
    let folders = folders();
    assert!(!folders.is_empty(), "tests/cases has no folders");
    let (waiting, failed) = (Mutex::new(folders.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().next();
    let work = || {
        while let Some(folder) = next() {
            if catch_unwind(|| check(folder)).is_err() {
                failed.lock().unwrap().push(folder);
            }
        }
    };
    thread::scope(|threads| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            threads.spawn(work);
        }
    });
    let failed = failed.into_inner().unwrap();
    assert!(failed.is_empty(), "these folders of tests/cases failed, as told above: {failed:?}");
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
