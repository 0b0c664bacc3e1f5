//! Runs one page and judges what it printed.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use similar::TextDiff;

use crate::terminal::as_plain_text;

/// Of each stream. The rest is dropped, which ends a page that prints without end.
const MOST_OUTPUT: u64 = 64 << 20;
const MOST_LINES_SHOWN: usize = 200;

pub(super) struct Outcome {
    pub(super) page: PathBuf,
    pub(super) verdict: Verdict,
    pub(super) time: Duration,
}

pub(super) enum Verdict {
    Passed,
    Updated,
    Failed { reason: String, details: String },
}

impl Verdict {
    pub(super) fn word(&self) -> &'static str {
        match self {
            Self::Passed => "ok",
            Self::Updated => "updated",
            Self::Failed { .. } => "FAIL",
        }
    }
}

pub(super) fn is_page(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["htm", "html", "js", "mjs", "xhtml"].iter().any(|it| extension.eq_ignore_ascii_case(it))
        && path.is_file()
}

pub(super) fn expectation_of(page: &Path) -> PathBuf {
    beside(page, "out")
}

/// The extension may be in upper case.
fn beside(page: &Path, extension: &str) -> PathBuf {
    let [lower, upper] = [extension, &extension.to_uppercase()].map(|it| page.with_extension(it));
    if !lower.exists() && upper.exists() { upper } else { lower }
}

pub(super) fn run(page: &Path, flags: &[OsString], timeout: Duration, updates: bool) -> Outcome {
    let start = Instant::now();
    let verdict = Printed::by(page, flags, timeout)
        .and_then(|printed| judge(&printed, &expectation_of(page), updates));
    let verdict = verdict.unwrap_or_else(|error| Verdict::Failed {
        reason: error.to_string(),
        details: String::new(),
    });
    Outcome { page: page.into(), verdict, time: start.elapsed() }
}

struct Printed {
    stdout: String,
    stderr: String,
    /// `None` if the time ran out.
    status: Option<ExitStatus>,
}

impl Printed {
    fn by(page: &Path, flags: &[OsString], timeout: Duration) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("--headless").args(flags);
        let input = beside(page, "input");
        if input.exists() {
            command.arg("--input").arg(input);
        }
        let mut child = command
            .arg("--")
            .arg(page)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (stdout, stderr) =
            (read_in_background(child.stdout.take()), read_in_background(child.stderr.take()));
        let in_time = stderr.recv_timeout(timeout).ok();
        if in_time.is_none() {
            child.kill()?;
        }
        let status = Some(child.wait()?).filter(|_| in_time.is_some());
        Ok(Self {
            stdout: stdout.recv().unwrap_or_default(),
            stderr: in_time.or_else(|| stderr.recv().ok()).unwrap_or_default(),
            status,
        })
    }
}

fn read_in_background(stream: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        // What came before a failure is kept, and will not match.
        let _ = stream.map(|it| it.take(MOST_OUTPUT).read_to_end(&mut bytes));
        sender.send(String::from_utf8_lossy(&bytes).into_owned())
    });
    receiver
}

/// What an editor or a checkout may have changed does not count.
fn lines(text: &str) -> String {
    as_plain_text(text).lines().flat_map(|line| [line, "\n"]).collect()
}

fn judge(printed: &Printed, expectation: &Path, updates: bool) -> io::Result<Verdict> {
    let about =
        |verb, error| io::Error::other(format!("cannot {verb} {}: {error}", expectation.display()));
    let bytes = expectation
        .exists()
        .then(|| std::fs::read(expectation))
        .transpose()
        .map_err(|it| about("read", it))?;
    let (expected, actual) =
        (bytes.map(|it| lines(&encoding_rs::UTF_8.decode(&it).0)), lines(&printed.stdout));
    let reason = match printed.status {
        None => "it was still running when the time ran out (--timeout raises that)".into(),
        _ if printed.stdout.len() as u64 >= MOST_OUTPUT => {
            format!("it printed more than {} MiB", MOST_OUTPUT >> 20)
        }
        // An uncaught error may be what the page is about.
        Some(status) if !matches!(status.code(), Some(0 | 1)) => format!("it ended with {status}"),
        _ if expected.as_ref() == Some(&actual) => return Ok(Verdict::Passed),
        _ if updates => {
            return std::fs::write(expectation, actual)
                .map(|()| Verdict::Updated)
                .map_err(|it| about("write", it));
        }
        _ => "the output differs".into(),
    };
    let expected = expected.unwrap_or_default();
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&expected, &actual);
    let mut details = beginning(&diff.unified_diff().header("expected", "printed").to_string());
    if !printed.stderr.is_empty() {
        details += &format!("standard error:\n{}", beginning(&printed.stderr));
    }
    Ok(Verdict::Failed { reason, details })
}

fn beginning(text: &str) -> String {
    let shown: String = text.split_inclusive('\n').take(MOST_LINES_SHOWN).collect();
    match text.lines().count().saturating_sub(MOST_LINES_SHOWN) {
        0 => shown,
        more => format!("{shown}… and {more} more lines\n"),
    }
}
