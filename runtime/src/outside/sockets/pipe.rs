//! Standard input, or a pipe to a child process. A thread blocks on each direction.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::time::{Duration, Instant};

use super::socket::{READ_SIZE, Ready};
use crate::outside::files::errors::error;
use crate::outside::remote::Remote;
use crate::outside::threads::start_for_blocking;

const READS_AHEAD: usize = 4;
/// A write that the system takes within this time counts as done at once.
const PROMPT_WRITE: Duration = Duration::from_millis(50);
/// Input that comes within this time counts as there already, so that runs repeat.
const PROMPT_INPUT: Duration = Duration::from_millis(250);
/// Nothing is heard of a child sooner than this. Node takes about as long to start one.
const START_UP_TIME: Duration = Duration::from_millis(3);

/// When a child process began, on the virtual clock and in the world.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub(crate) page_time: Duration,
    pub(crate) moment: Instant,
    /// So much of its life takes no page time, which lets the runs of a search repeat.
    pub(crate) grace: Duration,
}

impl Start {
    /// The page time that goes with a moment in the child's life.
    pub(super) fn page_time(self, moment: Instant) -> Duration {
        self.page_time + moment.saturating_duration_since(self.moment + self.grace)
    }
}

/// Where a thread leaves what has happened.
pub(crate) struct Reporter(SyncSender<(Instant, Ready)>, Remote);

impl Reporter {
    /// Returns whether anyone is still listening.
    pub(crate) fn report(&self, ready: Ready) -> bool {
        let is_heard = self.0.send((Instant::now(), ready)).is_ok();
        self.1.wake();
        is_heard
    }
}

#[derive(Default)]
pub(crate) struct Pipe {
    reports: Option<Receiver<(Instant, Ready)>>,
    next: Option<(Instant, Ready)>,
    writes: Option<Sender<Vec<u8>>>,
    outcomes: Option<Receiver<io::Result<()>>>,
    is_writing: bool,
    /// Whether a poll waits a little for input. That ends the first time that it is in vain.
    pub(crate) is_prompt: bool,
    pub(crate) start: Option<Start>,
    /// The id of the child at its other end.
    pub(crate) child: Option<u32>,
}

impl Pipe {
    /// Has a new thread report what happens.
    pub(crate) fn watch(
        mut self,
        remote: &Remote,
        watch: impl FnOnce(Reporter) + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, reports) = sync_channel(READS_AHEAD);
        let reporter = Reporter(sender, remote.clone());
        start_for_blocking(move || watch(reporter))?;
        self.reports = Some(reports);
        Ok(self)
    }

    /// `token` is dropped when all has been read.
    pub(crate) fn reading(
        self,
        mut source: impl Read + Send + 'static,
        token: impl Send + 'static,
        remote: &Remote,
    ) -> io::Result<Self> {
        self.watch(remote, move |reporter| {
            let (_token, mut bytes) = (token, vec![0; READ_SIZE]);
            loop {
                let read = match source.read(&mut bytes) {
                    Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                    read => read.map(|count| bytes[..count].to_vec()),
                };
                let goes_on = read.as_ref().is_ok_and(|it| !it.is_empty());
                if !reporter.report(Ready::Data(read)) || !goes_on {
                    return;
                }
            }
        })
    }

    pub(crate) fn writing(
        mut self,
        mut sink: impl Write + Send + 'static,
        remote: &Remote,
    ) -> io::Result<Self> {
        let ((writes, asked), (told, outcomes), remote) =
            (channel::<Vec<u8>>(), channel(), remote.clone());
        start_for_blocking(move || {
            for bytes in asked {
                told.send(sink.write_all(&bytes)).ok();
                remote.wake();
            }
        })?;
        (self.writes, self.outcomes) = (Some(writes), Some(outcomes));
        Ok(self)
    }

    /// The moment and the kind of what is to be received next, if it has happened.
    pub(super) fn peek(&mut self) -> Option<&(Instant, Ready)> {
        if let Some(reports) = self.reports.as_ref().filter(|_| self.next.is_none()) {
            let grace_left = |it: Start| it.grace.saturating_sub(it.moment.elapsed());
            let wait = self.is_prompt.then_some(PROMPT_INPUT).or(self.start.map(grace_left));
            self.next = match wait.filter(|it| !it.is_zero()) {
                Some(wait) => reports.recv_timeout(wait).ok(),
                None => reports.try_recv().ok(),
            };
            self.is_prompt &= self.next.is_some();
        }
        self.next.as_ref()
    }

    /// The page time of that.
    pub(super) fn due(&mut self) -> Option<Duration> {
        let moment = self.peek()?.0;
        let due =
            self.start.map(|start| start.page_time(moment).max(start.page_time + START_UP_TIME));
        Some(due.unwrap_or_default())
    }

    pub(super) fn receive(&mut self, now: Duration) -> Option<Ready> {
        self.due().filter(|due| *due <= now)?;
        self.next.take().map(|(_, ready)| ready)
    }

    /// `None` until all has been taken. Till then it is called again with the same bytes.
    pub(super) fn send(&mut self, bytes: &[u8]) -> Option<io::Result<()>> {
        let Some((writes, outcomes)) = self.writes.as_ref().zip(self.outcomes.as_ref()) else {
            return Some(Err(error("EPIPE")));
        };
        let outcome = match self.is_writing {
            true => outcomes.try_recv().ok(),
            false => writes
                .send(bytes.into())
                .ok()
                .and_then(|()| outcomes.recv_timeout(PROMPT_WRITE).ok()),
        };
        self.is_writing = outcome.is_none();
        outcome
    }

    pub(super) fn shut_down(&mut self) {
        self.writes = None;
    }
}
