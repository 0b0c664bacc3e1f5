//! The page that replays a run. The playground is the same page, with an editor.

use serde_json::Value;

const MARKUP: &str = include_str!("report.html");
const STYLE: &str = include_str!("report.css");
const SCRIPTS: [&str; 7] = [
    include_str!("words.js"),
    include_str!("model.js"),
    include_str!("narration.js"),
    include_str!("timeline.js"),
    include_str!("source.js"),
    include_str!("panes.js"),
    include_str!("player.js"),
];

/// What the playground adds.
#[derive(Default)]
pub struct Additions<'a> {
    /// To the page's Content Security Policy.
    pub policy: &'a str,
    pub style: &'a str,
    pub markup: &'a str,
    /// It may use whatever the report's scripts declare.
    pub script: &'a str,
}

pub(super) fn report(run: &Value) -> String {
    with(&Additions { script: "load(readData(document));", ..Additions::default() }, run)
}

pub fn with(additions: &Additions, data: &Value) -> String {
    // Joined into one module, they need no imports of each other.
    let lines =
        SCRIPTS.into_iter().chain([additions.script]).flat_map(|it| it.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // The page's text goes in last, and with no `<` it cannot end its element.
    MARKUP
        .replace("/* policy */", additions.policy)
        .replace("/* style */", &format!("{STYLE}{}", additions.style))
        .replace("<!-- markup -->", additions.markup)
        .replace("/* script */", &script)
        .replace("/* data */", &data.to_string().replace('<', "\\u003c"))
}
