//! No page ends in a panic, a signal or a hang, and what it has printed is kept.

use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::support::{Folder, Run, page, repository};

/// Runs with its address space and its processor time capped, so that a limit which fails does no harm.
fn capped(folder: &Folder, arguments: &[&str]) -> Run {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -v 4000000; ulimit -t 60; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_jsloop"),
        "--headless",
    ]);
    command.args(arguments).current_dir(folder.path("")).output().unwrap().into()
}

fn capped_script(code: &str, flags: &[&str]) -> Run {
    let folder = Folder::new().with("script.js", format!("console.log('before');\n{code}"));
    capped(&folder, &[&["script.js"], flags].concat())
}

#[track_caller]
fn assert_ends(run: &Run, status: i32, words: &str) {
    assert!(
        run.status == status && run.stdout.starts_with("before\n") && run.stderr.contains(words),
        "{words}: {run:?}"
    );
}

#[test]
fn an_endless_task_is_stopped_and_named() {
    for (code, platform) in [
        ("for (;;);", "--offline"),
        ("(function again() { queueMicrotask(again) })()", "--offline"),
        ("(async () => { for (;;) await null })()", "--offline"),
        ("/(a*)*b/.test('a'.repeat(99))", "--offline"),
        ("(function again() { process.nextTick(again) })()", "--node"),
    ] {
        let run = capped_script(
            &format!("setTimeout(() => {{ {code} }}, 5)"),
            &["--script-timeout", "1s", platform],
        );
        assert_ends(
            &run,
            3,
            "timer set at script.js:2, with its microtasks, has run for over 1s (--script-timeout",
        );
    }
}

#[test]
fn only_a_terminal_is_told_that_a_long_task_is_still_running() {
    let folder = Folder::new().with("script.js", "for (;;);");
    let line = format!("'{}' --script-timeout 4s script.js", env!("CARGO_BIN_EXE_jsloop"));
    let mut in_terminal = Command::new("script");
    let output =
        in_terminal.args(["-qec", &line, "/dev/null"]).current_dir(folder.path("")).output();
    let shown = String::from_utf8(output.unwrap().stdout).unwrap();
    let notice = "is still running; Ctrl-C stops it, and the limit is 4s";
    assert_eq!(shown.matches(notice).count(), 1, "{shown}");
    let piped = capped(&folder, &["--script-timeout", "4s", "script.js"]);
    assert!(piped.status == 3 && !piped.stderr.contains("still running"), "{piped:?}");
}

#[test]
fn an_endless_script_is_named_by_its_line() {
    for (attributes, name) in [("", "script"), ("type=module", "module")] {
        let page = format!(
            "<script>console.log('before')</script>\n\n<script {attributes}>for (;;);</script>"
        );
        let folder = Folder::new().with("page.html", &page);
        let run = folder.run(&["--headless", "--script-timeout", "1s", "page.html"]);
        assert_ends(&run, 3, &format!("stopped: the {name} at page.html:3, with its microtasks"));
    }
}

#[test]
fn what_is_done_at_the_end_is_limited_too() {
    assert_ends(
        &capped_script("", &["--script-timeout", "1s", "--eval", "for (;;);"]),
        3,
        "the evaluation, with",
    );
}

#[test]
fn endless_recursion_within_a_built_in_is_a_stop() {
    for code in [
        "const it = { toJSON: () => ({ it }) }; JSON.stringify(it)",
        "const list = []; list.push(list); list.flat(Infinity)",
        "const it = {}; Object.setPrototypeOf(it, new Proxy(it, {})).absent",
    ] {
        assert_ends(
            &capped_script(code, &["--script-timeout", "0"]),
            3,
            "endless recursion within a built-in",
        );
    }
}

#[test]
fn an_endless_chain_of_tasks_ends_at_the_bound() {
    assert_ends(
        &capped_script("(function again() { setTimeout(again) })()", &[]),
        0,
        "stopped after 60 s",
    );
    let messages = "const { port1, port2 } = new MessageChannel(); (port1.onmessage = () => port2.postMessage(0))()";
    assert_eq!(capped_script(messages, &["--until", "100ms"]).clean(), "before\n");
}

