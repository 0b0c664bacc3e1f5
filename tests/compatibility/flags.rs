//! Each flag does its job, and each status keeps its meaning.

use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::desktop::{Desktop, eventually};
use crate::support::server::Server;
use crate::support::{Folder, Run, interrupt, page, run_script};

const RACE: &str = "setTimeout(() => console.log('timer')); setImmediate(() => console.log('now'))";
const PANEL: [u8; 3] = [0x0d, 0x10, 0x20];
const SPIN: &str = "for (;;);";

/// A flag that all three commands take, a script, and what it then prints.
const SHAPING: &[(&[&str], &str, &str)] = &[
    (&["--node"], "console.log(process.version.slice(0, 3))", "v20\n"),
    (&["--node=20"], "console.log(process.version.slice(0, 3))", "v20\n"),
    (&["--node=10"], "console.log(process.version.slice(0, 3))", "v10\n"),
    (&["--until", "250ms"], "let n = 0; setInterval(() => console.log(++n), 100)", "1\n2\n"),
    (
        &["--frames", "2"],
        "(function next(n) { requestAnimationFrame(() => next(n + 1, console.log(n))) })(1)",
        "1\n2\n",
    ),
    (&["--refresh-rate", "10"], "requestAnimationFrame((at) => console.log(at | 0))", "100\n"),
    (&["--size", "320x200"], "console.log(innerWidth, innerHeight)", "320 200\n"),
    (&["--seed", "7"], "console.log(Math.random())", "0.773381802821399\n"),
    (&["--date", "2030-05-06T07:08:09Z"], "console.log(Date.now() / 1000 | 0)", "1904281689\n"),
    (&["--root", "."], "fetch('/top.txt').then((it) => it.text()).then(console.log)", "top\n"),
    (&["--script-timeout", "0", "--memory-limit", "0"], "console.log(1)", "1\n"),
];

fn first_outcome(run: &Run) -> String {
    let result: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    result["outcomes"][0]["stdout"].as_str().unwrap().into()
}

#[test]
fn the_flags_that_shape_a_run_do_so_in_each_command() {
    for (flags, code, printed) in SHAPING {
        let folder = Folder::new().with("top.txt", "top");
        let folder = folder.with("in/a.js", code).with("in/a.out", printed);
        let run = |command: &[&str]| folder.run(&[command, flags, &["in/a.js"]].concat());
        assert_eq!(run(&[]).clean(), *printed, "{flags:?}");
        assert_eq!(first_outcome(&run(&["explore", "--json"])), *printed, "{flags:?}");
        let test = run(&["test"]);
        assert!(test.status == 0 && test.stdout.contains("1 passed"), "{flags:?}: {test:?}");
    }
}

#[test]
fn each_kind_of_page_runs() {
    let markup = "<script>console.log(location.search + location.hash + 1)</script>";
    let server = Server::new(&[("/", "200 OK\nContent-Type: text/html", markup)]);
    let xml =
        "<script xmlns='http://www.w3.org/1999/xhtml'>console.log(document.contentType)</script>";
    let folder = page(markup).with("a.xhtml", xml).with("a.mjs", "console.log(await 1)");
    let run = |name: &str| folder.run(&["--headless", name]).clean();
    assert_eq!(run("page.html?a#b"), "?a#b1\n");
    assert_eq!(run("a.xhtml"), "application/xhtml+xml\n");
    assert_eq!([run("a.mjs"), run(&server.origin)], ["1\n", "1\n"]);
    for text in [markup, "console.log(1)"] {
        assert_eq!(folder.run_with_stdin(&["--headless", "-"], text).clean(), "1\n");
    }
    let arguments = run_script("console.log(process.argv[2])", &["--node", "--", "-x"]);
    assert_eq!(arguments.clean(), "-x\n");
}

#[test]
fn offline_keeps_a_page_from_the_network() {
    let server = Server::new(&[("/", "200 OK\nAccess-Control-Allow-Origin: *", "")]);
    let code = format!("fetch('{}').catch(() => console.log('refused'))", server.origin);
    let folder = Folder::new().with("a.js", code).with("a.out", "refused\n");
    assert_eq!(folder.run(&["--offline", "a.js"]).stdout, "refused\n");
    assert_eq!(
        first_outcome(&folder.run(&["explore", "--json", "--offline", "a.js"])),
        "refused\n"
    );
    assert_eq!(folder.run(&["test", "--offline", "a.js"]).status, 0);
    assert!(server.requests().is_empty());
}

