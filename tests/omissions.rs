//! What jsloop lays out, paints or hits otherwise than a browser gets one notice, when it can matter.

use crate::support::{Folder, Run, page};

const HEAD: &str = "<!doctype html><style>body, p { margin: 0 }
    .r, .b { width: 40px; height: 40px; background: red } .b { background: blue }</style>";
const PICTURE: [&str; 2] = ["--screenshot", "shot.png"];

fn run(markup: &str, flags: &[&str]) -> Run {
    page(&format!("{HEAD}{markup}")).run_page(&[&["--size", "160x110"], flags].concat())
}

fn play(markup: &str, actions: &str) -> Run {
    let folder = page(&format!("{HEAD}{markup}")).with("page.input", actions);
    folder.run_page(&["--size", "160x110", "--input", "page.input"])
}

#[track_caller]
fn assert_told_once(run: &Run, words: &str, markup: &str) {
    assert_eq!(run.stderr.matches(words).count(), 1, "{words}\n{markup}\n{run:?}");
}

/// Each line has some words of a notice, a bar and a page. Chromium's picture of each is another.
#[test]
fn a_picture_that_differs_comes_with_a_notice() {
    for line in include_str!("omissions/told.txt").lines() {
        let (words, markup) = line.split_once(" | ").unwrap();
        assert_told_once(&run(markup, &PICTURE), words, markup);
    }
}

#[test]
fn what_changes_nothing_in_the_picture_gets_no_notice() {
    for markup in include_str!("omissions/quiet.txt").lines() {
        assert_eq!(run(markup, &PICTURE).stderr, "", "{markup}");
    }
}

#[test]
fn a_page_that_nobody_sees_or_measures_gets_no_notice() {
    let markup = "<table><caption>A</caption><tr><td style='border-image: linear-gradient(red, red) 1; transition: 1s'>b</table>";
    run(markup, &[]).clean();
}

#[test]
fn a_measure_gets_the_notices_that_bear_on_it() {
    let markup = "<p id=above class=r></p><div class=r></div><table><caption>A</caption><tr><td>b</table>
        <p id=below style='border-image: linear-gradient(red, red) 1'>c</p><div style='position-area: top'><p id=moved>d</div>";
    let measure =
        |id: &str| run(&format!("{markup}<script>{id}.getBoundingClientRect()</script>"), &[]);
    measure("above").clean();
    assert_eq!(measure("below").stderr, "jsloop: a table's caption is not laid out\n");
    assert_told_once(&measure("moved"), "anchor positioning", markup);
}

#[test]
fn a_measure_within_an_svg_gets_a_notice_unless_it_is_exact() {
    let markup =
        "<svg><text y=9><tspan id=whole>a</tspan></text><text y=9>a<tspan id=part>b</tspan></text>
        <foreignObject width=9 height=9><p id=foreign>c</p></foreignObject></svg>";
    let measure =
        |id: &str| run(&format!("{markup}<script>{id}.getBoundingClientRect()</script>"), &[]);
    measure("whole").clean();
    assert_told_once(&measure("part"), "the bounds of the whole", markup);
    assert_told_once(&measure("foreign"), "have no boxes", markup);
    let ask = |code: &str| run(&format!("{markup}<script>{code}</script>"), &[]);
    for code in [
        "getComputedStyle(foreign).width",
        "document.elementFromPoint(5, 5)",
        "const range = new Range(); range.selectNodeContents(foreign); range.getClientRects()",
    ] {
        assert_told_once(&ask(code), "have no boxes", code);
    }
    ask("getComputedStyle(foreign).color").clean();
}

#[test]
fn a_scroll_that_should_have_been_contained_gets_a_notice() {
    let scroll = |behaviour: &str, actions: &str| {
        let markup = format!(
            "<style>html {{ overscroll-behavior: none }}</style>
            <div id=list style='overflow: auto; height: 20px; overscroll-behavior: {behaviour}'><p class=r></div>
            <p style='height: 900px'>"
        );
        play(&markup, &format!("hover #list\n{actions}"))
    };
    let past_the_end = "scroll 0 50\nscroll 0 5";
    assert_told_once(&scroll("contain", past_the_end), "overscroll-behavior", past_the_end);
    scroll("contain", "scroll 0 5").clean();
    scroll("auto", past_the_end).clean();
}