#[test]
fn memory_is_limited() {
    assert_ends(&capped_script("'x'.repeat(2 ** 31)", &[]), 1, "RangeError: Invalid string length");
    let hoard = "let text = 'x'; for (;;) text += text";
    assert_ends(&capped_script(hoard, &["--memory-limit", "200"]), 3, "over 200 MiB of memory");
    let hoard = "const all = [], text = 'x'.repeat(999).repeat(99999); for (;;) all.push(text + all.length)";
    assert_ends(
        &capped_script(hoard, &["--memory-limit", "0", "--script-timeout", "0"]),
        3,
        "the system refused it more memory",
    );
}

#[test]
fn a_stop_completes_the_trace_and_the_report() {
    for (code, flag, value) in [
        ("for (;;);", "--script-timeout", "1s"),
        ("for (let text = 'x'; ; text += text);", "--memory-limit", "200"),
    ] {
        let folder = Folder::new().with("script.js", format!("console.log('before'); {code}"));
        assert_ends(
            &capped(
                &folder,
                &["script.js", flag, value, "--trace", "t.json", "--report", "r.html"],
            ),
            3,
            flag,
        );
        assert!(folder.json("t.json").to_string().contains("before"));
        assert!(
            std::fs::read_to_string(folder.path("r.html")).unwrap().contains(r#""text":"before""#)
        );
    }
}

#[test]
fn nesting_is_limited() {
    let deep = |depth| {
        page(&format!(
            "<script>console.log('before')</script>{}<script>console.log('after')</script>",
            "<div>".repeat(depth)
        ))
    };
    let pictured = capped(&deep(3000), &["page.html", "--screenshot", "a.png"]);
    assert_eq!((pictured.status, &*pictured.stdout), (0, "before\nafter\n"));
    assert!(
        pictured.stderr.lines().count() == 1 && pictured.stderr.contains("512"),
        "{pictured:?}"
    );
    assert_ends(
        &capped(&deep(1_000_000), &["page.html"]),
        3,
        "its markup nests more than 5000 deep",
    );
    assert_ends(
        &capped_script("document.body.innerHTML = '<ul>'.repeat(1e6)", &[]),
        3,
        "its markup nests more than 5000 deep",
    );
    let xml = "const markup = '<a>'.repeat(1e6) + '</a>'.repeat(1e6);
        console.log(new DOMParser().parseFromString(markup, 'text/xml').querySelector('parsererror').textContent)";
    assert_eq!(capped_script(xml, &[]).clean(), "before\nelements are nested 5000 deep\n");
    assert_ends(&capped_script("eval('['.repeat(1e5) + ']'.repeat(1e5))", &[]), 1, "2000");
    let tree = "let at = document.body; for (let i = 0; i < 1e5; i++) at = at.appendChild(document.createElement('b'));
        at.click(); console.log(document.body.cloneNode(true).innerHTML.length, at.offsetTop, at.matches('body b'))";
    let measured = capped_script(tree, &[]);
    assert_eq!((measured.status, &*measured.stdout), (0, "before\n700000 0 true\n"));
    assert_eq!(measured.stderr, pictured.stderr);
}

#[test]
fn sizes_are_limited() {
    let mut wide = Vec::new();
    image::GrayImage::new(20_000, 1)
        .write_to(&mut std::io::Cursor::new(&mut wide), image::ImageFormat::Png)
        .unwrap();
    let folder = Folder::new().with("wide.png", wide).with("huge.js", "").with("vast.txt", "");
    for (name, mebibytes) in [("huge.js", 65), ("vast.txt", 257)] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(mebibytes << 20).unwrap();
    }
    let run = capped(&folder, &["huge.js"]);
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (2, "jsloop: cannot read huge.js: it is larger than the limit of 64 MiB\n")
    );
    for (markup, words) in [
        (
            "<script src=huge.js></script>",
            "cannot load huge.js: it is larger than the limit of 64 MiB",
        ),
        ("<script>fetch('vast.txt').catch(() => {})</script>", "larger than the limit of 256 MiB"),
        ("<img src=wide.png>", "longer than 16384 pixels"),
        (
            "<canvas id=c width=99999 height=99999></canvas><script>c.getContext('2d').fillRect(0, 0, 9, 9)</script>",
            "16384",
        ),
        (
            "<script>try { for (;;) new Worker('data:,') } catch (error) { console.warn(error.message) }</script>",
            "no more than 64 workers",
        ),
    ] {
        std::fs::write(
            folder.path("page.html"),
            format!("<script>console.log('before')</script>{markup}"),
        )
        .unwrap();
        // Each worker's stack is address space.
        let run = if markup.contains("Worker") {
            folder.run_page(&[])
        } else {
            capped(&folder, &["page.html", "--screenshot", "a.png"])
        };
        assert_ends(&run, 0, words);
    }
}

