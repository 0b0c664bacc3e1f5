//! A folder that is run as a site, and what the newer actions and connections refuse.

use crate::support::{Folder, Run, page, run_script};

fn site(code: &str) -> Folder {
    let get = "const get = (path) => fetch(path).then(async (it) => console.log(it.status, (await it.text()).slice(0, 5)), () => console.log('failed'));";
    Folder::new()
        .with("dist/index.html", format!("front<script type=module>{get}{code}</script>"))
        .with("dist/docs/index.html", "inner")
        .with("dist/a b.txt", "plain")
        .with("dist/.env", "token")
        .with("secret.txt", "token")
}

#[test]
fn an_unknown_path_with_no_extension_gives_the_front_page() {
    let code = "console.log(location.href, isSecureContext);
        for (const path of ['/a b.txt?x', '/docs', '/docs/', '/books/2']) await get(path);";
    let expected = "http://site.localhost/ true\n200 plain\n200 inner\n200 inner\n200 front\n";
    assert_eq!(site(code).run(&["--headless", "--offline", "dist/"]).clean(), expected);
}

#[test]
fn a_site_reaches_nothing_outside_its_folder_and_nothing_hidden() {
    let folder = site("");
    let secret = format!("file://{}", folder.path("secret.txt").display());
    let paths = [
        "/.env",
        "/../secret.txt",
        "/%2e%2e/secret.txt",
        "/..%2fsecret.txt",
        "//../secret.txt",
        &secret,
    ];
    let run = site(&format!("for (const path of {paths:?}) await get(path);")).run(&[
        "--headless",
        "--offline",
        "dist",
    ]);
    assert!(run.stdout.lines().count() == paths.len() && !run.stdout.contains("token"), "{run:?}");
}

#[test]
fn a_folder_with_no_front_page_is_refused() {
    let run = Folder::new().with("dist/a.txt", "").run(&["--headless", "dist"]);
    assert!(run.status == 2 && run.stderr.contains("index.html"), "{run:?}");
}

#[test]
fn nothing_connects_offline() {
    let code = "new WebSocket('ws://127.0.0.1:9/').onclose = (event) => console.log(event.code);
        new EventSource('http://127.0.0.1:9/').onerror = (event) => console.log(event.target.readyState);";
    let run = run_script(code, &["--offline"]);
    assert!(run.stdout == "1006\n2\n" && run.stderr.matches("offline").count() == 2, "{run:?}");
}

fn act(line: &str) -> Run {
    let markup = "<p>text</p><input type=number><input type=date><input type=file><select><option>a</select>";
    page(markup).with("a.input", line).run_page(&["--input", "a.input"])
}

#[test]
fn an_action_that_cannot_be_done_says_why() {
    for (line, status, words) in [
        ("fill p x", 1, "nothing that can be typed in"),
        ("fill [type=number] x", 1, "takes a number"),
        ("fill [type=date] x", 1, "cannot have the value 'x'"),
        ("select select b", 1, "has no option 'b'"),
        ("select p a", 1, "is no <select>"),
        ("upload [type=file] 'a.input' 'a.input'", 1, "only one file"),
        ("wait h1", 1, "matches nothing"),
        ("upload [type=file] missing.txt", 2, "cannot read missing.txt"),
        ("drag p", 2, "two selectors"),
        ("wait 5s", 2, "milliseconds, or a selector"),
    ] {
        let run = act(line);
        assert!(run.status == status && run.stderr.contains(words), "{line}: {run:?}");
    }
}

#[test]
fn explore_varies_an_answer_of_a_database_and_explain_names_it() {
    let folder = page(
        "<script>indexedDB.databases().then(() => console.log('a')); setTimeout(() => console.log('b'), 2)</script>",
    );
    assert_eq!(folder.run(&["explore", "page.html"]).status, 4);
    assert!(folder.run_page(&["--explain"]).clean().contains("`databases` result"));
}

#[test]
fn a_font_from_script_is_used_by_text_and_by_a_workers_canvas() {
    let font =
        std::fs::read("/usr/share/fonts/truetype/liberation/LiberationMono-Regular.ttf").unwrap();
    let measure = "const face = new FontFace('Own', 'url(own.ttf)');
        (self.document ?? self).fonts.add(face);
        await face.load();
        const pen = Object.assign(new OffscreenCanvas(1, 1).getContext('2d'), { font: '100px Own' });
        console.log(Math.round(pen.measureText('i').width));";
    let folder = page(&format!(
        "<span id=s style='font: 100px Own'>i</span><script type=module>s.offsetWidth; {measure}
        console.log(s.offsetWidth); new Worker('w.js', {{ type: 'module' }})</script>"
    ));
    assert_eq!(
        folder.with("own.ttf", font).with("w.js", measure).run_page(&[]).clean(),
        "60\n60\n60\n"
    );
}
