//! A Node script's child processes.

#[cfg(unix)]
mod channel;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
pub(crate) mod system;

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use super::own_process;
use super::remote::Remote;
use super::sockets::Ready;
use super::sockets::pipe::{Pipe, Start};

/// How long a child's end waits for the end of its output, which a grandchild may keep open.
const GRACE: Duration = Duration::from_millis(50);

/// Tells a child where its parent is waiting to exchange messages.
const CHANNEL_VARIABLE: &str = "JSLOOP_CHANNEL";

/// What one of a child's standard streams is to be.
pub(crate) enum Stream {
    Pipe,
    Nothing,
    File(File),
}

pub(crate) struct Plan {
    /// The program, and then its arguments.
    pub(crate) words: Vec<String>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) folder: Option<String>,
    pub(crate) streams: [Stream; 3],
    pub(crate) has_channel: bool,
    pub(crate) is_detached: bool,
}

pub(crate) struct Child {
    pub(crate) pid: u32,
    /// Those of its three streams, and then those for its messages and for its end.
    pub(crate) pipes: [Option<Pipe>; 5],
    /// From then on, its number may be another process's.
    pub(crate) has_ended: Arc<AtomicBool>,
}

impl From<Stream> for Stdio {
    fn from(stream: Stream) -> Self {
        match stream {
            Stream::Pipe => Self::piped(),
            Stream::Nothing => Self::null(),
            Stream::File(file) => file.into(),
        }
    }
}

/// On the virtual clock, which is then to follow the child, `timing` has the page time and the grace.
pub(crate) fn spawn(
    plan: Plan,
    timing: Option<[Duration; 2]>,
    remote: &Remote,
) -> io::Result<Child> {
    let (program, args) = plan.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let ([input, output, errors], has_ended) = (plan.streams, Arc::<AtomicBool>::default());
    let mut command = Command::new(program);
    command
        .args(args)
        .env_clear()
        .envs(plan.environment)
        .stdin(input)
        .stdout(output)
        .stderr(errors);
    // A forked script would draw a seed of its own, and tell its parent and not the user.
    if Path::new(program) == own_process::executable() {
        command.env_remove("JSLOOP_SHUFFLE");
    }
    plan.folder.into_iter().for_each(|folder| _ = command.current_dir(folder));
    if plan.is_detached {
        system::detach(&mut command);
    }
    let (token, all_read) = channel::<()>();
    let channel = plan
        .has_channel
        .then(|| system::await_child(&mut command, has_ended.clone()))
        .transpose()?;
    // Taken first, since on a busy machine the child may be well under way before `spawn` returns.
    let start = timing.map(|[page_time, grace]| Start { page_time, moment: Instant::now(), grace });
    let mut child = command.spawn().inspect_err(|_| has_ended.store(true, Ordering::SeqCst))?;
    let (pid, ended) = (child.id(), has_ended.clone());
    let pipe = Pipe::default;
    let mut pipes = [
        child.stdin.take().map(|it| pipe().writing(it, remote)).transpose()?,
        child.stdout.take().map(|it| pipe().reading(it, token.clone(), remote)).transpose()?,
        child.stderr.take().map(|it| pipe().reading(it, token.clone(), remote)).transpose()?,
        channel
            .map(|(from, to)| pipe().reading(from, token.clone(), remote)?.writing(to, remote))
            .transpose()?,
        Some(pipe().watch(remote, move |reporter| {
            let status = child.wait().ok();
            ended.store(true, Ordering::SeqCst);
            all_read.recv_timeout(GRACE).ok();
            reporter.report(Ready::Exit(
                status.and_then(|it| it.code()),
                status.and_then(system::signal_of),
            ));
        })?),
    ];
    pipes.iter_mut().flatten().for_each(|pipe| (pipe.start, pipe.child) = (start, Some(pid)));
    Ok(Child { pid, pipes, has_ended })
}

/// The pipe for messages, if this process is a script's child.
pub(crate) fn channel_to_parent(remote: &Remote) -> io::Result<Pipe> {
    let (from, to) =
        system::join_parent(std::env::var_os(CHANNEL_VARIABLE).ok_or(io::ErrorKind::NotFound)?)?;
    Pipe::default().reading(from, (), remote)?.writing(to, remote)
}
