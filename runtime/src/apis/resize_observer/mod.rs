//! <https://drafts.csswg.org/resize-observer/>

use crate::html::rendering::stages::{Stage, set_stage};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("resize_observer.js"),
        globals: "ResizeObserver ResizeObserverEntry",
        internal: "",
    }],
    host: &[&[method("atResizeStage", 1, |c| set_stage(c, Stage::ResizeObservations))]],
    ..Api::NONE
};
