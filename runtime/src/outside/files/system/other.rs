//! As `unix.rs`, for Windows. A mode says only whether a file may be written, as it does in Node.

use std::fs::{self, File, FileType, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

pub const OPEN_FLAGS: &[(&str, u32)] = &[
    ("O_RDONLY", 0),
    ("O_WRONLY", 1),
    ("O_RDWR", 2),
    ("O_APPEND", 8),
    ("O_CREAT", 256),
    ("O_TRUNC", 512),
    ("O_EXCL", 1024),
];

pub fn error_named(_: &str) -> Option<io::Error> {
    None
}

pub fn name_of(_: &io::Error) -> Option<&'static str> {
    None
}

pub fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

pub fn open(path: &Path, flags: u32, mode: u32) -> io::Result<File> {
    let has = |name| OPEN_FLAGS.iter().any(|it| it.0 == name && flags & it.1 != 0);
    let is_new = has("O_CREAT") && !path.exists();
    let file = File::options()
        .read(!has("O_WRONLY"))
        .write(has("O_WRONLY") || has("O_RDWR"))
        .append(has("O_APPEND"))
        .create(has("O_CREAT"))
        .truncate(has("O_TRUNC"))
        .create_new(has("O_CREAT") && has("O_EXCL"))
        .open(path)?;
    if is_new && mode & 0o200 == 0 {
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(true);
        file.set_permissions(permissions)?;
    }
    Ok(file)
}

pub fn make_folder(path: &Path, _mode: u32) -> io::Result<()> {
    fs::create_dir(path)
}

pub fn access(path: &Path, mode: u32) -> io::Result<()> {
    let is_refused = fs::metadata(path)?.permissions().readonly() && mode & 2 != 0;
    if is_refused { Err(ErrorKind::PermissionDenied.into()) } else { Ok(()) }
}

pub fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<usize> {
    at_position(file, position, |mut file| file.read(bytes))
}

pub fn write_at(file: &File, bytes: &[u8], position: u64) -> io::Result<()> {
    at_position(file, position, |mut file| file.write_all(bytes))
}

/// The file's own position is left as it was.
fn at_position<T>(
    mut file: &File,
    position: u64,
    work: impl FnOnce(&File) -> io::Result<T>,
) -> io::Result<T> {
    file.lock()?;
    let result = file.stream_position().and_then(|before| {
        let result = file.seek(SeekFrom::Start(position)).and_then(|_| work(file));
        file.seek(SeekFrom::Start(before)).and(result)
    });
    file.unlock().and(result)
}

pub fn duplicate(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    Ok(stream.as_handle().try_clone_to_owned()?.into())
}

pub fn special_kind(_: FileType) -> &'static str {
    "character"
}

pub fn mode_of(metadata: &Metadata) -> u32 {
    let kind = match metadata.file_type() {
        kind if kind.is_symlink() => 0o120_000,
        kind if kind.is_dir() => 0o040_000,
        _ => 0o100_000,
    };
    kind | if metadata.permissions().readonly() { 0o444 } else { 0o666 }
}

pub fn counts_of(metadata: &Metadata) -> [u64; 10] {
    let size = metadata.len();
    [0, mode_of(metadata).into(), 1, 0, 0, 0, 4096, 0, size, size.div_ceil(512)]
}

pub fn time_of_status_change(_: &Metadata) -> Option<i128> {
    None
}
