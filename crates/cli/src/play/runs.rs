//! Runs what the playground is sent, each time in a process of its own that can reach nothing.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::locking::lock;
use crate::supervision::Supervised;

/// In bytes.
pub(super) const LONGEST_CODE: usize = 1 << 20;
pub(super) const KINDS: [&str; 9] = ["js", "mjs", "cjs", "ts", "mts", "cts", "jsx", "tsx", "html"];

/// An animation would otherwise fill a minute.
pub(super) const MOST_FRAMES: usize = 60;
/// Someone waits for each run, and here a long task is most likely an endless one.
const SCRIPT_TIMEOUT: &str = "--script-timeout=10s";
const TIME_TO_EXPLORE: &str = "5s";
const REPORT: &str = "report.out";
const LOOK_INTERVAL: Duration = Duration::from_millis(1);
/// In bytes, of the end of standard error.
const COMPLAINTS_KEPT: usize = 4096;

#[derive(Default)]
pub(super) struct Runs {
    /// A run ends early when this has moved on.
    requests: AtomicU64,
    /// One process at a time, so that their limits on memory do not add up.
    turn: Mutex<()>,
}

struct Job {
    folder: TempDir,
    arguments: Vec<String>,
}

impl Job {
    fn new(request: &Value) -> io::Result<Self> {
        let invalid = |problem| io::Error::new(io::ErrorKind::InvalidInput, problem);
        let code = request["code"].as_str().filter(|code| code.len() <= LONGEST_CODE);
        let code =
            code.ok_or_else(|| invalid("The playground takes no more than 1 MiB of code."))?;
        let kind = KINDS.into_iter().find(|kind| request["kind"] == *kind);
        let name =
            format!("main.{}", kind.ok_or_else(|| invalid("There is no such kind of file."))?);
        let platform = match request["platform"].as_str() {
            Some("browser") if request["isPreview"] == true => "--frames=1".into(),
            Some("browser") => format!("--frames={MOST_FRAMES}"),
            Some("node") => "--node".into(),
            Some("node10") => "--node=10".into(),
            _ => return Err(invalid("There is no such platform.")),
        };
        let folder = TempDir::with_prefix("jsloop-")?;
        fs::write(folder.path().join(&name), code)?;
        let arguments = ["--headless", "--sealed", SCRIPT_TIMEOUT, &platform, &name];
        Ok(Self { folder, arguments: arguments.map(Into::into).into() })
    }

    /// Node's `process.env` must not show the user's variables.
    fn configure<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let kept =
            ["SYSTEMROOT", "TZ"].into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        command
            .args(&self.arguments)
            .current_dir(&self.folder)
            .env_clear()
            .envs(kept)
            .stdin(Stdio::null())
    }
}

/// The last thing that jsloop itself has said.
fn last_notice(mut stream: impl Read) -> io::Result<String> {
    let mut end = Vec::new();
    while stream.by_ref().take(1 << 16).read_to_end(&mut end)? > 0 {
        end.drain(..end.len().saturating_sub(COMPLAINTS_KEPT));
    }
    let text = String::from_utf8_lossy(&end);
    Ok(text.lines().rev().find_map(|line| line.strip_prefix("jsloop: ")).unwrap_or_default().into())
}

impl Runs {
    fn next_request(&self) -> u64 {
        self.requests.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub(super) fn stop(&self, _: &Value) -> io::Result<Value> {
        self.next_request();
        Ok(Value::Null)
    }

    /// A run that is stopped still gives its report.
    pub(super) fn run(&self, request: &Value) -> io::Result<Value> {
        let (job, own) = (Job::new(request)?, self.next_request());
        let _turn = lock(&self.turn);
        let replay = request["replay"].as_str().map(|token| format!("--replay={token}"));
        let process = Supervised::start(|command| {
            job.configure(command)
                .args(["--report", REPORT])
                .args(replay)
                .stdout(Stdio::null())
                .stderr(Stdio::piped());
        })?;
        let complaints = process.take_streams().1.ok_or(io::ErrorKind::BrokenPipe)?;
        let notice = thread::spawn(|| last_notice(complaints));
        while !process.has_ended()? && self.requests.load(Ordering::Relaxed) == own {
            thread::sleep(LOOK_INTERVAL);
        }
        let status = if process.has_ended()? { process.wait()?.code() } else { None };
        drop(process);
        let notice = notice.join().unwrap_or(Ok(String::new()))?;
        let report = fs::read_to_string(job.folder.path().join(REPORT)).ok();
        Ok(json!({ "status": status, "notice": notice, "report": report }))
    }

    pub(super) fn explore(&self, request: &Value) -> io::Result<Value> {
        let job = Job::new(request)?;
        self.next_request();
        let _turn = lock(&self.turn);
        let mut command = Command::new(env::current_exe()?);
        let output = job
            .configure(command.args(["explore", "--json", "--time", TIME_TO_EXPLORE]))
            .output()?;
        serde_json::from_slice(&output.stdout)
            .or_else(|_| Err(io::Error::other(last_notice(&*output.stderr)?)))
    }
}
