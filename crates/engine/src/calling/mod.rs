//! Entering a realm and calling script from Rust, neither of which Boa does safely.

pub(crate) mod root_shapes;
pub(crate) mod stack_guard;
