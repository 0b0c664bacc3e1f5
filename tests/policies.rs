//! Content Security Policy: what the user is told, and policies that come in headers. What the page
//! sees is recorded from Chromium, in `http/pages`.

use crate::support::server::Server;
use crate::support::{Folder, Run, page};

const SCRIPT: &str = "200 OK\nContent-Type: text/javascript";

fn run_with_headers(headers: &str, markup: &str) -> (Run, Server) {
    let head = format!("200 OK\nContent-Type: text/html\n{headers}");
    let server = Server::new(&[("/", &head, markup), ("/a.js", SCRIPT, "console.log('file')")]);
    (Folder::new().run(&["--headless", &server.origin]), server)
}

#[test]
fn each_refusal_names_its_place_and_its_directive() {
    let folder = page(
        "<meta http-equiv=Content-Security-Policy content=\"script-src 'self'\">
         <script>console.log('inline')</script>
         <body onload=\"console.log('handler')\"><script src=a.js></script><script src='data:,1'></script>",
    )
    .with("a.js", "try { eval('1') } catch (error) { console.log(error.name) }");
    let run = folder.run_page(&[]);
    let says = "the Content Security Policy says \"script-src 'self'\"";
    assert_eq!(run.stdout, "EvalError\n");
    assert_eq!(
        run.stderr,
        format!(
            "jsloop: did not run an inline script at page.html:2: {says}\n\
             jsloop: did not run an event handler attribute at page.html:3: {says}\n\
             jsloop: did not run a string as code at a.js:1: {says}\n\
             jsloop: cannot load data:,1: {says}\n"
        )
    );
}

#[test]
fn every_policy_in_the_headers_must_agree_and_a_refused_script_is_not_requested() {
    let (run, server) = run_with_headers(
        "Content-Security-Policy: script-src 'nonce-a' 'nonce-b' 'nonce-c', SCRIPT-SRC 'nonce-a' 'nonce-b' 'self'\n\
         Content-Security-Policy: script-src 'nonce-a' 'nonce-c' 'self'; script-src 'unsafe-inline'",
        "<script nonce=a>console.log('a')</script><script nonce=b>console.log('b')</script>
         <script nonce=c>console.log('c')</script><script src=a.js></script>",
    );
    assert_eq!((run.stdout.as_str(), run.stderr.lines().count()), ("a\n", 3), "{}", run.stderr);
    assert_eq!(server.requests(), ["GET /"]);
}

#[test]
fn a_policy_outlasts_a_reload_and_what_is_not_enforced_is_said_once() {
    let (run, _) = run_with_headers(
        "Content-Security-Policy: default-src 'nonce-a'; img-src 'none'; worker-src 'none'",
        "<script>console.log('inline')</script>
         <script nonce=a>console.log('allowed'); if (!sessionStorage.again) sessionStorage.again = 1, location.reload()</script>",
    );
    assert_eq!(run.stdout, "allowed\nallowed\n");
    assert_eq!(
        run.stderr.matches("the rest of: default-src, img-src\n").count(),
        1,
        "{}",
        run.stderr
    );
}

#[test]
fn a_report_only_policy_gives_events_and_refuses_nothing() {
    let (run, server) = run_with_headers(
        "Content-Security-Policy-Report-Only: script-src 'nonce-a'; report-uri /report",
        "<script nonce=a>onsecuritypolicyviolation = (event) => console.log(event.disposition)</script>
         <script>console.log(eval('1'))</script>",
    );
    assert_eq!(run.stdout, "1\nreport\nreport\n");
    assert!(
        run.stderr.lines().count() == 1 && run.stderr.contains("report-only"),
        "{}",
        run.stderr
    );
    assert_eq!(server.requests(), ["GET /"]);
}

#[test]
fn a_meta_that_a_browser_ignores_is_pointed_out() {
    let folder = page(
        "<body><meta http-equiv=content-security-policy content=\"script-src 'none'\"><script>console.log(1)</script>",
    );
    let run = folder.run_page(&[]);
    assert!(run.stdout == "1\n" && run.stderr.contains("outside the <head>"), "{run:?}");
}

#[test]
fn the_users_own_expression_needs_no_leave() {
    let folder = page("<meta http-equiv=content-security-policy content=\"script-src 'none'\">");
    assert_eq!(folder.run_page(&["--eval", "1 + 1"]).clean(), "2\n");
}
