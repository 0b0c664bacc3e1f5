//! A script's file descriptors, and the system calls that it makes with them or with paths.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::descriptions::{describe, list, name};
use super::errors::error;
use super::kept_input::KeptInput;
use super::operations::{Removal, copy, make_folders, make_temporary_folder};
use super::system;
use super::system_call::SystemCall;
use crate::outside::lock;
use crate::outside::options::FileUse;
use crate::outside::portable::Portable;

/// Those below are the standard streams.
const FIRST_DESCRIPTOR: u32 = 3;
const NAMES_OF_INPUT: [&str; 3] = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];

#[derive(Clone)]
pub(crate) struct OpenFiles {
    table: Arc<Mutex<BTreeMap<u32, Arc<File>>>>,
    /// Stands in for standard input.
    kept_input: Option<KeptInput>,
}

impl OpenFiles {
    pub(crate) fn new(kept_input: Option<KeptInput>) -> Self {
        Self { table: Arc::default(), kept_input }
    }

    fn table(&self) -> MutexGuard<'_, BTreeMap<u32, Arc<File>>> {
        lock(&self.table)
    }

    pub(crate) fn get(&self, descriptor: u32) -> io::Result<Arc<File>> {
        match descriptor {
            0 if let Some(input) = &self.kept_input => input.file(),
            0 => system::duplicate(io::stdin()).map(Arc::new),
            1 => system::duplicate(io::stdout()).map(Arc::new),
            2 => system::duplicate(io::stderr()).map(Arc::new),
            _ => self.table().get(&descriptor).cloned().ok_or_else(|| error("EBADF")),
        }
    }

    fn add(&self, file: File) -> io::Result<Portable> {
        let mut table = self.table();
        let free = (FIRST_DESCRIPTOR..=u32::MAX).find(|it| !table.contains_key(it));
        let descriptor = free.ok_or_else(|| error("EMFILE"))?;
        table.insert(descriptor, Arc::new(file));
        Ok(Portable::Number(descriptor.into()))
    }

    pub(crate) fn perform(&self, call: &SystemCall) -> io::Result<Portable> {
        let (path, file) = (&call.path(0), || self.get(call.integer(0)));
        let note = &|path: &Path| call.note(path, FileUse::Written);
        let nothing = |()| Portable::Undefined;
        let describe = |metadata| describe(&metadata, call.boolean(1));
        match call.name.as_str() {
            _ if !call.is_permitted() => Err(error("EACCES")),
            "open"
                if self.kept_input.is_some()
                    && NAMES_OF_INPUT.iter().any(|it| path == Path::new(it)) =>
            {
                self.add(self.get(0)?.try_clone()?)
            }
            "open" => self.add(system::open(path, call.integer(1), call.integer(2))?),
            "close" => {
                let closed = self.table().remove(&call.integer(0));
                closed.map(drop).map(nothing).ok_or_else(|| error("EBADF"))
            }
            "read" => read(&*file()?, call.integer(1), call.position(2)),
            "write" => write(&*file()?, call.arg(1), call.position(2)),
            "fsync" => file()?.sync_all().map(nothing),
            "fstat" => file()?.metadata().map(describe),
            "stat" => fs::metadata(path).map(describe),
            "lstat" => fs::symlink_metadata(path).map(describe),
            "access" => system::access(path, call.integer(1)).map(nothing),
            "readSource" => fs::read(path).map(Portable::Bytes),
            "realpath" => fs::canonicalize(path).map(name),
            "scandir" => list(path),
            "mkdir" if call.boolean(2) => {
                Ok(make_folders(path, call.integer(1), note)?.map_or(Portable::Undefined, name))
            }
            "mkdir" => system::make_folder(path, call.integer(1)).map(nothing),
            "mkdtemp" => make_temporary_folder(path, note).map(name),
            "rm" => {
                let retry_delay = Duration::from_millis(call.integer(2).into());
                Removal { retries: call.integer(1), retry_delay, note }.remove(path).map(nothing)
            }
            "unlink" => fs::remove_file(path).map(nothing),
            "rmdir" => fs::remove_dir(path).map(nothing),
            "rename" => fs::rename(path, call.path(1)).map(nothing),
            "copyfile" => copy(path, &call.path(1), call.integer(2)).map(nothing),
            _ => Err(error("EINVAL")),
        }
    }
}

/// One read, so that a pipe gives what it has.
fn read(mut file: &File, length: u32, position: Option<u64>) -> io::Result<Portable> {
    let mut bytes = vec![0; length as usize];
    let count = match position {
        Some(position) => system::read_at(file, &mut bytes, position),
        None => file.read(&mut bytes),
    }?;
    bytes.truncate(count);
    Ok(Portable::Bytes(bytes))
}

fn write(mut file: &File, data: &Portable, position: Option<u64>) -> io::Result<Portable> {
    let bytes = if let Portable::Bytes(bytes) = data { &bytes[..] } else { &[] };
    match position {
        // Even so, the file must be open for writing.
        _ if bytes.is_empty() => file.write(bytes).map(drop),
        Some(position) => system::write_at(file, bytes, position),
        None => file.write_all(bytes),
    }?;
    Ok(Portable::Number(bytes.len() as f64))
}
