//! Two-way channels whose ends may be in different agents: between a worker and its owner, or
//! between ports of which one has been transferred.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::portable::Portable;
use super::watch::{Id, Label, Lane};

/// An uncaught error, as text that can leave its thread.
#[derive(Clone)]
pub(crate) struct Uncaught {
    pub(crate) message: String,
    pub(crate) filename: String,
    pub(crate) line: u32,
    pub(crate) column: u32,
    /// The line of source and the stack.
    pub(crate) details: String,
    /// Where the views are to show it.
    pub(crate) place: Option<super::watch::Place>,
    /// Whether only the user may see all this, and not the page.
    pub(crate) is_muted: bool,
}

pub(crate) enum Content {
    Message(Portable),
    /// A worker's uncaught error; `None` if its script could not be run at all.
    Error(Option<Uncaught>),
    /// The port at the other end has closed. Only Node tells of that.
    Closed,
}

pub(crate) struct Letter {
    pub(crate) content: Content,
    pub(crate) label: Arc<Label>,
    pub(crate) id: Option<Id>,
}

#[derive(Default)]
pub(crate) struct End {
    pub(crate) letters: VecDeque<Letter>,
    /// Who is listening, and how many have before. A task for an earlier listener takes nothing.
    pub(crate) reader: (Option<Lane>, u64),
    pub(crate) is_closed: bool,
}

/// One end.
#[derive(Clone)]
pub(crate) struct Link {
    ends: Arc<[Mutex<End>; 2]>,
    side: usize,
}

pub(crate) type LinkKey = (usize, usize);

/// Tells an agent that a letter is on its way to a link on which it listens.
pub(crate) struct Notice {
    /// From the start of the run.
    pub(crate) arrival: Duration,
    pub(crate) link: Link,
    /// Letters that share it keep their order.
    pub(crate) channel: LinkKey,
    pub(crate) reader: (Option<Lane>, u64),
    pub(crate) label: Arc<Label>,
    pub(crate) id: Option<Id>,
}

impl Link {
    pub(crate) fn pair() -> [Self; 2] {
        let ends = Arc::<[Mutex<End>; 2]>::default();
        [0, 1].map(|side| Self { ends: ends.clone(), side })
    }

    pub(crate) fn end(&self) -> MutexGuard<'_, End> {
        self.ends[self.side].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn far_end(&self) -> Self {
        Self { ends: self.ends.clone(), side: 1 - self.side }
    }

    pub(crate) fn key(&self) -> LinkKey {
        (Arc::as_ptr(&self.ends).addr(), self.side)
    }

    pub(crate) fn notice(&self, end: &End, letter: &Letter, arrival: Duration) -> Notice {
        Notice {
            arrival,
            link: self.clone(),
            channel: self.key(),
            reader: end.reader,
            label: letter.label.clone(),
            id: letter.id,
        }
    }
}
