//! Cookies and passwords, where no recording can show what should happen.

use std::sync::mpsc::channel;

use super::wire::serve;
use super::{HTML, module, open, run_with};
use crate::support::{Folder, page};

#[test]
fn a_page_s_own_cookies_outlast_a_reload_and_expire_by_page_time() {
    let markup = module(
        "console.log(document.cookie, '/', await (await fetch('/echo')).text());
         if (!sessionStorage.again) {
           sessionStorage.again = 1;
           document.cookie = 'own=1'; document.cookie = 'old=; Max-Age=0';
           document.cookie = 'dated=1; Expires=' + new Date(Date.now() + 20_000).toUTCString();
           setTimeout(() => location.reload(), 15_000);
         } else setTimeout(() => console.log(document.cookie), 15_000)",
    );
    let origin = serve(move |request, connection| match &*request.target {
        "/" => connection.answer("302 Found\nLocation: /in\nSet-Cookie: hidden=1; HttpOnly", ""),
        "/in" if request.header("cookie") == Some("hidden=1") => connection.answer(
            &format!("{HTML}\nSet-Cookie: brief=1; Max-Age=14\nSet-Cookie: old=1"),
            &markup,
        ),
        "/in" => connection.answer(HTML, &markup),
        _ => connection.answer("200 OK", request.header("cookie").unwrap_or_default()),
    });
    assert_eq!(
        open(&origin).clean(),
        "brief=1; old=1 / hidden=1; brief=1; old=1\nown=1; dated=1 / hidden=1; own=1; dated=1\nown=1\n"
    );
}

#[test]
fn a_local_page_has_cookies_as_if_its_root_were_served() {
    let origin = serve(|request, connection| {
        let head = "200 OK\nAccess-Control-Allow-Origin: null\nAccess-Control-Allow-Credentials: true\n\
            Set-Cookie: lax=1\nSet-Cookie: any=1; SameSite=None; Secure";
        connection.answer(head, request.header("cookie").unwrap_or("none"));
    });
    let markup = module(&format!(
        "for (const text of ['a=1; path=/', 'b=1; path=/app', 'c=1; path=/other', 'd=1; domain=a.invalid',
           'e=1; secure', `f=1; path=${{location.pathname}}`]) document.cookie = text;
         console.log(document.cookie);
         for (const _ of [1, 2]) console.log(await (await fetch('{origin}', {{ credentials: 'include' }})).text())"
    ));
    let run =
        Folder::new().with("app/a.html", markup).run(&["--headless", "--root", ".", "app/a.html"]);
    assert_eq!(run.clean(), "f=1; b=1; e=1; a=1\nnone\nany=1\n");
}

#[test]
fn a_cookie_goes_only_to_its_own_domain() {
    let markup = module(
        "for (const text of ['host=1', 'site=1; Domain=.Shop.invalid', 'suffix=1; Domain=invalid',
           'sibling=1; Domain=api.shop.invalid', 'secure=1; Secure']) document.cookie = text;
         console.log(document.cookie);
         for (const host of ['api.shop.invalid', 'a.www.shop.invalid', 'workshop.invalid']) {
           console.log(await (await fetch(`http://${host}/echo`, { credentials: 'include' })).text());
         }",
    );
    // The test's own proxy plays every host. The names have no address, since they end in `.invalid`.
    let proxy = serve(move |request, connection| {
        match request.header("origin") {
        Some(origin) => connection.answer(
            &format!("200 OK\nAccess-Control-Allow-Origin: {origin}\nAccess-Control-Allow-Credentials: true"),
            request.header("cookie").unwrap_or("none"),
        ),
        None => connection.answer(HTML, &markup),
    }
    });
    let run = run_with(&Folder::new(), &["http://www.shop.invalid/"], &[("http_proxy", &proxy)]);
    assert_eq!(run.clean(), "host=1; site=1\nsite=1\nsite=1\nnone\n");
}