#[test]
fn a_closed_pipe_and_ctrl_c_end_the_run_quietly() {
    let folder = Folder::new()
        .with("script.js", "for (;;) console.log('again')")
        .with("idle.js", "console.log(1); setInterval(() => {}, 99)");
    let mut child = folder.command(&["script.js"]).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert_eq!(Run::from(child.wait_with_output().unwrap()).clean(), "");

    let mut child = folder.command(&["idle.js", "--clock", "real"]).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    crate::support::interrupt(&child);
    let run = Run::from(child.wait_with_output().unwrap());
    assert_eq!((run.status, run.stderr.as_str()), (130, ""));
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let folder = page("<p>a<script>requestAnimationFrame(() => {})</script>");
    // No system takes so long a name, even from its administrator.
    let name = "n".repeat(300);
    for flag in ["--screenshot", "--record", "--stats", "--trace", "--report"] {
        let run = folder.run_page(&[flag, &name]);
        assert!(
            run.status == 2 && run.stderr.starts_with(&format!("jsloop: cannot write {name}: ")),
            "{flag}: {run:?}"
        );
    }
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let code = r"const text = '\x1b]0;a\x07\x9b2J\r\b'; console.log(text); console.warn({ [text]: text }); console.table([text]);
        setTimeout({ [text]() { throw new Error(text) } }[text]); globalThis.alert?.(text); globalThis.process?.stdout.write(text)";
    let folder = Folder::new().with("script.js", format!("{code} // \x1b[31m"));
    for flags in [&["script.js"][..], &["--explain", "script.js"], &["explore", "script.js"]] {
        let run = folder.run(flags);
        assert!(run.stdout.contains(r"\x1b]0;a\x07\x9b2J\x0d\x08"), "{run:?}");
        assert!(
            !(run.stdout + &run.stderr).contains(|it: char| it.is_control() && it != '\n'),
            "{flags:?}"
        );
    }
    // A pipe gets a Node script's own bytes, so this needs a real terminal, which `script` makes.
    let line = format!("NO_COLOR=1 '{}' --node script.js", env!("CARGO_BIN_EXE_jsloop"));
    let mut in_terminal = std::process::Command::new("script");
    let output =
        in_terminal.args(["-qec", &line, "/dev/null"]).current_dir(folder.path("")).output();
    let shown = String::from_utf8(output.unwrap().stdout).unwrap().replace("\r\n", "\n");
    assert!(shown.contains(r"\x1b]0;a\x07\x9b2J\x0d\x08"), "{shown}");
    assert!(!shown.contains(|it: char| it.is_control() && it != '\n'), "{shown:?}");
}

#[test]
fn random_calls_never_break_the_bindings() {
    let (folder, path) = (Folder::new(), repository().join("tests/fuzz/bindings.html"));
    for seed in 0..24 {
        let run = folder.run(&[
            "--headless",
            "--offline",
            "--until",
            "3s",
            "--screenshot",
            "a.png",
            "--seed",
            &seed.to_string(),
            path.to_str().unwrap(),
        ]);
        assert!(run.status < 2 && run.stdout == "done\n", "seed {seed}: {run:?}");
    }
}
