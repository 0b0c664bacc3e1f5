//! `--watch`. Each run is a process of its own, so that one which is stuck can be replaced. It lists
//! each file as it is about to read it, and this process looks at those.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

use jsloop::Options;
use tempfile::NamedTempFile;
use url::Url;

use crate::arguments::Arguments;
use crate::run::{Status, on_ctrl_c};
use crate::terminal::notice;

/// The variable that names the list.
const LIST: &str = "JSLOOP_WATCH_LIST";
const INTERVAL: Duration = Duration::from_millis(100);
/// How many intervals a run gets to save its trace, after a Ctrl-C that reached it too.
const PARTING_INTERVALS: usize = 10;

/// When a file was last changed, and its length; `None` if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok()
}

pub fn is_watched() -> bool {
    env::var_os(LIST).is_some()
}

/// Does nothing unless this run is being watched.
pub fn list_loads(options: &mut Options) {
    let Some(list) =
        env::var_os(LIST).and_then(|it| fs::File::options().append(true).open(it).ok())
    else {
        return;
    };
    let listed = Mutex::new(BTreeSet::new());
    options.set_loader(move |resource| {
        let path = Url::parse(resource.url)
            .ok()
            .filter(|it| it.scheme() == "file")?
            .to_file_path()
            .ok()?;
        listed.lock().ok()?.insert(path.clone()).then_some(())?;
        (&list)
            .write_all(
                format!("{}\n", serde_json::to_string(&(&path, stamp(&path))).ok()?).as_bytes(),
            )
            .ok()?;
        None
    });
}

pub fn supervise(arguments: &Arguments) -> Result<Status, String> {
    let page = arguments.subject.local_page().ok_or("--watch needs a local file")?.0;
    arguments.subject.read_page()?;
    let (sender, interrupts) = channel();
    on_ctrl_c(move || _ = sender.send(()))?;
    let named: Vec<_> =
        arguments.subject.input.iter().map(|it| it.0.clone()).chain([page]).collect();
    while let Some(changed) = run_until_change(&named, &interrupts)
        .map_err(|it| format!("cannot watch the page: {it}"))?
    {
        notice(&format!(
            "{} changed; running again",
            changed.file_name().unwrap_or_default().display()
        ));
    }
    Ok(Status::Interrupted)
}

/// Returns the file that changed, or `None` after Ctrl-C.
fn run_until_change(named: &[PathBuf], interrupts: &Receiver<()>) -> io::Result<Option<PathBuf>> {
    let list = NamedTempFile::new()?;
    let mut stamps: BTreeMap<_, _> = named.iter().map(|it| (it.clone(), stamp(it))).collect();
    let flags: Vec<OsString> = env::args_os().skip(1).collect();
    let mut run =
        Run(Command::new(env::current_exe()?).args(flags).env(LIST, list.path()).spawn()?);
    let (mut reader, mut line) = (BufReader::new(list.as_file()), Vec::new());
    let mut has_ended = false;
    while interrupts.recv_timeout(INTERVAL).is_err() {
        if !has_ended && run.0.try_wait()?.is_some() {
            has_ended = true;
            notice("waiting for a change; Ctrl-C ends");
        }
        // A line with no end is still being written.
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let (path, stamp) = serde_json::from_slice(&std::mem::take(&mut line))?;
            stamps.entry(path).or_insert(stamp);
        }
        if let Some((path, _)) = stamps.iter().find(|(path, old)| stamp(path) != **old) {
            // An editor may be in the middle of saving.
            std::thread::sleep(INTERVAL);
            return Ok(Some(path.clone()));
        }
    }
    (0..PARTING_INTERVALS)
        .take_while(|_| matches!(run.0.try_wait(), Ok(None)))
        .for_each(|_| std::thread::sleep(INTERVAL));
    Ok(None)
}

struct Run(Child);

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
