//! `jsloop serve`, and jsloop as Playwright and Puppeteer launch a browser.

mod chromium_flags;
mod launcher;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use jsloop::control::Persona;
use jsloop::{Options, Viewport};
use jsloop_automation::{
    Audience, Browser, BrowserSettings, ContextSettings, PageReport, run_context,
};

use self::chromium_flags::Launch;
use crate::arguments::{ClockName, duration, explain, size};
use crate::shuffling::{Shuffling, from_variable};
use crate::status::Status;
use crate::terminal::{Colour, complain, notice};
use crate::views::ReportOfTest;

/// The command by which the browser starts a process for each context. It takes the flags of `serve`.
const CONTEXT: &str = "browser-context";

/// Speaks the Chrome DevTools Protocol on loopback, for Playwright and Puppeteer to connect to.
#[derive(Debug, Parser)]
#[command(
    bin_name = "jsloop serve",
    args_override_self = true,
    after_help = "Example:\n  jsloop serve --port 9222 --shuffle random\n\nA test runner can also launch jsloop as it would Chromium, and pass it the flags below."
)]
pub struct Arguments {
    /// The port; 0 for any that is free
    #[arg(long, value_name = "N", default_value = "9222")]
    port: u16,

    #[command(flatten)]
    shuffling: Shuffling,

    /// With `virtual`, jump over a page's waits while the test only waits too [default: $JSLOOP_CLOCK, or real]
    #[arg(long, value_enum)]
    clock: Option<ClockName>,

    /// Save a report of each page in this folder [default: $JSLOOP_REPORT]
    #[arg(long, value_name = "DIR", value_parser = folder)]
    report: Option<PathBuf>,

    /// The window in CSS pixels, unless the client sets a viewport
    #[arg(long, value_name = "WxH", default_value = "800x600", value_parser = size)]
    size: (u32, u32),

    /// The real time after which a page that is still in one task has crashed; 0 for no limit
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration)]
    script_timeout: Duration,

    /// The memory that one browser context may take, in MiB; 0 for no limit
    #[arg(long, value_name = "MIB", default_value = "2048")]
    memory_limit: usize,

    /// Refuse all use of the network by pages
    #[arg(long)]
    offline: bool,

    /// This and the next two are Chromium's.
    #[arg(long, hide = true)]
    user_agent: Option<String>,

    #[arg(long, hide = true, alias = "accept-lang")]
    lang: Option<String>,

    #[arg(long, hide = true)]
    ignore_certificate_errors: bool,
}

fn folder(text: &str) -> Result<PathBuf, String> {
    std::fs::create_dir_all(text)
        .map(|()| text.into())
        .map_err(|cause| format!("cannot make that folder: {cause}"))
}

impl Arguments {
    fn of(flags: &[OsString]) -> Result<Self, String> {
        Self::try_parse_from([OsString::new()].iter().chain(flags)).map_err(explain)
    }

    fn context_settings(self) -> Result<ContextSettings, String> {
        let by_name = |text: &str| {
            ClockName::from_str(text, false).map_err(|_| "give `real` or `virtual`".into())
        };
        let clock = self
            .clock
            .map_or_else(|| from_variable("JSLOOP_CLOCK", by_name), |given| Ok(Some(given)))?;
        let reports = self
            .report
            .map_or_else(|| from_variable("JSLOOP_REPORT", folder), |given| Ok(Some(given)))?;
        let mut options = Options::default();
        options.viewport = Viewport { width: self.size.0, height: self.size.1, scale: 1.0 };
        options.offline = self.offline;
        let persona = Persona {
            user_agent: self.user_agent,
            locale: self.lang.as_deref().and_then(|list| list.split(',').next()).map(String::from),
            languages: self.lang,
            trusts_any_certificate: self.ignore_certificate_errors,
            ..Persona::default()
        };
        Ok(ContextSettings {
            options,
            persona,
            shuffle: self.shuffling.seed()?,
            skips_waits: matches!(clock, Some(ClockName::Virtual)),
            script_timeout: Some(self.script_timeout).filter(|limit| !limit.is_zero()),
            memory_limit: Some(self.memory_limit.saturating_mul(1 << 20))
                .filter(|limit| *limit > 0),
            new_report: reports.map(|folder| {
                Box::new(move || Arc::new(ReportOfTest::new(&folder)) as Arc<dyn PageReport>) as _
            }),
        })
    }
}

/// `None` unless the command line is for one of this part's commands.
pub fn run_if_asked() -> Option<Result<Status, String>> {
    let all: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = match all.first()?.to_str() {
        Some("serve") => serve(&all[1..]),
        Some(CONTEXT) => be_a_context(&all[1..]),
        Some("completions" | "explore" | "play" | "test") => return None,
        _ if chromium_flags::ask_for_debugging(&all) => Launch::of(&all).and_then(be_launched),
        _ => return None,
    };
    Some(outcome.map(|()| Status::Ended))
}

fn be_a_context(flags: &[OsString]) -> Result<(), String> {
    let settings = Arguments::of(flags)?.context_settings()?;
    #[cfg(unix)]
    crate::faults::contain();
    run_context(settings);
    Ok(())
}

fn new_browser(
    flags: &[OsString],
    first_pages: Vec<String>,
    say: fn(Audience, &str),
) -> Result<Browser, String> {
    // What is wrong with them is found now, and not at the first page.
    let Viewport { width, height, .. } = Arguments::of(flags)?.context_settings()?.options.viewport;
    let program = std::env::current_exe()
        .map_err(|cause| format!("cannot find jsloop's own program: {cause}"))?;
    let flags = flags.to_vec();
    let context_command = Box::new(move || {
        let mut command = Command::new(&program);
        command.arg(CONTEXT).args(&flags);
        command
    });
    Ok(Browser::new(BrowserSettings { context_command, first_pages, window: (width, height), say }))
}

fn listen(browser: &Browser, port: u16) -> Result<url::Url, String> {
    browser
        .entrance()
        .listen(port)
        .map_err(|cause| format!("cannot listen on port {port}: {cause}"))
}

/// Clients look for these very words.
fn announce(address: &url::Url) {
    complain(Colour::Plain, &format!("DevTools listening on {address}"));
}

fn serve(flags: &[OsString]) -> Result<(), String> {
    let browser = new_browser(flags, vec!["about:blank".into()], |_, text| notice(text))?;
    announce(&listen(&browser, Arguments::of(flags)?.port)?);
    browser.run();
    Ok(())
}

fn be_launched(launch: Launch) -> Result<(), String> {
    let pipe = launch.has_pipe.then(launcher::take_pipe).transpose()?;
    let browser = new_browser(&launch.own_flags, launch.pages, launcher::say)?;
    match pipe {
        Some((input, output)) => browser.entrance().take_pipe(input, output),
        None => launcher::close_with_parent(browser.entrance()),
    }
    if let Some(address) = launch.port.map(|port| listen(&browser, port)).transpose()? {
        if let Some(folder) = &launch.profile {
            launcher::write_port_file(folder, &address)?;
        }
        announce(&address);
    }
    launch.notices.iter().for_each(|text| launcher::say(Audience::Tester, text));
    browser.run();
    Ok(())
}