#[test]
fn input_is_played_and_the_end_is_shown() {
    let folder = page("<p onclick='this.id = `hit`'>text").with("a.input", "click p");
    let flags = ["--input", "a.input", "--dump-dom", "--eval", "6 * 7", "page.html"];
    let printed = folder.run(&[&["--headless"], &flags[..]].concat()).clean();
    let explored = first_outcome(&folder.run(&[&["explore", "--json"], &flags[..]].concat()));
    for text in [printed, explored] {
        assert!(text.contains(r#"id="hit">text</p>"#) && text.contains("42\n"), "{text}");
    }
}

#[test]
fn the_clock_is_chosen() {
    let start = Instant::now();
    let real = run_script("setTimeout(() => console.log(1), 300)", &["--clock", "real"]);
    assert!(real.clean() == "1\n" && start.elapsed() >= Duration::from_millis(300));
    let a_day = "setTimeout(() => console.log(new Date().toISOString().slice(0, 10)), 864e5)";
    assert_eq!(run_script(a_day, &["--clock", "virtual", "--until", "2d"]).clean(), "2025-01-02\n");
}

#[test]
fn pictures_and_views_are_written() {
    let folder = page(
        "<body style='background: red'><script>setTimeout(() => console.log('said'), 50)</script>",
    );
    let pictures = ["--size", "40x30", "--screenshot", "s.png", "--record", "r.gif"];
    let views = ["--report", "r.html", "--explain"];
    let timeline = folder.run_page(&[&pictures[..], &views].concat()).clean();
    for picture in ["s.png", "r.gif"].map(|name| folder.picture(name)) {
        assert_eq!((picture.dimensions(), picture[(20, 15)].0), ((40, 30), [255, 0, 0, 255]));
    }
    assert!(timeline.contains("task: the 50 ms timer set at page.html:1"), "{timeline}");
    assert!(timeline.contains("│ said"), "{timeline}");
    assert!(std::fs::read_to_string(folder.path("r.html")).unwrap().contains("said"));
}

#[test]
fn inspect_opens_the_panel() {
    for flag in ["--inspect", "--inspect=running", "--inspect=paused"] {
        let desktop = Desktop::new(page("<script>console.log('ran')</script>")).open(&[flag], 1);
        let window = desktop.window("page.html");
        eventually("the panel", || (desktop.count(PANEL) > 10_000).then_some(()));
        if flag.ends_with("paused") {
            assert_eq!(desktop.line_within(Duration::from_millis(200)), None);
            desktop.xdotool(&format!("windowactivate --sync {window} key F8"));
        }
        assert_eq!(desktop.next_line(), "ran");
    }
}

#[test]
fn watch_runs_again_until_ctrl_c() {
    let folder = Folder::new().with("a.js", "console.log('first')");
    let mut child = folder.command(&["--watch", "a.js"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "first"));
    std::fs::write(folder.path("a.js"), "console.log('and second')").unwrap();
    assert!(lines.any(|line| line == "and second"));
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn statuses() {
    let hog = "for (const all = []; ; ) all.push(new Uint8Array(1 << 24).fill(1))";
    let folder = Folder::new().with("missing.input", "click nothing");
    let folder = folder.with("fine.js", "console.error(1)").with("fine.out", "other\n");
    let folder = folder.with("throws.js", "throw 1").with("rejects.js", "Promise.reject(1)");
    let folder = folder.with("spins.js", SPIN).with("spins.out", "").with("hog.js", hog);
    let folder = folder.with("race.js", RACE).with("exits.js", "process.exit(42)");
    for (command, status) in [
        ("fine.js", 0),
        ("explore fine.js", 0),
        ("throws.js", 1),
        ("rejects.js", 1),
        ("explore throws.js", 1),
        ("fine.js --input missing.input", 1),
        ("test fine.js", 1),
        ("test spins.js --timeout 200ms --script-timeout 0", 1),
        ("--no-such-flag fine.js", 2),
        ("absent.js", 2),
        ("fine.js --stats absent/s.json", 2),
        ("fine.js --replay 1-000000000-4000", 2),
        ("spins.js --script-timeout 200ms", 3),
        ("hog.js --memory-limit 200 --script-timeout 0", 3),
        ("explore --node race.js", 4),
        ("--node exits.js", 42),
    ] {
        let run = folder.run(&command.split(' ').collect::<Vec<_>>());
        assert_eq!(run.status, status, "{command}: {run:?}");
    }
}

#[test]
fn the_search_is_bounded_and_effects_are_allowed() {
    let many = "for (let n = 0; n < 6; n++) require('fs').stat('.', () => console.log(n))";
    let folder = Folder::new().with("many.js", many);
    let flags = "explore --node --json --runs 3 --random-runs 2 --time 10m --jobs 2 many.js";
    let run = folder.run(&flags.split(' ').collect::<Vec<_>>());
    let result: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!([&result["runs"], &result["random_runs"]], [5, 2], "{result}");
    assert_eq!(result["complete"], false);

    let folder = folder.with("writes.js", "require('fs').writeFileSync('made', '')");
    assert_eq!(folder.run(&["explore", "--node", "writes.js"]).status, 2);
    assert!(!folder.path("made").exists());
    assert_eq!(folder.run(&["explore", "--node", "-j1", "--allow-effects", "writes.js"]).status, 0);
    assert!(folder.path("made").exists());
}

#[test]
fn tests_are_updated_and_sharded() {
    let folder = Folder::new().with("a.js", "console.log('a')").with("b.js", "console.log('b')");
    assert_eq!(folder.run(&["test", "--update", "--jobs", "2", "a.js", "b.js"]).status, 0);
    assert_eq!(std::fs::read_to_string(folder.path("a.out")).unwrap(), "a\n");
    let folder = folder.with("b.out", "\u{feff}b\r\n");
    for (shard, name) in [("1/2", "a.js"), ("2/2", "b.js")] {
        let printed = folder.run(&["test", "-j1", "--shard", shard, "."]).clean();
        assert!(printed.contains(name) && printed.ends_with("1 passed, 0 failed\n"), "{printed}");
    }
}

#[test]
fn the_command_describes_itself() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(Folder::new().run(&["completions", shell]).clean().contains("headless"), "{shell}");
    }
    for (flag, start) in
        [("-V", "jsloop "), ("--version", "jsloop "), ("-h", "Runs"), ("--help", "Runs")]
    {
        assert!(Folder::new().run(&[flag]).clean().starts_with(start), "{flag}");
    }
}
