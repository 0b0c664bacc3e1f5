//! The files that a run leaves: none takes the place of an input, and each is whole however the run ends.

use std::fs::{File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::desktop::Desktop;
use crate::support::process::Running;
use crate::support::{Folder, page};

const FLAGS: [&str; 5] = ["--record", "--screenshot", "--stats", "--trace", "--report"];
const ALL: [&str; 6] = [
    "--record=a.gif",
    "--report=a.html",
    "--screenshot=a.png",
    "--stats=a.stats",
    "--trace=a.trace",
    "--size=40x30",
];
const NAMES: [&str; 5] = ["a.gif", "a.html", "a.png", "a.stats", "a.trace"];
const LIME: [u8; 4] = [0, 255, 0, 255];

/// It is red, turns lime, says so a few frames later, and then does this.
fn turning_lime(ending: &str) -> Folder {
    let markup = format!(
        "<title>page</title><body style='background: red'><script>
          const frame = () => new Promise(requestAnimationFrame);
          (async () => {{
            for (let count = 0; count < 10; count++) await frame();
            document.body.style.background = 'lime';
            for (let count = 0; count < 10; count++) await frame();
            console.log('lime');
            {ending}
          }})()
        </script>"
    );
    NAMES.iter().fold(page(&markup), |folder, name| folder.with(name, "old"))
}

fn start(folder: &Folder, flags: &[&str]) -> Running {
    Running::start(folder.command(&[&["--headless", "page.html"], flags, &ALL].concat()))
}

/// The colour and the hundredths of a second of each frame.
fn film(folder: &Folder) -> Vec<([u8; 4], u32)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(File::open(folder.path("a.gif")).unwrap()).unwrap().into_iter();
    frames
        .map(Result::unwrap)
        .map(|it| (it.buffer[..4].try_into().unwrap(), it.delay.into()))
        .collect()
}

