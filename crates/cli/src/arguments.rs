//! The command line.

use jsloop_automation::Seed;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use clap::{Args, Parser, ValueEnum};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jsloop::explore::RunSchedule;
use jsloop::{Actions, Clock, Options, Platform, Source, Viewport};

use crate::examples;
use crate::shuffling::Shuffling;
use crate::token::Token;

/// Runs a page's scripts in a browser's event loop, prints its console and paints its animation.
#[derive(Clone, Debug, Parser)]
#[command(name = "jsloop", version, override_usage = USAGE, after_help = AFTER_HELP)]
pub struct Arguments {
    #[command(flatten)]
    pub subject: Subject,

    /// Open no window
    #[arg(long)]
    pub headless: bool,

    /// Run again when the page, or a file that it loaded, changes
    #[arg(long)]
    pub watch: bool,

    /// Whether waits take real time [default: real with a window, virtual without]
    #[arg(long, value_enum)]
    clock: Option<ClockName>,

    #[command(flatten)]
    shuffling: Shuffling,

    /// Save the frames as an animated picture
    #[arg(long, value_name = "F.gif", value_parser = output_path)]
    pub record: Option<PathBuf>,

    /// At the end, save a picture of the page
    #[arg(long, value_name = "F.png", value_parser = output_path)]
    pub screenshot: Option<PathBuf>,

    /// At the end, save totals for the run
    #[arg(long, value_name = "F.json", value_parser = output_path)]
    pub stats: Option<PathBuf>,

    /// Print the console as a timeline, with the cause of each line
    #[arg(long, help_heading = WHY)]
    pub explain: bool,

    /// Save a trace that Perfetto opens
    #[arg(long, value_name = "F.json", value_parser = output_path, help_heading = WHY)]
    pub trace: Option<PathBuf>,

    /// Save a page that replays the run step by step
    #[arg(long, value_name = "F.html", value_parser = output_path, help_heading = WHY)]
    pub report: Option<PathBuf>,

    /// Open the live panel beside the page, as F12 does
    #[arg(long, value_name = "STATE", num_args = 0..=1, require_equals = true, default_missing_value = "running", conflicts_with = "headless", help_heading = WHY)]
    pub inspect: Option<Start>,

    /// Run one schedule that `jsloop explore` found
    #[arg(long, value_name = "TOKEN", conflicts_with_all = ["clock", "shuffle"], help_heading = WHY)]
    pub replay: Option<Token>,

    /// The folder through which this run answers to `jsloop test` or `--watch`
    #[arg(long, hide = true)]
    pub supervisor: Option<PathBuf>,

    #[arg(skip)]
    pub schedule: Option<Arc<RunSchedule>>,

    #[arg(skip)]
    pub seed_of_order: Option<u64>,
}

/// What `jsloop explore` takes too.
#[derive(Clone, Debug, Args)]
pub struct Subject {
    /// An HTML file, which may carry ?query or #hash; a script in JavaScript, TypeScript or JSX; an http(s) URL; or - for standard input
    pub page: PathBuf,

    /// For a Node script's process.argv
    #[arg(requires = "node")]
    args: Vec<String>,

    #[command(flatten)]
    pub setting: Setting,

    /// What the user does once the page has loaded, one action a line
    #[arg(long, value_name = "FILE", value_parser = actions)]
    pub input: Option<(PathBuf, Actions)>,

    /// At the end, print the page's markup
    #[arg(long)]
    pub dump_dom: bool,

    /// At the end, print this expression's value
    #[arg(long, value_name = "JS", allow_hyphen_values = true)]
    pub eval: Option<String>,
}

/// The flags that `jsloop test` takes too.
#[derive(Clone, Debug, Args)]
pub struct Setting {
    /// Run a script in Node's loop: Node 20's, or with =10 that of Node 10 and older
    #[arg(long, value_name = "VERSION", num_args = 0..=1, require_equals = true, default_missing_value = "20")]
    pub node: Option<NodeVersion>,

    /// End at this page time, such as 2s or 150ms [default: 60s without a window]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub until: Option<Duration>,

    /// End after N frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,

    /// Frames a second [default: the monitor's, or 60]
    #[arg(long, value_name = "HZ", value_parser = rate)]
    pub refresh_rate: Option<f64>,

