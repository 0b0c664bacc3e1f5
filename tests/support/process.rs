//! A run that a test watches, and signals, while it goes on.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::sync::mpsc::{RecvTimeoutError, channel};

use super::desktop::{PATIENCE, eventually};

pub fn signal(id: u32, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).status().unwrap();
}

/// It is killed when it is dropped, as when a test fails.
pub struct Running(pub Child);

impl Running {
    pub fn start(mut command: Command) -> Self {
        Self(command.spawn().unwrap())
    }

    /// Reads standard output up to this line, and no further.
    #[track_caller]
    pub fn await_line(&mut self, wanted: &str) {
        await_line(self.0.id(), self.0.stdout.as_mut().unwrap(), wanted);
    }

    /// Reads standard output up to the first address in it.
    #[track_caller]
    pub fn await_url(&mut self) -> String {
        let (id, stream) = (self.0.id(), self.0.stdout.as_mut().unwrap());
        let line = first_line(id, stream, |line| line.contains("http://")).expect("an address");
        line[line.find("http://").unwrap()..].into()
    }

    #[track_caller]
    pub fn await_notice(&mut self, wanted: &str) {
        await_line(self.0.id(), self.0.stderr.as_mut().unwrap(), &format!("jsloop: {wanted}"));
    }

    pub fn signal(&self, name: &str) {
        signal(self.0.id(), name);
    }

    #[track_caller]
    pub fn status(&mut self) -> Option<i32> {
        eventually("jsloop to end", || self.0.try_wait().unwrap()).code()
    }
}

#[track_caller]
fn await_line(process: u32, stream: impl Read, wanted: &str) {
    let line = first_line(process, stream, |line| line == wanted);
    assert!(line.is_some(), "the run ended with no line {wanted:?}");
}

fn first_line(process: u32, stream: impl Read, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
    let (_waiting, waited) = channel::<()>();
    // Killing the run ends the stream.
    std::thread::spawn(move || {
        if waited.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            signal(process, "KILL");
        }
    });
    let mut lines = BufReader::with_capacity(1, stream).lines().map(Result::unwrap);
    lines.find(|line| is_wanted(line))
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
