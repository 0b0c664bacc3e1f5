//! Drives a page from a host's own loop: `cargo run --release -p jsloop --example embed`.

use std::time::Duration;

use jsloop::{Level, Options, Page, Source};

const MARKUP: &str = "<div id=lamp style='height: 100vh'></div><script src=blink.js></script>";
const SCRIPT: &str = "
    let count = 0;
    setInterval(() => console.log(lamp.style.background = colour(count++)), 500)";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = Options::default();
    options.set_loader(|resource| resource.url.ends_with("/blink.js").then(|| Ok(SCRIPT.into())));
    let source = Source::from_markup("lamp.html", MARKUP.as_bytes())?;
    let mut page =
        Page::new(source, options, |_: Level, line: &str| println!("the page says {line}"))?;
    page.register_function("colour", |arguments| {
        match arguments.first().and_then(|it| it.as_u64()) {
            Some(count) => Ok(["red", "lime", "blue"][count as usize % 3].into()),
            None => Err("colour takes a count".into()),
        }
    });

    for seconds in [0.75, 1.25, 1.75] {
        page.run_until(Duration::from_secs_f64(seconds));
        let frame = page.screenshot()?;
        let middle = 4 * (frame.width * frame.height + frame.width) as usize / 2;
        println!(
            "at {seconds} s the middle is {:?}; next is {:.1?}",
            &frame.rgba[middle..][..3],
            page.next_deadline()
        );
    }
    Ok(())
}
