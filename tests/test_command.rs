//! `jsloop test`.

use crate::support::Folder;

fn suite() -> Folder {
    Folder::new()
        .with("a/click.html", "<button onclick='console.log(innerWidth)'>b</button>")
        .with("a/click.input", "click button")
        .with("a/click.out", "\u{feff}800\r\n")
        .with("a/throws.js", "console.log(1); throw 2")
        .with("a/throws.out", "1\n! Uncaught 2")
        .with("b/wrong.mjs", "console.log('same\\n<new> & \\x1b'); console.warn('why')")
        .with("b/wrong.out", "same\nold\n")
        .with("b/helper.js", "console.log('no case')")
        .with("node_modules/other.js", "")
        .with("node_modules/other.out", "not ours")
}

#[test]
fn pages_are_found_run_and_compared() {
    let folder = suite();
    let run = folder.run(&["test", ".", "--jobs", "1", "--junit", "results.xml"]);
    let expected = "[1/3] ok ./a/click.html\n[2/3] ok ./a/throws.js\n[3/3] FAIL ./b/wrong.mjs

./b/wrong.mjs: the output differs\n--- expected\n+++ printed\n@@ -1,2 +1,2 @@\n same\n-old\n+<new> & \\x1b
standard error:\nwhy\n\n2 passed, 1 failed\n";
    assert_eq!((run.status, &*run.stdout), (1, expected));
    let xml = std::fs::read_to_string(folder.path("results.xml")).unwrap();
    for part in
        [r#"tests="3" failures="1""#, r#"name="./a/click.html""#, "+&lt;new&gt; &amp; \\x1b"]
    {
        assert!(xml.contains(part), "{xml}");
    }
}

#[test]
fn update_rewrites_what_differs_and_starts_a_page_that_is_named() {
    let folder = suite();
    let run = folder.run(&["test", "--update", "a", "b", "b/helper.js", "--size", "300x200"]);
    assert!(run.clean().ends_with("1 passed, 0 failed, 3 updated\n"));
    let saved = |name| std::fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!(
        [saved("a/click.out"), saved("a/throws.out"), saved("b/helper.out")],
        ["300\n", "1\n! Uncaught 2", "no case\n"]
    );
    assert_eq!(folder.run(&["test", "b"]).status, 0);
}

#[test]
fn shards_share_the_pages_out() {
    let folder = suite();
    let pages = |shard| {
        let stdout = folder.run(&["test", "b", "a", "-j1", "--shard", shard]).stdout;
        stdout
            .lines()
            .filter(|it| it.starts_with('['))
            .map(|it| it.rsplit(' ').next().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(["1/2", "2/2", "4/4"].map(pages), ["a/click.html b/wrong.mjs", "a/throws.js", ""]);
}

#[test]
fn a_page_that_cannot_end_fails_and_keeps_its_expectation() {
    let folder = Folder::new()
        .with("spins.js", "for (;;);")
        .with("spins.out", "kept\n")
        .with("bad.js", "")
        .with("bad.out", "")
        .with("bad.input", "jump");
    for (page, limit, reason) in [
        ("spins.js", "200ms", "the time ran out"),
        ("bad.js", "60s", "line 1: 'jump' is not an action"),
    ] {
        let run = folder.run(&["test", page, "--update", "--timeout", limit]);
        assert!(run.status == 1 && run.stdout.contains(reason), "{}", run.stdout);
    }
    assert_eq!(std::fs::read_to_string(folder.path("spins.out")).unwrap(), "kept\n");
}

#[test]
fn finding_nothing_is_wrong_usage() {
    for (arguments, problem) in [
        (&["test", "missing"][..], "cannot read missing"),
        (&["test", "a", "b/helper.js"], "b/helper.js: there is no page with a .out"),
        (&["test", "a", "--shard", "3/2"], "give a part and a count"),
        (&["test"], "<PATH>"),
    ] {
        let run = suite().run(arguments);
        assert!(
            run.status == 2 && run.stderr.contains(problem) && run.stderr.lines().count() == 1,
            "{run:?}"
        );
    }
}

#[test]
fn a_run_that_went_wrong_fails_though_it_printed_what_is_expected_and_is_never_saved() {
    for (code, input, flag, reason, stderr) in [
        ("", "click #none", "--offline", "its input was not carried out", "'#none'"),
        ("", "wait 5000\npress a", "--until=1s", "its input was not carried out", "line 2"),
        ("console.assert(false, 'sum')", "", "--offline", "an assertion failed", "failed: sum"),
        ("new Worker('data:,console.assert(0)')", "", "--offline", "an assertion failed", "failed"),
        ("setInterval(() => {}, 999)", "", "--offline", "still busy", "still pending"),
        ("throw new Error('boom')", "", "--offline", "an error went uncaught", "Error: boom"),
        ("Promise.reject(3)", "", "--offline", "an error went uncaught", "(in promise) 3"),
        ("process.exitCode = 1; console.error('why')", "", "--node", "exit status: 1", "why"),
        ("setInterval(() => {}, 999)", "", "--node", "still busy", "still pending"),
    ] {
        let mut folder = Folder::new().with("a.js", format!("console.log('line'); {code}"));
        if !input.is_empty() {
            folder = folder.with("a.input", input);
        }
        for (saved, update) in [("line\n", "-j1"), ("old\n", "--update")] {
            folder = folder.with("a.out", saved);
            let run = folder.run(&["test", ".", flag, update]);
            let shown = run.stdout.split_once("standard error:").unwrap_or_default();
            assert!(
                run.status == 1 && shown.0.contains(reason) && shown.1.contains(stderr),
                "{run:?}"
            );
            assert_eq!(folder.text("a.out"), saved);
        }
    }
}

#[test]
fn a_page_that_does_not_run_gets_no_expectation() {
    for markup in [
        "<script>let let</script>",
        "<p>",
        "<script>console.log('start')</script><script src=misspelt.js></script>",
        "<script>console.log('start')</script><script type=module>import './gone.js'</script>",
    ] {
        let folder = Folder::new().with("a.html", markup);
        assert_eq!(folder.run(&["test", "--update", "a.html"]).status, 1);
        assert_eq!(folder.names(), ["a.html"]);
    }
}

#[test]
fn an_error_that_is_meant_is_saved_on_request_and_is_then_required() {
    let throwing =
        |message: &str| format!("console.log('! own'); throw new TypeError('{message}')");
    for flag in ["--offline", "--node"] {
        let folder = Folder::new().with("a.js", throwing("boom"));
        folder.run(&["test", "--update", "--expect-errors", "a.js", flag]).clean();
        assert_eq!(folder.text("a.out"), "! own\n! Uncaught TypeError: boom\n");
        folder.run(&["test", ".", flag]).clean();
        let folder = folder.with("a.js", throwing("other"));
        assert_eq!(folder.run(&["test", ".", "--update", flag]).status, 1);
        let folder = folder.with("a.out", "! own\r\n! Uncaught TypeError\r\n");
        folder.run(&["test", ".", flag]).clean();
        let folder = folder.with("a.js", "console.log('! own')");
        assert_eq!(folder.run(&["test", ".", flag]).status, 1);
    }
}

#[test]
fn a_script_beside_its_page_is_no_test() {
    let folder = Folder::new()
        .with("app.html", "<script src=app.js></script><script>console.log(name)</script>")
        .with("app.i18n.html", "<script>console.log('other')</script>")
        .with("app.i18n.out", "other\n")
        .with("app.js", "name = 'kept'")
        .with("app.out", "kept\n");
    for paths in [&["."][..], &["app.html", "app.i18n.html", "app.js"]] {
        let run = folder.run(&[&["test", "--update"], paths].concat());
        assert!(run.clean().ends_with("2 passed, 0 failed, 0 updated\n"));
    }
    let run = folder.run(&["test", "--update", "app.js"]);
    assert!(run.status == 2 && run.stderr.contains("app.out is for app.html"), "{run:?}");
    assert_eq!(folder.text("app.out"), "kept\n");
}

#[test]
fn no_expectation_is_passed_over() {
    let folder = Folder::new()
        .with("suite/renamed.out", "1\n")
        .with("suite/common.cjs", "console.log(typeof require)")
        .with("suite/common.out", "function\n")
        .with("elsewhere/linked.js", "console.log(1)")
        .with("elsewhere/linked.out", "1\n");
    for (target, link) in
        [("elsewhere", "a"), ("elsewhere", "b"), ("suite", "circle"), ("gone", "stray")]
    {
        std::os::unix::fs::symlink(folder.path(target), folder.path("suite").join(link)).unwrap();
    }
    let run = folder.run(&["test", "suite", "--node", "-j1"]);
    let expected =
        "[1/3] ok suite/a/linked.js\n[2/3] ok suite/common.cjs\n[3/3] FAIL suite/renamed.out

suite/renamed.out: no page goes with this expected output\n\n2 passed, 1 failed\n";
    assert_eq!((run.status, &*run.stdout), (1, expected));
}

#[test]
fn bytes_that_are_no_text_are_compared_too() {
    let writing = |byte: u8| format!("process.stdout.write(Buffer.from([{byte}, 10]))");
    let folder = Folder::new().with("a.js", writing(0xff));
    folder.run(&["test", "--node", "--update", "a.js"]).clean();
    assert_eq!(folder.text("a.out"), "\\xff\n");
    assert_eq!(folder.with("a.js", writing(0xfe)).run(&["test", "--node", "a.js"]).status, 1);
}
