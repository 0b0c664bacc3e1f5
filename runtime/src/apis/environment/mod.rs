//! <https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object>

use crate::html::rendering::stages::{Stage, set_stage};
use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[Script {
        text: include_str!("navigator.js"),
        globals: "Navigator navigator WorkerNavigator",
        internal: "",
    }],
    host: &[&[method("isOffline", 0, |c| Ok(c.realm.access().offline.into()))]],
    ..Api::NONE
};

/// Only a window has this.
pub(crate) static SCREEN: Api = Api {
    scripts: &[Script {
        text: include_str!("screen.js"),
        globals: "Screen screen VisualViewport visualViewport",
        internal: "",
    }],
    host: &[&[method("atVisualViewportStage", 1, |c| set_stage(c, Stage::VisualViewport))]],
    ..Api::NONE
};
