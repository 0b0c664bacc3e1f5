//! The socket for the messages between a script and its child. It lies in a private folder, and only
//! until the child has connected.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::CHANNEL_VARIABLE;

const RETRY_DELAY: Duration = Duration::from_millis(1);

/// It gives `None` if the child has ended without connecting.
type Connect = Box<dyn FnOnce() -> Option<UnixStream> + Send>;

/// One direction. Its first use blocks until there is a connection.
pub(crate) struct Half(Arc<LazyLock<Option<UnixStream>, Connect>>, Shutdown);

fn halves(connect: Connect) -> (Half, Half) {
    let stream = Arc::new(LazyLock::new(connect));
    (Half(stream.clone(), Shutdown::Read), Half(stream, Shutdown::Write))
}

pub(crate) fn await_child(
    command: &mut Command,
    has_ended: Arc<AtomicBool>,
) -> io::Result<(Half, Half)> {
    let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
    let path = folder.path().join("channel");
    let listener = UnixListener::bind(&path)?;
    listener.set_nonblocking(true)?;
    command.env(CHANNEL_VARIABLE, path);
    Ok(halves(Box::new(move || {
        let _folder = folder;
        loop {
            let is_last_try = has_ended.load(Ordering::SeqCst);
            match listener.accept() {
                Ok((stream, _)) => return stream.set_nonblocking(false).ok().map(|()| stream),
                Err(_) if is_last_try => return None,
                Err(_) => std::thread::sleep(RETRY_DELAY),
            }
        }
    })))
}

pub(crate) fn join_parent(path: OsString) -> io::Result<(Half, Half)> {
    let stream = UnixStream::connect(path)?;
    Ok(halves(Box::new(|| Some(stream))))
}

impl Read for Half {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Option::as_ref(&self.0).map_or(Ok(0), |mut stream| stream.read(buffer))
    }
}

impl Write for Half {
    /// What is sent to a child that never listens is lost, as in Node.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Option::as_ref(&self.0).map_or(Ok(bytes.len()), |mut stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Half {
    fn drop(&mut self) {
        Option::as_ref(&self.0).inspect(|stream| drop(stream.shutdown(self.1)));
    }
}
