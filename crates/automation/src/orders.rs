//! What the browser's process and a context's say to each other, as a line of JSON each.

use std::io::{self, BufRead, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The browser's own number for a session. That of a whole connection has one too.
pub(crate) type SessionKey = u64;

/// The end of its input tells a context to end.
#[derive(Deserialize, Serialize)]
pub(crate) enum Order {
    Open {
        target: String,
        url: String,
        is_first: bool,
    },
    Close {
        target: String,
    },
    Resize {
        target: String,
        size: (u32, u32),
    },
    Attach {
        target: String,
        session: SessionKey,
        waits: bool,
    },
    /// Every session that is to be attached as a page opens has been.
    Introduced {
        target: String,
    },
    Detach {
        session: SessionKey,
    },
    /// If the session is attached to no page, the command is for the whole context.
    Command {
        session: SessionKey,
        id: i64,
        method: String,
        message: String,
    },
}

#[derive(Deserialize, Serialize)]
pub(crate) enum Report {
    /// With an id, it answers a command. It has yet to be given its session's name.
    Message {
        session: SessionKey,
        id: Option<i64>,
        text: String,
    },
    Opened {
        target: String,
        opener: String,
    },
    Changed {
        target: String,
        url: String,
        title: String,
    },
    Crashed {
        target: String,
    },
    Closed {
        target: String,
    },
    Notice(Audience, String),
}

/// A client that launches a browser seldom shows what that prints.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub enum Audience {
    /// Whoever reads our standard error.
    Log,
    /// Whoever runs the tests.
    Tester,
    /// The same, and it must not be lost: it tells how to repeat a run.
    Record,
}

pub(crate) fn write_line(mut writer: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    writer.write_all(&line).and_then(|()| writer.flush())
}

/// They end when the other process does, which may be in the middle of one.
pub(crate) fn read_lines<T: DeserializeOwned>(reader: impl BufRead) -> impl Iterator<Item = T> {
    reader.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok())
}
