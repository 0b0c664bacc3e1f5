//! A real window on a private X server, with real input.

use std::time::Duration;

use crate::support::desktop::{Desktop, eventually};
use crate::support::{Folder, page};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

#[test]
fn the_picture_changes_between_frames_and_a_click_reaches_a_listener() {
    let desktop = Desktop::new(page(
        "<!doctype html><title>first</title><body style='margin: 0'>
        <div id=box style='width: 100px; height: 50px'></div>
        <script>
          requestAnimationFrame(function frame(now) {
            box.style.background = now % 400 < 200 ? 'red' : 'blue';
            requestAnimationFrame(frame);
          });
          box.addEventListener('click', event => {
            queueMicrotask(() => console.log('microtask'));
            console.log(event.isTrusted, event.clientX, event.clientY);
          });
          document.body.onclick = () => console.log(document.title = 'second');
        </script>",
    ))
    .open(&["--size", "300x200"], 1);
    let window = desktop.window("first");
    for colour in [RED, BLUE, RED] {
        desktop.wait_for_pixels(colour, 5000);
    }
    desktop.xdotool(&format!("mousemove --window {window} 30 20 click 1"));
    assert_eq!([(); 3].map(|()| desktop.next_line()), ["true 30 20", "microtask", "second"]);
    assert_eq!(desktop.window("second"), window);
}

#[test]
fn a_filter_is_painted_while_the_pointer_is_over_its_element() {
    let desktop = Desktop::new(page(
        "<!doctype html><title>page</title><style>div:hover { filter: invert(1) }</style>
        <div style='width: 200px'><p style='margin: 0; width: 100px; height: 50px; background: yellow'>",
    ))
    .open(&["--size", "300x200"], 1);
    let window = desktop.window("page");
    for (x, colour) in [(270, [255, 255, 0]), (170, BLUE), (270, [255, 255, 0])] {
        desktop.xdotool(&format!("mousemove --window {window} {x} 20"));
        desktop.wait_for_pixels(colour, 5000);
    }
}

#[test]
fn a_dense_screen_and_a_resize_reach_the_page() {
    let desktop = Desktop::new(page(
        "<!doctype html><title>page</title><div style='width: 50vw; height: 10px; background: red'></div>
        <script>(onresize = () => console.log(innerWidth, innerHeight, devicePixelRatio))()</script>",
    ))
    .open(&["--size", "200x100"], 2);
    assert_eq!(desktop.next_line(), "200 100 2");
    desktop.wait_for_pixels(RED, 200 * 20);
    desktop.xdotool(&format!("windowsize {} 600 300", desktop.window("page")));
    assert_eq!(desktop.next_line(), "300 150 2");
    desktop.wait_for_pixels(RED, 300 * 20);
}

#[test]
fn a_minimised_window_gets_no_frames() {
    let desktop = Desktop::new(page(
        "<title>page</title><div style='width: 50px; height: 50px; background: red'></div><script>
          document.onvisibilitychange = () => {
            console.log(document.visibilityState);
            if (!document.hidden) return;
            requestAnimationFrame(() => console.log('frame'));
            setTimeout(() => console.log('timer'), 100);
          };
        </script>",
    ))
    .open(&["--size", "100x100"], 1);
    let window = desktop.window("page");
    desktop.wait_for_pixels(RED, 50 * 50);
    desktop.xdotool(&format!("windowminimize {window}"));
    assert_eq!([desktop.next_line(), desktop.next_line()], ["hidden", "timer"]);
    desktop.xdotool(&format!("windowactivate {window}"));
    assert_eq!([desktop.next_line(), desktop.next_line()], ["visible", "frame"]);
}

#[test]
fn the_window_closes_while_script_spins() {
    let markup = "<script>console.log('spinning'); for (;;);</script>";
    let mut desktop = Desktop::new(page(markup)).open(&[], 1);
    assert_eq!(desktop.next_line(), "spinning");
    desktop.xdotool(&format!("windowactivate --sync {} key alt+F4", desktop.window("page.html")));
    assert_eq!(desktop.exit_status(), Some(0));
}

