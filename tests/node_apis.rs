//! What recorded cases cannot show of Node's streams, servers, threads and children.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::server::Server;
use crate::support::{Folder, Run, recorded_stdout, repository, run_script};

const FIVE_HASHES: &str = "const start = Date.now();
    for (const n of [1, 2, 3, 4, 5]) require('crypto').pbkdf2('', '', 1e5, 8, 'sha1', () => console.log(Date.now() - start));";

#[test]
fn express_answers_its_own_requests_on_either_clock() {
    let app = repository().join("tests/express/app.js");
    for clock in ["virtual", "real"] {
        let run = Folder::new().run(&["--node", "--clock", clock, app.to_str().unwrap()]);
        assert_eq!(run.clean(), recorded_stdout(&app), "{clock}");
    }
}

#[test]
fn the_fifth_hash_waits_unless_the_pool_is_larger() {
    let folder = Folder::new().with("a.js", FIVE_HASHES);
    for (threads, rounds) in [("4", [1, 1, 1, 1, 2]), ("5", [1; 5]), ("2", [1, 1, 2, 2, 3])] {
        let mut command = folder.command(&["--node", "a.js"]);
        let stdout =
            Run::from(command.env("UV_THREADPOOL_SIZE", threads).output().unwrap()).clean();
        let times: Vec<f64> = stdout.lines().map(|it| it.parse().unwrap()).collect();
        let found: Vec<_> = times.iter().map(|it| (it / times[0]).round() as i32).collect();
        assert_eq!(found, rounds, "{stdout}");
    }
}

#[test]
fn the_views_show_the_pool_s_queue() {
    let folder = Folder::new().with("a.js", FIVE_HASHES);
    let run = folder.run(&["--node", "a.js", "--explain", "--report", "r.html"]);
    assert_eq!(run.stdout.matches("is number 1 in its queue").count(), 1, "{run:?}");
    assert_eq!(folder.text("r.html").matches(r#""type":"threadGot""#).count(), 1);
}

#[test]
fn standard_input_is_a_stream() {
    let code = "require('readline').createInterface({ input: process.stdin })
        .on('line', (line) => console.log(`<${line}>`)).on('close', () => console.log('closed'))";
    let folder = Folder::new().with("a.js", code).with("in", "é\r\n\nlast");
    let expected = "<é>\n<>\n<last>\nclosed\n";
    assert_eq!(folder.run_with_stdin(&["--node", "a.js"], &folder.text("in")).clean(), expected);
    let file = std::fs::File::open(folder.path("in")).unwrap();
    let output = folder.command(&["--node", "a.js"]).stdin(file).output().unwrap();
    assert_eq!(Run::from(output).clean(), expected);
}

#[test]
fn a_question_is_answered_while_the_input_stays_open() {
    let code =
        "const lines = require('readline/promises').createInterface(process.stdin, process.stdout);
        lines.question('name?\\n').then((name) => { console.log(`hello ${name}`); lines.close() })";
    let folder = Folder::new().with("a.js", code);
    let mut child = folder.command(&["--node", "a.js"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "name?");
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"you\n").unwrap();
    assert_eq!(lines.collect::<Vec<_>>(), ["hello you"]);
    assert!(child.wait().unwrap().success());
}

#[test]
fn http_talks_to_other_programs() {
    let server = Server::new(&[("/", "200 OK", "outside")]);
    let code = format!(
        "const http = require('http'), server = http.createServer((request, response) => {{
          http.get('{}/', (answer) => answer.pipe(response).on('finish', () => server.close()));
        }}).listen(0, '127.0.0.1', () => console.log(server.address().port));",
        server.origin
    );
    let folder = Folder::new().with("a.js", code);
    let mut child = folder.command(&["--node", "a.js"]).spawn().unwrap();
    let port = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (mut socket, mut answer) =
        (TcpStream::connect(format!("127.0.0.1:{port}")).unwrap(), String::new());
    socket.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
    socket.read_to_string(&mut answer).unwrap();
    drop(socket);
    assert!(
        answer.starts_with("HTTP/1.1 200 OK\r\n") && answer.ends_with("\r\n\r\noutside"),
        "{answer}"
    );
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_child_s_inherited_output_comes_in_its_place() {
    let code = "console.log(1); require('child_process').execSync('echo 2', { stdio: 'inherit' }); console.log(3)";
    assert_eq!(run_script(code, &["--node"]).clean(), "1\n2\n3\n");
}

#[test]
fn on_the_real_clock_a_busy_worker_holds_nothing_up() {
    let code = "const { Worker } = require('worker_threads');
        const worker = new Worker(`require('worker_threads').parentPort.postMessage(0); for (;;);`, { eval: true });
        worker.on('message', () => setTimeout(() => worker.terminate().then(console.log), 20));";
    assert_eq!(run_script(code, &["--node", "--clock", "real"]).clean(), "1\n");
}

#[test]
fn what_is_lacking_is_refused_by_name() {
    for (code, complaint) in [
        ("require('https').get('https://localhost/')", "https.get"),
        ("require('zlib').brotliCompressSync('')", "zlib.brotliCompressSync"),
        ("require('async_hooks').createHook({})", "async_hooks.createHook"),
        ("require('crypto').createCipheriv()", "crypto.createCipheriv"),
        ("require('crypto').createHash('ripemd160')", "ripemd160"),
        ("require('fs').watch('.')", "fs.watch"),
        ("require('fs').createReadStream('a', { fs: {} })", "`fs`"),
        ("require('http').createServer({ insecureHTTPParser: true })", "`insecureHTTPParser`"),
        (
            "new (require('worker_threads').Worker)('', { eval: true, resourceLimits: { stackSizeMb: 1 } })",
            "`resourceLimits`",
        ),
        ("require('child_process').execFileSync(process.execPath, ['--inspect'])", "--inspect"),
        ("require('child_process').execSync('true')", "--offline"),
    ] {
        let run = run_script(code, &["--node", "--offline"]);
        assert!(run.status == 1 && run.stderr.contains(complaint), "{code}: {run:?}");
    }
}

#[test]
fn node_10_has_none_of_them() {
    for (code, complaint) in [
        ("require('stream')", "jsloop lacks node:stream"),
        ("require('http')", "jsloop lacks node:http"),
        ("new (require('worker_threads').Worker)('')", "worker threads"),
    ] {
        let run = run_script(code, &["--node=10"]);
        assert!(run.status == 1 && run.stderr.contains(complaint), "{code}: {run:?}");
    }
}
