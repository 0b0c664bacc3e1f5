//! One folder for each optional specification, with its Rust, its JavaScript and its declaration.

pub(crate) mod animations;
pub(crate) mod broadcast_channel;
pub(crate) mod canvas;
pub(crate) mod console;
pub(crate) mod cssom;
pub(crate) mod encoding;
pub(crate) mod environment;
pub(crate) mod fetch;
pub(crate) mod file;
pub(crate) mod form_data;
pub(crate) mod intersection_observer;
pub(crate) mod media_queries;
pub(crate) mod messaging;
pub(crate) mod node;
pub(crate) mod performance;
pub(crate) mod range;
pub(crate) mod resize_observer;
pub(crate) mod scheduler;
pub(crate) mod storage;
pub(crate) mod streams;
pub(crate) mod structured_clone;
pub(crate) mod svg;
pub(crate) mod traversal;
pub(crate) mod url;
pub(crate) mod workers;
pub(crate) mod xhr;
