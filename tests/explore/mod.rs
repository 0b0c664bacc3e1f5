//! `jsloop explore` and `--replay`.

mod delays;
mod everyday;
mod node;
mod outcomes;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::support::desktop::Desktop;
use crate::support::server::Server;
use crate::support::{Folder, cases, flags_for, page, recorded_stdout, repository};

/// The status, and the result.
fn explore(folder: &Folder, flags: &[&str]) -> (i32, Value) {
    let run = folder.run(&[&["explore", "--json"], flags].concat());
    (run.status, serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}")))
}

fn outputs(result: &Value) -> BTreeSet<&str> {
    result["outcomes"].as_array().unwrap().iter().map(|it| it["stdout"].as_str().unwrap()).collect()
}

/// Explores to the end, and replays each outcome.
#[track_caller]
fn outcomes_of(path: &Path, slack: &str) -> Value {
    let (folder, mut flags) = (Folder::new(), vec!["--headless", path.to_str().unwrap()]);
    flags.extend(path.extension().is_some_and(|it| it == "js").then_some("--node"));
    let (status, result) = explore(&folder, &[&flags[..], &["--slack", slack]].concat());
    assert_eq!(
        (status, &result["complete"]),
        (if outputs(&result).len() > 1 { 4 } else { 0 }, &true.into()),
        "{path:?}"
    );
    for outcome in result["outcomes"].as_array().unwrap() {
        let replay =
            [&flags[..], &["--replay", outcome["replay"].as_str().unwrap(), "--report", "r.html"]]
                .concat();
        assert_eq!(folder.run(&replay).stdout, outcome["stdout"], "{path:?}");
    }
    result
}

#[test]
fn each_race_has_exactly_the_outputs_that_were_seen() {
    for case in cases("tests/races") {
        let seen = std::fs::read_to_string(case.with_extension("seen")).unwrap();
        assert_eq!(outputs(&outcomes_of(&case, "4")), seen.split("---\n").collect(), "{case:?}");
    }
}

#[test]
fn every_recorded_output_is_among_its_case_s_outcomes() {
    for folder in ["core", "loop", "dom", "input", "node", "node10", "workers"] {
        for case in cases(&format!("tests/cases/{folder}")) {
            let flags =
                ["explore", "--json", "--runs", "6", "--random-runs", "3", "--allow-effects"];
            let output = Folder::new().command(&flags).args(flags_for(&case)).output().unwrap();
            let result: Value = serde_json::from_slice(&output.stdout)
                .unwrap_or_else(|_| panic!("{case:?}: {output:?}"));
            assert_eq!(result["outcomes"][0]["stdout"], recorded_stdout(&case), "{case:?}");
        }
    }
}

#[test]
fn slack_bounds_how_late_things_may_be() {
    let case = repository().join("tests/cases/core/two-scripts-timers-and-promises.html");
    assert_eq!(["4", "9", "20"].map(|slack| outputs(&outcomes_of(&case, slack)).len()), [1, 1, 4]);
}

#[test]
fn what_the_standard_fixes_has_one_outcome() {
    for (name, code) in [
        (
            "a.html",
            "<script>for (const n of [1, 2, 3]) Promise.resolve(n).then(console.log)</script>"
                .repeat(20)
                .as_str(),
        ),
        (
            "b.html",
            "<script>let n = 0; requestAnimationFrame(function f() { console.log(document.title = ++n); if (n < 60) requestAnimationFrame(f) })</script>",
        ),
        (
            "c.html",
            "<p id=p><script>for (let n = 0; n < 40; n++) setTimeout(() => console.log(p.textContent = n), n)</script>",
        ),
        ("d.js", "for (let n = 1; n < 12; n++) setTimeout(console.log, n, n)"),
    ] {
        let folder = Folder::new().with(name, code);
        assert_eq!(outputs(&outcomes_of(&folder.path(name), "4")).len(), 1, "{name}");
    }
}

#[test]
fn a_task_that_waits_for_a_click_s_frame_may_also_come_first() {
    let case = repository().join("tests/cases/order/click-timer-vs-frame.html");
    let input = case.with_extension("input");
    let flags = ["--headless", case.to_str().unwrap(), "--input", input.to_str().unwrap()];
    let (_, result) = explore(&Folder::new(), &flags);
    assert_eq!(result["outcomes"][0]["stdout"], recorded_stdout(&case));
    assert_eq!(outputs(&result), ["raf\ntimeout\ndone\n", "timeout\nraf\ndone\n"].into());
}

#[test]
fn each_example_has_its_bug() {
    for (name, bug, reason) in [
        ("stale-response", "showing: cat, car, cab\n", "the load of support/cat.json"),
        ("async-dependency", "the chart library is missing\n", "the load of support/app.js"),
        (
            "iframe-not-listening",
            "the page has sent the theme\n",
            "`support/widget.html` took more than",
        ),
        (
            "transition-needs-a-frame",
            "the toast faded in\n",
            "the frame came before the 0 ms timer set at transition-needs-a-frame.html:",
        ),
    ] {
        let result = outcomes_of(&repository().join(format!("examples/races/{name}.html")), "4");
        let [usual, other] = &result["outcomes"].as_array().unwrap()[..] else {
            panic!("{result:#}")
        };
        assert!(usual["stdout"] != bug && other["stdout"] == bug, "{result:#}");
        assert!(other["choices"][0].as_str().unwrap().starts_with(reason), "{result:#}");
    }
}

