//! libuv's pool, which all the threads of a Node process share.
//!
//! <https://docs.libuv.org/en/v1.x/threadpool.html>

use std::io;
use std::time::Duration;

use super::pool::{Job, Pool};

const USUAL_SIZE: usize = 4;
const LARGEST_SIZE: usize = 1024;

pub(crate) struct ThreadPool {
    /// The value of `UV_THREADPOOL_SIZE`, which counts as it is at the pool's first use.
    pub(crate) setting: Option<String>,
    /// On the virtual clock, the time of the run from which each thread is free.
    free_from: Vec<Duration>,
    real: Option<Pool>,
}

/// libuv reads it with `atoi`, into an unsigned number.
fn size_from(setting: &str) -> usize {
    let text = setting.trim_start();
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = digits.split(|it: char| !it.is_ascii_digit()).next().unwrap_or_default();
    match digits.trim_start_matches('0') {
        "" => 1,
        _ if text.starts_with('-') => LARGEST_SIZE,
        digits => digits.parse().map_or(LARGEST_SIZE, |size| LARGEST_SIZE.min(size)),
    }
}

impl ThreadPool {
    pub(crate) fn new() -> Self {
        Self {
            setting: std::env::var("UV_THREADPOOL_SIZE").ok(),
            free_from: Vec::new(),
            real: None,
        }
    }

    /// From the first call on, it stays as it is.
    pub(crate) fn size(&mut self) -> usize {
        if self.free_from.is_empty() {
            let size = self.setting.as_deref().map_or(USUAL_SIZE, size_from);
            self.free_from.resize(size, Duration::ZERO);
        }
        self.free_from.len()
    }

    /// The time from which the next thread is free. The caller moves it on to the end of its job.
    pub(crate) fn next_free(&mut self) -> &mut Duration {
        self.size();
        self.free_from.iter_mut().min().expect("the pool has a thread")
    }

    pub(crate) fn start(&mut self, job: Job) -> io::Result<()> {
        let size = self.size();
        self.real.get_or_insert_with(|| Pool::new(size)).start(job)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_setting_is_read_as_libuv_reads_it() {
        let sizes = ["2", " 8 threads", "0", "many", "", "-1", "5000", "99999999999999999999999"];
        assert_eq!(sizes.map(super::size_from), [2, 8, 1, 1, 1, 1024, 1024, 1024]);
    }
}
