//! What goes to the browser's process.

use crate::orders::{Audience, Report, SessionKey, write_line};
use crate::protocol::{Outcome, reply};

pub(super) fn report(report: &Report) {
    // If the browser has gone, our input ends too.
    let _ = write_line(std::io::stdout().lock(), report);
}

pub(super) fn say(audience: Audience, text: String) {
    report(&Report::Notice(audience, text));
}

/// The answer that a command is owed. It is given even if this is dropped.
pub(super) struct Answer {
    pub(super) session: SessionKey,
    id: Option<i64>,
}

impl Answer {
    pub(super) fn new(session: SessionKey, id: i64) -> Self {
        Self { session, id: Some(id) }
    }

    /// For an answer that is to come later. This one then sends nothing.
    pub(super) fn put_off(&mut self) -> Self {
        Self { session: self.session, id: self.id.take() }
    }

    pub(super) fn send(mut self, outcome: Outcome) {
        self.send_once(outcome);
    }

    fn send_once(&mut self, mut outcome: Outcome) {
        let Some(id) = self.id.take() else { return };
        if let Some(notice) = outcome.as_mut().err().and_then(|failure| failure.notice.take()) {
            say(Audience::Log, notice);
        }
        report(&Report::Message {
            session: self.session,
            id: Some(id),
            text: reply(Some(id), outcome),
        });
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        // Chromium's words, by which clients know to try again in the next document.
        self.send_once(Err("Execution context was destroyed.".into()));
    }
}
