//! A body on its way from a server. Dropping the last handle closes the connection.
//!
//! ```text
//!  download ──> Outlet ··· Incoming ──> gather_into: what comes with the head
//!                                  └──> next_piece:  the rest, as the page asks for it
//! ```

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::AbortHandle;
use tokio::time::{sleep_until, timeout_at};

use super::LARGEST_RESPONSE;
use super::response::{Response, Rest};
use super::tap::Tap;
use super::text::check_size;

/// Bytes that come closer together than this are one piece, however the network has cut them.
const PAUSE: Duration = Duration::from_millis(10);

/// `None` is the end.
type Chunk = io::Result<Option<Vec<u8>>>;

#[derive(Debug)]
struct Part {
    came: Instant,
    chunk: Chunk,
}

/// What one task gives to the page.
pub(crate) struct Piece {
    pub(crate) bytes: io::Result<Vec<u8>>,
    pub(crate) is_last: bool,
}

pub(super) struct Outlet {
    sender: UnboundedSender<Part>,
    size: usize,
}

impl Outlet {
    /// Returns whether more may follow.
    pub(super) fn send(&mut self, chunk: Chunk) -> bool {
        if let Ok(Some(bytes)) = &chunk {
            self.size += bytes.len();
        }
        let chunk = check_size(self.size, LARGEST_RESPONSE).and(chunk);
        let goes_on = matches!(chunk, Ok(Some(_)));
        self.sender.send(Part { came: Instant::now(), chunk }).is_ok() && goes_on
    }
}

#[derive(Debug)]
struct Parts {
    /// Those that have been received, and not yet used.
    backlog: VecDeque<Part>,
    receiver: UnboundedReceiver<Part>,
}

impl Parts {
    async fn receive(&mut self) -> Part {
        self.receiver.recv().await.unwrap_or_else(|| Part {
            came: Instant::now(),
            chunk: Err(io::Error::other("the body was cut off within jsloop")),
        })
    }
}

#[derive(Debug)]
struct Download(AbortHandle);

impl Drop for Download {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Incoming {
    /// When the head came.
    pub(crate) opened: Instant,
    parts: Arc<Mutex<Parts>>,
    download: Arc<Download>,
}

fn channel() -> (Outlet, Arc<Mutex<Parts>>) {
    let (sender, receiver) = unbounded_channel();
    let parts = Parts { backlog: VecDeque::new(), receiver };
    (Outlet { sender, size: 0 }, Arc::new(Mutex::new(parts)))
}

impl Incoming {
    pub(super) fn spawn<Work>(download: impl FnOnce(Outlet) -> Work) -> Self
    where
        Work: Future<Output = ()> + Send + 'static,
    {
        let ((outlet, parts), opened) = (channel(), Instant::now());
        let task = tokio::spawn(download(outlet));
        Self { opened, parts, download: Arc::new(Download(task.abort_handle())) }
    }

    /// Passes the body through a conversion that blocks, on a thread of its own.
    pub(super) fn convert(self, conversion: impl FnOnce(Inlet, Outlet) + Send + 'static) -> Self {
        let (outlet, parts) = channel();
        let inlet = Inlet { parts: self.parts, chunk: io::Cursor::default(), has_ended: false };
        tokio::task::spawn_blocking(move || conversion(inlet, outlet));
        Self { opened: self.opened, parts, download: self.download }
    }

    pub(super) fn shown_to(self, tap: Arc<dyn Tap>) -> Self {
        let opened = self.opened;
        let pass_on = |mut outlet: Outlet| async move {
            // The download lasts for as long as this does.
            let source = self;
            let mut parts = source.parts.lock().await;
            loop {
                let part = match parts.backlog.pop_front() {
                    Some(part) => part,
                    None => parts.receive().await,
                };
                match &part.chunk {
                    Ok(Some(bytes)) => tap.has_bytes(bytes),
                    end => tap.has_ended(end.as_ref().err().map(ToString::to_string)),
                }
                if !outlet.send(part.chunk) {
                    return;
                }
            }
        };
        Self { opened, ..Self::spawn(pass_on) }
    }

