//! The `jsloop` command.
//!
//! The parts, lowest first. Each uses only those that come before it.
//!
//! | Part | Job |
//! |---|---|
//! | `locking` | Locks that outlast a panic |
//! | `status` | The statuses with which the command ends |
//! | `terminal` | Writes to the standard streams |
//! | `output_file` | A file that replaces the old one only when it is whole |
//! | `token` | A schedule as a short word, for `--replay` |
//! | `examples` | The examples that are built in |
//! | `shuffling` | `--shuffle` |
//! | `arguments` | The command line |
//! | `supervision` | Runs that have a process of their own |
//! | `own_page` | Runs the window's panel and its dialogs as pages |
//! | `views` | The explanation, the trace, the report and the inspector |
//! | `outputs` | The files that a run leaves |
//! | `ending` | Every way out of the process |
//! | `console` | Printing, which ends the run if it fails |
//! | `allocator` | Memory, and the stop when the system refuses it |
//! | `comparing` | A way round a slow case in the C library |
//! | `faults` | The stop when the engine overflows its stack |
//! | `signals` | Ctrl-C, and the other requests to end |
//! | `limits` | Stops a page that takes too much time or memory |
//! | `run` | Runs one page on a thread of its own |
//! | `window` | Shows a run in a window |
//! | `watching` | `--watch` |
//! | `testing` | `jsloop test` |
//! | `explore` | `jsloop explore` |
//! | `play` | `jsloop play` |
//! | `automation` | `jsloop serve`, and being launched as a browser |
//! | `completions` | `jsloop completions` |
//!
//! What must be saved is kept in statics, since any thread may have to end the process.

mod allocator;
mod arguments;
mod automation;
#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
mod comparing;
mod completions;
mod console;
mod ending;
mod examples;
mod explore;
#[cfg(unix)]
mod faults;
mod limits;
mod locking;
mod output_file;
mod outputs;
mod own_page;
mod play;
mod run;
mod shuffling;
mod signals;
mod status;
mod supervision;
mod terminal;
mod testing;
mod token;
mod views;
mod watching;
mod window;

use std::sync::mpsc;

use clap::Parser;
use jsloop::{Clock, Page, Source};

use crate::arguments::Arguments;
use crate::console::Console;
use crate::status::Status;
use crate::terminal::notice;

fn main() {
    // Panics are caught, and explained, where they can happen.
    std::panic::set_hook(Box::new(|_| {}));
    ending::exit(start().unwrap_or_else(|problem| {
        notice(&Source::printable_message(&problem));
        Status::Usage
    }))
}

fn start() -> Result<Status, String> {
    // It comes first, since listening for signals opens files, and a client's pipe is known by its numbers.
    if let Some(outcome) = automation::run_if_asked() {
        return outcome;
    }
    signals::listen()?;
    match std::env::args_os().nth(1).as_ref().and_then(|it| it.to_str()) {
        Some("test") => return testing::run(),
        Some("explore") => return explore::run(),
        Some("play") => return play::run(),
        Some("completions") => return completions::run(),
        _ => {}
    }
    let mut arguments = Arguments::try_parse().map_err(arguments::explain)?;
    arguments.check()?;
    arguments.draw_seed()?;
    if let Some(folder) = &arguments.supervisor {
        let leash = supervision::serve(folder)
            .map_err(|error| format!("cannot reach the supervisor: {error}"))?;
        signals::listen_to_supervisor(leash);
    }
    let files = outputs::prepare(&arguments)?;
    if arguments.watch && arguments.supervisor.is_none() {
        return watching::supervise(&arguments);
    }
    let source = arguments.subject.read_page()?;
    arguments.prepare_replay(&source)?;
    arguments.seed_of_order.inspect(|seed| notice(&format!("shuffled by --shuffle {seed}")));
    views::open(
        &source,
        arguments.explain.then_some(console::print_parts),
        files.trace.clone(),
        files.report.clone(),
    );
    let is_page = !source.is_script() && arguments.subject.setting.node.is_none();
    let has_window = !arguments.headless && (is_page || arguments.inspect.is_some());
    match has_window.then(|| window::run(&arguments, &source)) {
        Some(Ok(status)) => return Ok(status),
        Some(Err(reason)) => notice(&format!("running headless: {reason}")),
        None => {}
    }
    Ok(run_headless(&arguments, source))
}

fn run_headless(arguments: &Arguments, source: Source) -> Status {
    let mut options = arguments.options(Clock::Virtual);
    limits::enforce(&arguments.subject.setting, &mut options, None);
    let console = Console { is_node: arguments.subject.setting.node.is_some() };
    let (sender, receiver) = mpsc::channel();
    run::spawn(
        arguments.clone(),
        options,
        move |options| Page::new(source, options, console),
        move |status| _ = sender.send(status),
    );
    receiver.recv().unwrap_or(Status::Stopped)
}
