//! A real window on a private Wayland compositor.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::desktop::eventually;
use crate::support::process::Running;
use crate::support::{Folder, page};

/// The user "nobody", since Sway does not run as root.
const NOBODY: u32 = 65534;

/// Its socket is `wayland-1` in the folder.
fn compositor(folder: &Folder) -> Running {
    let mut command = Command::new("sway");
    command.arg("--config").arg(folder.path("config")).stdout(Stdio::null()).stderr(Stdio::null());
    command.envs([("WLR_BACKENDS", "headless"), ("WLR_RENDERER", "pixman")]);
    command.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.path(""))));
    if folder.path("").metadata().unwrap().uid() == 0 {
        chown(folder.path(""), Some(NOBODY), Some(NOBODY)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
    let compositor = Running::start(command);
    eventually("the compositor", || folder.path("wayland-1").exists().then_some(()));
    compositor
}

#[test]
fn frames_follow_the_monitor_and_the_window_closes_cleanly() {
    let config =
        "output HEADLESS-1 mode --custom 400x300@25Hz\nxwayland disable\nswaybg_command -\n";
    let home = Folder::new().with("config", config);
    let _compositor = compositor(&home);
    let folder = page(
        "<script>(function frame(now) {
          document.documentElement.style.background = `hsl(${now} 50% 50%)`;
          requestAnimationFrame(frame);
        })(0)</script>",
    );
    let mut command =
        folder.command(&["page.html", "--clock=virtual", "--frames=20", "--stats=a.json"]);
    command.env("WAYLAND_DISPLAY", "wayland-1").env("XDG_RUNTIME_DIR", home.path(""));
    assert_eq!(Running::start(command).status(), Some(0));
    let stats = folder.json("a.json");
    assert!(stats["frames_presented"] != 0 && stats["frame_time_ms"]["p50"] == 40.0, "{stats}");
}
