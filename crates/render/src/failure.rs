//! What goes wrong in rendering is an error, and never the end of the page.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why something could not be laid out, painted or decoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenderError(pub(crate) String);

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RenderError {}

/// Page content can make Blitz and Vello panic. That must not end the page.
pub(crate) fn contain_panic<T>(work: impl FnOnce() -> T) -> Result<T, RenderError> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|panic| RenderError(format!("the renderer failed: {}", panic_message(&*panic))))
}

pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given")
}
