//! Places are the author's, wherever a source map gives them.

use std::process::Stdio;

use crate::support::process::Running;
use crate::support::server::Server;
use crate::support::{Folder, Run, built_by_vite, page, vite};

const APP: &str = "tests/react-counter";

/// React's own frames are never named, nor the bundle.
#[track_caller]
fn check_counter(folder: Folder, page: &str) {
    let folder = folder.with("a.input", "click #add\nwait 100\nclick #fail");
    let run = folder.run(&["--headless", "--explain", "--until", "2s", "--input", "a.input", page]);
    for expected in ["the 30 ms timer (announce) set at ", "Counter.tsx:19", "│ count 1"] {
        assert!(run.stdout.contains(expected), "{expected}\n{}\n{}", run.stdout, run.stderr);
    }
    for expected in [
        "Uncaught RangeError: no step of 0",
        "8 |   if (step === 0) throw",
        "at checked (",
        "Counter.tsx:8:",
    ] {
        assert!(run.status == 1 && run.stderr.contains(expected), "{expected}\n{}", run.stderr);
    }
    let mut lines =
        run.stdout.lines().chain(run.stderr.lines()).filter(|it| !it.contains("the load of"));
    assert!(lines.all(|it| !it.contains("react-dom")), "{}", run.stdout);
}

#[test]
fn a_react_app_that_vite_has_built_is_told_of_by_its_tsx() {
    check_counter(built_by_vite(APP), "dist/index.html");
}

#[test]
fn so_is_one_on_vites_dev_server() {
    let (folder, mut command) = (Folder::new(), vite(APP));
    command
        .args(["--host", "127.0.0.1", "--port", "0"])
        .env("CACHE", folder.path("node_modules/.vite"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = Running::start(command);
    check_counter(folder, &server.await_url());
}

/// Its three statements are lines 3 and 7 of `mine.ts`, and line 1 of `library.ts`, which is ignored.
const BUILT: &str =
    "function a(){throw new Error('odd')}\nfunction b(){l(a)}\nfunction l(f){f()}\n";
const MAP: &str = r#"{"version":3,"sourceRoot":"src","sources":["mine.ts","library.ts"],"names":["fail"],
    "sourcesContent":["\n\nthe third line\n\n\n\nthe seventh",""],"ignoreList":[1],"mappings":"AAEA,SAAAA;AAIA;ACNA"}"#;

fn with_map(reference: &str) -> String {
    format!("{BUILT}setTimeout(b)\n//# sourceMappingURL={reference}\n")
}

#[track_caller]
fn assert_mapped(run: &Run) {
    let expected = "    3 | the third line\n      | ^\n    at fail (src/mine.ts:3:1)\n    at b (src/mine.ts:7:1)\n    (and a frame in a library)\n";
    assert!(run.status == 1 && run.stderr.contains(expected), "{run:?}");
}

#[test]
fn a_map_may_be_beside_its_script_or_within_it() {
    let inline = url::form_urlencoded::byte_serialize(MAP.as_bytes())
        .collect::<String>()
        .replace('+', "%20");
    for script in [with_map("a.js.map"), with_map(&format!("data:application/json,{inline}"))] {
        let folder = page(&format!("<p>\n<script>{script}</script>"))
            .with("a.js", &script)
            .with("a.js.map", MAP);
        for arguments in [["--headless", "page.html"], ["--headless", "a.js"], ["--node", "a.js"]] {
            assert_mapped(&folder.run(&arguments));
        }
    }
}

#[test]
fn a_stack_that_script_prints_is_mapped_though_script_itself_sees_the_built_one() {
    let script = format!(
        "{BUILT}try {{ b() }} catch (e) {{ console.log(/a.js:1/.test(e.stack), e.stack) }}\n//# sourceMappingURL=m"
    );
    for flag in ["--headless", "--node"] {
        let printed =
            Folder::new().with("a.js", &script).with("m", MAP).run(&[flag, "a.js"]).clean();
        assert!(
            printed.starts_with("true Error: odd\n") && printed.contains("mine.ts:3:1"),
            "{printed}"
        );
    }
}

#[test]
fn a_map_that_cannot_be_read_is_named_under_the_error() {
    for (map, cause) in [
        ("other", "no such file"),
        ("bad", "it is no source map"),
        ("../outside", "outside the root"),
    ] {
        let folder =
            Folder::new().with("in/a.js", with_map(map)).with("in/bad", "{").with("outside", MAP);
        let run = folder.run(&["in/a.js"]);
        assert!(run.stderr.contains("at a (in/a.js:1:") && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_map_is_fetched_only_when_it_is_needed_and_only_from_its_scripts_server() {
    let other = Server::new(&[("/m", "200 OK", MAP)]);
    let (quiet, astray) =
        ("console.log(1)\n//# sourceMappingURL=m", with_map(&format!("{}/m", other.origin)));
    let head = "200 OK\nContent-Type: text/javascript";
    let own = Server::new(&[
        ("/quiet.js", head, quiet),
        ("/astray.js", head, &astray),
        ("/m", "200 OK", MAP),
    ]);
    Folder::new().run(&[&format!("{}/quiet.js", own.origin)]).clean();
    let run = Folder::new().run(&[&format!("{}/astray.js", own.origin)]);
    assert!(run.stderr.contains("another origin"), "{run:?}");
    assert_eq!((own.requests().len(), other.requests().len()), (2, 0));
}

#[test]
fn a_package_is_not_named_as_the_cause() {
    let folder = page("<script src=node_modules/zone/index.js></script>\n<script>\nlater(() => console.log('ran'))</script>")
        .with("node_modules/zone/index.js", "function later(work) { setTimeout(() => work(), 5) }");
    let explained = folder.run_page(&["--explain"]).clean();
    assert!(explained.contains("the 5 ms timer set at page.html:3"), "{explained}");
}
