//! These need the `openssl` command, which makes the certificates and plays the server.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::wire::serve;
use super::{HTML, OPEN, module, run_with};
use crate::support::Folder;

fn openssl(folder: &Folder, arguments: &str) -> Command {
    let mut command = Command::new("openssl");
    command.args(arguments.split(' ')).current_dir(folder.path("."));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

/// Makes `NAME.pem` and `NAME.key`.
fn certify(folder: &Folder, name: &str, more: &str) {
    let key = format!("-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout {name}.key");
    let arguments = format!("req -x509 {key} -subj /CN={name} -out {name}.pem {more}");
    assert!(openssl(folder, &arguments).status().expect("openssl is on PATH").success());
}

/// Serves the folder's files, each of which is a whole response. `root.pem` vouches for it.
struct Server {
    origin: String,
    process: Child,
    _output: BufReader<ChildStdout>,
}

impl Server {
    fn new(folder: &Folder) -> Self {
        certify(folder, "root", "-addext basicConstraints=critical,CA:TRUE");
        let leaf = "-addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
        certify(folder, "server", &format!("{leaf} -CA root.pem -CAkey root.key"));
        let arguments = "s_server -accept 127.0.0.1:0 -cert server.pem -key server.key -HTTP";
        let mut process = openssl(folder, arguments).spawn().unwrap();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let origin = (&mut output)
            .lines()
            .find_map(|line| Some(format!("https://{}", line.ok()?.strip_prefix("ACCEPT ")?)));
        Self { origin: origin.unwrap(), process, _output: output }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

fn folder_with_page(code: &str) -> Folder {
    let markup = module(code);
    let head = format!("HTTP/1.0 200 OK\r\nContent-Length: {}", markup.len());
    Folder::new().with("page", format!("{head}\r\n\r\n{markup}"))
}

#[test]
fn the_roots_are_the_system_s() {
    let folder = folder_with_page("console.log(location.protocol)");
    let server = Server::new(&folder);
    certify(&folder, "stranger", "-days 1");
    let open = |origin: &str, roots| {
        run_with(&folder, &[&format!("{origin}/page")], &[("SSL_CERT_FILE", roots)])
    };
    assert_eq!(open(&server.origin, "root.pem").clean(), "https:\n");
    let misnamed = server.origin.replace("127.0.0.1", "localhost");
    for run in [
        open(&server.origin, "stranger.pem"),
        open(&misnamed, "root.pem"),
        open(&server.origin, "none.pem"),
    ] {
        assert!(run.status == 2 && run.stderr.contains("certificate"), "{run:?}");
    }
    let plain = serve(|_, connection| connection.answer(HTML, &module("console.log('plain')")));
    assert_eq!(open(&plain, "none.pem").clean(), "plain\n");
}

#[test]
fn a_secure_page_uses_plain_http_only_on_this_machine_and_sends_it_no_referrer() {
    let plain = serve(|request, connection| {
        connection.answer(OPEN, request.header("referer").unwrap_or("none"))
    });
    let folder = folder_with_page(&format!(
        "for (const url of ['{plain}', '{}']) {{
           console.log(await fetch(url).then((it) => it.text(), (error) => error.name));
         }}",
        plain.replace("127.0.0.1", "0.0.0.0")
    ));
    let server = Server::new(&folder);
    let run =
        run_with(&folder, &[&format!("{}/page", server.origin)], &[("SSL_CERT_FILE", "root.pem")]);
    assert_eq!(run.stdout, "none\nTypeError\n");
    assert!(run.stderr.contains("an https: page may not use http:"), "{}", run.stderr);
}
