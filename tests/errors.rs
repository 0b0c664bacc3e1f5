//! What is printed for an error that nobody catches.

use crate::support::{Folder, page, run_script};

#[test]
fn a_runaway_recursion_is_never_lost() {
    for code in [
        "(async function* () { await 0; again?.() })().next()",
        "await 0; again?.()",
        "await 0; again()",
    ] {
        let markup = format!("<script type=module>const again = () => again(); {code}</script>");
        let run = page(&markup).run_page(&[]);
        assert!(
            run.status == 1 && run.stderr.contains("RangeError: Maximum call stack"),
            "{code}: {run:?}"
        );
    }
}

#[test]
fn a_cycle_that_awaits_never_fails_in_silence() {
    for (first, second, words) in [
        ("import './b.mjs'; import './c.mjs'", "import './c.mjs'", "jsloop cannot run"),
        ("import './c.mjs'; throw 1", "", "a.mjs threw an error"),
    ] {
        let folder = Folder::new()
            .with("a.mjs", first)
            .with("b.mjs", second)
            .with("c.mjs", "import './a.mjs'; await 0");
        let run = folder.run(&["a.mjs"]);
        assert!(run.status == 1 && run.stderr.contains(words), "{run:?}");
    }
}

#[test]
fn an_uncaught_error_shows_the_files_own_line_and_the_loop_goes_on() {
    let run = page(
        "<!doctype html>
<p>text</p> <script>function fail() {
  throw new TypeError('odd');
}
setTimeout(() => console.log('later'));
</script>
<script>fail()</script>",
    )
    .run_page(&[]);
    let expected = "\
Uncaught TypeError: odd
    3 |   throw new TypeError('odd');
      |         ^
    at fail (page.html:3:9)
    at page.html:7:13
";
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (1, "later\n", expected));
}

#[test]
fn only_what_the_page_leaves_unhandled_sets_the_status() {
    for (code, handler, heading) in [
        ("throw 'text'", "onerror = () => true", "Uncaught text\n"),
        ("reportError({ a: 1 })", "onerror = () => true", "Uncaught {a: 1}\n"),
        (
            "Promise.reject(Error('no'))",
            "onunhandledrejection = () => false",
            "Uncaught (in promise) Error: no\n",
        ),
    ] {
        let run = run_script(code, &[]);
        assert!(run.status == 1 && run.stderr.starts_with(heading), "{run:?}");
        assert_eq!(run_script(&format!("{handler}; {code}"), &[]).clean(), "");
    }
}

#[test]
fn recursion_goes_five_thousand_deep_through_built_ins_too() {
    let code = "const plain = n => n && 1 + plain(n - 1);
        const mapped = n => n && 1 + [n - 1].map(mapped)[0];
        console.log(plain(5000), mapped(3000))";
    assert_eq!(run_script(code, &[]).clean(), "5000 3000\n");
}

#[test]
fn a_throw_from_a_callee_never_disturbs_the_code_around_it() {
    let code = "function g() { throw 1 }
        const h = () => [1, g()], target = new EventTarget();
        onerror = () => true; onunhandledrejection = () => false;
        target.addEventListener('x', h);
        for (let i = 0; i < 20000; i++) { setTimeout(h); queueMicrotask(h); Promise.resolve().then(h) }
        const show = () => console.log(Array.of(1, target.dispatchEvent(new Event('x')), new Promise(h), 4).join());
        show(); setTimeout(show)";
    assert_eq!(run_script(code, &[]).clean(), "1,true,[object Promise],4\n".repeat(2));
}

#[test]
fn a_syntax_error_shows_its_line_and_the_next_script_runs() {
    let run =
        page("<p>\n<script>[].length = 0; let a = ;</script><script>console.log('next')</script>")
            .run_page(&[]);
    assert_eq!((run.status, run.stdout.as_str()), (1, "next\n"));
    assert!(
        run.stderr.starts_with("Uncaught SyntaxError: Unexpected token\n    2 | <script>[].length"),
        "{run:?}"
    );
    assert!(run.stderr.ends_with("^\n    at page.html:2:32\n"), "{run:?}");
}

#[test]
fn handlers_and_timer_strings_go_through_the_source_pass() {
    let code = "console.log((x => x + (x = 5))(1))";
    let run = page(&format!("<body onload=\"{code}\"><script>setTimeout('{code}')</script>"))
        .run_page(&[]);
    assert_eq!(run.clean(), "6\n6\n");
}

#[test]
fn runaway_recursion_is_a_range_error_with_a_place() {
    for start in [
        "r()",
        "setTimeout(r)",
        "Promise.resolve().then(r)",
        "(async () => { await 1; r() })()",
        "[1].map(function f() { [1].map(f) })",
    ] {
        let run = run_script(
            &format!("function r() {{ r() }} setTimeout(() => console.log('later'), 5); {start}"),
            &[],
        );
        assert_eq!((run.status, run.stdout.as_str()), (1, "later\n"), "{start}");
        assert!(
            run.stderr.contains("RangeError: Maximum call stack size exceeded\n    1 | "),
            "{run:?}"
        );
    }
}

#[test]
fn a_panic_in_boa_is_an_internal_error_and_keeps_earlier_output() {
    let run = run_script("console.log('before'); (1 << 31) % ({ length: ~0 }).length", &[]);
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.lines().count()), (3, "before\n", 1));
    assert!(run.stderr.starts_with("jsloop: internal error: "), "{run:?}");
}

#[test]
fn a_worker_whose_import_cannot_be_resolved_fires_a_plain_event_and_says_why() {
    let code = r#"new Worker('data:text/javascript,import "data:,"; import "nothing"', { type: 'module' })
        .onerror = (event) => console.log(event.constructor.name)"#;
    let run = run_script(code, &[]);
    assert_eq!((run.status, &*run.stdout), (1, "Event\n"));
    assert!(run.stderr.contains(r#"Failed to resolve module specifier "nothing""#), "{run:?}");
}
