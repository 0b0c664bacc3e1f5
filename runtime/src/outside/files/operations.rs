//! What libuv and Node build out of several system calls.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::errors::{code_of, error, in_step};
use super::system;

const COPYFILE_EXCL: u32 = 1;
const COPYFILE_FICLONE_FORCE: u32 = 4;

/// The bits of the flags that have these names.
pub(crate) fn open_flags(names: &[&str]) -> u32 {
    let named = system::OPEN_FLAGS.iter().filter(|(name, _)| names.contains(name));
    named.fold(0, |all, (_, bits)| all | bits)
}

/// <https://docs.libuv.org/en/v1.x/fs.html#c.uv_fs_copyfile>
///
/// Unlike libuv's, this does not touch the target of a copy that is bound to fail.
pub(crate) fn copy(from: &Path, to: &Path, mode: u32) -> io::Result<()> {
    let mut source = fs::File::open(from)?;
    let metadata = source.metadata()?;
    let is_exclusive = mode & COPYFILE_EXCL != 0;
    if is_exclusive && fs::symlink_metadata(to).is_ok() {
        return Err(error("EEXIST"));
    } else if metadata.is_dir() {
        return Err(error("EISDIR"));
    } else if mode & COPYFILE_FICLONE_FORCE != 0 {
        return Err(error("ENOTSUP"));
    }
    let exclusive = if is_exclusive { open_flags(&["O_EXCL"]) } else { 0 };
    let flags = open_flags(&["O_WRONLY", "O_CREAT"]) | exclusive;
    let mut target = system::open(to, flags, system::mode_of(&metadata))?;
    if Handle::from_file(source.try_clone()?)? == Handle::from_file(target.try_clone()?)? {
        return Ok(());
    }
    // The mode goes first, since it fails on another user's file.
    if target.metadata()?.is_file() {
        target.set_permissions(metadata.permissions())?;
    }
    target.set_len(0)?;
    io::copy(&mut source, &mut target).map(drop)
}

/// Makes a folder and those above it. Returns the first that was made.
pub(crate) fn make_folders(
    path: &Path,
    mode: u32,
    note: &dyn Fn(&Path),
) -> io::Result<Option<PathBuf>> {
    let make = || match system::make_folder(path, mode) {
        Ok(()) => Ok(Some(path.to_owned())),
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists && fs::metadata(path)?.is_dir() => {
            Ok(None)
        }
        Err(cause) => Err(cause),
    };
    note(path);
    match (make(), text_before_last_separator(path)) {
        (Err(cause), Some(parent)) if cause.kind() == ErrorKind::NotFound => {
            let first = make_folders(&parent, mode, note)?;
            Ok(first.or(make()?))
        }
        (result, _) => result,
    }
}

/// `Path::parent` would pass over a last `.`, and so over the folder that is missing.
fn text_before_last_separator(path: &Path) -> Option<PathBuf> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let end = bytes.iter().rposition(|&byte| std::path::is_separator(byte.into()))?;
    (end > 0).then(|| system::path_of(&bytes[..end]))
}

pub(crate) fn make_temporary_folder(prefix: &Path, note: &dyn Fn(&Path)) -> io::Result<PathBuf> {
    let mut name = prefix.as_os_str().to_owned();
    name.push(std::iter::repeat_with(fastrand::alphanumeric).take(6).collect::<String>());
    let path = PathBuf::from(name);
    note(&path);
    system::make_folder(&path, 0o700).map(|()| path)
}

/// <https://nodejs.org/docs/latest-v20.x/api/fs.html#fsrmpath-options-callback>
pub(crate) struct Removal<'a> {
    pub(crate) retries: u32,
    pub(crate) retry_delay: Duration,
    pub(crate) note: &'a dyn Fn(&Path),
}

impl Removal<'_> {
    /// A folder is emptied only once `rmdir` has said that it is not empty. That spares `.`, and
    /// the target of a link that is named with a final slash.
    pub(crate) fn remove(&self, path: &Path) -> io::Result<()> {
        (self.note)(path);
        if !fs::symlink_metadata(path).is_ok_and(|it| it.is_dir()) {
            return self.persist("unlink", path, |path| fs::remove_file(path));
        }
        match fs::remove_dir(path) {
            Ok(()) => return Ok(()),
            Err(cause) if ["ENOTEMPTY", "EEXIST", "EPERM"].contains(&code_of(&cause)) => {
                let entries = fs::read_dir(path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
                let mut entries = entries.map_err(|cause| in_step("scandir", path, cause))?;
                entries.sort_by_key(fs::DirEntry::file_name);
                entries.iter().try_for_each(|entry| self.remove(&entry.path()))?;
            }
            Err(_) => {}
        }
        self.persist("rmdir", path, |path| fs::remove_dir(path))
    }

    fn persist(
        &self,
        syscall: &'static str,
        path: &Path,
        remove: fn(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut tries = 0;
        while let Err(cause) = remove(path) {
            match code_of(&cause) {
                "ENOENT" => break,
                "EBUSY" | "EMFILE" | "ENFILE" | "ENOTEMPTY" | "EPERM" if tries < self.retries => {
                    tries += 1;
                    std::thread::sleep(self.retry_delay.saturating_mul(tries));
                }
                _ => return Err(in_step(syscall, path, cause)),
            }
        }
        Ok(())
    }
}
