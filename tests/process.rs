//! The command as a process: its signals, its pipes, its children and its statuses.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::desktop::eventually;
use crate::support::process::Running;
use crate::support::server::Server;
use crate::support::{Folder, page, repository, run_script};

/// Those whose command line names this file.
fn processes_of(folder: &Folder, name: &str) -> usize {
    let wanted = folder.path(name).into_os_string().into_string().unwrap();
    let output = Command::new("ps").args(["-eww", "-o", "args"]).output().unwrap();
    String::from_utf8_lossy(&output.stdout).lines().filter(|line| line.contains(&wanted)).count()
}

fn with_nobody_reading(mut command: Command) -> Option<i32> {
    command.stdout(std::io::pipe().unwrap().1).stderr(Stdio::null());
    Running::start(command).status()
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder =
        page("<script>console.log(1)</script>").with("page.out", "2\n").with("a.input", "click p");
    assert_eq!(with_nobody_reading(folder.command(&["test", ".", "--junit=a.xml"])), Some(1));
    assert!(folder.text("a.xml").contains(r#"failures="1""#));
    let race = repository().join("tests/races/timer-versus-frame.html");
    assert_eq!(with_nobody_reading(folder.command(&["explore", race.to_str().unwrap()])), Some(4));
    assert_eq!(with_nobody_reading(folder.command(&["page.html", "--input=a.input"])), Some(1));
    assert_eq!(with_nobody_reading(folder.command(&["page.html", "--watch"])), Some(0));
}

#[test]
fn a_signal_works_while_a_pipe_is_full() {
    for (method, flag) in [("log", "--explain"), ("log", "--offline"), ("error", "--offline")] {
        let folder = Folder::new().with("a.js", format!("console.{method}('x'.repeat(1e6))"));
        let (mut reader, writer) = std::io::pipe().unwrap();
        let mut command = folder.command(&["a.js", "--report=a.html", flag]);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut running = Running::start(command);
        // It is within its write by now, and no pipe holds the rest.
        reader.read_exact(&mut [0; 5000]).unwrap();
        running.signal("TERM");
        assert_eq!(running.status(), Some(143));
        assert!(folder.text("a.html").contains("xxx"));
    }
}

#[test]
fn a_hang_up_ends_the_run_unless_it_was_ignored() {
    // Both are set outright, since the tests themselves may run under `nohup`.
    for (disposition, status) in [("--default-signal=HUP", 129), ("--ignore-signal=HUP", 143)] {
        let folder =
            Folder::new().with("a.js", "console.log('begun'); setTimeout(() => {}, 50000)");
        let mut command = Command::new("env");
        command.args([disposition, env!("CARGO_BIN_EXE_jsloop"), "--clock=real", "a.js"]);
        command.current_dir(folder.path("")).stdout(Stdio::piped());
        let mut running = Running::start(command);
        running.await_line("begun");
        running.signal("HUP");
        // Of two signals that wait, the hang-up is taken first.
        running.signal("TERM");
        assert_eq!(running.status(), Some(status));
    }
}

#[test]
fn no_child_outlives_its_parent() {
    for (signal, status) in [("TERM", Some(143)), ("INT", Some(130)), ("KILL", None)] {
        for mode in ["test", "--watch"] {
            let code = "require('fs').writeFileSync('begun', ''); for (;;);";
            let folder =
                Folder::new().with("a.js", code).with("a.out", "").with("temporary/kept", "");
            let script = folder.path("a.js");
            let mut command =
                folder.command(&[mode, "--node", "--script-timeout=0", script.to_str().unwrap()]);
            command.env("TMPDIR", folder.path("temporary"));
            let mut running = Running::start(command);
            eventually("the child", || folder.path("begun").exists().then_some(()));
            assert_eq!(processes_of(&folder, "a.js"), 2);
            running.signal(signal);
            assert_eq!(running.status(), status);
            if status.is_some() {
                assert_eq!(processes_of(&folder, "a.js"), 0);
                assert_eq!(std::fs::read_dir(folder.path("temporary")).unwrap().count(), 1);
            }
            eventually("the child to end", || (processes_of(&folder, "a.js") == 0).then_some(()));
        }
    }
}

#[test]
fn watching_sees_a_sheet_that_is_imported_from_the_root() {
    let markup =
        "<link rel=stylesheet href=a.css><p id=p><script>console.log(p.offsetWidth)</script>";
    let folder = page(markup).with("a.css", "@import '/b.css';").with("b.css", "p { width: 1px }");
    let mut running = Running::start(folder.command(&["--watch", "--headless", "page.html"]));
    running.await_line("1");
    let _folder = folder.with("b.css", "p { width: 22px }");
    running.await_line("22");
}

#[test]
fn watching_sees_what_node_reads_and_not_what_it_writes() {
    let code = "const fs = require('fs'), runs = Number(fs.readFileSync('runs')) + 1;
        fs.writeFileSync('runs', `${runs}`);
        fs.readdirSync('.');
        console.log(runs, require('./b.js'), fs.readFileSync('data', 'utf8'))";
    let mut folder = Folder::new().with("a.js", code).with("b.js", "module.exports = 'b'");
    folder = folder.with("data", "d").with("runs", "0");
    let mut running =
        Running::start(folder.command(&["--watch", "--node", "a.js", "--stats=a.json"]));
    running.await_line("1 b d");
    for (name, text, line) in
        [("data", "dd", "2 b dd"), ("b.js", "module.exports = 'bb'", "3 bb dd")]
    {
        running.await_notice("waiting for a change; Ctrl-C ends");
        folder = folder.with(name, text);
        running.await_line(line);
    }
}

#[test]
fn a_node_script_that_is_cut_off_has_not_ended_well() {
    let code = "setTimeout(() => console.log('late'), 61000)";
    let run = run_script(code, &["--node"]);
    assert!(run.status == 3 && run.stderr.contains("--until raises that"), "{run:?}");
    assert_eq!(run_script(code, &["--node", "--until=1s"]).clean(), "");
    assert_eq!(Folder::new().with("a.js", code).run(&["explore", "--node", "a.js"]).status, 1);
}

#[test]
fn actions_that_never_ran_fail_the_run() {
    let markup = "<script>(function frame() { requestAnimationFrame(frame) })()</script>";
    for (input, bound) in [
        ("wait 900\npress a", "--until=500ms"),
        ("wait 900\npress a", "--frames=5"),
        ("wait 61000\npress a", "--offline"),
    ] {
        let run = page(markup).with("a.input", input).run_page(&["--input=a.input", bound]);
        assert!(
            run.status == 1
                && run.stderr.starts_with("The input stopped at line 2: the run ended first\n"),
            "{run:?}"
        );
    }
    page(markup)
        .with("a.input", "press a\nwait 900")
        .run_page(&["--input=a.input", "--until=500ms"])
        .clean();
}

#[test]
fn a_token_is_refused_under_other_surroundings() {
    let folder = Folder::new().with("a.js", "console.log(1)");
    for made_with in [&[][..], &["--size=30x20", "--date=2020-02-02"]] {
        let found =
            folder.run(&[&["explore", "--json", "--node", "a.js"], made_with].concat()).clean();
        let found: serde_json::Value = serde_json::from_str(&found).unwrap();
        let replay =
            ["--replay", found["outcomes"][0]["replay"].as_str().unwrap(), "--node", "a.js"];
        assert_eq!(folder.run(&[&replay, made_with].concat()).clean(), "1\n");
        for other in ["--size=31x20", "--date=2020-02-03", "argument"] {
            let run = folder.run(&[&replay[..], &[other]].concat());
            assert!(run.status == 2 && run.stderr.contains("another --size or --date"), "{run:?}");
        }
    }
}

#[test]
fn crypto_is_the_system_s_unless_the_run_is_to_repeat() {
    let code = "console.log(crypto.randomUUID());
        new Worker('data:,console.log(crypto.getRandomValues(new Uint32Array(4)).join())')";
    let folder = Folder::new().with("a.js", code);
    let twice = |flags: &[&str]| [(); 2].map(|()| folder.run(&[flags, &["a.js"]].concat()).clean());
    let [first, second] = twice(&[]);
    assert!(first.lines().count() == 2 && first.lines().zip(second.lines()).all(|(a, b)| a != b));
    for flags in [&["--seed=0"][..], &["explore"]] {
        let [first, second] = twice(flags);
        assert_eq!(first, second);
    }
    folder.run(&["test", "--update", "a.js"]).clean();
    folder.run(&["test", "a.js"]).clean();

    let repeatable = "console.log(Math.random(), URL.createObjectURL(new Blob([])).slice(-36))";
    assert_eq!(run_script(repeatable, &[]).clean(), run_script(repeatable, &[]).clean());
}

#[test]
fn only_a_trustworthy_origin_is_a_secure_context() {
    let markup = "<script>console.log(isSecureContext, 'randomUUID' in crypto)</script>";
    let head = "200 OK\nContent-Type: text/html";
    // The test's own server is the proxy, so that the name is never looked up.
    let server = Server::new(&[("/", head, markup), ("http://site.test/", head, markup)]);
    for (address, expected) in [
        ("page.html", "true true\n"),
        (&server.origin, "true true\n"),
        ("http://site.test/", "false false\n"),
    ] {
        let folder = page(markup);
        let mut command = folder.command(&["--headless", address]);
        command.env("http_proxy", &server.origin).env_remove("no_proxy").env_remove("NO_PROXY");
        assert_eq!(crate::support::Run::from(command.output().unwrap()).clean(), expected);
    }
}

#[test]
fn no_complaint_about_usage_quotes_a_password() {
    let address = "http://me:secret@127.0.0.1:9/";
    for arguments in [
        &["test", address][..],
        &["--offline", address],
        &["--size", address],
        &["me:secret@127.0.0.1:9/"],
    ] {
        let run = Folder::new().run(arguments);
        assert!(
            run.status == 2 && run.stderr.contains("127.0.0.1") && !run.stderr.contains("secret"),
            "{run:?}"
        );
    }
}

#[test]
fn watching_sees_a_link_that_is_pointed_elsewhere() {
    let folder = Folder::new().with("1.js", "console.log(1)").with("2.js", "console.log(2)");
    let same_time = std::fs::metadata(folder.path("1.js")).unwrap().modified().unwrap();
    std::fs::File::open(folder.path("2.js")).unwrap().set_modified(same_time).unwrap();
    std::os::unix::fs::symlink("1.js", folder.path("link.js")).unwrap();
    let mut running = Running::start(folder.command(&["--watch", "link.js"]));
    running.await_notice("waiting for a change; Ctrl-C ends");
    std::os::unix::fs::symlink("2.js", folder.path("new")).unwrap();
    std::fs::rename(folder.path("new"), folder.path("link.js")).unwrap();
    running.await_line("2");
}
