//! The `jsloop` command.

mod allocator;
mod arguments;
mod completions;
mod ending;
mod explore;
#[cfg(unix)]
mod faults;
mod limits;
mod outputs;
mod own_page;
mod run;
mod signals;
mod status;
mod supervision;
mod terminal;
mod testing;
mod views;
mod watching;
mod window;

use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};

use clap::Parser;
use jsloop::{Clock, Page, Source};

use crate::arguments::Arguments;
use crate::status::Status;
use crate::terminal::{Terminal, notice};

fn main() {
    // Panics are caught, and explained, where they can happen.
    std::panic::set_hook(Box::new(|_| {}));
    ending::exit(start().unwrap_or_else(|problem| {
        notice(&Source::printable_message(&problem));
        Status::Usage
    }))
}

/// What was gathered before a panic is still worth saving.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start() -> Result<Status, String> {
    signals::listen()?;
    match std::env::args_os().nth(1).as_ref().and_then(|it| it.to_str()) {
        Some("test") => return testing::run(),
        Some("explore") => return explore::run(),
        Some("completions") => return completions::run(),
        _ => {}
    }
    let mut arguments = Arguments::try_parse().map_err(arguments::explain)?;
    arguments.check()?;
    if let Some(folder) = &arguments.supervisor {
        supervision::serve(folder).map_err(|it| format!("cannot reach the supervisor: {it}"))?;
    }
    let files = outputs::prepare(&arguments)?;
    if arguments.watch && arguments.supervisor.is_none() {
        return watching::supervise(&arguments);
    }
    let source = arguments.subject.read_page()?;
    arguments.prepare_replay(&source)?;
    if arguments.inspect.is_some() && source.is_script() {
        return Err("--inspect needs a window, and a script has none; try --report".into());
    }
    views::open(arguments.explain, files);
    let has_window =
        !arguments.headless && !source.is_script() && arguments.subject.setting.node.is_none();
    match has_window.then(|| window::run(&arguments, &source)) {
        Some(Ok(status)) => return Ok(status),
        Some(Err(reason)) => notice(&format!("running headless: {reason}")),
        None => {}
    }
    Ok(run_headless(&arguments, source))
}

fn run_headless(arguments: &Arguments, source: Source) -> Status {
    limits::enforce(&arguments.subject.setting, None);
    let terminal = Terminal { is_node: arguments.subject.setting.node.is_some() };
    let (sender, receiver) = mpsc::channel();
    run::spawn(
        arguments.clone(),
        arguments.options(Clock::Virtual),
        move |options| Page::new(source, options, terminal),
        move |status| _ = sender.send(status),
    );
    receiver.recv().unwrap_or(Status::Stopped)
}