    /// The viewport in CSS pixels
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = size)]
    pub size: (u32, u32),

    /// Seed Math.random and crypto [default: 0 for Math.random on the virtual clock]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// The date at the start, in UTC unless it has an offset [default: 2025-01-01 on the virtual clock]
    #[arg(long, value_name = "ISO", value_parser = date)]
    date: Option<SystemTime>,

    /// The folder whose files the page's scripts may read [default: the page's]
    #[arg(long, value_name = "DIR", value_parser = folder)]
    root: Option<PathBuf>,

    /// The real time that one task with its microtasks may take; 0 for no limit
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = duration)]
    pub script_timeout: Duration,

    /// The memory that the process may take, in MiB; 0 for no limit
    #[arg(long, value_name = "MIB", default_value = "2048")]
    pub memory_limit: usize,

    /// Refuse all use of the network
    #[arg(long)]
    offline: bool,

    /// For the playground: no network, and no files but those of the examples
    #[arg(long, hide = true)]
    sealed: bool,
}

const WHY: &str = "Seeing why";

const USAGE: &str = "jsloop [OPTIONS] PAGE
       jsloop explore [OPTIONS] PAGE
       jsloop test [OPTIONS] PATH...
       jsloop play [OPTIONS] [FILE]
       jsloop serve [OPTIONS]
       jsloop completions SHELL";

const AFTER_HELP: &str = "\
Examples:
  jsloop page.html
  jsloop --headless --until 2s --screenshot page.png page.html
  jsloop --headless --explain page.html
  jsloop --watch page.html
  jsloop --node --explain script.js
  jsloop explore page.html
  jsloop test tests/
  jsloop play
  jsloop --headless --shuffle random page.html
  echo 'setTimeout(() => console.log(2)); console.log(1)' | jsloop -

Exit status: 0 the run ended, 1 an error went uncaught or a test failed, 2 wrong usage, 3 the page was stopped, 4 explore found a race.";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ClockName {
    Real,
    Virtual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Start {
    Running,
    Paused,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum NodeVersion {
    #[value(name = "20")]
    Twenty,
    #[value(name = "10")]
    Ten,
}

/// Puts a complaint on one line. Exits after printing help or the version.
pub fn explain(error: clap::Error) -> String {
    if !error.use_stderr() {
        error.exit();
    }
    let text = error.to_string();
    let lines =
        text.lines().take_while(|it| !it.starts_with("Usage:") && !it.starts_with("For more"));
    let words: Vec<_> = lines.map(str::trim).filter(|line| !line.is_empty()).collect();
    format!("{} (see --help)", words.join(" ").trim_start_matches("error: ").replace(" tip:", ";"))
}

impl Arguments {
    pub fn options(&self, default_clock: Clock) -> Options {
        let mut options = self.subject.options(match self.clock {
            Some(ClockName::Real) => Clock::Real,
            Some(ClockName::Virtual) => Clock::Virtual,
            None if self.replay.is_some() => Clock::Virtual,
            None => default_clock,
        });
        // A recording that is cut short learns its length from these.
        options.stats = self.stats.is_some() || self.record.is_some();
        options.schedule = self.schedule.clone();
        options.shuffle = self.seed_of_order;
        options.patience =
            self.replay.as_ref().and_then(|it| it.patience).unwrap_or(options.patience);
        options
    }

    pub fn check(&self) -> Result<(), String> {
        self.subject.check(&[
            ("--record", self.record.is_some()),
            ("--screenshot", self.screenshot.is_some()),
        ])
    }

    /// A replay has its own order, and the playground's runs are not the user's to set by a variable.
    pub fn draw_seed(&mut self) -> Result<(), String> {
        if self.replay.is_none() && !self.subject.setting.sealed {
            self.seed_of_order = self.shuffling.seed()?.map(Seed::draw);
        }
        Ok(())
    }

    pub fn prepare_replay(&mut self, source: &Source) -> Result<(), String> {
        if let Some(token) = &self.replay {
            token.verify(source, &self.subject.options(Clock::Virtual))?;
            self.schedule = Some(token.replay());
        }
        Ok(())
    }
}

impl Subject {
    pub fn options(&self, clock: Clock) -> Options {
        let (mut options, setting) = (Options::default(), &self.setting);
        options.clock = clock;
        options.platform = match setting.node {
            None => Platform::Browser,
            Some(NodeVersion::Twenty) => Platform::Node,
            Some(NodeVersion::Ten) => Platform::Node10,
        };
        options.arguments = self.args.clone();
        options.until = setting.until;
        options.frames = setting.frames;
        options.refresh_rate = setting.refresh_rate.unwrap_or(options.refresh_rate);
        options.viewport = Viewport { width: setting.size.0, height: setting.size.1, scale: 1.0 };
        options.seed = setting.seed;
        options.date = setting.date;
        options.root = setting.root.clone();
        options.offline = setting.offline;
        options.is_sealed = setting.sealed;
        options.is_command = true;
        if setting.sealed && setting.node.is_none() {
            options.set_loader(|resource| {
                examples::support_file(resource.url).map(|text| Ok(text.into()))
            });
        }
        options.actions = self.input.clone().unwrap_or_default().1;
        options
    }

    /// Refuses what only a page has, rather than pass over it. Takes other such flags, each with
    /// whether it was given.
    pub fn check(&self, others: &[(&str, bool)]) -> Result<(), String> {
        let own = [
            ("--input", self.input.is_some()),
            ("--dump-dom", self.dump_dom),
            ("--frames", self.setting.frames.is_some()),
        ];
        match own.iter().chain(others).find(|it| it.1 && self.setting.node.is_some()) {
            Some((flag, _)) => Err(format!("{flag} needs a page, and --node has none")),
            None => Ok(()),
        }
    }

    /// The file, and the `?query` or `#hash` after its name.
    pub fn local_page(&self) -> Option<(PathBuf, String)> {
        let name = self.page.to_string_lossy();
        let scheme = name.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        if name == "-" || matches!(scheme.as_deref(), Some("http" | "https")) {
            return None;
        }
        // A file's own name may hold ? or #, so the longest name that exists wins.
        let mut marks = name.rmatch_indices(['?', '#']).map(|(index, _)| name.split_at(index));
        Some(match marks.find(|(path, _)| Path::new(path).exists()) {
            Some((path, suffix)) if !self.page.exists() => (path.into(), suffix.into()),
            _ => (self.page.clone(), String::new()),
        })
    }

    /// The page and its input, as absolute paths.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let input = self.input.as_ref().map(|(path, _)| path.clone());
        let named = self.local_page().map(|(path, _)| path).into_iter().chain(input);
        named.map(|path| std::path::absolute(&path).unwrap_or(path)).collect()
    }

    pub fn read_page(&self) -> Result<Source, String> {
        let name = self.page.to_string_lossy();
        let login =
            name.rsplit_once('@').filter(|(login, _)| login.contains(':') && !login.contains('/'));
        if let Some((_, rest)) = login.filter(|_| !self.page.exists()) {
            return Err(format!("cannot read …@{rest}: a URL begins with http:// or https://"));
        }
        match self.local_page() {
            Some((path, suffix)) => Source::from_file(&path).map(|it| it.with_suffix(&suffix)),
            None if name == "-" => Source::from_reader("stdin", std::io::stdin()),
            None if self.setting.offline => {
                let name = Source::printable_name(&name);
                return Err(format!("cannot read {name}: --offline forbids using the network"));
            }
            None => Source::from_url(&name),
        }
        .map_err(|error| error.to_string())
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text)
        .map_err(|_| "give a time with its unit, such as 2s or 150ms".into())
}

