//! A response's body reaches script as it comes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use crate::support::{Folder, run_script};

/// The first bytes of a gzip file, and the head of a stored block of three bytes that is not its last.
const GZIP_HEAD: &[u8] = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\0\x03\0\xfc\xff";

fn send_chunk(mut stream: &TcpStream, bytes: &[u8]) {
    let _ =
        stream.write_all(&[format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat());
}

/// Returns whether the client hung up on a body that was left open.
fn answer(mut stream: &TcpStream) -> bool {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
    let coding = if path.contains("gzip") { "Content-Encoding: gzip\r\n" } else { "" };
    let fields =
        "Access-Control-Allow-Origin: *\r\nConnection: close\r\nTransfer-Encoding: chunked";
    let _ = stream.set_nodelay(true);
    let _ = stream.write_all(format!("HTTP/1.1 200 OK\r\n{coding}{fields}\r\n\r\n").as_bytes());
    for step in path.split('/').skip(1) {
        match (step, step.parse()) {
            (_, Ok(delay)) => thread::sleep(Duration::from_millis(delay)),
            ("gzip", _) => send_chunk(stream, GZIP_HEAD),
            ("end", _) => send_chunk(stream, b""),
            ("cut", _) => {}
            ("stay", _) => return matches!(stream.read(&mut [0]), Ok(0) | Err(_)),
            (text, _) => send_chunk(stream, text.as_bytes()),
        }
    }
    false
}

/// Its paths are scripts: a number is a pause, a word is sent, and the last step is `end`, `cut` or
/// `stay`. Returns its origin, and the news of each client that hangs up.
fn server() -> (String, Receiver<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let (sender, hang_ups) = channel();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let sender = sender.clone();
            thread::spawn(move || answer(&stream).then(|| sender.send(())));
        }
    });
    (origin, hang_ups)
}

fn printing_chunks(url: &str) -> String {
    format!(
        "fetch('{url}').then(async (response) => {{
           console.log('head');
           for await (const text of response.body.pipeThrough(new TextDecoderStream())) console.log(text);
           console.log('end');
         }})"
    )
}

#[test]
fn the_head_and_each_piece_come_at_their_own_times() {
    let reading = printing_chunks(&format!("{}/one/1200/two/1200/end", server().0));
    let code =
        format!("{reading}; for (const time of [800, 2000]) setTimeout(console.log, time, time)");
    for flags in [&[][..], &["--node"], &["--clock=real"]] {
        assert_eq!(
            run_script(&code, flags).clean(),
            "head\none\n800\ntwo\n2000\nend\n",
            "{flags:?}"
        );
    }
}

#[test]
fn a_prompt_body_keeps_its_pieces() {
    let code = printing_chunks(&format!("{}/one/120/two/end", server().0));
    assert_eq!(run_script(&code, &[]).clean(), "head\none\ntwo\nend\n");
}

#[test]
fn a_whole_body_and_its_clone_wait_for_the_last_piece() {
    let code = format!(
        "fetch('{}/one/400/two/end').then(async (response) => {{
           console.log(await response.clone().text(), await response.text(), performance.now() > 300);
         }})",
        server().0
    );
    assert_eq!(run_script(&code, &[]).clean(), "onetwo onetwo true\n");
}

#[test]
fn cancelling_or_aborting_an_endless_body_closes_its_connection() {
    let (origin, hang_ups) = server();
    let endings = [("reader.cancel()", "true"), ("controller.abort()", "AbortError")];
    for (path, (ending, expected)) in ["one/stay", "gzip/one/stay"].into_iter().zip(endings) {
        let code = format!(
            "const controller = new AbortController();
             fetch('{origin}/{path}', controller).then(async (response) => {{
               const reader = response.body.getReader();
               console.log(new TextDecoder().decode((await reader.read()).value));
               setTimeout(() => {ending}, 100);
               console.log(await reader.read().then((result) => result.done, (error) => error.name));
               setInterval(() => {{}}, 1000);
             }})"
        );
        let folder = Folder::new().with("a.js", code);
        let mut page = folder.command(&["a.js", "--clock=real"]).spawn().unwrap();
        let mut lines = BufReader::new(page.stdout.take().unwrap()).lines().map(Result::unwrap);
        let printed = [lines.next(), lines.next()].map(Option::unwrap_or_default);
        let has_hung_up = hang_ups.recv_timeout(Duration::from_secs(10)).is_ok();
        let is_running = page.try_wait().unwrap().is_none();
        page.kill().and_then(|()| page.wait()).unwrap();
        assert_eq!(printed, ["one", expected]);
        assert!(has_hung_up && is_running, "{ending}");
    }
}

#[test]
fn a_body_that_nobody_reads_does_not_hold_the_run() {
    let code = format!("fetch('{}/one/stay').then(({{ ok }}) => console.log(ok))", server().0);
    assert_eq!(run_script(&code, &[]).clean(), "true\n");
}

#[test]
fn a_body_that_is_cut_off_fails_after_what_has_come() {
    for path in ["one/cut", "one/400/cut"] {
        let reading = printing_chunks(&format!("{}/{path}", server().0));
        let run =
            run_script(&format!("{reading}.catch((error) => console.log(`${{error}}`))"), &[]);
        assert_eq!(run.stdout, "head\none\nTypeError: network error\n", "{path}");
        assert!(run.stderr.contains("the connection was closed"), "{run:?}");
    }
}

#[test]
fn a_request_tells_its_progress() {
    let code = format!(
        "const request = new XMLHttpRequest();
         for (const type of ['readystatechange', 'progress', 'load']) {{
           request.addEventListener(type, ({{ loaded = '-', total = '-' }}) =>
             console.log(type, request.readyState, loaded, total, `(${{request.responseText}})`));
         }}
         request.open('GET', '{}/one/500/two/500/end');
         request.send()",
        server().0
    );
    let expected = "readystatechange 1 - - ()\nreadystatechange 2 - - ()\n\
        readystatechange 3 - - (one)\nprogress 3 3 0 (one)\n\
        readystatechange 3 - - (onetwo)\nprogress 3 6 0 (onetwo)\n\
        readystatechange 4 - - (onetwo)\nload 4 6 0 (onetwo)\n";
    assert_eq!(run_script(&code, &[]).clean(), expected);
}

#[test]
fn exploring_gives_every_run_the_same_pieces() {
    let code = printing_chunks(&format!("{}/one/400/two/end", server().0));
    let run = Folder::new().with("a.js", code).run(&["explore", "a.js"]);
    assert!(run.status == 0 && run.stdout.contains("│  one\n  │  two\n  │  end\n"), "{run:?}");
}
