//! The system's errors under libuv's names.

use std::io::{self, ErrorKind};

use boa_engine::{JsObject, JsValue};

use super::host_api::task_calling;
use crate::host::Scope;
use crate::portable::Portable;
use crate::webidl::{Outcome, ToJs};

const NAMES: [(ErrorKind, &str, &str); 17] = [
    (ErrorKind::AddrInUse, "EADDRINUSE", "address already in use"),
    (ErrorKind::AddrNotAvailable, "EADDRNOTAVAIL", "address not available"),
    (ErrorKind::AlreadyExists, "EEXIST", "file already exists"),
    (ErrorKind::BrokenPipe, "EPIPE", "broken pipe"),
    (ErrorKind::ConnectionRefused, "ECONNREFUSED", "connection refused"),
    (ErrorKind::ConnectionReset, "ECONNRESET", "connection reset by peer"),
    (ErrorKind::DirectoryNotEmpty, "ENOTEMPTY", "directory not empty"),
    (ErrorKind::HostUnreachable, "EHOSTUNREACH", "host is unreachable"),
    (ErrorKind::InvalidInput, "EINVAL", "invalid argument"),
    (ErrorKind::IsADirectory, "EISDIR", "illegal operation on a directory"),
    (ErrorKind::NetworkUnreachable, "ENETUNREACH", "network is unreachable"),
    (ErrorKind::NotADirectory, "ENOTDIR", "not a directory"),
    (ErrorKind::NotConnected, "EBADF", "bad file descriptor"),
    (ErrorKind::NotFound, "ENOENT", "no such file or directory"),
    (ErrorKind::PermissionDenied, "EACCES", "permission denied"),
    (ErrorKind::StorageFull, "ENOSPC", "no space left on device"),
    (ErrorKind::TimedOut, "ETIMEDOUT", "connection timed out"),
];

/// What stands for a descriptor that is not open.
pub(super) const BAD_DESCRIPTOR: ErrorKind = ErrorKind::NotConnected;

/// `{value}` or `{failure}`, as `api.d.ts` has them.
pub(super) fn outcome(result: io::Result<impl ToJs>, scope: &mut Scope) -> Outcome {
    let member = match result {
        Ok(value) => ("value", value.to_js(scope)?),
        Err(error) => {
            let known = NAMES.iter().find(|it| it.0 == error.kind());
            let description = known
                .filter(|_| error.get_ref().is_none())
                .map_or(error.to_string(), |it| it.2.into());
            let members = [
                ("code", known.map_or("EIO", |it| it.1).to_js(scope)?),
                ("description", description.to_js(scope)?),
                ("errno", error.raw_os_error().map_or(JsValue::undefined(), |it| (-it).into())),
            ];
            ("failure", scope.record(members))
        }
    };
    Ok(scope.record([member]))
}

/// Calls back with an operation's [`outcome`].
pub(super) fn answer(callback: JsObject, result: io::Result<Portable>, scope: &mut Scope) {
    task_calling(callback, outcome(result, scope).into_iter().collect())(scope);
}
