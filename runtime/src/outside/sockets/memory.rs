//! A connection of a script to itself that touches no network, and behaves as TCP does.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex};

use crate::outside::files::errors::error;
use crate::outside::lock;

/// About what Linux holds for a connection on the loopback interface.
const CAPACITY: usize = 5 << 19;

#[derive(Default)]
struct Direction {
    bytes: VecDeque<u8>,
    has_ended: bool,
    /// Its reader has gone. As in TCP, only the second write finds that out.
    is_unread: bool,
    is_broken: bool,
    /// Its writer has gone, and left something unread.
    is_reset: bool,
}

pub(crate) struct MemoryStream {
    inbound: Arc<Mutex<Direction>>,
    outbound: Arc<Mutex<Direction>>,
}

impl MemoryStream {
    pub(super) fn pair() -> [Self; 2] {
        let [there, back]: [Arc<Mutex<Direction>>; 2] = Default::default();
        [
            Self { inbound: back.clone(), outbound: there.clone() },
            Self { inbound: there, outbound: back },
        ]
    }

    pub(super) fn shut_down(&self) {
        lock(&self.outbound).has_ended = true;
    }
}

impl Read for MemoryStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let inbound = &mut *lock(&self.inbound);
        match inbound.bytes.is_empty() {
            true if std::mem::take(&mut inbound.is_reset) => Err(error("ECONNRESET")),
            true if !inbound.has_ended => Err(ErrorKind::WouldBlock.into()),
            _ => {
                inbound.bytes.make_contiguous();
                inbound.bytes.read(buffer)
            }
        }
    }
}

impl Write for MemoryStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outbound = &mut *lock(&self.outbound);
        match CAPACITY - outbound.bytes.len() {
            _ if outbound.is_broken => Err(error("EPIPE")),
            _ if outbound.is_unread => {
                outbound.is_broken = true;
                Ok(bytes.len())
            }
            0 => Err(ErrorKind::WouldBlock.into()),
            room => outbound.bytes.write(&bytes[..bytes.len().min(room)]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for MemoryStream {
    fn drop(&mut self) {
        let (mut inbound, mut outbound) = (lock(&self.inbound), lock(&self.outbound));
        outbound.is_reset = !inbound.bytes.is_empty();
        (inbound.is_unread, inbound.is_broken, outbound.has_ended) =
            (true, outbound.is_reset, true);
    }
}
