//! Runs one page, and takes what it prints.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::finding::Case;
use super::verdict::{Updating, Verdict, judge};
use crate::output_file::OutputFile;
use crate::supervision::{Entry, Supervised};
use crate::terminal::bytes_as_text;

/// Of each stream. The rest is dropped, which ends a page that prints without end.
pub(super) const MOST_OUTPUT: u64 = 64 << 20;

/// What holds for every page.
pub(super) struct Settings {
    pub(super) flags: Vec<OsString>,
    pub(super) timeout: Duration,
    pub(super) updating: Updating,
    pub(super) junit: Option<OutputFile>,
}

pub(super) struct Outcome {
    pub(super) page: PathBuf,
    pub(super) verdict: Verdict,
    pub(super) time: Duration,
}

pub(super) struct Run {
    pub(super) stdout: String,
    pub(super) stderr: String,
    /// `None` if the time ran out.
    pub(super) status: Option<ExitStatus>,
    /// The first line of each.
    pub(super) uncaught: Vec<String>,
    /// Why it has not passed, whatever it has printed.
    pub(super) failure: Option<String>,
}

pub(super) fn run(case: &Case, settings: &Settings) -> Outcome {
    let start = Instant::now();
    let verdict = match &case.page {
        Some(page) => Run::of(page, case.input(), settings)
            .map(|run| judge(&run, &case.expectation, settings.updating))
            .map_err(|error| format!("cannot run it: {error}")),
        None => Err("no page goes with this expected output".into()),
    };
    let verdict =
        verdict.unwrap_or_else(|reason| Verdict::Failed { reason, details: String::new() });
    Outcome { page: case.name().into(), verdict, time: start.elapsed() }
}

impl Run {
    fn of(page: &Path, input: Option<PathBuf>, settings: &Settings) -> io::Result<Self> {
        let mut child = Supervised::start(|command| {
            command.arg("--headless").args(&settings.flags);
            input.iter().for_each(|input| _ = command.arg("--input").arg(input));
            command.arg("--").arg(page);
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        })?;
        let (stdout, stderr) = child.take_streams();
        let (stdout, stderr) = (read_in_background(stdout), read_in_background(stderr));
        let in_time = stderr.recv_timeout(settings.timeout).ok();
        let is_cut_short = in_time.as_ref().is_none_or(|text| text.len() as u64 >= MOST_OUTPUT);
        if is_cut_short {
            child.kill()?;
        }
        let mut run = Self {
            status: Some(child.wait()?).filter(|_| in_time.is_some()),
            stdout: stdout.recv().unwrap_or_default(),
            stderr: in_time.or_else(|| stderr.recv().ok()).unwrap_or_default(),
            uncaught: Vec::new(),
            failure: None,
        };
        for entry in child.take_entries()? {
            match entry {
                Entry::Uncaught(line) => run.uncaught.push(line),
                Entry::Failure(reason) => _ = run.failure.get_or_insert(reason),
                Entry::Read(path, Some(_)) | Entry::Written(path) => {
                    settings
                        .junit
                        .iter()
                        .filter(|it| it.is_at(&path))
                        .for_each(OutputFile::mark_as_input);
                }
                Entry::Read(_, None) | Entry::Unread => {}
            }
        }
        Ok(run)
    }
}

fn read_in_background(stream: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        // What came before a failure is kept, and will not match.
        let _ = stream.map(|it| it.take(MOST_OUTPUT).read_to_end(&mut bytes));
        sender.send(bytes_as_text(&bytes))
    });
    receiver
}
