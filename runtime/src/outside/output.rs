//! Where a page's lines go.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// `console.log`, `info`, `debug` and their like.
    Log,
    Warning,
    /// `console.error`, and a failed `console.assert`.
    Error,
    /// An error or a rejection that the page did not handle.
    Uncaught,
    /// From jsloop, not from the page.
    Notice,
}

/// Takes each message as it is logged. The text is the page's: it may hold any character.
pub trait Output {
    fn print(&mut self, level: Level, text: &str);

    /// For Node's `process.stdout` and `process.stderr`, whose text has its own line breaks.
    fn write(&mut self, level: Level, text: &str) {
        self.print(level, text.strip_suffix('\n').unwrap_or(text));
    }

    /// As [`write`](Self::write), with the very bytes that the script gave. They need not be text.
    fn write_bytes(&mut self, level: Level, bytes: &[u8]) {
        self.write(level, &String::from_utf8_lossy(bytes));
    }
}

impl<F: FnMut(Level, &str)> Output for F {
    fn print(&mut self, level: Level, text: &str) {
        self(level, text);
    }
}
