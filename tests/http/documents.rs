//! The page's own response, and pages that come from none.

use super::wire::serve;
use super::{HTML, OPEN, module, open};
use crate::support::{Folder, Run, page};

fn open_as(path: &str, head: &str, body: &str) -> Run {
    let (head, body) = (head.to_owned(), body.to_owned());
    open(&(serve(move |_, connection| connection.answer(&head, &body)) + path))
}

fn typed(kind: &str) -> String {
    format!("200 OK\ncontent-TYPE: {kind}")
}

#[test]
fn a_page_is_of_the_kind_that_its_server_says() {
    let say = "console.log(document.contentType)";
    let markup = format!("<script xmlns='http://www.w3.org/1999/xhtml'>{say}</script>");
    for (path, kind, essence) in [
        ("/a.js", "TEXT/HTML", "text/html"),
        ("/a.xml", "text/plain, text/html; a=b", "text/html"),
        ("/a.html", "Application/XHTML+XML", "application/xhtml+xml"),
        ("/a", "image/svg+xml", "image/svg+xml"),
    ] {
        assert_eq!(open_as(path, &typed(kind), &markup).clean(), format!("{essence}\n"));
    }
    let code = "console.log(this === undefined)";
    assert_eq!(open_as("/a", &typed("Application/JavaScript"), code).clean(), "false\n");
    assert_eq!(open_as("/a.mjs", &typed("text/javascript"), code).clean(), "true\n");
}

#[test]
fn what_is_no_page_is_an_error() {
    for (head, cause) in [
        (&*typed("application/json"), "its Content-Type is application/json, which is neither"),
        (&typed("Text/Plain"), "its Content-Type is text/plain, which is neither"),
        ("204 No Content", "the server answered 204, with no page"),
        ("403 Go away", "the server answered 403 Go away"),
        ("200 OK\nContent-Encoding: br", "the server sent it as br"),
    ] {
        let run = open_as("/a.html", head, "<script>console.log('ran')</script>");
        assert_eq!((run.status, &*run.stdout), (2, ""));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_charset_may_be_in_any_case() {
    let markup = "<meta charset=utf-8><script>console.log('\u{e9}')</script>";
    assert_eq!(open_as("/", &typed("text/html; CharSet=\"Windows-1251\""), markup).clean(), "й\n");
}

#[test]
fn a_fragment_crosses_a_redirect_that_has_none() {
    let origin = serve(|request, connection| match &*request.target {
        "/plain" => connection.answer("302 Found\nLocation: /", ""),
        "/own" => connection.answer("302 Found\nLocation: /#theirs", ""),
        _ => connection.answer(HTML, &module("console.log(location.pathname + location.hash)")),
    });
    assert_eq!(open(&format!("{origin}/plain#ours")).clean(), "/#ours\n");
    assert_eq!(open(&format!("{origin}/own#ours")).clean(), "/#theirs\n");
}

#[test]
fn the_page_s_referrer_policy_comes_with_it() {
    let origin = serve(|request, connection| match &*request.target {
        "/echo" => connection.answer("200 OK", request.header("referer").unwrap_or("none")),
        _ => connection.answer(
            &format!("{HTML}\nReferrer-Policy: no-referrer"),
            &module("console.log(await (await fetch('/echo')).text())"),
        ),
    });
    assert_eq!(open(&origin).clean(), "none\n");
}

#[test]
fn no_server_is_told_a_local_path() {
    let origin = serve(|request, connection| {
        connection.answer(OPEN, request.header("referer").unwrap_or("none"));
    });
    let folder = page(&module(&format!(
        "for (const referrer of ['about:client', location.href]) {{
           console.log(await (await fetch('{origin}', {{ referrer, referrerPolicy: 'unsafe-url' }})).text());
         }}"
    )));
    assert_eq!(folder.run_page(&[]).clean(), "none\nnone\n");
}

#[test]
fn standard_input_has_no_root_unless_it_is_given_one() {
    let folder = Folder::new().with("a.txt", "text");
    let code = "fetch('a.txt').then((it) => it.text()).then(console.log, (error) => console.log(error.name))";
    let run = folder.run_with_stdin(&["--headless", "-"], code);
    assert_eq!(run.stdout, "TypeError\n");
    assert!(run.stderr.contains("--root gives one"), "{}", run.stderr);
    assert_eq!(folder.run_with_stdin(&["--headless", "--root", ".", "-"], code).clean(), "text\n");
}

#[test]
fn a_local_file_s_integrity_is_checked_and_a_useless_hash_is_named() {
    let folder = page(&module(
        "for (const integrity of ['sha256-LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ=', 'sha256-AAAA', 'md5-AAAA']) {
           console.log(await fetch('a.txt', { integrity }).then((it) => it.text(), (error) => error.name));
         }",
    ));
    let run = folder.with("a.txt", "hello").run_page(&[]);
    assert_eq!(run.stdout, "hello\nTypeError\nhello\n");
    let notices =
        ["a.txt: it fails its integrity check, being sha256-LPJNul", "a.txt is not checked"];
    assert!(notices.iter().all(|notice| run.stderr.contains(notice)), "{}", run.stderr);
}

#[test]
fn a_cjs_file_is_a_script() {
    assert_eq!(Folder::new().with("a.cjs", "console.log(1)").run(&["a.cjs"]).clean(), "1\n");
}
