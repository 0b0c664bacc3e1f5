//! Ways in which a page might learn what it may not read.

use std::io::Cursor;
use std::os::unix::fs::symlink;

use image::{ImageFormat, Rgba, RgbaImage};

use crate::access::{markup, site};
use crate::support::server::Server;
use crate::support::{Folder, Run, page};

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='20' height='20'>";
const HIDDEN: &str = "begins with a dot";

fn red_png() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(20, 20, RED).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn red_pixels(folder: &Folder) -> usize {
    folder.picture("shot.png").pixels().filter(|pixel| **pixel == RED).count()
}

fn run_site(folder: &Folder) -> Run {
    folder.run(&["--headless", "site/page.html"])
}

#[test]
fn a_remote_page_paints_no_local_file_through_svg() {
    let folder = Folder::new().with("secret.png", red_png());
    let path = folder.path("secret.png").display().to_string();
    let image = format!("<image href='{path}' width='20' height='20'/>");
    let file = format!("{SVG}{image}</svg>");
    let made = |element: &str| {
        format!(
            "{SVG}</svg><script>const svg = document.querySelector('svg'), NS = svg.namespaceURI; {element}</script>"
        )
    };
    for body in [
        file.clone(),
        format!("{SVG}<text>a</text><image xlink:href='secret.png'/></svg>"),
        format!("<svg style='display:none'><g id=a>{image}</g></svg>{SVG}<use href='#a'/></svg>"),
        format!("{SVG}<s:image xmlns:s='http://www.w3.org/2000/svg' href='{path}'/></svg>"),
        "<img src=file.svg>".into(),
        "<p style='height:20px; background:url(file.svg)'>".into(),
        "<style>@import 'as.css'; p { height:20px; background:url(as.css) }</style><p>".into(),
        format!("{SVG}<image href=file.svg /></svg>"),
        "<canvas></canvas><img src=file.svg hidden onload=\"this.previousSibling.getContext('2d').drawImage(this, 0, 0)\">".into(),
        made(&format!("svg.appendChild(document.createElement('xmp')).append(`{image}`.replace(/^/, '</xmp>') + '<xmp>')")),
        made(&format!("const it = svg.appendChild(document.createElement('image')); svg.clientWidth; it.setAttribute('href', '{path}')")),
    ] {
        let server = Server::new(&[
            ("/", "200 OK\nContent-Type: text/html", &format!("<!doctype html><body>{body}")),
            ("/file.svg", "200 OK\nContent-Type: image/svg+xml", &file),
            ("/as.css", "200 OK\nContent-Type: text/css", &file),
        ]);
        let run = folder.run(&["--headless", &server.origin, "--screenshot", "shot.png"]);
        assert_eq!((run.status, red_pixels(&folder)), (0, 0), "{body}\n{}", run.stderr);
    }
}

#[test]
fn an_svg_image_brings_no_file_into_a_canvas() {
    let folder = site(
        "const pen = document.createElement('canvas').getContext('2d');
         pen.drawImage((await embed('img', { src: 'frame.svg' })).target, 0, 0);
         console.log(...pen.getImageData(5, 5, 1, 1).data)",
    )
    .with("secret.png", red_png())
    .with("site/frame.svg", format!("{SVG}<image href='secret.png'/></svg>"));
    assert_eq!(run_site(&folder).clean(), "0 0 0 0\n");
}

#[test]
fn an_inline_svg_loads_its_images_as_an_img_does() {
    let folder = Folder::new()
        .with("site/red.png", red_png())
        .with("site/blue.svg", format!("{SVG}<rect width='20' height='20' fill='blue'/></svg>"))
        .with("site/red.svg", format!("{SVG}<g transform='translate(10)'><rect width='10' height='20' fill='red'/></g></svg>"))
        .with(
            "site/page.html",
            "<!doctype html><body style='margin:0'><svg width=200 height=40>
               <image href=blue.svg width=20 height=20 onload=\"this.onload = null; this.parentNode.clientWidth; this.setAttribute('href', 'red.png')\" />
               <image xlink:href=red.svg x=40 width=40 height=40 />
               <image href=missing.png onerror='console.log(event.type)' />
             </svg>",
        );
    let run = folder.run(&["--headless", "site/page.html", "--screenshot", "shot.png"]);
    assert_eq!(run.stdout, "error\n");
    assert_eq!(run.stderr, "jsloop: cannot load site/missing.png: there is no such file\n");
    let shot = folder.picture("shot.png");
    let are_red = [(10, 10), (30, 10), (50, 30), (70, 30)].map(|(x, y)| shot[(x, y)] == RED);
    assert_eq!(are_red, [true, false, false, true]);
}

