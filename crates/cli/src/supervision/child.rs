//! The side of the run.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock};
use std::thread;

use signal_hook::consts::SIGTERM;

use super::{Entry, JOURNAL, LEASH};
use crate::ending::interrupt;
use crate::lock;
use crate::status::Status;
use crate::terminal::notice;

static JOURNAL_FILE: OnceLock<Mutex<File>> = OnceLock::new();

pub fn serve(folder: &Path) -> io::Result<()> {
    let (journal, leash) =
        (File::options().append(true).open(folder.join(JOURNAL))?, File::open(folder.join(LEASH))?);
    JOURNAL_FILE.get_or_init(|| Mutex::new(journal));
    thread::spawn(move || {
        if leash.lock_shared().is_ok() {
            interrupt(SIGTERM)
        }
    });
    Ok(())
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
