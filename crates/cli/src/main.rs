//! The `jsloop` command.

mod allocator;
mod arguments;
mod completions;
mod explore;
#[cfg(unix)]
mod faults;
mod limits;
mod recording;
mod run;
mod stats;
mod terminal;
mod testing;
mod views;
mod watching;
mod window;

use std::process::ExitCode;
use std::sync::mpsc;

use clap::Parser;
use jsloop::{Clock, Page, Source};

use crate::arguments::Arguments;
use crate::run::{Finished, Status};
use crate::terminal::{Terminal, notice};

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
    match std::env::args_os().nth(1).as_ref().and_then(|it| it.to_str()) {
        Some("test") => return testing::run(),
        Some("explore") => return explore::run(),
        Some("completions") => return completions::run(),
        _ => {}
    }
    let mut arguments = Arguments::try_parse().map_err(arguments::explain)?;
    arguments.check()?;
    if arguments.watch && !watching::is_watched() {
        return watching::supervise(&arguments);
    }
    let source = arguments.subject.read_page()?;
    arguments.prepare_replay(&source)?;
    views::open(&arguments)?;
    run::on_ctrl_c(|| run::abandon(Status::Interrupted))?;
    if arguments.inspect.is_some() && source.is_script() {
        return Err("--inspect needs a window, and a script has none; try --report".into());
    }
    let shown =
        (!arguments.headless && !source.is_script() && arguments.subject.setting.node.is_none())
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
    if arguments.course.is_some_and(|it| finished.ran_to_end && !it.was_followed()) {
        return Err("the run did not go as the token says; a flag, or a file that the page loads, has changed".into());
    }
    Ok(finished.status)
}

fn run_headless(arguments: &Arguments, source: Source) -> Finished {
    let options = arguments.options(Clock::Virtual);
    limits::enforce(&arguments.subject.setting, None);
    let (sender, receiver) = mpsc::channel();
    run::spawn(
        arguments.clone(),
        options.clock,
        || Page::new(source, options, Terminal),
        move |it| drop(sender.send(it)),
    );
    receiver.recv().unwrap_or(Finished::with(Status::Stopped))
}
