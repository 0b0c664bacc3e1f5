//! `--explain`, `--trace` and `--report`.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::Value;

use crate::support::desktop::eventually;
use crate::support::{Folder, cases, drive_chromium, flags_for, page, recorded_stdout, repository};

/// `UPDATE_SNAPSHOTS=1` rewrites the snapshots, which are then to be read.
#[test]
fn explanations_match_their_snapshots() {
    for page in [cases("tests/explain"), cases("tests/explain/node")].concat() {
        let mut command = Folder::new().command(&["--explain"]);
        command.args(flags_for(&page)).current_dir(page.parent().unwrap());
        let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
        let snapshot = page.with_extension("txt");
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(&snapshot, &printed).unwrap();
        }
        assert_eq!(printed, std::fs::read_to_string(snapshot).unwrap(), "{page:?}");
    }
}

/// Checks that slices nest and that arrows join up, and returns the events.
#[track_caller]
fn well_formed(trace: &Value) -> &Vec<Value> {
    let events = trace["traceEvents"].as_array().unwrap();
    let (mut rows, mut arrows) = (BTreeMap::new(), BTreeMap::new());
    for event in events {
        let (phase, time) = (event["ph"].as_str().unwrap(), event["ts"].as_f64().unwrap_or(0.0));
        let (depth, latest) = rows.entry(event["tid"].as_u64()).or_insert((0, 0.0));
        match phase {
            "B" | "E" => {
                *depth += if phase == "B" { 1 } else { -1 };
                assert!(*depth >= 0 && time >= std::mem::replace(latest, time), "{event}");
            }
            "s" => assert!(arrows.insert(event["id"].as_u64(), time).is_none(), "{event}"),
            "f" => assert!(arrows.remove(&event["id"].as_u64()).unwrap() <= time, "{event}"),
            _ => {}
        }
    }
    assert!(arrows.is_empty() && rows.values().all(|it| it.0 == 0));
    events
}

#[test]
fn every_case_prints_the_same_while_it_is_watched() {
    let check = |case: &Path| {
        let folder = Folder::new();
        let flags = ["--explain", "--trace", "t.json", "--report", "r.html"];
        let output = folder.command(&flags).args(flags_for(case)).output().unwrap();
        let explained = String::from_utf8(output.stdout).unwrap();
        let complaints = String::from_utf8(output.stderr).unwrap();
        let is_complaint = |line: &&str| {
            let text = line.trim_start_matches("warning: ").trim_start_matches("error: ");
            complaints.lines().any(|it| it == text)
        };
        let lines = explained.lines().filter_map(|it| it.trim_start().strip_prefix("│ "));
        let expected = recorded_stdout(case);
        let printed: Vec<_> = lines.filter(|it| !is_complaint(it)).collect();
        let expected: Vec<_> = expected.lines().filter(|it| !is_complaint(it)).collect();
        // Each write of part of a line is a line in the timeline.
        assert_eq!(printed.concat(), expected.concat(), "{case:?}");
        well_formed(&folder.json("t.json"));
    };
    for folder in std::fs::read_dir(repository().join("tests/cases")).unwrap() {
        let cases = cases(folder.unwrap().path().to_str().unwrap());
        cases.iter().filter(|it| it.with_extension("out").exists()).for_each(|it| check(it));
    }
}

#[test]
fn a_trace_has_every_kind_of_slice_and_an_arrow_to_each_effect() {
    let folder = page(
        "<p>text</p><script>
        setTimeout(() => Promise.resolve().then(() => console.log('\"<\\\\')), 5);
        requestAnimationFrame(() => requestIdleCallback(() => {}));
        </script>",
    );
    folder.run_page(&["--trace", "t.json", "--record", "r.gif"]).clean();
    let trace = folder.json("t.json");
    let events = well_formed(&trace);
    let find = |name: &str| events.iter().position(|it| it["name"] == name).expect(name);
    for name in [
        "frame: rendering update",
        "frame callback: requestAnimationFrame",
        "rendering: style and layout",
        "rendering: paint",
        "idle period",
        "idle callback: requestIdleCallback",
        "\"<\\",
    ] {
        find(name);
    }
    let [timer, microtask] = ["task: 5 ms timer", "microtask: then"].map(find);
    assert_eq!(events[timer]["args"]["at"], "page.html:2");
    let time = |index: usize| events[index]["ts"].as_f64().unwrap();
    assert_eq!([1, 2].map(|it| events[microtask + it]["ph"].as_str().unwrap()), ["s", "f"]);
    assert!(time(timer) >= 5000.0 && (time(timer)..time(microtask)).contains(&time(microtask + 1)));
}

const ENDLESS: &str = "<script>setTimeout(() => { console.log('stuck'); for (;;); })</script>";

#[test]
fn a_killed_run_leaves_a_valid_trace() {
    let folder = page(ENDLESS);
    let mut child =
        folder.command(&["--headless", "page.html", "--trace", "t.json"]).spawn().unwrap();
    let has_line = |text: &String| text.contains("stuck") && text.ends_with("]}\n");
    eventually("a flush", || std::fs::read_to_string(folder.path("t.json")).ok().filter(has_line));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(
        folder.json("t.json")["traceEvents"].as_array().unwrap().last().unwrap()["name"],
        "stuck"
    );
}

#[test]
fn ctrl_c_completes_the_trace_and_the_report() {
    let folder = page(ENDLESS);
    let flags = ["--headless", "page.html", "--trace", "t.json", "--report", "r.html"];
    let mut child = folder.command(&flags).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    crate::support::interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    well_formed(&folder.json("t.json"));
    assert!(std::fs::read_to_string(folder.path("r.html")).unwrap().contains(r#""text":"stuck""#));
}

#[test]
fn the_report_works_in_chromium() {
    let folder = Folder::new();
    for name in ["short", "long"] {
        let page = repository().join(format!("tests/report/{name}.html"));
        folder
            .run(&["--headless", page.to_str().unwrap(), "--report", &format!("{name}.html")])
            .clean();
    }
    let lesson = repository().join("examples/promise-ticks.js");
    folder.run(&[lesson.to_str().unwrap(), "--report", "lesson.html"]).clean();
    drive_chromium("report.mjs", folder.path(""));
}
