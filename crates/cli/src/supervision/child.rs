//! The side of the run.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use super::{Entry, JOURNAL, LEASH};
use crate::locking::lock;
use crate::status::Status;
use crate::terminal::notice;

static JOURNAL_FILE: OnceLock<Mutex<File>> = OnceLock::new();

pub struct Leash(File);

impl Leash {
    /// Blocks until the supervisor wants this run to end, or has gone.
    pub fn wait_for_release(&self) -> io::Result<()> {
        self.0.lock_shared()
    }
}

pub fn serve(folder: &Path) -> io::Result<Leash> {
    let (journal, leash) =
        (File::options().append(true).open(folder.join(JOURNAL))?, File::open(folder.join(LEASH))?);
    JOURNAL_FILE.get_or_init(|| Mutex::new(journal));
    Ok(Leash(leash))
}

/// Does nothing unless this run is supervised.
pub fn tell(entry: impl FnOnce() -> Entry) {
    let Some(journal) = JOURNAL_FILE.get() else { return };
    let line = format!("{}\n", entry().to_json());
    // A test whose failure went untold would pass.
    if let Err(error) = lock(journal).write_all(line.as_bytes()) {
        notice(&format!("cannot write to a temporary file: {error}"));
        std::process::exit(Status::Usage.code().into());
    }
}
