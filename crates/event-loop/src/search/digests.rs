//! Short numbers that stand for values.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// The same throughout one process.
pub fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// FNV-1a, for what goes into a replay token. The standard library's hashes may change between
/// releases, and this must not.
pub fn lasting_digest(bytes: impl IntoIterator<Item = u8>) -> u32 {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    bytes.into_iter().fold(0x811c_9dc5, step)
}
