//! What pages and canvases paint, by the colours of chosen pixels.

use image::codecs::gif::{GifDecoder, GifEncoder, Repeat};
use image::{AnimationDecoder, Delay, Frame, Rgba, RgbaImage};

use crate::support::{Folder, files, page};

const WHITE: [u8; 3] = [255, 255, 255];
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn screenshot(folder: Folder, flags: &[&str]) -> RgbaImage {
    folder.run_page(&[&["--size", "100x100", "--screenshot", "shot.png"], flags].concat()).clean();
    folder.picture("shot.png")
}

fn canvas(code: &str) -> RgbaImage {
    let markup = format!(
        "<!doctype html><body style='margin: 0'><canvas id=c width=100 height=100></canvas>
        <script>const pen = c.getContext('2d'); pen.fillStyle = 'red'; pen.strokeStyle = 'blue'; {code}</script>"
    );
    screenshot(page(&markup), &[])
}

#[track_caller]
fn assert_pixels(picture: &RgbaImage, expected: &[((u32, u32), [u8; 3])]) {
    for &(point, colour) in expected {
        let found = picture[point].0;
        assert!(
            colour.iter().zip(found).all(|(a, b)| a.abs_diff(b) <= 2),
            "{point:?} is {found:?}, not {colour:?}"
        );
    }
}

#[test]
fn style_sheets_cascade_in_tree_order_and_images_are_shown() {
    let folder = page(
        "<!doctype html><style>body { margin: 0; display: flex } p { background: blue }</style>
        <link rel=stylesheet href=css/a.css><p></p><img src=blue.png>",
    )
    .with("css/a.css", "@import 'b.css'; p { background: red }")
    .with("css/b.css", "p { margin: 0; width: 30px; height: 30px }");
    RgbaImage::from_pixel(30, 30, Rgba([0, 0, 255, 255])).save(folder.path("blue.png")).unwrap();
    assert_pixels(
        &screenshot(folder, &[]),
        &[((15, 15), RED), ((45, 15), BLUE), ((75, 15), WHITE)],
    );
}

#[test]
fn a_css_animation_follows_the_virtual_clock() {
    let folder = page(
        "<style>@keyframes slide { to { left: 100px } }
        p { position: fixed; left: 0; top: 0; margin: 0; width: 10px; height: 10px; background: red; animation: slide 10s linear }
        </style><p>",
    );
    assert_pixels(
        &screenshot(folder, &["--until", "5s"]),
        &[((45, 5), WHITE), ((55, 5), RED), ((65, 5), WHITE)],
    );
}

#[test]
fn rectangles_fill_stroke_and_clear() {
    let picture = canvas(
        "pen.fillRect(0, 0, 50, 50); pen.lineWidth = 4; pen.strokeRect(60, 60, 30, 30);
        requestAnimationFrame(() => requestAnimationFrame(() => pen.clearRect(10, 10, 10, 10)))",
    );
    assert_pixels(
        &picture,
        &[((5, 5), RED), ((15, 15), WHITE), ((59, 70), BLUE), ((75, 75), WHITE)],
    );
}

#[test]
fn paths_arcs_and_fill_rules() {
    let picture =
        canvas("pen.arc(50, 50, 40, 0, 7); pen.rect(40, 40, 20, 20); pen.fill('evenodd')");
    assert_pixels(&picture, &[((50, 15), RED), ((50, 50), WHITE), ((15, 15), WHITE)]);
}

#[test]
fn alpha_and_transforms_are_saved_and_restored() {
    let picture = canvas(
        "pen.save(); pen.globalAlpha = 0.5; pen.translate(100, 0); pen.rotate(Math.PI / 2); pen.scale(2, 2);
        pen.fillRect(0, 0, 10, 5); pen.restore(); pen.fillRect(0, 0, 5, 5)",
    );
    assert_pixels(&picture, &[((95, 15), [255, 127, 127]), ((85, 15), WHITE), ((2, 2), RED)]);
}

