//! A private X server with a window manager, and jsloop's window on it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use super::Folder;

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

struct Process(Child);

impl Process {
    fn signal(&self, name: &str) {
        let _ = Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A plain signal, so that the X server removes its socket.
        if let Ok(None) = self.0.try_wait() {
            self.signal("TERM");
            self.signal("CONT");
            let _ = self.0.wait();
        }
    }
}

/// Fields are dropped in order: the server goes last.
pub struct Desktop {
    jsloop: Option<(Process, Receiver<String>)>,
    manager: Option<Process>,
    _server: Process,
    display: String,
    pub folder: Folder,
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Desktop {
    pub fn new(folder: Folder) -> Self {
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1024x768x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ])
            .arg("-fbdir")
            .arg(folder.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .expect("Xvfb is installed");
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap();
        let display = format!(":{}", number.unwrap());
        let mut desktop = Self { jsloop: None, manager: None, _server: server, display, folder };

        let mut manager = Command::new("openbox");
        manager.args(["--startup", "touch ready"]).env("HOME", desktop.folder.path(""));
        manager.env("DISPLAY", &desktop.display).stdout(Stdio::null()).stderr(Stdio::null());
        desktop.manager = Some(manager.spawn().map(Process).expect("openbox is installed"));
        eventually("the window manager", || desktop.folder.path("ready").exists().then_some(()));
        // The pointer is drawn on the screen, and would hide some of the window.
        desktop.xdotool("mousemove 0 0");
        desktop
    }

    /// Opens `page.html`, at a scale of device pixels to CSS pixels.
    pub fn open(self, flags: &[&str], scale: u32) -> Self {
        self.start(&[&["page.html"], flags].concat(), scale)
    }

    pub fn start(mut self, arguments: &[&str], scale: u32) -> Self {
        let mut command = self.folder.command(arguments);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        command.env("XDG_RUNTIME_DIR", self.folder.path("")).stderr(Stdio::inherit());
        let mut jsloop = command.spawn().map(Process).unwrap();
        let lines = BufReader::new(jsloop.0.stdout.take().unwrap()).lines();
        let (sender, receiver) = channel();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|it| sender.send(it)));
        self.jsloop = Some((jsloop, receiver));
        self
    }

    #[track_caller]
    pub fn next_line(&self) -> String {
        self.line_within(PATIENCE).expect("another line")
    }

    pub fn line_within(&self, time: Duration) -> Option<String> {
        self.jsloop.as_ref().unwrap().1.recv_timeout(time).ok()
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        let (jsloop, _) = self.jsloop.as_mut().unwrap();
        eventually("jsloop to end", || jsloop.0.try_wait().unwrap()).code()
    }

    /// Leaves the window's requests unanswered from now on, as a tiling window manager may.
    pub fn stop_the_manager(&self) {
        self.manager.as_ref().unwrap().signal("STOP");
    }

    /// Takes xdotool's words, separated by spaces.
    pub fn xdotool(&self, words: &str) -> String {
        let mut command = Command::new("xdotool");
        command.args(words.split(' ')).env("DISPLAY", &self.display);
        let output = command.output().expect("xdotool is installed");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Waits for a window with this title to be shown, and returns its id.
    pub fn window(&self, title: &str) -> String {
        let search = format!("search --onlyvisible --name ^{title}$");
        eventually(title, || Some(self.xdotool(&search)).filter(|id| !id.is_empty()))
    }

    /// How many of the screen's pixels have this colour.
    pub fn count(&self, [red, green, blue]: [u8; 3]) -> usize {
        let dump = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        // The pixels end the file, after a header and a colour map.
        let pixels = dump.rchunks_exact(4).take(1024 * 768);
        pixels.filter(|pixel| pixel[..3] == [blue, green, red]).count()
    }

    #[track_caller]
    pub fn wait_for_pixels(&self, colour: [u8; 3], count: usize) {
        let what = format!("{count} pixels of {colour:?}");
        eventually(&what, || (self.count(colour) == count).then_some(()));
    }
}