fn rate(text: &str) -> Result<f64, String> {
    let rate = text.parse().ok().filter(|rate| (1.0..=1000.0).contains(rate));
    rate.ok_or_else(|| "give a number from 1 to 1000".into())
}

pub fn size(text: &str) -> Result<(u32, u32), String> {
    let side =
        |text: &str| text.parse().ok().filter(|it| (1..=Viewport::LARGEST_SIDE).contains(it));
    let size =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| {
        format!("give a size such as 800x600, each side from 1 to {}", Viewport::LARGEST_SIDE)
    })
}

fn date(text: &str) -> Result<SystemTime, String> {
    let in_utc = |_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?);
    let time = text.parse::<Timestamp>().or_else(in_utc);
    time.map(Into::into)
        .map_err(|_| "give a date such as 2025-03-14 or 2025-03-14T09:30:00Z".into())
}

fn actions(path: &str) -> Result<(PathBuf, Actions), String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
    Actions::parse_in(&bytes, Path::new(path).parent().unwrap_or(Path::new("")))
        .map(|it| (path.into(), it))
        .map_err(|error| error.to_string())
}

fn folder(text: &str) -> Result<PathBuf, String> {
    Some(PathBuf::from(text))
        .filter(|it| it.is_dir())
        .ok_or_else(|| "there is no such folder".into())
}

/// Catches the usual slips now, not after the run.
pub fn output_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match path.parent().filter(|parent| !parent.as_os_str().is_empty()) {
        Some(parent) if !parent.is_dir() => Err(format!("there is no folder {}", parent.display())),
        _ if path.is_dir() => Err("that is a folder".into()),
        _ => Ok(path),
    }
}