#[test]
fn a_computed_style_gets_the_notices_that_bear_on_it() {
    let markup = "<style>@container (width > 1px) { #b { color: red } }</style><p id=a style='columns: 2'>a<p id=b>b";
    let read = |code: &str| run(&format!("{markup}<script>getComputedStyle{code}</script>"), &[]);
    read("(a).color").clean();
    assert_told_once(&read("(a).height"), "columns", markup);
    assert_told_once(&read("(b).color"), "container queries", markup);
}

#[test]
fn a_hit_gets_a_notice_only_where_it_may_be_wrong() {
    let markup = "<p class=r style='clip-path: url(#a)'></p>";
    let hit =
        |point| run(&format!("{markup}<script>document.elementFromPoint({point})</script>"), &[]);
    assert_told_once(&hit("35, 35"), "`clip-path`", markup);
    hit("100, 35").clean();
}

#[test]
fn a_click_that_reaches_its_element_gets_no_notice_of_the_flow() {
    let markup = "<table><caption>A</caption><tr><td><p class=r onclick='console.log(1)'></table>";
    assert_eq!(play(markup, "click p").clean(), "1\n");
}

#[test]
fn a_cover_that_a_browser_would_not_have_is_explained() {
    let markup = "<p id=front class=r></p><p class=b style='position: absolute; top: 0; clip-path: url(#a)'>";
    let run = play(markup, "click #front");
    assert_told_once(&run, "is covered by", markup);
    assert_told_once(&run, "`clip-path`", markup);
}

#[test]
fn nesting_that_is_too_deep_gets_a_notice() {
    let markup = "<body><script>let at = document.body;
        for (let level = 0; level < 520; level++) at = at.appendChild(document.createElement('div'));
        at.offsetTop</script>";
    assert_told_once(&run(markup, &[]), "512 deep", markup);
}

#[test]
fn a_frame_of_a_recording_is_searched() {
    let markup = "<p id=p>a</p><script>setTimeout(() => p.style.writingMode = 'vertical-rl', 100);
        setTimeout(() => p.style.writingMode = '', 200)</script>";
    assert_told_once(&run(markup, &["--record", "film.gif"]), "writing modes", markup);
}

#[test]
fn an_unsupported_declaration_outlasts_a_change_to_its_attribute() {
    let markup =
        "<p id=p style='writing-mode: vertical-rl'>a<script>p.style.color = 'red'</script>";
    assert_told_once(&run(markup, &PICTURE), "writing modes", markup);
}

#[test]
fn imported_sheets_are_searched_too() {
    let folder: Folder =
        page("<style>@import 'a.css';</style><p>a").with("a.css", "p { columns: 2 }");
    assert_told_once(&folder.run_page(&PICTURE), "columns", "a.css");
}

#[test]
fn an_animation_in_capitals_runs() {
    let markup = "<style>@keyframes k { to { opacity: 0 } } p { ANIMATION: k 50ms }</style>
        <p class=r></p><script>addEventListener('animationend', () => console.log('ended'))</script>";
    assert_eq!(run(markup, &[]).clean(), "ended\n");
}

#[test]
fn a_scroll_event_that_is_lost_to_shrinking_content_gets_a_notice() {
    for (listener, height, has_notice) in [
        ("pane.onscroll = () => {}", 200, true),
        ("pane.onscroll = () => {}", 600, false),
        ("", 200, false),
    ] {
        let page = format!(
            "<!doctype html><div id=pane style='height: 100px; overflow: auto'><div id=content style='height: 500px'></div></div>
            <script>{listener}; pane.scrollTop = 400;
            setTimeout(() => {{ content.style.height = '{height}px'; console.log(pane.scrollTop) }}, 100)</script>"
        );
        let run = Folder::new().with("page.html", page).run(&["--headless", "page.html"]);
        assert_eq!(run.stdout, format!("{}\n", (height - 100).min(400)));
        assert_eq!(run.stderr.contains("no `scroll` event"), has_notice, "{}", run.stderr);
    }
}
