//! Rust compares bytes with the C library's `bcmp`. Given two empty strings, whose addresses are not
//! real, glibc's version for AVX-512 takes the processor hundreds of cycles. Boa makes three such
//! comparisons for each promise.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

#[unsafe(no_mangle)]
unsafe extern "C" fn bcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int {
    // SAFETY: `memcmp` asks the same of its arguments. The compiler would turn it back into `bcmp`
    // only if its result were just compared with zero.
    if length == 0 { 0 } else { unsafe { libc::memcmp(left, right, length) } }
}