#[test]
fn a_bound_closes_the_window_and_frames_are_counted() {
    let markup =
        "<script>(function f(t) { document.title = t; requestAnimationFrame(f) })()</script>";
    let mut desktop =
        Desktop::new(page(markup)).open(&["--frames", "10", "--stats", "stats.json"], 1);
    assert_eq!(desktop.exit_status(), Some(0));
    let stats = desktop.folder.json("stats.json");
    assert_eq!(stats["frames"], 10);
    assert!((1..=10).contains(&stats["frames_presented"].as_u64().unwrap()));
}

#[test]
fn keys_and_the_wheel_reach_the_page() {
    let desktop = Desktop::new(page(
        "<!doctype html><title>page</title><body style='height: 999px'><input id=field style='background: red'>
        <script>
          onkeydown = (e) => e.key === 'Shift' || console.log(e.key, e.code, e.keyCode, e.shiftKey);
          field.onchange = () => console.log('change', field.value);
          field.onfocus = () => console.log('focus');
          onscroll = () => console.log('scroll', scrollY > 0);
        </script>",
    ))
    .open(&["--size", "300x200"], 1);
    let window = desktop.window("page");
    desktop.xdotool(&format!(
        "windowactivate --sync {window} mousemove --window {window} 30 18 click 1"
    ));
    assert_eq!(desktop.next_line(), "focus");
    desktop.xdotool("key a shift+b space Left BackSpace Return");
    let expected = [
        "a KeyA 65 false",
        "B KeyB 66 true",
        "  Space 32 false",
        "ArrowLeft ArrowLeft 37 false",
        "Backspace Backspace 8 false",
        "Enter Enter 13 false",
        "change a ",
    ];
    assert_eq!(expected.map(|_| desktop.next_line()), expected);
    desktop.xdotool("click 5");
    assert_eq!(desktop.next_line(), "scroll true");
}

/// The panel's ground, and the colour of its buttons that are on.
const PANEL: [u8; 3] = [0x0d, 0x10, 0x20];
const ON: [u8; 3] = [0xff, 0xb4, 0x54];

#[test]
fn the_panel_steps_by_microtask_task_and_frame() {
    let desktop = Desktop::new(page(
        "<!doctype html><title>page</title><script>
          console.log('script', innerWidth);
          queueMicrotask(() => console.log('first microtask'));
          queueMicrotask(() => console.log('second microtask'));
          requestAnimationFrame(() => {
            console.log('frame');
            requestAnimationFrame(() => console.log('next frame'));
            setTimeout(() => console.log('resumed'), 3000);
          });
        </script>",
    ))
    .open(&["--size", "300x500", "--inspect=paused"], 1);
    desktop.window("page.html");
    eventually("the panel", || (desktop.count(PANEL) > 10_000).then_some(()));
    for (key, line) in [
        ("F9", "script 300"),
        ("F9", "first microtask"),
        ("F10", "second microtask"),
        ("F11", "frame"),
        ("F11", "next frame"),
        ("F8", "resumed"),
    ] {
        assert_eq!(desktop.line_within(Duration::from_millis(200)), None);
        desktop.xdotool(&format!("key {key}"));
        assert_eq!(desktop.next_line(), line);
    }
}

#[test]
fn the_panel_steps_through_the_calls_of_a_script() {
    let code = "function inner() { console.log('inner') }
        function outer() { console.log('before'); inner(); console.log('after') }
        outer()";
    for platform in [&[][..], &["--node"]] {
        let desktop = Desktop::new(Folder::new().with("script.js", code))
            .start(&[&["script.js", "--inspect=paused"], platform].concat(), 1);
        desktop.window("script.js");
        eventually("the panel", || (desktop.count(PANEL) > 10_000).then_some(()));
        // Under Node the whole file is a function too.
        let wrapper = platform.iter().map(|_| None);
        for line in wrapper.chain([None, Some("before"), Some("inner"), Some("after")]) {
            desktop.xdotool("key F7");
            line.inspect(|line| assert_eq!(desktop.next_line(), *line));
            assert_eq!(desktop.line_within(Duration::from_millis(300)), None);
        }
    }
}

