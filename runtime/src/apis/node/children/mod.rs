//! The host's functions for child processes and for standard input, which are reached by pipes.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use boa_engine::{JsResult, JsValue};

use super::outcomes::outcome;
use super::process::{Node, with_node};
use crate::agent::Scope;
use crate::agent::steering::permit_effect;
use crate::outside::children::{Child, Plan, Stream, channel_to_parent, spawn, system};
use crate::outside::files::errors::error;
use crate::outside::files::system::duplicate;
use crate::outside::portable::Portable;
use crate::outside::sockets::pipe::Pipe;
use crate::outside::{options::Options, own_process};
use crate::realm::webidl::{Call, Member, method};

/// Under a schedule, a child that ends within this real time has taken none.
const PROMPT_CHILD: Duration = Duration::from_secs(1);

/// By process id, whether each child has ended.
#[derive(Default)]
struct Ends(BTreeMap<i32, Arc<AtomicBool>>);

/// Nothing keeps another program from the network, unless it is jsloop and is told to keep off.
fn permit(options: &Options, words: &[String]) -> io::Result<()> {
    let is_own = matches!(words, [program, first, ..] if own_process::executable() == *program && first == "--offline");
    let reason = match () {
        () if options.is_sealed => "this run may start no other program",
        () if options.offline && !is_own => "--offline forbids starting another program",
        () => return Ok(()),
    };
    Err(io::Error::new(ErrorKind::PermissionDenied, reason))
}

/// From "pipe", "ignore" or a file descriptor.
fn stream(node: &Node, given: &str) -> io::Result<Stream> {
    Ok(match given.parse() {
        Ok(descriptor) => Stream::File(node.files.get(descriptor)?.try_clone()?),
        Err(_) if given == "pipe" => Stream::Pipe,
        Err(_) => Stream::Nothing,
    })
}

fn strings(c: &mut Call, index: usize) -> JsResult<Vec<String>> {
    let list = c.arg(index);
    c.strings_of(&list)
}

fn start(scope: &Scope, node: &Node, plan: Plan) -> io::Result<Portable> {
    permit(&scope.agent.options, &plan.words)?;
    // It is to find the files as the script has left them.
    scope.agent.io.borrow().settle();
    let grace = scope.agent.options.schedule.as_ref().map_or(Duration::ZERO, |_| PROMPT_CHILD);
    let timing = scope.agent.clock.is_virtual().then(|| [scope.now(), grace]);
    let Child { pid, pipes, has_ended } = spawn(plan, timing, &scope.agent.session.remote)?;
    scope.state::<Ends>().0.insert(pid as i32, has_ended);
    let pipes =
        pipes.map(|pipe| pipe.map_or(Portable::Null, |it| node.sockets.borrow_mut().add_pipe(it)));
    Ok(Portable::List([Portable::Number(pid.into())].into_iter().chain(pipes).collect()))
}

fn open_input(scope: &Scope, node: &Node) -> io::Result<Portable> {
    let file = node.files.get(0)?;
    let is_prompt = scope.agent.clock.is_virtual() && !file.is_terminal();
    let mut pipe = Pipe::default().reading(file, (), &scope.agent.session.remote)?;
    pipe.is_prompt = is_prompt;
    Ok(node.sockets.borrow_mut().add_pipe(pipe))
}

/// As libuv tells them apart.
fn kind_of_input() -> &'static str {
    let kind = duplicate(io::stdin()).and_then(|it| it.metadata()).map(|it| it.file_type());
    match kind.map(|it| (it.is_file(), crate::outside::files::system::special_kind(it))) {
        _ if io::stdin().is_terminal() => "terminal",
        Ok((false, "fifo" | "socket")) => "pipe",
        _ => "file",
    }
}

pub(super) const HOST: &[Member] = &[
    method("spawnChild", 6, |c| {
        with_node(c, |c, node| {
            let (words, variables, streams) = (strings(c, 0)?, strings(c, 1)?, strings(c, 3)?);
            permit_effect(c, &format!("starts {}", words.join(" ")))?;
            let environment =
                variables.chunks_exact(2).map(|it| (it[0].clone(), it[1].clone())).collect();
            let (folder, has_channel, is_detached) =
                (c.optional_string(2)?, c.boolean(4), c.boolean(5));
            let streams = streams.iter().map(|it| stream(node, it)).collect::<io::Result<Vec<_>>>();
            let result = streams.and_then(|streams| {
                let streams = streams.try_into().map_err(|_| error("EINVAL"))?;
                start(
                    c,
                    node,
                    Plan { words, environment, folder, streams, has_channel, is_detached },
                )
            });
            outcome(result, c)
        })
    }),
    method("sendSignal", 2, |c| {
        let (pid, signal) = (c.long(0)?, c.long(1)?);
        permit_effect(c, "sends a signal")?;
        let has_ended = c.state::<Ends>().0.get(&pid).is_some_and(|it| it.load(Ordering::SeqCst));
        let result = match () {
            () if c.agent.options.is_sealed => Err(error("EPERM")),
            () if has_ended => Err(error("ESRCH")),
            () => system::send_signal(pid, signal),
        };
        outcome(result, c)
    }),
    method("signalNumbers", 0, |c| {
        let entry = |(name, number): (&str, i32)| {
            Portable::List(vec![name.into(), Portable::Number(number.into())])
        };
        c.ret(Portable::List(system::signals().map(entry).collect()))
    }),
    method("openChannelToParent", 0, |c| {
        with_node(c, |c, node| {
            let pipe = channel_to_parent(&c.agent.session.remote);
            outcome(pipe.map(|it| node.sockets.borrow_mut().add_pipe(it)), c)
        })
    }),
    method("kindOfInput", 0, |c| c.ret(kind_of_input())),
    method("openInput", 0, |c| with_node(c, |c, node| outcome(open_input(c, node), c))),
    method("isNetworkForbidden", 0, |c| Ok(JsValue::from(c.agent.options.offline))),
];
