//! The program that has launched us as its browser.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use jsloop_automation::{Audience, Entrance};

use crate::terminal::{as_plain_text, notice};

/// In the working directory.
const SEEDS_FILE: &str = "jsloop-seeds.log";

/// The client writes to descriptor 3, and reads from 4.
#[cfg(unix)]
#[allow(unsafe_code)]
pub(super) fn take_pipe() -> Result<(File, File), String> {
    use std::os::fd::FromRawFd;
    // SAFETY: the call takes no pointer, and fails unless the descriptor is open. We have opened
    // nothing yet, so one that is open was inherited, and has no other owner.
    let take = |number| unsafe {
        (libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) == 0)
            .then(|| File::from_raw_fd(number))
    };
    take(3)
        .zip(take(4))
        .ok_or_else(|| "--remote-debugging-pipe needs descriptors 3 and 4 to be open".into())
}

#[cfg(not(unix))]
pub(super) fn take_pipe() -> Result<(File, File), String> {
    Err("--remote-debugging-pipe needs Unix: use `jsloop serve`, and connect to that".into())
}

/// A client that is killed cannot close its browser.
pub(super) fn close_with_parent(entrance: Entrance) {
    #[cfg(unix)]
    {
        use std::os::unix::process::parent_id;
        let parent = parent_id();
        std::thread::spawn(move || {
            while parent_id() == parent {
                std::thread::sleep(std::time::Duration::from_millis(200));
            }
            entrance.close_browser();
        });
    }
}

/// Where Chromium leaves its port and its path.
pub(super) fn write_port_file(profile: &Path, address: &url::Url) -> Result<(), String> {
    let (path, port) =
        (profile.join("DevToolsActivePort"), address.port_or_known_default().unwrap_or_default());
    let written = std::fs::create_dir_all(profile)
        .and_then(|()| std::fs::write(&path, format!("{port}\n{}", address.path())));
    written.map_err(|cause| format!("cannot write {}: {cause}", path.display()))
}

/// A client keeps its browser's standard error to itself, so what a tester must see goes to the
/// client's own as well.
pub(super) fn say(audience: Audience, text: &str) {
    notice(text);
    if audience == Audience::Log || io::stderr().is_terminal() {
        return;
    }
    let in_file = || File::options().append(true).create(true).open(SEEDS_FILE).ok();
    let place = stream_of_runner().or_else(|| (audience == Audience::Record).then(in_file)?);
    // We have said it on our own stream, and there is no further place.
    let _ = place
        .map(|mut place| place.write_all(format!("jsloop: {}\n", as_plain_text(text)).as_bytes()));
}

/// The standard error of our parent, or of its parent if ours is one of a test runner's workers. Only
/// a terminal or a pipe will do: in a file, the runner would write over what we add.
#[cfg(target_os = "linux")]
fn stream_of_runner() -> Option<File> {
    use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
    let parent = std::os::unix::process::parent_id();
    let grandparent = || {
        let status = std::fs::read_to_string(format!("/proc/{parent}/status")).ok()?;
        status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok()
    };
    let stream_of = |process: u32| {
        let path = format!("/proc/{process}/fd/2");
        std::fs::metadata(&path).ok().map(|facts| (path, facts))
    };
    let is_worker_s = |(_, facts): &(String, std::fs::Metadata)| facts.file_type().is_socket();
    let (path, facts) =
        stream_of(parent).filter(|it| !is_worker_s(it)).or_else(|| stream_of(grandparent()?))?;
    let is_our_own = std::fs::metadata("/proc/self/fd/2")
        .is_ok_and(|own| (own.dev(), own.ino()) == (facts.dev(), facts.ino()));
    let path = if is_our_own { "/dev/null" } else { &path };
    let stream = File::options()
        .append(true)
        .custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK)
        .open(path)
        .ok()?;
    (is_our_own || facts.file_type().is_fifo() || stream.is_terminal()).then_some(stream)
}

#[cfg(not(target_os = "linux"))]
fn stream_of_runner() -> Option<File> {
    None
}
