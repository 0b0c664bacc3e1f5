//! When a connection is used again, and when it is closed.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use super::wire::{PATIENCE, listen, serve};
use super::{HTML, OPEN, module, open};
use crate::support::page;

/// What one connection's thread has to tell another's.
struct News(Sender<bool>, Mutex<Receiver<bool>>);

impl News {
    fn new() -> Self {
        let (sender, receiver) = channel();
        Self(sender, Mutex::new(receiver))
    }

    fn next(&self) -> String {
        self.1.lock().unwrap().recv_timeout(PATIENCE).unwrap_or(false).to_string()
    }
}

/// Runs a page on a server that never answers `/hang`. It answers `/arrived` once that has come, and
/// `/closed` once its connection has been closed.
fn run_against_a_hang(code: &str, flags: &[&str]) -> String {
    let (arrived, closed, markup) = (News::new(), News::new(), module(code));
    let origin = serve(move |request, connection| match &*request.target {
        "/hang" => {
            arrived.0.send(true).unwrap();
            closed.0.send(connection.is_closed_by_client()).unwrap();
        }
        "/arrived" => connection.answer("200 OK", &arrived.next()),
        "/closed" => connection.answer("200 OK", &closed.next()),
        _ => connection.answer(HTML, &markup),
    });
    page("").run(&[&["--headless", &origin], flags].concat()).clean()
}

const SAY_IF_CLOSED: &str = "console.log(await (await fetch('/closed')).text())";

#[test]
fn an_abort_closes_the_connection() {
    let by_signal = "const controller = new AbortController();
        fetch('/hang', { signal: controller.signal }).catch(() => {});
        await fetch('/arrived'); controller.abort();";
    let by_method =
        "const request = new XMLHttpRequest(); request.open('GET', '/hang'); request.send();
        await fetch('/arrived'); request.abort();";
    let by_late_timeout = &by_method.replace("request.abort()", "request.timeout = 1");
    for code in [by_signal, by_method, by_late_timeout] {
        assert_eq!(
            run_against_a_hang(&format!("{code} {SAY_IF_CLOSED}"), &["--clock", "real"]),
            "true\n"
        );
    }
}

#[test]
fn a_terminated_worker_closes_its_connections() {
    let blocking = "const request = new XMLHttpRequest(); request.open('GET', '${url}', false); request.send()";
    for body in ["fetch('${url}')", blocking] {
        let code = format!(
            "const url = location.origin + '/hang';
             const worker = new Worker(URL.createObjectURL(new Blob([`{body}`], {{ type: 'text/javascript' }})));
             await fetch('/arrived'); worker.terminate(); {SAY_IF_CLOSED}"
        );
        assert_eq!(run_against_a_hang(&code, &["--clock", "real"]), "true\n");
    }
}

#[test]
fn a_reload_closes_the_connections_of_the_page_before() {
    let code = format!(
        "if (sessionStorage.again) {SAY_IF_CLOSED};
         else {{ fetch('/hang'); await fetch('/arrived'); sessionStorage.again = 1; location.reload() }}"
    );
    assert_eq!(run_against_a_hang(&code, &["--clock", "real"]), "true\n");
}

#[test]
fn a_blocking_request_of_a_worker_can_time_out() {
    let code = "const code = `const request = new XMLHttpRequest();
          request.open('GET', '${location.origin}/hang', false); request.timeout = 50;
          try { request.send() } catch (error) { console.log(error.name, request.readyState) }`;
        new Worker(URL.createObjectURL(new Blob([code], { type: 'text/javascript' })))";
    assert_eq!(run_against_a_hang(code, &[]), "TimeoutError 4\n");
}

#[test]
fn a_keepalive_request_outlives_its_page() {
    let (sender, bodies) = channel();
    let markup = module(
        "if (!sessionStorage.again) {
           sessionStorage.again = 1;
           addEventListener('pagehide', () => fetch('/', { method: 'POST', body: 'bye', keepalive: true }));
           location.reload();
         }",
    );
    let origin = serve(move |request, connection| {
        sender.send(request.body.clone()).unwrap();
        connection.answer(HTML, &markup);
    });
    open(&origin).clean();
    assert_eq!([(); 3].map(|()| bodies.recv_timeout(PATIENCE).unwrap()), ["", "", "bye"]);
}

#[test]
fn requests_that_hang_do_not_hold_up_a_local_file() {
    let origin = serve(|_, connection| _ = connection.is_closed_by_client());
    let folder = page(&module(&format!(
        "const controller = new AbortController();
         for (let n = 0; n < 100; n++) fetch('{origin}', {{ signal: controller.signal }}).catch(() => {{}});
         console.log(await (await fetch('a.txt')).text()); controller.abort()"
    )));
    assert_eq!(folder.with("a.txt", "local").run_page(&["--clock", "real"]).clean(), "local\n");
}

#[test]
fn a_stale_connection_fails_no_request_and_repeats_no_post() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    // It hangs up on the second request of a connection, and on any request for `/never`.
    let origin = listen(move |mut connection| {
        for is_first in [true, false] {
            let Some(request) = connection.request() else { return };
            log.lock().unwrap().push(format!("{} {}", request.method, request.target));
            if !is_first || request.target == "/never" {
                return;
            }
            connection.answer(OPEN, "ok");
        }
    });
    let run = page(&module(&format!(
        "for (const line of ['GET /', 'GET /', 'GET /', 'GET /', 'GET /', 'POST /once', 'POST /never']) {{
           const [method, path] = line.split(' ');
           console.log(await fetch('{origin}' + path, {{ method }}).then((it) => it.text(), (error) => error.name));
         }}"
    )))
    .run_page(&[]);
    assert_eq!(run.stdout, "ok\n".repeat(6) + "TypeError\n");
    assert!(run.stderr.contains("the connection was closed"), "{}", run.stderr);
    let seen = seen.lock().unwrap();
    let (gets, posts) = seen.split_at(seen.len() - 2);
    assert!(gets.len() > 5 && gets.iter().all(|line| line == "GET /"), "{gets:?}");
    assert_eq!(posts, ["POST /once", "POST /never"]);
}

#[test]
fn headers_may_be_long_and_many() {
    let markup = module(
        "console.log((await fetch('/long')).headers.get('a').length);
         console.log([...(await fetch('/many')).headers].length);
         await fetch('/endless').catch((error) => console.log(error.name))",
    );
    let origin = serve(move |request, connection| {
        let lines = match &*request.target {
            "/long" => format!("\nA: {}", "a".repeat(256_000)),
            "/many" => (0..10_000).map(|index| format!("\nA-{index}: a")).collect(),
            "/endless" => format!("\nA: {}", "a".repeat(4_000_000)),
            _ => String::new(),
        };
        connection.answer(&format!("{HTML}{lines}"), &markup);
    });
    assert_eq!(open(&origin).stdout, "256000\n10002\nTypeError\n");
}