#[test]
fn text_is_drawn_where_its_alignment_puts_it() {
    let picture = canvas(
        "pen.font = 'bold 30px sans-serif'; pen.textAlign = 'right'; pen.fillText('H', 50, 50)",
    );
    let inked: Vec<_> = picture.enumerate_pixels().filter(|it| it.2.0[..3] == RED).collect();
    assert!(
        inked.len() > 100
            && inked.iter().all(|&(x, y, _)| (20..50).contains(&x) && (20..50).contains(&y))
    );
}

fn count(picture: &RgbaImage, test: fn([u8; 4]) -> bool) -> usize {
    picture.pixels().filter(|it| test(it.0)).count()
}

#[test]
fn a_fixed_box_stays_while_the_page_scrolls() {
    let markup = "<!doctype html><style>p { position: fixed; top: 0; margin: 0; width: 20px; height: 20px }</style>
        <body style='height: 999px'><p style='left: 0; background: red'><p style='left: 50px; z-index: 1; background: blue'>
        <script>scrollTo(0, 300)</script>";
    assert_pixels(
        &screenshot(page(markup), &[]),
        &[((5, 5), RED), ((55, 5), BLUE), ((55, 25), WHITE)],
    );
}

#[test]
fn text_scrolls_as_far_as_its_box_does() {
    let picture = |inside: &str| {
        let markup = format!(
            "<!doctype html><pre id=a style='height: 40px; overflow: hidden'>{inside}</pre><script>a.scrollTop = 20</script>"
        );
        screenshot(page(&markup), &[])
    };
    assert!(picture("1\n2\n3\n4\n5\n6") == picture("<div>1\n2\n3\n4\n5\n6</div>"));
}

#[test]
fn inline_svg_has_its_text_and_the_pages_styles() {
    let markup = "<!doctype html><style>rect { fill: blue }</style><body style='margin: 0; color: red'><svg width=100 height=100>
        <rect width=20 height=20 /><text y=80 font-size=60 font-family=sans-serif fill=currentColor>HH</text></svg>";
    let picture = screenshot(page(markup), &[]);
    assert_pixels(&picture, &[((10, 10), BLUE)]);
    assert!(count(&picture, |it| it[..3] == RED) > 200);
}

#[test]
fn a_shadow_tree_is_painted_with_its_own_styles_and_its_slots() {
    let markup = "<!doctype html><style>p { margin: 0; height: 20px; background: red }</style><body style='margin: 0'><div id=a><p></p></div>
        <script>a.attachShadow({ mode: 'open' }).innerHTML = '<style>p { margin: 0; height: 20px; background: blue }</style><p></p><slot></slot>'</script>";
    assert_pixels(
        &screenshot(page(markup), &[]),
        &[((5, 5), BLUE), ((5, 25), RED), ((5, 45), WHITE)],
    );
}

#[test]
fn controls_show_their_state() {
    let picture = |markup: &str| screenshot(page(&format!("<!doctype html>{markup}")), &[]);
    let blue = |markup| count(&picture(markup), |it| it[0] < 50 && it[2] > 200);
    assert!(blue("<input type=checkbox checked>") > 50 && blue("<input type=checkbox>") == 0);
    assert_eq!(blue("<style>input { appearance: none }</style><input type=checkbox checked>"), 0);
    assert!(blue("<progress value=0.1></progress>") < blue("<progress value=0.4></progress>"));
    assert!(picture("<input type=password value=ab>") == picture("<input type=password value=cd>"));
    assert!(picture("<input placeholder=ab>") != picture("<input>"));
}

#[test]
fn a_placeholder_has_its_own_style_and_leaves_the_field_alone() {
    let picture = |rules: &str, script: &str| {
        let field = "<input placeholder=ab style='font: 30px serif; width: 80px' id=field>";
        let markup =
            format!("<!doctype html><style>{rules}</style>{field}<script>{script}</script>");
        screenshot(page(&markup), &[])
    };
    let red = |rules| count(&picture(rules, ""), |it| it[0] > 200 && it[1] < 50);
    let (large, small) =
        ("::placeholder { color: red }", "::placeholder { color: red; font-size: 15px }");
    assert!(red(large) > 2 * red(small) && red(small) > 0);
    assert_eq!(red("input { color: red } ::selection { color: red }"), 0);
    assert!(picture("::placeholder { opacity: 0 }", "") == picture("", "field.placeholder = ''"));
    let fill = "field.offsetWidth; field.value = 'cd'";
    assert!(picture(small, fill) == picture("", fill));
    let empty = "field.value = 'cd'; field.offsetWidth; field.value = ''; field.offsetWidth; field.append('')";
    assert!(picture(small, empty) == picture(small, ""));
    let restyle = "field.offsetWidth; document.body.className = 'on'";
    assert!(picture(&format!(".on {small}"), restyle) == picture(small, ""));
}

