//! `explore` runs a page many times, so it lets it change no server.

use super::{OPEN, module};
use crate::support::server::Server;
use crate::support::{Folder, page};

#[test]
fn a_request_that_could_change_a_server_is_refused_before_it_is_sent() {
    let server = Server::new(&[("/", OPEN, "")]);
    let url = format!("{}/", server.origin);
    let xhr = |more: &str| {
        format!("const x = new XMLHttpRequest(); x.open('DELETE', '{url}'{more}); x.send()")
    };
    let post = format!("fetch('{url}', {{ method: 'POST' }}).catch(() => {{}})");
    let in_worker = format!(
        "new Worker(URL.createObjectURL(new Blob([`{post}`], {{ type: 'text/javascript' }})))"
    );
    let pages = [&post, &xhr(""), &xhr(", false"), &in_worker].map(|code| page(&module(code)));
    let mut runs = Vec::from(pages.map(|folder| folder.run(&["explore", "page.html"])));
    runs.push(Folder::new().with("a.js", post).run(&["explore", "--node", "a.js"]));
    for (run, method) in runs.iter().zip(["POST", "DELETE", "DELETE", "POST", "POST"]) {
        assert_eq!(run.status, 2, "{run:?}");
        let words = [&*format!("sends {method} to {url}"), "--allow-effects"];
        assert!(words.iter().all(|it| run.stderr.contains(it)), "{}", run.stderr);
    }
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn reading_is_allowed_and_so_is_what_reaches_no_server() {
    let server = Server::new(&[("/", OPEN, "")]);
    let folder = page(&module(&format!(
        "for (const method of ['GET', 'HEAD']) await fetch('{}', {{ method }});
         await fetch('page.html', {{ method: 'POST' }})",
        server.origin
    )));
    assert_eq!(folder.run(&["explore", "page.html"]).status, 0);
    assert_eq!(server.requests(), ["GET /", "HEAD /"]);
}

#[test]
fn with_effects_allowed_no_answer_is_taken_for_a_later_one() {
    let server = Server::new(&[("/", OPEN, "")]);
    let folder = page(&module(&format!(
        "for (const method of ['GET', 'POST', 'POST', 'GET']) await fetch('{}', {{ method }})",
        server.origin
    )));
    assert_eq!(folder.run(&["explore", "--allow-effects", "--jobs", "1", "page.html"]).status, 0);
    assert_eq!(server.requests()[..4], ["GET /", "POST /", "POST /", "GET /"]);
}

#[test]
fn equal_requests_are_each_sent_and_no_later_run_sends_them_again() {
    let server = Server::new(&[("/", OPEN, "")]);
    let folder = page(&module(&format!(
        "setTimeout(() => {{}}, 100);
         await Promise.all(['POST', 'POST'].map((method) => fetch('{0}', {{ method }})));
         await fetch('{0}'); await fetch('{0}')",
        server.origin
    )));
    let run = folder.run(&["explore", "--allow-effects", "--time", "10m", "page.html"]);
    assert!(run.status == 0 && !run.stdout.contains("in 1 run"), "{run:?}");
    assert_eq!(server.requests(), ["POST /", "POST /", "GET /", "GET /"]);
}

#[test]
fn a_search_is_not_complete_if_one_run_reads_what_another_has_changed() {
    let server = Server::new(&[("/", OPEN, "")]);
    let folder = page(&module(&format!(
        "setTimeout(() => fetch('{0}'), 500); await fetch('page.html'); await fetch('{0}', {{ method: 'POST' }})",
        server.origin
    )));
    let run = folder.run(&["explore", "--allow-effects", "--time", "10m", "page.html"]);
    assert!(run.status == 5 && run.stdout.contains("that others had changed"), "{run:?}");
}
