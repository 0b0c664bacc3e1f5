//! What a Node script may learn of the process that it runs in.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use url::Url;

pub(crate) fn executable() -> PathBuf {
    env::current_exe().unwrap_or_default()
}

pub(crate) fn id() -> u32 {
    std::process::id()
}

/// Each name with its value.
pub(crate) fn environment() -> impl Iterator<Item = [String; 2]> {
    let text = |raw: OsString| raw.to_string_lossy().into_owned();
    env::vars_os().map(move |(name, value)| [text(name), text(value)])
}

/// Node's name for the operating system.
pub(crate) fn platform() -> &'static str {
    match env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    }
}

/// Node's name for the kind of processor.
pub(crate) fn architecture() -> &'static str {
    match env::consts::ARCH {
        "x86" => "ia32",
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    }
}

pub(crate) fn working_folder() -> PathBuf {
    env::current_dir().unwrap_or_default()
}

/// A relative path is taken from the working folder.
pub(crate) fn url_of_path(path: &str) -> Option<Url> {
    Url::from_file_path(std::path::absolute(path).ok()?).ok()
}
