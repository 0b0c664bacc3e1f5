//! mimalloc, with a clear end where a refusal of memory would abort the process.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::io::{Write, stderr};
use std::sync::atomic::{AtomicBool, Ordering};

use libmimalloc_sys::{mi_malloc, mi_realloc};
use mimalloc::MiMalloc;

use crate::ending::wait_to_be_stopped;
use crate::status::Status;

/// Every block has this alignment. Asking for it takes a slower way, to a larger block.
const LEAST_ALIGNMENT: usize = size_of::<usize>();

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

static WAS_REFUSED: AtomicBool = AtomicBool::new(false);

/// Whether some thread has been refused memory, and waits for another to end the process.
pub fn was_refused() -> bool {
    WAS_REFUSED.load(Ordering::Relaxed)
}

/// It allocates nothing.
#[cold]
fn memory_was_refused() -> ! {
    static IS_SAID: AtomicBool = AtomicBool::new(false);
    if !IS_SAID.swap(true, Ordering::Relaxed) {
        let _ = stderr()
            .write_all(b"jsloop: the page was stopped: the system refused it more memory\n");
    }
    wait_to_be_stopped(&WAS_REFUSED);
    std::process::exit(Status::Stopped.code().into())
}

#[inline]
fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { memory_was_refused() } else { memory }
}

// SAFETY: each call goes to mimalloc, which meets its alignment, and `checked` does not unwind.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(match layout.align() {
            ..=LEAST_ALIGNMENT => unsafe { mi_malloc(layout.size()).cast() },
            _ => unsafe { MiMalloc.alloc(layout) },
        })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(match layout.align() {
            ..=LEAST_ALIGNMENT => unsafe { mi_realloc(memory.cast(), size).cast() },
            _ => unsafe { MiMalloc.realloc(memory, layout, size) },
        })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}