    /// Gives the response its body if that ends by the deadline, and otherwise leaves it on its way.
    pub(super) async fn gather_into(
        self,
        mut response: Response,
        deadline: Option<Instant>,
    ) -> Response {
        let deadline = deadline.map(|deadline| deadline.max(self.opened + PAUSE));
        let Some(parts) = self.all_parts_by(deadline).await else {
            response.rest = Rest::OnItsWay(self);
            return response;
        };
        // A body of a known length is seldom sent in pieces on purpose, and a busy machine pauses too.
        let keeps_pauses = response.header("content-length").is_none();
        let mut previous = self.opened;
        for Part { came, chunk } in parts {
            match chunk {
                Ok(Some(bytes)) => {
                    if keeps_pauses && came >= previous + PAUSE && !response.body.is_empty() {
                        response.pauses.push(response.body.len());
                    }
                    response.body.extend_from_slice(&bytes);
                }
                Ok(None) => {}
                Err(cause) => response.rest = Rest::Lost(cause.to_string()),
            }
            previous = came;
        }
        response
    }

    async fn all_parts_by(&self, deadline: Option<Instant>) -> Option<VecDeque<Part>> {
        let mut parts = self.parts.lock().await;
        loop {
            let part = match deadline {
                Some(deadline) => timeout_at(deadline.into(), parts.receive()).await.ok()?,
                None => parts.receive().await,
            };
            let is_last = !matches!(part.chunk, Ok(Some(_)));
            let is_late = deadline.is_some_and(|deadline| part.came > deadline);
            parts.backlog.push_back(part);
            if is_last {
                return Some(std::mem::take(&mut parts.backlog));
            } else if is_late {
                return None;
            }
        }
    }

    /// Gives how long after the head it came, too.
    pub(crate) async fn next_piece(self) -> (Piece, Duration) {
        let mut parts = self.parts.lock().await;
        let first = match parts.backlog.pop_front() {
            Some(part) => part,
            None => parts.receive().await,
        };
        let delay = first.came.saturating_duration_since(self.opened);
        let delay = if delay < PAUSE { Duration::ZERO } else { delay };
        let mut bytes = match first.chunk {
            Ok(Some(bytes)) => bytes,
            end => {
                return (Piece { bytes: end.map(Option::unwrap_or_default), is_last: true }, delay);
            }
        };
        let limit = first.came + PAUSE;
        sleep_until(limit.into()).await;
        while let Ok(part) = parts.receiver.try_recv() {
            parts.backlog.push_back(part);
        }
        // A failure is a piece of its own, so that the bytes before it are read.
        while let Some(part) =
            parts.backlog.pop_front_if(|part| part.came < limit && part.chunk.is_ok())
        {
            match part.chunk {
                Ok(Some(more)) => bytes.extend_from_slice(&more),
                _ => return (Piece { bytes: Ok(bytes), is_last: true }, delay),
            }
        }
        (Piece { bytes: Ok(bytes), is_last: false }, delay)
    }
}

/// Reads a body on a thread that may block.
pub(super) struct Inlet {
    parts: Arc<Mutex<Parts>>,
    chunk: io::Cursor<Vec<u8>>,
    has_ended: bool,
}

impl io::Read for Inlet {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.chunk.read(buffer)?;
            if count > 0 || buffer.is_empty() || self.has_ended {
                return Ok(count);
            }
            let part = self.parts.blocking_lock().receiver.blocking_recv();
            match part.ok_or_else(|| io::Error::other("the body is no longer wanted"))?.chunk? {
                Some(bytes) => self.chunk = io::Cursor::new(bytes),
                None => self.has_ended = true,
            }
        }
    }
}
