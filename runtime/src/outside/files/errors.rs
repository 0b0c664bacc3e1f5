//! The system's errors under libuv's names.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::system;

/// The kind stands in where the system's own number is not known.
const NAMES: &[(&str, &str, Option<ErrorKind>)] = &[
    ("EACCES", "permission denied", Some(ErrorKind::PermissionDenied)),
    ("EADDRINUSE", "address already in use", Some(ErrorKind::AddrInUse)),
    ("EADDRNOTAVAIL", "address not available", Some(ErrorKind::AddrNotAvailable)),
    ("EAGAIN", "resource temporarily unavailable", Some(ErrorKind::WouldBlock)),
    ("EBADF", "bad file descriptor", Some(ErrorKind::StaleNetworkFileHandle)),
    ("EBUSY", "resource busy or locked", Some(ErrorKind::ResourceBusy)),
    ("ECONNABORTED", "software caused connection abort", Some(ErrorKind::ConnectionAborted)),
    ("ECONNREFUSED", "connection refused", Some(ErrorKind::ConnectionRefused)),
    ("ECONNRESET", "connection reset by peer", Some(ErrorKind::ConnectionReset)),
    ("EEXIST", "file already exists", Some(ErrorKind::AlreadyExists)),
    ("EFBIG", "file too large", Some(ErrorKind::FileTooLarge)),
    ("EHOSTUNREACH", "host is unreachable", Some(ErrorKind::HostUnreachable)),
    ("EINVAL", "invalid argument", Some(ErrorKind::InvalidInput)),
    ("EISDIR", "illegal operation on a directory", Some(ErrorKind::IsADirectory)),
    ("ELOOP", "too many symbolic links encountered", None),
    ("EMFILE", "too many open files", None),
    ("ENAMETOOLONG", "name too long", Some(ErrorKind::InvalidFilename)),
    ("ENETUNREACH", "network is unreachable", Some(ErrorKind::NetworkUnreachable)),
    ("ENFILE", "file table overflow", None),
    ("ENOENT", "no such file or directory", Some(ErrorKind::NotFound)),
    ("ENOSPC", "no space left on device", Some(ErrorKind::StorageFull)),
    ("ENOTCONN", "socket is not connected", Some(ErrorKind::NotConnected)),
    ("ENOTDIR", "not a directory", Some(ErrorKind::NotADirectory)),
    ("ENOTEMPTY", "directory not empty", Some(ErrorKind::DirectoryNotEmpty)),
    ("ENOTSUP", "operation not supported on socket", Some(ErrorKind::Unsupported)),
    ("ENXIO", "no such device or address", None),
    ("EPERM", "operation not permitted", None),
    ("EPIPE", "broken pipe", Some(ErrorKind::BrokenPipe)),
    ("EROFS", "read-only file system", Some(ErrorKind::ReadOnlyFilesystem)),
    ("ESPIPE", "invalid seek", Some(ErrorKind::NotSeekable)),
    ("ESRCH", "no such process", None),
    ("ETIMEDOUT", "connection timed out", Some(ErrorKind::TimedOut)),
    ("ETXTBSY", "text file is busy", Some(ErrorKind::ExecutableFileBusy)),
    ("EXDEV", "cross-device link not permitted", Some(ErrorKind::CrossesDevices)),
];

/// The error that has this name.
pub(crate) fn error(code: &str) -> io::Error {
    let kind = NAMES.iter().find(|it| it.0 == code).and_then(|it| it.2);
    system::error_named(code).unwrap_or_else(|| kind.unwrap_or(ErrorKind::Other).into())
}

pub(super) fn code_of(error: &io::Error) -> &'static str {
    let by_kind = || NAMES.iter().find(|it| it.2 == Some(error.kind())).map(|it| it.0);
    system::name_of(error).or_else(by_kind).unwrap_or("EIO")
}

/// The failure of one step of an operation that has many.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
struct StepFailed {
    syscall: &'static str,
    path: PathBuf,
    cause: io::Error,
}

pub(super) fn in_step(syscall: &'static str, path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), StepFailed { syscall, path: path.into(), cause })
}

/// An error as Node describes it.
pub(crate) struct SystemError<'a> {
    pub(crate) code: &'static str,
    pub(crate) description: String,
    pub(crate) errno: Option<i32>,
    /// The system call and the path of the step that failed, if the operation has many.
    pub(crate) step: Option<(&'static str, &'a Path)>,
}

impl<'a> From<&'a io::Error> for SystemError<'a> {
    fn from(error: &'a io::Error) -> Self {
        let step = error.get_ref().and_then(|it| it.downcast_ref::<StepFailed>());
        let error = step.map_or(error, |step| &step.cause);
        let code = code_of(error);
        let known = NAMES.iter().find(|it| it.0 == code && error.get_ref().is_none());
        Self {
            code,
            description: known.map_or(error.to_string(), |it| it.1.into()),
            errno: error.raw_os_error().map(|number| -number),
            step: step.map(|step| (step.syscall, &*step.path)),
        }
    }
}
