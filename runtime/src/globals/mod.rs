//! The kinds of global object. Each is a list of the APIs that it exposes, and its way of turning the loop.

pub(crate) mod node;
pub(crate) mod window;
pub(crate) mod worker;
mod worklet;

#[cfg(test)]
mod exposure_tests;
#[cfg(test)]
mod realm_tests;