#[test]
fn a_recording_has_each_change_for_as_long_as_it_stood() {
    let folder = page(
        "<body style='background: red'><p id=p style='height: 10px'></p><script>setTimeout(() => p.style.background = 'blue', 500)</script>",
    );
    folder.run_page(&["--size", "40x30", "--until", "2s", "--record", "film.gif"]).clean();
    let file = std::io::Cursor::new(std::fs::read(folder.path("film.gif")).unwrap());
    let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let [first, second] = &frames[..] else { panic!("{} frames", frames.len()) };
    assert_pixels(first.buffer(), &[((20, 20), RED)]);
    assert_pixels(second.buffer(), &[((20, 20), BLUE), ((2, 2), RED)]);
    assert!((480..=520).contains(&first.delay().numer_denom_ms().0), "{:?}", first.delay());
}

#[test]
fn a_raised_box_moves_when_the_box_around_it_scrolls() {
    let folder = page(
        "<style>body, p { margin: 0 } div, p { height: 30px; overflow: hidden }</style>
        <div id=box><p style='background: red'><p style='background: blue; position: relative; z-index: 1'></div>
        <script>setTimeout(() => box.scrollTop = 30, 100)</script>",
    );
    let run =
        folder.run_page(&["--size", "100x100", "--record", "film.gif", "--screenshot", "shot.png"]);
    run.clean();
    assert_pixels(&folder.picture("shot.png"), &[((20, 20), BLUE), ((20, 40), WHITE)]);
}

/// How many of the picture's 8-pixel cells have another mean colour. Edges are smoothed otherwise in each.
fn cells_that_differ(found: &RgbaImage, expected: &RgbaImage) -> usize {
    let differs = |&(left, top): &(u32, u32)| {
        let mean = |picture: &RgbaImage, channel: usize| {
            let cell = (0..64).map(|it| picture[(left + it % 8, top + it / 8)][channel]);
            cell.map(u32::from).sum::<u32>() / 64
        };
        (0..3).any(|it| mean(found, it).abs_diff(mean(expected, it)) > 12)
    };
    (0..800)
        .step_by(8)
        .flat_map(|x| (0..600).step_by(8).map(move |y| (x, y)))
        .filter(differs)
        .count()
}

/// Each picture is Chromium's, from `looks.mjs --save`, which stops animations at the same moment.
#[test]
fn pages_look_as_in_chromium() {
    let freeze = "for (const it of document.getAnimations()) { it.pause(); it.currentTime = 984 }
        for (const it of document.querySelectorAll('svg')) it.setCurrentTime(0.984)";
    for path in files("tests/looks", "html") {
        let folder = Folder::new();
        let flags = [
            "--headless",
            "--size",
            "800x600",
            "--until",
            "984ms",
            "--eval",
            freeze,
            "--screenshot",
            "shot.png",
        ];
        let run = folder.run(&[&flags[..], &[path.to_str().unwrap()]].concat());
        assert!(
            run.status == 0 && run.stderr.lines().all(|it| it.contains("cannot load")),
            "{run:?}"
        );
        let expected = image::open(path.with_extension("png")).unwrap().into_rgba8();
        let count = cells_that_differ(&folder.picture("shot.png"), &expected);
        // 1.5% for a page with text, which no two rasterisers draw alike.
        let most = if std::fs::read_to_string(&path).unwrap().contains("font") { 112 } else { 8 };
        assert!(count <= most, "{path:?} differs in {count} cells");
    }
}