#[track_caller]
fn assert_complete(folder: &Folder) {
    assert_eq!(folder.picture("a.png")[(5, 5)].0, LIME);
    let (colour, length) = *film(folder).last().unwrap();
    assert!(colour == LIME && length >= 10, "{:?}", film(folder));
    assert!(folder.json("a.stats")["frames"].as_u64().unwrap() >= 20);
    assert!(
        folder.json("a.trace")["traceEvents"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == "lime")
    );
    assert!(folder.text("a.html").contains(r#""text":"lime""#));
    assert!(!folder.names().iter().any(|name| name.ends_with(".part")), "{:?}", folder.names());
}

#[test]
fn an_output_that_is_the_page_or_its_input_is_refused_by_any_name() {
    let folder = page("<script>console.log('ran')</script>").with("a.input", "wait 1");
    symlink("page.html", folder.path("soft")).unwrap();
    std::fs::hard_link(folder.path("page.html"), folder.path("hard")).unwrap();
    for flag in FLAGS {
        for name in ["page.html", "./page.html", "soft", "hard", "a.input"] {
            let run = folder.run(&["--headless", "page.html?query", "--input=a.input", flag, name]);
            let is_refused = run.stderr.contains(&format!("{flag} would replace"));
            assert!(run.status == 2 && run.stdout.is_empty() && is_refused, "{run:?}");
        }
    }
    let mut from_stdin = folder.command(&["--headless", "-", "--report", "page.html"]);
    let output = from_stdin.stdin(File::open(folder.path("page.html")).unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(folder.text("page.html").starts_with("<script>") && folder.text("a.input") == "wait 1");
    let twice = folder.run_page(&["--stats=a.json", "--trace=./a.json"]);
    assert_eq!(
        (twice.status, &*twice.stderr),
        (2, "jsloop: --stats and --trace both name ./a.json\n")
    );
}

#[test]
fn a_file_that_the_page_loads_is_not_replaced() {
    let folder =
        page("<script src=a.js></script>").with("a.js", "console.log(1)").with("page.out", "1\n");
    let runs = FLAGS.map(|flag| folder.run_page(&[flag, "a.js"]));
    for run in runs.into_iter().chain([folder.run(&["test", ".", "--junit", "a.js"])]) {
        assert!(run.status == 2 && run.stderr.contains("a.js: the run used that file"), "{run:?}");
    }
    for name in ["page.html", "page.out"] {
        assert!(
            folder.run(&["test", ".", "--junit", name]).stderr.contains("--junit would replace")
        );
    }
    assert_eq!([folder.text("a.js"), folder.text("page.out")], ["console.log(1)", "1\n"]);
    assert_eq!(folder.names(), ["a.js", "page.html", "page.out"]);
}

#[test]
fn old_outputs_stay_until_the_new_are_done() {
    let folder = turning_lime("for (;;);");
    let mut running = start(&folder, &["--script-timeout=0"]);
    running.await_line("lime");
    drop(running);
    assert_eq!(
        folder.run(&["--node", "page.html", "--trace=a.trace", "--stats=a.stats"]).status,
        2
    );
    assert_eq!(NAMES.map(|name| folder.text(name)), ["old"; 5]);
}

#[test]
fn a_replaced_output_keeps_its_links_and_its_permissions_and_a_stream_is_added_to() {
    let folder = page("<script>console.log('line')</script>").with("real.json", "old");
    std::fs::set_permissions(folder.path("real.json"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.json", folder.path("link.json")).unwrap();
    folder.run_page(&["--stats=link.json", "--report=new.html"]).clean();
    assert!(folder.path("link.json").is_symlink() && folder.json("real.json")["tasks"].is_u64());
    let mode = |name| std::fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("real.json"), mode("new.html")], [0o640, mode("page.html")]);

    let printed = folder.run_page(&["--stats=/dev/stdout"]).clean();
    assert!(printed.starts_with("line\n{"), "{printed}");
    let mut redirected = folder.command(&["--headless", "page.html", "--stats=/dev/stdout"]);
    redirected.stdout(File::create(folder.path("all")).unwrap()).status().unwrap();
    assert_eq!(folder.text("all"), printed);
}

#[test]
fn a_signal_completes_every_output() {
    for (signal, status, ending, clock) in [
        ("INT", 130, "for (;;);", "--clock=virtual"),
        ("TERM", 143, "setTimeout(() => {}, 50000)", "--clock=real"),
    ] {
        let folder = turning_lime(ending);
        let mut running = start(&folder, &["--script-timeout=0", clock]);
        running.await_line("lime");
        running.signal(signal);
        assert_eq!(running.status(), Some(status));
        assert_complete(&folder);
    }
}

#[test]
fn a_limit_completes_every_output() {
    for (ending, limit) in [
        ("for (;;);", "--script-timeout=5s"),
        (
            "for (const all = [new Uint8Array(1e6).fill(1)];;) all.push(all[0].slice())",
            "--memory-limit=400",
        ),
        ("(1 << 31) % ({ length: ~0 }).length", "--offline"),
    ] {
        let folder = turning_lime(ending);
        assert_eq!(start(&folder, &[limit]).status(), Some(3), "{ending}");
        assert_complete(&folder);
    }
}

#[test]
fn a_closed_pipe_completes_every_output() {
    let folder = turning_lime("for (;;) console.log('more');");
    let mut running = start(&folder, &["--script-timeout=0"]);
    running.await_line("lime");
    drop(running.0.stdout.take());
    assert_eq!(running.status(), Some(0));
    assert_complete(&folder);
}

#[test]
fn a_change_under_watch_completes_every_output() {
    let folder = turning_lime("for (;;);");
    let mut running = start(&folder, &["--script-timeout=0", "--watch"]);
    running.await_line("lime");
    let folder = folder.with("page.html", "<script>console.log('second'); for (;;);</script>");
    running.await_line("second");
    assert_eq!(folder.picture("a.png")[(5, 5)].0, LIME);
    assert_eq!(film(&folder).last().unwrap().0, LIME);
    running.signal("TERM");
    assert_eq!(running.status(), Some(143));
    assert!(folder.text("a.html").contains(r#""text":"second""#));
}

#[test]
fn closing_the_window_of_a_busy_page_completes_every_output() {
    let flags = [&ALL[..5], &["--size=200x100", "--script-timeout=0"]].concat();
    let mut desktop = Desktop::new(turning_lime("for (;;);")).open(&flags, 1);
    assert_eq!(desktop.next_line(), "lime");
    let window = desktop.window("page");
    desktop.xdotool(&format!("windowactivate --sync {window} key alt+F4"));
    assert_eq!(desktop.exit_status(), Some(0));
    assert_complete(&desktop.folder);
}

#[test]
fn the_last_frame_of_a_film_lasts_until_the_end_of_the_run() {
    for (ending, bound, seconds) in [
        ("", Some("--until=3s"), 3),
        ("setTimeout(() => {}, 2650)", None, 3),
        ("setTimeout(() => {}, 9e6)", Some("--until=1000s"), 1000),
    ] {
        let folder = turning_lime(ending);
        assert_eq!(start(&folder, bound.as_slice()).status(), Some(0));
        let film = film(&folder);
        let length: u32 = film.iter().map(|it| it.1).sum();
        assert!(film.last().unwrap().0 == LIME && length.abs_diff(seconds * 100) < 5, "{film:?}");
    }
}

#[test]
fn an_animation_that_has_ended_or_is_paused_does_not_hold_up_a_screenshot() {
    for style in [
        "animation: a 50ms forwards",
        "background: lime; animation: a 50ms",
        "animation: a 1s -1s paused both",
    ] {
        let folder = page(&format!(
            "<style>@keyframes a {{ from {{ background: red }} to {{ background: lime }} }}</style><body style='{style}'>"
        ));
        let is_soon =
            folder.run_page(&["--screenshot=a.png", "--eval=performance.now() < 200"]).clean();
        assert_eq!((&*is_soon, folder.picture("a.png")[(5, 5)].0), ("true\n", LIME), "{style}");
    }
}
