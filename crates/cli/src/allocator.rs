//! mimalloc, with a clear end where a refusal of memory would abort the process.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};

use libmimalloc_sys::{mi_malloc, mi_realloc};
use mimalloc::MiMalloc;

/// Every block has this alignment. Asking for it takes a slower way, to a larger block.
const LEAST_ALIGNMENT: usize = size_of::<usize>();

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[inline]
fn checked(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { crate::limits::memory_was_refused() } else { memory }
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
