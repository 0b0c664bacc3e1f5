//! <https://w3c.github.io/IntersectionObserver/>

use crate::html::rendering::stages::{Stage, set_stage};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("intersection_observer.js"),
        globals: "IntersectionObserver IntersectionObserverEntry",
        internal: "",
    }],
    host: &[&[method("atIntersectionStage", 1, |c| set_stage(c, Stage::Intersections))]],
    ..Api::NONE
};
