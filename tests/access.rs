//! What a page may reach, among files and on a loopback server.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::desktop::Desktop;
use crate::support::server::Server;
use crate::support::{Folder, page};

/// Each of these prints what it could read, or the name of its error.
const READERS: &str = "
    const say = (steps) => Promise.try(steps).then(console.log, (error) => console.log(error.name));
    const get = (url, init) => say(() => fetch(url, init).then((it) => it.ok ? it.text() : `${it.type} ${it.status}`));
    const getNow = (url) => say(() => { const it = new XMLHttpRequest(); it.open('GET', url, false); it.send(); return it.responseText });
    const getModule = (url) => say(() => import(url, { with: { type: 'json' } }).then((it) => it.default));
    const embed = (tag, fields) => new Promise((resolve) => document.head.append(Object.assign(document.createElement(tag), fields, { onload: resolve, onerror: resolve })));
";
const DOT: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='1' height='1'><rect width='1' height='1'/></svg>";

pub fn markup(code: &str) -> String {
    format!("<!doctype html><script type=module>{READERS}{code}</script>")
}

pub fn site(code: &str) -> Folder {
    Folder::new()
        .with("site/page.html", markup(code))
        .with("site/in.json", "1")
        .with("out.json", "2")
}

#[test]
fn script_reads_only_within_the_root_and_a_refusal_names_the_flag() {
    let folder = site(
        "for (const url of ['./in.json', '../out.json', './link.json', './%2e%2e/out.json']) {
           for (const read of [get, getNow, getModule]) await read(url);
         }
         await get('missing.json'); await get('../missing.json')",
    );
    std::os::unix::fs::symlink(folder.path("out.json"), folder.path("site/link.json")).unwrap();
    let run = folder.run(&["--headless", "site/page.html"]);
    assert_eq!(
        run.stdout,
        format!(
            "1\n1\n1\n{}basic 404\nTypeError\n",
            "TypeError\nNetworkError\nTypeError\n".repeat(3)
        )
    );
    assert!(
        run.stderr.lines().count() >= 3 && run.stderr.lines().all(|it| it.contains("--root")),
        "{}",
        run.stderr
    );

    let widened = folder.run(&["--headless", "site/page.html", "--root", "."]);
    assert_eq!(widened.stdout, format!("1\n1\n1\n{}basic 404\nbasic 404\n", "2\n".repeat(9)));
}

#[test]
fn files_outside_the_root_are_used_but_not_read() {
    let folder = site(
        "await embed('script', { src: '../classic.js' });
         await import('../module.mjs');
         const link = (await embed('link', { rel: 'stylesheet', href: '../sheet.css' })).target;
         console.log(getComputedStyle(document.body).color);
         await say(() => link.sheet.cssRules.length);
         const pen = document.createElement('canvas').getContext('2d');
         pen.drawImage((await embed('img', { src: '../dot.svg' })).target, 0, 0);
         await say(() => pen.getImageData(0, 0, 1, 1).data[3]);
         await get('/in.json')",
    )
    .with("classic.js", "console.log('classic')")
    .with("module.mjs", "console.log('module')")
    .with("sheet.css", "body { color: red }")
    .with("dot.svg", DOT);
    let output =
        |flags: &[&str]| folder.run(&[&["--headless", "site/page.html"], flags].concat()).stdout;
    assert_eq!(output(&[]), "classic\nmodule\nrgb(255, 0, 0)\nSecurityError\nSecurityError\n1\n");
    assert_eq!(output(&["--root", "."]), "classic\nmodule\nrgb(255, 0, 0)\n1\n255\nbasic 404\n");
}

#[test]
fn a_remote_page_reads_its_own_origin_and_no_file() {
    let folder = Folder::new().with("secret.json", "1").with("secret.js", "console.log('ran')");
    let file = format!("file://{}", folder.path("secret").display());
    let code = markup(&format!(
        "await get('data'); await getNow('/moved'); await get('data', {{ method: 'PUT', body: 'sent' }});
         await get('{file}.json'); await getNow('{file}.json'); await getModule('{file}.json'); await get('/to-file');
         console.log((await embed('script', {{ src: '{file}.js' }})).type)"
    ));
    let to_file = format!("302 Found\nLocation: {file}.json");
    let server = Server::new(&[
        ("/", "200 OK", &code),
        ("/data", "200 OK", "text"),
        ("/moved", "302 Found\nLocation: /data", ""),
        ("/to-file", &to_file, ""),
    ]);
    let run = folder.run(&["--headless", &server.origin, "--root", "."]);
    assert_eq!(
        run.stdout,
        "text\ntext\ntext\nTypeError\nNetworkError\nTypeError\nTypeError\nerror\n"
    );
    assert!(run.stderr.contains("a remote page may not read local files"), "{}", run.stderr);
    assert_eq!(
        server.requests(),
        ["GET /", "GET /data", "GET /moved", "GET /data", "PUT /data sent", "GET /to-file"]
    );
}

