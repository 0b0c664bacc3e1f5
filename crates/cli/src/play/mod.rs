//! `jsloop play`: the report, with an editor.
//!
//! ```text
//!  browser ── code ──> server ── a sealed process for each run ──> report ──> browser
//! ```

mod runs;
mod server;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use clap::Parser;
use serde_json::{Value, json};

use self::runs::{KINDS, LONGEST_CODE, MOST_FRAMES};
use self::server::Site;
use crate::arguments::explain;
use crate::status::Status;
use crate::views::report_document::{self, Additions};
use crate::{console, examples};

/// A link that one person shares then opens for another.
const USUAL_PORT: u16 = 5407;

/// Empty if there was no npm to build it with.
const EDITOR: &str = include_str!(concat!(env!("OUT_DIR"), "/bundle.js"));

/// Serves a playground in which you edit code, run it and step through it.
#[derive(Debug, Parser)]
#[command(
    bin_name = "jsloop play",
    after_help = "Examples:\n  jsloop play\n  jsloop play puzzle.js"
)]
pub struct Arguments {
    /// A page or a script to begin with. The playground never changes it
    file: Option<PathBuf>,

    /// The port on 127.0.0.1, or 0 for any [default: 5407, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run() -> Result<Status, String> {
    let Arguments { file, port } =
        Arguments::try_parse_from(std::env::args_os().skip(1)).map_err(explain)?;
    if EDITOR.is_empty() {
        return Err("this build has no editor: install npm, and build jsloop again".into());
    }
    let page = page(file.as_deref().map(read).transpose()?);
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port.unwrap_or(USUAL_PORT))) {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => {
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        }
        bound => bound,
    };
    let cannot_listen =
        |error| format!("cannot listen on port {}: {error}", port.unwrap_or(USUAL_PORT));
    let listener = listener.map_err(cannot_listen)?;
    let site = Site::new(listener.local_addr().map_err(cannot_listen)?.port(), page, EDITOR)?;
    console::print(&site.url());
    if has_display() {
        // The URL has been printed, so nothing is lost if there is no browser.
        let _ = open::that_detached(site.url());
    }
    Err(format!("the playground has stopped: {}", site.serve(listener)))
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

fn read(path: &Path) -> Result<Value, String> {
    let problem =
        |cause: &dyn std::fmt::Display| format!("cannot read {}: {cause}", path.display());
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let kind = if extension == "htm" { "html" } else { &extension };
    if !KINDS.contains(&kind) {
        return Err(problem(&format!("the playground takes only .{}", KINDS.join(", ."))));
    } else if std::fs::metadata(path).map_err(|it| problem(&it))?.len() > LONGEST_CODE as u64 {
        return Err(problem(&"the playground takes no more than 1 MiB"));
    }
    let source = jsloop::Source::from_file(path).map_err(|error| error.to_string())?;
    Ok(json!({ "kind": kind, "code": source.text() }))
}

fn page(first: Option<Value>) -> String {
    let examples: Value =
        examples::runnable().map(|(name, code)| json!({ "name": name, "code": code })).collect();
    let additions = Additions {
        policy: " 'self'; connect-src 'self'",
        style: include_str!("play.css"),
        markup: include_str!("play.html"),
        script: include_str!("play.js"),
    };
    report_document::with(
        &additions,
        &json!({ "first": first, "examples": examples, "kinds": KINDS, "mostFrames": MOST_FRAMES }),
    )
}
