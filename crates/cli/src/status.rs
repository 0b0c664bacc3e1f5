//! The statuses with which the command ends.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ended,
    Failed,
    Usage,
    Stopped,
    Raced,
    /// `explore` has found no race, and has not tried every order.
    Unfinished,
    /// With the signal's number.
    Signalled(u8),
    /// A Node script's own.
    Chosen(u8),
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Ended => 0,
            Self::Failed => 1,
            Self::Usage => 2,
            Self::Stopped => 3,
            Self::Raced => 4,
            Self::Unfinished => 5,
            // What a shell reports for a process that the signal has killed.
            Self::Signalled(signal) => 128 + signal,
            Self::Chosen(code) => code,
        }
    }
}
