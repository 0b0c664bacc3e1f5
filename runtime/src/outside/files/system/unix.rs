//! What `fs` needs of Unix and `std` does not offer everywhere.

use std::ffi::OsString;
use std::fs::{DirBuilder, File, FileType, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, FileExt, FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, Mode, OFlags};
use rustix::io::Errno;

pub const OPEN_FLAGS: &[(&str, u32)] = &[
    ("O_RDONLY", OFlags::RDONLY.bits()),
    ("O_WRONLY", OFlags::WRONLY.bits()),
    ("O_RDWR", OFlags::RDWR.bits()),
    ("O_CREAT", OFlags::CREATE.bits()),
    ("O_EXCL", OFlags::EXCL.bits()),
    ("O_NOCTTY", OFlags::NOCTTY.bits()),
    ("O_TRUNC", OFlags::TRUNC.bits()),
    ("O_APPEND", OFlags::APPEND.bits()),
    ("O_DIRECTORY", OFlags::DIRECTORY.bits()),
    ("O_NOFOLLOW", OFlags::NOFOLLOW.bits()),
    ("O_SYNC", OFlags::SYNC.bits()),
    ("O_NONBLOCK", OFlags::NONBLOCK.bits()),
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    ("O_DSYNC", OFlags::DSYNC.bits()),
    #[cfg(target_os = "linux")]
    ("O_DIRECT", OFlags::DIRECT.bits()),
    #[cfg(target_os = "linux")]
    ("O_NOATIME", OFlags::NOATIME.bits()),
];

const ERRORS: &[(&str, Errno)] = &[
    ("EADDRINUSE", Errno::ADDRINUSE),
    ("EBADF", Errno::BADF),
    ("ECONNREFUSED", Errno::CONNREFUSED),
    ("ECONNRESET", Errno::CONNRESET),
    ("EEXIST", Errno::EXIST),
    ("EISDIR", Errno::ISDIR),
    ("ELOOP", Errno::LOOP),
    ("EMFILE", Errno::MFILE),
    ("ENFILE", Errno::NFILE),
    ("ENOTDIR", Errno::NOTDIR),
    ("ENOTSUP", Errno::NOTSUP),
    ("ENXIO", Errno::NXIO),
    ("EPERM", Errno::PERM),
    ("EPIPE", Errno::PIPE),
    ("ESRCH", Errno::SRCH),
];

pub fn error_named(code: &str) -> Option<io::Error> {
    ERRORS.iter().find(|it| it.0 == code).map(|it| it.1.into())
}

pub fn name_of(error: &io::Error) -> Option<&'static str> {
    ERRORS.iter().find(|it| Some(it.1) == Errno::from_io_error(error)).map(|it| it.0)
}

pub fn path_of(bytes: &[u8]) -> PathBuf {
    OsString::from_vec(bytes.into()).into()
}

pub fn open(path: &Path, flags: u32, mode: u32) -> io::Result<File> {
    let flags = OFlags::from_bits_retain(flags) | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::from_bits_truncate(mode as _))?.into())
}

pub fn make_folder(path: &Path, mode: u32) -> io::Result<()> {
    DirBuilder::new().mode(mode).create(path)
}

pub fn access(path: &Path, mode: u32) -> io::Result<()> {
    Ok(rustix::fs::access(path, Access::from_bits_truncate(mode as _))?)
}

pub fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<usize> {
    file.read_at(bytes, position)
}

pub fn write_at(file: &File, bytes: &[u8], position: u64) -> io::Result<()> {
    file.write_all_at(bytes, position)
}

pub fn duplicate(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

pub fn special_kind(kind: FileType) -> &'static str {
    let kinds =
        [(kind.is_fifo(), "fifo"), (kind.is_socket(), "socket"), (kind.is_block_device(), "block")];
    kinds.iter().find(|it| it.0).map_or("character", |it| it.1)
}

pub fn mode_of(metadata: &Metadata) -> u32 {
    metadata.mode()
}

/// The first ten fields of Node's `Stats`.
pub fn counts_of(it: &Metadata) -> [u64; 10] {
    let [mode, uid, gid] = [it.mode(), it.uid(), it.gid()].map(u64::from);
    [
        it.dev(),
        mode,
        it.nlink(),
        uid,
        gid,
        it.rdev(),
        it.blksize(),
        it.ino(),
        it.size(),
        it.blocks(),
    ]
}

/// In nanoseconds since 1970.
pub fn time_of_status_change(metadata: &Metadata) -> Option<i128> {
    Some(i128::from(metadata.ctime()) * 1_000_000_000 + i128::from(metadata.ctime_nsec()))
}
