//! The system calls behind `fs`. Each is one operation, and so one turn of the loop, as in libuv.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use boa_engine::JsResult;

use super::errors::{BAD_DESCRIPTOR, answer, outcome};
use super::with_node;
use crate::portable::Portable;
use crate::trace::Name;
use crate::webidl::{Call, Member, method};

/// Those below are the standard streams.
const FIRST_DESCRIPTOR: u32 = 3;

#[derive(Clone, Default)]
pub(super) struct OpenFiles(Arc<Mutex<BTreeMap<u32, Arc<File>>>>);

pub(crate) const MEMBERS: &[Member] = &[
    method("callSystem", 2, |c| {
        with_node(c, |c, node| {
            let (call, args) = call_and_arguments(c)?;
            c.host.loader.borrow().settle();
            outcome(node.files.perform(&call, &args), c)
        })
    }),
    method("startSystemCall", 3, |c| {
        with_node(c, |c, node| {
            let ((call, args), callback, files) =
                (call_and_arguments(c)?, c.function(2)?, node.files.clone());
            c.start_io(
                Name::Call(format!("`{call}` of a file")),
                move || files.perform(&call, &args),
                |scope, result| answer(callback, result, scope),
            );
            c.ret(())
        })
    }),
];

fn call_and_arguments(c: &mut Call) -> JsResult<(String, Vec<Portable>)> {
    let (call, args) = (c.string(0)?, c.arg(1));
    let args = c
        .sequence_of(&args)?
        .iter()
        .map(|it| Portable::from_js(it, c))
        .collect::<JsResult<Vec<_>>>()?;
    let (path, flags) = (args.first().map(Portable::text), args.get(1).map(Portable::text));
    let opens_to_write = call == "open" && flags.is_some_and(|it| it.contains(['w', 'a', '+']));
    if opens_to_write
        || ["copyfile", "mkdir", "mkdtemp", "rename", "rm", "rmdir", "unlink"].contains(&&*call)
    {
        c.permit_effect(&format!("writes to {}", path.unwrap_or_default()))?;
    }
    Ok((call, args))
}

impl OpenFiles {
    fn table(&self) -> MutexGuard<'_, BTreeMap<u32, Arc<File>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn perform(&self, call: &str, args: &[Portable]) -> io::Result<Portable> {
        let arg = |index: usize| args.get(index).unwrap_or(&Portable::Undefined);
        let (path, descriptor) = (arg(0).text(), arg(0).number().map(|it| it as u32));
        let is_recursive = matches!(arg(1), Portable::Boolean(true));
        let file = || {
            descriptor
                .and_then(|it| self.table().get(&it).cloned())
                .ok_or(io::Error::from(BAD_DESCRIPTOR))
        };
        let nothing = |()| Portable::Undefined;
        match call {
            "open" => self.open(&path, &arg(1).text()),
            "close" => {
                file().map(|_| drop(descriptor.map(|it| self.table().remove(&it)))).map(nothing)
            }
            "read" if descriptor == Some(0) => read(io::stdin(), arg(1)),
            "read" => at_position(&*file()?, arg(2), |file| read(file, arg(1))),
            "write" => {
                let bytes = if let Portable::Bytes(bytes) = arg(1) { &bytes[..] } else { &[] };
                at_position(&*file()?, arg(2), |mut file| file.write_all(bytes))
                    .map(|()| Portable::Number(bytes.len() as f64))
            }
            "fstat" => file()?.metadata().map(|it| describe(&it)),
            "stat" | "access" => fs::metadata(path).map(|it| describe(&it)),
            "lstat" => fs::symlink_metadata(path).map(|it| describe(&it)),
            "realpath" => fs::canonicalize(path).map(|it| it.to_string_lossy().as_ref().into()),
            "scandir" => list(&path),
            "mkdir" => fs::DirBuilder::new().recursive(is_recursive).create(path).map(nothing),
            "mkdtemp" => {
                let path = path
                    + &std::iter::repeat_with(fastrand::alphanumeric).take(6).collect::<String>();
                fs::create_dir(&path).map(|()| path.as_str().into())
            }
            "rm" if is_recursive && fs::symlink_metadata(&path)?.is_dir() => {
                fs::remove_dir_all(path).map(nothing)
            }
            "rm" | "unlink" => fs::remove_file(path).map(nothing),
            "rmdir" => fs::remove_dir(path).map(nothing),
            "rename" => fs::rename(path, arg(1).text()).map(nothing),
            "copyfile" => fs::copy(path, arg(1).text()).map(drop).map(nothing),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn open(&self, path: &str, flags: &str) -> io::Result<Portable> {
        let has = |flag| flags.contains(flag);
        let mut options = File::options();
        options.read(has('r') || has('+')).write(has('w') || has('+')).append(has('a'));
        let file = options
            .create(has('w') || has('a'))
            .truncate(has('w'))
            .create_new(has('x'))
            .open(path)?;
        let mut table = self.table();
        let descriptor = (FIRST_DESCRIPTOR..=u32::MAX)
            .find(|it| !table.contains_key(it))
            .ok_or(BAD_DESCRIPTOR)?;
        table.insert(descriptor, Arc::new(file));
        Ok(Portable::Number(descriptor.into()))
    }
}

fn read(source: impl Read, length: &Portable) -> io::Result<Portable> {
    let mut bytes = Vec::new();
    source.take(length.number().unwrap_or_default() as u64).read_to_end(&mut bytes)?;
    Ok(Portable::Bytes(bytes))
}

/// With a position, the file's own is left as it was.
fn at_position<T>(
    mut file: &File,
    position: &Portable,
    work: impl FnOnce(&File) -> io::Result<T>,
) -> io::Result<T> {
    let Some(position) = position.number().filter(|it| *it >= 0.0) else { return work(file) };
    let before = file.stream_position()?;
    file.seek(SeekFrom::Start(position as u64))?;
    let result = work(file);
    file.seek(SeekFrom::Start(before)).and(result)
}

fn kind_of(kind: fs::FileType) -> Portable {
    let kinds =
        [(kind.is_file(), "file"), (kind.is_dir(), "directory"), (kind.is_symlink(), "link")];
    kinds.iter().find(|it| it.0).map_or("other", |it| it.1).into()
}

/// The kind, the size, and the times of access, change and creation.
fn describe(metadata: &Metadata) -> Portable {
    let in_ms = |time: io::Result<SystemTime>| {
        let since = time.ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
        Portable::Number(since.unwrap_or_default().as_secs_f64() * 1000.0)
    };
    let times = [metadata.accessed(), metadata.modified(), metadata.created()].map(in_ms);
    Portable::List(
        [kind_of(metadata.file_type()), Portable::Number(metadata.len() as f64)]
            .into_iter()
            .chain(times)
            .collect(),
    )
}

/// Each entry's name and kind, in order of name.
fn list(path: &str) -> io::Result<Portable> {
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let describe = |it: &fs::DirEntry| {
        Ok(Portable::List(vec![
            it.file_name().to_string_lossy().as_ref().into(),
            kind_of(it.file_type()?),
        ]))
    };
    entries.iter().map(describe).collect::<io::Result<_>>().map(Portable::List)
}
