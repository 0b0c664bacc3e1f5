//! A command line that was written for Chromium.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::CommandFactory;
use url::Url;

use super::Arguments;

const PIPE: &str = "remote-debugging-pipe";
const PORT: &str = "remote-debugging-port";

/// To pass over these would send requests elsewhere, or run another test, than the user means.
const REFUSED: [(&str, &str); 7] = [
    ("disable-web-security", "jsloop always keeps origins apart"),
    ("host-resolver-rules", "jsloop has no such rules"),
    ("host-rules", "jsloop has no such rules"),
    ("load-extension", "jsloop has no extensions"),
    ("proxy-pac-url", "jsloop takes a proxy from HTTP_PROXY and HTTPS_PROXY"),
    ("proxy-server", "jsloop takes a proxy from HTTP_PROXY and HTTPS_PROXY"),
    ("remote-debugging-address", "jsloop listens on 127.0.0.1 only"),
];

#[derive(Default)]
pub(super) struct Launch {
    pub(super) has_pipe: bool,
    pub(super) port: Option<u16>,
    pub(super) profile: Option<PathBuf>,
    pub(super) pages: Vec<String>,
    /// As `jsloop serve` takes them.
    pub(super) own_flags: Vec<OsString>,
    pub(super) notices: Vec<String>,
}

/// Its name and its value, if it is a flag.
fn parts_of(argument: &str) -> Option<(&str, Option<&str>)> {
    let flag = argument.strip_prefix('-')?.trim_start_matches('-');
    Some(flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value))))
}

pub(super) fn ask_for_debugging(arguments: &[OsString]) -> bool {
    let mut flags =
        arguments.iter().take_while(|it| *it != "--").filter_map(|it| parts_of(it.to_str()?));
    flags.any(|(name, _)| name == PIPE || name == PORT)
}

fn address_of(page: &str) -> Result<String, String> {
    let of_file = || Url::from_file_path(std::fs::canonicalize(page).ok()?).ok();
    Url::parse(page)
        .ok()
        .or_else(of_file)
        .map(String::from)
        .ok_or_else(|| format!("{page} is neither a URL nor a file"))
}

impl Launch {
    pub(super) fn of(arguments: &[OsString]) -> Result<Self, String> {
        let (mut launch, ours) = (Self::default(), Arguments::command());
        let (mut is_headless, mut has_first_page) = (false, true);
        let texts = Vec::from_iter(arguments.iter().map(|argument| argument.to_string_lossy()));
        let mut rest = texts.iter().map(AsRef::as_ref);
        while let Some(argument) = rest.next() {
            let Some((name, value)) = parts_of(argument) else {
                launch.pages.push(address_of(argument)?);
                continue;
            };
            let own = ours.get_arguments().find(|it| {
                it.get_long() == Some(name)
                    || it.get_all_aliases().is_some_and(|it| it.contains(&name))
            });
            let mut take_value =
                || value.or_else(|| rest.next()).ok_or_else(|| format!("--{name} needs a value"));
            match (name, own.filter(|_| name != "port")) {
                (PIPE, _) => launch.has_pipe = true,
                (PORT, _) => {
                    launch.port = Some(
                        take_value()?
                            .parse()
                            .map_err(|_| format!("--{PORT} takes a number up to 65535"))?,
                    )
                }
                ("headless", _) => is_headless = true,
                ("no-startup-window", _) => has_first_page = false,
                ("remote-debugging-address", _)
                    if matches!(value, Some("127.0.0.1" | "localhost")) => {}
                ("user-data-dir", _) => launch.profile = Some(take_value()?.into()),
                ("window-size", _) => launch
                    .own_flags
                    .push(format!("--size={}", take_value()?.replace(',', "x")).into()),
                (_, Some(flag)) if flag.get_action().takes_values() => {
                    launch.own_flags.push(format!("--{name}={}", take_value()?).into())
                }
                (_, Some(_)) => launch.own_flags.push(format!("--{name}").into()),
                _ => {
                    if let Some((_, reason)) = REFUSED.iter().find(|refused| refused.0 == name) {
                        return Err(format!("cannot follow --{name}: {reason}"));
                    }
                }
            }
        }
        if launch.pages.is_empty() && has_first_page {
            launch.pages.push("about:blank".into());
        }
        launch.notices.extend(
            (!is_headless).then(|| "a page that a test runner drives has no window".into()),
        );
        // Both clients make a temporary one when the user names none.
        let lasting =
            launch.profile.as_ref().filter(|folder| !folder.starts_with(std::env::temp_dir()));
        launch.notices.extend(lasting.map(|it| {
            format!("cookies and storage are neither read from {} nor kept there", it.display())
        }));
        Ok(launch)
    }
}