#[test]
fn a_pattern_taints_whichever_canvas_uses_it() {
    let folder = site(
        "const [first, second] = [0, 1].map(() => document.createElement('canvas').getContext('2d'));
         second.fillStyle = first.createPattern((await embed('img', { src: '../secret.png' })).target, '');
         second.fillRect(0, 0, 9, 9);
         for (const pen of [first, second]) await say(() => pen.getImageData(0, 0, 1, 1).data[0])",
    )
    .with("secret.png", red_png());
    assert_eq!(run_site(&folder).clean(), "0\nSecurityError\n");
}

#[test]
fn no_change_of_address_moves_the_root() {
    let folder = site(
        "const step = Number(sessionStorage.step ?? 0);
         sessionStorage.step = step + 1;
         if (step === 0) sessionStorage.out = new URL('../out.json', location);
         const { out } = sessionStorage, beside = new URL('page.html', out);
         await get(out);
         if (step === 0) {
           const base = Object.assign(document.createElement('base'), { href: beside });
           document.head.append(base);
           await get('out.json');
           base.remove();
           const own = location.href;
           history.replaceState(null, '', beside);
           await get('out.json');
           history.replaceState(null, '', own);
           location.reload();
         } else {
           await get('/in.json');
           const worker = new Worker('../reader.js');
           console.log((await new Promise((resolve) => worker.onmessage = resolve)).data);
           history.pushState(null, '', 'elsewhere/page.html');
           history.go(0);
         }",
    )
    .with(
        "reader.js",
        "fetch('out.json').then((it) => it.text(), (it) => it.name).then(postMessage)",
    )
    .with(
        "site/elsewhere/page.html",
        "<script type=module>
         for (const url of ['../in.json', sessionStorage.out]) console.log(await fetch(url).then((it) => it.text(), (it) => it.name));
         history.replaceState(null, '', sessionStorage.out);
         location.reload();
         </script>",
    );
    let (run, refused) = (run_site(&folder), "TypeError\n");
    assert_eq!(run.stdout, format!("{}1\n{refused}1\n{refused}", refused.repeat(4)));
    assert!(
        run.stderr.lines().last().unwrap().contains("out.json: it is outside the root"),
        "{run:?}"
    );
}

#[test]
fn hidden_files_are_missing_for_every_kind_of_load() {
    let folder = site(
        "for (const url of ['.env', '.git/config.js', '%2Eenv', 'shown.js', '.absent', 'node_modules/.pnpm/a/.env']) await get(url);
         for (const src of ['.env', '.git/config.js', 'shown.js', '../.env', '../.ssh/key.js']) await embed('script', { src });
         console.log(typeof SECRET);
         await say(() => import('./.git/config.js'));
         await getModule('./.data.json');
         console.log((await embed('link', { rel: 'stylesheet', href: '.a.css' })).type, (await embed('img', { src: '.a.png' })).type);
         console.log((await new Promise((resolve) => new Worker('.git/config.js').onerror = resolve)).type);
         document.body.innerHTML = `<p style='background: url(.a.png)'>text`",
    )
    .with("site/.a.css", "")
    .with("site/.a.png", red_png())
    .with("site/.data.json", "1");
    let secrets = [
        "site/.env",
        "site/.git/config.js",
        "site/node_modules/.pnpm/a/.env",
        ".env",
        ".ssh/key.js",
    ];
    let folder = secrets.iter().fold(folder, |folder, name| folder.with(name, "SECRET=1"));
    symlink(folder.path("site/.git/config.js"), folder.path("site/shown.js")).unwrap();
    let run = folder.run(&["--headless", "site/page.html", "--screenshot", "shot.png"]);
    let missing = "basic 404\n".repeat(6);
    assert_eq!(run.stdout, missing + "undefined\nTypeError\nTypeError\nerror error\nerror\n");
    assert_eq!(red_pixels(&folder), 0);
    let (hidden, others): (Vec<_>, _) = run.stderr.lines().partition(|it| it.contains(HIDDEN));
    assert_eq!((hidden.len(), others.len()), (16, 1), "{}", run.stderr);
}

