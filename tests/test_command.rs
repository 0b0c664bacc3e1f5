//! `jsloop test`.

use crate::support::Folder;

fn suite() -> Folder {
    Folder::new()
        .with("a/click.html", "<button onclick='console.log(innerWidth)'>b</button>")
        .with("a/click.input", "click button")
        .with("a/click.out", "\u{feff}800\r\n")
        .with("a/throws.js", "console.log(1); throw 2")
        .with("a/throws.out", "1")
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
        ["300\n", "1", "no case\n"]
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