/// Red for 100 ms, then blue, and so on.
fn blinking_gif() -> Vec<u8> {
    let mut bytes = Vec::new();
    let frame = |[red, green, blue]: [u8; 3]| {
        let pixels = RgbaImage::from_pixel(9, 9, Rgba([red, green, blue, 255]));
        Frame::from_parts(pixels, 0, 0, Delay::from_numer_denom_ms(100, 1))
    };
    let mut encoder = GifEncoder::new(&mut bytes);
    encoder.set_repeat(Repeat::Infinite).unwrap();
    encoder.encode_frames([RED, BLUE].map(frame)).unwrap();
    drop(encoder);
    bytes
}

#[test]
fn an_animated_image_plays_in_an_element_and_in_a_background() {
    for (time, colour) in [("70ms", RED), ("170ms", BLUE), ("270ms", RED)] {
        let folder = page(
            "<body style='margin: 0'><img src=a.gif width=20><p style='height: 50px; background: url(a.gif)'>",
        );
        let picture = screenshot(folder.with("a.gif", blinking_gif()), &["--until", time]);
        assert_pixels(&picture, &[((10, 10), colour), ((50, 60), colour)]);
    }
}

#[test]
fn a_shape_is_hovered_and_clicked_by_its_outline() {
    let markup = "<style>body { margin: 0 } circle { fill: red; transition: fill 50ms } circle:hover { fill: blue }</style>
        <svg viewBox='0 0 10 10'><circle cx=5 cy=5 r=1><set attributeName=r to=5 begin=click /></circle></svg>";
    let after = |actions| {
        screenshot(
            page(markup).with("page.input", actions),
            &["--input", "page.input", "--until", "1s"],
        )
    };
    assert_pixels(&after("wait 1"), &[((50, 50), RED), ((50, 10), WHITE)]);
    assert_pixels(&after("hover circle"), &[((50, 50), BLUE), ((50, 10), WHITE)]);
    assert_pixels(&after("click circle"), &[((50, 10), BLUE), ((5, 5), WHITE)]);
}

#[test]
fn a_view_transition_fades_from_the_old_picture() {
    let folder = page(
        "<body style='background: red'><script>
        setTimeout(() => document.startViewTransition(() => (document.body.style.background = 'blue')), 100)</script>",
    );
    folder.run_page(&["--size", "20x20", "--record", "film.gif"]).clean();
    let file = std::io::Cursor::new(std::fs::read(folder.path("film.gif")).unwrap());
    let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let reds: Vec<_> = frames.iter().map(|it| it.buffer()[(5, 5)][0]).collect();
    assert!(
        reds.len() > 5
            && reds.is_sorted_by(|a, b| a >= b)
            && (reds[0], reds[reds.len() - 1]) == (255, 0),
        "{reds:?}"
    );
}

#[test]
fn a_filter_follows_the_pointer_in_a_recording() {
    let folder = page(
        "<style>p { margin: 0; height: 90px; background: yellow } p:hover { filter: invert(1) }</style><p>",
    )
    .with("page.input", "wait 200\nhover p\nwait 200");
    folder.run_page(&["--size", "40x30", "--input", "page.input", "--record", "film.gif"]).clean();
    let file = std::io::Cursor::new(std::fs::read(folder.path("film.gif")).unwrap());
    let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert_pixels(frames[0].buffer(), &[((20, 20), [255, 255, 0])]);
    assert_pixels(frames[frames.len() - 1].buffer(), &[((20, 20), BLUE)]);
}

#[test]
fn a_filter_that_cannot_be_painted_is_left_out_with_one_notice() {
    for (style, colour, notice) in [
        ("filter: url(#none) invert(1)", BLUE, "`url()` is not painted"),
        ("backdrop-filter: url(#none)", [255, 255, 0], "`url()` is not painted"),
    ] {
        let folder = page(&format!(
            "<p style='margin: 0; height: 40px; background: yellow; {style}'></p>
            <script>setInterval(() => document.body.append('.'), 20)</script>"
        ));
        let flags = [
            "--size",
            "100x100",
            "--until",
            "100ms",
            "--record",
            "film.gif",
            "--screenshot",
            "shot.png",
        ];
        let run = folder.run_page(&flags);
        assert!(run.status == 0 && run.stderr.matches(notice).count() == 1, "{run:?}");
        assert_pixels(&folder.picture("shot.png"), &[((50, 30), colour)]);
    }
}
