//! Playwright, Puppeteer and Vitest, with jsloop as their browser. What Chromium could pass is run in that too.

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use crate::support::{Folder, Run, repository};

const JSLOOP: &str = env!("CARGO_BIN_EXE_jsloop");

/// Runs in the example's folder share Vite's cache, and each keeps two cores busy.
static EXAMPLE: Mutex<()> = Mutex::new(());

fn chromium() -> PathBuf {
    let folders = std::env::var_os("PATH").unwrap();
    let mut paths = std::env::split_paths(&folders).map(|folder| folder.join("chromium"));
    paths.find(|path| path.exists()).expect("Chromium is installed")
}

fn browsers() -> [PathBuf; 2] {
    [JSLOOP.into(), chromium()]
}

/// Runs a program in a folder of the repository. Its words are separated by spaces.
fn client(folder: &str, words: &str, browser: &Path) -> Command {
    let (mut words, folder) = (words.split(' '), repository().join(folder));
    let mut command = Command::new("npx");
    command.args(["--no", "--"]).arg(words.next().unwrap()).args(words).current_dir(folder);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    command.env("BROWSER_PATH", browser).env("PORT", port.to_string()).env("FORCE_COLOR", "0");
    command
}

/// Returns what it has printed.
#[track_caller]
fn passes(mut command: Command) -> String {
    let Run { status, stdout, stderr } = command.output().unwrap().into();
    assert_eq!(status, 0, "{command:?}\n{stdout}\n{stderr}");
    stdout
}

/// Runs a file in Node's own test runner.
#[track_caller]
fn passes_in_node(folder: &str, file: &str, browser: &Path) {
    let mut command = client(folder, "node", browser);
    command.args(["--test", "--test-reporter=tap", file]);
    let output = passes(command);
    assert!(output.contains("\n# skipped 0\n") && !output.contains("\n# pass 0\n"), "{output}");
}

#[test]
fn playwright_s_tests_pass_in_both_browsers() {
    for browser in browsers() {
        let (mut command, results) =
            (client("tests/automation", "playwright test", &browser), Folder::new());
        command.arg("--output").arg(results.path("results"));
        assert!(passes(command).contains(" passed"));
    }
}

#[test]
fn puppeteer_s_tests_pass_in_both_browsers() {
    browsers().iter().for_each(|it| passes_in_node("tests/automation", "puppeteer.test.mjs", it));
}

#[test]
fn clients_connect_to_both_browsers() {
    browsers().iter().for_each(|it| passes_in_node("tests/automation", "connecting.test.mjs", it));
}

#[test]
fn strangers_bad_messages_and_stuck_pages_do_no_harm() {
    passes_in_node("tests/automation", "safety.test.mjs", JSLOOP.as_ref());
}

#[test]
fn a_driven_page_is_shuffled_reported_and_spared_its_waits() {
    passes_in_node("tests/automation", "extras.test.mjs", JSLOOP.as_ref());
}

/// The time-outs are only for a machine that is busy with other tests.
fn playwright_on_example(flags: &str, browser: &Path, results: &Folder) -> Command {
    let mut command = client(
        "examples/search-app",
        &format!("playwright test --workers 1 --timeout 120000{flags}"),
        browser,
    );
    command.arg("--output").arg(results.path("results"));
    command
}

#[test]
fn the_example_passes_in_both_browsers_under_each_client() {
    let _turn = EXAMPLE.lock();
    for browser in browsers() {
        assert!(passes(playwright_on_example("", &browser, &Folder::new())).contains("3 passed"));
        passes_in_node("examples/search-app", "tests/puppeteer.test.mjs", &browser);
        assert!(passes(client("examples/search-app", "vitest run", &browser)).contains("3 passed"));
    }
}

#[test]
fn shuffling_finds_the_example_s_race_and_its_seed_brings_it_back() {
    let _turn = EXAMPLE.lock();
    let shuffled = |seed: &str, flags: &str| {
        let results = Folder::new();
        let mut command = playwright_on_example(
            &format!(" --grep last.query {flags}"),
            JSLOOP.as_ref(),
            &results,
        );
        Run::from(command.env("JSLOOP_SHUFFLE", seed).output().unwrap())
    };
    // About half of all seeds find it, so 60 repeats leave nothing to luck. The run stops at the first.
    let search = shuffled("random", "--repeat-each 60 --max-failures 1");
    assert!(search.status == 1 && search.stdout.contains("toHaveText"), "{search:?}");
    let last_line =
        search.stderr.lines().rfind(|line| line.contains(" back until after ")).expect("a seed");
    let seed = last_line.trim_start_matches("jsloop: JSLOOP_SHUFFLE=").split(' ').next().unwrap();
    let again = shuffled(seed, "--repeat-each 10");
    assert!(again.stdout.contains("10 failed") && !again.stdout.contains(" passed"), "{again:?}");
}
