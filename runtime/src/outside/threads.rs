//! The threads that a page can cause to be started, besides those of the [pool](super::pool) and of
//! the network. The system may refuse one, and that must not end the page.

use std::io;
use std::thread::Builder;

pub(crate) fn start_for_worker(
    stack_size: usize,
    body: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    Builder::new().name("worker".into()).stack_size(stack_size).spawn(body).map(drop)
}

/// For requests that the loop does not wait for.
pub(crate) fn start_for_fetching(body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Builder::new().spawn(body).map(drop)
}

/// For a pipe or a child process, which can only be waited for by blocking.
pub(crate) fn start_for_blocking(body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Builder::new().name("pipe".into()).spawn(body).map(drop)
}
