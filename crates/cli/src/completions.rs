//! `jsloop completions`.

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use crate::automation;
use crate::status::Status;
use crate::{arguments, console, explore, play, testing};

/// Prints a script that completes jsloop's flags in a shell.
#[derive(Debug, Parser)]
#[command(
    bin_name = "jsloop completions",
    after_help = "Example:\n  source <(jsloop completions bash)"
)]
struct Arguments {
    shell: Shell,
}

pub fn run() -> Result<Status, String> {
    let Arguments { shell } =
        Arguments::try_parse_from(std::env::args_os().skip(1)).map_err(arguments::explain)?;
    let others = [
        ("explore", explore::Arguments::command()),
        ("test", testing::Arguments::command()),
        ("play", play::Arguments::command()),
        ("serve", automation::Arguments::command()),
        ("completions", Arguments::command()),
    ];
    let mut command =
        arguments::Arguments::command().subcommands(others.map(|(name, it)| it.name(name)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "jsloop", &mut script);
    console::print(String::from_utf8_lossy(&script).trim_end());
    Ok(Status::Ended)
}
