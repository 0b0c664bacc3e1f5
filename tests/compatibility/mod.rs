//! What version 0.1.0 documented, and the files that it wrote, go on working.

mod flags;
mod formats;
mod rust_api;
mod stored;