#[test]
fn f12_opens_the_panel_and_its_buttons_stop_page_time() {
    let desktop = Desktop::new(page(
        "<!doctype html><title>page</title><script>
          onkeydown = ({ key }) => console.log(key, innerWidth);
          onclick = () => console.log('the page was clicked');
        </script>",
    ))
    .open(&["--size", "300x500"], 1);
    let window = desktop.window("page");
    desktop.xdotool("key F12");
    eventually("the panel", || {
        (desktop.count(PANEL) > 10_000 && desktop.count(ON) > 0).then_some(())
    });
    // The panel may be drawn before the window has grown for it.
    eventually("room for it", || {
        let geometry = desktop.xdotool(&format!("getwindowgeometry {window}"));
        (!geometry.ends_with(" 300x500")).then_some(())
    });
    desktop.xdotool(&format!("mousemove --window {window} 350 55 click 1"));
    eventually("the pause", || (desktop.count(ON) > 1500).then_some(()));
    desktop.xdotool("key a");
    assert_eq!(desktop.line_within(Duration::from_millis(200)), None);
    desktop.xdotool("key F12");
    assert_eq!(desktop.next_line(), "a 300");
    desktop.wait_for_pixels(PANEL, 0);
}

#[test]
fn a_stuck_page_says_so_and_stays_closable() {
    let mut desktop =
        Desktop::new(page("<script>for (;;);</script>")).open(&["--script-timeout", "200ms"], 1);
    desktop.xdotool(&format!(
        "windowactivate --sync {} key alt+F4",
        desktop.window("page.html..stuck.")
    ));
    assert_eq!(desktop.exit_status(), Some(3));
}

#[test]
fn a_page_that_is_long_in_one_task_says_that_it_is_busy() {
    let desktop = Desktop::new(page("<script>for (;;);</script>")).open(&[], 1);
    assert!(!desktop.window("page.html..busy.").is_empty());
}

const SAYS_ITS_SIZE: &str = "<body style='background: #f00'>
    <script>(onresize = () => console.log(innerWidth, innerHeight))()</script>";

#[test]
fn a_window_that_is_shrunk_to_nothing_comes_back() {
    let desktop = Desktop::new(page(SAYS_ITS_SIZE)).open(&["--size", "300x200", "--inspect"], 1);
    assert_eq!(desktop.next_line(), "300 200");
    let window = desktop.window("page.html");
    // X11 has no smaller window, and with the panel open that leaves the page no room at all.
    desktop.xdotool(&format!("windowsize {window} 1 1"));
    assert_eq!(desktop.next_line(), "1 1");
    desktop.xdotool(&format!("windowsize {window} 520 200"));
    assert_eq!(desktop.next_line(), "100 200");
    desktop.wait_for_pixels(RED, 100 * 200);
}

#[test]
fn quick_changes_of_size_neither_get_lost_nor_freeze_the_window() {
    let desktop = Desktop::new(page(SAYS_ITS_SIZE)).open(&["--size", "300x200"], 1);
    assert_eq!(desktop.next_line(), "300 200");
    let window = desktop.window("page.html");
    // Each change races with the frame that shows the one before.
    for width in (200..300).rev() {
        desktop.xdotool(&format!("windowsize {window} {width} 200"));
        assert_eq!(desktop.next_line(), format!("{width} 200"));
    }
}

#[test]
fn the_page_makes_room_for_the_panel_in_a_window_that_cannot_grow() {
    let desktop = Desktop::new(page(SAYS_ITS_SIZE)).open(&["--size", "600x200"], 1);
    assert_eq!(desktop.next_line(), "600 200");
    desktop.xdotool(&format!("windowactivate --sync {}", desktop.window("page.html")));
    desktop.wait_for_pixels(RED, 600 * 200);
    desktop.stop_the_manager();
    for size in ["180 200", "600 200"] {
        desktop.xdotool("key F12");
        assert_eq!(desktop.next_line(), size);
    }
}

#[test]
fn frames_are_counted_while_the_window_is_out_of_sight() {
    let markup = "<title>page</title><script>console.log('begun');
        (function frame() { requestAnimationFrame(frame) })()</script>";
    let mut desktop = Desktop::new(page(markup)).open(&["--frames", "240", "--size", "100x100"], 1);
    assert_eq!(desktop.next_line(), "begun");
    desktop.xdotool(&format!("windowminimize {}", desktop.window("page")));
    assert_eq!(desktop.exit_status(), Some(0));
}
