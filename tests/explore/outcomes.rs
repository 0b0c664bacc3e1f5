//! What makes an outcome, and the status that a search ends with.

use serde_json::Value;

use super::{explore, outputs};
use crate::support::{Folder, page};

/// The script has `late`, which tells whether its load came after a timer of 100 ms.
fn after_load(markup: &str, code: &str) -> Folder {
    let start =
        "let late = false; const start = performance.now(); setTimeout(() => late = true, 100);";
    page(&format!("{markup}<script>{start} fetch('a.txt').then(() => {{ {code} }})</script>"))
        .with("a.txt", "")
}

fn count(result: &Value) -> usize {
    result["outcomes"].as_array().unwrap().len()
}

#[test]
fn the_final_dom_counts_with_its_fields_and_shadow_trees() {
    for (markup, code, changed) in [
        ("<input id=f>", "f.value = late", r#"<input id="f"> value: "true""#),
        ("<input id=f type=checkbox>", "f.checked = late", "checked: true"),
        (
            "<select id=f><option>a<option>b</select>",
            "f.selectedIndex = +late",
            r#"selected: ["b"]"#,
        ),
        ("<p id=f>", "f.attachShadow({ mode: 'closed' }).append(late)", r#""true""#),
        ("<p id=f>", "f.textContent = 'x'.repeat(5000) + late + '\\x1b'", r#"xtrue\u{1b}""#),
    ] {
        let run = after_load(markup, code).run(&["explore", "page.html"]);
        let added = run.stdout.lines().find(|it| it.starts_with("  │+")).unwrap_or_default();
        assert!(run.status == 4 && added.ends_with(changed) && added.len() < 200, "{run:?}");
    }
}

#[test]
fn the_order_of_attributes_classes_and_styles_does_not_count() {
    let code = "for (const name of late ? 'ab' : 'ba') { f.classList.add(name); f.setAttribute(name, ''); f.style.setProperty(`--${name}`, 0) }";
    assert_eq!(explore(&after_load("<p id=f>", code), &["page.html"]).0, 0);
}

#[test]
fn a_time_that_is_printed_makes_no_outcome_and_any_other_number_does() {
    for (code, outcomes) in [
        ("console.log(`took ${performance.now() - start} ms`)", 1),
        ("f.textContent = new Date().toISOString(); console.log(new Event('e').timeStamp)", 1),
        ("console.log(((Date.now() - new Date(performance.timeOrigin)) / 1000).toFixed(1))", 1),
        ("console.log(performance.now(), +late)", 2),
        ("console.log(performance.now() - start > 50 ? 1 : 2)", 2),
        ("if (performance.now() - start > 5000) console.log('expired')", 2),
        ("console.log(performance.now() - start > 50 ? 'slow' : 'fast')", 2),
    ] {
        let (_, result) = explore(&after_load("<p id=f>", code), &["page.html"]);
        assert!(result["complete"] == true && count(&result) == outcomes, "{code}: {result:#}");
    }
}

#[test]
fn an_endless_page_that_starts_late_is_only_behind() {
    let ticking = "let n = 0; setInterval(() => console.log(f.textContent = `tick ${++n}`), 30);";
    for (more, outcomes) in [("", 1), ("f.title = +late", 2), ("n = late ? 500 : 0", 2)] {
        let folder = after_load("<p id=f>", &format!("{ticking} {more}"));
        let (_, result) = explore(&folder, &["page.html", "--until", "1s"]);
        assert_eq!(count(&result).min(2), outcomes, "{result:#}");
    }
}

#[test]
fn an_unfinished_search_and_a_missing_script_are_no_success() {
    let quiet = page("<script>for (const n of 'abcde') fetch('data:,').then(() => {})</script>");
    assert_eq!(explore(&quiet, &["page.html", "--runs", "5", "--random-runs", "2"]).0, 5);
    for markup in [
        "<script src=missing.js></script>",
        "<script type=module>import './missing.js'</script>",
        "<script>new Worker('missing.js')</script>",
    ] {
        let run = page(markup).run(&["explore", "page.html"]);
        assert!(run.status == 1 && run.stderr.contains("missing.js"), "{run:?}");
    }
}

#[test]
fn a_schedule_that_hits_a_limit_is_an_outcome_whose_token_hits_it_again() {
    for (code, limit, complaint) in [
        ("for (;;);", ["--script-timeout", "2s"], "has run for over"),
        (
            "for (const all = [];;) all.push('x'.repeat(1e6));",
            ["--memory-limit", "300"],
            "MiB of memory",
        ),
    ] {
        let folder = after_load("", &format!("console.log('loaded'); if (late) {code}"));
        let (status, result) = explore(&folder, &[&["page.html"], &limit[..]].concat());
        let stopped = &result["outcomes"][1];
        assert!(
            status == 4 && stopped["stopped"] == true && result["complete"] == false,
            "{result:#}"
        );
        assert_eq!(outputs(&result), ["loaded\n"].into());
        let run = folder
            .run_page(&[&["--replay", stopped["replay"].as_str().unwrap()], &limit[..]].concat());
        assert!(run.status == 3 && run.stderr.contains(complaint), "{run:?}");
    }
}
