//! `--watch`. Each run is a process of its own, so that one which is stuck can be replaced. It tells
//! of each file as it is about to read it, and this process looks at those.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io, thread};

use crate::arguments::Arguments;
use crate::status::Status;
use crate::supervision::{Entry, Stamp, Supervised, stamp};
use crate::terminal::notice;

const INTERVAL: Duration = Duration::from_millis(100);

pub fn supervise(arguments: &Arguments) -> Result<Status, String> {
    arguments.subject.local_page().ok_or("--watch needs a local file")?;
    arguments.subject.read_page()?;
    let named = arguments.subject.named_files();
    loop {
        match run_until_change(&named).map_err(|it| format!("cannot watch the page: {it}"))? {
            Outcome::Changed(path) => {
                let name = path.file_name().unwrap_or_default().display();
                notice(&format!("{name} changed; running again"));
            }
            Outcome::Unread(status) => return Ok(status),
        }
    }
}

enum Outcome {
    Changed(PathBuf),
    /// With the status of the run that found standard output closed.
    Unread(Status),
}

#[derive(Default)]
struct Files {
    stamps: BTreeMap<PathBuf, Stamp>,
    /// What the run itself changes is no reason to run again.
    own: BTreeSet<PathBuf>,
}

impl Files {
    fn note_write(&mut self, path: &Path) {
        self.own.extend(path.ancestors().map(Path::to_path_buf));
    }

    fn changed(&self) -> Vec<PathBuf> {
        let changed = self.stamps.iter().filter(|(path, old)| stamp(path) != **old);
        changed.map(|(path, _)| path.clone()).collect()
    }

    /// Once the run is over, any further change is the user's.
    fn accept_own_changes(&mut self) {
        for path in std::mem::take(&mut self.own) {
            self.stamps.entry(path.clone()).and_modify(|old| *old = stamp(&path));
        }
    }
}

fn run_until_change(named: &[PathBuf]) -> io::Result<Outcome> {
    let mut files = Files::default();
    files.stamps.extend(named.iter().map(|path| (path.clone(), stamp(path))));
    let mut run = Supervised::start(|command| _ = command.args(env::args_os().skip(1)))?;
    let mut is_waiting = false;
    loop {
        thread::sleep(INTERVAL);
        // The journal is read last, so that it tells of any write that these have seen.
        let (has_ended, mut changed) = (run.has_ended()?, files.changed());
        for entry in run.take_entries()? {
            match entry {
                Entry::Read(path, stamp) => _ = files.stamps.entry(path).or_insert(stamp),
                Entry::Written(path) => files.note_write(&path),
                Entry::Unread => {
                    let code = run.wait()?.code();
                    return Ok(Outcome::Unread(
                        code.map_or(Status::Stopped, |it| Status::Chosen(it as u8)),
                    ));
                }
                Entry::Uncaught(_) | Entry::Failure(_) => {}
            }
        }
        changed.retain(|path| !files.own.contains(path));
        if let Some(path) = changed.pop() {
            // An editor may be in the middle of saving.
            thread::sleep(INTERVAL);
            return Ok(Outcome::Changed(path));
        }
        if has_ended && !std::mem::replace(&mut is_waiting, true) {
            files.accept_own_changes();
            notice("waiting for a change; Ctrl-C ends");
        }
    }
}
