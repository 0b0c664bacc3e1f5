//! What jsloop cannot do gives a notice or an error. What it can do is in `tests/cases`.

use crate::support::{Run, page};

fn run(markup: &str) -> Run {
    page(&format!("<!doctype html><body>{markup}")).run_page(&[])
}

fn script(code: &str) -> String {
    format!("<p id=p>text</p><script type=module>{code}</script>")
}

#[track_caller]
fn assert_one_notice(run: &Run, words: &str) {
    let notices: Vec<_> = run.stderr.lines().collect();
    assert!(matches!(notices[..], [only] if only.contains(words)), "for {words}: {run:?}");
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn ignored_markup_gives_one_notice() {
    for (markup, words) in
        [("<object></object>", "object"), ("<video autoplay></video>", "audio or video")]
    {
        assert_one_notice(&run(&markup.repeat(2)), words);
    }
}

#[test]
fn markup_that_script_makes_gives_a_notice_too() {
    for (code, words) in [
        ("p.innerHTML = '<b><embed></b>'", "embed"),
        ("p.attachShadow({ mode: 'open' }).innerHTML = '<audio></audio>'", "audio or video"),
    ] {
        assert_one_notice(&run(&script(code)), words);
    }
}

#[test]
fn markup_that_would_do_nothing_in_a_browser_gives_none() {
    let markup = "<template><embed></template>";
    let code = "document.createElement('video');
        new DOMParser().parseFromString('<embed>', 'text/html');";
    run(&(markup.to_owned() + &script(code))).clean();
}

#[test]
fn an_ignored_option_gives_one_notice() {
    let pen = "document.createElement('canvas').getContext('2d')";
    for (code, words) in [
        ("document.execCommand('bold')", "editing command bold"),
        ("new FontFace('a', 'local(b)')", "local()"),
        ("getComputedStyle(p, '::marker')", "::marker"),
        (
            "let s = new CSSStyleSheet; s.insertRule('@font-face {}'); s.rules[0].style.src = 'a'",
            "@font-face",
        ),
        (
            "let s = new CSSStyleSheet; s.insertRule('@counter-style a {}'); s.rules[0].pad = '1'",
            "@counter-style",
        ),
        ("new CSSStyleSheet({ baseURL: 'a/' })", "baseURL"),
        (&format!("{pen}.filter = 'url(#a)'"), "`filter` was ignored"),
        (&format!("{pen}.direction = 'rtl'"), "direction"),
        (&format!("{pen}.wordSpacing = '2px'"), "wordSpacing"),
        (&format!("{pen}.letterSpacing = '1em'"), "letterSpacing"),
        (&format!("{pen}.canvas.toBlob(() => {{}}, 'image/jpeg', 0.5)"), "quality"),
        ("document.createElement('canvas').getContext('2d', { alpha: false })", "no alpha"),
        ("new ImageData(1, 1, { colorSpace: 'display-p3' })", "sRGB"),
        ("new IntersectionObserver(() => {}, { scrollMargin: '9px' })", "scrollMargin"),
        ("performance.getEntriesByType('event')", "type event"),
        ("new PerformanceObserver(() => {}).observe({ type: 'paint' })", "type paint"),
        ("p.animate({ top: '1px' }, { duration: 9, pseudoElement: '::marker' })", "::marker"),
    ] {
        assert_one_notice(&run(&script(code)), words);
    }
}

#[test]
fn an_option_that_changes_nothing_gives_none() {
    let code = "scrollTo({ top: 0, behavior: 'smooth' });
        const pen = document.createElement('canvas').getContext('2d', { alpha: true });
        Object.assign(pen, { direction: 'inherit', wordSpacing: '0px', letterSpacing: '1px' });
        p.animate({ top: ['0px', '9%'], display: ['block', 'flex'] }, { duration: 99, composite: 'replace' });
        p.textContent = '😀\\ufffd';
        p.firstChild.splitText(2);
        new TextEncoder().encode('\\ud83d');
        new URLSearchParams().set('a', '\\ud83d');";
    run(&script(code)).clean();
}

#[test]
fn a_lost_surrogate_gives_a_notice() {
    for code in [
        "for (const half of '😀'.split('')) p.textContent += half",
        "p.setAttribute('title', '\\ud83d')",
        "p.dataset.a = '\\ude00'",
        "new Text('😀').splitText(1)",
        "new Text('a😀').deleteData(0, 2)",
        "localStorage.setItem('\\ud83d', '')",
    ] {
        assert_one_notice(&run(&script(code)), "surrogate");
    }
}

#[test]
fn the_key_for_undoing_gives_a_notice() {
    let folder = page("<input>").with("keys.input", "click input\npress Control+z\n");
    assert_one_notice(&folder.run_page(&["--input", "keys.input"]), "undo");
}

#[test]
fn what_a_page_cannot_do_without_is_an_error() {
    let code = "try { p.setHTMLUnsafe('', { sanitizer: {} }) } catch (e) { console.log(e.name) }";
    assert_eq!(run(&script(code)).clean(), "NotSupportedError\n");
}

#[test]
fn animating_a_style_that_is_not_rendered_gives_a_notice() {
    for (keyframes, name) in [
        ("{ offsetDistance: ['0%', '100%'] }", "offset-path"),
        ("[{ filter: 'url(#a)' }]", "url()"),
    ] {
        assert_one_notice(&run(&script(&format!("p.animate({keyframes}, 10)"))), name);
    }
}

#[test]
fn setting_a_style_that_is_not_rendered_gives_a_notice() {
    let run = crate::support::run_script(
        "document.body.style.setProperty('text-box-trim', 'trim-both')",
        &[],
    );
    assert!(run.status == 0 && run.stderr.contains("`text-box`"), "{run:?}");
}
