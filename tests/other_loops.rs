//! What recorded cases cannot show of Node and of workers: statuses, notices and real threads.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::{Folder, page, run_script};

#[test]
fn the_status_is_the_process_s() {
    for (code, status, complaint) in [
        ("process.exitCode = 5", 5, ""),
        ("process.on('exit', (code) => process.exit(code + 1)); process.exit(8)", 9, ""),
        ("setTimeout(() => console.log('late')); null.x", 1, "script.js:1"),
        ("setTimeout(() => console.log('late')); Promise.reject(7)", 1, "reason \"7\""),
        ("process.on('uncaughtException', () => { throw Error('again') }); throw 1", 7, "again"),
        ("import 'fs'; await new Promise(() => {})", 13, ""),
        ("\nlet let", 1, "script.js:2"),
        ("require('cluster')", 1, "jsloop lacks node:cluster"),
        ("import 'node:vm'", 1, "jsloop lacks node:vm"),
        ("require('net').connect(80, '192.0.2.1')", 1, "--offline forbids"),
    ] {
        let run = run_script(code, &["--node", "--offline"]);
        assert_eq!((run.status, run.stdout.as_str()), (status, ""), "{code}: {}", run.stderr);
        assert!(run.stderr.contains(complaint), "{code}: {}", run.stderr);
    }
}

#[test]
fn a_script_gets_its_arguments_and_its_packages() {
    let folder = Folder::new()
        .with("node_modules/both/package.json", r#"{"exports": {".": {"import": "./a.mjs", "require": "./b.js"}, "./x/*": "./*.js"}}"#)
        .with("node_modules/both/a.mjs", "export default 'imported'")
        .with("node_modules/both/b.js", "module.exports = 'required'")
        .with("data/index.json", "[1]")
        .with("main", "#!/usr/bin/env node\nimport('both').then((it) => console.log(it.default, require('both'), require('both/x/b'), require('./data'), process.argv.slice(2), process.env.TZ))");
    assert_eq!(
        folder.run(&["--node", "main", "--", "a", "-b"]).clean(),
        "imported required required [ 1 ] [ 'a', '-b' ] UTC\n"
    );
}

#[test]
fn each_platform_refuses_what_is_the_other_s() {
    for name in ["process", "require", "setImmediate"] {
        let run = run_script(&format!("console.log(typeof {name}); {name}"), &[]);
        assert!(
            run.stdout == "undefined\n"
                && run.stderr.contains("ReferenceError")
                && run.stderr.contains("--node"),
            "{run:?}"
        );
    }
    assert_eq!(
        run_script("console.log(typeof window, typeof document)", &["--node"]).clean(),
        "undefined undefined\n"
    );
    assert_eq!(page("<p>").run_page(&["--node"]).status, 2);
    assert_eq!(run_script("", &["--node", "--dump-dom"]).status, 2);
}

#[test]
fn a_server_waits_for_another_process() {
    let folder = Folder::new().with(
        "server.js",
        "const timeout = setTimeout(() => process.exit(9), 50000);
        const server = require('net').createServer((socket) => socket.on('data', (data) => {
          socket.end(`${data}`.toUpperCase());
          server.close(() => clearTimeout(timeout));
        })).listen(0, '127.0.0.1', () => console.log(server.address().port));",
    );
    let mut child = folder.command(&["--node", "server.js"]).spawn().unwrap();
    let port = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (mut socket, mut answer) =
        (TcpStream::connect(format!("127.0.0.1:{port}")).unwrap(), String::new());
    socket.write_all(b"hello").and_then(|()| socket.read_to_string(&mut answer)).unwrap();
    drop(socket);
    assert_eq!((answer.as_str(), child.wait().unwrap().code()), ("HELLO", Some(0)));
}

#[test]
fn a_script_fetches_from_its_own_server() {
    let code = r"const server = require('net').createServer((socket) => socket.once('data', () => {
          const body = require('fs').readFileSync(__filename, 'utf8').slice(0, 5);
          socket.end(`HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 5\r\n\r\n${body}`);
        })).listen(0, '127.0.0.1', async () => {
          const response = await fetch(`http://127.0.0.1:${server.address().port}/`);
          console.log(await response.text());
          server.close();
        });";
    assert_eq!(run_script(code, &["--node"]).clean(), "const\n");
}

#[test]
fn a_port_that_is_left_listening_is_named_as_pending() {
    let run = run_script("new MessageChannel().port1.onmessage = () => {}", &["--node"]);
    assert!(run.status != 0 && run.stderr.contains("`MessagePort`"), "{run:?}");
}

const START: &str = "const start = (code) => new Worker(URL.createObjectURL(new Blob([code])));";

#[test]
fn on_the_real_clock_a_stuck_worker_holds_nothing_up_and_an_idle_one_is_not_pending() {
    let code = "const stuck = start('postMessage(0); for (let n = 1; n; n++);');
        stuck.onmessage = () => setTimeout(() => {
          stuck.terminate();
          start('onmessage = () => setTimeout(() => console.log(`in the worker`), 20)').postMessage(0);
        }, 20);";
    assert_eq!(
        run_script(&format!("{START}{code}"), &["--clock", "real"]).clean(),
        "in the worker\n"
    );
}

#[test]
fn a_worker_s_troubles_are_reported() {
    let busy = run_script(&format!("{START}start('setInterval(() => {{}}, 1000)')"), &[]);
    assert!(busy.stderr.contains("setInterval at <blob>:1 in a worker"), "{busy:?}");
    let thrown = run_script(&format!("{START}start('null.x')"), &[]);
    assert!(thrown.status == 1 && thrown.stderr.contains("null.x"), "{thrown:?}");
    let many = run_script(&format!("{START}for (;;) start('')"), &[]);
    assert!(many.status == 1 && many.stderr.contains("no more than 64 workers"), "{many:?}");
}

#[test]
fn a_trace_has_a_row_for_each_worker_and_an_arrow_for_each_message() {
    let folder = Folder::new()
        .with("a.js", format!("{START}start('onmessage = () => postMessage(1)').postMessage(1)"));
    folder.run(&["a.js", "--trace", "t.json"]).clean();
    let trace = folder.json("t.json");
    let events = trace["traceEvents"].as_array().unwrap();
    assert!(events.iter().any(|it| it["args"]["name"] == "worker 1: <blob>"));
    let crossings =
        events.windows(2).filter(|it| it[0]["ph"] == "s" && it[0]["tid"] != it[1]["tid"]);
    assert_eq!(crossings.count(), 2);
}
