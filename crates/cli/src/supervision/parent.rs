//! The side of the supervisor.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::{Entry, JOURNAL, LEASH};
use crate::locking::lock;

/// What a run gets to complete its outputs in, before it is killed.
pub const STOPPING_TIME: Duration = Duration::from_secs(10);
const LOOK_INTERVAL: Duration = Duration::from_millis(5);

/// `None` once the process is ending, and may start no more.
static CHILDREN: Mutex<Option<Vec<Weak<Mutex<Process>>>>> = Mutex::new(Some(Vec::new()));

struct Process {
    child: Child,
    /// The locked leash, and the folder that holds it.
    leash: Option<(File, TempDir)>,
}

impl Process {
    /// Lets the run complete its outputs.
    fn stop(&mut self) {
        self.leash.iter().for_each(|(leash, _)| drop(leash.unlock()));
        let deadline = Instant::now() + STOPPING_TIME;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(LOOK_INTERVAL);
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
        self.leash = None;
    }
}

pub fn stop_children() {
    let children = lock(&CHILDREN).take().unwrap_or_default();
    children.iter().filter_map(Weak::upgrade).for_each(|process| lock(&process).stop());
}

/// A run of this command. Dropping it stops the run.
pub struct Supervised {
    process: Arc<Mutex<Process>>,
    journal: BufReader<File>,
    unfinished_line: Vec<u8>,
}

impl Supervised {
    pub fn start(configure: impl FnOnce(&mut Command)) -> io::Result<Self> {
        let mut children = lock(&CHILDREN);
        let children = children.as_mut().ok_or(io::ErrorKind::Interrupted)?;
        let folder = TempDir::with_prefix("jsloop-")?;
        let [journal, leash] =
            [JOURNAL, LEASH].map(|name| File::create_new(folder.path().join(name)));
        let (journal, leash) = (journal?, leash?);
        leash.lock()?;
        let mut command = Command::new(std::env::current_exe()?);
        configure(command.arg("--supervisor").arg(folder.path()));
        let process = Process { child: command.spawn()?, leash: Some((leash, folder)) };
        let process = Arc::new(Mutex::new(process));
        children.retain(|other| other.strong_count() > 0);
        children.push(Arc::downgrade(&process));
        Ok(Self { process, journal: BufReader::new(journal), unfinished_line: Vec::new() })
    }

    pub fn take_streams(&self) -> (Option<ChildStdout>, Option<ChildStderr>) {
        let child = &mut lock(&self.process).child;
        (child.stdout.take(), child.stderr.take())
    }

    pub fn has_ended(&self) -> io::Result<bool> {
        lock(&self.process).child.try_wait().map(|status| status.is_some())
    }

    /// For a run that is about to end.
    pub fn wait(&self) -> io::Result<ExitStatus> {
        lock(&self.process).child.wait()
    }

    pub fn kill(&self) -> io::Result<()> {
        lock(&self.process).child.kill()
    }

    /// Those since the last call.
    pub fn take_entries(&mut self) -> io::Result<Vec<Entry>> {
        let (mut entries, line) = (Vec::new(), &mut self.unfinished_line);
        while self.journal.read_until(b'\n', line)? > 0 && line.ends_with(b"\n") {
            entries.push(Entry::from_json(line).ok_or(io::ErrorKind::InvalidData)?);
            line.clear();
        }
        Ok(entries)
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        lock(&self.process).stop();
    }
}
