//! Every page under `tests/cases` prints what Chromium printed.

use crate::support::{Folder, files};

fn check(folder: &str) {
    let mut failures = Vec::new();
    for page in files(&format!("tests/cases/{folder}"), "html") {
        let expected = std::fs::read_to_string(page.with_extension("out")).unwrap();
        let run = Folder::new().run(&["--headless", page.to_str().unwrap()]);
        if run.stdout != expected || run.status > 1 {
            failures.push(format!("{}\n--- recorded\n{expected}--- got\n{run:#?}", page.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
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
