//! The proxy variables. The server is named as 0.0.0.0, which leads to it and yet is no loopback
//! address, so a request that passes the proxy by still stays on this machine.

use super::wire::{Connection, listen, serve, text_of};
use super::{HTML, module, run_with};
use crate::support::{Folder, Run};

fn say(connection: &mut Connection, words: &str) {
    connection.answer(HTML, &module(&format!("console.log('{words}')")));
}

fn server() -> String {
    serve(|_, connection| say(connection, "direct")).replace("127.0.0.1", "0.0.0.0")
}

fn proxy(name: &'static str) -> String {
    serve(move |request, connection| match &*request.method {
        "CONNECT" => connection.answer("403 No", ""),
        _ => say(connection, request.header("proxy-authorization").unwrap_or(name)),
    })
}

fn open(url: &str, variables: &[(&str, &str)]) -> Run {
    run_with(&Folder::new(), &[url], variables)
}

#[test]
fn the_variables_are_read_as_curl_reads_them() {
    let (url, one, two) = (server(), proxy("one"), proxy("two"));
    let signed = one.replace("//", "//me:p%40ss@");
    for (variables, expected) in [
        (&[("http_proxy", &*one), ("all_proxy", &two)][..], "one"),
        (&[("http_proxy", one.trim_start_matches("http://"))], "one"),
        (&[("http_proxy", &signed)], "Basic bWU6cEBzcw=="),
        (&[("HTTP_PROXY", &one), ("https_proxy", &one)], "direct"),
        (&[("http_proxy", ""), ("ALL_PROXY", &two)], "two"),
        (&[("all_proxy", &one), ("ALL_PROXY", &two)], "one"),
        (&[("all_proxy", &one), ("no_proxy", "a.invalid, 0.0.0.0/8")], "direct"),
        (&[("all_proxy", &one), ("NO_PROXY", "*")], "direct"),
        (&[("all_proxy", &one), ("no_proxy", "a.invalid"), ("NO_PROXY", "*")], "one"),
    ] {
        assert_eq!(open(&url, variables).clean(), format!("{expected}\n"), "{variables:?}");
    }
    for variable in ["https_proxy", "HTTPS_PROXY", "all_proxy"] {
        let run = open(&url.replace("http", "https"), &[(variable, &one)]);
        assert!(run.stderr.contains(&format!("the proxy that {variable} names")), "{}", run.stderr);
    }
}

#[test]
fn this_machine_is_reached_directly() {
    let (url, proxy) = (server(), proxy("proxy"));
    for host in ["127.0.0.1", "localhost", "app.localhost"] {
        assert_eq!(
            open(&url.replace("0.0.0.0", host), &[("all_proxy", &proxy)]).clean(),
            "direct\n"
        );
    }
}

#[test]
fn a_proxy_that_cannot_be_used_is_never_passed_by() {
    let hangs_up = listen(drop).replace("http://", "socks5://me:secret@");
    for value in
        ["gopher://127.0.0.1:1", "http://", "me:secret@127.0.0.1:port", "http://a b", &hangs_up]
    {
        let run = open(&server(), &[("ALL_PROXY", value)]);
        assert_eq!((run.status, &*run.stdout), (2, ""), "{value}");
        assert!(
            run.stderr.contains("ALL_PROXY") && !run.stderr.contains("secret"),
            "{}",
            run.stderr
        );
    }
}

/// Returns the host that the client wants.
fn shake_hands_as_socks(connection: &mut Connection) -> Option<String> {
    let start = connection.bytes(2)?;
    if start[0] == 4 {
        // The port, the address, and an empty name for the user.
        let address = format!("4 {:?}", &connection.bytes(7)?[2..6]);
        connection.send("\0\x5a\0\0\0\0\0\0");
        return Some(address);
    }
    connection.bytes(start[1].into())?;
    connection.send("\x05\0");
    let host = match connection.bytes(4)?[3] {
        1 => format!("{:?}", connection.bytes(4)?),
        _ => connection
            .bytes(1)
            .and_then(|it| connection.bytes(it[0].into()))
            .map(|it| text_of(&it))?,
    };
    connection.bytes(2)?;
    connection.send("\x05\0\0\x01\0\0\0\0\0\0");
    Some(format!("5 {host}"))
}

#[test]
fn socks_is_spoken() {
    let proxy = listen(|mut connection| {
        let host = shake_hands_as_socks(&mut connection).unwrap();
        connection.request();
        say(&mut connection, &host);
    });
    for (scheme, url, expected) in [
        ("socks4", &*server(), "4 [0, 0, 0, 0]\n"),
        ("SOCKS5", &server(), "5 [0, 0, 0, 0]\n"),
        ("socks5h", "http://a.invalid/", "5 a.invalid\n"),
    ] {
        assert_eq!(open(url, &[("ALL_PROXY", &proxy.replace("http", scheme))]).clean(), expected);
    }
}
