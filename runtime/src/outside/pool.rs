//! Threads for operations that block. Tokio starts at the first, and runs no timer and no script.

use std::io;

use tokio::runtime::{Builder, Handle, Runtime};

const MOST_OPERATIONS_AT_ONCE: usize = 32;

pub(crate) struct Pool {
    tokio: Option<Runtime>,
    /// Operations run one after another, so that their effects on one another repeat.
    is_sequential: bool,
}

impl Pool {
    pub(crate) fn new(is_sequential: bool) -> Self {
        Self { tokio: None, is_sequential }
    }

    pub(crate) fn handle(&mut self) -> io::Result<Handle> {
        let threads = if self.is_sequential { 1 } else { MOST_OPERATIONS_AT_ONCE };
        let build = || {
            Builder::new_multi_thread()
                .worker_threads(1)
                .max_blocking_threads(threads)
                .enable_io()
                .build()
        };
        let tokio = self.tokio.take().map_or_else(build, Ok)?;
        Ok(self.tokio.insert(tokio).handle().clone())
    }

    /// Blocks until the operations that have begun have had their effects, if that is to repeat.
    pub(crate) fn settle(&self) {
        if let Some(tokio) = self.tokio.as_ref().filter(|_| self.is_sequential) {
            let _ = tokio.block_on(tokio.spawn_blocking(|| ()));
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.tokio.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
