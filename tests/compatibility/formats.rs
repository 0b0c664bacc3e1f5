//! What other programs read. Keys may be added, but none may go or change its type.

use serde_json::{Value, json};

use crate::support::{Folder, page};

const BUSY: &str = "<script>
    setTimeout(() => Promise.resolve().then(() => console.log('timer')), 1);
    requestAnimationFrame(() => requestAnimationFrame(() => console.warn('second frame')));
    requestAnimationFrame(() => console.log('frame'));
</script>";

/// Whether a value has every key of a model, with a value of the same type.
fn has_shape(value: &Value, model: &Value) -> bool {
    match (value, model) {
        (Value::Object(_), Value::Object(keys)) => {
            keys.iter().all(|(key, inner)| has_shape(&value[key], inner))
        }
        (Value::Array(items), Value::Array(inner)) => {
            items.iter().all(|item| has_shape(item, &inner[0]))
        }
        _ => std::mem::discriminant(value) == std::mem::discriminant(model),
    }
}

#[test]
fn stats() {
    let folder = page(BUSY);
    assert_eq!(folder.run_page(&["--stats", "s.json"]).status, 0);
    let stats = folder.json("s.json");
    let model = json!({
        "tasks": 0, "microtasks": 0, "frames": 0, "frames_presented": 0, "seconds": 0,
        "frame_time_ms": { "p50": 0, "p95": 0, "p99": 0, "max": 0 },
    });
    assert!(has_shape(&stats, &model), "{stats}");
    assert_eq!((&stats["frames"], &stats["microtasks"]), (&json!(2), &json!(1)));
}

#[test]
fn trace() {
    let folder = page(BUSY);
    assert_eq!(folder.run_page(&["--trace", "t.json"]).status, 0);
    let trace = folder.json("t.json");
    let model = json!({ "displayTimeUnit": "", "traceEvents": [{ "ph": "", "pid": 0 }] });
    assert!(has_shape(&trace, &model), "{trace}");
    let events = trace["traceEvents"].as_array().unwrap();
    for (phase, model) in [
        ("M", json!({ "name": "", "args": { "name": "" } })),
        ("B", json!({ "tid": 0, "ts": 0, "name": "", "cat": "", "args": { "source": "" } })),
        ("E", json!({ "tid": 0, "ts": 0 })),
        ("s", json!({ "tid": 0, "ts": 0, "name": "", "cat": "", "id": 0 })),
        ("f", json!({ "tid": 0, "ts": 0, "name": "", "cat": "", "id": 0, "bp": "" })),
        ("i", json!({ "tid": 0, "ts": 0, "name": "", "cat": "", "s": "", "args": { "at": "" } })),
    ] {
        let found: Vec<_> = events.iter().filter(|event| event["ph"] == phase).collect();
        assert!(!found.is_empty(), "no event is {phase}");
        assert!(found.iter().all(|event| has_shape(event, &model)), "{found:?}");
    }
    for category in ["task", "script", "microtask", "frame", "frame callback", "rendering", "log"] {
        assert!(events.iter().any(|event| event["cat"] == category), "nothing is a {category}");
    }
}

#[test]
fn explore() {
    let run = page(BUSY).run(&["explore", "--json", "--slack", "20", "page.html"]);
    let result: Value = serde_json::from_str(&run.stdout).unwrap();
    let model = json!({
        "complete": true, "runs": 0, "random_runs": 0, "slack_ms": 0, "verdict": "",
        "outcomes": [{
            "stdout": "", "stderr": "", "failed": true, "choices": [""], "runs": 0, "replay": "",
        }],
    });
    assert!(has_shape(&result, &model), "{result}");
    let printed = [0, 1].map(|index| result["outcomes"][index]["stdout"].as_str());
    assert_eq!(printed, [Some("timer\nframe\n"), Some("frame\ntimer\n")]);
    assert_eq!((run.status, result["slack_ms"].as_f64()), (4, Some(20.0)));
}

#[test]
fn junit() {
    let folder = Folder::new()
        .with("bad.js", "console.log('<new>')")
        .with("bad.out", "old\n")
        .with("good.js", "console.log(1)")
        .with("good.out", "1\n");
    assert_eq!(folder.run(&["test", "bad.js", "good.js", "--junit", "j.xml"]).status, 1);
    let xml = std::fs::read_to_string(folder.path("j.xml")).unwrap();
    let mut rest = xml.as_str();
    for part in [
        r#"<?xml version="1.0" encoding="UTF-8"?>"#,
        r#"<testsuites name="jsloop" tests="2" failures="1""#,
        r#"<testsuite name="jsloop" tests="2" failures="1""#,
        r#"<testcase classname="jsloop" name="bad.js" time=""#,
        r#"<failure message="the output differs">"#,
        "-old\n+&lt;new&gt;\n",
        "</failure>",
        r#"<testcase classname="jsloop" name="good.js" time=""#,
        "</testsuite>",
        "</testsuites>",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} is not in {xml}")).1;
    }
}