#[test]
fn workers_and_files_race() {
    let workers = page(
        "<script>for (const name of 'ab') new Worker(`data:text/javascript,postMessage('${name}')`).onmessage = ({ data }) => console.log(data)</script>",
    );
    assert_eq!(outputs(&outcomes_of(&workers.path("page.html"), "4")), ["a\nb\n", "b\na\n"].into());
    let files = Folder::new().with("a.js", "for (const name of 'ab') require('fs').stat('.', () => console.log(name)); setImmediate(console.log, 'c')");
    assert_eq!(outputs(&outcomes_of(&files.path("a.js"), "4")).len(), 6);
}

const QUIET_RACE: &str = "<title>page</title><button>b</button><script>
    let last;
    onclick = () => { requestAnimationFrame(() => last = 'frame'); setTimeout(() => last = 'timer') };
    setTimeout(() => document.title = last, 200);
    </script>";

#[test]
fn outcomes_differ_by_what_is_asked_for_and_a_token_fits_one_run() {
    let folder = page(QUIET_RACE).with("a.input", "click button").with("other.html", "<p>");
    let flags = ["page.html", "--input", "a.input"];
    assert_eq!(outputs(&explore(&folder, &flags).1).len(), 1);
    assert_eq!(outputs(&explore(&folder, &[&flags[..], &["--dump-dom"]].concat()).1).len(), 2);
    let (_, result) = explore(&folder, &[&flags[..], &["--eval", "last"]].concat());
    assert_eq!(outputs(&result), ["frame\n", "timer\n"].into());

    assert_eq!(result["outcomes"][0]["stdout"], "timer\n");
    let token = result["outcomes"][1]["replay"].as_str().unwrap();
    let too_far = format!("{token}-99.1");
    for (flags, token, complaint) in [
        (&["other.html"][..], token, "another page"),
        (&["page.html"], token, "another --input"),
        (&flags, &too_far, "did not go as"),
        (&flags, "x", "give a token"),
        (&flags, "4-a-b", "later jsloop"),
    ] {
        let run = folder.run(&[&["--headless", "--replay", token], flags].concat());
        assert!(run.status == 2 && run.stderr.contains(complaint), "{run:?}");
    }
    let desktop = Desktop::new(folder).open(&["--input", "a.input", "--replay", token], 1);
    desktop.window("frame");
}

/// Tokens are kept in bug reports. If this fails, the format needs a new version.
#[test]
fn a_stored_token_still_replays() {
    let case = repository().join("tests/races/timer-versus-frame.html");
    let run = Folder::new().run(&[
        "--headless",
        "--replay",
        "1-9d18f1ec2-4000-0.1",
        case.to_str().unwrap(),
    ]);
    assert_eq!(run.clean(), "frame callback\ntimer\ndone\n");
}

#[test]
fn a_bounded_search_says_so_and_goes_on_at_random() {
    let folder = page(
        "<script>for (const n of [1, 2, 3, 4, 5]) fetch(`data:,${n}`).then(() => console.log(n))</script>",
    );
    let flags = ["page.html", "--runs", "5", "--random-runs", "40"];
    let [(_, result), (_, again)] =
        ["1", "3"].map(|jobs| explore(&folder, &[&flags[..], &["--jobs", jobs]].concat()));
    assert_eq!(result, again);
    assert!(
        result["complete"] == false && result["runs"] == 45 && outputs(&result).len() > 10,
        "{result:#}"
    );
    assert!(
        folder
            .run(&[&["explore"], &flags[..]].concat())
            .stdout
            .contains("not complete (--runs raises")
    );
}

#[test]
fn effects_on_the_world_need_leave() {
    for code in [
        "require('fs').writeFileSync('made', '')",
        "require('net').connect(1, '127.0.0.1').on('error', () => {})",
        "require('child_process').execFileSync('touch', ['made'])",
        "require('child_process').spawn('touch', ['made'])",
    ] {
        let folder = Folder::new()
            .with("a.js", format!("try {{ {code} }} catch {{}} setImmediate(() => {{}})"));
        let refused = folder.run(&["explore", "--node", "a.js"]);
        assert!(
            refused.status == 2
                && refused.stderr.contains("--allow-effects")
                && !folder.path("made").exists(),
            "{refused:?}"
        );
        assert_eq!(folder.run(&["explore", "--node", "a.js", "--allow-effects"]).status, 0);
    }
}

#[test]
fn each_resource_is_fetched_once() {
    let markup = "<script async src=a.js></script><script async src=b.js></script>";
    let server = Server::new(&[
        ("/", "200 OK", markup),
        ("/a.js", "200 OK", "console.log('a')"),
        ("/b.js", "200 OK", "console.log('b')"),
    ]);
    let (_, result) = explore(&Folder::new(), &[&server.origin]);
    assert_eq!((outputs(&result).len(), server.requests().len()), (2, 3));
}
