//! Flags, kinds of PAGE and exit statuses.

use crate::support::{Folder, page, run_script};

const ANIMATION: &str =
    "let n = 0; requestAnimationFrame(function f() { n++; requestAnimationFrame(f) })";

#[test]
fn wrong_usage_gets_one_line_that_names_the_cause() {
    let folder = page("");
    for (arguments, cause) in [
        (&["absent.html"][..], "cannot read absent.html"),
        (&["."], "cannot read ."),
        (&[], "<PAGE>"),
        (&["page.html", "--loud"], "--loud"),
        (&["page.html", "--until", "2"], "such as 2s"),
        (&["page.html", "--frames", "0"], "--frames"),
        (&["page.html", "--size", "0x5"], "such as 800x600"),
        (&["page.html", "--refresh-rate", "nan"], "from 1 to 1000"),
        (&["page.html", "--date", "Friday"], "such as 2025-03-14"),
        (&["page.html", "--clock", "sundial"], "real, virtual"),
        (&["page.html", "--screenshot", "nowhere/a.png"], "no folder nowhere"),
    ] {
        let run = folder.run(arguments);
        assert_eq!(
            (run.status, run.stdout.as_str(), run.stderr.lines().count()),
            (2, "", 1),
            "{run:?}"
        );
        assert!(run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn with_no_display_it_says_so_and_runs_on_the_virtual_clock() {
    let run = page("<script>setTimeout(() => console.log(Date.now()), 50000)</script>")
        .run(&["page.html"]);
    assert_eq!(run.stderr, "jsloop: running headless: there is no display\n");
    assert_eq!((run.status, run.stdout.as_str()), (0, "1735689650000\n"));
}

#[test]
fn standard_input_is_markup_or_a_script() {
    for input in [" <p id=a>7</p><script>console.log(a.textContent)</script>", "console.log(3 + 4)"]
    {
        assert_eq!(Folder::new().run_with_stdin(&["--headless", "-"], input).clean(), "7\n");
    }
}

#[test]
fn a_page_may_carry_a_query_and_a_fragment() {
    let folder = page(
        "<script>console.log(new URLSearchParams(location.search).get('n'), location.hash)</script>",
    );
    assert_eq!(folder.run(&["--headless", "page.html?n=5#top"]).clean(), "5 #top\n");
}

#[test]
fn bounds_end_the_run_quietly() {
    let ticks = "let n = 0; setInterval(() => n++, 100)";
    assert_eq!(run_script(ticks, &["--until", "1050ms", "--eval", "n"]).clean(), "10\n");
    assert_eq!(run_script(ANIMATION, &["--frames", "7", "--eval", "n"]).clean(), "7\n");
    let at_75 = ["--refresh-rate", "75", "--until", "2005ms", "--eval", "n"];
    assert_eq!(run_script(ANIMATION, &at_75).clean(), "150\n");
}

#[test]
fn the_default_bound_says_what_was_pending() {
    let run = run_script("\nsetInterval(() => {}, 1000)", &[]);
    assert_eq!(run.status, 0);
    assert!(
        run.stderr.contains("--until") && run.stderr.contains("setInterval at script.js:2"),
        "{run:?}"
    );
}

#[test]
fn the_virtual_clock_repeats_and_takes_a_seed_and_a_date() {
    let code = "const t = Date.now(); while (Date.now() - t < 30); console.log(Math.random(), performance.now())";
    assert_eq!(run_script(code, &[]), run_script(code, &[]));
    assert_ne!(run_script(code, &["--seed", "1"]), run_script(code, &[]));
    let dated = run_script("console.log(new Date)", &["--date", "2030-02-03T04:05:06+01:00"]);
    assert_eq!(dated.clean(), "2030-02-03T03:05:06.000Z\n");
}

#[test]
fn on_the_real_clock_no_timer_is_early_and_time_has_a_grain_of_five_microseconds() {
    let code = "const start = performance.now();
        setTimeout(() => {
            const now = performance.now();
            console.log(now - start >= 29.99, Math.round(now * 1000) % 5, new Date().getFullYear() > 2025);
        }, 30)";
    assert_eq!(run_script(code, &["--clock", "real"]).clean(), "true 0 true\n");
}

#[test]
fn slow_script_that_reads_no_clock_does_not_let_a_timer_in_between_scripts() {
    let folder = page(
        "<body><script>setTimeout(() => console.log('timer')); for (let i = 0; i < 2e6; i++);</script>
        <script>console.log('second script')</script>",
    );
    assert_eq!(folder.run_page(&["--clock", "real"]).clean(), "second script\ntimer\n");
}

#[test]
fn results_come_at_the_end() {
    let folder =
        page("<!doctype html><p id=p></p><script>setTimeout(() => p.append('a<b'))</script>");
    let output = folder
        .run_page(&["--size", "320x200", "--eval", "[innerWidth, innerHeight]", "--dump-dom"])
        .clean();
    assert!(
        output.starts_with(
            "[320, 200]\n<!DOCTYPE html><html><head></head><body><p id=\"p\">a&lt;b</p>"
        ),
        "{output}"
    );
    assert_eq!(folder.run_page(&["--eval", "absent"]).status, 1);
}

#[test]
fn stats_count_frames_tasks_and_microtasks() {
    let folder = page(&format!(
        "<script>{ANIMATION}; queueMicrotask(() => {{}}); Promise.resolve().then()</script>"
    ));
    folder.run_page(&["--frames", "121", "--stats", "stats.json"]).clean();
    let stats = folder.json("stats.json");
    assert_eq!(
        [&stats["frames"], &stats["frames_presented"], &stats["microtasks"], &stats["tasks"]],
        [121, 0, 2, 123]
    );
    assert!((stats["seconds"].as_f64().unwrap() - 2.0).abs() < 1e-3);
    assert_eq!(stats["frame_time_ms"]["p99"], 16.666);
}

#[test]
fn a_resource_that_fails_prints_one_line_and_the_page_goes_on() {
    for tag in ["<script src=gone", "<img src=gone", "<link rel=stylesheet href=gone"] {
        let markup = format!(
            "{tag} onerror=\"console.log('error')\"></script><body onload=\"console.log('load')\">"
        );
        let run = page(&markup).run_page(&[]);
        assert_eq!(
            (run.status, run.stdout.as_str(), run.stderr.lines().count()),
            (0, "error\nload\n", 1)
        );
        assert!(run.stderr.starts_with("jsloop: cannot load gone: "), "{run:?}");
    }
}
