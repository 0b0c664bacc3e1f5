//! A request on its way to a server. Dropping it closes the connection.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

use super::Fetched;
use super::access::Access;
use super::request::Request;
use super::tap::follow_body;
use super::wallet::Visit;

/// How often a thread that waits for a response asks itself whether it still wants it.
const SECOND_THOUGHTS: Duration = Duration::from_millis(10);
/// How long a page that goes away waits for its `keepalive` requests. The process may end next.
const GRACE: Duration = Duration::from_secs(2);

/// One for the process, so that pages and workers share their connections.
static NETWORK: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(1).thread_name("network").enable_all().build()
});

/// A response or a failure, and the cookies that came on the way.
pub(crate) struct Arrival {
    pub(crate) fetched: Fetched,
    pub(super) visit: Visit,
}

impl Arrival {
    pub(crate) fn unpack(mut self) -> Fetched {
        let tap = self.visit.tap.take();
        drop(self.visit);
        tap.inspect(|tap| tap.is_delivered());
        self.fetched
    }
}

/// Sees to it that the page hears of its request, even if the task panics.
struct Courier<T>(Option<Delivery<T>>);

type Delivery<T> = Box<dyn FnOnce(io::Result<T>) + Send>;

impl<T> Courier<T> {
    fn deliver(&mut self, result: io::Result<T>) {
        if let Some(deliver) = self.0.take() {
            deliver(result);
        }
    }
}

impl<T> Drop for Courier<T> {
    fn drop(&mut self) {
        self.deliver(Err(io::Error::other("the request was cut off within jsloop")));
    }
}

pub(crate) struct Flight {
    task: Option<JoinHandle<()>>,
    is_keepalive: bool,
}

impl Flight {
    /// The request carries the cookies that there are at this moment.
    pub(crate) fn start(
        access: Arc<Access>,
        request: Request,
        deliver: impl FnOnce(io::Result<Arrival>) + Send + 'static,
    ) -> Self {
        let (mut visit, is_keepalive) =
            (Visit::new(&access.profile.wallet, access.tap(&request)), request.is_keepalive);
        let asking = async move {
            let mut fetched = access.ask_server(request, &mut visit).await;
            visit.tap.iter().for_each(|tap| follow_body(tap, &mut fetched));
            Ok(Arrival { fetched, visit })
        };
        Self { task: spawn(asking, Box::new(deliver)), is_keepalive }
    }

    /// For the next piece of a body, or the next message. Dropping this leaves the connection open.
    pub(crate) fn await_more<T: Send + 'static>(
        more: impl Future<Output = T> + Send + 'static,
        deliver: impl FnOnce(io::Result<T>) + Send + 'static,
    ) -> Self {
        Self { task: spawn(async { Ok(more.await) }, Box::new(deliver)), is_keepalive: false }
    }

    /// Blocks until the whole response has come, or fails with `TimedOut`.
    pub(crate) fn wait(
        access: Arc<Access>,
        request: Request,
        gives_up: impl Fn() -> bool,
    ) -> io::Result<Arrival> {
        let (sender, arrivals) = mpsc::channel();
        let _flight = Self::start(access, request, move |arrival| drop(sender.send(arrival)));
        loop {
            match arrivals.recv_timeout(SECOND_THOUGHTS) {
                Ok(arrival) => return arrival,
                Err(RecvTimeoutError::Timeout) if !gives_up() => {}
                Err(_) => return Err(io::ErrorKind::TimedOut.into()),
            }
        }
    }
}

fn spawn<T: Send + 'static>(
    work: impl Future<Output = io::Result<T>> + Send + 'static,
    deliver: Delivery<T>,
) -> Option<JoinHandle<()>> {
    let mut courier = Courier(Some(deliver));
    match &*NETWORK {
        Ok(network) => Some(network.spawn(async move {
            let result = work.await;
            courier.deliver(result);
        })),
        Err(cause) => {
            courier.deliver(Err(io::Error::other(cause.to_string())));
            None
        }
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        self.task.iter().for_each(JoinHandle::abort);
    }
}

/// Ends the requests of a page or a worker that goes away, but for those that are kept alive.
pub(crate) fn leave(flights: impl Iterator<Item = Flight>) {
    let kept = flights.filter(|flight| flight.is_keepalive);
    let tasks: Vec<_> = kept.filter_map(|mut flight| flight.task.take()).collect();
    let start = Instant::now();
    while !tasks.iter().all(JoinHandle::is_finished) && start.elapsed() < GRACE {
        std::thread::sleep(SECOND_THOUGHTS);
    }
}
