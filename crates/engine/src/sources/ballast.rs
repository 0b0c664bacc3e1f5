//! Each time Boa's collector runs it marks all the compiled code, though that hardly counts towards its
//! threshold. The threshold cannot be set, but it rises with what is alive and never falls. So once
//! there is much code, some ballast is kept alive for a moment.
//!
//! With little code the low threshold is better, since new objects then stay in the processor's cache.

use std::cell::Cell;

use boa_gc::Gc;

/// All are in bytes.
const MUCH_CODE: usize = 100_000;
const BALLAST: usize = 8 << 20;
const PIECE: usize = 128 << 10;

// The collector, too, is one for each thread.
thread_local!(static CODE: Cell<usize> = const { Cell::new(0) });

pub(super) fn note_code(length: usize) {
    let before = CODE.replace(CODE.get().saturating_add(length));
    if before < MUCH_CODE && CODE.get() >= MUCH_CODE {
        raise_threshold();
    }
}

/// Its frame has room for a piece, which a small page is not to pay for.
#[inline(never)]
fn raise_threshold() {
    let pieces = (0..BALLAST / PIECE).map(|_| Gc::new([0u64; PIECE / 8]));
    drop(pieces.collect::<Vec<_>>());
    boa_gc::force_collect();
}
