//! What `--explain` says of long tasks and forced layouts.

use crate::support::{page, run_script};

const SPIN: &str =
    "function spin(ms) { for (const end = performance.now() + ms; performance.now() < end;); }";

fn ranking(explained: &str) -> Vec<&str> {
    explained.split_once("The longest tasks:\n").unwrap().1.lines().map(str::trim).collect()
}

#[test]
fn the_worst_task_is_ranked_first_however_late_it_comes() {
    let code = format!(
        "{SPIN}
        for (let i = 0; i < 8; i++) setTimeout(function small() {{ spin(20) }}, i * 100);
        function parse() {{ for (const end = performance.now() + 600; performance.now() < end;); }}
        setTimeout(function worst() {{ parse(); spin(300) }}, 2000);"
    );
    let explained = run_script(&code, &["--explain"]).clean();
    let expected = [
        "900.0 ms  the 2000 ms timer (worst) set at script.js:4, from 2000.00 ms",
        "600.0 ms in parse() at script.js:3",
        "300.0 ms in spin() at script.js:1",
    ];
    assert_eq!(ranking(&explained)[..3], expected);
    assert_eq!(ranking(&explained).last(), Some(&"and 4 shorter"));
}

#[test]
fn a_listener_is_named_as_the_handler_of_its_task() {
    let markup = format!(
        "<button>b</button><script>{SPIN}\ndocument.addEventListener('click', function save() {{ spin(70) }})</script>"
    );
    let folder = page(&markup).with("a.input", "click button");
    let explained = folder.run_page(&["--explain", "--input", "a.input"]).clean();
    assert!(
        ranking(&explained)[0]
            .starts_with("70.0 ms  the `click` listener (save) added at page.html:2"),
        "{explained}"
    );
}

#[test]
fn a_task_that_the_virtual_clock_hides_is_marked() {
    let code = "function crunch() { let sum = 0; for (let i = 0; i < 3e7; i++) sum += i % 7; return sum }\nsetTimeout(() => crunch())";
    let explained = run_script(code, &["--explain", "--script-timeout", "0"]).clean();
    let lines = ranking(&explained);
    assert!(lines[0].contains(" ms* the 0 ms timer set at script.js:2"), "{explained}");
    assert!(
        lines[1].ends_with("in crunch() at script.js:1")
            && lines[2].contains("virtual clock hid it"),
        "{explained}"
    );
}

#[test]
fn a_callback_has_its_own_line_within_another_call() {
    let code = "const log = () => console.log('ran');\nString(\n  Promise.resolve().then(log));\n(() =>\n  setTimeout(log))()";
    let explained = run_script(code, &["--explain"]).clean();
    for expected in ["`then` (log) at script.js:3", "timer (log) set at script.js:5"] {
        assert!(explained.contains(expected), "{explained}");
    }
}

#[test]
fn a_forced_layout_names_the_reading_the_writing_and_the_callers() {
    let folder = page(
        "<div id=box>text</div><script>
        function measure() {
          return box.offsetWidth;
        }
        function resize(width) {
          box.style.width = width;
          measure();
        }
        setTimeout(() => resize('5px'), 50);
        setTimeout(() => { box.className = 'wide';
          getComputedStyle(box).width }, 99);
        </script>",
    );
    let explained = folder.run_page(&["--explain"]).clean();
    for expected in [
        "forced layout: page.html:3 reads style or geometry after the change at page.html:6",
        "in measure() at page.html:3, called from resize() at page.html:7, called from page.html:9",
        "forced layout: page.html:11 reads style or geometry after the change at page.html:10",
    ] {
        assert!(explained.contains(expected), "{explained}");
    }
}
