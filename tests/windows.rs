//! Iframes, navigation and worklets, where no recording of Chromium's can serve: bounds, safety and pictures.

use crate::support::server::Server;
use crate::support::{Folder, page, repository};

const HTML: &str = "200 OK\nContent-Type: text/html";

#[test]
fn a_remote_iframe_reads_no_local_file() {
    let folder = Folder::new().with("secret.html", "<script>console.log('secret')</script>");
    let secret = format!("file://{}", folder.path("secret.html").display());
    let remote = format!(
        "<body><script>
        const attempt = (step) => {{ try {{ step() }} catch (error) {{ console.log(error.name) }} }};
        attempt(() => parent.document);
        attempt(() => parent.fetch);
        attempt(() => parent.location.href);
        console.log(JSON.stringify(document.referrer));
        const blank = document.body.appendChild(document.createElement('iframe')).contentWindow;
        for (const it of [window, blank]) it.fetch('{secret}').catch((error) => console.log(error.name));
        document.body.appendChild(document.createElement('iframe')).src = '{secret}';
        attempt(() => open('{secret}'));
        attempt(() => {{ location = '{secret}' }});
        </script>"
    );
    let server = Server::new(&[("/", HTML, &remote)]);
    let run =
        folder.with("page.html", format!("<iframe src={}></iframe>", server.origin)).run_page(&[]);
    let refusals = "SecurityError\nSecurityError\nSecurityError\n\"\"\nTypeError\nTypeError\n";
    assert_eq!(run.stdout, refusals, "{run:?}");
}

#[test]
fn a_page_that_has_gone_to_a_server_does_not_come_back_to_the_disk() {
    let folder = Folder::new().with("secret.html", "<script>console.log('secret')</script>");
    let secret = format!("file://{}", folder.path("secret.html").display());
    let back = "<script>console.log('remote'); location = '/on'</script>";
    let server =
        Server::new(&[("/", HTML, back), ("/on", &format!("302 Found\nLocation: {secret}"), "")]);
    let leaving = format!("<script>location = '{}'</script>", server.origin);
    let run = folder.with("page.html", leaving).run_page(&[]);
    assert!(run.stdout == "remote\n" && run.stderr.contains("/on"), "{run:?}");
}

#[test]
fn no_navigation_leaves_the_root() {
    let folder = Folder::new()
        .with("secret.html", "<script>console.log('secret')</script>")
        .with("site/page.html", "<iframe src=../secret.html></iframe><script>onload = () => location = '../secret.html'</script>");
    let run = folder.run(&["--headless", "--root", "site", "site/page.html"]);
    assert!(run.stdout.is_empty() && run.stderr.contains("secret.html"), "{run:?}");
}

#[test]
fn a_login_sets_a_cookie_and_leads_on() {
    let form =
        "<form method=post action=/login><input name=user id=user><button>Go</button></form>";
    let server = Server::new(&[
        ("/", HTML, form),
        ("/login", "303 See Other\nSet-Cookie: user=known\nLocation: /home", ""),
        (
            "/home",
            HTML,
            "<script>console.log(location.pathname, document.cookie, history.length)</script>",
        ),
    ]);
    let folder = Folder::new().with("a.input", "click #user\ntype ada\nclick button");
    let run = folder.run(&["--headless", "--input", "a.input", &server.origin]);
    assert_eq!(run.clean(), "/home user=known 2\n");
    assert_eq!(server.requests(), ["GET /", "POST /login user=ada", "GET /home"]);
}

#[test]
fn what_navigates_for_ever_ends_at_the_bound() {
    for markup in [
        "<script>location = `?${+location.search.slice(1) + 1}`</script>",
        "<meta http-equiv=refresh content=0>",
        "<iframe srcdoc='<script>location.reload()</script>'></iframe>",
        "<iframe onload='contentWindow.location = `about:blank?${Math.random()}`'></iframe>",
    ] {
        let run = page(markup).run_page(&["--until", "1s"]);
        assert_eq!((run.status, &*run.stderr), (0, ""), "{markup}");
    }
    let run = page("<meta http-equiv=refresh content=5>").run_page(&[]);
    assert!(run.stderr.contains("stopped after 60 s of page time"), "{run:?}");
}

#[test]
fn too_many_iframes_are_refused_aloud() {
    let deep = "let inner = window;
        while (inner) inner = inner.document.body.appendChild(document.createElement('iframe')).contentWindow;";
    let run = page(&format!("<body><script>{deep}</script>")).run_page(&[]);
    assert!(run.stderr.contains("32"), "{run:?}");
}

#[test]
fn the_worklet_paints_the_left_half_green() {
    let (folder, case) =
        (Folder::new(), repository().join("tests/cases/iframes/paint-worklet.html"));
    let run = folder.run(&["--headless", "--screenshot", "a.png", case.to_str().unwrap()]);
    let picture = folder.picture("a.png");
    let colours = [(1, 1), (98, 98), (102, 50)].map(|at| picture[at].0);
    assert_eq!(colours, [[0, 128, 0, 255], [0, 128, 0, 255], [255; 4]], "{run:?}");
}

fn with_painter(body: &str, script: &str) -> Folder {
    let painter = format!(
        "registerPaint('a', class {{ static inputProperties = ['--a']; paint(pen, size, properties) {{ {body} }} }})"
    );
    page(&format!(
        "<p id=p style='width: 9px; height: 9px; background: paint(a); --a: 1'></p><script type=module>
        const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        await CSS.paintWorklet.addModule('painter.js');
        {script}</script>"
    ))
    .with("painter.js", painter)
}

#[test]
fn a_worklet_paints_again_only_for_what_it_reads_whether_or_not_anyone_looks() {
    let body = "console.log(size.width, `${properties.get('--a')}`); Promise.resolve().then(() => console.log('microtask'))";
    let script =
        "for (const change of ['', '--b: 1', '--a: 2', 'width: 20px', 'display: none; --a: 3']) {
        p.style.cssText += change; await frame(); console.log('frame') }";
    let printed =
        "9 1\nmicrotask\nframe\nframe\n9 2\nmicrotask\nframe\n20 2\nmicrotask\nframe\nframe\n";
    for flags in [&[][..], &["--screenshot", "a.png"]] {
        assert_eq!(with_painter(body, script).run_page(flags).clean(), printed);
    }
}

#[test]
fn a_painter_s_error_is_uncaught_and_an_endless_painter_is_stopped() {
    let thrown = with_painter("setTimeout(() => {})", "await frame()").run_page(&[]);
    assert!(thrown.status == 1 && thrown.stderr.contains("painter.js:1"), "{thrown:?}");
    let stuck = with_painter("for (;;);", "await frame()").run_page(&["--script-timeout", "1s"]);
    assert!(stuck.status > 1, "{stuck:?}");
}

#[test]
fn the_trace_and_the_report_name_each_window_and_worklet() {
    let script = "document.body.insertAdjacentHTML('beforeend', '<iframe name=side srcdoc=\"<script>setTimeout(() => {})<\\/script>\">'); await frame()";
    let folder = with_painter("", script);
    folder.run_page(&["--trace", "t.json", "--report", "r.html"]).clean();
    for (file, iframe) in [("t.json", "[iframe side] "), ("r.html", r#""window":"iframe side""#)] {
        assert!(folder.text(file).contains(iframe) && folder.text(file).contains("paint worklet"));
    }
}
