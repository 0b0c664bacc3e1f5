//! What a script is told of files and of their names.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use super::system;
use crate::outside::portable::Portable;

/// Text, or bytes if it is not UTF-8.
pub(super) fn name(name: impl AsRef<OsStr>) -> Portable {
    let name = name.as_ref();
    name.to_str().map_or_else(|| Portable::Bytes(name.as_encoded_bytes().into()), Portable::from)
}

fn kind_of(kind: fs::FileType) -> Portable {
    let kinds =
        [(kind.is_file(), "file"), (kind.is_dir(), "directory"), (kind.is_symlink(), "link")];
    kinds.iter().find(|it| it.0).map_or_else(|| system::special_kind(kind), |it| it.1).into()
}

/// The kind, ten counts, and four times in milliseconds. Exact ones are digits, and in nanoseconds.
pub(super) fn describe(metadata: &Metadata, is_exact: bool) -> Portable {
    let [accessed, modified, created] =
        [metadata.accessed(), metadata.modified(), metadata.created()].map(nanoseconds);
    let changed = system::time_of_status_change(metadata).unwrap_or(modified);
    let portable = |exact: i128, near: f64| match is_exact {
        true => exact.to_string().as_str().into(),
        false => Portable::Number(near),
    };
    let counts = system::counts_of(metadata).map(|count| portable(count.into(), count as f64));
    let times = [accessed, modified, changed, created].map(|time| {
        let (seconds, rest) = (time.div_euclid(1_000_000_000), time.rem_euclid(1_000_000_000));
        portable(time, seconds as f64 * 1e3 + rest as f64 / 1e6)
    });
    Portable::List([kind_of(metadata.file_type())].into_iter().chain(counts).chain(times).collect())
}

fn nanoseconds(time: io::Result<SystemTime>) -> i128 {
    match time.unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}

/// Each entry's name and kind, in order of name.
pub(super) fn list(path: &Path) -> io::Result<Portable> {
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let describe = |entry: &fs::DirEntry| {
        Ok(Portable::List(vec![name(entry.file_name()), kind_of(entry.file_type()?)]))
    };
    entries.iter().map(describe).collect::<io::Result<_>>().map(Portable::List)
}