#[test]
fn a_page_s_password_is_sent_decoded_when_asked_for_and_to_no_other_origin() {
    let (sender, heard) = channel();
    let other = serve(|request, connection| {
        let head = if request.header("authorization").is_some() {
            HTML
        } else {
            "401 No\nWWW-Authenticate: Basic"
        };
        connection.answer(head, "");
    });
    let origin = serve(move |request, connection| {
        let login = request.header("authorization");
        sender.send(format!("{} {}", request.target, login.unwrap_or("none"))).unwrap();
        match (&*request.target, login) {
            ("/open", _) => connection.answer(HTML, ""),
            ("/away", _) => connection.answer(&format!("302 Found\nLocation: {other}"), ""),
            (_, None) => {
                connection.answer("401 No\nWWW-Authenticate: Digest a=b, Basic realm=\"a\"", "")
            }
            _ => connection.answer(
                HTML,
                &module("await fetch('/data'); console.log(document.URL.includes('@'))"),
            ),
        }
    });
    let signed = origin.replace("//", "//me:p%40ss@");
    assert_eq!(open(&signed).clean(), "false\n");
    open(&format!("{signed}/open")).clean();
    assert!(open(&format!("{signed}/away")).stderr.contains("401"));
    let login = "Basic bWU6cEBzcw==";
    assert_eq!(
        heard.try_iter().collect::<Vec<_>>(),
        ["/ none", &format!("/ {login}"), &format!("/data {login}"), "/open none", "/away none"]
    );
}

#[test]
fn a_password_is_never_printed() {
    let markup = module(
        "const signed = location.origin.replace('//', '//me:' + 'sec' + 'ret@');
         const steps = [
           () => fetch(signed), () => fetch(signed + ':bad'), () => fetch('/moved'), () => import(signed + '/a.js'),
           () => { const request = new XMLHttpRequest(); request.open('GET', signed + '/cut', false); request.send() },
           () => { const request = new XMLHttpRequest(); request.open('GET', signed + '/cut'); request.send() },
           () => new Worker(signed + '/a.js'), () => new Worker(signed.replace('127.0.0.1', 'localhost')),
           () => new Worker(signed + ':bad'), () => location.assign(signed + '/b'), () => location.assign(signed + ':bad'),
           () => history.pushState(null, '', signed),
           () => { new Image().src = signed + '/a.png'; new Image().src = signed + ':bad' },
           () => document.head.insertAdjacentHTML('beforeend', `<link rel=stylesheet href=${signed}/a.css>`),
           () => { throw new Error('the last') },
         ];
         for (const step of steps) setTimeout(step)",
    );
    let origin = serve(move |request, connection| match &*request.target {
        "/" => connection.answer(HTML, &markup),
        "/moved" => connection.answer("302 Found\nLocation: ftp://me:secret@a.invalid/", ""),
        "/cut" => connection.send("nonsense\r\n\r\n"),
        _ => connection.answer("404 Not Found", ""),
    });
    let (signed, folder) = (origin.replace("//", "//me:secret@"), page(""));
    let run =
        run_with(&folder, &[&signed, "--explain", "--trace", "t.json", "--report", "r.html"], &[]);
    assert!(
        run.stderr.contains("the last") && run.stderr.contains("cannot load"),
        "{}",
        run.stderr
    );
    let mut printed = vec![run.stdout, run.stderr];
    printed.extend(
        ["t.json", "r.html"].map(|name| std::fs::read_to_string(folder.path(name)).unwrap()),
    );
    for arguments in [
        &[&*format!("{signed}/missing")][..],
        &[&signed.replace("secret", "secret#1")],
        &[&signed.replace("http", "ftp")],
        &[&signed, "--offline"],
        &[&signed, "--node"],
    ] {
        let run = run_with(&folder, arguments, &[]);
        assert_eq!(run.status, 2, "{}", run.stderr);
        printed.push(run.stderr);
    }
    let explored = folder.run(&["explore", "--runs", "2", &signed]);
    printed.extend([explored.stdout, explored.stderr]);
    let leaks: Vec<_> = printed
        .iter()
        .flat_map(|text| text.lines())
        .filter(|line| line.contains("secret"))
        .collect();
    assert_eq!(leaks, [""; 0]);
}
