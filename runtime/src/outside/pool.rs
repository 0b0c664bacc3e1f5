//! Threads for operations that block. Tokio starts at the first, and runs no timer and no script.

use std::io;

use tokio::runtime::{Builder, Handle, Runtime};

pub(crate) type Job = Box<dyn FnOnce() + Send>;

pub(crate) struct Pool {
    tokio: Option<Runtime>,
    /// With one, operations run one after another, so that their effects on one another repeat.
    threads: usize,
}

impl Pool {
    pub(crate) fn new(threads: usize) -> Self {
        Self { tokio: None, threads }
    }

    /// Jobs get their threads in the order in which they came.
    pub(crate) fn start(&mut self, job: Job) -> io::Result<()> {
        self.handle().map(|tokio| drop(tokio.spawn_blocking(job)))
    }

    pub(crate) fn handle(&mut self) -> io::Result<Handle> {
        let threads = self.threads;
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
        if let Some(tokio) = self.tokio.as_ref().filter(|_| self.threads == 1) {
            let _ = tokio.block_on(tokio.spawn_blocking(|| ()));
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.tokio.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
