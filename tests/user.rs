//! `--input`, and what stands in for a browser's own parts: dialogs, navigation, absent APIs.

use crate::support::{Run, page, run_script};

fn play(markup: &str, input: &str) -> Run {
    page(markup).with("page.input", input).run_page(&["--input", "page.input"])
}

#[test]
fn an_action_waits_for_its_element_and_scrolls_to_it() {
    let markup = "<body style='height: 3000px'><script>
        setTimeout(() => document.body.innerHTML = '<button style=\"margin-top: 2000px\">b</button>', 1000);
        onclick = (e) => console.log(e.target.localName, scrollY > 1000, e.timeStamp > 1000)</script>";
    assert_eq!(play(markup, "# A comment\r\n\r\nclick button\r\n").clean(), "button true true\n");
}

#[test]
fn an_element_that_never_comes_fails_the_run_with_its_line() {
    for (selector, problem) in
        [("#none", "'#none' matches nothing"), ("p", "'p' matches nothing that is shown")]
    {
        let run = play("<p hidden>a</p>", &format!("wait 1\nclick {selector}"));
        assert_eq!(
            (run.status, run.stderr),
            (1, format!("The input stopped at line 2: after 5 s, {problem}\n"))
        );
    }
}

#[test]
fn an_element_that_the_pointer_cannot_reach_fails_the_run_and_is_not_clicked() {
    for (markup, problem) in [
        (
            "<button>a</button><p class='veil dark' style='position: fixed; inset: -99px'>",
            "is covered by 'p.veil.dark'",
        ),
        (
            "<button>a</button><dialog id=d></dialog><script>d.showModal()</script>",
            "is covered by 'dialog#d'",
        ),
        (
            "<p id=p><button style='position: relative; z-index: -1'>a</button>",
            "is covered by 'p#p'",
        ),
        (
            "<p><button style='pointer-events: none'>a</button>",
            "is clipped, inert or has `pointer-events: none`, so the pointer finds 'p'",
        ),
        (
            "<button style='position: fixed; left: -99px'>a</button>",
            "is outside the viewport, and scrolling does not bring it in",
        ),
    ] {
        let page = format!(
            "<!doctype html><body style='margin: 300px 0 2000px'>{markup}
            <script>onclick = onscroll = (e) => console.log(e.type)</script>"
        );
        let run = play(&page, "click button");
        let message = format!("The input stopped at line 1: after 5 s, 'button' {problem}\n");
        assert_eq!((run.status, &*run.stdout, run.stderr), (1, "", message));
    }
}

#[test]
fn an_action_finds_the_part_of_its_element_that_can_be_reached() {
    for markup in [
        "<svg width=100 height=100><circle id=t cx=50 cy=50 r=40 fill=none stroke=red stroke-width=9 /></svg>",
        "<p id=t style='height: 100px; clip-path: inset(0 80% 0 0)'>",
        "<div style='height: 20px; overflow: clip'><div id=t style='height: 500px'></div></div>",
        "<p style='width: 0; margin: 0; line-height: 50px'><a id=t>one two</a><p style='position: fixed; inset: 0; margin: 0; height: 60px'>",
        "<input id=t type=checkbox><label for=t style='position: fixed; inset: 0'>",
    ] {
        let page =
            format!("<!doctype html>{markup}<script>t.onclick = () => console.log('hit')</script>");
        assert_eq!(play(&page, "click #t").clean(), "hit\n", "{markup}");
    }
}

#[test]
fn a_bad_action_is_refused_before_the_page_runs() {
    for (line, problem) in [
        ("clik a", "is not an action"),
        ("press Entre", "is not a key"),
        ("wait 5s", "milliseconds"),
        ("scroll 5", "two numbers"),
        ("click a[", "selector"),
    ] {
        let run = play("<script>console.log('ran')</script>", &format!("show\n{line}"));
        assert!(
            run.status == 2
                && run.stdout.is_empty()
                && run.stderr.contains("line 2: ")
                && run.stderr.contains(problem),
            "{run:?}"
        );
    }
}

#[test]
fn a_hidden_page_gets_no_frames_until_it_is_shown() {
    let markup = "<script>document.onvisibilitychange = () => {
        console.log(document.visibilityState); requestAnimationFrame(() => console.log('frame')) }</script>";
    assert_eq!(play(markup, "hide\nwait 500\nshow").clean(), "hidden\nvisible\nframe\nframe\n");
}

#[test]
fn a_hidden_page_loses_the_focus_until_it_is_shown() {
    let markup = "<input id=i><script>i.focus();
        for (const type of ['change', 'blur', 'focus', 'visibilitychange']) addEventListener(type,
            (event) => console.log(type, event.target.id ?? '-', document.hasFocus(), document.activeElement.id), true)
        </script>";
    assert_eq!(
        play(markup, "type a\nhide\nshow").clean(),
        "change i false i\nblur i false i\nblur - false i\nvisibilitychange - false i\n\
         visibilitychange - false i\nfocus - true i\nfocus i true i\n"
    );
}

#[test]
fn the_list_of_a_select_opens_for_the_mouse() {
    let markup = "<select onchange='console.log(value)'><option>a<option id=b>b</select><p>Below";
    assert_eq!(play(markup, "click select\nclick #b").clean(), "b\n");
}

#[test]
fn a_reload_keeps_storage_and_the_rest_of_the_input() {
    let markup = "<button onclick='location.reload()'>b</button><form><input name=q></form>
        <script>console.log(localStorage.n = +(localStorage.n ?? 0) + 1, location.search)</script>";
    assert_eq!(
        play(markup, "click button\nclick input\ntype a b\npress Enter").stdout,
        "1 \n2 \n3 ?q=a+b\n"
    );
}

#[test]
fn a_reload_keeps_the_cookies_and_a_hidden_page_stays_hidden() {
    let markup = "<script>
        console.log(document.visibilityState, document.cookie);
        document.cookie = 'a=1';
        document.onvisibilitychange = () => document.hidden && location.reload();
        </script>";
    assert_eq!(play(markup, "hide").stdout, "visible \nhidden a=1\n");
}

#[test]
fn an_absent_api_is_undefined_and_is_named() {
    for (code, name) in [
        ("typeof AudioContext", "AudioContext"),
        ("document.body.requestFullscreen()", "requestFullscreen"),
        ("navigator.serviceWorker.register('')", "serviceWorker"),
    ] {
        let stderr = run_script(code, &[]).stderr;
        assert!(
            stderr
                .lines()
                .any(|it| it.starts_with("jsloop: ") && it.contains(name) && it.contains("lacks")),
            "{stderr}"
        );
    }
    assert_eq!(
        run_script("console.log(typeof AudioContext, 'SharedWorker' in window)", &[]).stdout,
        "undefined false\n"
    );
}

#[test]
fn the_user_is_not_throttled_while_the_page_is_hidden() {
    let markup = "<script>document.onvisibilitychange = () => console.log(Math.round(performance.now() / 100))</script>";
    assert_eq!(play(markup, "hide\nwait 450\nshow").clean(), "0\n5\n");
}
