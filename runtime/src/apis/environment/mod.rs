//! <https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object>

use crate::realm::api::{Api, Script};
use crate::realm::webidl::method;

pub(crate) static API: Api = Api {
    scripts: &[
        Script {
            text: include_str!("navigator.js"),
            globals: "Navigator navigator WorkerNavigator",
            internal: "",
        },
        Script { text: include_str!("screen.js"), globals: "screen", internal: "" },
    ],
    host: &[&[method("isOffline", 0, |c| Ok(c.realm.access().offline.into()))]],
    ..Api::NONE
};
