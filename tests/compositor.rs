//! What a real window does apart from its page: it animates and scrolls while script is busy, and it
//! has scroll bars, a clipboard and keys of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::support::desktop::{Desktop, eventually};
use crate::support::page;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// Returns the window's id too. It has the keyboard, and the pointer is on it.
fn open(markup: &str, flags: &[&str]) -> (Desktop, String) {
    let markup =
        format!("<!doctype html><title>page</title><style>body, p {{ margin: 0 }}</style>{markup}");
    let desktop = Desktop::new(page(&markup)).open(&[&["--size", "300x200"], flags].concat(), 1);
    let window = desktop.window("page");
    desktop.xdotool(&format!("windowactivate --sync {window} mousemove --window {window} 200 150"));
    (desktop, window)
}

#[test]
fn a_transform_advances_during_a_task_of_two_seconds_and_a_width_does_not() {
    let (mut desktop, _) = open(
        "<style>
          p { width: 10px; height: 20px; transform-origin: 0 }
          @keyframes scale { to { transform: scaleX(29) } } @keyframes width { to { width: 290px } }
        </style>
        <p style='background: red; animation: scale 5s linear infinite'></p>
        <p style='background: blue; animation: width 5s linear infinite'></p>
        <script>onclick = () => {
          console.log('busy');
          for (const end = performance.now() + 2000; performance.now() < end;);
          console.log('free');
        }</script>",
        &["--trace", "trace.json"],
    );
    eventually("the first frame", || (desktop.count(RED) > 0).then_some(()));
    // On a machine that is busy elsewhere, one task may end before the screen has been seen enough.
    eventually("five widths of red beside one of blue", || {
        desktop.xdotool("click 1");
        assert_eq!(desktop.next_line(), "busy");
        let mut reds_by_blue = BTreeMap::<_, BTreeSet<_>>::new();
        while desktop.line_within(Duration::from_millis(20)).is_none() {
            reds_by_blue.entry(desktop.count(BLUE)).or_default().insert(desktop.count(RED));
        }
        reds_by_blue.values().any(|reds| reds.len() >= 5).then_some(())
    });
    desktop.xdotool("key ctrl+w");
    assert_eq!(desktop.exit_status(), Some(0));
    let trace = desktop.folder.json("trace.json").to_string();
    assert!(trace.contains(r#""name":"compositor""#) && trace.contains(r#"frame of its own""#));
}

const TALL: &str = "<p style='height: 200px; width: 100px; background: red'></p>
    <p style='height: 200px; width: 100px; background: blue'></p>";

#[test]
fn the_wheel_scrolls_while_script_spins() {
    let code = "<script>onclick = () => { console.log('spinning'); for (;;); }</script>";
    let (desktop, _) = open(&format!("{TALL}{code}"), &[]);
    desktop.wait_for_pixels(RED, 100 * 200);
    desktop.xdotool("click 1");
    assert_eq!(desktop.next_line(), "spinning");
    desktop.xdotool("click 5");
    eventually("the lower box", || (desktop.count(BLUE) >= 100 * 120).then_some(()));
}

#[test]
fn a_scroll_bar_can_be_dragged_and_the_page_hears_no_click() {
    let code = "<script>onscroll = () => console.log(scrollY); onmouseup = () => console.log('up')</script>";
    let (desktop, window) = open(&format!("{TALL}{code}"), &[]);
    desktop.wait_for_pixels(RED, 100 * 200);
    let to = |x, y| format!("mousemove --window {window} {x} {y}");
    desktop.xdotool(&format!("{} mousedown 1 {}", to(295, 20), to(295, 70)));
    assert_eq!(desktop.next_line(), "100");
    desktop.xdotool(&format!("mouseup 1 {} click 5", to(200, 150)));
    assert_eq!(desktop.next_line(), "200");
}

#[test]
fn keys_reload_and_zoom() {
    let (desktop, _) = open(
        "<p style='width: 10px; height: 10px; background: red'></p><script>
          console.log('load', sessionStorage.count = Number(sessionStorage.count ?? 0) + 1);
          onresize = () => console.log(devicePixelRatio);
        </script>",
        &[],
    );
    assert_eq!(desktop.next_line(), "load 1");
    for (key, line) in [
        ("F5", "load 2"),
        ("ctrl+r", "load 3"),
        ("ctrl+minus", "0.9"),
        ("ctrl+0", "1"),
        ("ctrl+equal", "1.1"),
    ] {
        desktop.xdotool(&format!("key {key}"));
        assert_eq!(desktop.next_line(), line);
    }
    desktop.wait_for_pixels(RED, 11 * 11);
}

#[test]
fn text_of_the_page_can_be_selected_copied_and_pasted() {
    let (desktop, window) = open(
        "<p style='font: 20px Liberation Mono'>one two three</p><input oninput='console.log(value)'>
        <p style='width: 10px; height: 10px; background: red'>",
        &[],
    );
    desktop.wait_for_pixels(RED, 100);
    let to = |x, y| format!("mousemove --window {window} {x} {y}");
    desktop.xdotool(&format!("{} mousedown 1 {} mouseup 1 key ctrl+c", to(49, 10), to(200, 10)));
    eventually("the selection", || (desktop.count([180, 213, 255]) > 500).then_some(()));
    desktop.xdotool(&format!("{} click 1 key ctrl+v", to(20, 33)));
    assert_eq!(desktop.next_line(), "two three");
}