#[test]
fn other_origins_must_agree() {
    let open = "200 OK\nAccess-Control-Allow-Origin: *\nAccess-Control-Allow-Methods: PUT\nAccess-Control-Expose-Headers: shown\nShown: 1\nHidden: 2";
    let server = Server::new(&[
        ("/open", open, "text"),
        ("/closed", "200 OK", "console.log('ran')"),
        ("/other", "200 OK\nAccess-Control-Allow-Origin: http://other.invalid", ""),
    ]);
    let run = page(&markup(&format!(
        "const [open, closed, other] = ['open', 'closed', 'other'].map((it) => '{}/' + it);
         const {{ headers }} = await fetch(open);
         console.log(headers.get('shown'), headers.get('hidden'));
         await get(closed); await getNow(closed); await get(other); await say(() => import(closed));
         await get(closed, {{ mode: 'no-cors' }});
         await embed('script', {{ src: closed }});
         await get(open, {{ method: 'PUT' }}); await get(open, {{ method: 'DELETE' }}); await get(open, {{ headers: {{ token: 1 }} }})",
        server.origin
    )))
    .run_page(&[]);
    assert_eq!(
        run.stdout,
        "1 null\nTypeError\nNetworkError\nTypeError\nTypeError\nopaque 0\nran\ntext\nTypeError\nTypeError\n"
    );
    assert!(run.stderr.lines().all(|it| it.contains("CORS")), "{}", run.stderr);
    assert_eq!(
        server.requests()[7..],
        ["OPTIONS /open", "PUT /open", "OPTIONS /open", "OPTIONS /open"]
    );
}

#[test]
fn offline_nothing_reaches_the_server() {
    let server = Server::new(&[("/a", "200 OK\nAccess-Control-Allow-Origin: *", "")]);
    let url = format!("{}/a", server.origin);
    let folder = page(&format!(
        "<style>@import '{url}'; @font-face {{ font-family: f; src: url({url}.ttf) }} p {{ background: url({url}.png); font-family: f }}</style>
         <link rel=stylesheet href={url}><script src={url}></script><img src={url}><p>text{}",
        markup(&format!("await get('{url}'); await getNow('{url}'); await getModule('{url}'); await get('data:,local')"))
    ));
    let run = folder.run_page(&["--offline", "--screenshot", "shot.png"]);
    assert_eq!((run.status, &*run.stdout), (0, "TypeError\nNetworkError\nTypeError\nlocal\n"));
    assert!(run.stderr.lines().all(|it| it.contains("--offline")), "{}", run.stderr);
    assert_eq!(folder.run(&["--offline", &url]).status, 2);
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn a_page_that_the_server_lacks_is_one_clear_line() {
    let origin = Server::new(&[]).origin;
    let run = Folder::new().run(&["--headless", &origin]);
    assert_eq!(
        (run.status, run.stderr),
        (2, format!("jsloop: cannot read {origin}: the server answered 404 Not Found\n"))
    );
}

fn answer_with_a_dot(listener: &TcpListener, requests: usize) {
    for mut stream in listener.incoming().flatten().take(requests) {
        BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
        let head = "HTTP/1.1 200 OK\r\nAccess-Control-Allow-Origin: *\r\nConnection: close";
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{DOT}", DOT.len()).unwrap();
    }
}

#[test]
fn a_still_window_shows_a_background_when_it_comes() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/image", listener.local_addr().unwrap());
    let desktop = Desktop::new(page(&format!(
        "<!doctype html><p style='width: 100px; height: 50px; background: url({url}) 0 0 / 25px 25px no-repeat red'>"
    )))
    .open(&["--size", "300x200"], 1);
    desktop.wait_for_pixels([255, 0, 0], 5000);
    answer_with_a_dot(&listener, 1);
    desktop.wait_for_pixels([255, 0, 0], 5000 - 625);
}

#[test]
fn script_runs_while_a_sheets_image_and_font_are_on_their_way() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let folder = page(&format!(
        "<!doctype html><style>@font-face {{ font-family: f; src: url({origin}/font) }} p {{ height: 9px; margin: 0; background: url({origin}/image) 0 0 / 9px 9px }}</style>
         <p></p><script>console.log(document.body.offsetWidth)</script>"
    ));
    let arguments = ["--headless", "page.html", "--screenshot", "shot.png"];
    let mut child = folder.command(&arguments).spawn().unwrap();
    // Nothing is answered until script has had its say.
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "784\n");
    answer_with_a_dot(&listener, 2);
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.picture("shot.png")[(12, 12)].0, [0, 0, 0, 255]);
}

#[test]
fn a_screenshot_says_which_background_never_came() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/image", silent.local_addr().unwrap());
    let folder = page(&format!("<p style='background: url({url})'>text"));
    let run = folder.run_page(&["--until", "100ms", "--screenshot", "shot.png"]);
    assert_eq!(run.stderr, format!("jsloop: the picture lacks {url}, which is still loading\n"));
}
