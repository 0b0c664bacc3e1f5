//! The `jsloop` command.

mod arguments;
mod recording;
mod run;
mod stats;
mod terminal;
mod testing;
mod views;
mod window;

use std::process::ExitCode;
use std::sync::mpsc;

use clap::Parser;
use jsloop::{Clock, Page, Source};

use crate::arguments::Arguments;
use crate::run::{Finished, Status};
use crate::terminal::{Terminal, notice};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Panics are caught, and explained, where they can happen.
    std::panic::set_hook(Box::new(|_| {}));
    let status = start().unwrap_or_else(|problem| {
        notice(&problem);
        Status::Usage
    });
    ExitCode::from(status.code())
}

fn start() -> Result<Status, String> {
    if std::env::args_os().nth(1).is_some_and(|word| word == "test") {
        return testing::run();
    }
    let arguments = Arguments::try_parse().map_err(arguments::explain)?;
    arguments.check()?;
    let source = arguments.read_page()?;
    views::open(&arguments)?;
    if views::watcher().is_some() {
        let interrupted = || {
            views::end_explanation();
            run::exit(Status::Interrupted)
        };
        ctrlc::set_handler(interrupted).map_err(|it| format!("cannot listen for Ctrl-C: {it}"))?;
    }
    if arguments.inspect.is_some() && source.is_script() {
        return Err("--inspect needs a window, and a script has none; try --report".into());
    }
    let shown = (!arguments.headless && !source.is_script() && arguments.setting.node.is_none())
        .then(|| window::run(&arguments, &source));
    let finished = match shown {
        Some(Ok(finished)) => finished,
        Some(Err(reason)) => {
            notice(&format!("running headless: {reason}"));
            run_headless(&arguments, source)
        }
        None => run_headless(&arguments, source),
    };
    views::end_explanation();
    views::save()?;
    if let Some((path, stats)) = arguments.stats.as_ref().zip(finished.stats) {
        stats::write(path, &stats, finished.frames_presented)?;
    }
    Ok(finished.status)
}

fn run_headless(arguments: &Arguments, source: Source) -> Finished {
    let options = arguments.options(Clock::Virtual);
    let (sender, receiver) = mpsc::channel();
    run::spawn(
        arguments.clone(),
        options.clock,
        || Page::new(source, options, Terminal),
        move |it| drop(sender.send(it)),
    );
    receiver.recv().unwrap_or(Finished::with(Status::Stopped))
}
