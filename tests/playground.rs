//! `jsloop play`: its page in Chromium, and what its server and its runs refuse.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use url::Url;

use crate::support::process::Running;
use crate::support::server::Server;
use crate::support::{Folder, drive_chromium};

struct Playground {
    url: Url,
    folder: Folder,
    _process: Running,
}

impl Playground {
    fn start(folder: Folder, arguments: &[&str]) -> Self {
        let mut command = folder.command(&[&["play", "--port", "0"], arguments].concat());
        command.env("PRIVATE", "classified");
        let mut process = Running::start(command);
        Self { url: process.await_url().parse().unwrap(), folder, _process: process }
    }

    /// Gives the status and the body.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) =
            (TcpStream::connect(self.url.authority()).unwrap(), String::new());
        let length = body.len();
        write!(stream, "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn post(&self, action: &str, body: &str) -> (u16, String) {
        self.send(
            &format!("POST {}{action}", self.url.path()),
            &format!("Host: {}", self.url.authority()),
            body,
        )
    }

    /// What the code logs.
    fn lines(&self, platform: &str, code: &str) -> Vec<String> {
        let (_, answer) = self
            .post("run", &json!({ "code": code, "kind": "js", "platform": platform }).to_string());
        let answer: Value = serde_json::from_str(&answer).unwrap();
        let data = answer["report"].as_str().unwrap().split_once("application/json\">").unwrap().1;
        let data: Value = serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap();
        let logs = data["steps"].as_array().unwrap().iter().filter(|step| step["level"] == "log");
        logs.map(|step| step["text"].as_str().unwrap().into()).collect()
    }
}

#[test]
fn it_works_in_chromium() {
    let playground = Playground::start(Folder::new(), &[]);
    drive_chromium("playground.mjs", playground.url.as_str());
}

#[test]
fn it_answers_only_with_the_secret_and_to_its_own_host_and_origin() {
    let playground = Playground::start(Folder::new().with("own.js", "'confidential'"), &["own.js"]);
    let (path, host) = (playground.url.path(), playground.url.authority());
    assert_eq!(playground.url.host_str(), Some("127.0.0.1"));
    let own = format!("Host: {host}");
    for (path, headers, is_allowed) in [
        (path, own.clone(), true),
        (path, format!("{own}\r\nOrigin: http://{host}"), true),
        ("/", own.clone(), false),
        (&format!("/{}/", "0".repeat(32)), own.clone(), false),
        (&format!("{}/", &path[..20]), own.clone(), false),
        (path, own.replace("127.0.0.1", "rebound.example"), false),
        (path, format!("{own}\r\nOrigin: http://127.0.0.1:1"), false),
        (path, format!("{own}\r\nOrigin: null"), false),
    ] {
        let (status, body) = playground.send(&format!("GET {path}"), &headers, "");
        let expected = (if is_allowed { 200 } else { 403 }, is_allowed);
        assert_eq!((status, body.contains("confidential")), expected, "{path} {headers}");
    }
    for bad in [
        "{",
        "null",
        r#"{"code":"","kind":"../a","platform":"node"}"#,
        r#"{"code":"","kind":"js"}"#,
    ] {
        assert_eq!(playground.post("run", bad).0, 400, "{bad}");
    }
    assert_eq!(playground.lines("browser", "console.log(1)"), ["1"]);
}

#[test]
fn a_run_has_no_files_no_network_and_no_variables() {
    let playground =
        Playground::start(Folder::new().with("private.js", "console.log('leaked')"), &[]);
    let (server, file) =
        (Server::new(&[("/", "200 OK", "")]), json!(playground.folder.path("private.js")));
    let (origin, port) = (&server.origin, server.origin.rsplit(':').next().unwrap());
    let everywhere = format!(
        "() => fetch('{origin}/', {{ mode: 'no-cors' }}), () => import({file}), () => import('file://' + {file})"
    );
    let browser = format!(
        "() => fetch('file://' + {file}), () => new Promise((ok, no) => {{ const w = new Worker('file://' + {file}); w.onerror = no; setTimeout(ok, 999) }})"
    );
    let node = format!(
        "() => fs.readFileSync({file}), () => fs.promises.readFile({file}), () => require({file}), () => fs.readdirSync('/'),
        () => fs.writeFileSync({file}, ''), () => fs.unlinkSync({file}), () => fs.writeFileSync(__filename, ''), () => fs.statSync({file}),
        () => process.env.PRIVATE.length,
        () => new Promise((ok, no) => require('net').connect({port}, '127.0.0.1', ok).on('error', no)),
        () => new Promise((ok, no) => require('http').get('{origin}/', ok).on('error', no)),
        () => new Promise((ok, no) => require('dns').lookup('example.invalid', (e) => e ? no(e) : ok())),
        () => new Promise((ok, no) => fs.createReadStream({file}).on('data', ok).on('error', no)),
        () => new Promise((ok, no) => new (require('worker_threads').Worker)({file}).on('error', no).on('exit', ok)),
        () => require('child_process').execSync('true'),
        () => new Promise((ok, no) => require('child_process').fork({file}).on('error', no).on('spawn', ok)),
        () => process.kill(process.ppid, 0)"
    );
    for (platform, start, attempts, count) in
        [("browser", "", browser, 5), ("node", "const fs = require('fs');", node, 20)]
    {
        let code = format!(
            "{start} (async () => {{ for (const attempt of [{everywhere}, {attempts}])
               try {{ await attempt(); console.log(String(attempt)) }} catch {{ console.log('refused') }} }})()"
        );
        assert_eq!(playground.lines(platform, &code), vec!["refused"; count]);
    }
    assert_eq!((server.requests().len(), playground.folder.text("private.js").len()), (0, 21));
}

#[test]
fn a_file_that_it_cannot_take_is_refused() {
    let folder = Folder::new().with("a.py", "").with("long.js", ";".repeat(2 << 20));
    for (name, cause) in
        [("a.py", "takes only .js"), ("long.js", "1 MiB"), ("missing.js", "cannot read")]
    {
        let run = folder.run(&["play", name]);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}
