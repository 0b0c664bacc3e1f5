//! On the virtual clock a prompt response takes no page time, and a slow one takes what it really takes.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;
use std::time::Duration;

use crate::support::{Folder, page, run_script};

/// Answers `/N` after N milliseconds, and anything else never. Returns its origin.
fn slow_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            thread::spawn(move || {
                let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
                let Some(Ok(delay)) =
                    head.first().and_then(|it| it.split([' ', '/']).nth(2)).map(str::parse)
                else {
                    return lines.for_each(drop);
                };
                thread::sleep(Duration::from_millis(delay));
                let head = "HTTP/1.1 200 OK\r\nAccess-Control-Allow-Origin: *\r\nConnection: close";
                let _ = write!(&stream, "{head}\r\nContent-Length: 0\r\n\r\n");
            });
        }
    });
    origin
}

#[test]
fn a_time_out_beats_a_server_that_does_not_answer() {
    let origin = slow_server();
    let fetching = format!(
        "fetch('{origin}/never', {{ signal: AbortSignal.timeout(100) }})
           .catch((error) => console.log(error.name, Math.floor(performance.now() / 100)))"
    );
    let in_xhr = format!(
        "const request = Object.assign(new XMLHttpRequest(), {{ timeout: 400 }});
         request.ontimeout = () => console.log('TimeoutError 1');
         request.open('GET', '{origin}/never');
         request.send()"
    );
    let in_worker = format!("new Worker(URL.createObjectURL(new Blob([`{fetching}`])))");
    for (code, flag) in [
        (&fetching, "--headless"),
        (&fetching, "--node"),
        (&in_xhr, "--headless"),
        (&in_worker, "--headless"),
    ] {
        assert_eq!(run_script(code, &[flag]).clean(), "TimeoutError 1\n", "{code} {flag}");
    }
}

#[test]
fn a_bound_does_not_wait_for_a_server() {
    let markup = format!(
        "<script>fetch('{}/never'); setInterval(console.log, 40, 'tick')</script>",
        slow_server()
    );
    assert_eq!(page(&markup).run_page(&["--until=100ms"]).clean(), "tick\ntick\n");
}

#[test]
fn a_slow_response_takes_its_time_and_holds_up_nothing() {
    let code = format!(
        "fetch('{}/1500').then(() => console.log('slow', performance.now() >= 1500));
         fetch('local.txt').then(() => console.log('local', performance.now() < 10));
         setTimeout(console.log, 1000, 'sooner');
         setTimeout(console.log, 50000, 'later')",
        slow_server()
    );
    let run = Folder::new().with("a.js", code).with("local.txt", "").run(&["a.js"]);
    assert_eq!(run.clean(), "local true\nsooner\nslow true\nlater\n");
}

#[test]
fn a_page_can_give_up_on_a_worker_that_waits() {
    let code = format!(
        "const worker = new Worker(`data:,fetch('{}/never')`);
         setTimeout(() => console.log('given up', worker.terminate()), 500)",
        slow_server()
    );
    assert_eq!(run_script(&code, &[]).clean(), "given up undefined\n");
}

#[test]
fn exploring_tries_a_slow_response_both_ways() {
    let code = format!(
        "fetch('{}/400').then(() => console.log('response')); setTimeout(console.log, 100, 'timer')",
        slow_server()
    );
    let run = Folder::new().with("a.js", code).run(&["explore", "a.js"]);
    assert!(run.status == 4 && run.stdout.contains("/400` took more than 100 ms"), "{run:?}");
}

#[test]
fn a_request_that_blocks_takes_its_time_too() {
    let origin = slow_server();
    let in_worker = format!(
        "const worker = new Worker(`data:,importScripts('{origin}/never')`);
         setTimeout(() => console.log('given up', worker.terminate()), 500)"
    );
    assert_eq!(run_script(&in_worker, &[]).clean(), "given up undefined\n");
    let in_page = format!(
        "const request = new XMLHttpRequest();
         request.open('GET', '{origin}/900', false);
         request.send();
         console.log(performance.now() > 250)"
    );
    assert_eq!(run_script(&in_page, &[]).clean(), "true\n");
}
