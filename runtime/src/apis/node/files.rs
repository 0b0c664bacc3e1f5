//! The system calls behind `fs`. Each is one operation, and so one turn of the loop, as in libuv.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use boa_engine::JsResult;

use super::outcomes::{answer, outcome};
use super::process::with_node;
use crate::agent::io::start_io;
use crate::agent::steering::permit_effect;
use crate::agent::trace::Name;
use crate::outside::fetch::Access;
use crate::outside::files::errors::error;
use crate::outside::files::operations::{
    Removal, copy, make_folders, make_temporary_folder, open_flags,
};
use crate::outside::files::system;
use crate::outside::options::FileUse;
use crate::outside::portable::Portable;
use crate::realm::portable::portable_of;
use crate::realm::webidl::{Call, Member, method};

/// Those below are the standard streams.
const FIRST_DESCRIPTOR: u32 = 3;

#[derive(Clone, Default)]
pub(crate) struct OpenFiles(Arc<Mutex<BTreeMap<u32, Arc<File>>>>);

pub(crate) const HOST: &[Member] = &[
    method("callSystem", 2, |c| {
        with_node(c, |c, node| {
            let call = SystemCall::from_arguments(c)?;
            c.agent.io.borrow().settle();
            outcome(node.files.perform(&call), c)
        })
    }),
    method("startSystemCall", 3, |c| {
        with_node(c, |c, node| {
            let (call, callback) = (SystemCall::from_arguments(c)?, c.function(2)?);
            let files = node.files.clone();
            start_io(
                c,
                Name::Call(format!("`{}` of a file", call.name)),
                move || files.perform(&call),
                |scope, result| answer(callback, result, scope),
            );
            c.ret(())
        })
    }),
    method("openFlags", 0, |c| {
        let entry = |&(name, bits): &(&str, u32)| {
            Portable::List(vec![name.into(), Portable::Number(bits.into())])
        };
        c.ret(Portable::List(system::OPEN_FLAGS.iter().map(entry).collect()))
    }),
];

/// Script has checked the arguments.
struct SystemCall {
    name: String,
    args: Vec<Portable>,
    access: Arc<Access>,
}

impl SystemCall {
    /// Also says which files it is about to use.
    fn from_arguments(c: &mut Call) -> JsResult<Self> {
        let (name, args) = (c.string(0)?, c.arg(1));
        let args = c.sequence_of(&args)?;
        let args = args.iter().map(|it| portable_of(it, c)).collect::<JsResult<_>>()?;
        let call = Self { name, args, access: c.realm.access.clone() };
        for &(index, usage) in call.paths_used() {
            if usage == FileUse::Written {
                permit_effect(c, &format!("writes to {}", call.path(index).display()))?;
            }
            call.note(&call.path(index), usage);
        }
        Ok(call)
    }

    /// Which arguments are paths, and what is done to each.
    fn paths_used(&self) -> &'static [(usize, FileUse)] {
        use FileUse::{Read, Written};
        let has = |names| self.integer(1) & open_flags(names) != 0;
        match self.name.as_str() {
            "open" if has(&["O_WRONLY", "O_TRUNC"]) => &[(0, Written)],
            "open" if has(&["O_RDWR", "O_CREAT"]) => &[(0, Written), (0, Read)],
            "access" | "lstat" | "open" | "readSource" | "realpath" | "scandir" | "stat" => {
                &[(0, Read)]
            }
            "mkdir" | "mkdtemp" | "rm" | "rmdir" | "unlink" => &[(0, Written)],
            "copyfile" => &[(0, Read), (1, Written)],
            "rename" => &[(0, Written), (1, Written)],
            _ => &[],
        }
    }

    fn note(&self, path: &Path, usage: FileUse) {
        if let Ok(path) = std::path::absolute(path) {
            self.access.note_file(&path, usage);
        }
    }

    fn arg(&self, index: usize) -> &Portable {
        self.args.get(index).unwrap_or(&Portable::Undefined)
    }

    fn path(&self, index: usize) -> PathBuf {
        match self.arg(index) {
            Portable::Bytes(bytes) => system::path_of(bytes),
            other => other.text().into(),
        }
    }

    fn integer(&self, index: usize) -> u32 {
        self.arg(index).number().unwrap_or_default() as u32
    }

    fn boolean(&self, index: usize) -> bool {
        matches!(self.arg(index), Portable::Boolean(true))
    }

    /// `None` stands for the file's own.
    fn position(&self, index: usize) -> Option<u64> {
        self.arg(index).number().filter(|it| *it >= 0.0).map(|it| it as u64)
    }
}

impl OpenFiles {
    fn table(&self) -> MutexGuard<'_, BTreeMap<u32, Arc<File>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&self, descriptor: u32) -> io::Result<Arc<File>> {
        match descriptor {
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

    fn perform(&self, call: &SystemCall) -> io::Result<Portable> {
        let (path, file) = (&call.path(0), || self.get(call.integer(0)));
        let note = &|path: &Path| call.note(path, FileUse::Written);
        let nothing = |()| Portable::Undefined;
        let describe = |metadata| describe(&metadata, call.boolean(1));
        match call.name.as_str() {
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

/// Text, or bytes if it is not UTF-8.
fn name(name: impl AsRef<OsStr>) -> Portable {
    let name = name.as_ref();
    name.to_str().map_or_else(|| Portable::Bytes(name.as_encoded_bytes().into()), Portable::from)
}

fn kind_of(kind: fs::FileType) -> Portable {
    let kinds =
        [(kind.is_file(), "file"), (kind.is_dir(), "directory"), (kind.is_symlink(), "link")];
    kinds.iter().find(|it| it.0).map_or_else(|| system::special_kind(kind), |it| it.1).into()
}

/// The kind, ten counts, and four times in milliseconds. Exact ones are digits, and in nanoseconds.
fn describe(metadata: &Metadata, is_exact: bool) -> Portable {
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
fn list(path: &Path) -> io::Result<Portable> {
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let describe = |entry: &fs::DirEntry| {
        Ok(Portable::List(vec![name(entry.file_name()), kind_of(entry.file_type()?)]))
    };
    entries.iter().map(describe).collect::<io::Result<_>>().map(Portable::List)
}