#[test]
fn a_project_may_lie_in_a_hidden_folder_and_keep_packages_in_one() {
    let code = "await get('in.txt'); await get('.well-known/a.txt'); await get('node_modules/.vite/deps/a.txt');
        await import('./node_modules/a/index.js'); await import('../lib.js')";
    let folder = Folder::new()
        .with(".work/site/page.html", markup(code))
        .with(".work/site/in.txt", "in")
        .with(".work/site/.well-known/a.txt", "known")
        .with(".work/site/node_modules/.vite/deps/a.txt", "vite")
        .with(".work/site/node_modules/.pnpm/a@1/index.js", "console.log('pnpm')")
        .with(".work/lib.js", "console.log('lib')");
    symlink(".pnpm/a@1", folder.path(".work/site/node_modules/a")).unwrap();
    symlink(".work", folder.path(".link")).unwrap();
    for name in [".work/site/page.html", ".link/site/page.html"] {
        assert_eq!(folder.run(&["--headless", name]).clean(), "in\nknown\nvite\npnpm\nlib\n");
    }
}

#[test]
fn outside_the_root_only_a_name_makes_a_script_or_a_sheet() {
    let folder = site(
        "for (const src of ['../settings', 'link.js', '../absent']) console.log((await embed('script', { src })).type);
         console.log(typeof SECRET, (await embed('link', { rel: 'stylesheet', href: '../rules.txt' })).type);
         const { sheet } = document.head.appendChild(document.createElement('style'));
         sheet.insertRule('@import \"../rules.txt\"');
         await embed('style', { textContent: '@import \"../rules.txt?2\"' });
         console.log(getComputedStyle(document.body).order);
         await say(() => import('../rules.css', { with: { type: 'css' } }));
         console.log((await new Promise((resolve) => new Worker('../settings').onerror = resolve)).type)",
    )
    .with("settings", "SECRET=1")
    .with("rules.txt", "body { order: 7 }")
    .with("rules.css", "body { order: 7 }");
    symlink(folder.path("settings"), folder.path("site/link.js")).unwrap();
    let run = run_site(&folder);
    assert_eq!(run.stdout, "error\nerror\nerror\nundefined error\n0\nTypeError\nerror\n");
    assert!(run.stderr.lines().all(|it| it.contains("--root")), "{}", run.stderr);
}

#[test]
fn no_answer_tells_what_exists_outside_the_root() {
    let folder = site(
        "for (const name of ['out.json', 'absent.json']) await get(`../${name}`, { mode: 'no-cors' });
         for (const name of ['folder', 'absent']) await get(`..%2F${name}%2F..%2Fsite%2Fin.json`)",
    )
    .with("folder/file", "");
    assert_eq!(run_site(&folder).stdout, "TypeError\n".repeat(4));
}

#[test]
fn errors_from_outside_the_root_reach_the_user_and_not_the_page() {
    let folder = site(
        "onerror = (...args) => console.log(...args);
         onunhandledrejection = ({ reason }) => console.log(reason);
         for (const name of ['syntax', 'throws', 'rejects']) await embed('script', { src: `../${name}.js` });
         await embed('script', { src: '../syntax.js', type: 'module' });
         await import('../syntax.js').catch((error) => console.log(error.message));
         await new Promise((resolve) => new Worker('../throws.js').onerror = (event) => resolve(console.log(event.message)));
         const worker = new Worker(`data:,try { importScripts('${new URL('../throws.js', location)}') } catch (it) { postMessage(it.name) }`);
         console.log((await new Promise((resolve) => worker.onmessage = resolve)).data);
         Promise.reject('own')",
    )
    .with("syntax.js", "token hunter2")
    .with("throws.js", "hunter3")
    .with("rejects.js", "Promise.reject('hunter4'); (async () => { await 0; throw 'hunter5' })()");
    let run = run_site(&folder);
    let muted = "Script error.  0 0 null\n";
    let expected =
        format!("{}Script error.\nScript error.\n{muted}NetworkError\nown\n", muted.repeat(3));
    assert_eq!((run.status, run.stdout), (1, expected));
    assert!((2..=5).all(|it| run.stderr.contains(&format!("hunter{it}"))), "{}", run.stderr);
}

#[test]
fn a_background_that_fails_to_load_gets_a_notice() {
    let folder = page("<p style='background: url(missing.png)'>text");
    let run = folder.run_page(&["--screenshot", "shot.png"]);
    assert_eq!(run.stderr, "jsloop: cannot load missing.png: there is no such file\n");
}
