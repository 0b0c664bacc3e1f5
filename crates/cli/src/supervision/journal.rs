//! What a run tells its supervisor, as a line of JSON each.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Value, from_value, json};

/// When a file was last changed, and its length; `None` if it is missing.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let (file, link) = (fs::metadata(path).ok()?, fs::symlink_metadata(path).ok()?);
    // A link that is pointed elsewhere has changed too.
    Some((file.modified().ok()?.max(link.modified().ok()?), file.len()))
}

#[derive(Clone, Debug)]
pub enum Entry {
    /// A file that is about to be read, as it is now.
    Read(PathBuf, Stamp),
    /// A file that is about to be written.
    Written(PathBuf),
    /// The first line of an uncaught error.
    Uncaught(String),
    /// Why the run has not passed, whatever it has printed.
    Failure(String),
    /// Nobody is reading standard output any more.
    Unread,
}

impl Entry {
    pub(super) fn to_json(&self) -> Value {
        match self {
            // A path need not be Unicode.
            Self::Read(path, stamp) => json!(["read", path.as_os_str(), stamp]),
            Self::Written(path) => json!(["written", path.as_os_str()]),
            Self::Uncaught(text) => json!(["uncaught", text]),
            Self::Failure(text) => json!(["failure", text]),
            Self::Unread => json!(["unread"]),
        }
    }

    pub(super) fn from_json(line: &[u8]) -> Option<Self> {
        let fields: Value = serde_json::from_slice(line).ok()?;
        let path = || from_value::<OsString>(fields[1].clone()).ok().map(PathBuf::from);
        let text = || fields[1].as_str().map(String::from);
        Some(match fields[0].as_str()? {
            "read" => Self::Read(path()?, from_value(fields[2].clone()).ok()?),
            "written" => Self::Written(path()?),
            "uncaught" => Self::Uncaught(text()?),
            "failure" => Self::Failure(text()?),
            "unread" => Self::Unread,
            _ => return None,
        })
    }
}
