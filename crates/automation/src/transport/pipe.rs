//! `--remote-debugging-pipe`: each message ends with a zero byte.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::channel;
use std::thread;

use super::{Entrance, Happening, new_session_key};
use crate::protocol::LARGEST_MESSAGE;

impl Entrance {
    /// The browser ends when this client goes.
    pub fn take_pipe(
        &self,
        input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
    ) {
        let (key, (sender, outgoing)) = (new_session_key(), channel::<String>());
        thread::spawn(move || {
            outgoing.iter().try_for_each(|text| output.write_all((text + "\0").as_bytes()))
        });
        self.tell(Happening::Connected {
            key,
            page: None,
            send: Box::new(move |text| drop(sender.send(text))),
        });
        let (entrance, mut input) = (self.clone(), BufReader::with_capacity(1 << 16, input));
        thread::spawn(move || {
            loop {
                let mut message = Vec::new();
                let read =
                    input.by_ref().take(LARGEST_MESSAGE as u64 + 1).read_until(0, &mut message);
                if read.is_ok() && message.pop_if(|last| *last == 0).is_some() {
                    entrance.tell(Happening::Received(key, message));
                } else if message.len() > LARGEST_MESSAGE {
                    entrance.tell(Happening::Oversized(key, message));
                    let _ = input.skip_until(0);
                } else {
                    return entrance.close_browser();
                }
            }
        });
    }
}
