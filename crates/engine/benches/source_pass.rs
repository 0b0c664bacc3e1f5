//! What the source pass adds to Boa's own parsing and compiling of react-dom.

use std::time::{Duration, Instant};

use boa_engine::{Context, Script, Source};

fn median(mut work: impl FnMut()) -> Duration {
    let mut times = [(); 15].map(|()| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    times.sort();
    times[times.len() / 2]
}

fn main() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/node_modules/react-dom/umd");
    for name in ["react-dom.production.min.js", "react-dom.development.js"] {
        let text =
            std::fs::read_to_string(format!("{folder}/{name}")).expect("scripts/test installs it");
        let pass = median(|| drop(jsloop_engine::edited_script(&text).expect("it parses")));
        let context = &mut Context::default();
        let boa = median(|| {
            let script =
                Script::parse(Source::from_bytes(&text), None, context).expect("it parses");
            script.codeblock(context).expect("it compiles");
        });
        println!(
            "{name}: the pass {pass:.1?}, Boa {boa:.1?}: {:.1}%",
            100.0 * pass.div_duration_f64(boa)
        );
    }
}
